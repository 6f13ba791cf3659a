/* Characters among other bodies: riding, pushing, being struck, and what they pass through. */
#include <sinew/blueprint.h>

#include "support/things.h"
#include "support/walks.h"

static void rides_a_lift_and_keeps_its_motion_in_a_jump(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, on_auto, 0.6);
    s.body.type = SN_KINEMATIC;
    sn_body lift = scene_body(&s, dp_at(0, -0.1, 0));
    scene_attach_box(&s, lift, dp_at(0, 0, 0), dv(4, 0.2, 4), 1);
    sn_character c = scene_add_character(&s, still);
    for (int i = 0; i < 180; i++) {
        double time = s.time + s.dt;
        /* It bobs at up to 1.2 g, and then runs level at 6 m/s. */
        dvec at = time < 1 ? dv(3 * time * time, 0.3 - 0.3 * unit_circle(2 * PI * time).x, 0)
                           : dv(6 * time - 3, 0, 0);
        sn_body_move_to(s.world, lift, &(sn_pose){dv_add(at, dv(0, -0.1, 0)), {0, 0, 0, 1}});
        scene_walk(&s, c, still, i == 90 ? 4 : 0);
        run_step(&s);
        dvec off = dv_sub(scene_feet(&s, c), at);
        assert_at_most(hypot(off.x, off.z), 0.01);
        if (i < 90 || i > 145) assert_near(off.y, 0, 2e-3);
        if (i == 114) assert_within(off.y, 16 / (2 * GRAVITY), 0.03);
    }
    close_world(&s);
}

static void walking_on_a_raft_keeps_the_momentum(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, on_auto, 0);
    add_floor(&s, 100);
    sn_body raft = scene_box(&s, dp_at(0, 0.1, 0), dv(8, 0.2, 2), 20);
    sn_character c = scene_add_character(&s, dv(0, 0.2, 0));
    walk_for(&s, c, dv(2, 0, 0), 1);
    assert_within(velocity_of(&s, c).x, 2 * 20 / 100.0, 0.01);
    assert_within(scene_velocity(&s, raft).x, -2 * 80 / 100.0, 0.01);
    close_world(&s);
}

static void sleeps_on_a_crate_and_falls_when_it_goes(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, (scene_variant){.sleep = true}, 0.6);
    add_floor(&s, 100);
    sn_body crate = scene_cube(&s, dv(0, 0.5, 0), 1, 5);
    sn_character c = scene_add_character(&s, dv(0.2, 1.1, 0));
    walk_for(&s, c, still, 2);
    assert_int_equal(read_stats(s.world).awake_bodies, 0);
    assert_int_equal(scene_character_info(&s, c).ground.id, crate.id);
    assert_ok(sn_body_destroy(s.world, crate));
    walk_for(&s, c, still, 0.3);
    assert_within(velocity_of(&s, c).y, -0.3 * GRAVITY, 0.01);
    close_world(&s);
}

/* It slides a distance of v^2 / 2a once the ball has bounced off. */
static void is_knocked_back_and_cannot_move_what_is_too_heavy(void **state) {
    (void)state;
    scene s;
    sn_character c = open_floor(&s);
    s.shape.restitution = 1;
    s.body.gravity_scale = 0;
    sn_body ball = scene_sphere(&s, dv(-1.05, 0.9, 0), 0.25, 20);
    scene_set_motion(&s, ball, dv(20, 0, 0), still);
    walk_for(&s, c, still, 1);
    double speed = 2 * 20 * 20 / (20 + 80.0);
    assert_within(scene_feet(&s, c).x, speed * speed / (2 * 40), 0.15);

    s.shape.restitution = 0;
    s.body.gravity_scale = 1;
    sn_body block =
        scene_box(&s, dp_at(scene_feet(&s, c).x + RADIUS + 1, 0.3, 0), dv(2, 0.6, 2), 130);
    dvec start = scene_center(&s, block);
    walk_for(&s, c, dv(3, 0, 0), 2);
    assert_at_most(dv_distance(scene_center(&s, block), start), 0.01);
    close_world(&s);
}

