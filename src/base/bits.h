/* Sets of slots. Walking one gives ascending order, whatever order it was filled in. */
#pragma once

#include <string.h>

#include "base/memory.h"

#if defined(_MSC_VER)
#include <intrin.h>
#endif

/* `count` words hold a bit for each slot. After them comes the summary, with a bit for each word
 * that is not zero, so that walking or clearing a set skips 4096 empty slots at a time. */
typedef SN_ARRAY(uint64_t) sn_bits;

static inline uint64_t *sn_bits_summary(const sn_bits *bits) { return bits->data + bits->count; }

bool sn_bits_grow(sn_memory *memory, sn_bits *bits, size_t words);

/* Makes room for slots below `slots`; new ones are not in the set. */
static inline bool sn_bits_cover(sn_memory *memory, sn_bits *bits, size_t slots) {
    size_t words = (slots + 63) / 64;
    return words <= bits->count || sn_bits_grow(memory, bits, words);
}

/* Follows any writing of the words that does not go through these functions. */
void sn_bits_summarise(sn_bits *bits);

static inline void sn_bits_set_word(sn_bits *bits, uint32_t index, uint64_t word) {
    SN_ASSERT(index < bits->count);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a set that covers a slot has words. */
    bool flips = !bits->data[index] != !word;
    bits->data[index] = word;
    if (flips) sn_bits_summary(bits)[index / 64] ^= (uint64_t)1 << index % 64;
}

/* Zero beyond what the set covers. */
static inline uint64_t sn_bits_word(const sn_bits *bits, uint32_t index) {
    return index < bits->count ? bits->data[index] : 0;
}

static inline void sn_bits_add(sn_bits *bits, uint32_t slot) {
    sn_bits_set_word(bits, slot / 64, sn_bits_word(bits, slot / 64) | (uint64_t)1 << slot % 64);
}

static inline void sn_bits_remove(sn_bits *bits, uint32_t slot) {
    sn_bits_set_word(bits, slot / 64, sn_bits_word(bits, slot / 64) & ~((uint64_t)1 << slot % 64));
}

void sn_bits_clear(sn_bits *bits);

static inline bool sn_bits_has(const sn_bits *bits, uint32_t slot) {
    return slot / 64 < bits->count && (bits->data[slot / 64] >> slot % 64 & 1u);
}

/* `word` is not zero. */
static inline uint32_t sn_lowest_bit(uint64_t word) {
    SN_ASSERT(word != 0);
#if defined(_MSC_VER) && defined(_WIN64)
    unsigned long index;
    _BitScanForward64(&index, word);
    return index;
#elif defined(_MSC_VER)
    unsigned long index;
    if (_BitScanForward(&index, (uint32_t)word)) return index;
    _BitScanForward(&index, (uint32_t)(word >> 32));
    return 32 + index;
#else
    return (uint32_t)__builtin_ctzll(word);
#endif
}

/* The first word at or after `from` that is not zero, or SN_NONE. */
uint32_t sn_bits_next_word(const sn_bits *bits, uint32_t from);

/* The first member at or after `from`, or SN_NONE. */
static inline uint32_t sn_bits_next(const sn_bits *bits, uint32_t from) {
    uint32_t index = from / 64;
    uint64_t word = sn_bits_word(bits, index) & ~(uint64_t)0 << from % 64;
    if (!word) {
        index = sn_bits_next_word(bits, index + 1);
        if (index == SN_NONE) return SN_NONE;
        word = sn_bits_word(bits, index);
    }
    return index * 64 + sn_lowest_bit(word);
}

/* Walks the indices of the words that are not zero. */
#define SN_EACH_WORD(index, bits)                                                                  \
    for (uint32_t index = sn_bits_next_word(bits, 0); (index) != SN_NONE;                          \
         (index) = sn_bits_next_word(bits, (index) + 1))

#define SN_EACH_BIT(slot, bits)                                                                    \
    for (uint32_t slot = sn_bits_next(bits, 0); (slot) != SN_NONE;                                 \
         (slot) = sn_bits_next(bits, (slot) + 1))

/* Walks the set bits of a 32-bit mask. */
#define SN_EACH_LANE(lane, mask)                                                                   \
    for (uint32_t lane##_left = (mask), lane;                                                      \
         lane##_left && ((lane) = sn_lowest_bit(lane##_left), true);                               \
         lane##_left &= lane##_left - 1)
