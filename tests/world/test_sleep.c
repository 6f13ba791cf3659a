/* When islands fall asleep, when they must not, and what wakes them. */
#include "support/happenings.h"

static void set_flags(scene *s, sn_body body, uint32_t flags) {
    sn_body_def def;
    assert_ok(sn_body_get(s->world, body, &def, sizeof def));
    def.flags = flags;
    assert_ok(sn_body_set(s->world, body, &def));
}

static void command(scene *s, sn_joint joint, double speed) {
    sn_vec3 velocity = {(float)speed, 0, 0};
    assert_ok(sn_joint_set_velocities(s->world, SN_ANGULAR, &joint, 1, &velocity));
}

static void an_island_sleeps_as_one_after_the_sleep_time(void **state) {
    (void)state;
    scene s;
    open_sleepy(&s, on_auto);
    scene_ground(&s, ORIGIN);
    sn_body lone = scene_cube(&s, dv(5, 0.5, 0), 1, 1), base = scene_cube(&s, dv(0, 0.5, 0), 1, 1);
    sn_body top = scene_cube(&s, dv(0, 1.5, 0), 1, 1);
    set_flags(&s, top, SN_BODY_NEVER_SLEEPS);
    assert_between(run_until_asleep(&s, lone), 30, 31);
    sn_events events = events_of(&s);
    assert_int_equal(events.bodies_moved_count, 3);
    assert_int_equal(events.bodies_slept_count, 1);
    assert_true(events.bodies_slept[0].id == lone.id);
    assert_true(dv_length(scene_velocity(&s, lone)) == 0);

    run_for(&s, 1);
    assert_true(is_awake(&s, base));
    assert_int_equal(events_of(&s).bodies_moved_count, 2);
    set_flags(&s, top, 0);
    assert_int_equal(run_until_asleep(&s, base), 30);
    assert_int_equal(events_of(&s).bodies_slept_count, 2);

    dvec resting = scene_center(&s, top);
    run_for(&s, 1);
    assert_int_equal(events_of(&s).bodies_moved_count, 0);
    assert_vector_near(scene_center(&s, top), resting, 0);
    close_world(&s);
}

static void a_body_sleeps_soon_after_a_restless_neighbour_leaves(void **state) {
    (void)state;
    scene s;
    open_sleepy(&s, on_auto);
    s.shape.friction = 0;
    scene_ground(&s, ORIGIN);
    sn_body still = scene_cube(&s, dv(0, 0.5, 0), 1, 1);
    scene_set_motion(&s, scene_cube(&s, dv(0, 0.5, 1.01), 1, 1), dv(1, 0, 0), ZERO);
    assert_between(run_until_asleep(&s, still), 60, 60 + 20);
    close_world(&s);
}

/* Three cubes asleep on a shelf, and ways to disturb them. */
typedef struct {
    scene s;
    sn_body shelf, cubes[3];
} pile;

static void open_pile(pile *p) {
    open_sleepy(&p->s, on_auto);
    p->shelf = scene_box(&p->s, dp_at(0, -0.5, 0), dv(4, 1, 4), 0);
    for (int i = 0; i < 3; i++) p->cubes[i] = scene_cube(&p->s, dv(0, 0.25 + 0.5 * i, 0), 0.5, 1);
    run_until_asleep(&p->s, p->cubes[0]);
}

enum {
    DESTROY_SHELF,
    DESTROY_SHAPE,
    DESTROY_CUBE,
    MOVE_SHELF,
    SHRINK,
    REFILTER,
    SENSE,
    JOIN,
    WAYS
};

static void take_support_away(pile *p, int way) {
    scene *s = &p->s;
    sn_shape shape = shape_of(s, p->shelf);
    sn_shape_def def;
    assert_ok(sn_shape_get(s->world, shape, &def, sizeof def));
    if (way == SHRINK) def.half_extents.y = 0.1f;
    if (way == REFILTER) def.mask = 0;
    if (way == SENSE) def.flags = SN_SHAPE_SENSOR;
    assert_ok(sn_shape_set(s->world, shape, &def));
    if (way == DESTROY_SHELF) assert_ok(sn_body_destroy(s->world, p->shelf));
    if (way == DESTROY_SHAPE) assert_ok(sn_shape_destroy(s->world, shape));
    if (way == DESTROY_CUBE) assert_ok(sn_body_destroy(s->world, p->cubes[0]));
    if (way == MOVE_SHELF) scene_teleport(s, p->shelf, dp_at(9, 0, 0));
    if (way == JOIN) scene_join(s, SN_DRIVE, p->shelf, p->cubes[0], ORIGIN);
}