static void pushes_with_its_strength_on_any_deck(void **state) {
    (void)state;
    for (int trial = 0; trial < 6; trial++) {
        scene s;
        sn_body deck;
        sn_character c = open_deck(&s, body_types[trial % 3], &deck);
        double mass = trial < 3 ? 60 : 130;
        sn_body crate = scene_box(&s, dp_at(0, 0.3, RADIUS + 1), dv(2, 0.6, 2), mass);
        walk_for(&s, c, dv(0, 0, 4), 0.2);
        double before = scene_velocity(&s, crate).z;
        walk_for(&s, c, dv(0, 0, 4), 1);
        assert_near(scene_velocity(&s, crate).z - before,
                    fmax(600 - 0.6 * mass * GRAVITY, 0) / (80 + mass), 0.05);
        close_world(&s);
    }
}

static void is_no_part_of_the_deck_that_it_stands_on(void **state) {
    (void)state;
    scene s;
    sn_body deck;
    sn_character c = open_deck(&s, SN_DYNAMIC, &deck);
    walk_for(&s, c, still, 0.2);
    assert_true(scene_character_info(&s, c).drive.id);
    for (uint32_t flags = SN_BLUEPRINT_JOINED; flags <= SN_BLUEPRINT_PINNED; flags++) {
        sn_blueprint_def def;
        sn_spawn_def spawn;
        sn_blueprint_def_init(&def, sizeof def);
        sn_spawn_def_init(&spawn, sizeof spawn);
        def.flags = flags;
        def.bodies = &deck;
        def.count = 1;
        spawn.pose.p.z = 15 * flags;
        sn_blueprint *blueprint = sn_blueprint_create(s.world, &def);
        size_t bodies = sn_world_bodies(s.world, NULL, 0);
        sn_blueprint_spawn(s.world, blueprint, &spawn, NULL, 0);
        sn_blueprint_destroy(blueprint);
        assert_int_equal(sn_world_bodies(s.world, NULL, 0), bodies + 1);
        assert_int_equal(sn_world_joints(s.world, NULL, 0), 1);
    }
    for (int frozen = 1; frozen >= 0; frozen--) {
        assert_ok(sn_body_freeze(s.world, deck, frozen));
        walk_for(&s, c, dv(2, 0, 0), 0.5);
        assert_near(velocity_of(&s, c).x, 2, 0.01);
    }
    close_world(&s);
}

/* Lets everything through a shape whose user data is 1, and makes any other a belt. */
static void veto_or_drag(void *context, sn_contact_edit *contact) {
    const sn_shape *capsule = context;
    if (contact->user_data_a == 1 || contact->user_data_b == 1) contact->moves = 0;
    contact->surface_velocity.x = contact->shape_b.id == capsule->id ? 1.0f : -1.0f;
}

static void obeys_the_contact_hook(void **state) {
    (void)state;
    scene s;
    sn_character c = open_floor(&s);
    sn_shape capsule = scene_character_info(&s, c).shape;
    sn_world_def world;
    assert_ok(sn_world_get(s.world, &world, sizeof world));
    world.on_contact = veto_or_drag;
    world.contact_context = &capsule;
    assert_ok(sn_world_set(s.world, &world));
    s.shape.flags = SN_SHAPE_HOOKED;
    s.shape.user_data = 1;
    scene_box(&s, dp_at(1, 1, 0), dv(0.2, 2, 4), 0);
    scene_box(&s, dp_at(2, 0.1, 0), dv(1, 0.2, 4), 0);
    s.shape.user_data = 2;
    scene_box(&s, dp_at(6, 0.1, 0), dv(6, 0.2, 4), 0);
    walk_for(&s, c, dv(2, 0, 0), 1);
    assert_at_most(dv_distance(scene_feet(&s, c), dv(1.97, 0, 0)), 0.02);
    walk_for(&s, c, dv(2, 0, 0), 1);
    assert_at_most(dv_distance(velocity_of(&s, c), dv(3, 0, 0)), 1e-3);
    assert_near(scene_feet(&s, c).y, 0.2, 1e-3);
    close_world(&s);
}

