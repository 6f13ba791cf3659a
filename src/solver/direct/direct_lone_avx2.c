/* For a block that has no other beside it: one lane, with its 6x6 algebra in AVX2. */
#include "simd/support.h"

#ifdef SN_HAS_AVX2
#include "simd/target.h"
SN_BEGIN_AVX2

#include "solver/direct/batches.h"

#define SN_DOUBLE_LANES
#define SN_AVX2_COLUMNS
#include "simd/portable.h"

#define NARROWER_KERNELS NULL
#include "solver/direct/kernels.h"

const sn_direct_kernels *sn_direct_lone_avx2(void) { return &direct_kernels; }

SN_END_TARGET
#endif
