/* Bodies from the model into lanes, and their new states back. */
#pragma once

#include "solver/rows/motion.h"

#define IN_BODY(member) FLOAT_AT(sn_body_data, member)

_Static_assert(IN_BODY(slow_spin) == IN_BODY(orientation) + 16 &&
                   IN_BODY(gravity_scale) == IN_BODY(mass) + 6,
               "these are read and written together");

SN_INLINE void load_body_states(const lane_rows *bodies, wq *orientation, lane_velocity *v,
                                body_inputs *inputs) {
    wf state[16], given[8];
    gather8(bodies->of, IN_BODY(orientation), state);
    gather8(bodies->of, IN_BODY(orientation) + 8, state + 8);
    gather8(bodies->of, IN_BODY(mass), given);
    *orientation = quat_at(state);
    *v = (lane_velocity){vec_at(state + 4), vec_at(state + 7)};
    *inputs = (body_inputs){given[0],          given[6],           {given[4], given[5]},
                            vec_at(given + 1), vec_at(state + 10), vec_at(state + 13)};
}

SN_INLINE double within_world(double x) {
    return x > SN_MAX_DISTANCE ? SN_MAX_DISTANCE : x < -SN_MAX_DISTANCE ? -SN_MAX_DISTANCE : x;
}

/* A pose must be the very one that sn_body_derive_pose gives, and that works in floats. */
SN_INLINE void store_poses(sn_body_data *const bodies[LANES], const lane_rows *to, unsigned skipped,
                           wq orientation) {
#ifdef SN_DOUBLE_LANES
    (void)to;
    (void)orientation;
    EACH_LANE (lane)
        if (!(skipped >> lane & 1)) sn_body_derive_pose(bodies[lane]);
#else
    lane_rows from;
    wf principal[8];
    ROWS_IN(from, bodies);
    gather8(from.of, IN_BODY(principal), principal);
    wq q = wq_mul(orientation, wq_inverse(quat_at(principal + 3)));
    wv back = wv_neg(rotate(q, vec_at(principal)));
    scatter_quat(to, IN_BODY(pose.q), q);
    EACH_LANE (lane) {
        if (skipped >> lane & 1) continue;
        bodies[lane]->pose.p = point_add(
            bodies[lane]->center, v3(get(&back.x, lane), get(&back.y, lane), get(&back.z, lane)));
    }
#endif
}

/* Keeps the state finite whatever the forces were: speeds are capped, and a body whose state is no
 * longer a number stops where it was. Lanes in `skipped` are not stored. */
SN_INLINE void store_states(sn_body_data *const bodies[LANES], unsigned skipped, lane_pose pose,
                            lane_velocity v) {
    wf size = add(add(dot(v.linear, v.linear), dot(v.angular, v.angular)),
                  plus(dot(pose.moved, pose.moved), pose.q.w, pose.q.w));
    wm wild = but_not(all_lanes(), less(size, splat(0.5 * SN_MAX_SPEED * SN_MAX_SPEED)));
    if (any(wild)) {
        wf fastest = splat(0.999 * SN_MAX_SPEED);
        v.linear = wv_pick(wild, wv_limit(v.linear, fastest), v.linear);
        v.angular = wv_pick(wild, wv_limit(v.angular, fastest), v.angular);
        unsigned lost = ~lane_bits(less(size, splat(1e36))) & ~skipped;
        EACH_LANE (lane) {
            sn_body_data *body = bodies[lane];
            if (lost >> lane & 1)
                body->velocity = body->spin = body->force = body->torque = v3_zero();
        }
        skipped |= lost;
    }
    sn_body_data nowhere;
    lane_rows to;
    ROWS_IN(to, bodies);
    divert_rows(&to, skipped, &nowhere);
    wq q = {wv_as_result(pose.q.v), as_result(pose.q.w)};
    wv linear = wv_as_result(v.linear), angular = wv_as_result(v.angular);
    scatter8(to.of, IN_BODY(orientation),
             (const wf[8]){q.v.x, q.v.y, q.v.z, q.w, linear.x, linear.y, linear.z, angular.x});
    scatter8(to.of, IN_BODY(orientation) + 8,
             (const wf[8]){angular.y, angular.z, zero(), zero(), zero(), zero(), zero(), zero()});
    EACH_LANE (lane) {
        if (skipped >> lane & 1) continue;
        sn_point *center = &bodies[lane]->center;
        center->x = within_world(center->x + get(&pose.moved.x, lane) + 0.0);
        center->y = within_world(center->y + get(&pose.moved.y, lane) + 0.0);
        center->z = within_world(center->z + get(&pose.moved.z, lane) + 0.0);
    }
    store_poses(bodies, &to, skipped, q);
}