static void passes_what_its_shape_does_not_collide_with(void **state) {
    (void)state;
    scene s;
    sn_character c = open_floor(&s);
    s.shape.mask = 2;
    scene_box(&s, dp_at(1, 1, 0), dv(0.2, 2, 4), 0);
    s.shape.mask = UINT32_MAX;
    s.shape.flags = SN_SHAPE_SENSOR;
    scene_box(&s, dp_at(2, 1, 0), dv(0.2, 2, 4), 0);
    s.shape.flags = 0;
    sn_body door = scene_box(&s, dp_at(3, 1, 0), dv(0.2, 2, 4), 0);
    scene_join(&s, SN_DRIVE, door, scene_character_info(&s, c).body, dp_at(0, 0, 0));
    sn_body gate = scene_box(&s, dp_at(3.5, 1, 0), dv(0.2, 2, 4), 0);
    assert_ok(sn_body_set_exception(s.world, gate, scene_character_info(&s, c).body, 1));
    walk_for(&s, c, dv(2, 0, 0), 2);
    assert_near(scene_feet(&s, c).x, 3.97, 0.02);

    /* Its own mask is now enough to meet the first wall. */
    sn_world_def world;
    assert_ok(sn_world_get(s.world, &world, sizeof world));
    world.mask_rule = SN_MASKS_EITHER;
    assert_ok(sn_world_set(s.world, &world));
    walk_for(&s, c, dv(-2, 0, 0), 2);
    assert_near(scene_feet(&s, c).x, 1.1 + RADIUS, 1e-3);
    close_world(&s);
}

static void is_carried_by_a_belt(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, (scene_variant){.sleep = true}, 0.6);
    s.shape.surface.velocity = (sn_vec3){1.5f, 0, 0};
    add_floor(&s, 100);
    sn_character c = scene_add_character(&s, still);
    walk_for(&s, c, still, 1);
    assert_at_most(dv_distance(velocity_of(&s, c), dv(1.5, 0, 0)), 1e-3);
    scene_walk(&s, c, still, 4);
    run_step(&s);
    walk_for(&s, c, still, 0.6);
    assert_near(velocity_of(&s, c).x, 1.5, 1e-3);
    walk_for(&s, c, dv(-1.5, 0, 0), 0.5);
    assert_at_most(dv_length(velocity_of(&s, c)), 1e-3);
    close_world(&s);
}

static void jumps_up_through_a_one_way_platform(void **state) {
    (void)state;
    scene s;
    sn_character c = open_floor(&s);
    s.shape.surface.one_way = (sn_vec3){0, 1, 0};
    sn_body shelf = scene_box(&s, dp_at(2, 0.95, 0), dv(2, 0.1, 4), 0);
    walk_for(&s, c, dv(2, 0, 0), 1);
    walk_for(&s, c, still, 0.1);
    assert_at_most(dv_distance(scene_feet(&s, c), dv(2, 0, 0)), 1e-3);
    scene_walk(&s, c, still, 5);
    run_step(&s);
    walk_for(&s, c, still, 1);
    assert_at_most(dv_distance(scene_feet(&s, c), dv(2, 1, 0)), 1e-3);
    assert_int_equal(scene_character_info(&s, c).ground.id, shelf.id);
    assert_ok(sn_body_set_exception(s.world, shelf, scene_character_info(&s, c).body, 1));
    walk_for(&s, c, still, 0.6);
    assert_near(scene_feet(&s, c).y, 0, 1e-3);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rides_a_lift_and_keeps_its_motion_in_a_jump),
        cmocka_unit_test(walking_on_a_raft_keeps_the_momentum),
        cmocka_unit_test(sleeps_on_a_crate_and_falls_when_it_goes),
        cmocka_unit_test(is_knocked_back_and_cannot_move_what_is_too_heavy),
        cmocka_unit_test(pushes_with_its_strength_on_any_deck),
        cmocka_unit_test(is_no_part_of_the_deck_that_it_stands_on),
        cmocka_unit_test(obeys_the_contact_hook),
        cmocka_unit_test(passes_what_its_shape_does_not_collide_with),
        cmocka_unit_test(is_carried_by_a_belt),
        cmocka_unit_test(jumps_up_through_a_one_way_platform),
    };
    return RUN_TESTS(tests, argc, argv);
}
