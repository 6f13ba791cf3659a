#include "solver/wide/colouring.h"

#include "base/bits.h"

enum { MOST_REGIONS = 8, BUCKETS = (SN_COLOURS + 1) * MOST_REGIONS * SN_GRADES };

static uint32_t take_colour(uint32_t *used, const sn_constraint *constraint) {
    uint32_t taken = 0;
    for (int side = 0; side < 2; side++)
        if (!(constraint->entries[side] & SN_SHARED_ENTRY))
            taken |= used[constraint->entries[side]];
    uint32_t colour = sn_lowest_bit(~(uint64_t)taken);
    for (int side = 0; side < 2 && colour < SN_COLOURS; side++)
        if (!(constraint->entries[side] & SN_SHARED_ENTRY))
            used[constraint->entries[side]] |= 1u << colour;
    return colour;
}

static bool cut_bundles(sn_colouring *colouring, sn_memory *memory, const uint32_t ends[BUCKETS],
                        uint32_t per_colour, uint32_t lanes) {
    const sn_constraint *sorted = colouring->sorted.data;
    uint32_t at = 0;
    colouring->bundles.count = 0;
    for (uint32_t colour = 0; colour <= SN_COLOURS; colour++) {
        uint32_t width = colour < SN_COLOURS ? lanes : 1;
        uint32_t end = ends[(colour + 1) * per_colour - 1];
        while (at < end) {
            sn_bundle bundle = {at++, 1};
            for (; at < end && bundle.count < width &&
                   (colouring->graded || sorted[at].kind == sorted[bundle.first].kind);
                 at++)
                bundle.count++;
            if (!SN_RESERVE(memory, colouring->bundles, colouring->bundles.count + 1)) return false;
            colouring->bundles.data[colouring->bundles.count++] = bundle;
        }
        colouring->ends[colour] = colouring->bundles.count;
    }
    return true;
}

bool sn_colour(sn_colouring *colouring, sn_memory *memory, uint32_t entry_count, uint32_t lanes,
               uint32_t workers) {
    uint32_t regions = workers < MOST_REGIONS ? workers : MOST_REGIONS,
             per_colour = regions * SN_GRADES;
    uint32_t count = colouring->input.count, buckets = (SN_COLOURS + 1) * per_colour, next[BUCKETS];
    memset(next, 0, buckets * sizeof *next);
    uint64_t to_region = ((uint64_t)regions << 32) / (entry_count + 1);
    if (count) {
        if (!SN_RESERVE(memory, colouring->used, entry_count) ||
            !SN_RESERVE(memory, colouring->colours, count) ||
            !SN_RESERVE(memory, colouring->sorted, count))
            return false;
        memset(colouring->used.data, 0, entry_count * sizeof *colouring->used.data);
    }
    for (uint32_t i = 0; i < count; i++) {
        const sn_constraint *constraint = &colouring->input.data[i];
        uint32_t colour = take_colour(colouring->used.data, constraint);
        uint32_t entry = constraint->entries[constraint->entries[0] & SN_SHARED_ENTRY ? 1 : 0];
        uint32_t region = colour < SN_COLOURS ? (uint32_t)(entry * to_region >> 32) : 0;
        colouring->colours.data[i] =
            colour * per_colour + region * SN_GRADES + (colouring->graded ? constraint->kind : 0);
        next[colouring->colours.data[i]]++;
    }
    for (uint32_t bucket = 0, total = 0; bucket < buckets; bucket++) {
        total += next[bucket];
        next[bucket] = total - next[bucket];
    }
    for (uint32_t i = 0; i < count; i++)
        colouring->sorted.data[next[colouring->colours.data[i]]++] = colouring->input.data[i];
    colouring->sorted.count = count;
    return cut_bundles(colouring, memory, next, per_colour, lanes);
}

void sn_colouring_free(sn_colouring *colouring, sn_memory *memory) {
    SN_FREE_ARRAY(memory, colouring->input);
    SN_FREE_ARRAY(memory, colouring->sorted);
    SN_FREE_ARRAY(memory, colouring->bundles);
    SN_FREE_ARRAY(memory, colouring->used);
    SN_FREE_ARRAY(memory, colouring->colours);
}
