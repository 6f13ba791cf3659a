/* Joints and gears break on their mean load over a step, which a spike in one substep hardly moves,
 * and pass on no more than their thresholds in that step.
 *
 * This is event-to-event loading. The solution in which everything holds counts for the share of
 * the step at which the first part reaches its threshold. That part is switched off and its island
 * is solved again from the start of the step. The new solution counts until the next part reaches
 * its threshold, and so on. Velocities and reported loads are the mix of the solutions by their
 * shares. Poses and warm starts are the last solution's, in which the joints that are left are
 * closed and the contacts hold. */
#pragma once

#include "breaking/checkpoint.h"
#include "narrow_phase/interim.h"
#include "solver/solver.h"

typedef struct {
    sn_narrow_phase *narrow;

    /* What may break in this step, in slot order. All of it was on when the step began. */
    const sn_indices *joints;
    sn_indices gears;

    sn_checkpoint checkpoint;
    sn_indices parts; /* that break in this round: see SN_GEAR_PART */

    /* For solving again. The solver is made at the first break, and leaves the world's plan be. */
    sn_solver *solver;
    sn_solver *first; /* the world's, which lends it scratch memory */
    sn_interim interim;
    uint32_t solves;          /* further ones, so far in this step */
    uint64_t work, last_work; /* of them and the first, and of the last */
    sn_indices last_lumps;    /* by body slot: the lumps of the last solution */
    sn_bits bodies;
    sn_keys order;
    sn_indices contacts;
} sn_breaking;

void sn_breaking_init(sn_breaking *breaking, sn_narrow_phase *narrow);
void sn_breaking_free(sn_breaking *breaking);

/* Comes just before the solver runs. `joints` are the awake ones that have a threshold. False if
 * memory runs out. */
bool sn_prepare_breaking(sn_breaking *breaking, const sn_indices *joints);

/* Comes just after the solver `first` has run, with the same input, and adds to its statistics.
 * Returns whether anything was overloaded. Parts may be left on and overloaded: if the rounds or
 * the memory run out, the last solution stands. */
bool sn_solve_breaks(sn_breaking *breaking, sn_solver *first, const sn_solver_input *input,
                     sn_stats *stats);

/* Within this folder --------------------------------------------------------------------------- */

/* The work of rewinding an island, planning it, laying it out and mixing it. */
uint64_t sn_setting_up_work(const sn_kept_island *island);

/* Switches `parts` off and solves the open islands again. False, with the last solution in place,
 * if memory runs out. */
bool sn_solve_again(sn_breaking *breaking, const sn_solver_input *input, sn_stats *stats);

/* Comes when that solve has been planned. False if memory runs out. */
bool sn_make_parting_contacts(sn_breaking *breaking);
