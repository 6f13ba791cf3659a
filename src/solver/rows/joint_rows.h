/* A joint as rows: what both ways of solving start from.
 *
 * A row asks that  speed + bias + compliance * impulse = 0,  with the impulse inside its bounds. */
#pragma once

#include "solver/plan/tick.h"
#include "solver/rows/joint_ends.h"
#include "solver/rows/locks.h"

typedef struct {
    wmat axes;        /* a column for each row, zero where there is no row */
    wv impulse;       /* in this substep */
    wv bias;          /* for a limit, x is the lower side's and y the upper's */
    wv relax_bias;    /* the same without the correction of rigid rows */
    wf cap, push_cap; /* on the impulse's length; the second holds when its x is positive */
    ws compliance;    /* soft rows only */
    wv total;         /* over the step */

    /* Settings. */
    wv target; /* for a limit, x is the lower bound and y the upper */
    wv velocity;
    wq target_rotation;
    wf rate, max_speed;    /* of the pull to the target */
    wf give, fixed_give;   /* compliance is give * mobility + fixed_give */
    wf full_cap, may_push; /* the second is 0 where a rope can only pull */
    const sn_drive_data *drives[LANES];
} row_group;

/* All that a plain point joint has. */
typedef struct {
    joint_ends ends;
    wv levers[2];     /* to where the rows act */
    wv bias, impulse; /* of the point */
    wv force_total;   /* of all the rows */
} joint_core;

typedef struct {
    joint_axes axes;
    wv torque_total;
    wv hinge_axis;
    wf errors[2]; /* of the rigid rows, by SN_LINEAR and SN_ANGULAR */
    wf distance;
    wf point_rate, point_give;
    wv point_relax_bias;
    ws point_compliance;
} joint_detail;

/* A plain joint has neither detail nor groups. */
typedef struct {
    const sn_joint_layout *layout;
    joint_core *core;
    joint_detail *detail;
    row_group *groups;
} joint_rows;

/* The speeds that unit impulses at the joint give B against A. */
typedef struct {
    ws linear, angular;
    wmat coupling; /* linear speed from angular impulse */
} joint_mobility;

/* Here and below, `locks` is NULL if no lane has an axis lock. */
SN_INLINE ws point_mobility(const body_mobility bodies[2], const wv levers[2],
                            const pair_locks *locks) {
    ws turning =
        ws_add(ws_lever(bodies[0].angular, levers[0]), ws_lever(bodies[1].angular, levers[1]));
    if (locks) return (ws){wv_add(turning.diagonal, locks->inverse_mass), turning.off};
    return ws_add_identity(turning, add(bodies[0].linear, bodies[1].linear));
}

SN_INLINE joint_mobility mobility_of(const body_mobility bodies[2], const wv levers[2],
                                     const pair_locks *locks) {
    /* The products are those of point_mobility, so that the compiler makes them once. */
    wmat turns = wmat_add(wmat_cross(levers[0], ws_full(bodies[0].angular)),
                          wmat_cross(levers[1], ws_full(bodies[1].angular)));
    wmat coupling = {wv_neg(turns.x), wv_neg(turns.y), wv_neg(turns.z)};
    return (joint_mobility){point_mobility(bodies, levers, locks),
                            ws_add(bodies[0].angular, bodies[1].angular), coupling};
}

/* The angular mobility left when the point is held. */
SN_INLINE ws mobility_about_point(const joint_mobility *mobility, wldl point) {
    ws held = ws_from_axes(wldl_reduce(point, wmat_transpose(mobility->coupling)), point.pivots);
    return ws_add_identity(ws_sub(mobility->angular, held),
                           times(ws_trace(mobility->angular), 4 * EPSILON));
}

/* Rounding must not take away more than there is. */
SN_INLINE wf held_mass(wf own) { return quot(splat(1 - 16 * EPSILON), maximum(own, splat(1e-30))); }

