/* What joints report, when they break, and what edits do to them. */
#include "support/happenings.h"

static dvec force_of(const scene *s, sn_joint joint) {
    return dv_from(scene_joint_state(s, joint).force);
}

static dvec torque_of(const scene *s, sn_joint joint) {
    return dv_from(scene_joint_state(s, joint).torque);
}

enum { LOWER_STOP, UPPER_STOP, MOTOR, SPRING, MOTOR_AND_STOP, ROPE, SUPPORTS };

/* 10 kg hangs from a 10 kg base that is welded to the world. */
static void add_support(scene *s, int kind) {
    dvec top = dv(kind, 0, 0), at = dv(kind, -1, 0);
    sn_body base = scene_cube(s, top, 0.3, 10);
    scene_join(s, SN_WELD, SN_WORLD, base, dp_at(kind, 0, 0));
    sn_joint_def def = slider_def(s, base, at, dv(0, kind == UPPER_STOP ? -1 : 1, 0), 10);
    if (kind == LOWER_STOP || kind == MOTOR_AND_STOP) def.x = range_of(0, 1);
    if (kind == UPPER_STOP) def.x = range_of(-1, 0);
    if (kind == MOTOR) def.linear.motor_cap = 200;
    if (kind == SPRING) def.linear.spring_cap = INFINITY;
    if (kind == MOTOR_AND_STOP) {
        def.linear.velocity.x = 1;
        def.linear.motor_cap = 40;
    }
    if (kind == ROPE) {
        def = scene_distance_def(s, base, def.b, top, at);
        def.distance.lower = 0;
    }
    scene_add_joint(s, def);
}

static void check_supports(const scene *s) {
    double weight = 10 * GRAVITY;
    for (int kind = 0; kind < SUPPORTS; kind++) {
        assert_vector_near(force_of(s, s->joints[2 * kind]), dv(0, 2 * weight, 0), 0.01 * weight);
        assert_vector_near(force_of(s, s->joints[2 * kind + 1]), dv(0, weight, 0), 0.005 * weight);
        sn_joint_state state = scene_joint_state(s, s->joints[2 * kind + 1]);
        double motor = kind == MOTOR ? weight : kind == MOTOR_AND_STOP ? 40 : 0;
        assert_near(state.motor[SN_LINEAR].x, motor, 0.005 * weight);
        assert_near(state.spring[SN_LINEAR].x, kind == SPRING ? weight : 0, 0.005 * weight);
        uint32_t limits = kind == MOTOR || kind == SPRING ? 0 : SN_LIMIT_X;
        assert_int_equal(state.limits, kind == ROPE ? SN_LIMIT_DISTANCE : limits);
    }
}

static void every_kind_of_support_reports_the_whole_load(void **state) {
    const scene_variant timings[] = {
        {.rate = 60}, {.rate = 30, .substeps = 2}, {.rate = 144, .substeps = 7}};
    for (size_t i = 0; i < COUNT_OF(timings); i++) {
        scene_variant variant = timings[i];
        variant.solver = VARIANT(state).solver;
        variant.turn = dv(0.3 * (double)i, 0, (double)i);
        variant.sleep = true;
        scene s;
        open_world(&s, variant);
        for (int kind = 0; kind < SUPPORTS; kind++) add_support(&s, kind);
        run_for(&s, 0.45);
        check_supports(&s);
        run_for(&s, 1.5);
        assert_false(is_awake(&s, s.bodies[0]));
        check_supports(&s);
        close_world(&s);
    }
}

/* Over a step, the joint's mean force and gravity must account for the change of momentum. */
static void a_swinging_joint_reports_the_force_that_moved_its_body(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body rod = add_rod(&s, ORIGIN);
    sn_joint joint = scene_join(&s, SN_HINGE, SN_WORLD, rod, dp_along(ZERO, dv(0, 0.6, 0.8)));
    for (dvec before = ZERO; !scene_after(&s, 2);) {
        run_step(&s);
        dvec now = scene_velocity(&s, rod);
        assert_vector_near(force_of(&s, joint),
                           dv_step(dv(0, GRAVITY, 0), dv_sub(now, before), 1 / s.dt), 0.05);
        before = now;
    }
    close_world(&s);
}

