/* The first kernel of collide/triangles.h. It tries these planes between the solid and each
 * triangle: the sides of a box or of a hull's bounds, the triangle's own, and one that faces the
 * solid's core. */
#pragma once

#include "collide/simd/extents.h"

/* The lesser of the two. */
enum { SCREEN_LANES = LANES - (LANES > SN_BATCH_TRIANGLES) * (LANES - SN_BATCH_TRIANGLES) };

SN_INLINE wf load_row(const float *row) {
    wf values = zero();
    memcpy(&values, row, SCREEN_LANES * sizeof *row);
    return values;
}

SN_INLINE wm bounds_meet(const wide_triangle *t, sn_aabb box) {
    wv lower = wv_min(wv_min(t->given[0], t->given[1]), t->given[2]),
       upper = wv_max(wv_max(t->given[0], t->given[1]), t->given[2]);
    wv beyond =
        wv_max(wv_sub(lower, spread_vector(box.upper)), wv_sub(spread_vector(box.lower), upper));
    return at_most(maximum(maximum(beyond.x, beyond.y), beyond.z), zero());
}

/* To the nearest point of an edge that starts at `from`. */
SN_INLINE wv way_to_edge(wv from, wv run) {
    return wv_minus(from, run,
                    clamp(mul(dot(from, run), safe_inverse(dot(run, run))), splat(-1), zero()));
}

/* From a point on the solid's axis, or else its centre, to the nearest of the triangle's rim. */
SN_INLINE wv way_to_rim(const sn_solid *solid, const wide_triangle *t) {
    wv core = wv_zero(), nearest = wv_zero();
    if (solid->kind <= SN_SOLID_CYLINDER) {
        wv axis = spread_vector(solid->axes.y),
           sum = wv_add(wv_add(t->corners[0], t->corners[1]), t->corners[2]);
        core = wv_scale(axis, clamp(times(dot(sum, axis), 1.0 / 3), splat(-solid->half.y),
                                    splat(solid->half.y)));
    }
    wf least = splat(INFINITY);
    for (int i = 0; i < 3; i++) {
        wv way =
            way_to_edge(wv_sub(t->corners[i], core), wv_sub(t->given[(i + 1) % 3], t->given[i]));
        nearest = wv_pick(less(dot(way, way), least), way, nearest);
        least = minimum(dot(way, way), least);
    }
    return nearest;
}

/* The triangles' bounds in some axes, from a point at `offset`. */
SN_INLINE void bounds_seen(const wide_triangle *t, const sn_mat3 *axes, sn_vec3 offset, wv *lower,
                           wv *upper) {
    wv a = into_axes(axes, t->corners[0]), b = into_axes(axes, t->corners[1]),
       c = into_axes(axes, t->corners[2]), from = spread_vector(offset);
    *lower = wv_sub(wv_min(wv_min(a, b), c), from);
    *upper = wv_sub(wv_max(wv_max(a, b), c), from);
}

SN_INLINE wf greatest_part(wv v) { return maximum(maximum(v.x, v.y), v.z); }

/* The planes turn with the solid, so they also part it from what it is swinging away from. Sets the
 * gap that they show at the start. */
SN_INLINE wm stays_beside(const sn_screen *screen, const wide_triangle *t, wf *gap) {
    const sn_course *course = &screen->view->course;
    const sn_aabb *limits = screen->limits;
    wv lower[2], upper[2];
    bounds_seen(t, &screen->view->mover.solid.axes, v3_zero(), &lower[0], &upper[0]);
    bounds_seen(t, &course->end.axes, mat3_apply_transposed(course->end.axes, course->shift),
                &lower[1], &upper[1]);
    wv over = wv_min(wv_sub(lower[0], spread_vector(limits[0].upper)),
                     wv_sub(lower[1], spread_vector(limits[1].upper)));
    wv under = wv_min(wv_sub(spread_vector(limits[0].lower), upper[0]),
                      wv_sub(spread_vector(limits[1].lower), upper[1]));
    wf error = times(greatest_part(wv_max(upper[0], wv_neg(lower[0]))), 1e-6);
    *gap = sub(greatest_part(wv_max(wv_sub(lower[0], spread_vector(screen->own.upper)),
                                    wv_sub(spread_vector(screen->own.lower), upper[0]))),
               error);
    return less(error, greatest_part(wv_max(over, under)));
}

/* Returns those of the lanes that are not set aside, and raises their gaps. */
SN_INLINE wm screen_by_planes(const sn_screen *screen, wide_triangle *t, wm near, wf *gap) {
    const sn_solid *solid = &screen->view->mover.solid;
    wf other;
    find_planes(screen->view, t);
    near = but_not(near, stays_short(screen, wv_neg(t->up), sub(t->height, t->error), &other));
    *gap = maximum(other, *gap);
    /* A direction of no length would seem to have a gap of zero. */
    if (!any(near) || solid->kind == SN_SOLID_BOX || screen->first < 0) return near;
    wv aside = unit(way_to_rim(solid, t));
    wm parted = stays_short(screen, aside, sub(nearest_along(t, aside), t->error), &other);
    *gap = pick(near, maximum(other, *gap), *gap);
    return but_not(near, parted);
}

static uint32_t screen_triangles(const sn_screen *screen, const sn_triangle_batch *batch,
                                 float *clearance) {
    const sn_mesh_view *view = screen->view;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < batch->count; first += SCREEN_LANES) {
        wide_triangle t;
        for (int i = 0; i < 3; i++)
            t.given[i] =
                vec(load_row(batch->corners[i][0] + first), load_row(batch->corners[i][1] + first),
                    load_row(batch->corners[i][2] + first));
        wm inside = both(lanes_below(batch->count - first), bounds_meet(&t, view->way.swept));
        if (!any(inside)) continue;
        place_corners(view, &t);
        wm near = inside;
        wf gap = splat(-HUGE_VALUE);
        if (view->mover.solid.kind > SN_SOLID_CYLINDER) {
            near = but_not(near, stays_beside(screen, &t, &gap));
            if (!any(either(near, both(inside, less(gap, splat(*clearance)))))) continue;
        }
        kept |= lane_bits(screen_by_planes(screen, &t, near, &gap)) << first;
        if (*clearance > 0)
            *clearance =
                sn_max(sn_min(least_lane(pick(inside, gap, splat(INFINITY))), *clearance), 0);
    }
    return kept;
}
