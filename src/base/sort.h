#pragma once

#include <stddef.h>
#include <stdint.h>

/* Ascending, in place, without allocating (which qsort may do). Put a unique index in the low bits
 * of each key, so that there are no ties. */
void sn_sort_keys(uint64_t *keys, size_t count);
