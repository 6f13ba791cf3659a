/* Rows are linear, but bodies turn along arcs. This finds where the present velocities would really
 * take each rigid row in one substep, moves its bias by the difference, and solves again on the
 * same factor. Correcting velocities, not positions, is what keeps a swing's energy. */
#pragma once

#include "solver/direct/contact_levers.h"
#include "solver/direct/gyroscopic.h"
#include "solver/direct/passes.h"

SN_INLINE bool follows_arcs(sn_group_layout layout) { return !layout.soft && !layout.spins; }

/* Notes the correction that `values` call for, and returns its size as a speed. */
SN_INLINE wf find_correction(group_state *state, wv values, wv speed, wf inverse_h) {
    state->arc.change =
        wv_sub(wv_sub(wv_scale(wv_sub(values, state->values), inverse_h), speed), state->arc.known);
    return wv_largest(state->arc.change);
}

/* `elapsed` is the time from the last build to those poses. */
static const joint_pose *measure_block_joint(const block *self, block_joint *joint, bool trial,
                                             double elapsed) {
    const member *a = &self->members[joint->link->bodies[0]],
                 *b = &self->members[joint->link->bodies[1]];
    wv turned = wv_scale(wv_sub(b->v.angular, a->v.angular), splat(elapsed));
    measure_joint(&joint->layout, &joint->core.ends, &joint->rows.detail->axes,
                  trial ? &a->trial : &a->pose, trial ? &b->trial : &b->pose, &turned,
                  joint->measured);
    return joint->measured;
}

/* Errors are in units of their tolerance. */
static wf find_detailed_corrections(const block *self, block_joint *joint) {
    wf inverse_h = splat(self->tick->inverse_h), error = zero();
    const joint_pose *pose = measure_block_joint(self, joint, true, self->tick->h);
    lane_velocity across = link_speed(self, joint->link);
    if (has_rigid_point(joint))
        error = mul(find_correction(&joint->point, pose->gap, across.linear, inverse_h),
                    joint->per_tolerance);
    for (uint32_t g = 0; g < group_count(joint); g++) {
        sn_group_layout layout = joint->layout.groups[g];
        if (!follows_arcs(layout)) continue;
        group_state *state = &joint->states[g];
        wv values = group_values(layout, pose, &joint->rows.detail->axes);
        /* A hinge's tilt is compared in the world: frame A may have spun far in one substep. */
        if (is_hinge_lock(layout))
            values = wmat_project(joint->rows.groups[g].axes, wmat_apply(pose->basis, values));
        wv own = group_from_world(&joint->rows.groups[g], layout.rows,
                                  layout.angular ? across.angular : across.linear);
        wf size = find_correction(state, values, own, inverse_h);
        if (layout.type == SN_GROUP_LIMIT) {
            wf speed = add(own.x, state->arc.change.x);
            wf past =
                maximum(zero(), maximum(neg(add(speed, state->bias.x)), add(speed, state->bias.y)));
            size = pick(state->stop->held, absolute(state->arc.change.x), past);
            /* A bound that curves too sharply is left to projection, so the other rows still
             * follow. */
            wm tame = less(size, splat(WILD_ARCS * ARC_ANGLE * self->tick->inverse_h));
            size = only(tame, size);
            state->arc.change.y = state->arc.change.x = only(tame, state->arc.change.x);
        } else if (layout.type == SN_GROUP_MOTOR) {
            size = only(state->cap->held, size);
        }
        error = maximum(error, mul(size, layout.angular ? splat(self->tick->h / ARC_ANGLE)
                                                        : joint->per_tolerance));
    }
    return error;
}

static wf find_point_corrections(const block *self, block_contact *contact) {
    const wv bends[2] = {measure_bend(self, contact, 0), measure_bend(self, contact, 1)};
    wf error = zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        point_model *point = &contact->points[i];
        point->arc_change = sub(point_arc(contact, i, bends), point->arc);
        error = maximum(error, only(contact->stops[i].held, absolute(point->arc_change)));
    }
    return times(error, self->tick->h / MOST_ARC_LENGTH);
}

static void gear_poses(const block *self, const gear_rows *gear, bool trial,
                       const lane_pose *poses[GEAR_ENDS], wv turns[GEAR_ENDS], double elapsed) {
    for (uint32_t i = 0; i < gear->body_count; i++) {
        const member *body = &self->members[gear->bodies[i]];
        poses[i] = trial ? &body->trial : &body->pose;
        turns[i] = wv_scale(body->v.angular, splat(elapsed));
    }
}

static void move_to_trial(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (member *body = self->members + begin; body < self->members + end; body++) {
        body->trial = pose_after_twisting(&body->twisting, body->pose, body->v, self->tick->h);
        if (GENERAL && body->has_contacts)
            body->swing = swing_between(body->world_spindle, rotate(body->trial.q, body->spindle));
    }
}

