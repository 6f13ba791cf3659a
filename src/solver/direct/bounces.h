/* A block's bounces: one more solve, after its points have landed. See rows/restitution.h. */
#pragma once

#include "solver/direct/newton.h"

/* Finds the lanes where an elastic point has landed, or has been struck. */
static void find_impacts(pass *at, uint32_t begin, uint32_t end) {
    for (const block_contact *contact = at->self->contacts + begin;
         contact < at->self->contacts + end; contact++)
        for (uint32_t i = 0; contact->bounces && i < contact->rows.count; i++)
            note_lanes(at, both(less(zero(), contact->rows.impulses[i]),
                                either(less(zero(), contact->rebounds[i].speed),
                                       contact->points[i].waits)));
}

/* The same for a limit that has been met at speed. */
static void find_struck_limits(pass *at, uint32_t begin, uint32_t end) {
    for (const stop *row = at->self->stops + begin; row < at->self->stops + end; row++)
        note_lanes(at, both(row->held, less(splat(NEAR_SPEED), row->bias)));
}

static wm has_impacts(block *self) {
    pass at = {.self = self};
    run_pass(&at, (sn_span){0, GENERAL ? self->limit_count : 0}, false, find_struck_limits);
    if (self->tick->bounces) over_contacts(&at, find_impacts);
    return at.found.lanes;
}

/* The worst is the highest restitution. */
static void find_rebounds(pass *at, uint32_t begin, uint32_t end) {
    for (block_contact *contact = at->self->contacts + begin; contact < at->self->contacts + end;
         contact++) {
        for (uint32_t i = 0; contact->bounces && i < contact->rows.count; i++) {
            rebound *r = &contact->rebounds[i];
            wm landed = both(at->live, less(zero(), contact->rows.impulses[i]));
            r->speed = pick(but_not(at->live, landed), zero(), r->speed);

            note_worst(at, only(landed, r->ratio));
        }
    }
}

static void aim_rebounds(pass *at, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++) {
        block_contact *contact = at->self->listed.contacts[index];
        for (uint32_t i = 0; contact->bounces && i < contact->rows.count; i++)
            contact->stops[i].bias = sub(contact->stops[i].bias, contact->rebounds[i].speed);
    }
}

/* The terms are twice the energy of a change of velocity, and the worst is that for a unit of mass.
 */
SN_INLINE void weigh_change(pass *at, const member *body, lane_velocity from) {
    wf energy = energy_of(body, (lane_velocity){wv_sub(body->v.linear, from.linear),
                                                wv_sub(body->v.angular, from.angular)});
    add_term(at, body, vec(energy, zero(), zero()));
    note_worst(at, mul(energy, body->inverse_mass));
}

static void weigh_landing(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++) {
        body->moving = body->v;
        weigh_change(at, body, body->before);
    }
}

static void weigh_bounce(pass *at, uint32_t begin, uint32_t end) {
    for (const member *body = at->self->members + begin; body < at->self->members + end; body++)
        weigh_change(at, body, body->moving);
}

/* The velocities before and after a bounce both keep to the rows, so any between them do too. The
 * impulses that are reported stay those of the whole bounce. */
static void shorten_bounces(pass *at, uint32_t begin, uint32_t end) {
    for (member *body = at->self->members + begin; body < at->self->members + end; body++)
        body->v = (lane_velocity){
            wv_pick(at->live,
                    wv_plus(body->moving.linear, wv_sub(body->v.linear, body->moving.linear),
                            at->share),
                    body->v.linear),
            wv_pick(at->live,
                    wv_plus(body->moving.angular, wv_sub(body->v.angular, body->moving.angular),
                            at->share),
                    body->v.angular)};
}

/* Sends the points off at their speeds (Newton's law). Where several meet at once that can add
 * energy, without bound in a wedge. By Carnot's theorem, a landing takes the energy of its own
 * change of velocity, so the bounce's is held to the square of the restitution times that. A
 * light body takes little energy to shoot out, so the bodies are compared one by one as well. */
static void bounce_block(block *self, wm lanes) {
    if (!contact_count(self) || !self->tick->bounces) return;
    pass at = {.self = self, .live = lanes};
    over_contacts(&at, find_rebounds);
    wf ratio = at.found.worst;
    lanes = less(zero(), ratio);
    if (!any(lanes)) return;
    pass landing = {.self = self}, bounce = landing;
    (void)sum_over_members(&landing, weigh_landing);
    guess_models(self, RELAXING);
    over_near_contacts(&at, aim_rebounds);
    solve_block(self, lanes, false);
    (void)sum_over_members(&bounce, weigh_bounce);
    wf squared = minimum(quot(landing.sum.x, maximum(bounce.sum.x, splat(FAINT))),
                         quot(times(landing.found.worst, MOST_LEVERAGE * MOST_LEVERAGE),
                              maximum(bounce.found.worst, splat(FAINT))));
    at.share = mul(ratio, root(squared));
    at.live = both(lanes, less(at.share, one()));
    if (any(at.live)) over_members(&at, shorten_bounces);
}

/* A point that was pressed keeps the impulse `left`. */
SN_INLINE void forget_contact(contact_rows *rows, wm lanes, double left) {
    for (uint32_t i = 0; i < rows->count; i++)
        rows->impulses[i] = pick(lanes, minimum(rows->impulses[i], splat(left)), rows->impulses[i]);
    rows->friction_impulse = wv_pick(lanes, wv_zero(), rows->friction_impulse);
    rows->turning_impulse = wv_pick(lanes, wv_zero(), rows->turning_impulse);
}

/* A bounce is over, and must not start the next solve. */
SN_INLINE void forget_bounce(block_contact *contact) {
    contact_rows *rows = &contact->rows;
    wm bounced = no_lanes();
    for (uint32_t i = 0; i < rows->count; i++)
        bounced = either(bounced, both(less(zero(), rows->impulses[i]),
                                       less(zero(), contact->rebounds[i].speed)));
    forget_contact(rows, bounced, 0);
}
