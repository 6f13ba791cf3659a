/* What all x86 sets share. OP names an intrinsic at the includer's width and precision. */
#pragma once

#include "base/compiler.h"

SN_INLINE wf splat(double x) { return OP(set1)((real)x); }
SN_INLINE wf add(wf a, wf b) { return OP(add)(a, b); }
SN_INLINE wf sub(wf a, wf b) { return OP(sub)(a, b); }
SN_INLINE wf mul(wf a, wf b) { return OP(mul)(a, b); }
SN_INLINE wf quot(wf a, wf b) { return OP(div)(a, b); }
SN_INLINE wf root(wf a) { return OP(sqrt)(a); }
SN_INLINE wf neg(wf a) { return OP(xor)(splat(-0.0), a); }
SN_INLINE wf absolute(wf a) { return OP(andnot)(splat(-0.0), a); }
SN_INLINE wf minimum(wf a, wf b) { return OP(min)(a, b); }
SN_INLINE wf maximum(wf a, wf b) { return OP(max)(a, b); }

#ifndef SN_DOUBLE_LANES
/* Transposes four rows of four, in each 128-bit part. */
SN_INLINE void transpose4(const wf in[4], wf out[4]) {
    wf low01 = OP(unpacklo)(in[0], in[1]), high01 = OP(unpackhi)(in[0], in[1]);
    wf low23 = OP(unpacklo)(in[2], in[3]), high23 = OP(unpackhi)(in[2], in[3]);
    out[0] = OP(shuffle)(low01, low23, 0x44);
    out[1] = OP(shuffle)(low01, low23, 0xee);
    out[2] = OP(shuffle)(high01, high23, 0x44);
    out[3] = OP(shuffle)(high01, high23, 0xee);
}
#endif
