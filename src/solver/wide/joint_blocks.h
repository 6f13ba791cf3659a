/* A wide joint is solved as one block: its point exactly, and its groups in turn against the
 * mobility that is left when the point is held. The bodies are read and written once. */
#pragma once

#include "solver/wide/joint_factors.h"

/* What the joint's impulse on B does to one side's velocity. */
SN_INLINE lane_velocity answer_of(const wide_joints *joints, uint32_t side, wv linear,
                                  const wv *angular) {
    wv torque = cross(joints->core.levers[side], linear);
    if (!angular && joints->even)
        return (lane_velocity){wv_scale(linear, joints->even_bodies[side].inverse_mass),
                               wv_scale(torque, joints->even_bodies[side].inverse_inertia)};
    wv speed = wv_scale(linear, joints->bodies[side].linear);
    if (joints->sides[0].locked) speed = without_held(&joints->sides[side], speed);
    return (lane_velocity){
        speed, ws_apply(joints->bodies[side].angular, angular ? wv_add(torque, *angular) : torque)};
}

SN_INLINE void push_joint(const sn_sweep *sweep, const wide_joints *joints, wv linear,
                          const wv *angular) {
    EACH_SIDE (side) {
        lane_velocity change = answer_of(joints, side, linear, angular);
        if (!side) change = (lane_velocity){wv_neg(change.linear), wv_neg(change.angular)};
        add_velocity(sweep, &joints->sides[side], change);
    }
}

/* The same for bodies whose velocities are at hand. */
SN_INLINE void apply_joint_impulse(const sn_sweep *sweep, const wide_joints *joints,
                                   const lane_velocity v[2], wv linear, const wv *angular) {
    EACH_SIDE (side) {
        lane_velocity change = answer_of(joints, side, linear, angular);
        scatter_velocity(sweep, &joints->sides[side],
                         side ? (lane_velocity){wv_add(v[1].linear, change.linear),
                                                wv_add(v[1].angular, change.angular)}
                              : (lane_velocity){wv_sub(v[0].linear, change.linear),
                                                wv_sub(v[0].angular, change.angular)});
    }
}

typedef struct {
    wf scales[2]; /* the share of a rigid row's impulse that is kept, by SN_LINEAR and SN_ANGULAR */
    bool some;    /* only the chosen lanes change */
    wm chosen;
} firmness;

/* A rigid row is a stiff spring in the sweep, whose compliance is proportional to its mobility.
 * That comes to scaling the rigid answer. Relaxing is rigid and has no bias. */
SN_INLINE wv solve_rigid_point(wide_joints *joints, wv speed, bool relax, wf scale) {
    joint_core *core = &joints->core;
    if (relax) return wv_neg(wldl_solve(joints->point, speed));
    wv rigid = wv_sub(core->impulse, wldl_solve(joints->point, wv_add(speed, core->bias)));
    return wv_sub(wv_scale(rigid, scale), core->impulse);
}

SN_INLINE void solve_plain(const sn_sweep *sweep, wide_joints *const *bundles, uint32_t count,
                           bool relax, const firmness *firm) {
    lane_velocity v[BATCH_BUNDLES][2];
    wv speeds[BATCH_BUNDLES], changes[BATCH_BUNDLES];
    for (uint32_t i = 0; i < count; i++) {
        EACH_SIDE (side) v[i][side] = gather_velocity(sweep, &bundles[i]->sides[side]);
        speeds[i] = relative_velocity(v[i], bundles[i]->core.levers);
    }
    for (uint32_t i = 0; i < count; i++) {
        joint_core *core = &bundles[i]->core;
        changes[i] = solve_rigid_point(bundles[i], speeds[i], relax, firm->scales[SN_LINEAR]);
        if (firm->some) changes[i] = wv_only(firm->chosen, changes[i]);
        core->impulse = wv_add(core->impulse, changes[i]);
        if (relax)
            core->force_total = wv_add(core->force_total, firm->some ? changes[i] : core->impulse);
    }
    for (uint32_t i = 0; i < count; i++)
        apply_joint_impulse(sweep, bundles[i], v[i], changes[i], NULL);
}

