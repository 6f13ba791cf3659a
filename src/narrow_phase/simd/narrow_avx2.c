#include "simd/support.h"

#ifdef SN_HAS_AVX2
#include "simd/target.h"
SN_BEGIN_AVX2

#include "narrow_phase/simd/table.h"

#include "simd/avx2.h"

#include "narrow_phase/simd/kernels.h"

const sn_narrow_kernels *sn_narrow_avx2(void) { return &narrow_kernels; }

SN_END_TARGET
#endif
