/* Holding joints together must not change the physics. */
#include "support/rigs.h"

static void a_pendulum_keeps_swinging(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    scene_join(&s, SN_POINT, SN_WORLD, add_rod(&s, ORIGIN), ORIGIN);
    while (!scene_after(&s, 20)) {
        run_step(&s);
        assert_at_most(scene_energy(&s), 0.001 * ROD_TORQUE);
    }
    assert_at_least(scene_energy(&s), -0.1 * ROD_TORQUE);
    close_world(&s);
}

static void a_chaotic_pendulum_gains_no_energy(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body last = SN_WORLD;
    for (int i = 0; i < 3; i++) {
        dpose end = dp_at(i * ROD_LENGTH, 0, 0);
        sn_body rod = add_rod(&s, end);
        scene_join(&s, SN_HINGE, last, rod, dp_along(end.p, dv(0, 0.3 * i, 1)));
        last = rod;
    }
    while (!scene_after(&s, 20)) {
        run_step(&s);
        assert_at_most(scene_energy(&s), 0.001 * 9 * ROD_TORQUE);
    }
    close_world(&s);
}

/* A disc whose centre is `offset` from its fixed axle and whose face is tilted against it. */
static double spin_kept(scene_variant variant, double spin, double offset, double tilt) {
    scene s;
    open_weightless(&s, variant);
    dpose pose = {dv(0, offset, 0), dq_about(dv(0, tilt, 0))};
    sn_body disc = scene_cylinder(&s, pose, 0.04, 0.2, 5);
    sn_joint axle = scene_join(&s, SN_HINGE, SN_WORLD, disc, ORIGIN);
    scene_set_motion(&s, disc, dv(0, 0, spin * offset), dv(spin, 0, 0));
    while (!scene_after(&s, 10)) {
        run_step(&s);
        assert_at_most(scene_joint_strain(&s, axle).gap, 0.5 * MM);
        assert_at_most(scene_joint_strain(&s, axle).swing, 0.1 * DEGREE);
    }
    double kept = scene_spin(&s, disc).x / spin;
    close_world(&s);
    return kept;
}

static void a_balanced_rotor_keeps_spinning(void **state) {
    assert_near(spin_kept(VARIANT(state), 100, 0, 0), 1, 0.001);
}

static void an_unbalanced_rotor_keeps_spinning(void **state) {
    assert_between(spin_kept(VARIANT(state), 30, 0.1, 0), 0.95, 1.001);
    assert_between(spin_kept(VARIANT(state), 30, 0, 20 * DEGREE), 0.95, 1.001);
    assert_between(spin_kept(VARIANT(state), 10, 0.5, 45 * DEGREE), 0.95, 1.001);
}

/* The ball's tiny inertia is stiffened by its own centripetal force, which must not brake it. */
static void a_ball_whirled_on_a_long_arm_keeps_its_speed(void **state) {
    const double spins[] = {30, 80};
    for (size_t i = 0; i < 2; i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        sn_body ball = scene_sphere(&s, dv(1, 0, 0), 0.05, 1);
        scene_join(&s, SN_POINT, SN_WORLD, ball, ORIGIN);
        scene_set_motion(&s, ball, dv(0, spins[i], 0), dv(0, 0, spins[i]));
        run_for(&s, 5);
        assert_between(dv_length(scene_velocity(&s, ball)) / spins[i], 0.97, 1.001);
        close_world(&s);
    }
}

static void spin_rigidly(scene *s, dvec velocity, dvec spin) {
    dvec center = scene_sum(s).center;
    for (int i = 0; i < s->body_count; i++) {
        dvec lever = dv_sub(scene_center(s, s->bodies[i]), center);
        scene_set_motion(s, s->bodies[i], dv_add(velocity, dv_cross(spin, lever)), spin);
    }
}

