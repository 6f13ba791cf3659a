/* Quaternions, rotation matrices, frames and poses. */
#pragma once

#include "math/vector.h"

SN_INLINE sn_quat quat_identity(void) { return (sn_quat){0, 0, 0, 1}; }
SN_INLINE sn_quat quat_inverse(sn_quat q) { return (sn_quat){-q.x, -q.y, -q.z, q.w}; }
SN_INLINE float quat_dot(sn_quat a, sn_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

SN_INLINE sn_quat quat_normalize(sn_quat q) {
    float scale = 1 / sqrtf(quat_dot(q, q));
    return (sn_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

SN_INLINE sn_quat quat_mul(sn_quat a, sn_quat b) {
    return (sn_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                     a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

SN_INLINE sn_vec3 quat_rotate(sn_quat q, sn_vec3 v) {
    sn_vec3 axis = v3(q.x, q.y, q.z), t = v3_scale(v3_cross(axis, v), 2);
    return v3_add(v3_add_scaled(v, t, q.w), v3_cross(axis, t));
}

SN_INLINE sn_vec3 quat_unrotate(sn_quat q, sn_vec3 v) { return quat_rotate(quat_inverse(q), v); }

/* Columns. */
typedef struct {
    sn_vec3 x, y, z;
} sn_mat3;

SN_INLINE sn_mat3 mat3_from_quat(sn_quat q) {
    float x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
    float xx = x * q.x, yy = y * q.y, zz = z * q.z, xy = x * q.y, xz = x * q.z, yz = y * q.z;
    float xw = x * q.w, yw = y * q.w, zw = z * q.w;
    return (sn_mat3){{1 - yy - zz, xy + zw, xz - yw},
                     {xy - zw, 1 - xx - zz, yz + xw},
                     {xz + yw, yz - xw, 1 - xx - yy}};
}

SN_INLINE sn_vec3 mat3_apply(sn_mat3 m, sn_vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(m.x, v.x), m.y, v.y), m.z, v.z);
}

SN_INLINE sn_vec3 mat3_apply_transposed(sn_mat3 m, sn_vec3 v) {
    return v3(v3_dot(m.x, v), v3_dot(m.y, v), v3_dot(m.z, v));
}

SN_INLINE sn_frame frame_identity(void) { return (sn_frame){{0, 0, 0}, {0, 0, 0, 1}}; }
SN_INLINE sn_vec3 frame_apply(sn_frame f, sn_vec3 v) { return v3_add(f.p, quat_rotate(f.q, v)); }
SN_INLINE sn_vec3 frame_unapply(sn_frame f, sn_vec3 v) {
    return quat_unrotate(f.q, v3_sub(v, f.p));
}

/* Frame `b`, given on `a`, in the axes that `a` is given in. */
SN_INLINE sn_frame frame_mul(sn_frame a, sn_frame b) {
    return (sn_frame){frame_apply(a, b.p), quat_mul(a.q, b.q)};
}

/* Frame `b` as seen from `a`. */
SN_INLINE sn_frame frame_between(sn_frame a, sn_frame b) {
    return (sn_frame){frame_unapply(a, b.p), quat_mul(quat_inverse(a.q), b.q)};
}

SN_INLINE sn_pose pose_mul(sn_pose a, sn_frame b) {
    return (sn_pose){point_add(a.p, quat_rotate(a.q, b.p)), quat_mul(a.q, b.q)};
}

/* Pose `b` as seen from `a`. */
SN_INLINE sn_frame pose_between(sn_pose a, sn_pose b) {
    return (sn_frame){quat_unrotate(a.q, point_sub(b.p, a.p)), quat_mul(quat_inverse(a.q), b.q)};
}
