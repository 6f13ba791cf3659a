/* Which instruction sets this build has, and which this CPU can run. */
#pragma once

#include <sinew/sinew.h>
#include <stdbool.h>

/* The baseline is the set that every CPU of the target has. */
#if defined(SN_PORTABLE_ONLY)
#elif defined(__x86_64__) || defined(_M_X64)
#define SN_BASELINE SN_SIMD_SSE2
#define SN_BASELINE_HEADER "simd/sse2.h"
#define SN_HAS_AVX2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SN_BASELINE SN_SIMD_NEON
#define SN_BASELINE_HEADER "simd/neon.h"
#elif defined(__wasm_simd128__)
#define SN_BASELINE SN_SIMD_WASM
#define SN_BASELINE_HEADER "simd/wasm.h"
#endif

/* The build defines SN_HAS_AVX512 if it gives the *_avx512.c files their flags. */
#ifndef SN_HAS_AVX2
#undef SN_HAS_AVX512
#endif

bool sn_cpu_has_avx2(void);
bool sn_cpu_has_avx512(void);
