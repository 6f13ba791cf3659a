/* Limits, contacts and capped drives answer a speed with an impulse that is not linear in it. This
 * gives that true response, and the linear model of it that goes into the matrix. */
#pragma once

#include "solver/direct/row_sets.h"

/* Speeds below this are not worth a solve, in m/s or rad/s. */
#define SLACK 1e-4
/* And below this they do not tell whether a row is about to meet or leave its bound. */
#define NEAR_SPEED 0.2

typedef struct {
    wv impulse;
    wf size; /* that it would have without the cap */
    wf cap, droop;
    wf give; /* the compliance, beyond a spring's own, that would bring it down to the cap */
} response;

SN_INLINE wv model_impulse(const group_state *state, uint32_t rows, wv speed) {
    wv miss = wv_add(speed, state->offset);
    return only_rows(wv_sub(state->base, rows_apply(ws_full(state->gain), miss, rows)), rows);
}

SN_INLINE wf limit_response(const group_state *state, wf speed) {
    wf short_by =
        add(minimum(zero(), add(speed, state->bias.x)), maximum(zero(), add(speed, state->bias.y)));
    return mul(neg(short_by), state->full_gain.diagonal.x);
}

SN_INLINE response capped(const block *self, const bounded_group *bounded, wv wanted, wv speed,
                          uint32_t rows) {
    const row_group *group = bounded->group;
    response answer = {.size = rows_length(wanted, rows), .droop = zero()};
    wm pushes = rows & 1 ? less(zero(), wanted.x) : no_lanes();
    wf per_size = inverse(maximum(answer.size, splat(FAINT)));
    answer.cap = pick(pushes, group->push_cap, group->cap);
    if (bounded->layout.curved) {
        wf along = mul(rows_dot(wanted, speed, rows), per_size), none = zero();
        curve_reading reading;
        read_curves(group, self->tick->h, &along, &none, &reading);
        wm barred = but_not(pushes, less(zero(), group->may_push));
        answer.cap = pick(barred, zero(), reading.cap);
        answer.droop = pick(barred, zero(), reading.droop);
    }
    answer.impulse = wv_scale(wanted, minimum(one(), mul(answer.cap, per_size)));
    answer.give =
        quot(mul(answer.size, bounded->state->softness), maximum(answer.cap, splat(FAINT)));
    return answer;
}

/* A spring that is stiffer one way than another turns as it meets its cap: its impulse is
 * -(compliance + give)^-1 miss, for the give that makes it fit. One over its length is nearly
 * linear in the give, so Newton's method needs few steps. */
static void fit_spring(const bounded_group *bounded, const wv *miss, response *answer) {
    wm over = both(less(answer->cap, answer->size), less(zero(), answer->cap));
    wf give = bounded->state->softness, cap = maximum(answer->cap, splat(FAINT));
    wv impulse = answer->impulse;
    for (int i = 0; i < 5; i++) {
        wldl factor = ws_factor(ws_add_identity(bounded->group->compliance, give));
        impulse = wv_neg(wldl_solve(factor, *miss));
        wf squared = dot(impulse, impulse),
           slope = maximum(dot(impulse, wldl_solve(factor, impulse)), splat(FAINT));
        give =
            plus(give, quot(squared, slope), maximum(zero(), sub(quot(root(squared), cap), one())));
    }
    answer->impulse = wv_pick(over, wv_limit(impulse, cap), answer->impulse);
    answer->give = pick(over, give, answer->give);
}

SN_INLINE response rigid_response(const block *self, const bounded_group *bounded, wv speed,
                                  uint32_t rows) {
    wv miss = wv_add(speed, bounded->state->bias);
    return capped(self, bounded, wv_neg(wv_scale(miss, bounded->state->full_gain.diagonal.x)),
                  speed, rows);
}

static response cap_response(const block *self, const bounded_group *bounded, const wv *speed) {
    if (!bounded->layout.soft) return rigid_response(self, bounded, *speed, 7);
    wv miss = wv_add(*speed, bounded->state->bias);
    response answer =
        capped(self, bounded, wv_neg(ws_apply(bounded->state->full_gain, miss)), *speed, 7);
    if (!is_one_row(bounded->layout.rows) && any(less(answer.cap, answer.size)))
        fit_spring(bounded, &miss, &answer);
    return answer;
}

