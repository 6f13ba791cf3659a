#include "simd/support.h"

#ifdef SN_HAS_AVX2
#include "simd/target.h"
SN_BEGIN_AVX2

#include "broad_phase/simd/table.h"

#include "simd/avx2.h"

#include "broad_phase/simd/kernels.h"

const sn_broad_kernels *sn_broad_avx2(void) { return &broad_kernels; }

SN_END_TARGET
#endif
