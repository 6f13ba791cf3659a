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
    wv jump = joint->point.offset = side ? wv_neg(miss) : miss;
    wv torque = wv_sub(child->change.angular, cross(pin->levers[side], child->change.linear));
    wv turning = child->change.angular =
        wv_mul(wldl_forward(child->factors[1], torque), child->factors[1].pivots);
    wv force = child->change.linear =
        wv_sub(child->change.linear, wmat_apply(child->matrix.coupling, turning));
    if (pin->bodies[!side] >= self->size) return;
    lane_velocity *parent = &self->members[pin->bodies[!side]].change;
    force = wv_sub(force, ws_apply(child->matrix.linear, jump));
    parent->linear = wv_add(parent->linear, force);
    parent->angular = wv_add(parent->angular, cross(pin->levers[!side], force));
    if (!turns_with_parent(pin)) return;
    turning = wv_sub(turning,
                     wv_mul(wmat_project(child->matrix.coupling, jump), child->factors[1].pivots));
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

SN_INLINE void forward_general(block *self, uint32_t place) {
    member *body = &self->members[place];
    body->change = over_pivots(body, forward_through(body, body->change));
    six scaled = six_of(body->change);
    for (uint32_t i = self->pattern.column_starts[place];
         i < self->pattern.column_starts[place + 1]; i++) {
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

/* Turns each body's `change` from an impulse into a velocity, and finds the steps of pins. */
SN_INLINE void substitute(block *self) {
    const uint32_t *pins = self->pattern.pins;
    for (uint32_t place = 0; place < self->size; place++) {
        if (!is_pinned(self, place))
            forward_general(self, place);
        else
            forward_pinned(self, place, &self->joints[pins[place]]);
    }
    for (uint32_t place = self->size; place-- > 0;) {
        if (!is_pinned(self, place))
            back_general(self, place);
        else
            back_pinned(self, place, &self->joints[pins[place]]);
    }
}
