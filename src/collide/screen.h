/* Sets aside the triangles that a moving solid stays clear of. The kernel is simd/screening.h. */
#pragma once

#include "collide/mesh_view.h"

/* A triangle is set aside if it is shown to start further off than `first`, and to stay further off
 * than `least`. Either may be negative, for an overlap that does not count. */
typedef struct {
    const sn_mesh_view *view;
    float first, least;
    /* With this, `first` must also hold if the solid moves as its centre does, without turning. A
     * blow to one end of it can send the other that way. */
    sn_vec3 carried;
    /* Of a box or a hull: what a triangle must be outside, on one side, as the solid sees it at the
     * start and at the end. */
    sn_aabb own, limits[2];
} sn_screen;

SN_INLINE void sn_screen_set(sn_screen *screen, const sn_mesh_view *view, float first, float least,
                             bool carried) {
    const sn_path *path = &view->mover;
    screen->view = view;
    screen->first = first;
    screen->least = least;
    screen->carried = carried ? view->course.shift : v3_zero();
    if (path->solid.kind <= SN_SOLID_CYLINDER) return;

    /* To the solid, a point within its reach has a centripetal and a Coriolis acceleration. */
    float way = v3_length(path->translation), lever = path_radius(path) + way + sn_max(first, 0);
    float last = least + 0.125f * path->angle * (path->angle * lever + 2 * way) + 2e-6f * lever;
    sn_vec3 ahead = mat3_apply_transposed(path->solid.axes, screen->carried);
    sn_vec3 firsts = v3(first, first, first), lasts = v3(last, last, last);
    sn_aabb own = screen->own = own_bounds(&path->solid);
    screen->limits[0] =
        (sn_aabb){v3_sub(own.lower, v3_max(v3_sub(firsts, v3_min(ahead, v3_zero())), lasts)),
                  v3_add(own.upper, v3_max(v3_add(firsts, v3_max(ahead, v3_zero())), lasts))};
    screen->limits[1] = (sn_aabb){v3_sub(own.lower, lasts), v3_add(own.upper, lasts)};
}
