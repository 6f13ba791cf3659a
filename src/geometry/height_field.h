/* Height fields. Triangle 2 * (row * (columns - 1) + column) is the half of a cell at its lowest
 * column and row, and the next is the other half. */
#pragma once

#include "geometry/mesh.h"

void sn_height_field_triangle(const sn_height_field *field, uint32_t index, sn_triangle *out);
bool sn_height_field_has(const sn_height_field *field, uint32_t index);
void sn_height_field_follow(const sn_mesh *mesh, const sn_box_path *path, const sn_wide_path *wide,
                            sn_batch_visitor *visit, void *context);
void sn_height_field_approach(const sn_mesh *mesh, const sn_mesh_approach *search);