/* Takes away what holding one row takes away: a rank-one Schur complement. */
static inline void hold_row(joint_mobility *mobility, const wv *axis, bool angular,
                            const pair_locks *locks) {
    wv linear = angular ? wmat_apply(mobility->coupling, *axis) : ws_apply(mobility->linear, *axis);
    wv turning =
        angular ? ws_apply(mobility->angular, *axis) : wmat_project(mobility->coupling, *axis);
    wf own = dot(*axis, angular ? turning : linear);
    if (locks) own = filled_row(locks, angular, own);
    wf mass = held_mass(own);
    mobility->linear = ws_sub(mobility->linear, ws_outer(linear, mass));
    mobility->angular = ws_sub(mobility->angular, ws_outer(turning, mass));
    mobility->coupling = wmat_sub(mobility->coupling, wmat_outer(wv_scale(linear, mass), turning));
}

/* The same, where only angles will be asked about. */
SN_INLINE ws hold_angle(ws angular, wv axis, const pair_locks *locks) {
    wv turning = ws_apply(angular, axis);
    wf own = dot(axis, turning);
    if (locks) own = filled_row(locks, true, own);
    return ws_sub(angular, ws_outer(turning, held_mass(own)));
}

/* In radians: see evened_out. */
#define UNEVEN_ANGLE 0.5
#define EVEN_ANGLE 1.5

/* A spring on all three axes that is stiffer one way than another has no potential at large angles,
 * and could give back more than it took. So it goes over to its mean stiffness there. */
SN_INLINE ws evened_out(const row_group *group, ws mobility) {
    wf angle = quot(length(group->bias), not_tiny(group->rate));
    wm far = both(less(splat(UNEVEN_ANGLE), angle), less(zero(), group->give));
    if (!any(far)) return mobility;
    wf share =
        minimum(times(sub(angle, splat(UNEVEN_ANGLE)), 1 / (EVEN_ANGLE - UNEVEN_ANGLE)), one());
    ws inertia = ws_inverse(mobility);
    inertia = ws_add_identity(ws_scale(inertia, sub(one(), share)),
                              mul(times(ws_trace(inertia), 1.0 / 3), share));
    return ws_pick(far, ws_inverse(inertia), mobility);
}

/* ws_project onto a group's axes, without the work for the rows that a hinge does not have. */
SN_INLINE ws group_mobility(const row_group *group, uint32_t rows, ws mobility) {
    const wmat *axes = &group->axes;
    if (rows == 1)
        return ws_diagonal(vec(dot(axes->x, ws_apply(mobility, axes->x)), zero(), zero()));
    wv y = ws_apply(mobility, axes->y), z = ws_apply(mobility, axes->z);
    ws own = {{zero(), dot(axes->y, y), dot(axes->z, z)}, {zero(), zero(), dot(axes->y, z)}};
    if (!(rows & 1)) return own;
    own.diagonal.x = dot(axes->x, ws_apply(mobility, axes->x));
    own.off.x = dot(axes->x, y);
    own.off.y = dot(axes->x, z);
    return own;
}

/* Hertz is measured against the two bodies' own mobility with the rigid locks held, so a soft row's
 * stiffness does not depend on what else is attached or on how it is solved. `mobility` has a rigid
 * point held already. */
SN_INLINE void soften_groups(const joint_rows *joint, joint_mobility mobility,
                             const pair_locks *locks) {
    const sn_joint_layout *layout = joint->layout;
    bool only_angles = !layout->soft_point;
    for (uint32_t g = 0; g < layout->group_count; g++) only_angles &= layout->groups[g].angular;
    for (uint32_t g = 0; g < layout->group_count; g++) {
        sn_group_layout group = layout->groups[g];
        const wv *axes[3] = {&joint->groups[g].axes.x, &joint->groups[g].axes.y,
                             &joint->groups[g].axes.z};
        for (int row = 0; row < 3 && group.type == SN_GROUP_LOCK && !group.soft; row++) {
            if (!(group.rows >> row & 1)) continue;
            if (only_angles)
                mobility.angular = hold_angle(mobility.angular, *axes[row], locks);
            else
                hold_row(&mobility, axes[row], group.angular, locks);
        }
    }
    if (layout->soft_point)
        joint->detail->point_compliance =
            ws_scale(filled_mobility(locks, false, mobility.linear), joint->detail->point_give);
    for (uint32_t g = 0; g < layout->group_count; g++) {
        row_group *group = &joint->groups[g];
        if (!layout->groups[g].soft) continue;
        ws own = group_mobility(group, layout->groups[g].rows,
                                layout->groups[g].angular ? mobility.angular : mobility.linear);
        own.diagonal =
            vec(absolute(own.diagonal.x), absolute(own.diagonal.y), absolute(own.diagonal.z));
        own = filled_mobility(locks, layout->groups[g].angular, own);
        if (layout->groups[g].spins && layout->groups[g].rows == 7) own = evened_out(group, own);
        group->compliance = ws_add_identity(ws_scale(own, group->give), group->fixed_give);
    }
}

