/* What a joint or a gear passes on in the step in which it breaks. A threshold T that is passed for
 * a step dt gives the impulse T dt, and no more. */
#include "support/counting_allocator.h"
#include "support/rigs.h"
#include "support/things.h"

#include "kits/kits.h"

#include <stdlib.h>

static sn_joint add_breakable(scene *s, int32_t preset, sn_body a, sn_body b, dvec at,
                              double force) {
    sn_joint_def def = scene_joint_def(s, preset, a, b, (dpose){at, dq_identity()});
    def.break_force = (float)force;
    return scene_add_joint(s, def);
}

static bool is_broken(const scene *s, sn_joint joint) {
    return scene_joint_state(s, joint).flags & SN_JOINT_OFF;
}

static sn_body add_moving_cube(scene *s, dvec at, double side, double mass, double speed) {
    sn_body cube = scene_cube(s, at, side, mass);
    scene_set_motion(s, cube, dv(speed, 0, 0), ZERO);
    return cube;
}

/* Holding 10 kg that moves at 6 m/s takes 3600 N over a step. */
static void a_joint_takes_its_threshold_times_the_step(void **state) {
    const double thresholds[] = {0, 36, 900, 1800, 3000};
    for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        sn_body body = add_moving_cube(&s, ZERO, 0.2, 10, 6);
        sn_joint joint = add_breakable(&s, SN_WELD, SN_WORLD, body, ZERO, thresholds[i]);
        run_step(&s);
        assert_true(is_broken(&s, joint));
        assert_vector_near(dv_from(scene_joint_state(&s, joint).force), ZERO, 0);
        assert_vector_near(scene_velocity(&s, body), dv(6 - thresholds[i] * s.dt / 10, 0, 0), 1e-3);
        close_world(&s);
    }
}

static void a_torque_threshold_takes_as_much_spin(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_joint_def def = rotor_def(&s, SN_WELD, 2);
    def.break_torque = 120;
    sn_joint weld = scene_add_joint(&s, def);
    scene_set_motion(&s, def.b, ZERO, dv(5, 0, 0));
    run_step(&s);
    assert_true(is_broken(&s, weld));
    assert_near(spin_about_x(&s, weld), 5 - 120 * s.dt / 2, 1e-3);
    close_world(&s);
}

static void a_gear_passes_on_its_break_torque(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_joint_def driving = rotor_def(&s, SN_HINGE, 2);
    sn_joint first = scene_add_joint(&s, driving);
    sn_joint second = scene_add_joint(&s, rotor_def(&s, SN_HINGE, 50));
    sn_gear_def def = scene_gear_def(first, second, 3);
    def.break_torque = 60;
    sn_gear gear = scene_add_gear(&s, def);
    scene_set_motion(&s, driving.b, ZERO, dv(20, 0, 0));
    run_step(&s);
    sn_events events = read_events(s.world);
    assert_int_equal(events.gears_broken_count, 1);
    assert_true(events.gears_broken[0].id == gear.id);
    assert_near(spin_about_x(&s, first), 20 - 60 * s.dt / 2, 1e-3);
    assert_near(spin_about_x(&s, second), -3 * 60 * s.dt / 50, 1e-4);
    run_step(&s);
    assert_int_equal(read_events(s.world).gears_broken_count, 0);
    close_world(&s);
}

/* The weak joint is the one next to the load, and the strong one then carries just its threshold.
 */
static void a_weak_link_protects_a_stronger_one(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body link = scene_cube(&s, dv(0.5, 0, 0), 0.2, 50);
    sn_body load = add_moving_cube(&s, dv(1, 0, 0), 0.2, 100, 5);
    sn_joint strong = add_breakable(&s, SN_POINT, SN_WORLD, link, dv(0.25, 0, 0), 1500);
    sn_joint weak = add_breakable(&s, SN_POINT, link, load, dv(0.75, 0, 0), 1000);
    run_step(&s);
    assert_true(is_broken(&s, weak));
    assert_within(scene_joint_state(&s, strong).force.x, -1000, 0.1);
    assert_near(scene_velocity(&s, load).x, 5 - 1000 * s.dt / 100, 1e-3);
    run_for(&s, 0.5);
    assert_false(is_broken(&s, strong));
    close_world(&s);
}

