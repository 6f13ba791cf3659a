/* Little-endian numbers of `size` bytes, at any address. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline void sn_store_le(uint8_t *at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t sn_load_le(const uint8_t *at, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)at[i] << 8 * i;
    return value;
}
