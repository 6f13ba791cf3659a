/* Which path a mechanism should take.
 *
 * Direct is the rule. The exception is a supple mechanism, such as a limp ragdoll: it is mostly
 * limits and contacts, which make direct dear, and lightly loaded, which makes wide good enough. */
#pragma once

#include "solver/plan/plan.h"
#include "solver/plan/tick.h"

/* SN_SOLVER_WIDE or SN_SOLVER_DIRECT if the user has said so, else SN_SOLVER_AUTO. */
uint32_t sn_forced_path(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism);

bool sn_is_supple(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism);

/* Whether a watched mechanism is strained or driven, and so needs the direct path after all. */
bool sn_is_pressed(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism);

sn_yield sn_yield_of(const sn_model *model, const sn_joint_data *joint);

/* After a step, updates which of a watched mechanism's joints count as strained. Returns whether
 * that changed. */
bool sn_watch_strain(const sn_plan *plan, sn_model *model, const sn_mechanism *mechanism,
                     const sn_tick *tick);
