/* Gears of every kind, against closed-form mechanics. */
#include "support/rigs.h"

static sn_joint add_shaft(scene *s, double inertia) {
    return scene_add_joint(s, rotor_def(s, SN_HINGE, inertia));
}

static sn_joint add_motor(scene *s, double inertia, double speed, double cap) {
    sn_joint_def def = rotor_def(s, SN_HINGE, inertia);
    def.angular.velocity.x = (float)speed;
    def.angular.motor_cap = (float)cap;
    return scene_add_joint(s, def);
}

/* Inertias of 0.01 and 0.25 at 2.5:1, which feel like 0.05 at the first. */
static sn_gear_def add_pair(scene *s) {
    sn_joint first = add_shaft(s, 0.01);
    return scene_gear_def(first, add_shaft(s, 0.25), 2.5);
}

static void drive_first(scene *s, double torque, double seconds) {
    for (double end = s->time + seconds; !scene_after(s, end);) {
        turn_about_x(s, s->joints[0], torque);
        run_step(s);
    }
}

static sn_gear_info inspect(const scene *s, sn_gear gear) {
    sn_gear_info info;
    assert_ok(sn_gear_inspect(s->world, gear, &info, sizeof info));
    return info;
}

static double twist_of(const scene *s, sn_joint joint) { return scene_joint_state(s, joint).twist; }

/* The hour passes in long steps unless the long run is asked for. */
static void a_gear_pair_keeps_its_phase_for_an_hour(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    scene_add_gear(&s, add_pair(&s));
    drive_first(&s, 0.1, 10);
    assert_within(spin_about_x(&s, s.joints[0]), 20, 0.001);
    assert_within(spin_about_x(&s, s.joints[1]), -8, 0.001);
    assert_within(twist_of(&s, s.joints[0]), 100, 0.001);
    assert_within(twist_of(&s, s.joints[1]), -40, 0.001);
    int rate = setting("SINEW_LONG", 0) ? 60 : 5;
    for (int second = 0; second < 3600; second++) {
        for (int i = 0; i < rate; i++) assert_ok(sn_world_step(s.world, 1.0f / (float)rate));
        double first = hinge_angle(&s, s.joints[0], twist_of(&s, s.joints[0]));
        double next = hinge_angle(&s, s.joints[1], twist_of(&s, s.joints[1]));
        assert_near(first + 2.5 * next, 0, 0.001);
        assert_within(spin_about_x(&s, s.joints[0]), 20, 0.005);
    }
    assert_within(twist_of(&s, s.joints[0]), 100 + 20 * 3600, 0.005);
    close_world(&s);
}

/* A belt turns both pulleys the same way: a negative ratio. */
static void gears_and_belts_give_their_mechanical_advantage(void **state) {
    const double ratios[] = {3, -3, 0.02, -700, 1.4142};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        sn_joint in = add_shaft(&s, 0.01), out = add_shaft(&s, 0.5);
        sn_gear gear = scene_add_gear(&s, scene_gear_def(in, out, ratios[i]));
        while (!scene_after(&s, 1)) {
            turn_about_x(&s, in, 0.3);
            turn_about_x(&s, out, 0.1 * ratios[i]);
            run_step(&s);
        }
        double spin = (0.3 - 0.1) / (0.01 + 0.5 / (ratios[i] * ratios[i]));
        assert_within(spin_about_x(&s, in), spin, 0.002);
        assert_within(spin_about_x(&s, out), -spin / ratios[i], 0.002);
        assert_within(inspect(&s, gear).torque, 0.01 * spin - 0.3, 0.005);
        close_world(&s);
    }
}

/* 2 N m in and 6 N m against it at the output leave the housing 8 N m to take. */
static void a_gearbox_puts_its_reaction_on_its_carrier(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body housing = scene_cube(&s, ZERO, 0.5, 10);
    sn_joint mount = scene_join(&s, SN_WELD, SN_WORLD, housing, ORIGIN), shafts[2];
    for (int i = 0; i < 2; i++) {
        dpose at = dp_at(0, 0.2 * i, 0);
        shafts[i] = scene_join(&s, SN_HINGE, housing, scene_cylinder(&s, at, 0.05, 0.1, 1), at);
    }
    scene_add_gear(&s, scene_gear_def(shafts[0], shafts[1], 3));
    while (!scene_after(&s, 1)) {
        turn_about_x(&s, shafts[0], 2);
        turn_about_x(&s, shafts[1], 6);
        run_step(&s);
    }
    assert_vector_near(dv_from(scene_joint_state(&s, mount).torque), dv(-8, 0, 0), 0.04);

    assert_ok(sn_joint_destroy(s.world, mount));
    dvec before = scene_sum(&s).angular_momentum;
    scene_push(&s, s.bodies[1], ZERO, dv(60, 0, 0));
    run_for(&s, 1);
    assert_vector_near(scene_sum(&s).angular_momentum, dv_add(before, dv(1, 0, 0)), 0.01);
    close_world(&s);
}

