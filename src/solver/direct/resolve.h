/* Solves a block for its present biases, whatever that takes. */
#pragma once

#include "solver/direct/active_set.h"
#include "solver/direct/stiffness.h"

/* Returns the lanes where the group's impulse is both large and sudden. In the lanes `forgiven`,
 * its bias gives way to that impulse. */
SN_INLINE wm forgive_group(group_state *state, wv impulse, wm forgiven) {
    if (any(forgiven))
        state->offset = state->bias =
            wv_plus(state->bias, impulse, only(forgiven, state->softness));
    return less(plus(square(state->mass), state->usual, splat(4)), dot(impulse, impulse));
}

static void forgive_joints(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        if (!joint->in_loop) continue;
        if (has_rigid_point(joint))
            note_lanes(at, forgive_group(&joint->point, joint->core.impulse, at->live));
        for (uint32_t g = 0; g < group_count(joint); g++)
            if (is_rigid_lock(joint->layout.groups[g]))
                note_lanes(at, forgive_group(&joint->link->states[g], joint->rows.groups[g].impulse,
                                             at->live));
    }
}

/* Redundant rows whose errors disagree meet in a huge stress that moves nothing, and that would be
 * taken for a load. The part of their bias that cannot be met is dropped. Returns the lanes. */
static wm forgive_loops(block *self, wm live) {
    pass at = {.self = self, .live = no_lanes()};
    over_joints(&at, forgive_joints);
    at.live = both(live, at.found.lanes);
    if (any(at.live)) over_joints(&at, forgive_joints);
    return at.live;
}

/* Settles the block, and again with more inertia where it snapped taut. */
static void resolve_block(block *self, wm live, bool biased) {
    const int most_snaps = 2;
    for (int snap = 0; any(live); snap++) {
        settle_block(self, live);
        if (biased && is_looped(self)) settle_block(self, forgive_loops(self, live));
        live = both(live, measure_strain(self));
        if (snap == most_snaps) return;
        if (any(live)) arrive_at_rest(self, stiffen(self, live));
    }
}