static void find_joint_corrections(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    wf inverse_h = splat(self->tick->inverse_h);
    for (block_joint *joint = self->joints + begin; joint < self->joints + end; joint++) {
        if (!is_plain(joint)) {
            note_worst(at, find_detailed_corrections(self, joint));
            continue;
        }
        wv levers[2], gap;
        measure_anchors(&joint->core.ends, &self->members[joint->link->bodies[0]].trial,
                        &self->members[joint->link->bodies[1]].trial, levers, &gap);
        wf size =
            find_correction(&joint->point, gap, link_speed(self, joint->link).linear, inverse_h);
        note_worst(at, only(joint->present, mul(size, joint->per_tolerance)));
    }
}

static void find_gear_corrections(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_gear *gear = self->gears + begin; gear < self->gears + end; gear++) {
        const lane_pose *poses[GEAR_ENDS] = {0};
        wv turns[GEAR_ENDS];
        gear_poses(self, &gear->rows, true, poses, turns, self->tick->h);
        wf size = find_correction(
            &gear->state, vec(measure_gear(&gear->rows, poses, turns, false), zero(), zero()),
            gear->state.cap->speed, splat(self->tick->inverse_h));
        note_worst(at, quot(times(size, self->tick->h / ARC_ANGLE), gear->rows.scale));
    }
}

static void find_contact_corrections(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++)
        note_worst(at, find_point_corrections(at->self, at->self->listed.contacts[i]));
}

static void find_gyroscopic_corrections(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (const member *body = self->members + begin; body < self->members + end; body++) {
        if (!any(body->precesses)) continue;
        wv impulse = gyroscopic_error(body, tame_spin_of(body, body->v.angular), self->tick->h);
        note_worst(at, times(quot(wv_largest(impulse), wv_largest(body->moments)),
                             self->tick->h / ARC_ANGLE));
    }
}

static wf find_corrections(block *self) {
    pass at = {.self = self};
    over_joints(&at, find_joint_corrections);
    over_gears(&at, find_gear_corrections);
    over_near_contacts(&at, find_contact_corrections);
    over_members(&at, find_gyroscopic_corrections);
    return at.found.worst;
}

/* Lanes in `live` take their correction, and those in `back` take the last one back. */
SN_INLINE void correct(const pass *at, group_state *state) {
    wv step =
        wv_sub(wv_only(at->live, state->arc.change), wv_only(at->back, state->arc.last_change));
    state->bias = wv_add(state->bias, step);
    state->arc.known = wv_add(state->arc.known, step);
    state->arc.last_change = wv_pick(at->live, state->arc.change, state->arc.last_change);
}

static void correct_joints(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        if (has_rigid_point(joint)) correct(at, &joint->point);
        for (uint32_t g = 0; g < group_count(joint); g++)
            if (follows_arcs(joint->layout.groups[g])) correct(at, &joint->states[g]);
    }
}

static void correct_gears(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) correct(at, &at->self->gears[i].state);
}

static void correct_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++) {
        block_contact *contact = at->self->listed.contacts[index];
        for (uint32_t i = 0; i < contact->rows.count; i++) {
            point_model *point = &contact->points[i];
            wf step =
                sub(only(at->live, point->arc_change), only(at->back, point->last_arc_change));
            contact->stops[i].bias = add(contact->stops[i].bias, step);
            point->arc = add(point->arc, step);
            point->last_arc_change = pick(at->live, point->arc_change, point->last_arc_change);
        }
    }
}

static void correct_gyroscopic(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++)
        if (any(body->precesses))
            aim_gyroscopic(body, body->v.angular, at->live, at->self->tick->h);
}

/* How the iteration on the arcs stands in each lane. */
typedef struct {
    wm open; /* it has not given up */
    wf last_error;
} arc_search;

/* Corrects the biases of the lanes that are `due`, and returns those that changed. The iteration
 * diverges where a light body turns by a radian, so a correction that made things worse is taken
 * back, and none is made in the lanes that are on their `last` round. */
static wm follow_arcs(block *self, arc_search *search, wm due, wm last) {
    due = both(due, search->open);
    if (!any(due)) return due;
    over_moving(&(pass){.self = self}, move_to_trial);
    self->measured = true;
    wf error = find_corrections(self);
    wm damped = is_long(self) ? self->strained : no_lanes();
    wm large = both(due, less(pick(damped, one(), splat(FINE_ARCS)), error)),
       better = less(error, minimum(times(search->last_error, ARC_PROGRESS), splat(WILD_ARCS)));
    pass at = {.self = self,
               .live = but_not(both(large, better), last),
               .back = both(but_not(large, better), less(search->last_error, splat(1 / FAINT)))};
    wm sudden = both(due, less(splat(SUDDEN_ARCS), error));
    self->rough = either(self->rough, either(sudden, but_not(large, better)));
    wm done = either(at.back, both(both(due, damped), less(error, splat(SMALL_ARCS))));
    *search = (arc_search){but_not(search->open, done), pick(at.live, error, search->last_error)};
    if (!any(either(at.live, at.back))) return no_lanes();
    over_joints(&at, correct_joints);
    over_gears(&at, correct_gears);
    over_near_contacts(&at, correct_contacts);
    over_members(&at, correct_gyroscopic);
    return either(at.live, at.back);
}
