/* Sorts constraints into colours whose members share no body, and cuts the colours into bundles of
 * lanes. The colours depend on neither the lane width nor the thread count. */
#pragma once

#include "base/memory.h"

#define SN_COLOURS 32
#define SN_GRADES 8

/* Marks an entry that is read but never written, and so can be shared within a colour. */
#define SN_SHARED_ENTRY 0x80000000u

typedef struct {
    uint32_t slot;
    uint32_t entries[2];
    uint32_t kind; /* a bundle holds one kind */
} sn_constraint;

typedef struct {
    uint32_t first, count;
} sn_bundle;

typedef struct {
    SN_ARRAY(sn_constraint) input; /* with equal kinds side by side */
    SN_ARRAY(sn_constraint) sorted;
    SN_ARRAY(sn_bundle) bundles;
    /* Where each colour's bundles end. What found no colour comes last, one to a bundle, and has to
     * be solved in order. */
    uint32_t ends[SN_COLOURS + 1];
    sn_indices used, colours;
    /* If set, kinds are grades of cost under SN_GRADES, in any order. Each colour is sorted by
     * them, and a bundle may hold several. */
    bool graded;
} sn_colouring;

/* Each constraint has an entry that is not shared. A colour is laid out as a run of bodies for each
 * of the `workers`, so that a thread keeps meeting the same bodies; that changes no result. */
bool sn_colour(sn_colouring *colouring, sn_memory *memory, uint32_t entry_count, uint32_t lanes,
               uint32_t workers);
void sn_colouring_free(sn_colouring *colouring, sn_memory *memory);
