/* Gives each tile its entries and its bundles of constraints. */
#pragma once

#include "base/team.h"
#include "solver/wide/islands.h"

typedef struct {
    uint32_t first, count; /* of the constraints */
    uint32_t bundle_count;
} sn_tile_list;

typedef struct {
    uint32_t first_entry; /* in sn_tiles.slots */
    uint32_t level;
    uint32_t first_dynamic, first_copy, first_border, entry_count;
    sn_tile_list joints, contacts;
    sn_span gears;
    bool bordered, easing;
} sn_tile;

/* Tile t's bundles of a list start at that list's `first` + t. */
typedef struct {
    SN_ARRAY(sn_tile) list;
    sn_indices slots, used;
    sn_indices entry_of; /* by part: its first */
    sn_constraints joints;
    sn_constraints contacts; /* filled by the caller, and sorted in place */
    sn_constraints spare;
    SN_ARRAY(sn_bundle) joint_bundles, contact_bundles;
    sn_indices gears, gear_ends;
    sn_indices destinations; /* by contact: its tile; then scratch */
} sn_tiles;

typedef struct {
    const sn_sweep *sweep; /* for the model, the plan and the kernels */
    const sn_parts *parts;
    const sn_islands *islands;
    const sn_indices *borders; /* their bodies */
    bool kept;                 /* the common tiles' joints stand as they are */
} sn_tile_input;

bool sn_make_tiles(sn_tiles *tiles, const sn_tile_input *input, sn_team *team);
void sn_tiles_free(sn_tiles *tiles, sn_memory *memory);
