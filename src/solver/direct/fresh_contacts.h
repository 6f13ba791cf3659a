/* Contacts are found once a step, and their normals then stand still. Where a chain goes round a
 * sprocket, that would let it sink in by millimetres, and bind. So a contact within a block is
 * found again when its bodies have gone far enough round each other. So is any contact on which a
 * light body rocks under a heavy load, as a rope's link does on a fixed bar. */
#pragma once

#include "math/angles.h"
#include "solver/direct/contact_levers.h"
#include "solver/direct/immobile_points.h"
#include "solver/direct/passes.h"
#include "solver/direct/recollide.h"

/* A contact that strains a body must follow every turn, since only its new point and normal turn
 * that body back. */
static wm is_strained(const block_contact *contact) {
    return less(splat(SAFE_STRAIN),
                mul(load_of(contact), maximum(contact->leverage[0], contact->leverage[1])));
}

/* In a time t, one centre goes d t across the normal as seen from the other, and the normal turns
 * by no more than w t. That leaves its plane out by d w t^2 / 2. A flat body that tilts under a
 * round one of radius R adds R w^2 t^2 / 2. */
static wm is_outdated(const block *self, const block_contact *contact) {
    const contact_rows *rows = &contact->rows;
    const member *a = member_of(self, contact, 0), *b = member_of(self, contact, 1);
    wv across = wv_sub(b->v.linear, a->v.linear);
    wf speed = length(cross(across, rows->axes.x)), lowest = rows->separations[0];
    wf turning =
        add(root(maximum(dot(a->v.angular, a->v.angular), dot(b->v.angular, b->v.angular))),
            quot(speed, not_tiny(length(wv_sub(rows->center[0], rows->center[1])))));
    wf fall = mul(speed, turning);
    for (uint32_t side = 0; side < 2; side++) {
        wv tilting = cross(member_of(self, contact, side)->v.angular, rows->axes.x);
        fall = plus(fall, contact->radii[side], dot(tilting, tilting));
    }
    wf error = times(mul(fall, square(contact->age)), 0.5);
    for (uint32_t i = 1; i < rows->count; i++)
        lowest = pick(rows->present[i], minimum(lowest, rows->separations[i]), lowest);
    return less(maximum(splat(OUTDATED_GAP), times(lowest, OUTDATED_SHARE)), error);
}

/* A body outside the block is not moved by it, and keeps its speeds. */
static sn_body_now body_in_lane(const block *self, const block_contact *contact, uint32_t side,
                                uint32_t lane) {
    const member *body = member_of(self, contact, side);
    sn_body_now now = {wv_result(&body->pose.moved, lane), wq_result(&body->pose.q, lane),
                       wv_result(&body->v.linear, lane), wv_result(&body->v.angular, lane)};
    if (is_inside(self, contact, side)) return now;
    float elapsed = (float)(self->substep * self->tick->h);
    now.moved = v3_scale(now.velocity, elapsed);
    now.orientation = quat_mul(sn_rotation_to_quat(v3_scale(now.spin, elapsed)), now.orientation);
    return now;
}

/* The points share the old load evenly, unless they are as many as before. Returns whether the lane
 * has a new manifold. */
static bool recollide_lane(const block *self, const block_contact *contact, uint32_t lane,
                           contact_rows *fresh, wf *counts) {
    uint32_t swapped = contact->swapped >> lane & 1;
    float sign = swapped ? -1 : 1;
    const sn_body_now now[2] = {body_in_lane(self, contact, swapped, lane),
                                body_in_lane(self, contact, !swapped, lane)};
    double load = 0;
    uint32_t old_count = 0;
    for (uint32_t i = 0; i < fresh->count; i++) {
        load += get(&fresh->impulses[i], lane);
        old_count += lane_bits(fresh->present[i]) >> lane & 1;
    }
    sn_manifold found;
    if (!sn_recollide(self->direct->sweep->model, contact->data[lane], now, (float)self->tick->h,
                      load > 0 ? v3_scale(wv_result(&fresh->axes.x, lane), sign) : v3_zero(),
                      &found))
        return false;
    put(counts, lane, found.count);
    if (found.count) wv_put(&fresh->axes.x, lane, v3_scale(found.normal, sign));
    for (uint32_t i = 0; i < fresh->count; i++) {
        if (found.count != old_count)
            put(&fresh->impulses[i], lane, i < found.count ? load / found.count : 0);
        if (!found.count) continue;
        const sn_manifold_point *point = &found.points[i < found.count ? i : 0];
        wv_put(&fresh->levers[i][swapped], lane, point->lever_a);
        wv_put(&fresh->levers[i][!swapped], lane, point->lever_b);
        put(&fresh->separations[i], lane, point->separation);
    }
    return true;
}

/* Only the `lanes` of `fresh` differ from the rows. */
static void adopt_manifolds(block_contact *contact, contact_rows *fresh, wm lanes, wf counts) {
    contact_rows *rows = &contact->rows;
    wmat axes = axes_around(fresh->axes.x);
    fresh->axes.y = wv_pick(lanes, axes.y, rows->axes.y);
    fresh->axes.z = wv_pick(lanes, axes.z, rows->axes.z);
    for (uint32_t i = 0; i < rows->count; i++)
        fresh->present[i] = pick_mask(lanes, less(splat(i), counts), rows->present[i]);
    place_friction(fresh);
    wv *impulses[2] = {&fresh->friction_impulse, &fresh->turning_impulse};
    for (int i = 0; i < 2; i++)
        *impulses[i] = wv_pick(
            lanes, wmat_project(fresh->axes, wmat_apply(rows->axes, *impulses[i])), *impulses[i]);
    if (contact->controlled) align_tangents(fresh, &contact->controls, lanes);
    fresh->friction_impulse.x = zero();
    limit_turning(fresh);
    fresh->turning_impulse = wv_pick(lanes, fresh->turning_impulse, rows->turning_impulse);
    for (int side = 0; side < 2; side++)
        fresh->center[side] =
            wv_pick(both(lanes, fresh->present[0]), fresh->center[side], rows->center[side]);
    *rows = *fresh;
    contact->age = pick(lanes, zero(), contact->age);
    find_arms(contact);
}

static void freshen_contacts(pass *at, uint32_t begin, uint32_t end) {
    const block *self = at->self;
    for (block_contact *contact = self->contacts + begin; contact < self->contacts + end;
         contact++) {
        wm due = is_strained(contact);
        if (is_inside(self, contact, 0)) {
            contact->age = add(contact->age, splat(self->tick->h));
            due = either(due, is_outdated(self, contact));
        }
        unsigned lanes = lane_bits(due);
        if (!lanes) continue;
        contact_rows fresh = contact->rows;
        wf counts = zero();
        EACH_LANE (lane)
            if (lanes >> lane & 1 && !recollide_lane(self, contact, lane, &fresh, &counts))
                lanes &= ~(1u << lane);
        if (!lanes) continue;
        adopt_manifolds(contact, &fresh, lanes_in(lanes), counts);
        find_reaches(self, contact, lanes_in(lanes));
        set_immobile_points_apart(self, contact, lanes_in(lanes));
    }
}
