#include "geometry/mesh_tree.h"

#include "base/bits.h"

void sn_mesh_tree_triangle(const sn_mesh *mesh, uint32_t place, sn_triangle *out) {
    const sn_mesh_triangle *stored = &mesh->triangles[place];
    const uint32_t *wings = mesh->wings[place].of;
    const sn_vec3 *vertices = mesh->vertices;
    uint32_t has_wing = 0;
    for (int i = 0; i < 3; i++) {
        out->corners[i] = vertices[stored->corners[i]];
        out->wings[i] = wings[i] == SN_NONE ? v3_zero() : vertices[wings[i]];
        has_wing |= (uint32_t)(wings[i] != SN_NONE) << i;
    }
    out->has_wing = has_wing;
    out->index = stored->number;
}

SN_INLINE void load_leaf(const sn_mesh *mesh, uint32_t leaf, sn_triangle_batch *batch) {
    uint32_t first = sn_leaf_first(leaf), count = batch->count = sn_leaf_count(leaf);
    for (uint32_t lane = 0; lane < SN_BATCH_TRIANGLES; lane++)
        batch->places[lane] = first + (lane < count ? lane : 0);
    for (int at = 0; at < SN_BATCH_TRIANGLES; at += 4) {
        for (int corner = 0; corner < 3; corner++) {
            sn_quad rows[4];
            for (int i = 0; i < 4; i++) {
                uint32_t vertex = mesh->triangles[batch->places[at + i]].corners[corner];
                rows[i] = quad_load((const float *)(const void *)(mesh->vertices + vertex));
            }
            quad_transpose(rows);
            for (int axis = 0; axis < 3; axis++)
                quad_store(batch->corners[corner][axis] + at, rows[axis]);
        }
    }
}

SN_INLINE void fetch_child(const sn_mesh *mesh, const sn_mesh_node *parent, uint32_t lane) {
    uint32_t child = parent->children[lane];
    if (!sn_leaf_count(child)) {
        sn_prefetch_all(mesh->nodes + child, sizeof(sn_mesh_node));
        return;
    }
    sn_fetch(mesh->triangles + sn_leaf_first(child), SN_BATCH_TRIANGLES * sizeof(sn_mesh_triangle));
    sn_fetch(mesh->vertices + parent->near_vertices[lane], SN_NEAR_VERTICES * sizeof(sn_vec3));
}

void sn_mesh_tree_follow(const sn_mesh *mesh, const sn_box_path *path, const sn_wide_path *wide,
                         sn_batch_visitor *visit, void *context) {
    struct {
        sn_lane_queue queue;
        const sn_mesh_node *node;
    } open[SN_MESH_TREE_DEPTH];
    uint32_t depth = 0, child = mesh->root;
    for (float entry = SN_AT_ONCE;;) {
        if (sn_leaf_count(child)) {
            sn_triangle_batch batch;
            batch.entry = entry;
            load_leaf(mesh, child, &batch);
            if (!visit(context, &batch)) return;
        } else {
            open[depth].node = &mesh->nodes[child];
            open[depth].queue = queue_lanes(wide, &mesh->nodes[child].boxes, path->limit);
            SN_EACH_LANE (lane, open[depth].queue.left) {
                fetch_child(mesh, &mesh->nodes[child], lane);
            }
            depth += open[depth].queue.left != 0;
        }
        for (;; depth--) {
            if (!depth) return;
            entry = take_nearest(&open[depth - 1].queue);
            if (!is_beyond(entry, path->limit)) break;
        }
        child = open[depth - 1].node->children[sn_tag_of(entry)];
        depth -= !open[depth - 1].queue.left;
    }
}

void sn_mesh_tree_approach(const sn_mesh *mesh, uint32_t child, const sn_mesh_approach *search) {
    if (sn_leaf_count(child)) {
        for (uint32_t i = 0; i < sn_leaf_count(child); i++)
            sn_approach_triangle(search, sn_mesh_triangle_at(mesh, sn_leaf_first(child) + i));
        return;
    }
    const sn_mesh_node *node = &mesh->nodes[child];
    float distances[SN_BOX_LANES];
    for (uint32_t lane = 0; lane < SN_BOX_LANES; lane++)
        distances[lane] = sn_approach_distance(mesh, search, lanes_get(&node->boxes, lane));
    for (uint32_t lane; sn_take_nearest(distances, SN_BOX_LANES, search->reach, &lane);)
        sn_mesh_tree_approach(mesh, node->children[lane], search);
}
