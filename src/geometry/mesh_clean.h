/* From triangles as tools export them to a set with shared vertices and known neighbours. */
#pragma once

#include "geometry/mesh.h"

/* Vertices this near on every axis are one. */
#define SN_WELD_DISTANCE 1e-5

/* Writes the triangles that have area and repeat no earlier one to `out`, which has room for all of
 * the source's. Corners and wings are vertices of the source. False after failing the call. */
bool sn_mesh_clean(sn_call *call, sn_memory *memory, const sn_mesh_source *source,
                   sn_mesh_triangle *out, uint32_t *count);
