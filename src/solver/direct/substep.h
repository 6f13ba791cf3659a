/* A block's substep: solve with bias, follow the curvature, move, rebuild the rows, and relax. The
 * factor made for relaxing also serves the next substep's solve. */
#pragma once

#include "solver/direct/foresight.h"
#include "solver/direct/momentum.h"
#include "solver/direct/projection.h"

/* Past this error a block is torn: its correction moves it, but leaves no speed behind. */
#define TORN_ERROR 2.5

SN_INLINE void start_group(group_state *state, wv *impulse, wv bias) {
    state->usual = dot(*impulse, *impulse);
    state->bias = bias;
    *impulse = state->curvature = wv_zero();
}

/* Sets the points' compliance so that they would sink by CONTACT_SINK under the largest of the
 * block's weight, their last load, and the impulse that stops the block from `landing_speed`. */
static void soften_contact(const block *self, block_contact *contact, wf landing_speed, wm lanes) {
    const double gravity = 10;
    wf load = mul(self->mass, maximum(landing_speed, splat(gravity * self->tick->h)));
    for (uint32_t i = 0; i < contact->rows.count; i++)
        load = maximum(load, contact->links[i].groups->impulse.x);
    wf softness = quot(splat(CONTACT_SINK * self->tick->direct.limit_rate), load);
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        group_state *state = contact->links[i].states;
        state->softness = pick(lanes, softness, state->softness);
        state->full_gain.diagonal.x = inverse(state->softness);
        state->gain.diagonal.x = only(state->held, state->full_gain.diagonal.x);
    }
}

static void bias_contact(const block *self, block_contact *contact, bool relax) {
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        group_state *state = contact->links[i].states;
        wf separation = contact->rows.separations[i], impulse = contact->links[i].groups->impulse.x,
           bias;
        if (relax) {
            /* Cancels the compliance under a steady load, so that what rests has no speed. */
            wf steady = neg(clamp(mul(impulse, state->softness), zero(),
                                  splat(2 * CONTACT_SINK * self->tick->direct.limit_rate)));
            wf apart = pick(state->held, plus(steady, separation, splat(self->tick->inverse_h)),
                            splat(HUGE_VALUE));
            bias = pick(both(state->held, less(zero(), contact->bounces[i])),
                        neg(contact->bounces[i]), pick(less(zero(), separation), apart, steady));
        } else {
            bias = contact_bias(separation, self->tick->direct.limit_rate, self->tick);
        }
        state->bias = vec(pick(contact->rows.present[i], bias, splat(HUGE_VALUE)),
                          splat(-HUGE_VALUE), zero());
    }
    const link *friction = &contact->links[contact->rows.count];
    for (uint32_t g = 0; g < friction->group_count; g++)
        friction->states[g].bias =
            wv_scale(friction->groups[g].impulse, neg(friction->states[g].softness));
}

/* Takes the biases for a substep's first solve, or for relaxing. */
static void take_biases(block *self, bool relax) {
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        if (!relax)
            start_group(&joint->point, &joint->core.impulse, joint->core.bias);
        else if (!joint->layout.soft_point)
            joint->point.bias = wv_zero();
        for (uint32_t g = 0; g < group_count(joint); g++) {
            row_group *group = &joint->rows.groups[g];
            group_state *state = &joint->link->states[g];
            sn_group_layout layout = joint->layout.groups[g];
            bool rigid = layout.type >= SN_GROUP_LIMIT && !layout.soft;
            if (relax) {
                state->bias = rigid ? group->relax_bias : wv_sub(state->bias, state->curvature);
                continue;
            }
            start_group(state, &group->impulse, group->bias);
            if (rigid && layout.type == SN_GROUP_LOCK) state->curvature = group->relax_bias;
        }
    }
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++) {
        if (relax)
            gear->state.bias.x = gear->rows.relax_bias;
        else
            start_group(&gear->state, &gear->group.impulse, vec(gear->rows.bias, zero(), zero()));
    }
    for (block_contact *contact = self->contacts; contact < self->contacts + contact_count(self);
         contact++)
        bias_contact(self, contact, relax);
}

static void aim_block(block *self) {
    for (uint32_t i = 0; i < open_count(self); i++) {
        const link *joined = self->open_links[i];
        for (uint32_t g = 0; g < joined->group_count; g++)
            aim_group(joined->layouts[g], &joined->states[g]);
    }
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++)
        aim_group(gear_layout, &gear->state);
}

