/* The wide kernels for joints.
 *
 * A joint is solved as one block: its point exactly, and its groups in turn against the mobility
 * that is left when the point is held. The bodies are read and written once. */
#pragma once

#include "solver/rows/joint_io.h"
#include "solver/wide/entries.h"

/* A joint that is open by more than this is loose, m and rad. */
#define LOOSE_GAP 0.01
#define LOOSE_ANGLE 0.1

/* Any stiffer, and an overloaded mechanism would ring. */
#define MOST_TIGHTENING 3

typedef struct {
    joint_detail rows;
    joint_mobility mobility; /* for a point joint, `angular` is about the point */
} wide_detail;

/* Followed, unless it is plain, by a wide_detail, the groups, and their factors. */
typedef struct {
    bundle_side sides[2];
    bool plain;
    bool even; /* a plain joint between bodies whose inertia is the same about every axis */
    wm loose;
    wf inverse_masses[2], inverse_inertias[2]; /* if even */
    wldl point;
    wf squared_gap;
    joint_core core;
    body_mobility bodies[2];
    sn_joint_layout layout;
} wide_joints;

static size_t joint_bytes(const sn_joint_layout *layout) {
    size_t rest = sizeof(wide_detail) + layout->group_count * (sizeof(row_group) + sizeof(wldl));
    return sizeof(wide_joints) + (layout->plain ? 0 : rest);
}

SN_INLINE wide_joints *joints_at(const sn_sweep *sweep, uint32_t bundle) {
    return (wide_joints *)(sweep->joints.lines + sweep->joints.bundles[bundle].line);
}

SN_INLINE wide_detail *detail_of(wide_joints *joints) { return (wide_detail *)(joints + 1); }
SN_INLINE row_group *groups_of(wide_joints *joints) { return (row_group *)(detail_of(joints) + 1); }
SN_INLINE wldl *factors_of(wide_joints *joints) {
    return (wldl *)(groups_of(joints) + joints->layout.group_count);
}

SN_INLINE joint_rows rows_of(wide_joints *joints) {
    if (joints->plain) return (joint_rows){&joints->layout, &joints->core, NULL, NULL};
    return (joint_rows){&joints->layout, &joints->core, &detail_of(joints)->rows,
                        groups_of(joints)};
}

SN_INLINE void prepare_plain(const sn_sweep *sweep, wide_joints *joints) {
    lane_pose a = gather_place(sweep, &joints->sides[0], &joints->bodies[0]);
    lane_pose b = gather_place(sweep, &joints->sides[1], &joints->bodies[1]);
    wv gap;
    joints->squared_gap = build_plain_joint(&joints->core, &a, &b, &sweep->tick->wide, &gap);
    joints->loose = less(splat(LOOSE_GAP * LOOSE_GAP), joints->squared_gap);
    joints->point = ws_factor(point_mobility(joints->bodies, joints->core.levers));
}

SN_INLINE ws even_lever(wf inverse_inertia, wv r) {
    wv scaled = wv_scale(r, inverse_inertia), squares = wv_mul(r, scaled);
    wv diagonal =
        vec(add(squares.y, squares.z), add(squares.z, squares.x), add(squares.x, squares.y));
    return (ws){diagonal, wv_neg(vec(mul(r.y, scaled.x), mul(r.z, scaled.x), mul(r.z, scaled.y)))};
}

/* Balls and cubes, which nets are made of, need no inertia tensor. These are the very roundings of
 * prepare_plain without its zero terms, so a joint comes out the same in any bundle. */
SN_INLINE void prepare_even(const sn_sweep *sweep, wide_joints *joints) {
    lane_pose a = gather_pose(sweep, &joints->sides[0], NULL),
              b = gather_pose(sweep, &joints->sides[1], NULL);
    wv gap;
    joints->squared_gap = build_plain_joint(&joints->core, &a, &b, &sweep->tick->wide, &gap);
    joints->loose = less(splat(LOOSE_GAP * LOOSE_GAP), joints->squared_gap);
    ws turning = ws_add(even_lever(joints->inverse_inertias[0], joints->core.levers[0]),
                        even_lever(joints->inverse_inertias[1], joints->core.levers[1]));
    joints->point = ws_factor(
        ws_add_identity(turning, add(joints->inverse_masses[0], joints->inverse_masses[1])));
}

SN_INLINE void note_evenness(wide_joints *joints) {
    wf spread = zero();
    for (int side = 0; side < 2; side++) {
        ws inverse = joints->bodies[side].angular;
        spread = add(spread, add(wv_largest(inverse.off),
                                 wv_largest(wv_sub(inverse.diagonal, wv_all(inverse.diagonal.x)))));
        joints->inverse_masses[side] = joints->bodies[side].linear;
        joints->inverse_inertias[side] = inverse.diagonal.x;
    }
    joints->even = !any(less(zero(), spread));
}

