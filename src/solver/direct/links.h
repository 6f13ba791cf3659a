/* Makes the links of a batch, and lists them and their rows. */
#pragma once

#include "solver/direct/storage.h"

static link *add_link(block *self, const uint32_t bodies[2], const wv *levers, bool pinned) {
    link *joined = &self->links[self->link_count++];
    joined->bodies[0] = bodies[0];
    joined->bodies[1] = bodies[1];
    joined->entry = !pinned && bodies[0] < self->size && bodies[1] < self->size
                        ? sn_entry_between(&self->pattern, bodies[0], bodies[1])
                        : SN_NONE;
    joined->levers = levers;
    joined->contact = NULL;
    joined->has_rows[SN_LINEAR] = joined->has_rows[SN_ANGULAR] = joined->idle = joined->even =
        false;
    return joined;
}

/* How the link's two bodies answer an impulse, averaged over directions. The smaller part of an
 * uneven inertia is left out of the angular figure, or a thin rod would make every row soft. */
static void rough_mobility(const block *self, const link *joined, const wv levers[2],
                           wf mobility[2], wf leverage[2]) {
    mobility[0] = mobility[1] = zero();
    for (int side = 0; side < 2; side++) {
        leverage[side] = zero();
        if (joined->bodies[side] >= self->size) continue;
        const member *body = &self->members[joined->bodies[side]];
        wv squares = wv_mul(levers[side], levers[side]);
        leverage[side] = dot(wv_sub(wv_all(wv_sum(squares)), squares), body->inverse_moments);
        mobility[0] = add(mobility[0], plus(body->inverse_mass, leverage[side], splat(0.5)));
        mobility[1] = add(mobility[1], quot(splat(3), wv_sum(body->moments)));
    }
}

SN_INLINE void init_lock(group_state *state, wf mobility, wf gain) {
    state->give = quot(mobility, gain);
    state->gain = ws_diagonal(wv_all(inverse(state->give)));
}

SN_INLINE void init_stop(stop *row, wf mass, wf least_gain, wf most_gain, bool soft) {
    row->mass = mass;
    row->least_gain = least_gain;
    row->most_gain = most_gain;
    row->soft = soft;
    row->regained = false;
    row->step = zero();
}

SN_INLINE void init_cap(cap *row, uint32_t rows, wf mobility, bool friction) {
    row->rows = rows;
    row->regained = false;
    row->margin = friction ? FRICTION_MARGIN : DRIVE_MARGIN;
    row->slack = friction ? CREEP : SLACK;
    row->held = row->damped = no_lanes();
    row->compliance = NULL;
    row->curve = NULL;
    row->creep = NULL;
    row->mass = inverse(mobility);
    row->most_gain = times(row->mass, friction ? LOOP_GAIN : DRIVE_GAIN);
}

SN_INLINE wv in_principal_axes(const block *self, uint32_t body, wv lever) {
    return rotate(wq_inverse(self->members[body].pose.q), lever);
}

SN_INLINE void list_ends(const block *self, end_lists lists, const link *joined, uint32_t index) {
    for (uint32_t side = 0; side < 2; side++) {
        if (joined->bodies[side] >= self->size) continue;
        lists.next[2 * index + side] = lists.first[joined->bodies[side]];
        lists.first[joined->bodies[side]] = 2 * index + side;
    }
}

/* Going backwards leaves each list in order. */
static void list_all_ends(const block *self) {
    memset(self->joint_ends.first, 0xff, self->size * sizeof(uint32_t));
    for (uint32_t i = self->pattern.size.joints; i-- > 0;)
        list_ends(self, self->joint_ends, self->joints[i].link, i);
    if (!GENERAL) return;
    memset(self->link_ends.first, 0xff, self->size * sizeof(uint32_t));
    for (uint32_t i = self->link_count - self->contact_count; i-- > 0;)
        if (is_open(&self->links[i])) list_ends(self, self->link_ends, &self->links[i], i);
    memcpy(self->first_joint_links, self->link_ends.first, self->size * sizeof(uint32_t));
}

/* Lists the contacts that are near in any lane, with their rows and their ends. The order must not
 * depend on which came near first, since that may have been in another lane. */
static void list_near_contacts(block *self) {
    self->listed.contact_count = 0;
    self->listed.stop_count = self->limit_count;
    self->listed.cap_count = self->drive_count;
    self->watching = false;
    for (uint32_t index = 0; index < self->contact_count; index++) {
        self->watching |= any(but_not(all_lanes(), self->watches[index].near));
        if (!any(self->watches[index].near)) continue;
        block_contact *contact = &self->contacts[index];
        self->listed.contacts[self->listed.contact_count++] = contact;
        for (uint32_t i = 0; i < contact->rows.count; i++)
            self->listed.stops[self->listed.stop_count++] = &contact->stops[i];
        for (uint32_t g = 0; g < contact->friction_count; g++)
            self->listed.caps[self->listed.cap_count++] = &contact->frictions[g];
    }
    memcpy(self->link_ends.first, self->first_joint_links, self->size * sizeof(uint32_t));
    for (uint32_t i = self->listed.contact_count; i-- > 0;) {
        const link *joined = self->listed.contacts[i]->link;
        list_ends(self, self->link_ends, joined, (uint32_t)(joined - self->links));
    }
}

/* Until the first solve, the contacts that bear a load are near. */
static void list_rows(block *self) {
    for (uint32_t i = 0; i < self->limit_count; i++) self->listed.stops[i] = &self->stops[i];
    for (uint32_t i = 0; i < self->drive_count; i++) self->listed.caps[i] = &self->caps[i];
    for (uint32_t i = 0; i < self->contact_count; i++) {
        contact_watch *watch = &self->watches[i];
        for (int side = 0; side < 2; side++) {
            uint32_t body = self->contacts[i].link->bodies[side];
            watch->bodies[side] = body < self->size ? body : self->size;
        }
        watch->near = less(zero(), load_of(&self->contacts[i]));
    }
    if (self->contact_count) self->jolts[self->size] = wv_zero();
    list_near_contacts(self);
}
