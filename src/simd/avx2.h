/* The operations of portable.h in AVX2. */
#pragma once

#include <immintrin.h>

#ifdef SN_DOUBLE_LANES
#define LANES 4
#define OP(name) _mm256_##name##_pd
typedef double real;
typedef __m256d wf;
#else
#define LANES 8
#define OP(name) _mm256_##name##_ps
typedef float real;
typedef __m256 wf;
#endif

#include "simd/x86_masks.h"

SN_INLINE wm less(wf a, wf b) { return OP(cmp)(a, b, _CMP_LT_OQ); }
SN_INLINE wf pick(wm mask, wf yes, wf no) { return OP(blendv)(no, yes, mask); }

#define SN_HAS_ROWS_OF_FOUR

#ifndef SN_DOUBLE_LANES
/* Half-width loads and stores cross the two halves for free, where a shuffle would be slow. */
SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    wf in[4];
    for (int i = 0; i < 4; i++)
        in[i] = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(rows[i] + first)),
                                     _mm_loadu_ps(rows[i + 4] + first), 1);
    transpose4(in, out);
}

SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    wf out[4];
    transpose4(in, out);
    for (int i = 0; i < 4; i++) {
        _mm_storeu_ps(rows[i] + first, _mm256_castps256_ps128(out[i]));
        _mm_storeu_ps(rows[i + 4] + first, _mm256_extractf128_ps(out[i], 1));
    }
}

#define SN_HAS_ROWS_OF_EIGHT

SN_INLINE void gather8(float *const rows[LANES], int first, wf out[8]) {
    gather4(rows, first, out);
    gather4(rows, first + 4, out + 4);
}

SN_INLINE wf low_halves(wf a, wf b) {
    return _mm256_insertf128_ps(a, _mm256_castps256_ps128(b), 1);
}
SN_INLINE wf high_halves(wf a, wf b) { return _mm256_permute2f128_ps(a, b, 0x31); }

/* Sixteen half rows would not fit in the registers, and stores are scarcer than shuffles. */
SN_INLINE void scatter8(float *const rows[LANES], int first, const wf in[8]) {
    for (int half = 0; half < 2; half++) {
        wf parts[4], out[4];
        for (int i = 0; i < 4; i++)
            parts[i] = half ? high_halves(in[i], in[i + 4]) : low_halves(in[i], in[i + 4]);
        transpose4(parts, out);
        for (int i = 0; i < 4; i++) _mm256_storeu_ps(rows[4 * half + i] + first, out[i]);
    }
}

#define SN_HAS_ROWS_OF_SIX

SN_INLINE void gather6(float *const rows[LANES], wf out[6]) {
    wf parts[2][4];
    for (int half = 0; half < 2; half++) {
        wf in[4];
        for (int i = 0; i < 4; i++) in[i] = _mm256_loadu_ps(rows[4 * half + i]);
        transpose4(in, parts[half]);
    }
    for (int i = 0; i < 3; i++) {
        out[i] = low_halves(parts[0][i], parts[1][i]);
        out[i + 3] = high_halves(parts[0][i], parts[1][i]);
    }
}

SN_INLINE void rows_of_six(const wf in[6], int half, wf out[4]) {
    wf parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = half ? high_halves(in[i], in[i + 3]) : low_halves(in[i], in[i + 3]);
    wf low = _mm256_unpacklo_ps(parts[0], parts[1]), high = _mm256_unpackhi_ps(parts[0], parts[1]);
    out[0] = _mm256_shuffle_ps(low, parts[2], 0x04);
    out[1] = _mm256_shuffle_ps(low, parts[2], 0x5e);
    out[2] = _mm256_shuffle_ps(high, parts[2], 0xa4);
    out[3] = _mm256_shuffle_ps(high, parts[2], 0xfe);
}

SN_INLINE void scatter6(float *const rows[LANES], const wf in[6]) {
    for (int half = 0; half < 2; half++) {
        wf out[4];
        rows_of_six(in, half, out);
        for (int i = 0; i < 4; i++) _mm256_storeu_ps(rows[4 * half + i], out[i]);
    }
}

SN_INLINE void add_to_rows6(float *const rows[LANES], const wf in[6]) {
    for (int half = 0; half < 2; half++) {
        wf out[4];
        rows_of_six(in, half, out);
        for (int i = 0; i < 4; i++)
            _mm256_storeu_ps(rows[4 * half + i], add(_mm256_loadu_ps(rows[4 * half + i]), out[i]));
    }
}
#else
SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    __m128 in[4];
    for (int i = 0; i < 4; i++) in[i] = _mm_loadu_ps(rows[i] + first);
    _MM_TRANSPOSE4_PS(in[0], in[1], in[2], in[3]);
    for (int i = 0; i < 4; i++) out[i] = _mm256_cvtps_pd(in[i]);
}

SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    __m128 out[4];
    for (int i = 0; i < 4; i++) out[i] = _mm256_cvtpd_ps(in[i]);
    _MM_TRANSPOSE4_PS(out[0], out[1], out[2], out[3]);
    for (int i = 0; i < 4; i++) _mm_storeu_ps(rows[i] + first, out[i]);
}
#endif
