/* Trigonometry from + - * / and sqrt alone, so that it gives the same bits everywhere. */
#pragma once

#include "math/rotation.h"

void sn_sin_cos(double angle, double *sine, double *cosine);
double sn_atan2(double y, double x);

sn_quat sn_rotation_to_quat(sn_vec3 rotation);
sn_vec3 sn_rotation_of_quat(sn_quat q); /* the shortest */

/* Angles are (twist, swing_y, swing_z), with rotation = swing * twist. */
sn_quat sn_angles_to_quat(sn_vec3 angles);
sn_vec3 sn_angles_of_quat(sn_quat q);
double sn_twist_of_quat(sn_quat q); /* within half a turn */
