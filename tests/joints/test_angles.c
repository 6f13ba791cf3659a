/* Angular limits, whole turns and targets. */
#include "support/rigs.h"

/* 2 N m on an inertia of 0.5 turns it by 2 t^2. */
static void drive_into_stop(scene_variant variant, double lower, double upper, double start,
                            double spin) {
    scene s;
    open_weightless(&s, variant);
    sn_joint_def def = rotor_def(&s, SN_HINGE, 0.5);
    def.frame_a.q = dq_narrow(dq_about(dv(-start * DEGREE, 0, 0)));
    def.twist = degrees(lower, upper);
    sn_joint hinge = scene_add_joint(&s, def);
    scene_set_motion(&s, def.b, ZERO, dv(spin, 0, 0));
    double angle = start * DEGREE, stop = upper * DEGREE;
    double arrival = (sqrt(spin * spin + 8 * (stop - angle)) - spin) / 4;
    while (s.time < arrival + 1) {
        turn_about_x(&s, hinge, 2);
        run_step(&s);
        angle = hinge_angle(&s, hinge, angle);
        double unstopped = start * DEGREE + (spin + 2 * s.time) * s.time;
        assert_at_most(angle, stop + DEGREE);
        if (s.time < arrival - s.dt) assert_near(angle, unstopped, 0.01 * s.time + 1e-3);
        if (s.time > arrival + 2 * s.dt) assert_at_least(angle, stop - DEGREE);
    }
    sn_joint_state state = scene_joint_state(&s, hinge);
    assert_near(state.twist, angle, 1e-4);
    assert_within(state.torque.x, -2, 0.005);
    assert_int_equal(state.limits, SN_LIMIT_TWIST);
    close_world(&s);
}

static void a_hinge_stops_at_limits_past_half_a_turn(void **state) {
    const double uppers[] = {179, 180, 181, 270, 900};
    for (size_t i = 0; i < COUNT_OF(uppers); i++) {
        drive_into_stop(VARIANT(state), -10, uppers[i], 0, 0);
        drive_into_stop(VARIANT(state), -10, uppers[i], 0, 100);
    }
}

static void a_hinge_starts_inside_a_range_across_half_a_turn(void **state) {
    drive_into_stop(VARIANT(state), 170, 190, 175, 0);
    drive_into_stop(VARIANT(state), 170, 190, 185, 0);
}

static void a_hinge_counts_its_turns(void **state) {
    const double spins[] = {10, 250};
    scene s;
    open_weightless(&s, VARIANT(state));
    for (int i = 0; i < 2; i++) {
        scene_add_joint(&s, rotor_def(&s, SN_HINGE, 0.5));
        scene_set_motion(&s, s.bodies[i], ZERO, dv(spins[i], 0, 0));
    }
    double last[2] = {0, 0};
    while (!scene_after(&s, 100)) {
        run_step(&s);
        for (int i = 0; i < 2; i++) {
            double twist = scene_joint_state(&s, s.joints[i]).twist;
            assert_within(twist - last[i], spins[i] * s.dt, 0.001);
            assert_near(hinge_angle(&s, s.joints[i], twist), twist, 0.001);
            last[i] = twist;
        }
    }
    for (int i = 0; i < 2; i++) assert_near(last[i], 100 * spins[i], 1);
    close_world(&s);
}

/* A critically damped spring has 1 - (1 + w t) exp(-w t) of the way behind it. */
static void spring_to(scene_variant variant, double start, double target, sn_range range) {
    scene s;
    open_weightless(&s, variant);
    sn_joint_def def = rotor_def(&s, SN_HINGE, 0.1);
    def.frame_a.q = dq_narrow(dq_about(dv(-start * DEGREE, 0, 0)));
    def.twist = range;
    def.angular.target.x = (float)(target * DEGREE);
    def.angular.spring = (sn_softness){2, 1};
    def.angular.spring_cap = INFINITY;
    sn_joint hinge = scene_add_joint(&s, def);
    double angle = start * DEGREE;
    while (!scene_after(&s, 2)) {
        run_step(&s);
        angle = hinge_angle(&s, hinge, angle);
        double wt = 4 * PI * s.time, done = (angle / DEGREE - start) / (target - start);
        assert_near(done, 1 - (1 + wt) * exp(-wt), s.time < 0.49 ? 0.02 : 0.005);
    }
    assert_near(angle / DEGREE, target, 0.1);
    close_world(&s);
}

