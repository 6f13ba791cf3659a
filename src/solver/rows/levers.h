/* How a contact's levers turn with their bodies within a step, in lanes.
 *
 * A lever that stayed put would soon point past a slender body, and its row would be met by
 * spinning that body about its length. One that turned with the material would climb the side of a
 * wheel. So a lever follows its body's spindle, the principal axis whose moment stands apart, and
 * not the spin about it. Its last part, of the length of the body's girth, lies along the normal
 * and stays there, as the radius of a capsule does. model/spindle.h has the same rule in scalars.
 */
#pragma once

#include "model/spindle.h"
#include "solver/rows/motion.h"

/* In principal axes. Zero if the inertia is even. */
SN_INLINE wv spindle_of(wv m) {
    wv spread = vec(absolute(sub(m.y, m.z)), absolute(sub(m.z, m.x)), absolute(sub(m.x, m.y)));
    wv axis =
        wv_pick(less(spread.y, spread.z), vec(zero(), one(), zero()), vec(zero(), zero(), one()));
    axis = wv_pick(less(spread.x, minimum(spread.y, spread.z)), vec(one(), zero(), zero()), axis);
    return wv_only(less(times(wv_sum(m), SN_EVEN_INERTIA), wv_largest(spread)), axis);
}

/* The least radius of the solid ellipsoid that has the body's inertia. */
SN_INLINE wf girth_of(wv moments, wf inverse_mass) {
    wf excess = minus(wv_sum(moments), wv_largest(moments), splat(2));
    return root(mul(times(maximum(excess, zero()), 2.5), inverse_mass));
}

/* The least rotation between two unit vectors. None if they are zero. */
SN_INLINE wq swing_between(wv from, wv to) {
    return wq_normalize((wq){cross(from, to), maximum(add(one(), dot(from, to)), splat(1e-6))});
}

/* The part of a lever that turns. `normal` runs from side 0 to side 1. */
SN_INLINE wv turning_part(wv lever, wv normal, wf girth, uint32_t side) {
    return wv_plus(lever, normal, side ? girth : neg(girth));
}

/* rotate(q, v) - v, and exactly zero for no rotation. */
SN_INLINE wv shift_by(wq q, wv v) {
    wv twice = wv_scale(cross(q.v, v), splat(2));
    return wv_plus(cross(q.v, twice), twice, q.w);
}

SN_INLINE wv centripetal(wv spin, wv lever) { return cross(spin, cross(spin, lever)); }

/* A rider that is carried along tangents in place of arcs may creep at this speed, m/s. */
#define UNNOTICED_CREEP 1e-5

/* Or at this share of the speed at which the two roll over each other. */
#define UNNOTICED_SHARE 0.03

/* In radians a step. The arcs of anything faster are too far from the series that stand for them.
 */
#define FASTEST_CARRIER 1.0

/* Where one body carries the other, the place of contact goes round with the material, and so must
 * the levers. That is so for a body that turns with its partner, and for one that turns about the
 * normal. Finds the lanes of each side where it is so, and where it matters. */
SN_INLINE void find_carriers(const wv spins[2], const wv levers[2], wv normal, wm loaded, double dt,
                             wm carries[2]) {
    wf squared[2] = {dot(spins[0], spins[0]), dot(spins[1], spins[1])};
    wv apart = wv_sub(spins[1], spins[0]), falls[2];
    wm together = less(dot(apart, apart), times(minimum(squared[0], squared[1]), 0.25));
    for (int side = 0; side < 2; side++) {
        wm yaws = less(times(squared[side], 0.9), square(dot(spins[side], normal)));
        wm slow = less(squared[side], splat(FASTEST_CARRIER * FASTEST_CARRIER / (dt * dt)));
        carries[side] = both(both(loaded, slow), either(together, yaws));
        falls[side] = wv_only(carries[side], centripetal(spins[side], levers[side]));
    }
    wf rolling = mul(wv_largest(cross(apart, normal)),
                     minimum(wv_largest(levers[0]), wv_largest(levers[1])));
    wf unnoticed = maximum(times(rolling, UNNOTICED_SHARE), splat(UNNOTICED_CREEP));
    wm matters = less(times(unnoticed, 2 / dt), wv_largest(wv_sub(falls[1], falls[0])));
    for (int side = 0; side < 2; side++) carries[side] = both(carries[side], matters);
}

/* How far a body has turned since the step began, for the wide sweep. */
typedef struct {
    wv spindle;       /* in principal axes */
    wv first_spindle; /* in world axes */
    wf girth;
    wf twist;                      /* about the spindle */
    wf swing_weight, twist_weight; /* see staleness_of */
} turn_tracker;

SN_INLINE turn_tracker start_tracking(wv moments, wf inverse_mass, wmat axes) {
    turn_tracker t = {.spindle = spindle_of(moments), .twist = zero()};
    t.first_spindle = wmat_apply(axes, t.spindle);
    t.girth = girth_of(moments, inverse_mass);
    t.swing_weight = quot(wv_largest(moments), minimum(moments.x, minimum(moments.y, moments.z)));
    wf a = dot(t.spindle, vec(moments.y, moments.z, moments.x)),
       b = dot(t.spindle, vec(moments.z, moments.x, moments.y));
    wf ratio = quot(not_tiny(a), not_tiny(b));
    t.twist_weight = sub(add(ratio, inverse(ratio)), splat(2));
    return t;
}

/* Call before the body is moved from `q`. */
SN_INLINE void track_twist(turn_tracker *t, wq q, wv spin, wf h) {
    t->twist = plus(t->twist, dot(rotate(q, t->spindle), spin), h);
}

/* Turning by t about a principal axis changes the energy that an impulse gives by a share of up to
 * t |a - b| / sqrt(a b), where a and b are the other two moments. This bounds the square of that
 * share, and of the angle through which the levers have swung. */
SN_INLINE wf staleness_of(const turn_tracker *t, wv spindle) {
    wv swung = wv_sub(spindle, t->first_spindle);
    return plus(mul(dot(swung, swung), t->swing_weight), square(t->twist), t->twist_weight);
}

/* What is left of the rotation `turned` when the swing is taken out. */
SN_INLINE wv unswung_turn(const turn_tracker *t, wv turned) {
    return wv_pick(less(zero(), wv_sum(t->spindle)), wv_scale(t->first_spindle, t->twist), turned);
}
