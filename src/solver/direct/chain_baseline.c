#include "simd/support.h"
#include "solver/direct/batches.h"

#ifdef SN_BASELINE
#include SN_BASELINE_HEADER

#define NARROWER_KERNELS sn_chain_portable
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_chain_baseline(void) { return &direct_kernels; }
#endif
