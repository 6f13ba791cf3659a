#include "simd/portable.h"

#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_chain_portable(void) { return &direct_kernels; }
