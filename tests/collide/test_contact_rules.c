/* Which shapes meet, how their materials mix, and the contact hook. */
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

static sn_world_def settings_of(const scene *s) {
    sn_world_def def;
    assert_ok(sn_world_get(s->world, &def, sizeof def));
    return def;
}

static void set_mask_rule(scene *s, uint32_t rule) {
    sn_world_def def = settings_of(s);
    def.mask_rule = rule;
    assert_ok(sn_world_set(s->world, &def));
}

static void set_hook(scene *s, sn_contact_hook *hook, void *context) {
    sn_world_def def = settings_of(s);
    def.on_contact = hook;
    def.contact_context = context;
    assert_ok(sn_world_set(s->world, &def));
}

static sn_events events_of(const scene *s) {
    sn_events events;
    assert_ok(sn_world_events(s->world, &events, sizeof events));
    return events;
}

/* Two equal balls meet head on at 1 m/s each. The first one's mask has the second's category. */
static void a_mask_rule_decides_who_is_pushed(void **state) {
    const double after[][2] = {
        [SN_MASKS_BOTH] = {1, -1}, [SN_MASKS_EITHER] = {0, 0}, [SN_MASKS_EACH] = {-1, -1}};
    for (uint32_t trial = 0; trial < 6; trial++) {
        uint32_t rule = trial / 2, first = trial % 2;
        scene s;
        open_weightless(&s, VARIANT(state));
        s.shape.group = 0;
        for (uint32_t i = 0; i < 2; i++) {
            double side = i == first ? -1 : 1;
            s.shape.category = i == first ? 1 : 2;
            s.shape.mask = 2;
            sn_body ball = scene_sphere(&s, dv(0.3 * side, 0, 0), 0.1, 1);
            scene_join(&s, SN_SLIDER, SN_WORLD, ball, dp_at(0.3 * side, 0, 0));
            scene_set_motion(&s, ball, dv(-side, 0, 0), dv(0, 0, 0));
        }
        run_for(&s, 0.1);
        set_mask_rule(&s, rule);
        run_for(&s, 0.5);
        assert_near(scene_velocity(&s, s.bodies[first]).x, after[rule][0], 0.01);
        assert_near(scene_velocity(&s, s.bodies[!first]).x, after[rule][1], 0.01);
        close_world(&s);
    }
}

static void a_load_that_is_not_heeded_rests_on_a_beam_without_tipping_it(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    set_mask_rule(&s, SN_MASKS_EACH);
    s.shape.group = 0;
    s.shape.mask = 1;
    sn_body beam = scene_box(&s, dp_at(0, 0, 0), dv(4, 0.1, 1), 1);
    scene_join(&s, SN_HINGE, SN_WORLD, beam, dp_along(dv(0, 0, 0), dv(0, 0, 1)));
    s.shape.category = 2;
    sn_body load = scene_cube(&s, dv(1.5, 0.5, 0), 0.4, 1000);
    run_for(&s, 2);
    assert_near(scene_droop(&s, beam), 0, 1e-6);
    assert_near(scene_center(&s, load).y, 0.25, 1 * MM);
    close_world(&s);
}

typedef struct {
    uint32_t rule, floor_flags, box_flags;
    double friction, restitution;
} mixture;

