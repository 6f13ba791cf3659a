/* From a point cloud to a hull's outline.
 *
 * Stretching does not change which points are corners. So the cloud is stretched to fill a cube of
 * grid points along its own long, middle and short axes, where one tolerance suits a plank as well
 * as a ball. It is wrapped there exactly, and facets that are nearly coplanar are merged. The
 * outline then takes the caller's own coordinates. */
#include <float.h>

#include "base/sort.h"
#include "geometry/bounds.h"
#include "geometry/polytope.h"

/* A cloud this much thinner than it is long is flat. */
#define FLATNESS 2e-5

/* A point's grid coordinate i is dot(rows[i], p) - starts[i]. */
typedef struct {
    sn_point rows[3];
    double starts[3];
    uint32_t far_apart[4]; /* points */
} stretch;

static bool check_spread(sn_call *call, const sn_spread *spread, double rounding) {
    static const char *const causes[] = {"coincide", "lie on one line", "lie in one plane"};
    for (int i = 0; i < 3; i++) {
        if (spread->spreads[i] > 32 * rounding &&
            spread->spreads[i] > FLATNESS * spread->spreads[0])
            continue;
        return sn_fail(call, SN_INVALID_ARGUMENT,
                       "the points %s (to within %.2g), so their hull is flat", causes[i],
                       spread->spreads[i]);
    }
    return true;
}

static bool fit_grid(sn_call *call, sn_cloud cloud, sn_four_vectors *scratch, stretch *out) {
    sn_spread spread = sn_spread_of(cloud, scratch);
    sn_aabb bounds = sn_aabb_empty();
    double lowers[3] = {INFINITY, INFINITY, INFINITY},
           uppers[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < cloud.count; i++) {
        sn_vec3 point = sn_cloud_point(cloud, i);
        bounds = sn_aabb_with(bounds, point);
        for (int k = 0; k < 3; k++) {
            double along = d3_dot(spread.axes[k], d3_from(point));
            lowers[k] = along < lowers[k] ? along : lowers[k];
            uppers[k] = along > uppers[k] ? along : uppers[k];
        }
    }
    double rounding = (double)(FLT_EPSILON * sn_aabb_magnitude(bounds));
    if (!check_spread(call, &spread, rounding)) return false;

    memcpy(out->far_apart, spread.points, sizeof out->far_apart);
    for (int k = 0; k < 3; k++) {
        double lower = lowers[k], upper = uppers[k];
        /* Never stretch so far that the rounding of the input would pass for detail. */
        double least = 3 * rounding / SN_HULL_TOLERANCE;
        double scale = SN_GRID_SIZE / (upper - lower > least ? upper - lower : least);
        out->rows[k] = d3_scale(spread.axes[k], scale);
        out->starts[k] = lower * scale;
    }
    return true;
}

static sn_vec3 to_grid(const stretch *grid, sn_vec3 point) {
    float at[3];
    for (int k = 0; k < 3; k++)
        at[k] = (float)(int32_t)(d3_dot(grid->rows[k], d3_from(point)) - grid->starts[k] + 0.5);
    return v3(at[0], at[1], at[2]);
}

static sn_vec3 normal_from_grid(const stretch *grid, sn_point normal) {
    sn_point sum = d3(0, 0, 0);
    for (int k = 0; k < 3; k++) sum = d3_add_scaled(sum, grid->rows[k], d3_at(normal, k));
    return d3_round(d3_unit(sum));
}

/* Merging -------------------------------------------------------------------------------------- */

typedef struct {
    const sn_polytope *polytope;
    const stretch *grid;
    bool taken[SN_HULL_MAX_FACES];
    uint16_t degrees[SN_MAX_HULL_VERTICES]; /* edges left at each vertex */

    /* The face being grown, which keeps to the plane of its first facet. */
    sn_point normal, anchor; /* on the grid */
    uint16_t *loop;
    uint32_t count;
} merger;

