/* Runs the scene that uses every feature in each way that one build can. If all agree, prints the
 * hash and the instruction sets used. It needs no test framework, so it cross-compiles. With the
 * argument "brief", for slow builds, it tries only the first way and the last. With "sets" it only
 * prints the instruction sets that this CPU can run. */
#include <fenv.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "everything/everything.h"

#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>

#define FLUSH_BITS 0x8040u /* flush to zero, and read subnormals as zero */
#define FLAG_BITS 0x3fu
static uint64_t read_mode(void) { return _mm_getcsr() & ~FLAG_BITS; }
static void write_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
#define FLUSH_BITS 0x1000000u
static uint64_t read_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void write_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#define FLUSH_BITS 0u
static uint64_t read_mode(void) { return (uint64_t)fegetround(); }
static void write_mode(uint64_t mode) { fesetround((int)mode); }
#endif

static void run_backwards(void *context, sn_task *task, void *argument, uint32_t count) {
    (void)context;
    while (count > 0) task(argument, --count);
}

typedef struct {
    const char *name;
    uint32_t simd, threads;
    sn_task_hook *run_tasks;
    int rounding;
    bool flush;
} way;

static const way ways[] = {
    {"portable", SN_SIMD_PORTABLE, 1, NULL, FE_TONEAREST, false},
    {"SSE2", SN_SIMD_SSE2, 1, NULL, FE_TONEAREST, false},
    {"AVX2", SN_SIMD_AVX2, 1, NULL, FE_TONEAREST, false},
    {"AVX-512", SN_SIMD_AVX512, 1, NULL, FE_TONEAREST, false},
    {"NEON", SN_SIMD_NEON, 1, NULL, FE_TONEAREST, false},
    {"7 tasks in reverse", SN_SIMD_BEST, 7, run_backwards, FE_TONEAREST, false},
    {"2 threads, flush to zero", SN_SIMD_BEST, 2, NULL, FE_TONEAREST, true},
    {"rounding down", SN_SIMD_BEST, 1, NULL, FE_DOWNWARD, false},
    {"rounding to zero, flush to zero", SN_SIMD_BEST, 1, NULL, FE_TOWARDZERO, true},
    {"5 threads, rounding up", SN_SIMD_BEST, 5, NULL, FE_UPWARD, false},
};

static const char *missing_feature(const everything_result *result) {
    if (!result->contacts || !result->overlaps) return "no contact or no overlap began";
    if (result->joints_broken < 2 || result->gears_broken < 2) return "too little broke";
    if (!result->wide_joints || !result->direct_joints) return "a solver was not used";
    if (!result->bodies_slept) return "nothing slept";
    return result->query_hits ? NULL : "no query hit anything";
}

/* Sets `hash` if it is 0, and otherwise compares with it. */
static bool agrees(const way *w, uint64_t *hash) {
    uint64_t usual = read_mode();
    fesetround(w->rounding);
    uint64_t mode = read_mode() | (w->flush ? FLUSH_BITS : 0);
    write_mode(mode);
    everything_result result = everything_run(w->simd, w->threads, w->run_tasks);
    bool mode_kept = read_mode() == mode;
    fesetround(FE_TONEAREST);
    write_mode(usual);

    if (*hash == 0) *hash = result.hash;
    const char *fault = result.error[0] ? result.error : missing_feature(&result);
    if (!fault && !mode_kept) fault = "the caller's floating-point mode was changed";
    if (!fault && result.hash != *hash) fault = "the hash differs";
    if (fault) fprintf(stderr, "%s: %s (%016" PRIx64 ")\n", w->name, fault, result.hash);
    return !fault;
}

enum { WAY_COUNT = sizeof ways / sizeof ways[0] };

static void print_sets(size_t stride) {
    for (size_t i = 0; i < WAY_COUNT; i += stride)
        if (ways[i].simd && sn_simd_available(ways[i].simd)) printf(" %s", ways[i].name);
    printf("\n");
}

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "";
    if (!strcmp(mode, "sets")) {
        print_sets(1);
        return 0;
    }
    size_t stride = !strcmp(mode, "brief") ? WAY_COUNT - 1 : 1;
    uint64_t hash = 0;
    bool same = true;
    for (size_t i = 0; i < WAY_COUNT; i += stride)
        if (sn_simd_available(ways[i].simd)) same &= agrees(&ways[i], &hash);
    if (!same) return 1;

    printf("%016" PRIx64, hash);
    print_sets(stride);
    return 0;
}
