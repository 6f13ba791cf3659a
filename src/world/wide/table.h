/* The parts of collision that run in lanes. They are written once, in the headers that kernels.h
 * includes, and compiled for each instruction set. All sets give the same bits. */
#pragma once

#include "world/sleeve.h"

/* No kernel takes more items in one call, so that a word has a bit for each. */
enum { SN_KERNEL_BATCH = 64 };

struct sn_collision_kernels {
    /* A bit for each two sleeves, a[i] and b[i], that come within `slack` in the step. */
    uint64_t (*sleeves_near)(const sn_sleeve *const *a, const sn_sleeve *const *b, uint32_t count,
                             float slack);
};

const sn_collision_kernels *sn_collision_portable(void);
const sn_collision_kernels *sn_collision_baseline(void);
const sn_collision_kernels *sn_collision_avx2(void);
const sn_collision_kernels *sn_collision_avx512(void);

/* For a value of sn_world_def.simd that this CPU can run. It asks the CPU, which is slow. */
const sn_collision_kernels *sn_collision_kernels_for(uint32_t simd);
