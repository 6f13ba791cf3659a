/* The gap between two hulls in each lane, from where they were nearest a step ago: collide/track.c
 * in floats, on a simplex that is always a triangle.
 *
 * A round takes the direction from the triangle to the origin, and measures the gap along it. If no
 * difference a - b lies further that way, the gap is proved. Otherwise the furthest one replaces a
 * corner, and the couple waits for the next round. */
#pragma once

#include "narrow_phase/simd/hull_couples.h"

/* A triangle is too thin to give a normal in floats if the square of its sine is less. */
#define LEAST_SPREAD 1e-4

/* As a share of the distance: the error allowed where it is to an edge or a corner, whose direction
 * is less exact than a facet's. */
#define OFF_FACET_ERROR 1e-3

/* A vertex of each side, from that side's centre. */
typedef struct {
    wv on_a, on_b;
} wide_difference;

SN_INLINE void put_difference(wide_difference *to, uint32_t lane, const hull_couple *c,
                              uint32_t vertices) {
    put_one_of_fours(&to->on_a, lane, c->sides[0].hull->arms, vertices & 0xff);
    put_one_of_fours(&to->on_b, lane, c->sides[1].hull->arms, vertices >> 8);
}

SN_INLINE wide_difference turn_difference(const placed_hulls *p, const wide_difference *own) {
    return (wide_difference){wmat_apply(p->axes[0], own->on_a), wmat_apply(p->axes[1], own->on_b)};
}

/* Its points are first + s sides[0] + t sides[1], and the same with on_a and runs_on_a on A. */
typedef struct {
    wv first, sides[2], on_a, runs_on_a[2];
    wv duals[2]; /* their products with a way from `first` are its s and t */
    wv normal;   /* outward */
    wf s, t;     /* of the origin's foot */
    wf height, room;
    wm sound; /* it is not too thin */
} wide_facet;

/* In the lanes `edges` it is half of a parallelogram. Returns those in which it has become the
 * other half, as the origin is on that side. `normal` stands in where it has none. */
SN_INLINE wm measure_facets(const wide_difference corners[3], wv offset, wm edges, wv normal,
                            wide_facet *f) {
    wv outward = wv_sub(corners[0].on_a, corners[0].on_b);
    f->first = wv_sub(outward, offset);
    f->on_a = corners[0].on_a;
    for (int i = 0; i < 2; i++) {
        f->runs_on_a[i] = wv_sub(corners[i + 1].on_a, corners[0].on_a);
        f->sides[i] = wv_sub(f->runs_on_a[i], wv_sub(corners[i + 1].on_b, corners[0].on_b));
    }
    const wv u = f->sides[0], v = f->sides[1], area = cross(u, v), across = wv_sub(u, v);
    wf uu = dot(u, u), vv = dot(v, v), squared = dot(area, area);
    wf least = plus(splat(TINY_VALUE * TINY_VALUE), mul(uu, vv), splat(LEAST_SPREAD));
    f->sound = less(least, squared);
    wf size = root(maximum(squared, least)), scale = inverse(size);
    wv unit_area = wv_scale(area, scale);
    f->normal =
        wv_pick(f->sound, wv_negated_in(less(dot(area, outward), zero()), unit_area), normal);
    f->height = neg(dot(f->normal, f->first));
    f->duals[0] = wv_scale(cross(v, unit_area), scale);
    f->duals[1] = wv_scale(cross(unit_area, u), scale);
    wf s = neg(dot(f->first, f->duals[0])), t = neg(dot(f->first, f->duals[1]));
    wf width_s = quot(size, not_tiny(root(vv))), width_t = quot(size, not_tiny(root(uu)));
    wf rest = sub(sub(one(), s), t);
    wf beyond = pick(edges, minimum(mul(sub(one(), s), width_s), mul(sub(one(), t), width_t)),
                     quot(mul(rest, size), not_tiny(length(across))));
    f->room = minimum(minimum(mul(s, width_s), mul(t, width_t)), beyond);

    /* From the fourth corner the same two others are at -v and -u. */
    wm flipped = both(both(edges, f->sound), less(rest, zero()));
    f->s = pick(flipped, sub(one(), t), s);
    f->t = pick(flipped, sub(one(), s), t);
    f->first = wv_add(f->first, wv_only(flipped, wv_add(u, v)));
    f->on_a = wv_add(f->on_a, wv_only(flipped, wv_add(f->runs_on_a[0], f->runs_on_a[1])));
    wv *const twins[3] = {f->sides, f->runs_on_a, f->duals};
    for (int i = 0; i < 3; i++) {
        wv held = twins[i][0];
        twins[i][0] = wv_pick(flipped, wv_neg(twins[i][1]), held);
        twins[i][1] = wv_pick(flipped, wv_neg(held), twins[i][1]);
    }
    return flipped;
}

