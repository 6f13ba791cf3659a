/* Moves bodies between their entries and the lanes of a bundle. */
#pragma once

#include "solver/rows/joint_rows.h"
#include "solver/wide/sweep.h"

typedef struct {
    float *rows[LANES];
} entry_rows;

/* One side of a bundle of constraints. */
typedef struct {
    uint32_t entries[LANES];
    uint32_t shared; /* a bit for each lane that must not be written */
    bool fixed;      /* every lane is the fixed entry */
} bundle_side;

#define ROWS_OF(array, side) rows_at((array).data, sizeof *(array).data, (side)->entries)

SN_INLINE entry_rows rows_at(void *base, size_t size, const uint32_t entries[LANES]) {
    entry_rows at;
    EACH_LANE(lane) at.rows[lane] = (float *)((char *)base + entries[lane] * size);
    return at;
}

SN_INLINE wv gather_vector(const entry_rows *at, int first, wf *fourth) {
    wf columns[4];
    gather4(at->rows, first, columns);
    if (fourth) *fourth = columns[3];
    return vec(columns[0], columns[1], columns[2]);
}

SN_INLINE void scatter_vector(const entry_rows *at, int first, wv v, wf fourth) {
    scatter4(at->rows, first, (const wf[4]){v.x, v.y, v.z, fourth});
}

SN_INLINE lane_velocity gather_velocity(const sn_sweep *sweep, const bundle_side *side) {
    if (side->fixed) return (lane_velocity){wv_zero(), wv_zero()};
    entry_rows at = ROWS_OF(sweep->velocities, side);
    return (lane_velocity){gather_vector(&at, 0, NULL), gather_vector(&at, 4, NULL)};
}

SN_INLINE void scatter_velocity(const sn_sweep *sweep, const bundle_side *side, lane_velocity v) {
    if (side->fixed) return;
    _Alignas(16) float nowhere[8];
    entry_rows at = ROWS_OF(sweep->velocities, side);
    if (side->shared)
        EACH_LANE(lane) at.rows[lane] = side->shared >> lane & 1 ? nowhere : at.rows[lane];
    scatter_vector(&at, 0, v.linear, v.linear.z);
    scatter_vector(&at, 4, v.angular, v.angular.z);
}

SN_INLINE lane_pose gather_pose(const sn_sweep *sweep, const bundle_side *side, wf *inverse_mass) {
    entry_rows at = ROWS_OF(sweep->places, side);
    lane_pose pose;
    pose.moved = gather_vector(&at, 0, inverse_mass);
    pose.q.v = gather_vector(&at, 4, &pose.q.w);
    return pose;
}

SN_INLINE lane_pose gather_place(const sn_sweep *sweep, const bundle_side *side,
                                 body_mobility *mobility) {
    entry_rows at = ROWS_OF(sweep->places, side);
    lane_pose pose = gather_pose(sweep, side, &mobility->linear);
    mobility->angular.diagonal = gather_vector(&at, 8, &mobility->angular.off.x);
    wv rest = gather_vector(&at, 12, NULL);
    mobility->angular.off.y = rest.x;
    mobility->angular.off.z = rest.y;
    return pose;
}

/* Spare lanes repeat the first constraint, and write nothing. */
SN_INLINE const sn_constraint *constraint_in(const sn_colouring *colouring, sn_bundle bundle,
                                             uint32_t lane) {
    return &colouring->sorted.data[bundle.first + (lane < bundle.count ? lane : 0)];
}

SN_INLINE void load_sides(const sn_sweep *sweep, const sn_colouring *colouring, sn_bundle bundle,
                          bundle_side sides[2]) {
    for (int side = 0; side < 2; side++) {
        sides[side].shared = 0;
        sides[side].fixed = true;
        EACH_LANE(lane) {
            uint32_t entry = constraint_in(colouring, bundle, lane)->entries[side];
            sides[side].entries[lane] = entry & ~SN_SHARED_ENTRY;
            sides[side].shared |= (uint32_t)(lane >= bundle.count || entry & SN_SHARED_ENTRY)
                                  << lane;
            sides[side].fixed &= sides[side].entries[lane] == sweep->fixed_entry;
        }
    }
}

/* Gives B the linear impulse and `on_b`, and A the opposites of the linear impulse and `on_a`. */
SN_INLINE void exchange(lane_velocity v[2], const body_mobility bodies[2], wv linear, wv on_a,
                        wv on_b) {
    v[0].linear = wv_minus(v[0].linear, linear, bodies[0].linear);
    v[0].angular = wv_sub(v[0].angular, ws_apply(bodies[0].angular, on_a));
    v[1].linear = wv_plus(v[1].linear, linear, bodies[1].linear);
    v[1].angular = wv_add(v[1].angular, ws_apply(bodies[1].angular, on_b));
}

SN_INLINE wv relative_velocity(const lane_velocity v[2], const wv levers[2]) {
    return wv_sub(velocity_at(v[1], levers[1]), velocity_at(v[0], levers[0]));
}
