#include "simd/support.h"

#ifdef SN_HAS_AVX2

#ifdef _MSC_VER
#include <immintrin.h>
#include <intrin.h>

static void ask_cpu(int leaf, int registers[4]) { __cpuidex(registers, leaf, 0); }
static uint64_t state_saved_by_system(void) { return _xgetbv(0); }
#else
#include <cpuid.h>

static void ask_cpu(int leaf, int registers[4]) {
    int a, b, c, d;
    __cpuid_count(leaf, 0, a, b, c, d);
    registers[0] = a, registers[1] = b, registers[2] = c, registers[3] = d;
}

static uint64_t state_saved_by_system(void) {
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (uint64_t)high << 32 | low;
}
#endif

/* `features` are bits of leaf 7's EBX, and `state` the registers that the system must preserve. */
static bool cpu_has(uint32_t features, uint64_t state) {
    const int xsave_and_avx = 3 << 27;
    int registers[4];
    ask_cpu(0, registers);
    if (registers[0] < 7) return false;
    ask_cpu(1, registers);
    if ((registers[2] & xsave_and_avx) != xsave_and_avx) return false;
    if ((state_saved_by_system() & state) != state) return false;
    ask_cpu(7, registers);
    return ((uint32_t)registers[1] & features) == features;
}

enum { AVX2 = 1 << 5, XMM_AND_YMM = 3 << 1, MASKS_AND_ZMM = 7 << 5 };
#endif

#ifdef SN_HAS_AVX512
/* All five parts that MSVC's /arch:AVX512 may use. */
static bool cpu_has_avx512(void) {
    const uint32_t f = 1u << 16, dq = 1u << 17, cd = 1u << 28, bw = 1u << 30, vl = 1u << 31;
    return cpu_has(AVX2 | f | dq | cd | bw | vl, XMM_AND_YMM | MASKS_AND_ZMM);
}
#endif

uint32_t sn_resolve_simd(uint32_t simd) {
    bool best = simd == SN_SIMD_BEST;
#ifdef SN_HAS_AVX512
    if ((best || simd == SN_SIMD_AVX512) && cpu_has_avx512()) return SN_SIMD_AVX512;
#endif
#ifdef SN_HAS_AVX2
    if ((best || simd == SN_SIMD_AVX2) && cpu_has(AVX2, XMM_AND_YMM)) return SN_SIMD_AVX2;
#endif
#ifdef SN_BASELINE
    if (best || simd == SN_BASELINE) return SN_BASELINE;
#endif
    return best || simd == SN_SIMD_PORTABLE ? SN_SIMD_PORTABLE : SN_SIMD_BEST;
}
