/* Moves the awake bodies through one step. Results depend on the model and the contacts alone: the
 * solver holds nothing that a save would need. */
#pragma once

#include "model/model.h"
#include "solver/plan/input.h"

typedef struct sn_solver sn_solver;

sn_solver *sn_solver_create(sn_memory *memory);
void sn_solver_destroy(sn_solver *solver, sn_memory *memory);

/* Exchanges the memory that lasts only from a prepare to the end of its run. Two solvers that take
 * turns then need it only once, and find it in the cache. */
void sn_solver_swap_scratch(sn_solver *a, sn_solver *b);

/* Finds the mechanisms and lumps of the awake bodies. A caller that wants them before the contacts
 * are known calls this, and again after anything wakes. False if memory runs out. */
bool sn_solver_plan(sn_solver *solver, sn_model *model, uint32_t simd);

/* By body slot, as far as it goes: a number that the bodies which move as one share, or SN_NONE. It
 * is as of the last plan, and stays at this address. */
const sn_indices *sn_solver_lumps(const sn_solver *solver);

/* Plans the step, if that was not done, and makes every allocation. False if memory runs out; the
 * model is as it was. */
bool sn_solver_prepare(sn_solver *solver, sn_model *model, const sn_solver_input *input);

/* Cannot fail. Writes each awake body's state and pose and clears its force and torque; writes the
 * solver results of joints, drives, gears and contacts, and the solver's fields of `stats`, which
 * start at zero. */
void sn_solver_run(sn_solver *solver, sn_model *model, sn_stats *stats);

/* The awake joints that have a finite break threshold, in slot order, as of the last prepare. */
const sn_indices *sn_solver_breakable_joints(const sn_solver *solver);

/* From now on, contacts with fixed bodies form no patches. */
void sn_solver_keep_fixed_contacts(sn_solver *solver);
