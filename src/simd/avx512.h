/* The operations of portable.h in AVX-512. */
#pragma once

#include <immintrin.h>

#ifdef SN_DOUBLE_LANES
#define LANES 8
#define OP(name) _mm512_##name##_pd
#define COMPARE _mm512_cmp_pd_mask
typedef double real;
typedef __m512d wf;
typedef __mmask8 wm;
#else
#define LANES 16
#define OP(name) _mm512_##name##_ps
#define COMPARE _mm512_cmp_ps_mask
typedef float real;
typedef __m512 wf;
typedef __mmask16 wm;
#endif

#include "simd/x86.h"

SN_INLINE wm less(wf a, wf b) { return COMPARE(a, b, _CMP_LT_OQ); }
SN_INLINE wm both(wm a, wm b) { return a & b; }
SN_INLINE wm either(wm a, wm b) { return a | b; }
SN_INLINE wm but_not(wm a, wm b) { return a & (wm)~b; }
SN_INLINE wf pick(wm mask, wf yes, wf no) { return OP(mask_blend)(mask, no, yes); }
SN_INLINE wf only(wm mask, wf a) { return OP(maskz_mov)(mask, a); }
SN_INLINE unsigned lane_bits(wm mask) { return mask; }

#define SN_HAS_ROWS_OF_FOUR

#ifndef SN_DOUBLE_LANES
SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    wf in[4];
    for (int i = 0; i < 4; i++) {
        in[i] = _mm512_broadcast_f32x4(_mm_loadu_ps(rows[i] + first));
        in[i] = _mm512_insertf32x4(in[i], _mm_loadu_ps(rows[i + 4] + first), 1);
        in[i] = _mm512_insertf32x4(in[i], _mm_loadu_ps(rows[i + 8] + first), 2);
        in[i] = _mm512_insertf32x4(in[i], _mm_loadu_ps(rows[i + 12] + first), 3);
    }
    transpose4(in, out);
}

SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    wf out[4];
    transpose4(in, out);
    for (int i = 0; i < 4; i++) {
        _mm_storeu_ps(rows[i] + first, _mm512_castps512_ps128(out[i]));
        _mm_storeu_ps(rows[i + 4] + first, _mm512_extractf32x4_ps(out[i], 1));
        _mm_storeu_ps(rows[i + 8] + first, _mm512_extractf32x4_ps(out[i], 2));
        _mm_storeu_ps(rows[i + 12] + first, _mm512_extractf32x4_ps(out[i], 3));
    }
}

#define SN_HAS_ROWS_OF_EIGHT

/* Each register takes two rows. Transposing then leaves the columns in quarters of a register. */
SN_INLINE void gather8(float *const rows[LANES], int first, wf out[8]) {
    wf in[2][4], parts[2][4];
    for (int half = 0; half < 2; half++) {
        for (int i = 0; i < 4; i++)
            in[half][i] = _mm512_insertf32x8(
                _mm512_castps256_ps512(_mm256_loadu_ps(rows[8 * half + i] + first)),
                _mm256_loadu_ps(rows[8 * half + i + 4] + first), 1);
        transpose4(in[half], parts[half]);
    }
    for (int i = 0; i < 4; i++) {
        out[i] = _mm512_shuffle_f32x4(parts[0][i], parts[1][i], 0x88);
        out[i + 4] = _mm512_shuffle_f32x4(parts[0][i], parts[1][i], 0xdd);
    }
}

SN_INLINE void scatter8(float *const rows[LANES], int first, const wf in[8]) {
    __m512i order = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
    for (int half = 0; half < 2; half++) {
        wf parts[4], out[4];
        for (int i = 0; i < 4; i++) parts[i] = _mm512_permutex2var_ps(in[i], order, in[i + 4]);
        transpose4(parts, out);
        for (int i = 0; i < 4; i++) {
            _mm256_storeu_ps(rows[8 * half + i] + first, _mm512_castps512_ps256(out[i]));
            _mm256_storeu_ps(rows[8 * half + i + 4] + first, _mm512_extractf32x8_ps(out[i], 1));
        }
        order = _mm512_add_epi32(order, _mm512_set1_epi32(8));
    }
}
#else
/* One row of four in each half. */
SN_INLINE void transpose_floats(const __m256 in[4], __m256 out[4]) {
    __m256 low01 = _mm256_unpacklo_ps(in[0], in[1]), high01 = _mm256_unpackhi_ps(in[0], in[1]);
    __m256 low23 = _mm256_unpacklo_ps(in[2], in[3]), high23 = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm256_shuffle_ps(low01, low23, 0xee);
    out[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm256_shuffle_ps(high01, high23, 0xee);
}

SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    __m256 in[4], columns[4];
    for (int i = 0; i < 4; i++)
        in[i] = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(rows[i] + first)),
                                     _mm_loadu_ps(rows[i + 4] + first), 1);
    transpose_floats(in, columns);
    for (int i = 0; i < 4; i++) out[i] = _mm512_cvtps_pd(columns[i]);
}

SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    __m256 columns[4], out[4];
    for (int i = 0; i < 4; i++) columns[i] = _mm512_cvtpd_ps(in[i]);
    transpose_floats(columns, out);
    for (int i = 0; i < 4; i++) {
        _mm_storeu_ps(rows[i] + first, _mm256_castps256_ps128(out[i]));
        _mm_storeu_ps(rows[i + 4] + first, _mm256_extractf128_ps(out[i], 1));
    }
}
#endif