/* Stopping the weight takes 1800 N. Dragging all twelve links along after it takes only 216. The
 * wide path needs more substeps, or the chain would stretch instead. */
static void a_jerked_chain_breaks_in_one_place(void **state) {
    scene_variant variant = VARIANT(state);
    if (variant.solver == SN_SOLVER_WIDE) variant.substeps = 32;
    for (int links = 3; links <= 12; links++) {
        scene s;
        open_world(&s, variant);
        chain_spec spec = chain_defaults();
        spec.links = links;
        spec.link_mass = 0.1;
        spec.weight = 10;
        sn_body weight = add_chain(&s, spec);
        run_for(&s, 1);
        for (int i = 0; i < s.joint_count; i++) {
            sn_joint_def def = scene_get_joint(&s, s.joints[i]);
            def.break_force = 600;
            scene_set_joint(&s, s.joints[i], def);
        }
        scene_set_motion(&s, weight, dv(0, -3, 0), ZERO);
        run_for(&s, 0.1);
        assert_int_equal(scene_broken_joints(&s), 1);
        close_world(&s);
    }
}

static void a_post_on_four_welds_gives_way(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    s.shape.group = 0;
    sn_body block = add_moving_cube(&s, ZERO, 1, 2000, 20);
    sn_body post = scene_box(&s, dp_at(1.5, 0, 0), dv(0.1, 0.8, 0.8), 20);
    for (int i = 0; i < 4; i++)
        add_breakable(&s, SN_WELD, SN_WORLD, post, dv(1.5, i & 1 ? 0.4 : -0.4, i & 2 ? 0.4 : -0.4),
                      5000);
    run_for(&s, 0.25);
    assert_int_equal(scene_broken_joints(&s), 4);
    assert_between(scene_sum(&s).momentum.x, 2000 * 20 - 4 * 5000 * s.dt - 1,
                   2000 * 20 - 5000 * s.dt + 0.01); /* a float's rounding */
    assert_at_least(scene_velocity(&s, block).x, 19.5);
    close_world(&s);
}

/* Blocks welded to their neighbours, and those at the rim to the world. Only those last welds can
 * take momentum away. */
static void add_block_wall(scene *s, double x, int size, double force) {
    int first = s->body_count;
    for (int i = 0; i < size * size; i++) {
        int row = i / size, column = i % size;
        dvec at = dv(x, 0.25 * row - 0.125 * (size - 1), 0.25 * column - 0.125 * (size - 1));
        sn_body block = scene_cube(s, at, 0.248, 5);
        add_breakable(s, SN_WELD, row ? s->bodies[first + i - size] : SN_WORLD, block,
                      dv_add(at, dv(0, -0.125, 0)), force);
        add_breakable(s, SN_WELD, column ? s->bodies[first + i - 1] : SN_WORLD, block,
                      dv_add(at, dv(0, 0, -0.125)), force);
    }
}

static void a_wall_of_welded_blocks_gives_way(void **state) {
    enum { SIZE = 6 };
    scene s;
    open_weightless(&s, VARIANT(state));
    s.shape.group = 0;
    sn_body ram = add_moving_cube(&s, ZERO, 0.7, 2000, 20);
    add_block_wall(&s, 1.2, SIZE, 500);
    double energy = scene_sum(&s).kinetic;
    uint32_t listed = 0;
    while (!scene_after(&s, 0.25)) {
        double momentum = scene_sum(&s).momentum.x;
        run_step(&s);
        assert_at_most(momentum - scene_sum(&s).momentum.x, 2 * SIZE * 500 * s.dt + 0.1);
        assert_at_most(scene_sum(&s).kinetic, energy * (1 + 1e-6));
        sn_events events = read_events(s.world);
        listed += events.joints_broken_count;
        for (uint32_t i = 1; i < events.joints_broken_count; i++)
            assert_true(events.joints_broken[i - 1].id < events.joints_broken[i].id);
    }
    assert_int_equal(listed, scene_broken_joints(&s));
    assert_at_least(scene_velocity(&s, ram).x, 20.0 * 2000 / (2000 + 2 * SIZE * SIZE * 5));
    close_world(&s);
}

