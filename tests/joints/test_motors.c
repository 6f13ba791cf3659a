/* Motors, their caps and their curves. */
#include "support/rigs.h"

static void a_cap_is_the_same_at_any_step_rate(void **state) {
    const double rates[] = {30, 60, 90, 240};
    const uint32_t substeps[] = {1, 4, 8};
    for (int i = 0; i < 12; i++) {
        scene_variant variant = VARIANT(state);
        variant.rate = rates[i / 3];
        variant.substeps = substeps[i % 3];
        scene s;
        open_weightless(&s, variant);
        for (int k = 0; k < 3; k++) {
            sn_joint_def def = rotor_def(&s, k == 2 ? SN_BALL : SN_HINGE, 0.5);
            def.angular.velocity = k == 2 ? (sn_vec3){100, 100, 100} : (sn_vec3){100, 0, 0};
            def.angular.motor_cap = k == 1 ? 0 : 2;
            scene_add_joint(&s, def);
        }
        sn_joint_def slider = slider_def(&s, SN_WORLD, dv(0, 5, 0), dv(1, 0, 0), 0.5);
        slider.linear.velocity.x = 100;
        slider.linear.motor_cap = 2;
        scene_add_joint(&s, slider);
        run_for(&s, 1);
        assert_vector_near(scene_spin(&s, s.bodies[0]), dv(4, 0, 0), 0.004);
        assert_vector_near(scene_spin(&s, s.bodies[1]), ZERO, 1e-9);
        assert_vector_near(scene_spin(&s, s.bodies[2]), dv_scale(dv(1, 1, 1), 4 / sqrt(3)), 0.004);
        assert_vector_near(scene_velocity(&s, slider.b), dv(4, 0, 0), 0.004);
        assert_int_equal(scene_joint_state(&s, s.joints[0]).motors_capped, 1 << SN_ANGULAR);
        close_world(&s);
    }
}

static void a_loaded_motor_turns_evenly(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_joint_def def = rotor_def(&s, SN_HINGE, 0.1);
    def.angular.velocity.x = 3;
    def.angular.motor_cap = 10;
    sn_joint hinge = scene_add_joint(&s, def);
    while (!scene_after(&s, 60)) {
        turn_about_x(&s, hinge, -1);
        run_step(&s);
        assert_within(spin_about_x(&s, hinge), fmin(3, (10 - 1) / 0.1 * s.time), 0.001);
        if (s.steps > 2) assert_within(scene_joint_state(&s, hinge).motor[SN_ANGULAR].x, 1, 0.001);
    }
    close_world(&s);
}

static double drive_torque(const scene *s) {
    sn_joint_state state = scene_joint_state(s, s->joints[0]);
    return state.motor[SN_ANGULAR].x + state.spring[SN_ANGULAR].x;
}

/* Returns the furthest that the rod drops, and leaves the scene open. */
static double hold_rod_level(scene *s, scene_variant variant, bool spring, float cap,
                             float damping) {
    open_world(s, variant);
    s->body.linear_damping = s->body.angular_damping = damping;
    sn_body rod = add_rod(s, ORIGIN);
    sn_joint_def def = scene_joint_def(s, SN_HINGE, SN_WORLD, rod, dp_along(ZERO, dv(0, 0, 1)));
    make_servo(&def.angular, spring ? 0 : cap);
    def.angular.spring = (sn_softness){30, 1};
    def.angular.spring_cap = spring ? cap : 0;
    scene_add_joint(s, def);
    double drop = 0;
    while (!scene_after(s, 3)) {
        run_step(s);
        drop = worse(drop, scene_droop(s, rod));
        assert_at_most(fabs(drive_torque(s)), cap * 1.0001);
    }
    return drop;
}

