/* Factors a block's matrix and solves with it, by branches if threads share the block. */
#pragma once

#include "solver/direct/assemble.h"

SN_INLINE bool is_branched(const block *self) {
    return self->hands.team && self->pattern.turn_counts.count;
}

SN_INLINE sn_turn turn_at(const block *self, uint32_t index) {
    return is_branched(self) ? self->pattern.turns[index] : whole_turn(&self->matrix, index);
}

/* Moves the end of a range of turns back to the start of its branch, so that no branch is split. */
SN_INLINE uint32_t between_branches(const block *self, uint32_t index) {
    return is_branched(self) && index < self->pattern.turn_counts.count
               ? self->pattern.turns[index].branch
               : index;
}

SN_INLINE void over_branches(pass *at, pass_work *work) {
    if (is_branched(at->self))
        run_pass(at, (sn_span){0, at->self->pattern.turn_counts.in_branches}, false, work);
}

/* Without branches, that is the whole block. */
SN_INLINE void over_trunk(pass *at, pass_work *work) {
    sn_turn_counts counts =
        is_branched(at->self) ? at->self->pattern.turn_counts : (sn_turn_counts){0, at->self->size};
    work(at, counts.in_branches, counts.count);
}

static void eliminate(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    end = between_branches(self, end);
    for (uint32_t i = between_branches(self, begin); i < end; i++)
        factor_turn(&self->matrix, turn_at(self, i));
}

static void factor_block(block *self, wm live) {
    pass at = {.self = self};
    assemble_block(self);
    over_branches(&at, eliminate);
    over_trunk(&at, eliminate);
    self->factorisations += count_lanes(self, both(self->stale, live));
    self->stale = no_lanes();
    self->renewed = false;
}

static void go_forward(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    end = between_branches(self, end);
    for (uint32_t i = between_branches(self, begin); i < end; i++)
        forward_turn(&self->matrix, turn_at(self, i));
}

static void go_back(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    begin = between_branches(self, begin);
    for (uint32_t i = between_branches(self, end); i-- > begin;)
        back_turn(&self->matrix, turn_at(self, i));
}

/* Turns each node's impulse into a change of velocity, and finds the pins' impulses. */
static void substitute(block *self) {
    pass at = {.self = self};
    over_branches(&at, go_forward);
    over_trunk(&at, go_forward);
    over_trunk(&at, go_back);
    over_branches(&at, go_back);
}
