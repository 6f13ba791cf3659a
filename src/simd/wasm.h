/* The operations of portable.h in WebAssembly SIMD. */
#pragma once

#include <wasm_simd128.h>

#include "base/compiler.h"

typedef v128_t wf;
typedef v128_t wm;

#ifdef SN_DOUBLE_LANES
#define LANES 2
#define OP(name) wasm_f64x2_##name
typedef double real;
SN_INLINE unsigned lane_bits(wm mask) { return wasm_i64x2_bitmask(mask); }
#else
#define LANES 4
#define OP(name) wasm_f32x4_##name
typedef float real;
SN_INLINE unsigned lane_bits(wm mask) { return wasm_i32x4_bitmask(mask); }

SN_INLINE void transpose4(const wf in[4], wf out[4]) {
    wf low01 = wasm_i32x4_shuffle(in[0], in[1], 0, 4, 1, 5);
    wf high01 = wasm_i32x4_shuffle(in[0], in[1], 2, 6, 3, 7);
    wf low23 = wasm_i32x4_shuffle(in[2], in[3], 0, 4, 1, 5);
    wf high23 = wasm_i32x4_shuffle(in[2], in[3], 2, 6, 3, 7);
    out[0] = wasm_i64x2_shuffle(low01, low23, 0, 2);
    out[1] = wasm_i64x2_shuffle(low01, low23, 1, 3);
    out[2] = wasm_i64x2_shuffle(high01, high23, 0, 2);
    out[3] = wasm_i64x2_shuffle(high01, high23, 1, 3);
}

#define SN_HAS_ROWS_OF_FOUR

SN_INLINE void gather4(float *const rows[LANES], int first, wf out[4]) {
    wf in[4];
    for (int i = 0; i < 4; i++) in[i] = wasm_v128_load(rows[i] + first);
    transpose4(in, out);
}

SN_INLINE void scatter4(float *const rows[LANES], int first, const wf in[4]) {
    wf out[4];
    transpose4(in, out);
    for (int i = 0; i < 4; i++) wasm_v128_store(rows[i] + first, out[i]);
}
#endif

SN_INLINE wf splat(double x) { return OP(splat)((real)x); }
SN_INLINE wf add(wf a, wf b) { return OP(add)(a, b); }
SN_INLINE wf sub(wf a, wf b) { return OP(sub)(a, b); }
SN_INLINE wf mul(wf a, wf b) { return OP(mul)(a, b); }
SN_INLINE wf quot(wf a, wf b) { return OP(div)(a, b); }
SN_INLINE wf root(wf a) { return OP(sqrt)(a); }
SN_INLINE wf neg(wf a) { return OP(neg)(a); }
SN_INLINE wf absolute(wf a) { return OP(abs)(a); }
SN_INLINE wf minimum(wf a, wf b) { return OP(pmin)(b, a); }
SN_INLINE wf maximum(wf a, wf b) { return OP(pmax)(b, a); }
SN_INLINE wm less(wf a, wf b) { return OP(lt)(a, b); }
SN_INLINE wm both(wm a, wm b) { return wasm_v128_and(a, b); }
SN_INLINE wm either(wm a, wm b) { return wasm_v128_or(a, b); }
SN_INLINE wm but_not(wm a, wm b) { return wasm_v128_andnot(a, b); }
SN_INLINE wf only(wm mask, wf a) { return wasm_v128_and(mask, a); }
SN_INLINE wf pick(wm mask, wf yes, wf no) { return wasm_v128_bitselect(yes, no, mask); }
