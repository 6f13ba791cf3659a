#include "simd/support.h"
#include "solver/direct/batches.h"

#ifdef SN_HAS_AVX512
#include "simd/avx512.h"

#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_chain_avx512(void) { return &direct_kernels; }
#endif
