#include "save/quick_sum.h"

#include <string.h>

enum { LANES = 8, STRIDE = LANES * sizeof(uint64_t) };

/* Fletcher's two sums, which compilers vectorise: one sees a changed word, the other a moved one.
 */
static uint64_t sum_block(const uint8_t *bytes, size_t size) {
    uint64_t plain[LANES] = {0}, weighted[LANES] = {0};
    for (size_t at = 0; at < size; at += STRIDE) {
        for (size_t lane = 0; lane < LANES; lane++) {
            uint64_t word;
            memcpy(&word, bytes + at + lane * sizeof word, sizeof word);
            plain[lane] += word;
            weighted[lane] += plain[lane];
        }
    }
    uint64_t sum = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        sum += sn_mix(sn_mix(lane, plain[lane]), weighted[lane]);
    return sum;
}

void sn_quick_sum_advance(sn_quick_sum *sum, const uint8_t *bytes, size_t size) {
    for (; size - sum->done >= SN_SUM_BLOCK; sum->done += SN_SUM_BLOCK)
        sum->value = sn_mix(sum->value, sum_block(bytes + sum->done, SN_SUM_BLOCK));
}

uint64_t sn_quick_sum_finish(sn_quick_sum *sum, const uint8_t *bytes, size_t size) {
    sn_quick_sum_advance(sum, bytes, size);
    size_t whole = (size - sum->done) / STRIDE * STRIDE;
    uint64_t value = sn_mix(sum->value, sum_block(bytes + sum->done, whole));
    for (size_t at = sum->done + whole; at < size; at++) value = sn_mix(value, bytes[at]);
    return value;
}
