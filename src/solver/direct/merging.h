/* Merges direct mechanisms with what they touch; see blocks.h. */
#pragma once

#include "solver/direct/blocks.h"

static inline const sn_mechanism *sn_mechanism_at(const sn_plan *plan, uint32_t node) {
    return &plan->mechanisms.data[plan->direct.data[node]];
}

static inline uint32_t sn_node_at(const sn_blocks *blocks, const sn_model *model, uint32_t body) {
    return sn_bits_has(&model->awake, body) ? blocks->node_of.data[body] : SN_NONE;
}

/* Makes the nodes, marks the contacts that are taken in, and adds a block for each set of nodes
 * that they join. The lists must have room. False if memory runs out. */
bool sn_merge_blocks(sn_blocks *blocks, sn_plan *plan, sn_model *model,
                     const sn_solver_input *input);
