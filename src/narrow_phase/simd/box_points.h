/* The points between two boxes in each lane. The face of one, the incident face, is cast along the
 * normal onto a face of the other, where it is a parallelogram over a rectangle. The corners of
 * their overlap are among twelve candidates, so nothing has to be cut or listed. */
#pragma once

#include "narrow_phase/simd/box_gaps.h"
#include "narrow_phase/simd/point_choice.h"

/* Two for each incident edge, where it comes into the rectangle and where it leaves. Then the
 * rectangle's corners. */
enum { EDGE_CANDIDATES = 8, BOX_CANDIDATES = 12 };

/* A face's number is twice its axis's, plus one on the negative side. */
typedef struct {
    wv center, normal, sides[2]; /* the first from the box's centre; the rest are unit vectors */
    wf half[2], number;
} wide_face;

SN_INLINE wide_face face_towards(const wide_box *box, wv direction) {
    wv own = wmat_project(box->axes, direction);
    axis_choice c = largest_of(wv_abs(own));
    wm negative = less(chosen_part(c, own, 0), zero());
    wv normal = wv_negated_in(negative, chosen_axis(c, &box->axes, 0));
    return (wide_face){
        wv_scale(normal, chosen_part(c, box->half, 0)),
        normal,
        {chosen_axis(c, &box->axes, 1), wv_negated_in(negative, chosen_axis(c, &box->axes, 2))},
        {chosen_part(c, box->half, 1), chosen_part(c, box->half, 2)},
        add(chosen_part(c, vec(zero(), splat(2), splat(4)), 0), only(negative, one()))};
}

SN_INLINE wide_face pick_face(wm mask, const wide_face *yes, const wide_face *no) {
    return (wide_face){
        wv_pick(mask, yes->center, no->center),
        wv_pick(mask, yes->normal, no->normal),
        {wv_pick(mask, yes->sides[0], no->sides[0]), wv_pick(mask, yes->sides[1], no->sides[1])},
        {pick(mask, yes->half[0], no->half[0]), pick(mask, yes->half[1], no->half[1])},
        pick(mask, yes->number, no->number)};
}

typedef struct {
    wmat axes; /* of the places; the last leads from the rectangle to the incident face */
    wv center; /* of the incident face, from A's centre */
    wf height; /* of that over the rectangle */
    wf faces;  /* the incident one's number, plus 6 if it is B's, plus 12 times the other's */
    wm of_b;   /* whether it is B's */
    candidates found;
} overlap;

/* A place is along the rectangle's two sides and then along the normal, from the incident face's
 * centre. A code is twice the candidate's number, plus one unless it is an incident corner. */
SN_INLINE void add_numbered(overlap *o, wm lanes, wv at, int number, wm corner) {
    add_candidate(&o->found, lanes, at, sub(splat(2 * number + 1), only(corner, one())), corner);
}

/* The parallelogram's corners are sums of `halves`. */
SN_INLINE void list_candidates(overlap *o, wm lanes, const wv halves[2], const wf lower[2],
                               const wf upper[2]) {
    o->found.count = 0;
    wv from = wv_neg(wv_add(halves[0], halves[1]));
    for (int edge = 0; edge < 4; edge++) {
        wv run = wv_scale(halves[edge % 2], splat(edge < 2 ? 2 : -2));
        wf enters = zero(), leaves = one();
        for (int i = 0; i < 2; i++) {
            wf rate = steep_inverse(wv_part(run, i));
            wf first = mul(sub(lower[i], wv_part(from, i)), rate),
               second = mul(sub(upper[i], wv_part(from, i)), rate);
            enters = maximum(minimum(first, second), enters);
            leaves = minimum(maximum(first, second), leaves);
        }
        wm crosses = both(lanes, less(enters, leaves));
        add_numbered(o, crosses, wv_plus(from, run, minimum(enters, one())), 2 * edge,
                     not_in(less(zero(), enters)));
        add_numbered(o, both(crosses, less(leaves, one())),
                     wv_plus(from, run, maximum(leaves, zero())), 2 * edge + 1, no_lanes());
        from = wv_add(from, run);
    }
    wf scale = steep_inverse(minus(mul(halves[0].x, halves[1].y), halves[0].y, halves[1].x));
    for (int corner = 0; corner < 4; corner++) {
        wf x = corner % 3 ? upper[0] : lower[0], y = corner / 2 ? upper[1] : lower[1];
        wf s = mul(minus(mul(x, halves[1].y), y, halves[1].x), scale),
           t = mul(minus(mul(y, halves[0].x), x, halves[0].y), scale);
        add_numbered(o, both(lanes, less(maximum(absolute(s), absolute(t)), one())),
                     vec(x, y, plus(mul(s, halves[0].z), t, halves[1].z)), EDGE_CANDIDATES + corner,
                     no_lanes());
    }
}

/* Finds the candidates that are no further apart than `reach`. */
SN_INLINE void find_overlap(overlap *o, const box_pairs *p, wm lanes, wf reach, wf slop) {
    wide_face a = face_towards(&p->a, p->normal), b = face_towards(&p->b, wv_neg(p->normal));
    b.center = wv_add(b.center, p->offset);
    o->of_b = less(sub(splat(1e-3), dot(b.normal, p->normal)), dot(a.normal, p->normal));
    wide_face incident = pick_face(o->of_b, &b, &a), outline = pick_face(o->of_b, &a, &b);
    wv up = wv_negated_in(not_in(o->of_b), p->normal);
    o->axes = (wmat){outline.sides[0], outline.sides[1], up};
    o->center = incident.center;
    o->faces = plus(add(incident.number, only(o->of_b, splat(6))), outline.number, splat(12));

    wv slope = wv_scale(outline.normal, inverse(dot(outline.normal, up)));
    wmat to_place = {wv_minus(outline.sides[0], slope, dot(outline.sides[0], up)),
                     wv_minus(outline.sides[1], slope, dot(outline.sides[1], up)), slope};
    wv center = wmat_project(to_place, wv_sub(incident.center, outline.center)), halves[2];
    wf lower[2], upper[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = wv_scale(wmat_project(to_place, incident.sides[i]), incident.half[i]);
        wf half = plus(outline.half[i], slop, splat(SN_ON_OUTLINE));
        lower[i] = sub(neg(half), wv_part(center, i));
        upper[i] = sub(half, wv_part(center, i));
    }
    o->height = center.z;
    o->found.highest = sub(reach, center.z);
    list_candidates(o, lanes, halves, lower, upper);
}

/* An incident corner has the name that box_patch gives it. */
SN_INLINE uint32_t box_feature(uint32_t faces, uint32_t code) {
    uint32_t corner = sn_box_face_corner(faces % 6, code / 4 % 4);
    return code % 2 ? joint_feature(faces, code) : corner | faces / 6 % 2 * SN_FEATURE_OF_B;
}
