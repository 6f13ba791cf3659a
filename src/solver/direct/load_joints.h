/* Fills a batch's joints and gears from the model. */
#pragma once

#include "solver/direct/links.h"
#include "solver/direct/load_bodies.h"

/* `joints` are read only if the body is outside. */
static uint32_t place_of_end(block *self, uint32_t number, sn_joint_data *const joints[LANES],
                             uint32_t side) {
    if (number != SN_NONE) return self->pattern.place_of[number];
    uint32_t slots[LANES];
    EACH_LANE (lane) slots[lane] = joints[lane]->bodies[side];
    return add_outside(self, slots);
}

static void pin_joint(const block *self, block_joint *joint) {
    const link *joined = joint->link;
    int side = pinned_side(joint);
    joint->pin.parent = joined->bodies[!side];
    joint->pin.lever = &joined->levers[side];
    joint->pin.parent_lever = &joined->levers[!side];
    joint->pin.coupling = joined->has_rows[SN_ANGULAR] ? &joined->gains[SN_ANGULAR] : NULL;
    self->matrix.nodes[joined->bodies[side]].pin = &joint->pin;
}

/* Hands out the joint's links and groups, which has to be done in order. */
static void link_joint(block *self, spare_parts *spare, uint32_t index) {
    block_joint *joint = &self->joints[index];
    const uint32_t *words = self->pattern.joints + (size_t)SN_JOINT_WORDS * index;
    sn_joint_lay_out(sn_kind_in(words), &joint->layout);
    if (words[0] == SN_NONE || words[1] == SN_NONE) joints_at(self, index, joint->data);
    uint32_t bodies[2];
    for (uint32_t side = 0; side < 2; side++)
        bodies[side] = place_of_end(self, words[side], joint->data, side);
    joint->pinned = self->pattern.pins[place_of_joint(self, index)] == index;
    link *joined = joint->link = add_link(self, bodies, joint->core.levers, joint->pinned);
    joined->has_rows[SN_LINEAR] = has_free_point(joint);
    joined->even = has_free_point(joint) && has_rigid_point(joint);
    for (uint32_t g = 0; g < group_count(joint); g++) {
        joined->has_rows[joint->layout.groups[g].angular] = true;
        joined->even &= joint->layout.groups[g].angular;
    }
    if (joint->pinned) pin_joint(self, joint);
    joint->sway = joint->layout.distance ? spare->sways++ : NULL;
    if (joint->sway) {
        joint->sway->link = add_link(self, bodies, joint->sway->arms, false);
        joint->sway->link->has_rows[SN_LINEAR] = true;
    }
    joint->in_loop = self->pattern.in_loop[index];
    joint->rows = (joint_rows){&joint->layout, &joint->core, spare->details, spare->groups};
    joint->states = spare->states;
    spare->groups += group_count(joint);
    spare->states += group_count(joint);
    for (uint32_t g = 0; g < group_count(joint); g++) {
        uint8_t type = joint->layout.groups[g].type;
        joint->states[g].stop = type == SN_GROUP_LIMIT ? &self->stops[self->stop_count++] : NULL;
        joint->states[g].cap = type < SN_GROUP_LIMIT ? &self->caps[self->cap_count++] : NULL;
    }
    joint->measured = joint->layout.plain ? NULL : spare->poses++;
    spare->details += !joint->layout.plain;

    self->looped |= joint->in_loop;
    self->hinged |= joint->layout.hinged;

    self->open |= is_open(joined) || joint->sway;
}

static void init_groups(const block *self, block_joint *joint, const wf mobility[2]) {
    wf lock_gain = joint->in_loop
                       ? clamp(times(mul(self->mass, mobility[SN_LINEAR]), LOOP_MASS_GAIN),
                               splat(LOOP_GAIN), splat(MOST_LOOP_GAIN))
                       : splat(TREE_GAIN);
    if (has_free_point(joint)) init_lock(&joint->point, mobility[SN_LINEAR], lock_gain);
    for (uint32_t g = 0; g < group_count(joint); g++) {
        sn_group_layout layout = joint->layout.groups[g];
        group_state *state = &joint->states[g];
        state->at_upper = no_lanes();
        wf own = mobility[layout.angular], mass = inverse(own);
        if (layout.type == SN_GROUP_LOCK) {
            init_lock(state, own, lock_gain);
        } else if (layout.type == SN_GROUP_LIMIT) {
            init_stop(state->stop, mass, times(mass, LEAST_LIMIT_GAIN), times(mass, LIMIT_GAIN),
                      layout.soft);
        } else {
            init_cap(state->cap, layout.rows, own, false);
            state->held = no_lanes();
            if (layout.soft) state->cap->compliance = &joint->rows.groups[g].compliance;
            if (layout.curved) state->cap->curve = &joint->rows.groups[g];
        }
    }
}

