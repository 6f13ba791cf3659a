/* Finds which limits and contacts press, and which motors, springs and frictions are at their caps.
 *
 * The answer minimises a convex function of the velocities, and this is Newton's method on it:
 * solve with each row's linear model, remodel the rows that have strayed from it, and solve again.
 * Taking every step whole can cycle and then explode, so after the first, a step stops where the
 * function stops falling. Running out of rounds leaves some rows too firm for a substep, but adds
 * no energy. */
#pragma once

#include "solver/direct/solve.h"

enum { MOST_ROUNDS = 16, CROWDED_ROUNDS = 6, FRICTION_ROUNDS = 8, HALVINGS = 22 };

/* Friction is bounded by the points' impulses. Moves its caps `share` of the way to what those now
 * allow, and returns their sum. */
SN_INLINE wf set_friction_caps(block_contact *contact, wm lanes, double share) {
    wf pressure = zero(), twist = zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        wf impulse = contact->links[i].groups->impulse.x;
        pressure = add(pressure, impulse);
        twist = plus(twist, impulse, contact->rows.twist_arms[i]);
    }
    pressure = maximum(pressure, zero());
    twist = maximum(twist, zero());
    const link *friction = &contact->links[contact->rows.count];
    const wf caps[3] = {mul(pressure, contact->rows.friction), twist,
                        mul(pressure, contact->rows.rolling_resistance)};
    for (uint32_t g = 0; g < friction->group_count && g < SN_COUNT(caps); g++)
        friction->groups[g].cap = friction->groups[g].push_cap =
            pick(lanes, plus(times(caps[g], share), friction->groups[g].cap, splat(1 - share)),
                 friction->groups[g].cap);
    return pressure;
}

SN_INLINE wm remodel_limit(block *self, const bounded_group *bounded, wm live, wm strict) {
    const group_state *state = bounded->state;
    wm strays = both(live, limit_strays(state, state->speed.x, strict));
    if (!any(strays)) return strays;
    wf truth = limit_response(state, state->speed.x);
    model_limit(bounded, strays, less(zero(), absolute(truth)), less(truth, zero()));
    self->stale = either(self->stale, strays);
    return strays;
}

SN_INLINE wm remodel_cap(block *self, const bounded_group *bounded, wm live, wf share, int round) {
    wm cut_short = both(live, less(share, one()));
    const group_state *state = bounded->state;
    response answer = cap_response(self, bounded, &state->speed);
    /* A step that was cut short stopped where some row came to rest, to within the halvings. */
    wv miss = wv_add(state->speed, state->bias);
    wm near = both(both(cut_short, state->strays),
                   less(dot(miss, miss), times(dot(state->step, state->step),
                                               16.0 / (1 << HALVINGS) / (1 << HALVINGS))));
    /* The row is held a hair away from rest, so only its impulse can say whether it must go. */
    wv impulse = bounded->group->impulse;
    wm within =
        less(dot(impulse, impulse), times(square(maximum(answer.cap, bounded->group->cap)), 1.5));
    /* One that has only just let go, and has not moved since, would let go again. */
    near = both(near, either(within, less(splat(1e-3), share)));
    wm caught =
        but_not(both(near, less(zero(), maximum(answer.cap, bounded->group->cap))), state->held);
    wm strays = either(caught, both(live, cap_strays(bounded, &answer, state->speed, cut_short)));

    strays = but_not(strays, both(both(cut_short, state->held),
                                  less(dot(impulse, impulse), times(square(answer.cap), 1.02))));
    if (!any(strays)) return strays;
    wm held = either(caught, less(answer.size, answer.cap));
    /* A cap that has changed a little in size alone needs no new factor. */
    wv moved = wv_sub(answer.impulse, impulse), aside = cross(answer.impulse, state->base);
    wm kept = but_not(but_not(less(dot(moved, moved), times(square(answer.cap), 0.04)), held),
                      state->held);
    kept =
        both(round < 4 ? kept : no_lanes(), less(length(aside), times(square(answer.cap), 0.02)));
    if (is_one_row(bounded->layout.rows)) kept = but_not(but_not(all_lanes(), held), state->held);
    if (bounded->layout.curved) kept = no_lanes();
    model_cap(bounded, &answer, strays, held, kept);
    self->stale = either(self->stale, but_not(strays, kept));
    return strays;
}

/* Returns the lanes that need another solve. */
static wm remodel_block(block *self, wm live, wf share, int round) {
    wm cut_short = both(live, less(share, one()));
    /* Friction shifts the loads that bound it, which can swing to and fro: damp that, then stop it.
     */
    for (uint32_t i = 0; i < contact_count(self) && round < FRICTION_ROUNDS; i++)
        set_friction_caps(&self->contacts[i], live, round < 3 ? 1 : 0.6);
    wm again = cut_short;
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++)
        again = either(again, bounded->layout.type == SN_GROUP_LIMIT
                                  ? remodel_limit(self, bounded, live, cut_short)
                                  : remodel_cap(self, bounded, live, share, round));
    return again;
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

