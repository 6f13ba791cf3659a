/* The BVH's nodes, and changes to single items. */
#include "broad_phase/bvh_nodes.h"

enum { LANES = SN_BOX_LANES };

void sn_bvh_init(sn_bvh *bvh, sn_leaf_source *describe, const void *context) {
    *bvh = (sn_bvh){.describe = describe, .context = context, .first_free = SN_NONE};
    for (int tree = 0; tree < SN_TREES; tree++) bvh->trees[tree].root = SN_NONE;
}

void sn_bvh_free(sn_bvh *bvh, sn_memory *memory) {
    SN_FREE_ARRAY(memory, bvh->nodes);
    SN_FREE_ARRAY(memory, bvh->places);
    SN_FREE_ARRAY(memory, bvh->keys);
    SN_FREE_ARRAY(memory, bvh->fresh_nodes);
}

bool sn_bvh_reserve(sn_bvh *bvh, sn_memory *memory, uint32_t items) {
    /* A little over what building takes, so that insertions seldom run out and force a build. */
    uint32_t nodes = items / 3 + items / 32 + 5 * SN_NODE_ALLOWANCE;
    if (!SN_RESERVE(memory, bvh->fresh_nodes, nodes + nodes / 4 + 8) ||
        !SN_RESERVE(memory, bvh->nodes, nodes) || !SN_RESERVE(memory, bvh->keys, items) ||
        !SN_RESERVE(memory, bvh->places, items))
        return false;
    while (bvh->places.count < items) bvh->places.data[bvh->places.count++] = SN_NONE;
    return true;
}

static void clear_lanes(sn_node *node) {
    for (uint32_t lane = 0; lane < LANES; lane++) lanes_set(&node->boxes, lane, sn_aabb_empty());
    memset(node->bodies, 0, sizeof node->bodies);
    memset(node->groups, 0, sizeof node->groups);
    memset(node->staged, 0, sizeof node->staged);
    node->count = node->branches = node->fresh = node->fixed = 0;
}

uint32_t sn_node_open(sn_bvh *bvh, uint32_t tree) {
    uint32_t index = bvh->first_free;
    if (index == SN_NONE) {
        SN_ASSERT(bvh->nodes.count < bvh->nodes.capacity);
        index = bvh->nodes.count++;
    } else {
        bvh->first_free = bvh->nodes.data[index].parent;
    }
    bvh->live_nodes++;
    sn_node *node = &bvh->nodes.data[index];
    clear_lanes(node);
    node->tree = tree & 1;
    node->parent = SN_NONE;
    return index;
}

void sn_node_close(sn_bvh *bvh, uint32_t node) {
    SN_ASSERT(node < bvh->nodes.count && bvh->live_nodes > 0);
    bvh->nodes.data[node].parent = bvh->first_free;
    bvh->first_free = node;
    bvh->live_nodes--;
}

static sn_traits merged(sn_traits a, sn_traits b) {
    return (sn_traits){a.category | b.category, a.mask | b.mask,
                       a.owner == b.owner ? a.owner : SN_NONE};
}

void sn_node_write(sn_bvh *bvh, uint32_t node, uint32_t lane, const sn_lane *contents) {
    SN_ASSERT(lane < LANES && lane <= bvh->nodes.data[node].count);
    sn_node *to = &bvh->nodes.data[node];
    to->traits = to->count ? merged(to->traits, contents->leaf.traits) : contents->leaf.traits;
    if (lane == to->count) to->count++;
    lanes_set(&to->boxes, lane, contents->leaf.box);
    to->groups[lane] = contents->leaf.group;
    to->children[lane] = contents->child;
    to->bodies[lane] = contents->is_branch ? SN_NONE : contents->leaf.body;
    to->branches = with_bit(to->branches, lane, contents->is_branch);
    to->fresh = with_bit(to->fresh, lane, contents->leaf.fresh);
    to->fixed = with_bit(to->fixed, lane, contents->leaf.fixed);
    if (contents->is_branch) {
        bvh->nodes.data[contents->child].parent = node * LANES + lane;
    } else {
        bvh->places.data[contents->child] = node * LANES + lane;
    }
}