/* Each radian of the shaft lifts 20 kg by `lead`. */
static void lift_by_shaft(scene_variant variant, double lead) {
    scene s;
    open_world(&s, variant);
    sn_joint shaft = add_shaft(&s, 0.002);
    sn_joint rack = scene_add_joint(&s, slider_def(&s, SN_WORLD, dv(1, 0, 0), dv(0, 1, 0), 20));
    scene_add_gear(&s, scene_gear_def(shaft, rack, -1 / lead));
    double need = 20 * GRAVITY * lead;
    drive_first(&s, 1.25 * need, 1);
    double speed = 0.25 * need / (0.002 + 20 * lead * lead) * lead;
    assert_within(scene_velocity(&s, s.bodies[1]).y, speed, 0.005);
    /* A wide mesh gives by its force times its inverse mass, over (2 pi 60 Hz)^2. */
    double give = 1.25 * 20 * GRAVITY * (1 / 20.0 + lead * lead / 0.002) / pow(2 * PI * 60, 2);
    assert_near(scene_pose(&s, s.bodies[1]).p.y, lead * twist_of(&s, shaft),
                0.1 * MM + (variant.solver == SN_SOLVER_WIDE ? give : 0));
    close_world(&s);
}

static void a_pinion_lifts_its_rack(void **state) { lift_by_shaft(VARIANT(state), 0.05); }
static void a_lead_screw_lifts_its_nut(void **state) {
    lift_by_shaft(VARIANT(state), 0.004 / (2 * PI));
}

static void add_three_way(scene *s, float first, float second, float third) {
    sn_gear_def def = scene_gear_def(s->joints[0], s->joints[1], second);
    def.weights[0] = first;
    def.weights[2] = third;
    def.joints[2] = s->joints[2];
    scene_add_gear(s, def);
}

/* Both outputs get the same torque T, and the input turns at their mean:
 * (3 - 2 T) / 0.1 = (T / 0.2 + T / 0.6) / 2. */
static void a_differential_splits_torque_evenly(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    add_shaft(&s, 0.1);
    sn_joint left = add_shaft(&s, 0.2), right = add_shaft(&s, 0.6);
    add_three_way(&s, 1, -0.5f, -0.5f);
    drive_first(&s, 3, 1);
    double torque = 30 / (20 + 0.5 / 0.2 + 0.5 / 0.6);
    assert_within(spin_about_x(&s, left), torque / 0.2, 0.002);
    assert_within(spin_about_x(&s, right), torque / 0.6, 0.002);
    close_world(&s);
}

/* Willis: 20 sun + 80 ring = 100 carrier. With the ring braked it is a 5:1 reduction. */
static void a_planetary_set_reduces_against_its_braked_ring(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_joint sun = add_motor(&s, 0.002, 50, 100), ring = add_motor(&s, 0.05, 0, 500);
    sn_joint carrier = add_shaft(&s, 0.03);
    add_three_way(&s, 20, 80, -100);
    while (!scene_after(&s, 2)) {
        turn_about_x(&s, carrier, -10);
        run_step(&s);
    }
    assert_within(spin_about_x(&s, carrier), 10, 0.001);
    assert_near(twist_of(&s, ring), 0, 0.001);
    assert_within(scene_joint_state(&s, sun).motor[SN_ANGULAR].x, 2, 0.005);
    assert_within(scene_joint_state(&s, ring).motor[SN_ANGULAR].x, 8, 0.005);
    close_world(&s);
}

/* A motor, a 5:1 reduction and a drum of radius 0.1 carry 50 kg, on a slider or on a rope. */
static sn_body add_winch(scene *s, double speed, double cap, bool rope) {
    sn_joint motor = add_motor(s, 0.001, speed, cap), drum = add_shaft(s, 0.02);
    sn_joint_def def = slider_def(s, SN_WORLD, dv(1, -3, 0), dv(0, -1, 0), 50);
    if (rope) {
        def = scene_distance_def(s, SN_WORLD, def.b, dv(1, 0, 0), dv(1, -3, 0));
        def.distance.lower = 0;
    }
    sn_gear_def wound = scene_gear_def(drum, scene_add_joint(s, def), -10);
    wound.coordinates[1] = rope ? SN_ROPE_LENGTH : SN_FREE_AXIS;
    scene_add_gear(s, scene_gear_def(motor, drum, 5));
    scene_add_gear(s, wound);
    return def.b;
}

