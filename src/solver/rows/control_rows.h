/* What the controls of sn_control_data add to a contact's rows. A lane without one gets values that
 * change nothing. */
#pragma once

#include "solver/rows/contact_rows.h"

/* Friction's impulses lie in an ellipse, whose longer axis is the rows' Y. It opposes the slip plus
 * the drift. With creep it does not hold rigidly, but grows with that until it reaches the ellipse:
 *
 *     impulse = -cap (slip + drift) / creep
 *
 * That is implicit, so a tyre's cornering stiffness is stable at any speed and step. */
typedef struct {
    wv drift, grip_axis; /* in world axes */
    wf drift_spin, narrowing, creep;

    /* Sums over the substeps. */
    wf totals[SN_MANIFOLD_POINTS];
    wv rubbing; /* in world axes */
} control_rows;

SN_INLINE bool any_controlled(sn_contact_data *const contacts[LANES], const sn_tick *tick) {
    bool found = false;
    if (tick->controlled)
        EACH_LANE (lane) found |= contacts[lane]->control != SN_NONE;
    return found;
}

SN_INLINE const sn_control_data *control_of(const sn_model *model, const sn_contact_data *contact) {
    static const sn_control_data none = {
        .moves = SN_MOVES_A | SN_MOVES_B, .force_cap = INFINITY, .narrowing = 1};
    return contact->control == SN_NONE ? &none : &model->controls.data[contact->control];
}

/* Turns the tangents to the ellipse's axes, in the `lanes` that have one. */
static void align_tangents(contact_rows *rows, const control_rows *controls, wm lanes) {
    wv normal = rows->axes.x,
       tangent = wv_minus(controls->grip_axis, normal, dot(controls->grip_axis, normal));
    lanes = both(lanes, less(splat(0.01), dot(tangent, tangent)));
    if (!any(lanes)) return;
    tangent = wv_scale(tangent, inverse(not_tiny(length(tangent))));
    wmat old = rows->axes;
    rows->axes.y = wv_pick(lanes, tangent, old.y);
    rows->axes.z = wv_pick(lanes, cross(normal, tangent), old.z);
    wv *impulses[2] = {&rows->friction_impulse, &rows->turning_impulse};
    for (int i = 0; i < 2; i++) {
        wv turned = wmat_project(rows->axes, wmat_apply(old, *impulses[i]));
        turned.x = impulses[i]->x;
        *impulses[i] = wv_pick(lanes, turned, *impulses[i]);
    }
}

/* Where materials differ, friction does not act at the centre of pressure. */
static void move_friction(contact_rows *rows, const sn_model *model,
                          sn_contact_data *const contacts[LANES]) {
    bool moved = false;
    EACH_LANE (lane) {
        const sn_control_data *control = control_of(model, contacts[lane]);
        if (!(control->grip_arm > 0 && lane_bits(rows->present[0]) >> lane & 1)) continue;
        for (uint32_t i = 0; i < rows->count; i++)
            put(&rows->shares[i], lane, control->grip_shares[i]);
        put(&rows->twist_arm, lane, control->grip_arm);
        moved = true;
    }
    if (moved) find_center(rows);
}

/* Follows load_contact. */
static void load_controls(control_rows *controls, contact_rows *rows, const sn_model *model,
                          sn_contact_data *const contacts[LANES], unsigned swapped) {
    EACH_LANE (lane) {
        const sn_control_data *control = control_of(model, contacts[lane]);
        wv_put(&controls->drift, lane, v3_scale(control->drift, swapped >> lane & 1 ? -1 : 1));
        wv_put(&controls->grip_axis, lane, control->grip_axis);
        put(&controls->drift_spin, lane, control->drift_spin);
        put(&controls->narrowing, lane, control->narrowing);
        put(&controls->creep, lane, control->creep);
    }
    move_friction(rows, model, contacts);
    wv arm = wv_sub(rows->center[1], rows->levers[0][1]);
    controls->drift = wv_plus(controls->drift, cross(rows->axes.x, arm), controls->drift_spin);
    for (uint32_t i = 0; i < SN_MANIFOLD_POINTS; i++) controls->totals[i] = zero();
    controls->rubbing = wv_zero();
    align_tangents(rows, controls, all_lanes());
    /* Turning the axes leaves rounding in rows that the contact may not have. */
    limit_turning(rows);
}

/* Lanes in `skipped` are not stored. */
static void store_controls(const control_rows *controls, const sn_model *model,
                           sn_contact_data *const contacts[LANES], unsigned swapped,
                           unsigned skipped) {
    wf total = zero(), shares[SN_MANIFOLD_POINTS];
    for (uint32_t i = 0; i < SN_MANIFOLD_POINTS; i++) total = add(total, controls->totals[i]);
    wf per_total = only(less(zero(), total), inverse(not_tiny(total)));
    for (uint32_t i = 0; i < SN_MANIFOLD_POINTS; i++)
        shares[i] = sane_load(mul(controls->totals[i], per_total));
    wv rubbing =
        sane_loads(wv_scale(controls->rubbing, pick(lanes_in(swapped), neg(per_total), per_total)));
    EACH_LANE (lane) {
        if (skipped >> lane & 1 || contacts[lane]->control == SN_NONE) continue;
        sn_control_data *control = &model->controls.data[contacts[lane]->control];
        for (uint32_t i = 0; i < SN_MANIFOLD_POINTS; i++)
            control->shares[i] = result(&shares[i], lane);
        control->rubbing = wv_result(&rubbing, lane);
    }
}
