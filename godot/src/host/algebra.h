/* Godot's vectors and transforms, and their conversion to the library's poses. A Vector3 has the
 * layout of an sn_vec3. */
#pragma once

#include <math.h>
#include <sinew/sinew.h>
#include <stdbool.h>
#include <string.h>

#define PI 3.14159265358979323846f

typedef struct {
    sn_vec3 rows[3];
} gd_basis;

typedef struct {
    gd_basis basis;
    sn_vec3 origin;
} gd_transform;

#define ZERO ((sn_vec3){0, 0, 0})
#define IDENTITY_BASIS ((gd_basis){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})
#define SAME_BITS(a, b) (memcmp(&(a), &(b), sizeof(a)) == 0)

static inline float clamp(float x, float lower, float upper) {
    return x < lower ? lower : x > upper ? upper : x;
}

static inline sn_vec3 add(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sn_vec3 subtract(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sn_vec3 times(sn_vec3 a, float s) { return (sn_vec3){a.x * s, a.y * s, a.z * s}; }
static inline sn_vec3 add_scaled(sn_vec3 a, sn_vec3 b, float s) { return add(a, times(b, s)); }
static inline float dot(sn_vec3 a, sn_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float length(sn_vec3 a) { return sqrtf(dot(a, a)); }
static inline bool is_zero(sn_vec3 a) { return a.x == 0 && a.y == 0 && a.z == 0; }

static inline sn_vec3 stretch(sn_vec3 a, sn_vec3 scale) {
    return (sn_vec3){a.x * scale.x, a.y * scale.y, a.z * scale.z};
}

static inline sn_vec3 cross(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline sn_vec3 unit_or(sn_vec3 a, sn_vec3 otherwise) {
    float size = length(a);
    return size > 1e-18f ? times(a, 1 / size) : otherwise;
}

/* False for a NaN too. */
static inline bool is_within(sn_vec3 a, float bound) {
    return fabsf(a.x) <= bound && fabsf(a.y) <= bound && fabsf(a.z) <= bound;
}

/* Zeroes the parts whose bits are set. */
static inline sn_vec3 without_axes(sn_vec3 a, uint32_t axes) {
    return (sn_vec3){axes & 1 ? 0 : a.x, axes & 2 ? 0 : a.y, axes & 4 ? 0 : a.z};
}

static inline sn_point to_point(sn_vec3 a) { return (sn_point){a.x, a.y, a.z}; }
static inline sn_vec3 to_vector(sn_point p) {
    return (sn_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static inline sn_point moved(sn_point p, sn_vec3 by) {
    return (sn_point){p.x + by.x, p.y + by.y, p.z + by.z};
}

static inline sn_vec3 offset_between(sn_point from, sn_point to) {
    return to_vector((sn_point){to.x - from.x, to.y - from.y, to.z - from.z});
}

static inline sn_vec3 basis_apply(const gd_basis *m, sn_vec3 v) {
    return (sn_vec3){dot(m->rows[0], v), dot(m->rows[1], v), dot(m->rows[2], v)};
}

static inline sn_vec3 transform_apply(const gd_transform *t, sn_vec3 v) {
    return add(basis_apply(&t->basis, v), t->origin);
}

static inline gd_basis transposed(const gd_basis *m) {
    const sn_vec3 *r = m->rows;
    return (gd_basis){
        {{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
}

/* The product a b^T. */
static inline gd_basis times_transposed(const gd_basis *a, const gd_basis *b) {
    return (gd_basis){
        {basis_apply(b, a->rows[0]), basis_apply(b, a->rows[1]), basis_apply(b, a->rows[2])}};
}

static inline float determinant(const gd_basis *m) {
    return dot(m->rows[0], cross(m->rows[1], m->rows[2]));
}

static inline gd_basis basis_of(sn_quat q) {
    float x = q.x, y = q.y, z = q.z, w = q.w;
    return (gd_basis){{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
                       {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
                       {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}}};
}

static inline gd_transform transform_of(const sn_pose *pose, sn_vec3 scale) {
    gd_transform t = {basis_of(pose->q), to_vector(pose->p)};
    for (int i = 0; i < 3; i++) t.basis.rows[i] = stretch(t.basis.rows[i], scale);
    return t;
}

/* The transform t, and then a scale along the outer axes. */
gd_transform scaled_after(const gd_transform *t, sn_vec3 scale);

/* A basis as rotation * scale. As in Godot, a mirror makes all three parts of the scale negative.
 */
typedef struct {
    sn_quat rotation;
    sn_vec3 scale; /* within the library's limits, so never zero */
    bool sheared;  /* the two together are not the whole of it */
} decomposition;

decomposition decompose(const gd_basis *basis);

gd_basis basis_inverse(const gd_basis *m);

/* The eigenvalues of a symmetric matrix, whose eigenvectors become the columns of `axes`. A
 * diagonal matrix keeps its order. */
sn_vec3 principal_values(const gd_basis *symmetric, gd_basis *axes);
