/* A cylinder against gently curved triangles. Its side is met as a capsule's is, and a rim as an
 * edge that lies along its tangent. */
#pragma once

#include "collide/patch.h"
#include "collide/simd/rods.h"

typedef struct {
    const sn_solid *solid;
    wv axis, down; /* the second is the triangles' normals, away from the solid */
    wv spoke;      /* the unit vector from the axis that leads that way */
    wf cosine, sine;
    wv rotation; /* without the spin, which takes no part of the outline anywhere new */
} wide_cylinder;

SN_INLINE wv outline_motion(const meeter *m, const wide_cylinder *c, wv place) {
    return wv_add(spread_vector(m->drift), cross(c->rotation, place));
}

SN_INLINE void meet_with_rim_point(const meeter *m, const wide_cylinder *c, wm lanes, float side,
                                   wv spoke, uint32_t feature) {
    wv place = wv_plus(spread_vector(v3_scale(c->solid->axes.y, side * c->solid->half.y)), spoke,
                       splat(c->solid->half.x));
    meet_faces(m, lanes, place, outline_motion(m, c, place), feature);
}

/* The four points of end_patch, with the same names. */
static void meet_with_end(const meeter *m, const wide_cylinder *c, wm lanes, float side) {
    const wv axes[2] = {spread_vector(c->solid->axes.x), spread_vector(c->solid->axes.z)};
    wf x = dot(c->down, axes[0]), z = dot(c->down, axes[1]);
    wm level = less(c->sine, splat(10 * SN_LEVEL)), turned = less(absolute(x), absolute(z));
    wf near_x = pick(turned, z, x), near_z = pick(turned, neg(x), z);
    wf share = clamp(sub(times(c->sine, 1 / SN_LEVEL), one()), zero(), one());
    share = pick(less(near_x, zero()), neg(share), share);
    x = pick(level, plus(maximum(sub(splat(2 * SN_LEVEL), c->sine), zero()), near_x, share), x);
    z = pick(level, mul(near_z, share), z);
    wv spoke = unit(wv_plus(wv_scale(axes[0], x), axes[1], z));
    for (uint32_t i = 0; i < 8; i += 2) {
        meet_with_rim_point(m, c, lanes, side, spoke, (side > 0 ? 16 : 8) + i);
        spoke = cross(wv_scale(c->axis, splat(side)), spoke);
    }
}

/* A rim against one ridge of each triangle, at the two places where it is over that at `time`. */
static void meet_with_rim(const meeter *m, const wide_cylinder *c, wm lanes, float side, int ridge,
                          const wf *time) {
    const wide_triangle *t = &m->t;
    const wf radius = splat(c->solid->half.x);
    wv end = wv_scale(c->axis, splat(side)), center = wv_scale(end, splat(c->solid->half.y));
    wv corner = wv_minus(t->corners[ridge], outline_motion(m, c, center), *time);
    wv across = wv_minus(t->outward[ridge], c->axis, dot(t->outward[ridge], c->axis));
    wf scale = safe_inverse(length(across));
    wf aside = quot(mul(dot(t->outward[ridge], wv_sub(corner, center)), scale), radius);
    lanes = both(lanes, less(absolute(aside), one()));
    if (!any(lanes)) return;
    aside = only(lanes, aside);
    across = wv_scale(across, scale);
    wv ahead = wv_scale(cross(c->axis, across), root(minus(one(), aside, aside)));
    for (uint32_t which = 0; which < 2; which++, ahead = wv_neg(ahead)) {
        wv spoke = wv_plus(ahead, across, aside);
        wide_meeting at;
        at.point = wv_plus(center, spoke, radius);
        wv offset = wv_sub(corner, at.point), normal = cross(cross(end, spoke), t->along[ridge]);
        wf sine = length(normal), inverse_sine = safe_inverse(sine);
        wm over = both(both(lanes, less(splat(LEAST_CROSSING), sine)),
                       is_within(m, neg(dot(offset, t->along[ridge])), t->lengths[ridge]));
        if (!any(over)) continue;
        at.normal = wv_scale(
            normal, pick(less(dot(normal, c->down), zero()), neg(inverse_sine), inverse_sine));
        set_motion(&at, outline_motion(m, c, at.point));
        at.separation = dot(wv_sub(t->corners[ridge], at.point), at.normal);
        at.time = *time;
        wf misfit = maximum(ridge_misfit(t, ridge, wv_neg(at.normal)),
                            neg(minimum(dot(at.normal, spoke), dot(at.normal, end))));
        over = both(over, both(is_in_reach(m, at.normal, at.separation, at.closing),
                               face_each_other(m, misfit, &at)));
        offer(m, over, &at, SN_FEATURE_OF_B | (8 * (1 + which + 2 * (side > 0)) + (uint32_t)ridge));
    }
}

