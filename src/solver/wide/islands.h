/* Finds a step's islands, and packs them into tiles.
 *
 * A small tile fits a core's cache, and one thread takes it through the whole step. Tile 0, the
 * common tile, is for the whole team. It has the islands that are too large for that, and those
 * with gears or borders. Islands do not affect each other, so the packing changes no result. */
#pragma once

#include "solver/wide/parts.h"

#define SN_COMMON_TILE 0u

/* The size of a small tile: about half of a second-level cache. */
#define SN_TILE_LINES 6144u

typedef struct {
    uint64_t lines;
    uint32_t parts, tile;
    uint32_t contacts; /* the part's own, by sn_part_under; not summed at the root */
} sn_island;

typedef struct {
    sn_indices tile_of; /* by part; SN_NONE for a loose body that a direct block has taken in */
    uint32_t tile_count;
    bool same_common_joints; /* as in the last packing of these parts */
    sn_indices parents;
    SN_ARRAY(sn_island) roots; /* by part; only set if there is more than one tile */
} sn_islands;

typedef struct {
    const sn_parts *parts;
    const sn_constraints *contacts;
    const uint32_t *block_of; /* by slot; SN_NONE outside the direct blocks */
    uint32_t lanes, workers;
    bool new_parts;
} sn_island_input;

bool sn_pack_islands(sn_islands *islands, sn_memory *memory, const sn_island_input *input);
void sn_islands_free(sn_islands *islands, sn_memory *memory);

/* One of the parts that a constraint acts on, or SN_NONE if it is between borders. */
static inline uint32_t sn_part_under(const sn_parts *parts, const sn_constraint *constraint) {
    uint32_t end = constraint->ends[!sn_end_is_in_part(constraint->ends[0])];
    return sn_end_is_in_part(end) ? parts->homes.data[end].part : SN_NONE;
}
