/* Adds up a block's matrix, M + J^T G J. */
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

static void find_joint_gains(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        if (!is_open(joint->link)) continue;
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
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        link *joined = contact->link;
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

static void couple_bodies(const block *self, const link *joined) {
    uint32_t later = joined->bodies[1] > joined->bodies[0];
    link_block sum = block_between(joined, later, !later);
    take_from_entry(&self->matrix, joined->entry,
                    (const wmat[2]){ws_full(sum.linear), sum.linear_angular},
                    (const wmat[2]){sum.angular_linear, sum.angular});
}

SN_INLINE bool adds_gain(const link *joined) {
    return joined->has_gain[SN_LINEAR] || joined->has_gain[SN_ANGULAR] || joined->holds;
}

SN_INLINE void assemble_links(block *self, uint32_t place) {
    spatial *matrix = &self->matrix.nodes[place].diagonal;
    clear_column(&self->matrix, place);
    for (uint32_t e = self->link_ends.first[place]; e != SN_NONE; e = self->link_ends.next[e]) {
        const link *joined = &self->links[e / 2];
        if (!adds_gain(joined)) continue;
        link_block own = block_between(joined, e % 2, e % 2);
        *matrix =
            spatial_add(*matrix, (spatial){own.linear, own.angular_linear, ws_of(own.angular)});
        if (joined->entry != SN_NONE && place < joined->bodies[!(e % 2)])
            couple_bodies(self, joined);
    }
}

static void assemble_columns(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t place = begin; place < end; place++) {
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
        if (rows->bodies[i] >= self->size) continue;
        lane_velocity own = rows->jacobian[i];
        wv linear = wv_scale(own.linear, gain), angular = wv_scale(own.angular, gain);
        spatial *matrix = &self->matrix.nodes[rows->bodies[i]].diagonal;
        matrix->linear = ws_add(matrix->linear, ws_of(wmat_outer(linear, own.linear)));
        matrix->coupling = wmat_add(matrix->coupling, wmat_outer(angular, own.linear));
        matrix->angular = ws_add(matrix->angular, ws_of(wmat_outer(angular, own.angular)));
        for (uint32_t j = 0; j < rows->body_count; j++) {
            if (rows->bodies[j] >= rows->bodies[i]) continue;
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
    over_open_joints(&at, find_joint_gains);
    over_contacts(&at, find_contact_gains);
    over_members(&at, assemble_columns);
    for (uint32_t i = 0; i < gear_count(self); i++) assemble_gear(self, &self->gears[i]);
}
