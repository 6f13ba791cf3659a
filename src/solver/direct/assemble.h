/* Adds up a block's matrix, M + J^T G J. */
#pragma once

#include "solver/direct/passes.h"
#include "solver/direct/row_sets.h"

SN_INLINE void add_group_gain(ws *to, const row_group *group, const group_state *state,
                              uint32_t rows) {
    wmat across = wmat_transpose(group->axes), gain = ws_full(state->gain);
    wmat in_world = {rows_apply(group->axes, rows_apply(gain, across.x, rows), rows),
                     rows_apply(group->axes, rows_apply(gain, across.y, rows), rows),
                     rows_apply(group->axes, rows_apply(gain, across.z, rows), rows)};
    *to =
        ws_add(*to, rows == 1 ? ws_outer(group->axes.x, state->gain.diagonal.x) : ws_of(in_world));
}

static void find_link_gains(pass *at, uint32_t begin, uint32_t end) {
    for (link *joined = at->self->links + begin; joined < at->self->links + end; joined++) {
        if (!is_open(joined)) continue;
        if (joined->has_rows[SN_LINEAR])
            joined->gains[SN_LINEAR] = joined->point ? joined->point_state->gain : ws_zero();
        if (joined->has_rows[SN_ANGULAR]) joined->gains[SN_ANGULAR] = ws_zero();
        joined->has_gain[SN_LINEAR] = joined->point != NULL;
        joined->has_gain[SN_ANGULAR] = false;
        for (uint32_t g = 0; g < joined->group_count; g++) {
            sn_group_layout layout = joined->layouts[g];
            const ws *gain = &joined->states[g].gain;
            if (!any(less(zero(), layout.rows == 1 ? gain->diagonal.x : ws_trace(*gain)))) continue;
            WITH_ROWS(layout.rows, add_group_gain, &joined->gains[layout.angular],
                      &joined->groups[g], &joined->states[g]);
            joined->has_gain[layout.angular] = true;
        }
    }
}

static void couple_bodies(block *self, const link *joined) {
    six_by_six *entry = &self->entries[joined->entry];
    if (joined->has_gain[SN_ANGULAR])
        take_from_entry(entry, 3, 3, ws_full(joined->gains[SN_ANGULAR]));
    if (!joined->has_gain[SN_LINEAR]) return;
    int row = joined->bodies[1] > joined->bodies[0];
    wmat linear = ws_full(joined->gains[SN_LINEAR]),
         coupling = wmat_cross(joined->levers[row], linear);
    take_from_entry(entry, 0, 0, linear);
    take_from_entry(entry, 3, 0, coupling);
    take_from_entry(entry, 0, 3, times_lever(linear, joined->levers[!row]));
    take_from_entry(entry, 3, 3, times_lever(coupling, joined->levers[!row]));
}

SN_INLINE void assemble_links(block *self, uint32_t place) {
    const uint32_t *starts = self->pattern.column_starts;
    spatial *matrix = &self->members[place].matrix;
    for (uint32_t i = starts[place]; !is_pinned(self, place) && i < starts[place + 1]; i++)
        memset(&self->entries[i], 0, sizeof self->entries[i]);
    for (uint32_t e = self->link_ends.first[place]; e != SN_NONE; e = self->link_ends.next[e]) {
        const link *joined = &self->links[e / 2];
        if (joined->has_gain[SN_LINEAR])
            add_point_gain(matrix, joined->gains[SN_LINEAR], joined->levers[e % 2]);
        if (joined->has_gain[SN_ANGULAR])
            matrix->angular = ws_add(matrix->angular, joined->gains[SN_ANGULAR]);
        if (joined->entry != SN_NONE && place < joined->bodies[!(e % 2)])
            couple_bodies(self, joined);
    }
}

static void assemble_columns(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t place = begin; place < end; place++) {
        member *body = &at->self->members[place];
        body->matrix = (spatial){ws_diagonal(wv_all(body->mass)), wmat_zero(),
                                 ws_add(body->inertia, body->added_inertia)};
        if (GENERAL) assemble_links(at->self, place);
    }
}

static void assemble_gear(block *self, const block_gear *gear) {
    const gear_rows *rows = &gear->rows;
    wf gain = gear->state.gain.diagonal.x;
    for (uint32_t i = 0; i < rows->body_count; i++) {
        if (rows->bodies[i] >= self->size) continue;
        lane_velocity own = rows->jacobian[i];
        wv linear = wv_scale(own.linear, gain), angular = wv_scale(own.angular, gain);
        spatial *matrix = &self->members[rows->bodies[i]].matrix;
        matrix->linear = ws_add(matrix->linear, ws_of(wmat_outer(linear, own.linear)));
        matrix->coupling = wmat_add(matrix->coupling, wmat_outer(angular, own.linear));
        matrix->angular = ws_add(matrix->angular, ws_of(wmat_outer(angular, own.angular)));
        six scaled = six_of((lane_velocity){linear, angular});
        for (uint32_t j = 0; j < rows->body_count; j++) {
            if (rows->bodies[j] >= rows->bodies[i]) continue;
            six_by_six *entry =
                &self->entries[sn_entry_between(&self->pattern, rows->bodies[i], rows->bodies[j])];
            six other = six_of(rows->jacobian[j]);
            for (int r = 0; r < 6; r++)
                for (int c = 0; c < 6; c++)
                    entry->rows[r].at[c] = plus(entry->rows[r].at[c], scaled.at[r], other.at[c]);
        }
    }
}

static void assemble_block(block *self) {
    pass at = {.self = self};
    over_links(&at, find_link_gains);
    over_members(&at, assemble_columns);
    for (uint32_t i = 0; i < gear_count(self); i++) assemble_gear(self, &self->gears[i]);
}
