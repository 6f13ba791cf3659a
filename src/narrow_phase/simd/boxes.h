/* The manifolds of pairs of boxes. It decides as sn_touch does, and leaves to it the couples that
 * need a sweep. */
#pragma once

#include "narrow_phase/simd/box_points.h"

/* As sn_path.swing. */
SN_INLINE wf box_swing(const wide_box *box, wf angle, wf radius) {
    return plus(length(cross(box->motion.rotation, box->arm)), angle, radius);
}

/* How far turning takes a box along a direction in the step, to first order: see swing_bound. */
SN_INLINE wf box_advance(const wide_box *box, wv direction) {
    wv lean = cross(direction, box->motion.rotation);
    wv now = wmat_project(box->axes, direction), then = wv_add(now, wmat_project(box->axes, lean));
    return add(dot(lean, box->arm), dot(wv_sub(wv_abs(then), wv_abs(now)), box->half));
}

/* As only_catches. */
SN_INLINE wm boxes_only_catch(const box_pairs *p, wf slop) {
    wv offset = wv_minus(p->offset, p->normal, plus(p->distance, slop, splat(CATCH_PUSH)));
    wv gaps = wv_max(wv_sub(wv_abs(wmat_project(p->a.axes, offset)), p->reaches[0]),
                     wv_sub(wv_abs(wmat_project(p->b.axes, offset)), p->reaches[1]));
    return less(times(slop, -CATCH_DEPTH), wv_most(gaps));
}

typedef struct {
    wf count, width;
    wf faces, codes[SN_MANIFOLD_POINTS];
    wm threat; /* as predicts_impact */
} box_manifolds;

/* Writes all but the counts and the features. */
SN_INLINE void set_box_points(const box_pairs *p, const couple_sources *from, wm lanes, wf reach,
                              wf slop, box_manifolds *out) {
    candidate room[BOX_CANDIDATES];
    overlap o;
    o.found.all = room;
    contest points[SN_MANIFOLD_POINTS];
    find_overlap(&o, p, lanes, reach, slop);
    out->width = choose_points(&o.found, o.height, slop, points);
    out->faces = o.faces;
    out->count = zero();
    out->threat = no_lanes();
    const wv normal = p->normal, way = wv_sub(p->a.motion.translation, p->b.motion.translation);
    const wv leans[2] = {cross(normal, p->a.motion.rotation), cross(normal, p->b.motion.rotation)};
    wf still = plus(times(slop, STILL_SLOPS), wv_sum(wv_abs(way)), splat(STILL_SHARE));
    scatter_vector(&from->out, 0, wv_as_result(normal), zero());
    for (int i = 0; i < SN_MANIFOLD_POINTS; i++) {
        wm present = less(zero(), points[i].score);
        out->codes[i] = points[i].code;
        if (!any(present)) continue;
        wf separation = maximum(add(o.height, points[i].at.z), p->distance);
        wv point = wv_add(wv_add(p->a.arm, o.center), wmat_apply(o.axes, points[i].at));
        wv on_a = wv_minus(point, normal, only(o.of_b, separation));
        wv on_b = wv_sub(wv_plus(on_a, normal, separation), from->offset);
        set_point(&from->out, i, wv_as_result(on_a), wv_as_result(on_b), as_result(separation));
        wf closing = add(dot(way, normal), sub(dot(leans[0], on_a), dot(leans[1], on_b)));
        wm threat = both(less(still, closing), less(separation, times(closing, HORIZON)));
        out->threat = either(out->threat, both(present, threat));
        out->count = add(out->count, only(present, one()));
    }
}

SN_INLINE void name_box_points(const box_manifolds *found, unsigned lanes, sn_manifold *out) {
    SN_EACH_LANE (lane, lanes) {
        out[lane].count = (uint32_t)(int32_t)get(&found->count, lane);
        uint32_t faces = (uint32_t)(int32_t)get(&found->faces, lane);
        for (int i = 0; i < SN_MANIFOLD_POINTS; i++)
            out[lane].points[i].feature =
                box_feature(faces, (uint32_t)(int32_t)get(&found->codes[i], lane));
    }
}

