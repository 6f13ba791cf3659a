#include "simd/support.h"

#ifndef SN_HAS_AVX2
bool sn_cpu_has_avx2(void) { return false; }
#else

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

bool sn_cpu_has_avx2(void) {
    const int xsave_and_avx = 3 << 27, avx2 = 1 << 5;
    const uint64_t vector_registers = 6;
    int registers[4];
    ask_cpu(0, registers);
    if (registers[0] < 7) return false;
    ask_cpu(1, registers);
    if ((registers[2] & xsave_and_avx) != xsave_and_avx) return false;
    if ((state_saved_by_system() & vector_registers) != vector_registers) return false;
    ask_cpu(7, registers);
    return registers[1] & avx2;
}
#endif
