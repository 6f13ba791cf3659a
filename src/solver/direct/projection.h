/* When a light body turns by a radian in a substep, corrections on the old rows stop converging and
 * leave an error. This moves the poses back onto the rows as rebuilt, which is a true Newton step.
 * It is kept for such moments, because moving poses alone slowly drains a sling. */
#pragma once

#include "solver/direct/build.h"

/* Turns each body's `change` into the move that undoes `share` of every rigid error. Whatever else
 * is held stays as it is. */
static void find_projection(block *self, wf share) {
    const sn_correction *correction = &self->tick->direct;
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        link *joined = joint->link;
        lane_velocity push = {wv_zero(), wv_zero()};
        wv error = joint->layout.soft_point
                       ? wv_zero()
                       : wv_scale(joint->core.bias, times(share, 1 / correction->rate));
        if (joined->point)
            push.linear = wv_neg(ws_apply(joint->point.gain, error));
        else if (joint->layout.point)
            joint->point.bias = wv_sub(error, link_speed(self, joined).linear);
        for (uint32_t g = 0; g < joined->group_count; g++) {
            sn_group_layout layout = joined->layouts[g];
            const row_group *group = &joined->groups[g];
            if (layout.type < SN_GROUP_LIMIT || layout.soft) continue;
            if (layout.type == SN_GROUP_LOCK)
                error = wv_scale(wv_sub(group->bias, group->relax_bias),
                                 times(share, 1 / correction->rate));
            else
                error = vec(mul(add(minimum(group->bias.x, zero()), maximum(group->bias.y, zero())),
                                times(share, 1 / correction->limit_rate)),
                            zero(), zero());
            wv part = group_to_world(group, layout.rows, ws_apply(joined->states[g].gain, error));
            if (layout.angular)
                push.angular = wv_sub(push.angular, part);
            else
                push.linear = wv_sub(push.linear, part);
        }
        give_bodies(self, joined, push);
    }
    substitute(self);
}

/* A limit that has been passed must be in the matrix to be pushed on. */
static void hold_passed_limits(block *self, wm lanes) {
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        for (uint32_t g = 0; g < group_count(joint); g++) {
            bounded_group limit = {&joint->rows.groups[g], &joint->link->states[g],
                                   joint->layout.groups[g], 0};
            if (limit.layout.type != SN_GROUP_LIMIT || limit.layout.soft) continue;
            wm over = less(zero(), limit.group->bias.y);
            model_limit(&limit, both(lanes, either(over, less(limit.group->bias.x, zero()))),
                        all_lanes(), over);
        }
    }
}

static void take_poses(block *self, wm lanes) {
    for (member *body = self->members; body < self->members + self->size; body++) {
        lane_pose old = body->pose;
        body->pose = (lane_pose){
            wv_pick(lanes, body->trial.moved, old.moved),
            {wv_pick(lanes, body->trial.q.v, old.q.v), pick(lanes, body->trial.q.w, old.q.w)}};
        body->trial = old;
    }
    build_block(self, 0);
}

/* Takes away the error that has grown beyond `old_error`, what the block had before it moved. */
static void project_block(block *self, wf old_error) {
    const int most_steps = 3;
    wm live = all_lanes();
    for (int step = 0; step < most_steps; step++) {
        wf error = self->error;
        live = both(live, less(plus(one(), old_error, splat(1.1)), error));
        if (!any(live)) return;
        hold_passed_limits(self, live);
        self->stale = either(self->stale, live);
        factor_block(self);
        find_projection(self, sub(one(), quot(old_error, maximum(error, one()))));
        for (uint32_t i = 0; i < contact_count(self); i++)
            for (uint32_t point = 0; point < self->contacts[i].rows.count; point++)
                find_steps(self, &self->contacts[i].links[point]);
        for (member *body = self->members; body < self->members + self->size; body++) {
            body->trial = pose_after(body->pose, body->change, one());
            body->change = (lane_velocity){wv_zero(), wv_zero()};
        }
        take_poses(self, live);
        wm worse = but_not(live, less(self->error, error));
        if (any(worse)) take_poses(self, worse);
        live = but_not(live, worse);
        for (block_contact *contact = self->contacts;
             contact < self->contacts + contact_count(self); contact++)
            for (uint32_t i = 0; i < contact->rows.count; i++)
                contact->rows.separations[i] =
                    add(contact->rows.separations[i], only(live, contact->links[i].states->step.x));
    }
}
