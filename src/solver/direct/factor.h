/* Assembles and factors a block's matrix, and substitutes through it. */
#pragma once

#include "solver/direct/block.h"

SN_INLINE six six_of(lane_velocity v) {
    return (six){{v.linear.x, v.linear.y, v.linear.z, v.angular.x, v.angular.y, v.angular.z}};
}
SN_INLINE lane_velocity velocity_of(const six *s) {
    return (lane_velocity){{s->at[0], s->at[1], s->at[2]}, {s->at[3], s->at[4], s->at[5]}};
}

SN_INLINE wf six_dot(const six *a, const six *b) {
    return row_speed(velocity_of(a), velocity_of(b));
}

SN_INLINE void take_from_entry(six_by_six *entry, int row, int column, wmat m) {
    const wv columns[3] = {m.x, m.y, m.z};
    for (int c = 0; c < 3; c++) {
        entry->rows[row].at[column + c] = sub(entry->rows[row].at[column + c], columns[c].x);
        entry->rows[row + 1].at[column + c] =
            sub(entry->rows[row + 1].at[column + c], columns[c].y);
        entry->rows[row + 2].at[column + c] =
            sub(entry->rows[row + 2].at[column + c], columns[c].z);
    }
}

/* a v b^T, with a and b the columns of `left` and `right`. */
SN_INLINE wmat weighted_product(wmat left, wv weights, wmat right) {
    wmat scaled = {wv_scale(left.x, weights.x), wv_scale(left.y, weights.y),
                   wv_scale(left.z, weights.z)},
         rows = wmat_transpose(right);
    return (wmat){wmat_apply(scaled, rows.x), wmat_apply(scaled, rows.y),
                  wmat_apply(scaled, rows.z)};
}

/* m [r]^T */
SN_INLINE wmat times_lever(wmat m, wv r) {
    return wmat_transpose(wmat_cross(r, wmat_transpose(m)));
}

/* A matrix given at the point `lever` from a body's centre, as seen at the centre. */
SN_INLINE spatial shifted(spatial m, wv lever) {
    wmat coupling = wmat_add(m.coupling, wmat_cross(lever, ws_full(m.linear)));
    ws turning = ws_of(
        wmat_add(times_lever(coupling, lever), wmat_cross(lever, wmat_transpose(m.coupling))));
    return (spatial){m.linear, coupling, ws_add(m.angular, turning)};
}

SN_INLINE void add_point_gain(spatial *to, ws gain, wv lever) {
    wmat coupling = wmat_cross(lever, ws_full(gain));
    to->linear = ws_add(to->linear, gain);
    to->coupling = wmat_add(to->coupling, coupling);
    to->angular = ws_add(to->angular, ws_of(times_lever(coupling, lever)));
}

SN_INLINE ws gain_in_world(const row_group *group, const group_state *state, uint32_t rows) {
    return rows == 1 ? ws_outer(group->axes.x, state->gain.diagonal.x)
                     : ws_project(state->gain, wmat_transpose(group->axes));
}