SN_INLINE wv true_impulse(const block *self, const bounded_group *bounded, wv speed) {
    if (bounded->layout.type != SN_GROUP_LIMIT) return cap_response(self, bounded, &speed).impulse;
    return vec(limit_response(bounded->state, speed.x), zero(), zero());
}

/* Brings the model's offset up to date with the bias. */
SN_INLINE void aim_group(sn_group_layout layout, group_state *state) {
    if (layout.type == SN_GROUP_LIMIT)
        state->offset.x = only(state->held, pick(state->at_upper, state->bias.y, state->bias.x));
    else
        state->offset =
            layout.type == SN_GROUP_LOCK ? state->bias : wv_sub(state->bias, state->modelled_miss);
}

SN_INLINE void aim_link(const link *joined) {
    for (uint32_t g = 0; g < joined->group_count; g++)
        aim_group(joined->layouts[g], &joined->states[g]);
}

SN_INLINE void set_full_gain(sn_group_layout layout, const row_group *group, group_state *state) {
    state->full_gain = layout.soft ? ws_inverse(ws_add_identity(group->compliance, state->softness))
                                   : ws_diagonal(wv_all(inverse(state->softness)));
}

SN_INLINE void model_limit(const bounded_group *bounded, wm lanes, wm held, wm at_upper) {
    group_state *state = bounded->state;
    state->held = pick_mask(lanes, held, state->held);
    state->at_upper = pick_mask(both(lanes, held), at_upper, state->at_upper);
    state->gain.diagonal.x = only(state->held, state->full_gain.diagonal.x);
    aim_group(bounded->layout, state);
}

/* At its cap an impulse can only turn: the gain is what it was, across the impulse, scaled as the
 * impulse has been. Along it, the gain is the droop of a motor's curve. Lanes in `kept` have their
 * old gain, so that the factor stays good. */
static void model_cap(const bounded_group *bounded, const response *answer, wm lanes, wm held,
                      wm kept) {
    group_state *state = bounded->state;
    ws gain = state->full_gain;
    if (any(but_not(lanes, held))) {
        wf per_size = inverse(maximum(length(answer->impulse), splat(FAINT)));
        wv direction = wv_scale(answer->impulse, per_size);
        ws turning = ws_zero();
        if (!is_one_row(bounded->layout.rows)) {
            wf give = maximum(answer->give, state->softness);
            ws free = bounded->layout.soft
                          ? ws_inverse(ws_add_identity(bounded->group->compliance, give))
                          : ws_diagonal(wv_all(inverse(give)));
            wv along = ws_apply(free, direction);
            turning = ws_sub(
                free, ws_outer(along, inverse(maximum(dot(along, direction), splat(FAINT)))));
            turning = ws_pick(less(zero(), answer->cap), turning, ws_zero());
        }
        gain = ws_pick(held, gain, ws_add(turning, ws_outer(direction, answer->droop)));
    }
    state->gain = ws_pick(but_not(lanes, kept), gain, state->gain);
    state->base = wv_pick(lanes, wv_pick(held, wv_zero(), answer->impulse), state->base);
    state->modelled_miss = wv_pick(
        lanes, wv_pick(held, wv_zero(), wv_add(state->speed, state->bias)), state->modelled_miss);
    state->held = pick_mask(lanes, held, state->held);
    aim_group(bounded->layout, state);
}

/* What model_cap comes to when every lane is held. */
SN_INLINE void hold_cap(const bounded_group *bounded) {
    group_state *state = bounded->state;
    state->gain = state->full_gain;
    state->base = state->modelled_miss = wv_zero();
    state->held = all_lanes();
    state->offset = state->bias;
}

static void foresee_soft_cap(const block *self, const bounded_group *bounded) {
    const group_state *state = bounded->state;
    wv miss = wv_add(wv_add(state->speed, state->bias),
                     ws_apply(bounded->group->compliance, bounded->group->impulse));
    ws resistance = ws_add_identity(bounded->group->compliance, state->mobility);
    wv wanted = wv_sub(bounded->group->impulse, wldl_solve(ws_factor(resistance), miss));
    response guess = capped(self, bounded, wanted, state->speed, 7),
             answer = cap_response(self, bounded, &state->speed);
    model_cap(bounded, &answer, all_lanes(),
              either(less(guess.size, times(guess.cap, 0.999)), less(answer.size, answer.cap)),
              no_lanes());
}

