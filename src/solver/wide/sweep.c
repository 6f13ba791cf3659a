#include "solver/wide/sweep.h"

/* Constraints or bodies in the smallest chunk worth handing to another thread. */
enum { GRAIN = 96 };

static bool colour_joints(sn_sweep *sweep, sn_memory *memory) {
    const sn_plan *plan = sweep->plan;
    uint32_t count = plan->wide_joints.count, kind = 0;
    if (!SN_RESERVE(memory, sweep->joints.input, count)) return false;
    const uint64_t *keys = plan->wide_joints.data;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)(keys[i] % SN_SLOT_RANGE);
        const uint32_t *bodies = sweep->model->joints.data[slot].bodies;
        kind += i > 0 && keys[i] / SN_SLOT_RANGE != keys[i - 1] / SN_SLOT_RANGE;
        sweep->joints.input.data[i] = (sn_constraint){
            slot, {sn_sweep_entry(sweep, bodies[0]), sn_sweep_entry(sweep, bodies[1])}, kind};
    }
    sweep->joints.input.count = count;
    return sn_colour(&sweep->joints, memory, sweep->fixed_entry, sweep->kernels->lanes,
                     sweep->workers);
}

bool sn_sweep_plan(sn_sweep *sweep, sn_memory *memory) {
    const sn_wide_kernels *kernels = sweep->kernels;
    sweep->body_bundles = (sweep->plan->entries.count + kernels->lanes - 1) / kernels->lanes;
    sweep->fixed_entry = sweep->body_bundles * kernels->lanes;
    if (!colour_joints(sweep, memory) ||
        !SN_RESERVE(memory, sweep->joint_lines, sweep->joints.bundles.count))
        return false;
    size_t lines = 0;
    for (uint32_t i = 0; i < sweep->joints.bundles.count; i++) {
        sn_joint_layout layout;
        sn_joint_lay_out(
            sweep->plan->kinds
                .data[sweep->joints.sorted.data[sweep->joints.bundles.data[i].first].slot],
            &layout);
        sweep->joint_lines.data[i] = (uint32_t)lines;
        lines += sn_lines_for(kernels->joint_bytes(&layout));
    }
    return SN_RESERVE(memory, sweep->joint_memory, lines) &&
           SN_RESERVE(memory, sweep->body_memory,
                      sn_lines_for(sweep->body_bundles * kernels->body_bytes)) &&
           SN_RESERVE(memory, sweep->gear_memory,
                      sn_lines_for(sweep->plan->wide_gears.count * sn_wide_gear_bytes()));
}

bool sn_sweep_prepare(sn_sweep *sweep, sn_memory *memory, uint32_t border_count) {
    uint32_t entries = sweep->fixed_entry + 1 + border_count;
    sweep->contacts.graded = true;
    if (!SN_RESERVE(memory, sweep->velocities, entries) ||
        !SN_RESERVE(memory, sweep->places, entries) || !SN_RESERVE(memory, sweep->turns, entries) ||
        !SN_RESERVE(memory, sweep->centers, entries) ||
        !sn_colour(&sweep->contacts, memory, entries, sweep->kernels->lanes, sweep->workers))
        return false;
    sweep->velocities.data[sweep->fixed_entry] = (sn_entry_velocity){0};
    sweep->places.data[sweep->fixed_entry] = (sn_entry_place){.orientation = quat_identity()};
    sweep->turns.data[sweep->fixed_entry] = (sn_entry_turn){0};
    return SN_RESERVE(memory, sweep->contact_memory,
                      sn_lines_for(sweep->contacts.bundles.count * sweep->kernels->contact_bytes));
}

void sn_sweep_free(sn_sweep *sweep, sn_memory *memory) {
    SN_FREE_ARRAY(memory, sweep->velocities);
    SN_FREE_ARRAY(memory, sweep->places);
    SN_FREE_ARRAY(memory, sweep->turns);
    SN_FREE_ARRAY(memory, sweep->centers);
    sn_colouring_free(&sweep->joints, memory);
    sn_colouring_free(&sweep->contacts, memory);
    SN_FREE_ARRAY(memory, sweep->joint_lines);
    SN_FREE_ARRAY(memory, sweep->body_memory);
    SN_FREE_ARRAY(memory, sweep->joint_memory);
    SN_FREE_ARRAY(memory, sweep->contact_memory);
    SN_FREE_ARRAY(memory, sweep->gear_memory);
}

static void share(sn_sweep *sweep, sn_team *team, uint32_t first, uint32_t end, sn_loop *loop) {
    if (first == end) return;
    sweep->first = first;
    sn_team_for(team, end - first, GRAIN / sweep->kernels->lanes, loop, sweep);
}

static void in_order(sn_sweep *sweep, uint32_t first, uint32_t end, sn_loop *loop) {
    sweep->first = first;
    if (first < end) loop(sweep, 0, end - first, 0);
}

/* Greedy colouring leaves no colour empty before a used one. */
static void by_colour(sn_sweep *sweep, sn_team *team, const sn_colouring *colouring,
                      sn_loop *loop) {
    uint32_t first = 0;
    for (uint32_t colour = 0; colour < SN_COLOURS && first < colouring->ends[colour]; colour++) {
        share(sweep, team, first, colouring->ends[colour], loop);
        first = colouring->ends[colour];
    }
    in_order(sweep, first, colouring->ends[SN_COLOURS], loop);
}

static sn_loop *loop_of(const sn_constraint_loops *loops, sn_pass pass) {
    return pass == SN_WARM_START ? loops->warm_start
           : pass == SN_SOLVE    ? loops->solve
                                 : loops->relax;
}

void sn_sweep_load(sn_sweep *sweep, sn_team *team) {
    share(sweep, team, 0, sweep->body_bundles, sweep->kernels->load_bodies);
    share(sweep, team, 0, sweep->joints.bundles.count, sweep->kernels->joints.load);
    share(sweep, team, 0, sweep->contacts.bundles.count, sweep->kernels->contacts.load);
    in_order(sweep, 0, sweep->plan->wide_gears.count, sn_wide_gear_loops()->load);
}

void sn_sweep_push(sn_sweep *sweep, sn_team *team) {
    share(sweep, team, 0, sweep->body_bundles, sweep->kernels->push_bodies);
}

void sn_sweep_pass(sn_sweep *sweep, sn_team *team, sn_pass pass) {
    by_colour(sweep, team, &sweep->joints, loop_of(&sweep->kernels->joints, pass));
    in_order(sweep, 0, sweep->plan->wide_gears.count, loop_of(sn_wide_gear_loops(), pass));
    by_colour(sweep, team, &sweep->contacts, loop_of(&sweep->kernels->contacts, pass));
}

void sn_sweep_move(sn_sweep *sweep, sn_team *team) {
    share(sweep, team, 0, sweep->body_bundles, sweep->kernels->move_bodies);
}

void sn_sweep_store(sn_sweep *sweep, sn_team *team) {
    share(sweep, team, 0, sweep->contacts.bundles.count, sweep->kernels->contacts.store);
    share(sweep, team, 0, sweep->joints.bundles.count, sweep->kernels->joints.store);
    in_order(sweep, 0, sweep->plan->wide_gears.count, sn_wide_gear_loops()->store);
    share(sweep, team, 0, sweep->body_bundles, sweep->kernels->store_bodies);
}
