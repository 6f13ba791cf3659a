/* Takes a block's bodies in the order of elimination, by branches if threads share it. */
#pragma once

#include "solver/direct/passes.h"

SN_INLINE bool is_branched(const block *self) {
    return self->hands.team && self->pattern.turn_counts.count;
}

SN_INLINE sn_turn turn_at(const block *self, uint32_t index) {
    const uint32_t *starts = self->pattern.column_starts;
    return is_branched(self) ? self->pattern.turns[index]
                             : (sn_turn){index, true, starts[index], starts[index + 1], index};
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
