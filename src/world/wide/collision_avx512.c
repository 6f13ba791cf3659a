#include "simd/support.h"
#include "world/wide/table.h"

#ifdef SN_HAS_AVX512
#include "simd/avx512.h"

#include "world/wide/kernels.h"

const sn_collision_kernels *sn_collision_avx512(void) { return &collision_kernels; }
#endif
