#include "names.h"

#include <ctype.h>

const char *const simd_names[SIMD_CHOICES + 1] = {"best", "portable", "SSE2",   "AVX2",
                                                  "NEON", "wasm",     "AVX512", NULL};
const char *const solver_names[] = {"auto", "wide", "direct", NULL};

bool same_name(const char *a, const char *b) {
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) a++, b++;
    return !*a && !*b;
}

bool find_name(const char *const *names, const char *text, uint32_t *index) {
    for (*index = 0; names[*index]; ++*index)
        if (same_name(names[*index], text)) return true;
    return false;
}
