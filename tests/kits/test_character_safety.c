/* Characters in saves, and under bad input and short memory. */
#include <stdlib.h>
#include <string.h>

#include "support/counting_allocator.h"
#include "support/things.h"
#include "support/walks.h"

#define DT (1.0f / 60)

static uint64_t stroll(sn_world *world, int steps) {
    sn_character c;
    assert_int_equal(sn_world_characters(world, &c, 1), 1);
    for (int i = 0; i < steps; i++) {
        sn_character_input input = {.velocity = {2, 0, 0.1f}, .jump = i == 45 ? 3 : 0};
        assert_ok(sn_character_move(world, &c, 1, &input, DT));
        assert_ok(sn_world_step(world, DT));
    }
    return sn_world_hash(world);
}

static void is_saved_and_rolled_back(void **state) {
    (void)state;
    scene s;
    sn_character c = open_floor(&s);
    scene_box(&s, dp_at(1.5, 0.1, 0), dv(1.5, 0.2, 2), 10);
    stroll(s.world, 40);
    assert_true(scene_character_info(&s, c).drive.id);
    blob save = save_of(s.world), snapshot = snapshot_of(s.world);
    uint64_t expected = stroll(s.world, 80);
    assert_ok(sn_world_restore(s.world, snapshot.bytes, snapshot.size));
    assert_int_equal(stroll(s.world, 80), expected);
    sn_world *copy = sn_world_create(NULL);
    assert_ok(sn_world_load(copy, save.bytes, save.size));
    assert_int_equal(stroll(copy, 80), expected);
    sn_world_destroy(copy);
    free(save.bytes);
    free(snapshot.bytes);
    close_world(&s);
}

static void bad_input_changes_nothing(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    sn_character_def good;
    assert_int_equal(sn_character_def_init(&good, 4), SN_INVALID_ARGUMENT);
    assert_ok(sn_character_def_init(&good, sizeof good));
    sn_character c[2] = {sn_character_create(world, &good), sn_character_create(world, &good)};
    blob before = save_of(world);
    sn_character_def bad[] = {good, good, good, good, good, good, good, good, good};
    bad[0].size++;
    bad[1].position.x = NAN;
    bad[2].up.y = 0;
    bad[3].height = 0.5f;
    bad[4].mass = 0;
    bad[5].max_slope = 2;
    bad[6].step_height = -1;
    bad[7].strength = INFINITY;
    bad[8].flags = 1;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(sn_character_create(world, &bad[i]).id);
        assert_int_not_equal(sn_character_set(world, c[0], &bad[i]), SN_OK);
    }
    const sn_character_input wrong[] = {{.velocity.z = NAN}, {.jump = -1}, {.reserved[3] = 1}};
    sn_character_input inputs[2] = {{.jump = 1}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        inputs[1] = wrong[i];
        assert_int_equal(sn_character_move(world, c, 2, inputs, DT), SN_INVALID_ARGUMENT);
        assert_non_null(strstr(sn_world_error(world), "sn_character_move: characters[1]"));
    }
    assert_int_equal(sn_character_move(world, c, 1, inputs, -1), SN_INVALID_ARGUMENT);
    assert_int_equal(sn_character_move(world, c, 1, NULL, DT), SN_INVALID_ARGUMENT);
    assert_int_equal(sn_character_move(NULL, c, 1, inputs, DT), SN_INVALID_ARGUMENT);
    assert_int_equal(sn_character_move(world, &(sn_character){0}, 1, inputs, DT), SN_STALE_HANDLE);
    assert_ok(sn_character_move(world, c, 1, inputs, 0));
    assert_ok(sn_character_get(world, c[0], &good, sizeof good));
    assert_ok(sn_character_set(world, c[0], &good));
    assert_true(saves_as(world, before));

    sn_character_info info;
    assert_ok(sn_character_inspect(world, c[0], &info, sizeof info));
    assert_ok(sn_body_destroy(world, info.body));
    assert_int_equal(sn_character_move(world, c, 1, inputs, DT), SN_STALE_HANDLE);
    assert_ok(sn_record_write(world, (sn_record){c[1].id}, 4, &(uint64_t){UINT64_MAX}, 1));
    assert_int_equal(sn_character_move(world, c + 1, 1, inputs, DT), SN_BAD_SAVE);
    for (int i = 0; i < 2; i++) assert_ok(sn_character_destroy(world, c[i]));
    assert_int_equal(sn_world_bodies(world, NULL, 0) + sn_world_characters(world, NULL, 0), 0);
    free(before.bytes);
    sn_world_destroy(world);
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    counting_allocator allocator = {0};
    sn_world *world = counted_world(&allocator);
    make_solid(world, SN_BOX, 0, -0.5, 0);
    sn_character_def def;
    sn_character_def_init(&def, sizeof def);
    sn_character c = {0};
    for (int moves = 0; moves < 2; moves++) {
        blob before = save_of(world);
        for (size_t nth = 1;; nth++) {
            allocator_fail(&allocator, nth);
            if (!moves) c = sn_character_create(world, &def);
            bool failed = moves ? sn_character_move(world, &c, 1, &(sn_character_input){.jump = 0},
                                                    DT) != SN_OK
                                : !c.id;
            assert_int_equal(allocator_stop_failing(&allocator), failed);
            assert_int_equal(saves_as(world, before), failed);
            if (!failed) break;
        }
        free(before.bytes);
    }
    assert_int_equal(sn_world_joints(world, NULL, 0), 1);
    sn_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_saved_and_rolled_back),
        cmocka_unit_test(bad_input_changes_nothing),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return RUN_TESTS(tests, argc, argv);
}
