/* A block's substep: solve along the arcs, move, rebuild the rows and project errors away. That is
 * the SHAKE integrator. Relaxing puts the velocities on the new rows, which makes it RATTLE. The
 * next solve would do that anyway, so it is only done where the velocities are seen: at the end of
 * the step, by wide contacts, and in a bounce. */
#pragma once

#include "solver/direct/bounces.h"
#include "solver/direct/energy.h"
#include "solver/direct/fresh_contacts.h"
#include "solver/direct/momentum.h"
#include "solver/direct/projection.h"

static void start_members(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (member *body = self->members + begin; body < self->members + end; body++) {
        body->v = (lane_velocity){wv_scale(body->v.linear, body->kept[0]),
                                  wv_scale(body->v.angular, body->kept[1])};
        if (body->locked) precess_locked(body, self->tick->h);
        if (any(is_nonzero(body->twist))) {
            if (self->substep == 0)
                body->axial_twist = dot(length_axis(&body->twisting, body->axes), body->twist);
            body->twist =
                follow_length(&body->twisting, body->axes, body->twist, body->axial_twist);
        }
        body->before = body->free =
            (lane_velocity){wv_add(body->v.linear, body->push), body->v.angular};
        body->applied.angular = wv_add(body->applied.angular,
                                       wv_add(body->twist, start_gyroscopic(body, self->tick->h)));
        filter_spin(body, self->tick->h);
        add_term(at, body, vec(energy_of(body, body->free), zero(), zero()));
    }
}

static void begin_substep(block *self) {
    if (self->substep > 0) {
        run_pass(&(pass){.self = self}, (sn_span){0, contact_count(self)}, false, freshen_contacts);
        measure_strain(self);
        stiffen(self, all_lanes());
    }
    if (GENERAL && self->pattern.distances) start_sway(self);
    self->energy = sum_over_members(&(pass){.self = self}, start_members).x;
    note_momentum_before(self);
    self->rough = no_lanes();
    find_usual_load(self);
    guess_models(self, MOVING);
}

/* Keeps what a restart needs, in the body's own axes: after a large turn, the same spin or impulse
 * in the world could hold many times the energy. The gyroscopic impulse is left out. */
SN_INLINE void note_restart(member *body) {
    body->own_before = wmat_project(body->axes, body->before.angular);
    body->moved_by = (lane_velocity){body->applied.linear,
                                     wv_sub(wmat_project(body->axes, body->applied.angular),
                                            wv_only(body->precesses, body->gyroscopic))};
}

static void move_members(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    wf h = splat(self->tick->h);
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        if (place < self->size && is_bordered(self)) {
            body->turned = wv_plus(body->turned, body->v.angular, h);
            track_twist(&body->tracker, body->pose.q, body->v.angular, h);
        }
        wq from = body->pose.q;
        body->pose = body->trial;
        if (place >= self->size) continue;
        note_restart(body);
        if (any(body->precesses)) finish_gyroscopic(body, self->tick->h);
        wv *spins[2] = {&body->v.angular, &body->before.angular};
        for (int i = 0; i < 2; i++)
            (void)carry_twist(&body->twisting, spins[i], from, body->pose.q, body->moments,
                              self->tick->h);
    }
}

static void move_contacts(pass *at, uint32_t begin, uint32_t end) {
    wf h = splat(at->self->tick->h);
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        wf speeds[SN_MANIFOLD_POINTS];
        find_mean_speeds(at->self, contact, speeds);
        for (uint32_t i = 0; i < contact->rows.count; i++) {
            point_model *point = &contact->points[i];
            contact->rows.separations[i] = plus(contact->rows.separations[i], speeds[i], h);
            if (!contact->bounces) continue;
            wf stopped = quot(contact->rows.impulses[i], contact->mass);
            point->waits = both(must_wait(&contact->rebounds[i], stopped),
                                less(stopped, times(at->self->approach, MOST_PASSED_SPEED)));
        }
    }
}

/* All that is left to apply is the second half of the gyroscopic impulse. */
static void finish_move(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        body->applied = (lane_velocity){
            wv_zero(), any(body->precesses) ? wmat_apply(body->axes, body->gyroscopic) : wv_zero()};
        body->free = body->v;
        body->steady_spin =
            seldom_limit(body->v.angular, splat(FASTEST_STEADY_TURN * at->self->tick->inverse_h));
    }
}

