/* Hulls, meshes and height fields from data as Godot has it. Each is null on failure. */
#pragma once

#include "host/algebra.h"
#include "host/list.h"

typedef LIST(sn_vec3) point_list;

point_list copy_points(const sn_vec3 *points, size_t count);

/* Godot allows a hull to be flat, a line or a point. Such a one is given a little thickness. */
sn_geometry make_hull(sn_world *world, const sn_vec3 *points, size_t count);

/* Three corners for each triangle, clockwise from its front. */
sn_geometry make_mesh(sn_world *world, const sn_vec3 *corners, size_t count, bool two_sided);

sn_geometry make_height_field(sn_world *world, const float *heights, uint32_t width,
                              uint32_t depth);
