#include <stdlib.h>

#include "catalog.h"
#include "kits/kits.h"
#include "support/rigs.h"
#include "support/scenes.h"

static void hangs_in_a_catenary(void **state) {
    (void)state;
    assert_scene_meets_bounds_in_every_variant(&rope_catenary_scene);
}

static void carries_loads_without_stretching(void **state) {
    (void)state;
    assert_scene_meets_bounds(&rope_long_scene, on_auto);
    assert_scene_meets_bounds(&wrecking_ball_scene, on_auto);
}

static void wraps_round_a_post(void **state) {
    (void)state;
    assert_scene_meets_bounds(&rope_wrap_scene, on_auto);
}

static void slips_at_the_capstan_load(void **state) {
    (void)state;
    assert_scene_meets_bounds(&rope_capstan_scene, on_auto);
}

static void reels_without_a_jerk(void **state) {
    (void)state;
    assert_scene_meets_bounds_in_every_variant(&rope_winch_scene);
}

static void assert_laid_exactly(scene *s, sn_rope_def def, double length) {
    sn_rope rope = sn_rope_create(s->world, &def);
    assert_string_equal(s->error, "");
    assert_within(scene_rope_info(s, rope).length, length, 2e-6);
    assert_at_most(scene_rope_stretch(s, rope), 3e-6);
    assert_ok(sn_rope_destroy(s->world, rope));
}

/* Among them: taut, nearly taut, one end over the other, and both at one point. */
static void any_span_is_closed_exactly(void **state) {
    (void)state;
    static const double slacks[] = {0, 1e-6, 1e-3, 0.03, 0.15, 1, 4};
    static const double runs[] = {0, 1e-5, 0.03, 0.1, 2}, rises[] = {-1.53, -0.04, 0, 0.1, 1};
    scene s;
    open_world(&s, VARIANT(state));
    for (size_t i = 0; i < COUNT_OF(slacks) * COUNT_OF(runs) * COUNT_OF(rises); i++) {
        dvec end = dv(0.6 * runs[i % 5], rises[i / 5 % 5], 0.8 * runs[i % 5]);
        sn_rope_def def = scene_rope_def(&s, SN_WORLD, dv(0, 0, 0), SN_WORLD, end);
        def.length = (float)(dv_length(end) + slacks[i / 25]);
        if (def.length > 0.01) assert_laid_exactly(&s, def, def.length);
    }
    close_world(&s);
}

/* Seen from the train nothing moves, so the top carries the weight and no more. */
static void starts_moving_with_its_ends(void **state) {
    for (int loose = 0; loose < 2; loose++) {
        scene s;
        open_world(&s, VARIANT(state));
        sn_body lamp = scene_cube(&s, dv(0, -0.1, 0), 0.2, 1);
        s.body.type = SN_KINEMATIC;
        sn_body train = scene_cube(&s, dv(0, 3.1, 0), 0.2, 1);
        scene_set_motion(&s, lamp, dv(40, 0, 0), dv(0, 0, 0));
        scene_set_motion(&s, train, dv(40, 0, 0), dv(0, 0, 0));
        if (loose) sn_body_destroy(s.world, lamp);
        sn_rope_def def =
            scene_rope_def(&s, train, dv(0, 3, 0), loose ? (sn_body){0} : lamp, dv(0, 0, 0));
        def.drag = 0;
        sn_rope rope = sn_rope_create(s.world, &def);
        while (!scene_after(&s, 0.5)) {
            run_step(&s);
            assert_within(scene_rope_info(&s, rope).peak_tension, (3 * 0.2 + !loose) * GRAVITY,
                          0.05);
        }
        close_world(&s);
    }
}

static void follows_its_via_points(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_point via[] = {scene_point(&s, dv(0, 2, 0)), scene_point(&s, dv(0, 2, 0)),
                      scene_point(&s, dv(1, 2, 0))};
    sn_rope_def def = scene_rope_def(&s, SN_WORLD, dv(0, 0, 0), SN_WORLD, dv(1, 2, 2));
    def.via = via;
    def.via_count = COUNT_OF(via);
    assert_laid_exactly(&s, def, 5);
    def.length = 6;
    size_t count;
    dvec *points = scene_rope_points(&s, sn_rope_create(s.world, &def), &count);
    assert_int_equal(count, 61);
    /* A link that cuts a corner by e reaches sqrt(2 e link) past it, which magnifies rounding. */
    assert_at_most(dv_distance(points[20], dv(0, 2, 0)), 0.005);
    assert_at_most(dv_distance(points[30], dv(1, 2, 0)), 0.005);
    assert_at_most(hypot(points[25].y - 2, points[25].z), 1e-5);
    /* 3 m of rope across 2 m sags 1.005 m: a (cosh(1 / a) - 1), where a sinh(1 / a) = 1.5. */
    assert_near(points[45].y, 2 - 1.005, 0.01);
    free(points);
    close_world(&s);
}

