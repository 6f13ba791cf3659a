/* One lane in plain C. It defines what every other instruction set's header must compute.
 *
 * A file that holds kernels includes exactly one of these headers. Its lanes are doubles if it
 * defines SN_DOUBLE_LANES first, else floats. Every operation is correctly rounded and lanes never
 * mix, which is why all sets give the same bits. A set may also bring its own gathers and
 * scatters for rows.h. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/compiler.h"

#define LANES 1
#ifdef SN_DOUBLE_LANES
typedef double real;
#define LIBM(name) name
#else
typedef float real;
#define LIBM(name) name##f
#endif

typedef real wf; /* a number in each lane */
typedef bool wm; /* a truth in each lane */

SN_INLINE wf splat(double x) { return (real)x; }
SN_INLINE wf add(wf a, wf b) { return a + b; }
SN_INLINE wf sub(wf a, wf b) { return a - b; }
SN_INLINE wf mul(wf a, wf b) { return a * b; }
SN_INLINE wf quot(wf a, wf b) { return a / b; }
SN_INLINE wf root(wf a) { return LIBM(sqrt)(a); }
SN_INLINE wf neg(wf a) { return -a; }
SN_INLINE wf absolute(wf a) { return LIBM(fabs)(a); }
SN_INLINE wf minimum(wf a, wf b) { return a < b ? a : b; }
SN_INLINE wf maximum(wf a, wf b) { return a > b ? a : b; }
SN_INLINE wm less(wf a, wf b) { return a < b; }
SN_INLINE wm both(wm a, wm b) { return a && b; }
SN_INLINE wm either(wm a, wm b) { return a || b; }
SN_INLINE wm but_not(wm a, wm b) { return a && !b; }
SN_INLINE wf pick(wm mask, wf yes, wf no) { return mask ? yes : no; }
SN_INLINE wf only(wm mask, wf a) { return mask ? a : 0; }
SN_INLINE unsigned lane_bits(wm mask) { return mask; }
