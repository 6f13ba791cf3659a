/* A hash set of nonzero 64-bit keys. It cannot be walked, so no result depends on its layout. */
#pragma once

#include "base/memory.h"

/* All zero is empty. */
typedef struct {
    uint64_t *cells;
    uint32_t capacity; /* at least half as many again as there are keys */
} sn_key_set;

/* Makes room for `count` keys in all. */
bool sn_key_set_reserve(sn_memory *memory, sn_key_set *set, size_t count);
void sn_key_set_free(sn_memory *memory, sn_key_set *set);
void sn_key_set_clear(sn_key_set *set);

void sn_key_set_prefetch(const sn_key_set *set, uint64_t key);
bool sn_key_set_has(const sn_key_set *set, uint64_t key);
void sn_key_set_add(sn_key_set *set, uint64_t key);
void sn_key_set_remove(sn_key_set *set, uint64_t key);
