/* A patch is the part of a core that faces some way: a point, a line, a polygon or a disc. */
#pragma once

#include "collide/solid.h"

#define SN_PATCH_CORNERS 32
#define SN_PATCH_OTHERS 48

/* In a feature: the point is not a corner of its solid, so a corner is preferred to it. */
#define SN_MINOR_FEATURE 0x80000000u

/* A cylinder shows its end, not its side, to a direction whose cosine with its axis is above this.
 */
#define SN_END_FACING 0.7f

/* In radians: an end that is tilted by less has its points at fixed places. */
#define SN_LEVEL 1e-3f

/* In radians. A side of a modelled or scanned thing that is meant to be flat comes as many faces,
 * and it rests on corners of several. A hull that rolls may come down on faces that are further
 * round. */
#define NEARLY_FACING 0.05f
#define FURTHEST_FACING 0.8f

/* The cosine within which a hull that turns by that angle in the step touches with every face. */
SN_INLINE float least_facing(float turn) {
    float angle = sn_min(NEARLY_FACING + turn, FURTHEST_FACING);
    return 1 - 0.5f * angle * angle;
}

typedef struct {
    uint32_t count;
    float radius;           /* above 0 for a disc, whose corners are points of its rim */
    sn_vec3 normal, origin; /* of a polygon or disc: outward, and a point of it (a disc's centre) */
    sn_vec3 corners[SN_PATCH_CORNERS]; /* counter-clockwise about the normal */
    uint32_t features[SN_PATCH_CORNERS];
    /* Of a hull: its other faces that face the same way, nearly. */
    uint32_t other_count;
    uint16_t others[SN_PATCH_OTHERS];
} sn_patch;

/* A box's corner has a bit for each axis along which it is on the positive side. A face's number is
 * twice its axis's, plus one on the negative side. */
SN_INLINE uint32_t sn_box_face_corner(uint32_t face, uint32_t corner) {
    static const uint8_t features[6][4] = {{1, 3, 7, 5}, {4, 6, 2, 0}, {2, 6, 7, 3},
                                           {1, 5, 4, 0}, {4, 5, 7, 6}, {2, 3, 1, 0}};
    return features[face][corner];
}

/* The solid is not a plane, and the direction is a unit vector. */
void sn_patch_facing(const sn_solid *solid, sn_vec3 direction, sn_patch *patch);

/* Makes the patch that of another face of the same hull, and keeps its list of others. */
void sn_patch_of_face(const sn_solid *hull, uint32_t face, sn_patch *patch);

/* Cuts a polygon down to the edge that leads along the direction. */
void sn_patch_keep_edge(sn_patch *patch, sn_vec3 direction);
