/* Vectors of doubles, for sums that would cancel in floats. */
#pragma once

#include "math/rotation.h"

SN_INLINE sn_point d3(double x, double y, double z) { return (sn_point){x, y, z}; }
SN_INLINE sn_point d3_from(sn_vec3 a) { return d3((double)a.x, (double)a.y, (double)a.z); }
SN_INLINE sn_vec3 d3_round(sn_point a) { return v3((float)a.x, (float)a.y, (float)a.z); }
SN_INLINE sn_point d3_add(sn_point a, sn_point b) { return d3(a.x + b.x, a.y + b.y, a.z + b.z); }
SN_INLINE sn_point d3_sub(sn_point a, sn_point b) { return d3(a.x - b.x, a.y - b.y, a.z - b.z); }
SN_INLINE sn_point d3_mul(sn_point a, sn_point b) { return d3(a.x * b.x, a.y * b.y, a.z * b.z); }
SN_INLINE sn_point d3_scale(sn_point a, double s) { return d3(a.x * s, a.y * s, a.z * s); }
SN_INLINE sn_point d3_add_scaled(sn_point a, sn_point b, double s) {
    return d3_add(a, d3_scale(b, s));
}
SN_INLINE double d3_dot(sn_point a, sn_point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SN_INLINE double d3_length(sn_point a) { return sqrt(d3_dot(a, a)); }
SN_INLINE double d3_at(sn_point a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }

SN_INLINE sn_point d3_cross(sn_point a, sn_point b) {
    return d3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Zero stays zero. */
SN_INLINE sn_point d3_unit(sn_point a) {
    double length = d3_length(a);
    return length > 0 ? d3(a.x / length, a.y / length, a.z / length) : a;
}

SN_INLINE sn_point d3_unrotate(sn_quat q, sn_point v) {
    sn_point axis = d3_from(v3(-q.x, -q.y, -q.z)), t = d3_scale(d3_cross(axis, v), 2);
    return d3_add(d3_add_scaled(v, t, (double)q.w), d3_cross(axis, t));
}
