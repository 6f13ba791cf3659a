/* Which pairs of features meet in the step, and the three kinds that have a flat normal. */
#pragma once

#include "base/bits.h"
#include "collide/clip.h"
#include "collide/peaks.h"
#include "collide/simd/surface.h"
#include "collide/touch.h"

/* In slops: how far under a face a point may come in from the side, and still be taken to meet it.
 */
#define SUNKEN_ENTRY 3.0f

/* As a share of the margin: how near a point must come to a face that it has yet to reach. */
#define NEAR_MISS 0.25f

/* In radians. Features that are this far from facing each other are kept in case the solid rocks.
 */
#define ROCKING 0.05f

/* In slops: how far a feature reaches past its edges. */
#define BORDER 0.25f

/* One group of lanes at work. */
typedef struct {
    const sn_probe *probe;
    sn_findings *out;
    uint32_t first; /* the triangle in lane 0 */
    wide_triangle t;
    wm active;     /* the lanes that are met feature by feature */
    float turn;    /* of the solid's outline in the step */
    sn_vec3 drift; /* of its centre */
    float speed;   /* the length of that */
} meeter;

/* Of the solid's material at a place. */
SN_INLINE sn_vec3 motion_at(const meeter *m, sn_vec3 place) {
    return v3_add(m->drift, v3_cross(m->probe->path->rotation, place));
}

SN_INLINE wv motions_at(const meeter *m, wv place) {
    return wv_add(spread_vector(m->drift), cross(spread_vector(m->probe->path->rotation), place));
}

/* A point that the first impact sends on may move as fast as the centre. */
SN_INLINE wm is_in_reach(const meeter *m, wv normal, wf separation, wf closing) {
    wf fastest = maximum(maximum(closing, dot(spread_vector(m->drift), normal)), zero());
    return at_most(separation, add(splat(m->probe->margin), fastest));
}

typedef struct {
    wv normal;
    wf separation;
    wv point;
    wf closing, time;
    wf pace; /* the square of the point's whole motion */
} wide_meeting;

/* Follows the normal. */
SN_INLINE void set_motion(wide_meeting *at, wv motion) {
    at->closing = dot(motion, at->normal);
    at->pace = dot(motion, motion);
}

/* Whether a normal that is a little off would deflect the solid. A slow point is never a threat. If
 * it were left out on its way in and kept on its way out, it would come back in overlap, and the
 * push would keep the solid rocking. */
SN_INLINE wm is_threat(const meeter *m, const wide_meeting *at) {
    const wf still = splat(m->probe->still);
    return both(both(less(still, at->closing), less(at->separation, times(at->closing, HORIZON))),
                less(square(still), times(at->pace, ROCKING * ROCKING)));
}

/* Features that do not face each other cannot be the first to touch, unless the solid turns. If
 * they seem about to, it is because the solid has sunk a little. */
SN_INLINE wm face_each_other(const meeter *m, wf misfit, const wide_meeting *at) {
    return less(misfit, add(splat(SN_SAME_NORMAL + m->turn),
                            pick(is_threat(m, at), zero(), splat(ROCKING))));
}

/* The part of the step in which a point is over a feature. */
typedef struct {
    wf enter, leave;
    wf tolerance;
    wf room; /* what is left of that now */
} passage;

/* Over a ridge, and under a valley, there is a wedge that is over neither face. */
SN_INLINE passage whole_step(const meeter *m, wf separation) {
    wf away = maximum(minimum(separation, splat(m->probe->margin)), neg(separation));
    wf tolerance = plus(splat(BORDER * m->probe->slop), away, m->t.steepest);
    return (passage){zero(), one(), tolerance, tolerance};
}

