/* Gears, which scripts make through SinewServer. */
#pragma once

#include "server/space.h"

typedef struct {
    resource named;
    gd_rid joints[3]; /* the third may be null */
    sn_vec3 weights;
    float slip_torque, break_torque;
    bool off;
    /* The library's gear goes with any of its joints, so this may be stale. */
    sn_gear handle;
    gd_rid space;
} gear;

void gear_commit(gear *own);
void gear_destroy(gear *own);

extern const gd_method gear_methods[];
