/* Quickhull, always taking the point that stands out most, so that it can stop at any time. */
#include "geometry/polytope.h"

#include "simd/quad.h"

/* Growing -------------------------------------------------------------------------------------- */

typedef struct {
    int64_t x, y, z;
} grid_point;

SN_INLINE grid_point point_at(const sn_polytope *polytope, uint32_t point) {
    sn_vec3 p = polytope->points[point];
    return (grid_point){(int64_t)p.x, (int64_t)p.y, (int64_t)p.z};
}

SN_INLINE int64_t exact_height(const sn_facet *facet, grid_point p) {
    return facet->normal[0] * p.x + facet->normal[1] * p.y + facet->normal[2] * p.z - facet->offset;
}

SN_INLINE void link_facet(sn_polytope *polytope, uint32_t slot, uint16_t a, uint16_t b,
                          uint16_t c) {
    polytope->facet_along[a][b] = polytope->facet_along[b][c] = polytope->facet_along[c][a] =
        (uint16_t)slot;
}

static void put_facet(sn_polytope *polytope, uint32_t slot, uint16_t a, uint16_t b, uint16_t c) {
    sn_point first = sn_polytope_vertex(polytope, a);
    sn_point n = d3_cross(d3_sub(sn_polytope_vertex(polytope, b), first),
                          d3_sub(sn_polytope_vertex(polytope, c), first));
    sn_facet *facet = &polytope->facets[slot];
    *facet = (sn_facet){.corners = {a, b, c},
                        .normal = {(int64_t)n.x, (int64_t)n.y, (int64_t)n.z},
                        .inverse_length = 1 / d3_length(n),
                        .first_outside = SN_NONE};
    facet->offset = exact_height(facet, point_at(polytope, polytope->vertices[a]));
    link_facet(polytope, slot, a, b, c);
}

/* In grid steps: more than a height is out by in floats. */
#define FLOAT_DOUBT 2.0f

/* The facets that points are being filed with, and their planes in floats. */
typedef struct {
    const uint16_t *slots;
    uint32_t count;
    struct {
        float normals[3][4], offsets[4];
    } fours[SN_MAX_HULL_VERTICES / 4 + 1];
} filing;

static void start_filing(filing *f, const sn_polytope *polytope, const uint16_t *slots,
                         uint32_t count) {
    f->slots = slots;
    f->count = count;
    for (uint32_t i = 0; i < (count + 3) / 4 * 4; i++) {
        const sn_facet *facet = &polytope->facets[slots[i < count ? i : 0]];
        sn_vec3 normal = d3_round(sn_facet_normal(facet));
        for (int k = 0; k < 3; k++) f->fours[i / 4].normals[k][i % 4] = v3_at(normal, k);
        f->fours[i / 4].offsets[i % 4] = (float)((double)facet->offset * facet->inverse_length);
    }
}

/* These two find the facet that a point is highest above, and return that height. */
SN_INLINE float highest_roughly(const filing *f, sn_vec3 point, uint32_t *highest) {
    sn_quad most = quad_splat(-INFINITY), numbers = quad(0, 1, 2, 3), best = numbers;
    for (uint32_t i = 0; 4 * i < f->count; i++) {
        const sn_quad normals[3] = {quad_load(f->fours[i].normals[0]),
                                    quad_load(f->fours[i].normals[1]),
                                    quad_load(f->fours[i].normals[2])};
        sn_quad heights = quad_sub(quad_dots(normals, point), quad_load(f->fours[i].offsets));
        best = quad_max(best, quad_only_if_less(most, heights, numbers));
        most = quad_max(heights, most);
        numbers = quad_add(numbers, quad_splat(4));
    }
    sn_quad largest = quad_largest(most);
    *highest =
        (uint32_t)(int32_t)quad_at(quad_least(quad_if_less(most, largest, numbers, best)), 0);
    return quad_at(largest, 0);
}

