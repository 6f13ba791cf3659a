/* From a gap to contact points: where the two facing patches overlap, seen along the normal. */
#pragma once

#include "collide/gap.h"
#include "collide/manifold.h"

/* In a feature: the point depends on B, and not on A alone. */
#define SN_FEATURE_OF_B 0x40000000u

/* The point of least distance, where the patches do not give it. */
#define SN_NEAREST_FEATURE (SN_FEATURE_OF_B | 0x20000u)

/* As a share of the slop: in a patch, depths that differ by less count as equal. */
#define SN_SAME_DEPTH 0.4f

/* The same where fewer than three points touch. */
#define SN_SAME_TIP 0.05f

/* As a share of the slop: a corner this near an outline is on it, so that flush edges keep their
 * points. */
#define SN_ON_OUTLINE 0.25f

/* Two patches meet as edges unless one has at least this cosine with the normal. */
#define SN_LEAST_OUTLINE 0.3f

/* A later point must be this much better to be chosen, so that rounding does not decide ties. */
#define SN_CLEARLY 1.01f

/* Two lines lie along each other if the square of the cosine between them is above this. */
#define SN_ALONGSIDE 0.96f

/* Finds the points no further apart than `reach`. Their levers are from the origin. */
void sn_clip(const sn_solid *a, const sn_solid *b, const sn_gap *gap, float reach, float slop,
             sn_manifold *out);

/* Moves up to four points to the front, the deepest and then those that span the most, and returns
 * how many. Points within about a slop of the others' span are left out. If the points are only
 * `part` of a set, true corners are kept even when they span less, as they will bound the whole. */
uint32_t sn_spread(sn_manifold_point *points, uint32_t count, sn_vec3 normal, float slop,
                   bool part);

/* The same, moving each point's tag with it. */
uint32_t sn_spread_tagged(sn_manifold_point *points, uint32_t *tags, uint32_t count, sn_vec3 normal,
                          float slop, bool part);

/* The feature of a point that two features make together. */
SN_INLINE uint32_t joint_feature(uint32_t first, uint32_t second) {
    return ((first + 1) * 0x9e3779b1u + second * 0x85ebca6bu) >> 2 | 0xc0000000u;
}
