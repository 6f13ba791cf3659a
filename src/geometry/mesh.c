/* One face for meshes and height fields. */
#include "geometry/mesh.h"

#include "geometry/height_field.h"
#include "geometry/mesh_tree.h"

void sn_mesh_follow(const sn_mesh *mesh, const sn_box_path *path, sn_triangle_visitor *visit,
                    void *context) {
    if (!sn_path_meets(path, mesh->bounds)) return;
    if (mesh->field.heights) {
        sn_height_field_follow(&mesh->field, path, visit, context);
    } else {
        sn_mesh_tree_follow(mesh, path, visit, context);
    }
}

sn_triangle sn_mesh_triangle_at(const sn_mesh *mesh, uint32_t place) {
    return mesh->field.heights ? sn_height_field_triangle(&mesh->field, place)
                               : sn_mesh_tree_triangle(mesh, place);
}
