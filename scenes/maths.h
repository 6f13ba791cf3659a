/* Double-precision vectors and rotations for laying scenes out and measuring them. They share no
 * code with the library, so a figure cannot inherit one of its mistakes. Only the angle functions
 * use libm's trigonometry: measure with them, never build or steer. */
#pragma once

#include <math.h>
#include <sinew/sinew.h>

#define PI 3.14159265358979323846
#define DEGREE (PI / 180)
#define MM 1e-3
#define PERCENT 1e-2
#define GRAVITY 9.81

typedef sn_point dvec;

typedef struct {
    double x, y, z, w;
} dquat;

typedef struct {
    dvec p;
    dquat q;
} dpose;

static inline dvec dv(double x, double y, double z) { return (dvec){x, y, z}; }
static inline dvec dv_from(sn_vec3 v) { return dv(v.x, v.y, v.z); }
static inline sn_vec3 dv_narrow(dvec v) { return (sn_vec3){(float)v.x, (float)v.y, (float)v.z}; }
static inline dvec dv_add(dvec a, dvec b) { return dv(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline dvec dv_sub(dvec a, dvec b) { return dv(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline dvec dv_scale(dvec v, double s) { return dv(v.x * s, v.y * s, v.z * s); }
static inline dvec dv_step(dvec from, dvec v, double s) { return dv_add(from, dv_scale(v, s)); }
static inline double dv_dot(dvec a, dvec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double dv_length(dvec v) { return sqrt(dv_dot(v, v)); }
static inline double dv_distance(dvec a, dvec b) { return dv_length(dv_sub(a, b)); }
static inline dvec dv_unit(dvec v) { return dv_scale(v, 1 / dv_length(v)); }

static inline dvec dv_cross(dvec a, dvec b) {
    return dv(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double dv_angle(dvec a, dvec b) {
    return atan2(dv_length(dv_cross(a, b)), dv_dot(a, b));
}

static inline dquat dq_identity(void) { return (dquat){0, 0, 0, 1}; }
static inline dquat dq_inverse(dquat q) { return (dquat){-q.x, -q.y, -q.z, q.w}; }

static inline dquat dq_from(sn_quat q) {
    double x = q.x, y = q.y, z = q.z, w = q.w, length = sqrt(x * x + y * y + z * z + w * w);
    return (dquat){x / length, y / length, z / length, w / length};
}

static inline sn_quat dq_narrow(dquat q) {
    return (sn_quat){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

static inline dquat dq_mul(dquat a, dquat b) {
    dvec u = dv(a.x, a.y, a.z), v = dv(b.x, b.y, b.z);
    dvec r = dv_step(dv_step(dv_cross(u, v), v, a.w), u, b.w);
    return (dquat){r.x, r.y, r.z, a.w * b.w - dv_dot(u, v)};
}

static inline dvec dq_rotate(dquat q, dvec v) {
    dvec u = dv(q.x, q.y, q.z), t = dv_scale(dv_cross(u, v), 2);
    return dv_add(dv_step(v, t, q.w), dv_cross(u, t));
}

/* The rotation about a vector by its length. Like dq_along and unit_circle, it borrows the
 * library's trigonometry, which gives the same bits everywhere. */
static inline dquat dq_about(dvec rotation) {
    return dq_from(sn_quat_from_rotation(dv_narrow(rotation)));
}

/* The shortest rotation that takes X to `axis`. */
static inline dquat dq_along(dvec axis) { return dq_from(sn_quat_from_axis(dv_narrow(axis))); }

/* (cos, sin, 0). */
static inline dvec unit_circle(double angle) {
    return dq_rotate(dq_about(dv(0, 0, angle - 2 * PI * floor(angle / (2 * PI)))), dv(1, 0, 0));
}

static inline double wave(double t, double hertz) { return unit_circle(2 * PI * hertz * t).y; }

/* The angle of the rotation from a to b. */
static inline double dq_angle(dquat a, dquat b) {
    dquat q = dq_mul(dq_inverse(a), b);
    return 2 * atan2(dv_length(dv(q.x, q.y, q.z)), fabs(q.w));
}

/* (twist, swing_y, swing_z) of q = swing * twist, the twist within half a turn. */
static inline dvec dq_angles(dquat q) {
    dvec d = dq_rotate(q, dv(1, 0, 0));
    double sine = hypot(d.y, d.z), scale = sine > 0 ? atan2(sine, d.x) / sine : 0;
    return dv(remainder(2 * atan2(q.x, q.w), 2 * PI), -d.z * scale, d.y * scale);
}

static inline dpose dp_at(double x, double y, double z) {
    return (dpose){dv(x, y, z), dq_identity()};
}

/* At `p`, with its X along `axis`: the frame of a hinge, a slider or a rod. */
static inline dpose dp_along(dvec p, dvec axis) { return (dpose){p, dq_along(axis)}; }
static inline dvec dp_point(dpose a, dvec local) { return dv_add(a.p, dq_rotate(a.q, local)); }
static inline dpose dp_mul(dpose a, dpose b) { return (dpose){dp_point(a, b.p), dq_mul(a.q, b.q)}; }

/* b as seen from a. */
static inline dpose dp_relative(dpose a, dpose b) {
    dquat back = dq_inverse(a.q);
    return (dpose){dq_rotate(back, dv_sub(b.p, a.p)), dq_mul(back, b.q)};
}