static void springs_and_servos_give_way_at_their_caps(void **state) {
    for (int spring = 0; spring < 2; spring++) {
        scene s;
        assert_at_most(hold_rod_level(&s, VARIANT(state), spring, 10, 0), 0.1 * DEGREE);
        assert_within(drive_torque(&s), ROD_TORQUE, 0.005);
        close_world(&s);

        double swing = 107.3 * DEGREE;
        assert_within(ROD_TORQUE * sin(swing), 1.5 * swing, 0.001);
        assert_near(hold_rod_level(&s, VARIANT(state), spring, 1.5f, 0), swing, 2 * DEGREE);
        close_world(&s);

        hold_rod_level(&s, VARIANT(state), spring, 1.5f, 6);
        assert_near(scene_droop(&s, s.bodies[0]), acos(1.5 / ROD_TORQUE), 0.5 * DEGREE);
        close_world(&s);
    }
}

static void a_limit_stops_even_an_uncapped_motor(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    for (int i = 0; i < 2; i++) {
        sn_joint_def def = rotor_def(&s, i ? SN_BALL : SN_HINGE, 0.1);
        def.twist = degrees(-30, 30);
        if (i) def.swing_y = def.swing_z = degrees(-30, 30);
        def.angular.velocity = i ? (sn_vec3){0, 3, 0} : (sn_vec3){3, 0, 0};
        def.angular.motor_cap = INFINITY;
        scene_add_joint(&s, def);
    }
    run_for(&s, 2);
    for (int i = 0; i < 2; i++)
        assert_near(dv_length(scene_joint_angles(&s, s.joints[i])), 30 * DEGREE, 0.5 * DEGREE);
    close_world(&s);
}

/* A 2 kg box on a 200 N drive, touching a cube of the given mass. */
static void press_on_cube(scene *s, scene_variant variant, double mass, float target) {
    open_weightless(s, variant);
    s->shape.group = 0;
    sn_body box = scene_cube(s, ZERO, 0.2, 2);
    scene_cube(s, dv(0.6, 0, 0), 1, mass);
    sn_joint_def def = scene_joint_def(s, SN_DRIVE, SN_WORLD, box, ORIGIN);
    make_servo(&def.linear, 200);
    make_servo(&def.angular, 50);
    def.linear.target.x = target;
    scene_add_joint(s, def);
    while (!scene_after(s, 0.5)) {
        run_step(s);
        assert_at_least(scene_pose(s, s->bodies[1]).p.x - scene_pose(s, box).p.x, 0.6 - 5 * MM);
    }
    assert_vector_near(dv_from(scene_joint_state(s, s->joints[0]).force), dv(200, 0, 0), 4);
}

static void a_driven_box_presses_on_what_it_meets(void **state) {
    scene s;
    press_on_cube(&s, VARIANT(state), 0, 0.5f);
    assert_at_most(top_speed(&s), 1e-3);
    close_world(&s);
    press_on_cube(&s, VARIANT(state), 10, 10);
    for (int i = 0; i < 2; i++)
        assert_within(scene_velocity(&s, s.bodies[i]).x, 200.0 / 12 * s.time, 0.02);
    close_world(&s);
}

/* 10 N m at rest, falling in a line to nothing at 50 rad/s. */
static sn_joint add_curved_motor(scene *s, double inertia, float direction) {
    const sn_curve_point curve[] = {{0, 10}, {25, 5}, {50, 0}};
    sn_joint_def def = rotor_def(s, SN_HINGE, inertia);
    def.angular.velocity.x = 1000 * direction;
    def.angular.motor_cap = INFINITY;
    sn_joint hinge = scene_add_joint(s, def);
    assert_ok(sn_joint_set_curve(s->world, hinge, SN_ANGULAR, curve, COUNT_OF(curve)));
    return hinge;
}

/* Against 4 N m it tends to 30 rad/s, with a time constant of 5 times the inertia. */
static void a_motor_curve_is_the_same_for_light_and_heavy_loads(void **state) {
    const double inertias[] = {1e-5, 1e-3, 0.1, 10};
    scene s;
    open_weightless(&s, VARIANT(state));
    for (int i = 0; i < 8; i++) add_curved_motor(&s, inertias[i / 2], i % 2 ? -1 : 1);
    while (!scene_after(&s, 2)) {
        for (int i = 0; i < 8; i++) turn_about_x(&s, s.joints[i], i % 2 ? 4 : -4);
        run_step(&s);
        for (int i = 0; i < 8 && scene_after(&s, 0.25); i++) {
            double speed = 30 * (1 - exp(-s.time / (5 * inertias[i / 2])));
            assert_within(spin_about_x(&s, s.joints[i]), i % 2 ? -speed : speed, 0.01);
        }
    }
    close_world(&s);
}

