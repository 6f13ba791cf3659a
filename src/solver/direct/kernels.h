/* The direct kernels of one instruction set. Include after the set's header, and define
 * NARROWER_KERNELS as sn_direct_kernels.narrower.
 *
 * The headers build on each other in this order:
 *   a batch and its loops   block, passes, row_sets, storage, links
 *   one linear solve        assemble, factor
 *   rows with bounds        stops, caps, line_search
 *   geometry                contact_levers, immobile_points, gyroscopic, arcs, predictor, sway,
 *                           stiffness, play
 *   a solve                 joint_models, gear_models, contact_models, near_contacts, redundancy,
 *                           newton
 *   a substep               build, projection, bounces, fresh_contacts, momentum, energy, substep
 *   in and out              sources, load, store, borders */
#pragma once

#include "solver/direct/borders.h"
#include "solver/direct/load.h"
#include "solver/direct/store.h"
#include "solver/direct/substep.h"

static void run_block(const sn_direct *direct, const sn_batch *batch, sn_action stage, void *memory,
                      sn_batch_hands hands) {
    block *self = memory;
    self->hands = hands;
    if (stage == SN_SOLVE) begin_substep(self);
    if (stage != SN_LOAD && stage != SN_STORE && is_bordered(self))
        collect_borders(self, direct->sweep);
    switch (stage) {
    case SN_LOAD: load_block(self, direct, batch, hands); break;
    case SN_SOLVE:
        if (is_bordered(self)) solve_block(self, all_lanes(), false);
        break;
    case SN_MOVE: move_block(self); break;
    case SN_RELAX: end_substep(self); break;
    case SN_STORE: store_block(self); return;
    default: break; /* the wide path's alone */
    }
    if (is_bordered(self))
        publish_borders(self, direct->sweep, stage == SN_LOAD || stage == SN_MOVE);
}

static const sn_direct_kernels direct_kernels = {LANES, block_bytes, run_block, NARROWER_KERNELS};
