#include "simd/support.h"
#include "solver/wide/sweep.h"

#ifdef SN_HAS_AVX512
#include "simd/avx512.h"

#include "solver/wide/kernels.h"

const sn_wide_kernels *sn_wide_avx512(void) { return &wide_kernels; }
#endif
