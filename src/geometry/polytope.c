/* Quickhull, always taking the point that stands out most, so that it can stop at any time. */
#include "geometry/polytope.h"

/* The point furthest from `origin`, leaving out distance along the first `known` axes. */
static uint32_t furthest_from(sn_cloud cloud, sn_point origin, const sn_point *axes, int known,
                              sn_point *offset) {
    uint32_t best = 0;
    *offset = d3(0, 0, 0);
    for (uint32_t i = 0; i < cloud.count; i++) {
        sn_point away = d3_sub(d3_from(sn_cloud_point(cloud, i)), origin);
        for (int k = 0; k < known; k++) away = d3_add_scaled(away, axes[k], -d3_dot(away, axes[k]));
        if (d3_dot(away, away) <= d3_dot(*offset, *offset)) continue;
        *offset = away;
        best = i;
    }
    return best;
}

sn_spread sn_spread_of(sn_cloud cloud) {
    sn_spread spread = {0};
    sn_point offset;
    spread.points[0] = furthest_from(cloud, d3_from(sn_cloud_point(cloud, 0)), NULL, 0, &offset);
    sn_point origin = d3_from(sn_cloud_point(cloud, spread.points[0]));
    for (int k = 0; k < 3; k++) {
        spread.points[k + 1] = furthest_from(cloud, origin, spread.axes, k, &offset);
        spread.spreads[k] = d3_length(offset);
        spread.axes[k] = d3_unit(offset);
    }
    spread.axes[2] = d3_cross(spread.axes[0], spread.axes[1]);
    return spread;
}

/* Growing -------------------------------------------------------------------------------------- */

static int64_t exact_height(const sn_facet *facet, sn_vec3 p) {
    return facet->normal[0] * (int64_t)p.x + facet->normal[1] * (int64_t)p.y +
           facet->normal[2] * (int64_t)p.z - facet->offset;
}

static void place_facet(sn_polytope *polytope, uint32_t slot, const sn_facet *facet) {
    polytope->facets[slot] = *facet;
    for (int i = 0; i < 3; i++)
        polytope->facet_along[facet->corners[i]][facet->corners[(i + 1) % 3]] = (uint16_t)slot;
}

static void add_facet(sn_polytope *polytope, uint16_t a, uint16_t b, uint16_t c) {
    sn_point first = sn_polytope_vertex(polytope, a);
    sn_point n = d3_cross(d3_sub(sn_polytope_vertex(polytope, b), first),
                          d3_sub(sn_polytope_vertex(polytope, c), first));
    sn_facet facet = {.corners = {a, b, c},
                      .normal = {(int64_t)n.x, (int64_t)n.y, (int64_t)n.z},
                      .inverse_length = 1 / d3_length(n),
                      .first_outside = SN_NONE};
    facet.offset = exact_height(&facet, d3_round(first));
    place_facet(polytope, polytope->facet_count++, &facet);
}

/* Lists the point with the facet, from `first` on, that it is highest above, if any. */
static void file_point(sn_polytope *polytope, uint32_t point, uint32_t first) {
    sn_facet *best = NULL;
    double most = 0;
    for (uint32_t i = first; i < polytope->facet_count; i++) {
        sn_facet *facet = &polytope->facets[i];
        double height =
            (double)exact_height(facet, polytope->points[point]) * facet->inverse_length;
        if (height <= most) continue;
        most = height;
        best = facet;
    }
    if (!best) return;
    polytope->next_outside[point] = best->first_outside;
    best->first_outside = point;
    if (most <= best->furthest_height) return;
    best->furthest = point;
    best->furthest_height = most;
}

/* The facets that a new vertex sees: their rim, and their lists of points. */
typedef struct {
    uint16_t rim[SN_MAX_HULL_VERTICES][2];
    uint32_t lists[SN_HULL_MAX_FACES];
    uint32_t rim_count, list_count;
} hole;

static void open_hole(sn_polytope *polytope, sn_vec3 eye, hole *out) {
    uint16_t seen[SN_HULL_MAX_FACES];
    out->rim_count = out->list_count = 0;
    for (uint32_t i = 0; i < polytope->facet_count; i++) {
        const sn_facet *facet = &polytope->facets[i];
        if (exact_height(facet, eye) <= 0) continue;
        seen[out->list_count] = (uint16_t)i;
        out->lists[out->list_count++] = facet->first_outside;
        for (int k = 0; k < 3; k++) {
            uint16_t from = facet->corners[k], to = facet->corners[(k + 1) % 3];
            if (exact_height(&polytope->facets[polytope->facet_along[to][from]], eye) > 0) continue;
            out->rim[out->rim_count][0] = from;
            out->rim[out->rim_count++][1] = to;
        }
    }
    for (uint32_t i = out->list_count; i-- > 0;)
        if (seen[i] != --polytope->facet_count)
            place_facet(polytope, seen[i], &polytope->facets[polytope->facet_count]);
}

