/* Trees, loops and hubs under loads far heavier than their parts. */
#include "support/grounds.h"
#include "support/rigs.h"

/* Scenes with a build function can be made in either order. */
static void build_beam(scene *s) {
    sn_body last = SN_WORLD;
    for (int i = 0; i < 10; i++) {
        sn_body box = scene_box(s, dp_at(0.25 + 0.5 * i, 0, 0), dv(0.5, 0.1, 0.1), 1);
        scene_join(s, SN_WELD, last, box, dp_at(0.5 * i, 0, 0));
        last = box;
    }
}

static void a_welded_beam_stays_level_and_reports_its_loads(void **state) {
    const scene_def beam = {.name = "beam", .build = build_beam};
    scene_variant variant = VARIANT(state);
    for (int order = 0; order < 2; order++) {
        variant.reversed = order;
        scene s;
        assert_true(scene_open(&s, &beam, &variant));
        while (!scene_after(&s, 2)) {
            run_step(&s);
            assert_vector_near(scene_pose(&s, s.bodies[9]).p, dv(4.75, 0, 0), 1 * MM);
        }
        for (int n = 1; n <= 10; n++) {
            sn_joint_state weld = scene_joint_state(&s, s.joints[10 - n]);
            assert_within(weld.force.y, n * GRAVITY, 0.01);
            assert_within(weld.torque.z, n * GRAVITY * n * 0.25, 0.01);
        }
        close_world(&s);
    }
}

static sn_body hang_ball(scene *s, double mass, double from_vertical) {
    return add_chain(s, (chain_spec){.links = 20,
                                     .link_length = 0.25,
                                     .link_radius = 0.02,
                                     .link_mass = 0.1,
                                     .weight = mass,
                                     .weight_radius = 0.2,
                                     .direction = dv(sin(from_vertical), -cos(from_vertical), 0)});
}

static void a_chain_keeps_its_length_under_any_weight(void **state) {
    const double masses[] = {1, 100, 1000};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        scene s;
        open_world(&s, VARIANT(state));
        sn_body ball = hang_ball(&s, masses[i], 0);
        while (!scene_after(&s, 2)) {
            run_step(&s);
            assert_within(scene_pose(&s, ball).p.y, -5, 0.005);
        }
        assert_within(scene_joint_state(&s, s.joints[0]).force.y, (masses[i] + 2) * GRAVITY, 0.005);
        close_world(&s);
    }
}

/* From 60 degrees the tension peaks at (3 - 2 cos 60) times the weight. */
static void a_swinging_weight_pulls_twice_its_weight(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    hang_ball(&s, 100, 60 * DEGREE);
    double energy = scene_energy(&s), pull = 0;
    while (!scene_after(&s, 5)) {
        run_step(&s);
        pull = worse(pull, scene_joint_state(&s, s.joints[20]).force.y);
        assert_at_most(scene_total_gap(&s), 0.005 * 5);
        assert_at_most(scene_energy(&s), energy + 0.001 * 100 * GRAVITY * 2.5);
    }
    assert_within(pull, 2 * 100 * GRAVITY, 0.03);
    close_world(&s);
}

/* The bar only translates: an inertia of 2/3 + 10 against a stiffness of (1 + 10) g. */
static void a_loop_of_redundant_hinges_swings_true(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    double start = 5 * DEGREE;
    dvec down = dv(sin(start), -cos(start), 0), axis = dv(0, 0, 1);
    sn_body bar = scene_box(&s, dp_at(down.x + 0.5, down.y, 0), dv(1, 0.05, 0.05), 10);
    for (int i = 0; i < 2; i++) {
        dvec top = dv(i, 0, 0), bottom = dv_add(top, down);
        sn_body rod = scene_link(&s, top, bottom, 0.005, 1);
        scene_join(&s, SN_HINGE, SN_WORLD, rod, dp_along(top, axis));
        scene_join(&s, SN_HINGE, rod, bar, dp_along(bottom, axis));
    }
    scene_timer timer = {0};
    while (!scene_after(&s, 60)) {
        run_step(&s);
        scene_timer_sample(&timer, s.time, scene_pose(&s, bar).p.x - 0.5);
        if (s.steps % 5) continue;
        assert_at_most(scene_worst_strain(&s).gap, 0.5 * MM);
        assert_near(scene_droop(&s, bar), 0, 0.05 * DEGREE);
        double lift =
            scene_joint_state(&s, s.joints[0]).force.y + scene_joint_state(&s, s.joints[2]).force.y;
        assert_within(lift, 12 * GRAVITY, 0.02);
    }
    double period = 2 * PI * sqrt((2.0 / 3 + 10) / (11 * GRAVITY)) * (1 + start * start / 16);
    assert_within(scene_timer_period(&timer), period, 0.005);
    close_world(&s);
}

