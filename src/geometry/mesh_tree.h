/* The bounding volume tree of a triangle mesh. It is eight ways wide, and a leaf is a run of up to
 * eight triangles, so that both are tested in lanes. */
#pragma once

#include "geometry/mesh.h"

enum { SN_MESH_TREE_DEPTH = 32 };

/* A child that is a leaf has its count above the place of its first triangle. */
enum { SN_LEAF_SHIFT = 24 };

SN_INLINE uint32_t sn_leaf_child(uint32_t first, uint32_t count) {
    return count << SN_LEAF_SHIFT | first;
}

/* Zero for a node. */
SN_INLINE uint32_t sn_leaf_count(uint32_t child) { return child >> SN_LEAF_SHIFT; }
SN_INLINE uint32_t sn_leaf_first(uint32_t child) { return child & ((1u << SN_LEAF_SHIFT) - 1); }

void sn_mesh_tree_follow(const sn_mesh *mesh, const sn_box_path *path, const sn_wide_path *wide,
                         sn_batch_visitor *visit, void *context);
void sn_mesh_tree_triangle(const sn_mesh *mesh, uint32_t place, sn_triangle *out);
void sn_mesh_tree_approach(const sn_mesh *mesh, uint32_t child, const sn_mesh_approach *search);
