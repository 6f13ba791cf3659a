/* Moves bodies between their entries and the lanes of a bundle. */
#pragma once

#include "solver/plan/easing.h"
#include "solver/rows/joint_rows.h"
#include "solver/wide/sweep.h"

/* Unrolled, so that the two bodies stay in registers. */
#define EACH_SIDE(side) SN_UNROLL_TWO for (uint32_t side = 0; (side) < 2; (side)++)

/* Unrolled, or GCC finds the addresses in a vector, from which they are slow to come back. */
#if defined(__GNUC__) && !defined(__clang__)
#define EACH_ROW(lane) _Pragma("GCC unroll 16") EACH_LANE (lane)
#else
#define EACH_ROW(lane) EACH_LANE (lane)
#endif

/* One side of a bundle of constraints. */
typedef struct {
    uint32_t offsets[LANES]; /* of the entries, in bytes of sn_entry_velocity */
    uint16_t shared;         /* a bit for each lane that must not be written */
    uint16_t held[3];        /* by axis, the same for a linear lock; set only if `locked` */
    bool fixed;              /* every lane is the fixed entry */
    bool locked;             /* some lane has an axis lock, on this side or the other */
} bundle_side;

SN_INLINE uint32_t entry_in(const bundle_side *side, uint32_t lane) {
    return side->offsets[lane] / sizeof(sn_entry_velocity);
}

#define ROWS_OF(array, side) rows_at(array, sizeof *(array), side)

SN_INLINE lane_rows rows_at(void *base, size_t size, const bundle_side *side) {
    lane_rows at;
    EACH_ROW (lane)
        at.of[lane] = (float *)((char *)base +
                                (size_t)side->offsets[lane] * (size / sizeof(sn_entry_velocity)));
    return at;
}

SN_INLINE lane_velocity gather_motion(const lane_rows *at) {
    wf columns[6];
    gather6(at->of, columns);
    return (lane_velocity){vec_at(columns), vec_at(columns + 3)};
}

SN_INLINE void scatter_motion(const lane_rows *at, lane_velocity v) {
    scatter6(at->of, (const wf[6]){v.linear.x, v.linear.y, v.linear.z, v.angular.x, v.angular.y,
                                   v.angular.z});
}

/* The entries are velocities or travels, which are laid out alike. */
SN_INLINE lane_velocity gather_side(void *entries, const bundle_side *side) {
    if (side->fixed) return (lane_velocity){wv_zero(), wv_zero()};
    lane_rows at = rows_at(entries, sizeof(sn_entry_velocity), side);
    return gather_motion(&at);
}

SN_INLINE lane_velocity gather_velocity(const sn_sweep *sweep, const bundle_side *side) {
    return gather_side(sweep->velocities, side);
}

SN_INLINE void scatter_velocity(const sn_sweep *sweep, const bundle_side *side, lane_velocity v) {
    if (side->fixed) return;
    lane_rows at = ROWS_OF(sweep->velocities, side);
    if (!side->shared) {
        scatter_motion(&at, v);
        return;
    }
    float nowhere[8];
    divert_rows(&at, side->shared, nowhere);
    scatter_motion(&at, v);
}

/* For a change that does not depend on the velocity, which then need not be transposed. */
SN_INLINE void add_velocity(const sn_sweep *sweep, const bundle_side *side, lane_velocity v) {
    if (side->fixed) return;
    const wf columns[6] = {v.linear.x,  v.linear.y,  v.linear.z,
                           v.angular.x, v.angular.y, v.angular.z};
    lane_rows at = ROWS_OF(sweep->velocities, side);
    if (!side->shared) {
        add_to_rows6(at.of, columns);
        return;
    }
    float nowhere[8] = {0};
    divert_rows(&at, side->shared, nowhere);
    add_to_rows6(at.of, columns);
}

SN_INLINE lane_pose gather_pose(const sn_sweep *sweep, const bundle_side *side, wf *inverse_mass) {
    lane_rows at = ROWS_OF(sweep->places, side);
    wf columns[8];
    gather8(at.of, 0, columns);
    if (inverse_mass) *inverse_mass = columns[3];
    return (lane_pose){vec_at(columns), quat_at(columns + 4)};
}

SN_INLINE ws gather_inverse_inertia(const sn_sweep *sweep, const bundle_side *side) {
    lane_rows at = ROWS_OF(sweep->places, side);
    wf columns[8];
    gather8(at.of, FLOAT_AT(sn_entry_place, inverse_inertia), columns);
    return (ws){vec_at(columns), vec_at(columns + 3)};
}

SN_INLINE lane_pose gather_place(const sn_sweep *sweep, const bundle_side *side,
                                 body_mobility *mobility) {
    mobility->angular = gather_inverse_inertia(sweep, side);
    return gather_pose(sweep, side, &mobility->linear);
}

typedef struct {
    const sn_constraint *first;
    uint32_t count;
} bundle_members;

SN_INLINE bundle_members members_of(const sn_bundled *list, uint32_t bundle) {
    const sn_bundle *at = &list->bundles[bundle];
    return (bundle_members){list->constraints + at->first, at[1].first - at->first};
}

