/* Rows whose impulse is no longer than a cap: motors, springs, gears and friction. They answer
 * their miss w with the impulse  anchor - G w,  cut down to the cap. */
#pragma once

#include "solver/direct/passes.h"
#include "solver/direct/row_sets.h"

/* `compliance` is NULL for rigid rows. */
SN_INLINE ws gain_with(const ws *compliance, wf give) {
    return compliance ? ws_inverse(ws_add_identity(*compliance, give))
                      : ws_diagonal(wv_all(inverse(give)));
}

SN_INLINE wv cap_miss(const cap *row, wf share, uint32_t rows) {
    return only_rows(wv_plus(wv_add(row->speed, row->bias), row->step, share), rows);
}

SN_INLINE wv cap_model(const cap *row, wf share, uint32_t rows) {
    wv miss = wv_sub(cap_miss(row, share, rows), row->modelled_miss);
    return only_rows(wv_sub(row->base, rows_apply(ws_full(row->gain), miss, rows)), rows);
}

typedef struct {
    wv impulse;
    wf size; /* that it would have without the cap */
    wf cap, droop;
    wf give; /* the compliance, beyond a spring's own, that would bring it down to the cap */
} response;

SN_INLINE response cut_to_cap(const block *self, const cap *row, wv wanted, wv miss,
                              uint32_t rows) {
    response answer = {.size = rows_length(wanted, rows), .droop = zero()};
    wm pushes = rows & 1 ? less(zero(), wanted.x) : no_lanes();
    wf per_size = inverse(maximum(answer.size, splat(FAINT)));
    answer.cap = pick(pushes, row->push_cap, row->cap);
    if (row->curve) {
        wf along = mul(rows_dot(wanted, wv_sub(miss, row->bias), rows), per_size), none = zero();
        curve_reading reading;
        read_curves(row->curve, self->tick->h, &along, &none, &reading);
        wm barred = but_not(pushes, less(zero(), row->curve->may_push));
        answer.cap = pick(barred, zero(), reading.cap);
        answer.droop = pick(barred, zero(), reading.droop);
    }
    answer.impulse = wv_scale(wanted, minimum(one(), mul(answer.cap, per_size)));
    answer.give = quot(answer.size, mul(row->holding, maximum(answer.cap, splat(FAINT))));
    return answer;
}

/* A spring that is stiffer one way than another turns as it meets its cap: its impulse is
 * -(compliance + give)^-1 miss, for the give that makes it fit. One over its length is nearly
 * linear in the give, so Newton's method needs few steps. */
static void fit_spring(const cap *row, const wv *miss, response *answer) {
    wm over = both(less(answer->cap, answer->size), less(zero(), answer->cap));
    wf give = inverse(row->holding), most = maximum(answer->cap, splat(FAINT));
    wv impulse = answer->impulse;
    for (int i = 0; i < SPRING_STEPS; i++) {
        wldl factor = ws_factor(ws_add_identity(*row->compliance, give));
        impulse = wv_neg(wldl_solve(factor, *miss));
        wf squared = dot(impulse, impulse),
           slope = maximum(dot(impulse, wldl_solve(factor, impulse)), splat(FAINT));
        give = plus(give, quot(squared, slope),
                    maximum(zero(), sub(quot(root(squared), most), one())));
    }
    answer->impulse = wv_pick(over, wv_limit(impulse, most), answer->impulse);
    answer->give = pick(over, give, answer->give);
}

/* The true impulse, after `share` of the step. */
SN_INLINE response cap_response(const block *self, const cap *row, wf share, uint32_t rows) {
    wv miss = cap_miss(row, share, rows);
    if (!row->compliance)
        return cut_to_cap(self, row, wv_minus(row->anchor, miss, row->holding), miss, rows);
    response answer = cut_to_cap(
        self, row, only_rows(wv_neg(ws_apply(row->spring_gain, miss)), rows), miss, rows);
    if (!is_one_row(row->rows) && any(less(answer.cap, answer.size)))
        fit_spring(row, &miss, &answer);
    return answer;
}

SN_INLINE wv cap_error(const block *self, const cap *row, wf share, uint32_t rows) {
    return wv_sub(cap_model(row, share, rows), cap_response(self, row, share, rows).impulse);
}

/* Errors too small to give its own bodies a speed worth the name are let be. The direction may be
 * further out than the size. */
