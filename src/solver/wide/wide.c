#include "solver/wide/wide.h"

#include "solver/wide/tile_memory.h"

/* Level 0 has the kinematic bodies to store, if nothing else. */
static bool is_in_use(const sn_wide *wide, uint32_t level) {
    const sn_tile *tile = &wide->tiles.list.data[level];
    return level == 0 || tile->first_copy > tile->first_dynamic || tile->contacts.count;
}

static bool make_scratch(sn_wide *wide, uint32_t workers) {
    size_t common = wide->worker_lines = 0;
    for (uint32_t index = 0; index < wide->tiles.list.count; index++) {
        if (sn_tile_is_common(index) && !is_in_use(wide, index)) continue;
        sn_tile_lines lines = sn_lines_of_tile(&wide->tiles, index, &wide->sweep);
        if (sn_tile_is_common(index))
            common = lines.rest > common ? lines.rest : common;
        else if (lines.joints + lines.rest > wide->worker_lines)
            wide->worker_lines = lines.joints + lines.rest;
    }
    size_t small = workers * wide->worker_lines;
    return sn_make_room(&wide->sweep.model->memory, &wide->scratch,
                        small > common ? small : common);
}

static bool open_common_tile(sn_wide *wide, uint32_t level, uint32_t workers) {
    sn_common_tile *common = &wide->common[level];
    sn_tile_lines lines = sn_lines_of_tile(&wide->tiles, level, &wide->sweep);
    if (!sn_make_room(&wide->sweep.model->memory, &common->joint_lines, lines.joints)) return false;
    common->sweep = wide->sweep;
    common->sweep.tick = &wide->ticks[level];
    common->sweep.kept = wide->islands.same_common_joints && lines.joints;
    sn_open_tile(&wide->tiles, level, common->joint_lines.data, wide->scratch.data, &common->sweep);
    return sn_prepare_waves(&common->waves, &common->sweep, lines.joints + lines.rest,
                            wide->tiles.list.data[level].bordered, workers);
}

bool sn_wide_prepare(sn_wide *wide, sn_plan *plan, const uint32_t *block_of,
                     const sn_indices *borders, sn_team *team) {
    const sn_sweep *sweep = &wide->sweep;
    uint32_t workers = sn_team_size(team);
    sn_island_input islands = {sweep,   plan->mechanisms.data, &wide->tiles.contacts, block_of,
                               workers, borders->count > 0};
    if (!sn_update_parts(&wide->parts, plan, sweep) ||
        !sn_pack_islands(&wide->islands, &sweep->model->memory, &islands))
        return false;
    sn_tile_input tiles = {sweep, &wide->parts, &wide->islands, borders,
                           wide->islands.same_common_joints};
    if (!sn_make_tiles(&wide->tiles, &tiles, team) || !make_scratch(wide, workers)) return false;
    for (uint32_t level = 0; level < SN_LEVELS; level++)
        if (is_in_use(wide, level) && !open_common_tile(wide, level, workers)) return false;
    return true;
}

static void set_fixed_entry(const sn_sweep *sweep) {
    sweep->velocities[SN_FIXED_ENTRY] = (sn_entry_velocity){0};
    sweep->places[SN_FIXED_ENTRY] = (sn_entry_place){.orientation = quat_identity()};
    if (!sweep->counts[SN_CONTACTS]) return;
    sweep->travels[SN_FIXED_ENTRY] = (sn_entry_travel){0};
    sweep->swings[SN_FIXED_ENTRY] = (sn_entry_swing){.swing = quat_identity()};
}

static void run_small_tiles(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const sn_wide *wide = context;
    sn_sweep sweep = wide->sweep;
    sweep.worker = worker;
    sn_line *lines = wide->scratch.data + worker * wide->worker_lines;
    for (uint32_t index = SN_LEVELS + begin; index < SN_LEVELS + end; index++) {
        sweep.tick = &wide->ticks[wide->tiles.list.data[index].level];
        uint32_t passes = sn_first_pass(sweep.tick, sweep.tick->count);
        size_t joint_lines = sn_lines_of_tile(&wide->tiles, index, &sweep).joints;
        sn_open_tile(&wide->tiles, index, lines, lines + joint_lines, &sweep);
        set_fixed_entry(&sweep);
        for (uint32_t i = 0; i < passes; i++) sn_sweep_alone(&sweep, sn_pass_at(sweep.tick, i));
    }
}

/* Level 0's common tile goes last, since it writes the kinematic bodies that the others read. */
void sn_wide_run(sn_wide *wide, sn_team *team, sn_border_hook *borders, void *context) {
    sn_team_for(team, wide->tiles.list.count - SN_LEVELS, 1, run_small_tiles, wide);
    for (uint32_t level = SN_LEVELS; level-- > 0;) {
        if (!is_in_use(wide, level)) continue;
        sn_common_tile *common = &wide->common[level];
        set_fixed_entry(&common->sweep);
        sn_run_waves(&common->waves, &common->sweep, team, borders, context);
    }
}

void sn_wide_free(sn_wide *wide, sn_memory *memory) {
    sn_parts_free(&wide->parts, memory);
    sn_islands_free(&wide->islands, memory);
    sn_tiles_free(&wide->tiles, memory);
    for (uint32_t level = 0; level < SN_LEVELS; level++) {
        sn_waves_free(&wide->common[level].waves, memory);
        SN_FREE_ARRAY(memory, wide->common[level].joint_lines);
    }
    SN_FREE_ARRAY(memory, wide->scratch);
}