/* 2 m of rope of 0.2 kg/m hangs from y = 0, tied to the centre of a ball. */
static sn_rope hang_ball(scene *s, double mass, sn_body *ball) {
    *ball = scene_sphere(s, dv(0, -2, 0), 0.25, mass);
    sn_rope_def def = scene_rope_def(s, SN_WORLD, dv(0, 0, 0), *ball, dv(0, -2, 0));
    return sn_rope_create(s->world, &def);
}

static void buried_links_push_nothing_when_one_mask_is_enough(void **state) {
    scene s;
    sn_body ball;
    sn_world_def def;
    open_world(&s, VARIANT(state));
    assert_ok(sn_world_get(s.world, &def, sizeof def));
    def.mask_rule = SN_MASKS_EITHER;
    assert_ok(sn_world_set(s.world, &def));
    sn_rope rope = hang_ball(&s, 1, &ball);
    run_for(&s, 0.5);
    assert_within(scene_rope_info(&s, rope).peak_tension, 1.4 * GRAVITY, 0.002);
    close_world(&s);
}

static void tension_is_the_weight_below(void **state) {
    scene s;
    sn_body ball;
    open_world(&s, VARIANT(state));
    sn_rope rope = hang_ball(&s, 1, &ball);
    run_for(&s, 0.5);
    for (int i = 0; i <= 8; i++) {
        float tension;
        assert_ok(sn_rope_tension(s.world, rope, 0.25f * (float)i, &tension));
        assert_within(tension, (1 + 0.2 * (2 - 0.25 * i)) * GRAVITY, 0.002);
    }
    sn_rope_info info = scene_rope_info(&s, rope);
    assert_within(info.peak_tension, 1.4 * GRAVITY, 0.002);
    assert_near(info.peak_distance, 0, 0);
    assert_at_most(dv_distance(scene_center(&s, ball), dv(0, -2, 0)), 1e-4);
    close_world(&s);
}

static void a_cut_drops_the_load(void **state) {
    scene s;
    sn_body ball;
    open_world(&s, VARIANT(state));
    sn_rope rope = hang_ball(&s, 50, &ball);
    run_for(&s, 0.2);
    sn_rope piece = sn_rope_cut(s.world, rope, 0.77f);
    run_for(&s, 0.3);
    sn_rope_info upper = scene_rope_info(&s, rope), lower = scene_rope_info(&s, piece);
    assert_near(upper.length, 0.8, 1e-5);
    assert_near(lower.length, 1.2, 1e-5);
    assert_true(upper.a.id == SN_WORLD.id && !upper.b.id && !lower.a.id && lower.b.id == ball.id);
    assert_within(upper.tension_a, 0.8 * 0.2 * GRAVITY, 0.01);
    assert_within(scene_velocity(&s, ball).y, -0.3 * GRAVITY, 0.005);
    assert_int_equal(sn_world_ropes(s.world, NULL, 0), 2);

    assert_ok(sn_rope_tie(s.world, piece, SN_ROPE_A, SN_WORLD));
    run_for(&s, 1);
    assert_within(scene_rope_info(&s, piece).tension_b, 50 * GRAVITY, 0.02);
    assert_ok(sn_body_destroy(s.world, ball));
    assert_int_equal(scene_rope_info(&s, piece).b.id, 0);
    close_world(&s);
}

static void reel_for(scene *s, sn_rope rope, double speed, double force, double seconds) {
    for (double end = s->time + seconds; !scene_after(s, end); run_step(s))
        assert_ok(sn_rope_reel(s->world, rope, (float)speed, (float)force, s->dt));
}

static void a_winch_has_a_real_force(void **state) {
    scene s;
    sn_body ball;
    open_world(&s, VARIANT(state));
    sn_rope rope = hang_ball(&s, 100, &ball);
    double mass = 100.4, weight = mass * GRAVITY;
    reel_for(&s, rope, -2, 0.95 * weight, 0.5);
    assert_near(scene_center(&s, ball).y, -2, 0.001);
    reel_for(&s, rope, -2, 1.1 * weight, 1);
    assert_within(scene_velocity(&s, ball).y, 0.1 * GRAVITY, 0.03);
    close_world(&s);
}

