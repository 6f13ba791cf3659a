/* Adds a finished substep's impulses to what the step reports. */
#pragma once

#include "solver/direct/foresight.h"

/* What is reported keeps to the bounds, which the rounds may miss by their margin. */
static void total_joints(pass *at, uint32_t begin, uint32_t end) {
    for (block_joint *joint = at->self->joints + begin; joint < at->self->joints + end; joint++) {
        for (uint32_t g = 0;
             g < group_count(joint) && joint->layout.groups[g].type != SN_GROUP_LOCK; g++) {
            row_group *group = &joint->rows.groups[g];
            const group_state *state = &joint->link->states[g];
            if (joint->layout.groups[g].type != SN_GROUP_LIMIT)
                group->impulse = wv_limit(group->impulse, group->full_cap);
            else
                group->impulse.x =
                    only(state->held, pick(state->at_upper, minimum(group->impulse.x, zero()),
                                           maximum(group->impulse.x, zero())));
        }
        total_joint(&joint->rows);
    }
}

static void total_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        wf load = set_friction_caps(contact, all_lanes(), 1);
        contact->total = add(contact->total, load);
        note_load_growth(contact, load);
    }
}

static void total_block(block *self) {
    pass at = {.self = self};
    over_joints(&at, total_joints);
    over_contacts(&at, total_contacts);
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++) {
        gear->rows.impulse = gear->group.impulse.x;
        gear->rows.total = add(gear->rows.total, gear->rows.impulse);
    }
}
