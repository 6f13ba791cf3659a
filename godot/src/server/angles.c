#include "server/angles.h"

static sn_quat rotation_of(sn_vec3 angles, uint32_t mode) {
    sn_quat x = sn_quat_from_rotation((sn_vec3){angles.x, 0, 0});
    sn_quat y = sn_quat_from_rotation((sn_vec3){0, angles.y, 0});
    sn_quat z = sn_quat_from_rotation((sn_vec3){0, 0, angles.z});
    if (mode == EULER_ZYX) return sn_quat_mul(z, sn_quat_mul(y, x));
    if (mode == SN_SWING_CARDAN) return sn_quat_mul(y, sn_quat_mul(x, z));
    if (mode == SN_SWING_ELLIPSE) return sn_quat_from_angles(angles);
    sn_vec3 swing = unit_or((sn_vec3){y.w * z.w, y.y * z.w, y.w * z.z}, (sn_vec3){0, 1, 0});
    return sn_quat_mul((sn_quat){0, swing.y, swing.z, swing.x}, x);
}

static sn_vec3 angles_of(sn_quat q, uint32_t mode) {
    gd_basis m = basis_of(q);
    const sn_vec3 *r = m.rows;
    if (mode == SN_SWING_ELLIPSE) return sn_quat_to_angles(q);
    if (mode == SN_SWING_CARDAN)
        return (sn_vec3){asinf(clamp(-r[1].z, -1, 1)), atan2f(r[0].z, r[2].z),
                         atan2f(r[1].x, r[1].y)};
    return (sn_vec3){sn_quat_to_angles(q).x, 2 * atan2f(-r[2].x, 1 + r[0].x),
                     2 * atan2f(r[1].x, 1 + r[0].x)};
}

/* All modes agree on a turn about one axis. The ellipse and the pyramid have the same twist, whose
 * whole turns are kept. */
sn_vec3 convert_angles(sn_vec3 angles, uint32_t from, uint32_t to) {
    if (from == to || (angles.x != 0) + (angles.y != 0) + (angles.z != 0) < 2) return angles;
    sn_vec3 converted = angles_of(rotation_of(angles, from), to);
    if (from <= SN_SWING_PYRAMID && to <= SN_SWING_PYRAMID) converted.x = angles.x;
    return converted;
}