static void weigh_joint(const block *self, block_joint *joint, bool weld) {
    const link *joined = joint->link;
    wv levers[2] = {joint->core.ends.anchors[0], joint->core.ends.anchors[1]};
    if (!joint->layout.point && !joint->sway) {
        wv reaching = wv_add(joint->core.ends.offset,
                             rotate(self->members[joined->bodies[1]].pose.q, levers[1]));
        levers[0] = in_principal_axes(self, joined->bodies[0], reaching);
    }
    wf mobility[2], leverage[2], inverse_mass = zero();
    rough_mobility(self, joined, levers, mobility, leverage);
    for (int side = 0; side < 2; side++) {
        const member *body = &self->members[joined->bodies[side]];
        joint->reach[side] = length(levers[side]);
        joint->leverage[side] =
            quot(times(leverage[side], self->tick->h), not_tiny(joint->reach[side]));
        if (is_plain(joint)) continue;
        joint->bend_leverage[side] = zero();
        if (joined->bodies[side] >= self->size) continue;
        inverse_mass = add(inverse_mass, body->inverse_mass);
        if (!weld)
            joint->bend_leverage[side] =
                times(joint->layout.hinged ? quot(splat(6), wv_sum(body->moments))
                                           : wv_sum(body->inverse_moments),
                      self->tick->h);
    }
    joint->per_tolerance =
        quot(splat(self->tick->h), clamp(times(add(joint->reach[0], joint->reach[1]), ARC_SHARE),
                                         splat(LEAST_ARC_LENGTH), splat(MOST_ARC_LENGTH)));
    joint->first_pull = zero();
    joint->pin_impulse = wv_zero();
    if (is_open(joined)) init_groups(self, joint, mobility);
    if (!GENERAL || !joint->sway) return;
    joint->sway->reduced_mass = inverse(inverse_mass);

    joint->sway->mass = zero();
}

static void load_joints(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    sn_model *model = self->direct->sweep->model;
    const uint32_t ahead = 2;
    for (uint32_t index = begin, fetched = begin; index < end; index++) {
        for (; fetched < end && fetched <= index + ahead; fetched++) {
            sn_joint_data **data = self->joints[fetched].data;
            joints_at(self, fetched, data);
            EACH_LANE (lane) sn_prefetch_all(data[lane], offsetof(sn_joint_data, softness));
        }
        block_joint *joint = &self->joints[index];
        joint_core *core = &joint->core;
        load_joint(&joint->rows, model, joint->data);
        load_joint_offset(model, (const sn_joint_data *const *)joint->data, &core->ends);
        begin_joint(&joint->rows, model, joint->data, self->tick);
        const uint32_t *ends = joint->link->bodies;
        if (has_locks(self, joint->link) && joint->layout.point)
            accept_locked_gap(model, joint->data, &self->members[ends[0]].pose,
                              &self->members[ends[1]].pose, &core->ends);
        joint->present = present_at(self, place_of_joint(self, index));
        wv *blanked[] = {&core->ends.anchors[0], &core->ends.anchors[1], &core->ends.offset,
                         &core->impulse};
        for (size_t i = 0; i < SN_COUNT(blanked); i++)
            *blanked[i] = wv_only(joint->present, *blanked[i]);
        weigh_joint(
            self, joint,
            sn_kind_is_weld(sn_kind_in(self->pattern.joints + (size_t)SN_JOINT_WORDS * index)));
    }
}

static void load_block_gear(block *self, uint32_t index) {
    const sn_sweep *sweep = self->direct->sweep;
    block_gear *gear = &self->gears[index];
    const uint32_t *words = self->pattern.gears + (size_t)SN_GEAR_WORDS * index;
    EACH_LANE (lane)
        gear->data[lane] =
            &sweep->model->gears.data
                 [sweep->plan->gears.data[self->sources[lane].block->parts.gears.first + index]];
    uint32_t ends[GEAR_ENDS] = {0};
    for (uint32_t end = 0; end < 2 * sn_gear_terms(gear->data[0]); end++) {
        sn_joint_data *joints[LANES];
        EACH_LANE (lane)
            joints[lane] = &sweep->model->joints.data[gear->data[lane]->joints[end / 2]];
        ends[end] = place_of_end(self, words[end], joints, end % 2);
    }
    load_gear(&gear->rows, sweep->model, gear->data, ends, self->tick);
    gear->state.cap = &self->caps[self->cap_count++];
}

/* Needs the Jacobian. */
static void weigh_gear(const block *self, block_gear *gear) {
    wf mobility = splat(1e-30);
    for (uint32_t i = 0; i < gear->rows.body_count; i++) {
        body_mobility body = free_mobility_of(self, gear->rows.bodies[i]);
        lane_velocity row = gear->rows.jacobian[i];
        mobility =
            add(mobility, row_speed(row, (lane_velocity){wv_scale(row.linear, body.linear),
                                                         ws_apply(body.angular, row.angular)}));
    }
    init_cap(gear->state.cap, 1, mobility, false);
}
