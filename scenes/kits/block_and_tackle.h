/* A 200 kg block that hangs in four falls of one rope. */
#pragma once

#include <sinew/rope.h>

#include "build.h"

#define TACKLE_HANDLE_MASS 2.0

typedef struct {
    sn_body block, handle;
    sn_joint winch; /* a slider from the world to the handle, with its axis downwards */
    sn_rope rope;
} tackle_parts;

/* It lies in the XY plane. The block is at (0.3, 1.4), its sheaves are at y = 2 and x = 0 and 0.6,
 * and those overhead at y = 5 and x = 0.3 and 0.9. The handle starts at (1.05, 3.5). */
tackle_parts add_block_and_tackle(scene *s);
