/* Between the ways of giving a joint's rotation as three angles. */
#pragma once

#include "host/algebra.h"

/* Beside the library's SN_SWING_ modes: a turn about Z * Y * X, as a 6DOF joint's equilibrium is.
 */
enum { EULER_ZYX = 100 };

/* `to` must be one of the library's modes. */
sn_vec3 convert_angles(sn_vec3 angles, uint32_t from, uint32_t to);
