/* Builds a wide joint's rows at its bodies' poses, and factors their mobility. */
#pragma once

#include "solver/wide/joint_bundles.h"

/* A joint that is open by more than this is loose, m and rad. */
#define LOOSE_GAP 0.01
#define LOOSE_ANGLE 0.1

/* From this share of those errors on, a joint is calmed and begins to give as a whole: see
 * give_as_a_whole. It is where STRAINED_GAP starts to stiffen it, at the world's substep. */
#define PARTLY_LOOSE 0.3

/* At this many times those errors it is torn. */
#define TORN_LOOSENESS 5

/* A bundle's work is one long chain of dependent operations, which leaves the processor mostly
 * waiting. So up to this many bundles that share no body go through each stage together. */
enum { BATCH_BUNDLES = 4 };

SN_INLINE bool is_rigid(sn_group_layout group) {
    return group.type >= SN_GROUP_LIMIT && !group.soft;
}

SN_INLINE void measure_plain(const sn_sweep *sweep, wide_joints *joints, lane_pose a, lane_pose b) {
    wv gap;
    joints->squared_gap = build_plain_joint(&joints->core, &a, &b, &sweep->tick->wide, &gap);
    if (joints->eased) joints->core.bias = wv_scale(joints->core.bias, joints->ease);
    joints->loose = less(splat(LOOSE_GAP * LOOSE_GAP), joints->squared_gap);
}

/* A row that locks leave under these shares of a free body's mobility is solved as if it had ten
 * times that share. Its exact impulse would be vast, and would throw the body once the row had
 * turned a little. With much more added, the row would be a spring that rings. */
SN_INLINE void fill_weak_rows(pair_locks *locks) {
    const double shares[2] = {0.01, 0.1};
    for (int part = SN_LINEAR; part <= SN_ANGULAR; part++) {
        wf weak = times(locks->usual[part], shares[part]);
        locks->least[part] = add(locks->least[part], only(locks->lanes, weak));
        locks->usual[part] = times(weak, 10);
    }
}

static void factor_locked_point(const sn_sweep *sweep, wide_joints *joints) {
    pair_locks locks;
    find_pair_locks(sweep, joints->sides, joints->bodies, joints->core.levers, &locks);
    fill_weak_rows(&locks);
    joints->point =
        factor_mobility(&locks, false, point_mobility(joints->bodies, joints->core.levers, &locks));
}

SN_INLINE ws even_lever(wf inverse_inertia, wv r) {
    wv scaled = wv_scale(r, inverse_inertia), squares = wv_mul(r, scaled);
    wv diagonal =
        vec(add(squares.y, squares.z), add(squares.z, squares.x), add(squares.x, squares.y));
    return (ws){diagonal, wv_neg(vec(mul(r.y, scaled.x), mul(r.z, scaled.x), mul(r.z, scaled.y)))};
}

/* Builds a plain joint's rows, and returns their mobility without locks. Balls and cubes, which
 * nets are made of, need no inertia tensor. */
SN_INLINE ws place_plain(const sn_sweep *sweep, wide_joints *joints) {
    if (!joints->even) {
        lane_pose a = gather_place(sweep, &joints->sides[0], &joints->bodies[0]);
        lane_pose b = gather_place(sweep, &joints->sides[1], &joints->bodies[1]);
        measure_plain(sweep, joints, a, b);
        return point_mobility(joints->bodies, joints->core.levers, NULL);
    }
    lane_pose a = gather_pose(sweep, &joints->sides[0], NULL),
              b = gather_pose(sweep, &joints->sides[1], NULL);
    measure_plain(sweep, joints, a, b);
    ws turning = ws_add(even_lever(joints->even_bodies[0].inverse_inertia, joints->core.levers[0]),
                        even_lever(joints->even_bodies[1].inverse_inertia, joints->core.levers[1]));
    return ws_add_identity(
        turning, add(joints->even_bodies[0].inverse_mass, joints->even_bodies[1].inverse_mass));
}

SN_INLINE void factor_plain(const sn_sweep *sweep, wide_joints *joints, const ws *mobility) {
    if (!joints->even && joints->sides[0].locked)
        factor_locked_point(sweep, joints);
    else
        joints->point = ws_factor(*mobility);
}

/* ws_factor for a hinge's locks, which have no first row. */
SN_INLINE wldl factor_last_two(ws a) {
    wf pivot = invert_pivot(a.diagonal.y, a.diagonal.y), lower = mul(a.off.z, pivot);
    return (wldl){{zero(), zero(), lower},
                  {one(), pivot, invert_pivot(minus(a.diagonal.z, lower, a.off.z), a.diagonal.z)}};
}

