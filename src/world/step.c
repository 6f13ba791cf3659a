/* A step from start to end. Every allocation that it cannot do without comes before the solver
 * runs, and all that is done until then gives the same result when it is done again, so a step that
 * fails can be retried. */
#include "base/clock.h"

#include "model/stale.h"
#include "narrow_phase/held_overlaps.h"
#include "validate/validate.h"
#include "world/stages.h"

/* Over less time than this, correcting a rounding error in a position would take a real kick. */
#define SHORTEST_STEP 1e-5f

typedef struct {
    sn_world *world;
    float dt;
    sn_stats stats;
    double lap_start;
    bool done;
} step_run;

static void lap(step_run *run, float *time) {
    double now = sn_clock();
    *time += (float)(now - run->lap_start);
    run->lap_start = now;
}

/* A contact may wake an island, whose bodies then need their own boxes and contacts. */
static bool find_contacts(step_run *run) {
    sn_world *world = run->world;
    world->broad.lump_of = sn_solver_lumps(world->solver);
    do {
        if (!sn_solver_plan(world->solver, &world->model, world->simd_in_use)) return false;
        lap(run, &run->stats.plan_time);
        sn_track_awake_bodies(&world->broad);
        sn_predict_motion(&world->broad, run->dt);
        if (!sn_find_pairs(&world->broad)) return false;
        lap(run, &run->stats.broad_phase_time);
        if (!sn_update_contacts(&world->narrow) || !sn_foresee_blows(&world->blows, run->dt))
            return false;
        lap(run, &run->stats.narrow_phase_time);
    } while (sn_wake_touched_islands(&world->narrow));
    sn_drop_held_overlaps(&world->model, &world->narrow.contacts);
    return true;
}

static void take_step(void *context) {
    step_run *run = context;
    sn_world *world = run->world;
    sn_model *model = &world->model;
    const sn_indices *contacts = &world->narrow.contacts;

    world->broad.team = world->team;
    world->broad.kernels = sn_broad_kernels_for(world->simd_in_use);
    world->narrow.kernels = sn_narrow_kernels_for(world->simd_in_use);
    sn_settle_compounds(world);
    sn_drive_kinematic_bodies(world, run->dt);
    if (!find_contacts(run)) return;
    sn_solver_input input = {run->dt, world->simd_in_use, world->team, contacts->data,
                             contacts->count};
    if (!sn_solver_prepare(world->solver, model, &input) ||
        !sn_prepare_breaking(&world->breaking, sn_solver_breakable_joints(world->solver)) ||
        !sn_reserve_events(world))
        return;
    lap(run, &run->stats.plan_time);

    run->stats.awake_bodies = world->broad.awake.count;
    run->stats.contacts = contacts->count;
    sn_solver_run(world->solver, model, &run->stats);
    sn_forget_edits(model);
    run->lap_start = sn_clock();

    bool overloaded = sn_solve_breaks(&world->breaking, world->solver, &input, &run->stats);
    sn_reach_targets(world);
    bool some_may_sleep = sn_finalise_bodies(world, run->dt);
    sn_report_pairs(world);
    sn_report_breaks(world, overloaded);
    if (some_may_sleep) {
        sn_sleep_rested_islands(&world->sleep, &world->broad.awake);
        sn_report_sleepers(world);
    }
    sn_clear_targets(world);
    model->steps++;
    model->banked_time = 0;
    lap(run, &run->stats.finish_time);
    run->done = true;
}

bool sn_world_advance(sn_world *world, float dt) {
    world->events = (sn_events){0};
    if (dt == 0) return true;
    step_run run = {.world = world, .dt = world->model.banked_time + dt, .lap_start = sn_clock()};
    if (run.dt < SHORTEST_STEP) {
        world->model.banked_time = run.dt;
        return true;
    }
    sn_team_run(world->team, take_step, &run);
    SN_VALIDATE_ALL(&world->broad);
    if (run.done) world->stats = run.stats;
    return run.done;
}