/* The weld kept the two from colliding. At 12 m/s one would be through the other in two steps. */
static void the_parts_meet_in_the_step_of_the_break(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    s.shape.group = 0;
    scene_box(&s, dp_at(1.1, 0, 0), dv(1, 4, 4), 0);
    sn_body back = add_moving_cube(&s, ZERO, 0.25, 5, 12);
    sn_body front = add_moving_cube(&s, dv(0.25, 0, 0), 0.25, 5, 12);
    sn_joint weld = add_breakable(&s, SN_WELD, back, front, dv(0.125, 0, 0), 100);
    while (!scene_after(&s, 0.2)) {
        run_step(&s);
        assert_at_least(scene_center(&s, front).x - scene_center(&s, back).x, 0.22);
    }
    assert_true(is_broken(&s, weld));
    close_world(&s);
}

/* A row of blocks lies face to face on another, and only one weak weld at the far end joins the
 * two. The front row strikes a wall, and the back one must land on it with all its faces. */
static void the_pieces_of_a_lump_meet_in_the_step_of_the_break(void **state) {
    enum { ROW = 10 };
    scene s;
    open_weightless(&s, VARIANT(state));
    s.shape.group = 0;
    for (int i = 0; i < 2 * ROW; i++) {
        dvec at = dv(i < ROW ? 0 : 0.25, 0.25 * (i % ROW), 0);
        sn_body block = add_moving_cube(&s, at, 0.25, 5, 12);
        if (i % ROW)
            add_breakable(&s, SN_WELD, s.bodies[i - 1], block, dv_add(at, dv(0, -0.125, 0)),
                          INFINITY);
    }
    sn_joint weld = add_breakable(&s, SN_WELD, s.bodies[0], s.bodies[ROW], dv(0.125, 0, 0), 100);
    scene_box(&s, dp_at(1.1, 0, 0), dv(1, 10, 10), 0);
    while (!scene_after(&s, 0.2)) {
        run_step(&s);
        for (int i = 0; i < ROW; i++)
            assert_at_least(scene_center(&s, s.bodies[ROW + i]).x - scene_center(&s, s.bodies[i]).x,
                            0.22);
    }
    assert_true(is_broken(&s, weld));
    close_world(&s);
}

/* The pin is not expected to move, and has no contact with the plate until it is set free. */
static void a_freed_part_does_not_pass_through_what_is_fixed(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_body pin = scene_sphere(&s, ZERO, 0.03, 1);
    sn_body puller = add_moving_cube(&s, dv(1, 0, 0), 0.1, 1, 60);
    add_breakable(&s, SN_POINT, SN_WORLD, pin, ZERO, 10);
    scene_add_joint(&s, scene_distance_def(&s, pin, puller, ZERO, dv(1, 0, 0)));
    s.shape.group = 0;
    scene_box(&s, dp_at(0.25, 0, 0), dv(0.01, 4, 4), 0);
    while (!scene_after(&s, 0.2)) {
        run_step(&s);
        assert_at_most(scene_center(&s, pin).x, 0.25);
    }
    assert_int_equal(scene_broken_joints(&s), 1);
    close_world(&s);
}

