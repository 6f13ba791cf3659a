/* What keeps a wide joint that is overloaded from gaining energy. */
#pragma once

#include "solver/wide/joint_blocks.h"

/* Any stiffer, and an overloaded mechanism would ring. */
#define MOST_TIGHTENING 2

/* See limit_strain. An explicit step of a stiffness is stable up to (h w)^2 = 4. */
#define MOST_STRAIN 4

/* See curb_torn_joints. */
#define TORN_PULL 0.1

/* In m. That share grows to all of the bias at this gap, so that a part which has been thrown or
 * teleported far away comes back within seconds. */
#define LOST_GAP 20

/* A force f at the lever r resists a body's turning with the stiffness f r, and a torque with its
 * own size. A warm start applies that stiffness explicitly, which is unstable if the body is too
 * light for it: if its strain, trace(I^-1 K) h^2, is large. So a loose joint keeps no more of its
 * last impulses than both its bodies can bear. It then tears further, but does not run away. */
static void limit_strain(const sn_sweep *sweep, wide_joints *joints) {
    joint_rows rows = joints->plain ? plain_rows_of(joints) : rows_of(joints);
    lane_velocity impulse = joint_impulse(&rows);
    wf pull = length(impulse.linear), bend = length(impulse.angular), strain = zero();
    EACH_SIDE (side) {
        ws mobility = joints->even ? ws_diagonal(wv_all(joints->even_bodies[side].inverse_inertia))
                                   : joints->bodies[side].angular;
        wv lever = joints->core.levers[side];
        wf leverage = quot(ws_trace(ws_lever(mobility, lever)), not_tiny(length(lever)));
        strain = maximum(strain, plus(mul(pull, leverage), bend, ws_trace(mobility)));
    }
    wf excess = times(strain, sweep->tick->h / MOST_STRAIN);
    wf kept = pick(joints->loose, inverse(maximum(excess, one())), one());
    joints->core.impulse = wv_scale(joints->core.impulse, kept);
    for (uint32_t g = 0; g < rows.layout->group_count; g++)
        rows.groups[g].impulse = wv_scale(rows.groups[g].impulse, kept);
}

/* With b the biases of a joint's rigid rows, p their impulses and W their mass, finds -p . b and
 * b W b. Both go with the energy that the rows hold: as they are, and once they have settled. */
SN_INLINE void weigh_biases(wide_joints *joints, wf *held, wf *asked) {
    joint_rows rows = joints->plain ? plain_rows_of(joints) : rows_of(joints);
    wv turn = wv_zero(); /* the part of the groups' biases that the point's would meet */
    *held = *asked = zero();
    if (rows.layout->point && !rows.layout->soft_point) {
        wv impulse = wldl_solve(joints->point, joints->core.bias);
        *held = neg(dot(joints->core.impulse, joints->core.bias));
        *asked = dot(impulse, joints->core.bias);
        if (!joints->plain) turn = wmat_project(detail_of(joints)->mobility.coupling, impulse);
    }
    for (uint32_t g = 0; g < rows.layout->group_count; g++) {
        sn_group_layout layout = rows.layout->groups[g];
        const row_group *group = &rows.groups[g];
        if (!is_rigid(layout)) continue;
        wv met = layout.angular ? group_from_world(group, layout.rows, turn) : wv_zero();
        wv bias = wv_sub(group->bias, group->relax_bias), left = wv_sub(bias, met);
        if (layout.type == SN_GROUP_LIMIT) {
            wf lower = group->bias.x, upper = group->bias.y;
            bias = vec(add(minimum(lower, zero()), maximum(upper, zero())), zero(), zero());
            left = vec(add(minimum(sub(lower, met.x), zero()), maximum(sub(upper, met.x), zero())),
                       zero(), zero());
        }
        *held = sub(*held, dot(group->impulse, bias));
        *asked = add(*asked, dot(left, wldl_solve(factors_of(joints)[g], left)));
    }
}

/* A rigid row's stiffness goes with its mass, which changes as its bodies turn. A joint that has
 * torn open where it is soft, and then turns to where it is stiff, would give back many times what
 * it took. So a torn joint's biases only keep up the load that it has, and add TORN_PULL of their
 * own. The rest of its load must come from being pulled further open, which takes work. */
static void curb_torn_joints(const sn_sweep *sweep, wide_joints *joints) {
    wm torn = less(splat(TORN_LOOSENESS), looseness_of(joints));
    if (!any(torn)) return;
    wf held, asked;
    weigh_biases(joints, &held, &asked);
    /* The solve and the tightening lose this share of an impulse, and add the rest of the bias. */
    double lost = (1 - sweep->tick->wide_scale) * (1 + 1.0 / MOST_TIGHTENING) / 2;
    wf upkeep = quot(times(maximum(held, zero()), lost / (1 - lost)), not_tiny(asked));
    wf gap = joints->plain ? root(joints->squared_gap) : detail_of(joints)->rows.errors[SN_LINEAR];
    wf pull = maximum(splat(TORN_PULL), times(gap, 1.0 / LOST_GAP));
    wf share = pick(torn, minimum(add(upkeep, pull), one()), one());
    joint_rows rows = joints->plain ? plain_rows_of(joints) : rows_of(joints);
    ease_joint(&rows, share);
}
