/* Gives the rows their biases and first models, for a substep's first solve and for relaxing. */
#pragma once

#include "solver/direct/contact_aims.h"
#include "solver/direct/foresight.h"

SN_INLINE void start_group(group_state *state, wv *impulse, wv bias) {
    state->usual = dot(*impulse, *impulse);
    state->bias = bias;
    *impulse = state->curvature = wv_zero();
}

/* The first solve is taken whole, so it must not pull a row back to a bound that it is far from. */
SN_INLINE void start_link(pass *at, const link *joined) {
    for (const bounded_group *bounded = joined->bounded;
         bounded < joined->bounded + joined->bounded_count; bounded++) {
        const group_state *state = bounded->state;
        if (bounded->layout.type != SN_GROUP_LIMIT || bounded->layout.soft) continue;
        wf room = pick(state->at_upper, neg(add(state->speed.x, state->bias.y)),
                       add(state->speed.x, state->bias.x));
        wm far = both(state->held, less(splat(NEAR_SPEED), room));
        if (!any(far)) continue;
        model_limit(bounded, far, no_lanes(), no_lanes());
        note_stale(at, far);
    }
    aim_link(joined);
}

static void start_joints(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        start_group(&joint->point, &joint->core.impulse, joint->core.bias);
        for (uint32_t g = 0; g < group_count(joint); g++) {
            row_group *group = &joint->rows.groups[g];
            group_state *state = &joint->link->states[g];
            start_group(state, &group->impulse, group->bias);
            if (is_rigid_lock(joint->layout.groups[g])) state->curvature = group->relax_bias;
        }
        if (!is_plain(joint)) start_link(at, joint->link);
        if (GENERAL && joint->sway) aim_link(joint->sway);
        foresee_joint(at->self, joint);
    }
}

static void start_gears(pass *at, uint32_t begin, uint32_t end) {
    for (block_gear *gear = at->self->gears + begin; gear < at->self->gears + end; gear++) {
        start_group(&gear->state, &gear->group.impulse, vec(gear->rows.bias, zero(), zero()));
        aim_group(gear_layout, &gear->state);
    }
}

static void start_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        bias_contact(at->self, contact, false);
        land_contact(at, contact);
        for (const link *joined = contact->links; joined <= friction_of(contact); joined++)
            start_link(at, joined);
        foresee_contact(at->self, contact);
        scale_sliding_friction(contact, inverse(contact->load_growth));
    }
}

/* Call when gravity, forces and damping have acted. */
static void start_rows(block *self) {
    pass at = {.self = self};
    over_joints(&at, start_joints);
    over_gears(&at, start_gears);
    over_contacts(&at, start_contacts);
    if (GENERAL && self->hinged) over_members(&at, foresee_wheels);
}

/* Models groups for the rows as just built. */
static void renew_groups(const block *self, const bounded_group *groups, uint32_t count,
                         bool first) {
    for (const bounded_group *bounded = groups; bounded < groups + count; bounded++) {
        if (bounded->layout.type != SN_GROUP_LIMIT) {
            foresee_cap(self, bounded);
            continue;
        }
        /* A row may be left pulling by less than the slack. */
        wf impulse = bounded->group->impulse.x;
        wm at_upper = first ? less(impulse, zero()) : bounded->state->at_upper;
        model_limit(bounded, all_lanes(), less(zero(), pick(at_upper, neg(impulse), impulse)),
                    at_upper);
    }
}

static void renew_joint(const block *self, block_joint *joint, bool first) {
    if (joint->layout.soft_point)
        joint->point.gain = ws_inverse(
            ws_add_identity(joint->rows.detail->point_compliance, joint->point.softness));
    for (uint32_t g = 0; joint->layout.soft && g < group_count(joint); g++) {
        group_state *state = &joint->link->states[g];
        set_full_gain(joint->layout.groups[g], &joint->rows.groups[g], state);
        if (joint->layout.groups[g].type == SN_GROUP_LOCK) state->gain = state->full_gain;
    }
    renew_groups(self, joint->link->bounded, joint->link->bounded_count, first);
}

static void renew_contact(const block *self, block_contact *contact, bool first) {
    soften_contact(self, contact, zero(), all_lanes());
    contact->unrelaxed_load = set_friction_caps(contact, all_lanes(), 1);
    renew_groups(self, contact->links->bounded, bounded_groups_of(contact), first);
}

static void relax_joints(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        if (!joint->layout.soft_point) joint->point.bias = wv_zero();
        if (is_plain(joint)) continue;
        renew_joint(at->self, joint, false);
        for (uint32_t g = 0; g < group_count(joint); g++) {
            group_state *state = &joint->link->states[g];
            sn_group_layout layout = joint->layout.groups[g];
            bool rigid = layout.type >= SN_GROUP_LIMIT && !layout.soft;
            state->bias =
                rigid ? joint->rows.groups[g].relax_bias : wv_sub(state->bias, state->curvature);
        }
        aim_link(joint->link);
        if (joint->sway) aim_link(joint->sway);
    }
}

static void relax_gears(pass *at, uint32_t begin, uint32_t end) {
    for (block_gear *gear = at->self->gears + begin; gear < at->self->gears + end; gear++) {
        renew_groups(at->self, gear->bounded, 1, false);
        gear->state.bias.x = gear->rows.relax_bias;
        aim_group(gear_layout, &gear->state);
    }
}

static void relax_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        renew_contact(at->self, contact, false);
        scale_sliding_friction(contact, contact->load_growth);
        bias_contact(at->self, contact, true);
        for (const link *joined = contact->links; joined <= friction_of(contact); joined++)
            aim_link(joined);
    }
}

/* Call when the rows have been built at the new poses. */
static void relax_rows(block *self) {
    pass at = {.self = self};
    over_joints(&at, relax_joints);
    over_gears(&at, relax_gears);
    over_contacts(&at, relax_contacts);
}
