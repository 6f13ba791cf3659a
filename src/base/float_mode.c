#include "base/float_mode.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>

/* Round to nearest, every trap masked, subnormals kept. The low bits only record exceptions. */
enum { DEFAULT_MODE = 0x1f80, CONTROL_BITS = 0xffc0 };

static uint64_t read_mode(void) { return _mm_getcsr(); }
static void write_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#define HAS_MODE_REGISTER

#elif defined(__aarch64__) && defined(__GNUC__)
enum { DEFAULT_MODE = 0, CONTROL_BITS = 0x7ffffff };

static uint64_t read_mode(void) {
    uint64_t mode;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(uint64_t mode) { __asm__ __volatile__("msr fpcr, %0" : : "r"(mode)); }
#define HAS_MODE_REGISTER
#endif

#if defined(HAS_MODE_REGISTER)
/* Writing the register stalls the pipeline, so it is left alone when it is already right. */
void sn_float_mode_enter(sn_float_mode *host) {
    *host = read_mode();
    if ((*host & CONTROL_BITS) != DEFAULT_MODE) write_mode(DEFAULT_MODE);
}

void sn_float_mode_leave(const sn_float_mode *host) {
    if ((*host & CONTROL_BITS) != DEFAULT_MODE) write_mode(*host);
}

#elif defined(__i386__) || defined(_M_IX86)
#include <xmmintrin.h>

/* The library computes with SSE, whose register Windows' fesetenv may leave alone. The x87 unit
 * matters too: the C library and conversions of 64-bit integers use it. */
void sn_float_mode_enter(sn_float_mode *host) {
    host->sse = _mm_getcsr();
    (void)fegetenv(&host->x87);
    (void)fesetenv(FE_DFL_ENV);
    _mm_setcsr(_MM_MASK_MASK);
}

void sn_float_mode_leave(const sn_float_mode *host) {
    (void)fesetenv(&host->x87);
    _mm_setcsr(host->sse);
}

#elif defined(__wasm__)
/* WebAssembly has one mode only. */
void sn_float_mode_enter(sn_float_mode *host) { *host = 0; }
void sn_float_mode_leave(const sn_float_mode *host) { (void)host; }

#else
void sn_float_mode_enter(sn_float_mode *host) {
    (void)fegetenv(host);
    (void)fesetenv(FE_DFL_ENV);
}

void sn_float_mode_leave(const sn_float_mode *host) { (void)fesetenv(host); }
#endif
