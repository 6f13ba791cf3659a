/* A block's joints in a solve: how they start, what they push with, and what is kept. */
#pragma once

#include "solver/direct/caps.h"
#include "solver/direct/play.h"
#include "solver/direct/predictor.h"
#include "solver/direct/stops.h"

SN_INLINE bool takes_part(const block *self, sn_group_layout layout) {
    if (self->purpose == ALIGNING) return is_rigid_lock(layout);
    return self->purpose != PROJECTING || !layout.soft;
}

/* A motor that is below its cap holds its joint, so a projection avoids moving it. */
SN_INLINE bool acts_as_lock(const block *self, sn_group_layout layout) {
    return layout.type == SN_GROUP_LOCK ||
           (layout.type == SN_GROUP_MOTOR && self->purpose == PROJECTING);
}

SN_INLINE void lock_motor(group_state *state, uint32_t rows) {

    switch_off(state->cap);
    state->bias = wv_zero();
    state->gain = state->cap->gain = ws_diagonal(
        only_rows(wv_all(only(state->held, times(state->cap->mass, PROJECTED_MOTOR_GAIN))), rows));
}

SN_INLINE bool point_takes_part(const block *self, const block_joint *joint) {
    return has_rigid_point(joint) || (joint->layout.point && !is_rigid_only(self));
}

SN_INLINE wv lock_impulse(const group_state *state, wv speed, uint32_t rows) {
    return only_rows(wv_neg(rows_apply(ws_full(state->gain), wv_add(speed, state->bias), rows)),
                     rows);
}

/* A limit is a stop on whichever side it is nearer to. This turns to and from that stop's sense. */
SN_INLINE wf on_side(const group_state *state, wf x) { return pick(state->at_upper, neg(x), x); }

/* A limit that holds stays on its side. */
SN_INLINE void aim_limit(group_state *state, wf speed, wm held) {
    state->at_upper = pick_mask(held, state->at_upper,
                                less(neg(add(speed, state->bias.y)), add(speed, state->bias.x)));
    state->stop->speed = on_side(state, speed);
    state->stop->bias = pick(state->at_upper, neg(state->bias.y), state->bias.x);
}

SN_INLINE wv group_speed(const block_joint *joint, uint32_t g, const lane_velocity *speed) {
    sn_group_layout layout = joint->layout.groups[g];
    return group_from_world(&joint->rows.groups[g], layout.rows,
                            layout.angular ? speed->angular : speed->linear);
}

/* After the move, springs and motors keep their bias: it is their force, and no correction. */
SN_INLINE void start_group(const block *self, group_state *state, bool rigid, wv bias,
                           wv relax_bias, wv last) {
    if (self->purpose == MOVING) state->moving_bias = bias;
    state->bias = !has_moved(self) ? bias : rigid ? relax_bias : state->moving_bias;
    state->spent = has_moved(self) ? last : wv_zero();
    if (GENERAL) state->usual = dot(last, last);
    state->arc.known = state->arc.last_change = wv_zero();
}

SN_INLINE void start_joint(const block *self, block_joint *joint) {
    start_group(self, &joint->point, has_rigid_point(joint), joint->core.bias, wv_zero(),
                joint->core.impulse);
    for (uint32_t g = 0; g < group_count(joint); g++) {
        sn_group_layout layout = joint->layout.groups[g];
        const row_group *group = &joint->rows.groups[g];
        start_group(self, &joint->states[g], layout.type >= SN_GROUP_LIMIT && !layout.soft,
                    group->bias, group->relax_bias, group->impulse);
        if (is_rigid_lock(layout)) joint->states[g].arc.known = group->relax_bias;
    }
    if (self->purpose == MOVING) predict_joint(self, joint);
    if (!GENERAL || !joint->sway) return;
    group_state *state = &joint->sway->state;
    state->spent = has_moved(self) ? joint->sway->impulse : wv_zero();
    state->bias = self->purpose == PROJECTING ? wv_zero() : state->moving_bias;
}

SN_INLINE void guess_limit(const block *self, const row_group *group, group_state *state,
                           wf speed) {
    stop *row = state->stop;
    aim_limit(state, speed, no_lanes());
    wf last = maximum(on_side(state, group->impulse.x), zero());
    guess_stop(row, last, splat(-SLACK));
    row->anchor = row->soft || self->purpose == PROJECTING ? zero() : last;
    row->gain = row->soft ? inverse(add(group->compliance.diagonal.x, inverse(row->most_gain)))
                          : gain_for_load(row, last);
}

static void guess_groups(const block *self, block_joint *joint) {
    lane_velocity speed = link_speed(self, joint->link);
    if (joint->layout.soft_point)
        joint->point.gain = is_rigid_only(self) ? ws_zero()
                                                : gain_with(&joint->rows.detail->point_compliance,
                                                            joint->point.give);
    for (uint32_t g = 0; g < group_count(joint); g++) {
        sn_group_layout layout = joint->layout.groups[g];
        const row_group *group = &joint->rows.groups[g];
        group_state *state = &joint->states[g];
        bool on = takes_part(self, layout);
        if (layout.type == SN_GROUP_LOCK) {
            if (layout.soft)
                state->gain = on ? gain_with(&group->compliance, state->give) : ws_zero();
        } else if (layout.type == SN_GROUP_LIMIT) {
            if (!on) state->bias = vec(splat(HUGE_VALUE), splat(-HUGE_VALUE), zero());
            guess_limit(self, group, state, group_speed(joint, g, &speed).x);
        } else if (acts_as_lock(self, layout)) {
            lock_motor(state, layout.rows);
        } else if (on) {
            state->cap->speed = group_speed(joint, g, &speed);
            state->cap->bias = state->bias;
            state->cap->cap = group->cap;
            state->cap->push_cap = group->push_cap;
            WITH_ROWS(layout.rows, guess_cap, self, state->cap, group->impulse);
        } else {
            switch_off(state->cap);
        }
    }
}

