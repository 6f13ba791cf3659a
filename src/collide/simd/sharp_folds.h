/* A sphere or a capsule against sharp folds and open edges. Its core is wholly on one side of each
 * triangle's plane, so the way from a feature to the core is a normal. That counts if none of the
 * surface round the feature rises along it. */
#pragma once

#include "collide/simd/rods.h"

/* As a share of the radius: the most that a capsule's core may move in the step. A faster one
 * is swept, as a blow may turn it. */
#define SHARP_TRAVEL 0.5f

/* The lanes in which the solid can be met in this way. */
SN_INLINE wm can_meet_sharp(const meeter *m) {
    const sn_solid *rod = &m->probe->path->solid;
    float travel = m->speed + m->turn * rod->half.y;
    if (rod->kind != SN_SOLID_ROD || (rod->half.y > 0 && travel > SHARP_TRAVEL * rod->rounding))
        return no_lanes();
    wf dip = times(absolute(dot(spread_vector(rod->axes.y), m->t.up)), rod->half.y);
    return less(add(dip, m->t.error), m->t.height);
}

/* The sine by which the neighbour across an edge rises along `outward`, from the edge's line. */
SN_INLINE wf wing_rise(const wide_triangle *t, int edge, wv outward) {
    wv wing = wv_minus(t->to_wings[edge], t->along[edge], dot(t->to_wings[edge], t->along[edge]));
    return only(t->winged[edge], mul(dot(wing, outward), safe_inverse(length(wing))));
}

SN_INLINE wf edge_misfit(const wide_triangle *t, int edge, wv outward) {
    return maximum(neg(dot(outward, t->outward[edge])), wing_rise(t, edge, outward));
}

SN_INLINE wf corner_misfit(const wide_triangle *t, int corner, wv outward) {
    int before = (corner + 2) % 3;
    wv far_wing = wv_minus(t->to_wings[before], t->along[before], t->lengths[before]);
    wf own = maximum(dot(t->along[corner], outward), neg(dot(t->along[before], outward)));
    return maximum(own, maximum(only(t->winged[corner], dot(unit(t->to_wings[corner]), outward)),
                                only(t->winged[before], dot(unit(far_wing), outward))));
}

/* As pass_round. But what has sunk into one tile would trip on the edge of the next, so a pass that
 * is under a slop deep takes the normal at its closest. */
static wm pass_sharp(const meeter *m, const wv *offset, const wv *motion, wide_meeting *at) {
    const float radius = m->probe->path->solid.rounding;
    wf scale = safe_inverse(dot(*motion, *motion)), closest = mul(dot(*offset, *motion), scale);
    wv miss = wv_minus(*offset, *motion, closest);
    wm hits = less(dot(miss, miss), square(splat(radius - m->probe->slop)));
    wf early = root(mul(only(hits, sub(square(splat(radius)), dot(miss, miss))), scale));
    wf time = clamp(sub(closest, early), zero(), pick(hits, one(), splat(HORIZON)));
    at->time = minimum(time, one());
    at->normal = unit(wv_minus(*offset, *motion, time));
    at->separation = sub(dot(*offset, at->normal), splat(radius));
    set_motion(at, *motion);
    return is_in_reach(m, at->normal, at->separation, at->closing);
}

/* A capsule that lies along an edge can rock from one end of it to the other. Any other point of
 * touch rolls smoothly from feature to feature, and needs none kept for it. */
SN_INLINE wm lies_along(const meeter *m, int edge) {
    wv across = cross(spread_vector(m->probe->path->solid.axes.y), m->t.along[edge]);
    return less(dot(across, across), splat(4 * ROCKING * ROCKING));
}

SN_INLINE wm fits(const meeter *m, wf misfit, float tolerance, wm rocks, const wide_meeting *at) {
    return either(less(misfit, splat(tolerance + m->turn)),
                  both(rocks, face_each_other(m, misfit, at)));
}

/* Whether the normal is one of the half of the ball that the capsule shows. */
SN_INLINE wm is_on_cap(const meeter *m, uint32_t end, wm rocks, const wide_meeting *at) {
    const sn_solid *solid = &m->probe->path->solid;
    if (solid->half.y == 0) return all_lanes();
    wf inwards = dot(at->normal, spread_vector(v3_scale(solid->axes.y, end ? -1 : 1)));
    return fits(m, inwards, SN_FLAT, rocks, at);
}

