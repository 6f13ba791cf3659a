/* One linear solve of a block, with every row in its present state. */
#pragma once

#include "solver/direct/factor.h"

SN_INLINE wv impulse_at_speed(const group_state *state, uint32_t rows) {
    wv miss = wv_add(state->speed, state->offset);
    if (rows == 1) return vec(minus(state->base.x, state->gain.diagonal.x, miss.x), zero(), zero());
    return wv_sub(state->base, ws_apply(state->gain, miss));
}

/* Reads the rows' speeds, and gives the bodies what the impulses would change by at those speeds.
 */
SN_INLINE void push_link(block *self, const link *joined) {
    lane_velocity speed = link_speed(self, joined), push = {wv_zero(), wv_zero()};
    if (joined->point) {
        joined->point_state->speed = speed.linear;
        joined->point_state->offset = joined->point_state->bias;
        push.linear = wv_sub(impulse_at_speed(joined->point_state, 7), joined->point->impulse);
    }
    for (uint32_t g = 0; g < joined->group_count; g++) {
        sn_group_layout layout = joined->layouts[g];
        const row_group *group = &joined->groups[g];
        joined->states[g].speed =
            group_from_world(group, layout.rows, layout.angular ? speed.angular : speed.linear);
        wv part = group_to_world(
            group, layout.rows,
            wv_sub(impulse_at_speed(&joined->states[g], layout.rows), group->impulse));
        if (layout.angular)
            push.angular = wv_add(push.angular, part);
        else
            push.linear = wv_add(push.linear, part);
    }
    if (joined->bodies[0] < self->size) {
        lane_velocity *a = &self->members[joined->bodies[0]].change;
        *a = (lane_velocity){
            wv_sub(a->linear, push.linear),
            wv_sub(a->angular, wv_add(push.angular, cross(joined->levers[0], push.linear)))};
    }
    if (joined->bodies[1] < self->size) {
        lane_velocity *b = &self->members[joined->bodies[1]].change;
        *b = (lane_velocity){
            wv_add(b->linear, push.linear),
            wv_add(b->angular, wv_add(push.angular, cross(joined->levers[1], push.linear)))};
    }
}

SN_INLINE void take_answer(group_state *state, wv *impulse, uint32_t rows, wv change, wm live) {
    state->speed = wv_add(state->speed, wv_only(live, change));
    *impulse = wv_pick(live, impulse_at_speed(state, rows), *impulse);
}

SN_INLINE void answer_link(const block *self, const link *joined, wm live) {
    lane_velocity a = self->members[joined->bodies[0]].change,
                  b = self->members[joined->bodies[1]].change;
    wv linear = wv_sub(velocity_at(b, joined->levers[1]), velocity_at(a, joined->levers[0])),
       angular = wv_sub(b.angular, a.angular);
    if (joined->point) take_answer(joined->point_state, &joined->point->impulse, 7, linear, live);
    for (uint32_t g = 0; g < joined->group_count; g++) {
        sn_group_layout layout = joined->layouts[g];
        row_group *group = &joined->groups[g];
        take_answer(&joined->states[g], &group->impulse, layout.rows,
                    group_from_world(group, layout.rows, layout.angular ? angular : linear), live);
    }
}

static void push_gear(block *self, block_gear *gear) {
    const gear_rows *rows = &gear->rows;
    gear->state.speed = vec(gear_speed(self, rows), zero(), zero());
    wf push = sub(impulse_at_speed(&gear->state, 1).x, gear->group.impulse.x);
    for (uint32_t i = 0; i < rows->body_count; i++) {
        if (rows->bodies[i] >= self->size) continue;
        lane_velocity *change = &self->members[rows->bodies[i]].change;
        *change = (lane_velocity){wv_plus(change->linear, rows->jacobian[i].linear, push),
                                  wv_plus(change->angular, rows->jacobian[i].angular, push)};
    }
}

static void answer_gear(const block *self, block_gear *gear, wm live) {
    wf change = zero();
    for (uint32_t i = 0; i < gear->rows.body_count; i++)
        change = add(change,
                     row_speed(gear->rows.jacobian[i], self->members[gear->rows.bodies[i]].change));
    take_answer(&gear->state, &gear->group.impulse, 1, vec(change, zero(), zero()), live);
}

static void solve_block(block *self, wm live) {
    if (any(self->stale)) factor_block(self);
    for (uint32_t i = 0; i < self->open_count; i++) push_link(self, self->open_links[i]);
    for (uint32_t i = 0; i < self->pattern.size.gears; i++) push_gear(self, &self->gears[i]);
    substitute(self, live);
    for (uint32_t i = 0; i < self->open_count; i++) answer_link(self, self->open_links[i], live);
    for (uint32_t i = 0; i < self->pattern.size.gears; i++)
        answer_gear(self, &self->gears[i], live);
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v.linear = wv_add(body->v.linear, wv_only(live, body->change.linear));
        body->v.angular = wv_add(body->v.angular, wv_only(live, body->change.angular));
        body->change = (lane_velocity){wv_zero(), wv_zero()};
    }
}
