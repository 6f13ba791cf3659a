#include "solver/wide/tile_memory.h"

enum { VELOCITIES, PLACES, TRAVELS, SWINGS, CENTERS, BODY_LANES, CONTACT_LANES, GEAR_LANES, AREAS };

static size_t lines_of_list(const sn_tile_list *list, const sn_bundle *bundles, uint32_t index) {
    return list->bundle_count ? bundles[list->first + index + list->bundle_count].line : 0;
}

/* Where each area starts, and where the last ends. */
static void find_areas(const sn_tiles *tiles, uint32_t index, const sn_sweep *sweep,
                       size_t starts[AREAS + 1]) {
    const sn_tile *tile = &tiles->list.data[index];
    size_t entries = tile->entry_count;
    const size_t lines[AREAS] = {
        sn_lines_for(entries * sizeof(sn_entry_velocity)),
        sn_lines_for(entries * sizeof(sn_entry_place)),
        sn_lines_for(tile->contacts.count ? entries * sizeof(sn_entry_travel) : 0),
        sn_lines_for(tile->contacts.count ? entries * sizeof(sn_entry_swing) : 0),
        sn_lines_for(entries * sizeof(sn_point)),
        sn_lines_for((tile->first_border - 1) / sweep->kernels->lanes * sweep->kernels->body_bytes),
        lines_of_list(&tile->contacts, tiles->contact_bundles.data, index),
        sn_lines_for(tile->gears.count * sn_wide_gear_bytes())};
    starts[0] = 0;
    for (int area = 0; area < AREAS; area++) starts[area + 1] = starts[area] + lines[area];
}

sn_tile_lines sn_lines_of_tile(const sn_tiles *tiles, uint32_t index, const sn_sweep *sweep) {
    size_t starts[AREAS + 1];
    find_areas(tiles, index, sweep, starts);
    return (sn_tile_lines){
        lines_of_list(&tiles->list.data[index].joints, tiles->joint_bundles.data, index),
        starts[AREAS]};
}

void sn_open_tile(const sn_tiles *tiles, uint32_t index, sn_line *joint_lines, sn_line *lines,
                  sn_sweep *sweep) {
    const sn_tile *tile = &tiles->list.data[index];
    size_t starts[AREAS + 1];
    find_areas(tiles, index, sweep, starts);
    sweep->counts[SN_BODIES] = (tile->first_border - 1) / sweep->kernels->lanes;
    sweep->counts[SN_JOINTS] = tile->joints.bundle_count;
    sweep->counts[SN_CONTACTS] = tile->contacts.bundle_count;
    sweep->counts[SN_GEARS] = tile->gears.count;
    sweep->easing = tile->easing || tile->bordered;
    sweep->slots = tiles->slots.data + tile->first_entry;
    sweep->first_stored = index == 0 ? SN_FIXED_ENTRY + 1 : tile->first_dynamic;
    sweep->first_dynamic = tile->first_dynamic;
    sweep->first_copy = tile->first_copy;
    sweep->first_border = tile->first_border;
    sweep->velocities = (sn_entry_velocity *)(lines + starts[VELOCITIES]);
    sweep->places = (sn_entry_place *)(lines + starts[PLACES]);
    sweep->travels = (sn_entry_travel *)(lines + starts[TRAVELS]);
    sweep->swings = (sn_entry_swing *)(lines + starts[SWINGS]);
    sweep->centers = (sn_point *)(lines + starts[CENTERS]);
    sweep->body_lines = lines + starts[BODY_LANES];
    sweep->gear_lines = lines + starts[GEAR_LANES];
    if (tile->gears.count) {
        sweep->gears = tiles->gears.data + tile->gears.first;
        sweep->gear_ends = tiles->gear_ends.data + (size_t)tile->gears.first * SN_GEAR_ENDS;
    }
    if (tile->joints.count)
        sweep->joints =
            (sn_bundled){tiles->joints.data + tile->joints.first,
                         tiles->joint_bundles.data + tile->joints.first + index, joint_lines};
    if (tile->contacts.count)
        sweep->contacts = (sn_bundled){tiles->contacts.data + tile->contacts.first,
                                       tiles->contact_bundles.data + tile->contacts.first + index,
                                       lines + starts[CONTACT_LANES]};
}

bool sn_make_room(sn_memory *memory, sn_lines *lines, size_t count) {
    if (count > lines->capacity) SN_FREE_ARRAY(memory, *lines);
    return SN_RESERVE(memory, *lines, count);
}
