/* Joints and gears measured at the bodies' present poses. */
#pragma once

#include "model/model.h"

void sn_joint_read(const sn_model *model, const sn_joint_data *joint, sn_joint_state *state);

/* The sum of weight * coordinate; a rope counts with its paid-out length. Store it as the gear's
 * phase to mesh at the present pose. */
double sn_gear_sum(const sn_model *model, const sn_gear_data *gear);

/* Counts the turns of a joint that the step of `dt` moved but did not solve. */
void sn_joint_follow_twist(const sn_model *model, sn_joint_data *joint, float dt);
