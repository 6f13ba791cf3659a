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
