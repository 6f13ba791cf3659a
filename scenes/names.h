/* What the command lines and reports call the library's choices. */
#pragma once

#include <sinew/sinew.h>
#include <stdbool.h>

enum { SIMD_CHOICES = SN_SIMD_AVX512 + 1 };

/* Indexed by SN_SIMD_ and SN_SOLVER_ values, and ended by NULL. */
extern const char *const simd_names[SIMD_CHOICES + 1];
extern const char *const solver_names[];

/* Whatever the case of their letters. */
bool same_name(const char *a, const char *b);

/* Looks `text` up in a list that ends with NULL. */
bool find_name(const char *const *names, const char *text, uint32_t *index);
