/* Keeps a contact's levers up with its bodies, by the rule of rows/levers.h. */
#pragma once

#include "solver/direct/block.h"

SN_INLINE const member *member_of(const block *self, const block_contact *contact, uint32_t side) {
    return &self->members[contact->link->bodies[side]];
}

SN_INLINE bool is_inside(const block *self, const block_contact *contact, uint32_t side) {
    return contact->link->bodies[side] < self->size;
}

static void start_levers(const block *self, block_contact *contact) {
    const contact_rows *rows = &contact->rows;

    const wv spins[2] = {member_of(self, contact, 0)->v.angular,
                         member_of(self, contact, 1)->v.angular};
    find_carriers(spins, rows->center, rows->axes.x, less(zero(), load_of(contact)),
                  self->tick->h * self->tick->count, contact->carries);
    contact->carried = any(either(contact->carries[0], contact->carries[1]));
    for (uint32_t side = 0; side < 2; side++) {
        const member *body = member_of(self, contact, side);
        contact->girths[side] = zero();
        if (!is_inside(self, contact, side)) continue;
        contact->girths[side] =
            pick(contact->carries[side], zero(), girth_of(body->moments, body->inverse_mass));
    }
}

SN_INLINE wv spindle_at(const block *self, const block_contact *contact, uint32_t side) {
    return is_inside(self, contact, side) ? member_of(self, contact, side)->world_spindle
                                          : wv_zero();
}

/* The turn of one side's levers, as its spindle makes its `swing` in the time `elapsed`. */
SN_INLINE wq swing_of(const block *self, const block_contact *contact, uint32_t side,
                      double elapsed) {
    wq swing = is_inside(self, contact, side) ? member_of(self, contact, side)->swing
                                              : (wq){wv_zero(), one()};
    if (!contact->carried) return swing;
    wv turn = wv_scale(member_of(self, contact, side)->v.angular, splat(elapsed));
    return wq_pick(contact->carries[side], wq_from_rotation(turn), swing);
}

static void turn_levers(const block *self, block_contact *contact, double elapsed) {
    contact_rows *rows = &contact->rows;
    for (uint32_t side = 0; side < 2; side++) {
        if (!is_inside(self, contact, side) && !contact->carried) continue;
        wq swing = swing_of(self, contact, side, elapsed);
        for (uint32_t i = 0; i <= rows->count; i++) {
            wv *lever = i < rows->count ? &rows->levers[i][side] : &rows->center[side];
            *lever = wv_add(*lever, shift_by(swing, turning_part(*lever, rows->axes.x,
                                                                 contact->girths[side], side)));
        }
    }
}

/* A lever's tip moves along an arc. Its mean speed along the normal, over a substep, exceeds the
 * row's by the dot product of its turning part and its side's bend. */
SN_INLINE wf point_arc(const block_contact *contact, uint32_t point, const wv bends[2]) {
    const contact_rows *rows = &contact->rows;
    wf rises[2];
    for (uint32_t side = 0; side < 2; side++)
        rises[side] = dot(bends[side], turning_part(rows->levers[point][side], rows->axes.x,
                                                    contact->girths[side], side));
    return only(rows->present[point], sub(rises[1], rises[0]));
}

/* The bend for a body that moves to its trial pose. */
SN_INLINE wv measure_bend(const block *self, const block_contact *contact, uint32_t side) {
    if (!is_inside(self, contact, side) && !contact->carried) return wv_zero();
    wv normal = contact->rows.axes.x, now = spindle_at(self, contact, side),
       spin = member_of(self, contact, side)->v.angular;
    wq swing = swing_of(self, contact, side, self->tick->h);
    wv followed = wv_pick(contact->carries[side], spin, cross(now, cross(spin, now)));
    return wv_sub(wv_scale(shift_by(wq_inverse(swing), normal), splat(self->tick->inverse_h)),
                  cross(normal, followed));
}

/* What to add to the slip, so that friction that holds carries a rider along an arc. */
SN_INLINE wv arc_slip(const block *self, const block_contact *contact) {
    wv falls[2];
    for (uint32_t side = 0; side < 2; side++)
        falls[side] =
            wv_only(contact->carries[side], centripetal(member_of(self, contact, side)->v.angular,
                                                        contact->rows.center[side]));
    wv slip = wmat_project(sliding_axes(contact),
                           wv_scale(wv_sub(falls[1], falls[0]), splat(0.5 * self->tick->h)));
    return vec(zero(), slip.y, slip.z);
}

SN_INLINE contact_watch *watch_of(const block *self, const block_contact *contact) {
    return &self->watches[contact - self->contacts];
}

static void find_arms(block_contact *contact) {
    for (uint32_t i = 0; i < contact->rows.count; i++)
        for (uint32_t side = 0; side < 2; side++)
            contact->points[i].arms[side] =
                cross(contact->rows.levers[i][side], contact->rows.axes.x);
}

/* Levers keep their lengths as they turn, nearly, so this is only for a new manifold. */
static void find_reaches(const block *self, const block_contact *contact, wm lanes) {
    const contact_rows *rows = &contact->rows;
    for (uint32_t side = 0; side < 2; side++) {
        wf squared = zero(), *reach = &watch_of(self, contact)->reaches[side];
        for (uint32_t i = 0; i < rows->count && is_inside(self, contact, side); i++)
            squared = maximum(
                only(rows->present[i], dot(rows->levers[i][side], rows->levers[i][side])), squared);
        *reach = pick(lanes, root(squared), *reach);
    }
}
