/* A checksum that keeps up with memcpy, for snapshots. It catches accidents, not forgeries. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t sn_quick_sum(const uint8_t *bytes, size_t size);

/* A buffer that is summed as it is filled. It starts with `size` and `sum` zero. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    uint64_t sum;
} sn_summed;

void sn_summed_append(sn_summed *to, const void *bytes, size_t size);

/* What sn_quick_sum would give for its contents. */
uint64_t sn_summed_finish(const sn_summed *summed);

/* One step of a hash. It can be undone, so a change to one value always changes the result. */
static inline uint64_t sn_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}
