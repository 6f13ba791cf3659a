/* Loops over a block's parts, which several threads share if the block is large.
 *
 * An item writes only to itself: a body gathers from its links, they do not scatter to it. Sums are
 * added up in the order of the bodies. So the bits do not depend on how a pass is split. */
#pragma once

#include "solver/direct/block.h"

typedef struct {
    wm lanes; /* that the pass is looking for */
    wm stale; /* goes to block.stale */
    wf worst;
} findings;

typedef struct {
    block *self;
    uint32_t worker;
    /* What some passes are given. */
    wm live, back, last, going;
    wf share;
    wv spin;
    double elapsed;
    const sn_correction *correction;

    findings found;
    wv sum;
} pass;

/* Handles items begin to end - 1. */
typedef void pass_work(pass *at, uint32_t begin, uint32_t end);

SN_INLINE void note_lanes(pass *at, wm lanes) { at->found.lanes = either(at->found.lanes, lanes); }
SN_INLINE void note_regained(pass *at, bool *regained, wm lanes) {
    at->found.stale = either(at->found.stale, lanes);
    *regained |= any(lanes);
}

/* What is not a number is passed over, wherever it comes in the order. */
SN_INLINE void note_worst(pass *at, wf value) { at->found.worst = maximum(value, at->found.worst); }

/* Once for each body, in sum_over_members. */
SN_INLINE void add_term(pass *at, const member *body, wv term) {
    if (at->self->hands.team)
        at->self->terms[body - at->self->members] = term;
    else
        at->sum = wv_add(at->sum, term);
}

SN_INLINE void merge_findings(findings *to, const findings *from) {
    *to = (findings){either(to->lanes, from->lanes), either(to->stale, from->stale),
                     maximum(from->worst, to->worst)};
}

typedef struct {
    const pass *given;
    pass_work *work;
    sn_span items;
    bool mirrored;
    findings found[SN_MAX_THREADS];
} shared_pass;

static void work_on_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    shared_pass *shared = context;
    pass at = *shared->given;
    at.worker = worker;
    uint32_t first = shared->items.first + (shared->mirrored ? shared->items.count - end : begin);
    shared->work(&at, first, first + (end - begin));
    merge_findings(&shared->found[worker], &at.found);
}

static void share_pass(pass *at, sn_span items, bool mirrored, pass_work *work) {
    const uint32_t grain = 32;
    sn_team *team = at->self->hands.team;
    shared_pass shared;
    shared.given = at;
    shared.work = work;
    shared.items = items;
    shared.mirrored = mirrored;
    for (uint32_t i = 0; i < sn_team_size(team); i++) shared.found[i] = at->found;
    sn_team_for(team, items.count, grain, work_on_chunk, &shared);
    for (uint32_t i = 0; i < sn_team_size(team); i++) merge_findings(&at->found, &shared.found[i]);
}

/* A thread takes the same part of every range. Where that is `mirrored`, it counts from the end, so
 * that it gets the joints of its own bodies. */
SN_INLINE void run_pass(pass *at, sn_span items, bool mirrored, pass_work *work) {
    block *self = at->self;
    if (!items.count) return;
    at->worker = self->hands.worker;
    if (self->hands.team)
        share_pass(at, items, mirrored, work);
    else
        work(at, items.first, items.first + items.count);
    self->stale = either(self->stale, at->found.stale);
}

SN_INLINE void over_members(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, at->self->size}, false, work);
}

/* With the bodies outside that its joints end on. */
SN_INLINE void over_moving(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, at->self->moving}, false, work);
}

SN_INLINE wv sum_over_members(pass *at, pass_work *work) {
    const block *self = at->self;
    at->sum = wv_zero();
    over_members(at, work);
    for (uint32_t place = 0; self->hands.team && place < self->size; place++)
        at->sum = wv_add(at->sum, self->terms[place]);
    return at->sum;
}

SN_INLINE void over_joints(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, at->self->pattern.size.joints}, at->self->joints_descend, work);
}

SN_INLINE void over_gears(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, gear_count(at->self)}, false, work);
}

SN_INLINE void over_contacts(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, contact_count(at->self)}, false, work);
}

/* This, over_stops and over_caps count in the lists of block.listed. */
SN_INLINE void over_near_contacts(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, GENERAL ? at->self->listed.contact_count : 0}, false, work);
}

/* Leaves out the joints if they are all plain pins. */
SN_INLINE void over_open_joints(pass *at, pass_work *work) {
    if (GENERAL && at->self->open) over_joints(at, work);
}

SN_INLINE void over_stops(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, GENERAL ? at->self->listed.stop_count : 0}, false, work);
}

SN_INLINE void over_caps(pass *at, pass_work *work) {
    run_pass(at, (sn_span){0, GENERAL ? at->self->listed.cap_count : 0}, false, work);
}

static void add_energies(pass *at, uint32_t begin, uint32_t end) {
    for (const member *body = at->self->members + begin; body < at->self->members + end; body++)
        add_term(at, body, vec(energy_of(body, body->v), zero(), zero()));
}

/* Twice it, as energy_of gives. */
SN_INLINE wf kinetic_energy(block *self) {
    return sum_over_members(&(pass){.self = self}, add_energies).x;
}
