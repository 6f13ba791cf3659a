/* The direct path's one method: a semismooth Newton method on an augmented Lagrangian.
 *
 * A row's miss is w = J v + b, its speed plus its bias. With a gain G, an anchor a and its set of
 * allowed impulses K, the row answers with the impulse
 *
 *     p(w) = the point of K nearest to a - G w.
 *
 * K is everything for a lock, a half line for a stop, and a ball for a cap. The velocities must
 * obey Newton's law, from the velocities v0 that the bodies would have without the rows:
 *
 *     M (v - v0) = J^T p(J v + b).
 *
 * For fixed caps that is where the gradient of a convex, piecewise smooth function of v is zero. A
 * round models each p as linear where it now is, with the slope -D, and solves
 *
 *     (M + J^T D J) dv = M (v0 - v) + J^T p.
 *
 * It goes along dv to the function's minimum, and models afresh the rows that have crossed a bound.
 * Once none does, a rigid row that still gives is anchored at its impulse, a = p, which is the
 * method of multipliers and takes w to zero without a vast gain. Each solve starts with the last
 * impulses as its anchors, so a steady load gives no error. Friction's caps follow the loads from
 * round to round. The rounds are counted, and every one lowers the function, so the solve can stop
 * anywhere.
 *
 * Treating every row as compliant, so that the problem is convex, follows Todorov (2014), as the
 * Computation chapter of MuJoCo's manual describes it. */
#pragma once

#include "solver/direct/factor.h"
#include "solver/direct/gear_models.h"
#include "solver/direct/joint_models.h"
#include "solver/direct/line_search.h"
#include "solver/direct/near_contacts.h"
#include "solver/direct/redundancy.h"
#include "solver/direct/stiffness.h"

/* Starts a solve from the present velocities and the last impulses. */
static void guess_models(block *self, purpose wanted) {
    pass at = {.self = self};
    self->purpose = wanted;
    over_joints(&at, guess_joints);
    over_gears(&at, guess_gears);
    guess_all_contacts(&at);
    if (wanted == MOVING) self->approach = at.found.worst;
    if (GENERAL && self->hinged && wanted == MOVING) over_members(&at, predict_wheels);
    self->stale = all_lanes();
    self->renewed = true;
}

/* The impulse that each body lacks for Newton's law to hold. */
static void find_residuals(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    bool pushed = self->purpose != PROJECTING;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        lane_velocity sum = {wv_scale(wv_sub(body->free.linear, body->v.linear), body->mass),
                             ws_apply(body->inertia, wv_sub(body->free.angular, body->v.angular))};
        if (pushed)
            sum = (lane_velocity){wv_add(sum.linear, body->applied.linear),
                                  wv_add(sum.angular, body->applied.angular)};
        if (any(self->strained))
            sum.angular = wv_add(
                sum.angular, ws_apply(body->stiffness, wv_sub(body->steady_spin, body->v.angular)));
        for (uint32_t e = GENERAL ? self->link_ends.first[place] : SN_NONE; e != SN_NONE;
             e = self->link_ends.next[e]) {
            const link *joined = &self->links[e / 2];
            if (joined->idle) continue;
            sum = e % 2 ? (lane_velocity){wv_add(sum.linear, joined->force),
                                          wv_add(sum.angular, joined->torques[1])}
                        : (lane_velocity){wv_sub(sum.linear, joined->force),
                                          wv_sub(sum.angular, joined->torques[0])};
        }
        *change_of(self, place) = sum;
        if (GENERAL) body->residual = sum;
        if (!is_pinned(self, place)) continue;
        block_joint *joint = pin_at(self, place);
        wv miss = wv_add(link_speed(self, joint->link).linear, joint->point.bias);
        if (body->locked) miss = wv_mul(miss, body->locks.free.linear);
        joint->pin.jump = pinned_side(joint) ? wv_neg(miss) : miss;
    }
}

/* Finds the step to where every row's model is met. */
static void find_step(block *self, wm live) {
    pass at = {.self = self};
    if (any(both(self->stale, live))) factor_block(self, live);
    over_open_joints(&at, push_joints);
    over_near_contacts(&at, push_contacts);
    over_members(&at, find_residuals);
    push_gears(self);
    substitute(self);
    watch_far_contacts(self, live);
    over_open_joints(&at, step_joints);
    over_gears(&at, step_gears);
    over_near_contacts(&at, step_contacts);
}

