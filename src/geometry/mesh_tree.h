/* The bounding volume tree of a triangle mesh. */
#pragma once

#include "geometry/mesh.h"

typedef struct {
    sn_aabb box;
    uint32_t triangle;
} sn_tree_item;

/* Puts `items` in the tree's order and returns how many nodes it wrote. `spare` and `nodes` have
 * room for `count`. Items already in that order stay in it, and give the same nodes. */
uint32_t sn_mesh_tree_build(sn_tree_item *items, sn_tree_item *spare, uint32_t count,
                            sn_aabb bounds, sn_mesh_node *nodes);

void sn_mesh_tree_follow(const sn_mesh *mesh, const sn_box_path *path, sn_triangle_visitor *visit,
                         void *context);
sn_triangle sn_mesh_tree_triangle(const sn_mesh *mesh, uint32_t place);
