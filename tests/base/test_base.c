#include "base/key_set.h"
#include "base/pool.h"
#include "base/sort.h"
#include "math/angles.h"
#include "support/check.h"

static void sorting_orders_and_keeps_every_key(void **state) {
    (void)state;
    uint64_t seed = 1, keys[5000];
    for (unsigned shift = 0; shift < 64; shift += 9) {
        uint64_t sum = 0;
        for (size_t i = 0; i < SN_COUNT(keys); i++) sum += keys[i] = random_bits(&seed) >> shift;
        sn_sort_keys(keys, SN_COUNT(keys));
        for (size_t i = 0; i < SN_COUNT(keys); i++) {
            assert_true(i == 0 || keys[i - 1] <= keys[i]);
            sum -= keys[i];
        }
        assert_true(sum == 0);
    }
}

static void a_reused_slot_refuses_its_old_handle(void **state) {
    (void)state;
    sn_memory memory = {0};
    SN_POOL(int) pool = {0};
    assert_true(SN_POOL_RESERVE(&memory, pool, 1));
    uint32_t slot = sn_slots_take(&pool.slots);
    uint64_t old = sn_slot_handle(&pool.slots, slot);
    sn_slots_give(&pool.slots, slot);
    assert_int_equal(sn_slots_take(&pool.slots), slot);
    assert_int_equal(sn_slots_find(&pool.slots, old), SN_NONE);
    assert_int_equal(sn_slots_find(&pool.slots, 0), SN_NONE);
    assert_int_equal(sn_slots_find(&pool.slots, sn_slot_handle(&pool.slots, slot)), slot);
    SN_FREE_POOL(&memory, pool);
    assert_true(memory.bytes == 0);
}

static void a_key_set_holds_what_was_added_and_a_glimpse_sees_nothing_else(void **state) {
    (void)state;
    enum { KEYS = 300 };
    bool held[KEYS] = {false};
    sn_memory memory = {0};
    sn_key_set set = {0};
    uint64_t seed = 4;
    size_t count = 0;
    for (int round = 0; round < 2000; round++) {
        uint64_t key = 1 + random_bits(&seed) % (KEYS - 1);
        if (held[key]) {
            sn_key_set_remove(&set, key);
            count--;
        } else {
            assert_true(sn_key_set_reserve(&memory, &set, ++count));
            sn_key_set_add(&set, key);
        }
        held[key] = !held[key];
        for (key = 1; key < KEYS; key++) {
            assert_int_equal(sn_key_set_has(&set, key), held[key]);
            assert_true(held[key] || !sn_key_set_glimpses(&set, key));
        }
    }
    sn_key_set_free(&memory, &set);
}

static void trigonometry_agrees_with_the_c_library(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 10000; i++) {
        double angle = random_between(&seed, -100, 100), sine, cosine;
        sn_sin_cos(angle, &sine, &cosine);
        assert_near(sine, sin(angle), 1e-15);
        assert_near(cosine, cos(angle), 1e-15);
        assert_near(sn_atan2(sine, cosine), atan2(sine, cosine), 2e-15);
    }
}

static void swing_and_twist_rebuild_the_rotation(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 10000; i++) {
        sn_quat q = random_rotation(&seed);
        assert_near(fabsf(quat_dot(q, sn_angles_to_quat(sn_angles_of_quat(q)))), 1, 1e-6);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_orders_and_keeps_every_key),
        cmocka_unit_test(a_reused_slot_refuses_its_old_handle),
        cmocka_unit_test(a_key_set_holds_what_was_added_and_a_glimpse_sees_nothing_else),
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
        cmocka_unit_test(swing_and_twist_rebuild_the_rotation),
    };
    return RUN_TESTS(tests, argc, argv);
}
