#include "simd/support.h"
#include "solver/direct/batches.h"

#ifdef SN_HAS_AVX2
#define SN_DOUBLE_LANES
#include "simd/avx2.h"

#define NARROWER_KERNELS sn_direct_baseline
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_direct_avx2(void) { return &direct_kernels; }
#endif
