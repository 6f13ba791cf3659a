/* SSE2 and AVX2 keep a mask in a vector, with all or none of a lane's bits set. */
#pragma once

#include "simd/x86.h"

typedef wf wm;

SN_INLINE wm less(wf a, wf b);

SN_INLINE wm both(wm a, wm b) { return OP(and)(a, b); }
SN_INLINE wm either(wm a, wm b) { return OP(or)(a, b); }
SN_INLINE wm but_not(wm a, wm b) { return OP(andnot)(b, a); }
SN_INLINE wf only(wm mask, wf a) { return OP(and)(mask, a); }
SN_INLINE unsigned lane_bits(wm mask) { return (unsigned)OP(movemask)(mask); }

/* Each lane keeps one bit of a fraction that has them all. */
#define SN_HAS_LANES_IN
SN_INLINE wm lanes_in(unsigned bits) {
    static const real own[8] = {(real)0x1.01p0, (real)0x1.02p0, (real)0x1.04p0, (real)0x1.08p0,
                                (real)0x1.10p0, (real)0x1.20p0, (real)0x1.40p0, (real)0x1.80p0};
    wf kept = OP(and)(OP(set1)(1 + (real)(int)(bits & 0xff) / 256), OP(loadu)(own));
    return less(splat(1), kept);
}
