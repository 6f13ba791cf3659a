/* Short ways to the manifolds of the commonest pairs. */
#pragma once

#include "collide/touch.h"

/* A box is as good as a plane to a solid that stays well within one face, as on the ground. */
SN_INLINE void flatten_ground(const sn_mover *a, const sn_mover *b, const sn_solid *solid,
                              sn_solid *box) {
    if (v3_dot(b->rotation, b->rotation) > 1e-4f) return;
    sn_vec3 local = mat3_apply_transposed(box->axes, v3_sub(solid->center, box->center));
    sn_vec3 face = box_nearest_face(box->half, local);
    float height = v3_dot(v3_abs(face), box->half);
    float spare = box_face_room(box->half, face, local) - solid->outer_radius;
    if (spare < 0 || v3_dot(face, local) < height) return;
    sn_vec3 arm = v3_sub(solid->center, a->center), way = translation_seen_from(a, b);
    if (spare * spare < 8 * (v3_dot(arm, arm) + v3_dot(way, way))) return;
    sn_vec3 normal = mat3_apply(box->axes, face);
    solid_make_plane(box, v3_add_scaled(box->center, normal, height), normal);
}

/* Instead of a count: the pair needs a sweep, or is two rods alongside, so it goes the long way. */
enum { UNSETTLED = 2 };

SN_INLINE void place_rod(sn_path *path, const sn_mover *mover) {
    solid_place_rod(&path->solid, mover->form, mover->frame);
    path->pivot = mover->center;
}

SN_INLINE uint32_t collide_rods(const sn_mover *a, const sn_mover *b, float margin,
                                sn_pair_cache *cache, sn_manifold *out) {
    sn_path path_a, path_b;
    place_rod(&path_a, a);
    place_rod(&path_b, b);
    const sn_solid *rod_a = &path_a.solid, *rod_b = &path_b.solid;
    sn_gap gap;
    gap_between_rods(rod_a, rod_b, &gap);
    sn_cache_clearance(cache, gap.distance);
    path_set_motion(&path_a, a->translation, a->rotation);
    path_set_motion(&path_b, b->translation, b->rotation);
    if (gap.distance > margin)
        return gap.distance < paths_closing(&path_a, &path_b, gap.normal) ? UNSETTLED : 0;

    float cosine = v3_dot(rod_a->axes.y, rod_b->axes.y);
    if (cosine * cosine > SN_ALONGSIDE && rod_a->half.y > 0 && rod_b->half.y > 0) return UNSETTLED;
    sn_encounter e = {&path_a, &path_b, margin, slop_for(sn_min(rod_a->rounding, rod_b->rounding)),
                      NULL,    NULL};
    out->normal = gap.normal;
    out->count = 1;
    out->points[0] =
        (sn_manifold_point){v3_sub(gap.point, a->center),
                            v3_sub(v3_add_scaled(gap.point, gap.normal, gap.distance), b->center),
                            gap.distance, SN_NEAREST_FEATURE};
    if (gap.distance <= e.slop) return 1;
    if (swings_wide(&e)) return UNSETTLED;

    /* The surfaces fall away from the plane by slide^2 / 2r. If that is little, the plane is true.
     */
    float closing = point_closing(&e, gap.normal, out->points);
    if (gap.distance >= HORIZON * closing) return 1;
    float slide = paths_slide(&path_a, &path_b, gap.normal) * gap.distance / closing;
    return slide * slide < e.slop * (rod_a->rounding + rod_b->rounding) ? 1 : UNSETTLED;
}

SN_INLINE uint32_t collide_rod_and_ground(const sn_mover *a, const sn_mover *b, float margin,
                                          sn_manifold *out) {
    sn_path path, ground;
    place_rod(&path, a);
    path_place(&ground, b);
    const sn_solid *rod = &path.solid;
    if (ground.solid.kind == SN_SOLID_BOX) flatten_ground(a, b, rod, &ground.solid);
    if (ground.solid.kind != SN_SOLID_PLANE) return UNSETTLED;
    paths_against_plane(a, b, &path, &ground);

    sn_vec3 normal = v3_neg(ground.solid.axes.y);
    float reach = margin + sn_max(paths_closing(&path, &ground, normal), 0);
    float height = v3_dot(v3_sub(ground.solid.center, rod->center), normal) - rod->rounding;
    sn_vec3 half = v3_scale(rod->axes.y, rod->half.y),
            under = v3_add_scaled(rod->center, normal, rod->rounding);
    uint32_t count = 0;
    for (uint32_t end = 0; end < (rod->half.y > 0 ? 2u : 1u); end++) {
        half = v3_neg(half);
        float separation = height - v3_dot(half, normal);
        sn_vec3 point = v3_add(under, half);
        out->points[count] = (sn_manifold_point){
            v3_sub(point, a->center), v3_sub(v3_add_scaled(point, normal, separation), b->center),
            separation, end};
        count += separation <= reach;
    }
    if (count == 0) return 0;
    out->normal = normal;
    out->count = count;
    sn_encounter e = {&path, &ground, margin, slop_for(rod->rounding), NULL, NULL};
    return swings_wide(&e) ? UNSETTLED : 1;
}
