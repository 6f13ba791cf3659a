/* The parts of collision that run in lanes. They are written once, in the headers that kernels.h
 * includes, and compiled for each instruction set. All sets give the same bits. */
#pragma once

#include "world/wide/motion.h"

/* A kernel that answers with a bit for each item takes at most this many. */
enum { SN_KERNEL_BATCH = 64 };

/* A shape whose box must hold all that a motion of its body sweeps. */
typedef struct {
    uint32_t shape;
    bool trims; /* a box that holds it is still replaced if it is far too large */
    sn_motion *motion;
} sn_cover_task;

/* A capsule round a shape and its share of the contact margin, with the motion expected of it. It
 * fits a limb or a plank far better than a box along the world's axes does. */
typedef struct {
    sn_vec3 center; /* in the world */
    float radius;   /* huge round a mesh, a plane or a sensor */
    sn_vec3 axis;
    float half;
    sn_vec3 translation;
    /* How far turning can carry its core, less the margin in `radius`: a pair has a contact if it
     * is within the margin or will meet, not if it will come within the margin. */
    float swing;
} sn_sleeve;

/* Two shapes in the order that a kernel takes them. */
typedef struct {
    uint32_t shapes[2];
} sn_couple;

/* Sets `out[i].count` to 0 if couple i has no contact. Returns a bit
 * for each couple that it has left to sn_collide. */
typedef uint64_t sn_manifold_kernel(const sn_model *model, const sn_motion *motions,
                                    const sn_couple *couples, uint32_t count, sn_manifold *out);

/* `motions` are by body slot. */
typedef struct {
    /* Sets the motions of awake bodies. */
    void (*predict)(const sn_model *model, sn_motion *motions, const uint32_t *bodies,
                    uint32_t count, float dt);

    /* Also notes in each motion whether the body is round. A bit for each box that has changed. */
    uint64_t (*cover)(sn_model *model, const sn_cover_task *tasks, uint32_t count);

    void (*fit_sleeves)(const sn_model *model, const sn_motion *motions, const uint32_t *shapes,
                        uint32_t count, sn_sleeve *out);

    /* A bit for each key whose shapes' sleeves, at sleeves[places[shape]], come within `slack` in
     * the step. */
    uint64_t (*sleeves_near)(const sn_sleeve *sleeves, const uint32_t *places, const uint64_t *keys,
                             uint32_t count, float slack);

    /* Brings up to date the contacts of the pairs whose bodies have hardly moved since those were
     * found, and hardly will. Returns a bit for each, and puts its least separation in the array.
     */
    uint64_t (*carry)(const sn_model *model, const sn_motion *motions,
                      const sn_pair_data *const *pairs, uint32_t count,
                      float separations[SN_KERNEL_BATCH]);

    sn_manifold_kernel *rods;      /* two spheres or capsules */
    sn_manifold_kernel *on_ground; /* one of those or a cylinder, then a plane or a box */
} sn_collision_kernels;

const sn_collision_kernels *sn_collision_portable(void);
const sn_collision_kernels *sn_collision_baseline(void);
const sn_collision_kernels *sn_collision_avx2(void);
const sn_collision_kernels *sn_collision_avx512(void);

/* For an instruction set that sn_resolve_simd gave. */
const sn_collision_kernels *sn_collision_kernels_for(uint32_t simd);