/* Models every group for the rows as just built. */
static void renew_block(block *self, bool first) {
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        if (!joint->layout.soft) continue;
        if (joint->layout.soft_point)
            joint->point.gain = ws_inverse(
                ws_add_identity(joint->rows.detail->point_compliance, joint->point.softness));
        for (uint32_t g = 0; g < group_count(joint); g++) {
            group_state *state = &joint->link->states[g];
            set_full_gain(joint->layout.groups[g], &joint->rows.groups[g], state);
            if (joint->layout.groups[g].type == SN_GROUP_LOCK) state->gain = state->full_gain;
        }
    }
    for (uint32_t i = 0; i < contact_count(self); i++) {
        soften_contact(self, &self->contacts[i], zero(), all_lanes());
        set_friction_caps(&self->contacts[i], all_lanes(), 1);
    }
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++) {
        if (bounded->layout.type != SN_GROUP_LIMIT) {
            foresee_cap(self, bounded);
            continue;
        }
        /* A row may be left pulling by less than the slack. */
        wf impulse = bounded->group->impulse.x;
        wm at_upper = first ? less(impulse, zero()) : bounded->state->at_upper;
        model_limit(bounded, all_lanes(), less(zero(), pick(at_upper, neg(impulse), impulse)),
                    at_upper);
    }
}

/* A contact that is bound to land in this substep takes hold at once, which saves a round. */
static void start_contact(block *self, block_contact *contact) {
    wf fastest = zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        const link *joined = &contact->links[i];
        group_state *state = joined->states;
        wf speed = state->speed.x = dot(contact->rows.axes.x, link_speed(self, joined).linear);
        state->curvature = wv_zero();
        contact->bounces[i] = bounce_speed(speed, contact->rows.restitution, self->bounce_speed);
        wf excess = neg(add(speed, maximum(state->bias.x, zero())));
        fastest = maximum(fastest, excess);
        wm lands = less(splat(NEAR_SPEED), excess);
        if (any(lands))
            model_limit(&(bounded_group){joined->groups, state, joined->layouts[0], 0}, lands,
                        all_lanes(), no_lanes());
    }
    wm landing = less(splat(NEAR_SPEED), fastest);
    if (any(landing)) soften_contact(self, contact, fastest, landing);
    self->stale = either(self->stale, landing);
    for (uint32_t i = 0; i <= contact->rows.count; i++)
        for (uint32_t g = 0; g < contact->links[i].group_count; g++)
            contact->links[i].groups[g].impulse = wv_zero();
}

/* The first solve is taken whole, so it must not pull a row back to a bound that it is far from. */
static void release_far_limits(block *self) {
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + bounded_count(self); bounded++) {
        const group_state *state = bounded->state;
        if (bounded->layout.type != SN_GROUP_LIMIT || bounded->layout.soft) continue;
        wf room = pick(state->at_upper, neg(add(state->speed.x, state->bias.y)),
                       add(state->speed.x, state->bias.x));
        wm far = both(state->held, less(splat(NEAR_SPEED), room));
        if (!any(far)) continue;
        model_limit(bounded, far, no_lanes(), no_lanes());
        self->stale = either(self->stale, far);
    }
}

static void begin_substep(block *self) {
    take_biases(self, false);
    if (GENERAL && self->pattern.distances) start_sway(self);
    self->energy = zero();
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v.linear = wv_plus(body->push, body->v.linear, body->kept[0]);
        body->v.angular = wv_scale(body->v.angular, body->kept[1]);
        body->origin = body->v;
        body->start = body->v.angular;
        self->energy = add(self->energy, energy_of(body, body->v));

        body->applied =
            (lane_velocity){wv_zero(), wv_add(body->twist, start_gyroscopic(body, self->tick->h))};
        body->change.angular = wv_add(wv_add(body->postponed, body->applied.angular),
                                      damp_wobble(body, self->tick->h));
    }
    for (block_contact *contact = self->contacts; contact < self->contacts + contact_count(self);
         contact++)
        start_contact(self, contact);
    note_momentum_before(self);
    release_far_limits(self);
    aim_block(self);
    foresee_curvature(self);
}

/* Puts some lanes' velocities back as they were before the rows acted in this substep, with the
 * added inertia at rest but for what a steady turn accounts for. */
