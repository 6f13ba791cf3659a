/* A body's mass, from its shapes or as given, and the principal frame that follows from it. */
#pragma once

#include "model/model.h"

void sn_mass_tensor(const sn_mass *mass, double tensor[3][3]);

/* Brings the mass, the principal frame and the reach up to date. The body's points keep their
 * places and velocities. */
void sn_body_update_mass(sn_model *model, uint32_t body);

/* The mass in use, in the body's axes. */
sn_mass sn_body_mass(const sn_body_data *body);
