#include "simd/support.h"

#ifdef SN_HAS_AVX512
#include "simd/target.h"
SN_BEGIN_AVX512

#include "solver/direct/batches.h"

#define SN_DOUBLE_LANES
#include "simd/avx512.h"

#define NARROWER_KERNELS sn_direct_avx2
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_direct_avx512(void) { return &direct_kernels; }

SN_END_TARGET
#endif