/* The floor has 0.8 of both, and the box 0.2. */
static void materials_mix_by_the_rules(void **state) {
    (void)state;
    const mixture cases[] = {{SN_MIX_USUAL, 0, 0, 0.4, 0.8},
                             {SN_MIX_GEOMETRIC, 0, 0, 0.4, 0.4},
                             {SN_MIX_MEAN, 0, 0, 0.5, 0.5},
                             {SN_MIX_SMALLER, 0, 0, 0.2, 0.2},
                             {SN_MIX_LARGER, 0, 0, 0.8, 0.8},
                             {SN_MIX_PRODUCT, 0, 0, 0.16, 0.16},
                             {SN_MIX_SUM, 0, 0, 1, 1},
                             {SN_MIX_SMALLER, SN_SHAPE_ROUGH, SN_SHAPE_ABSORBENT, 0.8, 0.6},
                             {SN_MIX_LARGER, SN_SHAPE_ABSORBENT, SN_SHAPE_ROUGH, 0.2, 0}};
    for (const mixture *c = cases; c < cases + COUNT_OF(cases); c++) {
        scene s;
        open_world(&s, on_auto);
        s.shape.group = 0;
        s.shape.friction = s.shape.restitution = 0.8f;
        s.shape.flags = c->floor_flags;
        scene_ground(&s, dp_at(0, 0, 0));
        s.shape.friction = s.shape.restitution = 0.2f;
        s.shape.flags = c->box_flags;
        sn_body slab = scene_box(&s, dp_at(0, 0.02, 0), dv(1, 0.04, 1), 1);
        sn_body ball = scene_sphere(&s, dv(0, 0.1, 5), 0.1, 1);
        run_for(&s, 0.2);
        sn_world_def def = settings_of(&s);
        def.friction_rule = def.restitution_rule = c->rule;
        assert_ok(sn_world_set(s.world, &def));
        scene_set_motion(&s, slab, dv(5, 0, 0), dv(0, 0, 0));
        scene_set_motion(&s, ball, dv(0, -20, 0), dv(0, 0, 0));
        run_step(&s);
        assert_near(scene_velocity(&s, ball).y / 20, c->restitution, 0.02);
        run_for(&s, 0.2);
        assert_near((5 - scene_velocity(&s, slab).x) / (GRAVITY * (s.time - 0.2)), c->friction,
                    0.02);
        close_world(&s);
    }
}

static void exceptions_concern_one_pair_and_go_with_their_bodies(void **state) {
    (void)state;
    scene s;
    open_world(&s, on_auto);
    scene_allow_sleep(&s);
    s.shape.group = 0;
    sn_body floor = scene_ground(&s, dp_at(0, 0, 0));
    sn_body table = scene_box(&s, dp_at(0, 0.5, 0), dv(3, 1, 1), 50);
    sn_body ghost = scene_cube(&s, dv(-1, 1.1, 0), 0.2, 1),
            solid = scene_cube(&s, dv(1, 1.1, 0), 0.2, 1);
    run_for(&s, 1.5);
    assert_ok(sn_body_set_exception(s.world, ghost, table, 1));
    assert_ok(sn_body_set_exception(s.world, table, ghost, 1));
    assert_ok(sn_body_set_exception(s.world, ghost, solid, 1));
    run_for(&s, 2);
    assert_near(scene_center(&s, ghost).y, 0.1, 1 * MM);
    assert_near(scene_center(&s, solid).y, 1.1, 1 * MM);
    sn_body listed[2];
    assert_int_equal(sn_body_exceptions(s.world, ghost, listed, 2), 2);
    assert_true(listed[0].id == table.id && listed[1].id == solid.id);
    assert_int_equal(sn_body_exceptions(s.world, floor, NULL, 0), 0);

    assert_ok(sn_body_set_exception(s.world, table, ghost, 0));
    run_step(&s);
    assert_int_equal(sn_body_contacts(s.world, ghost, NULL, 0), 2);
    assert_ok(sn_body_destroy(s.world, solid));
    assert_int_equal(sn_body_exceptions(s.world, ghost, NULL, 0), 0);
    assert_int_equal(sn_body_set_exception(s.world, ghost, solid, 1), SN_STALE_HANDLE);
    assert_int_equal(sn_body_set_exception(s.world, ghost, ghost, 1), SN_INVALID_ARGUMENT);
    scene_close(&s);
}

static uint32_t overlaps_of(const sn_overlap *list, uint32_t count, sn_body sensor,
                            sn_body visitor) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += list[i].sensor_body.id == sensor.id && list[i].visitor_body.id == visitor.id;
    return found;
}

