/* Geometric stiffness and projection act against the world, so they leak angular momentum. A block
 * that touches nothing outside has no excuse for that: what a step lost is given back as a turn of
 * the whole, which no joint resists. */
#pragma once

#include "solver/direct/passes.h"

SN_INLINE wv position_of(const member *body) { return wv_add(body->offset, body->pose.moved); }

/* About the place where the first body began the step. */
SN_INLINE wv angular_momentum(const member *body, lane_velocity v) {
    return wv_plus(ws_apply(body->inertia, v.angular), cross(position_of(body), v.linear),
                   body->mass);
}

static void add_due_momenta(pass *at, uint32_t begin, uint32_t end) {
    for (const member *body = at->self->members + begin; body < at->self->members + end; body++)
        add_term(at, body, wv_add(angular_momentum(body, body->free), body->twist));
}

static void add_momenta(pass *at, uint32_t begin, uint32_t end) {
    for (const member *body = at->self->members + begin; body < at->self->members + end; body++)
        add_term(at, body, angular_momentum(body, body->v));
}

/* Call when gravity, forces and damping have acted, but no row. */
static void note_momentum_before(block *self) {
    if (!any(self->floating)) return;
    self->lost_momentum =
        wv_add(self->lost_momentum, sum_over_members(&(pass){.self = self}, add_due_momenta));
}

static void note_momentum_after(block *self) {
    if (!any(self->floating)) return;
    self->lost_momentum =
        wv_sub(self->lost_momentum, sum_over_members(&(pass){.self = self}, add_momenta));
    self->leaked = either(self->leaked, self->strained);
}

/* A floating block, taken as one rigid body. */
typedef struct {
    wv center;
    wldl inertia;
    wf padding; /* of that: see LEAST_INERTIA_SHARE */
} whole_block;

static whole_block weigh_block(const block *self) {
    wv center = wv_zero();
    for (const member *body = self->members; body < self->members + self->size; body++)
        center = wv_plus(center, position_of(body), quot(body->mass, self->mass));
    ws inertia = ws_zero();
    for (const member *body = self->members; body < self->members + self->size; body++)
        inertia =
            ws_add(ws_add(inertia, ws_pick(less(zero(), body->mass), body->inertia, ws_zero())),
                   ws_lever(ws_diagonal(wv_all(body->mass)), wv_sub(position_of(body), center)));
    wf padding = times(ws_trace(inertia), LEAST_INERTIA_SHARE);
    return (whole_block){center, ws_factor(ws_add_identity(inertia, padding)), padding};
}

/* What the padding takes is handed on once more, which leaves the square of its share. */
SN_INLINE wv spin_of_block(const whole_block *whole, wv momentum) {
    wv spin = wldl_solve(whole->inertia, momentum);
    return wldl_solve(whole->inertia, wv_plus(momentum, spin, whole->padding));
}

/* The spin that a floating block would have as one rigid body. Zero in the other lanes. */
static wv mean_spin(const block *self) {
    if (!any(self->floating)) return wv_zero();
    whole_block whole = weigh_block(self);
    wv moment = wv_zero();
    for (const member *body = self->members; body < self->members + self->size; body++) {
        wv own = wv_minus(angular_momentum(body, body->v), cross(whole.center, body->v.linear),
                          body->mass);
        moment = wv_add(moment, wv_only(less(zero(), body->mass), own));
    }
    return wv_only(self->floating, spin_of_block(&whole, moment));
}

static void return_momentum(block *self) {
    wm lanes = both(self->floating, self->leaked);
    if (!any(lanes)) return;
    whole_block whole = weigh_block(self);
    wv spin = spin_of_block(&whole, self->lost_momentum);
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v.linear = wv_add(
            body->v.linear, wv_only(lanes, cross(spin, wv_sub(position_of(body), whole.center))));
        body->v.angular = wv_add(body->v.angular, wv_only(lanes, spin));
    }
}
