/* Every pair of forms, at random, against brute force. */
#include "support/scenes.h"
#include "support/specimens.h"

#include "collide/pivots.h"

#define MARGIN 0.02f
#define SLOP 1e-3

/* Runs a check on each convex type against each convex type, a triangle and a plane. */
static void for_each_pair(int cases, void (*check)(uint64_t *seed, specimen a, specimen b)) {
    for (uint32_t pair = 0; pair < CONVEX_TYPES * (CONVEX_TYPES + 2); pair++) {
        uint32_t type_b = pair / CONVEX_TYPES == SN_HEIGHT_FIELD ? SN_PLANE : pair / CONVEX_TYPES;
        for (int i = 0; i < case_count(cases); i++) {
            uint64_t seed = 1000 * (uint64_t)i + pair;
            specimen a = random_specimen(&seed, pair % CONVEX_TYPES, 1);
            specimen b = random_specimen(&seed, type_b, i % 4 == 0 ? 4 : 1);
            if (type_b == SN_MESH) {
                sn_vec3 corners[3] = {{-2, 0, -1}, {0, 0, 2}, random_vector(&seed, 2)};
                b.form = mesh_specimen(corners, 1).form;
            }
            check(&seed, a, b);
            if (type_b == SN_MESH) free_mesh_specimen(&b);
        }
    }
}

/* Slides A towards B from afar, and on by `depth` once they touch. False if it misses. */
static bool bring_together(uint64_t *seed, specimen *a, const specimen *b, float depth) {
    sn_vec3 away = v3_scale(v3_unit_or(random_vector(seed, 1), v3(0, 1, 0)), 12);
    if (b->form.type == SN_PLANE) away = quat_rotate(b->frame.q, v3(1, 8, 0));
    a->frame.p = v3_add(v3_add(b->frame.p, random_vector(seed, 0.7f)), away);
    sn_cast_hit hit;
    if (!sn_cast_form(&a->form, a->frame, v3_scale(away, -2), &b->form, b->frame, &hit))
        return false;
    a->frame.p =
        v3_add_scaled(v3_add_scaled(a->frame.p, away, -2 * hit.fraction), hit.normal, -depth);
    return true;
}

static uint32_t collide_still(const specimen *a, const specimen *b, sn_manifold *out) {
    sn_mover mover_a = still_mover(a), mover_b = still_mover(b);
    return sn_collide(&mover_a, &mover_b, MARGIN, v3_zero(), &(sn_pair_cache){{0}}, out);
}

static void check_points(const sn_manifold *m, const specimen *a, const specimen *b) {
    assert_near(v3_length(m->normal), 1, 1e-5);
    assert_in_range(m->count, 1, SN_MANIFOLD_POINTS);
    for (uint32_t i = 0; i < m->count; i++) {
        const sn_manifold_point *p = &m->points[i];
        dvec on_a = dv_from(v3_add(a->frame.p, p->lever_a));
        dvec on_b = dv_from(v3_add(b->frame.p, p->lever_b));
        assert_near(dv_dot(dv_sub(on_b, on_a), dv_from(m->normal)), p->separation, 1e-5);
        /* Points other than the nearest are measured along its normal, not along their own, and
         * at a touch a face reaches a little past its edge. */
        double off =
            fabsf(p->separation) < 0.25 * SLOP ? 20 * SLOP : 5 * SLOP + fmax(p->separation, 0);
        assert_at_most(point_distance(a, on_a), off);
        assert_at_most(point_distance(b, on_b), off);
        for (uint32_t j = 0; j < i; j++) assert_int_not_equal(p->feature, m->points[j].feature);
    }
}

static void check_shallow_manifold(uint64_t *seed, specimen a, specimen b) {
    float depth = random_bits(seed) % 4 ? random_between(seed, -0.015f, 0.015f) : 0;
    if (!bring_together(seed, &a, &b, depth)) return;
    dvec direction;
    double searched = searched_distance(seed, &a, &b, &direction);
    sn_manifold out[SN_MAX_MANIFOLDS];
    uint32_t count = collide_still(&a, &b, out);
    /* Only flat-sided forms that are about to catch each other's edge may be left without. */
    if (count == 0) {
        assert_true(a.form.type != SN_SPHERE && a.form.type != SN_CAPSULE);
        assert_true(b.form.type != SN_SPHERE && b.form.type != SN_CAPSULE);
        assert_true(depth < SLOP || searched > -SLOP);
        return;
    }
    assert_int_equal(count, 1);
    check_points(out, &a, &b);
    double along = distance_along(&a, &b, dv_from(out->normal));
    if (a.form.type == SN_BOX && b.form.type == SN_BOX) {
        /* Boxes that are apart are measured along one of their separating axes. */
        assert_at_least(along, fmin(searched, 0) - 0.15 * SLOP);
        assert_at_least(sn_least_separation(out), along - 1e-5);
        if (along < -SLOP) assert_at_most(sn_least_separation(out), 0);
        return;
    }
    /* At a touch, a face's normal is preferred to one just past its edge. */
    assert_at_least(along, searched - 2e-5 - (fabs(along) < 0.25 * SLOP ? 0.1 * SLOP : 0));
    assert_near(sn_least_separation(out), along,
                (out->count > 2 || b.form.type == SN_MESH ? 0.8 : 0.15) * SLOP);
}

