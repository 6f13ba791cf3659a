/* Geometric stiffness.
 *
 * A force f at the lever r resists a body's turning with the stiffness K = |f| |r| (E - r r^T /
 * r^2). On a light link under a heavy load that rings far faster than the substep, and an exact
 * solve then explodes. So the body gets the angular impulse h^2 K (steady spin - spin), which is
 * what an implicit step of that stiffness gives for the fast part of its motion. Its steady spin is
 * its spin through a low-pass filter, so that swings and rotors are not damped.
 *
 * A round surface of radius R that presses on a flat one with a force f also resists the flat
 * body's turning, with K = f R (E - n n^T) for the normal n. That is what steadies a card between
 * fingers. A contact that pulls outwards on a body, as on a ring of a chain, adds its lever along
 * the normal to R.
 *
 * A body's strain is trace(I^-1 h^2 K). Up to SAFE_STRAIN it is stable as it is and gets nothing,
 * so ordinary mechanisms are left alone. */
#pragma once

#include "solver/direct/momentum.h"
#include "solver/direct/sway.h"

/* What a hinge's torque bends. Other joints have no free axis, and a weld's torque turns nothing.
 */
SN_INLINE wv bending_impulse(const block_joint *joint, wv angular) {
    wv axis = joint->rows.detail->hinge_axis;
    return joint->layout.hinged ? wv_minus(angular, axis, dot(axis, angular)) : angular;
}

/* A swing that is pressed into the rim of its cone resists moving along it, as a ball in a bowl
 * does. */
SN_INLINE wf rim_stiffness(const block_joint *joint) {
    for (uint32_t g = 0; g < group_count(joint); g++)
        if (joint->layout.groups[g].first == SN_ELLIPSE)
            return mul(absolute(joint->rows.groups[g].impulse.x), joint->rim_curvature);
    return zero();
}

static void measure_loads(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_joint *joint = self->joints + begin; joint < self->joints + end; joint++) {
        lane_velocity impulse = is_plain(joint) ? (lane_velocity){joint->core.impulse, wv_zero()}
                                                : joint_impulse(&joint->rows);
        joint->pull = maximum(length(impulse.linear), joint->first_pull);
        if (GENERAL && joint->sway)
            note_lanes(
                at, less(plus(joint->sway->reduced_mass, joint->sway->mass, splat(STRAIN_GROWTH)),
                         needed_sway_mass(self, joint)));
        if (!is_plain(joint)) joint->bend = length(bending_impulse(joint, impulse.angular));
        if (GENERAL && joint->layout.ellipse) joint->bend = add(joint->bend, rim_stiffness(joint));
    }
}

/* Goes through the ends of contacts on a body, if any contact in the block has a leverage. */
#define EACH_CURVED_END(e, self, place)                                                            \
    for (uint32_t e = GENERAL && (self)->curved ? (self)->link_ends.first[place] : SN_NONE;        \
         (e) != SN_NONE; (e) = (self)->link_ends.next[e])                                          \
        if ((self)->links[(e) / 2].contact)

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
        EACH_CURVED_END (e, self, place) {
            const block_contact *contact = self->links[e / 2].contact;
            strain = plus(strain, load_of(contact), contact->leverage[e % 2]);
        }
        body->new_strain = strain;
        note_lanes(at,
                   less(plus(splat(STABLE_STRAIN), body->strain, splat(STRAIN_GROWTH)), strain));
    }
}

/* Returns the lanes where a sudden load has left the stiffness far too small. */
static wm measure_strain(block *self) {
    pass at = {.self = self};
    over_joints(&at, measure_loads);
    over_members(&at, gather_strains);
    return at.found.lanes;
}