static void forget_correction(block *self, wm torn) {
    wf added = zero();
    for (const member *body = self->members; body < self->members + self->size; body++)
        added = add(added, body->added_size);
    wf spinning = minimum(one(), steady_share(self, added));
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v = (lane_velocity){wv_pick(torn, body->origin.linear, body->v.linear),
                                  wv_pick(torn, body->origin.angular, body->v.angular)};
        body->start = wv_pick(torn, wv_scale(body->origin.angular, spinning), body->start);
        wv angular =
            wv_sub(body->applied.angular,
                   ws_apply(body->added_inertia, wv_sub(body->origin.angular, body->start)));
        body->change = (lane_velocity){wv_pick(torn, body->applied.linear, body->change.linear),
                                       wv_pick(torn, angular, body->change.angular)};
    }
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        joint->core.impulse = wv_pick(torn, wv_zero(), joint->core.impulse);
        group_state *sway = GENERAL && joint->sway ? joint->sway->states : NULL;
        if (sway) sway->offset = sway->bias = wv_pick(torn, wv_zero(), sway->bias);
    }
    for (uint32_t i = 0; i < gear_count(self); i++)
        self->gears[i].group.impulse = wv_pick(torn, wv_zero(), self->gears[i].group.impulse);
    for (const link *joined = self->links; joined < self->links + self->link_count; joined++)
        for (uint32_t g = 0; g < joined->group_count; g++)
            joined->groups[g].impulse = wv_pick(torn, wv_zero(), joined->groups[g].impulse);
    for (const block_contact *contact = self->contacts;
         contact < self->contacts + contact_count(self); contact++) {
        const link *friction = &contact->links[contact->rows.count];
        for (uint32_t g = 0; g < friction->group_count; g++) {
            friction->states[g].bias = wv_pick(torn, wv_zero(), friction->states[g].bias);
            aim_group(friction->layouts[g], &friction->states[g]);
        }
    }
}

static void move_block(block *self) {
    wf h = splat(self->tick->h);
    follow_curvature(self);
    for (member *body = self->members; body < self->members + self->size; body++)
        if (any(body->precesses)) finish_gyroscopic(body, self->tick->h);
    for (member *body = self->members; body < self->members + self->moving; body++)
        body->pose = body->trial;
    for (uint32_t i = 0; i < self->size && is_bordered(self); i++)
        self->members[i].turned = wv_plus(self->members[i].turned, self->members[i].v.angular, h);
    for (block_contact *contact = self->contacts; contact < self->contacts + contact_count(self);
         contact++)
        for (uint32_t i = 0; i < contact->rows.count; i++)
            contact->rows.separations[i] = plus(
                contact->rows.separations[i],
                add(contact->links[i].states->speed.x, contact->links[i].states->curvature.x), h);
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++) {
        gear->rows.impulse = gear->group.impulse.x;
        note_gear_slip(&gear->rows);
    }
    wf old_error = self->error;
    wm torn = less(splat(TORN_ERROR), old_error);
    build_block(self, self->tick->h);
    project_block(self, old_error);
    renew_block(self, false);
    take_biases(self, true);
    aim_block(self);

    for (member *body = self->members; body < self->members + self->size; body++) {
        body->start = body->v.angular;
        if (!any(body->precesses)) continue;
        wv second_half = wmat_apply(body->axes, body->gyroscopic);
        body->change.angular = wv_add(body->change.angular, second_half);
        body->applied.angular = wv_add(body->applied.angular, second_half);
    }
    arrive_at_rest(self, stiffen(self, all_lanes()));
    if (any(torn)) forget_correction(self, torn);
    /* The next solve projects along the same rows, so a long block of exact equalities needs
     * relaxing only for the velocities that the step ends with. */
    bool last = ++self->substep == self->tick->count;
    self->must_relax = last || !is_long(self)
                           ? all_lanes()
                           : either(self->has_bounds, less(one(), maximum(old_error, self->error)));
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->postponed = wv_pick(self->must_relax, wv_zero(), body->change.angular);
        body->change.angular = wv_only(self->must_relax, body->change.angular);
    }
}

/* Relaxing takes back impulses along rows that have since turned, which in a violent substep can
 * add energy. Such a substep keeps its poses but solves its velocities afresh, which cannot. When
 * the energy was real, from a motor or a spring, that gives the same answer. */
static void relax_block(block *self) {
    resolve_block(self, self->must_relax, false);
    wm suspect = both(self->must_relax, gained_energy(self, 1.03));
    if (!any(suspect)) return;
    forget_correction(self, suspect);

    resolve_block(self, suspect, false);
}

/* What is reported keeps to the bounds, which the rounds may miss by their margin. */
static void total_block(block *self) {
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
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
    for (block_gear *gear = self->gears; gear < self->gears + gear_count(self); gear++) {
        gear->rows.impulse = gear->group.impulse.x;
        gear->rows.total = add(gear->rows.total, gear->rows.impulse);
    }
    for (block_contact *contact = self->contacts; contact < self->contacts + contact_count(self);
         contact++)
        contact->total = add(contact->total, set_friction_caps(contact, all_lanes(), 1));
}
