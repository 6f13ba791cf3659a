/* version1.sinew was saved by the first release, from the sampler after sampler_run. Every later
 * release must load it whole. It is never made again. */
#include <sinew/hand.h>
#include <sinew/ragdoll.h>
#include <sinew/rope.h>

#include "save/kept_file.h"
#include "support/sampler.h"
#include "support/things.h"

enum { MOST = 64 };

static sampler s;

/* The file's rope has no rolling resistance or twist damping, which the kit gives to new ones. */
static void match_saved_rope(sn_world *world) {
    sn_rope rope;
    sn_body links[MOST];
    sn_world_ropes(world, &rope, 1);
    for (size_t i = sn_rope_links(world, rope, links, MOST); i > 0; i--) {
        sn_shape shape;
        sn_shape_def def;
        sn_body_shapes(world, links[i - 1], &shape, 1);
        sn_shape_get(world, shape, &def, sizeof def);
        def.rolling_resistance = 0;
        sn_shape_set(world, shape, &def);
        sn_body_def body;
        sn_body_get(world, links[i - 1], &body, sizeof body);
        body.angular_damping = body.linear_damping;
        sn_body_set(world, links[i - 1], &body);
    }
}

static int set_up(void **state) {
    (void)state;
    if (!load_kept_file("save/version1.sinew")) return 1;
    s = sampler_build(built);
    match_saved_rope(built);
    sampler_run(built, &s);
    return 0;
}

static void it_is_the_file_and_its_own_version_writes_it_again(void **state) {
    (void)state;
    assert_kept_file(0x0ff8ce5au, 1);
}

/* Compares all the objects of one kind. */
#define ASSERT_ALL_SAME(kind, list, forget)                                                        \
    do {                                                                                           \
        sn_##kind all[MOST];                                                                       \
        size_t count = list(built, all, MOST);                                                     \
        assert_in_range(count, 1, MOST);                                                           \
        assert_int_equal(list(loaded, NULL, 0), count);                                            \
        for (size_t i = 0; i < count; i++) ASSERT_SAME(kind, all[i], forget);                      \
    } while (0)

static void its_settings_and_objects_are_as_they_were_made(void **state) {
    (void)state;
    sn_world_def worlds[2];
    sn_world_get(loaded, &worlds[0], sizeof worlds[0]);
    sn_world_get(built, &worlds[1], sizeof worlds[1]);
    assert_memory_equal(&worlds[0], &worlds[1], offsetof(sn_world_def, allocate));
    assert_true(worlds[0].tolerance == worlds[1].tolerance && worlds[0].budget == worlds[1].budget);
    ASSERT_ALL_SAME(body, sn_world_bodies,
                    (defs[0].pose = defs[1].pose, defs[0].velocity = defs[1].velocity,
                     defs[0].spin = defs[1].spin));
    ASSERT_ALL_SAME(shape, sn_world_shapes, (void)0);
    ASSERT_ALL_SAME(joint, sn_world_joints,
                    all[i].id == s.rope.id ? (void)(defs[0].distance = defs[1].distance) : (void)0);
    ASSERT_ALL_SAME(gear, sn_world_gears, (void)0);
}

static void its_geometries_curves_and_records_are_there(void **state) {
    (void)state;
    assert_int_equal(sn_world_geometries(loaded, NULL, 0), 3);
    assert_int_equal(sn_geometry_triangles(loaded, s.hull, NULL, 0), 8);
    assert_int_equal(sn_geometry_triangles(loaded, s.mesh, NULL, 0), 4);
    assert_int_equal(sn_geometry_triangles(loaded, s.field, NULL, 0), 4);
    for (int x = 5; x <= 9; x += 4) { /* the tops of the two ridges */
        sn_hit hit;
        sn_world_cast_ray(loaded, (sn_point){x, 0.35, -0.99}, (sn_vec3){0, -1, 0}, NULL, &hit);
        assert_near(hit.point.y, 0.3, 1e-5);
    }
    sn_curve_point curve[SN_MAX_CURVE_POINTS];
    assert_int_equal(sn_joint_curve(loaded, s.motor, SN_ANGULAR, curve, SN_MAX_CURVE_POINTS), 3);
    assert_true(curve[1].speed == 25 && curve[1].cap == 3000);
    size_t count;
    const uint64_t *words = sn_record_words(loaded, s.record, SAMPLER_RECORD, &count);
    assert_int_equal(count, 3);
    assert_int_equal(words[1], 0x0123456789abcdefu);
}

static void its_kits_are_there(void **state) {
    (void)state;
    sn_rope rope;
    sn_ragdoll ragdoll;
    sn_hand hand;
    sn_rope_info rope_info;
    sn_hand_info hand_info;
    assert_int_equal(sn_world_ropes(loaded, &rope, 1), 1);
    assert_int_equal(sn_world_ragdolls(loaded, &ragdoll, 1), 1);
    assert_int_equal(sn_world_hands(loaded, &hand, 1), 1);
    assert_ok(sn_rope_inspect(loaded, rope, &rope_info, sizeof rope_info));
    assert_near(rope_info.length, 1.2, 1e-5);
    assert_int_equal(sn_ragdoll_bodies(loaded, ragdoll, NULL, 0), SN_RIGHT_FOREARM + 1);
    assert_ok(sn_hand_inspect(loaded, hand, &hand_info, sizeof hand_info));
    assert_true(sn_body_exists(loaded, hand_info.held));
}

static void it_is_in_mid_motion_and_goes_on(void **state) {
    (void)state;
    /* The motor is up to speed within a few steps, and winds in 1/50 m of rope for each radian. */
    double twist = read_joint(loaded, s.motor).twist;
    assert_near(twist, SAMPLER_MOTOR_SPEED * SAMPLER_STEPS / 60, 0.5);
    assert_near(read_joint_def(loaded, s.rope).distance.upper, 3 - twist / 50, 1e-3);
    assert_near(read_joint(loaded, s.rope).force.y, 9.75, 0.1);
    assert_true(read_joint(loaded, s.fuse).flags & SN_JOINT_OFF);
    assert_false(read_info(loaded, s.sleeper).awake);
    assert_int_equal(sn_body_contacts(loaded, s.sleeper, NULL, 0), 1);
    assert_false(sn_shape_exists(loaded, s.doomed));

    assert_ok(take_steps(loaded, 1));
    sn_events events = read_events(loaded);
    bool ended = false;
    for (uint32_t i = 0; i < events.contacts_ended_count; i++)
        ended |= events.contacts_ended[i].shape_b.id == s.doomed.id;
    assert_true(ended);
    assert_near(read_state(loaded, s.paddle).pose.p.y, 1.125, 1e-6);
    assert_near(read_state(loaded, s.bob).velocity.x, 30.0 / 60, 0.01);
    assert_ok(take_steps(loaded, 30));
    assert_near(read_joint(loaded, s.motor).twist, twist + SAMPLER_MOTOR_SPEED * 31 / 60, 0.01);
    assert_false(read_info(loaded, s.sleeper).awake);
    assert_int_equal(make_body(loaded, SN_STATIC, 0, 0, 0).id,
                     make_body(built, SN_STATIC, 0, 0, 0).id);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_file_and_its_own_version_writes_it_again),
        cmocka_unit_test(its_settings_and_objects_are_as_they_were_made),
        cmocka_unit_test(its_geometries_curves_and_records_are_there),
        cmocka_unit_test(its_kits_are_there),
        cmocka_unit_test(it_is_in_mid_motion_and_goes_on),
    };
    return RUN_TESTS_BETWEEN(set_up, tear_down, tests, argc, argv);
}
