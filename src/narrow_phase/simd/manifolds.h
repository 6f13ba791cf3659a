/* The manifolds of the commonest pairs. These find what sn_collide would, and leave to it the
 * couples that need a sweep or a patch. */
#pragma once

#include "broad_phase/simd/lanes.h"
#include "collide/patch.h"
#include "collide/touch.h"
#include "narrow_phase/simd/table.h"

typedef struct {
    shape_sources sides[2];
    wv offset; /* from A's centre of mass to B's */
    lane_rows out;
} couple_sources;

SN_INLINE void name_couples(const sn_model *model, const sn_motion *motions,
                            const sn_couple *couples, uint32_t first, uint32_t count,
                            sn_manifold *out, couple_sources *to) {
    EACH_LANE (lane) {
        uint32_t item = item_in_lane(first, lane, count);
        const sn_shape_data *a = &model->shapes.data[couples[item].shapes[0]];
        const sn_shape_data *b = &model->shapes.data[couples[item].shapes[1]];
        const sn_motion *of_a = &motions[a->body];
        const sn_motion *of_b = &motions[b->body];
        name_shape(&to->sides[0], lane, model, a, of_a);
        name_shape(&to->sides[1], lane, model, b, of_b);
        wv_put_offset(&to->offset, lane, of_b->center, of_a->center);
        to->out.of[lane] = (float *)&out[item];
    }
}

/* A sphere, capsule or cylinder. */
typedef struct {
    wv arm;
    segment core;
    wf radius;
    wide_motion motion;
} wide_rod;

SN_INLINE wide_rod load_rods(const shape_sources *from) {
    wide_size size = load_sizes(from);
    wide_place at = load_places(from);
    return (wide_rod){
        at.arm, {wq_matrix(at.q).y, size.half_height}, size.radius, load_motions(from)};
}

/* As sn_path.swing, for a core that reaches `extent` from its centre. */
SN_INLINE wf swing_of(const wide_rod *rod, wv rotation, wf extent) {
    return plus(length(cross(rotation, rod->arm)), length(across_axis(rotation, rod->core.axis)),
                extent);
}

SN_INLINE wf search_margin(const wide_motion *a, const wide_motion *b) {
    return add(margin_for(minimum(a->reach, b->reach)), maximum(a->sag, b->sag));
}

SN_INLINE wf slop_of(wf inner_radius) {
    return minimum(splat(LARGEST_SLOP), times(inner_radius, SLOP_SHARE));
}

/* Whether sn_collide might guard a centre. The radii are the smaller of the two shapes'. */
SN_INLINE wm may_tumble_through(const wide_motion *a, const wide_motion *b, wv normal, wf gap,
                                wf inner_radius, wf outer_radius) {
    wf approach = dot(wv_sub(a->translation, b->translation), normal);
    wm spins = less(one(), maximum(dot(a->rotation, a->rotation), dot(b->rotation, b->rotation)));
    return but_not(either(both(spins, less(zero(), approach)), less(outer_radius, approach)),
                   less(sub(approach, gap), times(inner_radius, 0.5)));
}

/* Leaves the feature to be filled in. */
SN_INLINE void set_point(const lane_rows *out, int index, wv lever_a, wv lever_b, wf separation) {
    int at = FLOAT_AT(sn_manifold, points) + index * FLOATS_IN_POINT;
    scatter_vector(out, at, lever_a, lever_b.x);
    scatter_vector(out, at + 4, vec(lever_b.y, lever_b.z, separation), zero());
}

/* Whether the plane between two rods that are `gap` apart stays true while they close: their
 * surfaces fall away from it by slide^2 / 2r. */
SN_INLINE wm plane_lasts(const wide_rod *a, const wide_rod *b, const wv levers[2], wv normal,
                         wf gap, wf swings, wf slop) {
    wv way = wv_sub(a->motion.translation, b->motion.translation);
    wv turning = wv_sub(cross(a->motion.rotation, levers[0]), cross(b->motion.rotation, levers[1]));
    wf closing = dot(wv_add(way, turning), normal);
    wf slide = quot(mul(add(length(across_axis(way, normal)), swings), gap), not_tiny(closing));
    return either(not_in(less(gap, times(closing, HORIZON))),
                  less(square(slide), mul(slop, add(a->radius, b->radius))));
}

