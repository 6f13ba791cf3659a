#include "solver/solver.h"

#include "base/clock.h"
#include "simd/support.h"
#include "solver/choice.h"
#include "solver/readout.h"
#include "solver/wide/sweep.h"

struct sn_solver {
    sn_plan plan;
    sn_sweep sweep;
    sn_indices block_of;
    sn_tick tick;
    sn_solver_input input;
    bool planned; /* the plan is whole and still fits the model */
    SN_ARRAY(sn_tally) tallies;
};

sn_solver *sn_solver_create(sn_memory *memory) {
    sn_solver *solver = sn_allocate(memory, sizeof *solver);
    if (solver) memset(solver, 0, sizeof *solver);
    return solver;
}

void sn_solver_destroy(sn_solver *solver, sn_memory *memory) {
    if (!solver) return;
    sn_plan_free(&solver->plan, memory);
    sn_sweep_free(&solver->sweep, memory);
    SN_FREE_ARRAY(memory, solver->tallies);
    SN_FREE_ARRAY(memory, solver->block_of);
    sn_release(memory, solver, sizeof *solver);
}

uint32_t sn_solver_resolve_simd(uint32_t simd) {
    if ((simd == SN_SIMD_BEST || simd == SN_SIMD_AVX2) && sn_cpu_has_avx2()) return SN_SIMD_AVX2;
#ifdef SN_BASELINE
    if (simd == SN_SIMD_BEST || simd == SN_BASELINE) return SN_BASELINE;
#endif
    return simd == SN_SIMD_BEST || simd == SN_SIMD_PORTABLE ? SN_SIMD_PORTABLE : SN_SIMD_BEST;
}

static const sn_wide_kernels *wide_kernels_for(uint32_t simd) {
#ifdef SN_HAS_AVX2
    if (simd == SN_SIMD_AVX2) return sn_wide_avx2();
#endif
#ifdef SN_BASELINE
    if (simd == SN_BASELINE) return sn_wide_baseline();
#endif
    (void)simd;
    return sn_wide_portable();
}

bool sn_solver_prepare(sn_solver *solver, sn_model *model, const sn_solver_input *input) {
    sn_sweep *sweep = &solver->sweep;
    solver->planned &= !model->replan && input->simd == solver->input.simd;
    solver->input = *input;
    solver->tick = sn_tick_of(model, input->dt);
    if (!SN_RESERVE(&model->memory, solver->tallies, sn_team_size(input->team))) return false;
    sweep->kernels = wide_kernels_for(input->simd);
    sweep->model = model;
    sweep->plan = &solver->plan;
    sweep->tick = &solver->tick;
    sweep->tallies = solver->tallies.data;
    if (!solver->planned) {
        sweep->replanned = true;
        uint32_t path = model->settings.solver;
        model->settings.solver = SN_SOLVER_WIDE;
        bool made = sn_make_plan(&solver->plan, model);
        model->settings.solver = path;
        if (!made || !sn_sweep_plan(sweep, &model->memory) ||
            !SN_RESERVE(&model->memory, solver->block_of, model->bodies.slots.count + 1))
            return false;
        memset(solver->block_of.data, 0xff, model->bodies.slots.count * sizeof(uint32_t));
        sweep->block_of = solver->block_of.data;
        solver->planned = true;
    }
    if (!SN_RESERVE(&model->memory, sweep->contacts.input, input->contact_count)) return false;
    for (uint32_t i = 0; i < input->contact_count; i++) {
        const uint32_t *bodies = model->contacts.data[input->contacts[i]].bodies;
        sweep->contacts.input.data[i] =
            (sn_constraint){input->contacts[i],
                            {sn_sweep_entry(sweep, bodies[0]), sn_sweep_entry(sweep, bodies[1])},
                            0};
    }
    sweep->contacts.input.count = input->contact_count;
    return sn_sweep_prepare(sweep, &model->memory, 0);
}

void sn_solver_run(sn_solver *solver, sn_model *model, sn_stats *stats) {
    sn_sweep *sweep = &solver->sweep;
    sn_team *team = solver->input.team;
    double start = sn_clock();
    if (sweep->replanned) sn_adopt_plan(&solver->plan, model);
    memset(solver->tallies.data, 0, sn_team_size(team) * sizeof(sn_tally));
    sn_sweep_load(sweep, team);
    for (uint32_t i = 0; i < solver->tick.count; i++) {
        sn_sweep_push(sweep, team);
        sn_sweep_pass(sweep, team, SN_WARM_START);
        sn_sweep_pass(sweep, team, SN_SOLVE);
        sn_sweep_move(sweep, team);
        sn_sweep_pass(sweep, team, SN_RELAX);
    }
    sn_sweep_store(sweep, team);
    for (uint32_t i = 0; i < solver->plan.carried.count; i++)
        sn_joint_follow_twist(model, &model->joints.data[solver->plan.carried.data[i]],
                              solver->input.dt);
    model->steady_tick = solver->tick.steady;
    model->replan = sweep->replanned = false;
    stats->wide_joints = solver->plan.wide_joints.count;
    stats->linear_error = solver->tallies.data[0].linear_error;
    stats->angular_error = solver->tallies.data[0].angular_error;
    stats->wide_time = (float)(sn_clock() - start);
}

const sn_indices *sn_solver_breakable_joints(const sn_solver *solver) {
    return &solver->plan.breakable;
}
