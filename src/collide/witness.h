/* What a search between two solids leaves for the next, which then seldom has far to go. */
#pragma once

#include "collide/manifold.h"

/* Up to three vertices of A, each with one of B, whose differences span the place where the two
 * were nearest. A count of zero stands for no witness, and then the rest is not read. */
typedef struct {
    sn_vec3 normal; /* from A to B */
    uint32_t count;
    uint16_t vertices[3]; /* A's in the low byte, and B's in the high one */
} sn_witness;

/* As a share of the two inner radii. An overlap that is no deeper than this, nor than the way to
 * its facet's rim, is the least: every other way out is longer. */
#define SN_SHALLOW 0.25f

/* Whether the first shares its vertex of A with the second, and that of B with the third, or the
 * other way round. The three are then corners of an edge minus an edge. */
SN_INLINE bool is_elbow(uint32_t first, uint32_t second, uint32_t third) {
    uint32_t x = first ^ second, y = first ^ third;
    return !((x & 0xff) | y >> 8) | !((y & 0xff) | x >> 8);
}

/* A pair's cache holds its witness. Each of its first three words has a part of the normal, in
 * fixed point in the low half, and two vertices in the high one. The last vertices are repeated to
 * fill them. Any words make a witness, so those of a save need no check. */
#define CACHE_ONE 32767.0f

/* Along the normal, and of any length. */
SN_INLINE sn_vec3 cached_direction(const sn_pair_cache *cache) {
    const uint32_t *words = cache->words;
    sn_vec3 parts = v3((float)(int32_t)(words[0] & 0xffff), (float)(int32_t)(words[1] & 0xffff),
                       (float)(int32_t)(words[2] & 0xffff));
    return v3_sub(parts, v3(CACHE_ONE, CACHE_ONE, CACHE_ONE));
}

/* For solids with those numbers of vertices. False, with the first of each, if it has none. */
SN_INLINE bool cached_vertices(const sn_pair_cache *cache, uint32_t of_a, uint32_t of_b,
                               uint16_t vertices[3]) {
    const uint32_t *words = cache->words;
    bool valid = words[0] | words[1] | words[2];
    for (int i = 0; i < 3; i++) valid &= ((words[i] >> 16 & 0xff) < of_a) & (words[i] >> 24 < of_b);
    for (int i = 0; i < 3; i++) vertices[i] = (uint16_t)(valid ? words[i] >> 16 : 0);
    return valid;
}

SN_INLINE sn_witness cached_witness(const sn_pair_cache *cache, uint32_t of_a, uint32_t of_b) {
    sn_witness witness = {v3_unit_or(cached_direction(cache), v3(0, 1, 0)), 0, {0}};
    bool valid = cached_vertices(cache, of_a, of_b, witness.vertices);
    witness.count = (uint32_t)valid * (1 + (witness.vertices[1] != witness.vertices[0]) +
                                       (witness.vertices[2] != witness.vertices[1]));
    return witness;
}

SN_INLINE void cache_witness(sn_pair_cache *cache, const sn_witness *witness) {
    uint32_t vertices = 0;
    for (uint32_t i = 0; i < 3; i++) {
        vertices = i < witness->count ? witness->vertices[i] : vertices;
        float part = CACHE_ONE * (1 + sn_clamp(v3_at(witness->normal, (int)i), -1, 1));
        cache->words[i] = vertices << 16 | (uint32_t)(int32_t)(part + 0.5f);
    }
}
