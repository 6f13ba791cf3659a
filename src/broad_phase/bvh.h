/* Two eight-way trees of boxes that share their nodes. Boxes are refitted as items move, single
 * items go in as in an R-tree, and a tree that has worn out of shape is built anew. Only
 * sn_bvh_reserve allocates. What a search finds never depends on the trees' shapes. */
#pragma once

#include "base/bits.h"
#include "base/team.h"
#include "broad_phase/simd/box_lanes.h"

enum { SN_MOVING, SN_RESTING, SN_TREES };

static inline uint32_t sn_other_tree(uint32_t tree) { return SN_MOVING + SN_RESTING - tree; }

/* What lets a search skip an item, or a whole subtree. */
typedef struct {
    uint32_t category, mask; /* of a subtree, the union */
    uint32_t owner;          /* items of one owner never pair; SN_NONE for a mixed subtree */
} sn_traits;

typedef struct {
    sn_aabb box;
    sn_traits traits;
    uint32_t group;
    bool fresh;    /* its pairs have yet to be found */
    bool fixed;    /* its body is not dynamic */
    uint32_t body; /* only so that its memory can be fetched beside the item's */
} sn_leaf;

/* A place is node * SN_BOX_LANES + lane. Lanes are filled from 0. */
typedef struct {
    sn_box_lanes boxes;
    uint32_t children[SN_BOX_LANES]; /* items or nodes */
    uint32_t bodies[SN_BOX_LANES];   /* of items; SN_NONE for nodes. A sweep reads no further. */
    uint32_t groups[SN_BOX_LANES];   /* common to all below, or 0 */
    uint8_t staged[SN_BOX_LANES];    /* the box has changed; bytes, for threads to write at once */
    unsigned count : 7, tree : 1;
    /* A bit for each lane: holds a node; has a fresh item below; has a fixed one. */
    unsigned branches : 8, fresh : 8, fixed : 8;
    uint32_t parent; /* a place, or SN_NONE at the root. In a free node, the next one. */
    sn_traits traits;
    float built_size; /* its box's, when its members were chosen */
} sn_node;

_Static_assert(sizeof(sn_node) % SN_ALIGNMENT == 0, "a node is whole cache lines");

typedef struct {
    uint32_t root; /* SN_NONE when empty */
    uint32_t items;
    uint32_t edits; /* since it was built */
    float wear;     /* of all its nodes */
} sn_tree;

typedef sn_leaf sn_leaf_source(const void *context, uint32_t item);

/* Hears that a sweep is about to visit the items in those lanes, so that their memory can be
 * fetched side by side. */
typedef void sn_item_fetcher(const void *context, const sn_node *node, uint32_t lanes);

typedef struct {
    sn_leaf_source *describe;
    sn_item_fetcher *fetch; /* may be NULL */
    const void *context;
    sn_tree trees[SN_TREES];
    SN_ARRAY(sn_node) nodes;
    uint32_t first_free, live_nodes;
    sn_indices places;       /* by item; SN_NONE if it is in no tree */
    SN_ARRAY(uint64_t) keys; /* scratch for building */
    sn_indices fresh_nodes;  /* see sn_bvh_gather_fresh */
} sn_bvh;

void sn_bvh_init(sn_bvh *bvh, sn_leaf_source *describe, const void *context);
void sn_bvh_free(sn_bvh *bvh, sn_memory *memory);

/* Makes room for items numbered below `items`, which is at most 2^24. */
bool sn_bvh_reserve(sn_bvh *bvh, sn_memory *memory, uint32_t items);

/* Puts an item in a tree as it is now described, wherever it was before. */
void sn_bvh_put(sn_bvh *bvh, uint32_t tree, uint32_t item);
void sn_bvh_take(sn_bvh *bvh, uint32_t item);

/* The tree that an item belongs in, or SN_NONE. */
typedef uint32_t sn_tree_source(const void *context, uint32_t item);

/* Both put every item where it belongs, as it is now described. The first builds the trees anew;
 * the second is quicker when most items are there already. */
void sn_bvh_replant(sn_bvh *bvh, sn_tree_source *tree_of);
void sn_bvh_match(sn_bvh *bvh, sn_tree_source *tree_of);

/* Whether an item is already in `tree` with the leaf's group and traits. */
bool sn_bvh_suits(const sn_bvh *bvh, uint32_t tree, uint32_t item, const sn_leaf *leaf);

/* Changes an item's box and makes it fresh. Threads may do so for different items at once. Nothing
 * but staging may follow until its tree is refitted. */
static inline void sn_bvh_stage(sn_bvh *bvh, uint32_t item, sn_aabb box) {
    SN_ASSERT(item < bvh->places.count && bvh->places.data[item] != SN_NONE);
    uint32_t place = bvh->places.data[item];
    sn_node *node = &bvh->nodes.data[place / SN_BOX_LANES];
    lanes_set(&node->boxes, place % SN_BOX_LANES, box);
    node->staged[place % SN_BOX_LANES] = 1;
}

void sn_bvh_refit(sn_bvh *bvh, uint32_t tree, sn_team *team);

/* The same two for a few items of a large tree, on one thread. The first marks the way to its item,
 * and the second goes only there. It leaves a worn tree to the next put or refit. */
void sn_bvh_stage_path(sn_bvh *bvh, uint32_t item, sn_aabb box);
void sn_bvh_refit_paths(sn_bvh *bvh, uint32_t tree);

/* Whether an item's node has been stretched to over twice its size, as by an item that has left. */
bool sn_bvh_is_astray(const sn_bvh *bvh, uint32_t item);

/* Searches ------------------------------------------------------------------------------------- */

/* Lists in `fresh_nodes` those with a fresh item below. */
void sn_bvh_gather_fresh(sn_bvh *bvh);

/* Makes every item of the gathered nodes no longer fresh. */
void sn_bvh_settle(sn_bvh *bvh);

typedef void sn_pair_visitor(void *context, uint32_t a, uint32_t b);

/* Over all fresh nodes, this visits every two items whose boxes meet and of which one is fresh,
 * leaving out those of one group and many whose traits do not match. It visits two fresh items of
 * different trees twice. */
void sn_bvh_find_pairs(const sn_bvh *bvh, uint32_t node, sn_pair_visitor *visit, void *context);

/* Returns the largest fraction still wanted; below 0 stops the visit. */
typedef float sn_item_visitor(void *context, uint32_t item);

/* Visits the items of a tree that `box` meets on its way along `translation`, up to `fraction` of
 * it, the nearest roughly first. Returns the fraction still wanted. */
float sn_bvh_sweep(const sn_bvh *bvh, uint32_t tree, sn_aabb box, sn_vec3 translation,
                   float fraction, sn_item_visitor *visit, void *context);

/* The same for its fixed items alone, over the whole translation. */
void sn_bvh_sweep_fixed(const sn_bvh *bvh, uint32_t tree, sn_aabb box, sn_vec3 translation,
                        sn_item_visitor *visit, void *context);

/* Visits the items of a tree that are within a finite `reach` of `box`, the nearest roughly first.
 * The visitor returns the reach that is still wanted, and so does this. */
float sn_bvh_approach(const sn_bvh *bvh, uint32_t tree, sn_aabb box, float reach,
                      sn_item_visitor *visit, void *context);
