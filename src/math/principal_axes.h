#pragma once

#include "math/rotation.h"

/* A symmetric tensor's principal moments, and the rotation from their axes to the tensor's. A
 * diagonal tensor gives exactly the identity. */
void sn_principal_axes(const double tensor[3][3], double moments[3], sn_quat *axes);
