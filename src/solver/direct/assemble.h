/* Adds up a block's matrix, M + J^T G J. Between the rounds of a solve, only the columns that a new
 * gain reaches are added up and factored again. The others would come out as they were. */
#pragma once

#include "solver/direct/passes.h"
#include "solver/direct/row_sets.h"

/* The gain of some rows along `axes`, in world axes. */
SN_INLINE void add_gain(link *joined, bool angular, const wmat *axes, const ws *own,
                        uint32_t rows) {
    if (!any(less(zero(), rows == 1 ? own->diagonal.x : ws_trace(*own)))) return;
    wmat across = wmat_transpose(*axes), gain = ws_full(*own);
    wmat in_world = {rows_apply(*axes, rows_apply(gain, across.x, rows), rows),
                     rows_apply(*axes, rows_apply(gain, across.y, rows), rows),
                     rows_apply(*axes, rows_apply(gain, across.z, rows), rows)};
    joined->gains[angular] = ws_add(
        joined->gains[angular], rows == 1 ? ws_outer(axes->x, own->diagonal.x) : ws_of(in_world));
    joined->has_gain[angular] = true;
}

SN_INLINE void start_gains(link *joined, const group_state *point) {
    joined->gains[SN_LINEAR] = point ? point->gain : ws_zero();
    joined->gains[SN_ANGULAR] = ws_zero();
    joined->has_gain[SN_LINEAR] = point != NULL;
    joined->has_gain[SN_ANGULAR] = joined->holds = joined->coupled = false;
}

/* Returns the flag, and clears it. */
SN_INLINE bool take_flag(bool *flag) {
    bool was = *flag;
    *flag = false;
    return was;
}

/* The rows with bounds come first. */
SN_INLINE bool take_joint_flags(const block_joint *joint) {
    bool regained = false;
    for (uint32_t g = 0; g < group_count(joint) && joint->layout.groups[g].type != SN_GROUP_LOCK;
         g++) {
        const group_state *state = &joint->states[g];
        regained |= take_flag(state->stop ? &state->stop->regained : &state->cap->regained);
    }
    return regained;
}

SN_INLINE bool take_contact_flags(const block_contact *contact) {
    bool regained = false;
    for (uint32_t i = 0; i < contact->rows.count; i++)
        regained |= take_flag(&contact->stops[i].regained);
    for (uint32_t g = 0; g < contact->friction_count; g++)
        regained |= take_flag(&contact->frictions[g].regained);
    return regained;
}

static void find_joint_gains(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        if (!is_open(joint->link)) continue;
        joint->link->regained = take_joint_flags(joint) || at->self->renewed;
        if (joint->sway) joint->sway->link->regained = at->self->renewed;
        if (!joint->link->regained) continue;
        start_gains(joint->link, has_free_point(joint) ? &joint->point : NULL);
        for (uint32_t g = 0; g < group_count(joint); g++) {
            const group_state *state = &joint->states[g];
            ws gain =
                state->stop
                    ? ws_diagonal(vec(only(state->stop->held, state->stop->gain), zero(), zero()))
                : state->cap ? state->cap->gain
                             : state->gain;
            WITH_ROWS(joint->layout.groups[g].rows, add_gain, joint->link,
                      joint->layout.groups[g].angular, &joint->rows.groups[g].axes, &gain);
        }
        if (joint->sway) start_gains(joint->sway->link, &joint->sway->state);
    }
}

/* A patch that slips has a gain only across its impulse, which ties twisting to sliding. */
SN_INLINE void add_patch_gain(block_contact *contact) {
    const cap *row = &contact->frictions[SLIDING];
    wmat axes = sliding_axes(contact);
    add_gain(contact->link, false, &axes, &row->gain, 6);
    if (!(row->rows & 1)) return;
    axes.x = wv_scale(axes.x, contact->rows.twist_arm);
    add_gain(contact->link, true, &axes, &row->gain, 1);
    contact->twist_coupling =
        wv_scale(rows_apply(axes, ws_full(row->gain).x, 6), contact->rows.twist_arm);
    contact->link->coupled = any(is_nonzero(contact->twist_coupling));
}

static void find_contact_gains(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++) {
        block_contact *contact = at->self->listed.contacts[index];
        link *joined = contact->link;
        joined->regained = take_contact_flags(contact) || at->self->renewed;
        if (!joined->regained) continue;
        start_gains(joined, NULL);
        if (joined->idle) continue;
        for (uint32_t i = 0; i < contact->rows.count; i++)
            joined->holds |= any(contact->stops[i].held);
        add_patch_gain(contact);
        if (contact->friction_count == 1) continue;
        add_gain(joined, true, &contact->rows.axes, &contact->frictions[TWISTING].gain, 1);
        add_gain(joined, true, &contact->rows.axes, &contact->frictions[ROLLING].gain, 6);
    }
}

