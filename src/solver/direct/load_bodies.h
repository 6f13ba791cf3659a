/* Fills a batch's members from the model. */
#pragma once

#include "solver/direct/passes.h"
#include "solver/direct/sources.h"

SN_INLINE void start_member(const block *self, uint32_t index) {
    member *body = &self->members[index];
    body->pose = (lane_pose){wv_zero(), wq_normalize(body->pose.q)};
    *change_of(self, index) = body->applied = (lane_velocity){wv_zero(), wv_zero()};
    body->touched = no_lanes();
    body->locked = body->has_contacts = false;
}

/* Without mass, and at rest, it passes exact zeros to the body that it hangs from. */
static void blank_padding(member *body, wm present) {
    body->mass = only(present, body->mass);
    body->stiffness_size = only(present, body->stiffness_size);
    body->inverse_mass = pick(present, body->inverse_mass, one());
    body->moments = wv_pick(present, body->moments, wv_all(one()));
    body->inverse_moments = wv_inverse(body->moments);
    wv *motions[] = {&body->v.linear, &body->v.angular, &body->slow_spin, &body->push,
                     &body->twist};
    for (size_t i = 0; i < SN_COUNT(motions); i++) *motions[i] = wv_only(present, *motions[i]);
}

static void load_member(const block *self, uint32_t place) {
    const sn_model *model = self->direct->sweep->model;
    member *body = &self->members[place];
    wf h = splat(self->tick->h);
    sn_body_data *data[LANES];
    lane_rows records;
    body_inputs inputs;
    EACH_LANE (lane) data[lane] = body_at(self, lane, place);
    ROWS_IN(records, data);
    load_body_states(&records, &body->pose.q, &body->v, &inputs);
    body->slow_spin = gather_vector(&records, IN_BODY(slow_spin));
    if (!self->pattern.outside_ends)
        EACH_LANE (lane)
            wv_put_offset(&body->offset, lane, data[lane]->center, self->sources[lane].origin);
    start_member(self, place);
    self->matrix.nodes[place].pin = NULL;
    body->mass = inputs.mass;
    body->inverse_mass = inverse(inputs.mass);
    body->moments = inputs.moments;
    body->spindle = spindle_of(inputs.moments);
    body->inverse_moments = wv_inverse(inputs.moments);
    body->push = wv_scale(acceleration_of(&inputs, model->settings.gravity), h);
    body->twist = wv_scale(inputs.torque, h);
    for (int i = 0; i < 2; i++) body->kept[i] = kept_by_damping(inputs.damping[i], h);
    body->stiffness = ws_zero();
    body->strain = zero();
    EACH_LANE (lane) put(&body->stiffness_size, lane, data[lane]->stiffness);
    body->stiffness_size = maximum(body->stiffness_size, zero());
    body->turned = body->steady_spin = wv_zero();

    uint32_t lanes = lanes_at(self, place);
    if (lanes < self->lanes) blank_padding(body, present_at(self, place));
    body->locked = load_locks(&body->locks, &records, body->moments);
    self->matrix.nodes[place].free = body->locked ? &body->locks.free : NULL;
    if (body->locked) body->push = wv_mul(body->push, body->locks.free.linear);
    body->twisting =
        twist_rule_of(body->locked ? twisting_moments(&body->locks, body->moments) : body->moments,
                      self->tick->h);
    if (!is_bordered(self)) return;
    body->tracker = start_tracking(body->moments, body->inverse_mass, wq_matrix(body->pose.q));
    EACH_LANE (lane)
        body->borders[lane] = lane < lanes
                                  ? self->direct->blocks.border_of.data[slot_at(self, lane, place)]
                                  : SN_NONE;
}

/* The terms are the masses. Finds the lanes that have an axis lock. */
static void load_members(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        if (place + 2 < end) {
            EACH_LANE (lane)
                sn_prefetch_all(body_at(self, lane, place + 2), offsetof(sn_body_data, reach));
        }
        load_member(self, place);
        const member *body = &self->members[place];
        add_term(at, body, vec(body->mass, zero(), zero()));
        if (body->locked) note_lanes(at, less(zero(), mul(body->locks.bits, body->mass)));
    }
}

static uint32_t add_outside(block *self, const uint32_t slots[LANES]) {
    const sn_model *model = self->direct->sweep->model;
    member *body = &self->members[self->member_count];
    body->pose.q = (wq){wv_zero(), one()};
    body->v = (lane_velocity){wv_zero(), wv_zero()};
    EACH_LANE (lane) {
        if (!body_moves(model, slots[lane])) continue;
        const sn_body_data *data = &model->bodies.data[slots[lane]];
        wq_put(&body->pose.q, lane, data->orientation);
        wv_put(&body->v.linear, lane, data->velocity);
        wv_put(&body->v.angular, lane, data->spin);
        self->carried = true;
    }
    start_member(self, self->member_count);
    body->twisting = twist_rule_of(wv_all(one()), self->tick->h);
    return self->member_count++;
}
