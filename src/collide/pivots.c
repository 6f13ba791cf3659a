#include "collide/pivots.h"

enum {
    BEARINGS = 8,
    TILTS = 3,
    PROBES = BEARINGS * TILTS,
    MOST_PIVOTS = SN_PIVOT_MANIFOLDS * SN_MANIFOLD_POINTS
};

/* In margins: a blow is hard if the expected motion would go this far through the contact. */
#define HARD_BLOW 3.0f

/* The tangent of the furthest tilt that is tried. */
#define STEEPEST_TILT 1.5f

/* In margins: a corner that would go no further than this beyond the other points is left out. */
#define HARMLESS_DEPTH 0.25f

/* In slops: how far under the plane of contact the ground is looked for. */
#define SOUNDING 2.0f

typedef struct {
    float overshoot; /* the furthest that one of the manifold's points would go through its plane */
    float time;      /* at which the first is reached, or 0 if none is */
} blow;

static blow blow_at(const sn_encounter *e, const sn_manifold *manifold) {
    blow found = {0, 1};
    for (uint32_t i = 0; i < manifold->count; i++) {
        float closing = point_closing(e, manifold->normal, &manifold->points[i]);
        float gap = sn_max(manifold->points[i].separation, 0);
        if (!(closing > gap)) continue;
        found.overshoot = sn_max(found.overshoot, closing - gap);
        found.time = sn_min(found.time, gap / closing);
    }
    if (found.overshoot == 0) found.time = 0;
    return found;
}

/* How much deeper than they are now the expected motion takes the two, at any of their points. */
static float full_overshoot(const sn_encounter *e, const sn_manifold *manifold) {
    sn_solid a, b;
    sn_path_pose(e->a, 1, &a);
    sn_path_pose(e->b, 1, &b);
    return sn_min(sn_least_separation(manifold), 0) - gap_along(&a, &b, manifold->normal);
}