static void a_pile_falls_at_once_however_its_support_goes(void **state) {
    (void)state;
    for (int way = 0; way < WAYS; way++) {
        pile p;
        open_pile(&p);
        take_support_away(&p, way);
        run_for(&p.s, 0.2);
        assert_within(scene_velocity(&p.s, p.cubes[2]).y, -9.81 * 0.2, 0.02);
        close_world(&p.s);
    }
}

static void ignore_contact(void *context, sn_contact_edit *contact) {
    (void)context;
    (void)contact;
}

static void expect_setting(pile *p, const sn_world_def *def, bool wakes, const char *change) {
    assert_ok(sn_world_set(p->s.world, def));
    for (int step = 0; step < 2; step++, run_step(&p->s))
        for (int i = 0; i < 3; i++)
            if (is_awake(&p->s, p->cubes[i]) != wakes) fail_msg("%s, at step %d", change, step);
    close_world(&p->s);
}

#define EXPECT_SETTING(change, wakes)                                                              \
    do {                                                                                           \
        pile p;                                                                                    \
        sn_world_def def;                                                                          \
        open_pile(&p);                                                                             \
        assert_ok(sn_world_get(p.s.world, &def, sizeof def));                                      \
        def.change;                                                                                \
        expect_setting(&p, &def, wakes, #change);                                                  \
    } while (0)

static void a_setting_that_could_move_a_sleeper_wakes_the_world(void **state) {
    (void)state;
    EXPECT_SETTING(gravity.x = 1, true);
    EXPECT_SETTING(solver = SN_SOLVER_WIDE, true);
    EXPECT_SETTING(substeps = 2, true);
    EXPECT_SETTING(tolerance *= 2, true);
    EXPECT_SETTING(budget /= 2, true);
    EXPECT_SETTING(mask_rule = SN_MASKS_EITHER, true);
    EXPECT_SETTING(friction_rule = SN_MIX_PRODUCT, true);
    EXPECT_SETTING(restitution_rule = SN_MIX_SUM, true);
    EXPECT_SETTING(sleep = 0, true);
    EXPECT_SETTING(sleep_speed /= 2, true);
    EXPECT_SETTING(sleep_time *= 2, true);
}

static void the_other_settings_leave_it_asleep(void **state) {
    EXPECT_SETTING(threads = 2, false);
    EXPECT_SETTING(simd = SN_SIMD_PORTABLE, false);
    EXPECT_SETTING(on_contact = ignore_contact, false);
    EXPECT_SETTING(on_error = NULL, false);
    EXPECT_SETTING(user_context = state, false);
    EXPECT_SETTING(bounce_speed *= 2, false);
    EXPECT_SETTING(sleep_speed *= 2, false);
    EXPECT_SETTING(sleep_time /= 2, false);
}

static void a_struck_pile_takes_the_blow_in_the_same_step(void **state) {
    (void)state;
    pile p;
    open_pile(&p);
    sn_body ball = scene_sphere(&p.s, dv(-0.6, 1.25, 0), 0.1, 1);
    scene_set_motion(&p.s, ball, dv(30, 0, 0), ZERO);
    run_step(&p.s);
    assert_true(is_awake(&p.s, p.cubes[0]));
    assert_within(scene_velocity(&p.s, p.cubes[2]).x, 15, 0.1);
    close_world(&p.s);
}

static void forced_sleep_and_waking_take_the_whole_island(void **state) {
    (void)state;
    pile p;
    open_pile(&p);
    assert_ok(sn_body_set_awake(p.s.world, p.cubes[0], 1));
    assert_true(is_awake(&p.s, p.cubes[2]));
    scene_set_motion(&p.s, p.cubes[2], dv(1, 0, 0), ZERO);
    assert_ok(sn_body_set_awake(p.s.world, p.cubes[0], 0));
    run_for(&p.s, 0.1);
    assert_false(is_awake(&p.s, p.cubes[2]));
    assert_true(scene_velocity(&p.s, p.cubes[2]).x == 0);
    close_world(&p.s);
}

static void a_sleeper_falls_through_a_floor_that_it_gets_an_exception_with(void **state) {
    (void)state;
    for (int floor_first = 0; floor_first < 2; floor_first++) {
        scene s;
        open_sleepy(&s, on_auto);
        sn_body pair[2] = {scene_ground(&s, ORIGIN), scene_cube(&s, dv(0, 0.25, 0), 0.5, 1)};
        run_for(&s, 1);
        assert_false(is_awake(&s, pair[1]));
        assert_ok(sn_body_set_exception(s.world, pair[!floor_first], pair[floor_first], 1));
        run_for(&s, 0.5);
        assert_true(fabs(scene_velocity(&s, pair[1]).y + 0.5 * 9.81) < 0.01);
        close_world(&s);
    }
}

static void a_field_force_moves_a_body_but_lets_it_sleep(void **state) {
    (void)state;
    pile p;
    open_pile(&p);
    sn_body top = p.cubes[2], loose = scene_cube(&p.s, dv(9, 50, 0), 0.5, 2);
    assert_ok(sn_body_apply_field_force(p.s.world, top, (sn_vec3){0, 1000, 0}, (sn_vec3){0}));
    assert_false(is_awake(&p.s, top));
    /* That force is not kept for when it wakes, and one that presses it down lets it sleep again.
     */
    assert_ok(sn_body_set_awake(p.s.world, top, 1));
    for (int i = 0; i < 60; i++) {
        assert_ok(sn_body_apply_field_force(p.s.world, top, (sn_vec3){0, -1, 0}, (sn_vec3){0}));
        assert_ok(sn_body_apply_field_force(p.s.world, loose, (sn_vec3){6, 0, 0}, (sn_vec3){0}));
        assert_ok(sn_world_step(p.s.world, 1.0f / 60));
        assert_true(scene_velocity(&p.s, top).y < 0.01);
    }
    assert_false(is_awake(&p.s, top));
    assert_true(fabs(scene_velocity(&p.s, loose).x - 6.0 / 2) < 1e-3);
    close_world(&p.s);
}

static void a_shape_put_beside_a_sleeper_leaves_it_and_one_put_into_it_does_not(void **state) {
    (void)state;
    pile p;
    open_pile(&p);
    assert_ok(sn_body_set_awake(p.s.world, scene_cube(&p.s, dv(0, 1.75, 0), 0.5, 1), 0));
    scene_cube(&p.s, dv(0.5, 0.25, 0), 0.5, 0);
    run_step(&p.s);
    assert_int_equal(events_of(&p.s).bodies_moved_count, 0);
    scene_cube(&p.s, dv(0, 0.25, 0.4), 0.5, 0);
    run_step(&p.s);
    assert_int_equal(events_of(&p.s).bodies_moved_count, 4);
    close_world(&p.s);
}

static void a_frozen_body_bears_its_load_and_falls_when_let_go(void **state) {
    (void)state;
    scene s;
    open_sleepy(&s, on_auto);
    sn_body deck = scene_box(&s, ORIGIN, dv(2, 0.2, 2), 1);
    sn_body load = scene_cube(&s, dv(0, 0.4, 0), 0.5, 1);
    assert_ok(sn_body_freeze(s.world, deck, 1));
    run_until_asleep(&s, load);
    assert_near(scene_center(&s, load).y, 0.35, 0.002);
    assert_ok(sn_body_freeze(s.world, deck, 0));
    run_for(&s, 1);
    assert_within(scene_velocity(&s, load).y, -9.81, 0.01);
    close_world(&s);
}

/* One rotor for each step at which the command may come. */
static void a_slow_motor_command_is_never_lost_to_sleep(void **state) {
    enum { ROTORS = 120 };
    scene s;
    open_sleepy(&s, VARIANT(state));
    for (int i = 0; i < ROTORS; i++) {
        sn_joint_def def = rotor_def(&s, SN_HINGE, 0.5);
        def.twist = range_of(0, 1);
        def.angular.motor_cap = 5;
        def.angular.velocity.x = -1;
        scene_add_joint(&s, def);
    }
    while (s.steps < ROTORS + 600) {
        run_step(&s);
        if (s.steps == ROTORS) assert_false(is_awake(&s, s.bodies[ROTORS - 1]));
        if (s.steps <= ROTORS) command(&s, s.joints[s.steps - 1], 0.01);
        if (s.steps > 600) assert_within(hinge_angle(&s, s.joints[s.steps - 601], 0), 0.1, 0.02);
    }
    close_world(&s);
}

static void a_slow_servo_arrives_before_it_sleeps(void **state) {
    scene s;
    open_sleepy(&s, VARIANT(state));
    sn_joint_def def = rotor_def(&s, SN_HINGE, 0.1);
    def.angular.motor_cap = 5;
    def.angular.servo_gain = 4;
    def.angular.servo_speed = 0.01f;
    sn_joint servo = scene_add_joint(&s, def);
    run_until_asleep(&s, def.b);
    scene_set_target(&s, servo, SN_ANGULAR, dv(0.05, 0, 0));
    assert_at_least(run_until_asleep(&s, def.b), 5 * 60);
    assert_near(hinge_angle(&s, servo, 0), 0.05, 3e-4);
    close_world(&s);
}

static void a_new_limit_or_spring_target_wakes_a_joint(void **state) {
    scene s;
    open_sleepy(&s, VARIANT(state));
    sn_joint_def def = rotor_def(&s, SN_HINGE, 0.5);
    def.angular.spring_cap = INFINITY;
    def.angular.spring = (sn_softness){1, 4};
    sn_joint hinge = scene_add_joint(&s, def);
    run_until_asleep(&s, def.b);
    def.angular.target.x = 0.1f;
    scene_set_joint(&s, hinge, def);
    run_until_asleep(&s, def.b);
    assert_near(hinge_angle(&s, hinge, 0), 0.1, 0.002);
    def.twist = range_of(-1, -0.2);
    scene_set_joint(&s, hinge, def);
    run_until_asleep(&s, def.b);
    assert_near(hinge_angle(&s, hinge, 0), -0.2, 0.002);
    close_world(&s);
}

static void a_kinematic_body_takes_what_hangs_and_rides_on_it_at_any_speed(void **state) {
    const double speeds[] = {0.5, 0.005};
    for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
        scene s;
        open_sleepy(&s, VARIANT(state));
        sn_body load = scene_sphere(&s, dv(0, -1, 0), 0.1, 1);
        sn_body rider = scene_cube(&s, dv(0, 0.2, 0), 0.2, 1);
        s.body.type = SN_KINEMATIC;
        sn_body hook = scene_box(&s, ORIGIN, dv(1, 0.2, 1), 1);
        scene_add_joint(&s, scene_distance_def(&s, hook, load, ZERO, dv(0, -1, 0)));
        run_until_asleep(&s, load);
        run_until_asleep(&s, rider);
        double speed = speeds[i / 2];
        if (i % 2) scene_set_motion(&s, hook, dv(0, speed, 0), ZERO);
        for (int step = 1; step <= 240; step++) {
            sn_pose target = scene_to_world(&s, dp_at(0, speed * step / 60, 0));
            if (i % 2 == 0) assert_ok(sn_body_move_to(s.world, hook, &target));
            run_step(&s);
            assert_near(scene_center(&s, load).y, target.p.y - 1, 0.001);
            assert_near(scene_center(&s, rider).y, target.p.y + 0.2, 0.002);
            assert_int_equal(events_of(&s).bodies_slept_count, 0);
        }
        scene_set_motion(&s, hook, ZERO, ZERO);
        run_until_asleep(&s, rider);
        close_world(&s);
    }
}

