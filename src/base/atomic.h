/* Atomic words. Loads acquire, stores release, and changes do both. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>

typedef volatile __int64 sn_atomic;

static inline uint64_t sn_atomic_load(sn_atomic *word) {
#if defined(__clang__)
    return (uint64_t)__atomic_load_n(word, __ATOMIC_ACQUIRE);
#elif defined(_M_X64)
    uint64_t value = (uint64_t)*word;
    _ReadWriteBarrier();
    return value;
#else
    return (uint64_t)_InterlockedCompareExchange64(word, 0, 0);
#endif
}

static inline bool sn_atomic_replace(sn_atomic *word, uint64_t expected, uint64_t value) {
    return _InterlockedCompareExchange64(word, (__int64)value, (__int64)expected) ==
           (__int64)expected;
}

#if defined(_M_IX86)
/* Compare-and-exchange is the only 64-bit operation here. A torn read just makes it try again. */
static inline void sn_atomic_store(sn_atomic *word, uint64_t value) {
    while (!sn_atomic_replace(word, (uint64_t)*word, value)) continue;
}

static inline uint64_t sn_atomic_add(sn_atomic *word, uint64_t amount) {
    for (;;) {
        uint64_t before = (uint64_t)*word;
        if (sn_atomic_replace(word, before, before + amount)) return before;
    }
}
#else
static inline void sn_atomic_store(sn_atomic *word, uint64_t value) {
    (void)_InterlockedExchange64(word, (__int64)value);
}

static inline uint64_t sn_atomic_add(sn_atomic *word, uint64_t amount) {
    return (uint64_t)_InterlockedExchangeAdd64(word, (__int64)amount);
}
#endif
#else
#include <stdatomic.h>

typedef _Atomic uint64_t sn_atomic;

static inline uint64_t sn_atomic_load(sn_atomic *word) {
    return atomic_load_explicit(word, memory_order_acquire);
}

static inline void sn_atomic_store(sn_atomic *word, uint64_t value) {
    atomic_store_explicit(word, value, memory_order_release);
}

/* Returns the value before. */
static inline uint64_t sn_atomic_add(sn_atomic *word, uint64_t amount) {
    return atomic_fetch_add_explicit(word, amount, memory_order_acq_rel);
}

/* Stores `value` if the word holds `expected`. */
static inline bool sn_atomic_replace(sn_atomic *word, uint64_t expected, uint64_t value) {
    return atomic_compare_exchange_strong_explicit(word, &expected, value, memory_order_acq_rel,
                                                   memory_order_acquire);
}
#endif
