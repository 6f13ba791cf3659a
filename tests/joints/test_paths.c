/* Choosing between the wide and the direct solver, and what neither may do. */
#include "support/rigs.h"

#include <stdlib.h>
#include <string.h>

static sn_stats stats_of(const scene *s) {
    sn_stats stats;
    assert_ok(sn_world_stats(s->world, &stats, sizeof stats));
    return stats;
}

static void force_solver(scene *s, uint32_t solver) {
    sn_world_def def;
    assert_ok(sn_world_get(s->world, &def, sizeof def));
    def.solver = solver;
    assert_ok(sn_world_set(s->world, &def));
}

/* Four joints between equal masses. */
static sn_body add_even_chain(scene *s, dvec from, dvec direction) {
    chain_spec spec = chain_defaults();
    spec.links = 3;
    spec.link_length = 0.3;
    spec.link_radius = 0.05;
    spec.link_mass = spec.weight = 1;
    spec.from = from;
    spec.direction = direction;
    return add_chain(s, spec);
}

static void the_statistics_say_which_path_ran_and_what_error_is_left(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    chain_spec spec = chain_defaults();
    spec.weight = 0.5;
    add_chain(&s, spec);
    run_for(&s, 1);
    bool wide = s.variant.solver == SN_SOLVER_WIDE;
    sn_stats stats = stats_of(&s);
    assert_int_equal(stats.wide_joints, wide ? 21 : 0);
    assert_int_equal(stats.direct_joints, wide ? 0 : 21);
    assert_int_equal(stats.direct_blocks, !wide);
    assert_int_equal(stats.factorisations > 0, !wide);
    assert_int_equal(scene_joint_state(&s, s.joints[7]).solver, s.variant.solver);
    assert_near(stats.linear_error, scene_worst_strain(&s).gap, 0.05 * stats.linear_error + 1e-6);
    close_world(&s);
}

static void one_joint_can_choose_for_its_mechanism(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    for (int i = 0; i < 2; i++) add_even_chain(&s, dv(i, 0, 0), dv(0, -1, 0));
    sn_joint_def def = scene_get_joint(&s, s.joints[2]);
    def.solver = s.variant.solver == SN_SOLVER_WIDE ? SN_SOLVER_DIRECT : SN_SOLVER_WIDE;
    scene_set_joint(&s, s.joints[2], def);
    run_step(&s);
    for (int i = 0; i < 8; i++)
        assert_int_equal(scene_joint_state(&s, s.joints[i]).solver,
                         i < 4 ? def.solver : s.variant.solver);
    close_world(&s);
}

/* Going wide, the chain sinks by its give of about a millimetre: no faster than that in a step. */
static void switching_paths_does_not_pop(void **state) {
    scene s, steady;
    open_world(&s, VARIANT(state));
    open_world(&steady, VARIANT(state));
    for (int i = 0; i < 2; i++) {
        add_even_chain(&s, dv(i, 0, 0), dv(0.3 * i, -1, 0));
        add_even_chain(&steady, dv(i, 0, 0), dv(0.3 * i, -1, 0));
    }
    while (!scene_after(&s, 2)) {
        if (s.steps % 10 == 9)
            force_solver(&s, s.steps % 20 == 9 ? SN_SOLVER_WIDE : SN_SOLVER_DIRECT);
        run_step(&s);
        run_step(&steady);
        for (int i = 0; i < s.body_count; i++) {
            assert_vector_near(scene_velocity(&s, s.bodies[i]),
                               scene_velocity(&steady, steady.bodies[i]), 1 * MM / s.dt);
            assert_vector_near(scene_pose(&s, s.bodies[i]).p,
                               scene_pose(&steady, steady.bodies[i]).p, 5 * MM);
        }
        assert_within(scene_joint_state(&s, s.joints[0]).force.y, 4 * GRAVITY, 0.2);
    }
    close_world(&s);
    close_world(&steady);
}

