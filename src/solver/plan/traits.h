/* What a mechanism's make-up says about its cost and its errors, whatever it is doing. */
#pragma once

#include "solver/plan/plan.h"

/* SN_SOLVER_WIDE or SN_SOLVER_DIRECT if the user has said so, else SN_SOLVER_AUTO. */
uint32_t sn_forced_path(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism);

/* Sets its mass, work, strictness and ringing, and its joints' yields. It has its pattern. */
void sn_find_traits(sn_plan *plan, const sn_model *model, sn_mechanism *mechanism);

/* Sets `exacting` and `posed`, which drives change without making the plan stale.
 *
 * No level would do for an exacting mechanism, since its error is not that of any one row.
 * Sequential impulses hold a running motor or a gear only against the two bodies next to it. And
 * where a tree hangs too heavy for its joints, their errors add up along its one load path.
 *
 * A posed mechanism is held in its shape by motors. On the wide path those give under load as locks
 * do, so its error can be predicted. */
void sn_find_exactness(const sn_plan *plan, const sn_model *model, sn_mechanism *mechanism);

/* Whether no part of it moves at SN_HIDING_SPEED, so that a change of its stiffness would show. */
bool sn_is_still(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism);

/* The sums over a joint's moving bodies of 1 / m, of 1 / I, and of r / I for the radius of gyration
 * r. I is the largest moment. */
typedef struct {
    float linear, angular, levered;
} sn_inverse_masses;

sn_inverse_masses sn_inverse_masses_of(const sn_model *model, const sn_joint_data *joint);
