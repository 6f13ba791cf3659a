#include "host/algebra.h"

gd_transform scaled_after(const gd_transform *t, sn_vec3 scale) {
    const sn_vec3 *r = t->basis.rows;
    return (gd_transform){{{times(r[0], scale.x), times(r[1], scale.y), times(r[2], scale.z)}},
                          stretch(t->origin, scale)};
}

/* Each row of the table is the quaternion times four times one of its parts. The row with the
 * largest such part is the most exact. */
static sn_quat rotation_of(sn_vec3 x, sn_vec3 y, sn_vec3 z) {
    const float rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                              {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                              {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                              {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    const float *q = rows[best];
    float size = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return (sn_quat){q[0] / size, q[1] / size, q[2] / size, q[3] / size};
}

static float bounded_scale(float scale) { return clamp(scale, SN_MIN_SCALE, SN_MAX_SCALE); }

decomposition decompose(const gd_basis *basis) {
    const float most_shear = 1e-3f;
    float sign = determinant(basis) < 0 ? -1 : 1;
    gd_basis columns = transposed(basis);
    sn_vec3 a = times(columns.rows[0], sign), b = times(columns.rows[1], sign);
    sn_vec3 c = times(columns.rows[2], sign);
    /* An axis that is scaled to nothing takes its direction from the others. */
    sn_vec3 x = unit_or(a, unit_or(cross(b, c), (sn_vec3){1, 0, 0}));
    sn_vec3 any_z = sn_quat_rotate(sn_quat_from_axis(x), (sn_vec3){0, 0, 1});
    sn_vec3 y = cross(unit_or(cross(x, b), unit_or(add_scaled(c, x, -dot(c, x)), any_z)), x);
    y = unit_or(y, cross(any_z, x));
    sn_vec3 z = cross(x, y);
    sn_vec3 scale = {bounded_scale(dot(a, x)), bounded_scale(dot(b, y)), bounded_scale(dot(c, z))};
    return (decomposition){rotation_of(x, y, z), times(scale, sign),
                           fabsf(dot(b, x)) > most_shear * scale.y ||
                               fabsf(dot(c, x)) + fabsf(dot(c, y)) > most_shear * scale.z};
}

/* It is scaled first, so that the determinant of a tiny or huge inertia fits a float. */
gd_basis basis_inverse(const gd_basis *m) {
    float size = 0;
    for (int i = 0; i < 3; i++)
        size += fabsf(m->rows[i].x) + fabsf(m->rows[i].y) + fabsf(m->rows[i].z);
    gd_basis unit, cofactors;
    for (int i = 0; i < 3; i++) unit.rows[i] = times(m->rows[i], 1 / size);
    float factor = 1 / (determinant(&unit) * size);
    for (int i = 0; i < 3; i++)
        cofactors.rows[i] = times(cross(unit.rows[(i + 1) % 3], unit.rows[(i + 2) % 3]), factor);
    return transposed(&cofactors);
}

static void turn_pair(float *a, float *b, float cosine, float sine) {
    float turned = cosine * *a - sine * *b;
    *b = sine * *a + cosine * *b;
    *a = turned;
}

/* Jacobi's method: each turn clears one pair of entries off the diagonal. */
sn_vec3 principal_values(const gd_basis *symmetric, gd_basis *axes) {
    float m[3][3], v[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    memcpy(m, symmetric, sizeof m);
    for (int turn = 0; turn < 18; turn++) {
        int p = turn % 3, q = (p + 1) % 3;
        if (fabsf(m[p][q]) <= 1e-6f * (m[p][p] + m[q][q])) continue;
        float angle = 0.5f * atanf(2 * m[p][q] / (m[q][q] - m[p][p]));
        float cosine = cosf(angle), sine = sinf(angle);
        for (int i = 0; i < 3; i++) turn_pair(&m[i][p], &m[i][q], cosine, sine);
        for (int i = 0; i < 3; i++) turn_pair(&m[p][i], &m[q][i], cosine, sine);
        for (int i = 0; i < 3; i++) turn_pair(&v[i][p], &v[i][q], cosine, sine);
    }
    memcpy(axes, v, sizeof v);
    return (sn_vec3){m[0][0], m[1][1], m[2][2]};
}
