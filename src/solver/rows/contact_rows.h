/* A contact as rows, in lanes: one along the normal at each point, and friction for the whole patch
 * at its centre of pressure.
 *
 * Each part of a patch rubs against its own slip, so sliding and twisting draw on one grip. With
 * the load N and the patch's mean arm a, their force f and torque t lie in the ellipsoid
 *
 *     |f|^2 + (t / a)^2 <= (friction N)^2.
 *
 * Rolling resistance has its own caps, against rolling and against twisting. */
#pragma once

#include "solver/plan/tick.h"
#include "solver/rows/motion.h"

/* Overlap is pushed out no faster than this, m/s. Relaxing takes the speed away again. */
#define PUSH_OUT_SPEED 2.0

typedef struct {
    uint32_t count; /* of points, in the lane with most */
    wmat axes;      /* the normal, then two tangents */
    wm present[SN_MANIFOLD_POINTS];
    wv levers[SN_MANIFOLD_POINTS][2];
    wf separations[SN_MANIFOLD_POINTS], impulses[SN_MANIFOLD_POINTS];
    wf shares[SN_MANIFOLD_POINTS]; /* of each point in the centre of pressure */
    wf twist_arm;                  /* zero for a single point */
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

SN_INLINE void find_center(contact_rows *rows) {
    for (int side = 0; side < 2; side++) {
        rows->center[side] = wv_scale(rows->levers[0][side], rows->shares[0]);
        for (uint32_t i = 1; i < rows->count; i++)
            rows->center[side] =
                wv_plus(rows->center[side], rows->levers[i][side], rows->shares[i]);
    }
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
    for (uint32_t i = 0; i < rows->count; i++) {
        wf nearness = maximum(zero(), minus(one(), sub(rows->separations[i], lowest), splat(500)));
        rows->shares[i] =
            only(rows->present[i], plus(times(nearness, 0.02), rows->impulses[i], per_impulse));
        weight_sum = add(weight_sum, rows->shares[i]);
    }
    wf per_weight = inverse(not_tiny(weight_sum));
    for (uint32_t i = 0; i < rows->count; i++) rows->shares[i] = mul(rows->shares[i], per_weight);
    find_center(rows);
}

/* The points are the patch's rim; an even pressure on a disc has two thirds of that arm. */
SN_INLINE wf mean_arm(const contact_rows *rows) {
    if (rows->count == 1) return zero();
    wf arm = zero();
    for (uint32_t i = 0; i < rows->count; i++)
        arm = plus(arm, rows->shares[i], length(wv_sub(rows->levers[i][1], rows->center[1])));
    return only(rows->present[1], times(arm, 2.0 / 3));
}

/* Cuts the warm starts of twisting and rolling friction down to what the contact now has. */
SN_INLINE void limit_turning(contact_rows *rows) {
    wf load = zero();
    for (uint32_t i = 0; i < rows->count; i++) load = add(load, rows->impulses[i]);
    wf most = mul(load, plus(rows->rolling_resistance, rows->friction, rows->twist_arm));
    wm rolls = less(zero(), rows->rolling_resistance);
    rows->turning_impulse =
        vec(clamp(rows->turning_impulse.x, neg(most), most), only(rolls, rows->turning_impulse.y),
            only(rolls, rows->turning_impulse.z));
}

#define IN_CONTACT(member) FLOAT_AT(sn_contact_data, member)

_Static_assert(IN_CONTACT(rolling_resistance) == IN_CONTACT(friction) + 2 &&
                   IN_CONTACT(approach_speed) == IN_CONTACT(loads) + 11 &&
                   FLOAT_AT(sn_manifold_point, separation) == 6,
               "these are read and written together");

/* Reads the levers and separations of `rows->count` points. */
SN_INLINE void load_points(contact_rows *rows, sn_contact_data *const contacts[LANES],
                           unsigned swapped) {
    wm turned = lanes_in(swapped);
    for (uint32_t i = 0; i < rows->count; i++) {
        lane_rows records;
        EACH_LANE (lane) {
            sn_manifold *manifold = &contacts[lane]->manifold;
            records.of[lane] = (float *)&manifold->points[i < manifold->count ? i : 0];
        }
        wf point[8];
        gather8(records.of, 0, point);
        wv a = vec_at(point), b = vec_at(point + 3);
        rows->separations[i] = point[6];
        rows->levers[i][0] = swapped ? wv_pick(turned, b, a) : a;
        rows->levers[i][1] = swapped ? wv_pick(turned, a, b) : b;
    }
}

/* A lane in `swapped` takes the contact's bodies the other way round. A lane in `empty` gets no
 * points. */
SN_INLINE void load_contact(contact_rows *rows, sn_contact_data *const contacts[LANES],
                            unsigned swapped, unsigned empty, const sn_tick *tick) {
    lane_rows records;
    ROWS_IN(records, contacts);
    wf counts, loads[8], h = splat(tick->h);
    rows->count = 1;
    EACH_LANE (lane) {
        uint32_t count = empty >> lane & 1 ? 0 : contacts[lane]->manifold.count;
        if (count > rows->count) rows->count = count;
        put(&counts, lane, count);
    }
    wm turned = lanes_in(swapped);
    wf sign = pick(turned, splat(-1), one()), kept = pick(lanes_in(empty), zero(), sign);
    gather8(records.of, IN_CONTACT(loads), loads);
    wv normal = wv_scale(gather_vector(&records, IN_CONTACT(manifold.normal)), sign);
    wv force = wv_scale(vec_at(loads + SN_MANIFOLD_POINTS), kept);
    wv torque = wv_scale(gather_vector(&records, IN_CONTACT(friction_torque)), kept);
    wv material = gather_vector(&records, IN_CONTACT(friction));
    rows->friction = material.x;
    rows->restitution = material.y;
    rows->rolling_resistance = material.z;

    load_points(rows, contacts, swapped);
    for (uint32_t i = 0; i < rows->count; i++) {
        rows->present[i] = less(splat(i), counts);
        rows->impulses[i] = only(rows->present[i], mul(loads[i], h));
    }
    rows->axes = axes_around(normal);
    rows->friction_impulse = wv_scale(wmat_project(rows->axes, force), h);
    rows->friction_impulse.x = zero();
    rows->turning_impulse = wv_scale(wmat_project(rows->axes, torque), h);
    place_friction(rows);
    rows->twist_arm = mean_arm(rows);
    limit_turning(rows);
}

/* Apart, the bias lets the point just touch in one substep. */
SN_INLINE wf contact_bias(wf separation, wf rate, const sn_tick *tick) {
    return pick(less(zero(), separation), times(separation, tick->inverse_h),
                maximum(mul(separation, rate), splat(-PUSH_OUT_SPEED)));
}

typedef struct {
    wf loads[SN_MANIFOLD_POINTS];
    wv friction, turning; /* in world axes */
    wf total, approach_speed;
} contact_results;

/* All of `results` are impulses. Lanes in `skipped` are not stored. */
SN_INLINE void store_contact(const contact_results *results, uint32_t count,
                             sn_contact_data *const contacts[LANES], unsigned swapped,
                             unsigned skipped, const sn_tick *tick) {
    wf per_second = splat(tick->inverse_h);
    wf signed_rate = swapped ? pick(lanes_in(swapped), neg(per_second), per_second) : per_second;
    wv force = sane_loads(wv_scale(results->friction, signed_rate)),
       torque = sane_loads(wv_scale(results->turning, signed_rate));
    wf row[8] = {zero(), zero(), zero(), zero(), force.x, force.y, force.z, torque.x};
    for (uint32_t i = 0; i < count; i++)
        row[i] = sane_load(mul(maximum(results->loads[i], zero()), per_second));
    sn_contact_data nowhere;
    lane_rows to;
    ROWS_IN(to, contacts);
    if (tick->load_weight < 1) {
        wf old[8];
        gather8(to.of, IN_CONTACT(loads), old);
        for (int i = 0; i < 8; i++) row[i] = blend_load(old[i], row[i], tick->load_weight);
        torque =
            blend_loads(gather_vector(&to, IN_CONTACT(friction_torque)), torque, tick->load_weight);
    }
    divert_rows(&to, skipped, &nowhere);
    scatter8(to.of, IN_CONTACT(loads), row);
    scatter4(to.of, IN_CONTACT(friction_torque.y),
             (const wf[4]){torque.y, torque.z, sane_load(results->total),
                           sane_load(results->approach_speed)});
}
