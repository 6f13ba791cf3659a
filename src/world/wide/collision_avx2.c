#include "simd/support.h"
#include "world/wide/table.h"

#ifdef SN_HAS_AVX2
#include "simd/avx2.h"

#include "world/wide/kernels.h"

const sn_collision_kernels *sn_collision_avx2(void) { return &collision_kernels; }
#endif