SN_INLINE wldl factor_group(sn_group_layout layout, const row_group *group, ws mobility) {
    if (layout.rows == 1) {
        wf own = dot(group->axes.x, ws_apply(mobility, group->axes.x));
        if (layout.soft) own = add(own, group->compliance.diagonal.x);
        return (wldl){wv_zero(), {inverse(maximum(own, splat(1e-30))), zero(), zero()}};
    }
    ws own = ws_project(mobility, group->axes);
    if (layout.soft) own = ws_add(own, group->compliance);
    own.diagonal = wv_add(own.diagonal, only_rows(wv_all(one()), ~(uint32_t)layout.rows));
    return ws_factor(own);
}

static void prepare_joints(const sn_sweep *sweep, wide_joints *joints, const lane_velocity v[2],
                           double elapsed) {
    wv turned = wv_scale(wv_sub(v[1].angular, v[0].angular), splat(elapsed));
    const sn_joint_layout *layout = &joints->layout;
    joint_rows rows = rows_of(joints);
    lane_pose a = gather_place(sweep, &joints->sides[0], &joints->bodies[0]);
    lane_pose b = gather_place(sweep, &joints->sides[1], &joints->bodies[1]);
    joint_pose pose;
    measure_joint(layout, &joints->core.ends, &rows.detail->axes, &a, &b, &turned, &pose);
    build_joint(&rows, &pose, &v[0].angular, sweep->tick, &sweep->tick->wide);
    joints->loose = either(less(splat(LOOSE_GAP), rows.detail->errors[SN_LINEAR]),
                           less(splat(LOOSE_ANGLE), rows.detail->errors[SN_ANGULAR]));
    if (layout->soft) soften_joint(&rows, joints->bodies);

    joint_mobility *mobility = &detail_of(joints)->mobility;
    *mobility = mobility_of(joints->bodies, joints->core.levers);
    if (layout->point) {
        joints->point =
            ws_factor(layout->soft_point ? ws_add(mobility->linear, rows.detail->point_compliance)
                                         : mobility->linear);
        mobility->angular = mobility_about_point(mobility, joints->point);
    }
    for (uint32_t g = 0; g < layout->group_count; g++)
        factors_of(joints)[g] =
            factor_group(layout->groups[g], &rows.groups[g],
                         layout->groups[g].angular ? mobility->angular : mobility->linear);
}