static double highest_exactly(const sn_polytope *polytope, const filing *f, uint32_t point,
                              uint32_t *highest) {
    const grid_point at = point_at(polytope, point);
    double most = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        const sn_facet *facet = &polytope->facets[f->slots[i]];
        double height = (double)exact_height(facet, at) * facet->inverse_length;
        if (height > most) most = height, *highest = i;
    }
    return most;
}

/* Lists the point with the facet that it is highest above, or else with the spare one. Those come
 * in no order, so neither is a branch. */
SN_INLINE void file_point(sn_polytope *polytope, const filing *f, uint32_t point) {
    uint32_t highest;
    double most = (double)highest_roughly(f, polytope->points[point], &highest);
    if (fabs(most) < (double)FLOAT_DOUBT) most = highest_exactly(polytope, f, point, &highest);
    const uint32_t slots[2] = {SN_HULL_MAX_FACES, f->slots[highest]};
    sn_facet *best = &polytope->facets[slots[most > 0]];
    polytope->next_outside[point] = best->first_outside;
    best->first_outside = point;
    if (most > best->furthest_height) best->furthest = point, best->furthest_height = most;
}

/* The facets that a new vertex sees: their slots, their lists of points, and their rim. */
typedef struct {
    uint16_t slots[SN_HULL_MAX_FACES + 1];
    uint32_t lists[SN_HULL_MAX_FACES];
    uint16_t rim[SN_MAX_HULL_VERTICES + 1][2];
    uint32_t count, rim_count;
} hole;

/* They are all of a piece, so they are found from one of them. A negative height marks them. */
static void open_hole(sn_polytope *polytope, uint32_t first, hole *out) {
    const grid_point eye = point_at(polytope, polytope->facets[first].furthest);
    uint32_t count = 1, rim_count = 0;
    out->slots[0] = (uint16_t)first;
    polytope->facets[first].furthest_height = -1;
    for (uint32_t i = 0; i < count; i++) {
        const sn_facet *facet = &polytope->facets[out->slots[i]];
        out->lists[i] = facet->first_outside;
        for (int k = 0; k < 3; k++) {
            uint16_t from = facet->corners[k], to = facet->corners[(k + 1) % 3];
            sn_facet *beyond =
                &polytope->facets[out->slots[count] = polytope->facet_along[to][from]];
            const double heights[2] = {beyond->furthest_height, -1};
            bool seen = exact_height(beyond, eye) > 0;
            count += seen & (heights[0] >= 0);
            beyond->furthest_height = heights[seen];
            out->rim[rim_count][0] = from;
            out->rim[rim_count][1] = to;
            rim_count += !seen;
        }
    }
    out->count = count;
    out->rim_count = rim_count;
}

/* A hole that swallowed vertices has slots to spare. */
static void close_gaps(sn_polytope *polytope) {
    for (uint32_t slot = polytope->facet_count; slot-- > 0;) {
        sn_facet *facet = &polytope->facets[slot];
        if (facet->furthest_height >= 0 || slot == --polytope->facet_count) continue;
        *facet = polytope->facets[polytope->facet_count];
        link_facet(polytope, slot, facet->corners[0], facet->corners[1], facet->corners[2]);
    }
}

/* Adds the point that is furthest above a facet. */
static void add_vertex(sn_polytope *polytope, uint32_t facet) {
    uint16_t apex = (uint16_t)polytope->vertex_count++;
    polytope->vertices[apex] = polytope->facets[facet].furthest;
    hole gap;
    open_hole(polytope, facet, &gap);
    for (uint32_t i = 0; i < gap.rim_count; i++) {
        if (i >= gap.count) gap.slots[i] = (uint16_t)polytope->facet_count++;
        put_facet(polytope, gap.slots[i], gap.rim[i][0], gap.rim[i][1], apex);
    }
    filing f;
    start_filing(&f, polytope, gap.slots, gap.rim_count);
    for (uint32_t i = 0; i < gap.count; i++) {
        for (uint32_t orphan = gap.lists[i], next; orphan != SN_NONE; orphan = next) {
            next = polytope->next_outside[orphan];
            if (orphan != polytope->vertices[apex]) file_point(polytope, &f, orphan);
        }
    }
    if (gap.count > gap.rim_count) close_gaps(polytope);
}

