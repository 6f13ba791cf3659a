/* Solves the open islands again, as if nothing else in the world were awake. */
#include "base/sort.h"
#include "breaking/breaking.h"
#include "breaking/overloads.h"
#include "model/gears.h"
#include "model/joints.h"
#include "model/stale.h"
#include "solver/plan/policy.h"

static void switch_parts_off(const sn_breaking *breaking, sn_model *model) {
    for (uint32_t i = 0; i < breaking->parts.count; i++) {
        uint32_t part = breaking->parts.data[i];
        if (part >= SN_GEAR_PART)
            sn_gear_switch_off(model, part - SN_GEAR_PART);
        else
            sn_joint_switch_off(model, part);
    }
}

/* Fills in the bodies, and the contacts in the order of their pairs, which a save keeps. */
static bool list_open_islands(sn_breaking *breaking, sn_model *model) {
    const sn_checkpoint *checkpoint = &breaking->checkpoint;
    const sn_indices *contacts = &checkpoint->kept[SN_KEPT_CONTACTS].slots;
    sn_keys *order = &breaking->order;
    if (!sn_bits_cover(&model->memory, &breaking->bodies, model->bodies.slots.count) ||
        !SN_RESERVE(&model->memory, *order, contacts->count) ||
        !SN_RESERVE(&model->memory, breaking->contacts, contacts->count))
        return false;
    sn_bits_clear(&breaking->bodies);
    order->count = breaking->contacts.count = 0;
    for (uint32_t k = 0; k < checkpoint->islands.count; k++) {
        const sn_kept_island *island = &checkpoint->islands.data[k];
        if (!island->open) continue;
        SN_EACH_KEPT (i, island, SN_KEPT_BODIES)
            sn_bits_add(&breaking->bodies, checkpoint->kept[SN_KEPT_BODIES].slots.data[i]);
        SN_EACH_KEPT (i, island, SN_KEPT_CONTACTS)
            order->data[order->count++] = (uint64_t)checkpoint->pairs.data[i] << 32 | i;
    }
    sn_sort_keys(order->data, order->count);
    for (uint32_t i = 0; i < order->count; i++)
        breaking->contacts.data[breaking->contacts.count++] =
            contacts->data[(uint32_t)order->data[i]];
    return true;
}

/* These had no load when the step began, whatever an earlier round has left in them. */
static bool list_interim_contacts(sn_breaking *breaking, sn_model *model) {
    size_t most = (size_t)SN_MAX_MANIFOLDS * breaking->interim.pairs.count;
    if (!SN_RESERVE(&model->memory, breaking->contacts, breaking->contacts.count + most))
        return false;
    for (uint32_t i = 0; i < breaking->interim.pairs.count; i++) {
        const sn_pair_data *pair = &breaking->interim.pairs.data[i];
        if (!sn_is_moved(model, pair->bodies[0]) && !sn_is_moved(model, pair->bodies[1])) continue;
        SN_EACH_CONTACT (slot, model, pair) {
            sn_clear_contact_loads(&model->contacts.data[slot]);
            breaking->contacts.data[breaking->contacts.count++] = slot;
        }
    }
    return true;
}

static bool set_up(sn_breaking *breaking, sn_model *model) {
    if (!breaking->solver) breaking->solver = sn_solver_create(&model->memory);
    if (!breaking->solver || !list_open_islands(breaking, model)) return false;
    for (uint32_t i = 0; i < breaking->checkpoint.movers.count; i++)
        sn_bits_add(&breaking->bodies, breaking->checkpoint.movers.data[i].slot);
    return true;
}

uint64_t sn_setting_up_work(const sn_kept_island *island) {
    uint64_t records = 0;
    for (uint32_t kind = 0; kind < SN_KEPT_KINDS; kind++)
        records += island->end[kind] - island->begin[kind];
    return SN_SETTING_UP_WORK * records;
}

static void add_stats(sn_stats *stats, const sn_stats *again) {
    stats->work += again->work;
    stats->factorisations += again->factorisations;
    stats->linear_error = sn_max(again->linear_error, stats->linear_error);
    stats->angular_error = sn_max(again->angular_error, stats->angular_error);
    if (again->finest_substeps > stats->finest_substeps)
        stats->finest_substeps = again->finest_substeps;
}

/* The model's awake set is that of the open islands. The lumps come first, since they decide which
 * contacts there are. */
static bool prepare(sn_breaking *breaking, sn_model *model, sn_solver_input input) {
    if (!sn_solver_plan(breaking->solver, model, input.simd) ||
        !sn_make_parting_contacts(breaking) || !list_interim_contacts(breaking, model)) {
        /* Its plan is left half made, and must not be taken for a later step's. */
        sn_solver_destroy(breaking->solver, &model->memory);
        breaking->solver = NULL;
        return false;
    }
    input.contacts = breaking->contacts.data;
    input.contact_count = breaking->contacts.count;
    /* What a broken lump's pieces bear from the ground decides which welds go next, and a patch's
     * linear pressure is only an estimate of that. */
    sn_solver_keep_fixed_contacts(breaking->solver);
    sn_solver_swap_scratch(breaking->first, breaking->solver);
    if (sn_solver_prepare(breaking->solver, model, &input)) return true;
    sn_solver_swap_scratch(breaking->first, breaking->solver);
    return false;
}

static bool solve(sn_breaking *breaking, sn_model *model, sn_solver_input input, sn_stats *stats) {
    sn_bits awake = model->awake;
    float steady_tick = model->steady_tick;
    model->awake = breaking->bodies;
    model->steady_tick = breaking->checkpoint.steady_tick;
    model->replan = true;
    bool prepared = prepare(breaking, model, input);
    if (prepared) {
        sn_stats again = {0};
        sn_commit_rewind(&breaking->checkpoint);
        sn_solver_run(breaking->solver, model, &again);
        sn_solver_swap_scratch(breaking->first, breaking->solver);
        add_stats(stats, &again);
        for (uint32_t i = 0; i < breaking->checkpoint.islands.count; i++)
            if (breaking->checkpoint.islands.data[i].open)
                again.work += sn_setting_up_work(&breaking->checkpoint.islands.data[i]);
        breaking->solves++;
        breaking->work += breaking->last_work = again.work;
    }
    model->awake = awake;
    model->steady_tick = steady_tick;
    model->replan = false;
    /* The world's solver keeps warm starts and treatments that are now out of date. */
    SN_EACH_BIT (body, &breaking->bodies) {
        if (sn_body_is_dynamic(&model->bodies.data[body])) sn_mark_body_stale(model, body);
    }
    return prepared;
}

bool sn_solve_again(sn_breaking *breaking, const sn_solver_input *input, sn_stats *stats) {
    sn_checkpoint *checkpoint = &breaking->checkpoint;
    sn_model *model = checkpoint->model;
    sn_rewind(checkpoint);
    switch_parts_off(breaking, model);
    bool solved = set_up(breaking, model) && solve(breaking, model, *input, stats);
    if (solved)
        sn_advance_movers(checkpoint, &breaking->bodies);
    else
        sn_undo_rewind(checkpoint);
    return solved;
}