static uint32_t breaks(const scene *s, sn_joint joint) {
    sn_events events;
    assert_ok(sn_world_events(s->world, &events, sizeof events));
    uint32_t count = 0;
    for (uint32_t i = 0; i < events.joints_broken_count; i++)
        count += events.joints_broken[i].id == joint.id;
    return count;
}

static void a_joint_breaks_once_when_its_force_is_reached(void **state) {
    for (int rate = 30; rate <= 120; rate *= 2) {
        scene_variant variant = VARIANT(state);
        variant.rate = rate;
        scene s;
        open_world(&s, variant);
        sn_body load = scene_cube(&s, dv(0, -0.5, 0), 0.2, 10);
        sn_joint_def def = scene_joint_def(&s, SN_POINT, SN_WORLD, load, ORIGIN);
        def.break_force = 150;
        sn_joint joint = scene_add_joint(&s, def);
        uint32_t count = 0;
        while (!scene_after(&s, 6)) {
            scene_push(&s, load, dv(0, -10 * (s.time + s.dt / 2), 0), ZERO);
            run_step(&s);
            if (breaks(&s, joint)) assert_near(s.time, (150 - 10 * GRAVITY) / 10, 2 * s.dt);
            count += breaks(&s, joint);
        }
        assert_int_equal(count, 1);
        assert_int_equal(scene_joint_state(&s, joint).flags, SN_JOINT_OFF);
        assert_at_most(scene_velocity(&s, load).y, -0.7 * GRAVITY);
        close_world(&s);
    }
}

static void a_start_up_spike_does_not_break_a_weld(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    for (int i = 0; i < 2; i++) {
        sn_body beam = scene_box(&s, dp_at(1, 0, i), dv(2, 0.1, 0.1), 10);
        sn_joint_def def = scene_joint_def(&s, SN_WELD, SN_WORLD, beam, dp_at(0, 0, i));
        def.break_torque = i ? 110 : 90;
        scene_add_joint(&s, def);
    }
    run_for(&s, 2 * s.dt);
    assert_int_equal(scene_joint_state(&s, s.joints[0]).flags, SN_JOINT_OFF);
    run_for(&s, 2);
    assert_int_equal(scene_joint_state(&s, s.joints[1]).flags, 0);
    assert_vector_near(torque_of(&s, s.joints[1]), dv(0, 0, 10 * GRAVITY), 0.5);
    close_world(&s);
}

static void destroying_a_link_drops_what_hung_from_it(void **state) {
    scene_variant variant = VARIANT(state);
    variant.sleep = true;
    scene s;
    open_world(&s, variant);
    chain_spec spec = chain_defaults();
    spec.links = 4;
    spec.link_mass = spec.weight = 1;
    add_chain(&s, spec);
    run_for(&s, 2);
    assert_false(is_awake(&s, s.bodies[4]));
    assert_within(force_of(&s, s.joints[0]).y, 5 * GRAVITY, 0.005);

    assert_ok(sn_body_destroy(s.world, s.bodies[2]));
    assert_int_equal(sn_joint_destroy(s.world, s.joints[2]), SN_STALE_HANDLE);
    assert_int_equal(sn_joint_destroy(s.world, s.joints[3]), SN_STALE_HANDLE);
    s.error[0] = 0;
    run_for(&s, 1);
    for (int i = 3; i < 5; i++) assert_within(scene_velocity(&s, s.bodies[i]).y, -GRAVITY, 0.005);
    assert_within(force_of(&s, s.joints[0]).y, 2 * GRAVITY, 0.005);
    close_world(&s);
}