static void guess_joints(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        start_joint(at->self, joint);
        if (is_crooked(at->self)) loosen_joint(at->self, joint);
        if (is_open(joint->link)) guess_groups(at->self, joint);
    }
}

/* The biases may have been moved along the arcs since the last round. */
SN_INLINE wv group_model(const block *self, const block_joint *joint, uint32_t g,
                         const lane_velocity *speed) {
    sn_group_layout layout = joint->layout.groups[g];
    group_state *state = &joint->states[g];
    if (acts_as_lock(self, layout))
        return WITH_ROWS(layout.rows, lock_impulse, state, group_speed(joint, g, speed));
    if (layout.type == SN_GROUP_LIMIT) {
        aim_limit(state, on_side(state, state->stop->speed), state->stop->held);
        return vec(on_side(state, stop_model(state->stop, zero())), zero(), zero());
    }
    state->cap->bias = state->bias;
    return WITH_ROWS(layout.rows, cap_model, state->cap, zero());
}

SN_INLINE void set_wrench(link *joined, wv force, wv torque) {
    joined->force = force;
    for (int side = 0; side < 2; side++)
        joined->torques[side] = joined->has_rows[SN_LINEAR]
                                    ? wv_add(torque, cross(joined->levers[side], force))
                                    : torque;
}

SN_INLINE wv sway_impulse(const block *self, const sway *mass) {
    return lock_impulse(&mass->state, link_speed(self, mass->link).linear, 7);
}

/* Finds what the models give at the present speeds. */
static void push_joints(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_joint *joint = self->joints + begin; joint < self->joints + end; joint++) {
        if (!is_open(joint->link)) continue;
        lane_velocity speed = link_speed(self, joint->link);
        wv sums[2] = {wv_zero(), wv_zero()};
        if (has_free_point(joint) && point_takes_part(self, joint))
            sums[SN_LINEAR] =
                wv_sub(lock_impulse(&joint->point, speed.linear, 7), joint->point.spent);
        for (uint32_t g = 0; g < group_count(joint); g++) {
            sn_group_layout layout = joint->layout.groups[g];
            if (!takes_part(self, layout)) continue;
            wv impulse = wv_sub(group_model(self, joint, g, &speed), joint->states[g].spent);
            sums[layout.angular] = wv_add(
                sums[layout.angular], group_to_world(&joint->rows.groups[g], layout.rows, impulse));
        }
        set_wrench(joint->link, sums[SN_LINEAR], sums[SN_ANGULAR]);
        if (joint->sway)
            set_wrench(joint->sway->link,
                       wv_sub(sway_impulse(self, joint->sway), joint->sway->state.spent),
                       wv_zero());
    }
}

/* Finds what the bodies' steps add to the speeds of the rows with bounds, which come first. */
static void step_joints(pass *at, uint32_t begin, uint32_t end) {
    for (const block_joint *joint = at->self->joints + begin; joint < at->self->joints + end;
         joint++) {
        if (!group_count(joint) || joint->layout.groups[0].type == SN_GROUP_LOCK) continue;
        lane_velocity step = link_step(at->self, joint->link);
        for (uint32_t g = 0;
             g < group_count(joint) && joint->layout.groups[g].type != SN_GROUP_LOCK; g++) {
            const group_state *state = &joint->states[g];
            if (joint->layout.groups[g].type == SN_GROUP_LIMIT)
                state->stop->step = on_side(state, group_speed(joint, g, &step).x);
            else
                state->cap->step = group_speed(joint, g, &step);
        }
    }
}

/* What is kept is inside its bounds, which a round may miss. */
SN_INLINE wv kept_impulse(const block *self, const block_joint *joint, uint32_t g,
                          const lane_velocity *speed) {
    sn_group_layout layout = joint->layout.groups[g];
    const group_state *state = &joint->states[g];
    const row_group *group = &joint->rows.groups[g];
    if (layout.type == SN_GROUP_LOCK) return group_model(self, joint, g, speed);
    if (layout.type == SN_GROUP_LIMIT)
        return vec(on_side(state, maximum(state->stop->impulse, zero())), zero(), zero());
    wv impulse = seldom_limit(state->cap->impulse, group->full_cap);
    impulse.x = minimum(impulse.x, mul(group->full_cap, group->may_push));
    return impulse;
}

/* Makes the impulses of the `live` lanes the rows' own. */
static void keep_joint_impulses(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_joint *joint = self->joints + begin; joint < self->joints + end; joint++) {
        joint_core *core = &joint->core;
        if (!GENERAL || joint->pinned)
            core->impulse =
                wv_pick(at->live, wv_add(joint->point.spent, joint->pin_impulse), core->impulse);
        if (!is_open(joint->link)) continue;
        lane_velocity speed = link_speed(self, joint->link);
        if (has_free_point(joint) && point_takes_part(self, joint))
            core->impulse =
                wv_pick(at->live, lock_impulse(&joint->point, speed.linear, 7), core->impulse);
        if (joint->sway)
            joint->sway->impulse =
                wv_pick(at->live, sway_impulse(self, joint->sway), joint->sway->impulse);
        for (uint32_t g = 0; g < group_count(joint); g++) {
            if (!takes_part(self, joint->layout.groups[g])) continue;
            group_state *state = &joint->states[g];
            joint->rows.groups[g].impulse = wv_pick(at->live, kept_impulse(self, joint, g, &speed),
                                                    joint->rows.groups[g].impulse);
            if (state->cap) state->held = pick_mask(at->live, state->cap->held, state->held);
        }
    }
}