/* Spheres joined to their neighbours in three dimensions, whose factor would be nearly dense. */
static void add_lattice(scene *s, int side) {
    const int strides[] = {1, side, side * side};
    for (int i = 0; i < side * side * side; i++) {
        const int cell[] = {i % side, i / side % side, i / (side * side)};
        dvec at = dv(cell[0], -cell[1], cell[2]);
        sn_body body = scene_lump(s, (dpose){at, dq_identity()}, 1, dv(0.1, 0.1, 0.1));
        for (int axis = 0; axis < 3; axis++) {
            if (cell[axis] == 0 && axis != 1) continue;
            dpose between =
                dp_at(at.x - 0.5 * (axis == 0), at.y + 0.5 * (axis == 1), at.z - 0.5 * (axis == 2));
            scene_join(s, SN_POINT, cell[axis] ? s->bodies[i - strides[axis]] : SN_WORLD, body,
                       between);
        }
    }
}

static void a_mechanism_too_costly_for_the_direct_path_runs_wide(void **state) {
    (void)state;
    uint64_t memory[2];
    for (int direct = 0; direct < 2; direct++) {
        scene s;
        open_world(&s, direct ? on_direct : on_wide);
        add_lattice(&s, 11);
        run_for(&s, 0.1);
        sn_stats stats = stats_of(&s);
        assert_int_equal(stats.wide_joints, s.joint_count);
        assert_int_equal(stats.degraded_joints, direct ? s.joint_count : 0);
        assert_at_most(scene_worst_strain(&s).gap, 5 * MM);
        memory[direct] = stats.memory;
        close_world(&s);
    }
    assert_at_most((double)memory[1], 4.0 * (double)memory[0]);
}

enum { HUGE_TORQUE, CONTRADICTION, TELEPORT, ABUSES };

/* Half a second of abuse to a damped arm of three 1 kg parts, the last bodies in the scene. */
static void abuse_an_arm(scene *s, int abuse) {
    s->body.linear_damping = s->body.angular_damping = 2;
    sn_body last = SN_WORLD;
    for (int i = 0; i < 3; i++) {
        sn_body part = scene_box(s, dp_at(0.2 + 0.4 * i, 0, 10), dv(0.4, 0.1, 0.1), 1);
        sn_joint_def def =
            scene_joint_def(s, i == 1 ? SN_HINGE : SN_BALL, last, part, dp_at(0.4 * i, 0, 10));
        def.twist = degrees(-40, 40);
        if (i != 1) def.swing_y = def.swing_z = degrees(-50, 50);
        scene_add_joint(s, def);
        last = part;
    }
    sn_joint_def wrong = scene_joint_def(s, SN_WELD, SN_WORLD, last, dp_at(1, 0, 10));
    wrong.frame_a.p.x += 3;
    sn_joint contradiction =
        abuse == CONTRADICTION ? sn_joint_create(s->world, &wrong) : (sn_joint){0};
    if (abuse == TELEPORT) scene_teleport(s, last, dp_at(600, -800, 10));
    while (!scene_after(s, 0.5)) {
        if (abuse == HUGE_TORQUE) scene_push(s, last, ZERO, dv(0.48e6, 0.6e6, 0.64e6));
        run_step(s);
        assert_at_most(top_speed(s), 2 * SN_MAX_SPEED);
    }
    if (contradiction.id) assert_ok(sn_joint_destroy(s->world, contradiction));
}

static void recover_from(scene_variant variant, int abuse) {
    scene s;
    open_world(&s, variant);
    abuse_an_arm(&s, abuse);
    run_for(&s, 10);
    scene_strain strain = scene_worst_strain(&s);
    assert_at_most(strain.gap, 2 * MM);
    assert_at_most(worse(strain.swing, strain.twist), DEGREE);
    assert_at_most(top_speed(&s), 0.1);
    close_world(&s);
}

static void an_arm_recovers_from_a_million_newton_metres(void **state) {
    recover_from(VARIANT(state), HUGE_TORQUE);
}

static void an_arm_recovers_from_a_contradicting_joint(void **state) {
    recover_from(VARIANT(state), CONTRADICTION);
}

static void an_arm_recovers_from_being_torn_a_kilometre_apart(void **state) {
    recover_from(VARIANT(state), TELEPORT);
}

static void nothing_in_one_island_reaches_another(void **state) {
    sn_body_state alone[4], beside[4];
    for (int abuse = ABUSES; abuse >= 0; abuse--) {
        scene s;
        open_world(&s, VARIANT(state));
        add_even_chain(&s, ZERO, dv(1, 0, 0.2));
        if (abuse < ABUSES) abuse_an_arm(&s, abuse);
        run_for(&s, 1 - s.time);
        assert_ok(sn_body_states(s.world, s.bodies, 4, abuse < ABUSES ? beside : alone));
        if (abuse < ABUSES) assert_memory_equal(alone, beside, sizeof alone);
        close_world(&s);
    }
}

