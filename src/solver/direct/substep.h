/* A block's substep: solve with bias, follow the curvature, move, rebuild the rows, and relax. The
 * factor made for relaxing also serves the next substep's solve. */
#pragma once

#include "solver/direct/curvature.h"

/* Past these errors, in m and rad, a block is torn: its correction moves it, but leaves no speed.
 */
#define TORN_LENGTH 5e-4
#define TORN_ANGLE 1e-2

#define LANDING_SPEED 0.2

SN_INLINE body_mobility mobility_of_member(const block *self, uint32_t index) {
    const member *body = &self->members[index];
    if (index >= self->size) return (body_mobility){zero(), ws_zero()};
    return (body_mobility){inverse(body->mass),
                           ws_from_axes(wq_matrix(body->pose.q), body->inverse_moments)};
}

static void build_detailed_joint(block *self, block_joint *joint, double elapsed) {
    const link *joined = joint->link;
    const member *a = &self->members[joined->bodies[0]], *b = &self->members[joined->bodies[1]];
    joint_detail *detail = joint->rows.detail;
    wv turned = wv_scale(wv_sub(b->v.angular, a->v.angular), splat(elapsed));
    joint_pose pose;
    measure_joint(&joint->layout, &joint->core.ends, &detail->axes, &a->pose, &b->pose, &turned,
                  &pose);
    build_joint(&joint->rows, &pose, &a->v.angular, self->tick, &self->tick->direct);
    if (joint->layout.soft) {
        body_mobility bodies[2] = {mobility_of_member(self, joined->bodies[0]),
                                   mobility_of_member(self, joined->bodies[1])};
        soften_joint(&joint->rows, bodies);
    }
    joint->point.values = pose.gap;
    for (uint32_t g = 0; g < joint->layout.group_count; g++)
        if (joint->layout.groups[g].type >= SN_GROUP_LIMIT)
            joined->states[g].values = group_values(joint->layout.groups[g], &pose, &detail->axes);
    if (joint->sway) {
        joint->arm = pose.levers[0];
        joint->sway->groups->axes = axes_around(pose.axes[SN_LENGTH]);
        joint->sway->groups->axes.x = wv_zero();
    }
    joint->error = detail->errors[SN_LINEAR];
    self->torn = either(self->torn, less(splat(TORN_ANGLE), detail->errors[SN_ANGULAR]));
}

/* A lever must not turn with a wheel's spin, but its part along the axle must turn with the axle.
 * Else a steering wheel's rim would seem to rise on one side and dig in on the other. */
static void steer_levers(const block *self, block_contact *contact, bool first) {
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; first && i <= contact->rows.count; i++)
            contact->along[side][i] = zero();
        if (contact->links->bodies[side] >= self->size) continue;
        const member *body = &self->members[contact->links->bodies[side]];
        wv spindle = wmat_apply(body->axes, body->spindle);
        for (uint32_t i = 0; i <= contact->rows.count; i++) {
            wv *lever = i < contact->rows.count ? &contact->rows.levers[i][side]
                                                : &contact->rows.center[side];
            if (first)
                contact->along[side][i] = dot(*lever, spindle);
            else
                *lever = wv_plus(*lever, wv_sub(spindle, contact->spindles[side]),
                                 contact->along[side][i]);
        }
        contact->spindles[side] = spindle;
    }
}

