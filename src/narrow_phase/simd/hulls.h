/* The manifolds of a hull with a hull, a box or a plane. It decides as sn_touch does, and leaves to
 * it the couples that need a sweep or lie deep in each other. The stages are not inlined, so that
 * they share their stack. */
#pragma once

#include "narrow_phase/simd/hull_faces.h"
#include "narrow_phase/simd/hull_gaps.h"

/* A couple whose gap is not proved by then is left too. */
enum { HULL_ROUNDS = 8 };

typedef struct {
    hull_couple couples[SN_KERNEL_BATCH];
    hull_list all, unproved, measured, touching;
    hull_list doubtful; /* those of the touching whose points must show that their normal lasts */
    hull_list left;
} hull_batch;

/* Places the couples, and tries those on flat ground and those with no contact along the one
 * direction: what parted two hulls last time usually still does. */
static SN_NOINLINE void start_hulls(const sn_model *model, const sn_motion *motions, uint32_t first,
                                    sn_manifold *out, hull_batch *batch) {
    couple_sources from;
    name_couples(model, motions, batch->couples->source, first, batch->all.count, out, &from);
    const hull_bundle lanes = bundle_at(&batch->all, first), *bundle = &lanes;
    wv normal;
    unsigned touched = 0;
    EACH_LANE (lane) {
        const sn_couple *source = couple_in(bundle, lane)->source;
        wv_put(&normal, lane, cached_direction(&source->cache));
        touched |= (unsigned)source->touched << lane;
    }
    wf size = length(normal);
    normal = wv_pick(less(zero(), size), wv_scale(normal, inverse(not_tiny(size))),
                     vec(zero(), one(), zero()));
    placed_hulls p;
    wm too_large;
    unsigned flat = lane_bits(place_hulls(&from, bundle, &p, &normal, &too_large));
    unsigned tried = (flat | ~touched) & bundle->used;
    wv own[2];
    wf gap = hulls_gap_along(bundle, &p, tried, normal, own);
    store_gaps(bundle, normal, gap, wv_zero(), splat(HUGE_VALUE));
    unsigned apart = tried & lane_bits(stays_open(&p, normal, gap));
    unsigned left = used_lanes(bundle, too_large) & ~apart, near = bundle->used & ~(apart | left);
    note_clearances(bundle, apart, gap);
    list_couples(&batch->left, bundle, left);
    list_couples(&batch->measured, bundle, near & flat);
    list_couples(&batch->unproved, bundle, near & ~flat);
    SN_EACH_LANE (lane, near & flat) {
        hull_couple *c = couple_in(bundle, lane);
        c->flat = true;
        c->tips = hull_tips(c, own, lane);
    }
    SN_EACH_LANE (lane, near & ~flat) {
        hull_couple *c = couple_in(bundle, lane);
        (void)cached_vertices(&c->source->cache, c->sides[0].hull->vertex_count,
                              c->sides[1].hull->vertex_count, c->witness);
    }
}

static SN_NOINLINE void measure_hulls(hull_batch *batch) {
    const hull_list tracked = batch->unproved;
    const round_lists lists = {&batch->measured, &batch->unproved, &batch->left};
    for (int round = 0; round < HULL_ROUNDS && batch->unproved.count; round++) {
        const hull_list waiting = batch->unproved;
        batch->unproved.count = 0;
        for (uint32_t first = 0; first < waiting.count; first += LANES) {
            hull_bundle bundle = bundle_at(&waiting, first);
            track_hulls(&bundle, lists);
        }
    }
    for (uint32_t i = 0; i < batch->unproved.count; i++)
        batch->left.of[batch->left.count++] = batch->unproved.of[i];
    for (uint32_t i = 0; i < tracked.count; i++) {
        const hull_couple *c = tracked.of[i];
        const sn_witness witness = {c->normal, 3, {c->witness[0], c->witness[1], c->witness[2]}};
        cache_witness(&c->source->cache, &witness);
    }
}

/* How the two move in the step. */
typedef struct {
    wv way, rotations[2];
    wf swings, angles, slop, arcs;
} hull_motions;

SN_INLINE hull_motions load_hull_motions(const hull_bundle *bundle) {
    wq way = gather_quat(&bundle->rows, OF_COUPLE(way));
    wq of_a = gather_quat(&bundle->rows, OF_SIDE(0, rotation));
    wq of_b = gather_quat(&bundle->rows, OF_SIDE(1, rotation));
    wv limits = gather_vector(&bundle->rows, OF_COUPLE(slop));
    return (hull_motions){way.v, {of_a.v, of_b.v}, way.w, add(of_a.w, of_b.w), limits.x, limits.y};
}

