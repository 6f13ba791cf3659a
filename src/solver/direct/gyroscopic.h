/* Half of a body's gyroscopic impulse acts before the move and half after, and together they must
 * be the one for the spin that it moved with: that keeps energy and angular momentum. */
#pragma once

#include "solver/direct/passes.h"

SN_INLINE bool is_rigid_hinge(sn_group_layout layout) {
    return is_hinge_lock(layout) && !layout.soft;
}

/* A fast twist is made as a turn of its own because a free body's light axis cannot bear the errors
 * of its gyroscopic term (see tumbling.h). A hinge passes those on to its other body, and lets the
 * two turn only about its own axis, so that a turn about another would fight it and lose energy.
 * So a hinged body may twist as fast as if it had the other's least moment about its length. */
static void hold_twists(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        for (uint32_t e = self->joint_ends.first[place]; e != SN_NONE;
             e = self->joint_ends.next[e]) {
            const block_joint *joint = &self->joints[e / 2];
            uint32_t other = joint->link->bodies[!(e % 2)];
            for (uint32_t g = 0; g < group_count(joint); g++) {
                if (!is_rigid_hinge(joint->layout.groups[g])) continue;
                wf harmless = other < self->size
                                  ? quot(splat(HARMLESS_TWIST * self->tick->inverse_h),
                                         mul(wv_largest(body->moments),
                                             wv_largest(self->members[other].inverse_moments)))
                                  : splat(HUGE_VALUE);
                body->twisting.harmless = maximum(body->twisting.harmless, harmless);
            }
        }
    }
}

SN_INLINE wv tame_spin_of(const member *body, wv in_world) {
    return tame_spin(&body->twisting, wmat_project(body->axes, in_world));
}

/* A spin lock keeps a slender body's twist from being made as a turn of its own, and the two halves
 * could not follow so fast a spin. Such a body precesses all at once, as on the wide path. */
static void precess_locked(member *body, double h) {
    wm lanes = but_not(has_spin_lock(&body->locks), has_fixed_axis(&body->locks));
    if (!any(lanes)) return;
    wv change = gyroscopic_change(wmat_project(body->axes, body->v.angular), body->moments,
                                  body->inverse_moments, splat(h));
    wldl inertia = factor_locked_inertia(&body->locks, body->axes, body->moments);
    body->v.angular = wv_pick(
        lanes, locked_precession(inertia, body->axes, body->moments, body->v.angular, change),
        body->v.angular);
}

/* The first half of the gyroscopic impulse, in the world. A body that spins about a principal axis,
 * as wheels and links do, has none. */
SN_INLINE wv start_gyroscopic(member *body, double h) {
    wv spin = body->v.angular, momentum = ws_apply(body->inertia, spin),
       turning = cross(momentum, spin);
    body->precesses = less(times(dot(momentum, momentum), 1e-12 / (h * h)), dot(turning, turning));
    if (body->locked) body->precesses = but_not(body->precesses, has_spin_lock(&body->locks));
    if (!any(body->precesses)) return wv_zero();
    spin = tame_spin_of(body, spin);
    wv change = wv_scale(gyroscopic_change(spin, body->moments, body->inverse_moments, splat(h)),
                         only(body->precesses, splat(0.5)));
    body->half_spin = wv_add(spin, change);
    body->gyroscopic = wv_mul(change, body->moments);
    return wmat_apply(body->axes, body->gyroscopic);
}

/* The gyroscopic impulse of half a substep at `spin`, less the first half as it stands. Nothing of
 * the first guess may remain: it looks only at the start of the substep, and what is not the same
 * forwards and backwards in time makes a gyroscope's nutation grow. The error is left out for a
 * spin that is too fast. */
SN_INLINE wv gyroscopic_error(const member *body, wv spin, double h) {
    wv guess = body->half_spin;
    wv half = wv_scale(cross(wv_mul(body->moments, spin), spin), splat(0.5 * h));
    wm slow = less(times(maximum(dot(spin, spin), dot(guess, guess)), h * h),
                   splat(PREDICTED_SPIN * PREDICTED_SPIN));
    return wv_only(both(slow, body->precesses), wv_sub(half, body->gyroscopic));
}

/* Makes the first half's impulse the one for the spin `in_world`. */
SN_INLINE void aim_gyroscopic(member *body, wv in_world, wm lanes, double h) {
    wv spin = tame_spin_of(body, in_world);
    wv change = wv_only(lanes, gyroscopic_error(body, spin, h)),
       impulse = wmat_apply(body->axes, change);
    body->half_spin = wv_pick(lanes, spin, body->half_spin);
    body->gyroscopic = wv_add(body->gyroscopic, change);

    body->applied.angular = wv_add(body->applied.angular, impulse);
}

/* Twice the energy of a spin in principal axes. */
SN_INLINE wf spin_energy(const member *body, wv spin) {
    return dot(spin, wv_mul(body->moments, spin));
}

/* Finds the second half, which makes up what the first is still off by. Call before the spin is
 * carried to the new pose.
 *
 * The whole does no work at the spin that the body moved with. The work is taken out along the
 * angular momentum, since any other impulse would spin a slender body up about its length. If the
 * halves differ much, that is not enough, and the second is also held to the energy that a free
 * body would have had before the first. */
SN_INLINE void finish_gyroscopic(member *body, double h) {
    wv spin = wmat_project(body->axes, body->v.angular), tame = tame_spin(&body->twisting, spin);
    wv first = body->gyroscopic, momentum = wv_mul(body->moments, spin);
    wv whole = wv_scale(wv_add(first, gyroscopic_error(body, tame, h)), splat(2));
    whole = wv_minus(whole, momentum, quot(dot(whole, spin), not_tiny(dot(momentum, spin))));
    wv second = wv_sub(whole, first), excess = excess_twist(&body->twisting, spin);
    wf most = times(spin_energy(body, wv_sub(spin, wv_mul(first, body->inverse_moments))),
                    1 + GYROSCOPIC_GAIN * h);
    wm twists = is_nonzero(excess);
    if (any(twists)) {
        wq back = undone_twist(excess, h);
        spin = wv_pick(twists, spin_after_twist(back, spin, body->moments), spin);
        second = wv_pick(twists, rotate(back, second), second);
    }
    wv after = wv_add(spin, wv_mul(second, body->inverse_moments));
    wf energy = spin_energy(body, after);
    wm gains = less(most, energy);
    if (any(gains))
        second = wv_pick(gains,
                         wv_plus(second, wv_mul(body->moments, after),
                                 sub(root(quot(most, not_tiny(energy))), one())),
                         second);
    body->gyroscopic = wv_only(body->precesses, second);
}
