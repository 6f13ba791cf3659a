/* A rope in a space. It is an object so that rays and contacts can name it. */
#pragma once

#include <sinew/rope.h>

#include "server/object.h"

typedef struct {
    object base; /* of which only the space, the layers and the instance are used */
    sn_rope handle;
} rope;

rope *rope_create(uint64_t instance_id);

/* Takes over a rope of the library's, and marks its links as this one's. */
void rope_adopt(rope *own, space *in, sn_rope handle);

/* Destroys the library's rope, if there is one. */
void rope_withdraw(rope *own);
void rope_destroy(rope *own);