SN_INLINE void foresee_rigid_cap(const block *self, const bounded_group *bounded, uint32_t rows) {
    const group_state *state = bounded->state;
    wv miss = only_rows(wv_add(state->speed, state->bias), rows), impulse = bounded->group->impulse;
    wv wanted = only_rows(wv_minus(impulse, miss, state->mass), rows);
    response answer = capped(self, bounded, wanted, state->speed, rows);
    wm turned = both(less(rows_dot(wanted, impulse, rows), zero()), less(zero(), answer.cap));
    wf bound = pick(both(state->held, less(wv_largest(miss), splat(0.1 * SLACK))), splat(1.002),
                    splat(0.999));
    wm held = either(less(answer.size, mul(answer.cap, bound)), but_not(turned, state->held));
    if (!any(but_not(all_lanes(), held))) {
        hold_cap(bounded);
        return;
    }
    answer.impulse = wv_scale(wanted, quot(answer.cap, maximum(answer.size, splat(FAINT))));
    wf slip = plus(rows_length(miss, rows), answer.size, state->softness);
    answer.give = quot(slip, maximum(answer.cap, splat(FAINT)));
    model_cap(bounded, &answer, all_lanes(), held, no_lanes());
}

/* Models a group for a new factorisation. A stiff row's response says nothing until its speed is
 * exact, so this goes by its last impulse, and by what its own two bodies alone would need. */
static void foresee_cap(const block *self, const bounded_group *bounded) {
    if (bounded->layout.soft)
        foresee_soft_cap(self, bounded);
    else
        WITH_ROWS(bounded->layout.rows, foresee_rigid_cap, self, bounded);
}

/* Whether the model is wrong enough at `speed` to matter. Unless `strict`, a row that is off or
 * capped may be passed by SLACK. */
SN_INLINE wm limit_strays(const group_state *state, wf speed, wm strict) {
    wf truth = limit_response(state, speed),
       modelled = model_impulse(state, 1, vec(speed, zero(), zero())).x;
    wf off_tolerance = pick(strict, zero(), times(state->full_gain.diagonal.x, SLACK));
    return less(pick(state->held, times(state->mass, SLACK), off_tolerance),
                absolute(sub(truth, modelled)));
}

SN_INLINE wm model_misses(const bounded_group *bounded, const response *answer, wv speed, wm strict,
                          uint32_t rows) {
    const group_state *state = bounded->state;
    wv modelled = model_impulse(state, rows, speed);
    /* The direction may be further out than the size. */
    wf error = maximum(
        absolute(sub(rows_length(answer->impulse, rows), rows_length(modelled, rows))),
        times(rows_length(wv_sub(answer->impulse, modelled), rows), bounded->margin / 0.03));
    /* Errors too small to give its own bodies a speed worth the name are let be. */
    wf tolerance = times(plus(answer->cap, splat(bounded->margin), state->mass), bounded->margin);
    wm resting = less(wv_largest(only_rows(wv_add(speed, state->bias), rows)), splat(SLACK));
    wm right_size =
        less(absolute(sub(rows_dot(state->base, state->base, rows), square(answer->cap))),
             times(square(answer->cap), 2 * bounded->margin));
    return but_not(less(tolerance, error), but_not(both(resting, right_size), strict));
}

SN_INLINE wm rigid_cap_strays(const block *self, const bounded_group *bounded, wv speed, wm strict,
                              uint32_t rows) {
    response answer = rigid_response(self, bounded, speed, rows);
    return model_misses(bounded, &answer, speed, strict, rows);
}

static wm cap_strays(const block *self, const bounded_group *bounded, const wv *speed, wm strict) {
    if (!bounded->layout.soft)
        return WITH_ROWS(bounded->layout.rows, rigid_cap_strays, self, bounded, *speed, strict);
    response answer = cap_response(self, bounded, speed);
    return model_misses(bounded, &answer, *speed, strict, 7);
}
