/* Vectors of six and 6x6 matrices, in lanes. */
#pragma once

#include "solver/rows/gear_rows.h"

/* Linear, then angular. */
typedef struct {
    wf at[6];
} six;

typedef struct {
    six rows[6];
} six_by_six;

/* A symmetric 6x6 matrix. */
typedef struct {
    ws linear;
    wmat coupling; /* angular rows, linear columns */
    ws angular;
} spatial;

SN_INLINE six six_of(lane_velocity v) {
    return (six){{v.linear.x, v.linear.y, v.linear.z, v.angular.x, v.angular.y, v.angular.z}};
}
SN_INLINE lane_velocity velocity_of(const six *s) {
    return (lane_velocity){{s->at[0], s->at[1], s->at[2]}, {s->at[3], s->at[4], s->at[5]}};
}

SN_INLINE wf six_dot(const six *a, const six *b) {
    return row_speed(velocity_of(a), velocity_of(b));
}

SN_INLINE void take_from_entry(six_by_six *entry, int row, int column, wmat m) {
    const wv columns[3] = {m.x, m.y, m.z};
    for (int c = 0; c < 3; c++) {
        entry->rows[row].at[column + c] = sub(entry->rows[row].at[column + c], columns[c].x);
        entry->rows[row + 1].at[column + c] =
            sub(entry->rows[row + 1].at[column + c], columns[c].y);
        entry->rows[row + 2].at[column + c] =
            sub(entry->rows[row + 2].at[column + c], columns[c].z);
    }
}

/* a v b^T, with a and b the columns of `left` and `right`. */
SN_INLINE wmat weighted_product(wmat left, wv weights, wmat right) {
    wmat scaled = {wv_scale(left.x, weights.x), wv_scale(left.y, weights.y),
                   wv_scale(left.z, weights.z)},
         rows = wmat_transpose(right);
    return (wmat){wmat_apply(scaled, rows.x), wmat_apply(scaled, rows.y),
                  wmat_apply(scaled, rows.z)};
}

/* m [r]^T */
SN_INLINE wmat times_lever(wmat m, wv r) {
    return wmat_transpose(wmat_cross(r, wmat_transpose(m)));
}

/* A matrix given at the point `lever` from a body's centre, as seen at the centre. */
SN_INLINE spatial shifted(spatial m, wv lever) {
    wmat coupling = wmat_add(m.coupling, wmat_cross(lever, ws_full(m.linear)));
    ws turning = ws_of(
        wmat_add(times_lever(coupling, lever), wmat_cross(lever, wmat_transpose(m.coupling))));
    return (spatial){m.linear, coupling, ws_add(m.angular, turning)};
}

SN_INLINE void add_point_gain(spatial *to, ws gain, wv lever) {
    wmat coupling = wmat_cross(lever, ws_full(gain));
    to->linear = ws_add(to->linear, gain);
    to->coupling = wmat_add(to->coupling, coupling);
    to->angular = ws_add(to->angular, ws_of(times_lever(coupling, lever)));
}