SN_INLINE wm misses_response(const cap *row, const response *answer, wf share, uint32_t rows) {
    wv modelled = cap_model(row, share, rows);
    wf error =
        maximum(absolute(sub(minimum(answer->size, answer->cap), rows_length(modelled, rows))),
                times(rows_length(wv_sub(answer->impulse, modelled), rows),
                      row->margin / DIRECTION_MARGIN));
    wm resting = but_not(less(wv_largest(cap_miss(row, share, rows)), splat(SLACK)), row->held);
    wm right_size = less(absolute(sub(rows_length(row->base, rows), answer->cap)),
                         times(answer->cap, row->margin));
    return but_not(
        less(times(plus(answer->cap, splat(row->margin), row->mass), row->margin), error),
        both(resting, right_size));
}

SN_INLINE wm is_cap_astray(const block *self, const cap *row, uint32_t rows) {
    response answer = cap_response(self, row, one(), rows);
    return misses_response(row, &answer, one(), rows);
}

/* At its cap an impulse can only turn: its gain is what it was, across the impulse, scaled as the
 * impulse has been. Along it, nothing would stop a step from carrying it through rest and out the
 * other side. The primal-dual form of Newton's method gives it the secant's gain there, times the
 * `shortfall` of the impulse that it has from the true one. */
static ws capped_gain(const cap *row, const response *answer, wf shortfall) {
    wv direction = wv_scale(answer->impulse, inverse(maximum(answer->cap, splat(FAINT))));
    wf give = maximum(answer->give, inverse(row->holding));
    ws gain = ws_outer(direction, add(answer->droop, quot(shortfall, give)));
    if (is_one_row(row->rows)) return gain;
    ws free = gain_with(row->compliance, give);
    wv along = ws_apply(free, direction);
    ws across =
        ws_sub(free, ws_outer(along, inverse(maximum(dot(along, direction), splat(FAINT)))));
    return ws_add(gain, ws_pick(less(zero(), answer->cap), across, ws_zero()));
}

SN_INLINE ws held_gain(const cap *row) {
    return row->compliance ? row->spring_gain : ws_diagonal(wv_all(row->holding));
}

/* Models the `lanes`, of which those in `regained` get a new gain. */
static void model_cap(cap *row, const response *answer, wm lanes, wm held, wm regained,
                      wf shortfall) {
    ws gain = held_gain(row);
    if (any(but_not(regained, held)))
        gain = ws_pick(held, gain, capped_gain(row, answer, shortfall));
    row->gain = ws_pick(regained, gain, row->gain);
    row->base = wv_pick(lanes, wv_pick(held, row->anchor, answer->impulse), row->base);
    row->modelled_miss =
        wv_pick(lanes, wv_pick(held, wv_zero(), cap_miss(row, zero(), 7)), row->modelled_miss);
    row->held = pick_mask(lanes, held, row->held);
    row->damped = pick_mask(regained, but_not(less(zero(), shortfall), held), row->damped);
}

SN_INLINE void switch_off(cap *row) {
    row->gain = ws_zero();
    row->base = row->anchor = row->impulse = row->modelled_miss = row->step = wv_zero();
    row->held = row->damped = no_lanes();
    row->cap = row->push_cap = zero();
    row->holding = row->mass;
    row->idle = true;
}

/* The gain with which HOLDING_SPEED would take it to its cap. With a higher one, rows that disagree
 * would meet in vast impulses before any of them let go. */
SN_INLINE wf gain_for_cap(const cap *row, wf speed) {
    return clamp(quot(row->cap, speed), times(row->mass, LEAST_HOLDING_GAIN), row->most_gain);
}

/* Friction that creeps is a damper up to its cap, and so has no anchor. */
static void let_creep(cap *row) {
    row->creeps = both(less(splat(HOLDING_SPEED), *row->creep), less(splat(FAINT), row->cap));
    wf gain = quot(row->cap, maximum(*row->creep, splat(HOLDING_SPEED)));
    row->holding = pick(row->creeps, minimum(gain, row->holding), row->holding);
    row->anchor = wv_pick(row->creeps, wv_zero(), row->anchor);
}

/* A stiff row's response says nothing until its speed is exact. So it starts at its cap if it was
 * there and still slips, or if its own two bodies alone would take it there. */
