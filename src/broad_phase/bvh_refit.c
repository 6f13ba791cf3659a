/* Brings a tree up to date after many of its items have changed. */
#include "broad_phase/bvh_nodes.h"

enum { LANES = SN_BOX_LANES, PARALLEL_REFIT_ITEMS = 1024 };

/* Takes in the staged lanes, and tells whether there were any. */
static bool absorb(sn_node *node) {
    const uint8_t *s = node->staged;
    uint64_t bytes = (uint64_t)(s[0] | s[1] << 8 | s[2] << 16 | s[3] << 24) |
                     (uint64_t)(s[4] | s[5] << 8 | s[6] << 16 | s[7] << 24) << 32;
    if (!bytes) return false;
    memset(node->staged, 0, sizeof node->staged);
    /* The product gathers the low bit of each byte into its highest byte. */
    node->fresh |= (uint8_t)(bytes * 0x0102040810204080u >> 56);
    return true;
}

/* How far the node in a parent's lane has strayed from its built size. It is a ratio and bounded,
 * so that a few bodies falling for ever neither hide the state of the rest nor cause a build every
 * step. */
SN_INLINE float wear_of(const sn_node *node, const sn_node *parent, uint32_t lane) {
    float size = box_size(lanes_get(&parent->boxes, lane));
    float ratio = sn_max(size, node->built_size) / (sn_min(size, node->built_size) + 1e-20f);
    return sn_clamp(ratio - 1, 0, 3) * (node->branches ? 2.0f : 1.0f);
}

SN_INLINE void refit_lane(const sn_node *node, sn_node *parent, uint32_t lane) {
    lanes_set(&parent->boxes, lane, lanes_union(&node->boxes));
    parent->staged[lane] = 1;
}

/* Returns the subtree's wear. */
static float refit_branch(sn_node *nodes, sn_node *parent, uint32_t lane) {
    sn_node *node = &nodes[parent->children[lane]];
    float wear = 0;
    SN_EACH_LANE (branch, node->branches) {
        sn_prefetch_all(&nodes[node->children[branch]], sizeof *node);
    }
    SN_EACH_LANE (branch, node->branches) {
        wear += refit_branch(nodes, node, branch);
    }
    if (absorb(node)) refit_lane(node, parent, lane);
    return wear + wear_of(node, parent, lane);
}

typedef struct {
    sn_node *nodes, *root;
    float wear[LANES];
} refit_job;

static void refit_lanes(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    refit_job *job = context;
    for (uint32_t lane = begin; lane < end; lane++)
        if (job->root->branches >> lane & 1)
            job->wear[lane] = refit_branch(job->nodes, job->root, lane);
}

void sn_bvh_refit(sn_bvh *bvh, uint32_t tree, sn_team *team) {
    sn_tree *refitted = &bvh->trees[tree];
    if (refitted->root == SN_NONE) return;
    refit_job job = {bvh->nodes.data, &bvh->nodes.data[refitted->root], {0}};
    sn_team_for(refitted->items >= PARALLEL_REFIT_ITEMS ? team : NULL, job.root->count, 1,
                refit_lanes, &job);
    (void)absorb(job.root);
    refitted->wear = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) refitted->wear += job.wear[lane];
    sn_tree_tend(bvh, tree);
}

void sn_bvh_stage_path(sn_bvh *bvh, uint32_t item, sn_aabb box) {
    sn_bvh_stage(bvh, item, box);
    sn_node *node = &bvh->nodes.data[bvh->places.data[item] / LANES];
    for (uint32_t place; (place = node->parent) != SN_NONE;) {
        node = &bvh->nodes.data[place / LANES];
        if (node->staged[place % LANES]) return;
        node->staged[place % LANES] = 1;
    }
}

/* Returns by how much the wear below the node has grown. */
static float refit_staged(sn_node *nodes, sn_node *node) {
    float growth = 0;
    SN_EACH_LANE (lane, node->branches) {
        if (!node->staged[lane]) continue;
        sn_node *child = &nodes[node->children[lane]];
        growth -= wear_of(child, node, lane);
        growth += refit_staged(nodes, child);
        refit_lane(child, node, lane);
        growth += wear_of(child, node, lane);
    }
    (void)absorb(node);
    return growth;
}

void sn_bvh_refit_paths(sn_bvh *bvh, uint32_t tree) {
    sn_tree *refitted = &bvh->trees[tree];
    if (refitted->root != SN_NONE)
        refitted->wear = sn_max(
            refitted->wear + refit_staged(bvh->nodes.data, &bvh->nodes.data[refitted->root]), 0);
}

bool sn_bvh_is_astray(const sn_bvh *bvh, uint32_t item) {
    const sn_node *node = &bvh->nodes.data[bvh->places.data[item] / LANES];
    if (node->parent == SN_NONE) return false;
    const sn_node *parent = &bvh->nodes.data[node->parent / LANES];
    return box_size(lanes_get(&parent->boxes, node->parent % LANES)) > 2 * node->built_size;
}

/* Updates the item's own lane if it is where it belongs. False if it has to be put or taken. */
static bool update_in_place(sn_bvh *bvh, uint32_t tree, uint32_t item) {
    if (tree == SN_NONE) return bvh->places.data[item] == SN_NONE;
    sn_leaf leaf = bvh->describe(bvh->context, item);
    if (!sn_bvh_suits(bvh, tree, item, &leaf)) return false;
    uint32_t place = bvh->places.data[item];
    sn_node *node = &bvh->nodes.data[place / LANES];
    lanes_set(&node->boxes, place % LANES, leaf.box);
    node->bodies[place % LANES] = leaf.body;
    node->fresh = with_bit(node->fresh, place % LANES, leaf.fresh);
    return true;
}

static void summarise_branches(sn_bvh *bvh, uint32_t index) {
    const sn_node *node = &bvh->nodes.data[index];
    SN_EACH_LANE (lane, node->branches) {
        summarise_branches(bvh, node->children[lane]);
        sn_lane below = sn_node_summary(bvh, node->children[lane]);
        sn_node_write(bvh, index, lane, &below);
    }
}

void sn_bvh_match(sn_bvh *bvh, sn_tree_source *tree_of) {
    /* Building takes the keys, so the items to move are listed with the fresh nodes. */
    sn_indices *strays = &bvh->fresh_nodes;
    strays->count = 0;
    for (uint32_t item = 0; item < bvh->places.count; item++) {
        if (update_in_place(bvh, tree_of(bvh->context, item), item)) continue;
        if (strays->count > bvh->places.count / 4) {
            sn_bvh_replant(bvh, tree_of);
            return;
        }
        SN_ASSERT(strays->count < strays->capacity);
        strays->data[strays->count++] = item;
    }
    for (uint32_t tree = 0; tree < SN_TREES; tree++)
        if (bvh->trees[tree].root != SN_NONE) summarise_branches(bvh, bvh->trees[tree].root);
    /* All are taken first: an item that no longer exists cannot be described for a build. */
    for (uint32_t i = 0; i < strays->count; i++) sn_bvh_take(bvh, strays->data[i]);
    for (uint32_t i = 0; i < strays->count; i++) {
        uint32_t tree = tree_of(bvh->context, strays->data[i]);
        if (tree != SN_NONE) sn_bvh_put(bvh, tree, strays->data[i]);
    }
}
