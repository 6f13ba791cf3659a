/* The tube round a rope, as Godot's ArrayMesh takes it. */
#pragma once

#include "server/rope.h"

/* The arrays for add_surface_from_arrays, in the axes of a node at `place`. Nil on failure. */
gd_variant rope_mesh_arrays(const rope *own, sn_rope_mesh_def def, const gd_transform *place);
