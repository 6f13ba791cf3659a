#include "simd/support.h"

#ifdef SN_HAS_AVX2

#ifdef _MSC_VER
#include <immintrin.h>
#include <intrin.h>

static uint32_t ask_cpu(uint32_t leaf, int which) {
    int registers[4];
    __cpuidex(registers, (int)leaf, 0);
    return (uint32_t)registers[which];
}

static uint64_t state_saved_by_system(void) { return _xgetbv(0); }
#else
#include <cpuid.h>

static uint32_t ask_cpu(uint32_t leaf, int which) {
    uint32_t registers[4];
    __cpuid_count(leaf, 0, registers[0], registers[1], registers[2], registers[3]);
    return registers[which];
}

static uint64_t state_saved_by_system(void) {
    uint32_t low, high;
    /* Volatile, or it could be moved ahead of the check that the CPU has this instruction. */
    __asm__ __volatile__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (uint64_t)high << 32 | low;
}
#endif

static bool all_of(uint64_t bits, uint64_t wanted) { return (bits & wanted) == wanted; }

/* MSVC's /arch:AVX2 may use all of the level x86-64-v3, and a virtual machine can hide any part of
 * that, so each is asked for. `more_features` are further bits of leaf 7's EBX, and `more_state`
 * further registers that the system must preserve. */
static bool cpu_has_avx2_and(uint32_t more_features, uint64_t more_state) {
    enum { EAX, EBX, ECX };
    enum { FMA = 1 << 12, MOVBE = 1 << 22, POPCNT = 1 << 23 }; /* leaf 1 */
    enum { OSXSAVE = 1 << 27, AVX = 1 << 28, F16C = 1 << 29 }; /* leaf 1 */
    enum { BMI1 = 1 << 3, AVX2 = 1 << 5, BMI2 = 1 << 8 };      /* leaf 7 */
    enum { LZCNT = 1 << 5 };                                   /* leaf 0x80000001 */
    enum { XMM_AND_YMM = 3 << 1 };
    return ask_cpu(0, EAX) >= 7 &&
           all_of(ask_cpu(1, ECX), FMA | MOVBE | POPCNT | OSXSAVE | AVX | F16C) &&
           all_of(state_saved_by_system(), XMM_AND_YMM | more_state) &&
           all_of(ask_cpu(7, EBX), BMI1 | AVX2 | BMI2 | more_features) &&
           all_of(ask_cpu(0x80000001, ECX), LZCNT);
}

static bool cpu_has_avx2(void) { return cpu_has_avx2_and(0, 0); }
#endif

#ifdef SN_HAS_AVX512
/* All five parts that MSVC's /arch:AVX512 may use. */
static bool cpu_has_avx512(void) {
    const uint32_t f = 1u << 16, dq = 1u << 17, cd = 1u << 28, bw = 1u << 30, vl = 1u << 31;
    const uint64_t masks_and_zmm = 7 << 5;
    return cpu_has_avx2_and(f | dq | cd | bw | vl, masks_and_zmm);
}
#endif

uint32_t sn_resolve_simd(uint32_t simd) {
    bool best = simd == SN_SIMD_BEST;
#ifdef SN_HAS_AVX512
    if ((best || simd == SN_SIMD_AVX512) && cpu_has_avx512()) return SN_SIMD_AVX512;
#endif
#ifdef SN_HAS_AVX2
    if ((best || simd == SN_SIMD_AVX2) && cpu_has_avx2()) return SN_SIMD_AVX2;
#endif
#ifdef SN_BASELINE
    if (best || simd == SN_BASELINE) return SN_BASELINE;
#endif
    return best || simd == SN_SIMD_PORTABLE ? SN_SIMD_PORTABLE : SN_SIMD_BEST;
}