static void touching_pairs_get_the_least_distance_and_points_on_both(void **state) {
    (void)state;
    for_each_pair(30, check_shallow_manifold);
}

static void check_deep_manifold(uint64_t *seed, specimen a, specimen b) {
    if (random_bits(seed) % 4 == 0) a.frame.p = b.frame.p;
    if (random_bits(seed) % 8 == 0) a.frame = b.frame;
    dvec direction;
    double searched = searched_distance(seed, &a, &b, &direction);
    sn_manifold out[SN_MAX_MANIFOLDS];
    bool overlap = sn_forms_overlap(&a.form, a.frame, &b.form, b.frame);
    assert_int_equal(overlap, sn_forms_overlap(&b.form, b.frame, &a.form, a.frame));
    uint32_t count = collide_still(&a, &b, out);
    /* The search can miss a narrow gap; any direction that parts the two proves one. */
    if (count > 0 && !overlap)
        searched = fmax(searched, distance_along(&a, &b, dv_from(out->normal)));
    if (searched > 1e-5) assert_false(overlap);
    if (searched > -0.1) return;
    assert_true(overlap);
    assert_int_equal(count, 1);
    assert_at_least(distance_along(&a, &b, dv_from(out->normal)), 1.03 * searched);
    assert_between(sn_least_separation(out), 1.03 * searched, 0);
}

static void deep_overlap_takes_the_shortest_way_out(void **state) {
    (void)state;
    for_each_pair(15, check_deep_manifold);
}

/* A point on both, with a plane through it that parts them and that A is heading into, proves that
 * this is the first touch. */
static void check_cast(uint64_t *seed, specimen a, specimen b) {
    a.frame.p = random_vector(seed, 6);
    sn_mover mover = still_mover(&a);
    mover.translation = v3_scale(v3_sub(random_vector(seed, 2), a.frame.p), 1.2f);
    sn_cast_hit hit;
    bool starts_inside = sn_forms_overlap(&a.form, a.frame, &b.form, b.frame);
    if (!sn_cast_form(&a.form, a.frame, mover.translation, &b.form, b.frame, &hit)) {
        for (int i = 0; i <= 20; i++)
            assert_false(sn_forms_overlap(&a.form, moved_specimen(&mover, i / 20.0).frame, &b.form,
                                          b.frame));
        return;
    }
    if (starts_inside) assert_true(hit.fraction == 0);
    if (hit.fraction == 0) return;
    specimen there = moved_specimen(&mover, hit.fraction);
    assert_near(point_distance(&there, dv_from(hit.point)), 0, 2e-4);
    assert_near(point_distance(&b, dv_from(hit.point)), 0, 2e-4);
    assert_near(distance_along(&there, &b, dv_from(v3_neg(hit.normal))), 0, 2e-4);
    assert_at_most(v3_dot(hit.normal, mover.translation), 0.05);
}

static void casts_stop_at_the_first_touch(void **state) {
    (void)state;
    for_each_pair(40, check_cast);
}

