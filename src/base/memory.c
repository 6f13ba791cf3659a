#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* aligned_alloc is missing on Windows, so align by hand and note the shift in the byte before. */
static void *allocate_from_libc(size_t size) {
    if (size > SIZE_MAX - SN_ALIGNMENT) return NULL;
    unsigned char *raw = malloc(size + SN_ALIGNMENT);
    if (!raw) return NULL;
    size_t shift = SN_ALIGNMENT - (uintptr_t)raw % SN_ALIGNMENT;
    raw[shift - 1] = (unsigned char)shift;
    return raw + shift;
}

void *sn_allocate(sn_memory *memory, size_t size) {
    void *block = memory->allocate ? memory->allocate(memory->context, size, SN_ALIGNMENT)
                                   : allocate_from_libc(size);
    if (block) memory->bytes += size;
    return block;
}

void sn_release(sn_memory *memory, void *block, size_t size) {
    if (!block) return;
    memory->bytes -= size;
    if (memory->release) {
        memory->release(memory->context, block, size);
    } else {
        unsigned char *aligned = block;
        free(aligned - aligned[-1]);
    }
}

bool sn_array_grow(sn_memory *memory, void *data, uint32_t *capacity, size_t needed,
                   size_t item_size) {
    /* Some headroom keeps growth amortised; a large array gets less, since that is where it costs.
     */
    bool large = (uint64_t)needed * item_size > 1 << 20;
    uint64_t grown = (uint64_t)needed + needed / (large ? 12 : 4) + 8;
    if (needed >= SN_NONE || grown >= SN_NONE || grown > SIZE_MAX / item_size) return false;
    void *block = sn_allocate(memory, (size_t)grown * item_size);
    if (!block) return false;
    void *old;
    memcpy(&old, data, sizeof old);
    if (old) memcpy(block, old, *capacity * item_size);
    sn_release(memory, old, *capacity * item_size);
    memcpy(data, &block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}
