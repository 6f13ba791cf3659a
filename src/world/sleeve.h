/* A sleeve is a capsule round a shape and its share of the contact margin, with the motion expected
 * of it. It fits a limb or a plank far better than a box along the world's axes does. */
#pragma once

#include "world/step_data.h"

/* In rows of four, for the kernels. */
typedef struct {
    sn_vec3 center; /* in the world */
    float radius;   /* infinite round a mesh or a plane, and round a sensor */
    sn_vec3 axis;
    float half;
    sn_vec3 translation;
    /* How far turning can carry its core, less the margin in `radius`: a pair has a contact if it
     * is within the margin or will meet, not if it will come within the margin. */
    float swing;
} sn_sleeve;

void sn_fit_sleeve(const sn_world *world, uint32_t shape, sn_sleeve *sleeve);
