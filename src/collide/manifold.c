#include "collide/manifold.h"

#include "collide/mesh_touch.h"
#include "collide/pivots.h"
#include "collide/separation_ray.h"
#include "collide/touch.h"

/* A box is as good as a plane to a solid that stays well within one face, as on the ground. */
SN_INLINE void flatten_ground(const sn_mover *a, const sn_mover *b, const sn_solid *solid,
                              sn_solid *box) {
    if (v3_dot(b->rotation, b->rotation) > GROUND_TURN * GROUND_TURN) return;
    sn_vec3 local = mat3_apply_transposed(box->axes, v3_sub(solid->center, box->center));
    sn_vec3 face = box_nearest_face(box->half, local);
    float height = v3_dot(v3_abs(face), box->half);
    float spare = box_face_room(box->half, face, local) - solid->outer_radius;
    if (spare < 0 || v3_dot(face, local) < height) return;
    sn_vec3 arm = v3_sub(solid->center, a->center), way = translation_seen_from(a, b);
    if (spare * spare < GROUND_ROOM * (v3_dot(arm, arm) + v3_dot(way, way))) return;
    sn_vec3 normal = mat3_apply(box->axes, face);
    solid_make_plane(box, v3_add_scaled(box->center, normal, height), normal);
}

SN_INLINE uint32_t touch_and_pivot(const sn_encounter *encounter, sn_manifold *out) {
    if (!sn_touch(encounter, out)) return 0;
    return encounter->a->solid.kind == SN_SOLID_HULL ? 1 + sn_find_pivots(encounter, out, out + 1)
                                                     : 1;
}

static uint32_t collide_convex(const sn_mover *a, const sn_mover *b, float margin, sn_vec3 pressed,
                               sn_pair_cache *cache, sn_manifold *out) {
    sn_path path_a, path_b;
    path_place(&path_a, a);
    path_place(&path_b, b);
    float slop = slop_for(sn_min(path_a.solid.inner_radius, path_b.solid.inner_radius));
    if (path_b.solid.kind == SN_SOLID_BOX) flatten_ground(a, b, &path_a.solid, &path_b.solid);
    paths_set_motion(a, b, &path_a, &path_b);
    sn_encounter encounter = {
        .a = &path_a, .b = &path_b, .margin = margin, .slop = slop, .pressed = pressed};
    if (path_b.solid.kind == SN_SOLID_PLANE) return touch_and_pivot(&encounter, out);

    /* What parted the two last time usually still does. */
    sn_witness witness =
        cached_witness(cache, solid_vertex_count(&path_a.solid), solid_vertex_count(&path_b.solid));
    if (v3_is_zero(pressed)) {
        float gap = gap_along(&path_a.solid, &path_b.solid, witness.normal);
        if (gap > sn_max(margin, paths_closing(&path_a, &path_b, witness.normal))) {
            sn_cache_clearance(cache, gap);
            return 0;
        }
    }
    encounter.witness = &witness;
    uint32_t count = touch_and_pivot(&encounter, out);
    cache_witness(cache, &witness);
    return count;
}

static uint32_t collide_in_order(const sn_triangle_kernels *kernels, const sn_mover *a,
                                 const sn_mover *b, float margin, sn_vec3 pressed,
                                 sn_pair_cache *cache, sn_manifold *out) {
    if (!sn_form_is_convex(a->form)) return 0;
    if (solid_kind(b->form) == SN_SOLID_TRIANGLE)
        return sn_touch_mesh(kernels, a, b, margin, cache, out);
    return collide_convex(a, b, margin, pressed, cache, out);
}

/* Of two boxes the much larger is B, as it may be the ground. */
static bool comes_first(const sn_form *a, const sn_form *b) {
    if (a->type != SN_BOX || b->type != SN_BOX) return solid_kind(a) <= solid_kind(b);
    return v3_dot(a->half_extents, a->half_extents) <= 2 * v3_dot(b->half_extents, b->half_extents);
}

static uint32_t collide(const sn_triangle_kernels *kernels, const sn_mover *a, const sn_mover *b,
                        float margin, sn_vec3 pressed, sn_pair_cache *cache, sn_manifold *out) {
    if (comes_first(a->form, b->form))
        return collide_in_order(kernels, a, b, margin, pressed, cache, out);
    uint32_t count = collide_in_order(kernels, b, a, margin, v3_neg(pressed), cache, out);
    for (uint32_t m = 0; m < count; m++) sn_swap_sides(&out[m]);
    return count;
}

/* Fixed levers cannot follow a body that tumbles, or that the impact sets tumbling: its points may
 * all keep their distance while its centre goes through. A small ball at the centre is the same
 * whichever way it turns, so that is given contacts too. Returns the new count. */
static uint32_t guard_centre(const sn_triangle_kernels *kernels, const sn_mover *a,
                             const sn_mover *b, uint32_t count, sn_manifold *out) {
    float outer_a = sn_form_outer_radius(a->form), outer_b = sn_form_outer_radius(b->form);
    bool first = sn_form_is_convex(a->form) && (outer_a <= outer_b || !sn_form_is_convex(b->form));
    sn_mover ball = first ? *a : *b;
    sn_form form = {.type = SN_SPHERE, .radius = 0.5f * sn_form_inner_radius(ball.form)};
    float approach = v3_dot(v3_sub(a->translation, b->translation), out->normal);
    bool tumbles =
        approach > (first ? outer_a : outer_b) || v3_dot(ball.rotation, ball.rotation) > 1;
    if (ball.form->type == SN_SPHERE || !tumbles ||
        approach - sn_least_separation(out) < form.radius)
        return count;

    if (ball.form->type == SN_HULL) ball.frame.p = frame_apply(ball.frame, ball.form->hull->center);
    ball.form = &form;
    sn_pair_cache cache = {{0}};
    sn_manifold found[SN_MAX_MANIFOLDS];
    uint32_t more =
        collide(kernels, first ? &ball : a, first ? b : &ball, 0, v3_zero(), &cache, found);
    for (uint32_t i = 0; i < more && count < SN_MAX_MANIFOLDS; i++) out[count++] = found[i];
    return count;
}

uint32_t sn_collide_with(const sn_triangle_kernels *kernels, const sn_mover *a, const sn_mover *b,
                         float margin, sn_vec3 pressed, sn_pair_cache *cache,
                         sn_manifold out[SN_MAX_MANIFOLDS]) {
    if (sn_either_is_ray(a->form, b->form)) return sn_touch_with_ray(a, b, margin, cache, out);
    sn_cache_clearance(cache, 0);
    uint32_t count = collide(kernels, a, b, margin, pressed, cache, out);
    if (count == 0) return 0;
    float approach = v3_dot(v3_sub(a->translation, b->translation), out->normal);
    bool spins = sn_max(v3_dot(a->rotation, a->rotation), v3_dot(b->rotation, b->rotation)) > 1;
    return approach > (spins ? 0 : 2 * margin) ? guard_centre(kernels, a, b, count, out) : count;
}

uint32_t sn_collide(const sn_mover *a, const sn_mover *b, float margin, sn_vec3 pressed,
                    sn_pair_cache *cache, sn_manifold out[SN_MAX_MANIFOLDS]) {
    return sn_collide_with(sn_baseline_triangle_kernels(), a, b, margin, pressed, cache, out);
}