static void a_grip_takes_no_more_than_its_force(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_hand_def def;
    sn_hand_def_init(&def, sizeof def);
    def.max_force = 5000;
    sn_hand hand = sn_hand_create(s.world, &def);
    s.shape.group = 0;
    sn_body handle = scene_cube(&s, dv(0.04, 0, 0), 0.06, 4);
    sn_grip_def grip;
    sn_grip_def_init(&grip, sizeof grip);
    grip.break_force = 120;
    assert_ok(sn_hand_grab(s.world, hand, handle, &grip));
    scene_set_motion(&s, handle, dv(-3, 0, 0), ZERO);
    for (int i = 0; i < 2; i++) {
        assert_ok(sn_hand_track(s.world, &hand, 1, &def.pose, s.dt));
        run_step(&s);
    }
    assert_true(scene_hand_info(&s, hand).dropped.id == handle.id);
    assert_near(scene_velocity(&s, handle).x, -3 + 120 * s.dt / 4, 1e-3);
    close_world(&s);
}

/* A kinematic shaft turns a flywheel through a gear and carries two arms. One arm is pinned to it
 * by a joint with this threshold, and is flung off if that is finite. */
static void add_carousel(scene *s, double force) {
    s->body.type = SN_KINEMATIC;
    sn_body shaft = scene_cube(s, ZERO, 0.2, 1);
    s->body.type = SN_DYNAMIC;
    scene_set_motion(s, shaft, ZERO, dv(12, 0, 0));
    sn_joint bearing = scene_join(s, SN_HINGE, SN_WORLD, shaft, ORIGIN);
    scene_join(s, SN_HINGE, shaft, scene_cube(s, dv(1, 0, 0), 0.2, 1), dp_at(1, 0, 0));
    sn_joint_def flywheel = rotor_def(s, SN_HINGE, 0.1);
    scene_add_gear(s, scene_gear_def(bearing, scene_add_joint(s, flywheel), 1));
    sn_body arm = scene_cube(s, dv(0, 1, 0), 0.2, 1);
    add_breakable(s, SN_POINT, flywheel.b, arm, dv(0, 1, 0), force);
}

/* The shaft and its other arm end with the same bits, and the gear stays in mesh. */
static void a_break_leaves_a_kinematic_body_and_its_other_islands_be(void **state) {
    scene worlds[2];
    for (int i = 0; i < 2; i++) {
        open_weightless(&worlds[i], VARIANT(state));
        add_carousel(&worlds[i], INFINITY);
        run_for(&worlds[i], 1);
    }
    scene *s = &worlds[1];
    sn_joint_def pin = scene_get_joint(s, s->joints[3]);
    pin.break_force = 50;
    scene_set_joint(s, s->joints[3], pin);
    for (int i = 0; i < 2; i++) run_for(&worlds[i], 1);
    assert_true(is_broken(s, s->joints[3]));
    for (int i = 0; i < 2; i++) {
        sn_body_state kept = read_state(worlds[0].world, worlds[0].bodies[i]),
                      found = read_state(s->world, s->bodies[i]);
        assert_memory_equal(&kept, &found, sizeof kept);
        assert_true(scene_joint_state(&worlds[0], worlds[0].joints[i]).twist ==
                    scene_joint_state(s, s->joints[i]).twist);
    }
    assert_near(scene_joint_state(s, s->joints[2]).twist, -24, 0.01);
    for (int i = 0; i < 2; i++) close_world(&worlds[i]);
}

static uint64_t work_added_by_a_break(scene_variant variant, int bystanders) {
    uint64_t work[2];
    for (int breaks = 0; breaks < 2; breaks++) {
        scene s;
        open_weightless(&s, variant);
        for (int i = 0; i < bystanders; i++) {
            dvec at = dv(0, 0, 1 + i);
            add_breakable(&s, SN_POINT, SN_WORLD, scene_cube(&s, at, 0.2, 1), at, 10);
        }
        sn_body body = add_moving_cube(&s, ZERO, 0.2, 1, 1);
        add_breakable(&s, SN_POINT, SN_WORLD, body, ZERO, breaks ? 10 : 1000);
        run_step(&s);
        assert_int_equal(scene_broken_joints(&s), breaks);
        work[breaks] = read_stats(s.world).work;
        close_world(&s);
    }
    return work[1] - work[0];
}

