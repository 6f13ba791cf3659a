#include "simd/support.h"
#include "solver/direct/batches.h"

#ifdef SN_BASELINE
#define SN_DOUBLE_LANES
#include SN_BASELINE_HEADER

#define NARROWER_KERNELS sn_direct_portable
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_direct_baseline(void) { return &direct_kernels; }
#endif
