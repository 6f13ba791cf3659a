#include "math/principal_axes.h"

#include <string.h>

/* Products of inertia this small beside their moments are rounding errors of the shapes' frames. */
#define NEGLIGIBLE_PRODUCT 1e-9

static void rotate_pair(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

/* One Jacobi rotation about `axis`, which clears the product of the other two. The axes are kept
 * as a quaternion, so they stay right-handed. */
static bool clear_product(double m[3][3], double q[4], int axis) {
    int i = (axis + 1) % 3, j = (axis + 2) % 3;
    if (fabs(m[i][j]) <= NEGLIGIBLE_PRODUCT * (fabs(m[i][i]) + fabs(m[j][j]))) return false;
    double cotangent = (m[j][j] - m[i][i]) / (2 * m[i][j]); /* of twice the angle */
    double tangent = (cotangent < 0 ? -1 : 1) / (fabs(cotangent) + sqrt(1 + cotangent * cotangent));
    double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    for (int k = 0; k < 3; k++) rotate_pair(&m[k][i], &m[k][j], cosine, sine);
    for (int k = 0; k < 3; k++) rotate_pair(&m[i][k], &m[j][k], cosine, sine);
    double half_cosine = sqrt((1 + cosine) / 2), half_sine = sine / (2 * half_cosine);
    rotate_pair(&q[i], &q[j], half_cosine, half_sine);
    rotate_pair(&q[axis], &q[3], half_cosine, half_sine);
    return true;
}

void sn_principal_axes(const double tensor[3][3], double moments[3], sn_quat *axes) {
    double m[3][3], q[4] = {0, 0, 0, 1};
    memcpy(m, tensor, sizeof m);
    bool turned = true;
    for (int sweep = 0; sweep < 16 && turned; sweep++) {
        turned = false;
        for (int axis = 0; axis < 3; axis++) turned |= clear_product(m, q, axis);
    }
    for (int i = 0; i < 3; i++) moments[i] = m[i][i];
    *axes = (sn_quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]};
}
