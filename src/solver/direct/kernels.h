/* The direct kernels of one instruction set: a block's stages, and its dealings with the wide sweep
 * and the model. Include after the set's header. */
#pragma once

#include "solver/direct/load.h"

/* Shows the bodies that border contacts touch to the wide sweep. */
static void publish_borders(const block *self, const sn_sweep *sweep, bool places) {
    for (uint32_t place = 0; place < self->size; place++) {
        member *body = &self->members[place];
        body->published = body->v;
        body_mobility mobility =
            places ? mobility_of_member(self, place) : (body_mobility){zero(), ws_zero()};
        EACH_LANE(lane) {
            if (body->borders[lane] == SN_NONE) continue;
            uint32_t entry = sweep->first_border + body->borders[lane];
            sweep->velocities[entry] = (sn_entry_velocity){wv_result(&body->v.linear, lane), 0,
                                                           wv_result(&body->v.angular, lane), 0};
            if (!places) continue;
            sweep->places[entry] = (sn_entry_place){
                wv_result(&body->pose.moved, lane),     result(&mobility.linear, lane),
                wq_result(&body->pose.q, lane),         wv_result(&mobility.angular.diagonal, lane),
                wv_result(&mobility.angular.off, lane), {0, 0}};
            sweep->travels[entry] = (sn_entry_travel){wv_result(&body->pose.moved, lane), 0,
                                                      wv_result(&body->turned, lane), 0};
        }
    }
}

/* What the wide sweep did to those bodies since is an impulse on the block. */
static void collect_borders(block *self, const sn_sweep *sweep) {
    for (member *body = self->members; body < self->members + self->size; body++) {
        wv linear = wv_zero(), angular = wv_zero();
        EACH_LANE(lane) {
            if (body->borders[lane] == SN_NONE) continue;
            const sn_entry_velocity *now =
                &sweep->velocities[sweep->first_border + body->borders[lane]];
            wv_put(&linear, lane, v3_sub(now->linear, wv_result(&body->published.linear, lane)));
            wv_put(&angular, lane, v3_sub(now->angular, wv_result(&body->published.angular, lane)));
        }
        linear = wv_scale(linear, body->mass);
        angular = ws_apply(body->inertia, angular);
        body->change = (lane_velocity){wv_add(body->change.linear, linear),
                                       wv_add(body->change.angular, angular)};
        body->applied = (lane_velocity){wv_add(body->applied.linear, linear),
                                        wv_add(body->applied.angular, angular)};
    }
}

static void store_block_contact(const block *self, const block_contact *contact) {
    contact_results results = {
        .total = contact->total, .approach_speed = contact->approach_speed, .turning = wv_zero()};
    wm bounced = no_lanes();
    for (uint32_t i = 0; i < contact->rows.count; i++)
        bounced = either(bounced,
                         both(contact->links[i].states->held, less(zero(), contact->bounces[i])));
    for (uint32_t i = 0; i < contact->rows.count; i++)
        results.loads[i] = pick(bounced, zero(), contact->links[i].groups->impulse.x);
    const link *friction = &contact->links[contact->rows.count];
    for (uint32_t g = 0; g < friction->group_count; g++) {
        const row_group *group = &friction->groups[g];
        /* Friction that slides is stored at its cap, so that the next step starts it sliding. */
        wf scale = quot(pick(bounced, zero(), group->cap), not_tiny(length(group->impulse)));
        wv impulse = wmat_apply(
            group->axes,
            wv_scale(group->impulse, pick(friction->states[g].held, minimum(scale, one()), scale)));
        if (g == 0)
            results.friction = impulse;
        else
            results.turning = wv_add(results.turning, impulse);
    }
    store_contact(&results, contact->rows.count, contact->data, contact->swapped, contact->skipped,
                  self->tick);
}

/* A motor's curve decides its cap, which the read-out compares its impulse with. */
static void note_curve_caps(const block_joint *joint) {
    for (uint32_t g = 0; g < group_count(joint); g++) {
        const group_state *state = &joint->link->states[g];
        row_group *group = &joint->rows.groups[g];
        if (joint->layout.groups[g].curved)
            group->cap = group->push_cap =
                pick(state->held, group->full_cap, length(group->impulse));
    }
}

static void store_block(block *self, const sn_direct *direct, const sn_batch *batch,
                        sn_tally *tally) {
    sn_model *model = direct->sweep->model;
    return_momentum(self);
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        note_curve_caps(joint);
        store_joint(&joint->rows, model, joint->data, self->lanes, joint->error, self->tick, tally);
    }
    for (uint32_t i = 0; i < gear_count(self); i++)
        store_gear(&self->gears[i].rows, model, self->gears[i].data, self->lanes, self->tick);
    for (uint32_t i = 0; i < contact_count(self); i++)
        store_block_contact(self, &self->contacts[i]);
    for (uint32_t place = 0; place < self->size; place++) {
        const member *body = &self->members[place];
        sn_body_data *data[LANES];
        wv slow_spin = sane_loads(body->slow_spin);
        EACH_LANE(lane) {
            data[lane] = &model->bodies.data[slot_at(direct, sn_block_in(direct, batch, lane),
                                                     &self->pattern, place)];
            if (lane < self->lanes) data[lane]->slow_spin = wv_result(&slow_spin, lane);
        }
        store_states(data, ~0u << self->lanes, body->pose, body->v);
    }
    tally->factorisations += self->factorisations;
}

static void run_block(const sn_direct *direct, const sn_batch *batch, sn_batch_stage stage,
                      void *memory, sn_tally *tally) {
    block *self = memory;
    if (stage == SN_BATCH_SOLVE) begin_substep(self);
    if (stage != SN_BATCH_LOAD && stage != SN_BATCH_STORE && is_bordered(self))
        collect_borders(self, direct->sweep);
    switch (stage) {
    case SN_BATCH_LOAD: load_block(self, direct, batch); break;
    case SN_BATCH_SOLVE: resolve_block(self, all_lanes(), true); break;
    case SN_BATCH_MOVE: move_block(self); break;
    case SN_BATCH_RELAX:
        relax_block(self);
        total_block(self);
        note_momentum_after(self);
        break;
    case SN_BATCH_STORE: store_block(self, direct, batch, tally); return;
    }
    if (is_bordered(self))
        publish_borders(self, direct->sweep, stage == SN_BATCH_LOAD || stage == SN_BATCH_MOVE);
}

static const sn_direct_kernels direct_kernels = {LANES, block_bytes, run_block};