static bool turns_left(const merger *m, uint32_t a, uint32_t b, uint32_t c) {
    sn_point corner = sn_polytope_vertex(m->polytope, b);
    return d3_dot(m->normal, d3_cross(d3_sub(corner, sn_polytope_vertex(m->polytope, a)),
                                      d3_sub(sn_polytope_vertex(m->polytope, c), corner))) > 0;
}

/* Takes in the facet beyond side `i` of the face, if the face stays flat and convex. */
static bool absorb(merger *m, uint32_t i) {
    uint16_t from = m->loop[i], to = m->loop[(i + 1) % m->count];
    uint32_t beyond = m->polytope->facet_along[to][from];
    uint16_t tip = sn_facet_corner_after(&m->polytope->facets[beyond], from);
    double depth = d3_dot(m->normal, d3_sub(m->anchor, sn_polytope_vertex(m->polytope, tip)));
    if (depth > SN_GRID_TOLERANCE || m->taken[beyond] || m->degrees[from] == 3 ||
        m->degrees[to] == 3 || !turns_left(m, from, tip, to) ||
        !turns_left(m, m->loop[(i + m->count - 1) % m->count], from, tip) ||
        !turns_left(m, tip, to, m->loop[(i + 2) % m->count]))
        return false;
    /* A sliver keeps near the plane whichever way it faces. */
    sn_vec3 facing = normal_from_grid(m->grid, sn_facet_normal(&m->polytope->facets[beyond]));
    if (v3_dot(facing, normal_from_grid(m->grid, m->normal)) < 0.5f) return false;

    m->taken[beyond] = true;
    m->degrees[from]--;
    m->degrees[to]--;
    memmove(m->loop + i + 2, m->loop + i + 1, (m->count++ - i - 1) * sizeof *m->loop);
    m->loop[i + 1] = tip;
    return true;
}

static bool can_grow(const sn_polytope *polytope, const sn_facet *facet) {
    sn_point normal = sn_facet_normal(facet),
             anchor = sn_polytope_vertex(polytope, facet->corners[0]);
    bool near = false;
    for (int k = 0; k < 3; k++) {
        uint16_t from = facet->corners[k], to = facet->corners[(k + 1) % 3];
        uint16_t tip =
            sn_facet_corner_after(&polytope->facets[polytope->facet_along[to][from]], from);
        near |=
            d3_dot(normal, d3_sub(anchor, sn_polytope_vertex(polytope, tip))) <= SN_GRID_TOLERANCE;
    }
    return near;
}

static void grow_face(merger *m, uint32_t seed, bool grows, uint16_t *loop) {
    const sn_facet *facet = &m->polytope->facets[seed];
    m->taken[seed] = true;
    m->normal = sn_facet_normal(facet);
    m->anchor = sn_polytope_vertex(m->polytope, facet->corners[0]);
    m->loop = memcpy(loop, facet->corners, sizeof facet->corners);
    m->count = 3;
    for (uint32_t i = 0; grows && i < m->count;)
        if (!absorb(m, i)) i++;
}

/* Snapping a triangle this stout to the grid has tilted it by under the tolerance across the hull.
 */
static bool is_stout(const merger *m, const sn_facet *facet) {
    const double least_height = SN_GRID_SIZE / 32.0;
    double longest = 0;
    for (int k = 0; k < 3; k++) {
        sn_point side = d3_sub(sn_polytope_vertex(m->polytope, facet->corners[k]),
                               sn_polytope_vertex(m->polytope, facet->corners[(k + 1) % 3]));
        longest = d3_dot(side, side) > longest ? d3_dot(side, side) : longest;
    }
    double most = least_height * facet->inverse_length;
    return longest * most * most < 1;
}

/* The corners give an exact normal for an exact face, but a poor one for a sliver, whose plane
 * from the grid is sure to keep the hull behind it. */