static const uint16_t first_facets[4] = {0, 1, 2, 3};

/* Starts afresh from a tetrahedron on four of these points. */
static bool start(sn_polytope *polytope, const uint32_t *points, uint32_t count) {
    sn_vec3 places[SN_MAX_HULL_VERTICES];
    if (count < 4) return false;
    for (uint32_t i = 0; i < count; i++) places[i] = polytope->points[points[i]];
    sn_four_vectors scratch[SN_MAX_HULL_VERTICES / 4];
    sn_spread spread = sn_spread_of((sn_cloud){places, count, sizeof *places}, scratch);
    if (spread.spreads[2] < 1) return false;
    for (int i = 0; i < 4; i++) polytope->vertices[i] = points[spread.points[i]];
    polytope->vertex_count = polytope->facet_count = 4;
    sn_point rise = d3_sub(sn_polytope_vertex(polytope, 3), sn_polytope_vertex(polytope, 0));
    uint16_t b = d3_dot(rise, spread.axes[2]) < 0 ? 1 : 2, c = (uint16_t)(3 - b);
    put_facet(polytope, 0, 0, b, c);
    put_facet(polytope, 1, b, 0, 3);
    put_facet(polytope, 2, c, b, 3);
    put_facet(polytope, 3, 0, c, 3);
    return true;
}

static void grow(sn_polytope *polytope, double tolerance) {
    while (polytope->vertex_count < polytope->max_vertices) {
        uint32_t best = SN_NONE;
        double most = tolerance;
        for (uint32_t i = 0; i < polytope->facet_count; i++) {
            double height = polytope->facets[i].furthest_height;
            best = height > most ? i : best;
            most = height > most ? height : most;
        }
        if (best == SN_NONE) return;
        add_vertex(polytope, best);
    }
}

/* Pruning -------------------------------------------------------------------------------------- */

static bool is_near_segment(sn_point a, sn_point b) {
    sn_point along = d3_sub(b, a);
    double t = -d3_dot(a, along) / d3_dot(along, along);
    return d3_length(d3_add_scaled(a, along, t < 0 ? 0 : t > 1 ? 1 : t)) <= SN_GRID_TOLERANCE;
}

static bool is_just_over_triangle(sn_point a, sn_point b, sn_point c) {
    sn_point normal = d3_unit(d3_cross(d3_sub(b, a), d3_sub(c, a)));
    return fabs(d3_dot(normal, a)) <= SN_GRID_TOLERANCE && d3_dot(normal, d3_cross(a, b)) > 0 &&
           d3_dot(normal, d3_cross(b, c)) > 0 && d3_dot(normal, d3_cross(c, a)) > 0;
}

/* Whether the neighbours of a vertex, as seen from it, would make much the same hull without it:
 * it lies on an edge between two of them, or in a face that they ring. */
static bool is_needless(const sn_point *ring, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        if (i > 1 && is_just_over_triangle(ring[0], ring[i - 1], ring[i])) return true;
        for (uint32_t k = 0; k < i; k++)
            if (is_near_segment(ring[k], ring[i])) return true;
    }
    return false;
}

/* Never drops two neighbours at once, since each may be needless only because of the other. */
static bool can_drop(const sn_polytope *polytope, uint32_t vertex, uint32_t first_neighbour,
                     const bool *dropped) {
    sn_point ring[SN_MAX_HULL_VERTICES], center = sn_polytope_vertex(polytope, vertex);
    uint32_t count = 0, neighbour = first_neighbour;
    do {
        if (dropped[neighbour]) return false;
        ring[count++] = d3_sub(sn_polytope_vertex(polytope, neighbour), center);
        const sn_facet *facet = &polytope->facets[polytope->facet_along[vertex][neighbour]];
        neighbour = sn_facet_corner_after(facet, neighbour);
    } while (neighbour != first_neighbour);
    return is_needless(ring, count);
}