/* Of A's point as seen from B's. */
SN_INLINE wv way_at(const hull_motions *m, wv lever_a, wv lever_b) {
    return wv_add(m->way, wv_sub(cross(m->rotations[0], lever_a), cross(m->rotations[1], lever_b)));
}

/* The room that the normal needs in order to last, whichever points touch. */
SN_INLINE wf room_to_slide(const hull_motions *m, wv normal) {
    return plus(m->slop, add(length(across_axis(m->way, normal)), m->swings), splat(HORIZON));
}

SN_INLINE wf side_pressed(const hull_bundle *bundle, wv normal) {
    lane_rows sources;
    EACH_LANE (lane) sources.of[lane] = (float *)couple_in(bundle, lane)->source;
    return dot(normal, gather_vector(&sources, FLOAT_AT(sn_couple, pressed)));
}

/* The gap along the normal after the step, to first order: see swing_bound. */
SN_INLINE wf gap_after_step(const hull_bundle *bundle, unsigned lanes, const hull_motions *m,
                            const wv arms[2], wv offset, wv normal) {
    wf gap = dot(wv_sub(offset, m->way), normal);
    wv own[2];
    for (int side = 0; side < 2; side++) {
        wv direction = side ? wv_neg(normal) : normal, lean = cross(direction, m->rotations[side]);
        own[side] = wmat_project(load_hull_axes(&bundle->rows, OF_SIDE(side, axes)),
                                 wv_add(direction, lean));
        gap = sub(gap, dot(lean, arms[side]));
    }
    return sub(gap, hull_extents(bundle, lanes, own));
}

/* Sorts couples whose gaps are known. A normal lasts if the nearest points stay on their facet
 * until they overlap by a slop, or else for the whole horizon. A hull that rolls slides far less
 * there than its swing would have it. */
static SN_NOINLINE void sort_hulls(const hull_bundle *bundle, hull_batch *batch) {
    const lane_rows *rows = &bundle->rows;
    const hull_motions m = load_hull_motions(bundle);
    const wq gap = gather_quat(rows, OF_COUPLE(normal)),
             point = gather_quat(rows, OF_COUPLE(point));
    const wq offset = gather_quat(rows, OF_COUPLE(offset));
    const wq a = gather_quat(rows, OF_SIDE(0, arm)), b = gather_quat(rows, OF_SIDE(1, arm));
    const wv normal = gap.v;
    const wf distance = gap.w, room = point.w;
    const wm flat = less(splat(0.5 * HUGE_VALUE), room),
             far = but_not(less(offset.w, distance), flat);

    unsigned apart = 0, fars = used_lanes(bundle, far);
    if (fars) {
        wf after = gap_after_step(bundle, fars, &m, (const wv[]){a.v, b.v}, offset.v, normal);
        apart = fars & lane_bits(less(times(m.arcs, 0.5), after));
        note_clearances(bundle, apart, distance);
        SN_EACH_LANE (lane, fars) {
            couple_in(bundle, lane)->end_distance = get(&after, lane);
        }
    }

    wv way = way_at(&m, wv_add(a.v, point.v),
                    wv_add(b.v, wv_plus(wv_sub(point.v, offset.v), normal, distance)));
    wf height = maximum(distance, zero());
    wf time = minimum(quot(add(height, m.slop), not_tiny(dot(way, normal))), splat(HORIZON));
    wf slide =
        plus(plus(length(across_axis(way, normal)), height, m.angles), times(m.arcs, 0.5), time);
    wm lasts = either(less(plus(m.slop, slide, time), room), less(distance, neg(m.slop)));

    wf inner = minimum(a.w, b.w), outer = gather_quat(rows, OF_COUPLE(slop)).w;
    const wide_motion of_a = {.translation = m.way, .rotation = m.rotations[0]};
    const wide_motion of_b = {.translation = wv_zero(), .rotation = m.rotations[1]};
    wm hard = may_tumble_through(&of_a, &of_b, normal, distance, inner, outer);
    hard = either(hard, less(minimum(room, times(add(a.w, b.w), SN_SHALLOW)), neg(distance)));
    hard = either(hard, both(less(times(m.slop, WIDE_SWING), m.arcs), less(m.slop, distance)));
    hard = either(
        hard, both(less(distance, zero()), less(side_pressed(bundle, normal), splat(-SAME_SIDE))));
    hard = either(hard, but_not(far, lasts));
    unsigned left = used_lanes(bundle, hard) & ~apart, touching = bundle->used & ~(apart | left);
    list_couples(&batch->left, bundle, left);
    SN_EACH_LANE (lane, touching) {
        const hull_couple *c = batch->touching.of[batch->touching.count++] =
            couple_in(bundle, lane);
        for (int side = 0; side < 2; side++) {
            const sn_hull *hull = c->sides[side].hull;
            SN_PREFETCH(hull->fans + hull->fan_starts[c->tips >> 8 * side & 0xff]);
        }
    }
    list_couples(&batch->doubtful, bundle, touching & (fars | ~lane_bits(lasts)));
}