static void advance_members(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (uint32_t place = begin; place < end; place++) {
        member *body = &self->members[place];
        body->v = (lane_velocity){
            wv_part_way(body->v.linear, change_of(self, place)->linear, at->share),
            wv_part_way(body->v.angular, change_of(self, place)->angular, at->share)};
        if (!is_pinned(self, place)) continue;
        block_joint *joint = pin_at(self, place);
        wv goal = pinned_side(joint) ? joint->pin.multiplier : wv_neg(joint->pin.multiplier);
        joint->pin_impulse = wv_pick(
            less(at->share, one()),
            wv_part_way(joint->pin_impulse, wv_sub(goal, joint->pin_impulse), at->share), goal);
    }
}

/* Takes `share` of the step. Returns those of the lanes that are `going` on whose models have had
 * to change. Friction's caps go `following` of the way to their loads. */
static wm take_step(block *self, wf share, wm going, wf following) {
    pass at = {.self = self, .share = share, .going = going};
    self->measured = false;
    over_members(&at, advance_members);
    over_stops(&at, advance_stops);
    over_near_contacts(&(pass){.self = self, .share = following}, follow_loads);
    over_caps(&at, advance_caps);
    return either(either(at.found.lanes, at.found.stale), both(going, less(share, one())));
}

/* Returns the lanes that have changed. */
static wm move_anchors(block *self, wm lanes) {
    pass at = {.self = self, .live = lanes};
    if (!any(lanes) || self->purpose == PROJECTING) return no_lanes();
    over_stops(&at, anchor_stops);
    over_caps(&at, anchor_caps);
    return at.found.lanes;
}

static void keep_impulses(block *self, wm lanes) {
    pass at = {.self = self, .live = lanes};
    if (self->purpose == PROJECTING || !any(lanes)) return;
    over_joints(&at, keep_joint_impulses);
    over_gears(&at, keep_gear_impulses);
    over_near_contacts(&at, keep_contact_impulses);
}

/* How the outer iteration stands in each lane: on the biases of loops, the geometric stiffness and
 * the arcs. */
typedef struct {
    arc_search arcs;
    wm unreconciled; /* its biases are new */
    wm checked;      /* it has had its turn before the rounds ran out */
} outer_search;

/* Brings the geometry up to the present velocities, in the lanes that are `due`. Returns the lanes
 * where it has changed, and adds to `changed` those that only need solving again. A stress between
 * redundant rows would pass for a load, so it is taken away before any stiffness follows it. */
static wm update_geometry(block *self, outer_search *search, wm due, wf left, wm *changed) {
    if (is_rigid_only(self) || !any(due)) return no_lanes();
    wm reconciled = reconcile_loops(self, both(due, search->unreconciled));
    wm outgrown = both(due, measure_strain(self)), stiffened = but_not(outgrown, reconciled);
    if (any(stiffened)) stiffen(self, stiffened);
    self->rough = either(self->rough, stiffened);
    wm moved = either(stiffened, follow_arcs(self, &search->arcs, but_not(due, outgrown),
                                             less(left, splat(ROUNDS_FOR_ARCS))));
    search->unreconciled = either(but_not(search->unreconciled, due), moved);
    search->checked =
        either(search->checked, but_not(both(due, less(left, splat(GEOMETRY_DEADLINE))),
                                        but_not(outgrown, stiffened)));
    *changed = either(*changed, reconciled);
    return moved;
}

/* Goes on from the present models. Without `arcs`, the biases stay as they are. */
static void solve_block(block *self, wm live, bool arcs) {
    wm bending = arcs ? live : no_lanes(), whole = live;
    outer_search search = {{bending, splat(1 / FAINT)}, bending, no_lanes()};
    wf left = add(self->spare_rounds, splat(is_rigid_only(self) ? RIGID_ROUNDS : SOLVE_ROUNDS));
    for (int round = 0; any(live); round++) {
        left = sub(left, only(live, pick(self->stale, one(), splat(SUBSTITUTION_ROUND))));
        find_step(self, live);
        wf share = only(live, search_line(self, but_not(live, whole)));
        wm going = but_not(live, less(left, one()));
        wm changed = take_step(self, share, going,
                               only(live, splat(round < EAGER_ROUNDS ? 1 : FRICTION_FOLLOWING)));
        changed = either(changed, move_anchors(self, but_not(going, changed)));
        wm overdue = but_not(both(going, less(left, splat(GEOMETRY_DEADLINE))), search.checked);
        wm due = either(but_not(going, changed), overdue);
        keep_impulses(self, either(due, but_not(live, going)));
        whole = update_geometry(self, &search, due, left, &changed);
        live = either(changed, whole);
    }
    self->rough = either(self->rough, less(left, one()));
    self->spare_rounds = clamp(left, zero(), self->spare_rounds);
}