/* Marks the vertices that may be needless. One that stands over all its neighbours by more than the
 * tolerance, along any direction, is not. The sum of its facets' normals is tried. */
static void find_suspects(const sn_polytope *polytope, bool *suspect) {
    sn_point outward[SN_MAX_HULL_VERTICES];
    double least[SN_MAX_HULL_VERTICES];
    memset(outward, 0, polytope->vertex_count * sizeof *outward);
    const sn_facet *facets = polytope->facets, *end = facets + polytope->facet_count;
    for (const sn_facet *facet = facets; facet < end; facet++)
        for (int k = 0; k < 3; k++)
            outward[facet->corners[k]] = d3_add(outward[facet->corners[k]], sn_facet_normal(facet));
    for (uint32_t i = 0; i < polytope->vertex_count; i++)
        least[i] = d3_dot(outward[i], sn_polytope_vertex(polytope, i)) -
                   2 * SN_GRID_TOLERANCE * d3_length(outward[i]);
    for (const sn_facet *facet = facets; facet < end; facet++) {
        for (int k = 0; k < 3; k++) {
            uint32_t own = facet->corners[k], next = facet->corners[(k + 1) % 3];
            suspect[own] |= d3_dot(outward[own], sn_polytope_vertex(polytope, next)) >= least[own];
        }
    }
}

/* Lists the points of the vertices that are worth keeping. */
static uint32_t choose_corners(const sn_polytope *polytope, uint32_t *kept) {
    uint32_t neighbours[SN_MAX_HULL_VERTICES], count = 0;
    bool suspect[SN_MAX_HULL_VERTICES] = {false}, dropped[SN_MAX_HULL_VERTICES] = {false};
    find_suspects(polytope, suspect);
    memset(neighbours, 0xff, sizeof neighbours);
    for (uint32_t i = 0; i < polytope->facet_count; i++)
        for (int k = 0; k < 3; k++)
            neighbours[polytope->facets[i].corners[k]] = polytope->facets[i].corners[(k + 1) % 3];
    /* Of two that nearly coincide, the earlier stood out more. */
    for (uint32_t i = polytope->vertex_count; i-- > 0;)
        dropped[i] = neighbours[i] == SN_NONE ||
                     (suspect[i] && can_drop(polytope, i, neighbours[i], dropped));
    for (uint32_t i = 0; i < polytope->vertex_count; i++)
        if (!dropped[i]) kept[count++] = polytope->vertices[i];
    return count;
}

static bool rewrap(sn_polytope *polytope, const uint32_t *kept, uint32_t count) {
    if (!start(polytope, kept, count)) return false;
    filing f;
    start_filing(&f, polytope, first_facets, 4);
    for (uint32_t i = 0; i < count; i++) file_point(polytope, &f, kept[i]);
    grow(polytope, 0);
    return true;
}

bool sn_polytope_wrap(sn_polytope *polytope, uint32_t count, const uint32_t far_apart[4]) {
    polytope->facets[SN_HULL_MAX_FACES] = (sn_facet){0};
    if (!start(polytope, far_apart, 4)) return false;
    filing f;
    start_filing(&f, polytope, first_facets, 4);
    for (uint32_t i = 0; i < count; i++) file_point(polytope, &f, i);
    grow(polytope, SN_GRID_TOLERANCE);
    for (;;) {
        uint32_t kept[SN_MAX_HULL_VERTICES], kept_count = choose_corners(polytope, kept);
        if (kept_count == polytope->vertex_count) return true;
        if (!rewrap(polytope, kept, kept_count)) return false;
    }
}
