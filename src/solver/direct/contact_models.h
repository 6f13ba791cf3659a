/* A block's contacts in a solve: how they start, what they push with, and what is kept. */
#pragma once

#include "solver/direct/caps.h"
#include "solver/direct/predictor.h"
#include "solver/direct/stops.h"

/* The last impulses, by group. The patch and rolling resistance share the torque against twisting
 * as their caps do. */
SN_INLINE void split_friction(const contact_rows *rows, wv impulses[FRICTION_GROUPS]) {
    wf reach =
        maximum(plus(rows->rolling_resistance, rows->friction, rows->twist_arm), splat(FAINT));
    wf load = quot(rows->turning_impulse.x, reach);
    impulses[SLIDING] = rows->friction_impulse;
    impulses[SLIDING].x = only(less(zero(), rows->twist_arm), mul(load, rows->friction));
    impulses[TWISTING] = vec(mul(load, rows->rolling_resistance), zero(), zero());
    impulses[ROLLING] = only_rows(rows->turning_impulse, 6);
}

SN_INLINE wf point_speed(const block_contact *contact, uint32_t i, const lane_velocity *a,
                         const lane_velocity *b) {
    const wv *arms = contact->points[i].arms;
    return add(dot(contact->rows.axes.x, wv_sub(b->linear, a->linear)),
               sub(dot(arms[1], b->angular), dot(arms[0], a->angular)));
}

SN_INLINE wm has_impulse(const block_contact *contact) {
    const contact_rows *rows = &contact->rows;
    return less(zero(), add(load_of(contact), add(wv_largest(rows->friction_impulse),
                                                  wv_largest(rows->turning_impulse))));
}

SN_INLINE wv friction_speed(const block_contact *contact, uint32_t g, const lane_velocity *speed) {
    if (g != SLIDING)
        return only_rows(wmat_project(contact->rows.axes, speed->angular), g == TWISTING ? 1 : 6);
    wv slip = wmat_project(sliding_axes(contact), speed->linear);
    slip.x = mul(contact->rows.twist_arm, dot(contact->rows.axes.x, speed->angular));
    return slip;
}

/* Moves friction's caps `share` of the way to what the points' impulses allow. */
SN_INLINE void set_friction_caps(block_contact *contact, wf share) {
    wf load = zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) load = add(load, contact->stops[i].impulse);
    load = maximum(load, zero());
    for (uint32_t g = 0; g < contact->friction_count; g++) {
        cap *row = &contact->frictions[g];
        wf goal =
            mul(load, g == SLIDING ? contact->rows.friction : contact->rows.rolling_resistance);
        row->cap = row->push_cap = part_way(row->cap, sub(goal, row->cap), share);
    }
}

/* A point that is apart may just close its gap. While relaxing, one that has not landed is left to
 * the next substep, which sees its full speed. */
SN_INLINE wf point_bias(const block *self, const block_contact *contact, uint32_t i) {
    wf separation = contact->rows.separations[i];
    wm apart = less(splat(TOUCHING_GAP), separation);
    wf bias = only(apart, times(separation, self->tick->inverse_h));
    if (self->purpose == PROJECTING) {
        wf deepest = splat(-PUSH_OUT_SPEED * self->overlap_time);
        return pick(less(separation, splat(-TOUCHING_GAP)),
                    times(maximum(separation, deepest), self->tick->inverse_h), bias);
    }
    /* Overlap may be one that joints keep, where rounding in the normal would make a wedge. */
    bias = pick(less(separation, splat(-NOTABLE_OVERLAP)), splat(CREEP), bias);
    if (self->purpose == MOVING) return bias;
    wm pressed = less(zero(), contact->rows.impulses[i]);
    bias = pick(but_not(apart, pressed), splat(HUGE_VALUE), bias);
    if (!contact->bounces) return bias;
    bias = pick(both(pressed, less(zero(), contact->rebounds[i].speed)), zero(), bias);
    return pick(contact->points[i].waits, splat(HUGE_VALUE), bias);
}

/* The joints of a mechanism may hold two of its parts flush, and the least error in that contact's
 * rows then wedges it. So it may close as fast as they can be out: its normal stands still while
 * both parts turn, which tilts their slip into it. */
static wf wedge_allowance(const block *self, const block_contact *contact, uint32_t i) {
    const lane_velocity *a = &member_of(self, contact, 0)->v, *b = &member_of(self, contact, 1)->v;
    const wv *levers = contact->rows.levers[i], normal = contact->rows.axes.x;
    wf slip = length(wv_sub(velocity_at(*b, levers[1]), velocity_at(*a, levers[0])));
    wf turning = minimum(length(cross(a->angular, normal)), length(cross(b->angular, normal)));
    wf time = add(contact->age, splat(2 * self->tick->h));
    wf rounding = minimum(times(slip, WEDGE_SLOPE), splat(CREEP));
    return only(contact->own, plus(rounding, mul(slip, turning), times(time, WEDGE_MARGIN)));
}

/* Redundant contacts share a change of load by their gains. If each had a gain for its own load,
 * the one with most would take ever more, and a car would end up on two wheels. */