/* A T spun near its middle axis turns itself over, again and again. */
static void a_welded_body_tumbles_without_losing_its_spin(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body bar = scene_box(&s, ORIGIN, dv(0.06, 0.6, 0.06), 2);
    sn_body stem = scene_box(&s, dp_at(0.18, 0, 0), dv(0.3, 0.06, 0.06), 1);
    scene_join(&s, SN_WELD, bar, stem, dp_at(0.03, 0, 0));
    spin_rigidly(&s, ZERO, dv(10, 0.1, 0));
    scene_totals start = scene_sum(&s);
    double least_alignment = 1;
    while (!scene_after(&s, 10)) {
        run_step(&s);
        scene_totals now = scene_sum(&s);
        assert_between(now.kinetic / start.kinetic, 0.95, 1.002);
        assert_vector_near(now.angular_momentum, start.angular_momentum,
                           0.02 * dv_length(start.angular_momentum));
        least_alignment = fmin(least_alignment, dq_rotate(scene_pose(&s, stem).q, dv(1, 0, 0)).x);
    }
    assert_at_most(least_alignment, -0.9);
    close_world(&s);
}

/* Rods and blades on a pivot at their centres, on which nothing does work. */
static void a_slender_body_that_tumbles_fast_gains_no_energy(void **state) {
    const double widths[] = {0.011, 0.03, 0.1}, twists[] = {150, 400, 1500};
    for (size_t i = 0; i < COUNT_OF(widths) * COUNT_OF(twists); i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        double twist = twists[i / COUNT_OF(widths)];
        sn_body body = scene_box(&s, ORIGIN, dv(0.01, 0.2, widths[i % COUNT_OF(widths)]), 1);
        scene_join(&s, SN_POINT, SN_WORLD, body, ORIGIN);
        scene_set_motion(&s, body, dv(0, 0, 0), dv(0.2 * twist, twist, -0.15 * twist));
        double energy = scene_energy(&s);
        while (!scene_after(&s, 0.5)) {
            run_step(&s);
            assert_at_most(scene_energy(&s), 1.03 * energy);
        }
        close_world(&s);
    }
}

static void assert_keeps_energy(scene *s, double seconds) {
    double energy = scene_energy(s);
    while (!scene_after(s, seconds)) {
        run_step(s);
        assert_within(scene_energy(s), energy, 0.01);
    }
}

/* Without friction, a nutation neither grows nor takes anything from the spin. */
static void a_nudged_gyroscope_keeps_its_spin_and_its_axis(void **state) {
    const double spins[] = {200, 400}, nudge = 1;
    for (size_t i = 0; i < COUNT_OF(spins); i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        sn_body outer = scene_cube(&s, ZERO, 0.2, 0.2), inner = scene_cube(&s, ZERO, 0.2, 0.2);
        sn_body rotor = scene_cylinder(&s, ORIGIN, 0.04, 0.15, 2);
        scene_join(&s, SN_HINGE, SN_WORLD, outer, dp_along(ZERO, dv(0, 1, 0)));
        scene_join(&s, SN_HINGE, outer, inner, dp_along(ZERO, dv(0, 0, 1)));
        scene_join(&s, SN_HINGE, inner, rotor, ORIGIN);
        assert_ok(sn_body_set_exception(s.world, outer, rotor, 1));
        scene_set_motion(&s, outer, ZERO, dv(0, nudge, 0));
        scene_set_motion(&s, inner, ZERO, dv(0, nudge, 0));
        scene_set_motion(&s, rotor, ZERO, dv(spins[i], nudge, 0));
        assert_keeps_energy(&s, 2);
        assert_at_most(dv_length(scene_spin(&s, inner)), 1.5 * nudge);
        close_world(&s);
    }
}

static void a_blade_that_is_askew_on_its_hinge_keeps_its_energy(void **state) {
    const double tilts[] = {6 * DEGREE, 84 * DEGREE};
    for (size_t i = 0; i < COUNT_OF(tilts); i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        dvec axis = dv(sin(tilts[i]), cos(tilts[i]), 0);
        sn_body blade = scene_box(&s, ORIGIN, dv(0.8, 0.006, 0.06), 1);
        scene_join(&s, SN_HINGE, SN_WORLD, blade, dp_along(ZERO, axis));
        scene_set_motion(&s, blade, ZERO, dv_scale(axis, 400));
        assert_keeps_energy(&s, 0.5);
        close_world(&s);
    }
}

