/* The trees and the key set against brute force, through random edits. */
#include "base/key_set.h"
#include "broad_phase/bvh.h"
#include "support/rigs.h"

enum { ITEMS = 400 };

typedef struct {
    sn_memory memory;
    sn_bvh bvh;
    sn_leaf leaves[ITEMS];
    uint32_t trees[ITEMS];
    uint8_t visits[ITEMS][ITEMS];
    uint64_t seed;
    int layout;
} rig;

enum { CLOUD, LINE, ONE_POINT, EVERY_SCALE, LAYOUTS };

static sn_leaf describe(const void *context, uint32_t item) {
    const rig *r = context;
    assert_int_not_equal(r->trees[item], SN_NONE);
    return r->leaves[item];
}

static uint32_t tree_of(const void *context, uint32_t item) {
    return ((const rig *)context)->trees[item];
}

static uint32_t below(rig *r, uint32_t count) { return (uint32_t)(random_bits(&r->seed) % count); }

static sn_aabb random_box(rig *r, uint32_t item) {
    sn_vec3 center = v3_zero();
    if (r->layout == CLOUD) center = random_vector(&r->seed, 8);
    if (r->layout == LINE) center.x = 0.4f * (float)item;
    if (r->layout == EVERY_SCALE) center = random_vector(&r->seed, (float)(1u << below(r, 30)));
    return sn_aabb_around(center, v3_abs(random_vector(&r->seed, below(r, 50) ? 1 : 20)));
}

static void redraw(rig *r, uint32_t item) {
    sn_traits traits = {1u << below(r, 2), 1 + below(r, 3), item / 20};
    r->leaves[item] =
        (sn_leaf){random_box(r, item), traits, item / 30 % 3, below(r, 4) > 0, item % 5 == 0, item};
    r->trees[item] = below(r, 8) ? below(r, 2) : SN_NONE;
}

static void edit_some(rig *r, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = count == ITEMS ? i : below(r, ITEMS);
        redraw(r, item);
        if (r->trees[item] == SN_NONE) {
            sn_bvh_take(&r->bvh, item);
        } else {
            sn_bvh_put(&r->bvh, r->trees[item], item);
        }
    }
}

static void move_some(rig *r, uint32_t one_in) {
    for (uint32_t item = 0; item < ITEMS; item++) {
        if (r->trees[item] != SN_MOVING || below(r, one_in)) continue;
        r->leaves[item].box = random_box(r, item);
        r->leaves[item].fresh = true;
        sn_bvh_stage(&r->bvh, item, r->leaves[item].box);
    }
    sn_bvh_refit(&r->bvh, SN_MOVING, NULL);
}

static void note_pair(void *context, uint32_t a, uint32_t b) {
    ((rig *)context)->visits[a < b ? a : b][a < b ? b : a]++;
}

static void check_pairs(rig *r) {
    memset(r->visits, 0, sizeof r->visits);
    sn_bvh_gather_fresh(&r->bvh);
    for (uint32_t i = 0; i < r->bvh.fresh_nodes.count; i++)
        sn_bvh_find_pairs(&r->bvh, r->bvh.fresh_nodes.data[i], note_pair, r);
    sn_bvh_settle(&r->bvh);
    for (uint32_t i = 0; i < ITEMS; i++) {
        for (uint32_t j = i + 1; j < ITEMS; j++) {
            const sn_leaf *a = &r->leaves[i], *b = &r->leaves[j];
            bool allowed = r->trees[i] != SN_NONE && r->trees[j] != SN_NONE &&
                           (a->fresh || b->fresh) && sn_aabb_meets(a->box, b->box) &&
                           (!a->group || a->group != b->group);
            bool needed = allowed && a->traits.owner != b->traits.owner &&
                          a->traits.category & b->traits.mask &&
                          b->traits.category & a->traits.mask;
            int most = allowed * (r->trees[i] == r->trees[j] ? 1 : a->fresh + b->fresh);
            if (r->visits[i][j] < needed || r->visits[i][j] > most)
                fail_msg("items %u and %u were visited %d times", i, j, r->visits[i][j]);
        }
        r->leaves[i].fresh = false;
    }
}

static float note_item(void *context, uint32_t item) {
    ((rig *)context)->visits[0][item]++;
    return 1;
}