static void a_break_costs_only_its_own_island(void **state) {
    uint64_t alone = work_added_by_a_break(VARIANT(state), 0);
    assert_at_least(alone, 1);
    assert_int_equal(work_added_by_a_break(VARIANT(state), 200), alone);
}

/* A ram takes every round to get through a wall, unless each costs too much of the budget. Either
 * way the wall gives, since the last round breaks all that is overloaded. */
static void a_short_budget_takes_fewer_solves(void **state) {
    uint64_t work[2];
    for (int is_short = 0; is_short < 2; is_short++) {
        scene s;
        open_weightless(&s, VARIANT(state));
        sn_world_def def;
        sn_world_get(s.world, &def, sizeof def);
        def.budget = is_short ? 1 : 1e9f;
        assert_ok(sn_world_set(s.world, &def));
        s.shape.group = 0;
        sn_body ram = add_moving_cube(&s, ZERO, 0.7, 2000, 20);
        add_block_wall(&s, 0.5, 6, 500);
        run_step(&s);
        work[is_short] = read_stats(s.world).work;
        run_for(&s, 0.25);
        assert_at_least(scene_velocity(&s, ram).x, 18);
        close_world(&s);
    }
    assert_at_most(work[1], 0.7 * work[0]);
}

/* The wall falls into a pile that the ram pushes along, in which pieces go on breaking. Meeting the
 * tolerance may add the budget to a step once, and not for each time that the pile is solved. */
static void a_pile_of_pieces_keeps_to_the_budget(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    s.shape.group = 0;
    sn_world_def def;
    sn_world_get(s.world, &def, sizeof def);
    def.budget = 200000;
    assert_ok(sn_world_set(s.world, &def));
    add_moving_cube(&s, ZERO, 1, 1000, 12);
    for (int layer = 0; layer < 3; layer++) add_block_wall(&s, 0.8 + 0.25 * layer, 6, 8000);
    double energy = scene_sum(&s).kinetic;
    int piled = 0;
    while (!scene_after(&s, 0.15)) {
        run_step(&s);
        sn_stats stats = read_stats(s.world);
        assert_at_most(scene_sum(&s).kinetic, energy);
        /* Two solves of 4 substeps at 8 units a contact, and 10 iterations for each weld's load. */
        double plain = 2 * (4 * 8 * stats.contacts + 50 * s.joint_count + 20 * s.body_count);
        assert_at_most(stats.work, def.budget + plain);
        piled += stats.contacts > 200;
    }
    assert_at_least(piled, 3);
    close_world(&s);
}

/* A ram about to strike a wall, with a chain that only touches the wall's island. */
static void open_crash(scene *s, scene_variant variant) {
    open_world(s, variant);
    s->shape.group = 0;
    add_moving_cube(s, dv(0, 0.1, 0), 0.5, 200, 8);
    add_block_wall(s, 0.7, 4, 4000);
    chain_spec chain = chain_defaults();
    chain.links = 4;
    chain.weight = 1;
    chain.from = dv(0.97, 0.6, 0);
    add_chain(s, chain);
}

/* Each step is also taken by a world that has just loaded the state, on another instruction set and
 * number of threads. */
static void breaks_depend_on_the_saved_state_alone(void **state) {
    scene s, twin;
    open_crash(&s, VARIANT(state));
    open_world(&twin, (scene_variant){.simd = SN_SIMD_PORTABLE, .threads = 3});
    while (!scene_after(&s, 0.3)) {
        blob before = save_of(s.world);
        assert_ok(sn_world_load(twin.world, before.bytes, before.size));
        free(before.bytes);
        run_step(&s);
        run_step(&twin);
        assert_true(sn_world_hash(s.world) == sn_world_hash(twin.world));
        assert_true(events_digest(s.world) == events_digest(twin.world));
    }
    assert_at_least(scene_broken_joints(&s), 4);
    close_world(&s);
    close_world(&twin);
}

