/* Cuts a tile's bundles into runs that a wave can follow. */
#pragma once

#include "solver/wide/sweep.h"

/* Bundles of one colour and kind. Those are in the order of their slots, and so, if things were
 * made near their neighbours, roughly in the order of their entries. */
typedef struct {
    uint32_t begin, end;
    uint32_t colour;
} sn_run;

/* The lowest entry that a bundle or a later one of its run touches, and the highest that it or an
 * earlier one does. */
typedef struct {
    uint32_t lowest, highest;
} sn_reach;

typedef struct {
    SN_ARRAY(sn_run) list;
    SN_ARRAY(sn_reach) reaches; /* by bundle */
} sn_runs;

bool sn_find_runs(sn_runs *runs, const sn_sweep *sweep, sn_list list);

/* Does nothing if they are known since the last sn_find_runs. */
bool sn_find_reaches(sn_runs *runs, const sn_sweep *sweep, sn_list list);
void sn_runs_free(sn_runs *runs, sn_memory *memory);