/* Spare lanes repeat the first constraint, and write nothing. */
SN_INLINE const sn_constraint *constraint_in(bundle_members members, uint32_t lane) {
    return members.first + (lane < members.count ? lane : 0);
}

/* Only a tile with more than the world's substeps can be easing: see plan/easing.h. */
SN_INLINE bool may_ease(const sn_sweep *sweep) { return sweep->tick->level > 0 && sweep->easing; }

SN_INLINE void load_sides(bundle_members members, bundle_side sides[2]) {
    for (int side = 0; side < 2; side++) {
        uint32_t shared = ~(~0u << LANES) & ~0u << members.count, offsets = 0;
        EACH_LANE (lane) {
            uint32_t end = constraint_in(members, lane)->ends[side];
            uint32_t offset = (end & ~SN_SHARED_END) * (uint32_t)sizeof(sn_entry_velocity);
            sides[side].offsets[lane] = offset;
            offsets |= offset;
            shared |= end / SN_SHARED_END << lane;
        }
        sides[side].shared = (uint16_t)shared;
        sides[side].fixed = offsets == SN_FIXED_ENTRY;
    }
}

/* `bits` are the SN_LOCK_ bits of each side's bodies. */
SN_INLINE void set_side_locks(bundle_side sides[2], const wf bits[2]) {
    sides[0].locked = sides[1].locked = any(less(zero(), add(bits[0], bits[1])));
    for (int side = 0; side < 2 && sides[0].locked; side++) {
        wv free = free_axes_of(bits[side]).linear;
        for (uint32_t axis = 0; axis < 3; axis++)
            sides[side].held[axis] = (uint16_t)lane_bits(less(*wv_at(&free, axis), one()));
    }
}

/* Reads both sides' mobilities and locks. Call after load_sides, once the bodies have their places.
 */
SN_INLINE void load_mobilities(const sn_sweep *sweep, bundle_side sides[2],
                               body_mobility bodies[2]) {
    wf bits[2];
    EACH_SIDE (side) {
        lane_rows at = ROWS_OF(sweep->places, &sides[side]);
        wf columns[8];
        gather8(at.of, FLOAT_AT(sn_entry_place, inverse_inertia), columns);
        bodies[side].angular = (ws){vec_at(columns), vec_at(columns + 3)};
        bits[side] = columns[6];
        gather_pose(sweep, &sides[side], &bodies[side].linear);
    }
    set_side_locks(sides, bits);
}

SN_INLINE wv without_held(const bundle_side *side, wv v) {
    if (side->held[0]) v.x = pick(lanes_in(side->held[0]), zero(), v.x);
    if (side->held[1]) v.y = pick(lanes_in(side->held[1]), zero(), v.y);
    if (side->held[2]) v.z = pick(lanes_in(side->held[2]), zero(), v.z);
    return v;
}

/* For a bundle that is `locked`. */
static void find_pair_locks(const sn_sweep *sweep, const bundle_side sides[2],
                            const body_mobility bodies[2], const wv levers[2], pair_locks *pair) {
    wv free[2];
    wf inverse_moments[2];
    EACH_SIDE (side) {
        free[side] = without_held(&sides[side], wv_all(one()));
        lane_rows at = ROWS_OF(sweep->places, &sides[side]);
        wf columns[4];
        gather4(at.of, FLOAT_AT(sn_entry_place, inverse_moment) - 3, columns);
        inverse_moments[side] = columns[3];
    }
    *pair = locks_between(bodies, free, inverse_moments, levers);
}

/* Gives B the linear impulse and `on_b`, and A the opposites of the linear impulse and `on_a`. */
SN_INLINE void exchange(lane_velocity v[2], const bundle_side sides[2],
                        const body_mobility bodies[2], wv linear, wv on_a, wv on_b) {
    v[0].linear = wv_minus(v[0].linear, linear, bodies[0].linear);
    v[0].angular = wv_sub(v[0].angular, ws_apply(bodies[0].angular, on_a));
    v[1].linear = wv_plus(v[1].linear, linear, bodies[1].linear);
    v[1].angular = wv_add(v[1].angular, ws_apply(bodies[1].angular, on_b));
    if (!sides[0].locked) return;
    EACH_SIDE (side) v[side].linear = without_held(&sides[side], v[side].linear);
}

/* As exchange, straight to the entries. */
SN_INLINE void push_entries(const sn_sweep *sweep, const bundle_side sides[2],
                            const body_mobility bodies[2], wv linear, wv on_a, wv on_b) {
    EACH_SIDE (side) {
        if (sides[side].fixed) continue;
        lane_velocity change = {wv_scale(linear, side ? bodies[1].linear : neg(bodies[0].linear)),
                                ws_apply(bodies[side].angular, side ? on_b : wv_neg(on_a))};
        if (sides[0].locked) change.linear = without_held(&sides[side], change.linear);
        add_velocity(sweep, &sides[side], change);
    }
}

SN_INLINE wv relative_velocity(const lane_velocity v[2], const wv levers[2]) {
    return wv_sub(velocity_at(v[1], levers[1]), velocity_at(v[0], levers[0]));
}
