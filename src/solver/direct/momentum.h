/* Added inertia and projection act against the world, so they leak angular momentum. A block that
 * touches nothing outside has no excuse for that: what a step lost is given back as a turn of the
 * whole, which no joint resists. */
#pragma once

#include "solver/direct/block.h"

SN_INLINE wv position_of(const member *body) { return wv_add(body->offset, body->pose.moved); }

/* About the place where the first body began the step. */
static wv angular_momentum(const block *self) {
    wv sum = wv_zero();
    for (const member *body = self->members; body < self->members + self->size; body++)
        sum = wv_add(sum, wv_plus(ws_apply(body->inertia, body->v.angular),
                                  cross(position_of(body), body->v.linear), body->mass));
    return sum;
}

/* Call when gravity, forces and damping have acted, but no row. */
static void note_momentum_before(block *self) {
    if (!any(self->floating)) return;
    self->lost_momentum = wv_add(self->lost_momentum, angular_momentum(self));
    for (const member *body = self->members; body < self->members + self->size; body++)
        self->lost_momentum = wv_add(self->lost_momentum, body->twist);
}

static void note_momentum_after(block *self) {
    if (!any(self->floating)) return;
    self->lost_momentum = wv_sub(self->lost_momentum, angular_momentum(self));
    self->leaked = either(self->leaked, either(self->strained, less(one(), self->error)));
}

static void return_momentum(block *self) {
    wm lanes = both(self->floating, self->leaked);
    if (!any(lanes)) return;
    wv center = wv_zero();
    for (const member *body = self->members; body < self->members + self->size; body++)
        center = wv_plus(center, position_of(body), quot(body->mass, self->mass));
    ws inertia = ws_zero();
    for (const member *body = self->members; body < self->members + self->size; body++)
        inertia =
            ws_add(ws_add(inertia, body->inertia),
                   ws_lever(ws_diagonal(wv_all(body->mass)), wv_sub(position_of(body), center)));
    /* A straight chain must not be spun up about its own length to make good a small loss. */
    wv spin = wldl_solve(ws_factor(ws_add_identity(inertia, times(ws_trace(inertia), 1e-3))),
                         self->lost_momentum);
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v.linear =
            wv_add(body->v.linear, wv_only(lanes, cross(spin, wv_sub(position_of(body), center))));
        body->v.angular = wv_add(body->v.angular, wv_only(lanes, spin));
    }
}
