#include "solver/solver.h"

#include "base/clock.h"
#include "simd/support.h"
#include "solver/direct/batches.h"
#include "solver/lumps/lumps.h"
#include "solver/patches/patches.h"
#include "solver/plan/choice.h"
#include "solver/plan/traits.h"
#include "solver/readout.h"
#include "solver/report.h"
#include "solver/wide/wide.h"

struct sn_solver {
    sn_plan plan;
    sn_lumps lumps;
    sn_patches patches;
    sn_survey survey;
    sn_choice choice;
    sn_wide wide;
    sn_direct direct;
    sn_tick ticks[SN_LEVELS];
    sn_solver_input input;
    double direct_time;
    bool planned; /* no step has failed or been left half way since the plan was made afresh */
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
    sn_lumps_free(&solver->lumps, memory);
    sn_patches_free(&solver->patches, memory);
    sn_survey_free(&solver->survey, memory);
    sn_choice_free(&solver->choice, memory);
    sn_wide_free(&solver->wide, memory);
    SN_FREE_ARRAY(memory, solver->tallies);
    sn_direct_free(&solver->direct, memory);
    sn_release(memory, solver, sizeof *solver);
}

static void swap_lines(sn_lines *a, sn_lines *b) {
    sn_lines held = *a;
    *a = *b;
    *b = held;
}

void sn_solver_swap_scratch(sn_solver *a, sn_solver *b) {
    swap_lines(&a->wide.scratch, &b->wide.scratch);
    swap_lines(&a->direct.memory, &b->direct.memory);
}

typedef struct {
    const sn_wide_kernels *wide;
    const sn_direct_kernels *direct, *chain;
} kernel_set;

static kernel_set kernels_for(uint32_t simd) {
    (void)simd;
#ifdef SN_HAS_AVX512
    if (simd == SN_SIMD_AVX512)
        return (kernel_set){sn_wide_avx512(), sn_direct_avx512(), sn_chain_avx512()};
#endif
#ifdef SN_HAS_AVX2
    if (simd == SN_SIMD_AVX2)
        return (kernel_set){sn_wide_avx2(), sn_direct_avx2(), sn_chain_avx2()};
#endif
#ifdef SN_BASELINE
    if (simd == SN_BASELINE)
        return (kernel_set){sn_wide_baseline(), sn_direct_baseline(), sn_chain_baseline()};
#endif
    return (kernel_set){sn_wide_portable(), sn_direct_portable(), sn_chain_portable()};
}

bool sn_solver_plan(sn_solver *solver, sn_model *model, uint32_t simd) {
    sn_plan *plan = &solver->plan;
    bool afresh = !solver->planned || model->replan || simd != solver->input.simd;
    solver->planned = false;
    solver->input.simd = simd;
    if (!sn_open_plan(plan, model, afresh)) return false;
    sn_watch_lumps(&solver->lumps, plan, model);
    solver->planned = !plan->revised || (sn_find_mechanisms(plan, model) &&
                                         sn_form_lumps(&solver->lumps, plan, model));
    return solver->planned;
}

const sn_indices *sn_solver_lumps(const sn_solver *solver) { return &solver->lumps.lump_of; }

static bool close_plan(sn_solver *solver, sn_model *model) {
    sn_plan *plan = &solver->plan;
    if (!sn_close_plan(plan, model) ||
        (plan->revised && !(sn_survey_plan(&solver->survey, plan, model) &&
                            sn_find_compounds(&solver->patches, plan, model))))
        return false;
    for (uint32_t i = 0; model->drives_changed && i < plan->mechanisms.count; i++)
        sn_find_exactness(plan, model, &plan->mechanisms.data[i]);
    return true;
}

/* Gives each island its treatment. */
static bool choose(sn_solver *solver, sn_model *model) {
    sn_plan *plan = &solver->plan;
    sn_survey *survey = &solver->survey;
    sn_tick *world = &solver->ticks[0];
    *world = sn_tick_of(model, solver->input.dt);
    if (!sn_survey_step(survey, plan, model, &solver->input, world) ||
        !sn_choose_treatments(&solver->choice, survey, plan, model))
        return false;
    world->bounces = survey->bounces;
    world->controlled = survey->controlled;
    for (uint32_t level = 1; level < SN_LEVELS; level++)
        solver->ticks[level] = sn_tick_at_level(world, level);
    return true;
}