/* At 20 m and 3 mrad, the bob is slower than the sleep speed for 1.4 s round each top. */
static void a_slow_pendulum_does_not_sleep_at_the_top_of_its_swing(void **state) {
    (void)state;
    scene s;
    open_sleepy(&s, on_auto);
    dvec start = dv(20 * sin(0.003), -20 * cos(0.003), 0);
    sn_body bob = scene_sphere(&s, start, 0.1, 1);
    scene_add_joint(&s, scene_distance_def(&s, SN_WORLD, bob, ZERO, start));
    run_for(&s, 2 * 2 * PI * sqrt(20 / 9.81));
    assert_true(is_awake(&s, bob));
    assert_within(scene_center(&s, bob).x, start.x, 0.02);
    close_world(&s);
}

static void a_sleeping_joint_still_reports_its_load(void **state) {
    scene s;
    open_sleepy(&s, VARIANT(state));
    for (int kind = 0; kind < 4; kind++) {
        sn_joint_def def = slider_def(&s, SN_WORLD, dv(kind, 0, 0), dv(0, 1, 0), 10);
        if (kind % 3 == 0) def.x = range_of(0, 1);
        def.linear.motor_cap = kind == 1 ? 200 : kind == 3 ? 40 : 0;
        def.linear.spring_cap = kind == 2 ? INFINITY : 0;
        scene_add_joint(&s, def);
    }
    for (int i = 0; i < s.joint_count; i++) {
        run_until_asleep(&s, s.bodies[i]);
        run_step(&s);
        assert_within(scene_joint_state(&s, s.joints[i]).force.y, 98.1, 0.005);
    }
    close_world(&s);
}

