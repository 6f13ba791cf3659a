/* Which limits and contacts press, and which motors, springs and frictions are at their caps.
 *
 * After each solve every row is checked against its bounds, all that are wrong switch at once, and
 * the block is solved again. That nearly always ends in a few rounds but can cycle, so the late
 * rounds only let rows go, and the last ones only take hold, which can never add energy. */
#pragma once

#include "solver/direct/solve.h"

enum { FREE_ROUNDS = 5, RELEASING_ROUNDS = 7, MOST_ROUNDS = 9 };

/* Speeds below this are not worth a round, in m/s or rad/s. */
#define SLACK 1e-4

static const sn_group_layout gear_layout = {SN_GROUP_MOTOR, 0, 1, 0, false, false, false, false};

SN_INLINE bool is_one_row(uint32_t rows) { return !(rows & (rows - 1)); }

SN_INLINE ws inverse_compliance(sn_group_layout layout, const row_group *group, wf softness) {
    return layout.soft ? ws_inverse(ws_add_identity(group->compliance, softness))
                       : ws_diagonal(wv_all(inverse(softness)));
}

SN_INLINE wf cap_towards(const row_group *group, wv direction) {
    return pick(less(zero(), direction.x), group->push_cap, group->cap);
}

/* Brings base and offset up to date with the bias and the cap. */
SN_INLINE void aim_group(sn_group_layout layout, const row_group *group, group_state *state) {
    if (layout.type == SN_GROUP_LIMIT) {
        state->offset.x =
            only(state->held, pick(less(zero(), state->direction.x), state->bias.x, state->bias.y));
        return;
    }
    state->offset = state->bias;
    if (layout.type == SN_GROUP_LOCK) return;
    state->base = wv_scale(state->direction, pick(state->held, zero(), state->reach.cap));
    if (layout.soft)
        state->offset = wv_add(state->offset, ws_apply(group->compliance, state->base));
    /* Along the cap's direction the gain is the curve's droop, which counts from the curve's speed.
     */
    if (layout.curved)
        state->offset =
            wv_minus(state->offset, state->direction,
                     pick(state->held, zero(),
                          add(dot(state->direction, state->offset), state->reach.speed)));
}

/* A capped impulse turns against the slip like a damper of gain cap / slip, but keeps its length.
 */
SN_INLINE void set_gain(sn_group_layout layout, const row_group *group, group_state *state,
                        wm lanes, wf slip) {
    ws gain = inverse_compliance(layout, group, state->softness);
    if (layout.type == SN_GROUP_LIMIT) {
        gain = ws_diagonal(vec(only(state->held, gain.diagonal.x), zero(), zero()));
    } else if (layout.type != SN_GROUP_LOCK && any(but_not(lanes, state->held))) {
        ws capped = ws_zero();
        if (!is_one_row(layout.rows)) {
            wf give = maximum(quot(slip, not_tiny(state->reach.cap)), times(state->mobility, 1e-3));
            ws free = inverse_compliance(layout, group, give);
            wv along = ws_apply(free, state->direction);
            capped = ws_sub(free, ws_outer(along, inverse(maximum(dot(along, state->direction),
                                                                  splat(1e-200)))));
            capped = ws_pick(both(less(zero(), state->reach.cap), less(slip, splat(HUGE_VALUE))),
                             capped, ws_zero());
        }
        if (layout.curved) capped = ws_add(capped, ws_outer(state->direction, state->reach.droop));
        gain = ws_pick(state->held, gain, capped);
    }
    state->gain = ws_pick(lanes, gain, state->gain);
}

/* The speed that the rows fall short by, in the direction that an impulse would help. */
SN_INLINE wv shortfall(sn_group_layout layout, const row_group *group, const group_state *state) {
    wv miss = wv_add(state->speed, state->bias);
    return wv_neg(layout.soft ? wv_add(miss, ws_apply(group->compliance, group->impulse)) : miss);
}

SN_INLINE wv direction_of(wv v, wf size, uint32_t rows) {
    wv fallback = only_rows(wv_all(one()), rows & (0u - rows));
    return wv_pick(less(splat(1e-100), size), wv_scale(v, inverse(maximum(size, splat(1e-100)))),
                   fallback);
}