/* Two forms that are apart now, moving and turning fast. */
static void check_impact(uint64_t *seed, specimen a, specimen b) {
    if (!bring_together(seed, &a, &b, -random_between(seed, 0.03f, 0.6f))) return;
    sn_mover mover_a = still_mover(&a), mover_b = still_mover(&b);
    mover_a.center = v3_add(mover_a.center, random_vector(seed, 0.5f));
    mover_a.translation = random_vector(seed, random_bits(seed) % 2 ? 1 : 10);
    mover_a.rotation = random_vector(seed, random_bits(seed) % 2 ? 0.05f : 2);
    if (sn_form_is_convex(&b.form)) mover_b.rotation = random_vector(seed, 0.2f);

    float time = sn_time_of_impact(&mover_a, &mover_b, 0),
          deep = sn_time_of_impact(&mover_a, &mover_b, 2 * SLOP);
    for (int i = 0; i < 16; i++) {
        specimen at_a = moved_specimen(&mover_a, time * i / 16.0),
                 at_b = moved_specimen(&mover_b, time * i / 16.0);
        assert_false(sn_forms_overlap(&at_a.form, at_a.frame, &at_b.form, at_b.frame));
    }
    if (deep == 1) return;

    /* The solver's straight-line tracking must reach zero between first touch and a deep one. */
    sn_manifold out[SN_MAX_MANIFOLDS];
    assert_in_range(sn_collide(&mover_a, &mover_b, MARGIN, v3_zero(), &(sn_pair_cache){{0}}, out),
                    1,
                    a.form.type == SN_HULL || b.form.type == SN_HULL ? 2 + SN_PIVOT_MANIFOLDS : 2);
    double at_touch = INFINITY, at_depth = INFINITY;
    for (uint32_t i = 0; i < out->count; i++) {
        const sn_manifold_point *p = &out->points[i];
        sn_vec3 of_a = v3_add(mover_a.translation, v3_cross(mover_a.rotation, p->lever_a));
        double closing = v3_dot(v3_sub(of_a, v3_cross(mover_b.rotation, p->lever_b)), out->normal);
        assert_at_least(p->separation, -SLOP);
        at_touch = fmin(at_touch, p->separation - closing * time);
        at_depth = fmin(at_depth, p->separation - closing * deep);
    }
    assert_at_least(at_touch, -10 * SLOP);
    assert_at_most(at_depth, 10 * SLOP);
}

static void fast_pairs_get_the_points_of_their_impact(void **state) {
    (void)state;
    for_each_pair(40, check_impact);
}

static float any_size(uint64_t *seed) {
    const float sizes[] = {SN_MIN_LENGTH, 1e-3f, 1, 1, 1e3f, SN_MAX_LENGTH};
    return sizes[random_bits(seed) % COUNT_OF(sizes)];
}

/* Needles, foils and planets, on top of each other, at rest or at the greatest speed. */
static void check_extremes(uint64_t *seed, specimen a, specimen b) {
    specimen *both[2] = {&a, &b};
    sn_mover movers[2];
    for (int i = 0; i < 2; i++) {
        sn_form *form = &both[i]->form;
        form->radius = any_size(seed);
        form->half_height =
            form->type == SN_CAPSULE && random_bits(seed) % 4 == 0 ? 0 : any_size(seed);
        form->half_extents.x = any_size(seed);
        form->half_extents.y = any_size(seed);
        both[i]->frame.p = random_vector(seed, random_bits(seed) % 3 ? any_size(seed) : 0);
        movers[i] = still_mover(both[i]);
        if (random_bits(seed) % 2)
            movers[i].translation = random_vector(seed, fminf(any_size(seed), SN_MAX_SPEED));
        if (random_bits(seed) % 2)
            movers[i].rotation = random_vector(seed, fminf(any_size(seed), SN_MAX_SPEED));
    }
    sn_pair_cache cache = {{(uint32_t)random_bits(seed), 0, ~0u, 0}};
    sn_manifold out[SN_MAX_MANIFOLDS];
    uint32_t count = sn_collide(&movers[0], &movers[1], MARGIN, v3_zero(), &cache, out);
    for (uint32_t m = 0; m < count; m++) {
        assert_near(v3_length(out[m].normal), 1, 1e-3);
        assert_in_range(out[m].count, 1, SN_MANIFOLD_POINTS);
        for (const sn_manifold_point *p = out[m].points; p < out[m].points + out[m].count; p++)
            assert_at_most(fabsf(p->separation) + v3_length(p->lever_a) + v3_length(p->lever_b),
                           1e16);
    }
    assert_between(sn_time_of_impact(&movers[0], &movers[1], 1e-3f), 0, 1);
}

static void extreme_and_coincident_forms_stay_finite(void **state) {
    (void)state;
    for_each_pair(100, check_extremes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(touching_pairs_get_the_least_distance_and_points_on_both),
        cmocka_unit_test(deep_overlap_takes_the_shortest_way_out),
        cmocka_unit_test(extreme_and_coincident_forms_stay_finite),
        cmocka_unit_test(casts_stop_at_the_first_touch),
        cmocka_unit_test(fast_pairs_get_the_points_of_their_impact),
    };
    return RUN_TESTS(tests, argc, argv);
}
