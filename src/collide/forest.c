/* The forest's nodes, and changes to single items. */
#include "collide/forest_nodes.h"

enum { LANES = SN_BOX_LANES };

void sn_forest_init(sn_forest *forest, sn_leaf_source *describe, const void *context) {
    *forest = (sn_forest){.describe = describe, .context = context, .first_free = SN_NONE};
    for (int tree = 0; tree < SN_TREES; tree++) forest->trees[tree].root = SN_NONE;
}

void sn_forest_free(sn_forest *forest, sn_memory *memory) {
    SN_FREE_ARRAY(memory, forest->nodes);
    SN_FREE_ARRAY(memory, forest->places);
    SN_FREE_ARRAY(memory, forest->keys);
    SN_FREE_ARRAY(memory, forest->fresh_nodes);
}

bool sn_forest_reserve(sn_forest *forest, sn_memory *memory, uint32_t items) {
    /* A little over what building takes, so that insertions seldom run out and force a build. */
    uint32_t nodes = items / 3 + items / 32 + 5 * SN_NODE_ALLOWANCE;
    if (!SN_RESERVE(memory, forest->fresh_nodes, nodes + nodes / 4 + 8) ||
        !SN_RESERVE(memory, forest->nodes, nodes) || !SN_RESERVE(memory, forest->keys, items) ||
        !SN_RESERVE(memory, forest->places, items))
        return false;
    while (forest->places.count < items) forest->places.data[forest->places.count++] = SN_NONE;
    return true;
}

static void clear_lanes(sn_node *node) {
    for (uint32_t lane = 0; lane < LANES; lane++) lanes_set(&node->boxes, lane, sn_aabb_empty());
    memset(node->groups, 0, sizeof node->groups);
    memset(node->staged, 0, sizeof node->staged);
    node->count = node->branches = node->fresh = 0;
}

uint32_t sn_node_open(sn_forest *forest, uint32_t tree) {
    uint32_t index = forest->first_free;
    if (index == SN_NONE) {
        index = forest->nodes.count++;
    } else {
        forest->first_free = forest->nodes.data[index].parent;
    }
    forest->live_nodes++;
    sn_node *node = &forest->nodes.data[index];
    clear_lanes(node);
    node->tree = (uint8_t)tree;
    node->parent = SN_NONE;
    return index;
}

void sn_node_close(sn_forest *forest, uint32_t node) {
    forest->nodes.data[node].parent = forest->first_free;
    forest->first_free = node;
    forest->live_nodes--;
}

static sn_traits merged(sn_traits a, sn_traits b) {
    return (sn_traits){a.category | b.category, a.mask | b.mask,
                       a.owner == b.owner ? a.owner : SN_NONE};
}

void sn_node_write(sn_forest *forest, uint32_t node, uint32_t lane, const sn_lane *contents) {
    sn_node *to = &forest->nodes.data[node];
    to->traits = to->count ? merged(to->traits, contents->leaf.traits) : contents->leaf.traits;
    if (lane == to->count) to->count++;
    lanes_set(&to->boxes, lane, contents->leaf.box);
    to->groups[lane] = contents->leaf.group;
    to->children[lane] = contents->child;
    to->branches = with_bit(to->branches, lane, contents->is_branch);
    to->fresh = with_bit(to->fresh, lane, contents->leaf.fresh);
    if (contents->is_branch) {
        forest->nodes.data[contents->child].parent = node * LANES + lane;
    } else {
        forest->places.data[contents->child] = node * LANES + lane;
    }
}

/* A lane keeps no traits of its own; its node's cover them. */
static sn_lane read_lane(const sn_node *node, uint32_t lane) {
    sn_leaf leaf = {lanes_get(&node->boxes, lane), node->traits, node->groups[lane],
                    node->fresh >> lane & 1};
    return (sn_lane){leaf, node->children[lane], node->branches >> lane & 1};
}

sn_lane sn_node_summary(const sn_forest *forest, uint32_t index) {
    const sn_node *node = &forest->nodes.data[index];
    uint32_t group = node->groups[0];
    for (uint32_t lane = 1; lane < node->count; lane++)
        if (node->groups[lane] != group) group = 0;
    return (sn_lane){
        {lanes_union(&node->boxes), node->traits, group, node->fresh != 0}, index, true};
}

sn_lane sn_node_finish(sn_forest *forest, uint32_t node) {
    sn_lane lane = sn_node_summary(forest, node);
    forest->nodes.data[node].built_size = box_size(lane.leaf.box);
    forest->nodes.data[node].wear = 0;
    return lane;
}

static void update_ancestors(sn_forest *forest, uint32_t node) {
    for (uint32_t place; (place = forest->nodes.data[node].parent) != SN_NONE;) {
        sn_lane lane = sn_node_summary(forest, node);
        node = place / LANES;
        sn_node_write(forest, node, place % LANES, &lane);
    }
}

/* Building costs about as much for each item as searching a worn tree for a step or two. A tree has
 * about a node for every four items, so this is when the mean node has grown by half. */
void sn_tree_tend(sn_forest *forest, uint32_t index) {
    const sn_tree *tree = &forest->trees[index];
    if (tree->items > LANES && tree->wear + 0.25f * (float)tree->edits > 0.15f * (float)tree->items)
        sn_tree_rebuild(forest, index, SN_NONE);
}

