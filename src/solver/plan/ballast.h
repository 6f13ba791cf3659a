/* A damper to the ground, such as a fluid's drag, can be far too strong for a light body to move
 * against in a substep. A wide joint or contact on that body would still be given the stiffness of
 * its mass. It would give way, and take the damper's load for its own whenever it was solved first.
 * So on the wide path such a body has at least the mass and inertia that its dampers have over a
 * substep. That delays its answer to them by a substep, and changes no steady motion. */
#pragma once

#include "model/model.h"

/* Damping rates that hold on every axis, in N s/m and N m s/rad. */
typedef struct {
    float linear, angular;
} sn_ballast;

/* Zero unless the body has another joint too, or touches something. */
sn_ballast sn_ballast_of(const sn_model *model, uint32_t body);

/* Whether a joint is a spring or damper, of a given stiffness, to what forces do not move. */
bool sn_is_tether(const sn_model *model, const sn_joint_data *joint);