static void doubled_joints_share_a_load(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body bracket = scene_cube(&s, ZERO, 0.1, 0.1),
            door = scene_box(&s, dp_at(0.5, 0, 0), dv(1, 2, 0.05), 80);
    for (int i = 0; i < 2; i++) scene_join(&s, SN_WELD, SN_WORLD, bracket, ORIGIN);
    for (int i = -1; i <= 1; i++)
        scene_join(&s, SN_HINGE, bracket, door, dp_along(dv(0, 0.8 * i, 0), dv(0, 1, 0)));
    scene_set_motion(&s, door, dv(0, 0, -0.5), dv(0, 1, 0));
    run_for(&s, 3);
    double lift = 0;
    for (int i = 2; i < 5; i++) lift += scene_joint_state(&s, s.joints[i]).force.y;
    assert_within(lift, 80 * GRAVITY, 0.005);
    assert_within(scene_spin(&s, door).y, 1, 0.01);
    assert_at_most(scene_worst_strain(&s).gap, 0.1 * MM);
    close_world(&s);
}

enum { BY_SLIDER_MOTOR, BY_BALL_MOTOR, BY_SPRING, BY_WINCH, HOLDERS };

/* 100 kg is welded 1 m out on a 0.1 kg part, which a capped drive holds. Returns the drop. */
static double drop_with_margin(scene_variant variant, int holder, double margin) {
    scene s;
    open_world(&s, variant);
    dvec out = holder == BY_WINCH ? dv(0, -1, 0) : dv(0.8, 0, 0.6);
    sn_body part = scene_cube(&s, ZERO, 0.1, 0.1), load = scene_sphere(&s, out, 0.15, 100);
    scene_join(&s, SN_WELD, part, load, ORIGIN);
    float cap =
        (float)(margin * GRAVITY * (holder == BY_BALL_MOTOR || holder == BY_SPRING ? 100 : 100.1));
    sn_joint_def def = scene_joint_def(&s, SN_BALL, SN_WORLD, part, ORIGIN);
    if (holder == BY_SLIDER_MOTOR) {
        def = scene_joint_def(&s, SN_SLIDER, SN_WORLD, part, dp_along(ZERO, dv(0, 1, 0)));
        def.linear.motor_cap = cap;
    } else if (holder == BY_WINCH) {
        def = scene_distance_def(&s, SN_WORLD, part, dv(0, 1, 0), ZERO);
        def.distance = range_of(0, 10);
        def.radial.motor_cap = cap;
    } else if (holder == BY_SPRING) {
        def.angular.spring_mode = SN_SPRING_STIFFNESS;
        def.angular.stiffness = 2e6f;
        def.angular.damping = 4e4f;
        def.angular.spring_cap = cap;
    } else {
        def.angular.motor_cap = cap;
    }
    scene_add_joint(&s, def);
    run_for(&s, 1.5);
    double drop = out.y - scene_pose(&s, load).p.y;
    close_world(&s);
    return drop;
}

/* 1% of the weight moves the load 0.11 m in 1.5 s, a little less as a lever's arm shortens. The
 * spring gathers some speed before it reaches its cap. */
static void a_cap_just_over_the_need_holds_and_one_just_under_gives(void **state) {
    for (int holder = 0; holder < HOLDERS; holder++) {
        assert_near(drop_with_margin(VARIANT(state), holder, 1.01), 0, 2 * MM);
        assert_between(drop_with_margin(VARIANT(state), holder, 0.99), 0.09, 0.14);
    }
}

static void limits_hold_a_heavy_load_on_light_links(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    crane_spec spec = crane_defaults();
    spec.margin = 0;
    spec.weight = 500;
    sn_body weight = add_crane(&s, spec);
    for (int i = 0; i < spec.links; i++) {
        sn_joint_def def = scene_get_joint(&s, s.joints[i]);
        def.twist = degrees(0, 90);
        scene_set_joint(&s, s.joints[i], def);
    }
    while (!scene_after(&s, 2)) {
        run_step(&s);
        assert_near(scene_pose(&s, weight).p.y, 0, 2 * MM);
    }
    assert_within(scene_joint_state(&s, s.joints[0]).torque.z, GRAVITY * 1.5 * 501.5, 0.005);
    close_world(&s);
}

