/* The operations of portable.h in SSE2. */
#pragma once

#include <emmintrin.h>

#ifdef SN_DOUBLE_LANES
#define LANES 2
#define OP(name) _mm_##name##_pd
typedef double real;
typedef __m128d wf;
#else
#define LANES 4
#define OP(name) _mm_##name##_ps
typedef float real;
typedef __m128 wf;
#endif

#include "simd/x86_masks.h"

SN_INLINE wm less(wf a, wf b) { return OP(cmplt)(a, b); }
SN_INLINE wf pick(wm mask, wf yes, wf no) { return either(both(mask, yes), but_not(no, mask)); }

#ifndef SN_DOUBLE_LANES
#define SN_HAS_ROWS_OF_FOUR

SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    wf in[4];
    for (int i = 0; i < 4; i++) in[i] = _mm_loadu_ps(rows[i] + first);
    transpose4(in, out);
}

SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    wf out[4];
    transpose4(in, out);
    for (int i = 0; i < 4; i++) _mm_storeu_ps(rows[i] + first, out[i]);
}
#endif