typedef struct {
    wm touching, left;
    wf clearance;
    box_manifolds manifolds;
} box_verdicts;

SN_INLINE void touch_boxes(const couple_sources *from, wv pressed, box_verdicts *out) {
    box_pairs p;
    p.a = load_boxes(&from->sides[0]);
    p.b = load_boxes(&from->sides[1]);
    relate_boxes(&p, from->offset);
    const wv way = wv_sub(p.a.motion.translation, p.b.motion.translation);
    wf angle_a = length(p.a.motion.rotation), angle_b = length(p.b.motion.rotation);
    wf swing_a = box_swing(&p.a, angle_a, p.radii[0]),
       swing_b = box_swing(&p.b, angle_b, p.radii[1]);
    wf swings = add(swing_a, swing_b), arcs = plus(mul(angle_a, swing_a), angle_b, swing_b);
    wf margin = search_margin(&p.a.motion, &p.b.motion), slop = slop_of(p.inner);

    try_faces(&p);
    wm close = not_in(less(maximum(margin, add(dot(way, p.normal), swings)), p.distance));
    if (any(close)) try_edges(&p, close);
    out->clearance = p.distance;
    out->touching = out->left = no_lanes();
    if (!any(close)) return;

    wf approach = dot(way, p.normal);
    wf turned = add(box_advance(&p.a, p.normal), box_advance(&p.b, wv_neg(p.normal)));
    wf closing = add(approach, minimum(plus(turned, arcs, splat(0.5)), swings));
    wm near = both(close, not_in(less(margin, p.distance)));
    wm meets = both(close, less(sub(p.distance, closing), zero()));
    if (!any(either(near, meets))) return;
    wf reach = add(margin, maximum(add(approach, swings), zero()));
    set_box_points(&p, from, either(near, meets), reach, slop, &out->manifolds);

    const box_manifolds *found = &out->manifolds;
    wm has_points = less(zero(), found->count);
    wf needed = plus(slop, add(length(across_axis(way, p.normal)), swings), splat(HORIZON));
    wm lasts = either(less(p.distance, neg(slop)), less(needed, maximum(p.room, found->width)));
    wf side = dot(p.normal, pressed);
    wm holds = either(less(splat(SAME_SIDE), side), less(slop, p.room));
    wm quiet = but_not(near, found->threat);
    out->touching =
        both(has_points, either(either(lasts, holds), not_in(boxes_only_catch(&p, slop))));

    wm hard = pick_mask(has_points, not_in(either(lasts, quiet)), meets);
    hard = either(hard, both(less(times(slop, WIDE_SWING), arcs), less(slop, p.distance)));
    hard = either(hard, both(less(p.distance, zero()), less(side, splat(-SAME_SIDE))));
    hard = either(
        hard, may_tumble_through(&p.a.motion, &p.b.motion, p.normal, p.distance, p.inner, p.outer));
    out->left = both(either(near, meets), hard);
}

static uint64_t collide_boxes(const sn_model *model, const sn_motion *motions, sn_couple *couples,
                              uint32_t count, sn_manifold *out) {
    uint64_t left = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        couple_sources from;
        lane_rows rows;
        name_couples(model, motions, couples, first, count, out, &from);
        EACH_LANE (lane) rows.of[lane] = (float *)&couples[item_in_lane(first, lane, count)];
        box_verdicts found;
        touch_boxes(&from, gather_vector(&rows, FLOAT_AT(sn_couple, pressed)), &found);
        for (uint32_t lane = 0; lane < LANES && first + lane < count; lane++) {
            out[first + lane].count = 0;
            couples[first + lane].clearance = get(&found.clearance, lane);
        }
        name_box_points(&found.manifolds, (unsigned)items_in(found.touching, 0, count - first),
                        out + first);
        left |= items_in(found.left, first, count);
    }
    return left;
}
