/* A contact as rows, in lanes: one along the normal at each point, and friction for the whole patch
 * at its centre of pressure. */
#pragma once

#include "simd/rows.h"
#include "solver/rows/motion.h"
#include "solver/tick.h"

/* Overlap is pushed out no faster than this, m/s. Relaxing takes the speed away again. */
#define PUSH_OUT_SPEED 2.0

typedef struct {
    uint32_t count; /* of points, in the lane with most */
    wmat axes;      /* the normal, then two tangents */
    wm present[SN_MANIFOLD_POINTS];
    wv levers[SN_MANIFOLD_POINTS][2];
    wf separations[SN_MANIFOLD_POINTS], impulses[SN_MANIFOLD_POINTS];
    wf twist_arms[SN_MANIFOLD_POINTS]; /* twisting friction for each unit of the point's impulse */
    wv center[2];
    wf friction, restitution, rolling_resistance;
    wv friction_impulse, turning_impulse; /* along `axes` */
} contact_rows;

SN_INLINE wmat axes_around(wv n) {
    wm along_x = less(splat(0.5), absolute(n.x));
    wv tangent = wv_pick(along_x, vec(n.y, neg(n.x), zero()), vec(zero(), n.z, neg(n.y)));
    tangent = wv_scale(tangent, inverse(length(tangent)));
    return (wmat){n, tangent, cross(n, tangent)};
}

/* The centre of pressure comes from the last step's loads, on the points that are about to touch.
 */
SN_INLINE void place_friction(contact_rows *rows) {
    wf lowest = rows->separations[0], total = zero(), weight_sum = zero();
    for (uint32_t i = 0; i < rows->count; i++) {
        lowest = minimum(lowest, rows->separations[i]);
        total = add(total, rows->impulses[i]);
    }
    wf per_impulse = inverse(not_tiny(total));
    rows->center[0] = rows->center[1] = wv_zero();
    for (uint32_t i = 0; i < rows->count; i++) {
        wf nearness = maximum(zero(), minus(one(), sub(rows->separations[i], lowest), splat(500)));
        wf weight =
            only(rows->present[i], plus(times(nearness, 0.02), rows->impulses[i], per_impulse));
        weight_sum = add(weight_sum, weight);
        for (int side = 0; side < 2; side++)
            rows->center[side] = wv_plus(rows->center[side], rows->levers[i][side], weight);
    }
    for (int side = 0; side < 2; side++)
        rows->center[side] = wv_scale(rows->center[side], inverse(not_tiny(weight_sum)));
    /* The points are the patch's rim; an even pressure on a disc has two thirds of that arm. */
    for (uint32_t i = 0; i < rows->count; i++) {
        wf arm = times(length(wv_sub(rows->levers[i][1], rows->center[1])), 2.0 / 3);
        rows->twist_arms[i] = plus(rows->rolling_resistance, rows->friction, arm);
    }
}

_Static_assert(offsetof(sn_contact_data, rolling_resistance) ==
                       offsetof(sn_contact_data, friction) + 8 &&
                   offsetof(sn_manifold_point, separation) ==
                       offsetof(sn_manifold_point, lever_b) + 12,
               "load_contact reads these together");

/* Four floats in a row from each lane's object, from `offset` bytes in. Returns the first three. */
SN_INLINE wv load_floats(void *const objects[LANES], size_t offset, wf *fourth) {
    float *rows[LANES];
    wf columns[4];
    EACH_LANE(lane) rows[lane] = (float *)((char *)objects[lane] + offset);
    gather4(rows, 0, columns);
    if (fourth) *fourth = columns[3];
    return vec(columns[0], columns[1], columns[2]);
}

SN_INLINE wm lanes_in(unsigned bits) {
    wf flags = zero();
    if (bits) EACH_LANE(lane) put(&flags, lane, bits >> lane & 1);
    return less(zero(), flags);
}

/* A lane in `swapped` takes the contact's bodies the other way round. A lane in `empty` gets no
 * points. */
