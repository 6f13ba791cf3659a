/* Solves with a block's factor: forward from the first body eliminated, and back. */
#pragma once

#include "solver/direct/factor.h"

/* Leaves in the child's `change` the force on the point and D^-1 L^-1 times the torque about it,
 * and in the joint's offset the jump that the point's velocity has to make. */
SN_INLINE void forward_pinned(block *self, uint32_t place, block_joint *joint) {
    const link *pin = joint->link;
    member *child = &self->members[place];
    int side = pin->bodies[1] == place;
    wv miss = wv_add(link_speed(self, pin).linear, joint->point.bias);
    joint->point.offset = side ? wv_neg(miss) : miss;
    wv torque = wv_sub(child->change.angular, cross(pin->levers[side], child->change.linear));
    wv turning = child->change.angular =
        wv_mul(wldl_forward(child->factors[1], torque), child->factors[1].pivots);
    child->change.linear =
        wv_sub(child->change.linear, wmat_apply(child->matrix.coupling, turning));
}

SN_INLINE void push_parent(block *self, uint32_t place, const block_joint *joint) {
    const link *pin = joint->link;
    const member *child = &self->members[place];
    int side = pin->bodies[1] == place;
    lane_velocity *parent = &self->members[pin->bodies[!side]].change;
    wv jump = joint->point.offset,
       force = wv_sub(child->change.linear, ws_apply(child->matrix.linear, jump));
    parent->linear = wv_add(parent->linear, force);
    parent->angular = wv_add(parent->angular, cross(pin->levers[!side], force));
    if (!turns_with_parent(pin)) return;
    wv turning = wv_sub(child->change.angular, wv_mul(wmat_project(child->matrix.coupling, jump),
                                                      child->factors[1].pivots));
    parent->angular = wv_add(
        parent->angular, ws_apply(pin->gains[SN_ANGULAR], wldl_back(child->factors[1], turning)));
}

SN_INLINE void back_pinned(block *self, uint32_t place, block_joint *joint) {
    const link *pin = joint->link;
    member *child = &self->members[place];
    int side = pin->bodies[1] == place;
    lane_velocity parent = self->members[pin->bodies[!side]].change;
    wv point = wv_add(velocity_at(parent, pin->levers[!side]), joint->point.offset),
       pivots = child->factors[1].pivots;
    wv turning =
        wv_sub(child->change.angular, wv_mul(wmat_project(child->matrix.coupling, point), pivots));
    wv impulse = wv_sub(ws_apply(child->matrix.linear, point), child->change.linear);
    if (turns_with_parent(pin)) {
        wv dragged = wv_mul(
            wldl_forward(child->factors[1], ws_apply(pin->gains[SN_ANGULAR], parent.angular)),
            pivots);
        turning = wv_add(turning, dragged);
        impulse = wv_add(impulse, wmat_apply(child->matrix.coupling, dragged));
    }
    wv spin = wldl_back(child->factors[1], turning);
    child->change = (lane_velocity){wv_add(point, cross(pin->levers[side], spin)), spin};
    joint->point.step = side ? impulse : wv_neg(impulse);
}

SN_INLINE void forward_general(block *self, sn_turn turn) {
    member *body = &self->members[turn.place];
    if (turn.reduces) body->change = over_pivots(body, forward_through(body, body->change));
    six scaled = six_of(body->change);
    for (uint32_t i = turn.first; i < turn.end; i++) {
        lane_velocity *other = &self->members[self->pattern.rows[i]].change;
        six rest = six_of(*other);
        for (int r = 0; r < 6; r++)
            rest.at[r] = sub(rest.at[r], six_dot(&self->entries[i].rows[r], &scaled));
        *other = velocity_of(&rest);
    }
}

SN_INLINE void back_general(block *self, uint32_t place) {
    member *body = &self->members[place];
    six sum = six_of((lane_velocity){wv_zero(), wv_zero()});
    for (uint32_t i = self->pattern.column_starts[place];
         i < self->pattern.column_starts[place + 1]; i++) {
        six other = six_of(self->members[self->pattern.rows[i]].change);
        for (int r = 0; r < 6; r++)
            for (int c = 0; c < 6; c++)
                sum.at[c] = plus(sum.at[c], self->entries[i].rows[r].at[c], other.at[r]);
    }
    lane_velocity known = over_pivots(body, velocity_of(&sum));
    wv angular = wldl_back(body->factors[1], wv_sub(body->change.angular, known.angular));
    wv linear =
        wv_sub(wv_sub(body->change.linear, known.linear),
               wv_mul(wmat_project(body->matrix.coupling, angular), body->factors[0].pivots));
    body->change = (lane_velocity){wldl_back(body->factors[0], linear), angular};
}

static void go_forward(pass *at, uint32_t begin, uint32_t end) {
    block *self = at->self;
    end = between_branches(self, end);
    for (uint32_t i = between_branches(self, begin); i < end; i++) {
        sn_turn turn = turn_at(self, i);
        if (!is_pinned(self, turn.place)) {
            forward_general(self, turn);
            continue;
        }
        block_joint *pin = pin_at(self, turn.place);
        if (turn.reduces) forward_pinned(self, turn.place, pin);
        if (turn.first < turn.end) push_parent(self, turn.place, pin);
    }
}

static void go_back(pass *at, uint32_t begin, uint32_t end) {
    block *self = at->self;
    begin = between_branches(self, begin);
    for (uint32_t i = between_branches(self, end); i-- > begin;) {
        sn_turn turn = turn_at(self, i);
        if (!turn.reduces) continue;
        if (is_pinned(self, turn.place))
            back_pinned(self, turn.place, pin_at(self, turn.place));
        else
            back_general(self, turn.place);
    }
}

/* Turns each body's `change` from an impulse into a velocity, and finds the steps of pins. */
static void substitute(block *self) {
    pass at = {.self = self};
    over_branches(&at, go_forward);
    over_trunk(&at, go_forward);
    over_trunk(&at, go_back);
    over_branches(&at, go_back);
}