SN_INLINE void soften_joint(const joint_rows *joint, const body_mobility bodies[2],
                            const pair_locks *locks) {
    joint_mobility mobility = mobility_of(bodies, joint->core->levers, locks);
    if (joint->layout->point && !joint->layout->soft_point)
        mobility.angular =
            mobility_about_point(&mobility, factor_mobility(locks, false, mobility.linear));
    soften_groups(joint, mobility, locks);
}

/* Angles may be corrected faster than lengths: a radian is about a quarter metre of limb. */
SN_INLINE wf correction_rate(const sn_correction *correction, double rate, wf error, bool angular) {
    wf speed = splat(angular ? 4 * correction->speed : correction->speed);
    /* Most errors are far too small for the limit on speed, whose division is slow. */
    if (!any(less(speed, times(error, 2 * rate)))) return splat(rate);
    wf fastest = quot(speed, not_tiny(error));
    return minimum(splat(rate), add(fastest, splat(correction->growth)));
}

SN_INLINE wv rigid_bias(const sn_correction *correction, wv error, bool angular) {
    return wv_scale(error, correction_rate(correction, correction->rate, length(error), angular));
}

SN_INLINE wv only_rows(wv v, uint32_t rows) {
    return vec(rows & 1 ? v.x : zero(), rows & 2 ? v.y : zero(), rows & 4 ? v.z : zero());
}

SN_INLINE wv group_values(sn_group_layout group, const joint_pose *pose, const joint_axes *axes) {
    const wf *values = pose->values + group.first;
    wv result = vec(group.rows & 1 ? values[0] : zero(), group.rows & 2 ? values[1] : zero(),
                    group.rows & 4 ? values[2] : zero());
    if (group.first == SN_TWIST && (group.rows & 1)) result.x = add(result.x, axes->whole_turns);
    return result;
}

SN_INLINE void set_group_axes(row_group *group, sn_group_layout layout, const joint_pose *pose) {
    const wv *axes = pose->axes + (layout.spins ? sn_group_axis(layout) : layout.first);
    group->axes.x = layout.rows & 1 ? axes[0] : wv_zero();
    group->axes.y = layout.rows & 2 ? axes[1] : wv_zero();
    group->axes.z = layout.rows & 4 ? axes[2] : wv_zero();
}

/* Inside the range, the bias lets the coordinate just reach the bound in one substep. */
SN_INLINE void build_limit(row_group *group, sn_group_layout layout, wf value, const sn_tick *tick,
                           const sn_correction *correction, wf *error) {
    wf above = sub(value, group->target.x), below = sub(value, group->target.y);
    wf outside = maximum(zero(), maximum(neg(above), below)), free = splat(tick->inverse_h);
    wf rate = layout.soft
                  ? group->rate
                  : correction_rate(correction, correction->limit_rate, outside, layout.angular);
    wm under = less(above, zero()), over = less(zero(), below);
    wv bias = vec(mul(above, pick(under, rate, free)), mul(below, pick(over, rate, free)), zero());
    if (layout.soft) {
        group->relax_bias = group->bias;
    } else {
        /* A bound that has not been met is left to the next substep. */
        wf lower = pick(less(zero(), group->impulse.x), bias.x, splat(HUGE_VALUE));
        wf upper = pick(less(group->impulse.x, zero()), bias.y, splat(-HUGE_VALUE));
        group->relax_bias = vec(pick(under, zero(), lower), pick(over, zero(), upper), zero());
        *error = maximum(*error, outside);
    }
    group->bias = bias;
}

SN_INLINE bool is_hinge_lock(sn_group_layout layout) {
    return layout.type == SN_GROUP_LOCK && layout.angular && layout.rows == 6;
}

