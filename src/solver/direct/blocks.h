/* Sorts a step's direct nodes and their contacts into blocks.
 *
 * A contact left outside a block would see only the light body that it touches. So a block takes in
 * all its contacts with fixed and kinematic bodies, those with the other nodes that were chosen
 * with it and, within an allowance, the loose bodies and other direct nodes that it touches. The
 * most loaded come first, and in a pile only those that need it. The rest are border contacts,
 * solved wide. */
#pragma once

#include "solver/wide/parts.h"

typedef struct {
    sn_mechanism parts;
    const sn_patterns *patterns; /* that hold parts.pattern */
    sn_span inner;               /* of sn_blocks.inner */
    sn_span outer;               /* of sn_blocks.outer */
    uint32_t first_place;        /* counting through all the blocks */
    uint8_t level;
    bool merged; /* it is not just one of the plan's mechanisms */
    bool bordered;
    /* Nothing but plain point joints in a tree, of modest mass ratio, touching nothing. Pins hold
     * it without any huge gain, so floats are exact enough and fit twice the lanes. */
    bool chain;
} sn_block;

/* A node while the blocks are merged. The numbers hold for its whole set if it is the root. */
typedef struct {
    uint32_t contacts, allowance;
    bool merged;
} sn_seat;

typedef struct {
    SN_ARRAY(sn_block) blocks;
    sn_indices inner; /* contacts between a block's own bodies */
    /* Contacts with what does not give: (first_place + place) << 32 | index. */
    SN_ARRAY(uint64_t) outer;
    sn_indices border_bodies;
    sn_indices border_of; /* by body slot */

    /* By the survey's nodes. */
    sn_indices block_of; /* SN_NONE for what is left wide */
    SN_ARRAY(sn_seat) seats;
    sn_indices parents;

    SN_ARRAY(uint64_t) keys;
    SN_ARRAY(bool) taken; /* by contact index: whether it is inside a block */
    sn_patterns merged_patterns;
} sn_blocks;

bool sn_blocks_gather(sn_blocks *blocks, const sn_survey *survey, sn_plan *plan, sn_model *model,
                      const uint32_t *contacts);

/* Gives the blocks their outer contacts and borders, and puts the wide contacts in `left`. */
bool sn_blocks_hand_out(sn_blocks *blocks, const sn_survey *survey, const sn_plan *plan,
                        sn_model *model, const uint32_t *contacts, sn_constraints *left);
void sn_blocks_free(sn_blocks *blocks, sn_memory *memory);

SN_INLINE sn_pattern sn_block_pattern(const sn_block *block) {
    return sn_pattern_at(block->patterns, block->parts.pattern);
}