/* `projected` is the mobility along the axes of a group of several rows. It is found unless it is
 * `known`. */
SN_INLINE wldl factor_group(sn_group_layout layout, const row_group *group, ws mobility,
                            const pair_locks *locks, bool known, ws *projected) {
    if (layout.rows == 1) {
        wf own = dot(group->axes.x, ws_apply(mobility, group->axes.x));
        if (layout.soft) own = add(own, group->compliance.diagonal.x);
        if (locks) own = filled_row(locks, layout.angular, own);
        return (wldl){wv_zero(), {inverse(maximum(own, splat(1e-30))), zero(), zero()}};
    }
    if (!known) *projected = group_mobility(group, layout.rows, mobility);
    ws own = *projected;
    if (layout.soft) own = ws_add(own, group->compliance);
    if (layout.rows == 6 && !locks) return factor_last_two(own);
    own.diagonal = wv_add(own.diagonal, only_rows(wv_all(one()), ~(uint32_t)layout.rows));
    return factor_mobility(locks, layout.angular, own);
}

/* Only the part of a bias that corrects an error is scaled. */
static void ease_joint(const joint_rows *joint, wf ease) {
    wm eased = less(ease, one());
    if (!joint->layout->soft_point) joint->core->bias = wv_scale(joint->core->bias, ease);
    for (uint32_t g = 0; g < joint->layout->group_count; g++) {
        sn_group_layout layout = joint->layout->groups[g];
        row_group *group = &joint->groups[g];
        if (!is_rigid(layout)) continue;
        wv bias = group->bias;
        if (layout.type == SN_GROUP_LOCK)
            bias = wv_plus(group->relax_bias, wv_sub(bias, group->relax_bias), ease);
        else
            bias =
                vec(maximum(bias.x, mul(bias.x, ease)), minimum(bias.y, mul(bias.y, ease)), zero());
        group->bias = wv_pick(eased, bias, group->bias);
    }
}

SN_INLINE void find_mobility(wide_joints *joints, const pair_locks *locks) {
    detail_of(joints)->mobility = mobility_of(joints->bodies, joints->core.levers, locks);
}

SN_INLINE void factor_point(wide_joints *joints, const pair_locks *locks) {
    const wide_detail *detail = detail_of(joints);
    ws mobility = detail->mobility.linear;
    if (detail->layout.soft_point) mobility = ws_add(mobility, detail->rows.point_compliance);
    joints->point = factor_mobility(locks, false, mobility);
}

SN_INLINE void factor_groups(wide_joints *joints, const pair_locks *locks) {
    const sn_joint_layout *layout = &detail_of(joints)->layout;
    joint_rows rows = rows_of(joints);
    const joint_mobility *mobility = &detail_of(joints)->mobility;
    ws projected = ws_zero();
    bool on_basis = false; /* a spring and a motor on all three angles have the same axes */
    for (uint32_t g = 0; g < layout->group_count; g++) {
        sn_group_layout group = layout->groups[g];
        bool known = on_basis;
        on_basis = group.spins && group.rows == 7;
        factors_of(joints)[g] = factor_group(group, &rows.groups[g],
                                             group.angular ? mobility->angular : mobility->linear,
                                             locks, known && on_basis, &projected);
    }
}

/* The most mobility that holding the point takes from an angular group, over what it leaves. */
SN_INLINE wf leverage_of_groups(wide_joints *joints) {
    joint_rows rows = rows_of(joints);
    ws taken = ws_sub(ws_add(joints->bodies[0].angular, joints->bodies[1].angular),
                      detail_of(joints)->mobility.angular);
    wf most = zero();
    for (uint32_t g = 0; g < rows.layout->group_count; g++) {
        sn_group_layout layout = rows.layout->groups[g];
        if (!layout.angular) continue;
        const wmat *axes = &rows.groups[g].axes;
        if (layout.rows == 1) {
            most = maximum(
                most, mul(dot(axes->x, ws_apply(taken, axes->x)), factors_of(joints)[g].pivots.x));
            continue;
        }
        ws own = ws_project(taken, *axes), mass = wldl_inverse(factors_of(joints)[g]);
        most =
            maximum(most, plus(dot(own.diagonal, mass.diagonal), dot(own.off, mass.off), splat(2)));
    }
    return most;
}

