/* Rows that can only push: limits, and the points of contacts. Such a row answers its miss w, its
 * speed plus its bias, with the impulse  max(0, anchor - gain w). Its model is one of those two. */
#pragma once

#include "solver/direct/passes.h"

SN_INLINE wf stop_miss(const stop *row) { return add(row->speed, row->bias); }

/* Its impulse if it held, after `share` of the step. */
SN_INLINE wf stop_wanted(const stop *row, wf share) {
    return minus(row->anchor, row->gain, plus(stop_miss(row), row->step, share));
}

SN_INLINE wf stop_model(const stop *row, wf share) {
    return only(row->held, stop_wanted(row, share));
}

/* The gain with which `load` sinks it at SINK_SPEED. */
SN_INLINE wf gain_for_load(const stop *row, wf load) {
    return clamp(times(load, 1 / SINK_SPEED), row->least_gain, row->most_gain);
}

/* A row starts held if it is about to be passed by `margin`, or if it bore a load and is near. */
SN_INLINE void guess_stop(stop *row, wf last, wf margin) {
    row->held = less(stop_miss(row), pick(less(zero(), last), splat(NEAR_SPEED), margin));
    row->impulse = last;
}

/* The model less the true impulse, after `share` of the step. */
SN_INLINE wf stop_error(const stop *row, wf share) {
    wf wanted = stop_wanted(row, share);
    return pick(row->held, minimum(wanted, zero()), neg(maximum(wanted, zero())));
}

/* A row that is off may be passed a little, and one that holds may pull a little. */
SN_INLINE wm is_stop_astray(const stop *row, wf share, wm strict) {
    wf tolerance =
        pick(row->held, times(row->mass, SLACK), pick(strict, zero(), times(row->gain, SLACK)));
    return less(tolerance, absolute(stop_error(row, share)));
}

/* Takes `share` of the step. */
static void advance_stops(pass *at, uint32_t begin, uint32_t end) {
    wm cut_short = less(at->share, one());
    for (uint32_t i = begin; i < end; i++) {
        stop *row = at->self->listed.stops[i];
        wm switches = both(at->going, is_stop_astray(row, at->share, cut_short));
        row->impulse = part_way(row->impulse, sub(stop_model(row, one()), row->impulse), at->share);
        row->speed = part_way(row->speed, row->step, at->share);
        row->step = zero();
        row->held = differ(row->held, switches);
        note_regained(at, &row->regained, switches);
    }
}

/* The method of multipliers: a row that holds but gives too much is anchored at its impulse. */
static void anchor_stops(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        stop *row = at->self->listed.stops[i];
        wm gives = both(both(at->live, row->held), less(splat(CREEP), absolute(stop_miss(row))));
        if (row->soft || !any(gives)) continue;
        wf gain = gain_for_load(row, row->impulse);
        wm stiffens = both(gives, less(times(row->gain, GAIN_MARGIN), gain));
        row->anchor = pick(gives, maximum(row->impulse, zero()), row->anchor);
        row->gain = pick(stiffens, gain, row->gain);
        note_lanes(at, gives);
        note_regained(at, &row->regained, stiffens);
    }
}
