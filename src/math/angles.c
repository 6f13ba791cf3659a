#include "math/angles.h"

#include "math/precise.h"

void sn_sin_cos(double angle, double *sine, double *cosine) {
    double quarters = floor(angle * (2 / SN_PI) + 0.5);
    /* pi / 2 in two parts, the first short enough to multiply exactly. */
    double x = (angle - quarters * 1.5707963267341256) - quarters * 6.077100506506192e-11;
    if (!(fabs(x) < 1)) x = 0; /* so large an angle has no phase left */
    double s = 1, c = 1, xx = x * x;
    for (int n = 16; n > 0; n -= 2) {
        s = 1 - s * (xx * (1.0 / (n * (n + 1))));
        c = 1 - c * (xx * (1.0 / (n * (n - 1))));
    }
    s *= x;
    double quadrant = quarters - 4 * floor(quarters / 4);
    bool odd = quadrant == 1 || quadrant == 3;
    *sine = (quadrant >= 2 ? -1 : 1) * (odd ? c : s);
    *cosine = (quadrant == 1 || quadrant == 2 ? -1 : 1) * (odd ? s : c);
}

double sn_atan2(double y, double x) {
    double rise = fabs(y), run = fabs(x);
    if (rise == 0 && run == 0) return 0;
    double t = rise > run ? run / rise : rise / run;
    /* Halving the angle twice leaves t under 0.2, where the series is short. */
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    double sum = 0;
    for (int n = 21; n > 0; n -= 2) sum = 1.0 / n - t * t * sum;
    double angle = 4 * t * sum;
    if (rise > run) angle = SN_PI / 2 - angle;
    if (x < 0) angle = SN_PI - angle;
    return y < 0 ? -angle : angle;
}

sn_quat sn_rotation_to_quat(sn_vec3 rotation) {
    double angle = d3_length(d3_from(rotation)), sine, cosine;
    if (angle == 0) return quat_identity();
    sn_sin_cos(angle / 2, &sine, &cosine);
    double scale = sine / angle;
    return (sn_quat){(float)(rotation.x * scale), (float)(rotation.y * scale),
                     (float)(rotation.z * scale), (float)cosine};
}

sn_vec3 sn_rotation_of_quat(sn_quat q) {
    double sine = d3_length(d3(q.x, q.y, q.z));
    if (sine == 0) return v3_zero();
    double scale = (q.w < 0 ? -2 : 2) * sn_atan2(sine, fabsf(q.w)) / sine;
    return v3((float)(q.x * scale), (float)(q.y * scale), (float)(q.z * scale));
}

sn_quat sn_angles_to_quat(sn_vec3 angles) {
    return quat_mul(sn_rotation_to_quat(v3(0, angles.y, angles.z)),
                    sn_rotation_to_quat(v3(angles.x, 0, 0)));
}

double sn_twist_of_quat(sn_quat q) { return 2 * sn_atan2(q.w < 0 ? -q.x : q.x, fabsf(q.w)); }

sn_vec3 sn_angles_of_quat(sn_quat q) {
    float twist = (float)sn_twist_of_quat(q);
    sn_vec3 swing = sn_rotation_of_quat(quat_mul(q, sn_rotation_to_quat(v3(-twist, 0, 0))));
    return v3(twist, swing.y, swing.z);
}