static void a_winch_holds_runs_back_and_lifts(void **state) {
    for (int rope = 0; rope < 2; rope++) {
        scene s;
        open_world(&s, VARIANT(state));
        sn_body load = add_winch(&s, 0, 10.5, rope);
        run_for(&s, rope ? 5 : 60);
        assert_near(scene_pose(&s, load).p.y, -3, 0.1 * MM);
        assert_within(scene_joint_state(&s, s.joints[0]).motor[SN_ANGULAR].x, 50 * GRAVITY / 50,
                      0.005);
        close_world(&s);

        open_world(&s, VARIANT(state));
        load = add_winch(&s, 0, 9, rope);
        run_for(&s, 1);
        double mass = 50 + 0.02 * 10 * 10 + 0.001 * 50 * 50;
        assert_within(scene_velocity(&s, load).y, (9 * 50 - 50 * GRAVITY) / mass, 0.01);
        close_world(&s);

        open_world(&s, VARIANT(state));
        load = add_winch(&s, 2 * PI, 20, rope);
        run_for(&s, 1);
        double before = scene_pose(&s, load).p.y;
        run_for(&s, 1);
        assert_near(scene_pose(&s, load).p.y - before, 2 * PI / 50, 0.1 * MM);
        close_world(&s);
    }
}

static void a_drum_does_not_push_a_slack_rope(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body load = add_winch(&s, -20, 20, true);
    run_for(&s, 1);
    assert_near(scene_pose(&s, load).p.y, -3, 0.01 * MM);
    assert_near(scene_get_joint(&s, s.joints[2]).distance.upper, 3.4, 0.005);
    close_world(&s);
}

/* Atwood's machine. */
static void two_geared_ropes_make_a_pulley(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    for (int i = 0; i < 2; i++) {
        sn_body weight = scene_sphere(&s, dv(i, -3, 0), 0.1, 2 + i);
        sn_joint_def def = scene_distance_def(&s, SN_WORLD, weight, dv(i, 0, 0), dv(i, -3, 0));
        def.distance.lower = 0;
        scene_add_joint(&s, def);
    }
    sn_gear_def pulley = scene_gear_def(s.joints[0], s.joints[1], 1);
    pulley.coordinates[0] = pulley.coordinates[1] = SN_ROPE_LENGTH;
    scene_add_gear(&s, pulley);
    run_for(&s, 1);
    assert_within(scene_velocity(&s, s.bodies[0]).y, GRAVITY / 5, 0.005);
    assert_within(scene_velocity(&s, s.bodies[1]).y, -GRAVITY / 5, 0.005);
    close_world(&s);
}

/* The mesh passes 0.8 of the input torque, until it slips at 0.2 N m. */
static void a_gear_slips_at_its_slip_torque_and_grips_again(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_gear_def def = add_pair(&s);
    def.slip_torque = 0.2f;
    sn_gear gear = scene_add_gear(&s, def);
    drive_first(&s, 0.24, 1);
    assert_false(inspect(&s, gear).slipping);
    assert_within(spin_about_x(&s, s.joints[0]), 4.8, 0.002);
    drive_first(&s, 0.5, 1);
    assert_true(inspect(&s, gear).slipping);
    assert_within(spin_about_x(&s, s.joints[0]), 4.8 + 0.3 / 0.01, 0.005);
    assert_within(spin_about_x(&s, s.joints[1]), -4.8 / 2.5 - 0.5 / 0.25, 0.005);
    run_for(&s, 2);
    assert_false(inspect(&s, gear).slipping);
    assert_within(spin_about_x(&s, s.joints[0]), 0.74 / 0.05, 0.005);
    close_world(&s);
}

static void a_gear_breaks_at_its_break_torque(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_gear_def def = add_pair(&s);
    def.break_torque = 0.2f;
    sn_gear gear = scene_add_gear(&s, def);
    drive_first(&s, 0.24, 1);
    assert_int_equal(inspect(&s, gear).flags, 0);
    drive_first(&s, 0.26, s.dt);
    sn_events events;
    assert_ok(sn_world_events(s.world, &events, sizeof events));
    assert_int_equal(events.gears_broken_count, 1);
    assert_true(events.gears_broken[0].id == gear.id);
    double coasting = spin_about_x(&s, s.joints[1]);
    drive_first(&s, 0.26, 1);
    assert_within(spin_about_x(&s, s.joints[1]), coasting, 1e-5);
    close_world(&s);
}

