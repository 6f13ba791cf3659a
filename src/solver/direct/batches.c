#include "solver/direct/batches.h"

enum { MOST_LANES = 16 };

unsigned sn_next_outer_contacts(const sn_direct *direct, const sn_batch *batch, uint32_t *cursors,
                                uint32_t *place) {
    unsigned lanes = 0;
    *place = SN_NONE;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const sn_block *block = sn_block_in(direct, batch, lane);
        if (cursors[lane] == block->outer.count) continue;
        uint32_t own =
            (uint32_t)(direct->blocks.outer.data[block->outer.first + cursors[lane]] >> 32) -
            block->first_place;
        if (own < *place) lanes = 0;
        if (own > *place) continue;
        *place = own;
        lanes |= 1u << lane;
    }
    for (uint32_t lane = 0; lane < batch->count; lane++) cursors[lane] += lanes >> lane & 1;
    return lanes;
}

static sn_batch next_batch(const sn_direct *direct, const sn_direct_kernels *kernels,
                           uint32_t first) {
    const uint64_t *order = direct->blocks.order.data;
    sn_batch batch = {kernels, first, 1, 0, 0};
    while (batch.count < kernels->lanes && first + batch.count < direct->blocks.order.count &&
           order[first + batch.count] >> 32 == order[first] >> 32)
        batch.count++;

    uint32_t cursors[MOST_LANES] = {0}, place;
    while (sn_next_outer_contacts(direct, &batch, cursors, &place)) batch.contacts++;
    return batch;
}

bool sn_direct_prepare(sn_direct *direct, const sn_direct_kernels *general,
                       const sn_direct_kernels *chain, uint32_t workers) {
    sn_memory *memory = &direct->sweep->model->memory;
    if (!SN_RESERVE(memory, direct->batches, direct->blocks.order.count)) return false;
    size_t bordered_lines = 0;
    direct->batches.count = direct->first_bordered = 0;
    direct->worker_lines = 0;
    for (uint32_t first = 0; first < direct->blocks.order.count;) {
        const sn_block *block =
            &direct->blocks.blocks.data[(uint32_t)direct->blocks.order.data[first]];
        sn_batch batch = next_batch(direct, block->chain ? chain : general, first);
        /* One lane gives the same bits in a fraction of the memory. */
        if (batch.count == 1)
            batch.kernels = block->chain ? sn_chain_portable() : sn_direct_portable();
        sn_pattern pattern = sn_block_pattern(block);
        size_t lines = sn_lines_for(batch.kernels->bytes(&pattern, batch.contacts));
        if (block->bordered) {
            batch.line = bordered_lines;
            bordered_lines += lines;
        } else {
            direct->first_bordered++;
            if (lines > direct->worker_lines) direct->worker_lines = lines;
        }
        direct->batches.data[direct->batches.count++] = batch;
        first += batch.count;
    }
    /* Free-standing batches are done before the bordered ones begin. */
    size_t worker_lines = direct->worker_lines * (direct->first_bordered > 1 ? workers : 1);
    return SN_RESERVE(memory, direct->memory,
                      worker_lines > bordered_lines ? worker_lines : bordered_lines);
}

static void run_free_standing(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const sn_direct *direct = context;
    sn_line *memory =
        direct->memory.data + (direct->first_bordered > 1 ? worker : 0) * direct->worker_lines;
    sn_tally *tally = &direct->sweep->tallies[worker];
    for (const sn_batch *batch = direct->batches.data + begin; batch < direct->batches.data + end;
         batch++) {
        batch->kernels->run(direct, batch, SN_BATCH_LOAD, memory, tally);
        for (uint32_t substep = 0; substep < direct->sweep->tick->count; substep++)
            for (int stage = SN_BATCH_SOLVE; stage <= SN_BATCH_RELAX; stage++)
                batch->kernels->run(direct, batch, (sn_batch_stage)stage, memory, tally);
        batch->kernels->run(direct, batch, SN_BATCH_STORE, memory, tally);
    }
}

static void run_bordered(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const sn_direct *direct = context;
    for (uint32_t i = begin; i < end; i++) {
        const sn_batch *batch = &direct->batches.data[direct->first_bordered + i];
        batch->kernels->run(direct, batch, direct->stage, direct->memory.data + batch->line,
                            &direct->sweep->tallies[worker]);
    }
}

void sn_direct_run_free_standing(sn_direct *direct, sn_team *team) {
    if (direct->first_bordered)
        sn_team_for(team, direct->first_bordered, 1, run_free_standing, direct);
}

void sn_direct_run_bordered(sn_direct *direct, sn_team *team, sn_batch_stage stage) {
    direct->stage = stage;
    sn_team_for(team, direct->batches.count - direct->first_bordered, 1, run_bordered, direct);
}

void sn_direct_free(sn_direct *direct, sn_memory *memory) {
    sn_blocks_free(&direct->blocks, memory);
    SN_FREE_ARRAY(memory, direct->batches);
    SN_FREE_ARRAY(memory, direct->memory);
}
