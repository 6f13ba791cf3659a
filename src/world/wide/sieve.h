/* Sleeves against each other. */
#pragma once

#include "world/wide/lanes.h"

typedef struct {
    wv center, translation;
    segment core;
    wf radius, swing;
} wide_sleeve;

SN_INLINE wide_sleeve load_sleeves(const sn_sleeve *const *sleeves, uint32_t first,
                                   uint32_t count) {
    lane_rows rows;
    EACH_LANE(lane) { rows.of[lane] = (float *)sleeves[item_in_lane(first, lane, count)]; }
    wq center = four_at(&rows, offsetof(sn_sleeve, center));
    wq axis = four_at(&rows, offsetof(sn_sleeve, axis));
    wq translation = four_at(&rows, offsetof(sn_sleeve, translation));
    return (wide_sleeve){center.v, translation.v, {axis.v, axis.w}, center.w, translation.w};
}

/* The gap is measured again along the direction found, so that rounding in that direction can only
 * make it smaller. */
static uint64_t sleeves_near(const sn_sleeve *const *first_sides,
                             const sn_sleeve *const *second_sides, uint32_t count, float slack) {
    uint64_t apart = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        wide_sleeve a = load_sleeves(first_sides, first, count);
        wide_sleeve b = load_sleeves(second_sides, first, count);
        wf along;
        wv offset = wv_sub(b.center, a.center);
        wv between = between_segments(a.core, b.core, offset, &along);
        wv normal = wv_scale(between, inverse(not_tiny(length(between))));
        wf extents = plus(mul(a.core.half, absolute(dot(a.core.axis, normal))), b.core.half,
                          absolute(dot(b.core.axis, normal)));
        wf gap = sub(sub(dot(offset, normal), extents), add(a.radius, b.radius));
        wf closing = add(dot(wv_sub(a.translation, b.translation), normal), add(a.swing, b.swing));
        apart |= (uint64_t)lane_bits(less(add(maximum(closing, zero()), splat(slack)), gap))
                 << first;
    }
    return ~apart & first_bits(count);
}
