/* Every kernel, over whichever instruction set's header came first. */
#pragma once

#include "world/wide/sieve.h"

static const sn_collision_kernels collision_kernels = {sleeves_near};