static void a_spring_goes_to_targets_of_any_size(void **state) {
    const double targets[] = {45, 90, 135, 180, 270, -540};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        spring_to(VARIANT(state), 0, targets[i], range_of(-INFINITY, INFINITY));
}

static void a_spring_takes_the_long_way_round_a_stop(void **state) {
    spring_to(VARIANT(state), -160, 160, degrees(-170, 170));
}

static void a_servo_hinge_closes_its_error_exponentially_within_its_speed(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_joint_def def = rotor_def(&s, SN_HINGE, 0.1);
    def.angular.target.x = 7;
    def.angular.servo_gain = 4;
    def.angular.servo_speed = 4;
    def.angular.motor_cap = INFINITY;
    sn_joint hinge = scene_add_joint(&s, def);
    /* 4 rad/s until 1 rad is left, at 1.5 s. */
    for (double angle = 0; !scene_after(&s, 3);) {
        run_step(&s);
        angle = hinge_angle(&s, hinge, angle);
        assert_near(angle, s.time < 1.5 ? 4 * s.time : 7 - exp(-4 * (s.time - 1.5)), 0.02);
    }
    close_world(&s);
}

static dvec swing_direction(int i) { return dv(0, cos(i * PI / 8), sin(i * PI / 8)); }

static void a_wide_cone_is_the_same_in_every_direction(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    for (int i = 0; i < 16; i++) {
        sn_joint_def def = rotor_def(&s, SN_BALL, 0.05);
        def.swing_y = def.swing_z = degrees(-175, 175);
        def.twist = degrees(-20, 20);
        def.angular.velocity = dv_narrow(swing_direction(i));
        def.angular.motor_cap = 5;
        scene_add_joint(&s, def);
    }
    while (!scene_after(&s, 3.5)) {
        run_step(&s);
        for (int i = 0; i < 16; i++) {
            dvec angles = scene_joint_angles(&s, s.joints[i]), along = swing_direction(i);
            assert_vector_near(angles, dv_scale(along, fmin(s.time, 175 * DEGREE)), 0.5 * DEGREE);
            if (s.time < 3.04) assert_vector_near(scene_spin(&s, s.bodies[i]), along, 0.01);
        }
    }
    while (!scene_after(&s, 5)) {
        for (int i = 0; i < 16; i++)
            scene_push(&s, s.bodies[i], ZERO,
                       dq_rotate(scene_pose(&s, s.bodies[i]).q, dv(1, 0, 0)));
        run_step(&s);
        /* The motor's 5 N m can undo the 1 N m, so nothing has cause to turn fast. */
        for (int i = 0; i < 16; i++) assert_at_most(dv_length(scene_spin(&s, s.bodies[i])), 3);
        assert_at_most(scene_worst_strain(&s).swing, DEGREE);
        assert_at_most(scene_worst_strain(&s).twist, 2 * DEGREE);
    }
    close_world(&s);
}

static sn_joint add_lopsided_ball(scene *s) {
    sn_joint_def def = rotor_def(s, SN_BALL, 0.1);
    def.swing_y = degrees(-10, 30);
    def.swing_z = degrees(-20, 80);
    return scene_add_joint(s, def);
}

/* Damping lets the limb settle where it would otherwise slide to and fro along the ellipse. */
static void a_lopsided_ellipse_stops_at_its_four_bounds(void **state) {
    const dvec stops[] = {{0, -10, 0}, {0, 30, 0}, {0, 0, -20}, {0, 0, 80}};
    scene s;
    open_weightless(&s, VARIANT(state));
    s.body.angular_damping = 5;
    for (int i = 0; i < 4; i++) add_lopsided_ball(&s);
    while (!scene_after(&s, 1.5)) {
        for (int i = 0; i < 4; i++)
            scene_push(&s, s.bodies[i], ZERO, dv_scale(dv_unit(stops[i]), 5));
        run_step(&s);
    }
    for (int i = 0; i < 4; i++) {
        assert_vector_near(dv_scale(scene_joint_angles(&s, s.joints[i]), 1 / DEGREE), stops[i],
                           0.5);
        assert_int_equal(scene_joint_state(&s, s.joints[i]).limits,
                         SN_LIMIT_SWING_Y | SN_LIMIT_SWING_Z);
    }
    close_world(&s);
}

