/* Builds a tree from the top down, over items sorted along a Morton curve. A run of them is cut
 * where its codes first differ, which is the middle of a cell of space, so clusters stay whole. */
#include "base/sort.h"
#include "broad_phase/bvh_nodes.h"
#include "geometry/node_parts.h"

enum { LANES = SN_BOX_LANES, ITEM_BITS = 24, ITEM_MASK = (1 << ITEM_BITS) - 1, AXIS_BITS = 13 };

/* Codes are found again for a crowded cell, but only this deep; that bounds the recursion. */
enum { DEEPEST_CODING = 24 };

/* Of keys: a code above an item's number. */
typedef struct {
    uint64_t *keys;
    uint32_t count;
} run;

typedef struct {
    sn_bvh *bvh;
    uint32_t tree;
    uint32_t most_nodes; /* live in the BVH */
    bool packed;         /* cut by count alone: worse boxes, but the fewest nodes */
} builder;

/* `from_leaves` says that the items' places still hold their boxes. In the order of the old tree
 * those lie side by side in memory, while the items themselves may be anywhere. */
static sn_vec3 twice_center(const sn_bvh *bvh, uint64_t key, bool from_leaves) {
    uint32_t item = key & ITEM_MASK, place = from_leaves ? bvh->places.data[item] : SN_NONE;
    sn_aabb box = place == SN_NONE
                      ? bvh->describe(bvh->context, item).box
                      : lanes_get(&bvh->nodes.data[place / LANES].boxes, place % LANES);
    return v3_add(box.lower, box.upper);
}

/* Puts two zeros after each bit. */
static uint64_t spread(float cell) {
    uint64_t x = (uint32_t)sn_clamp(cell, 0, (1 << AXIS_BITS) - 1);
    x = (x | x << 16) & 0xff0000ffu;
    x = (x | x << 8) & 0xf00f00f00fu;
    x = (x | x << 4) & 0x30c30c30c3u;
    return (x | x << 2) & 0x1249249249u;
}

static void sort_along_curve(const sn_bvh *bvh, run items, bool from_leaves) {
    sn_aabb bounds = sn_aabb_empty();
    for (uint32_t i = 0; i < items.count; i++) {
        sn_vec3 center = twice_center(bvh, items.keys[i], from_leaves);
        bounds = sn_aabb_with(bounds, center);
    }
    sn_vec3 edges = v3_sub(bounds.upper, bounds.lower);
    float scale = (1 << AXIS_BITS) / sn_max(sn_max(edges.x, edges.y), sn_max(edges.z, 1e-6f));
    for (uint32_t i = 0; i < items.count; i++) {
        sn_vec3 cell =
            v3_scale(v3_sub(twice_center(bvh, items.keys[i], from_leaves), bounds.lower), scale);
        uint64_t code = spread(cell.x) << 2 | spread(cell.z) << 1 | spread(cell.y);
        items.keys[i] = code << ITEM_BITS | (items.keys[i] & ITEM_MASK);
    }
    sn_sort_keys(items.keys, items.count);
}

static uint64_t differing_code_bits(run items) {
    return (items.keys[0] ^ items.keys[items.count - 1]) >> ITEM_BITS;
}

static run part_of(run items, sn_node_part part) {
    return (run){items.keys + part.first, part.count};
}

/* How many of a part of the run `whole` go before the cut. */
static uint32_t cut_in_space(const void *whole, sn_node_part part) {
    run items = part_of(*(const run *)whole, part);
    uint64_t below_highest = differing_code_bits(items) >> 1;
    if (!differing_code_bits(items)) return items.count / 2;
    for (int shift = 1; shift < 64; shift *= 2) below_highest |= below_highest >> shift;
    uint64_t last_before = items.keys[0] | below_highest << ITEM_BITS | ITEM_MASK;
    uint32_t lower = 0, upper = items.count - 1;
    while (upper - lower > 1) {
        uint32_t middle = (lower + upper) / 2;
        *(items.keys[middle] <= last_before ? &lower : &upper) = middle;
    }
    return upper;
}

static uint32_t divide_by_count(run items, sn_node_part parts[LANES]) {
    uint32_t size = LANES, count = 0;
    while (size * LANES < items.count) size *= LANES;
    for (uint32_t at = 0; at < items.count; at += size)
        parts[count++] = (sn_node_part){at, items.count - at < size ? items.count - at : size};
    return count;
}

