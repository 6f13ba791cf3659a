/* A world: the model, and what is derived from it to make steps and queries fast. A save needs the
 * model alone. */
#pragma once

#include "base/call.h"
#include "solver/solver.h"

typedef struct sn_broad_phase sn_broad_phase;
typedef struct sn_step_data sn_step_data;

struct sn_world {
    sn_model model;
    sn_errors errors;
    uint32_t simd, simd_in_use; /* as in the def, and resolved */
    void *user_context;
    sn_team_def threads; /* change it with sn_world_set_threads */

    sn_events events;
    sn_stats stats; /* of the last step; `memory` and the counts of objects are not kept here */

    sn_team *team;
    sn_solver *solver;
    sn_broad_phase *broad_phase;
    sn_step_data *step;
};

/* Makes what is derived, for a world that is all zero but for its settings and hooks. If memory
 * runs out, sn_world_free must still follow. Neither touches the model. */
bool sn_world_init(sn_world *world);
void sn_world_free(sn_world *world);

/* False, with nothing changed, if memory or threads run out. */
bool sn_world_set_threads(sn_world *world, sn_team_def threads);

/* One step of dt >= 0. False, with the bodies unmoved, if memory runs out. */
bool sn_world_advance(sn_world *world, float dt);

/* Edits ---------------------------------------------------------------------------------------- */

/* Makes room for this many body slots and shape slots in all. It comes before a body is created,
 * before a shape is created or changed, and before the model is replaced. The notices below then
 * cannot fail. Each wakes what it should of the bodies in contact. */
bool sn_world_reserve(sn_world *world, uint32_t bodies, uint32_t shapes);

/* After a body is created, or its pose, type, frozen flag or mass has changed. A change of
 * velocity or force needs no notice. */
void sn_world_body_changed(sn_world *world, uint32_t body);

/* Before a body's shapes and then the body are destroyed; its shapes need no notice of their own.
 */
void sn_world_body_removing(sn_world *world, uint32_t body);

/* After a shape is created or changed in any way, once its body's mass is up to date. */
void sn_world_shape_added(sn_world *world, uint32_t shape);
void sn_world_shape_changed(sn_world *world, uint32_t shape);

/* Before a shape is destroyed. If that moves the centre of mass, sn_world_body_changed follows. */
void sn_world_shape_removing(sn_world *world, uint32_t shape);

/* After a joint between two bodies is created or destroyed, or its collide or off flag changes. `a`
 * may be SN_NONE. */
void sn_world_joint_changed(sn_world *world, uint32_t a, uint32_t b);

/* After the whole model is replaced by a load or restore. Empties the events. */
void sn_world_rebuild(sn_world *world);

/* Sleep ---------------------------------------------------------------------------------------- */

/* Wakes a body's island at once, through joints, gears and contacts; for a body that is not
 * dynamic, the islands linked to it. model/wake.h leaves those in contact to the next step. */
void sn_world_wake(sn_world *world, uint32_t body);

/* Stops a dynamic body's island and puts it to sleep. */
void sn_world_put_to_sleep(sn_world *world, uint32_t body);

/* Queries -------------------------------------------------------------------------------------- */

/* What sn_body_contacts lists. */
size_t sn_world_list_contacts(const sn_world *world, uint32_t body, sn_contact *out,
                              size_t capacity);