static void destroying_a_link_of_a_sleeping_chain_wakes_both_parts(void **state) {
    scene s;
    open_sleepy(&s, VARIANT(state));
    s.shape.group = 1;
    for (int i = 0; i < 5; i++) {
        sn_body link = scene_link(&s, dv(0, -0.3 * i, 0), dv(0, -0.3 * (i + 1), 0), 0.03, 1);
        scene_join(&s, SN_POINT, i ? s.bodies[i - 1] : SN_WORLD, link, dp_at(0, -0.3 * i, 0));
    }
    run_until_asleep(&s, s.bodies[0]);
    assert_within(scene_joint_state(&s, s.joints[0]).force.y, 49.05, 0.005);
    assert_ok(sn_body_destroy(s.world, s.bodies[2]));
    run_for(&s, 1);
    assert_within(scene_velocity(&s, s.bodies[3]).y, -9.81, 0.005);
    assert_within(scene_velocity(&s, s.bodies[4]).y, -9.81, 0.005);
    assert_within(scene_joint_state(&s, s.joints[0]).force.y, 19.62, 0.005);
    close_world(&s);
}

static void a_gear_makes_one_island_of_two_mechanisms(void **state) {
    (void)state;
    scene s;
    open_sleepy(&s, on_auto);
    sn_joint first = scene_add_joint(&s, rotor_def(&s, SN_HINGE, 0.1));
    sn_joint second = scene_add_joint(&s, rotor_def(&s, SN_HINGE, 0.1));
    scene_add_gear(&s, scene_gear_def(first, second, 100));
    run_until_asleep(&s, s.bodies[1]);
    turn_about_x(&s, first, 3);
    run_for(&s, 2);
    assert_within(spin_about_x(&s, second), -3 / 0.1 / 60 / 100, 0.01);
    close_world(&s);
}

