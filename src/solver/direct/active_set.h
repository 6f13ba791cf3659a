/* Finds which limits and contacts press, and which motors, springs and frictions are at their caps.
 *
 * The answer minimises a convex function of the velocities, and this is Newton's method on it:
 * solve with each row's linear model, remodel the rows that have strayed from it, and solve again.
 * Taking every step whole can cycle and then explode, so after the first, a step stops where the
 * function stops falling. Running out of rounds leaves some rows too firm for a substep, but adds
 * no energy. */
#pragma once

#include "solver/direct/line_search.h"

enum { MOST_ROUNDS = 16, CROWDED_ROUNDS = 6, FRICTION_ROUNDS = 8 };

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
    const link *friction = friction_of(contact);
    const wf caps[3] = {mul(pressure, contact->rows.friction), twist,
                        mul(pressure, contact->rows.rolling_resistance)};
    for (uint32_t g = 0; g < friction->group_count && g < SN_COUNT(caps); g++)
        friction->groups[g].cap = friction->groups[g].push_cap =
            pick(lanes, plus(times(caps[g], share), friction->groups[g].cap, splat(1 - share)),
                 friction->groups[g].cap);
    return pressure;
}

SN_INLINE wm remodel_limit(pass *at, const bounded_group *bounded, wm live, wm strict) {
    const group_state *state = bounded->state;
    wm strays = both(live, limit_strays(state, state->speed.x, strict));
    if (!any(strays)) return strays;
    wf truth = limit_response(state, state->speed.x);
    model_limit(bounded, strays, less(zero(), absolute(truth)), less(truth, zero()));
    note_stale(at, strays);
    return strays;
}

/* At its cap a row has no gain along its impulse, so nothing in the model stops a step from
 * carrying it through rest and out the other side. The primal-dual form of Newton's method gives it
 * the secant's gain there, times how far the impulse that it has falls short of the true one. */
SN_INLINE wf shortfall_of(const bounded_group *bounded, const response *answer, wm capped_lanes) {
    if (bounded->layout.soft) return zero();
    wv impulse = bounded->group->impulse;
    wf scale = mul(answer->cap, maximum(answer->cap, length(impulse)));
    wf shortfall = sub(one(), quot(dot(impulse, answer->impulse), maximum(scale, splat(FAINT))));
    return only(both(both(capped_lanes, less(zero(), answer->cap)), less(splat(0.1), shortfall)),
                shortfall);
}

static wm remodel_cap(pass *at, const bounded_group *bounded, wm cut_short) {
    group_state *state = bounded->state;
    wm strays = both(at->live, cap_strays(at->self, bounded, &state->speed, cut_short));
    if (!any(strays)) return strays;
    response answer = cap_response(at->self, bounded, &state->speed);
    wv impulse = bounded->group->impulse;
    /* A row is held a hair away from rest, so only its impulse can say whether it must go. */
    strays = but_not(strays, both(both(cut_short, state->held),
                                  less(dot(impulse, impulse), times(square(answer.cap), 1.02))));
    if (!any(strays)) return strays;
    wm held = less(answer.size, answer.cap);
    /* A cap that has changed a little in size alone needs no new factor. */
    wv moved = wv_sub(answer.impulse, impulse), aside = cross(answer.impulse, state->base);
    wm kept = but_not(but_not(less(dot(moved, moved), times(square(answer.cap), 0.04)), held),
                      state->held);
    kept = both(at->round < 4 ? kept : no_lanes(),
                less(length(aside), times(square(answer.cap), 0.02)));
    if (is_one_row(bounded->layout.rows)) kept = but_not(but_not(all_lanes(), held), state->held);
    if (bounded->layout.curved) kept = no_lanes();
    wf shortfall = shortfall_of(bounded, &answer, but_not(strays, held));
    wm falls_short = less(zero(), shortfall);
    kept = but_not(kept, falls_short);
    model_cap(bounded, &answer, strays, held, kept);
    if (any(falls_short)) {
        wv direction = wv_scale(answer.impulse, inverse(maximum(answer.cap, splat(FAINT))));
        ws secant = ws_outer(direction, quot(shortfall, maximum(answer.give, state->softness)));
        state->gain = ws_pick(falls_short, ws_add(state->gain, secant), state->gain);
    }
    note_stale(at, but_not(strays, kept));
    return strays;
}

SN_INLINE void remodel_groups(pass *at, const bounded_group *groups, uint32_t count) {
    wm cut_short = both(at->live, less(at->share, one()));
    for (const bounded_group *bounded = groups; bounded < groups + count; bounded++)
        note_lanes(at, bounded->layout.type == SN_GROUP_LIMIT
                           ? remodel_limit(at, bounded, at->live, cut_short)
                           : remodel_cap(at, bounded, cut_short));
}

static void step_joint_links(pass *at, uint32_t begin, uint32_t end) {
    for (const link *joined = at->self->links + begin; joined < at->self->links + end; joined++) {
        if (!is_open(joined)) continue;
        advance_link(at, joined);
        remodel_groups(at, joined->bounded, joined->bounded_count);
    }
}

static void step_gears(pass *at, uint32_t begin, uint32_t end) {
    for (block_gear *gear = at->self->gears + begin; gear < at->self->gears + end; gear++) {
        advance_group(&gear->state, &gear->group.impulse, gear->state.step, at->share, 1);
        remodel_groups(at, gear->bounded, 1);
    }
}

static void step_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        const link *friction = friction_of(contact);
        for (const link *joined = contact->links; joined <= friction; joined++)
            advance_link(at, joined);
        /* Friction shifts the loads that bound it, which can swing to and fro: damp that, then stop
         * it. */
        if (at->round < FRICTION_ROUNDS)
            set_friction_caps(contact, at->live, at->round < 3 ? 1 : 0.6);
        remodel_groups(at, contact->links->bounded, bounded_groups_of(contact));
    }
}

/* Takes `share` of the step, and remodels the rows that have strayed in the `live` lanes. Returns
 * those that need another solve. */
static wm take_step(block *self, wf share, wm live, int round) {
    pass at = {.self = self, .live = live, .share = share, .round = round};
    over_joint_links(&at, step_joint_links);
    over_gears(&at, step_gears);
    over_contacts(&at, step_contacts);
    over_members(&at, advance_members);
    return either(at.found.lanes, both(live, less(share, one())));
}

static void add_energies(pass *at, uint32_t begin, uint32_t end) {
    for (const member *body = at->self->members + begin; body < at->self->members + end; body++)
        add_term(at, body, vec(energy_of(body, body->v), zero(), zero()));
}

/* The lanes whose bodies have over `ratio` times the energy that they began the substep with. */
static wm gained_energy(block *self, double ratio) {
    wf energy = sum_over_members(&(pass){.self = self}, add_energies).x;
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
        state->gain =
            ws_pick(lanes, ws_pick(less(zero(), answer.cap), gain, ws_zero()), state->gain);
    }
    self->stale = either(self->stale, lanes);
    solve_block(self, lanes);
    take_step(self, only(lanes, one()), no_lanes(), 0);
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
        live = take_step(self, only(live, share), live, round);
        if (round < (is_crowded(self) ? CROWDED_ROUNDS : MOST_ROUNDS) || !any(live)) continue;
        live = both(live, either(gained_energy(self, 1.5), far_out_of_bounds(self)));
        if (any(live)) play_safe(self, live);
        return;
    }
}
