#include "simd/support.h"
#include "solver/wide/sweep.h"

#ifdef SN_BASELINE
#include SN_BASELINE_HEADER

#include "solver/wide/kernels.h"

const sn_wide_kernels *sn_wide_baseline(void) { return &wide_kernels; }
#endif