static void sensors_find_sensors_and_static_shapes_if_asked(void **state) {
    (void)state;
    const uint32_t both = SN_SHAPE_SENSES_SENSORS | SN_SHAPE_SENSES_STATIC;
    const uint32_t flags[] = {0, SN_SHAPE_SENSES_STATIC, SN_SHAPE_SENSES_SENSORS, both, both};
    scene s;
    open_weightless(&s, on_auto);
    s.shape.group = 0;
    sn_body wall = scene_cube(&s, dv(0, 0, 0), 1, 0), sensors[COUNT_OF(flags)];
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        s.shape.flags = SN_SHAPE_SENSOR | flags[i];
        sensors[i] = scene_sphere(&s, dv(0.1 * (double)i, 0, 0), 0.5, 0);
    }
    run_step(&s);
    sn_events events = events_of(&s);
    const sn_overlap *begun = events.overlaps_begun;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        assert_int_equal(overlaps_of(begun, events.overlaps_begun_count, sensors[i], wall),
                         !!(flags[i] & SN_SHAPE_SENSES_STATIC));
        for (size_t k = 0; k < COUNT_OF(flags); k++)
            assert_int_equal(
                overlaps_of(begun, events.overlaps_begun_count, sensors[i], sensors[k]),
                i != k && flags[i] == both);
    }
    assert_ok(sn_body_destroy(s.world, sensors[4]));
    scene_teleport(&s, wall, dp_at(5, 0, 0));
    run_step(&s);
    events = events_of(&s);
    assert_int_equal(events.overlaps_begun_count, 0);
    /* Three had the wall. The last had the other four, and one had it. */
    assert_int_equal(events.overlaps_ended_count, 3 + 4 + 1);
    close_world(&s);
}

static void edit_by_user_data(void *context, sn_contact_edit *contact) {
    ++*(int *)context;
    double up = contact->user_data_b ? contact->normal.y : -contact->normal.y;
    switch (contact->user_data_a + contact->user_data_b) {
    case 1: contact->moves = 0; break;
    case 2: contact->friction = 0; break;
    case 3: contact->force_cap = 4; break;
    default: contact->surface_velocity.z = (float)(0.5 * up);
    }
}

static void a_hook_vetoes_and_changes_contacts(void **state) {
    scene s;
    int calls = 0;
    open_world(&s, VARIANT(state));
    set_hook(&s, edit_by_user_data, &calls);
    s.shape.group = 0;
    scene_box(&s, dp_at(0, -5, 0), dv(40, 10, 40), 0);
    for (uint32_t i = 0; i < 5; i++) {
        s.shape.user_data = i;
        s.shape.flags = i ? SN_SHAPE_HOOKED : 0;
        sn_body box = scene_box(&s, dp_at(0, 0.05, 2.0 * i), dv(0.4, 0.1, 0.4), 1);
        if (i != 3) scene_set_motion(&s, box, dv(1, 0, 0), dv(0, 0, 0));
    }
    run_for(&s, 1);
    assert_at_least(calls, 4 * s.steps);
    assert_near(dv_length(scene_velocity(&s, s.bodies[1])), 0, 1e-3);
    assert_near(scene_velocity(&s, s.bodies[2]).y, -GRAVITY, 1e-3);
    assert_int_equal(sn_body_contacts(s.world, s.bodies[2], NULL, 0), 0);
    assert_near(scene_velocity(&s, s.bodies[3]).x, 1, 1e-3);
    assert_near(scene_velocity(&s, s.bodies[4]).y, 4 - GRAVITY, 0.05);
    assert_near(scene_velocity(&s, s.bodies[5]).z, 0.5, 1e-3);
    close_world(&s);
}

static void misbehave(void *context, sn_contact_edit *contact) {
    sn_body_state body;
    assert_ok(sn_body_states(context, &contact->body_a, 1, &body));
    assert_int_equal(sn_body_destroy(context, contact->body_a), SN_INVALID_ARGUMENT);
    assert_int_equal(sn_world_step(context, 0.01f), SN_INVALID_ARGUMENT);
    contact->moves = 0;
    contact->friction = NAN;
}