static void a_motor_curve_never_passes_the_cap(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_joint hinge = add_curved_motor(&s, 1, 1);
    assert_ok(sn_joint_set_motor_caps(s.world, SN_ANGULAR, &hinge, 1, &(float){3}));
    run_for(&s, 1);
    assert_within(spin_about_x(&s, hinge), 3, 0.001);
    close_world(&s);
}

static void a_brake_does_not_creep(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_joint_def hinge = rotor_def(&s, SN_HINGE, 0.01);
    hinge.angular.motor_cap = 100;
    scene_add_joint(&s, hinge);
    sn_joint_def slider = slider_def(&s, SN_WORLD, dv(2, 0, 0), dv(0, 1, 0), 10);
    slider.linear.motor_cap = 100;
    scene_add_joint(&s, slider);
    while (!scene_after(&s, 60)) {
        turn_about_x(&s, s.joints[0], 95);
        run_step(&s);
    }
    assert_near(hinge_angle(&s, s.joints[0], 0), 0, 1e-4);
    assert_near(scene_joint_pose(&s, s.joints[1]).p.x, 0, 0.01 * MM);
    close_world(&s);
}

static void a_radial_motor_winches_a_load(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body load = scene_sphere(&s, dv(0, -3, 0), 0.1, 10);
    sn_joint_def def = scene_distance_def(&s, SN_WORLD, load, ZERO, dv(0, -3, 0));
    def.distance = range_of(0, 5);
    def.radial.velocity.x = -1;
    def.radial.motor_cap = 200;
    sn_joint winch = scene_add_joint(&s, def);
    run_for(&s, 2);
    /* It takes 1 / 10.19 s to reach 1 m/s, and loses half of that in travel. */
    assert_near(scene_pose(&s, load).p.y, -1 - 0.5 / (20 - GRAVITY), 5 * MM);
    assert_within(scene_joint_state(&s, winch).motor[SN_RADIAL].x, -10 * GRAVITY, 0.005);
    close_world(&s);
}

/* A servo presses an arm on a stop that is a part of its own mechanism. */
static void a_servo_that_stalls_on_its_own_frame_stands_still(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    s.shape.group = 0;
    sn_body stop = scene_cube(&s, dv(0.05, 0.02, 0), 0.02, 1);
    scene_join(&s, SN_WELD, SN_WORLD, stop, ORIGIN);
    sn_body arm = scene_box(&s, dp_at(0.04, 0, 0), dv(0.08, 0.02, 0.02), 0.1);
    sn_joint_def def = scene_joint_def(&s, SN_HINGE, stop, arm, dp_along(ZERO, dv(0, 0, 1)));
    def.collide = 1;
    def.angular.target.x = 0.5f;
    def.angular.servo_gain = 20;
    def.angular.motor_cap = 1;
    scene_add_joint(&s, def);
    run_for(&s, 0.5);
    while (!scene_after(&s, 1)) {
        run_step(&s);
        assert_at_most(dv_length(scene_spin(&s, arm)), 0.001);
    }
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_EXACT(a_servo_that_stalls_on_its_own_frame_stands_still),
        TEST_ON_ALL(a_cap_is_the_same_at_any_step_rate),
        TEST_ON_BOTH(a_loaded_motor_turns_evenly),
        TEST_ON_ALL(springs_and_servos_give_way_at_their_caps),
        TEST_ON_EXACT(a_limit_stops_even_an_uncapped_motor),
        TEST_ON_ALL(a_driven_box_presses_on_what_it_meets),
        TEST_ON_ALL(a_motor_curve_is_the_same_for_light_and_heavy_loads),
        TEST_ON_ALL(a_motor_curve_never_passes_the_cap),
        TEST_ON_BOTH(a_brake_does_not_creep),
        TEST_ON_ALL(a_radial_motor_winches_a_load),
    };
    return RUN_TESTS(tests, argc, argv);
}
