/* Between lanes and a row of floats for each lane. */
#pragma once

#include "simd/rotations.h"

typedef struct {
    float *of[LANES];
} lane_rows;

#ifndef SN_HAS_ROWS_OF_FOUR
SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    for (int i = 0; i < 4; i++)
        for (uint32_t lane = 0; lane < LANES; lane++) put(&out[i], lane, rows[lane][first + i]);
}

/* By bytes, since a row may hold an integer that the caller then fills in. */
SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    for (int i = 0; i < 4; i++)
        for (uint32_t lane = 0; lane < LANES; lane++)
            memcpy(rows[lane] + first + i, &(float){(float)get(&in[i], lane)}, sizeof(float));
}
#endif

#ifndef SN_HAS_ROWS_OF_EIGHT
SN_INLINE void gather8(float *const rows[LANES], int first, wf out[8]) {
    gather4(rows, first, out);
    gather4(rows, first + 4, out + 4);
}

SN_INLINE void scatter8(float *const rows[LANES], int first, const wf in[8]) {
    scatter4(rows, first, in);
    scatter4(rows, first + 4, in + 4);
}
#endif

/* A row of six is two vectors, each followed by a float that means nothing. */
#ifndef SN_HAS_ROWS_OF_SIX
SN_INLINE void gather6(float *const rows[LANES], wf out[6]) {
    wf columns[8];
    gather8(rows, 0, columns);
    for (int i = 0; i < 6; i++) out[i] = columns[i + i / 3];
}

SN_INLINE void scatter6(float *const rows[LANES], const wf in[6]) {
    scatter8(rows, 0, (const wf[8]){in[0], in[1], in[2], in[2], in[3], in[4], in[5], in[5]});
}

SN_INLINE void add_to_rows6(float *const rows[LANES], const wf in[6]) {
    wf sums[6];
    gather6(rows, sums);
    for (int i = 0; i < 6; i++) sums[i] = add(sums[i], in[i]);
    scatter6(rows, sums);
}
#endif

/* Where a member of a struct starts, counted in floats. */
#define FLOAT_AT(type, member) ((int)(offsetof(type, member) / sizeof(float)))

/* The rows that are an array of pointers to structs. */
#define ROWS_IN(at, records)                                                                       \
    EACH_LANE (lane) (at).of[lane] = (float *)(void *)(records)[lane]

/* Sends what is written to the lanes in `skipped` elsewhere. */
SN_INLINE void divert_rows(lane_rows *at, unsigned skipped, void *nowhere) {
    if (!(skipped & ~(~0u << LANES))) return;
    EACH_LANE (lane) at->of[lane] = skipped >> lane & 1 ? nowhere : at->of[lane];
}

#ifndef SN_HAS_LANES_IN
SN_INLINE wm lanes_in(unsigned bits) {
    if (!bits) return no_lanes();
    wf flags;
    EACH_LANE (lane) put(&flags, lane, bits >> lane & 1);
    return less(zero(), flags);
}
#endif

SN_INLINE wv vec_at(const wf *columns) { return vec(columns[0], columns[1], columns[2]); }
SN_INLINE wq quat_at(const wf *columns) { return (wq){vec_at(columns), columns[3]}; }

/* The float after the vector is read too. */
SN_INLINE wv gather_vector(const lane_rows *at, int first) {
    wf columns[4];
    gather4(at->of, first, columns);
    return vec_at(columns);
}

SN_INLINE wq gather_quat(const lane_rows *at, int first) {
    wf columns[4];
    gather4(at->of, first, columns);
    return quat_at(columns);
}

SN_INLINE void scatter_quat(const lane_rows *at, int first, wq q) {
    scatter4(at->of, first, (const wf[4]){q.v.x, q.v.y, q.v.z, q.w});
}
