#include "world/wide/table.h"

#include "simd/support.h"

const sn_collision_kernels *sn_collision_kernels_for(uint32_t simd) {
    switch (simd) {
#ifdef SN_HAS_AVX512
    case SN_SIMD_AVX512: return sn_collision_avx512();
#endif
#ifdef SN_HAS_AVX2
    case SN_SIMD_AVX2: return sn_collision_avx2();
#endif
#ifdef SN_BASELINE
    case SN_BASELINE: return sn_collision_baseline();
#endif
    default: return sn_collision_portable();
    }
}
