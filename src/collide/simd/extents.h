/* How far a moving solid gets along a direction in each lane. */
#pragma once

#include "collide/simd/surface.h"

/* No less than the solid reaches from its centre along a unit vector. */
SN_INLINE wf extent_along(const sn_solid *solid, wv direction) {
    if (solid->kind == SN_SOLID_HULL) return splat(solid->outer_radius);
    wv axis = spread_vector(solid->axes.y);
    wf extent = times(absolute(dot(axis, direction)), solid->half.y);
    if (solid->kind == SN_SOLID_ROD) return add(extent, splat(solid->rounding));
    if (solid->kind == SN_SOLID_CYLINDER)
        return plus(extent, length(cross(axis, direction)), splat(solid->half.x));
    extent =
        plus(extent, absolute(dot(spread_vector(solid->axes.x), direction)), splat(solid->half.x));
    return plus(extent, absolute(dot(spread_vector(solid->axes.z), direction)),
                splat(solid->half.z));
}

SN_INLINE wf exact_extent(const sn_solid *solid, wv direction) {
    if (solid->kind != SN_SOLID_HULL) return extent_along(solid, direction);
    wv own = into_axes(&solid->axes, direction);
    wf extent = zero();
    for (uint32_t i = 0; 4 * i < solid->hull->vertex_count; i++) {
        const sn_four_vectors *four = &solid->hull->arms[i];
        wf along[4];
        for (int k = 0; k < 4; k++)
            along[k] = dot(spread_vector(v3(four->x[k], four->y[k], four->z[k])), own);
        extent = maximum(extent, maximum(maximum(along[0], along[1]), maximum(along[2], along[3])));
    }
    return extent;
}

/* Whether the screen sets aside what begins at `distance` along a unit vector. Sets the gap that it
 * starts at. A hull's extent is dear, so how far it turns stands in for the one at the end. */
SN_INLINE wm stays_short(const sn_screen *screen, wv direction, wf distance, wf *gap) {
    const sn_path *path = &screen->view->mover;
    const sn_course *course = &screen->view->course;
    wf sway = length(cross(spread_vector(path->rotation), direction));
    wf least = add(splat(screen->least), minimum(times(sway, course->lever), splat(course->bulge)));
    *gap = sub(distance, exact_extent(&path->solid, direction));
    wf turned =
        path->solid.kind == SN_SOLID_HULL
            ? sub(*gap, minimum(times(sway, path->solid.outer_radius), splat(course->turning)))
            : sub(distance, extent_along(&course->end, direction));
    wf last = sub(turned, dot(spread_vector(course->shift), direction));
    wf first =
        add(splat(screen->first), maximum(dot(spread_vector(screen->carried), direction), zero()));
    return both(less(first, *gap), less(least, minimum(*gap, last)));
}

/* How far along a unit vector the triangles begin, from the solid's centre. */
SN_INLINE wf nearest_along(const wide_triangle *t, wv direction) {
    return minimum(dot(t->corners[0], direction),
                   minimum(dot(t->corners[1], direction), dot(t->corners[2], direction)));
}

SN_INLINE float least_lane(wf values) {
    float least = get(&values, 0);
    for (uint32_t lane = 1; lane < LANES; lane++) least = sn_min(least, get(&values, lane));
    return least;
}
