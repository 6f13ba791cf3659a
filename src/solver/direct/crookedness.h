/* Finds the loops of joints that were meant to move, but are a little out of true.
 *
 * A loop of four parallel hinges moves because its rows are redundant. Tilt one by a tenth of a
 * degree and it is a rigid structure. A real one runs all the same, on the play in its bearings. */
#pragma once

#include "math/rotation.h"
#include "solver/direct/constants.h"
#include "solver/plan/cycles.h"

/* The locks of a joint in a crooked loop are springs, which open by these under the two loads. All
 * four are zero for any other joint. Both arrays go by SN_LINEAR and SN_ANGULAR. */
typedef struct {
    float openings[2];
    float loads[2];
} sn_play;

/* A motion that a cycle allows. Its linear part is at the cycle's first anchor. */
typedef struct {
    sn_vec3 angular, linear;
} sn_twist;

typedef struct {
    uint32_t *ends;   /* two for each body, and two more */
    sn_frame *links;  /* one for each body, and one more */
    sn_twist *twists; /* sn_most_twists */
} sn_play_work;

/* In each posing, a joint allows up to six twists, and one more closes the cycle. */
static inline size_t sn_most_twists(uint32_t bodies) {
    return CROOKED_POSINGS * (6 * ((size_t)bodies + 1) + 1);
}

/* `slots` are those of the block's joints, and `plays` gets one for each. `mass` is the block's.
 * Returns whether any loop is crooked. */
bool sn_find_play(const sn_model *model, const sn_pattern *pattern, const uint32_t *slots,
                  float mass, sn_play_work work, sn_play *plays);