SN_INLINE curve_reading reach_towards(const block *self, sn_group_layout layout, row_group *group,
                                      const group_state *state, wv direction, wf impulse) {
    curve_reading reach = {cap_towards(group, direction), zero(), zero()};
    if (!layout.curved) return reach;
    wf free_speed = minus(dot(direction, state->speed), state->mobility, impulse);
    read_curves(group, self->tick->h, &free_speed, &state->mobility, &reach);
    wm barred = but_not(less(zero(), direction.x), less(zero(), group->may_push));
    return (curve_reading){pick(barred, zero(), reach.cap), reach.speed,
                           pick(barred, zero(), reach.droop)};
}

SN_INLINE curve_reading pick_reach(wm mask, curve_reading yes, curve_reading no) {
    return (curve_reading){pick(mask, yes.cap, no.cap), pick(mask, yes.speed, no.speed),
                           pick(mask, yes.droop, no.droop)};
}

/* Sets a group up for a new factorisation, keeping its state. With `guess` it has none yet, and
 * takes one from the last step's impulse. */
SN_INLINE void renew_group(const block *self, sn_group_layout layout, row_group *group,
                           group_state *state, bool guess) {
    wf slip = zero();
    if (layout.type == SN_GROUP_LIMIT && guess) {
        state->held = less(zero(), absolute(group->impulse.x));
        state->direction.x = pick(less(group->impulse.x, zero()), splat(-1), one());
    } else if (layout.type < SN_GROUP_LIMIT && (guess || any(but_not(all_lanes(), state->held)))) {
        wf size = length(group->impulse);
        wv direction = direction_of(group->impulse, size, layout.rows);
        if (!guess)
            direction = wv_pick(less(zero(), state->reach.cap), direction, state->direction);
        state->direction = guess ? direction : wv_pick(state->held, state->direction, direction);
        curve_reading reach = reach_towards(self, layout, group, state, direction, size);
        state->reach = guess ? reach : pick_reach(state->held, state->reach, reach);
        if (guess) state->held = less(size, times(reach.cap, 0.999));
        slip = dot(shortfall(layout, group, state), direction);
    }
    set_gain(layout, group, state, all_lanes(), slip);
}

/* The checks return the lanes that need another solve. */
SN_INLINE wm check_limit(block *self, sn_group_layout layout, row_group *group, group_state *state,
                         wm live, int round) {
    wf lower = add(state->speed.x, state->bias.x), upper = add(state->speed.x, state->bias.y);
    wm under = less(lower, splat(-SLACK)), over = less(splat(SLACK), upper);
    wm takes = but_not(either(under, over), state->held);
    wm pulls =
        both(state->held,
             less(mul(mul(group->impulse.x, state->direction.x), state->mobility), splat(-SLACK)));
    wm switches = both(live, round < RELEASING_ROUNDS ? either(takes, pulls) : takes);
    if (!any(switches)) return switches;
    state->direction.x =
        pick(both(switches, takes), pick(under, one(), splat(-1)), state->direction.x);
    state->held = differ(state->held, switches);
    set_gain(layout, group, state, switches, zero());
    aim_group(layout, group, state);
    self->stale = either(self->stale, switches);
    return switches;
}