/* The sums over a contact's points of the gain, and of it times each side's arm. */
SN_INLINE void sum_points(const block_contact *contact, wf *gain, wv arms[2]) {
    *gain = zero();
    arms[0] = arms[1] = wv_zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        wf own = only(contact->stops[i].held, contact->stops[i].gain);
        *gain = add(*gain, own);
        for (int side = 0; side < 2; side++)
            arms[side] = wv_plus(arms[side], contact->points[i].arms[side], own);
    }
}

/* Four 3x3 parts, named by their rows and then their columns. */
typedef struct {
    ws linear;
    wmat angular_linear, linear_angular, angular;
} link_block;

/* J_a^T G J_b, for the link's sides a and b. */
SN_INLINE link_block block_between(const link *joined, uint32_t a, uint32_t b) {
    link_block sum = {ws_zero(), wmat_zero(), wmat_zero(), wmat_zero()};
    if (joined->has_gain[SN_LINEAR]) {
        wmat linear = ws_full(joined->gains[SN_LINEAR]),
             coupling = wmat_cross(joined->levers[a], linear);
        sum =
            (link_block){joined->gains[SN_LINEAR], coupling, times_lever(linear, joined->levers[b]),
                         times_lever(coupling, joined->levers[b])};
    }
    if (joined->has_gain[SN_ANGULAR])
        sum.angular = wmat_add(sum.angular, ws_full(joined->gains[SN_ANGULAR]));
    if (joined->coupled) {
        wv coupling = joined->contact->twist_coupling, normal = joined->contact->rows.axes.x;
        sum.angular_linear = wmat_add(sum.angular_linear, wmat_outer(normal, coupling));
        sum.linear_angular = wmat_add(sum.linear_angular, wmat_outer(coupling, normal));
        sum.angular =
            wmat_add(sum.angular, wmat_add(wmat_outer(cross(joined->levers[a], coupling), normal),
                                           wmat_outer(normal, cross(joined->levers[b], coupling))));
    }
    if (!joined->holds) return sum;
    const block_contact *contact = joined->contact;
    wf gain;
    wv arms[2], normal = contact->rows.axes.x;
    sum_points(contact, &gain, arms);
    sum.linear = ws_add(sum.linear, ws_outer(normal, gain));
    sum.angular_linear = wmat_add(sum.angular_linear, wmat_outer(arms[a], normal));
    sum.linear_angular = wmat_add(sum.linear_angular, wmat_outer(normal, arms[b]));
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        if (!any(contact->stops[i].held)) continue;
        const wv *own = contact->points[i].arms;
        sum.angular = wmat_add(
            sum.angular,
            wmat_outer(wv_scale(own[a], only(contact->stops[i].held, contact->stops[i].gain)),
                       own[b]));
    }
    return sum;
}

SN_INLINE void take_from_coupling(const block *self, const link *joined, link_block sum) {
    take_from_entry(&self->matrix, joined->entry,
                    (const wmat[2]){ws_full(sum.linear), sum.linear_angular},
                    (const wmat[2]){sum.angular_linear, sum.angular});
}

static void couple_bodies(const block *self, const link *joined, uint32_t later) {
    take_from_coupling(self, joined, block_between(joined, later, !later));
}

/* [r], where [r] v = r x v. */
SN_INLINE wmat cross_matrix(wv r) {
    return (wmat){{zero(), r.z, neg(r.y)}, {neg(r.z), zero(), r.x}, {r.y, neg(r.x), zero()}};
}

/* [a] [b]^T */
SN_INLINE wmat lever_product(wv a, wv b) {
    wmat sum = wmat_outer(wv_neg(b), a);
    wv along = wv_mul(a, b);
    sum.x.x = add(along.y, along.z);
    sum.y.y = add(along.x, along.z);
    sum.z.z = add(along.x, along.y);
    return sum;
}

