/* A checksum that keeps up with memcpy, for snapshots. It catches accidents, not forgeries. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SN_SUM_BLOCK 4096

/* All zero is the start. */
typedef struct {
    uint64_t value;
    size_t done; /* bytes */
} sn_quick_sum;

/* Takes in the whole blocks among the first `size` bytes that it has not seen. A writer calls it as
 * it goes, while they are still in the cache. */
void sn_quick_sum_advance(sn_quick_sum *sum, const uint8_t *bytes, size_t size);

/* The checksum of all `size` bytes. */
uint64_t sn_quick_sum_finish(sn_quick_sum *sum, const uint8_t *bytes, size_t size);

/* One step of a hash. It can be undone, so a change to one value always changes the result. */
static inline uint64_t sn_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}