/* In frame A, a hinge's tilt goes round when A spins about its own axis. Resisting that would make
 * the tilt grow, so its rate is let through. */
SN_INLINE void let_a_spin(row_group *group, wv axis, wv spin) {
    wv rate = wv_scale(wmat_project(group->axes, axis), dot(spin, axis));
    group->bias = wv_add(group->bias, rate);
    group->relax_bias = wv_add(group->relax_bias, rate);
}

SN_INLINE void build_lock(row_group *group, sn_group_layout layout, wv values,
                          const sn_correction *correction, wf *error) {
    wv off = wv_sub(values, group->target);
    group->relax_bias = layout.soft ? group->bias : wv_zero();
    group->bias =
        layout.soft ? wv_scale(off, group->rate) : rigid_bias(correction, off, layout.angular);
    if (!layout.soft) *error = maximum(*error, length(off));
}

/* The axes of angles are longer than one away from zero swing, and the cap is on the real torque.
 */
SN_INLINE void cap_real_torque(row_group *group) {
    wf longest =
        maximum(length(group->axes.x), maximum(length(group->axes.y), length(group->axes.z)));
    wf size = length(group->impulse), torque = length(wmat_apply(group->axes, group->impulse));
    wf stretch = pick(less(splat(TINY_VALUE), size), quot(torque, not_tiny(size)), longest);
    group->cap = group->push_cap = quot(group->full_cap, maximum(stretch, splat(0.1)));
}

/* One part of the rotation vector e from a target. Frame A's axis is that part's gradient only at
 * the target, and springs of unlike stiffness along those axes could give back more than they took.
 * So a spring's row is the true gradient: with u = (|e| / 2) cot(|e| / 2), e changes at
 *   u w - e x w / 2 + (1 - u) e (e . w) / |e|^2. */
static inline wf aim_spin_row(row_group *group, sn_group_layout layout, const joint_pose *pose) {
    wq off = wq_shortest(wq_mul(pose->relative, wq_inverse(group->target_rotation)));
    uint32_t axis = sn_group_axis(layout);
    wv error = wq_to_rotation(off), unit = only_rows(wv_all(one()), 1u << axis);
    wf part = dot(error, unit), angle = length(error);
    if (!layout.soft) return part;
    wm turned = less(splat(1e-4), angle);
    wf u = pick(turned, quot(mul(times(angle, 0.5), off.w), not_tiny(length(off.v))), one());
    wv row = wv_plus(wv_plus(wv_scale(unit, u), cross(error, unit), splat(0.5)), error,
                     quot(mul(sub(one(), u), part), not_tiny(square(angle))));
    group->axes.x = wmat_apply(pose->basis, row);
    cap_real_torque(group);
    return part;
}

/* Springs and motors keep their bias while relaxing: it is their force, not a correction. */
SN_INLINE void build_drive(const joint_rows *joint, uint32_t g, const joint_pose *pose) {
    sn_group_layout layout = joint->layout->groups[g];
    row_group *group = &joint->groups[g];
    group->relax_bias = group->bias;
    group->bias = wv_neg(group->velocity);
    if (layout.angular && !layout.spins && !joint->layout->hinged) cap_real_torque(group);
    if (layout.angular && !layout.soft && !joint->layout->servo) return;
    wv error = !layout.spins
                   ? wv_sub(group_values(layout, pose, &joint->detail->axes), group->target)
               : layout.rows == 7
                   ? wq_to_rotation(wq_mul(pose->relative, wq_inverse(group->target_rotation)))
                   : vec(aim_spin_row(group, layout, pose), zero(), zero());
    group->bias = wv_add(group->bias, wv_limit(wv_scale(error, group->rate), group->max_speed));
}

/* Returns the gap's length squared. */
SN_INLINE wf build_plain_joint(joint_core *core, const lane_pose *a, const lane_pose *b,
                               const sn_correction *correction, wv *gap) {
    measure_anchors(&core->ends, a, b, core->levers, gap);
    wf squared = dot(*gap, *gap), rate = splat(correction->rate);
    /* Most gaps are far too small for the limit on speed, whose root and division are slow. */
    double small = 0.5 * correction->speed / correction->rate;
    if (any(less(splat(small * small), squared)))
        rate = correction_rate(correction, correction->rate, root(squared), false);
    core->bias = wv_scale(*gap, rate);
    return squared;
}

