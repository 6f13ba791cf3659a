/* Stacks and piles stand, and overlaps come apart quietly. */
#include "support/grounds.h"
#include "support/rigs.h"
#include "support/specimens.h"

static const scene_variant plain;

static void assert_stands_for_a_minute(scene *s, sn_body top) {
    dvec start = scene_center(s, top);
    run_for(s, 60);
    dvec moved = dv_sub(scene_center(s, top), start);
    assert_at_most(hypot(moved.x, moved.z), 40 * MM);
    assert_between(moved.y, -30 * MM, 0);
    assert_at_most(top_speed(s), 0.005);
    close_world(s);
}

/* Square, then with each box a little off centre and turned. */
static void a_tower_of_twenty_boxes_stands(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int untidy = 0; untidy < case_count(2); untidy++) {
        scene s;
        open_contact_world(&s, plain, 0.6);
        add_ground(&s, GROUND_BOX, dp_at(0, 0, 0), 100, 100);
        sn_body top = {0};
        for (int i = 0; i < 20; i++) {
            dvec off = dv_from(random_vector(&seed, untidy ? 0.02f : 0));
            dpose pose = {dv(off.x, 0.5 + i, off.z), dq_about(dv(0, 10 * off.y, 0))};
            top = scene_box(&s, pose, dv(1, 1, 1), 100);
        }
        assert_stands_for_a_minute(&s, top);
    }
}

static void a_pyramid_twenty_boxes_wide_stands(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, plain, 0.6);
    add_ground(&s, GROUND_BOX, dp_at(0, 0, 0), 100, 100);
    sn_body top = {0};
    for (int row = 0; row < 20; row++)
        for (int i = 0; i < 20 - row; i++)
            top = scene_cube(&s, dv(i + 0.5 * row - 10, 0.5 + row, 0), 1, 100);
    assert_stands_for_a_minute(&s, top);
}

static void a_stack_of_drums_stands(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, plain, 0.6);
    add_ground(&s, GROUND_FINE_MESH, dp_at(0, 0, 0), 20, 10);
    sn_body top = {0};
    for (int i = 0; i < 8; i++)
        top = scene_cylinder(
            &s, dp_along(dv(0.03 * (i % 3), 0.25 + 0.5 * i, 0.02 * (i % 2)), dv(0, 1, 0)), 0.5, 0.4,
            50);
    assert_stands_for_a_minute(&s, top);
}

/* Pushing apart must not throw them: they end up touching, and nearly at rest. */
static void deep_overlap_comes_apart_gently(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < case_count(2 * CONVEX_TYPES * CONVEX_TYPES); i++) {
        scene s;
        open_weightless(&s, plain);
        s.shape.group = 0;
        dpose first = {dv(0, 0, 0), dq_from(random_rotation(&seed))}, second = first;
        if (i % 2)
            second = (dpose){dv_from(random_vector(&seed, 0.2f)), dq_from(random_rotation(&seed))};
        add_pebble(&s, i % CONVEX_TYPES, first, 0.5, &seed);
        add_pebble(&s, i / 2 / CONVEX_TYPES % CONVEX_TYPES, second, 0.5, &seed);
        double fastest = 0;
        while (s.time < 2) {
            run_step(&s);
            fastest = worse(fastest, top_speed(&s));
        }
        assert_at_most(fastest, 0.5);
        /* Moved 5 mm further out, the second is clear of the first. */
        dpose beyond = scene_pose(&s, s.bodies[1]);
        dvec away = dv_sub(scene_center(&s, s.bodies[1]), scene_center(&s, s.bodies[0]));
        beyond.p = dv_step(beyond.p, dv_unit(away), 5 * MM);
        sn_pose pose = scene_to_world(&s, beyond);
        sn_shape shape;
        sn_shape_def probe;
        sn_body_shapes(s.world, s.bodies[1], &shape, 1);
        assert_ok(sn_shape_get(s.world, shape, &probe, sizeof probe));
        size_t count;
        assert_ok(sn_world_overlap(s.world, &probe, &pose,
                                   &(sn_filter){~0u, 0, s.bodies[1], 0, {0}}, NULL, 0, &count));
        assert_at_most(count, 0);
        close_world(&s);
    }
}

static void mixed_piles_come_to_rest_on_rough_ground(void **state) {
    (void)state;
    for (int i = 0; i < case_count(2); i++) {
        uint64_t seed = 3 + (uint64_t)i;
        scene s;
        open_contact_world(&s, (scene_variant){.sleep = true}, 0.6);
        s.shape.rolling_resistance = 0.01f;
        add_hills(&s, i % 2 ? GROUND_HEIGHT_FIELD : GROUND_FINE_MESH, 12, 0.15);
        for (int k = 0; k < 45; k++) {
            int row = k / 3 % 3, layer = k / 9;
            dvec at = dv(0.75 * (k % 3 - 1), 1 + 0.75 * layer, 0.75 * (row - 1));
            add_pebble(&s, k % CONVEX_TYPES, (dpose){at, dq_from(random_rotation(&seed))}, 0.35,
                       &seed);
        }
        sn_stats stats = {.awake_bodies = 1};
        while (stats.awake_bodies > 0 && s.time < 30) {
            run_step(&s);
            assert_ok(sn_world_stats(s.world, &stats, sizeof stats));
        }
        assert_int_equal(stats.awake_bodies, 0);
        for (int k = 1; k < s.body_count; k++) {
            dvec at = scene_center(&s, s.bodies[k]);
            assert_between(at.y - hill_height(at.x, at.z, 12, 0.15), 0.02, 2);
        }
        close_world(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tower_of_twenty_boxes_stands),
        cmocka_unit_test(a_pyramid_twenty_boxes_wide_stands),
        cmocka_unit_test(a_stack_of_drums_stands),
        cmocka_unit_test(deep_overlap_comes_apart_gently),
        cmocka_unit_test(mixed_piles_come_to_rest_on_rough_ground),
    };
    return RUN_TESTS(tests, argc, argv);
}
