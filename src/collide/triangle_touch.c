#include "collide/triangle_touch.h"

#include "collide/peaks.h"
#include "collide/triangles.h"

#define SHARP_FOLD 0.3f /* the sine of a fold */
#define HEAD_ON 0.8f    /* a cosine */

/* The sine of the angle by which the neighbour across an edge folds along `direction`. */
static float wing_lean(const sn_triangle *triangle, uint32_t edge, sn_vec3 direction) {
    sn_vec3 from = triangle->corners[edge];
    sn_vec3 along = v3_unit_or(v3_sub(triangle->corners[(edge + 1) % 3], from), v3_zero());
    sn_vec3 out = square_to(v3_sub(triangle->wings[edge], from), along);
    return v3_dot(v3_unit_or(out, v3_zero()), direction);
}

/* Whether a normal that leaves the triangle at an edge or corner is one of the whole surface: the
 * surface must end or fold there, and no neighbour may stand in front of it. */
static bool is_surface_normal(const sn_mesh_encounter *g, sn_vec3 outward) {
    const sn_triangle *triangle = g->triangle;
    uint32_t tip = sn_furthest_point(g->view.corners, 3, outward);
    bool on_edge = false, any_folds = false, all_clear = true;
    for (uint32_t k = 0; k < 2; k++) {
        uint32_t edge = (tip + 2 * k) % 3, other = (tip + 1 + k) % 3;
        bool open = !(triangle->has_wing >> edge & 1);
        bool folds = open || fabsf(wing_lean(triangle, edge, g->facing)) > SN_FLAT;
        sn_vec3 run = v3_sub(triangle->corners[other], triangle->corners[tip]);
        if (v3_dot(run, outward) > -SN_SAME_NORMAL * v3_length(run)) {
            if (open || (folds && wing_lean(triangle, edge, outward) < SN_SAME_NORMAL)) return true;
            on_edge = true;
        }
        sn_vec3 to_wing = v3_sub(triangle->wings[edge], triangle->corners[tip]);
        any_folds = any_folds || folds;
        all_clear =
            all_clear && (open || v3_dot(to_wing, outward) < SN_SAME_NORMAL * v3_length(to_wing));
    }
    return !on_edge && any_folds && all_clear &&
           sn_is_peak(g->mesh, triangle->corners[tip], outward, 0);
}

/* What has sunk into one wall of a corner could slip under the edge of the other. So a face reaches
 * a little past each edge where the surface folds sharply towards the solid. */
static void extend_into_corners(const sn_mesh_encounter *g, sn_vec3 corners[3]) {
    const sn_triangle *triangle = g->triangle;
    const sn_vec3 *own = g->view.corners;

    for (uint32_t i = 0; i < 3; i++) corners[i] = own[i];
    for (uint32_t i = 0; i < 3; i++) {
        sn_vec3 to_wing = v3_sub(triangle->wings[i], triangle->corners[i]);
        float rise = -v3_dot(to_wing, g->facing);
        if (!(triangle->has_wing >> i & 1) || rise <= g->encounter.slop ||
            wing_lean(triangle, i, g->facing) > -SHARP_FOLD)
            continue;
        /* The edge moves out as the triangle grows about its opposite corner. */
        uint32_t next = (i + 1) % 3, apex = (i + 2) % 3;
        sn_vec3 side = v3_sub(own[i], own[apex]);
        float height = v3_length(square_to(side, v3_unit_or(v3_sub(own[next], own[i]), v3_zero())));
        float growth = sn_min(sn_min(g->encounter.margin, 0.25f * rise) / height, 0.1f);
        corners[i] = v3_add_scaled(corners[i], side, growth);
        corners[next] = v3_add_scaled(corners[next], v3_sub(own[next], own[apex]), growth);
    }
}

/* The solid's points over a face in the triangle's plane, measured along its normal. */
static void clip_to_corners(const sn_mesh_encounter *g, const sn_solid *solid,
                            const sn_vec3 corners[3], float reach, sn_manifold *out) {
    sn_solid face = g->view.triangle.solid;
    face.corners = corners;
    sn_gap gap = {.normal = g->facing};
    gap.distance = v3_dot(v3_sub(face.center, solid->center), g->facing) -
                   solid_extent(solid, g->facing) - solid->rounding;
    sn_clip(solid, &face, &gap, reach, g->encounter.slop, out);
}