static void reels_right_in_and_out_again(void **state) {
    scene s;
    sn_body ball;
    open_world(&s, VARIANT(state));
    sn_rope rope = hang_ball(&s, 20, &ball);
    reel_for(&s, rope, -1, 400, 2.6);
    assert_int_equal(scene_rope_info(&s, rope).links, 2);
    assert_near(scene_rope_info(&s, rope).length, 0.15, 0.002);
    reel_for(&s, rope, 1, INFINITY, 1);
    reel_for(&s, rope, 0, 400, 0.5);
    assert_near(scene_rope_info(&s, rope).length, 1.15, 0.003);
    assert_near(scene_center(&s, ball).y, -scene_rope_info(&s, rope).length, 0.001);

    /* A stub of one link can be paid out too. */
    assert_ok(sn_rope_destroy(s.world, sn_rope_cut(s.world, rope, 0)));
    double stub = scene_rope_info(&s, rope).length;
    reel_for(&s, rope, 0.5, 400, 1);
    assert_near(scene_rope_info(&s, rope).length, stub + 0.5, 0.005);
    assert_int_equal(sn_world_bodies(s.world, NULL, 0), scene_rope_info(&s, rope).links + 1);
    close_world(&s);
}

/* A ball whirled on a rope keeps its angular momentum as it is pulled in: v r is constant. */
static void reeling_keeps_angular_momentum(void **state) {
    scene s;
    sn_body ball;
    open_weightless(&s, VARIANT(state));
    sn_rope rope = hang_ball(&s, 200, &ball);
    scene_set_motion(&s, ball, dv(2, 0, 0), dv(0, 0, 0));
    reel_for(&s, rope, -0.5, INFINITY, 2);
    dvec at = scene_center(&s, ball);
    assert_near(dv_length(at), 1, 0.01);
    assert_within(dv_cross(at, scene_velocity(&s, ball)).z, 4, 0.02);
    close_world(&s);
}

/* A winch inside a free body draws it and the load together about their centre of mass. */
static void a_winch_pulls_on_its_own_body(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body boat = scene_cube(&s, dv(0, 0, 0), 0.5, 300),
            buoy = scene_cube(&s, dv(3, 0, 0), 0.2, 100);
    sn_rope_def def = scene_rope_def(&s, boat, dv(0, 0, 0), buoy, dv(2.9, 0, 0));
    reel_for(&s, sn_rope_create(s.world, &def), -1, 2000, 1.5);
    assert_within(scene_velocity(&s, boat).x, 0.25, 0.01);
    assert_within(scene_velocity(&s, buoy).x, -0.75, 0.01);
    close_world(&s);
}

static void is_dragged_over_the_ground_it_is_tied_to(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body ground = scene_ground(&s, dp_at(0, 0, 0));
    sn_rope_def def = scene_rope_def(&s, ground, dv(0, 0, 0), (sn_body){0}, dv(2, 0, 0));
    sn_rope rope = sn_rope_create(s.world, &def);
    run_for(&s, 0.3);
    reel_for(&s, rope, -1, 100, 1);
    size_t count;
    dvec *points = scene_rope_points(&s, rope, &count);
    for (size_t i = 1; i < count; i++) assert_between(points[i].y, 0.008, 0.03);
    assert_near(points[count - 1].x, 1, 0.02);
    free(points);
    close_world(&s);
}

/* A beam on two pins sags 5 w L^4 / (384 EI). One pin is free to slide. */
static void bends_like_a_beam(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_rope_def def = scene_rope_def(&s, SN_WORLD, dv(0, 0, 0), SN_WORLD, dv(2, 0, 0));
    def.bend_stiffness = 20;
    def.bend_damping = 1;
    sn_rope rope = sn_rope_create(s.world, &def);
    sn_joint joints[21];
    sn_point points[21];
    sn_rope_joints(s.world, rope, joints, 21);
    sn_joint_def pin = scene_get_joint(&s, joints[20]);
    pin.x = range_of(-INFINITY, INFINITY);
    scene_set_joint(&s, joints[20], pin);
    run_for(&s, 1.5);
    sn_rope_points(s.world, rope, points, 21);
    assert_within(points[10].y, -5 * 0.2 * GRAVITY * 16 / (384 * 20), 0.02);
    close_world(&s);
}

/* Its last metre falls across its first, which lies on the ground. */
static double height_of_crossing(scene_variant variant, uint32_t flags) {
    scene s;
    variant.sleep = true;
    open_world(&s, variant);
    scene_ground(&s, dp_at(0, 0, 0));
    sn_point via[] = {{1, 0.01, 0}, {1, 0.01, 0.5}, {0.55, 0.06, 0.5}};
    sn_rope_def def =
        scene_rope_def(&s, (sn_body){0}, dv(0, 0.01, 0), (sn_body){0}, dv(0.55, 0.06, -0.5));
    def.via = via;
    def.via_count = COUNT_OF(via);
    def.flags = flags;
    sn_rope rope = sn_rope_create(s.world, &def);
    run_for(&s, 3);
    size_t count;
    dvec *points = scene_rope_points(&s, rope, &count);
    double height = 0;
    for (size_t i = 0; i < count; i++) height = worse(height, points[i].y);
    free(points);
    sn_stats stats;
    sn_world_stats(s.world, &stats, sizeof stats);
    assert_int_equal(stats.awake_bodies, 0);
    close_world(&s);
    return height;
}

