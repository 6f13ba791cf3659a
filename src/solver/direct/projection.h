/* Takes errors of position away by moving the bodies, which leaves no speed and no load behind. It
 * is the same solve as any other, from rest, with the errors as its biases. */
#pragma once

#include "solver/direct/build.h"
#include "solver/direct/newton.h"

static void start_from_rest(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        body->moving = body->v;
        body->v = body->free = (lane_velocity){wv_zero(), wv_zero()};
        body->steady_spin = wv_zero();
    }
}

/* Leaves the move as each member's change. */
static void resume_motion(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t place = begin; place < end; place++) {
        member *body = &at->self->members[place];
        *change_of(at->self, place) = body->v;
        body->v = body->moving;
    }
}

/* The pull that closes a gap e may have to move the whole block's mass M. As a load does, it
 * resists a body's turning, by M e r for a body of radius r. Without that, a light body in a taut
 * chain would be asked to close the gap alone, by a turn that its rows cannot foresee. */
static void stiffen_for_gap(block *self, wf gap) {
    for (member *body = self->members; body < self->members + self->size; body++) {
        wf radius = root(mul(wv_sum(body->moments), body->inverse_mass));
        wf added = mul(mul(self->mass, minimum(gap, radius)), radius);
        body->moving_stiffness = body->stiffness;
        body->stiffness = ws_add_identity(body->stiffness, only(less(zero(), body->mass), added));
    }
}

static void solve_projection(block *self, wm live) {
    wf gap = times(maximum(sub(self->error, splat(LARGE_ERROR)), zero()), NOTABLE_LENGTH);
    wm strained = self->strained;
    bool large = any(less(zero(), gap));
    if (large) stiffen_for_gap(self, gap);
    self->strained = either(strained, less(zero(), gap));
    guess_models(self, PROJECTING);
    solve_block(self, live, false);
    self->strained = strained;
    for (uint32_t place = 0; large && place < self->size; place++)
        self->members[place].stiffness = self->members[place].moving_stiffness;
}

/* The share of the move that is safe to make. */
static wf trusted_share(const block *self, wf error) {
    wf move = zero();
    for (uint32_t place = 0; place < self->size; place++)
        move = maximum(wv_largest(change_of(self, place)->linear), move);
    wf furthest = plus(splat(2 * PUSH_OUT_SPEED * self->tick->h * self->tick->count), error,
                       splat(NOTABLE_LENGTH * LARGEST_PROJECTED_MOVE));
    return inverse(maximum(times(quot(move, furthest), self->tick->h), one()));
}

/* A flat body that tilts by t under a round one of radius R digs into it by R t^2 / 2, which the
 * rows do not see. */
static wf trusted_turn(const block *self, uint32_t place) {
    wf radius = splat(2 * NOTABLE_OVERLAP / (LARGEST_PROJECTED_TURN * LARGEST_PROJECTED_TURN));
    EACH_CURVED_END (e, self, place) {
        const block_contact *contact = self->links[e / 2].contact;
        radius = maximum(only(contact->awake, contact->radii[e % 2]), radius);
    }
    return root(quot(splat(2 * NOTABLE_OVERLAP), radius));
}

static void try_projection(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        const lane_velocity *whole = change_of(self, place);
        lane_velocity move = {
            wv_scale(whole->linear, at->share),
            seldom_limit(wv_scale(whole->angular, at->share),
                         times(trusted_turn(self, place), self->tick->inverse_h))};
        body->trial = pose_after_twisting(&body->twisting, body->pose, move, self->tick->h);
    }
}

static void swap_poses(pass *at, uint32_t begin, uint32_t end) {
    wm lanes = at->live;
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        lane_pose old = body->pose;
        body->pose = (lane_pose){wv_pick(lanes, body->trial.moved, old.moved),
                                 wq_pick(lanes, body->trial.q, old.q)};
        body->trial = old;
        /* Spins turn with their bodies, or a slender one's twist would become a swing. */
        wq turn = wq_mul(body->pose.q, wq_inverse(old.q));
        body->v.angular = wv_pick(lanes, rotate(turn, body->v.angular), body->v.angular);
        body->before.angular =
            wv_pick(lanes, rotate(turn, body->before.angular), body->before.angular);
        if (!body->locked) continue;
        body->v.angular = wv_mul(body->v.angular, body->locks.free.angular);
        body->before.angular = wv_mul(body->before.angular, body->locks.free.angular);
    }
}

