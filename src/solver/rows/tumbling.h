/* How a body whose inertia is uneven is turned.
 *
 * Rows expect a body to swing the way that its spin points. One rotation about the spin does not do
 * that to a slender body that twists about its length, and the gyroscopic term that keeps the twist
 * along that length is far larger than any real effect. But in a free body with an axis of symmetry
 * the two cancel. So a fast twist is left out of both, and is made as a turn of its own. */
#pragma once

#include "solver/rows/motion.h"

/* With m the middle moment, the axis of least moment I twists at 1 - I / m of its spin. Up to this
 * many times I / m radians a substep that is harmless. From twice as fast, all of it is excess. */
#define HARMLESS_TWIST 2.5

typedef struct {
    wv axis; /* in principal axes, times 1 - I / m */
    wf share;
    wf harmless; /* rad/s */
} twist_rule;

SN_INLINE twist_rule twist_rule_of(wv moments, double h) {
    wf middle =
        maximum(minimum(moments.x, moments.y), minimum(maximum(moments.x, moments.y), moments.z));
    wv axis = wv_max(wv_scale(wv_sub(wv_all(middle), moments), inverse(middle)), wv_zero());
    wf share = wv_sum(axis);
    return (twist_rule){
        axis, share,
        pick(less(zero(), share), times(sub(one(), share), HARMLESS_TWIST / h), splat(HUGE_VALUE))};
}

SN_INLINE bool may_twist_fast(const twist_rule *rule, wv spin) {
    return any(less(times(square(rule->harmless), 0.98), dot(spin, spin)));
}

/* `spin` and the result are in principal axes. */
SN_INLINE wv excess_twist(const twist_rule *rule, wv spin) {
    wv twist = wv_mul(rule->axis, spin), most = wv_all(rule->harmless);
    wv beyond = wv_sub(twist, wv_min(wv_max(twist, wv_neg(most)), most));
    return wv_pick(less(wv_largest(twist), times(wv_largest(beyond), 2)), twist,
                   wv_add(beyond, beyond));
}

SN_INLINE wm is_nonzero(wv v) { return less(zero(), wv_largest(v)); }

/* A body is slender if its least moment is under this share of its middle one. */
#define SLENDER 0.1

/* The axis of a slender body's length, in the world. Zero for any other. */
SN_INLINE wv length_axis(const twist_rule *rule, wmat axes) {
    wf least = splat(1 - SLENDER);
    return wmat_apply(axes, vec(only(less(least, rule->axis.x), one()),
                                only(less(least, rule->axis.y), one()),
                                only(less(least, rule->axis.z), one())));
}

/* A torque is held for a whole step. If it stood still while a slender body swung, some of it would
 * come to lie along that body's length and spin it up, as no force on its axis can. So its part
 * about the length stays the `axial` that it was when the step began. */
SN_INLINE wv follow_length(const twist_rule *rule, wmat axes, wv torque, wf axial) {
    wv axis = length_axis(rule, axes);
    return wv_plus(torque, axis, sub(axial, dot(axis, torque)));
}

/* The spin whose gyroscopic term is left when the excess twist is taken out. */
SN_INLINE wv tame_spin(const twist_rule *rule, wv spin) {
    wv excess = excess_twist(rule, spin);
    return any(is_nonzero(excess)) ? wv_minus(spin, excess, inverse(not_tiny(rule->share))) : spin;
}

/* `spin`, scaled to the energy of `before`. */
SN_INLINE wv with_energy_of(wv before, wv spin, wv moments) {
    return wv_scale(spin, root(quot(dot(before, wv_mul(moments, before)),
                                    not_tiny(dot(spin, wv_mul(moments, spin))))));
}

/* The gyroscopic change of a spin in a substep, in principal axes, but for the excess twist's part.
 */
SN_INLINE wv precession(const twist_rule *rule, wv spin, wv moments, wv inverse_moments, double h) {
    bool fast = may_twist_fast(rule, spin);
    wv change =
        gyroscopic_change(fast ? tame_spin(rule, spin) : spin, moments, inverse_moments, splat(h));
    if (!fast) return change;
    wm twists = is_nonzero(excess_twist(rule, spin));
    if (!any(twists)) return change;
    return wv_pick(twists, wv_sub(with_energy_of(spin, wv_add(spin, change), moments), spin),
                   change);
}

/* As pose_after, with the excess twist made apart. */
SN_INLINE lane_pose pose_after_twisting(const twist_rule *rule, lane_pose pose, lane_velocity v,
                                        double h) {
    wv excess = may_twist_fast(rule, v.angular)
                    ? excess_twist(rule, rotate(wq_inverse(pose.q), v.angular))
                    : wv_zero();
    wm twists = is_nonzero(excess);
    if (any(twists)) {
        v.angular = wv_pick(twists, wv_sub(v.angular, rotate(pose.q, excess)), v.angular);
        pose.q =
            wq_pick(twists, wq_mul(pose.q, wq_from_rotation(wv_scale(excess, splat(h)))), pose.q);
    }
    return pose_after(pose, v, splat(h));
}

/* How what stays put in the world turns in a body's axes, as the body makes its excess twist. */
SN_INLINE wq undone_twist(wv excess, double h) {
    return wq_from_rotation(wv_scale(excess, splat(-h)));
}

/* A spin in principal axes, once its angular momentum has been turned so. */
SN_INLINE wv spin_after_twist(wq undone, wv spin, wv moments) {
    wv momentum = rotate(undone, wv_mul(moments, spin));
    return with_energy_of(spin, wv_mul(momentum, wv_inverse(moments)), moments);
}

/* Gives the spin of a body that has been moved so, from one orientation to another, the excess
 * twist's part of the gyroscopic term. False if it has none. */
SN_INLINE bool carry_twist(const twist_rule *rule, wv *in_world, wq from, wq to, wv moments,
                           double h) {
    if (!may_twist_fast(rule, *in_world)) return false;
    wv spin = rotate(wq_inverse(from), *in_world), excess = excess_twist(rule, spin);
    if (!any(is_nonzero(excess))) return false;
    wv after = spin_after_twist(undone_twist(excess, h), spin, moments);
    *in_world = wv_pick(is_nonzero(excess), rotate(to, after), *in_world);
    return true;
}
