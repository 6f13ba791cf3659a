/* Turns on an instruction set for the functions between SN_BEGIN_AVX2 or SN_BEGIN_AVX512 and
 * SN_END_TARGET. A compiler flag cannot do this in a build for two architectures at once, such as a
 * macOS universal binary. Only files named after the set may use it, and they run only after a
 * check of the CPU. */
#pragma once

#include <immintrin.h>

#define SN_PRAGMA(text) _Pragma(#text)

#if defined(_MSC_VER)
/* MSVC has no such pragma, and Clang's headers for its ABI hide the sets that no flag names. So
 * there the build gives these files flags. */
#define SN_BEGIN_TARGET(sets)
#define SN_END_TARGET
#elif defined(__clang__)
#define SN_BEGIN_TARGET(sets)                                                                      \
    SN_PRAGMA(clang attribute push(__attribute__((target(sets))), apply_to = function))
#define SN_END_TARGET SN_PRAGMA(clang attribute pop)
#else
#define SN_BEGIN_TARGET(sets) SN_PRAGMA(GCC target(sets))
#define SN_END_TARGET
#endif

#define SN_BEGIN_AVX2 SN_BEGIN_TARGET("avx2")
#define SN_BEGIN_AVX512 SN_BEGIN_TARGET("avx512f,avx512dq,avx512bw,avx512vl")

/* On 64-bit Windows GCC aligns its temporaries to 16 bytes only, yet moves wider vectors to them
 * with instructions that fault unless aligned (GCC bug 54412). These assembler macros put the
 * unaligned instructions in their place, which are as fast. Unlike -muse-unaligned-vector-move,
 * they work with every version of the assembler. */
#if defined(__GNUC__) && !defined(__clang__) && (defined(_WIN32) || defined(__CYGWIN__))
#define SN_REPLACE_MOVE(aligned, unaligned)                                                        \
    __asm__(".macro " aligned " operands:vararg\n" unaligned " \\operands\n.endm")
SN_REPLACE_MOVE("vmovaps", "vmovups");
SN_REPLACE_MOVE("vmovapd", "vmovupd");
SN_REPLACE_MOVE("vmovdqa", "vmovdqu");
SN_REPLACE_MOVE("vmovdqa32", "vmovdqu32");
SN_REPLACE_MOVE("vmovdqa64", "vmovdqu64");
#endif
