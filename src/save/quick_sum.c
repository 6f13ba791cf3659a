#include "save/quick_sum.h"

#include <string.h>

#include "base/compiler.h"

enum { LANES = 4, STRIDE = LANES * sizeof(uint64_t), BLOCK = 4096 };

/* Fletcher's two sums: one sees a changed word, the other a moved one. If `copy` is not NULL the
 * bytes go there too, and the sums cost nothing while the copy waits for memory. */
SN_INLINE uint64_t sum_block(const uint8_t *bytes, size_t size, uint8_t *copy) {
    uint64_t plain[LANES] = {0}, weighted[LANES] = {0}, sum = 0;
    for (size_t at = 0; at < size; at += STRIDE) {
        if (copy) memcpy(copy + at, bytes + at, STRIDE);
        for (size_t lane = 0; lane < LANES; lane++) {
            uint64_t word;
            memcpy(&word, bytes + at + lane * sizeof word, sizeof word);
            plain[lane] += word;
            weighted[lane] += plain[lane];
        }
    }
    for (size_t lane = 0; lane < LANES; lane++)
        sum += sn_mix(sn_mix(lane, plain[lane]), weighted[lane]);
    return sum;
}

void sn_summed_append(sn_summed *to, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    while (size) {
        size_t room = BLOCK - to->size % BLOCK, part = size < room ? size : room;
        uint8_t *end = to->bytes + to->size;
        if (part == BLOCK) {
            to->sum = sn_mix(to->sum, sum_block(next, BLOCK, end));
        } else {
            memcpy(end, next, part);
            if (part == room) to->sum = sn_mix(to->sum, sum_block(end + part - BLOCK, BLOCK, NULL));
        }
        to->size += part;
        next += part;
        size -= part;
    }
}

/* Takes in what follows the last whole block. */
static uint64_t finish(uint64_t sum, const uint8_t *bytes, size_t size) {
    size_t whole = size % BLOCK / STRIDE * STRIDE, start = size - size % BLOCK;
    sum = sn_mix(sum, sum_block(bytes + start, whole, NULL));
    for (size_t at = start + whole; at < size; at++) sum = sn_mix(sum, bytes[at]);
    return sum;
}

uint64_t sn_summed_finish(const sn_summed *summed) {
    return finish(summed->sum, summed->bytes, summed->size);
}

uint64_t sn_quick_sum(const uint8_t *bytes, size_t size) {
    uint64_t sum = 0;
    for (size_t at = 0; size - at >= BLOCK; at += BLOCK)
        sum = sn_mix(sum, sum_block(bytes + at, BLOCK, NULL));
    return finish(sum, bytes, size);
}
