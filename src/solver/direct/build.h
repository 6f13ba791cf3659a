/* Builds a block's rows at its present poses. Building again at the same poses changes nothing. */
#pragma once

#include "solver/direct/arcs.h"
#include "solver/direct/play.h"

/* Only the small errors of locks are corrected by a bias, and only the smallest in a loop, where
 * errors that disagree meet in a stress. At a limit, the speed would stay. The rest is left to
 * projection.h. */
SN_INLINE sn_correction correction_for(const pass *at, bool in_loop) {
    double rate = at->self->tick->direct.rate;
    return at->correction ? *at->correction
                          : (sn_correction){
                                rate, rate * (in_loop ? BIASED_LOOP_LENGTH : NOTABLE_LENGTH), 0, 0};
}

/* An ellipse with semi-axes a and b curves by 1 / (a^2 b^2 |(y / a^2, z / b^2)|^3) at (y, z). */
static wf rim_curvature(const joint_pose *pose, const wf ellipse[4]) {
    wf y = pose->values[SN_SWING_Y], z = pose->values[SN_SWING_Z];
    wf per_y = pick(less(y, zero()), ellipse[0], ellipse[1]),
       per_z = pick(less(z, zero()), ellipse[2], ellipse[3]);
    wf gy = mul(y, per_y), gz = mul(z, per_z);
    wf reach = quot(plus(mul(gy, y), gz, z), not_tiny(plus(square(gy), gz, gz)));
    return minimum(mul(mul(per_y, per_z), mul(reach, root(reach))), splat(SHARPEST_RIM));
}

static void build_detailed_joint(pass *at, block_joint *joint) {
    const block *self = at->self;
    const link *joined = joint->link;
    joint_detail *detail = joint->rows.detail;
    const joint_pose *pose =
        self->measured ? joint->measured : measure_block_joint(self, joint, false, at->elapsed);
    sn_correction correction = correction_for(at, joint->in_loop);
    build_joint(&joint->rows, pose, &self->members[joined->bodies[0]].v.angular, self->tick,
                &correction);
    if (joint->layout.soft && has_locks(self, joined)) {
        body_mobility bodies[2];
        pair_locks locks;
        weigh_locked_link(self, joined, bodies, &locks);
        soften_joint(&joint->rows, bodies, &locks);
    } else if (joint->layout.soft) {
        body_mobility bodies[2] = {free_mobility_of(self, joined->bodies[0]),
                                   free_mobility_of(self, joined->bodies[1])};
        soften_joint(&joint->rows, bodies, NULL);
    }
    if (joint->layout.ellipse) joint->rim_curvature = rim_curvature(pose, detail->axes.ellipse);
    joint->point.values = pose->gap;
    for (uint32_t g = 0; g < group_count(joint); g++)
        if (follows_arcs(joint->layout.groups[g]))
            joint->states[g].values = group_values(joint->layout.groups[g], pose, &detail->axes);
    if (joint->sway) {
        joint->sway->arms[0] = pose->levers[0];
        joint->sway->arms[1] = pose->levers[1];
        joint->sway->line = pose->axes[SN_LENGTH];
    }
    joint->error = detail->errors[SN_LINEAR];
    note_worst(
        at, times(beyond_play(self, joint, true, detail->errors[SN_ANGULAR]), 1 / NOTABLE_ANGLE));
}

static void build_members(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        body->axes = wq_matrix(body->pose.q);
        body->inertia = ws_from_axes(body->axes, body->moments);
        if (!GENERAL || !body->has_contacts) continue;
        wv spindle = wmat_apply(body->axes, body->spindle);
        if (at->self->built) body->swing = swing_between(body->world_spindle, spindle);
        body->world_spindle = spindle;
    }
}

static void build_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        if (at->self->built) {
            turn_levers(at->self, contact, at->elapsed);
        } else {
            start_levers(at->self, contact);
            find_reaches(at->self, contact, all_lanes());
        }
        find_arms(contact);
    }
}

static void build_joints(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_joint *joint = self->joints + begin; joint < self->joints + end; joint++) {
        const uint32_t *ends = joint->link->bodies;
        sn_correction correction = correction_for(at, joint->in_loop);
        if (is_plain(joint))
            joint->error = root(build_plain_joint(&joint->core, &self->members[ends[0]].pose,
                                                  &self->members[ends[1]].pose, &correction,
                                                  &joint->point.values));
        else
            build_detailed_joint(at, joint);
        note_worst(at, only(joint->present, times(beyond_play(self, joint, false, joint->error),
                                                  1 / NOTABLE_LENGTH)));
    }
}

static void build_gears(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_gear *gear = self->gears + begin; gear < self->gears + end; gear++) {
        const lane_pose *poses[GEAR_ENDS] = {0};
        wv turns[GEAR_ENDS];
        gear_poses(self, &gear->rows, false, poses, turns, at->elapsed);
        sn_correction correction = correction_for(at, false);
        build_gear(&gear->rows, poses, turns, at->elapsed > 0, self->tick, &correction);
        gear->state.values = vec(gear->rows.error, zero(), zero());
        wf error = pick(gear->rows.slackens, gear->rows.error, absolute(gear->rows.error));
        note_worst(at, quot(error, times(gear->rows.scale, NOTABLE_ANGLE)));
    }
}

/* `elapsed` is the time since the last build. */
static void build_block(block *self, double elapsed) {
    pass at = {.self = self, .elapsed = elapsed};
    over_members(&at, build_members);
    over_contacts(&at, build_contacts);
    over_joints(&at, build_joints);
    over_gears(&at, build_gears);
    self->error = at.found.worst;
    self->built = true;
    self->measured = false;
}
