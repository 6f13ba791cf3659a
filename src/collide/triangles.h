/* A moving solid against many triangles at once.
 *
 * Where a mesh is gently curved, its contacts are found feature by feature: the solid's vertices
 * over faces, its edges across ridges, and the mesh's peaks under its faces. Each feature's path
 * through the step is taken as straight, so nothing is searched for or clipped. Spheres and
 * capsules meet sharp folds in the same way. The triangles for
 * which that will not do are left to sn_touch_triangle. The kernels are in collide/simd. */
#pragma once

#include "collide/screen.h"

enum { SN_TRIANGLE_BATCH = 16, SN_TRIANGLE_MEETINGS = 12 };

#define SN_FLAT 1e-4f        /* rad: a smaller fold is rounding */
#define SN_SAME_NORMAL 3e-3f /* rad */

/* The solid, as in sn_mesh_view. */
typedef struct {
    const sn_path *path;
    const sn_screen *screen;
    float margin, slop;
    float still;     /* closing slower than this is rounding */
    float deepest;   /* a deeper overlap may be on the wrong side of its triangle */
    bool only_culls; /* every triangle within reach is left to sn_touch_triangle */
    const sn_mesh *mesh;
} sn_probe;

/* A point of the solid that is near the mesh, or will be. */
typedef struct {
    sn_vec3 normal; /* from the solid to the mesh */
    float separation;
    sn_vec3 point; /* where it is now, from the solid's centre */
    float closing; /* in the whole step */
    float time;    /* at which it is at that feature of the mesh */
    uint32_t feature;
} sn_meeting;

/* Triangles are met from the side of the solid's centre, or else from the other: see choose_sides.
 */
enum { SN_MET_FRONT = 1, SN_MET_BACK = 2, SN_MET_FROM_CENTER = 4, SN_MET_ACROSS = 8 };

typedef struct {
    uint32_t sides;         /* SN_MET_ bits */
    uint32_t met, left;     /* a bit for each triangle that has meetings, and each that is left */
    bool deep;              /* the meetings cannot be trusted */
    float center_clearance; /* no triangle is nearer to the solid's centre */
    uint8_t counts[SN_TRIANGLE_BATCH];
    sn_meeting meetings[SN_TRIANGLE_BATCH][SN_TRIANGLE_MEETINGS];
} sn_findings;

/* Every instruction set's give the same bits. */
typedef struct {
    /* Returns a bit for each triangle that is not set aside. Lowers `clearance` to a distance that
     * those on the view's way are no nearer than. */
    uint32_t (*screen)(const sn_screen *screen, const sn_triangle_batch *batch, float *clearance);

    /* Takes from 1 to SN_TRIANGLE_BATCH of those. */
    void (*meet)(const sn_probe *probe, const sn_triangle *triangles, uint32_t count,
                 sn_findings *out);
} sn_triangle_kernels;

/* In the instruction set that every CPU of the target has. */
const sn_triangle_kernels *sn_baseline_triangle_kernels(void);

/* sn_collide, with faster kernels. */
uint32_t sn_collide_with(const sn_triangle_kernels *kernels, const sn_mover *a, const sn_mover *b,
                         float margin, sn_vec3 pressed, sn_pair_cache *cache,
                         sn_manifold out[SN_MAX_MANIFOLDS]);
