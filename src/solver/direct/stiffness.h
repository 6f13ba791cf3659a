/* Geometric stiffness.
 *
 * A force f at the lever r resists a body's turning with the stiffness K = |f| |r| (E - r r^T /
 * r^2). On a light link under a heavy load that rings far faster than the substep, and an exact
 * solve then explodes. Adding h^2 K to the inertia makes it stable.
 *
 * A body's strain is trace(I^-1 h^2 K). Up to 1 it is stable as it is and gets nothing, so ordinary
 * mechanisms keep their true inertia and momentum. */
#pragma once

#include "solver/direct/active_set.h"

/* What a hinge's torque bends. Other joints have no free axis, and a weld's torque turns nothing.
 */
SN_INLINE wv bending_impulse(const block_joint *joint, wv angular) {
    wv axis = joint->rows.detail->hinge_axis;
    return joint->layout.hinged ? wv_minus(angular, axis, dot(axis, angular)) : angular;
}

SN_INLINE wf needed_sway_mass(const block *self, const block_joint *joint) {
    return quot(times(joint->pull, self->tick->h),
                maximum(joint->rows.detail->distance, splat(1e-3)));
}

/* Returns the lanes where a sudden load has left the added inertia far too small. */
static wm measure_strain(block *self) {
    wm snapped = no_lanes();
    for (uint32_t i = 0; i < self->moving; i++) self->members[i].new_strain = zero();
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        lane_velocity impulse = is_plain(joint) ? (lane_velocity){joint->core.impulse, wv_zero()}
                                                : joint_impulse(&joint->rows);
        joint->pull = maximum(length(impulse.linear), joint->first_pull);
        if (GENERAL && joint->sway)
            snapped = either(snapped, less(plus(joint->reduced_mass, joint->sway_mass, splat(2)),
                                           needed_sway_mass(self, joint)));
        if (!is_plain(joint)) joint->bend = length(bending_impulse(joint, impulse.angular));
        for (int side = 0; side < 2; side++) {
            member *body = &self->members[joint->link->bodies[side]];
            body->new_strain = plus(body->new_strain, joint->pull, joint->leverage[side]);
            if (!is_plain(joint))
                body->new_strain = plus(body->new_strain, joint->bend, joint->bend_leverage[side]);
        }
    }

    for (const member *body = self->members; body < self->members + self->size; body++)
        snapped = either(snapped, less(plus(splat(4), body->strain, splat(2)), body->new_strain));
    return snapped;
}

/* A taut distance joint likewise resists sideways motion, with f / length. What its bodies' own
 * mass cannot take of that becomes a mass between them. */
static void set_sway(block *self, block_joint *joint, wm lanes) {
    group_state *state = joint->sway->states;
    joint->sway_mass = pick(lanes, needed_sway_mass(self, joint), joint->sway_mass);
    wf excess = maximum(zero(), minus(joint->sway_mass, splat(0.25), joint->reduced_mass));
    state->gain =
        ws_pick(lanes, ws_add_identity(ws_outer(joint->line, neg(excess)), excess), state->gain);
}

/* That mass keeps only most of the turning that all the taut joints share, so a chain of them
 * swings freely while its kinks are damped. */
static void start_sway(block *self) {
    wv turning = wv_zero();
    wf weight = splat(FAINT);
    for (const block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        if (!joint->sway) continue;
        wf distance = joint->rows.detail->distance, moment = mul(joint->sway_mass, distance);
        turning =
            wv_plus(turning, cross(joint->line, link_speed(self, joint->sway).linear), moment);
        weight = plus(weight, moment, distance);
    }
    for (const block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        if (!joint->sway) continue;
        joint->sway->states->bias = wv_scale(
            cross(joint->line, turning), quot(times(joint->rows.detail->distance, 0.9), weight));
        joint->sway->groups->impulse = wv_zero();
    }
}

SN_INLINE void add_joint_stiffness(block *self, const block_joint *joint) {
    for (int side = 0; side < 2; side++) {
        member *body = &self->members[joint->link->bodies[side]];
        wv lever = GENERAL && joint->sway ? joint->arms[side] : joint->core.levers[side];
        wf reach = joint->layout.point ? joint->reach[side] : length(lever),
           size = mul(joint->pull, reach);
        /* A little is kept along the lever, or friction would spin up a thin link about it. */
        ws stiffness = ws_outer(lever, mul(quot(joint->pull, not_tiny(reach)),
                                           pick(body->touched, splat(-0.98), splat(-1))));
        if (!is_plain(joint)) {
            wf bend = only(less(zero(), joint->bend_leverage[side]), joint->bend);
            size = add(size, bend);
            if (joint->layout.hinged)
                stiffness = ws_sub(stiffness, ws_outer(joint->rows.detail->hinge_axis, bend));
        }
        body->stiffness = ws_add(body->stiffness, ws_add_identity(stiffness, size));
        body->stiffness_size = add(body->stiffness_size, size);
    }
}

/* The inertia that has just been added, and twice the energy that it has at the bodies' spins. */
typedef struct {
    wf inertia, energy;
} arrival;

/* How much of some added inertia a steady turn accounts for: there, the sum of f r is twice the
 * kinetic energy. */
SN_INLINE wf steady_share(const block *self, wf inertia) {
    return quot(times(self->energy, 1.5 * self->tick->h * self->tick->h),
                maximum(inertia, splat(FAINT)));
}

