#include "simd/portable.h"

#define NARROWER_KERNELS NULL
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_chain_portable(void) { return &direct_kernels; }
