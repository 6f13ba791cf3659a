/* Vectors of six and 6x6 blocks, in lanes.
 *
 * The algebra on blocks is made of whole columns, scaled and added. So one matrix alone can fill an
 * AVX2 register along its columns, and get the very bits that it would in a lane. */
#pragma once

#include "simd/spatial.h"

/* Linear, then angular. */
typedef struct {
    wf at[6];
} six;

typedef struct {
    six columns[6];
} six_by_six;

SN_INLINE six six_of(lane_velocity v) {
    return (six){{v.linear.x, v.linear.y, v.linear.z, v.angular.x, v.angular.y, v.angular.z}};
}

SN_INLINE lane_velocity velocity_of(const six *s) {
    return (lane_velocity){{s->at[0], s->at[1], s->at[2]}, {s->at[3], s->at[4], s->at[5]}};
}

/* A column is a six while it is being worked on. */
#ifdef SN_AVX2_COLUMNS
#include <immintrin.h>

typedef struct {
    __m256d head;
    __m128d tail;
} column;

SN_INLINE column load_column(const six *from) {
    return (column){_mm256_loadu_pd(from->at), _mm_loadu_pd(from->at + 4)};
}
SN_INLINE void store_column(six *to, column c) {
    _mm256_storeu_pd(to->at, c.head);
    _mm_storeu_pd(to->at + 4, c.tail);
}
SN_INLINE column load_velocity(const lane_velocity *from) {
    return (column){_mm256_loadu_pd(&from->linear.x), _mm_loadu_pd(&from->angular.y)};
}
SN_INLINE void store_velocity(lane_velocity *to, column c) {
    _mm256_storeu_pd(&to->linear.x, c.head);
    _mm_storeu_pd(&to->angular.y, c.tail);
}
SN_INLINE __m128d sum_pairs(column c) {
    return _mm_add_pd(_mm_add_pd(_mm256_castpd256_pd128(c.head), _mm256_extractf128_pd(c.head, 1)),
                      c.tail);
}
SN_INLINE void sum_two(wf sums[2], column a, column b) {
    __m128d x = sum_pairs(a), y = sum_pairs(b);
    _mm_storeu_pd(sums, _mm_add_pd(_mm_unpacklo_pd(x, y), _mm_unpackhi_pd(x, y)));
}
SN_INLINE column stack(wv top, wv bottom) {
    return (column){_mm256_set_pd(bottom.x, top.z, top.y, top.x), _mm_set_pd(bottom.z, bottom.y)};
}
/* One broadcast serves both parts, and can then be a plain load. */
SN_INLINE column column_of(wf x) {
    __m256d all = _mm256_set1_pd(x);
    return (column){all, _mm256_castpd256_pd128(all)};
}
SN_INLINE column column_add(column a, column b) {
    return (column){_mm256_add_pd(a.head, b.head), _mm_add_pd(a.tail, b.tail)};
}
SN_INLINE column column_sub(column a, column b) {
    return (column){_mm256_sub_pd(a.head, b.head), _mm_sub_pd(a.tail, b.tail)};
}
SN_INLINE column column_mul(column a, column b) {
    return (column){_mm256_mul_pd(a.head, b.head), _mm_mul_pd(a.tail, b.tail)};
}
#else
typedef six column;

SN_INLINE column load_column(const six *from) { return *from; }
SN_INLINE void store_column(six *to, column c) { *to = c; }
SN_INLINE column load_velocity(const lane_velocity *from) { return six_of(*from); }
SN_INLINE void store_velocity(lane_velocity *to, column c) { *to = velocity_of(&c); }
SN_INLINE wf column_sum(column c) {
    return add(add(add(c.at[0], c.at[2]), c.at[4]), add(add(c.at[1], c.at[3]), c.at[5]));
}
SN_INLINE void sum_two(wf sums[2], column a, column b) {
    sums[0] = column_sum(a);
    sums[1] = column_sum(b);
}
SN_INLINE column stack(wv top, wv bottom) { return six_of((lane_velocity){top, bottom}); }
SN_INLINE column column_of(wf x) { return (column){{x, x, x, x, x, x}}; }
SN_INLINE column column_add(column a, column b) {
    for (int i = 0; i < 6; i++) a.at[i] = add(a.at[i], b.at[i]);
    return a;
}
SN_INLINE column column_sub(column a, column b) {
    for (int i = 0; i < 6; i++) a.at[i] = sub(a.at[i], b.at[i]);
    return a;
}
SN_INLINE column column_mul(column a, column b) {
    for (int i = 0; i < 6; i++) a.at[i] = mul(a.at[i], b.at[i]);
    return a;
}
#endif

SN_INLINE column column_scale(column a, wf s) { return column_mul(a, column_of(s)); }

/* The sum of three columns, from `first` on, by the weights. */
SN_INLINE column combine_three(const six *first, wf x, wf y, wf z) {
    return column_add(
        column_add(column_scale(load_column(first), x), column_scale(load_column(first + 1), y)),
        column_scale(load_column(first + 2), z));
}

/* m x */
SN_INLINE column block_apply(const six_by_six *m, const six *x) {
    return column_add(combine_three(m->columns, x->at[0], x->at[1], x->at[2]),
                      combine_three(m->columns + 3, x->at[3], x->at[4], x->at[5]));
}
