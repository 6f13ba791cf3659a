#include "simd/support.h"

#ifdef SN_HAS_AVX2
#include "simd/target.h"
SN_BEGIN_AVX2

#include "query/screen_table.h"

#include "simd/avx2.h"

#include "query/screen.h"

uint32_t sn_screen_avx2(const sn_screening *view, const sn_triangle_batch *batch, float limit,
                        float times[SN_BATCH_TRIANGLES]) {
    return screen_batch(view, batch, limit, times);
}

SN_END_TARGET
#endif
