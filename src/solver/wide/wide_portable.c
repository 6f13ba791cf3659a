#include "simd/portable.h"

#include "solver/wide/kernels.h"

const sn_wide_kernels *sn_wide_portable(void) { return &wide_kernels; }