/* Keeps the times at which outside + rate * time is within the tolerance. */
SN_INLINE void confine(passage *p, wf outside, wf rate) {
    wf time = quot(sub(p->tolerance, outside), maximum(absolute(rate), splat(TINY_VALUE)));
    p->room = minimum(p->room, sub(p->tolerance, outside));
    wm entering = less(rate, zero());
    p->enter = maximum(p->enter, only(entering, neg(time)));
    p->leave = pick(entering, p->leave, minimum(p->leave, time));
}

/* The solver takes each meeting for a whole plane. So one that would be hit beside its feature is
 * left out, and the feature that is there takes over. Sets the time. */
SN_INLINE wm is_met(const meeter *m, const passage *p, wide_meeting *at) {
    const wf slop = splat(m->probe->slop), separation = at->separation, closing = at->closing;
    wm later = less(zero(), p->enter), hits = less(maximum(separation, zero()), closing);
    wf entry = minus(separation, closing, p->enter), exit = minus(separation, closing, p->leave);
    wm stays = either(but_not(all_lanes(), hits), less(exit, slop));
    wm arrives = both(both(less(zero(), closing), less(times(slop, -SUNKEN_ENTRY), entry)),
                      less(exit, pick(hits, slop, splat(NEAR_MISS * m->probe->margin))));
    at->time = clamp(only(hits, mul(separation, safe_inverse(closing))), p->enter, p->leave);
    /* An overlap fades across the border. If it came all at once, its push would add energy each
     * time that a rocking solid crossed there. */
    wf share = clamp(times(p->room, 1 / (BORDER * m->probe->slop)), zero(), one());
    at->separation =
        maximum(separation, mul(minimum(separation, zero()), pick(later, zero(), share)));
    return both(at_most(p->enter, p->leave),
                pick_mask(later, arrives, either(stays, less(separation, slop))));
}

static void record(const meeter *m, unsigned lanes, const wide_meeting *at, uint32_t feature) {
    sn_findings *out = m->out;
    SN_EACH_LANE (lane, lanes) {
        uint32_t triangle = m->first + lane;
        out->deep |= get(&at->separation, lane) < -m->probe->deepest;
        if (out->counts[triangle] == SN_TRIANGLE_MEETINGS) {
            out->left |= 1u << triangle;
            continue;
        }
        out->met |= 1u << triangle;
        out->meetings[triangle][out->counts[triangle]++] =
            (sn_meeting){wv_result(&at->normal, lane), result(&at->separation, lane),
                         wv_result(&at->point, lane),  result(&at->closing, lane),
                         result(&at->time, lane),      feature};
    }
}

SN_INLINE void offer(const meeter *m, wm lanes, const wide_meeting *at, uint32_t feature) {
    if (any(lanes)) record(m, lane_bits(lanes), at, feature);
}

/* A corner that would stop the solid is first tried against the rest of its edges. */
SN_INLINE void offer_peaks(const meeter *m, wm lanes, int corner, const wide_meeting *at,
                           uint32_t feature) {
    unsigned kept = lane_bits(lanes);
    if (!kept) return;
    SN_EACH_LANE (lane, kept & lane_bits(is_threat(m, at))) {
        if (!sn_is_peak(m->probe->mesh, wv_result(&m->t.given[corner], lane),
                        v3_neg(wv_result(&at->normal, lane)), m->turn))
            kept &= ~(1u << lane);
    }
    record(m, kept, at, feature);
}

/* A point of the core against the triangles' faces. */
SN_INLINE void meet_faces(const meeter *m, wm lanes, wv place, wv motion, uint32_t feature) {
    const wide_triangle *t = &m->t;
    const wf rounding = splat(m->probe->path->solid.rounding);
    wide_meeting at;
    at.normal = wv_neg(t->up);
    at.separation = sub(add(t->height, dot(t->up, place)), rounding);
    at.closing = dot(at.normal, motion);
    passage p = whole_step(m, at.separation);
    for (int i = 0; i < 3; i++)
        confine(&p, add(t->beyond[i], dot(t->outward[i], place)), dot(t->outward[i], motion));
    lanes = both(both(lanes, is_in_reach(m, at.normal, at.separation, at.closing)),
                 at_most(p.enter, p.leave));
    if (!any(lanes)) return;
    at.point = wv_plus(place, at.normal, rounding);
    offer(m, both(lanes, is_met(m, &p, &at)), &at, feature);
}

