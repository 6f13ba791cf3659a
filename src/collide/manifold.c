#include "collide/manifold.h"

#include "collide/touch.h"

/* A box is as good as a plane to a solid that stays well within one face, as on the ground. */
static void flatten_ground(const sn_mover *a, const sn_mover *b, const sn_solid *solid,
                           sn_solid *box) {
    if (box->outer_radius < 2 * solid->outer_radius || v3_dot(b->rotation, b->rotation) > 1e-4f)
        return;
    sn_vec3 local = mat3_apply_transposed(box->axes, v3_sub(solid->center, box->center));
    sn_vec3 face = box_nearest_face(box->half, local);
    float height = v3_dot(v3_abs(face), box->half);
    float needed = solid->outer_radius + 2 * v3_length(v3_sub(solid->center, a->center)) +
                   2 * v3_length(translation_seen_from(a, b));
    if (v3_dot(face, local) < height || box_face_room(box->half, face, local) < needed) return;
    sn_vec3 normal = mat3_apply(box->axes, face);
    solid_make_plane(box, v3_add_scaled(box->center, normal, height), normal);
}

static uint32_t collide_in_order(const sn_mover *a, const sn_mover *b, float margin,
                                 sn_manifold *out) {
    if (!sn_form_is_convex(a->form)) return 0;
    if (solid_kind(b->form) == SN_SOLID_TRIANGLE) return sn_touch_mesh(a, b, margin, out);
    sn_path path_a, path_b;
    path_place(&path_a, a);
    path_place(&path_b, b);
    float slop = slop_for(sn_min(path_a.solid.inner_radius, path_b.solid.inner_radius));
    if (path_b.solid.kind == SN_SOLID_BOX) flatten_ground(a, b, &path_a.solid, &path_b.solid);
    paths_set_motion(a, b, &path_a, &path_b);
    sn_encounter encounter = {&path_a, &path_b, margin, slop, NULL};
    return sn_touch(&encounter, out);
}

/* Of two boxes the much larger is B, as it may be the ground. */
static bool comes_first(const sn_form *a, const sn_form *b) {
    if (a->type != SN_BOX || b->type != SN_BOX) return solid_kind(a) <= solid_kind(b);
    return v3_dot(a->half_extents, a->half_extents) <= 2 * v3_dot(b->half_extents, b->half_extents);
}

uint32_t sn_collide(const sn_mover *a, const sn_mover *b, float margin, sn_pair_cache *cache,
                    sn_manifold out[SN_MAX_MANIFOLDS]) {
    (void)cache;
    if (comes_first(a->form, b->form)) return collide_in_order(a, b, margin, out);
    uint32_t count = collide_in_order(b, a, margin, out);
    for (uint32_t m = 0; m < count; m++) {
        out[m].normal = v3_neg(out[m].normal);
        for (uint32_t i = 0; i < out[m].count; i++) {
            sn_manifold_point *point = &out[m].points[i];
            sn_vec3 lever = point->lever_a;
            point->lever_a = point->lever_b;
            point->lever_b = lever;
        }
    }
    return count;
}
