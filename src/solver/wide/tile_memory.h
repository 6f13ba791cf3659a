/* Lays a tile's entries and lanes out in memory. */
#pragma once

#include "solver/wide/tiles.h"

/* Reserves lines without copying what is about to be overwritten. */
bool sn_make_room(sn_memory *memory, sn_lines *lines, size_t count);

/* Points the sweep at a tile. Its joints' lanes go in `joint_lines` and all else in `lines`. */
void sn_open_tile(const sn_tiles *tiles, uint32_t index, sn_line *joint_lines, sn_line *lines,
                  sn_sweep *sweep);

typedef struct {
    size_t joints, rest;
} sn_tile_lines;

sn_tile_lines sn_lines_of_tile(const sn_tiles *tiles, uint32_t index, const sn_sweep *sweep);