static void find_usual_load(block *self) {
    wf count = zero();
    for (const block_contact *contact = self->contacts;
         contact < self->contacts + contact_count(self); contact++)
        count = add(count, only(less(zero(), load_of(contact)), one()));
    double fall = v3_length(self->direct->sweep->model->settings.gravity) * self->tick->h;
    self->usual_load = quot(times(self->mass, USUAL_LOAD * fall), maximum(count, one()));
}

/* Any point that touches when a step begins starts held: a blow would otherwise cross one contact
 * in each round. Returns the lanes where some point holds. */
SN_INLINE wm guess_points(const block *self, block_contact *contact) {
    const contact_rows *rows = &contact->rows;
    wf load = load_of(contact),
       gain = gain_for_load(contact->stops, maximum(load, self->usual_load));
    wm fresh = self->substep == 0 ? but_not(all_lanes(), less(zero(), load)) : no_lanes(),
       held = no_lanes();
    for (uint32_t i = 0; i < rows->count; i++) {
        stop *row = &contact->stops[i];
        guess_stop(row, rows->impulses[i], pick(fresh, splat(SLACK), splat(-SLACK)));
        contact->points[i].spent = self->purpose == RELAXING ? rows->impulses[i] : zero();
        row->anchor = self->purpose == PROJECTING ? zero() : rows->impulses[i];
        row->gain = gain;
        held = either(held, row->held);
    }
    return held;
}

SN_INLINE wv friction_bias(const block *self, const block_contact *contact, uint32_t g) {
    wv bias = g == SLIDING && contact->carried && self->purpose == MOVING ? arc_slip(self, contact)
                                                                          : wv_zero();
    if (!contact->controlled) return bias;
    lane_velocity drift = {contact->controls.drift,
                           wv_scale(contact->rows.axes.x, contact->controls.drift_spin)};
    return g == ROLLING ? bias : wv_add(bias, friction_speed(contact, g, &drift));
}

static void guess_friction(const block *self, block_contact *contact) {
    lane_velocity speed = link_speed(self, contact->link);
    for (uint32_t g = 0; g < contact->friction_count; g++) contact->frictions[g].cap = zero();
    set_friction_caps(contact, one());
    wv impulses[FRICTION_GROUPS];
    split_friction(&contact->rows, impulses);
    for (uint32_t g = 0; g < contact->friction_count && g < FRICTION_GROUPS; g++) {
        cap *row = &contact->frictions[g];
        wv last = impulses[g];
        contact->friction_spent[g] = self->purpose == RELAXING ? last : wv_zero();
        row->speed = friction_speed(contact, g, &speed);
        row->bias = friction_bias(self, contact, g);
        WITH_ROWS(row->rows, guess_cap, self, row, last);
    }
}

/* Gives the points their speeds and biases, in the `lanes`. */
static void aim_points(const block *self, block_contact *contact, wm lanes) {
    const contact_rows *rows = &contact->rows;
    wv bends[2] = {wv_zero(), wv_zero()};
    if (self->purpose == MOVING) predict_bends(self, contact, bends);
    for (uint32_t i = 0; i < rows->count; i++) {
        stop *row = &contact->stops[i];
        point_model *point = &contact->points[i];
        wf bias = ignores_contacts(self)
                      ? splat(HUGE_VALUE)
                      : pick(rows->present[i], point_bias(self, contact, i), splat(HUGE_VALUE));
        if (any(contact->own) && !is_rigid_only(self))
            bias = add(bias, wedge_allowance(self, contact, i));
        wf rise = self->purpose == MOVING ? point_arc(contact, i, bends) : zero();
        row->speed = pick(lanes,
                          point_speed(contact, i, &member_of(self, contact, 0)->v,
                                      &member_of(self, contact, 1)->v),
                          row->speed);
        row->bias = pick(lanes, add(bias, rise), row->bias);
        point->arc = pick(lanes, rise, point->arc);
        point->last_arc_change = pick(lanes, zero(), point->last_arc_change);
    }
}

/* Outside the lanes where it is `near`, its points are out of reach. A contact that no lane uses
 * costs only the speeds of its points, until one of them takes hold. */
static void guess_contact(const block *self, block_contact *contact, wm near) {
    const contact_rows *rows = &contact->rows;
    for (uint32_t i = 0; i < rows->count; i++) {
        contact->stops[i].bias = splat(HUGE_VALUE);
        contact->stops[i].speed = contact->points[i].arc = contact->points[i].last_arc_change =
            zero();
    }
    if (any(near)) aim_points(self, contact, near);
    wm touching = guess_points(self, contact);
    contact->awake = ignores_contacts(self) ? no_lanes() : either(touching, has_impulse(contact));
    contact->link->idle = !any(contact->awake);
    if (!contact->link->idle && !is_rigid_only(self)) {
        guess_friction(self, contact);
        return;
    }
    for (uint32_t g = 0; g < contact->friction_count; g++) {
        switch_off(&contact->frictions[g]);
        contact->friction_spent[g] = wv_zero();
    }
}