/* With the lumps' stand-ins in the model. */
static bool lay_out(sn_solver *solver, sn_model *model, kernel_set kernels) {
    sn_solver_input *input = &solver->input;
    sn_direct *direct = &solver->direct;
    sn_blocks *blocks = &direct->blocks;
    if (!close_plan(solver, model) ||
        !sn_gather_patches(&solver->patches, model,
                           solver->lumps.list.count ? &solver->lumps.lump_of : NULL, input))
        return false;
    solver->wide.sweep = (sn_sweep){.kernels = kernels.wide,
                                    .model = model,
                                    .plan = &solver->plan,
                                    .survey = &solver->survey,
                                    .tick = solver->ticks,
                                    .tallies = solver->tallies.data};
    solver->wide.ticks = direct->ticks = solver->ticks;
    direct->sweep = &solver->wide.sweep;
    direct->contacts = input->contacts;
    return choose(solver, model) &&
           sn_blocks_gather(blocks, &solver->survey, &solver->plan, model, input->contacts) &&
           sn_blocks_hand_out(blocks, &solver->survey, &solver->plan, model, input->contacts,
                              &solver->wide.tiles.contacts) &&
           sn_direct_prepare(direct, kernels.direct, kernels.chain, sn_team_size(input->team)) &&
           sn_wide_prepare(&solver->wide, &solver->plan, blocks->block_of.data,
                           &blocks->border_bodies, input->team);
}

bool sn_solver_prepare(sn_solver *solver, sn_model *model, const sn_solver_input *input) {
    if (!(solver->planned && solver->plan.open) && !sn_solver_plan(solver, model, input->simd))
        return false;
    solver->planned = false;
    solver->input = *input;
    if (!SN_RESERVE(&model->memory, solver->tallies, sn_team_size(input->team)) ||
        !sn_gather_lumps(&solver->lumps, model, &solver->input))
        return false;
    sn_swap_stand_ins(&solver->lumps, model);
    bool ready = lay_out(solver, model, kernels_for(input->simd));
    sn_swap_stand_ins(&solver->lumps, model);
    return ready;
}

static void run_bordered(void *context, const sn_sweep *sweep, sn_action action) {
    sn_solver *solver = context;
    uint32_t level = (uint32_t)(sweep->tick - solver->ticks);
    if (!sn_direct_is_bordered(&solver->direct, level)) return;
    double start = sn_clock();
    solver->direct.sweep = sweep;
    sn_direct_run_bordered(&solver->direct, solver->input.team, level, action);
    solver->direct_time += sn_clock() - start;
}

static void report(const sn_solver *solver, const sn_model *model, sn_stats *stats) {
    const sn_blocks *blocks = &solver->direct.blocks;
    sn_report_treatments(&solver->survey, &solver->plan, model, blocks->block_of.data,
                         solver->ticks, stats);
    stats->islands_over_budget = solver->choice.over_budget;
    stats->direct_blocks = blocks->blocks.count;
    for (uint32_t worker = 0; worker < sn_team_size(solver->input.team); worker++) {
        const sn_tally *tally = &solver->tallies.data[worker];
        stats->linear_error = sn_max(tally->linear_error, stats->linear_error);
        stats->angular_error = sn_max(tally->angular_error, stats->angular_error);
        stats->factorisations += tally->factorisations;
    }
}

void sn_solver_run(sn_solver *solver, sn_model *model, sn_stats *stats) {
    sn_plan *plan = &solver->plan;
    sn_team *team = solver->input.team;
    sn_adopt_plan(plan, model);
    sn_begin_lumps(&solver->lumps, model);
    sn_survey_record(&solver->survey, plan, model);
    memset(solver->tallies.data, 0, sn_team_size(team) * sizeof(sn_tally));

    double start = sn_clock();
    sn_direct_run_free_standing(&solver->direct, team);
    solver->direct_time = sn_clock() - start;
    sn_wide_run(&solver->wide, team, run_bordered, solver);
    SN_EACH_BIT (slot, &plan->carried) {
        sn_joint_follow_twist(model, &model->joints.data[slot], solver->input.dt);
    }
    sn_spread_patches(&solver->patches, model, stats);
    sn_finish_lumps(&solver->lumps, model, &solver->input, solver->ticks, stats);
    report(solver, model, stats);

    model->steady_tick = solver->ticks[0].steady;
    solver->planned = true;
    stats->direct_time = (float)solver->direct_time;
    stats->wide_time = (float)(sn_clock() - start - solver->direct_time);
}

const sn_indices *sn_solver_breakable_joints(const sn_solver *solver) {
    return &solver->plan.breakable;
}

void sn_solver_keep_fixed_contacts(sn_solver *solver) { solver->patches.moving_only = true; }