static void a_bad_hook_is_reported_and_changes_nothing(void **state) {
    (void)state;
    scene s;
    open_world(&s, on_auto);
    set_hook(&s, misbehave, s.world);
    s.shape.group = 0;
    s.shape.flags = SN_SHAPE_HOOKED;
    scene_ground(&s, dp_at(0, 0, 0));
    sn_body box = scene_cube(&s, dv(0, 0.1, 0), 0.2, 1);
    for (int i = 0; i < 30; i++) assert_ok(sn_world_step(s.world, s.dt));
    assert_non_null(strstr(sn_world_error(s.world), "on_contact: friction"));
    assert_near(scene_center(&s, box).y, 0.1, 1 * MM);
    scene_close(&s);
}

static void build_medley(scene *s) {
    set_mask_rule(s, SN_MASKS_EACH);
    s->shape.group = 0;
    s->shape.surface.spin.y = 1;
    scene_ground(s, dp_at(0, 0, 0));
    uint64_t seed = 5;
    for (int i = 0; i < 40; i++) {
        s->shape.surface = (sn_surface){.friction_axis.x = i % 2 ? 1.0f : 0,
                                        .axial_friction = 0.3f,
                                        .one_way.y = i % 7 ? 0 : 1.0f,
                                        .peak_slip = i % 3 ? 0 : 0.1f,
                                        .yield_force = i % 5 ? 0 : 30.0f};
        s->shape.category = i % 4 ? 1 : 2;
        s->shape.mask = i % 6 ? 3 : 1;
        s->shape.restitution = i % 8 ? 0 : 0.5f;
        dvec at = dv_add(dv_from(random_vector(&seed, 0.4f)), dv(0, 0.6 + 0.1 * i, 0));
        sn_body cube = scene_cube(s, at, 0.2, 1);
        if (i % 9 == 8) assert_ok(sn_body_set_exception(s->world, cube, s->bodies[i], 1));
        if (i % 4 == 3) scene_join(s, SN_BALL, s->bodies[i], cube, dp_at(at.x, at.y, at.z));
    }
}

static uint64_t hash_after(sn_world *world, int steps) {
    for (int i = 0; i < steps; i++) assert_ok(sn_world_step(world, 1.0f / 60));
    return sn_world_hash(world);
}

static void controls_are_saved_and_give_the_same_bits_everywhere(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    build_medley(&s);
    run_for(&s, 0.9);
    size_t sizes[2];
    assert_ok(sn_world_save(s.world, NULL, 0, &sizes[0]));
    assert_ok(sn_world_snapshot(s.world, NULL, 0, &sizes[1]));
    void *save = malloc(sizes[0]), *snapshot = malloc(sizes[1]);
    assert_ok(sn_world_save(s.world, save, sizes[0], &sizes[0]));
    assert_ok(sn_world_snapshot(s.world, snapshot, sizes[1], &sizes[1]));
    uint64_t expected = hash_after(s.world, 30);
    assert_ok(sn_world_restore(s.world, snapshot, sizes[1]));
    assert_true(hash_after(s.world, 30) == expected);
    for (uint32_t simd = SN_SIMD_PORTABLE; simd <= SN_SIMD_AVX512; simd++) {
        if (!sn_simd_available(simd)) continue;
        sn_world_def def;
        assert_ok(sn_world_def_init(&def, sizeof def));
        def.simd = simd;
        def.threads = 1 + simd % 2;
        sn_world *copy = sn_world_create(&def);
        assert_ok(sn_world_load(copy, save, sizes[0]));
        assert_true(hash_after(copy, 30) == expected);
        sn_world_destroy(copy);
    }
    free(save);
    free(snapshot);
    close_world(&s);
}