static void take_poses(block *self, wm lanes) {
    over_members(&(pass){.self = self, .live = lanes}, swap_poses);
    build_block(self, 0);
}

/* One step of Newton's method on the errors. Returns the lanes where it did no harm to the joints;
 * the others stay as they were. */
static wm project_once(block *self, wm live, wf overlap, wf goal) {
    const sn_tick *tick = self->tick;
    const sn_correction whole = {tick->inverse_h, 0, tick->inverse_h, tick->inverse_h};
    const sn_span all = {0, self->member_count};
    wf error = self->error;
    pass at = {.self = self, .correction = &whole};
    run_pass(&at, all, false, start_from_rest);
    self->measured = true; /* by the last build */
    over_joints(&at, build_joints);
    self->measured = false;
    over_gears(&at, build_gears);
    solve_projection(self, live);
    run_pass(&at, all, false, resume_motion);
    at.share =
        minimum(trusted_share(self, error), sub(one(), quot(goal, maximum(error, splat(FAINT)))));
    wf allowed = maximum(plus(error, overlap, splat(1 / NOTABLE_LENGTH)), one());
    wm worse = live;
    wf reached = allowed;
    for (int tries = 0; tries < 2 && any(worse); tries++) {
        if (tries)
            at.share =
                pick(worse, mul(at.share, root(quot(times(allowed, 0.5), reached))), at.share);
        over_members(&at, try_projection);
        take_poses(self, worse);
        reached = self->error;
        worse = but_not(worse, less(reached, allowed));
        if (any(worse)) take_poses(self, worse);
    }
    live = but_not(live, worse);
    wf time = only(live, times(at.share, tick->h));
    for (block_contact *contact = self->contacts; contact < self->contacts + contact_count(self);
         contact++)
        for (uint32_t i = 0; i < contact->rows.count; i++) {
            wf speed = point_speed(contact, i, change_of(self, contact->link->bodies[0]),
                                   change_of(self, contact->link->bodies[1]));
            contact->rows.separations[i] =
                add(contact->rows.separations[i], only(live, mul(speed, time)));
        }
    self->leaked = either(self->leaked, live);
    return live;
}

static wf deepest_overlap(const block *self) {
    wf deepest = zero();
    for (const block_contact *contact = self->contacts;
         contact < self->contacts + contact_count(self); contact++)
        for (uint32_t i = 0; i < contact->rows.count; i++)
            deepest =
                maximum(only(contact->rows.present[i], neg(contact->rows.separations[i])), deepest);
    return deepest;
}

/* Among many contacts a projection can run out of rounds, or have its turns cut short, and leave
 * the joints further open than the substep found them. The joints then have the last word. */
static void close_joints(block *self, wf old_error) {
    wf most = add(old_error, splat(MOST_OPENED));
    wm live = less(most, self->error);
    self->closing = true;
    for (int step = 0; step < MOST_PROJECTIONS && any(live); step++) {
        live = project_once(self, live, zero(), old_error);
        live = both(live, less(most, self->error));
    }
    self->closing = false;
}

/* Overlap and small errors wait for the `last` substep. `old_error` is from before the move: an
 * error that the move has made is not left to the slow pace of one that was given. */
static void project_block(block *self, wf old_error, bool last) {
    wf overlap = last ? deepest_overlap(self) : zero();
    wm live =
        last ? either(less(splat(FINAL_ERROR), self->error), less(splat(NOTABLE_OVERLAP), overlap))
             : less(one(), self->error);
    const sn_correction *pace = &self->tick->direct;
    wf goal = maximum(sub(times(minimum(old_error, self->error), 1 - pace->growth * self->tick->h),
                          splat(pace->speed * self->tick->h / NOTABLE_LENGTH)),
                      zero());
    for (int step = 0; step < MOST_PROJECTIONS && any(live); step++) {
        self->overlap_time = last && step == 0 ? self->tick->h * self->tick->count : 0;
        live = project_once(self, live, step == 0 ? overlap : zero(), goal);
        live = both(live, less(add(goal, one()), times(self->error, PROJECTION_PROGRESS)));
    }
    if (contact_count(self)) close_joints(self, old_error);
}
