#include "save/format.h"

uint32_t sn_crc32(const uint8_t *bytes, size_t size) {
    /* table[k][b] is the remainder of byte b followed by k zero bytes, which lets eight bytes be
     * looked up side by side. Building it takes about a microsecond, and keeps no state. */
    uint32_t table[8][256];
    for (uint32_t b = 0; b < 256; b++) {
        uint32_t r = b;
        for (int bit = 0; bit < 8; bit++) r = r >> 1 ^ (r & 1 ? 0xedb88320u : 0);
        table[0][b] = r;
    }
    for (int k = 1; k < 8; k++)
        for (int b = 0; b < 256; b++)
            table[k][b] = table[k - 1][b] >> 8 ^ table[0][table[k - 1][b] & 255];

    uint32_t crc = 0xffffffffu;
    for (; size >= 8; size -= 8, bytes += 8) {
        uint64_t word = sn_load_le(bytes, 8) ^ crc;
        crc = 0;
        for (int k = 0; k < 8; k++) crc ^= table[7 - k][word >> 8 * k & 255];
    }
    for (; size; size--) crc = crc >> 8 ^ table[0][(crc ^ *bytes++) & 255];
    return ~crc;
}

void sn_save_seal(uint8_t *file, size_t size) {
    sn_store_le(file + SN_SIZE_AT, size, 8);
    sn_store_le(file + SN_CHECKSUM_AT, sn_crc32(file + SN_VERSION_AT, size - SN_VERSION_AT), 4);
}