static void saves_and_snapshots_keep_the_time_at_rest(void **state) {
    (void)state;
    static uint8_t bytes[1 << 16];
    for (int saves = 0; saves < 2; saves++) {
        scene s;
        open_sleepy(&s, on_auto);
        scene_ground(&s, ORIGIN);
        sn_body early = scene_cube(&s, dv(3, 0.5, 0), 1, 1),
                late = scene_cube(&s, dv(6, 0.5, 0), 1, 1);
        run_until_asleep(&s, late);
        assert_ok(sn_body_set_awake(s.world, late, 1));
        for (int i = 0; i < 27; i++) run_step(&s);
        size_t size;
        assert_ok((saves ? sn_world_save : sn_world_snapshot)(s.world, bytes, sizeof bytes, &size));
        for (int round = 0; round < 10; round++) {
            assert_ok(sn_body_set_awake(s.world, early, 1));
            assert_ok(sn_body_set_awake(s.world, late, 1));
            for (int i = 0; i < 20 * round; i++) run_step(&s);
            assert_ok((saves ? sn_world_load : sn_world_restore)(s.world, bytes, size));
            assert_int_equal(run_until_asleep(&s, late), 3);
            assert_false(is_awake(&s, early));
        }
        close_world(&s);
    }
}

/* The sweeps leave each light foot with a spin that the next substep takes back. */
static void what_goes_nowhere_sleeps_whatever_its_velocity(void **state) {
    (void)state;
    scene s;
    open_sleepy(&s, on_wide);
    s.shape.friction = 0.8f;
    scene_ground(&s, ORIGIN);
    sn_body top = scene_box(&s, dp_at(0, 0.5, 0), dv(1, 0.2, 1), 20);
    for (int i = 0; i < 4; i++) {
        dvec at = dv(i & 1 ? 0.4 : -0.4, 0.05, i & 2 ? 0.4 : -0.4);
        sn_body foot = scene_box(&s, dp_at(at.x, at.y, at.z), dv(0.2, 0.1, 0.1), 1);
        scene_join(&s, SN_WELD, top, foot, dp_at(at.x / 2, 0.275, at.z / 2));
    }
    assert_between(run_until_asleep(&s, top), 30, 120);
    close_world(&s);
}

