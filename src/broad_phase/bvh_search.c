/* Pairs are found by walking the trees against themselves, which visits each two overlapping nodes
 * once for all their items. Each node is one independent piece of that walk: the pairs whose items
 * lie under two different lanes of it. */
#include "broad_phase/bvh.h"

typedef struct {
    const sn_node *nodes;
    sn_pair_visitor *visit;
    void *context;
} pair_search;

enum { ALL_LANES = (1 << SN_BOX_LANES) - 1 };

static void gather(sn_bvh *bvh, uint32_t index) {
    SN_ASSERT(bvh->fresh_nodes.count < bvh->fresh_nodes.capacity);
    const sn_node *node = &bvh->nodes.data[index];
    bvh->fresh_nodes.data[bvh->fresh_nodes.count++] = index;
    SN_EACH_LANE (lane, node->fresh & node->branches) {
        gather(bvh, node->children[lane]);
    }
}

void sn_bvh_gather_fresh(sn_bvh *bvh) {
    bvh->fresh_nodes.count = 0;
    for (int tree = 0; tree < SN_TREES; tree++) {
        uint32_t root = bvh->trees[tree].root;
        if (root != SN_NONE && bvh->nodes.data[root].fresh) gather(bvh, root);
    }
}

void sn_bvh_settle(sn_bvh *bvh) {
    for (uint32_t i = 0; i < bvh->fresh_nodes.count; i++)
        bvh->nodes.data[bvh->fresh_nodes.data[i]].fresh = 0;
}

SN_INLINE bool may_pair(const sn_node *a, const sn_node *b) {
    return a->traits.category & b->traits.mask && b->traits.category & a->traits.mask &&
           (a->traits.owner != b->traits.owner || a->traits.owner == SN_NONE);
}

/* The lanes of `b` that lane `i` of `a` may have pairs with, freshness aside. */
SN_INLINE uint32_t lanes_near(const sn_node *a, uint32_t i, const sn_node *b) {
    return lanes_meeting(&b->boxes, b->groups, lanes_get(&a->boxes, i), a->groups[i]);
}

/* Bit 8i + j of a grid says that lane i of one node meets lane j of another. A whole grid is filled
 * before any is acted on, since it is the loops' ends that a processor cannot predict. */
#define EVERY_ROW 0x0101010101010101u

/* A grid with those rows full. */
SN_INLINE uint64_t full_rows(uint32_t lanes) {
    uint64_t diagonal = lanes * EVERY_ROW & 0x8040201008040201u;
    return ((diagonal + 0x7f * EVERY_ROW) >> 7 & EVERY_ROW) * ALL_LANES;
}

static void pair_grid(const pair_search *search, const sn_node *a, const sn_node *b, uint64_t grid);

/* Pairs the `rows` lanes of `a` with the `columns` lanes of `b`. */
SN_INLINE void pair_nodes(const pair_search *search, const sn_node *a, uint32_t rows,
                          const sn_node *b, uint32_t columns) {
    uint64_t grid = 0;
    SN_EACH_LANE (i, columns & b->fresh ? rows : rows & a->fresh) {
        grid |= (uint64_t)lanes_near(a, i, b) << i * SN_BOX_LANES;
    }
    grid &= columns * EVERY_ROW & (full_rows(a->fresh) | b->fresh * EVERY_ROW);
    if (grid) pair_grid(search, a, b, grid);
}

/* The two lanes' boxes meet, and one or both hold a node. */
SN_INLINE void pair_under(const pair_search *search, const sn_node *a, uint32_t i, const sn_node *b,
                          uint32_t j) {
    bool opens_a = a->branches >> i & 1, opens_b = b->branches >> j & 1;
    const sn_node *under_a = opens_a ? &search->nodes[a->children[i]] : a;
    const sn_node *under_b = opens_b ? &search->nodes[b->children[j]] : b;
    if (!may_pair(under_a, under_b)) return;
    uint32_t of_a = 1u << i, of_b = 1u << j;
    if (opens_a) of_a = opens_b ? lanes_near(b, j, under_a) : ALL_LANES;
    if (opens_b) of_b = opens_a ? lanes_near(a, i, under_b) : ALL_LANES;
    /* Each row costs a test, so they are taken from the side that needs fewer. */
    bool turns = opens_a && (!opens_b || !(of_a & under_a->fresh));
    if (!of_a || !of_b) return;
    pair_nodes(search, turns ? under_b : under_a, turns ? of_b : of_a, turns ? under_a : under_b,
               turns ? of_a : of_b);
}

static void pair_grid(const pair_search *search, const sn_node *a, const sn_node *b,
                      uint64_t grid) {
    uint64_t deeper = grid & (full_rows(a->branches) | b->branches * EVERY_ROW);
    for (grid ^= deeper; grid; grid &= grid - 1) {
        uint32_t cell = sn_lowest_bit(grid);
        search->visit(search->context, a->children[cell / SN_BOX_LANES],
                      b->children[cell % SN_BOX_LANES]);
    }
    for (; deeper; deeper &= deeper - 1) {
        uint32_t cell = sn_lowest_bit(deeper);
        pair_under(search, a, cell / SN_BOX_LANES, b, cell % SN_BOX_LANES);
    }
}

