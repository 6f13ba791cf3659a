#include "simd/support.h"
#include "solver/direct/batches.h"

#ifdef SN_HAS_AVX512
#include "simd/avx512.h"

#define NARROWER_KERNELS sn_chain_avx2
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_chain_avx512(void) { return &direct_kernels; }
#endif
