#include "classes/rope_mesh.h"

/* Of Mesh.ArrayType. */
enum { VERTICES = 0, NORMALS = 1, UVS = 4, INDICES = 12, ARRAY_TYPES = 13 };

gd_variant rope_mesh_arrays(const rope *own, sn_rope_mesh_def def, const gd_transform *place) {
    const sn_world *world = own->base.in->world;
    def.flags = SN_ROPE_MESH_CAPS | SN_ROPE_MESH_CLOCKWISE;
    def.origin = to_point(place->origin);
    uint32_t vertices, indices;
    if (sn_rope_mesh(world, own->handle, &def, &vertices, &indices) != SN_OK) return NIL;
    def.vertex_capacity = vertices;
    def.index_capacity = indices;
    gd_variant parts[] = {packed_create(GD_VECTOR3S, vertices, &def.positions),
                          packed_create(GD_VECTOR3S, vertices, &def.normals),
                          packed_create(GD_VECTOR2S, vertices, &def.uvs),
                          packed_create(GD_INT32S, indices, &def.indices)};
    sn_rope_mesh(world, own->handle, &def, NULL, NULL);
    gd_basis inverse = basis_inverse(&place->basis), for_normals = transposed(&place->basis);
    sn_vec3 *positions = def.positions, *normals = def.normals;
    for (uint32_t i = 0; i < vertices; i++) {
        positions[i] = basis_apply(&inverse, positions[i]);
        normals[i] = unit_or(basis_apply(&for_normals, normals[i]), normals[i]);
    }
    const int places[] = {VERTICES, NORMALS, UVS, INDICES};
    gd_variant arrays = variant_empty(GD_ARRAY);
    DO(&arrays, "resize", variant_int(ARRAY_TYPES));
    for (size_t i = 0; i < COUNT(places); i++)
        variant_put(&arrays, variant_int(places[i]), parts[i]);
    return arrays;
}