static void clip_to_face(const sn_mesh_encounter *g, const sn_solid *solid, float reach,
                         sn_manifold *out) {
    sn_vec3 corners[3];
    extend_into_corners(g, corners);
    clip_to_corners(g, solid, corners, reach, out);
}

static void clip_to_surface(const sn_encounter *encounter, const sn_solid *solid, const sn_gap *gap,
                            float reach, sn_manifold *out) {
    const sn_mesh_encounter *g = (const sn_mesh_encounter *)encounter;
    sn_vec3 tilt = v3_cross(gap->normal, g->facing);
    bool on_face = v3_dot(tilt, tilt) < SN_FLAT * SN_FLAT &&
                   (v3_dot(gap->normal, g->facing) > 0 || gap->distance > -2 * encounter->slop);
    if (on_face || is_surface_normal(g, v3_neg(gap->normal))) {
        sn_clip(solid, &g->view.triangle.solid, gap, reach, encounter->slop, out);
        return;
    }
    clip_to_face(g, solid, reach, out);
    /* What is far under the face while the two barely touch has gone round it, or through a
     * neighbour. */
    if (gap->distance > -2 * encounter->slop &&
        sn_least_separation(out) < sn_min(gap->distance, 0) - encounter->slop)
        out->count = 0;
}

/* False if a plane between the solid and the edge shows that they stay apart. */
static bool may_reach_edge(const sn_mesh_encounter *g, sn_vec3 from, sn_vec3 edge) {
    const sn_solid *solid = &g->view.mover.solid;
    sn_vec3 offset = v3_sub(from, solid->center);
    float along = sn_clamp(-v3_dot(offset, edge) / (v3_dot(edge, edge) + 1e-30f), 0, 1);
    sn_vec3 towards = v3_unit_or(v3_add_scaled(offset, edge, along), g->facing);
    float distance = v3_dot(offset, towards) + sn_min(v3_dot(edge, towards), 0) -
                     solid_extent(solid, towards) - solid->rounding;
    return distance <=
           sn_max(g->encounter.margin, paths_closing(&g->view.mover, &g->view.triangle, towards));
}

enum { OUT_OF_REACH, MEETS_FACE, MEETS_EDGE };

/* An edge matters only where the surface ends or falls away, and the solid can get to it. */
static int classify(const sn_mesh_encounter *g) {
    const sn_path *path = &g->view.mover;
    const sn_solid *solid = &path->solid;
    const sn_vec3 *corners = g->view.corners;
    sn_vec3 edges[3], outwards[3];
    bool crossed[3];
    for (uint32_t i = 0; i < 3; i++) {
        edges[i] = v3_sub(corners[(i + 1) % 3], corners[i]);
        outwards[i] = v3_unit_or(v3_cross(edges[i], g->view.triangle.solid.axes.y), v3_zero());
        float beyond = v3_dot(v3_sub(solid->center, corners[i]), outwards[i]);
        float moved = v3_dot(path->translation, outwards[i]);
        /* All but hulls reach as far one way as the other. */
        float extent =
            solid->kind == SN_SOLID_HULL ? solid->outer_radius : solid_extent(solid, outwards[i]);
        extent += solid->rounding + path->swing;
        if (beyond - extent + sn_min(moved, 0) > g->encounter.margin) return OUT_OF_REACH;
        crossed[i] = beyond + extent + sn_max(moved, 0) >= 0;
    }
    for (uint32_t i = 0; i < 3; i++) {
        if (!crossed[i]) continue;
        sn_vec3 to_wing = v3_sub(g->triangle->wings[i], g->triangle->corners[i]);
        bool falls_away =
            !(g->triangle->has_wing >> i & 1) ||
            v3_dot(to_wing, g->facing) > SN_FLAT * fabsf(v3_dot(to_wing, outwards[i]));
        if (falls_away && may_reach_edge(g, corners[i], edges[i])) return MEETS_EDGE;
    }
    return MEETS_FACE;
}