/* Inertia that arrives already spinning brings energy with it. A little is harmless, and a rotor's
 * is its due. But on the whirling links
 * of a chain that snaps taut it would be vast, so what is beyond both arrives at rest. */
static void arrive_at_rest(block *self, arrival brought) {
    const double harmless = 2e-3;
    wf allowed = maximum(quot(times(self->energy, harmless), maximum(brought.energy, splat(FAINT))),
                         steady_share(self, brought.inertia));
    wf stopped = only(less(zero(), brought.energy), maximum(zero(), sub(one(), allowed)));
    if (!any(less(zero(), stopped))) return;
    for (member *body = self->members; body < self->members + self->size; body++) {
        wf share = mul(stopped, body->new_share);
        body->change.angular =
            wv_minus(body->change.angular, ws_apply(body->added_inertia, body->start), share);
        body->slow_spin = wv_minus(body->slow_spin, body->slow_spin, share);
    }
}

/* Adopts the last measure_strain in `lanes`. What the new inertia would have resisted of the motion
 * since `start` is taken back. */
static arrival stiffen(block *self, wm lanes) {
    wm strained = no_lanes();
    for (member *body = self->members; body < self->members + self->moving; body++) {
        strained = either(strained, less(one(), body->new_strain));
        body->stiffness = ws_zero();
        body->stiffness_size = zero();
    }
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        if (any(strained)) add_joint_stiffness(self, joint);
        if (GENERAL && joint->sway) set_sway(self, joint, lanes);
    }
    arrival brought = {zero(), zero()};
    self->strained = no_lanes();
    for (member *body = self->members; body < self->members + self->size; body++) {
        wf share = times(sub(one(), inverse(maximum(body->new_strain, one()))), self->tick->h);
        ws added = ws_pick(lanes, ws_scale(body->stiffness, share), body->added_inertia);
        wf size = pick(lanes, mul(body->stiffness_size, share), body->added_size);
        body->change.angular =
            wv_sub(body->change.angular, ws_apply(ws_sub(added, body->added_inertia),
                                                  wv_sub(body->v.angular, body->start)));
        body->new_share =
            quot(maximum(zero(), sub(size, body->added_size)), maximum(size, splat(FAINT)));
        brought.inertia = plus(brought.inertia, body->new_share, size);
        brought.energy =
            plus(brought.energy, body->new_share, dot(body->start, ws_apply(added, body->start)));
        body->added_inertia = added;
        body->added_size = size;
        self->strained = either(self->strained, less(zero(), size));
        body->strain = pick(lanes, body->new_strain, body->strain);
    }
    self->stale = either(self->stale, lanes);
    return brought;
}

/* Inertia that comes and goes with the load would feed a wobble, so the wobble is damped. Only the
 * part of the spin that K acts on and that changes fast counts, which spares swings and rotors.
 * Returns the angular impulse. */
SN_INLINE wv damp_wobble(member *body, double h) {
    const double follow_rate = 12; /* 1/s */
    wm strained = less(zero(), body->added_size);
    wv spin = wv_pick(strained,
                      wv_scale(ws_apply(body->added_inertia, body->v.angular),
                               inverse(maximum(body->added_size, splat(FAINT)))),
                      body->v.angular);
    body->slow_spin =
        wv_plus(body->slow_spin, wv_sub(spin, body->slow_spin),
                pick(strained, splat(follow_rate * h / (1 + follow_rate * h)), one()));
    return ws_apply(body->added_inertia, wv_sub(body->slow_spin, spin));
}

/* Redundant rows whose errors disagree meet in a huge stress that moves nothing, and that would be
 * taken for a load. The part of their bias that cannot be met is dropped. Returns the lanes. */
static wm forgive_loops(block *self, wm live) {
    wm stressed = no_lanes();
    for (int pass = 0; pass < 2 && (pass == 0 || any(stressed)); pass++) {
        for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
             joint++) {
            for (uint32_t g = 0; g <= group_count(joint) && joint->in_loop; g++) {
                bool point = g == group_count(joint);
                if (point ? !joint->layout.point || joint->layout.soft_point
                          : joint->layout.groups[g].type != SN_GROUP_LOCK ||
                                joint->layout.groups[g].soft)
                    continue;
                group_state *state = point ? &joint->point : &joint->link->states[g];
                wv impulse = point ? joint->core.impulse : joint->rows.groups[g].impulse;
                wf notable = plus(square(inverse(state->mobility)), state->usual, splat(4));
                if (pass == 0)
                    stressed = either(stressed, both(live, less(notable, dot(impulse, impulse))));
                else
                    state->offset = state->bias =
                        wv_plus(state->bias, impulse, only(stressed, state->softness));
            }
        }
    }
    return stressed;
}

/* Settles the block, and again with more inertia where it snapped taut. */
static void resolve_block(block *self, wm live, bool biased) {
    const int most_snaps = 2;
    for (int snap = 0; any(live); snap++) {
        settle_block(self, live);
        if (biased && is_looped(self)) settle_block(self, forgive_loops(self, live));
        live = both(live, measure_strain(self));
        if (snap == most_snaps) return;
        if (any(live)) arrive_at_rest(self, stiffen(self, live));
    }
}