static void check_sweep(rig *r) {
    sn_aabb box = random_box(r, below(r, ITEMS));
    sn_vec3 way = v3_mul(random_vector(&r->seed, 30), v3(below(r, 2), below(r, 2), below(r, 2)));
    memset(r->visits[0], 0, sizeof r->visits[0]);
    for (uint32_t tree = 0; tree < SN_TREES; tree++)
        sn_bvh_sweep(&r->bvh, tree, box, way, 1, note_item, r);
    sn_box_path path = sn_path_of(box, way);
    for (uint32_t i = 0; i < ITEMS; i++) {
        sn_aabb target = r->leaves[i].box;
        float rounding = 1e-3f + 1e-6f * sn_aabb_magnitude(target);
        bool present = r->trees[i] != SN_NONE;
        int most = present && sn_path_meets(&path, box_grown(target, rounding));
        assert_between(r->visits[0][i], present && sn_path_meets(&path, target), most);
    }
    for (uint32_t i = 0; i < ITEMS; i++) r->visits[0][i] *= r->leaves[i].fixed;
    memcpy(r->visits[1], r->visits[0], sizeof r->visits[0]);
    memset(r->visits[0], 0, sizeof r->visits[0]);
    for (uint32_t tree = 0; tree < SN_TREES; tree++)
        sn_bvh_sweep_fixed(&r->bvh, tree, box, way, note_item, r);
    assert_memory_equal(r->visits[0], r->visits[1], sizeof r->visits[0]);
}

static void searches_match_brute_force_through_every_kind_of_edit(void **state) {
    (void)state;
    static rig r;
    for (uint64_t trial = 0; trial < setting("SINEW_COUNT", 2 * LAYOUTS); trial++) {
        r = (rig){.seed = trial + 1, .layout = (int)(trial % LAYOUTS)};
        memset(r.trees, 0xff, sizeof r.trees);
        sn_bvh_init(&r.bvh, describe, &r);
        assert_true(sn_bvh_reserve(&r.bvh, &r.memory, ITEMS));
        edit_some(&r, ITEMS);
        for (int round = 0; round < 24; round++) {
            check_pairs(&r);
            for (int i = 0; i < 4; i++) check_sweep(&r);
            assert_at_most(r.bvh.nodes.count, r.bvh.nodes.capacity);
            if (round % 4 == 0) edit_some(&r, below(&r, ITEMS));
            if (round % 4 < 3) move_some(&r, 1 + below(&r, 20));
            if (round % 4 < 3) continue;
            for (uint32_t i = below(&r, ITEMS / 2); i > 0; i--) redraw(&r, below(&r, ITEMS));
            sn_bvh_match(&r.bvh, tree_of);
        }
        sn_bvh_free(&r.bvh, &r.memory);
        assert_int_equal(r.memory.bytes, 0);
    }
}

static sn_leaf in_a_row(const void *context, uint32_t item) {
    (void)context;
    return (sn_leaf){.box = sn_aabb_around(v3((float)item, 0, 0), v3(0.4f, 0.4f, 0.4f))};
}

static void insertion_in_sorted_order_keeps_the_tree_shallow(void **state) {
    (void)state;
    enum { ROW = 20000 };
    sn_memory memory = {0};
    sn_bvh bvh;
    sn_bvh_init(&bvh, in_a_row, NULL);
    for (uint32_t item = 0; item < ROW; item++) {
        assert_true(sn_bvh_reserve(&bvh, &memory, item + 1));
        sn_bvh_put(&bvh, SN_RESTING, item);
    }
    for (uint32_t item = 0; item < ROW; item++) {
        int depth = 0;
        for (uint32_t place = bvh.places.data[item]; place != SN_NONE; depth++)
            place = bvh.nodes.data[place / SN_BOX_LANES].parent;
        assert_at_most(depth, log(ROW) / log(4) + 1);
    }
    sn_bvh_free(&bvh, &memory);
}

static void the_key_set_holds_what_was_added_and_not_removed(void **state) {
    (void)state;
    sn_memory memory = {0};
    sn_key_set set = {0};
    bool held[300] = {false};
    uint64_t seed = 1;
    for (size_t round = 0, count = 0; round < 20000; round++) {
        uint64_t i = random_bits(&seed) % SN_COUNT(held), key = i << 32 | (i + 1);
        assert_int_equal(sn_key_set_has(&set, key), held[i]);
        count = held[i] ? count - 1 : count + 1;
        assert_true(sn_key_set_reserve(&memory, &set, count));
        (held[i] ? sn_key_set_remove : sn_key_set_add)(&set, key);
        held[i] = !held[i];
    }
    sn_key_set_free(&memory, &set);
    assert_int_equal(memory.bytes, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_match_brute_force_through_every_kind_of_edit),
        cmocka_unit_test(insertion_in_sorted_order_keeps_the_tree_shallow),
        cmocka_unit_test(the_key_set_holds_what_was_added_and_not_removed),
    };
    return RUN_TESTS(tests, argc, argv);
}
