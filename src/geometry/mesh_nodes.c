/* From the top down, by the binned surface area heuristic. */
#include "geometry/mesh_nodes.h"

#include "geometry/mesh_tree.h"
#include "geometry/node_parts.h"

enum { LANES = SN_BOX_LANES, BINS = 16 };

/* Below this depth runs are simply halved, which takes 2^24 leaves to one node in 8 more. */
enum { COSTED_DEPTH = SN_MESH_TREE_DEPTH - 10 };

typedef struct {
    sn_draft_leaf *leaves, *spare;
    sn_draft_node *nodes;
    uint32_t node_count;
} builder;

/* Bins of equal width along one axis, over the centres of the leaves. */
typedef struct {
    int axis;
    float start, per_length;
} binning;

SN_INLINE int bin_of(binning bins, const sn_draft_leaf *leaf) {
    float twice_center[4];
    quad_store(twice_center, quad_add(leaf->box.lower, leaf->box.upper));
    return (int)sn_min((twice_center[bins.axis] - bins.start) * bins.per_length, BINS - 1);
}

/* Along the axis on which the centres spread most. False if they coincide. */
static bool fit_bins(const sn_draft_leaf *leaves, uint32_t count, binning *bins) {
    sn_quad_box centers = quad_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        sn_quad center = quad_add(leaves[i].box.lower, leaves[i].box.upper);
        centers = quad_box_join(centers, (sn_quad_box){center, center});
    }
    sn_vec3 widths = quad_vector(quad_sub(centers.upper, centers.lower));
    int axis = widths.x >= sn_max(widths.y, widths.z) ? 0 : widths.y >= widths.z ? 1 : 2;
    if (!(v3_at(widths, axis) > 1e-20f)) return false;
    *bins = (binning){axis, v3_at(quad_vector(centers.lower), axis), BINS / v3_at(widths, axis)};
    return true;
}

/* A node costs as much however few of its lanes are used, so leaves count by the node. */
SN_INLINE float cost_of(sn_quad_box box, uint32_t leaves) {
    sn_vec3 size = quad_vector(quad_sub(box.upper, box.lower));
    uint32_t nodes = (leaves + LANES - 1) / LANES;
    return (size.x * (size.y + size.z) + size.y * size.z) * (float)nodes;
}

/* The first bin beyond the cheapest cut. The first and last bins are never empty, so every cut
 * leaves some on both sides. */
static int cheapest_cut(binning bins, const sn_draft_leaf *leaves, uint32_t count) {
    sn_quad_box boxes[BINS];
    uint32_t counts[BINS] = {0}, passed = 0;
    for (int i = 0; i < BINS; i++) boxes[i] = quad_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        int bin = bin_of(bins, &leaves[i]);
        boxes[bin] = quad_box_join(boxes[bin], leaves[i].box);
        counts[bin]++;
    }
    float costs_beyond[BINS], least = INFINITY;
    sn_quad_box beyond = quad_box_empty(), before = quad_box_empty();
    for (int i = BINS - 1; i > 0; i--) {
        beyond = quad_box_join(beyond, boxes[i]);
        costs_beyond[i] = cost_of(beyond, passed += counts[i]);
    }
    int best = BINS / 2;
    passed = 0;
    for (int i = 1; i < BINS; i++) {
        before = quad_box_join(before, boxes[i - 1]);
        float cost = cost_of(before, passed += counts[i - 1]) + costs_beyond[i];
        best = cost < least ? i : best;
        least = sn_min(cost, least);
    }
    return best;
}

/* Moves the leaves before the cheapest cut to the front, and counts them. */
static uint32_t partition(const void *context, sn_node_part part) {
    const builder *b = context;
    sn_draft_leaf *leaves = b->leaves + part.first;
    binning bins;
    if (!fit_bins(leaves, part.count, &bins)) return part.count / 2;
    int cut = cheapest_cut(bins, leaves, part.count);
    uint32_t before = 0;
    for (uint32_t i = 0; i < part.count; i++) {
        /* Both places are written, since the sides come in no order. */
        sn_draft_leaf leaf = leaves[i];
        leaves[before] = b->spare[i - before] = leaf;
        before += bin_of(bins, &leaf) < cut;
    }
    memcpy(leaves + before, b->spare, (part.count - before) * sizeof *leaves);
    return before;
}

static uint32_t halve(const void *context, sn_node_part part) {
    (void)context;
    return part.count / 2;
}

static uint32_t build(builder *b, sn_node_part whole, uint32_t depth) {
    sn_node_part parts[LANES];
    uint32_t count =
        sn_divide_among_lanes(whole, depth < COSTED_DEPTH ? partition : halve, b, parts);
    uint32_t inlined = sn_inlined_parts(parts, count), index = b->node_count++;
    uint32_t *child = memset(b->nodes[index].children, 0xff, sizeof b->nodes->children);
    for (uint32_t i = 0; i < count; i++) {
        if (inlined >> i & 1) {
            for (uint32_t k = 0; k < parts[i].count; k++)
                *child++ = SN_DRAFT_LEAF + parts[i].first + k;
        } else {
            *child++ = build(b, parts[i], depth + 1);
        }
    }
    return index;
}

uint32_t sn_arrange_leaves(sn_draft_leaf *leaves, sn_draft_leaf *spare, uint32_t count,
                           sn_draft_node *nodes) {
    builder b = {leaves, spare, nodes, 0};
    (void)build(&b, (sn_node_part){0, count}, 0);
    return b.node_count;
}