SN_INLINE void load_contact(contact_rows *rows, sn_contact_data *const contacts[LANES],
                            unsigned swapped, unsigned empty, const sn_tick *tick) {
    void *objects[LANES];
    wf counts, loads[SN_MANIFOLD_POINTS], h = splat(tick->h);
    rows->count = 1;
    EACH_LANE(lane) {
        uint32_t count = empty >> lane & 1 ? 0 : contacts[lane]->manifold.count;
        if (count > rows->count) rows->count = count;
        put(&counts, lane, count);
        objects[lane] = contacts[lane];
    }
    wm turned = lanes_in(swapped);
    wf sign = pick(turned, splat(-1), one()), kept = pick(lanes_in(empty), zero(), sign);
    wv normal =
        wv_scale(load_floats(objects, offsetof(sn_contact_data, manifold.normal), NULL), sign);
    wv force =
        wv_scale(load_floats(objects, offsetof(sn_contact_data, friction_force), NULL), kept);
    wv torque =
        wv_scale(load_floats(objects, offsetof(sn_contact_data, friction_torque), NULL), kept);
    wv material = load_floats(objects, offsetof(sn_contact_data, friction), NULL);
    rows->friction = material.x;
    rows->restitution = material.y;
    rows->rolling_resistance = material.z;
    wv first_loads = load_floats(objects, offsetof(sn_contact_data, loads), &loads[3]);
    for (uint32_t i = 0; i < 3; i++) loads[i] = *wv_at(&first_loads, i);

    for (uint32_t i = 0; i < rows->count; i++) {
        EACH_LANE(lane)
        objects[lane] =
            &contacts[lane]->manifold.points[i < contacts[lane]->manifold.count ? i : 0];
        wv a = load_floats(objects, offsetof(sn_manifold_point, lever_a), NULL);
        wv b = load_floats(objects, offsetof(sn_manifold_point, lever_b), &rows->separations[i]);
        rows->levers[i][0] = swapped ? wv_pick(turned, b, a) : a;
        rows->levers[i][1] = swapped ? wv_pick(turned, a, b) : b;
        rows->present[i] = less(splat(i), counts);
        rows->impulses[i] = only(rows->present[i], mul(loads[i], h));
    }
    rows->axes = axes_around(normal);
    rows->friction_impulse = wv_scale(wmat_project(rows->axes, force), h);
    rows->friction_impulse.x = zero();
    rows->turning_impulse = wv_scale(wmat_project(rows->axes, torque), h);
    place_friction(rows);
}

/* Apart, the bias lets the point just touch in one substep. */
SN_INLINE wf contact_bias(wf separation, double rate, const sn_tick *tick) {
    return pick(less(zero(), separation), times(separation, tick->inverse_h),
                maximum(times(separation, rate), splat(-PUSH_OUT_SPEED)));
}

/* The speed to leave with, for a point that arrives at `speed`. */
SN_INLINE wf bounce_speed(wf speed, wf restitution, float threshold) {
    return only(less(speed, splat(-threshold)), mul(neg(speed), restitution));
}

typedef struct {
    wf loads[SN_MANIFOLD_POINTS];
    wv friction, turning; /* in world axes */
    wf total, approach_speed;
} contact_results;

/* All of `results` are impulses. Lanes in `skipped` are not stored. */
SN_INLINE void store_contact(contact_results *results, uint32_t count,
                             sn_contact_data *const contacts[LANES], unsigned swapped,
                             unsigned skipped, const sn_tick *tick) {
    wf per_second = splat(tick->inverse_h), total = sane_load(results->total),
       approach = sane_load(results->approach_speed);
    wv force = sane_loads(wv_scale(results->friction, per_second)),
       torque = sane_loads(wv_scale(results->turning, per_second));
    for (uint32_t i = 0; i < count; i++)
        results->loads[i] = sane_load(mul(maximum(results->loads[i], zero()), per_second));
    EACH_LANE(lane) {
        if (skipped >> lane & 1) continue;
        sn_contact_data *contact = contacts[lane];
        for (uint32_t i = 0; i < count && i < contact->manifold.count; i++)
            contact->loads[i] = result(&results->loads[i], lane);
        contact->friction_force = wv_result(&force, lane);
        contact->friction_torque = wv_result(&torque, lane);
        if (swapped >> lane & 1) {
            contact->friction_force = v3_sub(v3_zero(), contact->friction_force);
            contact->friction_torque = v3_sub(v3_zero(), contact->friction_torque);
        }
        contact->impulse = result(&total, lane);
        contact->approach_speed = result(&approach, lane);
    }
}