static double energy_of(const scene *s, sn_world *world) {
    scene view = *s;
    view.world = world;
    return scene_energy(&view);
}

/* Whichever allocation fails, the step either moves nothing or is whole: it adds no energy, and
 * what it leaves unbroken is within its threshold. */
static void a_break_is_whole_when_memory_runs_out(void **state) {
    scene s;
    open_crash(&s, VARIANT(state));
    blob before = {0};
    double energy = 0;
    while (!scene_broken_joints(&s)) {
        free(before.bytes);
        before = save_of(s.world);
        energy = scene_energy(&s);
        run_step(&s);
    }
    int survived = 0;
    for (size_t n = 1, failed = 1; failed; n++) {
        counting_allocator allocator = {0};
        sn_world *world = counted_world(&allocator);
        assert_ok(sn_world_load(world, before.bytes, before.size));
        allocator_fail(&allocator, n);
        sn_status status = sn_world_step(world, s.dt);
        failed = allocator_stop_failing(&allocator);
        if (status != SN_OK) {
            assert_ok(sn_world_step(world, s.dt));
            assert_true(sn_world_hash(world) == sn_world_hash(s.world));
        }
        survived += failed && status == SN_OK;
        assert_at_least(read_events(world).joints_broken_count, 1);
        assert_at_most(energy_of(&s, world), energy + 1);
        for (int i = 0; i < s.joint_count; i++)
            assert_at_most(dv_length(dv_from(read_joint(world, s.joints[i]).force)),
                           read_joint_def(world, s.joints[i]).break_force);
        assert_ok(take_steps(world, 2));
        sn_world_destroy(world);
        assert_int_equal(allocator.blocks, 0);
    }
    assert_at_least(survived, 10);
    free(before.bytes);
    close_world(&s);
}

/* Whether the welds of 1 kg blades, 0.5 m from a hub, break at `margin` times their pull. */
static bool sheds_blades(int blades, double spin, double margin) {
    const double radius = 0.5;
    scene s;
    open_weightless(&s, on_auto);
    sn_body hub = scene_cube(&s, ZERO, 0.2, 10);
    scene_set_motion(&s, hub, ZERO, dv(0, 0, spin));
    scene_join(&s, SN_HINGE, SN_WORLD, hub, dp_along(ZERO, dv(0, 0, 1)));
    for (int i = 0; i < blades; i++) {
        dvec at = dv_scale(unit_circle(2 * PI * i / blades), radius);
        sn_body blade = scene_sphere(&s, at, 0.05, 1);
        scene_set_motion(&s, blade, dv_cross(dv(0, 0, spin), at), dv(0, 0, spin));
        add_breakable(&s, SN_WELD, hub, blade, dv_scale(at, 0.5), margin * spin * spin * radius);
    }
    bool broken = false;
    for (int step = 0; step < 5; step++) run_step(&s);
    for (int i = 1; i <= blades; i++) broken |= is_broken(&s, s.joints[i]);
    close_world(&s);
    return broken;
}

/* The last spin is a whole turn in a step, at which only a lump knows its loads. Eight blades make
 * one. */
static void a_rotor_breaks_at_its_centripetal_load(void **state) {
    (void)state;
    const double spins[] = {20, 150, 300, 120 * PI};
    for (size_t i = 0; i < COUNT_OF(spins); i++) {
        for (int blades = 4; blades <= 8; blades += 4) {
            if (blades == 8 || spins[i] <= 300) assert_true(sheds_blades(blades, spins[i], 0.9));
            assert_false(sheds_blades(blades, spins[i], 1.1));
        }
    }
}