/* It is in the same pose after every step. */
static void a_wheel_that_turns_once_in_a_step_stays_awake(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    scene_allow_sleep(&s);
    sn_body wheel = scene_sphere(&s, ZERO, 0.01, 1);
    scene_set_motion(&s, wheel, ZERO, dv(2 * PI * 60, 0, 0));
    run_for(&s, 2);
    assert_within(scene_spin(&s, wheel).x, 2 * PI * 60, 1e-4);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_island_sleeps_as_one_after_the_sleep_time),
        cmocka_unit_test(a_body_sleeps_soon_after_a_restless_neighbour_leaves),
        cmocka_unit_test(a_pile_falls_at_once_however_its_support_goes),
        cmocka_unit_test(a_setting_that_could_move_a_sleeper_wakes_the_world),
        cmocka_unit_test(the_other_settings_leave_it_asleep),
        cmocka_unit_test(a_struck_pile_takes_the_blow_in_the_same_step),
        cmocka_unit_test(forced_sleep_and_waking_take_the_whole_island),
        cmocka_unit_test(a_sleeper_falls_through_a_floor_that_it_gets_an_exception_with),
        cmocka_unit_test(a_field_force_moves_a_body_but_lets_it_sleep),
        cmocka_unit_test(a_shape_put_beside_a_sleeper_leaves_it_and_one_put_into_it_does_not),
        cmocka_unit_test(a_frozen_body_bears_its_load_and_falls_when_let_go),
        TEST_ON_BOTH(a_slow_motor_command_is_never_lost_to_sleep),
        TEST_ON_BOTH(a_slow_servo_arrives_before_it_sleeps),
        TEST_ON_BOTH(a_new_limit_or_spring_target_wakes_a_joint),
        TEST_ON_EXACT(a_kinematic_body_takes_what_hangs_and_rides_on_it_at_any_speed),
        cmocka_unit_test(a_slow_pendulum_does_not_sleep_at_the_top_of_its_swing),
        TEST_ON_BOTH(a_sleeping_joint_still_reports_its_load),
        TEST_ON_BOTH(destroying_a_link_of_a_sleeping_chain_wakes_both_parts),
        cmocka_unit_test(what_goes_nowhere_sleeps_whatever_its_velocity),
        cmocka_unit_test(a_wheel_that_turns_once_in_a_step_stays_awake),
        cmocka_unit_test(a_gear_makes_one_island_of_two_mechanisms),
        cmocka_unit_test(saves_and_snapshots_keep_the_time_at_rest),
    };
    return RUN_TESTS(tests, argc, argv);
}