static void *counted_allocate(void *context, size_t size, size_t alignment) {
    ++*(int *)context;
    char *block = malloc(size + alignment + sizeof block);
    if (!block) return NULL;
    char *start = block + sizeof block;
    start += (alignment - (uintptr_t)start % alignment) % alignment;
    memcpy(start - sizeof block, &block, sizeof block);
    return start;
}

static void counted_release(void *context, void *memory, size_t size) {
    (void)context, (void)size;
    char *block;
    memcpy(&block, (char *)memory - sizeof block, sizeof block);
    free(block);
}

static void a_steady_step_allocates_nothing(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    int allocations = 0;
    sn_world_def def;
    assert_ok(sn_world_get(s.world, &def, sizeof def));
    def.allocate = counted_allocate;
    def.release = counted_release;
    def.memory_context = &allocations;
    sn_world_destroy(s.world);
    s.world = sn_world_create(&def);
    add_one_of_each(&s);
    add_even_chain(&s, dv(0, 5, 0), dv(1, -1, 0));
    car_spec car = car_defaults();
    car.at.z = 5;
    car.mass = 100;
    car.torque = 20;
    add_car(&s, car);
    sn_joint first = scene_add_joint(&s, rotor_def(&s, SN_HINGE, 0.1));
    scene_add_gear(&s, scene_gear_def(first, scene_add_joint(&s, rotor_def(&s, SN_HINGE, 0.2)), 2));
    run_for(&s, 2);
    assert_true(allocations > 0);
    allocations = 0;
    while (!scene_after(&s, 5)) {
        turn_about_x(&s, first, 0.1);
        scene_set_target(&s, s.joints[SN_DRIVE], SN_LINEAR, dv(0.001 * s.time, 0, 0));
        run_step(&s);
    }
    assert_int_equal(allocations, 0);
    close_world(&s);
}

/* A weight on a wide joint sags by x = a / omega^2 while that is under 10 mm. Past that the
 * compliance is 10 mm / x of what it was, so x^2 = 10 mm * a / omega^2, down to a half. The share
 * of the impulse that is kept then rises from 0.9 towards 1, which takes up to a tenth more off. */
static void an_overloaded_wide_joint_stiffens(void **state) {
    (void)state;
    const double omega = 2 * PI * 60, free_sags[] = {5 * MM, 22.5 * MM, 120 * MM},
                 sags[] = {5 * MM, 15 * MM, 60 * MM};
    for (size_t i = 0; i < COUNT_OF(sags); i++) {
        scene s;
        open_weightless(&s, on_wide);
        sn_body weight = scene_sphere(&s, dv(0, 0, 0), 0.1, 2);
        scene_join(&s, SN_POINT, SN_WORLD, weight, dp_at(0, 0, 0));
        while (s.time < 1) {
            scene_push(&s, weight, dv(0, -2 * free_sags[i] * omega * omega, 0), dv(0, 0, 0));
            run_step(&s);
        }
        assert_between(scene_worst_strain(&s).gap, 0.9 * sags[i], 1.01 * sags[i]);
        close_world(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_BOTH(the_statistics_say_which_path_ran_and_what_error_is_left),
        TEST_ON_BOTH(one_joint_can_choose_for_its_mechanism),
        TEST_ON(switching_paths_does_not_pop, direct),
        cmocka_unit_test(a_mechanism_too_costly_for_the_direct_path_runs_wide),
        cmocka_unit_test(an_overloaded_wide_joint_stiffens),
        TEST_ON_ALL(an_arm_recovers_from_a_million_newton_metres),
        TEST_ON_ALL(an_arm_recovers_from_a_contradicting_joint),
        TEST_ON_ALL(an_arm_recovers_from_being_torn_a_kilometre_apart),
        TEST_ON_ALL(nothing_in_one_island_reaches_another),
        TEST_ON_ALL(a_steady_step_allocates_nothing),
    };
    return RUN_TESTS(tests, argc, argv);
}
