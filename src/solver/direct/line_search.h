/* Finds where along a step the convex function of active_set.h stops falling. */
#pragma once

#include "solver/direct/solve.h"

enum { MOST_HALVINGS = 22 };

/* Marks the groups whose models would be wrong at the end of the step. */
static void find_strays(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (const bounded_group *bounded = self->bounded + begin; bounded < self->bounded + end;
         bounded++) {
        group_state *state = bounded->state;
        wv speed = wv_add(state->speed, state->step);
        state->strays = both(at->live, bounded->layout.type == SN_GROUP_LIMIT
                                           ? limit_strays(state, speed.x, no_lanes())
                                           : cap_strays(self, bounded, &speed, no_lanes()));
        note_lanes(at, state->strays);
    }
}

/* The function's slope along the step is (share - 1) * curvature while every model holds, and each
 * row that strays adds its change of speed times its error. */
static wf slope_at(const block *self, uint32_t stray_count, wf curvature, wf share) {
    wf slope = mul(sub(share, one()), curvature);
    for (uint32_t i = 0; i < stray_count; i++) {
        const bounded_group *bounded = self->strays[i];
        const group_state *state = bounded->state;
        wv speed = wv_plus(state->speed, state->step, share);
        wv error = wv_sub(model_impulse(state, bounded->layout.rows, speed),
                          true_impulse(self, bounded, speed));
        slope = add(slope, only(state->strays, dot(state->step, error)));
    }
    return slope;
}

/* How much of the step to take: up to a tenth more than is best, so that it passes the bound that
 * stops it. */
static wf search_line(block *self, wm live) {
    pass at = {.self = self, .live = live};
    over_links(&at, find_steps);
    run_pass(&at, (sn_span){0, bounded_count(self)}, false, find_strays);
    if (!any(at.found.lanes)) return one();
    uint32_t count = 0;
    wf curvature = zero();
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++) {
        const group_state *state = bounded->state;
        if (any(state->strays)) self->strays[count++] = bounded;
        curvature = add(curvature, dot(state->step, ws_apply(state->gain, state->step)));
    }
    for (const member *body = self->members; body < self->members + self->size; body++) {
        wv turning = ws_apply(ws_add(body->inertia, body->added_inertia), body->change.angular);
        curvature = add(curvature, plus(dot(body->change.angular, turning), body->mass,
                                        dot(body->change.linear, body->change.linear)));
    }
    /* A slight overshoot is not worth cutting. */
    wm overshoots = less(times(curvature, 0.1), slope_at(self, count, curvature, one()));
    if (!any(overshoots)) return one();
    wf low = zero(), high = one();
    wm unsure = overshoots;
    for (int i = 0; i < MOST_HALVINGS && any(unsure); i++) {
        wf middle = times(add(low, high), 0.5);
        wm rising = less(zero(), slope_at(self, count, curvature, middle));
        low = pick(but_not(unsure, rising), middle, low);
        high = pick(both(unsure, rising), middle, high);
        unsure = both(unsure, less(times(low, 1.1), high));
    }
    return high;
}
