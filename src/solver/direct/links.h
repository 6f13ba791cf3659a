/* Makes the links of a batch, and lists them by body. */
#pragma once

#include "solver/direct/storage.h"

#define DRIVE_MARGIN 5e-4f
#define FRICTION_MARGIN 2e-2f

static const sn_group_layout point_layout = {SN_GROUP_LIMIT, 0, 1, 0, false, false, false, false};
static const sn_group_layout sway_layout = {SN_GROUP_LOCK, 0, 7, 0, false, false, false, false};
/* Friction is a motor that wants no motion: against sliding, twisting and rolling. */
static const sn_group_layout friction_layouts[FRICTION_GROUPS] = {
    {SN_GROUP_MOTOR, 0, 6, 0, false, false, false, false},
    {SN_GROUP_MOTOR, 0, 1, 0, true, false, false, false},
    {SN_GROUP_MOTOR, 0, 6, 0, true, false, false, false},
};

static link *add_link(block *self, spare_parts *spare, const uint32_t bodies[2], const wv *levers,
                      const sn_group_layout *layouts, uint32_t group_count, bool pinned) {
    link *joined = &self->links[self->link_count++];
    joined->bodies[0] = bodies[0];
    joined->bodies[1] = bodies[1];
    joined->entry = !pinned && bodies[0] < self->size && bodies[1] < self->size
                        ? sn_entry_between(&self->pattern, bodies[0], bodies[1])
                        : SN_NONE;
    joined->group_count = group_count;
    joined->layouts = layouts;
    joined->groups = spare->groups;
    joined->states = spare->states;
    joined->levers = levers;
    joined->point = NULL;
    joined->has_rows[SN_LINEAR] = joined->has_rows[SN_ANGULAR] = false;
    joined->bounded = self->bounded + self->bounded_count;
    joined->bounded_count = 0;
    spare->groups += group_count;
    spare->states += group_count;
    for (uint32_t g = 0; g < group_count; g++) {
        joined->has_rows[layouts[g].angular] = true;
        if (layouts[g].type == SN_GROUP_LOCK) continue;
        joined->bounded_count++;
        self->bounded[self->bounded_count++] =
            (bounded_group){&joined->groups[g], &joined->states[g], layouts[g],
                            layouts == friction_layouts ? FRICTION_MARGIN : DRIVE_MARGIN};
    }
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

SN_INLINE void init_state(group_state *state, wf mobility, wf softness) {
    state->mobility = mobility;
    state->mass = inverse(mobility);
    state->softness = softness;
    state->held = all_lanes();
    state->at_upper = state->strays = no_lanes();
    state->gain = state->full_gain = ws_diagonal(wv_all(inverse(softness)));
    state->base = state->offset = state->speed = state->bias = state->modelled_miss =
        state->last_correction = wv_zero();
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
    for (uint32_t i = self->link_count; i-- > 0;)
        if (is_open(&self->links[i])) list_ends(self, self->link_ends, &self->links[i], i);
}
