/* A busy world for tests of the step as a whole: a heap of every shape, chains, sensors, a paddle
 * and sleepers, which is edited at random as it runs. */
#pragma once

#include "support/check.h"

#define YARD_MOST_PARTS 512

typedef struct {
    sn_world *world;
    uint64_t seed;
    int steps, count;
    sn_body paddle, parts[YARD_MOST_PARTS];
    uint64_t digest; /* of the state and the events after every step so far */
} yard;

/* Quick to fall asleep, and on the wide solver, which is the cheaper one for a tangle. */
sn_world_def yard_def(void);

void yard_open(yard *y, const sn_world_def *def, uint64_t seed, int count, sn_point origin);
void yard_close(yard *y);

/* What comes before and after each step, and all three together. */
void yard_edit(yard *y);
void yard_record(yard *y);
void yard_run(yard *y, int steps);

#define YARD_STEP (1.0f / 60)
