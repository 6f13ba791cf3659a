/* One linear solve of a block, with every row in its present state. */
#pragma once

#include "solver/direct/response.h"
#include "solver/direct/substitute.h"

/* B's motion against A's at the link, of the kinds that it has rows for. A may be NULL if it is
 * still, and so may B. */
SN_INLINE void motion_across(const link *joined, const lane_velocity *a, const lane_velocity *b,
                             wv motion[2]) {
    motion[SN_LINEAR] = motion[SN_ANGULAR] = wv_zero();
    if (joined->has_rows[SN_LINEAR]) {
        if (b) motion[SN_LINEAR] = velocity_at(*b, joined->levers[1]);
        if (a) motion[SN_LINEAR] = wv_sub(motion[SN_LINEAR], velocity_at(*a, joined->levers[0]));
    }
    if (joined->has_rows[SN_ANGULAR]) {
        if (b) motion[SN_ANGULAR] = b->angular;
        if (a) motion[SN_ANGULAR] = wv_sub(motion[SN_ANGULAR], a->angular);
    }
}

SN_INLINE void speed_across(const block *self, const link *joined, wv speed[2]) {
    uint32_t a = joined->bodies[0];
    motion_across(joined, a < self->size || self->carried ? &self->members[a].v : NULL,
                  &self->members[joined->bodies[1]].v, speed);
}

SN_INLINE void step_across(const block *self, const link *joined, wv step[2]) {
    uint32_t a = joined->bodies[0], b = joined->bodies[1];
    motion_across(joined, a < self->size ? &self->members[a].change : NULL,
                  b < self->size ? &self->members[b].change : NULL, step);
}

SN_INLINE void push_group(const row_group *group, group_state *state, wv in_world, wm live,
                          wv *push, uint32_t rows) {
    wv speed = wv_pick(live, wmat_project(group->axes, in_world), state->speed);
    set_rows(&state->speed, speed, rows);
    *push =
        wv_add(*push, rows_apply(group->axes,
                                 wv_sub(model_impulse(state, rows, speed), group->impulse), rows));
}

/* Reads the rows' speeds, and finds what the impulses would change by at those speeds. */
static void find_pushes(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    wm live = at->live;
    for (link *joined = self->links + begin; joined < self->links + end; joined++) {
        if (!is_open(joined)) continue;
        wv speed[2], push[2] = {wv_zero(), wv_zero()};
        speed_across(self, joined, speed);
        if (joined->point) {
            group_state *state = joined->point_state;
            state->speed = wv_pick(live, speed[SN_LINEAR], state->speed);
            state->offset = state->bias;
            push[SN_LINEAR] = wv_sub(model_impulse(state, 7, state->speed), joined->point->impulse);
        }
        for (uint32_t g = 0; g < joined->group_count; g++) {
            sn_group_layout layout = joined->layouts[g];
            WITH_ROWS(layout.rows, push_group, &joined->groups[g], &joined->states[g],
                      speed[layout.angular], live, &push[layout.angular]);
        }
        if (joined->has_rows[SN_LINEAR]) joined->push.linear = push[SN_LINEAR];
        if (joined->has_rows[SN_ANGULAR]) joined->push.angular = push[SN_ANGULAR];
    }
}

static void gather_pushes(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        if (self->link_ends.first[place] == SN_NONE) continue;
        lane_velocity sum = self->members[place].change;
        for (uint32_t e = self->link_ends.first[place]; e != SN_NONE; e = self->link_ends.next[e]) {
            const link *joined = &self->links[e / 2];
            wv torque = joined->has_rows[SN_ANGULAR] ? joined->push.angular : wv_zero();
            if (joined->has_rows[SN_LINEAR]) {
                wv force = joined->push.linear;
                torque = wv_add(torque, cross(joined->levers[e % 2], force));
                sum.linear = e % 2 ? wv_add(sum.linear, force) : wv_sub(sum.linear, force);
            }
            sum.angular = e % 2 ? wv_add(sum.angular, torque) : wv_sub(sum.angular, torque);
        }
        self->members[place].change = sum;
    }
}

