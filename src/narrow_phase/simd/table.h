/* The parts of the narrow phase that run in SIMD lanes. They are written once, in the headers that
 * kernels.h includes, and compiled for each instruction set. All sets give the same bits. */
#pragma once

#include "broad_phase/simd/table.h"
#include "collide/triangles.h"

/* Two shapes in the order that a kernel takes them. */
typedef struct {
    uint32_t shapes[2];
    sn_vec3 pressed;     /* of boxes and hulls: see sn_collide */
    float clearance;     /* a kernel may raise it to a distance that they are known to be apart */
    sn_pair_cache cache; /* the pair's, which a kernel may bring up to date */
    bool touched;        /* it has a contact */
} sn_couple;

/* Sets `out[i].count` to 0 if couple i has no contact. Returns a bit
 * for each couple that it has left to sn_collide. */
typedef uint64_t sn_manifold_kernel(const sn_model *model, const sn_motion *motions,
                                    sn_couple *couples, uint32_t count, sn_manifold *out);

/* `motions` are by body slot. */
typedef struct {
    /* Brings up to date the contacts of the pairs whose bodies have hardly moved since those were
     * found, and hardly will. Returns a bit for each, and puts its least separation in the array.
     */
    uint64_t (*reuse)(const sn_model *model, const sn_motion *motions,
                      const sn_pair_data *const *pairs, uint32_t count,
                      float separations[SN_KERNEL_BATCH]);

    sn_manifold_kernel *rods;      /* two spheres or capsules */
    sn_manifold_kernel *on_ground; /* one of those or a cylinder, then a plane or a box */
    sn_manifold_kernel *boxes;
    sn_manifold_kernel *hulls; /* a hull, then a hull, a box or a plane */
    const sn_triangle_kernels *triangles;
} sn_narrow_kernels;

const sn_narrow_kernels *sn_narrow_portable(void);
const sn_narrow_kernels *sn_narrow_baseline(void);
const sn_narrow_kernels *sn_narrow_avx2(void);
const sn_narrow_kernels *sn_narrow_avx512(void);

/* For an instruction set that sn_resolve_simd gave. */
const sn_narrow_kernels *sn_narrow_kernels_for(uint32_t simd);
