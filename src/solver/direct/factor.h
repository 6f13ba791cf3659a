/* Factors a block's matrix as L D L^T. */
#pragma once

#include "solver/direct/assemble.h"
#include "solver/direct/turns.h"

/* A pinned body hangs from the rest by one rigid point, so only its spin is unknown and the point
 * is held exactly. With its matrix [A B^T; B D] taken at the point and the joint's angular gain G,
 * the parent gains [A 0; 0 0] - [B^T; -G] D^-1 [B, -G] there. The body keeps that linear part, B^T
 * L^-T as its coupling, and D's factor. */
SN_INLINE void reduce_pinned(block *self, uint32_t place, const link *pin) {
    member *child = &self->members[place];
    spatial own = shifted(child->matrix, wv_neg(pin->levers[pin->bodies[1] == place]));
    wldl factor = child->factors[1] = ws_factor(own.angular);
    wmat reduced = child->matrix.coupling = wldl_reduce(factor, wmat_transpose(own.coupling));
    child->matrix.linear = ws_sub(own.linear, ws_from_axes(reduced, factor.pivots));
}

SN_INLINE void update_parent(block *self, uint32_t place, const link *pin) {
    const member *child = &self->members[place];
    int side = pin->bodies[1] == place;
    ws linear = child->matrix.linear;
    spatial *parent = &self->members[pin->bodies[!side]].matrix;
    if (!turns_with_parent(pin)) {
        add_point_gain(parent, linear, pin->levers[!side]);
        return;
    }
    wldl factor = child->factors[1];
    wmat turning = wldl_reduce(factor, ws_full(pin->gains[SN_ANGULAR]));
    spatial passed = {linear, weighted_product(turning, factor.pivots, child->matrix.coupling),
                      ws_from_axes(turning, wv_neg(factor.pivots))};
    passed = shifted(passed, pin->levers[!side]);
    *parent = (spatial){ws_add(parent->linear, passed.linear),
                        wmat_add(parent->coupling, passed.coupling),
                        ws_add(parent->angular, passed.angular)};
}

/* L^-1 x, for a body that is not pinned. */
SN_INLINE lane_velocity forward_through(const member *body, lane_velocity x) {
    wv linear = wldl_forward(body->factors[0], x.linear);
    wv rest = wv_sub(x.angular,
                     wmat_apply(body->matrix.coupling, wv_mul(linear, body->factors[0].pivots)));
    return (lane_velocity){linear, wldl_forward(body->factors[1], rest)};
}

SN_INLINE lane_velocity over_pivots(const member *body, lane_velocity x) {
    return (lane_velocity){wv_mul(x.linear, body->factors[0].pivots),
                           wv_mul(x.angular, body->factors[1].pivots)};
}

SN_INLINE void take_from_diagonal(spatial *matrix, const six scaled[6], const six_by_six *entry) {
    wf p[6][6];
    for (int r = 0; r < 6; r++)
        for (int c = 0; c <= r; c++) p[r][c] = six_dot(&scaled[r], &entry->rows[c]);
    matrix->linear =
        ws_sub(matrix->linear, (ws){{p[0][0], p[1][1], p[2][2]}, {p[1][0], p[2][0], p[2][1]}});
    matrix->coupling = wmat_sub(matrix->coupling, (wmat){{p[3][0], p[4][0], p[5][0]},
                                                         {p[3][1], p[4][1], p[5][1]},
                                                         {p[3][2], p[4][2], p[5][2]}});
    matrix->angular =
        ws_sub(matrix->angular, (ws){{p[3][3], p[4][4], p[5][5]}, {p[4][3], p[5][3], p[5][4]}});
}

static void reduce_general(block *self, uint32_t place) {
    const sn_pattern *pattern = &self->pattern;
    member *body = &self->members[place];
    body->factors[0] = ws_factor(body->matrix.linear);
    body->matrix.coupling = wldl_reduce(body->factors[0], body->matrix.coupling);
    ws rest =
        ws_sub(body->matrix.angular, ws_from_axes(body->matrix.coupling, body->factors[0].pivots));
    body->factors[1] =
        ws_factor(ws_add_identity(rest, times(ws_trace(body->matrix.angular), EPSILON)));

    uint32_t first = pattern->column_starts[place], end = pattern->column_starts[place + 1];
    for (uint32_t i = first; i < end; i++)
        for (int r = 0; r < 6; r++)
            self->entries[i].rows[r] =
                six_of(forward_through(body, velocity_of(&self->entries[i].rows[r])));
}

static void update_ancestors(block *self, sn_turn turn) {
    const sn_pattern *pattern = &self->pattern;
    const member *body = &self->members[turn.place];
    uint32_t end = pattern->column_starts[turn.place + 1];
    for (uint32_t i = turn.first; i < turn.end; i++) {
        six scaled[6];
        for (int r = 0; r < 6; r++)
            scaled[r] = six_of(over_pivots(body, velocity_of(&self->entries[i].rows[r])));
        take_from_diagonal(&self->members[pattern->rows[i]].matrix, scaled, &self->entries[i]);
        uint32_t target = pattern->column_starts[pattern->rows[i]];
        for (uint32_t j = i + 1; j < end; j++) {
            while (pattern->rows[target] != pattern->rows[j]) target++;
            for (int r = 0; r < 6; r++) {
                six *row = &self->entries[target].rows[r], own = self->entries[j].rows[r];
                for (int c = 0; c < 6; c++) row->at[c] = sub(row->at[c], six_dot(&own, &scaled[c]));
            }
        }
    }
}

static void eliminate(pass *at, uint32_t begin, uint32_t end) {
    block *self = at->self;
    end = between_branches(self, end);
    for (uint32_t i = between_branches(self, begin); i < end; i++) {
        sn_turn turn = turn_at(self, i);
        if (is_pinned(self, turn.place)) {
            const link *pin = pin_at(self, turn.place)->link;
            if (turn.reduces) reduce_pinned(self, turn.place, pin);
            if (turn.first < turn.end) update_parent(self, turn.place, pin);
        } else {
            if (turn.reduces) reduce_general(self, turn.place);
            if (GENERAL) update_ancestors(self, turn);
        }
    }
}

static void factor_block(block *self) {
    pass at = {.self = self};
    assemble_block(self);
    over_branches(&at, eliminate);
    over_trunk(&at, eliminate);
    self->factorisations += count_lanes(self, self->stale);
    self->stale = no_lanes();
}
