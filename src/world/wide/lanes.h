/* What the collision kernels share. */
#pragma once

#include "simd/rows.h"
#include "world/wide/table.h"

/* The item of a batch that a lane takes. Lanes past the end repeat the last. */
SN_INLINE uint32_t item_in_lane(uint32_t first, uint32_t lane, uint32_t count) {
    return first + lane < count ? first + lane : count - 1;
}

SN_INLINE uint64_t first_bits(uint32_t count) {
    return count < 64 ? ((uint64_t)1 << count) - 1 : ~(uint64_t)0;
}

/* Four floats, `offset` bytes into each record: a vector and what follows it, or a quaternion. */
SN_INLINE wq four_at(const lane_rows *rows, size_t offset) {
    wf out[4];
    gather4(rows->of, (int)(offset / sizeof(float)), out);
    return (wq){{out[0], out[1], out[2]}, out[3]};
}

/* A line through a centre, as far as `half` each way along a unit axis. */
typedef struct {
    wv axis;
    wf half;
} segment;

/* The way from A to B where they are nearest, as in gap_between_rods. `offset` is between their
 * centres, and `along` receives where on A it starts. */
SN_INLINE wv between_segments(segment a, segment b, wv offset, wf *along) {
    wf cosine = dot(a.axis, b.axis);
    wv across = cross(a.axis, b.axis);
    wf s = quot(dot(cross(offset, b.axis), across), maximum(dot(across, across), splat(1e-14)));
    s = clamp(s, neg(a.half), a.half);
    wf t = clamp(sub(mul(s, cosine), dot(offset, b.axis)), neg(b.half), b.half);
    *along = clamp(plus(dot(offset, a.axis), t, cosine), neg(a.half), a.half);
    return wv_minus(wv_plus(offset, b.axis, t), a.axis, *along);
}
