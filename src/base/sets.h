/* Disjoint sets over an array of parents. A set's root is always its lowest member. */
#pragma once

#include <stdint.h>

static inline uint32_t sn_set_of(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

/* Returns the joined set's root. */
static inline uint32_t sn_join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = sn_set_of(parents, a);
    b = sn_set_of(parents, b);
    return a < b ? (parents[b] = a) : (parents[a] = b);
}