/* How much of the step to take. */
static wf search_line(block *self, wm live) {
    uint32_t count = 0;
    wf curvature = zero();
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++) {
        group_state *state = bounded->state;
        wv speed = wv_add(state->speed, state->step);
        if (bounded->layout.type == SN_GROUP_LIMIT) {
            state->strays = both(live, limit_strays(state, speed.x, no_lanes()));
        } else {
            response answer = cap_response(self, bounded, &speed);
            state->strays = both(live, cap_strays(bounded, &answer, speed, no_lanes()));
        }
        if (any(state->strays)) self->strays[count++] = bounded;
        curvature = add(curvature, dot(state->step, ws_apply(state->gain, state->step)));
    }
    if (!count) return one();
    for (const member *body = self->members; body < self->members + self->size; body++) {
        wv turning = ws_apply(ws_add(body->inertia, body->added_inertia), body->change.angular);
        curvature = add(curvature, plus(dot(body->change.angular, turning), body->mass,
                                        dot(body->change.linear, body->change.linear)));
    }
    /* A slight overshoot is not worth cutting. */
    wm overshoots = less(times(curvature, 0.1), slope_at(self, count, curvature, one()));
    if (!any(overshoots)) return one();
    wf low = zero(), high = one();
    for (int i = 0; i < HALVINGS; i++) {
        wf middle = times(add(low, high), 0.5);
        wm rising = less(zero(), slope_at(self, count, curvature, middle));
        low = pick(rising, low, middle);
        high = pick(rising, middle, high);
    }
    return pick(overshoots, high, one());
}

/* The lanes whose bodies have over `ratio` times the energy that they began the substep with. */
static wm gained_energy(const block *self, double ratio) {
    wf energy = zero();
    for (const member *body = self->members; body < self->members + self->size; body++)
        energy = add(energy, energy_of(body, body->v));
    return less(plus(times(self->energy, ratio), self->mass, splat((ratio - 1) / 3)), energy);
}

/* The lanes where some impulse is far outside its bounds. */
static wm far_out_of_bounds(const block *self) {
    wm out = no_lanes();
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++) {
        const row_group *group = bounded->group;
        wf excess = bounded->layout.type == SN_GROUP_LIMIT
                        ? pick(bounded->state->at_upper, group->impulse.x, neg(group->impulse.x))
                        : minus(length(group->impulse), group->cap, splat(2));
        out = either(out, less(times(self->mass, 0.1), excess));
    }
    return out;
}

/* The last resort is a model that can only take energy away: every cap a damper that would just
 * reach it at the present speed, and no limit held from afar. */
static void play_safe(block *self, wm lanes) {
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++) {
        group_state *state = bounded->state;
        if (bounded->layout.type == SN_GROUP_LIMIT) {
            wf room = pick(state->at_upper, neg(state->bias.y), state->bias.x);
            model_limit(bounded, lanes, both(state->held, less(room, splat(NEAR_SPEED))),
                        state->at_upper);
            continue;
        }
        response answer = cap_response(self, bounded, &state->speed);
        wf give = maximum(answer.give, times(state->mobility, 1e-3));
        ws gain = ws_diagonal(wv_all(inverse(give)));
        if (bounded->layout.soft)
            gain = ws_inverse(ws_add_identity(bounded->group->compliance, give));
        model_cap(bounded, &answer, lanes, all_lanes(), no_lanes());
        state->gain = ws_pick(lanes, gain, state->gain);
    }
    self->stale = either(self->stale, lanes);
    solve_block(self, lanes);
    advance_block(self, only(lanes, one()));
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++) {
        if (bounded->layout.type == SN_GROUP_LIMIT) continue;
        response answer = cap_response(self, bounded, &bounded->state->speed);
        model_cap(bounded, &answer, lanes,
                  less(length(bounded->group->impulse), times(answer.cap, 0.9)), no_lanes());
    }
    self->stale = either(self->stale, lanes);
}

static void settle_block(block *self, wm live) {
    for (int round = 0; any(live); round++) {
        solve_block(self, live);
        wf share = round > 0 ? search_line(self, live) : one();
        advance_block(self, only(live, share));
        if (!bounded_count(self)) return;
        live = remodel_block(self, live, share, round);
        if (round < (is_crowded(self) ? CROWDED_ROUNDS : MOST_ROUNDS) || !any(live)) continue;
        live = both(live, either(gained_energy(self, 1.5), far_out_of_bounds(self)));
        if (any(live)) play_safe(self, live);
        return;
    }
}