/* Pairs the `items` lanes of `a`, which lie within `bounds`, with all under `b`. */
static void pair_items(const pair_search *search, const sn_node *a, uint32_t items, sn_aabb bounds,
                       const sn_node *b) {
    if (!may_pair(a, b)) return;
    SN_EACH_LANE (j, lanes_meeting(&b->boxes, b->groups, bounds, 0)) {
        uint32_t near = lanes_near(b, j, a) & items;
        if (near && b->branches >> j & 1) {
            pair_items(search, a, near, bounds, &search->nodes[b->children[j]]);
        } else {
            SN_EACH_LANE (i, near) {
                search->visit(search->context, a->children[i], b->children[j]);
            }
        }
    }
}

void sn_bvh_find_pairs(const sn_bvh *bvh, uint32_t node, sn_pair_visitor *visit, void *context) {
    const pair_search search = {bvh->nodes.data, visit, context};
    const sn_node *own = &search.nodes[node];
    uint32_t place = own->parent;
    bool one_group =
        place != SN_NONE && search.nodes[place / SN_BOX_LANES].groups[place % SN_BOX_LANES];
    if (!one_group && may_pair(own, own)) {
        uint32_t left = (1u << own->count) - 1;
        uint64_t grid = 0;
        SN_EACH_LANE (lane, own->fresh) {
            left &= ~(1u << lane);
            grid |= (uint64_t)(lanes_near(own, lane, own) & left) << lane * SN_BOX_LANES;
        }
        pair_grid(&search, own, own, grid);
    }
    uint32_t items = own->fresh & ~(uint32_t)own->branches;
    uint32_t other = bvh->trees[sn_other_tree(own->tree)].root;
    if (items && other != SN_NONE)
        pair_items(&search, own, items, lanes_union(&own->boxes), &search.nodes[other]);
}

/* Sweeps --------------------------------------------------------------------------------------- */

typedef struct {
    sn_wide_path path;
    const sn_node *nodes;
    const sn_bvh *bvh;
    float fraction;
    sn_item_visitor *visit;
    void *context;
} sweep;

static void sweep_node(sweep *s, const sn_node *node) {
    sn_lane_queue queue = queue_lanes(&s->path, &node->boxes, s->fraction);
    uint32_t branches =
        quad_words_equal(node->bodies, SN_NONE) | quad_words_equal(node->bodies + 4, SN_NONE) << 4;
    SN_EACH_LANE (lane, queue.left & branches) {
        sn_prefetch_all(&s->nodes[node->children[lane]], offsetof(sn_node, groups));
    }
    uint32_t items = queue.left & ~branches;
    if (items && s->bvh->fetch) s->bvh->fetch(s->bvh->context, node, items);
    while (queue.left) {
        float entry = take_nearest(&queue);
        if (is_beyond(entry, s->fraction)) return;
        uint32_t lane = sn_tag_of(entry);
        if (branches >> lane & 1) {
            sweep_node(s, &s->nodes[node->children[lane]]);
        } else {
            s->fraction = sn_min(s->fraction, s->visit(s->context, node->children[lane]));
        }
    }
}

float sn_bvh_sweep(const sn_bvh *bvh, uint32_t tree, sn_aabb box, sn_vec3 translation,
                   float fraction, sn_item_visitor *visit, void *context) {
    uint32_t root = bvh->trees[tree].root;
    if (root == SN_NONE) return fraction;
    sweep s;
    wide_path_set(&s.path, box, translation);
    s.nodes = bvh->nodes.data;
    s.bvh = bvh;
    s.fraction = fraction;
    s.visit = visit;
    s.context = context;
    sweep_node(&s, &s.nodes[root]);
    return s.fraction;
}

static void sweep_fixed(const sweep *s, const sn_node *node) {
    SN_EACH_LANE (lane, node->fixed & queue_lanes(&s->path, &node->boxes, 1).left) {
        if (node->branches >> lane & 1)
            sweep_fixed(s, &s->nodes[node->children[lane]]);
        else
            (void)s->visit(s->context, node->children[lane]);
    }
}

void sn_bvh_sweep_fixed(const sn_bvh *bvh, uint32_t tree, sn_aabb box, sn_vec3 translation,
                        sn_item_visitor *visit, void *context) {
    uint32_t root = bvh->trees[tree].root;
    if (root == SN_NONE) return;
    sweep s;
    wide_path_set(&s.path, box, translation);
    s.nodes = bvh->nodes.data;
    s.visit = visit;
    s.context = context;
    sweep_fixed(&s, &s.nodes[root]);
}

/* Searching outwards --------------------------------------------------------------------------- */

static float approach_node(const sn_bvh *bvh, uint32_t index, sn_aabb box, float reach,
                           sn_item_visitor *visit, void *context) {
    const sn_node *node = &bvh->nodes.data[index];
    float distances[SN_BOX_LANES];
    for (uint32_t lane = 0; lane < SN_BOX_LANES; lane++)
        distances[lane] = sn_aabb_distance(lanes_get(&node->boxes, lane), box);
    for (uint32_t lane; sn_take_nearest(distances, node->count, reach, &lane);)
        reach = node->branches >> lane & 1
                    ? approach_node(bvh, node->children[lane], box, reach, visit, context)
                    : sn_min(reach, visit(context, node->children[lane]));
    return reach;
}

float sn_bvh_approach(const sn_bvh *bvh, uint32_t tree, sn_aabb box, float reach,
                      sn_item_visitor *visit, void *context) {
    uint32_t root = bvh->trees[tree].root;
    return root == SN_NONE ? reach : approach_node(bvh, root, box, reach, visit, context);
}
