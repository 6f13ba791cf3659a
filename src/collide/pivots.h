/* A hard blow on a few corners of a hull swings it on to others within the step. Its manifold has
 * only four points, on the faces that lead, so those corners are given further manifolds. */
#pragma once

#include "collide/touch.h"

/* In margins: how much deeper than the manifold's points a corner may be expected to go. */
#define SN_MISSED_DEPTH 1.0f

#define SN_PIVOT_MANIFOLDS 2

/* Whether a solid with the outer radius `ground` is wide enough for the other to swing down on. */
SN_INLINE bool sn_is_ground_for(float ground, float outer_radius) {
    return ground > 2 * outer_radius;
}

/* Finds the corners that the blow at `first` may bring down on the same face, and returns how many
 * manifolds they fill. A is a hull. */
uint32_t sn_find_pivots(const sn_encounter *encounter, const sn_manifold *first,
                        sn_manifold out[SN_PIVOT_MANIFOLDS]);
