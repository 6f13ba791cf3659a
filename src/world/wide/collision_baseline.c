#include "simd/support.h"
#include "world/wide/table.h"

#ifdef SN_BASELINE
#include SN_BASELINE_HEADER

#include "world/wide/kernels.h"

const sn_collision_kernels *sn_collision_baseline(void) { return &collision_kernels; }
#endif
