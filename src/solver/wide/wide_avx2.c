#include "simd/support.h"

#ifdef SN_HAS_AVX2
#include "simd/target.h"
SN_BEGIN_AVX2

#include "solver/wide/sweep.h"

#include "simd/avx2.h"

#include "solver/wide/kernels.h"

const sn_wide_kernels *sn_wide_avx2(void) { return &wide_kernels; }

SN_END_TARGET
#endif