/* A lane keeps no traits of its own; its node's cover them. */
static sn_lane read_lane(const sn_node *node, uint32_t lane) {
    sn_leaf leaf = {lanes_get(&node->boxes, lane),
                    node->traits,
                    node->groups[lane],
                    node->fresh >> lane & 1,
                    node->fixed >> lane & 1,
                    node->bodies[lane]};
    return (sn_lane){leaf, node->children[lane], node->branches >> lane & 1};
}

sn_lane sn_node_summary(const sn_bvh *bvh, uint32_t index) {
    const sn_node *node = &bvh->nodes.data[index];
    uint32_t group = node->groups[0];
    for (uint32_t lane = 1; lane < node->count; lane++)
        if (node->groups[lane] != group) group = 0;
    return (sn_lane){{lanes_union(&node->boxes), node->traits, group, node->fresh != 0,
                      node->fixed != 0, SN_NONE},
                     index,
                     true};
}

sn_lane sn_node_finish(sn_bvh *bvh, uint32_t node) {
    sn_lane lane = sn_node_summary(bvh, node);
    bvh->nodes.data[node].built_size = box_size(lane.leaf.box);
    return lane;
}

static void update_ancestors(sn_bvh *bvh, uint32_t node) {
    for (uint32_t place; (place = bvh->nodes.data[node].parent) != SN_NONE;) {
        sn_lane lane = sn_node_summary(bvh, node);
        node = place / LANES;
        sn_node_write(bvh, node, place % LANES, &lane);
    }
}

/* Building costs about as much for each item as searching a worn tree for a step or two. A tree has
 * about a node for every four items, so this is when the mean node has grown by half. Or it is when
 * a quarter of the items were put in one by one, which makes a search about a quarter slower. */
void sn_tree_tend(sn_bvh *bvh, uint32_t index) {
    const sn_tree *tree = &bvh->trees[index];
    if (tree->items > LANES && tree->wear + 0.6f * (float)tree->edits > 0.15f * (float)tree->items)
        sn_tree_rebuild(bvh, index, SN_NONE);
}

/* Insertion ------------------------------------------------------------------------------------ */

/* The node at the end of the branches that would grow least; the smaller of two that tie. */
static uint32_t best_node(const sn_bvh *bvh, uint32_t index, sn_aabb box, uint32_t *depth) {
    for (*depth = 1; bvh->nodes.data[index].branches; ++*depth) {
        const sn_node *node = &bvh->nodes.data[index];
        float least = INFINITY;
        index = node->children[sn_lowest_bit(node->branches)];
        SN_EACH_LANE (lane, node->branches) {
            sn_aabb branch = lanes_get(&node->boxes, lane);
            float cost = box_size(sn_aabb_join(branch, box)) - 0.9f * box_size(branch);
            if (cost < least) least = cost, index = node->children[lane];
        }
    }
    return index;
}

static int longest_axis(sn_aabb box) {
    sn_vec3 edges = v3_sub(box.upper, box.lower);
    return edges.x >= edges.y && edges.x >= edges.z ? 0 : edges.y >= edges.z ? 1 : 2;
}

static sn_vec3 twice_center(const sn_lane *lane) {
    return v3_add(lane->leaf.box.lower, lane->leaf.box.upper);
}

/* Shares a full node's lanes and one more between it and a new node, which it returns. */
static uint32_t split(sn_bvh *bvh, uint32_t index, const sn_lane *extra) {
    SN_ASSERT(bvh->nodes.data[index].count == LANES);
    sn_node *node = &bvh->nodes.data[index];
    sn_lane lanes[LANES + 1];
    sn_aabb centers = sn_aabb_empty();
    for (uint32_t i = 0; i <= LANES; i++) {
        lanes[i] = i < LANES ? read_lane(node, i) : *extra;
        centers = sn_aabb_with(centers, twice_center(&lanes[i]));
    }
    float keys[LANES + 1];
    for (uint32_t i = 0; i <= LANES; i++)
        keys[i] = v3_at(twice_center(&lanes[i]), longest_axis(centers));

    uint32_t sibling = sn_node_open(bvh, node->tree);
    clear_lanes(node);
    for (uint32_t i = 0; i <= LANES; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j <= LANES; j++)
            rank += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
        uint32_t to = rank <= LANES / 2 ? index : sibling;
        sn_node_write(bvh, to, bvh->nodes.data[to].count, &lanes[i]);
    }
    return sibling;
}

