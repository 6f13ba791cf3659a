/* Starts a substep from the arcs that the present spins would follow. That saves corrections (see
 * arcs.h), and keeps the first solve from putting limits and frictions into states that they
 * must leave again. */
#pragma once

#include "solver/direct/arcs.h"

/* A point that keeps its spin falls inwards by half its centripetal acceleration. */
SN_INLINE void predict_point(block_joint *joint, wv a, wv b, double h) {
    wv inwards = wv_sub(cross(b, cross(b, joint->core.levers[1])),
                        cross(a, cross(a, joint->core.levers[0])));
    wm slow =
        less(maximum(dot(a, a), dot(b, b)), splat(PREDICTED_SWING * PREDICTED_SWING / (h * h)));
    joint->point.arc.known = wv_scale(inwards, only(slow, splat(0.5 * h)));
    joint->point.bias = wv_add(joint->point.bias, joint->point.arc.known);
}

/* A body that turns by t about one of its axes in a substep, and spins at w across it, tilts that
 * axis at the rate w (e^it - 1) / it, where i is a quarter turn about the axis. So to go on tilting
 * at the rate w, its spin across must fall short of w by about w (it / 2 + t^2 / 12). */
SN_INLINE wv spin_lag(wv spin, wv axis, double h) {
    wf along = dot(spin, axis), turn = times(along, h);
    wv across = wv_minus(spin, axis, along);
    wv lag = wv_plus(wv_scale(cross(axis, across), times(turn, 0.5)), across,
                     times(square(turn), 1.0 / 12));
    return wv_only(
        both(less(absolute(turn), splat(PREDICTED_SPIN)),
             less(dot(across, across), splat(PREDICTED_TILT * PREDICTED_TILT / (h * h)))),
        lag);
}

SN_INLINE void predict_hinge(block_joint *joint, uint32_t g, wv a, wv b, double h) {
    wv axis = joint->rows.detail->hinge_axis;
    wv lag = wmat_project(joint->rows.groups[g].axes,
                          wv_sub(spin_lag(b, axis, h), spin_lag(a, axis, h)));
    group_state *state = &joint->states[g];
    state->arc.known = wv_add(state->arc.known, lag);
    state->bias = wv_add(state->bias, lag);
}

/* See point_arc. */
SN_INLINE void predict_bends(const block *self, const block_contact *contact, wv bends[2]) {
    wv normal = contact->rows.axes.x;
    double h = self->tick->h;
    for (uint32_t side = 0; side < 2; side++) {
        wv spin = member_of(self, contact, side)->v.angular,
           spindle = spindle_at(self, contact, side);
        bends[side] =
            wv_only(less(zero(), wv_largest(spindle)), cross(normal, spin_lag(spin, spindle, h)));
        if (contact->carried)
            bends[side] = wv_pick(contact->carries[side],
                                  wv_scale(centripetal(spin, normal), splat(0.5 * h)), bends[side]);
    }
}

SN_INLINE void predict_joint(const block *self, block_joint *joint) {
    wv a = self->members[joint->link->bodies[0]].v.angular,
       b = self->members[joint->link->bodies[1]].v.angular;
    if (has_rigid_point(joint)) predict_point(joint, a, b, self->tick->h);
    for (uint32_t g = 0; g < group_count(joint); g++)
        if (is_rigid_hinge(joint->layout.groups[g])) predict_hinge(joint, g, a, b, self->tick->h);
}

/* A wheel, which spins about its hinge and much faster than its carrier, does not precess as a free
 * body would: it goes on tilting as it does. */
SN_INLINE void predict_wheel(member *body, wv axis, wv carrier_spin, double h) {
    wv spin = body->v.angular;
    wf along = square(dot(spin, axis));
    wm wheel = both(less(times(dot(spin, spin), WHEEL_SHARE), along),
                    less(times(square(dot(carrier_spin, axis)), WHEEL_RATIO * WHEEL_RATIO), along));
    if (any(wheel)) aim_gyroscopic(body, wv_sub(spin, spin_lag(spin, axis, h)), wheel, h);
}

static void predict_wheels(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        if (!any(self->members[place].precesses)) continue;
        for (uint32_t e = self->joint_ends.first[place]; e != SN_NONE;
             e = self->joint_ends.next[e]) {
            const block_joint *joint = &self->joints[e / 2];
            const member *carrier = &self->members[joint->link->bodies[!(e % 2)]];
            for (uint32_t g = 0; g < group_count(joint); g++)
                if (is_rigid_hinge(joint->layout.groups[g]))
                    predict_wheel(&self->members[place], joint->rows.detail->hinge_axis,
                                  carrier->v.angular, self->tick->h);
        }
    }
}
