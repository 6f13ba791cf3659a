/* Algebra over those of a group's three rows that it has. An absent row holds zeros, so leaving it
 * out changes no result. */
#pragma once

#include "solver/direct/block.h"

/* Calls work(..., rows) with a constant for the two commonest sets, and else with all three. */
#define WITH_ROWS(rows, work, ...)                                                                 \
    ((rows) == 1 ? work(__VA_ARGS__, 1) : (rows) == 6 ? work(__VA_ARGS__, 6) : work(__VA_ARGS__, 7))

SN_INLINE bool is_one_row(uint32_t rows) { return !(rows & (rows - 1)); }

SN_INLINE void set_rows(wv *to, wv from, uint32_t rows) {
    if (rows & 1) to->x = from.x;
    if (rows & 2) to->y = from.y;
    if (rows & 4) to->z = from.z;
}

SN_INLINE wf rows_dot(wv a, wv b, uint32_t rows) {
    return rows == 1 ? mul(a.x, b.x) : rows == 6 ? plus(mul(a.y, b.y), a.z, b.z) : dot(a, b);
}

SN_INLINE wf rows_length(wv a, uint32_t rows) {
    return rows == 1 ? absolute(a.x) : root(rows_dot(a, a, rows));
}

/* m v, where only the columns of `rows` count. */
SN_INLINE wv rows_apply(wmat m, wv v, uint32_t rows) {
    m = wmat_transpose(m);
    return vec(rows_dot(m.x, v, rows), rows_dot(m.y, v, rows), rows_dot(m.z, v, rows));
}