/* Full nodes split upwards, so the tree grows only at its root and stays shallow in any order. */
static void add_lane(sn_bvh *bvh, uint32_t index, sn_lane lane) {
    while (bvh->nodes.data[index].count == LANES) {
        const sn_node *node = &bvh->nodes.data[index];
        lane = sn_node_finish(bvh, split(bvh, index, &lane));
        sn_lane kept = sn_node_finish(bvh, index);
        uint32_t place = node->parent;
        if (place == SN_NONE)
            place = (bvh->trees[node->tree].root = sn_node_open(bvh, node->tree)) * LANES;
        index = place / LANES;
        sn_node_write(bvh, index, place % LANES, &kept);
    }
    sn_node_write(bvh, index, bvh->nodes.data[index].count, &lane);
    (void)sn_node_finish(bvh, index);
    update_ancestors(bvh, index);
}

static bool try_to_insert(sn_bvh *bvh, uint32_t index, const sn_lane *lane) {
    sn_tree *tree = &bvh->trees[index];
    uint32_t depth = 0, node = tree->root;
    if (node != SN_NONE) node = best_node(bvh, node, lane->leaf.box, &depth);
    if (bvh->live_nodes + depth + 1 > sn_usable_nodes(bvh)) return false;
    if (node == SN_NONE) node = tree->root = sn_node_open(bvh, index);
    add_lane(bvh, node, *lane);
    return true;
}

void sn_bvh_put(sn_bvh *bvh, uint32_t tree, uint32_t item) {
    SN_ASSERT(tree < SN_TREES && item < bvh->places.count);
    sn_lane lane = {bvh->describe(bvh->context, item), item, false};
    uint32_t place = bvh->places.data[item];
    if (place != SN_NONE) {
        const sn_node *node = &bvh->nodes.data[place / LANES];
        if (node->tree == tree && box_holds(lanes_union(&node->boxes), lane.leaf.box)) {
            sn_node_write(bvh, place / LANES, place % LANES, &lane);
            update_ancestors(bvh, place / LANES);
            return;
        }
        sn_bvh_take(bvh, item);
    }
    if (!try_to_insert(bvh, tree, &lane)) {
        sn_tree_rebuild(bvh, sn_other_tree(tree), SN_NONE);
        sn_tree_rebuild(bvh, tree, item);
        return;
    }
    bvh->trees[tree].items++;
    bvh->trees[tree].edits++;
    sn_tree_tend(bvh, tree);
}

void sn_bvh_take(sn_bvh *bvh, uint32_t item) {
    SN_ASSERT(item < bvh->places.count);
    uint32_t place = bvh->places.data[item];
    if (place == SN_NONE) return;
    sn_tree *tree = &bvh->trees[bvh->nodes.data[place / LANES].tree];
    bvh->places.data[item] = SN_NONE;
    tree->items--;
    tree->edits++;
    while (place != SN_NONE && bvh->nodes.data[place / LANES].count == 1) {
        uint32_t emptied = place / LANES;
        place = bvh->nodes.data[emptied].parent;
        sn_node_close(bvh, emptied);
    }
    if (place == SN_NONE) {
        *tree = (sn_tree){.root = SN_NONE};
        return;
    }
    sn_node *node = &bvh->nodes.data[place / LANES];
    uint32_t last = node->count - 1u;
    sn_lane moved = read_lane(node, last);
    if (place % LANES != last) sn_node_write(bvh, place / LANES, place % LANES, &moved);
    lanes_set(&node->boxes, last, sn_aabb_empty());
    node->branches = with_bit(node->branches, last, false);
    node->fresh = with_bit(node->fresh, last, false);
    node->fixed = with_bit(node->fixed, last, false);
    node->count--;
    update_ancestors(bvh, place / LANES);
}

bool sn_bvh_suits(const sn_bvh *bvh, uint32_t tree, uint32_t item, const sn_leaf *leaf) {
    uint32_t place = bvh->places.data[item];
    if (place == SN_NONE) return false;
    const sn_node *node = &bvh->nodes.data[place / LANES];
    sn_traits both = merged(node->traits, leaf->traits);
    return node->tree == tree && node->groups[place % LANES] == leaf->group &&
           (node->fixed >> place % LANES & 1) == leaf->fixed &&
           memcmp(&both, &node->traits, sizeof both) == 0;
}