/* The solid is a plane, a box or a hull. */
static bool holds_point(const sn_solid *solid, sn_vec3 point) {
    if (solid->kind == SN_SOLID_PLANE) return true;
    sn_vec3 local = mat3_apply_transposed(solid->axes, v3_sub(point, solid->center));
    if (solid->kind == SN_SOLID_BOX) {
        sn_vec3 beyond = v3_sub(v3_abs(local), solid->half);
        return beyond.x <= 0 && beyond.y <= 0 && beyond.z <= 0;
    }
    const sn_hull *hull = solid->hull;
    local = v3_add(local, hull->center);
    for (const sn_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        if (v3_dot(face->normal, local) > face->offset) return false;
    return true;
}

/* The two solids as the blow lands. */
typedef struct {
    sn_solid hull, ground;
    sn_vec3 down;   /* the normal, from the hull to the ground */
    float height;   /* of the hull's centre over the plane of contact */
    float sounding; /* see SOUNDING */
    sn_vec3 slide;  /* of the hull across that plane, in the rest of the step */
} landing;

/* A plane that lasts the step must not stop a corner that is, or will be, past the ground's edge.
 */
static bool is_over_ground(const landing *l, sn_vec3 arm) {
    sn_vec3 under = v3_add_scaled(v3_add(l->hull.center, square_to(arm, l->down)), l->down,
                                  l->height + l->sounding);
    return holds_point(&l->ground, under) && holds_point(&l->ground, v3_add(under, l->slide));
}

/* One way that the hull may tilt, and the corner that then leads. */
typedef struct {
    sn_vec3 down, arm;
    uint32_t vertex;
    float lead; /* of that corner, over all the points that are kept */
} probe;

static void aim_probes(const landing *l, float tilt, probe probes[PROBES]) {
    static const float cosines[BEARINGS] = {1,  0.70710678f,  0, -0.70710678f,
                                            -1, -0.70710678f, 0, 0.70710678f};
    sn_vec3 u = v3_perpendicular(l->down), v = v3_cross(l->down, u);
    for (uint32_t i = 0; i < PROBES; i++) {
        probe *p = &probes[i];
        uint32_t ring = 1 + i / BEARINGS;
        sn_vec3 bearing = v3_add_scaled(v3_scale(u, cosines[i % BEARINGS]), v,
                                        cosines[(i + 3 * BEARINGS / 4) % BEARINGS]);
        p->down = v3_unit_or(v3_add_scaled(l->down, bearing, tilt * (float)ring / TILTS), l->down);
        p->vertex = solid_leading_vertex(&l->hull, p->down);
        p->arm = solid_arm(&l->hull, p->vertex);
        p->lead = INFINITY;
    }
}

static void note_kept(probe probes[PROBES], sn_vec3 arm) {
    for (probe *p = probes; p < probes + PROBES; p++)
        p->lead = sn_min(p->lead, v3_dot(v3_sub(p->arm, arm), p->down));
}

/* NULL if no corner that is over the ground leads by more than `least`. */
static const probe *take_furthest_lead(const landing *l, probe probes[PROBES], float least) {
    for (;;) {
        probe *best = probes;
        for (probe *p = probes; p < probes + PROBES; p++)
            if (p->lead > best->lead) best = p;
        if (!(best->lead > least)) return NULL;
        best->lead = 0;
        if (is_over_ground(l, best->arm)) return best;
    }
}

static sn_manifold_point corner_point(const landing *l, const probe *corner, bool of_b) {
    float separation = l->height - v3_dot(corner->arm, l->down);
    sn_vec3 at = v3_add(l->hull.center, corner->arm),
            under = v3_add_scaled(at, l->down, separation);
    return of_b ? (sn_manifold_point){under, at, separation, corner->vertex | SN_FEATURE_OF_B}
                : (sn_manifold_point){at, under, separation, corner->vertex};
}

uint32_t sn_find_pivots(const sn_encounter *e, const sn_manifold *first,
                        sn_manifold out[SN_PIVOT_MANIFOLDS]) {
    const sn_solid *a = &e->a->solid, *b = &e->b->solid;
    bool of_b = b->kind == SN_SOLID_HULL && b->outer_radius < a->outer_radius;
    const sn_path *hull = of_b ? e->b : e->a, *ground = of_b ? e->a : e->b;
    if (b->kind != SN_SOLID_PLANE &&
        !sn_is_ground_for(ground->solid.outer_radius, hull->solid.outer_radius))
        return 0;
    if (!(paths_closing(e->a, e->b, first->normal) > SN_MISSED_DEPTH * e->margin)) return 0;
    blow hit = blow_at(e, first);
    /* A hull that rocks over may come down on its far side while these points only rest. */
    float overshoot = sn_max(full_overshoot(e, first), hit.overshoot);
    if (!(overshoot > sn_min(HARD_BLOW * e->margin, hit.overshoot + SN_MISSED_DEPTH * e->margin)))
        return 0;

    landing l = {.down = of_b ? v3_neg(first->normal) : first->normal,
                 .sounding = SOUNDING * e->slop};
    sn_path_pose(hull, hit.time, &l.hull);
    sn_path_pose(ground, hit.time, &l.ground);
    l.height = gap_along(&l.hull, &l.ground, l.down) + solid_extent(&l.hull, l.down);
    l.slide =
        square_to(v3_scale(v3_sub(hull->translation, ground->translation), 1 - hit.time), l.down);

    /* To stop a point within the overshoot turns a body by at most that over twice its radius of
     * gyration, which is about its outer radius. */
    probe probes[PROBES];
    float tilt = overshoot / hull->solid.outer_radius + hull->angle * (1 - hit.time);
    aim_probes(&l, sn_min(tilt, STEEPEST_TILT), probes);
    for (uint32_t i = 0; i < first->count; i++) {
        sn_vec3 lever = of_b ? first->points[i].lever_b : first->points[i].lever_a;
        sn_vec3 arm = v3_sub(v3_add(hull->pivot, lever), hull->solid.center);
        note_kept(probes, mat3_apply(l.hull.axes, mat3_apply_transposed(hull->solid.axes, arm)));
    }

    uint32_t found = 0;
    for (; found < MOST_PIVOTS; found++) {
        const probe *corner = take_furthest_lead(&l, probes, HARMLESS_DEPTH * e->margin);
        if (!corner) break;
        sn_manifold *to = &out[found / SN_MANIFOLD_POINTS];
        to->normal = first->normal;
        to->count = found % SN_MANIFOLD_POINTS + 1;
        to->points[to->count - 1] = corner_point(&l, corner, of_b);
        note_kept(probes, corner->arm);
    }
    uint32_t count = (found + SN_MANIFOLD_POINTS - 1) / SN_MANIFOLD_POINTS;
    for (uint32_t i = 0; i < count; i++)
        sn_refer_to_now(e, hit.time, sn_least_separation(first), &out[i]);
    return count;
}
