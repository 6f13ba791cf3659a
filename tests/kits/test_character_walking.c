/* Characters on every kind of ground, on the kit's defaults unless a test says otherwise. */
#include "catalog.h"
#include "speed/props.h"
#include "support/things.h"
#include "support/walks.h"

static void walks_the_course(void **state) {
    (void)state;
    assert_scene_meets_bounds_in_every_variant(&walk_course_scene);
}

static void keeps_its_speed_over_every_kind_of_ground(void **state) {
    (void)state;
    for (int trial = 0; trial < 3 * GROUND_KINDS; trial++) {
        scene s;
        open_contact_world(&s, on_auto, 0.6);
        int tilt = trial / GROUND_KINDS;
        double angle = 0.35 * tilt;
        dpose slope = slope_pose(angle);
        add_ground(&s, trial % GROUND_KINDS, slope, 12, 12);
        sn_character c = scene_add_character(&s, dv(0, RADIUS * (1 / cos(angle) - 1), 0));
        for (int leg = 0; leg < 5; leg++) {
            dvec way = unit_circle(2.4 * leg), wish = dv(3 * way.x, 0, 3 * way.y);
            walk_for(&s, c, wish, 0.2);
            for (int i = 0; i < 20; i++) {
                dvec from = scene_feet(&s, c);
                walk_for(&s, c, wish, s.dt);
                dvec feet = scene_feet(&s, c), miss = dv_step(dv_sub(feet, from), wish, -s.dt);
                assert_at_most(hypot(miss.x, miss.z), 2e-4);
                dpose cap = {dv_add(feet, dv(0, RADIUS, 0)), slope.q};
                assert_near(dp_relative(slope, cap).p.y, RADIUS, 1e-3);
                assert_int_equal(footing(&s, c), SN_ON_GROUND);
            }
        }
        close_world(&s);
    }
}

static void slides_along_a_wall_of_blocks_into_a_corner(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, on_auto, 0.6);
    for (int i = -1; i < 12; i++) {
        scene_box(&s, dp_at(0.5 * i, -0.5, 0), dv(0.5, 1, 4), 0);
        scene_box(&s, dp_at(0.5 * i, 1, 1), dv(0.5, 2, 1), 0);
    }
    scene_box(&s, dp_at(5.5, 1, 0), dv(1, 2, 4), 0);
    sn_character c = scene_add_character(&s, still);
    walk_for(&s, c, dv(2, 0, 2), 0.6);
    for (int i = 0; i < 90; i++) {
        walk_for(&s, c, dv(2, 0, 2), s.dt);
        assert_at_most(dv_distance(velocity_of(&s, c), dv(2, 0, 0)), 0.02);
    }
    walk_for(&s, c, dv(2, 0, 2), 1);
    assert_at_most(dv_distance(scene_feet(&s, c), dv(5 - RADIUS, 0, 0.5 - RADIUS)), 1e-3);
    close_world(&s);
}

/* Blocks and logs, from a crawl to a sprint, head on and at a slant. */
static void climbs_what_is_under_its_step_height(void **state) {
    (void)state;
    const double heights[] = {0.05, 0.2, 0.34, 0.42, 0.6}, speeds[] = {0.4, 3, 12};
    for (int trial = 0; trial < 60; trial++) {
        double height = heights[trial % 5], speed = speeds[trial / 5 % 3], slant = trial / 15 % 2;
        scene s;
        sn_character c = open_floor(&s);
        if (trial < 30)
            scene_box(&s, dp_at(1, height / 2, 0), dv(0.5, height, 20), 0);
        else
            scene_cylinder(&s, dp_along(dv(1, height / 2, 0), dv(0, 0, 1)), 20, height / 2, 0);
        walk_for(&s, c, dv(speed, 0, slant * speed), 0.3 + 2 / speed);
        dvec feet = scene_feet(&s, c);
        if (height < 0.35)
            assert_at_least(feet.x, 1.9);
        else
            assert_at_most(feet.x, 0.75);
        assert_near(feet.y, 0, 1e-3);
        close_world(&s);
    }
}