/* With no edge to meet, the triangle is a piece of a plane: takes the points over it when the
 * solid gets to that plane. False if they are too deep to be trusted without a search. */
static bool touch_face(const sn_mesh_encounter *g, float distance, float reach, sn_manifold *out) {
    const sn_path *path = &g->view.mover;
    float approach = v3_dot(path->translation, g->facing);
    float time = distance > 0 && approach > distance ? distance / approach : 0;
    sn_solid solid = path->solid;
    if (time > 0) sn_path_pose(path, time, &solid);
    clip_to_face(g, &solid, reach, out);
    if (out->count == 0) return true;
    if (distance < 0 && sn_least_separation(out) < -2 * g->encounter.slop) return false;
    sn_refer_to_now(&g->encounter, time, distance, out);
    return true;
}

/* The solid is on the side where its centre is. But a long one that lies over a ridge has its
 * centre behind the plane of the far slope. It is on the other side of that triangle if the way
 * there from the centre leads through the surface. The exception is a solid that has stabbed
 * through both faces of a thin wall: it meets the second head on, and overlaps it less from its own
 * side. */
static void choose_side(sn_mesh_encounter *g) {
    const sn_solid *solid = &g->view.mover.solid;
    sn_manifold near, far;
    /* Not extended: what lies past the edge of a valley is always hidden by the other slope. */
    clip_to_corners(g, solid, g->view.corners, 0, &near);
    float depth = -sn_least_separation(&near);
    if (!(depth > 2 * g->encounter.slop)) return;
    g->facing = v3_neg(g->facing);
    clip_to_corners(g, solid, g->view.corners, 0, &far);
    sn_vec3 point = near.points[0].lever_b,
            way = v3_unit_or(v3_sub(point, solid->center), v3_zero());
    bool stabs = fabsf(v3_dot(way, g->facing)) > HEAD_ON && -sn_least_separation(&far) > depth;
    if (stabs || !sn_mesh_view_is_hidden(&g->view, g->mesh, g->triangle->index, point))
        g->facing = v3_neg(g->facing);
}

bool sn_touch_triangle(sn_mesh_encounter *g, const sn_triangle *triangle, sn_manifold *out) {
    if (!sn_mesh_view_load(&g->view, triangle)) return false;
    const sn_path *path = &g->view.mover;
    const sn_solid *solid = &path->solid, *plane = &g->view.triangle.solid;
    float height = v3_dot(v3_sub(plane->center, solid->center), plane->axes.y);
    g->triangle = triangle;
    g->facing = v3_scale(plane->axes.y, signed_like(1, height));
    float distance = fabsf(height) - solid_extent(solid, g->facing) - solid->rounding;
    float closing = sn_max(paths_closing(path, &g->view.triangle, g->facing), 0);
    if (distance > sn_max(g->encounter.margin, closing)) return false;

    int meeting = classify(g);
    if (meeting == OUT_OF_REACH) return false;
    if (distance < -2 * g->encounter.slop) {
        sn_vec3 from_center = g->facing;
        choose_side(g);
        if (v3_dot(from_center, g->facing) < 0) {
            distance = -fabsf(height) - solid_extent(solid, g->facing) - solid->rounding;
            closing = sn_max(paths_closing(path, &g->view.triangle, g->facing), 0);
            meeting = classify(g);
        }
    }
    if (meeting == MEETS_FACE && !swings_wide(&g->encounter) &&
        touch_face(g, distance, g->encounter.margin + closing, out))
        return out->count > 0;
    return sn_touch(&g->encounter, out);
}

void sn_mesh_encounter_init(sn_mesh_encounter *g, const sn_mover *a, const sn_mover *b,
                            float margin) {
    sn_mesh_view_init(&g->view, a, b);
    g->encounter = (sn_encounter){.a = &g->view.mover,
                                  .b = &g->view.triangle,
                                  .margin = margin,
                                  .slop = slop_for(g->view.mover.solid.inner_radius),
                                  .clip = clip_to_surface};
    g->mesh = b->form->mesh;
}