/* `margin` is the share by which the cap may be missed. */
SN_INLINE wm check_cap(block *self, sn_group_layout layout, row_group *group, group_state *state,
                       wm live, int round, double margin) {
    wf size = length(group->impulse), slack = quot(splat(SLACK * margin), state->mobility);
    if (!layout.curved &&
        !any(but_not(
            live, both(state->held, less(size, add(cap_towards(group, group->impulse), slack))))))
        return no_lanes();

    /* Where one step of plain iteration would take the impulse. */
    wv unmet = wv_pick(state->held, wv_zero(), shortfall(layout, group, state));
    wv wanted = wv_plus(group->impulse, unmet, inverse(state->mobility));
    wf wanted_size = length(wanted);
    wv direction = direction_of(wanted, wanted_size, layout.rows);
    curve_reading reach =
        reach_towards(self, layout, group, state, direction, dot(direction, group->impulse));
    wf tolerance = plus(slack, reach.cap, splat(margin));

    wm alive = less(zero(), reach.cap), backwards = less(dot(unmet, group->impulse), zero());
    wm within = less(add(wanted_size, slack), reach.cap),
       turned = less(dot(direction, state->direction), zero());
    wm holds = but_not(both(alive, either(within, both(turned, less(zero(), state->reach.cap)))),
                       state->held);
    if (is_one_row(layout.rows)) holds = either(holds, but_not(both(alive, turned), state->held));
    wm over = less(add(reach.cap, tolerance), size),
       under = but_not(less(add(size, tolerance), reach.cap), state->held);
    if (round >= RELEASING_ROUNDS) {
        holds = both(holds, backwards);
        over = under = no_lanes();
    } else if (round >= FREE_ROUNDS) {
        holds = under = no_lanes();
    }
    holds = both(live, holds);
    wm capped = but_not(both(live, either(over, under)), holds), changed = either(holds, capped);
    if (!any(changed)) return changed;

    /* A cap that has only changed its size needs no new factor. */
    wm steady = but_not(less(splat(1 - margin), dot(direction, state->direction)), state->held);
    if (!is_one_row(layout.rows))
        steady = but_not(steady, differ(alive, less(zero(), state->reach.cap)));
    if (layout.curved)
        steady = but_not(steady, less(zero(), absolute(sub(reach.droop, state->reach.droop))));
    wm renewed = either(holds, but_not(capped, steady));
    wf slip = round >= FREE_ROUNDS
                  ? splat(HUGE_VALUE)
                  : pick(state->held, mul(sub(size, reach.cap), state->mobility),
                         maximum(dot(unmet, direction), times(length(unmet), 0.5)));
    state->direction = wv_pick(renewed, direction, state->direction);
    state->reach = pick_reach(capped, reach, state->reach);
    state->held = either(but_not(state->held, capped), holds);
    if (any(renewed)) set_gain(layout, group, state, renewed, slip);
    aim_group(layout, group, state);
    self->stale = either(self->stale, renewed);
    return changed;
}

/* Friction is bounded by the points' present impulses. */
SN_INLINE wf set_friction_caps(block_contact *contact) {
    wf pressure = zero(), twist = zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        wf impulse = only(contact->links[i].states->held,
                          maximum(contact->links[i].groups->impulse.x, zero()));
        pressure = add(pressure, impulse);
        twist = plus(twist, impulse, contact->rows.twist_arms[i]);
    }
    const link *friction = &contact->links[contact->rows.count];
    const wf caps[3] = {mul(pressure, contact->rows.friction), twist,
                        mul(pressure, contact->rows.rolling_resistance)};
    for (uint32_t g = 0; g < friction->group_count && g < SN_COUNT(caps); g++)
        friction->groups[g].cap = friction->groups[g].push_cap = caps[g];
    return pressure;
}

SN_INLINE wm check_link(block *self, const link *joined, wm live, int round, double margin) {
    wm again = no_lanes();
    for (uint32_t g = 0; g < joined->group_count; g++) {
        sn_group_layout layout = joined->layouts[g];
        if (layout.type == SN_GROUP_LIMIT)
            again = either(again, check_limit(self, layout, &joined->groups[g], &joined->states[g],
                                              live, round));
        if (layout.type < SN_GROUP_LIMIT)
            again = either(again, check_cap(self, layout, &joined->groups[g], &joined->states[g],
                                            live, round, margin));
    }
    return again;
}

static wm check_block(block *self, wm live, int round) {
    const double drive_margin = 2e-4, friction_margin = 1e-2;
    wm again = no_lanes();
    for (uint32_t i = 0; i < self->pattern.size.joints; i++)
        again = either(again, check_link(self, self->joints[i].link, live, round, drive_margin));
    for (uint32_t i = 0; i < self->pattern.size.gears; i++)
        again = either(again, check_cap(self, gear_layout, &self->gears[i].group,
                                        &self->gears[i].state, live, round, drive_margin));
    for (block_contact *contact = self->contacts; contact < self->contacts + self->contact_count;
         contact++) {
        for (uint32_t i = 0; i <= contact->rows.count; i++) {
            if (i == contact->rows.count) set_friction_caps(contact);
            again =
                either(again, check_link(self, &contact->links[i], live, round, friction_margin));
        }
    }
    return again;
}

static void settle_block(block *self, wm live) {
    for (int round = 0; any(live); round++) {
        solve_block(self, live);
        if (!self->switches || round == MOST_ROUNDS) return;
        live = check_block(self, live, round);
    }
}