static void meets_itself_only_if_asked(void **state) {
    assert_near(height_of_crossing(VARIANT(state), 0), 0.01, 0.001);
    assert_between(height_of_crossing(VARIANT(state), SN_ROPE_SELF_COLLIDES), 0.028, 0.06);
}

/* A weight of 0.3 to 300 kg is thrown on a slack rope over a bar, above the ground. Returns the
 * most energy that it ever has, as a share of what it starts with. */
static double most_energy_in_a_throw(uint64_t seed, double *stretch) {
    static const double masses[] = {0.3, 3, 30, 300}, rates[] = {60, 90, 120};
    double mass = masses[seed % 4];
    scene s;
    open_world(&s, (scene_variant){.rate = rates[seed % 3]});
    scene_ground(&s, dp_at(0, 0, 0));
    scene_cylinder(&s, dp_along(dv(0.5, 1.4, 0), dv(0, 0, 1)), 4,
                   random_between(&seed, 0.08f, 0.3f), 0);
    s.shape.group = 0;
    sn_body ball = scene_sphere(&s, dv(1.5, 2.4, 0), 0.1, mass);
    scene_set_motion(&s, ball, dv_from(random_vector(&seed, 3)), dv(0, 0, 0));
    sn_rope_def def = scene_rope_def(&s, SN_WORLD, dv(0, 2.4, 0), ball, dv(1.4, 2.4, 0));
    def.length = random_between(&seed, 1.4f, 2);
    def.link_length = random_between(&seed, 0.05f, 0.1f);
    sn_rope rope = sn_rope_create(s.world, &def);
    double start = scene_energy(&s) + 0.2 * def.length * GRAVITY * 2.4, most = 0;
    while (!scene_after(&s, 1.5) && most < 2) {
        run_step(&s);
        most = worse(most, scene_energy(&s) / start);
    }
    *stretch = scene_rope_stretch(&s, rope);
    close_world(&s);
    return most;
}

static bool stays_whole_in_throw(uint64_t seed) {
    double stretch, energy = most_energy_in_a_throw(seed, &stretch);
    if (energy < 1.01 && stretch < 0.01) return true;
    print_error("SINEW_SEED=%lu: energy %g, stretch %g\n", (unsigned long)seed, energy, stretch);
    return false;
}

static void stays_whole_in_any_throw(void **state) {
    (void)state;
    uint64_t first = setting("SINEW_SEED", 0), torn = 0;
    for (uint64_t seed = first; seed < first + setting("SINEW_COUNT", 4); seed++)
        torn += !stays_whole_in_throw(seed);
    assert_int_equal(torn, 0);
}

/* Those of the first 800 throws that tore it in release 1.0. */
static void stays_whole_where_it_once_tore(void **state) {
    (void)state;
    static const uint64_t seeds[] = {218, 298, 541, 673};
    int torn = 0;
    for (size_t i = 0; i < COUNT_OF(seeds); i++) torn += !stays_whole_in_throw(seeds[i]);
    assert_int_equal(torn, 0);
}

int main(int argc, char **argv) {
    static scene_variant on_slant = {.turn = {0.3, 2, -1}, .origin = {5e5, 0, -7e4}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hangs_in_a_catenary),
        cmocka_unit_test(carries_loads_without_stretching),
        cmocka_unit_test(wraps_round_a_post),
        cmocka_unit_test(slips_at_the_capstan_load),
        cmocka_unit_test(reels_without_a_jerk),
        cmocka_unit_test(stays_whole_in_any_throw),
        cmocka_unit_test(stays_whole_where_it_once_tore),
        TEST_ON(any_span_is_closed_exactly, auto),
        TEST_ON(any_span_is_closed_exactly, slant),
        TEST_ON(starts_moving_with_its_ends, slant),
        TEST_ON(follows_its_via_points, slant),
        TEST_ON(tension_is_the_weight_below, slant),
        TEST_ON(buried_links_push_nothing_when_one_mask_is_enough, slant),
        TEST_ON(a_cut_drops_the_load, auto),
        TEST_ON(a_winch_has_a_real_force, auto),
        TEST_ON(reels_right_in_and_out_again, auto),
        TEST_ON(reeling_keeps_angular_momentum, auto),
        TEST_ON(a_winch_pulls_on_its_own_body, slant),
        TEST_ON(is_dragged_over_the_ground_it_is_tied_to, auto),
        TEST_ON(bends_like_a_beam, auto),
        TEST_ON(meets_itself_only_if_asked, auto),
    };
    return RUN_TESTS(tests, argc, argv);
}
