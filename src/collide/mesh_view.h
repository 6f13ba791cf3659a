/* A mesh as one moving convex solid meets it. The work is done in the mesh's axes, with the mesh
 * held still and the origin at the solid, where floats are finest. */
#pragma once

#include "collide/course.h"
#include "geometry/mesh.h"

typedef struct {
    sn_path mover;
    sn_course course;
    sn_path triangle; /* the one being visited */
    sn_vec3 corners[3];
    sn_box_path way; /* a visitor may lower its limit */
    sn_vec3 origin;  /* in the mesh's frame */
} sn_mesh_view;

void sn_mesh_view_init(sn_mesh_view *view, const sn_mover *convex, const sn_mover *mesh);

/* Sets `way` to take in the triangles that the solid may come within `margin` of. A negative
 * one is a depth. */
void sn_mesh_view_aim(sn_mesh_view *view, float margin);

/* Makes this the view's triangle. False if it has no area. */
bool sn_mesh_view_load(sn_mesh_view *view, const sn_triangle *triangle);

/* Whether the line from the solid's centre to a point of the view's triangle, whose index is given,
 * crosses the rest of the mesh an odd number of times. */
bool sn_mesh_view_is_hidden(const sn_mesh_view *view, const sn_mesh *mesh, uint32_t index,
                            sn_vec3 point);
