/* Cleans a mesh, orders it for its tree, and packs it into one allocation. */
#include "geometry/mesh_clean.h"
#include "geometry/mesh_nodes.h"
#include "geometry/mesh_tree.h"

typedef struct {
    sn_clean_mesh clean;
    sn_draft_leaf *leaves;
    sn_draft_node *nodes;
    uint32_t leaf_count, node_count;
} draft;

static sn_triangle_list triangles_of(const draft *d) {
    return (sn_triangle_list){d->clean.vertices, d->clean.triangles, d->clean.triangle_count};
}

static void measure_leaves(const draft *d, const uint8_t *sizes) {
    for (uint32_t i = 0, first = 0; i < d->leaf_count; i++) {
        sn_draft_leaf leaf = {quad_box_empty(), first, sizes[d->leaf_count - 1 - i]};
        for (; first < leaf.first + leaf.count; first++)
            leaf.box = quad_box_join(
                leaf.box, sn_triangle_box(triangles_of(d), (uint32_t)d->clean.keys[first]));
        d->leaves[i] = leaf;
    }
}

/* Lists the triangles in the order of the leaves, which are then made to refer to that list. The
 * vertices are numbered in order of first use, so that a leaf's share cache lines. Returns how many
 * are used. */
static uint32_t renumber(const draft *d, uint32_t *order) {
    uint32_t *numbers = d->clean.vertex_numbers, used = 0, place = 0;
    memset(numbers, 0xff, d->clean.vertex_count * sizeof *numbers);
    for (sn_draft_leaf *leaf = d->leaves; leaf < d->leaves + d->leaf_count; leaf++) {
        for (uint32_t i = 0; i < leaf->count; i++)
            order[place + i] = (uint32_t)d->clean.keys[leaf->first + i];
        leaf->first = place;
        place += leaf->count;
    }
    for (uint32_t i = 0; i < place; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t *number = &numbers[d->clean.triangles[order[i]].corners[k]];
            bool is_new = *number == SN_NONE;
            *number = is_new ? used : *number;
            used += is_new;
        }
    }
    return used;
}

/* Gives a draft's child as the mesh keeps it, and its box. A node's children are written first. */
static uint32_t pack_child(const draft *d, uint32_t child, sn_mesh_node *nodes, sn_aabb *box) {
    if (child >= SN_DRAFT_LEAF) {
        const sn_draft_leaf *leaf = &d->leaves[child - SN_DRAFT_LEAF];
        *box = quad_box_plain(leaf->box);
        return sn_leaf_child(leaf->first, leaf->count);
    }
    for (uint32_t lane = 0; lane < SN_BOX_LANES; lane++) {
        uint32_t below = d->nodes[child].children[lane];
        sn_aabb own = sn_aabb_empty();
        nodes[child].children[lane] = below == SN_NONE ? 0 : pack_child(d, below, nodes, &own);
        lanes_set(&nodes[child].boxes, lane, own);
    }
    *box = lanes_union(&nodes[child].boxes);
    return child;
}

/* Vertices are numbered in order of first use, so most of a leaf's are just below its highest. */
static uint32_t near_vertices_of(const sn_mesh_triangle *triangles, uint32_t child) {
    const sn_mesh_triangle *first = triangles + sn_leaf_first(child);
    uint32_t highest = SN_NEAR_VERTICES - 1;
    for (uint32_t i = 0; i < sn_leaf_count(child); i++)
        for (int k = 0; k < 3; k++)
            highest = first[i].corners[k] > highest ? first[i].corners[k] : highest;
    return highest - (SN_NEAR_VERTICES - 1);
}

static sn_mesh *pack(sn_memory *memory, const draft *d) {
    const sn_clean_mesh *clean = &d->clean;
    const uint32_t count = clean->triangle_count, *numbers = clean->vertex_numbers;
    uint32_t *order = (uint32_t *)(clean->keys + count), used = renumber(d, order);
    size_t head = (sizeof(sn_mesh) + SN_ALIGNMENT - 1) / SN_ALIGNMENT * SN_ALIGNMENT;
    size_t bytes = head + d->node_count * sizeof(sn_mesh_node) + (used + 1) * sizeof(sn_vec3) +
                   count * (sizeof(sn_mesh_triangle) + sizeof(sn_mesh_wings));
    sn_mesh *mesh = sn_allocate(memory, bytes);
    if (!mesh) return NULL;
    memset(mesh, 0, head);
    sn_mesh_node *nodes = (sn_mesh_node *)(void *)((char *)mesh + head);
    sn_mesh_triangle *triangles = (sn_mesh_triangle *)(nodes + d->node_count);
    sn_mesh_wings *wings = (sn_mesh_wings *)(triangles + count);
    sn_vec3 *vertices = (sn_vec3 *)(wings + count);

    for (uint32_t i = 0; i < count; i++) {
        triangles[i].number = clean->triangles[order[i]].number;
        for (int k = 0; k < 3; k++) {
            uint32_t wing = clean->wings[order[i]].of[k];
            triangles[i].corners[k] = numbers[clean->triangles[order[i]].corners[k]];
            wings[i].of[k] = wing == SN_NONE ? SN_NONE : numbers[wing];
        }
    }
    for (uint32_t i = 0; i < clean->vertex_count; i++)
        if (numbers[i] != SN_NONE) vertices[numbers[i]] = clean->vertices[i];
    vertices[used] = v3_zero();
    *mesh = (sn_mesh){.bytes = bytes,
                      .triangle_count = count,
                      .vertex_count = used,
                      .vertices = vertices,
                      .triangles = triangles,
                      .wings = wings,
                      .nodes = nodes};
    mesh->root = pack_child(d, d->node_count ? 0 : SN_DRAFT_LEAF, nodes, &mesh->bounds);
    for (sn_mesh_node *node = nodes; node < nodes + d->node_count; node++)
        for (uint32_t lane = 0; lane < SN_BOX_LANES; lane++)
            node->near_vertices[lane] = near_vertices_of(triangles, node->children[lane]);
    return mesh;
}

static sn_mesh *build_tree(sn_memory *memory, draft *d) {
    uint8_t *sizes = (uint8_t *)(d->clean.keys + 2 * (size_t)d->clean.triangle_count);
    d->leaf_count = sn_gather_leaves(triangles_of(d), d->clean.keys, sizes);
    size_t bytes = d->leaf_count * (2 * sizeof(sn_draft_leaf) + sizeof(sn_draft_node));
    d->leaves = sn_allocate(memory, bytes);
    if (!d->leaves) return NULL;
    sn_draft_leaf *spare = d->leaves + d->leaf_count;
    d->nodes = (sn_draft_node *)(spare + d->leaf_count);
    measure_leaves(d, sizes);
    if (d->leaf_count > 1)
        d->node_count = sn_arrange_leaves(d->leaves, spare, d->leaf_count, d->nodes);
    sn_mesh *mesh = pack(memory, d);
    sn_release(memory, d->leaves, bytes);
    return mesh;
}

sn_mesh *sn_mesh_build(sn_call *call, sn_memory *memory, const sn_mesh_source *source) {
    draft d = {0};
    sn_mesh *mesh = NULL;
    if (sn_mesh_clean(call, memory, source, &d.clean)) {
        mesh = build_tree(memory, &d);
        sn_check_memory(call, mesh != NULL);
    }
    sn_clean_mesh_free(&d.clean, memory);
    return mesh;
}