/* The point of a triangle's rim that is nearest to a goal. */
typedef struct {
    wv way; /* from it to the goal */
    wf squared, s, t;
    wf opposite; /* the number of the corner that is not on its side */
} rim_point;

SN_INLINE rim_point nearest_on_rim(const wide_facet *f, wv goal) {
    const wv to_goal = wv_sub(goal, f->first);
    rim_point best = {to_goal, splat(HUGE_VALUE), zero(), zero(), zero()};
    for (int side = 0; side < 3; side++) {
        wv run = side < 2 ? f->sides[side] : wv_sub(f->sides[1], f->sides[0]);
        wv way = side < 2 ? to_goal : wv_sub(to_goal, f->sides[0]);
        wf along = clamp(quot(dot(way, run), not_tiny(dot(run, run))), zero(), one());
        way = wv_minus(way, run, along);
        wf squared = dot(way, way);
        wm nearer = less(squared, best.squared);
        best.way = wv_pick(nearer, way, best.way);
        best.squared = pick(nearer, squared, best.squared);
        best.s = pick(nearer, side == 0 ? along : side == 1 ? zero() : sub(one(), along), best.s);
        best.t = pick(nearer, side == 0 ? zero() : along, best.t);
        best.opposite = pick(nearer, splat(2 - side), best.opposite);
    }
    return best;
}

/* The number of the corner that a new point replaces, so that the origin's foot stays within. It is
 * the first whose weight runs out as weight is moved to the new point. */
SN_INLINE wf corner_to_replace(const wide_facet *f, wv point) {
    wv way = wv_sub(point, f->first);
    wf s = dot(way, f->duals[0]), t = dot(way, f->duals[1]);
    const wf floor = splat(1e-6);
    wf of_first = quot(sub(sub(one(), s), t), maximum(sub(sub(one(), f->s), f->t), floor));
    wf of_second = quot(s, maximum(f->s, floor)), of_third = quot(t, maximum(f->t, floor));
    return pick(less(maximum(of_first, of_second), of_third), splat(2),
                only(less(of_first, of_second), one()));
}

SN_INLINE void replace_corner(uint16_t witness[3], uint32_t corner, uint16_t vertices) {
    witness[corner] = vertices;
    uint32_t elbow = is_elbow(witness[1], witness[0], witness[2])
                         ? 1
                         : 2 * (uint32_t)is_elbow(witness[2], witness[0], witness[1]);
    uint16_t held = witness[0];
    witness[0] = witness[elbow];
    witness[elbow] = held;
}

/* Each couple of a round goes to one of these lists, or is found to be well apart. */
typedef struct {
    hull_list *measured, *unproved, *left;
} round_lists;

/* Moves the unproved lanes' triangles on. One that cannot be moved has met its rounding. */
SN_INLINE void pivot_witnesses(const hull_bundle *bundle, const placed_hulls *p,
                               const wide_facet *f, const wv own[2], unsigned lanes, wm over,
                               wf opposite, round_lists to) {
    uint16_t tips[LANES];
    wide_difference next = {wv_zero(), wv_zero()};
    SN_EACH_LANE (lane, lanes) {
        tips[lane] = hull_tips(couple_in(bundle, lane), own, lane);
        put_difference(&next, lane, couple_in(bundle, lane), tips[lane]);
    }
    wf replaced = opposite;
    if (lanes & lane_bits(over)) {
        next = turn_difference(p, &next);
        replaced = pick(over, corner_to_replace(f, wv_sub(wv_sub(next.on_a, next.on_b), p->offset)),
                        opposite);
    }
    SN_EACH_LANE (lane, lanes) {
        hull_couple *c = couple_in(bundle, lane);
        bool known = tips[lane] == c->witness[0] || tips[lane] == c->witness[1] ||
                     tips[lane] == c->witness[2];
        hull_list *list = known ? to.left : to.unproved;
        list->of[list->count++] = c;
        if (!known) replace_corner(c->witness, (uint32_t)(int32_t)get(&replaced, lane), tips[lane]);
    }
}

