#include "simd/support.h"

#ifdef SN_HAS_AVX512
#include "simd/target.h"
SN_BEGIN_AVX512

#include "narrow_phase/simd/table.h"

#include "simd/avx512.h"

#include "narrow_phase/simd/kernels.h"

const sn_narrow_kernels *sn_narrow_avx512(void) { return &narrow_kernels; }

SN_END_TARGET
#endif