static void the_ellipse_bounds_the_swing_vector_on_its_diagonal(void **state) {
    assert_near(1 / sqrt(0.5 / (30 * 30) + 0.5 / (80 * 80)), 39.73, 0.01);
    scene s;
    open_weightless(&s, VARIANT(state));
    dpose placed[2];
    for (int i = 0; i < 2; i++) {
        add_lopsided_ball(&s);
        placed[i] = scene_pose(&s, s.bodies[i]);
        placed[i].q = dq_about(dv_scale(dv_unit(dv(0, 1, 1)), (39 + 2 * i) * DEGREE));
        scene_teleport(&s, s.bodies[i], placed[i]);
    }
    run_for(&s, 1);
    assert_at_most(dq_angle(scene_pose(&s, s.bodies[0]).q, placed[0].q), 1e-3 * DEGREE);
    assert_between(dq_angle(scene_pose(&s, s.bodies[1]).q, placed[1].q), 0.5 * DEGREE,
                   1.8 * DEGREE);
    assert_at_most(scene_joint_strain(&s, s.joints[1]).swing, 0.1 * DEGREE);
    close_world(&s);
}

/* With one swing locked, or unbounded, the other is a plain interval. */
static void a_locked_or_infinite_swing_leaves_an_interval(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    s.body.angular_damping = 5;
    for (int i = 0; i < 2; i++) {
        sn_joint_def def = rotor_def(&s, SN_BALL, 0.1);
        def.twist = range_of(0, 0);
        def.swing_y = i ? range_of(-INFINITY, INFINITY) : range_of(0, 0);
        def.swing_z = degrees(-25, 40);
        scene_add_joint(&s, def);
    }
    while (!scene_after(&s, 1)) {
        for (int i = 0; i < 2; i++) scene_push(&s, s.bodies[i], ZERO, dv(0, 0.2, -3));
        run_step(&s);
    }
    assert_vector_near(scene_joint_angles(&s, s.joints[0]), dv(0, 0, -25 * DEGREE), 0.1 * DEGREE);
    assert_near(scene_joint_angles(&s, s.joints[1]).z, -25 * DEGREE, 0.1 * DEGREE);
    assert_at_least(scene_joint_angles(&s, s.joints[1]).y, 5 * DEGREE);
    close_world(&s);
}

static void a_joint_can_limit_rotation_alone(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body a = scene_sphere(&s, ZERO, 1, 1), b = scene_sphere(&s, dv(0, 3, 0), 1, 1);
    sn_joint_def def = scene_joint_def(&s, SN_DRIVE, a, b, dp_at(0, 3, 0));
    def.twist = degrees(-30, 30);
    scene_add_joint(&s, def);
    scene_set_motion(&s, b, dv(0, 0, 1), dv(2, 0, 0));
    while (!scene_after(&s, 1)) {
        run_step(&s);
        double shared = s.time < 30 * DEGREE / 2 ? 0 : 1;
        assert_vector_near(scene_velocity(&s, a), ZERO, 1e-6);
        assert_vector_near(scene_velocity(&s, b), dv(0, 0, 1), 1e-6);
        if (fabs(s.time - 30 * DEGREE / 2) < s.dt) continue;
        assert_vector_near(scene_spin(&s, a), dv(shared, 0, 0), 0.01);
        assert_vector_near(scene_spin(&s, b), dv(2 - shared, 0, 0), 0.01);
    }
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_ALL(a_hinge_stops_at_limits_past_half_a_turn),
        TEST_ON_ALL(a_hinge_starts_inside_a_range_across_half_a_turn),
        TEST_ON_BOTH(a_hinge_counts_its_turns),
        TEST_ON_ALL(a_spring_goes_to_targets_of_any_size),
        TEST_ON_ALL(a_spring_takes_the_long_way_round_a_stop),
        TEST_ON_ALL(a_servo_hinge_closes_its_error_exponentially_within_its_speed),
        TEST_ON_ALL(a_wide_cone_is_the_same_in_every_direction),
        TEST_ON_ALL(a_lopsided_ellipse_stops_at_its_four_bounds),
        TEST_ON_ALL(the_ellipse_bounds_the_swing_vector_on_its_diagonal),
        TEST_ON_ALL(a_locked_or_infinite_swing_leaves_an_interval),
        TEST_ON_ALL(a_joint_can_limit_rotation_alone),
    };
    return RUN_TESTS(tests, argc, argv);
}
