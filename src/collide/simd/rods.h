/* A sphere or a capsule against gently curved triangles. */
#pragma once

#include "collide/simd/meetings.h"

/* A point that moves past a line or another point, to which it must come no nearer than the radius.
 * `offset` and `motion` are square to the line. Takes the normal at the touch, or else at the
 * closest approach, where its plane lets the point pass. Returns the lanes that are in reach. */
SN_INLINE wm pass_round(const meeter *m, wv offset, wv motion, wf radius, wide_meeting *at) {
    wf toward = dot(offset, motion), scale = safe_inverse(dot(motion, motion));
    wf closest = mul(toward, scale);
    wv miss = wv_minus(offset, motion, closest);
    wf early = root(mul(maximum(sub(square(radius), dot(miss, miss)), zero()), scale));
    at->time = clamp(sub(closest, early), zero(), one());
    at->normal = unit(wv_minus(offset, motion, at->time));
    at->separation = sub(dot(offset, at->normal), radius);
    set_motion(at, motion);
    return is_in_reach(m, at->normal, at->separation, at->closing);
}

/* How far from a core's point that moves this far a feature can be, at any time, if it is in reach.
 */
SN_INLINE float furthest_in_reach(const meeter *m, float radius, float way) {
    return radius + m->probe->margin + way + sn_max(way, m->speed);
}

SN_INLINE wm is_within(const meeter *m, wf distance, wf whole) {
    wf tolerance = splat(0.25f * m->probe->slop);
    return both(less(neg(tolerance), distance), less(distance, add(whole, tolerance)));
}

/* The ball at one end against ridge i of each triangle. */
static void meet_ridge_with_ball(const meeter *m, wm lanes, int i, sn_vec3 end, uint32_t feature) {
    const wide_triangle *t = &m->t;
    const wf radius = splat(m->probe->path->solid.rounding);
    wv place = spread_vector(end), motion = spread_vector(motion_at(m, end)),
       offset = wv_sub(t->corners[i], place);
    wf ahead = dot(offset, t->along[i]), gain = dot(motion, t->along[i]);
    wide_meeting at;
    lanes = both(lanes, pass_round(m, wv_minus(offset, t->along[i], ahead),
                                   wv_minus(motion, t->along[i], gain), radius, &at));
    lanes = both(lanes, is_within(m, sub(mul(gain, at.time), ahead), t->lengths[i]));
    at.point = wv_plus(place, at.normal, radius);
    offer(m, both(lanes, less(ridge_misfit(t, i, wv_neg(at.normal)), splat(SN_SAME_NORMAL))), &at,
          feature);
}

/* The same against corner i. */
static void meet_peak_with_ball(const meeter *m, wm lanes, int i, sn_vec3 end, uint32_t feature) {
    const wf radius = splat(m->probe->path->solid.rounding);
    wv place = spread_vector(end);
    wide_meeting at;
    lanes = both(lanes, pass_round(m, wv_sub(m->t.corners[i], place),
                                   spread_vector(motion_at(m, end)), radius, &at));
    at.point = wv_plus(place, at.normal, radius);
    offer_peaks(m,
                both(lanes, less(peak_misfit(&m->t, i, wv_neg(at.normal)), splat(SN_SAME_NORMAL))),
                i, &at, feature);
}

/* A ball meets a ridge or a peak only from the narrow wedge or cone over it, which it is seldom in.
 * So that is tried first, for the whole step and at the greatest distance that is in reach. */