SN_INLINE wf gear_speed(const block *self, const gear_rows *gear) {
    wf speed = zero();
    for (uint32_t i = 0; i < gear->body_count; i++)
        speed = add(speed, row_speed(gear->jacobian[i], self->members[gear->bodies[i]].v));
    return speed;
}

static void push_gear(block *self, block_gear *gear, wm live) {
    const gear_rows *rows = &gear->rows;
    gear->state.speed.x = pick(live, gear_speed(self, rows), gear->state.speed.x);
    wf push = sub(model_impulse(&gear->state, 1, gear->state.speed).x, gear->group.impulse.x);
    for (uint32_t i = 0; i < rows->body_count; i++) {
        if (rows->bodies[i] >= self->size) continue;
        lane_velocity *change = &self->members[rows->bodies[i]].change;
        *change = (lane_velocity){wv_plus(change->linear, rows->jacobian[i].linear, push),
                                  wv_plus(change->angular, rows->jacobian[i].angular, push)};
    }
}

/* Finds each body's step to where every row's model is met. */
static void solve_block(block *self, wm live) {
    if (any(self->stale)) factor_block(self);
    if (has_rows(self)) {
        pass at = {.self = self, .live = live};
        over_links(&at, find_pushes);
        over_members(&at, gather_pushes);
    }
    for (uint32_t i = 0; i < gear_count(self); i++) push_gear(self, &self->gears[i], live);
    substitute(self);
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++) {
        gear->state.step = wv_zero();
        for (uint32_t i = 0; i < gear->rows.body_count; i++)
            gear->state.step.x =
                add(gear->state.step.x,
                    row_speed(gear->rows.jacobian[i], self->members[gear->rows.bodies[i]].change));
    }
}

/* What the bodies' steps add to the speeds of the links' groups. */
static void find_steps(pass *at, uint32_t begin, uint32_t end) {
    for (const link *joined = at->self->links + begin; joined < at->self->links + end; joined++) {
        if (!joined->bounded_count) continue;
        wv step[2];
        step_across(at->self, joined, step);
        for (uint32_t g = 0; g < joined->bounded_count; g++)
            joined->states[g].step = group_from_world(&joined->groups[g], joined->layouts[g].rows,
                                                      step[joined->layouts[g].angular]);
    }
}

/* A lane with no share stays as it is, even if its step is not a number. */
SN_INLINE wv part_way(wv from, wv step, wf share) {
    return wv_add(from, wv_only(less(zero(), share), wv_scale(step, share)));
}

SN_INLINE void advance_group(group_state *state, wv *impulse, wv step, wf share, uint32_t rows) {
    wv goal = model_impulse(state, rows, wv_add(state->speed, step));
    set_rows(impulse, part_way(*impulse, wv_sub(goal, *impulse), share), rows);
    set_rows(&state->speed, part_way(state->speed, step, share), rows);
}

/* Takes `share` of the step. The bodies must take the same share next, so that momentum is kept. */
static void advance_link(const pass *at, const link *joined) {
    wv step[2];
    wf share = at->share;
    step_across(at->self, joined, step);
    if (joined->point)
        advance_group(joined->point_state, &joined->point->impulse, step[SN_LINEAR], share, 7);
    for (uint32_t g = 0; g < joined->group_count; g++) {
        sn_group_layout layout = joined->layouts[g];
        row_group *group = &joined->groups[g];
        WITH_ROWS(layout.rows, advance_group, &joined->states[g], &group->impulse,
                  wmat_project(group->axes, step[layout.angular]), share);
    }
}

static void advance_members(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    wf share = at->share;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        body->v.linear = part_way(body->v.linear, body->change.linear, share);
        body->v.angular = part_way(body->v.angular, body->change.angular, share);
        body->change = (lane_velocity){wv_zero(), wv_zero()};
        if (!is_pinned(self, place)) continue;
        block_joint *pin = pin_at(self, place);
        pin->core.impulse = part_way(pin->core.impulse, pin->point.step, share);
    }
}
