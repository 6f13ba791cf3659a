/* One linear solve of a block, with every row in its present state. */
#pragma once

#include "solver/direct/factor.h"
#include "solver/direct/response.h"

SN_INLINE wv impulse_at_speed(const group_state *state, uint32_t rows) {
    return model_impulse(state, rows, state->speed);
}

SN_INLINE void give_bodies(block *self, const link *joined, lane_velocity push) {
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

/* Reads the rows' speeds, and gives the bodies what the impulses would change by at those speeds.
 */
SN_INLINE void push_link(block *self, const link *joined, wm live) {
    lane_velocity speed = link_speed(self, joined), push = {wv_zero(), wv_zero()};
    if (joined->point) {
        joined->point_state->speed = wv_pick(live, speed.linear, joined->point_state->speed);
        joined->point_state->offset = joined->point_state->bias;
        push.linear = wv_sub(impulse_at_speed(joined->point_state, 7), joined->point->impulse);
    }
    for (uint32_t g = 0; g < joined->group_count; g++) {
        sn_group_layout layout = joined->layouts[g];
        const row_group *group = &joined->groups[g];
        joined->states[g].speed = wv_pick(
            live,
            group_from_world(group, layout.rows, layout.angular ? speed.angular : speed.linear),
            joined->states[g].speed);
        wv part = group_to_world(
            group, layout.rows,
            wv_sub(impulse_at_speed(&joined->states[g], layout.rows), group->impulse));
        if (layout.angular)
            push.angular = wv_add(push.angular, part);
        else
            push.linear = wv_add(push.linear, part);
    }
    give_bodies(self, joined, push);
}

SN_INLINE void find_steps(const block *self, const link *joined) {
    lane_velocity a = self->members[joined->bodies[0]].change,
                  b = self->members[joined->bodies[1]].change;
    wv linear = wv_sub(velocity_at(b, joined->levers[1]), velocity_at(a, joined->levers[0])),
       angular = wv_sub(b.angular, a.angular);
    if (joined->point) joined->point_state->step = linear;
    for (uint32_t g = 0; g < joined->group_count; g++)
        joined->states[g].step = group_from_world(&joined->groups[g], joined->layouts[g].rows,
                                                  joined->layouts[g].angular ? angular : linear);
}

static void push_gear(block *self, block_gear *gear, wm live) {
    const gear_rows *rows = &gear->rows;
    gear->state.speed.x = pick(live, gear_speed(self, rows), gear->state.speed.x);
    wf push = sub(impulse_at_speed(&gear->state, 1).x, gear->group.impulse.x);
    for (uint32_t i = 0; i < rows->body_count; i++) {
        if (rows->bodies[i] >= self->size) continue;
        lane_velocity *change = &self->members[rows->bodies[i]].change;
        *change = (lane_velocity){wv_plus(change->linear, rows->jacobian[i].linear, push),
                                  wv_plus(change->angular, rows->jacobian[i].angular, push)};
    }
}

/* Finds the step to where every row's model is met. */
static void solve_block(block *self, wm live) {
    if (any(self->stale)) factor_block(self);
    for (uint32_t i = 0; i < open_count(self); i++) push_link(self, self->open_links[i], live);
    for (uint32_t i = 0; i < gear_count(self); i++) push_gear(self, &self->gears[i], live);
    substitute(self);
    for (uint32_t i = 0; i < open_count(self); i++) find_steps(self, self->open_links[i]);
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++) {
        gear->state.step = wv_zero();
        for (uint32_t i = 0; i < gear->rows.body_count; i++)
            gear->state.step.x =
                add(gear->state.step.x,
                    row_speed(gear->rows.jacobian[i], self->members[gear->rows.bodies[i]].change));
    }
}

/* A lane with no share stays as it is, even if its step is not a number. */
SN_INLINE wv part_way(wv from, wv step, wf share) {
    return wv_add(from, wv_only(less(zero(), share), wv_scale(step, share)));
}

SN_INLINE void advance_group(group_state *state, wv *impulse, uint32_t rows, wf share) {
    wv goal = model_impulse(state, rows, wv_add(state->speed, state->step));
    *impulse = part_way(*impulse, wv_sub(goal, *impulse), share);
    state->speed = part_way(state->speed, state->step, share);
}

/* Takes `share` of the step. Velocities and impulses move together, so momentum is always kept. */
static void advance_block(block *self, wf share) {
    for (uint32_t i = 0; i < open_count(self); i++) {
        const link *joined = self->open_links[i];
        if (joined->point) advance_group(joined->point_state, &joined->point->impulse, 7, share);
        for (uint32_t g = 0; g < joined->group_count; g++)
            advance_group(&joined->states[g], &joined->groups[g].impulse, joined->layouts[g].rows,
                          share);
    }
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++)
        advance_group(&gear->state, &gear->group.impulse, 1, share);
    for (uint32_t place = 0; place < self->size; place++) {
        member *body = &self->members[place];
        body->v.linear = part_way(body->v.linear, body->change.linear, share);
        body->v.angular = part_way(body->v.angular, body->change.angular, share);
        body->change = (lane_velocity){wv_zero(), wv_zero()};
        if (!is_pinned(self, place)) continue;
        block_joint *pin = &self->joints[self->pattern.pins[place]];
        pin->core.impulse = part_way(pin->core.impulse, pin->point.step, share);
    }
}