static void stands_on_gentle_slopes_and_slides_down_steep_ones(void **state) {
    (void)state;
    for (int steep = 0; steep < 2; steep++) {
        scene s;
        open_contact_world(&s, (scene_variant){.sleep = true}, 0.6);
        double angle = steep ? 0.85 : 0.75;
        add_ground(&s, GROUND_BOX, slope_pose(angle), 40, 4);
        dvec start = dv(0, RADIUS * (1 / cos(angle) - 1), 0);
        sn_character c = scene_add_character(&s, start);
        walk_for(&s, c, dv(-3 * steep, 0, 0), 1);
        assert_int_equal(footing(&s, c), steep ? SN_ON_STEEP_SLOPE : SN_ON_GROUND);
        assert_near(dv_distance(scene_feet(&s, c), start), steep * GRAVITY * sin(angle) / 2,
                    1e-3 + 0.03 * steep);
        assert_int_equal(read_stats(s.world).awake_bodies, steep);
        close_world(&s);
    }
}

static void jumps_and_lands_without_skidding(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, on_auto, 0.6);
    add_ground(&s, GROUND_FINE_MESH, slope_pose(0.6), 8, 8);
    dvec start = dv(0, RADIUS * (1 / cos(0.6) - 1), 0);
    sn_character c = scene_add_character(&s, start);
    for (int by_impulse = 0; by_impulse < 2; by_impulse++) {
        if (by_impulse)
            sn_body_apply_impulse(s.world, scene_character_info(&s, c).body, (sn_vec3){0, 400, 0},
                                  (sn_vec3){0, 0, 0});
        double top = 0, time = 0;
        for (int i = 0; i < 80; i++) {
            scene_walk(&s, c, still, i || by_impulse ? 0 : 5);
            run_step(&s);
            top = fmax(top, scene_feet(&s, c).y - start.y);
            time += s.dt * (footing(&s, c) == SN_IN_AIR);
        }
        assert_within(top, 25 / (2 * GRAVITY), 0.02);
        assert_near(time, 10 / GRAVITY, 2 * s.dt);
        assert_at_most(dv_distance(scene_feet(&s, c), start), 1e-3);
    }
    close_world(&s);
}

/* Standing or walking, on any deck. The time of lift-off is good to three steps. A lesser force
 * raises it for one step at a time. */
static void is_lifted_only_by_more_than_its_weight(void **state) {
    (void)state;
    for (int trial = 0; trial < 6; trial++) {
        scene s;
        sn_body deck;
        sn_character c = open_deck(&s, body_types[trial % 3], &deck);
        dvec wish = dv(trial < 3 ? 0 : 2, 0, 0);
        for (int lifts = 0; lifts < 2; lifts++) {
            double weights = lifts ? 1.5 : 0.9;
            for (int i = 0; i < 60; i++) {
                scene_push(&s, scene_character_info(&s, c).body, dv(0, weights * 80 * GRAVITY, 0),
                           still);
                walk_for(&s, c, wish, s.dt);
            }
            assert_near(scene_feet(&s, c).y, lifts * GRAVITY / 4,
                        lifts ? 1.5 * GRAVITY * s.dt : GRAVITY * s.dt * s.dt);
        }
        close_world(&s);
    }
}

static void passes_a_doorway_that_it_fits(void **state) {
    (void)state;
    const double sills[] = {0.1, 0.2, 0.33}, openings[] = {1.75, 1.82, 1.95};
    for (int trial = 0; trial < 18; trial++) {
        double sill = sills[trial % 3], opening = openings[trial / 3 % 3],
               speed = trial < 9 ? 1 : 5;
        scene s;
        sn_character c = open_floor(&s);
        scene_box(&s, dp_at(1, sill / 2, 0), dv(0.2, sill, 4), 0);
        scene_box(&s, dp_at(1, sill + opening + 0.5, 0), dv(0.2, 1, 4), 0);
        walk_for(&s, c, dv(speed, 0, 0), 2 / speed + speed / 80);
        if (opening > 1.8)
            assert_near(scene_feet(&s, c).x, 2, 0.15);
        else
            assert_at_most(scene_feet(&s, c).x, 0.9);
        close_world(&s);
    }
}

static void climbs_stairs_on_any_body(void **state) {
    (void)state;
    const double speeds[] = {0.5, 3, 6};
    for (int trial = 0; trial < 9; trial++) {
        scene s;
        sn_body deck;
        sn_character c = open_deck(&s, body_types[trial % 3], &deck);
        for (int i = 0; i < 6; i++)
            scene_attach_box(&s, deck, dp_at(2.5 + 0.28 * i, 0.09 + 0.18 * i, 0), dv(4, 0.18, 2),
                             50);
        double speed = speeds[trial / 3];
        while (s.time < 2.5 / speed + speed / 80) {
            walk_for(&s, c, dv(speed, 0, 0), s.dt);
            assert_int_equal(footing(&s, c), SN_ON_GROUND);
        }
        assert_near(scene_feet(&s, c).x, speed * (s.time - speed / 80), 0.1);
        assert_near(scene_feet(&s, c).y, 6 * 0.18, 2e-3);
        close_world(&s);
    }
}

