/* The floating-point guard. A host may have changed the rounding, flushed subnormals to zero or
 * unmasked traps; the library computes in the default mode and then puts the host's back. */
#pragma once

#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64) || (defined(__aarch64__) && defined(__GNUC__)) ||       \
    defined(__wasm__)
typedef uint64_t sn_float_mode;
#elif defined(__i386__) || defined(_M_IX86)
#include <fenv.h>
typedef struct {
    fenv_t x87;
    unsigned sse;
} sn_float_mode;
#else
#include <fenv.h>
typedef fenv_t sn_float_mode;
#endif

/* These are calls, not inline, so that the compiler cannot move the caller's loads and stores
 * across them. */
void sn_float_mode_enter(sn_float_mode *host);
void sn_float_mode_leave(const sn_float_mode *host);
