/* The public rotation and frame helpers. */
#include "base/float_mode.h"
#include "math/angles.h"

/* Evaluates `expression` in the default floating-point mode. A compiler may move arithmetic on
 * local values across a call, so the inputs are read from volatile copies after the mode is set and
 * the result is stored to one before it is put back. */
#define RETURN_GUARDED(type, expression)                                                           \
    sn_float_mode host;                                                                            \
    sn_float_mode_enter(&host);                                                                    \
    volatile type result = expression;                                                             \
    sn_float_mode_leave(&host);                                                                    \
    return result

sn_quat sn_quat_mul(sn_quat a, sn_quat b) {
    volatile sn_quat second = a, first = b;
    RETURN_GUARDED(sn_quat, quat_mul(second, first));
}

sn_quat sn_quat_inverse(sn_quat q) { return quat_inverse(q); }

sn_vec3 sn_quat_rotate(sn_quat q, sn_vec3 v) {
    volatile sn_quat rotation = q;
    volatile sn_vec3 vector = v;
    RETURN_GUARDED(sn_vec3, quat_rotate(rotation, vector));
}

static sn_quat shortest_from_x(sn_vec3 axis) {
    double x = axis.x, y = axis.y, z = axis.z, across = sqrt(y * y + z * z), sine, cosine;
    if (across == 0) return x < 0 ? (sn_quat){0, 0, 1, 0} : quat_identity();
    sn_sin_cos(sn_atan2(across, x) / 2, &sine, &cosine);
    return (sn_quat){0, (float)(-z / across * sine), (float)(y / across * sine), (float)cosine};
}

sn_quat sn_quat_from_axis(sn_vec3 axis) {
    volatile sn_vec3 input = axis;
    RETURN_GUARDED(sn_quat, shortest_from_x(input));
}

sn_quat sn_quat_from_rotation(sn_vec3 rotation) {
    volatile sn_vec3 input = rotation;
    RETURN_GUARDED(sn_quat, sn_rotation_to_quat(input));
}

sn_vec3 sn_quat_to_rotation(sn_quat q) {
    volatile sn_quat input = q;
    RETURN_GUARDED(sn_vec3, sn_rotation_of_quat(input));
}

sn_quat sn_quat_from_angles(sn_vec3 angles) {
    volatile sn_vec3 input = angles;
    RETURN_GUARDED(sn_quat, sn_angles_to_quat(input));
}

sn_vec3 sn_quat_to_angles(sn_quat q) {
    volatile sn_quat input = q;
    RETURN_GUARDED(sn_vec3, sn_angles_of_quat(input));
}

sn_pose sn_pose_from_frame(sn_pose pose, sn_frame frame) {
    volatile sn_pose body = pose;
    volatile sn_frame local = frame;
    RETURN_GUARDED(sn_pose, pose_mul(body, local));
}

sn_frame sn_pose_to_frame(sn_pose pose, sn_pose at) {
    volatile sn_pose body = pose, place = at;
    RETURN_GUARDED(sn_frame, pose_between(body, place));
}