static void a_heavy_crate_rests_on_a_light_arm(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body arm = scene_box(&s, dp_at(0.5, 0, 0), dv(1, 0.04, 0.04), 0.5);
    sn_body tray = scene_box(&s, dp_at(1.3, 0, 0), dv(0.6, 0.04, 0.6), 0.5);
    sn_joint_def def = scene_joint_def(&s, SN_HINGE, SN_WORLD, arm, dp_along(ZERO, dv(0, 0, 1)));
    def.angular.motor_cap = 10000;
    sn_joint hinge = scene_add_joint(&s, def);
    scene_join(&s, SN_WELD, arm, tray, dp_at(1, 0, 0));
    s.shape.group = 0;
    sn_body crate = scene_cube(&s, dv(1.3, 0.22, 0), 0.4, 300);
    while (!scene_after(&s, 3)) {
        run_step(&s);
        assert_vector_near(scene_pose(&s, crate).p, dv(1.3, 0.22, 0), 5 * MM);
    }
    assert_at_most(top_speed(&s), 1e-3);
    assert_within(scene_joint_state(&s, hinge).torque.z, GRAVITY * (0.25 + 300.5 * 1.3), 0.01);
    close_world(&s);
}

#define SPOKES 2000

static void hang_hub(scene_variant variant, double hub_mass, double gap) {
    scene s;
    open_world(&s, variant);
    sn_body hub = scene_cylinder(&s, dp_along(ZERO, dv(0, 1, 0)), 0.1, 20, hub_mass);
    sn_joint top = scene_join(&s, SN_POINT, SN_WORLD, hub, dp_at(0, 1, 0));
    for (int i = 0; i < SPOKES; i++) {
        dpose at = dp_at(20 * cos(2 * PI * i / SPOKES), 0, 20 * sin(2 * PI * i / SPOKES));
        sn_body spoke = scene_lump(&s, dp_mul(at, dp_at(0, -0.2, 0)), 0.1, dv(1e-3, 1e-3, 1e-3));
        scene_join(&s, i % 2 ? SN_POINT : SN_WELD, hub, spoke, at);
    }
    run_for(&s, 0.25);
    assert_at_most(scene_worst_strain(&s).gap, gap);
    assert_within(scene_joint_state(&s, top).force.y, (hub_mass + 0.1 * SPOKES) * GRAVITY, 0.01);
    sn_stats stats;
    assert_ok(sn_world_stats(s.world, &stats, sizeof stats));
    assert_int_equal(stats.degraded_joints, 0);
    close_world(&s);
}

static void a_light_hub_carries_thousands_of_joints(void **state) {
    hang_hub(VARIANT(state), 1, 0.1 * MM);
}

static void a_heavy_hub_carries_thousands_of_joints(void **state) {
    hang_hub(VARIANT(state), 500, 1 * MM);
}

static void joints_work_the_same_far_from_the_origin(void **state) {
    const double offsets[] = {0, 1e3, 1e4, 1e5, 1e6, 0.99 * SN_MAX_DISTANCE};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        scene_variant variant = VARIANT(state);
        variant.origin = dv(offsets[i] + 0.123, -offsets[i] - 0.456, offsets[i] + 0.789);
        scene s;
        open_world(&s, variant);
        double start = 5 * DEGREE;
        sn_body rod = scene_link(&s, ZERO, dv(sin(start), -cos(start), 0), 0.002, 1);
        scene_join(&s, SN_HINGE, SN_WORLD, rod, dp_along(ZERO, dv(0, 0, 1)));
        sn_joint_def slider = slider_def(&s, SN_WORLD, dv(2, 0, 0), dv(1, 0, 0), 1);
        slider.linear.velocity.x = 0.01f;
        slider.linear.motor_cap = 100;
        scene_add_joint(&s, slider);
        scene_timer timer = {0};
        while (!scene_after(&s, 10)) {
            run_step(&s);
            scene_timer_sample(&timer, s.time, scene_pose(&s, rod).p.x);
        }
        double period = 2 * PI * sqrt(2 / (3 * GRAVITY)) * (1 + start * start / 16);
        assert_within(scene_timer_period(&timer), period, 0.005);
        assert_vector_near(scene_pose(&s, slider.b).p, dv(2.1, 0, 0), 0.5 * MM);
        close_world(&s);
    }
}

static void beads_on_rods_swing_a_heavy_weight(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body last = SN_WORLD;
    for (int i = 1; i <= 20; i++) {
        sn_body bead = scene_sphere(&s, dv(0.1 * i, 0, 0), 0.02, i < 20 ? 0.05 : 50);
        scene_add_joint(
            &s, scene_distance_def(&s, last, bead, dv(0.1 * (i - 1), 0, 0), dv(0.1 * i, 0, 0)));
        last = bead;
    }
    while (!scene_after(&s, 3)) {
        run_step(&s);
        assert_at_most(scene_total_gap(&s), 0.001 * 2);
        assert_at_most(scene_energy(&s), 0.001 * 50 * GRAVITY * 2);
    }
    close_world(&s);
}

