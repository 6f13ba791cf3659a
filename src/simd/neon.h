/* The operations of portable.h in 64-bit NEON. */
#pragma once

#include <arm_neon.h>

#include "base/compiler.h"

#ifdef SN_DOUBLE_LANES
#define LANES 2
#define OP(name) name##q_f64
#define MASK_OP(name) name##q_u64
typedef double real;
typedef float64x2_t wf;
typedef uint64x2_t wm;
SN_INLINE wf splat(double x) { return vdupq_n_f64(x); }

SN_INLINE unsigned lane_bits(wm mask) {
    const uint64_t weights[LANES] = {1, 2};
    return (unsigned)vaddvq_u64(vandq_u64(mask, vld1q_u64(weights)));
}
#else
#define LANES 4
#define OP(name) name##q_f32
#define MASK_OP(name) name##q_u32
typedef float real;
typedef float32x4_t wf;
typedef uint32x4_t wm;
SN_INLINE wf splat(double x) { return vdupq_n_f32((real)x); }

SN_INLINE unsigned lane_bits(wm mask) {
    const uint32_t weights[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(weights)));
}

SN_INLINE void transpose4(const wf in[4], wf out[4]) {
    wf low02 = vzip1q_f32(in[0], in[2]), high02 = vzip2q_f32(in[0], in[2]);
    wf low13 = vzip1q_f32(in[1], in[3]), high13 = vzip2q_f32(in[1], in[3]);
    out[0] = vzip1q_f32(low02, low13);
    out[1] = vzip2q_f32(low02, low13);
    out[2] = vzip1q_f32(high02, high13);
    out[3] = vzip2q_f32(high02, high13);
}

#define SN_HAS_ROWS_OF_FOUR

SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    wf in[4];
    for (int i = 0; i < 4; i++) in[i] = vld1q_f32(rows[i] + first);
    transpose4(in, out);
}

SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    wf out[4];
    transpose4(in, out);
    for (int i = 0; i < 4; i++) vst1q_f32(rows[i] + first, out[i]);
}
#endif

SN_INLINE wf add(wf a, wf b) { return OP(vadd)(a, b); }
SN_INLINE wf sub(wf a, wf b) { return OP(vsub)(a, b); }
SN_INLINE wf mul(wf a, wf b) { return OP(vmul)(a, b); }
SN_INLINE wf quot(wf a, wf b) { return OP(vdiv)(a, b); }
SN_INLINE wf root(wf a) { return OP(vsqrt)(a); }
SN_INLINE wf neg(wf a) { return OP(vneg)(a); }
SN_INLINE wf absolute(wf a) { return OP(vabs)(a); }
SN_INLINE wm less(wf a, wf b) { return OP(vclt)(a, b); }
SN_INLINE wm both(wm a, wm b) { return MASK_OP(vand)(a, b); }
SN_INLINE wm either(wm a, wm b) { return MASK_OP(vorr)(a, b); }
SN_INLINE wm but_not(wm a, wm b) { return MASK_OP(vbic)(a, b); }
SN_INLINE wf pick(wm mask, wf yes, wf no) { return OP(vbsl)(mask, yes, no); }

SN_INLINE wf only(wm mask, wf a) { return pick(mask, a, splat(0)); }

/* Not vmin and vmax, which treat NaN and signed zero unlike x86. */
SN_INLINE wf minimum(wf a, wf b) { return pick(less(a, b), a, b); }
SN_INLINE wf maximum(wf a, wf b) { return pick(less(b, a), a, b); }