/* Insertion ------------------------------------------------------------------------------------ */

/* The node at the end of the branches that would grow least; the smaller of two that tie. */
static uint32_t best_node(const sn_forest *forest, uint32_t index, sn_aabb box, uint32_t *depth) {
    for (*depth = 1; forest->nodes.data[index].branches; ++*depth) {
        const sn_node *node = &forest->nodes.data[index];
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
static uint32_t split(sn_forest *forest, uint32_t index, const sn_lane *extra) {
    sn_node *node = &forest->nodes.data[index];
    sn_lane lanes[LANES + 1];
    sn_aabb centers = sn_aabb_empty();
    for (uint32_t i = 0; i <= LANES; i++) {
        lanes[i] = i < LANES ? read_lane(node, i) : *extra;
        centers = sn_aabb_with(centers, twice_center(&lanes[i]));
    }
    float keys[LANES + 1];
    for (uint32_t i = 0; i <= LANES; i++)
        keys[i] = v3_at(twice_center(&lanes[i]), longest_axis(centers));

    uint32_t sibling = sn_node_open(forest, node->tree);
    clear_lanes(node);
    for (uint32_t i = 0; i <= LANES; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j <= LANES; j++)
            rank += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
        uint32_t to = rank <= LANES / 2 ? index : sibling;
        sn_node_write(forest, to, forest->nodes.data[to].count, &lanes[i]);
    }
    return sibling;
}

/* Full nodes split upwards, so the tree grows only at its root and stays shallow in any order. */
static void add_lane(sn_forest *forest, uint32_t index, sn_lane lane) {
    while (forest->nodes.data[index].count == LANES) {
        const sn_node *node = &forest->nodes.data[index];
        lane = sn_node_finish(forest, split(forest, index, &lane));
        sn_lane kept = sn_node_finish(forest, index);
        uint32_t place = node->parent;
        if (place == SN_NONE)
            place = (forest->trees[node->tree].root = sn_node_open(forest, node->tree)) * LANES;
        index = place / LANES;
        sn_node_write(forest, index, place % LANES, &kept);
    }
    sn_node_write(forest, index, forest->nodes.data[index].count, &lane);
    (void)sn_node_finish(forest, index);
    update_ancestors(forest, index);
}

static bool try_to_insert(sn_forest *forest, uint32_t index, const sn_lane *lane) {
    sn_tree *tree = &forest->trees[index];
    uint32_t depth = 0, node = tree->root;
    if (node != SN_NONE) node = best_node(forest, node, lane->leaf.box, &depth);
    if (forest->live_nodes + depth + 1 > sn_usable_nodes(forest)) return false;
    if (node == SN_NONE) node = tree->root = sn_node_open(forest, index);
    add_lane(forest, node, *lane);
    return true;
}

void sn_forest_put(sn_forest *forest, uint32_t tree, uint32_t item) {
    sn_lane lane = {forest->describe(forest->context, item), item, false};
    uint32_t place = forest->places.data[item];
    if (place != SN_NONE) {
        const sn_node *node = &forest->nodes.data[place / LANES];
        if (node->tree == tree && box_holds(lanes_union(&node->boxes), lane.leaf.box)) {
            sn_node_write(forest, place / LANES, place % LANES, &lane);
            update_ancestors(forest, place / LANES);
            return;
        }
        sn_forest_take(forest, item);
    }
    if (!try_to_insert(forest, tree, &lane)) {
        sn_tree_rebuild(forest, sn_other_tree(tree), SN_NONE);
        sn_tree_rebuild(forest, tree, item);
        return;
    }
    forest->trees[tree].items++;
    forest->trees[tree].edits++;
    sn_tree_tend(forest, tree);
}

void sn_forest_take(sn_forest *forest, uint32_t item) {
    uint32_t place = forest->places.data[item];
    if (place == SN_NONE) return;
    sn_tree *tree = &forest->trees[forest->nodes.data[place / LANES].tree];
    forest->places.data[item] = SN_NONE;
    tree->items--;
    tree->edits++;
    while (place != SN_NONE && forest->nodes.data[place / LANES].count == 1) {
        uint32_t emptied = place / LANES;
        place = forest->nodes.data[emptied].parent;
        sn_node_close(forest, emptied);
    }
    if (place == SN_NONE) {
        *tree = (sn_tree){.root = SN_NONE};
        return;
    }
    sn_node *node = &forest->nodes.data[place / LANES];
    uint32_t last = node->count - 1u;
    sn_lane moved = read_lane(node, last);
    if (place % LANES != last) sn_node_write(forest, place / LANES, place % LANES, &moved);
    lanes_set(&node->boxes, last, sn_aabb_empty());
    node->branches = with_bit(node->branches, last, false);
    node->fresh = with_bit(node->fresh, last, false);
    node->count--;
    update_ancestors(forest, place / LANES);
}

bool sn_forest_suits(const sn_forest *forest, uint32_t tree, uint32_t item, const sn_leaf *leaf) {
    uint32_t place = forest->places.data[item];
    if (place == SN_NONE) return false;
    const sn_node *node = &forest->nodes.data[place / LANES];
    sn_traits both = merged(node->traits, leaf->traits);
    return node->tree == tree && node->groups[place % LANES] == leaf->group &&
           memcmp(&both, &node->traits, sizeof both) == 0;
}