static void track_hulls(const hull_bundle *bundle, round_lists to) {
    wide_difference corners[3];
    unsigned elbows = 0;
    EACH_LANE (lane) {
        const hull_couple *c = couple_in(bundle, lane);
        for (int i = 0; i < 3; i++) put_difference(&corners[i], lane, c, c->witness[i]);
        elbows |= (unsigned)is_elbow(c->witness[0], c->witness[1], c->witness[2]) << lane;
    }
    placed_hulls p;
    load_placed_hulls(bundle, &p);
    for (int i = 0; i < 3; i++) corners[i] = turn_difference(&p, &corners[i]);
    wide_facet f;
    wm flipped = measure_facets(corners, p.offset, lanes_in(elbows),
                                gather_vector(&bundle->rows, OF_COUPLE(normal)), &f);
    SN_EACH_LANE (lane, used_lanes(bundle, flipped)) {
        uint16_t *witness = couple_in(bundle, lane)->witness;
        witness[0] ^= (uint16_t)(witness[1] ^ witness[2]);
    }

    /* Off the triangle it heads for the origin, or in overlap for a point just outside, over it. */
    wf tolerance = gather_vector(&bundle->rows, OF_COUPLE(slop)).z, clear = times(tolerance, 16);
    wm over = but_not(f.sound, less(f.room, zero())), lifted = less(f.height, clear);
    wv direction = f.normal;
    wf upper = f.height, s = f.s, t = f.t, opposite = zero();
    if (any(not_in(over))) {
        rim_point rim =
            nearest_on_rim(&f, wv_scale(f.normal, only(lifted, times(sub(clear, f.height), 2))));
        wf distance = root(rim.squared);
        direction = wv_pick(either(over, less(distance, tolerance)), direction,
                            wv_scale(rim.way, inverse(not_tiny(distance))));
        upper = pick(over, upper,
                     pick(lifted, splat(HUGE_VALUE), times(distance, 1 - OFF_FACET_ERROR)));
        s = pick(over, s, rim.s), t = pick(over, t, rim.t), opposite = rim.opposite;
    }
    wv own[2];
    wf gap = hulls_gap_along(bundle, &p, bundle->used, direction, own);
    store_gaps(bundle, direction, gap,
               wv_plus(wv_plus(f.on_a, f.runs_on_a[0], s), f.runs_on_a[1], t), only(over, f.room));

    unsigned apart = used_lanes(bundle, stays_open(&p, direction, gap));
    unsigned proved = used_lanes(bundle, less(sub(upper, gap), tolerance)) & ~apart;
    note_clearances(bundle, apart, gap);
    list_couples(to.measured, bundle, proved);
    wf heaviest =
        pick(less(maximum(s, t), sub(sub(one(), s), t)), zero(), pick(less(s, t), splat(2), one()));
    SN_EACH_LANE (lane, proved) {
        hull_couple *c = couple_in(bundle, lane);
        c->tips = c->witness[(int32_t)get(&heaviest, lane)];
        for (int side = 0; side < 2; side++) {
            const sn_hull *hull = c->sides[side].hull;
            SN_PREFETCH(hull->fan_starts + (c->tips >> 8 * side & 0xff));
            fetch_fours(hull->normals, hull->face_count);
        }
    }
    unsigned unproved = bundle->used & ~(apart | proved);
    if (unproved) pivot_witnesses(bundle, &p, &f, own, unproved, over, opposite, to);
}