SN_INLINE void apply_joint_impulse(const sn_sweep *sweep, const wide_joints *joints,
                                   lane_velocity v[2], wv linear, const wv *angular) {
    wv on_a = cross(joints->core.levers[0], linear), on_b = cross(joints->core.levers[1], linear);
    if (!angular && joints->even) {
        v[0] = (lane_velocity){wv_minus(v[0].linear, linear, joints->inverse_masses[0]),
                               wv_minus(v[0].angular, on_a, joints->inverse_inertias[0])};
        v[1] = (lane_velocity){wv_plus(v[1].linear, linear, joints->inverse_masses[1]),
                               wv_plus(v[1].angular, on_b, joints->inverse_inertias[1])};
    } else {
        exchange(v, joints->bodies, linear, angular ? wv_add(on_a, *angular) : on_a,
                 angular ? wv_add(on_b, *angular) : on_b);
    }
    scatter_velocity(sweep, &joints->sides[0], v[0]);
    scatter_velocity(sweep, &joints->sides[1], v[1]);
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

SN_INLINE void solve_plain(const sn_sweep *sweep, wide_joints *joints, lane_velocity v[2],
                           bool relax, const firmness *firm) {
    wv change = solve_rigid_point(joints, relative_velocity(v, joints->core.levers), relax,
                                  firm->scales[SN_LINEAR]);
    if (firm->some) change = wv_only(firm->chosen, change);
    joints->core.impulse = wv_add(joints->core.impulse, change);
    if (relax) joints->core.force_total = wv_add(joints->core.force_total, joints->core.impulse);
    apply_joint_impulse(sweep, joints, v, change, NULL);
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

/* Returns the group's new impulse. */
SN_INLINE wv solve_group(const sn_tick *tick, sn_group_layout layout, row_group *group,
                         const wldl *factor, wv speed, bool relax, wf scale) {
    if (layout.type == SN_GROUP_LIMIT)
        return vec(solve_limit(layout, group, factor->pivots.x, speed.x, relax, scale), zero(),
                   zero());
    wv residual = wv_add(speed, relax ? group->relax_bias : group->bias);
    if (layout.soft) residual = wv_add(residual, ws_apply(group->compliance, group->impulse));
    wv impulse = wv_sub(group->impulse, wldl_solve(*factor, residual));
    if (layout.type == SN_GROUP_LOCK)
        return relax || layout.soft ? impulse : wv_scale(impulse, scale);
    if (layout.curved) follow_curve(tick, group, impulse, speed, factor);
    return layout.rows == 1
               ? vec(clamp(impulse.x, neg(group->cap), group->push_cap), zero(), zero())
               : wv_limit(impulse, group->cap);
}

static void solve_joints_with(const sn_sweep *sweep, wide_joints *joints, lane_velocity v[2],
                              bool relax, const firmness *firm) {
    const sn_joint_layout *layout = &joints->layout;
    joint_rows rows = rows_of(joints);
    const joint_mobility *mobility = &detail_of(joints)->mobility;
    lane_velocity speed = {relative_velocity(v, joints->core.levers),
                           wv_sub(v[1].angular, v[0].angular)};
    lane_velocity change = {wv_zero(), wv_zero()};
    if (layout->soft_point) {
        wv bias = relax ? rows.detail->point_relax_bias : joints->core.bias;
        wv give = ws_apply(rows.detail->point_compliance, joints->core.impulse);
        change.linear = wv_neg(wldl_solve(joints->point, wv_add(wv_add(speed.linear, bias), give)));
    } else if (layout->point) {
        change.linear = solve_rigid_point(joints, speed.linear, relax, firm->scales[SN_LINEAR]);
    }
    if (firm->some) change.linear = wv_only(firm->chosen, change.linear);
    speed.angular = wv_add(speed.angular, wmat_project(mobility->coupling, change.linear));

    for (uint32_t g = 0; g < layout->group_count; g++) {
        sn_group_layout kind = layout->groups[g];
        row_group *group = &rows.groups[g];
        wv along = group_from_world(group, kind.rows, kind.angular ? speed.angular : speed.linear);
        wv impulse = solve_group(sweep->tick, kind, group, &factors_of(joints)[g], along, relax,
                                 firm->scales[kind.angular]);
        if (firm->some) impulse = wv_pick(firm->chosen, impulse, group->impulse);
        wv part = group_to_world(group, kind.rows, wv_sub(impulse, group->impulse));
        group->impulse = impulse;
        if (kind.angular) {
            change.angular = wv_add(change.angular, part);
            speed.angular = wv_add(speed.angular, ws_apply(mobility->angular, part));
            if (!layout->point)
                speed.linear = wv_add(speed.linear, wmat_apply(mobility->coupling, part));
        } else {
            change.linear = wv_add(change.linear, part);
            speed.linear = wv_add(speed.linear, ws_apply(mobility->linear, part));
            speed.angular = wv_add(speed.angular, wmat_project(mobility->coupling, part));
        }
    }
    if (layout->point) {
        change.linear =
            wv_sub(change.linear,
                   wldl_solve(joints->point, wmat_apply(mobility->coupling, change.angular)));
        joints->core.impulse = wv_add(joints->core.impulse, change.linear);
    }
    if (relax) total_joint(&rows);
    apply_joint_impulse(sweep, joints, v, change.linear, &change.angular);
}

SN_INLINE bundle_members joints_in(const sn_sweep *sweep, uint32_t index,
                                   sn_joint_data *data[LANES]) {
    bundle_members bundle = members_of(&sweep->joints, index);
    EACH_LANE (lane) data[lane] = &sweep->model->joints.data[constraint_in(bundle, lane)->slot];
    return bundle;
}

/* The joints of a bundle lie anywhere in the pool. Asks for their first bytes. */
SN_INLINE void prefetch_joints(const sn_sweep *sweep, uint32_t bundle, size_t bytes) {
    if (bundle >= sweep->counts[SN_JOINTS]) return;
    bundle_members members = members_of(&sweep->joints, bundle);
    for (uint32_t i = 0; i < members.count; i++)
        sn_prefetch_all(&sweep->model->joints.data[members.first[i].slot], bytes + 63);
}

SN_INLINE void load_offsets(const sn_sweep *sweep, wide_joints *joints,
                            sn_joint_data *const data[LANES]) {
    const bundle_side *sides = joints->sides;
    if (!sides[0].shared && !sides[1].shared) {
        EACH_LANE (lane)
            wv_put_offset(&joints->core.ends.offset, lane,
                          sweep->centers[entry_in(&sides[1], lane)],
                          sweep->centers[entry_in(&sides[0], lane)]);
        return;
    }
    EACH_LANE (lane) {
        sn_point centers[2];
        for (int side = 0; side < 2; side++) {
            uint32_t entry = entry_in(&sides[side], lane);
            centers[side] = entry == SN_FIXED_ENTRY ? fixed_end(sweep->model, data[lane], side).p
                                                    : sweep->centers[entry];
        }
        wv_put_offset(&joints->core.ends.offset, lane, centers[1], centers[0]);
    }
}

static void load_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        sn_joint_data *data[LANES];
        bundle_members bundle = joints_in(sweep, i, data);
        if (!sweep->kept) {
            prefetch_joints(sweep, i + 1, offsetof(sn_joint_data, break_force));
            sn_joint_lay_out(sweep->plan->kinds.data[bundle.first->slot], &joints->layout);
            joints->plain = joints->layout.plain;
            joints->even = false;
            load_sides(bundle, joints->sides);
        }
        joint_rows rows = rows_of(joints);
        if (!sweep->kept) load_joint(&rows, sweep->model, data);
        load_offsets(sweep, joints, data);
        begin_joint(&rows, sweep->model, data, sweep->tick);
        if (joints->even) {
            prepare_even(sweep, joints);
            continue;
        }
        if (joints->plain) {
            prepare_plain(sweep, joints);
            if (!sweep->kept) note_evenness(joints);
            continue;
        }
        lane_velocity v[2] = {gather_velocity(sweep, &joints->sides[0]),
                              gather_velocity(sweep, &joints->sides[1])};
        prepare_joints(sweep, joints, v, 0);
    }
}