enum { MOST_BLOCKS = 75, SLAB_BLOCKS = 32 };

/* Fills `blocks` with cubes of 0.25 m, each welded to its neighbours. */
static void add_welded_blocks(scene *s, sn_body *blocks, dvec corner, int side, int layers,
                              double mass, double force) {
    const int strides[3] = {1, side, side * side};
    for (int i = 0; i < side * side * layers; i++) {
        const int place[3] = {i % side, i / side % side, i / (side * side)};
        dvec at = dv_add(corner, dv_scale(dv(place[0], place[2], place[1]), 0.25));
        blocks[i] = scene_cube(s, at, 0.25, mass);
        for (int axis = 0; axis < 3; axis++) {
            if (!place[axis]) continue;
            sn_body other = blocks[i - strides[axis]];
            dpose between = {dv_scale(dv_add(at, scene_center(s, other)), 0.5), dq_identity()};
            sn_joint_def def = scene_joint_def(s, SN_WELD, other, blocks[i], between);
            def.break_force = (float)force;
            def.break_torque = (float)force / 4;
            scene_add_joint(s, def);
        }
    }
}

/* The welds shatter, and leave a pile of light blocks to stop 6.4 t. Nothing has restitution, so
 * the slab comes to rest on their three layers. */
static void a_slab_stops_dead_on_the_blocks_that_it_shatters(void **state) {
    (void)state;
    for (int mass = 2; mass <= 10; mass += 8) {
        scene s;
        open_world(&s, on_auto);
        s.shape.group = 0;
        scene_ground(&s, ORIGIN);
        sn_body blocks[MOST_BLOCKS], slab[SLAB_BLOCKS];
        add_welded_blocks(&s, blocks, dv(0, 0.125, -0.5), 5, 3, mass, 3000);
        add_welded_blocks(&s, slab, dv(0.1, 2, -0.375), 4, 2, 200, 1e7);
        for (int i = 0; i < SLAB_BLOCKS; i++) scene_set_motion(&s, slab[i], dv(0, -15, 0), ZERO);
        while (!scene_after(&s, 0.15)) {
            run_step(&s);
            assert_at_most(scene_velocity(&s, slab[0]).y, 0.1);
        }
        assert_near(scene_center(&s, slab[0]).y, 0.875, 10 * MM);
        close_world(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slab_stops_dead_on_the_blocks_that_it_shatters),
        TEST_ON_ALL(a_joint_takes_its_threshold_times_the_step),
        TEST_ON_ALL(a_torque_threshold_takes_as_much_spin),
        TEST_ON_ALL(a_gear_passes_on_its_break_torque),
        TEST_ON_ALL(a_weak_link_protects_a_stronger_one),
        TEST_ON_ALL(a_jerked_chain_breaks_in_one_place),
        TEST_ON_ALL(a_post_on_four_welds_gives_way),
        TEST_ON_ALL(a_wall_of_welded_blocks_gives_way),
        TEST_ON_ALL(the_parts_meet_in_the_step_of_the_break),
        TEST_ON_ALL(the_pieces_of_a_lump_meet_in_the_step_of_the_break),
        TEST_ON_ALL(a_freed_part_does_not_pass_through_what_is_fixed),
        TEST_ON_ALL(a_grip_takes_no_more_than_its_force),
        TEST_ON_ALL(a_break_leaves_a_kinematic_body_and_its_other_islands_be),
        TEST_ON_ALL(a_break_costs_only_its_own_island),
        TEST_ON(a_short_budget_takes_fewer_solves, wide),
        cmocka_unit_test(a_pile_of_pieces_keeps_to_the_budget),
        TEST_ON_ALL(breaks_depend_on_the_saved_state_alone),
        cmocka_unit_test(a_rotor_breaks_at_its_centripetal_load),
        TEST_ON_BOTH(a_break_is_whole_when_memory_runs_out),
    };
    return RUN_TESTS(tests, argc, argv);
}