/* As a multiple of the slop: how much deeper than any point of a manifold the rest of two hulls
 * that are still far apart may end the step. */
#define UNFORESEEN_DEPTH 2.0

/* Leaves the couples that the points of now may not do for. */
static SN_NOINLINE void confirm_hulls(const hull_bundle *bundle, sn_manifold *out,
                                      hull_list *left) {
    lane_rows manifolds;
    EACH_LANE (lane) manifolds.of[lane] = (float *)&out[couple_in(bundle, lane)->index];
    const hull_motions m = load_hull_motions(bundle);
    const wq gap = gather_quat(&bundle->rows, OF_COUPLE(normal));
    wf still = plus(times(m.slop, STILL_SLOPS), wv_sum(wv_abs(m.way)), splat(STILL_SHARE));
    wf least_end = splat(HUGE_VALUE);
    wm threat = no_lanes();
    wv levers[SN_MANIFOLD_POINTS];
    for (int i = 0; i < SN_MANIFOLD_POINTS; i++) {
        int at = FLOAT_AT(sn_manifold, points) + i * FLOATS_IN_POINT;
        levers[i] = gather_vector(&manifolds, at);
        wq rest = gather_quat(&manifolds, at + FLOAT_AT(sn_manifold_point, lever_b));
        wf closing = dot(way_at(&m, levers[i], rest.v), gap.v);
        threat = either(threat, both(less(still, closing), less(rest.w, times(closing, HORIZON))));
        least_end = minimum(least_end, sub(rest.w, closing));
    }
    wv u = wv_sub(levers[1], levers[0]), v = wv_sub(levers[2], levers[0]);
    wf width = quot(absolute(dot(cross(u, v), gap.v)), not_tiny(add(length(u), length(v))));
    wm holds = either(less(splat(SAME_SIDE), side_pressed(bundle, gap.v)),
                      less(m.slop, gather_quat(&bundle->rows, OF_COUPLE(point)).w));
    wm serves = either(less(room_to_slide(&m, gap.v), width), but_not(holds, threat));

    wf end;
    EACH_LANE (lane) put(&end, lane, couple_in(bundle, lane)->end_distance);
    wm far = less(gather_quat(&bundle->rows, OF_COUPLE(offset)).w, gap.w);
    serves = pick_mask(far, less(least_end, plus(end, m.slop, splat(UNFORESEEN_DEPTH))), serves);
    list_couples(left, bundle, used_lanes(bundle, not_in(serves)));
}

static uint64_t collide_hulls(const sn_model *model, const sn_motion *motions, sn_couple *couples,
                              uint32_t count, sn_manifold *out) {
    hull_batch b;
    b.all.count = count;
    b.unproved.count = b.measured.count = b.touching.count = b.doubtful.count = b.left.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        hull_couple *c = b.all.of[i] = &b.couples[i];
        c->source = &couples[i];
        c->index = (uint8_t)i;
        c->flat = false;
        c->end_distance = 0;
        out[i].count = 0;
        for (int side = 0; side < 2; side++) {
            const sn_hull *hull =
                sn_shape_form(model, &model->shapes.data[couples[i].shapes[side]]).hull;
            c->sides[side].hull = hull = hull ? hull : sn_cube();
            sn_fetch(hull, offsetof(sn_hull, bounds));
        }
    }
    for (uint32_t first = 0; first < count; first += LANES)
        start_hulls(model, motions, first, out, &b);
    measure_hulls(&b);
    for (uint32_t first = 0; first < b.measured.count; first += LANES) {
        hull_bundle bundle = bundle_at(&b.measured, first);
        sort_hulls(&bundle, &b);
    }
    clip_hulls(&b.touching, out);

    uint64_t left = 0;
    for (uint32_t i = 0; i < b.touching.count; i++)
        left |= (uint64_t)!out[b.touching.of[i]->index].count << b.touching.of[i]->index;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < b.doubtful.count; i++) {
        b.doubtful.of[kept] = b.doubtful.of[i];
        kept += out[b.doubtful.of[i]->index].count > 0;
    }
    b.doubtful.count = kept;
    for (uint32_t first = 0; first < kept; first += LANES) {
        hull_bundle bundle = bundle_at(&b.doubtful, first);
        confirm_hulls(&bundle, out, &b.left);
    }
    for (uint32_t i = 0; i < b.left.count; i++) left |= (uint64_t)1 << b.left.of[i]->index;
    return left;
}
