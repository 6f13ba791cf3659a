/* A rope in a space. It is an object so that rays and contacts can name it. */
#pragma once

#include <sinew/rope.h>

#include "server/geometry.h"
#include "server/object.h"

typedef struct {
    object base; /* of which only the space, the layers and the instance are used */
    sn_rope handle;
    float reel_speed, reel_force;
    bool tended;
    bool rolled_back; /* its space has been restored to before it was made */
} rope;

rope *rope_create(uint64_t instance_id);

/* Takes over a rope of the library's, and marks its links as this one's. */
void rope_adopt(rope *own, space *in, sn_rope handle);

/* Its centre line. */
point_list rope_points(const rope *own);

void rope_set_winch(rope *own, float speed, float force);

/* Runs the winch for a step. False once it has stopped. */
bool rope_reel(rope *own, float dt);

/* Destroys the library's rope, if there is one. */
void rope_withdraw(rope *own);
void rope_destroy(rope *own);