static void adding_a_shape_loads_a_weld_without_moving_it(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body rod = scene_box(&s, dp_at(0.5, 0, 0), dv(1, 0.04, 0.04), 1);
    sn_joint weld = scene_join(&s, SN_WELD, SN_WORLD, rod, ORIGIN);
    run_for(&s, 0.5);
    assert_within(force_of(&s, weld).y, GRAVITY, 0.01);
    assert_within(torque_of(&s, weld).z, 0.5 * GRAVITY, 0.01);
    dvec before = scene_pose(&s, rod).p;
    s.shape.frame.p.x = 0.5f;
    s.shape.radius = 0.05f;
    scene_shape(&s, rod, 1);
    while (!scene_after(&s, 1)) {
        run_step(&s);
        assert_vector_near(scene_pose(&s, rod).p, before, 0.1 * MM);
    }
    assert_within(force_of(&s, weld).y, 2 * GRAVITY, 0.01);
    assert_within(torque_of(&s, weld).z, 1.5 * GRAVITY, 0.01);
    close_world(&s);
}

static void moving_the_centre_of_mass_keeps_the_points_velocities(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body body = scene_lump(&s, ORIGIN, 1, dv(1, 1, 1));
    scene_set_motion(&s, body, ZERO, dv(0, 0, 2));
    sn_body_def def;
    assert_ok(sn_body_get(s.world, body, &def, sizeof def));
    def.mass.center.x = 0.25f;
    assert_ok(sn_body_set(s.world, body, &def));
    assert_vector_near(scene_pose(&s, body).p, ZERO, 1e-7);
    run_for(&s, 1);
    assert_vector_near(scene_velocity(&s, body), dv(0, 0.5, 0), 1e-6);
    assert_vector_near(scene_center(&s, body), dv(0.25, 0.5, 0), 0.1 * MM);
    close_world(&s);
}

static void pause(scene *s, float dt) {
    for (int i = 0; i < 100; i++) assert_ok(sn_world_step(s->world, dt));
    for (int i = 0; i < s->joint_count; i++) {
        assert_at_most(dv_length(force_of(s, s->joints[i])), 40);
        assert_int_equal(scene_joint_state(s, s->joints[i]).flags, 0);
    }
}

static uint64_t run_with_pauses(scene_variant variant, bool pauses, float dt) {
    scene s;
    open_world(&s, variant);
    add_one_of_each(&s);
    while (s.steps < 60) {
        if (pauses && s.steps % 30 == 0) pause(&s, dt);
        run_step(&s);
        if (s.steps > 20) assert_at_most(top_speed(&s), 1e-3);
    }
    uint64_t hash = sn_world_hash(s.world);
    close_world(&s);
    return hash;
}

static void steps_of_no_length_change_nothing(void **state) {
    assert_true(run_with_pauses(VARIANT(state), true, 0) ==
                run_with_pauses(VARIANT(state), false, 0));
}

static void tiny_steps_give_no_kick(void **state) {
    run_with_pauses(VARIANT(state), true, 1e-9f);
    run_with_pauses(VARIANT(state), true, 2e-5f);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_ALL(every_kind_of_support_reports_the_whole_load),
        TEST_ON_ALL(a_swinging_joint_reports_the_force_that_moved_its_body),
        TEST_ON_ALL(a_joint_breaks_once_when_its_force_is_reached),
        TEST_ON_ALL(a_start_up_spike_does_not_break_a_weld),
        TEST_ON_ALL(destroying_a_link_drops_what_hung_from_it),
        TEST_ON_EXACT(adding_a_shape_loads_a_weld_without_moving_it),
        TEST_ON(moving_the_centre_of_mass_keeps_the_points_velocities, auto),
        TEST_ON_ALL(steps_of_no_length_change_nothing),
        TEST_ON_ALL(tiny_steps_give_no_kick),
    };
    return RUN_TESTS(tests, argc, argv);
}