static uint64_t collide_rods(const sn_model *model, const sn_motion *motions, sn_couple *couples,
                             uint32_t count, sn_manifold *out) {
    uint64_t left = 0, touching = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        couple_sources from;
        name_couples(model, motions, couples, first, count, out, &from);
        wide_rod a = load_rods(&from.sides[0]), b = load_rods(&from.sides[1]);
        nearest_points nearest =
            nearest_on_segments(a.core, b.core, wv_sub(wv_add(from.offset, b.arm), a.arm));
        wv normal = nearest.normal;
        wf gap = sub(sub(nearest.distance, a.radius), b.radius);
        const wv levers[2] = {wv_plus(wv_add(a.arm, nearest.on_a), normal, a.radius),
                              wv_minus(wv_add(b.arm, nearest.on_b), normal, b.radius)};
        scatter_vector(&from.out, 0, normal, zero());
        set_point(&from.out, 0, levers[0], levers[1], gap);

        wf swing_a = swing_of(&a, a.motion.rotation, a.core.half);
        wf swing_b = swing_of(&b, b.motion.rotation, b.core.half), swings = add(swing_a, swing_b);
        wf closing = add(dot(wv_sub(a.motion.translation, b.motion.translation), normal), swings);
        wf outer_a = add(a.core.half, a.radius), outer_b = add(b.core.half, b.radius);
        wf inner = minimum(a.radius, b.radius), slop = slop_of(inner);
        wm crossed = not_in(less(times(add(outer_a, outer_b), 1e-5), nearest.distance));
        wm alongside = both(less(splat(SN_ALONGSIDE), square(dot(a.core.axis, b.core.axis))),
                            less(zero(), minimum(a.core.half, b.core.half)));
        wf arcs = plus(mul(length(a.motion.rotation), swing_a), length(b.motion.rotation), swing_b);
        wm steady = but_not(plane_lasts(&a, &b, levers, normal, gap, swings, slop),
                            less(times(slop, WIDE_SWING), arcs));
        wm hard = either(either(crossed, alongside), but_not(less(slop, gap), steady));
        hard = either(hard, may_tumble_through(&a.motion, &b.motion, normal, gap, inner,
                                               minimum(outer_a, outer_b)));
        wm far = less(search_margin(&a.motion, &b.motion), gap);
        left |= items_in(pick_mask(far, less(gap, closing), hard), first, count);
        touching |= items_in(not_in(far), first, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        out[i].count = touching >> i & 1;
        out[i].points[0].feature = SN_NEAREST_FEATURE;
    }
    return left;
}

/* The plane that a shape faces. */
typedef struct {
    wv normal; /* from the shape into the ground */
    wf height; /* of the shape's centre */
    wm flat;   /* false on a box, unless it stays well within one face: see flatten_ground */
} wide_ground;

/* The shape's centre is at `arm` from its own centre of mass and at `center` from the ground's, and
 * `way` is its motion as seen from there. */
SN_INLINE wide_ground ground_under(const shape_sources *from, wv rotation, wv arm, wf outer_radius,
                                   wv center, wv way) {
    wide_place at = load_places(from);
    wmat axes = wq_matrix(at.q);
    center = wv_sub(center, at.arm);
    wide_ground ground = {wv_neg(axes.y), dot(center, axes.y), is_type(from, SN_PLANE)};
    wm boxes = not_in(ground.flat);
    if (!any(boxes)) return ground;

    wv local = vec(dot(center, axes.x), ground.height, dot(center, axes.z));
    wv beyond = wv_sub(wv_abs(local), load_sizes(from).half_extents);
    wm not_y = less(beyond.y, maximum(beyond.x, beyond.z)),
       is_z = both(not_y, less(beyond.x, beyond.z));
    wv outward = wv_pick(is_z, axes.z, wv_pick(not_y, axes.x, axes.y));
    wf height = pick(is_z, beyond.z, pick(not_y, beyond.x, beyond.y));
    wf outside =
        maximum(pick(but_not(not_y, is_z), beyond.y, beyond.x), pick(is_z, beyond.y, beyond.z));
    wf spare = sub(neg(outside), outer_radius);
    wm strays = either(less(minimum(spare, height), zero()),
                       less(square(spare), times(add(dot(arm, arm), dot(way, way)), GROUND_ROOM)));
    strays = either(strays, less(splat(GROUND_TURN * GROUND_TURN), dot(rotation, rotation)));
    outward = wv_pick(less(dot(center, outward), zero()), outward, wv_neg(outward));
    return (wide_ground){wv_pick(boxes, outward, ground.normal), pick(boxes, height, ground.height),
                         not_in(both(boxes, strays))};
}

