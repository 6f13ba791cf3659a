/* Makes a batch ready for its first substep. */
#pragma once

#include "solver/direct/build.h"
#include "solver/direct/gyroscopic.h"
#include "solver/direct/load_contacts.h"
#include "solver/direct/load_joints.h"
#include "solver/direct/stiffness.h"

static void load_block(block *self, const sn_direct *direct, const sn_batch *batch,
                       sn_batch_hands hands) {
    const sn_block *first = sn_block_in(direct, batch, 0);
    sn_pattern pattern = sn_block_pattern(first);
    *self = (block){
        .pattern = pattern,
        .direct = direct,
        .hands = hands,
        .tick = batch->tick,
        .bounce_speed = direct->sweep->model->settings.bounce_speed,
        .lanes = batch->count,
        .size = pattern.size.bodies,
        .member_count = pattern.size.bodies,
        .ground = SN_NONE,
        .bordered = first->bordered,
    };
    spare_parts spare;
    lay_out_block(&pattern, batch->contacts, (char *)self, self, &spare);
    find_sources(self, batch);
    EACH_LANE (lane) {
        const sn_block *own = self->sources[lane].block;
        put(&self->spare_rounds, lane,
            own->parts.bodies.count + own->inner.count + own->outer.count);
    }
    self->spare_rounds = minimum(quot(splat(SPARE_WORK), self->spare_rounds), splat(SPARE_ROUNDS));
    self->floating = pattern.outside_ends || self->bordered ? no_lanes() : all_lanes();
    self->joints_descend = pattern.size.joints &&
                           place_of_joint(self, 0) > place_of_joint(self, pattern.size.joints - 1);

    pass at = {.self = self};
    self->mass = sum_over_members(&at, load_members).x;
    self->floating = but_not(self->floating, at.found.lanes);
    for (uint32_t i = 0; i < pattern.size.joints; i++) link_joint(self, &spare, i);
    over_joints(&at, load_joints);
    for (uint32_t i = 0; i < gear_count(self); i++) load_block_gear(self, i);
    self->moving = self->member_count;
    self->limit_count = self->stop_count;
    self->drive_count = self->cap_count;
    if (GENERAL) load_block_contacts(self, batch);
    if (GENERAL && pattern.may_be_crooked) load_play(self);
    list_all_ends(self);
    if (GENERAL) list_rows(self);
    build_block(self, 0);
    for (uint32_t i = 0; i < gear_count(self); i++) weigh_gear(self, &self->gears[i]);
    if (GENERAL && self->hinged) over_members(&at, hold_twists);
    start_stiffness(self);
}