/* Nothing can raise its feet higher than a cube's diagonal. */
static void runs_over_debris(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 24; trial++) {
        scene s;
        sn_body deck;
        sn_character c = open_deck(&s, body_types[trial % 3], &deck);
        double size = 0.05 * (1 << trial / 3 % 3), speed = random_between(&seed, 3, 6);
        dvec at = dv(random_between(&seed, 1, 1.1), size / 2, random_between(&seed, -0.1, 0.1));
        if (trial % 2)
            scene_sphere(&s, at, size / 2, 250 * size * size * size);
        else
            scene_cube(&s, at, size, 500 * size * size * size);
        while (s.time < 3 / speed) {
            walk_for(&s, c, dv(speed, 0, 0), s.dt);
            assert_at_most(scene_feet(&s, c).y, sqrt(3) * size);
        }
        assert_at_least(scene_feet(&s, c).x, 2);
        close_world(&s);
    }
}

static void falls_off_a_ledge_on_a_parabola(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, on_auto, 0.6);
    scene_box(&s, dp_at(0, -1, 0), dv(2, 2, 2), 0);
    sn_character c = scene_add_character(&s, still);
    while (s.time < 0.1 || footing(&s, c) == SN_ON_GROUND) walk_for(&s, c, dv(3, 0, 0), s.dt);
    assert_between(scene_feet(&s, c).x, 1, 1 + RADIUS + 0.1);
    walk_for(&s, c, dv(3, 0, 0), 0.5);
    assert_at_most(dv_distance(velocity_of(&s, c), dv(3, -GRAVITY * (0.5 + s.dt), 0)), 0.05);
    close_world(&s);
}

static void crouches_under_a_beam(void **state) {
    (void)state;
    scene s;
    sn_character c = open_floor(&s);
    scene_box(&s, dp_at(1.5, 2.2, 0), dv(1, 2, 4), 0);
    walk_for(&s, c, dv(2, 0, 0), 1);
    assert_near(scene_feet(&s, c).x, 1 - RADIUS, 1e-3);
    sn_character_def def;
    assert_ok(sn_character_get(s.world, c, &def, sizeof def));
    def.height = 1.19f;
    assert_ok(sn_character_set(s.world, c, &def));
    walk_for(&s, c, dv(2, 0, 0), 1);
    assert_at_most(dv_distance(scene_feet(&s, c), dv(2.67, 0, 0)), 0.02);
    close_world(&s);
}

static double crags(double x, double z) {
    return 0.6 * wave(x, 0.31) * wave(z, 0.23) + 0.15 * wave(x + z, 1.7) * wave(x - z, 1.3) +
           3 * fmax(fmax(fabs(x), fabs(z)) - 4, 0);
}

/* Runners of many speeds in a pit of rough ground, much of it too steep to walk on. */
static void never_sinks_into_rough_ground(void **state) {
    (void)state;
    uint64_t seed = 5;
    scene s;
    open_contact_world(&s, on_auto, 0.6);
    add_terrain(&s, (terrain_spec){SN_MESH, 64, 64, 0.25, crags});
    enum { COUNT = 6 };
    sn_character runners[COUNT];
    sn_character_input inputs[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) runners[i] = scene_add_character(&s, dv(i - 2.5, 1, 0));
    sn_query_def query;
    sn_shape_def capsule;
    sn_query_def_init(&query, sizeof query);
    sn_shape_get(s.world, scene_character_info(&s, runners[0]).shape, &capsule, sizeof capsule);
    query.shape = &capsule;
    query.body = s.bodies[0];
    for (int step = 0; step < case_count(300); step++) {
        for (int i = 0; i < COUNT; i++) {
            if (step % 30 == i) inputs[i].velocity = random_vector(&seed, 2.0f * (float)(i + 1));
            inputs[i].jump = step % 150 == 20 * i ? 3 : 0;
        }
        assert_ok(sn_character_move(s.world, runners, COUNT, inputs, s.dt));
        run_step(&s);
        for (int i = 0; i < COUNT; i++) {
            sn_hit hit;
            query.pose.p = scene_feet(&s, runners[i]);
            assert_ok(sn_world_closest(s.world, &query, 100, &hit));
            assert_at_least(hit.distance, -0.03);
            sn_world_cast_ray(
                s.world, dv_add(query.pose.p, dv(0, RADIUS, 0)), (sn_vec3){0, -50, 0},
                &(sn_filter){.mask = 1, .ignore = scene_character_info(&s, runners[i]).body}, &hit);
            assert_true(hit.shape.id);
            assert_at_most(dv_length(velocity_of(&s, runners[i])), 25);
        }
    }
    close_world(&s);
}

