#include "simd/support.h"
#include "solver/direct/batches.h"

#ifdef SN_HAS_AVX2
#include "simd/avx2.h"

#define NARROWER_KERNELS sn_chain_baseline
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_chain_avx2(void) { return &direct_kernels; }
#endif