static void a_blade_on_a_floating_body_keeps_its_energy(void **state) {
    const double masses[] = {0.5, 2, 20};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        sn_body hull = scene_box(&s, ORIGIN, dv(0.4, 0.3, 0.5), masses[i]);
        sn_body blade = scene_box(&s, ORIGIN, dv(0.8, 0.01, 0.08), 1);
        scene_join(&s, SN_HINGE, hull, blade, dp_along(ZERO, dv(0, 1, 0)));
        scene_set_motion(&s, hull, ZERO, dv(1, 0, 2));
        scene_set_motion(&s, blade, ZERO, dv(1, 400, 2));
        assert_keeps_energy(&s, 0.5);
        close_world(&s);
    }
}

/* A motor, a spring and a limit work on a free mechanism from within. */
/* With no budget these turn by radians in a substep. They may lose power, but not gain it. */
static void a_fast_blade_on_a_light_floating_body_gains_no_energy(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        sn_world_def def;
        assert_ok(sn_world_get(s.world, &def, sizeof def));
        def.budget = 0;
        assert_ok(sn_world_set(s.world, &def));
        sn_body hull = scene_box(&s, ORIGIN, dv(0.4, 0.3, 0.5), random_between(&seed, 0.1f, 2));
        sn_body blade = scene_box(&s, ORIGIN, dv(0.8, 0.02, 0.06), 1);
        dvec axis = dv_unit(dv(random_between(&seed, 0, 2), 1, 0));
        scene_join(&s, SN_HINGE, hull, blade, dp_along(ZERO, axis));
        scene_set_motion(&s, blade, ZERO, dv_scale(axis, 150 + 40 * i));
        double energy = scene_energy(&s);
        while (!scene_after(&s, 1)) {
            run_step(&s);
            assert_at_most(scene_energy(&s), 1.1 * energy);
        }
        close_world(&s);
    }
}

static void momentum_is_kept_whatever_the_joints_do(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    const int32_t presets[] = {SN_HINGE, SN_SLIDER, SN_BALL, SN_DRIVE};
    sn_body last = scene_cube(&s, ZERO, 0.3, 3);
    for (int i = 0; i < 4; i++) {
        sn_body box =
            scene_box(&s, dp_at(0.4 * (i + 1), 0.1 * i, 0), dv(0.3, 0.2, 0.25), 1 + i % 2);
        dpose at = dp_along(dv(0.4 * i + 0.2, 0.1 * i, 0.05), dv(1, i, 2 - i));
        sn_joint_def def = scene_joint_def(&s, presets[i], last, box, at);
        def.angular.velocity.x = 2;
        def.angular.motor_cap = 0.5f;
        def.linear.target.x = 0.2f;
        def.linear.spring = (sn_softness){2, 0.5f};
        def.linear.spring_cap = 20;
        if (presets[i] == SN_BALL) def.swing_y = def.swing_z = def.twist = degrees(-30, 30);
        scene_add_joint(&s, def);
        last = box;
    }
    spin_rigidly(&s, dv(0.2, -0.1, 0.3), dv(0.5, 1, 1.5));
    scene_totals start = scene_sum(&s);
    while (!scene_after(&s, 5)) {
        run_step(&s);
        scene_totals now = scene_sum(&s);
        assert_vector_near(now.momentum, start.momentum, 1e-4 * dv_length(start.momentum));
        assert_vector_near(now.angular_momentum, start.angular_momentum,
                           0.01 * dv_length(start.angular_momentum));
    }
    close_world(&s);
}