/* An arm lies along X, with its wrist at the origin. A block that is welded to the hand is 10 mm
 * into the arm's top, 0.3 m from the wrist. Returns how far it has come out after half a second. */
static double lift_of_held_block(scene_variant variant, int32_t preset, sn_range range,
                                 bool two_joints) {
    scene s;
    open_weightless(&s, variant);
    s.shape.group = 0;
    sn_body arm = scene_box(&s, dp_at(-0.2, 0, 0), dv(0.4, 0.08, 0.2), 2), base = arm;
    sn_body hand = scene_cube(&s, dv(0.05, 0, 0), 0.08, 0.5),
            block = scene_cube(&s, dv(-0.3, 0.06, 0), 0.06, 1);
    scene_join(&s, SN_WELD, hand, block, dp_at(0, 0, 0));
    if (two_joints) {
        base = scene_cube(&s, dv(0.2, 0, 0), 0.04, 0.5);
        scene_join(&s, SN_HINGE, arm, base, (dpose){dv(0, 0, 0), dq_about(dv(0, 0, PI / 2))});
    }
    /* A slider runs along Y, a hinge turns about Z, and a ball's swing_z is that turn. */
    dvec turn = preset == SN_SLIDER ? dv(0, 0, PI / 2) : dv(0, preset == SN_HINGE ? -PI / 2 : 0, 0);
    sn_joint_def def =
        scene_joint_def(&s, preset, base, hand, (dpose){dv(0, 0, 0), dq_about(turn)});
    *(preset == SN_SLIDER ? &def.x : preset == SN_HINGE ? &def.twist : &def.swing_z) = range;
    if (preset == SN_BALL) def.twist = def.swing_y = (sn_range){-0.01f, 0.01f};
    assert_true(sn_joint_create(s.world, &def).id != 0);
    run_for(&s, 0.5);
    dvec offset = dv_sub(scene_center(&s, block), scene_center(&s, arm));
    double lift = dv_dot(dq_rotate(scene_pose(&s, arm).q, dv(0, 1, 0)), offset) - 0.06;
    close_world(&s);
    return lift;
}

/* A turn about -Z lifts the block, by 0.3 m for each radian. */
static void an_overlap_is_left_alone_only_if_the_joints_cannot_part_it(void **state) {
    const scene_variant variant = VARIANT(state);
    const sn_range short_down = {-0.01f, 1}, short_up = {-1, 0.002f};
    for (int two = 0; two < 2; two++) {
        assert_near(lift_of_held_block(variant, SN_HINGE, short_down, two), 0, 1e-5);
        assert_near(lift_of_held_block(variant, SN_BALL, short_down, two), 0, 1e-5);
        assert_near(lift_of_held_block(variant, SN_SLIDER, short_up, two), 0, 1e-5);
        assert_at_least(lift_of_held_block(variant, SN_HINGE, short_up, two), 0.009);
        assert_at_least(lift_of_held_block(variant, SN_BALL, short_up, two), 0.009);
        assert_at_least(lift_of_held_block(variant, SN_SLIDER, short_down, two), 0.009);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_BOTH(a_mask_rule_decides_who_is_pushed),
        TEST_ON_BOTH(a_load_that_is_not_heeded_rests_on_a_beam_without_tipping_it),
        cmocka_unit_test(materials_mix_by_the_rules),
        cmocka_unit_test(exceptions_concern_one_pair_and_go_with_their_bodies),
        cmocka_unit_test(sensors_find_sensors_and_static_shapes_if_asked),
        TEST_ON_BOTH(a_hook_vetoes_and_changes_contacts),
        cmocka_unit_test(a_bad_hook_is_reported_and_changes_nothing),
        TEST_ON_BOTH(controls_are_saved_and_give_the_same_bits_everywhere),
        TEST_ON_BOTH(an_overlap_is_left_alone_only_if_the_joints_cannot_part_it),
    };
    return RUN_TESTS(tests, argc, argv);
}
