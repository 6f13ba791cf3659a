#include "simd/support.h"

#ifdef SN_HAS_AVX2
#include "simd/target.h"
SN_BEGIN_AVX2

#include "solver/direct/batches.h"

#include "simd/avx2.h"

#define NARROWER_KERNELS sn_chain_baseline
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_chain_avx2(void) { return &direct_kernels; }

SN_END_TARGET
#endif
