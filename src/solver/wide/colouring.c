#include "solver/wide/colouring.h"

#include "base/bits.h"

/* A grade of this many bundles can afford to leave its last one part empty. */
enum { LONG_GRADE = 8 };

static uint32_t take_colour(uint32_t *used, const sn_constraint *constraint) {
    uint32_t taken = (1u << constraint->colour) - 1;
    for (int side = 0; side < 2; side++)
        if (!(constraint->ends[side] & SN_SHARED_END)) taken |= used[constraint->ends[side]];
    uint32_t colour = sn_lowest_bit(~(uint64_t)taken);
    for (int side = 0; side < 2 && colour < SN_COLOURS; side++)
        if (!(constraint->ends[side] & SN_SHARED_END)) used[constraint->ends[side]] |= 1u << colour;
    return colour;
}

static uint32_t bucket_of(uint32_t colour, const sn_constraint *constraint, bool graded) {
    return colour * SN_GRADES + (graded ? constraint->kind : 0u);
}

void sn_colour(sn_constraint *input, uint32_t count, uint32_t *used, bool graded,
               sn_constraint *sorted) {
    uint32_t next[(SN_COLOURS + 1) * SN_GRADES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t colour = take_colour(used, &input[i]);
        next[bucket_of(colour, &input[i], graded)]++;
        input[i].colour = (uint8_t)colour;
    }
    for (uint32_t bucket = 0, total = 0; total < count; bucket++) {
        total += next[bucket];
        next[bucket] = total - next[bucket];
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[next[bucket_of(input[i].colour, &input[i], graded)]++] = input[i];
}

uint32_t sn_cut_bundles(const sn_constraint *sorted, uint32_t count, uint32_t lanes, bool graded,
                        sn_bundle *bundles) {
    uint32_t made = 0, room = 0;
    for (uint32_t at = 0, kind_start = 0; at < count; at++, room--) {
        if (at == 0 || sorted[at].colour != sorted[at - 1].colour) {
            room = 0;
            kind_start = at;
        } else if (sorted[at].kind != sorted[at - 1].kind) {
            if (!graded || at - kind_start >= LONG_GRADE * lanes) room = 0;
            kind_start = at;
        }
        if (room) continue;
        bundles[made++].first = at;
        room = sorted[at].colour < SN_COLOURS ? lanes : 1;
    }
    bundles[made].first = count;
    return made;
}