static void assemble_link(block *self, link *joined) {
    ws gains[2] = {joined->point ? joined->point_state->gain : ws_zero(), ws_zero()};
    bool used[2] = {joined->point != NULL, false};
    for (uint32_t g = 0; g < joined->group_count; g++) {
        sn_group_layout layout = joined->layouts[g];
        if (!any(less(zero(), ws_trace(joined->states[g].gain)))) continue;
        gains[layout.angular] =
            ws_add(gains[layout.angular],
                   gain_in_world(&joined->groups[g], &joined->states[g], layout.rows));
        used[layout.angular] = true;
    }
    joined->angular_gain = gains[1];
    for (int side = 0; side < 2; side++) {
        if (joined->bodies[side] >= self->size) continue;
        spatial *matrix = &self->members[joined->bodies[side]].matrix;
        if (used[0]) add_point_gain(matrix, gains[0], joined->levers[side]);
        if (used[1]) matrix->angular = ws_add(matrix->angular, gains[1]);
    }
    if (joined->entry == SN_NONE) return;
    six_by_six *entry = &self->entries[joined->entry];
    if (used[1]) take_from_entry(entry, 3, 3, ws_full(gains[1]));
    if (!used[0]) return;
    int row = joined->bodies[1] > joined->bodies[0];
    wmat linear = ws_full(gains[0]), coupling = wmat_cross(joined->levers[row], linear);
    take_from_entry(entry, 0, 0, linear);
    take_from_entry(entry, 3, 0, coupling);
    take_from_entry(entry, 0, 3, times_lever(linear, joined->levers[!row]));
    take_from_entry(entry, 3, 3, times_lever(coupling, joined->levers[!row]));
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

/* A pinned body hangs from the rest by one rigid point, so only its spin is unknown and the point
 * is held exactly. With its matrix [A B^T; B D] taken at the point and the joint's angular gain G,
 * the parent gains [A 0; 0 0] - [B^T; -G] D^-1 [B, -G] there. The body keeps that linear part, B^T
 * L^-T as its coupling, and D's factor. */
SN_INLINE void eliminate_pinned(block *self, uint32_t place, const link *pin) {
    member *child = &self->members[place];
    int side = pin->bodies[1] == place;
    spatial own = shifted(child->matrix, wv_neg(pin->levers[side]));
    wldl factor = child->factors[1] = ws_factor(own.angular);
    wmat reduced = child->matrix.coupling = wldl_reduce(factor, wmat_transpose(own.coupling));
    ws linear = child->matrix.linear = ws_sub(own.linear, ws_from_axes(reduced, factor.pivots));
    if (pin->bodies[!side] >= self->size) return;
    spatial *parent = &self->members[pin->bodies[!side]].matrix;
    if (!turns_with_parent(pin)) {
        add_point_gain(parent, linear, pin->levers[!side]);
        return;
    }
    wmat turning = wldl_reduce(factor, ws_full(pin->angular_gain));
    spatial passed = {linear, weighted_product(turning, factor.pivots, reduced),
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

static void eliminate(block *self, uint32_t place) {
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
    for (uint32_t i = first; i < end; i++) {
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

static void factor_block(block *self) {
    const sn_pattern *pattern = &self->pattern;
    for (uint32_t place = 0; place < self->size; place++) {
        member *body = &self->members[place];
        body->matrix = (spatial){ws_diagonal(wv_all(body->mass)), wmat_zero(),
                                 ws_add(body->inertia, body->added_inertia)};
        if (is_pinned(self, place)) continue;
        for (uint32_t i = pattern->column_starts[place]; i < pattern->column_starts[place + 1]; i++)
            memset(&self->entries[i], 0, sizeof self->entries[i]);
    }
    for (uint32_t i = 0; i < open_count(self); i++) assemble_link(self, self->open_links[i]);
    for (uint32_t i = 0; i < pattern->size.gears; i++) assemble_gear(self, &self->gears[i]);
    for (uint32_t place = 0; place < self->size; place++) {
        if (!is_pinned(self, place))
            eliminate(self, place);
        else
            eliminate_pinned(self, place, self->joints[pattern->pins[place]].link);
    }
    self->factorisations += count_lanes(self, self->stale);
    self->stale = no_lanes();
}

/* Leaves in the child's `change` the force on the point and D^-1 L^-1 times the torque about it,
 * and in the joint's offset the jump that the point's velocity has to make. */
SN_INLINE void forward_pinned(block *self, uint32_t place, block_joint *joint) {
    const link *pin = joint->link;
    member *child = &self->members[place];
    int side = pin->bodies[1] == place;
    wv miss = wv_add(link_speed(self, pin).linear, joint->point.bias);
    wv jump = joint->point.offset = side ? wv_neg(miss) : miss;
    wv torque = wv_sub(child->change.angular, cross(pin->levers[side], child->change.linear));
    wv turning = child->change.angular =
        wv_mul(wldl_forward(child->factors[1], torque), child->factors[1].pivots);
    wv force = child->change.linear =
        wv_sub(child->change.linear, wmat_apply(child->matrix.coupling, turning));
    if (pin->bodies[!side] >= self->size) return;
    lane_velocity *parent = &self->members[pin->bodies[!side]].change;
    force = wv_sub(force, ws_apply(child->matrix.linear, jump));
    parent->linear = wv_add(parent->linear, force);
    parent->angular = wv_add(parent->angular, cross(pin->levers[!side], force));
    if (!turns_with_parent(pin)) return;
    turning = wv_sub(turning,
                     wv_mul(wmat_project(child->matrix.coupling, jump), child->factors[1].pivots));
    parent->angular =
        wv_add(parent->angular, ws_apply(pin->angular_gain, wldl_back(child->factors[1], turning)));
}

SN_INLINE void back_pinned(block *self, uint32_t place, block_joint *joint) {
    const link *pin = joint->link;
    member *child = &self->members[place];
    int side = pin->bodies[1] == place;
    lane_velocity parent = self->members[pin->bodies[!side]].change;
    wv point = wv_add(velocity_at(parent, pin->levers[!side]), joint->point.offset),
       pivots = child->factors[1].pivots;
    wv turning =
        wv_sub(child->change.angular, wv_mul(wmat_project(child->matrix.coupling, point), pivots));
    wv impulse = wv_sub(ws_apply(child->matrix.linear, point), child->change.linear);
    if (turns_with_parent(pin)) {
        wv dragged = wv_mul(
            wldl_forward(child->factors[1], ws_apply(pin->angular_gain, parent.angular)), pivots);
        turning = wv_add(turning, dragged);
        impulse = wv_add(impulse, wmat_apply(child->matrix.coupling, dragged));
    }
    wv spin = wldl_back(child->factors[1], turning);
    child->change = (lane_velocity){wv_add(point, cross(pin->levers[side], spin)), spin};
    joint->point.step = side ? impulse : wv_neg(impulse);
}

SN_INLINE void forward_general(block *self, uint32_t place) {
    member *body = &self->members[place];
    body->change = over_pivots(body, forward_through(body, body->change));
    six scaled = six_of(body->change);
    for (uint32_t i = self->pattern.column_starts[place];
         i < self->pattern.column_starts[place + 1]; i++) {
        lane_velocity *other = &self->members[self->pattern.rows[i]].change;
        six rest = six_of(*other);
        for (int r = 0; r < 6; r++)
            rest.at[r] = sub(rest.at[r], six_dot(&self->entries[i].rows[r], &scaled));
        *other = velocity_of(&rest);
    }
}

SN_INLINE void back_general(block *self, uint32_t place) {
    member *body = &self->members[place];
    six sum = six_of((lane_velocity){wv_zero(), wv_zero()});
    for (uint32_t i = self->pattern.column_starts[place];
         i < self->pattern.column_starts[place + 1]; i++) {
        six other = six_of(self->members[self->pattern.rows[i]].change);
        for (int r = 0; r < 6; r++)
            for (int c = 0; c < 6; c++)
                sum.at[c] = plus(sum.at[c], self->entries[i].rows[r].at[c], other.at[r]);
    }
    lane_velocity known = over_pivots(body, velocity_of(&sum));
    wv angular = wldl_back(body->factors[1], wv_sub(body->change.angular, known.angular));
    wv linear =
        wv_sub(wv_sub(body->change.linear, known.linear),
               wv_mul(wmat_project(body->matrix.coupling, angular), body->factors[0].pivots));
    body->change = (lane_velocity){wldl_back(body->factors[0], linear), angular};
}

/* Turns each body's `change` from an impulse into a velocity, and finds the steps of pins. */
SN_INLINE void substitute(block *self) {
    const uint32_t *pins = self->pattern.pins;
    for (uint32_t place = 0; place < self->size; place++) {
        if (!is_pinned(self, place))
            forward_general(self, place);
        else
            forward_pinned(self, place, &self->joints[pins[place]]);
    }
    for (uint32_t place = self->size; place-- > 0;) {
        if (!is_pinned(self, place))
            back_general(self, place);
        else
            back_pinned(self, place, &self->joints[pins[place]]);
    }
}
