#include "simd/support.h"

#ifdef SN_HAS_AVX512
#include "simd/target.h"
SN_BEGIN_AVX512

#include "broad_phase/simd/table.h"

#include "simd/avx512.h"

#include "broad_phase/simd/kernels.h"

const sn_broad_kernels *sn_broad_avx512(void) { return &broad_kernels; }

SN_END_TARGET
#endif
