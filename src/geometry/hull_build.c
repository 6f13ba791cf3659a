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

static bool fit_grid(sn_call *call, sn_cloud cloud, stretch *out) {
    sn_spread spread = sn_spread_of(cloud);
    sn_aabb bounds = sn_aabb_empty();
    for (size_t i = 0; i < cloud.count; i++)
        bounds = sn_aabb_with(bounds, sn_cloud_point(cloud, i));
    double rounding = (double)(FLT_EPSILON * sn_aabb_magnitude(bounds));
    if (!check_spread(call, &spread, rounding)) return false;

    for (int k = 0; k < 3; k++) {
        double lower = (double)INFINITY, upper = -(double)INFINITY;
        for (size_t i = 0; i < cloud.count; i++) {
            double along = d3_dot(spread.axes[k], d3_from(sn_cloud_point(cloud, i)));
            lower = along < lower ? along : lower;
            upper = along > upper ? along : upper;
        }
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
        at[k] = (float)floor(d3_dot(grid->rows[k], d3_from(point)) - grid->starts[k] + 0.5);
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
    sn_vec3 true_normal;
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
    if (m->taken[beyond] || m->degrees[from] == 3 || m->degrees[to] == 3) return false;
    uint16_t tip = sn_facet_corner_after(&m->polytope->facets[beyond], from);
    double depth = d3_dot(m->normal, d3_sub(m->anchor, sn_polytope_vertex(m->polytope, tip)));
    if (depth > SN_GRID_TOLERANCE || !turns_left(m, from, tip, to) ||
        !turns_left(m, m->loop[(i + m->count - 1) % m->count], from, tip) ||
        !turns_left(m, tip, to, m->loop[(i + 2) % m->count]))
        return false;
    /* A sliver keeps near the plane whichever way it faces. */
    sn_vec3 facing = normal_from_grid(m->grid, sn_facet_normal(&m->polytope->facets[beyond]));
    if (v3_dot(facing, m->true_normal) < 0.5f) return false;

    m->taken[beyond] = true;
    m->degrees[from]--;
    m->degrees[to]--;
    memmove(m->loop + i + 2, m->loop + i + 1, (m->count++ - i - 1) * sizeof *m->loop);
    m->loop[i + 1] = tip;
    return true;
}

static void grow_face(merger *m, uint32_t seed, uint16_t *loop) {
    const sn_facet *facet = &m->polytope->facets[seed];
    m->taken[seed] = true;
    m->normal = sn_facet_normal(facet);
    m->true_normal = normal_from_grid(m->grid, m->normal);
    m->anchor = sn_polytope_vertex(m->polytope, facet->corners[0]);
    m->loop = memcpy(loop, facet->corners, sizeof facet->corners);
    m->count = 3;
    for (uint32_t i = 0; i < m->count;)
        if (!absorb(m, i)) i++;
}

/* The corners give an exact normal for an exact face, but a poor one for a sliver, whose plane
 * from the grid is sure to keep the hull behind it. */
static sn_vec3 face_normal(const sn_hull_outline *outline, const merger *m) {
    sn_vec3 safe = m->true_normal;
    sn_vec3 own = d3_round(d3_unit(sn_polygon_area(outline->vertices, m->loop, m->count)));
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

    /* The largest facets have the surest planes, so they go first. */
    merger m = {.polytope = polytope, .grid = grid};
    uint64_t order[SN_HULL_MAX_FACES];
    for (uint32_t i = 0; i < polytope->facet_count; i++) {
        order[i] = (uint64_t)(1 / polytope->facets[i].inverse_length) << 16 | i;
        for (int k = 0; k < 3; k++) m.degrees[polytope->facets[i].corners[k]]++;
    }
    sn_sort_keys(order, polytope->facet_count);
    for (uint32_t i = polytope->facet_count; i-- > 0;) {
        uint32_t seed = (uint16_t)order[i];
        if (m.taken[seed]) continue;
        grow_face(&m, seed, outline->corners + outline->corner_count);
        outline->normals[outline->face_count] = face_normal(outline, &m);
        outline->sides[outline->face_count++] = (uint16_t)m.count;
        outline->corner_count += m.count;
    }
}

sn_hull *sn_hull_build(sn_call *call, sn_memory *memory, sn_cloud points, uint32_t max_vertices) {
    stretch grid;
    if (!sn_check_cloud(call, "points", points, SN_MAX_LENGTH) || !fit_grid(call, points, &grid))
        return NULL;
    struct workspace {
        sn_polytope polytope;
        sn_hull_outline outline;
    } * work;
    size_t bytes = sizeof *work + points.count * (sizeof(sn_vec3) + sizeof(uint32_t));
    work = sn_allocate(memory, bytes);
    if (!sn_check_memory(call, work != NULL)) return NULL;

    sn_vec3 *snapped = (sn_vec3 *)(work + 1);
    for (size_t i = 0; i < points.count; i++)
        snapped[i] = to_grid(&grid, sn_cloud_point(points, i));
    work->polytope.points = snapped;
    work->polytope.max_vertices = max_vertices;
    work->polytope.next_outside = (uint32_t *)(snapped + points.count);
    sn_hull *hull = NULL;
    if (sn_polytope_wrap(&work->polytope, (uint32_t)points.count)) {
        trace_outline(&work->polytope, points, &grid, &work->outline);
        hull = sn_hull_assemble(call, memory, &work->outline);
    } else {
        sn_fail(call, SN_INVALID_ARGUMENT, "the points lie in one plane, so their hull is flat");
    }
    sn_release(memory, work, bytes);
    return hull;
}
