/* The wide path: from a plan and a step's contacts to tiles, and through the step. */
#pragma once

#include "solver/wide/tiles.h"
#include "solver/wide/waves.h"

typedef struct {
    sn_sweep sweep; /* of the common tile; the caller sets its fields up to `tallies` */
    sn_parts parts;
    sn_islands islands;
    sn_tiles tiles;
    sn_waves waves;
    bool new_parts;

    /* The common tile's joints stay in their lanes from step to step. The scratch is first for the
     * small tiles, a share for each worker, and then for the rest of the common one. */
    sn_lines joint_lines, scratch;
    size_t worker_lines;
} sn_wide;

/* After a new plan, or a step that was prepared but not run. */
bool sn_wide_plan(sn_wide *wide);

/* Lays out the step, with the contacts that the caller has put in tiles.contacts. */
bool sn_wide_prepare(sn_wide *wide, const uint32_t *block_of, uint32_t borders, sn_team *team);

/* `borders` is called whenever the bordered direct blocks have their turn. */
void sn_wide_run(sn_wide *wide, sn_team *team, sn_border_hook *borders, void *context);
void sn_wide_free(sn_wide *wide, sn_memory *memory);