/* `elapsed` is the time since the last build. */
static void build_block(block *self, double elapsed) {
    self->torn = no_lanes();
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->axes = wq_matrix(body->pose.q);
        body->inertia = ws_from_axes(body->axes, body->moments);
    }
    for (uint32_t i = 0; i < self->contact_count; i++)
        steer_levers(self, &self->contacts[i], elapsed == 0);
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        const uint32_t *ends = joint->link->bodies;
        if (joint->layout.plain)
            joint->error = build_plain_joint(&joint->core, &self->members[ends[0]].pose,
                                             &self->members[ends[1]].pose, &self->tick->direct,
                                             &joint->point.values);
        else
            build_detailed_joint(self, joint, elapsed);
        self->torn = either(self->torn, less(splat(TORN_LENGTH), joint->error));
    }
    for (block_gear *gear = self->gears; gear < self->gears + self->pattern.size.gears; gear++) {
        const lane_pose *poses[GEAR_ENDS] = {0};
        wv turns[GEAR_ENDS];
        gear_poses(self, &gear->rows, false, poses, turns, elapsed);
        build_gear(&gear->rows, poses, turns, self->tick, &self->tick->direct);
        gear->state.values = vec(gear->rows.error, zero(), zero());
    }
}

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
        if (relax)
            joint->point.bias =
                joint->layout.soft_point ? joint->rows.detail->point_relax_bias : wv_zero();
        else
            start_group(&joint->point, &joint->core.impulse, joint->core.bias);
        for (uint32_t g = 0; g < joint->layout.group_count; g++) {
            row_group *group = &joint->rows.groups[g];
            if (relax)
                joint->link->states[g].bias = group->relax_bias;
            else
                start_group(&joint->link->states[g], &group->impulse, group->bias);
            if (!relax && joint->layout.groups[g].type == SN_GROUP_LOCK)
                joint->link->states[g].curvature = group->relax_bias;
        }
        if (joint->sway && !relax) {
            wv sideways =
                wmat_project(joint->sway->groups->axes, link_speed(self, joint->sway).linear);
            start_group(joint->sway->states, &joint->sway->groups->impulse,
                        wv_scale(sideways, splat(-0.9)));
        }
    }
    for (block_gear *gear = self->gears; gear < self->gears + self->pattern.size.gears; gear++) {
        if (relax)
            gear->state.bias.x = gear->rows.relax_bias;
        else
            start_group(&gear->state, &gear->group.impulse, vec(gear->rows.bias, zero(), zero()));
    }
    for (block_contact *contact = self->contacts; contact < self->contacts + self->contact_count;
         contact++)
        bias_contact(self, contact, relax);
}

static void aim_block(block *self) {
    for (uint32_t i = 0; i < self->open_count; i++) {
        const link *joined = self->open_links[i];
        for (uint32_t g = 0; g < joined->group_count; g++)
            aim_group(joined->layouts[g], &joined->states[g]);
    }
    for (block_gear *gear = self->gears; gear < self->gears + self->pattern.size.gears; gear++)
        aim_group(gear_layout, &gear->state);
}

/* Models every group for the rows as just built. */
static void renew_block(block *self) {
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        if (!joint->layout.soft) continue;
        if (joint->layout.soft_point)
            joint->point.gain = ws_inverse(
                ws_add_identity(joint->rows.detail->point_compliance, joint->point.softness));
        for (uint32_t g = 0; g < joint->layout.group_count; g++) {
            group_state *state = &joint->link->states[g];
            set_full_gain(joint->layout.groups[g], &joint->rows.groups[g], state);
            if (joint->layout.groups[g].type == SN_GROUP_LOCK) state->gain = state->full_gain;
        }
    }
    for (uint32_t i = 0; i < self->contact_count; i++) {
        soften_contact(self, &self->contacts[i], zero(), all_lanes());
        set_friction_caps(&self->contacts[i]);
    }
    for (const bounded_group *bounded = self->bounded;
         bounded < self->bounded + self->bounded_count; bounded++) {
        if (bounded->layout.type == SN_GROUP_LIMIT)
            model_limit(bounded, no_lanes(), no_lanes(), no_lanes());
        else
            foresee_cap(self, bounded);
    }
}

/* A contact that is bound to land in this substep takes hold at once, which saves a round. */
static void start_contact(block *self, block_contact *contact) {
    wf fastest = zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        const link *joined = &contact->links[i];
        group_state *state = joined->states;
        wf speed = dot(contact->rows.axes.x, link_speed(self, joined).linear);
        state->curvature = wv_zero();
        contact->bounces[i] = bounce_speed(speed, contact->rows.restitution, self->bounce_speed);
        wf excess = neg(add(speed, maximum(state->bias.x, zero())));
        fastest = maximum(fastest, excess);
        wm lands = less(splat(LANDING_SPEED), excess);
        if (any(lands))
            model_limit(&(bounded_group){joined->groups, state, joined->layouts[0], 0}, lands,
                        all_lanes(), no_lanes());
    }
    wm landing = less(splat(LANDING_SPEED), fastest);
    if (any(landing)) soften_contact(self, contact, fastest, landing);
    self->stale = either(self->stale, landing);
    for (uint32_t i = 0; i <= contact->rows.count; i++)
        for (uint32_t g = 0; g < contact->links[i].group_count; g++)
            contact->links[i].groups[g].impulse = wv_zero();
}