SN_INLINE void guess_cap(const block *self, cap *row, wv last, uint32_t rows) {
    row->idle = false;
    row->step = wv_zero();
    row->impulse = last;
    row->anchor = row->compliance ? wv_zero() : last;
    row->holding = row->compliance ? row->most_gain : gain_for_cap(row, splat(HOLDING_SPEED));
    if (row->creep) let_creep(row);
    wv miss = cap_miss(row, zero(), rows), wanted = wv_minus(last, miss, row->mass);
    if (row->compliance) {
        row->spring_gain = gain_with(row->compliance, inverse(row->holding));
        wv rest = wv_add(miss, ws_apply(*row->compliance, last));
        wanted = only_rows(wv_sub(last, wldl_solve(ws_factor(ws_add_identity(*row->compliance,
                                                                             inverse(row->mass))),
                                                   rest)),
                           rows);
    }
    response guess = cut_to_cap(self, row, wanted, miss, rows);
    wm turns = both(less(rows_dot(wanted, last, rows), zero()), less(zero(), guess.cap));
    wf most = mul(guess.cap, pick(less(wv_largest(miss), splat(SLACK)), splat(1 + row->margin),
                                  splat(1 - 2 * row->margin)));
    wm held = either(less(guess.size, most), turns);
    response answer = guess;
    if (any(but_not(all_lanes(), held))) {
        answer = cap_response(self, row, zero(), rows);
        held = either(held, less(answer.size, times(answer.cap, 1 - 2 * row->margin)));
    }
    wm light = both(less(mul(row->mass, rows_length(miss, rows)), times(answer.cap, LIGHT_SLIP)),
                    less(zero(), answer.cap));
    model_cap(row, &answer, all_lanes(), held, all_lanes(),
              row->compliance ? zero() : only(light, one()));
}

SN_INLINE void advance_cap(const pass *at, cap *row, uint32_t rows) {
    set_rows(
        &row->impulse,
        wv_part_way(row->impulse, wv_sub(cap_model(row, one(), rows), row->impulse), at->share),
        rows);
    set_rows(&row->speed, wv_part_way(row->speed, row->step, at->share), rows);
    row->step = wv_zero();
}

/* A cap that has changed a little needs no new factor. */
SN_INLINE void update_cap(pass *at, cap *row, uint32_t rows) {
    advance_cap(at, row, rows);
    if (!any(at->going)) return;
    response answer = cap_response(at->self, row, zero(), rows);
    wm astray = both(at->going, misses_response(row, &answer, zero(), rows));
    if (!any(astray)) return;
    wm held = less(answer.size, answer.cap);
    wf scale = mul(answer.cap, maximum(answer.cap, length(row->impulse)));
    wf shortfall =
        sub(one(), quot(dot(row->impulse, answer.impulse), maximum(scale, splat(FAINT))));
    shortfall =
        row->compliance
            ? zero()
            : only(both(less(zero(), answer.cap), less(splat(NOTABLE_SHORTFALL), shortfall)),
                   shortfall);
    wm turned =
        less(times(square(answer.cap), DIRECTION_MARGIN), length(cross(answer.impulse, row->base)));
    wm far =
        row->curve ? all_lanes() : either(either(turned, row->damped), less(zero(), shortfall));
    wm regained = both(astray, either(either(held, row->held), far));
    model_cap(row, &answer, astray, held, regained, shortfall);
    note_lanes(at, astray);
    note_regained(at, &row->regained, regained);
}

static void advance_caps(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        cap *row = at->self->listed.caps[i];
        if (!row->idle) WITH_ROWS(row->rows, update_cap, at, row);
    }
}

/* The method of multipliers, as for stops. */
static void anchor_caps(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        cap *row = at->self->listed.caps[i];
        if (row->idle || row->compliance) continue;
        wm gives = both(both(at->live, row->held),
                        less(splat(row->slack), wv_largest(cap_miss(row, zero(), row->rows))));
        if (row->creep) gives = but_not(gives, row->creeps);
        if (!any(gives)) continue;
        wf gain = gain_for_cap(row, splat(0.5 * row->slack));
        wm stiffens = both(gives, less(times(row->holding, GAIN_MARGIN), gain));
        row->anchor = wv_pick(gives, row->impulse, row->anchor);
        row->base = wv_pick(gives, row->impulse, row->base);
        row->holding = pick(stiffens, gain, row->holding);
        row->gain = ws_pick(stiffens, held_gain(row), row->gain);
        note_lanes(at, gives);
        note_regained(at, &row->regained, stiffens);
    }
}