static double swell(double x, double z) { return 0.15 * wave(x, 0.4) * wave(z, 0.3); }
static double terraces(double x, double z) {
    return 0.12 * floor(3 * wave(x, 0.1) * wave(z, 0.13));
}

/* Cobbles of every height up to a step's, or all flush. */
static void add_cobbles(scene *s, double roughness, uint64_t *seed) {
    for (int i = 0; i < 24 * 24; i++) {
        int row = i / 24;
        double top = roughness * random_between(seed, 0, 1);
        scene_box(s, dp_at(0.5 * (i % 24) - 6, top - 0.5, 0.5 * row - 6), dv(0.5, 1, 0.5), 0);
    }
}

/* All of these floors can be walked everywhere, near the origin or far from it. */
static void never_sticks_or_leaves_walkable_ground(void **state) {
    (void)state;
    uint64_t seed = 6;
    for (int trial = 0; trial < case_count(12); trial++) {
        scene s;
        int kind = trial % 6;
        open_contact_world(
            &s, (scene_variant){.origin = dv_scale(dv(3e4, 1e3, -2e4), trial / 6 % 2)}, 0.6);
        if (kind < 3)
            add_cobbles(&s, kind == 0 ? 0 : kind == 1 ? 0.002 : 0.25, &seed);
        else
            add_terrain(&s, (terrain_spec){kind == 3 ? SN_HEIGHT_FIELD : SN_MESH, 100, 100, 0.1,
                                           kind == 5 ? terraces : swell});
        sn_character c = scene_add_character(&s, dv(0, 0.4, 0));
        walk_for(&s, c, still, 0.5);
        double speed = random_between(&seed, 1, 6), heading = random_between(&seed, 0, 6);
        for (int i = 0; i < 200; i++) {
            dvec way = unit_circle(heading + 0.6 * speed * s.dt * i);
            dvec wish = dv(speed * way.x, 0, speed * way.y), from = scene_feet(&s, c);
            walk_for(&s, c, wish, s.dt);
            double gone = dv_dot(dv_sub(scene_feet(&s, c), from), wish) / (speed * speed * s.dt);
            if (i > 12) assert_between(gone, 0.7, 1.3);
            assert_int_equal(footing(&s, c), SN_ON_GROUND);
        }
        close_world(&s);
    }
}

static void gets_out_of_any_ground(void **state) {
    (void)state;
    for (ground_kind kind = 0; kind < GROUND_KINDS; kind++) {
        scene s;
        open_contact_world(&s, on_auto, 0.6);
        add_ground(&s, kind, dp_at(0, 0, 0), 6, 6);
        sn_character c = scene_add_character(&s, dv(0.13, -0.45, 0.07));
        for (int i = 0; i < 3; i++) {
            walk_for(&s, c, still, s.dt);
            assert_at_most(dv_distance(scene_feet(&s, c), dv(0.13, 0, 0.07)), 1e-3);
        }
        close_world(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_the_course),
        cmocka_unit_test(keeps_its_speed_over_every_kind_of_ground),
        cmocka_unit_test(slides_along_a_wall_of_blocks_into_a_corner),
        cmocka_unit_test(climbs_what_is_under_its_step_height),
        cmocka_unit_test(stands_on_gentle_slopes_and_slides_down_steep_ones),
        cmocka_unit_test(jumps_and_lands_without_skidding),
        cmocka_unit_test(is_lifted_only_by_more_than_its_weight),
        cmocka_unit_test(passes_a_doorway_that_it_fits),
        cmocka_unit_test(climbs_stairs_on_any_body),
        cmocka_unit_test(runs_over_debris),
        cmocka_unit_test(falls_off_a_ledge_on_a_parabola),
        cmocka_unit_test(crouches_under_a_beam),
        cmocka_unit_test(never_sinks_into_rough_ground),
        cmocka_unit_test(never_sticks_or_leaves_walkable_ground),
        cmocka_unit_test(gets_out_of_any_ground),
    };
    return RUN_TESTS(tests, argc, argv);
}
