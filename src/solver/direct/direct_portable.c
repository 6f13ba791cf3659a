#define SN_DOUBLE_LANES
#include "simd/portable.h"

#define NARROWER_KERNELS NULL
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_direct_portable(void) { return &direct_kernels; }