/* Between its two biases a limit's row is free. */
SN_INLINE wf solve_limit(sn_group_layout layout, const row_group *group, wf mass, wf speed,
                         bool relax, wf scale) {
    wv bias = relax ? group->relax_bias : group->bias;
    if (layout.soft) speed = plus(speed, group->compliance.diagonal.x, group->impulse.x);
    wf impulse = add(maximum(zero(), minus(group->impulse.x, mass, add(speed, bias.x))),
                     minimum(zero(), minus(group->impulse.x, mass, add(speed, bias.y))));
    if (relax || layout.soft) return impulse;
    wm outside = either(less(bias.x, zero()), less(zero(), bias.y));
    return pick(outside, mul(impulse, scale), impulse);
}

static void follow_curve(const sn_tick *tick, row_group *group, wv wanted, wv speed,
                         const wldl *factor) {
    wv direction = wv_scale(wanted, inverse(not_tiny(length(wanted))));
    wf mobility = inverse(not_tiny(dot(direction, wldl_solve(*factor, direction))));
    wf free_speed = minus(dot(direction, speed), mobility, dot(direction, group->impulse));
    curve_reading reading;
    read_curves(group, tick->h, &free_speed, &mobility, &reading);
    group->push_cap = only(less(zero(), group->may_push), reading.cap);
    group->cap = reading.cap;
}

/* Against a load of far more inertia than its own two bodies have, a warm started motor sums its
 * misses, and so acts as a spring on the integral of its speed. A servo of gain k adds the integral
 * of its error, which lags: the force is -S (s + k) / s times the angle, and any swing grows. If
 * the impulse is forgotten at the rate L, that becomes -S (s + k) / (s + L), which damps every
 * swing as long as L is over k. `leak` is L h / k. */
SN_INLINE wv leak_servo(const row_group *group, wv impulse, wf leak) {
    if (!any(less(zero(), leak))) return impulse;
    return wv_scale(impulse, inverse(plus(one(), group->rate, leak)));
}

/* Returns the group's new impulse. */
SN_INLINE wv solve_group(const sn_tick *tick, sn_group_layout layout, row_group *group,
                         const wldl *factor, wv speed, bool relax, wf scale, wf leak) {
    if (layout.type == SN_GROUP_LIMIT)
        return vec(solve_limit(layout, group, factor->pivots.x, speed.x, relax, scale), zero(),
                   zero());
    wv residual = wv_add(speed, relax ? group->relax_bias : group->bias), impulse;
    if (layout.rows == 1) {
        if (layout.soft)
            residual.x = plus(residual.x, group->compliance.diagonal.x, group->impulse.x);
        impulse = vec(minus(group->impulse.x, residual.x, factor->pivots.x), zero(), zero());
    } else {
        if (layout.soft) residual = wv_add(residual, ws_apply(group->compliance, group->impulse));
        impulse = wv_sub(group->impulse, wldl_solve(*factor, residual));
    }
    if (layout.type == SN_GROUP_LOCK)
        return relax || layout.soft ? impulse : wv_scale(impulse, scale);
    if (layout.type == SN_GROUP_MOTOR) impulse = leak_servo(group, impulse, leak);
    if (layout.curved) follow_curve(tick, group, impulse, speed, factor);
    return layout.rows == 1
               ? vec(clamp(impulse.x, neg(group->cap), group->push_cap), zero(), zero())
               : wv_limit(impulse, group->cap);
}

/* The groups are solved as if the point were rigid. Where it is far from a light body, the little
 * that it gives turns that body far, and a whole step against that would overshoot more each time.
 * Locks can leave the groups far less mobile than the distance would say. Returns the share of the
 * step that is safe. */
SN_INLINE wf safe_share(wide_joints *joints, const joint_mobility *mobility, wf scale) {
    wf leverage = sub(
        quot(ws_trace(mobility->linear), add(joints->bodies[0].linear, joints->bodies[1].linear)),
        splat(3));
    if (joints->sides[0].locked) leverage = maximum(leverage, detail_of(joints)->locked_leverage);
    return inverse(maximum(one(), mul(leverage, sub(one(), scale))));
}

