#include "simd/support.h"
#include "solver/wide/sweep.h"

#ifdef SN_HAS_AVX2
#include "simd/avx2.h"

#include "solver/wide/kernels.h"

const sn_wide_kernels *sn_wide_avx2(void) { return &wide_kernels; }
#endif
