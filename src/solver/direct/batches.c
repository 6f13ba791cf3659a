#include "solver/direct/batches.h"

#include "base/sort.h"
#include "simd/support.h"
#include "solver/wide/tile_memory.h"

enum { MOST_LANES = 16 };

unsigned sn_next_outer_contacts(const sn_direct *direct, const sn_batch *batch, uint32_t *cursors,
                                uint32_t *place) {
    unsigned lanes = 0;
    uint32_t size = sn_block_in(direct, batch, 0)->parts.bodies.count;
    *place = SN_NONE;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const sn_block *block = sn_block_in(direct, batch, lane);
        if (cursors[lane] == block->outer.count) continue;
        uint32_t own =
            (uint32_t)(direct->blocks.outer.data[block->outer.first + cursors[lane]] >> 32) -
            block->first_place + (size - block->parts.bodies.count);
        if (own < *place) lanes = 0;
        if (own > *place) continue;
        *place = own;
        lanes |= 1u << lane;
    }
    for (uint32_t lane = 0; lane < batch->count; lane++) cursors[lane] += lanes >> lane & 1;
    return lanes;
}

/* Bordered blocks sort last, and each sort goes by level. The low bits hold the pattern or, for a
 * strand, a number that sorts the longest of each kind first. */
enum { STRAND_BIT = 1 << 29, LENGTH_BITS = 24, LENGTH_MASK = (1 << LENGTH_BITS) - 1 };
enum { LEVEL_SHIFT = 31 };

static uint64_t likeness_of(const sn_block *block) {
    uint32_t bodies = block->parts.bodies.count;
    uint64_t likeness = (uint64_t)(block->bordered * SN_LEVELS + block->level) << LEVEL_SHIFT;
    likeness |= (uint32_t)block->merged << 30 | (uint32_t)block->chain << 28;
    uint32_t strand = sn_block_pattern(block).strand;
    if (!strand) return likeness | block->parts.pattern;
    uint32_t kind = 2 * (strand - 1) + (bodies >= SN_LONG_BLOCK);
    return likeness | STRAND_BIT | kind << LENGTH_BITS | (LENGTH_MASK - (bodies - 1));
}

/* A strand costs as much as the longest beside it, so one far shorter starts a new batch. */
static bool share_lanes(const sn_direct *direct, uint32_t first, uint32_t next) {
    uint64_t a = direct->order.data[first] / SN_SLOT_RANGE,
             b = direct->order.data[next] / SN_SLOT_RANGE;
    if (!(a & STRAND_BIT)) return a == b;
    return a >> LENGTH_BITS == b >> LENGTH_BITS && (~a & LENGTH_MASK) <= 3 * (~b & LENGTH_MASK);
}

static void sort_blocks(sn_direct *direct) {
    direct->order.count = direct->blocks.blocks.count;
    for (uint32_t i = 0; i < direct->order.count; i++)
        direct->order.data[i] = likeness_of(&direct->blocks.blocks.data[i]) * SN_SLOT_RANGE + i;
    sn_sort_keys(direct->order.data, direct->order.count);
}

static sn_batch next_batch(const sn_direct *direct, const sn_direct_kernels *general,
                           const sn_direct_kernels *chain, uint32_t first) {
    sn_batch batch = {.first = first, .count = 1};
    const sn_block *block = sn_block_in(direct, &batch, 0);
    batch.tick = &direct->ticks[block->level];
    batch.kernels = block->chain ? chain : general;
    while (batch.count < batch.kernels->lanes && first + batch.count < direct->order.count &&
           share_lanes(direct, first, first + batch.count))
        batch.count++;
    /* Fewer lanes give the same bits, sooner and in less memory. */
    while (batch.kernels->narrower && batch.kernels->narrower()->lanes >= batch.count)
        batch.kernels = batch.kernels->narrower();

#ifdef SN_HAS_AVX2
    if (batch.count == 1 && !block->chain && general->lanes >= sn_direct_avx2()->lanes)
        batch.kernels = sn_direct_lone_avx2();
#endif

    uint32_t cursors[MOST_LANES] = {0}, place;
    while (sn_next_outer_contacts(direct, &batch, cursors, &place)) batch.contacts++;
    batch.work = (block->parts.bodies.count + block->inner.count + batch.contacts) *
                 sn_level_multiple(block->level);
    return batch;
}

/* Threads gain most from whole batches. They work on the largest together only if it would
 * otherwise be the last to finish, given that about a third of it stays on one thread. */
static sn_batch_list list_batches(const sn_direct *direct, sn_span span, uint32_t workers) {
    sn_batch_list list = {span, {span.first + span.count, 0}};
    if (!span.count || workers < 2) return list;
    sn_batch *batches = direct->batches.data + span.first, *largest = batches;
    for (sn_batch *batch = batches; batch < batches + span.count; batch++)
        if (batch->work > largest->work) largest = batch;
    uint64_t rest = 0, second = 0;
    for (const sn_batch *batch = batches; batch < batches + span.count; batch++) {
        if (batch == largest) continue;
        rest += batch->work;
        if (batch->work > second) second = batch->work;
    }
    uint64_t others = rest / workers > second ? rest / workers : second;
    uint64_t saved = (uint64_t)2 * largest->work * (workers - 1) / workers / 3;
    if (saved <= others ||
        sn_block_in(direct, largest, 0)->parts.bodies.count < SN_FEWEST_SHARED_BODIES)
        return list;
    sn_batch last = batches[span.count - 1];
    batches[span.count - 1] = *largest;
    *largest = last;
    list.each.count--;
    list.together = (sn_span){span.first + list.each.count, 1};
    return list;
}

