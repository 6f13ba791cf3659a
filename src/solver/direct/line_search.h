/* Finds where along a step the convex function of newton.h stops falling. */
#pragma once

#include "solver/direct/caps.h"
#include "solver/direct/stops.h"

/* These mark the rows whose models would be wrong at the end of the step. */
static void find_stray_stops(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        stop *row = at->self->listed.stops[i];
        row->astray = both(at->live, is_stop_astray(row, one(), no_lanes()));
        note_lanes(at, row->astray);
    }
}

static void find_stray_caps(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        cap *row = at->self->listed.caps[i];
        row->astray = row->idle
                          ? no_lanes()
                          : both(at->live, WITH_ROWS(row->rows, is_cap_astray, at->self, row));
        note_lanes(at, row->astray);
    }
}

/* The terms add up to the function's second derivative along the step, while every model holds. */
static void add_curvatures(pass *at, uint32_t begin, uint32_t end) {
    for (const member *body = at->self->members + begin; body < at->self->members + end; body++)
        add_term(at, body,
                 vec(row_speed(body->residual,
                               *change_of(at->self, (uint32_t)(body - at->self->members))),
                     zero(), zero()));
}

/* block.strays holds the places in their lists of the stops, then those of the caps. */
typedef struct {
    uint32_t stops, count;
    wf curvature;
} line;

static line list_strays(block *self) {
    line found = {.curvature = sum_over_members(&(pass){.self = self}, add_curvatures).x};
    for (uint32_t i = 0; i < self->listed.stop_count; i++)
        if (any(self->listed.stops[i]->astray)) self->strays[found.count++] = i;
    found.stops = found.count;
    for (uint32_t i = 0; i < self->listed.cap_count; i++)
        if (any(self->listed.caps[i]->astray)) self->strays[found.count++] = i;
    return found;
}

/* The slope is (share - 1) * curvature while every model holds, and each row that strays adds its
 * change of speed times its error. */
static wf slope_at(const block *self, const line *along, wf share) {
    wf slope = mul(sub(share, one()), along->curvature);
    for (uint32_t i = 0; i < along->stops; i++) {
        const stop *row = self->listed.stops[self->strays[i]];
        slope = add(slope, only(row->astray, mul(row->step, stop_error(row, share))));
    }
    for (uint32_t i = along->stops; i < along->count; i++) {
        const cap *row = self->listed.caps[self->strays[i]];
        slope = add(slope, only(row->astray,
                                dot(row->step, WITH_ROWS(row->rows, cap_error, self, row, share))));
    }
    return slope;
}

/* How much of the step to take: a little more than is best, so that it passes the bound that stops
 * it. Lanes that are not `live` take it all. */
static wf search_line(block *self, wm live) {
    if (!GENERAL || !any(live)) return one();
    pass at = {.self = self, .live = live};
    over_stops(&at, find_stray_stops);
    over_caps(&at, find_stray_caps);
    if (!any(at.found.lanes)) return one();
    line along = list_strays(self);
    wm unsure = both(at.found.lanes,
                     less(times(along.curvature, OVERSHOOT), slope_at(self, &along, one())));
    wf low = zero(), high = one();
    for (int i = 0; i < MOST_HALVINGS && any(unsure); i++) {
        wf middle = times(add(low, high), 0.5);
        wm rising = less(zero(), slope_at(self, &along, middle));
        low = pick(but_not(unsure, rising), middle, low);
        high = pick(both(unsure, rising), middle, high);
        unsure = both(unsure, less(times(low, 1 + OVERSHOOT), high));
    }
    return high;
}