static void factor_locked_joints(const sn_sweep *sweep, wide_joints *joints) {
    pair_locks locks;
    find_pair_locks(sweep, joints->sides, joints->bodies, joints->core.levers, &locks);
    joint_rows rows = rows_of(joints);
    if (rows.layout->soft) soften_joint(&rows, joints->bodies, &locks);
    fill_weak_rows(&locks);
    find_mobility(joints, &locks);
    joint_mobility *mobility = &detail_of(joints)->mobility;
    if (rows.layout->point) {
        factor_point(joints, &locks);
        mobility->angular = mobility_about_point(mobility, joints->point);
    }
    factor_groups(joints, &locks);
    if (rows.layout->point)
        detail_of(joints)->locked_leverage = only(locks.some, leverage_of_groups(joints));
}

/* The larger of a joint's errors, in units of those that make it loose. */
SN_INLINE wf looseness_of(wide_joints *joints) {
    if (joints->plain) return times(root(joints->squared_gap), 1 / LOOSE_GAP);
    const wf *errors = detail_of(joints)->rows.errors;
    return maximum(times(errors[SN_LINEAR], 1 / LOOSE_GAP),
                   times(errors[SN_ANGULAR], 1 / LOOSE_ANGLE));
}

/* The rate that let_a_spin lets through is a small correction while a hinge is nearly straight. In
 * one that is torn it is as large as the spin itself, which it would drive. */
static void stop_torn_spins(const joint_rows *joint, wm torn) {
    for (uint32_t g = 0; g < joint->layout->group_count; g++) {
        row_group *group = &joint->groups[g];
        if (!is_hinge_lock(joint->layout->groups[g]) || joint->layout->groups[g].soft) continue;
        wv rate = wv_only(torn, group->relax_bias);
        group->bias = wv_sub(group->bias, rate);
        group->relax_bias = wv_sub(group->relax_bias, rate);
    }
}

static void build_joints(const sn_sweep *sweep, wide_joints *joints, const lane_velocity v[2],
                         double elapsed) {
    wv turned = wv_scale(wv_sub(v[1].angular, v[0].angular), splat(elapsed));
    const sn_joint_layout *layout = &detail_of(joints)->layout;
    joint_rows rows = rows_of(joints);
    lane_pose a = gather_pose(sweep, &joints->sides[0], &joints->bodies[0].linear);
    lane_pose b = gather_pose(sweep, &joints->sides[1], &joints->bodies[1].linear);
    joint_pose pose;
    measure_joint(layout, &joints->core.ends, &rows.detail->axes, &a, &b, &turned, &pose);
    build_joint(&rows, &pose, &v[0].angular, sweep->tick, &sweep->tick->wide);
    if (joints->eased) ease_joint(&rows, joints->ease);
    wf looseness = looseness_of(joints);
    joints->loose = less(one(), looseness);
    wm torn = less(splat(TORN_LOOSENESS), looseness);
    if (any(torn)) stop_torn_spins(&rows, torn);
    detail_of(joints)->wholeness =
        clamp(times(sub(looseness, splat(PARTLY_LOOSE)), 1 / (1 - PARTLY_LOOSE)), zero(), one());
}

static SN_NOINLINE void soften(wide_joints *joints) {
    joint_rows rows = rows_of(joints);
    soften_groups(&rows, detail_of(joints)->mobility, NULL);
}

/* Factors a few bundles whose rows are built, stage by stage. */
static void factor_joints(const sn_sweep *sweep, wide_joints *const *bundles, uint32_t count) {
    wide_joints *unlocked[BATCH_BUNDLES], **end = unlocked;
    for (uint32_t i = 0; i < count; i++) {
        wide_joints *joints = bundles[i];
        EACH_SIDE (side)
            joints->bodies[side].angular = gather_inverse_inertia(sweep, &joints->sides[side]);
        if (joints->sides[0].locked)
            factor_locked_joints(sweep, joints);
        else
            *end++ = joints;
    }
    for (wide_joints **at = unlocked; at < end; at++) {
        find_mobility(*at, NULL);
        if (detail_of(*at)->layout.soft_point) soften(*at);
    }
    for (wide_joints **at = unlocked; at < end; at++)
        if (detail_of(*at)->layout.point) factor_point(*at, NULL);
    for (wide_joints **at = unlocked; at < end; at++) {
        wide_detail *detail = detail_of(*at);
        if (detail->layout.point)
            detail->mobility.angular = mobility_about_point(&detail->mobility, (*at)->point);
        if (detail->layout.soft && !detail->layout.soft_point) soften(*at);
    }
    for (wide_joints **at = unlocked; at < end; at++) factor_groups(*at, NULL);
}
