/* Geometric stiffness.
 *
 * A force f at the lever r resists a body's turning with the stiffness K = |f| |r| (E - r r^T /
 * r^2). On a light link under a heavy load that rings far faster than the substep, and an exact
 * solve then explodes. Adding h^2 K to the inertia makes it stable.
 *
 * A body's strain is trace(I^-1 h^2 K). Up to 1 it is stable as it is and gets nothing, so ordinary
 * mechanisms keep their true inertia and momentum. */
#pragma once

#include "solver/direct/sway.h"

/* What a hinge's torque bends. Other joints have no free axis, and a weld's torque turns nothing.
 */
SN_INLINE wv bending_impulse(const block_joint *joint, wv angular) {
    wv axis = joint->rows.detail->hinge_axis;
    return joint->layout.hinged ? wv_minus(angular, axis, dot(axis, angular)) : angular;
}

static void measure_loads(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_joint *joint = self->joints + begin; joint < self->joints + end; joint++) {
        lane_velocity impulse = is_plain(joint) ? (lane_velocity){joint->core.impulse, wv_zero()}
                                                : joint_impulse(&joint->rows);
        joint->pull = maximum(length(impulse.linear), joint->first_pull);
        if (GENERAL && joint->sway)
            note_lanes(at, less(plus(joint->reduced_mass, joint->sway_mass, splat(2)),
                                needed_sway_mass(self, joint)));
        if (!is_plain(joint)) joint->bend = length(bending_impulse(joint, impulse.angular));
    }
}

static void gather_strains(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        wf strain = zero();
        for (uint32_t e = self->joint_ends.first[place]; e != SN_NONE;
             e = self->joint_ends.next[e]) {
            const block_joint *joint = &self->joints[e / 2];
            strain = plus(strain, joint->pull, joint->leverage[e % 2]);
            if (!is_plain(joint)) strain = plus(strain, joint->bend, joint->bend_leverage[e % 2]);
        }
        body->new_strain = strain;
        note_lanes(at, less(plus(splat(4), body->strain, splat(2)), strain));
    }
}

/* Returns the lanes where a sudden load has left the added inertia far too small. */
static wm measure_strain(block *self) {
    pass at = {.self = self};
    over_joints(&at, measure_loads);
    over_members(&at, gather_strains);
    return at.found.lanes;
}

/* Returns the largest that `sum` can be in any direction. */
SN_INLINE wf gather_stiffness(const block *self, uint32_t place, ws *sum) {
    wf total = zero();
    /* A little is kept along the lever, or friction would spin up a thin link about it. */
    wf along = pick(self->members[place].touched, splat(-0.98), splat(-1));
    for (uint32_t e = self->joint_ends.first[place]; e != SN_NONE; e = self->joint_ends.next[e]) {
        const block_joint *joint = &self->joints[e / 2];
        uint32_t side = e % 2;
        wv lever = GENERAL && joint->sway ? joint->arms[side] : joint->core.levers[side];
        wf reach = joint->layout.point ? joint->reach[side] : length(lever),
           size = mul(joint->pull, reach);
        ws stiffness = ws_outer(lever, mul(quot(joint->pull, not_tiny(reach)), along));
        if (!is_plain(joint)) {
            wf bend = only(less(zero(), joint->bend_leverage[side]), joint->bend);
            size = add(size, bend);
            if (joint->layout.hinged)
                stiffness = ws_sub(stiffness, ws_outer(joint->rows.detail->hinge_axis, bend));
        }
        *sum = ws_add(*sum, ws_add_identity(stiffness, size));
        total = add(total, size);
    }
    return total;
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

static void stop_new_inertia(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        wf share = mul(at->share, body->new_share);
        body->change.angular =
            wv_minus(body->change.angular, ws_apply(body->added_inertia, body->start), share);
        body->slow_spin = wv_minus(body->slow_spin, body->slow_spin, share);
    }
}

/* Inertia that arrives already spinning brings energy with it. A little is harmless, and a rotor's
 * is its due. But on the whirling links of a chain that snaps taut it would be vast, so what is
 * beyond both arrives at rest. */
static void arrive_at_rest(block *self, arrival brought) {
    const double harmless = 2e-3;
    wf allowed = maximum(quot(times(self->energy, harmless), maximum(brought.energy, splat(FAINT))),
                         steady_share(self, brought.inertia));
    wf stopped = only(less(zero(), brought.energy), maximum(zero(), sub(one(), allowed)));
    if (any(less(zero(), stopped)))
        over_members(&(pass){.self = self, .share = stopped}, stop_new_inertia);
}

/* The terms are an arrival's inertia and energy. */
static void stiffen_members(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    wm lanes = at->live;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        body->strain = pick(lanes, body->new_strain, body->strain);
        if (!any(either(less(one(), body->new_strain), less(zero(), body->added_size)))) {
            body->new_share = zero();
            add_term(at, body, wv_zero());
            continue;
        }
        ws stiffness = ws_zero();
        wf size = gather_stiffness(self, place, &stiffness);
        wf share = times(sub(one(), inverse(maximum(body->new_strain, one()))), self->tick->h);
        ws added = ws_pick(lanes, ws_scale(stiffness, share), body->added_inertia);
        size = pick(lanes, mul(size, share), body->added_size);
        body->change.angular =
            wv_sub(body->change.angular, ws_apply(ws_sub(added, body->added_inertia),
                                                  wv_sub(body->v.angular, body->start)));
        body->new_share =
            quot(maximum(zero(), sub(size, body->added_size)), maximum(size, splat(FAINT)));
        add_term(at, body,
                 wv_scale(vec(size, dot(body->start, ws_apply(added, body->start)), zero()),
                          body->new_share));
        body->added_inertia = added;
        body->added_size = size;
        note_lanes(at, less(zero(), size));
    }
}

/* Adopts the last measure_strain in `lanes`. What the new inertia would have resisted of the motion
 * since `start` is taken back. */
static arrival stiffen(block *self, wm lanes) {
    pass at = {.self = self, .live = lanes};
    if (GENERAL && self->pattern.distances) over_joints(&at, set_sways);
    wv brought = sum_over_members(&at, stiffen_members);
    self->strained = at.found.lanes;
    self->stale = either(self->stale, lanes);
    return (arrival){brought.x, brought.y};
}

/* Inertia that comes and goes with the load would feed a wobble, so the wobble is damped. Only the
 * part of the spin that K acts on and that changes fast counts, which spares swings and rotors.
 * Returns the angular impulse. */
SN_INLINE wv damp_wobble(member *body, double h) {
    const double follow_rate = 12; /* 1/s */
    wm strained = less(zero(), body->added_size);
    if (!any(strained)) {
        body->slow_spin = wv_add(body->slow_spin, wv_sub(body->v.angular, body->slow_spin));
        return wv_zero();
    }
    wv spin = wv_pick(strained,
                      wv_scale(ws_apply(body->added_inertia, body->v.angular),
                               inverse(maximum(body->added_size, splat(FAINT)))),
                      body->v.angular);
    body->slow_spin =
        wv_plus(body->slow_spin, wv_sub(spin, body->slow_spin),
                pick(strained, splat(follow_rate * h / (1 + follow_rate * h)), one()));
    return ws_apply(body->added_inertia, wv_sub(body->slow_spin, spin));
}