static sn_vec3 face_normal(const sn_hull_outline *outline, const merger *m, uint32_t seed) {
    sn_vec3 own = d3_round(d3_unit(sn_polygon_area(outline->vertices, m->loop, m->count)));
    if (m->count == 3 && is_stout(m, &m->polytope->facets[seed])) return own;
    sn_vec3 safe = normal_from_grid(m->grid, m->normal);
    bool better = v3_dot(own, safe) > 0 && sn_face_thickness(outline, m->loop, m->count, own) <=
                                               sn_face_thickness(outline, m->loop, m->count, safe);
    return better ? own : safe;
}

static void trace_outline(const sn_polytope *polytope, sn_cloud cloud, const stretch *grid,
                          sn_hull_outline *outline) {
    outline->vertex_count = polytope->vertex_count;
    outline->face_count = outline->corner_count = 0;
    for (uint32_t i = 0; i < polytope->vertex_count; i++)
        outline->vertices[i] = sn_cloud_point(cloud, polytope->vertices[i]);

    /* The largest facets have the surest planes, so they go first. Those that can take in
     * no other go last. */
    merger m = {.polytope = polytope, .grid = grid};
    uint64_t order[SN_HULL_MAX_FACES];
    uint32_t lone = 0, back = polytope->facet_count;
    for (uint32_t i = 0; i < polytope->facet_count; i++) {
        const sn_facet *facet = &polytope->facets[i];
        if (can_grow(polytope, facet)) {
            order[--back] = (uint64_t)(1 / facet->inverse_length) << 16 | i;
        } else {
            order[lone++] = i;
        }
        for (int k = 0; k < 3; k++) m.degrees[polytope->facets[i].corners[k]]++;
    }
    sn_sort_keys(order + lone, polytope->facet_count - lone);
    for (uint32_t i = polytope->facet_count; i-- > 0;) {
        uint32_t seed = (uint16_t)order[i];
        if (m.taken[seed]) continue;
        grow_face(&m, seed, i >= lone, outline->corners + outline->corner_count);
        outline->normals[outline->face_count] = face_normal(outline, &m, seed);
        outline->sides[outline->face_count++] = (uint16_t)m.count;
        outline->corner_count += m.count;
    }
}

typedef struct {
    sn_polytope polytope;
    sn_hull_outline outline;
} workspace;

/* The workspace is followed by a vector and a word for each point. */
static sn_hull *build_in(sn_call *call, sn_memory *memory, sn_cloud points, uint32_t max_vertices,
                         workspace *work) {
    void *room = work + 1;
    stretch grid;
    if (!fit_grid(call, points, room, &grid)) return NULL;
    sn_vec3 *snapped = room;
    for (size_t i = 0; i < points.count; i++)
        snapped[i] = to_grid(&grid, sn_cloud_point(points, i));
    work->polytope.points = snapped;
    work->polytope.max_vertices = max_vertices;
    work->polytope.next_outside = (uint32_t *)(snapped + points.count);
    if (!sn_polytope_wrap(&work->polytope, (uint32_t)points.count, grid.far_apart)) {
        sn_fail(call, SN_INVALID_ARGUMENT, "the points lie in one plane, so their hull is flat");
        return NULL;
    }
    trace_outline(&work->polytope, points, &grid, &work->outline);
    return sn_hull_assemble(call, memory, &work->outline);
}

sn_hull *sn_hull_build(sn_call *call, sn_memory *memory, sn_cloud points, uint32_t max_vertices) {
    if (!sn_check_cloud(call, "points", points, SN_MAX_LENGTH)) return NULL;
    size_t bytes = sizeof(workspace) + (points.count + 3) * (sizeof(sn_vec3) + sizeof(uint32_t));
    workspace *work = sn_allocate(memory, bytes);
    if (!sn_check_memory(call, work != NULL)) return NULL;
    sn_hull *hull = build_in(call, memory, points, max_vertices, work);
    sn_release(memory, work, bytes);
    return hull;
}
