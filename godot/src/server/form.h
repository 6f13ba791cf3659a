/* One of Godot's shapes under any transform, as the library's shapes. Mostly that is one shape.
 * What the library cannot stretch, shear or move is baked into geometries of its own. */
#pragma once

#include "server/shape.h"

typedef LIST(sn_geometry) geometry_list;

typedef struct {
    LIST(sn_shape_def) pieces; /* with only their type, size, frame, geometry and flags set */
    geometry_list baked;
} form;

/* With `convex`, every piece is convex, as on a rigid body or in a query. It may have no pieces. */
form form_create(shape *source, space *in, const gd_transform *place, bool convex);

/* No shape may still use what it has baked. */
void form_destroy(form *own, space *in);

/* Empties the list. */
void retire_geometries(geometry_list *list, space *in);