/* Finds what the models give at the present speeds. */
static void push_contacts(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++) {
        const block_contact *contact = at->self->listed.contacts[index];
        link *joined = contact->link;
        if (joined->idle) continue;
        wv sums[2] = {wv_zero(), wv_zero()}, torques[2];
        for (uint32_t g = 0; g < contact->friction_count && !contact->frictions->idle; g++) {
            const cap *row = &contact->frictions[g];
            sums[g != SLIDING] =
                wv_add(sums[g != SLIDING], wv_sub(WITH_ROWS(row->rows, cap_model, row, zero()),
                                                  contact->friction_spent[g]));
        }
        sums[SN_ANGULAR].x = plus(sums[SN_ANGULAR].x, sums[SN_LINEAR].x, contact->rows.twist_arm);
        wv friction = rows_apply(sliding_axes(contact), sums[SN_LINEAR], 6),
           turning = wmat_apply(contact->rows.axes, sums[SN_ANGULAR]);
        for (int side = 0; side < 2; side++)
            torques[side] = wv_add(turning, cross(joined->levers[side], friction));
        wf load = zero();
        for (uint32_t i = 0; i < contact->rows.count; i++) {
            wf impulse = sub(stop_model(&contact->stops[i], zero()), contact->points[i].spent);
            load = add(load, impulse);
            for (int side = 0; side < 2; side++)
                torques[side] = wv_plus(torques[side], contact->points[i].arms[side], impulse);
        }
        joined->force = wv_plus(friction, contact->rows.axes.x, load);
        joined->torques[0] = torques[0];
        joined->torques[1] = torques[1];
    }
}

/* Finds what the bodies' steps add to the speeds of the rows. */
static void step_contacts(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t index = begin; index < end; index++) {
        const block_contact *contact = at->self->listed.contacts[index];
        for (uint32_t i = 0; i < contact->rows.count; i++)
            contact->stops[i].step =
                point_speed(contact, i, change_of(self, contact->link->bodies[0]),
                            change_of(self, contact->link->bodies[1]));
        if (contact->frictions->idle) continue;
        lane_velocity step = link_step(self, contact->link);
        for (uint32_t g = 0; g < contact->friction_count; g++)
            contact->frictions[g].step = friction_speed(contact, g, &step);
    }
}

/* Friction starts from the present speeds in the `woken` lanes, whether or not another lane has
 * kept it going. It has no load yet. */
static void wake_friction(const block *self, block_contact *contact, wm woken) {
    if (contact->frictions->idle) guess_friction(self, contact);
    lane_velocity speed = link_speed(self, contact->link);
    for (uint32_t g = 0; g < contact->friction_count; g++) {
        cap *row = &contact->frictions[g];
        row->speed = wv_pick(woken, friction_speed(contact, g, &speed), row->speed);
        row->bias = wv_pick(woken, friction_bias(self, contact, g), row->bias);
        row->step = wv_pick(woken, wv_zero(), row->step);
    }
}

/* Brings friction's caps up to the points' impulses, and wakes the contacts that have taken hold.
 * Call when the stops and the bodies have taken their step, but the caps have not. */
static void follow_loads(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t index = begin; index < end; index++) {
        block_contact *contact = at->self->listed.contacts[index];
        wm held = no_lanes();
        for (uint32_t i = 0; i < contact->rows.count; i++)
            held = either(held, contact->stops[i].held);
        wm woken = but_not(held, contact->awake);
        contact->awake = either(contact->awake, woken);
        if (!contact->frictions->idle) set_friction_caps(contact, at->share);
        if (!any(woken)) continue;
        contact->link->idle = false;
        if (!is_rigid_only(self)) wake_friction(self, contact, woken);
    }
}

/* Friction that slides is kept at its cap, so that the next solve starts it sliding. */
static void keep_contact_impulses(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++) {
        block_contact *contact = at->self->listed.contacts[index];
        if (contact->link->idle) continue;
        for (uint32_t i = 0; i < contact->rows.count; i++)
            contact->rows.impulses[i] = pick(at->live, maximum(contact->stops[i].impulse, zero()),
                                             contact->rows.impulses[i]);
        wv sums[2] = {wv_zero(), wv_zero()};
        for (uint32_t g = 0; g < contact->friction_count; g++) {
            const cap *row = &contact->frictions[g];
            wf scale = quot(row->cap, maximum(length(row->impulse), splat(FAINT)));
            scale = pick(either(row->held, row->damped), minimum(scale, one()), scale);
            set_rows(&sums[g != SLIDING], wv_scale(row->impulse, scale), row->rows);
        }
        contact_rows *rows = &contact->rows;
        sums[SN_ANGULAR].x = plus(sums[SN_ANGULAR].x, sums[SN_LINEAR].x, rows->twist_arm);
        rows->friction_impulse =
            wv_pick(at->live, only_rows(sums[SN_LINEAR], 6), rows->friction_impulse);
        rows->turning_impulse = wv_pick(at->live, sums[SN_ANGULAR], rows->turning_impulse);
    }
}