static void add_vertex(sn_polytope *polytope, uint32_t point) {
    hole gap;
    open_hole(polytope, polytope->points[point], &gap);
    uint16_t apex = (uint16_t)polytope->vertex_count++;
    polytope->vertices[apex] = point;
    uint32_t first_new = polytope->facet_count;
    for (uint32_t i = 0; i < gap.rim_count; i++)
        add_facet(polytope, gap.rim[i][0], gap.rim[i][1], apex);
    for (uint32_t i = 0; i < gap.list_count; i++) {
        for (uint32_t orphan = gap.lists[i], next; orphan != SN_NONE; orphan = next) {
            next = polytope->next_outside[orphan];
            file_point(polytope, orphan, first_new);
        }
    }
}

/* Starts afresh from the tetrahedron on four points. */
static bool start(sn_polytope *polytope, const sn_spread *spread, const uint32_t points[4]) {
    if (spread->spreads[2] < 1) return false;
    memcpy(polytope->vertices, points, 4 * sizeof *points);
    polytope->vertex_count = 4;
    polytope->facet_count = 0;
    sn_point rise = d3_sub(sn_polytope_vertex(polytope, 3), sn_polytope_vertex(polytope, 0));
    uint16_t b = d3_dot(rise, spread->axes[2]) < 0 ? 1 : 2, c = (uint16_t)(3 - b);
    add_facet(polytope, 0, b, c);
    add_facet(polytope, b, 0, 3);
    add_facet(polytope, c, b, 3);
    add_facet(polytope, 0, c, 3);
    return true;
}

static void grow(sn_polytope *polytope, double tolerance) {
    while (polytope->vertex_count < polytope->max_vertices) {
        const sn_facet *best = &polytope->facets[0];
        for (uint32_t i = 1; i < polytope->facet_count; i++)
            if (polytope->facets[i].furthest_height > best->furthest_height)
                best = &polytope->facets[i];
        if (best->furthest_height <= tolerance) return;
        add_vertex(polytope, best->furthest);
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

/* Lists the points of the vertices that are worth keeping. */
static uint32_t choose_corners(const sn_polytope *polytope, uint32_t *kept) {
    uint32_t neighbours[SN_MAX_HULL_VERTICES], count = 0;
    bool dropped[SN_MAX_HULL_VERTICES] = {false};
    memset(neighbours, 0xff, sizeof neighbours);
    for (uint32_t i = 0; i < polytope->facet_count; i++)
        for (int k = 0; k < 3; k++)
            neighbours[polytope->facets[i].corners[k]] = polytope->facets[i].corners[(k + 1) % 3];
    /* Of two that nearly coincide, the earlier stood out more. */
    for (uint32_t i = polytope->vertex_count; i-- > 0;)
        dropped[i] = neighbours[i] == SN_NONE || can_drop(polytope, i, neighbours[i], dropped);
    for (uint32_t i = 0; i < polytope->vertex_count; i++)
        if (!dropped[i]) kept[count++] = polytope->vertices[i];
    return count;
}

static bool rewrap(sn_polytope *polytope, const uint32_t *kept, uint32_t count) {
    sn_vec3 places[SN_MAX_HULL_VERTICES];
    if (count < 4) return false;
    for (uint32_t i = 0; i < count; i++) places[i] = polytope->points[kept[i]];
    sn_spread spread = sn_spread_of((sn_cloud){places, count, sizeof *places});
    uint32_t first[4];
    for (int i = 0; i < 4; i++) first[i] = kept[spread.points[i]];
    if (!start(polytope, &spread, first)) return false;
    for (uint32_t i = 0; i < count; i++) file_point(polytope, kept[i], 0);
    grow(polytope, 0);
    return true;
}

bool sn_polytope_wrap(sn_polytope *polytope, uint32_t count) {
    sn_spread spread = sn_spread_of((sn_cloud){polytope->points, count, sizeof(sn_vec3)});
    if (!start(polytope, &spread, spread.points)) return false;
    for (uint32_t i = 0; i < count; i++) file_point(polytope, i, 0);
    grow(polytope, SN_GRID_TOLERANCE);
    for (;;) {
        uint32_t kept[SN_MAX_HULL_VERTICES], kept_count = choose_corners(polytope, kept);
        if (kept_count == polytope->vertex_count) return true;
        if (!rewrap(polytope, kept, kept_count)) return false;
    }
}
