/* The rounds of a step in which something breaks. */
#include "breaking/breaking.h"

#include "breaking/overloads.h"

/* Each round costs one more solve of the islands that are still breaking. The first breaks only the
 * worst part, since that may relieve all the others. The later ones break all whose overload is at
 * least these shares of the worst, so that a wall of welds gives way in as few. When the budget
 * is short, the last round comes at once. */
static const double LATER_ROUNDS[] = {0.5, 0.125, 0};
enum { ROUNDS = 1 + SN_COUNT(LATER_ROUNDS) };

void sn_breaking_init(sn_breaking *breaking, sn_narrow_phase *narrow) {
    *breaking = (sn_breaking){.narrow = narrow, .checkpoint.model = narrow->model};
}

void sn_breaking_free(sn_breaking *breaking) {
    sn_memory *memory = &breaking->narrow->model->memory;
    sn_checkpoint_free(&breaking->checkpoint);
    sn_solver_destroy(breaking->solver, memory);
    sn_interim_free(&breaking->interim, memory);
    SN_FREE_ARRAY(memory, breaking->gears);
    SN_FREE_ARRAY(memory, breaking->parts);
    SN_FREE_ARRAY(memory, breaking->last_lumps);
    SN_FREE_ARRAY(memory, breaking->bodies);
    SN_FREE_ARRAY(memory, breaking->order);
    SN_FREE_ARRAY(memory, breaking->contacts);
}

static bool list_gears(sn_indices *gears, sn_model *model) {
    gears->count = 0;
    for (uint32_t slot = 0; slot < model->gears.slots.count; slot++) {
        const sn_gear_data *gear = &model->gears.data[slot];
        if (!sn_slot_is_live(&model->gears.slots, slot) || gear->flags & SN_GEAR_OFF ||
            gear->break_torque == INFINITY || sn_moved_by_gear(model, gear) == SN_NONE)
            continue;
        if (!SN_RESERVE(&model->memory, *gears, (size_t)gears->count + 1)) return false;
        gears->data[gears->count++] = slot;
    }
    return true;
}

bool sn_prepare_breaking(sn_breaking *breaking, const sn_indices *joints) {
    sn_checkpoint *checkpoint = &breaking->checkpoint;
    sn_model *model = checkpoint->model;
    breaking->joints = joints;
    checkpoint->islands.count = 0;
    if (!list_gears(&breaking->gears, model)) return false;
    if (!joints->count && !breaking->gears.count) return true;
    return sn_gather_islands(checkpoint, joints, &breaking->gears) &&
           sn_take_checkpoint(checkpoint) &&
           SN_RESERVE(&model->memory, breaking->parts,
                      2 * (size_t)joints->count + breaking->gears.count);
}

static void close_island(sn_checkpoint *checkpoint, sn_kept_island *island) {
    if (island->open && island->mixed) sn_finish_mixing(checkpoint, island);
    island->open = false;
}

/* Lists what breaks next in the island and counts its solution up to then, or else closes it. */
static void judge(sn_breaking *breaking, sn_kept_island *island, uint32_t round) {
    sn_checkpoint *checkpoint = &breaking->checkpoint;
    if (!island->mixed && !sn_island_is_overloaded(checkpoint, island)) {
        close_island(checkpoint, island);
        return;
    }
    sn_begin_mixing(checkpoint, island);
    sn_verdict verdict = sn_weigh_island(checkpoint, island);
    if (verdict.worst == 0 || round == ROUNDS) {
        sn_scale_counted(checkpoint, island, sn_relief_factor(checkpoint, island));
        verdict = sn_weigh_island(checkpoint, island);
    }
    if (verdict.worst == 0 || round == ROUNDS) {
        close_island(checkpoint, island);
        return;
    }
    if (round == 0) {
        breaking->parts.data[breaking->parts.count++] = verdict.part;
    } else {
        double share = LATER_ROUNDS[round - 1];
        sn_list_overloaded(checkpoint, island, share > 0 ? share * verdict.worst : 0,
                           &breaking->parts);
    }
    sn_count_solution(checkpoint, island, verdict.share);
}

/* This is all that most steps need, and it goes through memory in order. */
static bool is_anything_overloaded(const sn_breaking *breaking, const sn_model *model) {
    for (uint32_t i = 0; i < breaking->joints->count; i++)
        if (sn_joint_is_overloaded(&model->joints.data[breaking->joints->data[i]])) return true;
    for (uint32_t i = 0; i < breaking->gears.count; i++)
        if (sn_gear_is_overloaded(&model->gears.data[breaking->gears.data[i]])) return true;
    return false;
}

/* The overloaded islands' part of the step's work, going by their contacts. */
static uint64_t first_work(const sn_checkpoint *checkpoint, uint32_t contacts, uint64_t work) {
    uint64_t own = 0, setting_up = 0;
    for (uint32_t i = 0; i < checkpoint->islands.count; i++) {
        const sn_kept_island *island = &checkpoint->islands.data[i];
        if (!sn_island_is_overloaded(checkpoint, island)) continue;
        own += island->end[SN_KEPT_CONTACTS] - island->begin[SN_KEPT_CONTACTS];
        setting_up += sn_setting_up_work(island);
    }
    return setting_up + (own < contacts ? work * own / contacts : own ? work : 0);
}

/* Whether two more solves like the last would take them all past the world's budget. */
static bool is_short_of_budget(const sn_breaking *breaking) {
    return (double)(breaking->work + 2 * breaking->last_work) >
           breaking->checkpoint.model->settings.budget;
}

bool sn_solve_breaks(sn_breaking *breaking, sn_solver *first, const sn_solver_input *input,
                     sn_stats *stats) {
    sn_checkpoint *checkpoint = &breaking->checkpoint;
    sn_kept_island *islands = checkpoint->islands.data;
    sn_unwind_loads(checkpoint->model, breaking->joints, input->dt);
    if (!is_anything_overloaded(breaking, checkpoint->model)) return false;
    uint32_t round = 0;
    breaking->first = first;
    breaking->solves = 0;
    breaking->work = breaking->last_work =
        first_work(checkpoint, input->contact_count, stats->work);
    do {
        if (round < ROUNDS && is_short_of_budget(breaking)) round = ROUNDS - 1;
        breaking->parts.count = 0;
        for (uint32_t i = 0; i < checkpoint->islands.count; i++)
            if (islands[i].open) judge(breaking, &islands[i], round);
        round++;
    } while (breaking->parts.count && sn_solve_again(breaking, input, stats));
    for (uint32_t i = 0; i < checkpoint->islands.count; i++) close_island(checkpoint, &islands[i]);
    sn_drop_interim_contacts(&breaking->interim, checkpoint->model);
    return true;
}