/* All are described first, so that their reads of memory overlap. */
static void add_items(sn_bvh *bvh, uint32_t node, run items) {
    SN_ASSERT(items.count <= LANES);
    sn_lane lanes[LANES];
    for (uint32_t i = 0; i < items.count; i++) {
        uint32_t item = items.keys[i] & ITEM_MASK;
        lanes[i] = (sn_lane){bvh->describe(bvh->context, item), item, false};
    }
    for (uint32_t i = 0; i < items.count; i++)
        sn_node_write(bvh, node, bvh->nodes.data[node].count, &lanes[i]);
}

/* Gives back a subtree's nodes, last first so that they are taken again in the same order, and puts
 * its items before `end` unless that is NULL. Returns where they start. */
static uint64_t *dismantle(sn_bvh *bvh, uint32_t index, uint64_t *end) {
    const sn_node *node = &bvh->nodes.data[index];
    for (uint32_t lane = node->count; lane-- > 0;) {
        if (node->branches >> lane & 1) {
            end = dismantle(bvh, node->children[lane], end);
        } else if (end) {
            *--end = node->children[lane];
        }
    }
    sn_node_close(bvh, index);
    return end;
}

/* Returns the subtree's root, or SN_NONE with nothing taken if it needs too many nodes. */
static uint32_t build(const builder *b, run items, uint32_t depth) {
    sn_bvh *bvh = b->bvh;
    if (bvh->live_nodes >= b->most_nodes) return SN_NONE;
    uint32_t node = sn_node_open(bvh, b->tree), count = 1, inlined = 1;
    sn_node_part parts[LANES] = {{0, items.count}};
    if (items.count > LANES) {
        if (!differing_code_bits(items) && !b->packed && depth < DEEPEST_CODING)
            sort_along_curve(bvh, items, false);
        count = b->packed ? divide_by_count(items, parts)
                          : sn_divide_among_lanes(parts[0], cut_in_space, &items, parts);
        inlined = sn_inlined_parts(parts, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (inlined >> i & 1) {
            add_items(bvh, node, part_of(items, parts[i]));
            continue;
        }
        uint32_t child = build(b, part_of(items, parts[i]), depth + 1);
        if (child == SN_NONE) {
            (void)dismantle(bvh, node, NULL);
            return SN_NONE;
        }
        sn_lane lane = sn_node_finish(bvh, child);
        sn_node_write(bvh, node, bvh->nodes.data[node].count, &lane);
    }
    return node;
}

/* The items are the first `count` keys, sorted or with no codes. */
static void plant(sn_bvh *bvh, uint32_t tree, uint32_t count) {
    builder b = {bvh, tree, bvh->live_nodes + count / 3 + SN_NODE_ALLOWANCE, false};
    if (b.most_nodes > sn_usable_nodes(bvh)) b.most_nodes = sn_usable_nodes(bvh);
    run items = {bvh->keys.data, count};
    uint32_t root = count ? build(&b, items, 0) : SN_NONE;
    if (count && root == SN_NONE) {
        b.packed = true;
        b.most_nodes = bvh->nodes.capacity;
        root = build(&b, items, 0);
    }
    bvh->trees[tree] = (sn_tree){.root = root, .items = count};
}

void sn_tree_rebuild(sn_bvh *bvh, uint32_t tree, uint32_t extra) {
    sn_tree old = bvh->trees[tree];
    if (old.root != SN_NONE) (void)dismantle(bvh, old.root, bvh->keys.data + old.items);
    if (extra != SN_NONE) bvh->keys.data[old.items++] = extra;
    if (old.items > LANES) sort_along_curve(bvh, (run){bvh->keys.data, old.items}, true);
    plant(bvh, tree, old.items);
}

void sn_bvh_replant(sn_bvh *bvh, sn_tree_source *tree_of) {
    bvh->nodes.count = bvh->live_nodes = 0;
    bvh->first_free = SN_NONE;
    for (uint32_t item = 0; item < bvh->places.count; item++) bvh->places.data[item] = SN_NONE;
    for (uint32_t tree = 0; tree < SN_TREES; tree++) {
        uint32_t count = 0;
        for (uint32_t item = 0; item < bvh->places.count; item++)
            if (tree_of(bvh->context, item) == tree) bvh->keys.data[count++] = item;
        plant(bvh, tree, count);
    }
}
