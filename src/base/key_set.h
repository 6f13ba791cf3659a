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

bool sn_key_set_has(const sn_key_set *set, uint64_t key);
void sn_key_set_add(sn_key_set *set, uint64_t key);
void sn_key_set_remove(sn_key_set *set, uint64_t key);

/* A key is in its home cell or soon after it. The last few cells are no key's home. */
enum { SN_KEY_GLANCE = 4 };

SN_INLINE uint32_t sn_key_set_home(const sn_key_set *set, uint64_t key) {
    uint64_t mixed = key * 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u;
    return (uint32_t)((mixed >> 32) * (set->capacity - SN_KEY_GLANCE) >> 32);
}

SN_INLINE void sn_key_set_prefetch(const sn_key_set *set, uint64_t key) {
    if (set->capacity) SN_PREFETCH(&set->cells[sn_key_set_home(set, key)]);
}

/* Quicker than sn_key_set_has, as it has no loop to mispredict, but it overlooks a few keys. */
SN_INLINE bool sn_key_set_glimpses(const sn_key_set *set, uint64_t key) {
    if (!set->capacity) return false;
    const uint64_t *home = &set->cells[sn_key_set_home(set, key)];
    bool seen = false;
    for (int i = 0; i < SN_KEY_GLANCE; i++) seen |= home[i] == key;
    return seen;
}