SN_INLINE void meet_with_ball(const meeter *m, wm ridges, wm peaks, int i, sn_vec3 end,
                              uint32_t feature) {
    const wide_triangle *t = &m->t;
    sn_vec3 motion = motion_at(m, end);
    float way = v3_length(motion),
          furthest = furthest_in_reach(m, m->probe->path->solid.rounding, way);
    wv offset = wv_sub(spread_vector(end), t->corners[i]);
    wf before = dot(offset, t->outward[i]),
       after = add(before, dot(spread_vector(motion), t->outward[i]));
    wf widest = times(add(t->folds[i], splat(2 * SN_SAME_NORMAL)), furthest);
    ridges = both(ridges, both(less(splat(-2 * SN_SAME_NORMAL * furthest), maximum(before, after)),
                               less(minimum(before, after), widest)));
    if (any(ridges)) meet_ridge_with_ball(m, ridges, i, end, feature);

    wv aside = cross(offset, t->up);
    widest = plus(splat(way), add(t->spreads[i], splat(2 * SN_SAME_NORMAL)), splat(furthest));
    peaks = both(peaks, less(dot(aside, aside), square(widest)));
    if (any(peaks)) meet_peak_with_ball(m, peaks, i, end, feature);
}

/* A round side against one corner of each triangle. */
static void meet_with_side(const meeter *m, wm lanes, const core_edge *core, int corner) {
    wv from = spread_vector(core->from), along = spread_vector(core->along),
       offset = wv_sub(m->t.corners[corner], from);
    wf ahead = dot(offset, along), whole = splat(core->length);
    wv motion = motions_at(m, wv_plus(from, along, clamp(ahead, zero(), whole)));
    wf gain = dot(motion, along);
    wide_meeting at;
    lanes = both(lanes, pass_round(m, wv_minus(offset, along, ahead), wv_minus(motion, along, gain),
                                   splat(core->radius), &at));
    ahead = minus(ahead, gain, at.time);
    lanes = both(lanes, is_within(m, ahead, whole));
    if (!any(lanes)) return;
    lanes = both(lanes, face_each_other(m, peak_misfit(&m->t, corner, wv_neg(at.normal)), &at));
    at.point = wv_plus(wv_plus(from, along, ahead), at.normal, splat(core->radius));
    offer_peaks(m, lanes, corner, &at, SN_FEATURE_OF_B | (4 + (uint32_t)corner));
}

SN_INLINE core_edge axis_of_round(const sn_solid *solid, float radius) {
    return (core_edge){v3_scale(solid->axes.y, -solid->half.y),
                       solid->axes.y,
                       2 * solid->half.y,
                       {v3_zero(), v3_zero()},
                       radius};
}

/* The side of a capsule or a cylinder. A peak can only meet it if the axis is nearly level, and
 * passes nearly over it. */
SN_INLINE void meet_with_barrel(const meeter *m, wm ridges, wm peaks, const core_edge *core,
                                int i) {
    const wide_triangle *t = &m->t;
    const sn_solid *solid = &m->probe->path->solid;
    wv along = spread_vector(core->along);
    wf slack = splat(2 * SN_SAME_NORMAL + ROCKING + m->turn), lean = add(t->spreads[i], slack);
    float way = m->speed + m->probe->path->angle * solid->half.y;
    wf widest = plus(splat(way), lean, splat(furthest_in_reach(m, core->radius, way)));
    if (any(ridges)) meet_ridges(m, ridges, core, i, 0);
    peaks = both(peaks, both(less(absolute(dot(along, t->up)), lean),
                             less(absolute(dot(t->corners[i], cross(along, t->up))), widest)));
    if (any(peaks)) meet_with_side(m, peaks, core, i);
}

static void meet_rod(const meeter *m) {
    const sn_solid *solid = &m->probe->path->solid;
    const uint32_t ends = solid->half.y > 0 ? 2 : 1;
    for (uint32_t end = 0; end < ends; end++)
        meet_with_vertex(m, m->active, solid_arm(solid, end), end);
    core_edge core = axis_of_round(solid, solid->rounding);
    for (int i = 0; i < 3; i++) {
        wm peaks = both(m->active, peaks_at(&m->t, i)), ridges = both(m->active, m->t.owned[i]);
        for (uint32_t end = 0; end < ends; end++)
            meet_with_ball(m, ridges, peaks, i, solid_arm(solid, end), end);
        if (ends == 2) meet_with_barrel(m, ridges, peaks, &core, i);
    }
}