/* A bundle that is being solved. */
typedef struct {
    wide_joints *joints;
    const wldl *factors;
    firmness firm;
    lane_velocity v[2];
    lane_velocity speed, change; /* across the joint, and of its impulse */
    wf share;                    /* see safe_share */
    bool shortened;              /* whether that is under one in any lane */
    bool whole;                  /* in any lane: see give_as_a_whole */
    wv unmade_spin;              /* the same; set only if `whole` */
} joint_solve;

/* The point and the groups each give by their own mobility, which holds a tight joint best. But
 * some loads then meet more stiffness than the passes of a substep have. The impulse lags behind
 * the error, and such a joint feeds its own swing. So one that is coming loose goes over to a
 * compliance in proportion to the mobility of its whole block, which is as stiff as the passes in
 * every direction.
 *
 * With K the point's mobility and C its coupling, the point's impulse p and the torque t of the
 * rigid groups are independent when written as p + K^-1 C t and t. So the first of those is what
 * gives, and the rigid groups are solved against the spin that a rigid point would have left.
 * Drives still see the real spin, or they would creep. Returns the point's new `change`. */
static wv give_as_a_whole(joint_solve *at, wv speed, wv change) {
    wide_joints *joints = at->joints;
    const wide_detail *detail = detail_of(joints);
    wv torque = wv_zero();
    for (uint32_t g = 0; g < detail->layout.group_count; g++) {
        sn_group_layout layout = detail->layout.groups[g];
        const row_group *group = &groups_of(joints)[g];
        if (is_rigid(layout) && layout.angular)
            torque = wv_add(torque, group_to_world(group, layout.rows, group->impulse));
    }
    wm lanes = less(zero(), detail->wholeness);
    wv answer = wldl_solve(joints->point, wmat_apply(detail->mobility.coupling, torque));
    wf lost = mul(detail->wholeness, sub(one(), at->firm.scales[SN_LINEAR]));
    change = wv_pick(lanes, wv_minus(change, answer, lost), change);
    wv rigid = wv_neg(wldl_solve(joints->point, wv_add(speed, joints->core.bias)));
    at->unmade_spin =
        wv_only(lanes, wmat_project(detail->mobility.coupling,
                                    wv_scale(wv_sub(rigid, change), detail->wholeness)));
    return change;
}

SN_INLINE void solve_point(joint_solve *at, bool relax) {
    wide_joints *joints = at->joints;
    const wide_detail *detail = detail_of(joints);
    const sn_joint_layout *layout = &detail->layout;
    wv speed = relative_velocity(at->v, joints->core.levers), change = wv_zero();
    at->factors = factors_of(joints);
    at->whole = false;
    if (layout->soft_point) {
        wv bias = relax ? detail->rows.point_relax_bias : joints->core.bias;
        wv give = ws_apply(detail->rows.point_compliance, joints->core.impulse);
        change = wv_neg(wldl_solve(joints->point, wv_add(wv_add(speed, bias), give)));
    } else if (layout->point) {
        change = solve_rigid_point(joints, speed, relax, at->firm.scales[SN_LINEAR]);
        at->whole = !relax && any(less(zero(), detail->wholeness));
        if (at->whole) change = give_as_a_whole(at, speed, change);
    }
    if (at->firm.some) change = wv_only(at->firm.chosen, change);
    at->speed = (lane_velocity){speed, wv_add(wv_sub(at->v[1].angular, at->v[0].angular),
                                              wmat_project(detail->mobility.coupling, change))};
    at->change = (lane_velocity){change, wv_zero()};
    at->share = relax || !layout->point || layout->soft_point
                    ? one()
                    : safe_share(joints, &detail->mobility, at->firm.scales[SN_LINEAR]);
    at->shortened = any(less(at->share, one()));
}