/* The force is on the needle's axis, so it has no moment about that, however the needle turns. */
static void a_force_on_a_turning_needle_does_not_twist_it(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body needle = scene_box(&s, ORIGIN, dv(1, 0.005, 0.005), 0.2);
    scene_join(&s, SN_POINT, SN_WORLD, needle, ORIGIN);
    scene_set_motion(&s, needle, ZERO, dv(0, 10, 0));
    while (!scene_after(&s, 1)) {
        dvec tip = dp_mul(scene_pose(&s, needle), dp_at(0.5, 0, 0)).p;
        sn_body_apply_force_at(s.world, needle, scene_direction(&s, dv(0, 0.2, 0)),
                               scene_point(&s, tip));
        run_step(&s);
        dvec length = dp_mul(scene_pose(&s, needle), dp_at(1, 0, 0)).p;
        assert_near(dv_dot(scene_spin(&s, needle), length), 0, 0.5);
    }
    close_world(&s);
}

static void shake_by_step_length(scene *s, double speed) {
    run_for(s, 1);
    uint64_t seed = 5;
    for (int i = 0; i < 200; i++) {
        assert_ok(sn_world_step(s->world, random_between(&seed, 1.0f / 240, 1.0f / 30)));
        assert_at_most(top_speed(s), speed);
    }
    close_world(s);
}

static void a_changing_step_length_shakes_no_joint(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    add_one_of_each(&s);
    shake_by_step_length(&s, 0.01);
}

static void a_changing_step_length_shakes_no_heavy_load(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    add_chain(&s, chain_defaults());
    add_crane(&s, crane_defaults());
    shake_by_step_length(&s, 0.001);
}

static void build_swinging_arm(scene *s) {
    chain_spec chain = chain_defaults();
    chain.links = 5;
    chain.link_length = 0.3;
    chain.link_mass = 1;
    chain.weight = s->variant.load;
    chain.direction = dv(1, -1, 0.3);
    add_chain(s, chain);
    crane_spec crane = crane_defaults();
    crane.weight = s->variant.load;
    crane.margin = 0.8;
    add_crane(s, crane);
}

/* How far apart any body of the two variants is after a second. */
static double divergence(scene_variant first, scene_variant second) {
    const scene_def def = {.name = "arm", .build = build_swinging_arm};
    scene a, b;
    assert_true(scene_open(&a, &def, &first));
    assert_true(scene_open(&b, &def, &second));
    run_for(&a, 1);
    run_for(&b, 1);
    double distance = 0;
    for (int i = 0; i < a.body_count; i++)
        distance = worse(distance,
                         dv_distance(scene_pose(&a, a.bodies[i]).p, scene_pose(&b, b.bodies[i]).p));
    close_world(&a);
    close_world(&b);
    return distance;
}

static void the_unit_of_mass_does_not_matter(void **state) {
    const double units[] = {1e-5, 0.37, 1e7};
    scene_variant plain = VARIANT(state);
    plain.load = plain.solver == SN_SOLVER_WIDE ? 2 : 200;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        scene_variant scaled = plain;
        scaled.mass = units[i];
        assert_at_most(divergence(plain, scaled), 0.1 * MM);
    }
}

static void the_order_of_creation_does_not_matter(void **state) {
    scene_variant forward = VARIANT(state);
    forward.load = 200;
    scene_variant backward = forward;
    backward.reversed = true;
    assert_at_most(divergence(forward, backward), 0.1 * MM);
}

enum { SOFT_LOCK, SOFT_LIMIT, HERTZ_SPRING, STIFFNESS_SPRING, SOFT_KINDS };

#define SOFT_HERTZ 3
#define SOFT_OMEGA (2 * PI * SOFT_HERTZ)