/* Keeps the ends whose bits are set. An end's feature is its number. */
SN_INLINE void keep_ends(sn_manifold *out, uint32_t count, const uint64_t ends[2]) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t has_first = ends[0] >> i & 1;
        out[i].count = has_first + (ends[1] >> i & 1);
        out[i].points[0].feature = !has_first;
        out[i].points[1].feature = 1;
    }
}

static uint64_t collide_on_ground(const sn_model *model, const sn_motion *motions,
                                  sn_couple *couples, uint32_t count, sn_manifold *out) {
    uint64_t left = 0, ends[2] = {0, 0};
    for (uint32_t first = 0; first < count; first += LANES) {
        couple_sources from;
        name_couples(model, motions, couples, first, count, out, &from);
        wide_rod a = load_rods(&from.sides[0]);
        wide_motion b = load_motions(&from.sides[1]);
        wm wheels = is_type(&from.sides[0], SN_CYLINDER);
        wf extent =
            pick(wheels, root(plus(square(a.radius), a.core.half, a.core.half)), a.core.half);
        wf outer = pick(wheels, extent, add(extent, a.radius));
        wf inner = pick(wheels, minimum(a.radius, a.core.half), a.radius), slop = slop_of(inner);

        /* All the motion is given to A, as in paths_against_plane. */
        wv way =
            wv_sub(a.motion.translation, wv_sub(b.translation, cross(b.rotation, from.offset)));
        wv rotation = wv_sub(a.motion.rotation, b.rotation);
        wide_ground ground =
            ground_under(&from.sides[1], b.rotation, a.arm, outer, wv_sub(a.arm, from.offset), way);
        wv normal = ground.normal, spoke = across_axis(normal, a.core.axis);
        wf sine = length(spoke), cosine = dot(a.core.axis, normal);
        spoke = wv_pick(wheels, wv_scale(spoke, inverse(not_tiny(sine))), normal);
        wf middle = minus(ground.height, pick(wheels, sine, one()), a.radius);
        wf dip = mul(a.core.half, cosine), gap = sub(middle, absolute(dip));

        wf swing = swing_of(&a, rotation, extent), closing = add(dot(way, normal), swing);
        wf margin = search_margin(&a.motion, &b), reach = add(margin, maximum(closing, zero()));
        /* Gravity is not in the translation, and may close the last of the gap. */
        wm meets = either(not_in(less(margin, gap)), less(gap, add(closing, a.motion.sag)));
        wm has_first = but_not(meets, less(reach, add(middle, dip)));
        wm has_second =
            but_not(both(meets, less(zero(), a.core.half)), less(reach, sub(middle, dip)));
        wv under = wv_plus(a.arm, spoke, a.radius);
        scatter_vector(&from.out, 0, normal, zero());
        for (int i = 0; i < 2; i++) {
            wf side = i == 0 ? pick(has_first, neg(a.core.half), a.core.half) : a.core.half;
            wv point = wv_plus(under, a.core.axis, side);
            wf separation = minus(middle, side, cosine);
            set_point(&from.out, i, point, wv_sub(wv_plus(point, normal, separation), from.offset),
                      separation);
        }

        wm hard = either(
            both(less(slop, gap), less(times(slop, WIDE_SWING), mul(length(rotation), swing))),
            both(wheels, less(splat(SN_END_FACING), absolute(cosine))));
        hard = either(hard, may_tumble_through(&a.motion, &b, normal, gap, inner, outer));
        left |= items_in(either(not_in(ground.flat), both(meets, hard)), first, count);
        ends[0] |= items_in(has_first, first, count);
        ends[1] |= items_in(has_second, first, count);
    }
    keep_ends(out, count, ends);
    return left;
}
