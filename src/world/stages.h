/* The stages of a step other than the broad phase and the solver, in their order. */
#pragma once

#include "world/step_data.h"

/* Turns targets into velocities. A kinematic body that moves then wakes all that it is linked to,
 * and one that does not leaves the awake set. */
void sn_drive_kinematic_bodies(sn_world *world, float dt);

/* Brings the active pairs' contacts up to date, and lists those for the solver. False if memory
 * runs out. It tests no pair twice in a step, so it can be run again. */
bool sn_update_contacts(sn_world *world);

/* Wakes the islands that those contacts have reached. True if there were any. */
bool sn_wake_touched_islands(sn_world *world);

/* Makes room for all the events that the step can have. */
bool sn_reserve_events(sn_world *world);

/* Puts the kinematic bodies that have targets exactly on them. */
void sn_reach_targets(sn_world *world);

/* Looks over each body that has moved: its boxes, the safety net, its time at rest, its event.
 * True if islands should be tried for sleep. */
bool sn_review_bodies(sn_world *world, float dt);

/* Puts a body back if it has run into a fixed shape since the start of `motion`. Threads may do
 * this for different bodies at once. */
void sn_catch_tunnelling(sn_world *world, uint32_t body, const sn_motion *motion);

void sn_break_overloaded(sn_world *world);

/* Finds the contacts and overlaps that have begun and ended. */
void sn_report_pairs(sn_world *world);

/* Stops the kinematic bodies that had targets. */
void sn_clear_targets(sn_world *world);

/* A body's readiness to sleep. */
enum { SN_RESTLESS, SN_RESTED, SN_NEWLY_RESTED };

/* An island is tried when one of its bodies has newly rested, and all are tried now and then in
 * case what held them awake has gone. */
static inline bool sn_is_time_to_retry_sleep(const sn_model *model) {
    return model->steps % 16 == 0;
}

void sn_sleep_rested_islands(sn_world *world);