/* The new mesh keeps the momentum along the one motion it allows, and pulls on no old phase. */
static void changing_the_ratio_gives_no_jerk(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_gear_def def = add_pair(&s);
    sn_gear gear = scene_add_gear(&s, def);
    drive_first(&s, 0.2, 5);
    def.weights[1] = 2.6f;
    assert_ok(sn_gear_set(s.world, gear, &def));
    double spin = (0.01 * 20 + 0.25 * 8 / 2.6) / (0.01 + 0.25 / (2.6 * 2.6));
    for (int i = 0; i < 30; i++) {
        run_step(&s);
        assert_within(spin_about_x(&s, s.joints[0]), spin, 0.002);
        assert_within(spin_about_x(&s, s.joints[1]), -spin / 2.6, 0.002);
    }
    close_world(&s);
}

static void destroying_a_hinge_frees_what_was_geared_to_it(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_gear gear = scene_add_gear(&s, add_pair(&s));
    drive_first(&s, 0.1, 1);
    assert_ok(sn_joint_destroy(s.world, s.joints[1]));
    assert_int_equal(sn_gear_destroy(s.world, gear), SN_STALE_HANDLE);
    s.error[0] = 0;
    drive_first(&s, 0.1, 1);
    assert_within(spin_about_x(&s, s.joints[0]), 2 + 10, 0.001);
    close_world(&s);
}

/* One gear stands still on the turning axle and one runs against it. Both start with a nudge. */
static void a_free_gear_on_a_fast_axle_does_not_wobble(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body axle = scene_cylinder(&s, ORIGIN, 0.6, 0.02, 1.5);
    sn_joint_def bearing = scene_joint_def(&s, SN_HINGE, SN_WORLD, axle, dp_at(-0.3, 0, 0));
    bearing.angular.velocity.x = 300;
    bearing.angular.motor_cap = 5;
    scene_add_joint(&s, bearing);
    for (int i = 0; i < 2; i++) {
        dpose at = dp_at(0.2 * i, 0, 0);
        sn_body gear = scene_cylinder(&s, at, 0.02, 0.1, 1);
        scene_join(&s, SN_HINGE, axle, gear, at);
        scene_set_motion(&s, gear, ZERO, dv(-300 * i, 0.5, 0));
    }
    while (!scene_after(&s, 5)) {
        run_step(&s);
        for (int i = 0; i < 3; i++) {
            dpose pose = scene_pose(&s, s.bodies[i]);
            assert_at_most(dv_angle(dq_rotate(pose.q, dv(1, 0, 0)), dv(1, 0, 0)), 0.1 * DEGREE);
            assert_at_most(hypot(pose.p.y, pose.p.z), 0.5 * MM);
        }
    }
    for (int i = 0; i < 3; i++) assert_near(scene_spin(&s, s.bodies[i]).x, 300 - 300 * i, 3);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_BOTH(a_gear_pair_keeps_its_phase_for_an_hour),
        TEST_ON_ALL(gears_and_belts_give_their_mechanical_advantage),
        TEST_ON_ALL(a_gearbox_puts_its_reaction_on_its_carrier),
        TEST_ON_ALL(a_pinion_lifts_its_rack),
        TEST_ON_ALL(a_lead_screw_lifts_its_nut),
        TEST_ON_ALL(a_differential_splits_torque_evenly),
        TEST_ON_EXACT(a_planetary_set_reduces_against_its_braked_ring),
        TEST_ON_EXACT(a_winch_holds_runs_back_and_lifts),
        TEST_ON_ALL(a_drum_does_not_push_a_slack_rope),
        TEST_ON_ALL(two_geared_ropes_make_a_pulley),
        TEST_ON_ALL(a_gear_slips_at_its_slip_torque_and_grips_again),
        TEST_ON_ALL(a_gear_breaks_at_its_break_torque),
        TEST_ON_ALL(changing_the_ratio_gives_no_jerk),
        TEST_ON_ALL(destroying_a_hinge_frees_what_was_geared_to_it),
        TEST_ON_EXACT(a_free_gear_on_a_fast_axle_does_not_wobble),
    };
    return RUN_TESTS(tests, argc, argv);
}