/* Contacts remember only which points were pressed. */
static void forget_impulses(block *self, wm lanes) {
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        joint->core.impulse = wv_pick(lanes, wv_zero(), joint->core.impulse);
        for (uint32_t g = 0; g < group_count(joint); g++)
            joint->rows.groups[g].impulse =
                wv_pick(lanes, wv_zero(), joint->rows.groups[g].impulse);
        if (!GENERAL || !joint->sway) continue;
        joint->sway->impulse = wv_pick(lanes, wv_zero(), joint->sway->impulse);
        joint->sway->state.moving_bias = wv_pick(lanes, wv_zero(), joint->sway->state.moving_bias);
    }
    for (uint32_t i = 0; i < gear_count(self); i++)
        self->gears[i].rows.impulse = pick(lanes, zero(), self->gears[i].rows.impulse);
    for (uint32_t i = 0; i < contact_count(self); i++)
        forget_contact(&self->contacts[i].rows, lanes, FAINT);
}

static void move_block(block *self) {
    pass at = {.self = self};
    solve_block(self, all_lanes(), true);
    if (!self->measured) over_moving(&at, move_to_trial);
    over_contacts(&at, move_contacts);
    over_moving(&at, move_members);
    for (uint32_t i = 0; i < gear_count(self); i++) note_gear_slip(&self->gears[i].rows);
    bool last = ++self->substep == self->tick->count;
    self->relaxes = is_bordered(self) ? all_lanes() : has_impacts(self);
    wf old_error = self->error;
    build_block(self, self->tick->h);
    wm violent = either(self->rough, less(add(old_error, one()), self->error));
    project_block(self, old_error, last);
    over_members(&at, finish_move);
    if (any(violent)) self->relaxes = either(self->relaxes, both(violent, gained_energy(self)));
}

static void restart_members(pass *at, uint32_t begin, uint32_t end) {
    wm lanes = at->live;
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        wv torque = wmat_apply(
            body->axes, wv_sub(body->moved_by.angular, wv_only(body->precesses, body->gyroscopic)));
        body->applied =
            (lane_velocity){wv_add(body->applied.linear, wv_only(lanes, body->moved_by.linear)),
                            wv_add(body->applied.angular, wv_only(lanes, torque))};
        lane_velocity start = {body->before.linear, wmat_apply(body->axes, body->own_before)};
        if (body->locked) start.angular = wv_mul(start.angular, body->locks.free.angular);
        take_velocity(&body->v, lanes, start);
        take_velocity(&body->free, lanes, start);
        body->steady_spin = wv_pick(lanes, wv_zero(), body->steady_spin);
        body->slow_spin = wv_pick(lanes, wv_zero(), body->slow_spin);
    }
}

/* Where the rows turned too far for the move to be right, it may have added energy. The poses are
 * then kept, and the velocities solved again from those that the substep began with. */
static void relax_block(block *self) {
    guess_models(self, RELAXING);
    solve_block(self, self->relaxes, false);
    wm gained = both(self->relaxes, gained_energy(self));
    if (!any(gained)) return;
    over_members(&(pass){.self = self, .live = gained}, restart_members);
    forget_impulses(self, gained);
    guess_models(self, RELAXING);
    solve_block(self, gained, false);
}

/* The next solve goes on from the relaxed velocities. */
static void settle_members(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        take_velocity(&body->free, at->self->relaxes, body->v);
        take_velocity(&body->applied, at->self->relaxes, (lane_velocity){wv_zero(), wv_zero()});
    }
}

static void total_joints(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) total_joint(&at->self->joints[i].rows);
}

static void total_points(block_contact *contact) {
    control_rows *sums = &contact->controls;
    for (uint32_t i = 0; i < contact->rows.count; i++)
        sums->totals[i] = add(sums->totals[i], contact->rows.impulses[i]);
    sums->rubbing =
        wv_add(sums->rubbing, wmat_apply(sliding_axes(contact), contact->rows.friction_impulse));
}

static void total_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        contact->total = add(contact->total, load_of(contact));
        if (contact->controlled) total_points(contact);
        if (contact->bounces) forget_bounce(contact);
    }
}

static void end_substep(block *self) {
    pass at = {.self = self};
    if (any(self->relaxes)) {
        relax_block(self);
        over_members(&at, settle_members);
        bounce_block(self, self->relaxes);
    }
    wm unrelaxed = but_not(all_lanes(), self->relaxes);
    if (self->substep == self->tick->count && any(unrelaxed)) {
        guess_models(self, ALIGNING);
        solve_block(self, unrelaxed, false);
    }
    over_joints(&at, total_joints);
    over_contacts(&at, total_contacts);
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++)
        gear->rows.total = add(gear->rows.total, gear->rows.impulse);
    note_momentum_after(self);
}