SN_INLINE void meet_with_vertex(const meeter *m, wm lanes, sn_vec3 vertex, uint32_t feature) {
    meet_faces(m, lanes, spread_vector(vertex), spread_vector(motion_at(m, vertex)), feature);
}

/* An edge of the core. The two directions lead from it into its faces, and are zero for a rod. */
typedef struct {
    sn_vec3 from, along;
    float length;
    sn_vec3 inward[2];
    float radius; /* of the surface round it */
} core_edge;

/* Edges that cross at a smaller sine than this are held by their ends. */
#define LEAST_CROSSING 2e-3f

/* An edge of the core against one edge of each triangle. The normal is set, and is their cross
 * product times `scale`. */
SN_INLINE void meet_crossing(const meeter *m, wm lanes, const core_edge *edge, int ridge,
                             wide_meeting *at, wf scale, wf misfit, uint32_t feature) {
    const wide_triangle *t = &m->t;
    const wf rounding = splat(edge->radius);
    wv along = spread_vector(edge->along);

    /* Seen along the normal, they cross at these distances along the edge and along the ridge. */
    wv offset = wv_sub(t->corners[ridge], spread_vector(edge->from));
    wv to_own = wv_scale(cross(t->along[ridge], at->normal), scale),
       to_other = wv_scale(cross(along, at->normal), scale);
    wf own = dot(offset, to_own), other = dot(offset, to_other), whole = splat(edge->length);
    wv motion = motions_at(m, wv_plus(spread_vector(edge->from), along, clamp(own, zero(), whole)));
    at->separation = sub(dot(offset, at->normal), rounding);
    set_motion(at, motion);
    lanes = both(lanes, both(is_in_reach(m, at->normal, at->separation, at->closing),
                             face_each_other(m, misfit, at)));
    if (!any(lanes)) return;
    wf own_rate = neg(dot(motion, to_own)), other_rate = neg(dot(motion, to_other));
    passage p = whole_step(m, at->separation);
    confine(&p, neg(own), neg(own_rate));
    confine(&p, sub(own, whole), own_rate);
    confine(&p, neg(other), neg(other_rate));
    confine(&p, sub(other, t->lengths[ridge]), other_rate);
    lanes = both(lanes, at_most(p.enter, p.leave));
    if (!any(lanes)) return;
    lanes = both(lanes, is_met(m, &p, at));
    own = clamp(plus(own, own_rate, at->time), zero(), whole);
    at->point = wv_plus(wv_plus(spread_vector(edge->from), along, own), at->normal, rounding);
    offer(m, lanes, at, SN_FEATURE_OF_B | (feature * 8 + (uint32_t)ridge));
}

/* An edge of the core against one ridge of each triangle. */
SN_INLINE void meet_ridges(const meeter *m, wm lanes, const core_edge *edge, int ridge,
                           uint32_t feature) {
    const wide_triangle *t = &m->t;
    wv across = cross(spread_vector(edge->along), t->along[ridge]);
    wf sine = length(across), scale = safe_inverse(sine);
    scale = pick(less(zero(), dot(across, t->up)), neg(scale), scale);
    wide_meeting at;
    at.normal = wv_scale(across, scale);
    wf misfit = maximum(ridge_misfit(t, ridge, wv_neg(at.normal)),
                        maximum(dot(at.normal, spread_vector(edge->inward[0])),
                                dot(at.normal, spread_vector(edge->inward[1]))));
    meet_crossing(m, both(lanes, less(splat(LEAST_CROSSING), sine)), edge, ridge, &at, scale,
                  misfit, feature);
}