/* The same as block_between and couple_bodies, for an even link, where most terms are zero. */
SN_INLINE void add_even_link(const block *self, const link *joined, uint32_t side, bool couples,
                             spatial *matrix) {
    wf gain = joined->gains[SN_LINEAR].diagonal.x;
    wv own = wv_scale(joined->levers[side], gain);
    matrix->linear = ws_add_identity(matrix->linear, gain);
    matrix->coupling = wmat_add(matrix->coupling, cross_matrix(own));
    matrix->angular =
        ws_add(matrix->angular,
               ws_add(ws_of(lever_product(own, joined->levers[side])), joined->gains[SN_ANGULAR]));
    if (!couples) return;
    wv other = wv_scale(joined->levers[!side], gain);
    take_from_coupling(self, joined,
                       (link_block){ws_diagonal(wv_all(gain)), cross_matrix(other),
                                    cross_matrix(wv_neg(own)),
                                    wmat_add(lever_product(other, joined->levers[side]),
                                             ws_full(joined->gains[SN_ANGULAR]))});
}

SN_INLINE void assemble_links(block *self, uint32_t place) {
    spatial *matrix = &self->matrix.nodes[place].diagonal;
    clear_column(&self->matrix, place);
    for (uint32_t e = self->link_ends.first[place]; e != SN_NONE; e = self->link_ends.next[e]) {
        const link *joined = &self->links[e / 2];
        uint32_t side = e % 2;
        bool couples = joined->entry != SN_NONE && place < joined->bodies[!side];
        if (joined->even) {
            add_even_link(self, joined, side, couples, matrix);
            continue;
        }
        if (joined->has_gain[SN_LINEAR] || joined->holds || joined->coupled) {
            link_block own = block_between(joined, side, side);
            *matrix =
                spatial_add(*matrix, (spatial){own.linear, own.angular_linear, ws_of(own.angular)});
        } else if (joined->has_gain[SN_ANGULAR]) {
            matrix->angular = ws_add(matrix->angular, joined->gains[SN_ANGULAR]);
        } else {
            continue;
        }
        if (couples) couple_bodies(self, joined, !side);
    }
}

static void find_changed_columns(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        bool changed = false;
        for (uint32_t e = self->link_ends.first[place]; e != SN_NONE; e = self->link_ends.next[e])
            changed |= self->links[e / 2].regained;
        self->matrix.changed[place] = changed;
    }
}

static void assemble_columns(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t place = begin; place < end; place++) {
        if (!at->self->matrix.changed[place]) continue;
        member *body = &at->self->members[place];
        at->self->matrix.nodes[place].diagonal = (spatial){
            ws_diagonal(wv_all(body->mass)), wmat_zero(), ws_add(body->inertia, body->stiffness)};
        if (GENERAL) assemble_links(at->self, place);
    }
}

static void assemble_gear(block *self, const block_gear *gear) {
    const gear_rows *rows = &gear->rows;
    wf gain = gear->state.cap->gain.diagonal.x;
    for (uint32_t i = 0; i < rows->body_count; i++) {
        if (rows->bodies[i] >= self->size || !self->matrix.changed[rows->bodies[i]]) continue;
        lane_velocity own = rows->jacobian[i];
        wv linear = wv_scale(own.linear, gain), angular = wv_scale(own.angular, gain);
        spatial *matrix = &self->matrix.nodes[rows->bodies[i]].diagonal;
        matrix->linear = ws_add(matrix->linear, ws_of(wmat_outer(linear, own.linear)));
        matrix->coupling = wmat_add(matrix->coupling, wmat_outer(angular, own.linear));
        matrix->angular = ws_add(matrix->angular, ws_of(wmat_outer(angular, own.angular)));
        for (uint32_t j = 0; j < rows->body_count; j++) {
            if (rows->bodies[j] >= rows->bodies[i] || !self->matrix.changed[rows->bodies[j]])
                continue;
            lane_velocity other = {wv_neg(rows->jacobian[j].linear),
                                   wv_neg(rows->jacobian[j].angular)};
            take_from_entry(&self->matrix,
                            sn_entry_between(&self->pattern, rows->bodies[i], rows->bodies[j]),
                            (const wmat[2]){wmat_outer(linear, other.linear),
                                            wmat_outer(linear, other.angular)},
                            (const wmat[2]){wmat_outer(angular, other.linear),
                                            wmat_outer(angular, other.angular)});
        }
    }
}

static void assemble_block(block *self) {
    pass at = {.self = self};
    for (uint32_t i = 0; i < gear_count(self); i++)
        self->renewed |= take_flag(&self->gears[i].state.cap->regained);
    over_open_joints(&at, find_joint_gains);
    over_near_contacts(&at, find_contact_gains);
    if (!GENERAL || self->renewed) {
        memset(self->matrix.changed, true, self->size * sizeof(bool));
    } else {
        over_members(&at, find_changed_columns);
        spread_changes(&self->matrix);
    }
    over_members(&at, assemble_columns);
    for (uint32_t i = 0; i < gear_count(self); i++) assemble_gear(self, &self->gears[i]);
}