/* Builds the rows at the given poses, all but their compliance. */
static inline void build_joint(const joint_rows *joint, const joint_pose *pose, const wv *spin_a,
                               const sn_tick *tick, const sn_correction *correction) {
    const sn_joint_layout *layout = joint->layout;
    joint_core *core = joint->core;
    joint_detail *detail = joint->detail;
    if (layout->counts_turns) detail->axes.twist = pose->values[SN_TWIST];
    if (layout->distance) detail->distance = pose->values[SN_LENGTH];
    detail->hinge_axis = pose->basis.x;
    core->levers[0] = layout->point ? pose->levers[0] : wv_add(pose->levers[0], pose->gap);
    core->levers[1] = pose->levers[1];

    wf errors[2] = {zero(), zero()};
    if (layout->soft_point) {
        detail->point_relax_bias = core->bias;
        core->bias = wv_scale(pose->gap, detail->point_rate);
    } else if (layout->point) {
        errors[SN_LINEAR] = length(pose->gap);
        core->bias = rigid_bias(correction, pose->gap, false);
    }
    for (uint32_t g = 0; g < layout->group_count; g++) {
        sn_group_layout group = layout->groups[g];
        set_group_axes(&joint->groups[g], group, pose);
        if (group.type == SN_GROUP_LOCK)
            build_lock(&joint->groups[g], group, group_values(group, pose, &detail->axes),
                       correction, &errors[group.angular]);
        else if (group.type == SN_GROUP_LIMIT)
            build_limit(&joint->groups[g], group, group_values(group, pose, &detail->axes).x, tick,
                        correction, &errors[group.angular]);
        else
            build_drive(joint, g, pose);
        if (is_hinge_lock(group) && !group.soft)
            let_a_spin(&joint->groups[g], pose->basis.x, *spin_a);
    }
    detail->errors[SN_LINEAR] = errors[SN_LINEAR];
    detail->errors[SN_ANGULAR] = errors[SN_ANGULAR];
}

SN_INLINE wv group_to_world(const row_group *group, uint32_t rows, wv along) {
    return rows == 1 ? wv_scale(group->axes.x, along.x) : wmat_apply(group->axes, along);
}

SN_INLINE wv group_from_world(const row_group *group, uint32_t rows, wv v) {
    return rows == 1 ? vec(dot(group->axes.x, v), zero(), zero()) : wmat_project(group->axes, v);
}

/* The impulse of all the rows on B. */
SN_INLINE lane_velocity joint_impulse(const joint_rows *joint) {
    lane_velocity sum = {joint->core->impulse, wv_zero()};
    for (uint32_t g = 0; g < joint->layout->group_count; g++) {
        wv part = group_to_world(&joint->groups[g], joint->layout->groups[g].rows,
                                 joint->groups[g].impulse);
        if (joint->layout->groups[g].angular)
            sum.angular = wv_add(sum.angular, part);
        else
            sum.linear = wv_add(sum.linear, part);
    }
    return sum;
}

/* Adds a finished substep to the step's totals. */
SN_INLINE void total_joint(const joint_rows *joint) {
    lane_velocity sum = joint_impulse(joint);
    joint->core->force_total = wv_add(joint->core->force_total, sum.linear);
    if (joint->layout->plain) return;
    joint->detail->torque_total = wv_add(joint->detail->torque_total, sum.angular);
    for (uint32_t g = 0;
         g < joint->layout->group_count && joint->layout->groups[g].type < SN_GROUP_LIMIT; g++)
        joint->groups[g].total = wv_add(joint->groups[g].total, joint->groups[g].impulse);
}

typedef struct {
    wf cap, speed, droop;
} curve_reading;

static inline void read_curves(const row_group *group, double h, const wf *free_speed,
                               const wf *mobility, curve_reading *out) {
    EACH_LANE (lane) {
        sn_curve_reading reading =
            sn_read_curve(group->drives[lane], h, get(&group->full_cap, lane),
                          get(free_speed, lane), get(mobility, lane));
        put(&out->cap, lane, reading.cap);
        put(&out->speed, lane, reading.speed);
        put(&out->droop, lane, reading.droop);
    }
}
