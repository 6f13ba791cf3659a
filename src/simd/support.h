/* Which instruction sets this build has, and which this CPU can run. */
#pragma once

#include <sinew/sinew.h>
#include <stdbool.h>

/* The baseline is the set that every CPU of the target has. */
#if defined(SN_PORTABLE_ONLY)
#elif defined(__x86_64__) || defined(_M_X64)
#define SN_BASELINE SN_SIMD_SSE2
#define SN_BASELINE_HEADER "simd/sse2.h"
#ifndef SN_NO_AVX2
#define SN_HAS_AVX2
#endif
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SN_BASELINE SN_SIMD_NEON
#define SN_BASELINE_HEADER "simd/neon.h"
#elif defined(__wasm_simd128__)
#define SN_BASELINE SN_SIMD_WASM
#define SN_BASELINE_HEADER "simd/wasm.h"
#endif

/* The build defines SN_HAS_AVX512 to ask for those kernels, whatever the architecture. */
#ifndef SN_HAS_AVX2
#undef SN_HAS_AVX512
#endif

/* The instruction set that `simd` stands for on this CPU, or SN_SIMD_BEST (0) if there is none.
 * Asking the CPU is slow in a virtual machine, so keep the answer. */
uint32_t sn_resolve_simd(uint32_t simd);