/* The ball at one end against edge i and corner i of each triangle. */
SN_INLINE void meet_sharp_with_ball(const meeter *m, wm edges, wm corners, int i, uint32_t end) {
    const wide_triangle *t = &m->t;
    const sn_solid *solid = &m->probe->path->solid;
    const sn_vec3 arm = solid_arm(solid, end), way = motion_at(m, arm);
    const wf reach = square(splat(furthest_in_reach(m, solid->rounding, v3_length(way))));
    wv place = spread_vector(arm), motion = spread_vector(way),
       offset = wv_sub(t->corners[i], place);
    wf ahead = dot(offset, t->along[i]), gain = dot(motion, t->along[i]);
    wv across = wv_minus(offset, t->along[i], ahead);
    wide_meeting at;
    edges = both(edges, less(dot(across, across), reach));
    if (any(edges)) {
        wv sideways = wv_minus(motion, t->along[i], gain);
        edges = both(edges, pass_sharp(m, &across, &sideways, &at));
        edges = both(edges, is_within(m, sub(mul(gain, at.time), ahead), t->lengths[i]));
        edges = both(edges, less(edge_misfit(t, i, wv_neg(at.normal)), splat(SN_SAME_NORMAL)));
        at.point = wv_plus(place, at.normal, splat(solid->rounding));
        offer(m, both(edges, is_on_cap(m, end, lies_along(m, i), &at)), &at, end);
    }
    corners = both(corners, less(dot(offset, offset), reach));
    if (!any(corners)) return;
    corners = both(corners, pass_sharp(m, &offset, &motion, &at));
    corners = both(corners, less(corner_misfit(t, i, wv_neg(at.normal)), splat(SN_SAME_NORMAL)));
    at.point = wv_plus(place, at.normal, splat(solid->rounding));
    offer_peaks(m, both(corners, is_on_cap(m, end, no_lanes(), &at)), i, &at, end);
}

/* The side against edge i and corner i of each triangle. */
SN_INLINE void meet_sharp_with_side(const meeter *m, wm edges, wm corners, const core_edge *core,
                                    int i) {
    const wide_triangle *t = &m->t;
    wv from = spread_vector(core->from), along = spread_vector(core->along),
       offset = wv_sub(t->corners[i], from);
    wide_meeting at;
    if (any(edges)) {
        wv across = cross(along, t->along[i]);
        wf scale = safe_inverse(length(across));
        scale = pick(less(dot(across, offset), zero()), neg(scale), scale);
        at.normal = wv_scale(across, scale);
        wf misfit = edge_misfit(t, i, wv_neg(at.normal));
        edges = both(edges, less(splat(LEAST_CROSSING), length(across)));
        meet_crossing(m, edges, core, i, &at, scale, misfit, 0);
    }
    wf ahead = dot(offset, along), whole = splat(core->length);
    wv motion = motions_at(m, wv_plus(from, along, clamp(ahead, zero(), whole)));
    wf gain = dot(motion, along), slack = add(absolute(gain), splat(m->probe->slop));
    corners = both(corners, both(less(neg(slack), ahead), less(ahead, add(whole, slack))));
    if (!any(corners)) return;
    wv across = wv_minus(offset, along, ahead), sideways = wv_minus(motion, along, gain);
    corners = both(corners, pass_sharp(m, &across, &sideways, &at));
    ahead = minus(ahead, gain, at.time);
    corners = both(both(corners, is_within(m, ahead, whole)),
                   fits(m, corner_misfit(t, i, wv_neg(at.normal)), SN_SAME_NORMAL,
                        either(lies_along(m, i), lies_along(m, (i + 2) % 3)), &at));
    at.point = wv_plus(wv_plus(from, along, ahead), at.normal, splat(core->radius));
    offer_peaks(m, corners, i, &at, SN_FEATURE_OF_B | (4 + (uint32_t)i));
}

static void meet_sharp_folds(const meeter *m, wm lanes) {
    const sn_solid *solid = &m->probe->path->solid;
    const uint32_t ends = solid->half.y > 0 ? 2 : 1;
    const core_edge core = axis_of_round(solid, solid->rounding);
    for (int i = 0; i < 3; i++) {
        wm edges = both(lanes, m->t.sharp[i]),
           corners = either(edges, both(lanes, m->t.sharp[(i + 2) % 3]));
        if (!any(corners)) continue;
        for (uint32_t end = 0; end < ends; end++) meet_sharp_with_ball(m, edges, corners, i, end);
        if (ends == 2) meet_sharp_with_side(m, edges, corners, &core, i);
    }
}