static void begin_substep(block *self) {
    wf h = splat(self->tick->h);
    take_biases(self, false);
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v.linear = wv_plus(body->push, body->v.linear, body->kept[0]);
        body->v.angular = wv_scale(body->v.angular, body->kept[1]);
        body->start = body->v;
        wv precession = gyroscopic_change(wmat_project(body->axes, body->v.angular), body->moments,
                                          body->inverse_moments, h);
        body->gyroscopic = wmat_apply(body->axes, wv_mul(precession, body->moments));
        body->change.angular =
            wv_add(wv_add(body->twist, body->gyroscopic), damp_wobble(body, self->tick->h));
        body->applied = body->change;
    }
    for (block_contact *contact = self->contacts; contact < self->contacts + self->contact_count;
         contact++)
        start_contact(self, contact);
    aim_block(self);
}

/* Puts the torn lanes back as they were before the rows acted. */
static void forget_correction(block *self, wm torn) {
    for (member *body = self->members; body < self->members + self->size; body++) {
        body->v = (lane_velocity){wv_pick(torn, body->start.linear, body->v.linear),
                                  wv_pick(torn, body->start.angular, body->v.angular)};
        body->change = (lane_velocity){wv_only(torn, body->applied.linear),
                                       wv_only(torn, body->applied.angular)};
    }
    for (uint32_t i = 0; i < self->pattern.size.joints; i++)
        self->joints[i].core.impulse = wv_pick(torn, wv_zero(), self->joints[i].core.impulse);
    for (uint32_t i = 0; i < self->pattern.size.gears; i++)
        self->gears[i].group.impulse = wv_pick(torn, wv_zero(), self->gears[i].group.impulse);
    for (const link *joined = self->links; joined < self->links + self->link_count; joined++)
        for (uint32_t g = 0; g < joined->group_count; g++)
            joined->groups[g].impulse = wv_pick(torn, wv_zero(), joined->groups[g].impulse);
}

static void move_block(block *self) {
    wf h = splat(self->tick->h);
    follow_curvature(self);
    for (member *body = self->members; body < self->members + self->moving; body++)
        body->pose = body->trial;
    for (uint32_t i = 0; i < self->size && self->bordered; i++)
        self->members[i].turned = wv_plus(self->members[i].turned, self->members[i].v.angular, h);
    for (block_contact *contact = self->contacts; contact < self->contacts + self->contact_count;
         contact++)
        for (uint32_t i = 0; i < contact->rows.count; i++)
            contact->rows.separations[i] = plus(
                contact->rows.separations[i],
                add(contact->links[i].states->speed.x, contact->links[i].states->curvature.x), h);
    for (block_gear *gear = self->gears; gear < self->gears + self->pattern.size.gears; gear++) {
        gear->rows.impulse = gear->group.impulse.x;
        note_gear_slip(&gear->rows);
    }
    wm torn = self->torn;
    build_block(self, self->tick->h);
    renew_block(self);
    take_biases(self, true);
    aim_block(self);
    if (any(torn)) forget_correction(self, torn);
    for (member *body = self->members; body < self->members + self->size; body++)
        body->start = body->v;
    arrive_at_rest(self, stiffen(self, all_lanes()));
}

/* What is reported keeps to the caps, which the rounds may miss by their margin. */
static void total_block(block *self) {
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++) {
        for (uint32_t g = 0;
             g < joint->layout.group_count && joint->layout.groups[g].type < SN_GROUP_LIMIT; g++) {
            row_group *group = &joint->rows.groups[g];
            group->impulse = wv_limit(group->impulse, group->full_cap);
        }
        total_joint(&joint->rows);
    }
    for (block_gear *gear = self->gears; gear < self->gears + self->pattern.size.gears; gear++) {
        gear->rows.impulse = gear->group.impulse.x;
        gear->rows.total = add(gear->rows.total, gear->rows.impulse);
    }
    for (block_contact *contact = self->contacts; contact < self->contacts + self->contact_count;
         contact++)
        contact->total = add(contact->total, set_friction_caps(contact));
}
