/* SSE2 and AVX2 keep a mask in a vector, with all or none of a lane's bits set. */
#pragma once

#include "simd/x86.h"

typedef wf wm;

SN_INLINE wm both(wm a, wm b) { return OP(and)(a, b); }
SN_INLINE wm either(wm a, wm b) { return OP(or)(a, b); }
SN_INLINE wm but_not(wm a, wm b) { return OP(andnot)(b, a); }
SN_INLINE wf only(wm mask, wf a) { return OP(and)(mask, a); }
SN_INLINE unsigned lane_bits(wm mask) { return (unsigned)OP(movemask)(mask); }