static size_t lines_of(const sn_direct *direct, const sn_batch *batch) {
    sn_pattern pattern = sn_block_pattern(sn_block_in(direct, batch, 0));
    return sn_lines_for(batch->kernels->bytes(&pattern, batch->contacts));
}

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

static size_t most_lines(const sn_direct *direct, sn_span span) {
    size_t most = 0;
    for (uint32_t i = 0; i < span.count; i++)
        most = larger(most, lines_of(direct, &direct->batches.data[span.first + i]));
    return most;
}

bool sn_direct_prepare(sn_direct *direct, const sn_direct_kernels *general,
                       const sn_direct_kernels *chain, uint32_t workers) {
    sn_memory *memory = &direct->sweep->model->memory;
    uint32_t count = direct->blocks.blocks.count;
    if (!SN_RESERVE(memory, direct->order, count) || !SN_RESERVE(memory, direct->batches, count))
        return false;
    sort_blocks(direct);
    size_t lines = 0;
    uint32_t bordered[SN_LEVELS] = {0}, free_standing = direct->batches.count = 0;
    for (uint32_t first = 0; first < direct->order.count;) {
        sn_batch batch = next_batch(direct, general, chain, first);
        if (sn_block_in(direct, &batch, 0)->bordered) {
            bordered[sn_block_in(direct, &batch, 0)->level]++;
            batch.line = lines;
            lines += lines_of(direct, &batch);
        } else {
            free_standing++;
        }
        direct->batches.data[direct->batches.count++] = batch;
        first += batch.count;
    }
    direct->free_standing = list_batches(direct, (sn_span){0, free_standing}, workers);
    for (uint32_t level = 0, first = free_standing; level < SN_LEVELS; first += bordered[level++])
        direct->bordered[level] = list_batches(direct, (sn_span){first, bordered[level]}, workers);

    /* Free-standing batches are done before the bordered ones begin. A lone one goes to worker 0.
     */
    direct->worker_lines = most_lines(direct, direct->free_standing.each);
    lines =
        larger(lines, direct->worker_lines * (direct->free_standing.each.count > 1 ? workers : 1));
    return sn_make_room(memory, &direct->memory,
                        larger(lines, most_lines(direct, direct->free_standing.together)));
}

static void run_whole_step(const sn_direct *direct, const sn_batch *batch, sn_batch_hands hands) {
    sn_line *memory = direct->memory.data + hands.worker * direct->worker_lines;
    batch->kernels->run(direct, batch, SN_LOAD, memory, hands);
    for (uint32_t substep = 0; substep < batch->tick->count; substep++) {
        batch->kernels->run(direct, batch, SN_SOLVE, memory, hands);
        batch->kernels->run(direct, batch, SN_MOVE, memory, hands);
        batch->kernels->run(direct, batch, SN_RELAX, memory, hands);
    }
    batch->kernels->run(direct, batch, SN_STORE, memory, hands);
}

static void run_stage(const sn_direct *direct, const sn_batch *batch, sn_batch_hands hands) {
    batch->kernels->run(direct, batch, direct->stage, direct->memory.data + batch->line, hands);
}

typedef struct {
    const sn_direct *direct;
    const sn_batch *batches;
    void (*run)(const sn_direct *direct, const sn_batch *batch, sn_batch_hands hands);
} errand;

static void run_each(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const errand *job = context;
    for (uint32_t i = begin; i < end; i++)
        job->run(job->direct, &job->batches[i], (sn_batch_hands){NULL, worker});
}

static void run_list(errand job, sn_batch_list list, sn_team *team) {
    if (list.each.count) {
        job.batches = job.direct->batches.data + list.each.first;
        sn_team_for(team, list.each.count, 1, run_each, &job);
    }
    if (list.together.count)
        job.run(job.direct, &job.direct->batches.data[list.together.first],
                (sn_batch_hands){team, 0});
}

void sn_direct_run_free_standing(sn_direct *direct, sn_team *team) {
    run_list((errand){.direct = direct, .run = run_whole_step}, direct->free_standing, team);
}

void sn_direct_run_bordered(sn_direct *direct, sn_team *team, uint32_t level, sn_action stage) {
    direct->stage = stage;
    run_list((errand){.direct = direct, .run = run_stage}, direct->bordered[level], team);
}

void sn_direct_free(sn_direct *direct, sn_memory *memory) {
    sn_blocks_free(&direct->blocks, memory);
    SN_FREE_ARRAY(memory, direct->order);
    SN_FREE_ARRAY(memory, direct->batches);
    SN_FREE_ARRAY(memory, direct->memory);
}