SN_INLINE void solve_next_group(const sn_tick *tick, joint_solve *at, uint32_t g, bool relax) {
    const wide_detail *detail = detail_of(at->joints);
    const joint_mobility *mobility = &detail->mobility;
    sn_group_layout kind = detail->layout.groups[g];
    row_group *group = &groups_of(at->joints)[g];
    lane_velocity *speed = &at->speed, *change = &at->change;
    wv seen = kind.angular ? speed->angular : speed->linear;
    if (!relax && at->whole && kind.angular && is_rigid(kind)) seen = wv_add(seen, at->unmade_spin);
    wv along = group_from_world(group, kind.rows, seen);
    wv impulse = solve_group(tick, kind, group, &at->factors[g], along, relax,
                             at->firm.scales[kind.angular], detail->servo_leak);
    if (!relax && at->shortened)
        impulse =
            wv_pick(less(at->share, one()),
                    wv_plus(group->impulse, wv_sub(impulse, group->impulse), at->share), impulse);
    if (at->firm.some) impulse = wv_pick(at->firm.chosen, impulse, group->impulse);
    wv added = wv_sub(impulse, group->impulse), part = group_to_world(group, kind.rows, added);
    if (relax && at->firm.some && kind.type < SN_GROUP_LIMIT)
        group->total = wv_add(group->total, added);
    if (kind.rows == 1)
        group->impulse.x = impulse.x;
    else
        group->impulse = impulse;
    if (kind.angular) {
        change->angular = wv_add(change->angular, part);
        if (g + 1 == detail->layout.group_count) return;
        speed->angular = wv_add(speed->angular, ws_apply(mobility->angular, part));
        if (!detail->layout.point)
            speed->linear = wv_add(speed->linear, wmat_apply(mobility->coupling, part));
    } else {
        change->linear = wv_add(change->linear, part);
        speed->linear = wv_add(speed->linear, ws_apply(mobility->linear, part));
        speed->angular = wv_add(speed->angular, wmat_project(mobility->coupling, part));
    }
}

/* The point answers what the groups have done. */
SN_INLINE void hold_point(joint_solve *at) {
    wide_joints *joints = at->joints;
    if (!detail_of(joints)->layout.point) return;
    wv speed = wmat_apply(detail_of(joints)->mobility.coupling, at->change.angular);
    at->change.linear = wv_sub(at->change.linear, wldl_solve(joints->point, speed));
    joints->core.impulse = wv_add(joints->core.impulse, at->change.linear);
}

typedef struct {
    joint_solve solves[BATCH_BUNDLES];
    uint32_t count, colour;
} joint_batch;

/* Leaves it empty. The relax of whole bundles follows a move, and so factors them first. */
static void solve_batch(const sn_sweep *sweep, joint_batch *batch, bool relax) {
    joint_solve *const end = batch->solves + batch->count;
    uint32_t groups = 0;
    if (relax && batch->count && !batch->solves[0].firm.some) {
        wide_joints *bundles[BATCH_BUNDLES];
        for (uint32_t i = 0; i < batch->count; i++) bundles[i] = batch->solves[i].joints;
        factor_joints(sweep, bundles, batch->count);
    }
    for (joint_solve *at = batch->solves; at < end; at++) {
        uint32_t own = detail_of(at->joints)->layout.group_count;
        groups = own > groups ? own : groups;
        solve_point(at, relax);
    }
    for (uint32_t g = 0; g < groups; g++)
        for (joint_solve *at = batch->solves; at < end; at++)
            if (g < detail_of(at->joints)->layout.group_count)
                solve_next_group(sweep->tick, at, g, relax);
    for (joint_solve *at = batch->solves; at < end; at++) hold_point(at);
    for (joint_solve *at = batch->solves; at < end; at++) {
        joint_rows rows = rows_of(at->joints);
        if (relax && at->firm.some) {
            rows.core->force_total = wv_add(rows.core->force_total, at->change.linear);
            rows.detail->torque_total = wv_add(rows.detail->torque_total, at->change.angular);
        } else if (relax) {
            total_joint(&rows);
        }
        apply_joint_impulse(sweep, at->joints, at->v, at->change.linear, &at->change.angular);
    }
    batch->count = 0;
}