static void warm_start_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        lane_velocity v[2] = {gather_velocity(sweep, &joints->sides[0]),
                              gather_velocity(sweep, &joints->sides[1])};
        if (joints->plain) {
            apply_joint_impulse(sweep, joints, v, joints->core.impulse, NULL);
        } else {
            joint_rows rows = rows_of(joints);
            lane_velocity impulse = joint_impulse(&rows);
            apply_joint_impulse(sweep, joints, v, impulse.linear, &impulse.angular);
        }
    }
}

SN_INLINE void sweep_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end, bool relax) {
    wf scale = splat(sweep->tick->wide_scale);
    const firmness usual = {.scales = {scale, scale}};
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        if (relax && joints->even)
            prepare_even(sweep, joints);
        else if (relax && joints->plain)
            prepare_plain(sweep, joints);
        lane_velocity v[2] = {gather_velocity(sweep, &joints->sides[0]),
                              gather_velocity(sweep, &joints->sides[1])};
        if (joints->plain) {
            solve_plain(sweep, joints, v, relax, &usual);
            continue;
        }
        if (relax) prepare_joints(sweep, joints, v, sweep->tick->h);
        solve_joints_with(sweep, joints, v, relax, &usual);
    }
}

static void solve_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_joints(sweep, begin, end, false);
}

/* A joint that has come loose is solved again after the contacts, and its compliance falls in
 * proportion to its error. So it gives with the root of a load that would otherwise tear it open.
 */
static void tighten_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        if (!any(joints->loose)) continue;
        const wf *errors = joints->plain ? NULL : detail_of(joints)->rows.errors;
        wf looseness[2] = {
            times(errors ? errors[SN_LINEAR] : root(joints->squared_gap), 1 / LOOSE_GAP),
            errors ? times(errors[SN_ANGULAR], 1 / LOOSE_ANGLE) : zero()};
        firmness firm = {.some = true, .chosen = joints->loose};
        for (int part = 0; part < 2; part++)
            firm.scales[part] =
                sub(one(), quot(splat(1 - sweep->tick->wide_scale),
                                clamp(looseness[part], one(), splat(MOST_TIGHTENING))));
        lane_velocity v[2] = {gather_velocity(sweep, &joints->sides[0]),
                              gather_velocity(sweep, &joints->sides[1])};
        if (joints->plain)
            solve_plain(sweep, joints, v, false, &firm);
        else
            solve_joints_with(sweep, joints, v, false, &firm);
    }
}

/* Rebuilds the rows at the new poses, for this pass and for the next substep. */
static void relax_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_joints(sweep, begin, end, true);
}

static void store_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        sn_joint_data *data[LANES];
        if (sweep->kept) prefetch_joints(sweep, i + 2, offsetof(sn_joint_data, torque));
        uint32_t count = joints_in(sweep, i, data).count;
        joint_rows rows = rows_of(joints);
        store_joint(&rows, sweep->model, data, count,
                    joints->plain ? root(joints->squared_gap) : zero(), sweep->tick,
                    &sweep->tallies[sweep->worker]);
    }
}
