/* The products of 6x6 blocks, a b^T, that a factorisation takes from its later blocks. Each element
 * is summed in the order of the columns, so both forms below give the same bits. They are not
 * inlined, or the compiler would keep the elements of b in registers that it then has to spill. */
#pragma once

#include "solver/sparse/matrix.h"

#ifdef SN_AVX2_COLUMNS
SN_INLINE __m256d plus_product(int k, __m256d sum, __m256d a, __m256d b) {
    return k ? _mm256_add_pd(sum, _mm256_mul_pd(a, b)) : _mm256_mul_pd(a, b);
}

/* The tails of two columns share a register. */
static SN_NOINLINE void take_product(six_by_six *to, bool filled, const six_by_six *a,
                                     const six_by_six *b) {
    for (int c = 0; c < 6; c += 2) {
        __m256d left = _mm256_setzero_pd(), right = left, tails = left;
        for (int k = 0; k < 6; k++) {
            column own = load_column(&a->columns[k]);
            __m256d first = _mm256_set1_pd(b->columns[k].at[c]),
                    second = _mm256_set1_pd(b->columns[k].at[c + 1]);
            left = plus_product(k, left, own.head, first);
            right = plus_product(k, right, own.head, second);
            tails = plus_product(
                k, tails,
                _mm256_broadcast_pd((const __m128d *)(const void *)(a->columns[k].at + 4)),
                _mm256_blend_pd(first, second, 12));
        }
        take_from_column(&to->columns[c], filled, (column){left, _mm256_castpd256_pd128(tails)});
        take_from_column(&to->columns[c + 1], filled,
                         (column){right, _mm256_extractf128_pd(tails, 1)});
    }
}

SN_INLINE void take_four(double *to, __m256d taken) {
    _mm256_storeu_pd(to, _mm256_sub_pd(_mm256_loadu_pd(to), taken));
}

_Static_assert(sizeof(spatial) == 21 * sizeof(double), "it is taken from four at a time");

/* For a product that is symmetric, six registers hold all 21 elements. Below, rc is the one in row
 * r and column c. */
static SN_NOINLINE void take_from_diagonal(spatial *diagonal, const six_by_six *entry,
                                           const six_by_six *scaled) {
    __m256d none = _mm256_setzero_pd();
    __m256d lower[4] = {none, none, none, none}; /* 2c, 3c, 4c, 5c */
    __m256d ends = none;                         /* 00, 11, 44, 55 */
    __m256d beside = none;                       /* 10, 01, 54, 45 */
    for (int k = 0; k < 6; k++) {
        const double *a = entry->columns[k].at, *b = scaled->columns[k].at;
        __m256d bottom = _mm256_loadu_pd(a + 2),
                a_ends = _mm256_blend_pd(_mm256_loadu_pd(a), bottom, 12),
                b_ends = _mm256_blend_pd(
                    _mm256_broadcast_pd((const __m128d *)(const void *)b),
                    _mm256_broadcast_pd((const __m128d *)(const void *)(b + 4)), 12);
        for (int c = 0; c < 4; c++)
            lower[c] = plus_product(k, lower[c], bottom, _mm256_set1_pd(b[c]));
        ends = plus_product(k, ends, a_ends, b_ends);
        beside = plus_product(k, beside, _mm256_permute_pd(a_ends, 5), b_ends);
    }
    /* A spatial goes 00 11 22 10, 20 21 30 40, 50 31 41 51, 32 42 52 33, 44 55 43 53, 54. */
    double *to = (double *)diagonal;
    take_four(to, _mm256_permute2f128_pd(ends, _mm256_unpacklo_pd(lower[2], beside), 0x20));
    take_four(to + 4,
              _mm256_blend_pd(_mm256_unpacklo_pd(lower[0], lower[1]),
                              _mm256_permute4x64_pd(lower[0], _MM_SHUFFLE(2, 1, 0, 0)), 12));
    take_four(to + 8, _mm256_blend_pd(lower[1],
                                      _mm256_permute4x64_pd(lower[0], _MM_SHUFFLE(3, 3, 3, 3)), 1));
    take_four(to + 12,
              _mm256_blend_pd(_mm256_permute4x64_pd(lower[2], _MM_SHUFFLE(0, 3, 2, 1)),
                              _mm256_permute4x64_pd(lower[3], _MM_SHUFFLE(1, 1, 1, 1)), 8));
    take_four(to + 16, _mm256_permute2f128_pd(ends, lower[3], 0x31));
    diagonal->angular.off.z -= _mm_cvtsd_f64(_mm256_extractf128_pd(beside, 1));
}
#else
/* Column c of a b^T. */
SN_INLINE column product_column(const six_by_six *a, const six_by_six *b, int c) {
    const six *by = b->columns;
    column sum = column_scale(load_column(a->columns), by[0].at[c]);
    for (int k = 1; k < 6; k++)
        sum = column_add(sum, column_scale(load_column(a->columns + k), by[k].at[c]));
    return sum;
}

static SN_NOINLINE void take_product(six_by_six *to, bool filled, const six_by_six *a,
                                     const six_by_six *b) {
    for (int c = 0; c < 6; c++) take_from_column(&to->columns[c], filled, product_column(a, b, c));
}

/* For a product that is symmetric. */
static SN_NOINLINE void take_from_diagonal(spatial *diagonal, const six_by_six *entry,
                                           const six_by_six *scaled) {
    six_by_six product;
    for (int c = 0; c < 6; c++) store_column(&product.columns[c], product_column(entry, scaled, c));
    const six *p = product.columns;
    *diagonal = spatial_sub(
        *diagonal,
        (spatial){{{p[0].at[0], p[1].at[1], p[2].at[2]}, {p[0].at[1], p[0].at[2], p[1].at[2]}},
                  {{p[0].at[3], p[0].at[4], p[0].at[5]},
                   {p[1].at[3], p[1].at[4], p[1].at[5]},
                   {p[2].at[3], p[2].at[4], p[2].at[5]}},
                  {{p[3].at[3], p[4].at[4], p[5].at[5]}, {p[3].at[4], p[3].at[5], p[4].at[5]}}});
}
#endif