/* Returns the largest that `sum` can be in any direction. */
SN_INLINE wf gather_stiffness(const block *self, uint32_t place, ws *sum) {
    wf total = zero();
    wf along = pick(self->members[place].touched, splat(TWIST_STIFFNESS - 1), splat(-1));
    for (uint32_t e = self->joint_ends.first[place]; e != SN_NONE; e = self->joint_ends.next[e]) {
        const block_joint *joint = &self->joints[e / 2];
        uint32_t side = e % 2;
        wv lever = GENERAL && joint->sway ? joint->sway->arms[side] : joint->core.levers[side];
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
    EACH_CURVED_END (e, self, place) {
        const block_contact *contact = self->links[e / 2].contact;
        wf size = mul(load_of(contact), contact->radii[e % 2]);
        *sum = ws_add(*sum, ws_add_identity(ws_outer(contact->rows.axes.x, neg(size)), size));
        total = add(total, size);
    }
    return total;
}

/* The terms are how much each body's stiffness has grown, and its size. */
static void stiffen_members(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    wm lanes = at->live;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        body->strain = pick(lanes, body->new_strain, body->strain);
        body->growth = zero();
        if (any(either(less(splat(SAFE_STRAIN), body->new_strain),
                       less(zero(), body->stiffness_size)))) {
            ws stiffness = ws_zero();
            wf size = gather_stiffness(self, place, &stiffness);
            wf share = times(
                sub(one(), quot(splat(SAFE_STRAIN), maximum(body->new_strain, splat(SAFE_STRAIN)))),
                self->tick->h);
            size = pick(lanes, mul(size, share), body->stiffness_size);
            body->growth = maximum(sub(size, body->stiffness_size), zero());
            body->stiffness = ws_pick(lanes, ws_scale(stiffness, share), body->stiffness);
            body->stiffness_size = size;
            note_lanes(at, less(zero(), size));
        }
        add_term(at, body, vec(body->growth, body->stiffness_size, zero()));
    }
}

static void slow_filters(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        wf kept = minus(one(), at->share,
                        quot(body->growth, maximum(body->stiffness_size, splat(FAINT))));
        wv resisted = wv_scale(ws_apply(body->stiffness, at->spin),
                               inverse(maximum(body->stiffness_size, splat(FAINT))));
        body->slow_spin = wv_plus(wv_scale(body->slow_spin, kept), resisted, sub(one(), kept));
        body->steady_spin = wv_plus(wv_scale(body->steady_spin, kept), at->spin, sub(one(), kept));
    }
}

/* Adopts the last measure_strain in `lanes`.
 *
 * The filter acts as a flywheel of the stiffness's size. In a steady turn the sum of f r is twice
 * the kinetic energy, and that much may join at the body's spin. More, as on a chain that snaps
 * taut, would bring vast energy with it, and joins at rest. For a block that floats, rest is its
 * own mean spin, since the world has no hold on it. */
static void stiffen(block *self, wm lanes) {
    pass at = {.self = self, .live = lanes};
    if (GENERAL && self->pattern.distances) over_joints(&at, set_sways);
    wv sum = sum_over_members(&at, stiffen_members);
    self->strained = at.found.lanes;
    self->stale = either(self->stale, lanes);
    self->renewed = true;
    wf excess = minus(sum.y, self->energy, splat(STEADY_ALLOWANCE * self->tick->h * self->tick->h));
    at.share =
        only(less(zero(), sum.x), clamp(quot(excess, maximum(sum.x, splat(FAINT))), zero(), one()));
    if (!any(less(zero(), at.share))) return;
    at.spin = mean_spin(self);
    over_members(&at, slow_filters);
}

static void start_stiffness(block *self) {
    measure_strain(self);
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++)
        joint->first_pull = joint->pull;
    self->energy = kinetic_energy(self);
    stiffen(self, all_lanes());
}

/* Only the part of the spin that K acts on is filtered. A twist about the lever would otherwise
 * linger, and become a swing as the lever turned. */
SN_INLINE void filter_spin(member *body, double h) {
    wm strained = less(zero(), body->stiffness_size);
    wv spin = body->v.angular, resisted = spin;
    if (any(strained))
        resisted = wv_pick(strained,
                           wv_scale(ws_apply(body->stiffness, spin),
                                    inverse(maximum(body->stiffness_size, splat(FAINT)))),
                           spin);
    body->slow_spin = wv_plus(body->slow_spin, wv_sub(resisted, body->slow_spin),
                              pick(strained, splat(STEADY_SPIN_RATE), one()));
    wf fastest = splat(FASTEST_STEADY_TURN / h);
    body->slow_spin = seldom_limit(body->slow_spin, fastest);
    body->steady_spin = seldom_limit(wv_add(spin, wv_sub(body->slow_spin, resisted)), fastest);
}