static sn_joint add_soft_slider(scene *s, int kind, double mass, float ratio) {
    sn_joint_def def = slider_def(s, SN_WORLD, dv(s->body_count, 0, 0), dv(0, 1, 0), mass);
    sn_softness softness = {SOFT_HERTZ, ratio};
    if (kind == SOFT_LOCK || kind == SOFT_LIMIT) {
        def.x = range_of(0, kind == SOFT_LOCK ? 0 : 1);
        def.linear_softness = softness;
    } else {
        def.linear.spring_mode = kind == HERTZ_SPRING ? SN_SPRING_HERTZ : SN_SPRING_STIFFNESS;
        def.linear.spring = softness;
        def.linear.stiffness = (float)(mass * SOFT_OMEGA * SOFT_OMEGA);
        def.linear.damping = (float)(2 * ratio * mass * SOFT_OMEGA);
        def.linear.spring_cap = INFINITY;
    }
    return scene_add_joint(s, def);
}

static void soft_joints_sag_and_ring_as_asked(void **state) {
    double sag = GRAVITY / (SOFT_OMEGA * SOFT_OMEGA);
    for (int kind = 0; kind < SOFT_KINDS; kind++) {
        scene s;
        open_world(&s, VARIANT(state));
        sn_joint damped = add_soft_slider(&s, kind, 7, 1),
                 ringing = add_soft_slider(&s, kind, 0.2, 0.05f);
        scene_timer timer = {0};
        while (!scene_after(&s, 1.5)) {
            run_step(&s);
            scene_timer_sample(&timer, s.time, scene_joint_pose(&s, ringing).p.x + sag);
        }
        assert_within(scene_joint_pose(&s, damped).p.x, -sag, 0.01);
        assert_within(scene_timer_period(&timer), 1.0 / SOFT_HERTZ, 0.02);
        close_world(&s);
    }
}

/* Hertz sets the stiffness from the joint's own two bodies, so what hangs from them stretches it.
 */
static void a_soft_joint_stays_soft_inside_a_rigid_mechanism(void **state) {
    for (int kind = 0; kind < SOFT_KINDS; kind++) {
        scene s;
        open_world(&s, VARIANT(state));
        sn_joint soft = add_soft_slider(&s, kind, 1, 2);
        scene_join(&s, SN_POINT, s.bodies[0], scene_cube(&s, dv(0, -0.4, 0), 0.2, 4),
                   dp_at(0, -0.2, 0));
        run_for(&s, 2);
        assert_within(scene_joint_pose(&s, soft).p.x, -5 * GRAVITY / (SOFT_OMEGA * SOFT_OMEGA),
                      0.01);
        close_world(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_EXACT(a_pendulum_keeps_swinging),
        TEST_ON_ALL(a_chaotic_pendulum_gains_no_energy),
        TEST_ON_ALL(a_balanced_rotor_keeps_spinning),
        TEST_ON_EXACT(an_unbalanced_rotor_keeps_spinning),
        TEST_ON_EXACT(a_ball_whirled_on_a_long_arm_keeps_its_speed),
        TEST_ON_EXACT(a_welded_body_tumbles_without_losing_its_spin),
        TEST_ON_BOTH(a_slender_body_that_tumbles_fast_gains_no_energy),
        TEST_ON_EXACT(a_nudged_gyroscope_keeps_its_spin_and_its_axis),
        TEST_ON_EXACT(a_blade_that_is_askew_on_its_hinge_keeps_its_energy),
        TEST_ON_EXACT(a_blade_on_a_floating_body_keeps_its_energy),
        TEST_ON(a_fast_blade_on_a_light_floating_body_gains_no_energy, direct),
        TEST_ON_ALL(momentum_is_kept_whatever_the_joints_do),
        TEST_ON_BOTH(a_force_on_a_turning_needle_does_not_twist_it),
        TEST_ON_ALL(a_changing_step_length_shakes_no_joint),
        TEST_ON_EXACT(a_changing_step_length_shakes_no_heavy_load),
        TEST_ON_ALL(the_unit_of_mass_does_not_matter),
        TEST_ON_EXACT(the_order_of_creation_does_not_matter),
        TEST_ON_ALL(soft_joints_sag_and_ring_as_asked),
        TEST_ON_ALL(a_soft_joint_stays_soft_inside_a_rigid_mechanism),
    };
    return RUN_TESTS(tests, argc, argv);
}
