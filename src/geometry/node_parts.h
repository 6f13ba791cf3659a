/* How a run of items is shared among the lanes of one node, in a tree that is built from the top
 * down. */
#pragma once

#include <string.h>

#include "geometry/wide_boxes.h"

typedef struct {
    uint32_t first, count;
} sn_node_part;

/* May reorder the part's items. Returns how many go before the cut: some, but not all. */
typedef uint32_t sn_part_cutter(const void *context, sn_node_part part);

/* Cuts the longest part until the lanes are used up or every part fits in one node. Returns the
 * number of parts. */
SN_INLINE uint32_t sn_divide_among_lanes(sn_node_part whole, sn_part_cutter *cut_of,
                                         const void *context, sn_node_part parts[SN_BOX_LANES]) {
    uint32_t count = 1;
    for (parts[0] = whole; count < SN_BOX_LANES; count++) {
        uint32_t longest = 0;
        for (uint32_t i = 1; i < count; i++)
            if (parts[i].count > parts[longest].count) longest = i;
        sn_node_part part = parts[longest];
        if (part.count <= SN_BOX_LANES) break;
        uint32_t cut = cut_of(context, part);
        memmove(parts + longest + 1, parts + longest, (count - longest) * sizeof *parts);
        parts[longest].count = cut;
        parts[longest + 1] = (sn_node_part){part.first + cut, part.count - cut};
    }
    return count;
}

/* The items of the smallest parts take the lanes that are left, and need no node of their own.
 * Returns a bit for each such part. */
SN_INLINE uint32_t sn_inlined_parts(const sn_node_part *parts, uint32_t count) {
    uint32_t inlined = 0, spare = SN_BOX_LANES - count;
    for (uint32_t size = 1; size <= spare + 1; size++)
        for (uint32_t i = 0; i < count && size <= spare + 1; i++)
            if (parts[i].count == size) inlined |= 1u << i, spare -= size - 1;
    return inlined;
}
