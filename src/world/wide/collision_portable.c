#include "simd/portable.h"

#include "world/wide/kernels.h"

const sn_collision_kernels *sn_collision_portable(void) { return &collision_kernels; }
