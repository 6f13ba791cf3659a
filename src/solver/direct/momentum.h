/* Geometric stiffness and projection act against the world, so they leak angular momentum. A block
 * that touches nothing outside has no excuse for that: what a step lost is given back as a turn of
 * the whole, which no joint resists. */
#pragma once

#include "solver/direct/energy.h"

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
    if (!any(both(self->floating, self->leaked))) return;
    wf lost = sub(plus(self->energy, work_put_in(self), splat(2)), kinetic_energy(self));
    self->lost_energy = add(self->lost_energy, only(self->leaked, lost));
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

/* About its centre. */
static wv own_momentum(const block *self, const whole_block *whole) {
    wv moment = wv_zero();
    for (const member *body = self->members; body < self->members + self->size; body++) {
        wv own = wv_minus(angular_momentum(body, body->v), cross(whole->center, body->v.linear),
                          body->mass);
        moment = wv_add(moment, wv_only(less(zero(), body->mass), own));
    }
    return moment;
}

/* The spin that a floating block would have as one rigid body. Zero in the other lanes. */
static wv mean_spin(const block *self) {
    if (!any(self->floating)) return wv_zero();
    whole_block whole = weigh_block(self);
    return wv_only(self->floating, spin_of_block(&whole, own_momentum(self, &whole)));
}

/* What seems lost may be only the error of rows that turned too far, and to give that back step
 * after step would pump the block. A share s of the `spin` adds twice the energy 2 s l + s^2 q.
 * Returns the most that the energy which was lost can pay for. */
static wf affordable_return(block *self, const whole_block *whole, wv spin) {
    wf l = dot(spin, own_momentum(self, whole)), q = dot(spin, self->lost_momentum);
    wf allowed = plus(maximum(self->lost_energy, zero()), kinetic_energy(self),
                      splat(RETURN_GAIN * self->tick->h * self->tick->count));
    wf share = quot(sub(root(plus(square(l), maximum(q, zero()), allowed)), l), not_tiny(q));
    return pick(less(allowed, plus(q, l, splat(2))), clamp(share, zero(), one()), one());
}

static void return_momentum(block *self) {
    wm lanes = both(self->floating, self->leaked);
    if (!any(lanes)) return;
    whole_block whole = weigh_block(self);
    wv spin = spin_of_block(&whole, self->lost_momentum);
    spin = wv_scale(spin, affordable_return(self, &whole, spin));
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v.linear = wv_add(
            body->v.linear, wv_only(lanes, cross(spin, wv_sub(position_of(body), whole.center))));
        body->v.angular = wv_add(body->v.angular, wv_only(lanes, spin));
    }
}
