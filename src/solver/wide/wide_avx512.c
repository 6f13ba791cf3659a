#include "simd/support.h"

#ifdef SN_HAS_AVX512
#include "simd/target.h"
SN_BEGIN_AVX512

#include "solver/wide/sweep.h"

#include "simd/avx512.h"

#include "solver/wide/kernels.h"

const sn_wide_kernels *sn_wide_avx512(void) { return &wide_kernels; }

SN_END_TARGET
#endif