/* An end against one corner of each triangle. */
static void meet_with_disc(const meeter *m, const wide_cylinder *c, wm lanes, float side,
                           int corner) {
    wv peak = m->t.corners[corner], motion = outline_motion(m, c, peak);
    wide_meeting at;
    at.normal = wv_scale(c->axis, splat(side));
    wf height = dot(peak, at.normal);
    at.separation = sub(height, splat(c->solid->half.y));
    set_motion(&at, motion);
    lanes = both(lanes, is_in_reach(m, at.normal, at.separation, at.closing));
    if (!any(lanes)) return;
    lanes = both(lanes, face_each_other(m, peak_misfit(&m->t, corner, wv_neg(at.normal)), &at));

    passage p = whole_step(m, at.separation);
    wv place = wv_minus(peak, at.normal, height), way = wv_minus(motion, at.normal, at.closing);
    wf scale = safe_inverse(dot(way, way)), closest = mul(dot(place, way), scale);
    wv miss = wv_minus(place, way, closest);
    wf chord = sub(square(add(splat(c->solid->half.x), p.tolerance)), dot(miss, miss));
    wf half = mul(root(maximum(chord, zero())), root(scale));
    p.enter = maximum(sub(closest, half), zero());
    p.leave = minimum(add(closest, half), one());
    lanes = both(both(lanes, less(zero(), chord)), is_met(m, &p, &at));
    at.point = wv_plus(wv_minus(place, way, at.time), at.normal, splat(c->solid->half.y));
    offer_peaks(m, lanes, corner, &at,
                SN_FEATURE_OF_B | (8 * (1 + (side > 0)) + 4 + (uint32_t)corner));
}

/* One end and its rim. */
SN_INLINE void meet_from_side(const meeter *m, const wide_cylinder *c, float side,
                              const wm ridges[3]) {
    const wide_triangle *t = &m->t;
    wf facing = times(c->cosine, side);
    wv lowest = wv_plus(wv_scale(c->axis, splat(side * c->solid->half.y)), c->spoke,
                        splat(c->solid->half.x));
    wf gap = sub(t->height, dot(lowest, c->down));
    wf closing = dot(outline_motion(m, c, lowest), c->down);
    wf turning = splat(2 * m->turn * c->solid->half.x);
    wm near = both(m->active, is_in_reach(m, c->down, sub(gap, turning), closing));
    if (!any(near)) return;

    wm lying = both(near, at_most(absolute(c->cosine), splat(SN_END_FACING)));
    wm standing = both(near, less(splat(SN_END_FACING), facing));
    if (any(lying)) meet_with_rim_point(m, c, lying, side, c->spoke, side > 0);
    if (any(standing)) meet_with_end(m, c, standing, side);

    wm lands = both(less(splat(m->probe->slop), gap), less(gap, closing));
    wf time = only(lands, mul(gap, safe_inverse(closing)));
    for (int i = 0; i < 3; i++) {
        if (any(both(near, ridges[i]))) meet_with_rim(m, c, both(near, ridges[i]), side, i, &time);
        wm peaks = both(standing, peaks_at(t, i));
        if (any(peaks)) meet_with_disc(m, c, peaks, side, i);
    }
}

static void meet_cylinder(const meeter *m) {
    const sn_path *path = m->probe->path;
    const sn_solid *solid = &path->solid;
    wide_cylinder c = {.solid = solid,
                       .axis = spread_vector(solid->axes.y),
                       .down = wv_neg(m->t.up),
                       .rotation = spread_vector(visible_rotation(solid, path->rotation))};
    c.cosine = dot(c.axis, c.down);
    /* Not down less its part along the axis: on a level end, rounding leaves that along the axis.
     */
    c.spoke = cross(cross(c.axis, c.down), c.axis);
    c.sine = length(c.spoke);
    c.spoke = wv_scale(c.spoke, safe_inverse(c.sine));
    wm ridges[3];
    for (int i = 0; i < 3; i++) ridges[i] = both(m->active, m->t.owned[i]);
    for (int end = 0; end < 2; end++) meet_from_side(m, &c, end ? 1 : -1, ridges);

    wm lying = both(m->active, at_most(absolute(c.cosine), splat(SN_END_FACING)));
    core_edge core = axis_of_round(solid, solid->half.x);
    for (int i = 0; i < 3 && any(lying); i++)
        meet_with_barrel(m, both(lying, ridges[i]), both(lying, peaks_at(&m->t, i)), &core, i);
}