/* Far too many loops to factor, but a tree of the welds holds the same lump. */
static void a_lump_welded_in_all_directions_stays_rigid(void **state) {
    enum { SIDE = 6, COUNT = SIDE * SIDE * SIDE };
    scene s;
    open_world(&s, VARIANT(state));
    for (int i = 0; i < COUNT; i++) {
        int x = i % SIDE, y = i / SIDE % SIDE, z = i / (SIDE * SIDE);
        sn_body block = scene_cube(&s, dv(0.3 * x, 0.3 * y, 0.3 * z), 0.3, i % 5 ? 2 : 50);
        dpose at = scene_pose(&s, block);
        if (i == 0) scene_join(&s, SN_WELD, SN_WORLD, block, at);
        if (x) scene_join(&s, SN_WELD, s.bodies[i - 1], block, at);
        if (y) scene_join(&s, SN_WELD, s.bodies[i - SIDE], block, at);
        if (z) scene_join(&s, SN_WELD, s.bodies[i - SIDE * SIDE], block, at);
    }
    run_for(&s, 0.25);
    assert_vector_near(scene_pose(&s, s.bodies[COUNT - 1]).p, dv(1.5, 1.5, 1.5), 0.1 * MM);
    close_world(&s);
}

/* Neither the hinge nor the floor can give. The force is then vast, but it must not run away. */
static void a_door_hung_into_the_floor_bears_a_steady_force(void **state) {
    scene s;
    open_contact_world(&s, VARIANT(state), 0.5);
    add_ground(&s, GROUND_BOX, ORIGIN, 10, 10);
    sn_body door = scene_box(&s, dp_at(0.5, 0.95, 0), dv(1, 2, 0.05), 20);
    sn_joint hinge = scene_join(&s, SN_HINGE, SN_WORLD, door, dp_along(dv(0, 1, 0), dv(0, 1, 0)));
    while (!scene_after(&s, 1)) {
        run_step(&s);
        sn_joint_state held;
        assert_ok(sn_joint_states(s.world, &hinge, 1, &held, sizeof held));
        /* Four corners, 500 times as deep as where each bears a million weights. */
        assert_at_most(fabsf(held.force.y), 4 * 500 * 1e6 * 20 * GRAVITY);
        assert_at_most(held.linear_error, 0.1 * MM);
    }
    assert_at_most(top_speed(&s), 0.001);
    close_world(&s);
}

static void a_floor_stops_even_an_uncapped_motor(void **state) {
    scene s;
    open_contact_world(&s, VARIANT(state), 0.5);
    add_ground(&s, GROUND_BOX, ORIGIN, 10, 10);
    sn_joint_def ram = slider_def(&s, SN_WORLD, dv(0, 0.3, 0), dv(0, -1, 0), 1);
    ram.linear.velocity.x = 1;
    ram.linear.motor_cap = INFINITY;
    scene_add_joint(&s, ram);
    run_for(&s, 2);
    assert_near(scene_center(&s, ram.b).y, 0.1, 2 * MM);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_EXACT(a_welded_beam_stays_level_and_reports_its_loads),
        TEST_ON_EXACT(a_chain_keeps_its_length_under_any_weight),
        TEST_ON_EXACT(a_swinging_weight_pulls_twice_its_weight),
        TEST_ON_EXACT(a_loop_of_redundant_hinges_swings_true),
        TEST_ON_EXACT(doubled_joints_share_a_load),
        TEST_ON_EXACT(beads_on_rods_swing_a_heavy_weight),
        TEST_ON(a_lump_welded_in_all_directions_stays_rigid, auto),
        TEST_ON_EXACT(a_cap_just_over_the_need_holds_and_one_just_under_gives),
        TEST_ON_EXACT(limits_hold_a_heavy_load_on_light_links),
        TEST_ON_EXACT(a_heavy_crate_rests_on_a_light_arm),
        TEST_ON_EXACT(a_door_hung_into_the_floor_bears_a_steady_force),
        TEST_ON_EXACT(a_floor_stops_even_an_uncapped_motor),
        TEST_ON(a_light_hub_carries_thousands_of_joints, auto),
        TEST_ON(a_heavy_hub_carries_thousands_of_joints, wide),
        TEST_ON_BOTH(joints_work_the_same_far_from_the_origin),
    };
    return RUN_TESTS(tests, argc, argv);
}
