/* Keeps the contacts that are far from closing out of a solve's rounds.
 *
 * A contact is made for whatever may touch within the step, so on a fast machine most are well
 * apart in any one substep. A contact is near if it has an impulse, touches, or is about to. The
 * others are only watched: after each substitution, one that the whole step could close is made
 * near, before the line search looks at the rows. So no row is missed that the method would have
 * seen. */
#pragma once

#include "solver/direct/assemble.h"
#include "solver/direct/contact_models.h"
#include "solver/direct/links.h"

/* The least miss of its points at these speeds, but for their arcs and any allowance. */
SN_INLINE wf clearance_at(const block *self, const block_contact *contact, const wf *speeds) {
    const contact_rows *rows = &contact->rows;
    wf least = splat(HUGE_VALUE);
    for (uint32_t i = 0; i < rows->count; i++) {
        wf miss = plus(speeds[i], rows->separations[i], splat(self->tick->inverse_h));
        least = pick(rows->present[i], minimum(miss, least), least);
    }
    return least;
}

SN_INLINE void find_speeds(const block_contact *contact, const lane_velocity *a,
                           const lane_velocity *b, wf speeds[SN_MANIFOLD_POINTS]) {
    for (uint32_t i = 0; i < contact->rows.count; i++) speeds[i] = point_speed(contact, i, a, b);
}

static void note_arrivals(const block *self, block_contact *contact, const wf *speeds) {
    const contact_rows *rows = &contact->rows;
    wm loaded = is_load(quot(load_of(contact), contact->mass));
    for (uint32_t i = 0; i < rows->count; i++)
        contact->rebounds[i] =
            rebound_of(sub(contact->pull, speeds[i]), rows->separations[i], loaded,
                       rows->restitution, contact->pull, self->bounce_speed, self->tick);
}

SN_INLINE wm touches(const contact_rows *rows) {
    wm lanes = no_lanes();
    for (uint32_t i = 0; i < rows->count; i++)
        lanes = either(lanes,
                       but_not(rows->present[i], less(splat(TOUCHING_GAP), rows->separations[i])));
    return lanes;
}

/* After the move, a point that is apart is left to the next substep. The worst is the fastest
 * approach. */
static void guess_contacts(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t index = begin; index < end; index++) {
        block_contact *contact = &self->contacts[index];
        contact_watch *watch = &self->watches[index];
        const contact_rows *rows = &contact->rows;
        watch->near = has_impulse(contact);
        watch->clearance = splat(HUGE_VALUE);
        if (!ignores_contacts(self)) watch->near = either(watch->near, touches(rows));
        if (!ignores_contacts(self) && !has_moved(self)) {
            wf speeds[SN_MANIFOLD_POINTS];
            find_speeds(contact, &member_of(self, contact, 0)->v, &member_of(self, contact, 1)->v,
                        speeds);
            watch->clearance = clearance_at(self, contact, speeds);
            watch->near = either(either(watch->near, less(watch->clearance, splat(NEAR_SPEED))),
                                 either(contact->carries[0], contact->carries[1]));
            for (uint32_t i = 0; i < rows->count && self->purpose == MOVING; i++) {
                note_worst(at, only(rows->present[i], neg(speeds[i])));
                if (self->substep == 0)
                    contact->approach_speed = maximum(contact->approach_speed, neg(speeds[i]));
            }
            if (self->purpose == MOVING && contact->bounces) note_arrivals(self, contact, speeds);
        }
        if (any(watch->near)) guess_contact(self, contact, watch->near);
    }
}

static void note_guessed(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t place = begin; place < end; place++)
        at->self->guessed[place] = at->self->members[place].v;
}

static void guess_all_contacts(pass *at) {
    block *self = at->self;
    if (!contact_count(self)) return;
    over_contacts(at, guess_contacts);
    list_near_contacts(self);
    self->watching &= !ignores_contacts(self) && !has_moved(self);
    if (self->watching) over_members(at, note_guessed);
}

SN_INLINE lane_velocity after_step(const block *self, uint32_t index) {
    const lane_velocity *v = &self->members[index].v, *change = change_of(self, index);
    return (lane_velocity){wv_add(v->linear, change->linear), wv_add(v->angular, change->angular)};
}

/* How far the whole step leaves a body from the speed, x, and the spin, y, that the solve began
 * with. An arc takes no more from a point's speed than z times its lever. */
static void measure_jolts(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        if (!self->members[place].has_contacts) continue;
        lane_velocity v = after_step(self, place), first = self->guessed[place];
        self->jolts[place] =
            vec(length(wv_sub(v.linear, first.linear)), length(wv_sub(v.angular, first.angular)),
                times(dot(v.angular, v.angular), self->tick->h));
    }
}

/* Most are cleared by their bodies' jolts alone. Finds the lanes where one has come near. */
static void find_closing_contacts(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t index = begin; index < end; index++) {
        contact_watch *watch = &self->watches[index];
        wv a = self->jolts[watch->bodies[0]], b = self->jolts[watch->bodies[1]];
        wf arcs = plus(mul(a.z, watch->reaches[0]), b.z, watch->reaches[1]);
        wf most =
            plus(plus(add(add(a.x, b.x), arcs), a.y, watch->reaches[0]), b.y, watch->reaches[1]);
        wm closes = both(but_not(at->live, watch->near), less(watch->clearance, most));
        if (!any(closes)) continue;
        block_contact *contact = &self->contacts[index];
        const lane_velocity ends[2] = {after_step(self, contact->link->bodies[0]),
                                       after_step(self, contact->link->bodies[1])};
        wf speeds[SN_MANIFOLD_POINTS];
        find_speeds(contact, &ends[0], &ends[1], speeds);
        closes = both(closes, less(clearance_at(self, contact, speeds), arcs));
        if (!any(closes)) continue;
        if (!any(watch->near)) {
            guess_contact(self, contact, no_lanes());
            start_gains(contact->link, NULL);
        }
        aim_points(self, contact, closes);
        watch->near = either(watch->near, closes);
        note_lanes(at, closes);
    }
}

/* Call when the bodies have their steps, but the rows do not. */
static void watch_far_contacts(block *self, wm live) {
    if (!GENERAL || !self->watching) return;
    pass at = {.self = self, .live = live};
    over_members(&at, measure_jolts);
    over_contacts(&at, find_closing_contacts);
    if (any(at.found.lanes)) list_near_contacts(self);
}

/* The mean speeds of its points on the way to the trial poses. */
SN_INLINE void find_mean_speeds(const block *self, const block_contact *contact,
                                wf speeds[SN_MANIFOLD_POINTS]) {
    wm near = watch_of(self, contact)->near;
    for (uint32_t i = 0; i < contact->rows.count; i++)
        speeds[i] = any(near) ? add(contact->stops[i].speed, contact->points[i].arc) : zero();
    if (!any(but_not(all_lanes(), near))) return;
    const wv bends[2] = {measure_bend(self, contact, 0), measure_bend(self, contact, 1)};
    for (uint32_t i = 0; i < contact->rows.count; i++) {
        wf speed = point_speed(contact, i, &member_of(self, contact, 0)->v,
                               &member_of(self, contact, 1)->v);
        speeds[i] = pick(near, speeds[i], add(speed, point_arc(contact, i, bends)));
    }
}
