/* Fills a batch's contacts from the model. */
#pragma once

#include "solver/direct/immobile_points.h"
#include "solver/direct/links.h"
#include "solver/direct/load_bodies.h"

/* The radius of the geometric stiffness on each side; see stiffness.h. A capsule or a cylinder is
 * flat along its length, so a body that is round itself still rocks on a much larger one. */
static void load_radii(block *self, block_contact *contact) {
    const contact_rows *rows = &contact->rows;
    wf own[2];
    for (uint32_t side = 0; side < 2; side++)
        EACH_LANE (lane)
            put(&own[side], lane,
                contact->data[lane]->radii[side ^ (contact->swapped >> lane & 1)]);
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t place = contact->link->bodies[side];
        contact->leverage[side] = contact->radii[side] = zero();
        if (place >= self->size) continue;
        wf along = dot(rows->center[side], rows->axes.x),
           outwards = maximum(side ? along : neg(along), zero());
        wf radius =
            only(rows->present[0], add(outwards, maximum(sub(own[!side], own[side]), zero())));
        if (!any(less(zero(), radius))) continue;
        wv normal = in_principal_axes(self, place, rows->axes.x);
        contact->radii[side] = radius;
        contact->leverage[side] =
            mul(times(radius, self->tick->h), dot(wv_sub(wv_all(one()), wv_mul(normal, normal)),
                                                  self->members[place].inverse_moments));
        self->curved = true;
    }
}

static wm in_one_mechanism(const block *self, const block_contact *contact) {
    const sn_member *members = self->direct->sweep->survey->members.data;
    unsigned lanes = 0;
    EACH_LANE (lane) {
        const uint32_t *ends = contact->data[lane]->bodies;
        lanes |= (unsigned)(members[ends[0]].node == members[ends[1]].node) << lane;
    }
    return lanes_in(lanes);
}

static void load_block_contact(block *self, block_contact *contact, const uint32_t bodies[2],
                               unsigned empty) {
    contact_rows *rows = &contact->rows;
    load_contact(rows, contact->data, contact->swapped, empty, self->tick);
    contact->controlled = any_controlled(contact->data, self->tick);
    if (contact->controlled) {
        load_controls(&contact->controls, rows, self->direct->sweep->model, contact->data,
                      contact->swapped);
        rows->friction_impulse.z = quot(rows->friction_impulse.z, contact->controls.narrowing);
    }
    contact->age = contact->total = contact->approach_speed = zero();
    contact->bounces = any(less(zero(), rows->restitution));
    if (contact->bounces)
        contact->pull = gravity_pull(self->direct->sweep->model, contact->data, self->tick);
    for (int side = 0; side < 2; side++) {
        member *body = &self->members[bodies[side]];
        body->touched = either(body->touched, rows->present[0]);
        body->has_contacts = bodies[side] < self->size;
    }
    contact->friction_count = any(less(zero(), rows->rolling_resistance)) ? FRICTION_GROUPS : 1;
    bool twists = any(less(zero(), rows->twist_arm));
    link *joined = contact->link = add_link(self, bodies, rows->center, false);
    joined->contact = contact;
    joined->has_rows[SN_LINEAR] = true;
    joined->has_rows[SN_ANGULAR] = twists || contact->friction_count > TWISTING;
    set_immobile_points_apart(self, contact, all_lanes());

    wf mobility[2], leverage[2];
    wv levers[2] = {in_principal_axes(self, bodies[0], rows->center[0]),
                    in_principal_axes(self, bodies[1], rows->center[1])};
    rough_mobility(self, joined, levers, mobility, leverage);
    contact->mass = inverse(mobility[SN_LINEAR]);
    load_radii(self, contact);
    contact->own = bodies[0] < self->size ? in_one_mechanism(self, contact) : no_lanes();
    contact->stops = self->stops + self->stop_count;
    contact->frictions = self->caps + self->cap_count;
    self->stop_count += rows->count;
    self->cap_count += contact->friction_count;
    wf least_gain = maximum(times(contact->mass, POINT_GAIN), times(self->mass, CONTACT_GAIN));
    for (uint32_t i = 0; i < rows->count; i++)
        init_stop(&contact->stops[i], contact->mass, least_gain,
                  times(self->mass, MOST_CONTACT_GAIN), false);
    const uint32_t friction_rows[FRICTION_GROUPS] = {twists ? 7 : 6, 1, 6};
    for (uint32_t g = 0; g < contact->friction_count && g < FRICTION_GROUPS; g++)
        init_cap(&contact->frictions[g], friction_rows[g], mobility[g != SLIDING], true);
    if (contact->controlled) contact->frictions[SLIDING].creep = &contact->controls.creep;
}

SN_INLINE sn_contact_data *inner_contact(const block *self, uint32_t lane, uint32_t index) {
    const sn_direct *direct = self->direct;
    return &direct->sweep->model->contacts
                .data[direct->blocks.inner.data[self->sources[lane].block->inner.first + index]];
}

static uint32_t outside_end(block *self, const uint32_t slots[LANES]) {
    EACH_LANE (lane)
        if (body_moves(self->direct->sweep->model, slots[lane])) return add_outside(self, slots);
    if (self->ground == SN_NONE) self->ground = add_outside(self, slots);
    return self->ground;
}

static void load_block_contacts(block *self, const sn_batch *batch) {
    const sn_direct *direct = self->direct;
    sn_model *model = direct->sweep->model;
    unsigned unused = ~0u << self->lanes, present;
    for (uint32_t i = 0; i < self->pattern.size.contacts; i++) {
        block_contact *contact = &self->contacts[self->contact_count++];
        const uint32_t *words = self->pattern.contacts + (size_t)SN_CONTACT_WORDS * i;
        EACH_LANE (lane) contact->data[lane] = inner_contact(self, lane, i);
        for (uint32_t lane = 0; lane < self->lanes && i + 2 < self->pattern.size.contacts; lane++)
            sn_fetch(inner_contact(self, lane, i + 2), sizeof(sn_contact_data));
        contact->swapped = 0;
        contact->skipped = unused;
        load_block_contact(
            self, contact,
            (const uint32_t[2]){self->pattern.place_of[words[0]], self->pattern.place_of[words[1]]},
            0);
    }
    uint32_t cursors[LANES] = {0}, place;
    while ((present = sn_next_outer_contacts(direct, batch, cursors, &place)) != 0) {
        block_contact *contact = &self->contacts[self->contact_count++];
        uint32_t others[LANES];
        contact->swapped = 0;
        contact->skipped = ~present;
        EACH_LANE (lane) {
            uint32_t from = present >> lane & 1 ? lane : sn_lowest_bit(present);
            uint64_t key = direct->blocks.outer
                               .data[self->sources[from].block->outer.first + cursors[from] - 1];
            contact->data[lane] = &model->contacts.data[direct->contacts[(uint32_t)key]];
            unsigned swapped = contact->data[lane]->bodies[0] == slot_at(self, from, place);
            others[lane] = contact->data[lane]->bodies[swapped];
            contact->swapped |= swapped << lane;
        }
        load_block_contact(self, contact, (const uint32_t[2]){outside_end(self, others), place},
                           ~present & ~(present & 1 ? unused : 0));
        self->floating = but_not(self->floating, contact->rows.present[0]);
    }
}
