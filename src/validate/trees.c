/* Validates the broad phase's trees and its list of planes against the shapes. A search skips a
 * subtree by its box, traits, group and freshness, so each must cover all that is below it. */
#include "validate/validate.h"

#ifdef SN_VALIDATE
enum { LANES = SN_BOX_LANES };

typedef struct {
    const sn_broad_phase *broad;
    uint32_t tree;
    uint32_t nodes, items; /* met so far: in both trees, and in this one */
} census;

static bool covers(sn_traits outer, sn_traits inner) {
    return !(inner.category & ~outer.category) && !(inner.mask & ~outer.mask) &&
           (outer.owner == SN_NONE || outer.owner == inner.owner);
}

static const char *leaf_fault(census *c, const sn_node *node, uint32_t place) {
    const sn_bvh *bvh = &c->broad->bvh;
    uint32_t lane = place % LANES, shape = node->children[lane];
    c->items++;
    if (shape >= bvh->places.count || bvh->places.data[shape] != place)
        return "a leaf is not at its shape's place";
    if (sn_tree_of_shape(c->broad, shape) != c->tree) return "a leaf is in the wrong tree";
    sn_leaf leaf = sn_describe_shape(c->broad, shape);
    sn_aabb box = lanes_get(&node->boxes, lane);
    if (!SN_SAME_BITS(box, leaf.box)) return "a leaf's box is not its shape's";
    if (node->groups[lane] != leaf.group || !covers(node->traits, leaf.traits))
        return "a leaf's filter is not its shape's";
    return (node->fixed >> lane & 1) == leaf.fixed ? NULL : "a leaf is wrong about its body's type";
}

static const char *branch_fault(const sn_node *parent, uint32_t lane, const sn_node *child) {
    if (!box_holds(lanes_get(&parent->boxes, lane), lanes_union(&child->boxes)))
        return "a branch's box does not enclose its children";
    if (child->fresh && !(parent->fresh >> lane & 1)) return "a branch hides a fresh leaf";
    if (child->fixed && !(parent->fixed >> lane & 1)) return "a branch hides a fixed leaf";
    bool covered = covers(parent->traits, child->traits);
    for (uint32_t i = 0; i < child->count; i++)
        covered = covered && (!parent->groups[lane] || parent->groups[lane] == child->groups[i]);
    return covered ? NULL : "a branch's filter does not cover its children";
}

static bool has_sound_lanes(const sn_node *node) {
    if (!node->count || node->count > LANES || (node->branches | node->fresh) >> node->count)
        return false;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        bool empty = node->boxes.lower[0][lane] > node->boxes.upper[0][lane];
        if (node->staged[lane] || empty != (lane >= node->count)) return false;
    }
    return true;
}

/* A node is accepted only from the place that it names as its parent, so no walk can circle. */
static const char *node_fault(census *c, uint32_t index, uint32_t parent) {
    const sn_bvh *bvh = &c->broad->bvh;
    if (index >= bvh->nodes.count) return "a branch leads to no node";
    const sn_node *node = &bvh->nodes.data[index];
    c->nodes++;
    if (node->parent != parent || node->tree != c->tree)
        return "a node does not link back to its parent";
    if (!has_sound_lanes(node)) return "a node's lanes disagree with its count, or await a refit";
    const char *fault = NULL;
    for (uint32_t lane = 0; lane < node->count && !fault; lane++) {
        uint32_t place = index * LANES + lane, child = node->children[lane];
        if ((node->bodies[lane] == SN_NONE) != (node->branches >> lane & 1)) {
            fault = "a lane's body disagrees with its kind";
        } else if (node->branches >> lane & 1) {
            fault = node_fault(c, child, place);
            if (!fault) fault = branch_fault(node, lane, &bvh->nodes.data[child]);
        } else {
            fault = leaf_fault(c, node, place);
        }
    }
    return fault;
}

static bool other_nodes_are_free(const sn_bvh *bvh) {
    uint32_t left = bvh->nodes.count - bvh->live_nodes;
    for (uint32_t node = bvh->first_free; node != SN_NONE; node = bvh->nodes.data[node].parent)
        if (!left-- || node >= bvh->nodes.count) return false;
    return !left;
}

/* Every leaf is known to be a different shape's, so counting shows that no shape lacks one. */
static const char *shapes_fault(const sn_broad_phase *broad) {
    const sn_bvh *bvh = &broad->bvh;
    const sn_model *model = broad->model;
    uint32_t placed = 0, planes = 0;
    for (uint32_t shape = 0; shape < bvh->places.count; shape++)
        placed += bvh->places.data[shape] != SN_NONE;
    for (uint32_t shape = 0; shape < model->shapes.slots.count; shape++) {
        if (!sn_slot_is_live(&model->shapes.slots, shape) ||
            model->shapes.data[shape].type != SN_PLANE)
            continue;
        uint32_t i = 0;
        while (i < broad->planes.count && broad->planes.data[i] != shape) i++;
        if (i == broad->planes.count) return "a plane is not listed";
        planes++;
    }
    if (planes != broad->planes.count) return "the list of planes has something else";
    uint32_t leaves = bvh->trees[SN_MOVING].items + bvh->trees[SN_RESTING].items;
    if (placed != leaves) return "a shape has a place, but no leaf there";
    return leaves + planes == model->shapes.slots.live ? NULL : "a shape is in no tree";
}

const char *sn_tree_fault(const sn_broad_phase *broad) {
    const sn_bvh *bvh = &broad->bvh;
    census c = {.broad = broad};
    for (; c.tree < SN_TREES; c.tree++) {
        const sn_tree *tree = &bvh->trees[c.tree];
        c.items = 0;
        const char *fault = tree->root == SN_NONE ? NULL : node_fault(&c, tree->root, SN_NONE);
        if (fault) return fault;
        if (c.items != tree->items) return "a tree miscounts its leaves";
    }
    if (c.nodes != bvh->live_nodes || !other_nodes_are_free(bvh))
        return "a node is neither in a tree nor free";
    return shapes_fault(broad);
}
#endif
