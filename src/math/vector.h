/* Scalars, vectors and points. */
#pragma once

#include <math.h>
#include <sinew/sinew.h>
#include <stdbool.h>

#include "base/compiler.h"

#define SN_PI 3.14159265358979323846

/* Compare and select: fminf and its kin differ between machines on NaN and signed zero. */
SN_INLINE float sn_min(float a, float b) { return a < b ? a : b; }
SN_INLINE float sn_max(float a, float b) { return a > b ? a : b; }
SN_INLINE float sn_clamp(float x, float lower, float upper) {
    return sn_min(sn_max(x, lower), upper);
}

SN_INLINE sn_vec3 v3(float x, float y, float z) { return (sn_vec3){x, y, z}; }
SN_INLINE sn_vec3 v3_zero(void) { return v3(0, 0, 0); }
SN_INLINE sn_vec3 v3_add(sn_vec3 a, sn_vec3 b) { return v3(a.x + b.x, a.y + b.y, a.z + b.z); }
SN_INLINE sn_vec3 v3_sub(sn_vec3 a, sn_vec3 b) { return v3(a.x - b.x, a.y - b.y, a.z - b.z); }
SN_INLINE sn_vec3 v3_mul(sn_vec3 a, sn_vec3 b) { return v3(a.x * b.x, a.y * b.y, a.z * b.z); }
SN_INLINE sn_vec3 v3_neg(sn_vec3 a) { return v3(-a.x, -a.y, -a.z); }
SN_INLINE sn_vec3 v3_scale(sn_vec3 a, float s) { return v3(a.x * s, a.y * s, a.z * s); }
SN_INLINE sn_vec3 v3_add_scaled(sn_vec3 a, sn_vec3 b, float s) { return v3_add(a, v3_scale(b, s)); }
SN_INLINE sn_vec3 v3_abs(sn_vec3 a) { return v3(fabsf(a.x), fabsf(a.y), fabsf(a.z)); }
SN_INLINE sn_vec3 v3_min(sn_vec3 a, sn_vec3 b) {
    return v3(sn_min(a.x, b.x), sn_min(a.y, b.y), sn_min(a.z, b.z));
}
SN_INLINE sn_vec3 v3_max(sn_vec3 a, sn_vec3 b) {
    return v3(sn_max(a.x, b.x), sn_max(a.y, b.y), sn_max(a.z, b.z));
}
SN_INLINE float v3_dot(sn_vec3 a, sn_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SN_INLINE float v3_length(sn_vec3 a) { return sqrtf(v3_dot(a, a)); }
SN_INLINE float v3_at(sn_vec3 a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }
SN_INLINE bool v3_is_zero(sn_vec3 a) { return a.x == 0 && a.y == 0 && a.z == 0; }

SN_INLINE sn_vec3 v3_cross(sn_vec3 a, sn_vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* The direction of `a`, or `fallback` if it is too short to have one. */
SN_INLINE sn_vec3 v3_unit_or(sn_vec3 a, sn_vec3 fallback) {
    float squared = v3_dot(a, a);
    return squared > 1e-30f ? v3_scale(a, 1 / sqrtf(squared)) : fallback;
}

/* A unit vector square to the unit vector `a`. */
SN_INLINE sn_vec3 v3_perpendicular(sn_vec3 a) {
    sn_vec3 across = fabsf(a.x) > 0.5f ? v3(a.y, -a.x, 0) : v3(0, a.z, -a.y);
    return v3_scale(across, 1 / v3_length(across));
}

SN_INLINE sn_point point_add(sn_point p, sn_vec3 v) {
    return (sn_point){p.x + (double)v.x, p.y + (double)v.y, p.z + (double)v.z};
}

/* Subtracts in double, so near points give an exact offset however far out they are. */
SN_INLINE sn_vec3 point_sub(sn_point a, sn_point b) {
    return v3((float)(a.x - b.x), (float)(a.y - b.y), (float)(a.z - b.z));
}
