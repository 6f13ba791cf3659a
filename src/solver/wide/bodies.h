/* The wide kernels that integrate bodies. */
#pragma once

#include "solver/plan/ballast.h"
#include "solver/rows/body_io.h"
#include "solver/rows/levers.h"
#include "solver/rows/locks.h"
#include "solver/rows/tumbling.h"
#include "solver/wide/entries.h"

typedef struct {
    lane_pose pose;
    wv turned;
    wv moments, inverse_moments; /* one and zero for a kinematic body */
    wf inverse_mass;
    wv push, twist; /* from gravity and the applied loads in one substep: a velocity, an impulse */
    wf kept[2];     /* by linear and angular damping */
    bool uneven, twisted; /* whether any lane has an uneven inertia, or has a torque */
    bool locked;          /* or an axis lock */
    twist_rule twisting;  /* only if some lane is uneven or has a torque */
    wf axial_twist;       /* see follow_length; only if some lane has a torque */
    turn_tracker tracker; /* only if some lane is uneven, and the tile has contacts */
    body_locks locks;     /* only if some lane is locked */
} wide_bodies;

SN_INLINE wide_bodies *bodies_at(const sn_sweep *sweep, uint32_t bundle) {
    return (wide_bodies *)sweep->body_lines + bundle;
}

SN_INLINE uint32_t own_entry(uint32_t bundle, uint32_t lane) {
    return SN_FIXED_ENTRY + 1 + bundle * LANES + lane;
}

/* A bit for each lane from `entry` on. */
SN_INLINE unsigned lanes_from(uint32_t bundle, uint32_t entry) {
    uint32_t first = own_entry(bundle, 0);
    return entry <= first ? ~0u : entry - first < LANES ? ~0u << (entry - first) : 0;
}

#define OWN_ROWS(array, bundle) rows_from((array) + own_entry(bundle, 0), sizeof *(array))

SN_INLINE lane_rows rows_from(void *first, size_t size) {
    lane_rows at;
    EACH_ROW (lane) at.of[lane] = (float *)((char *)first + lane * size);
    return at;
}

SN_INLINE lane_velocity own_velocity(const sn_sweep *sweep, uint32_t bundle) {
    lane_rows at = OWN_ROWS(sweep->velocities, bundle);
    return gather_motion(&at);
}

SN_INLINE uint32_t slot_in(const sn_sweep *sweep, uint32_t bundle, uint32_t lane) {
    return sweep->slots[own_entry(bundle, lane)];
}

SN_INLINE void prefetch_bodies(const sn_sweep *sweep, uint32_t bundle) {
    if (bundle >= sweep->counts[SN_BODIES]) return;
    EACH_LANE (lane)
        sn_prefetch_all(&sweep->model->bodies.data[slot_in(sweep, bundle, lane)],
                        offsetof(sn_body_data, rest_time));
}

SN_INLINE void publish_travel(const sn_sweep *sweep, uint32_t bundle, const wide_bodies *bodies,
                              wmat axes, bool first) {
    wf staleness = zero(), girth = zero();
    wq swing = {wv_zero(), one()};
    wv moved = bodies->pose.moved, turned = bodies->turned, unswung = turned;
    if (bodies->uneven) {
        const turn_tracker *tracker = &bodies->tracker;
        wv spindle = wmat_apply(axes, tracker->spindle);
        staleness = staleness_of(tracker, spindle);
        swing = swing_between(tracker->first_spindle, spindle);
        unswung = unswung_turn(tracker, turned);
        girth = only(less(zero(), wv_sum(tracker->spindle)), tracker->girth);
    }
    lane_rows at = OWN_ROWS(sweep->travels, bundle);
    scatter8(at.of, 0,
             (const wf[8]){moved.x, moved.y, moved.z, staleness, turned.x, turned.y, turned.z,
                           turned.z});
    if (first) return;
    at = OWN_ROWS(sweep->swings, bundle);
    scatter8(at.of, 0,
             (const wf[8]){swing.v.x, swing.v.y, swing.v.z, swing.w, unswung.x, unswung.y,
                           unswung.z, girth});
}

SN_INLINE void publish_place(const sn_sweep *sweep, uint32_t bundle, const wide_bodies *bodies,
                             bool first) {
    /* An even inertia is the same in all axes, and rounding must not say otherwise. */
    ws inverse_inertia = ws_diagonal(bodies->inverse_moments);
    wmat axes = wmat_zero();
    if (bodies->uneven) {
        wv inverse = bodies->inverse_moments;
        wf least = minimum(inverse.x, minimum(inverse.y, inverse.z));
        axes = wq_matrix(bodies->pose.q);
        inverse_inertia =
            ws_add_identity(ws_from_axes(axes, wv_sub(inverse, wv_all(least))), least);
    }
    wf locks = zero(), inverse_moment = zero();
    if (bodies->locked && (first || bodies->uneven)) {
        inverse_inertia =
            locked_inverse_inertia(&bodies->locks, axes, bodies->moments, inverse_inertia);
        locks = bodies->locks.bits;
        inverse_moment = bodies->locks.inverse_moment;
    }
    lane_rows at = OWN_ROWS(sweep->places, bundle);
    wv moved = bodies->pose.moved, own = inverse_inertia.diagonal, off = inverse_inertia.off;
    wq q = bodies->pose.q;
    scatter8(
        at.of, 0,
        (const wf[8]){moved.x, moved.y, moved.z, bodies->inverse_mass, q.v.x, q.v.y, q.v.z, q.w});
    if (first || bodies->uneven)
        scatter8(at.of, FLOAT_AT(sn_entry_place, inverse_inertia),
                 (const wf[8]){own.x, own.y, own.z, off.x, off.y, off.z, locks, inverse_moment});
    if (sweep->counts[SN_CONTACTS]) publish_travel(sweep, bundle, bodies, axes, first);
}

/* The `lanes` get their ballast, which has no weight. */
static void add_ballast(const sn_sweep *sweep, uint32_t bundle, unsigned lanes,
                        body_inputs *inputs) {
    wf rates[2] = {zero(), zero()};
    EACH_LANE (lane) {
        if (!(lanes >> lane & 1)) continue;
        sn_ballast ballast = sn_ballast_of(sweep->model, slot_in(sweep, bundle, lane));
        put(&rates[SN_LINEAR], lane, ballast.linear);
        put(&rates[SN_ANGULAR], lane, ballast.angular);
    }
    wf mass = maximum(inputs->mass, times(rates[SN_LINEAR], sweep->tick->h));
    inputs->gravity_scale = mul(inputs->gravity_scale, quot(inputs->mass, mass));
    inputs->mass = mass;
    inputs->moments = wv_max(inputs->moments, wv_all(times(rates[SN_ANGULAR], sweep->tick->h)));
}

static void load_bodies(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sn_vec3 gravity = sweep->model->settings.gravity;
    wf h = splat(sweep->tick->h);
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        wide_bodies *bodies = bodies_at(sweep, bundle);
        prefetch_bodies(sweep, bundle + 1);
        lane_rows records, velocities = OWN_ROWS(sweep->velocities, bundle);
        unsigned tethered = 0;
        EACH_LANE (lane) {
            uint32_t slot = slot_in(sweep, bundle, lane);
            sn_body_data *body = &sweep->model->bodies.data[slot];
            tethered |= (unsigned)sn_bits_has(&sweep->plan->tethered, slot) << lane;
            sweep->centers[own_entry(bundle, lane)] = body->center;
            records.of[lane] = (float *)body;
        }
        body_inputs inputs;
        lane_velocity v;
        load_body_states(&records, &bodies->pose.q, &v, &inputs);
        scatter_motion(&velocities, v);
        if (tethered) {
            /* A copy, so that other bundles' inputs can stay in registers. */
            body_inputs weighted = inputs;
            add_ballast(sweep, bundle, tethered, &weighted);
            inputs = weighted;
        }
        unsigned kinematic =
            ~lanes_from(bundle, sweep->first_dynamic) | lanes_from(bundle, sweep->first_copy);
        wm dynamic = but_not(all_lanes(), lanes_in(kinematic & ~(~0u << LANES)));
        wv moments = bodies->moments = wv_pick(dynamic, inputs.moments, wv_all(one()));
        bodies->inverse_moments = wv_only(dynamic, wv_inverse(moments));
        bodies->inverse_mass = only(dynamic, inverse(inputs.mass));
        bodies->push = wv_only(dynamic, wv_scale(acceleration_of(&inputs, gravity), h));
        bodies->twist = wv_scale(inputs.torque, h);
        for (int i = 0; i < 2; i++)
            bodies->kept[i] = kept_by_damping(only(dynamic, inputs.damping[i]), h);
        bodies->uneven = any(less(zero(), wv_largest(wv_sub(moments, wv_all(moments.x)))));
        bodies->twisted = any(less(zero(), wv_largest(inputs.torque)));
        bodies->pose.moved = bodies->turned = wv_zero();
        bodies->locked = load_locks(&bodies->locks, &records, moments);
        if (bodies->locked) bodies->push = wv_mul(bodies->push, bodies->locks.free.linear);
        if (bodies->uneven || bodies->twisted)
            bodies->twisting =
                twist_rule_of(bodies->locked ? twisting_moments(&bodies->locks, moments) : moments,
                              sweep->tick->h);
        if (bodies->twisted)
            bodies->axial_twist =
                dot(length_axis(&bodies->twisting, wq_matrix(bodies->pose.q)), bodies->twist);
        if (bodies->uneven && sweep->counts[SN_CONTACTS])
            bodies->tracker =
                start_tracking(moments, bodies->inverse_mass, wq_matrix(bodies->pose.q));
        publish_place(sweep, bundle, bodies, true);
    }
}

/* The change of spin in a substep for a body with a spin lock. The lock bears its part of the
 * torque and of the gyroscopic impulse, which does no work. `gyroscopic` is a free body's change.
 */
SN_INLINE wv locked_spin_change(const wide_bodies *bodies, wmat axes, wv spin, wv gyroscopic) {
    const body_locks *locks = &bodies->locks;
    wm precesses =
        but_not(both(has_spin_lock(locks), is_nonzero(gyroscopic)), has_fixed_axis(locks));
    if (!bodies->twisted && !any(precesses)) return wv_zero();
    wldl inertia = factor_locked_inertia(locks, axes, bodies->moments);
    wv turned = locked_precession(inertia, axes, bodies->moments, spin, gyroscopic);
    return wv_add(wv_only(precesses, wv_sub(turned, spin)), wldl_solve(inertia, bodies->twist));
}

static void push_bodies(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        wide_bodies *bodies = bodies_at(sweep, bundle);
        lane_velocity v = own_velocity(sweep, bundle);
        v.linear = wv_plus(bodies->push, v.linear, bodies->kept[0]);
        v.angular = wv_scale(v.angular, bodies->kept[1]);
        if (bodies->uneven || bodies->twisted) {
            wmat axes = wq_matrix(bodies->pose.q);
            wv change = precession(&bodies->twisting, wmat_project(axes, v.angular),
                                   bodies->moments, bodies->inverse_moments, sweep->tick->h);
            const wv gyroscopic = change, spin = v.angular;
            if (bodies->twisted) {
                bodies->twist =
                    follow_length(&bodies->twisting, axes, bodies->twist, bodies->axial_twist);
                change = wv_add(change,
                                wv_mul(wmat_project(axes, bodies->twist), bodies->inverse_moments));
            }
            change = wmat_apply(axes, change);
            if (bodies->locked)
                change = wv_pick(has_spin_lock(&bodies->locks),
                                 locked_spin_change(bodies, axes, spin, gyroscopic), change);
            v.angular = wv_add(v.angular, change);
        }
        lane_rows at = OWN_ROWS(sweep->velocities, bundle);
        scatter_motion(&at, v);
    }
}

static void move_bodies(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    wf h = splat(sweep->tick->h);
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        wide_bodies *bodies = bodies_at(sweep, bundle);
        lane_velocity v = own_velocity(sweep, bundle);
        bodies->turned = wv_plus(bodies->turned, v.angular, h);
        if (bodies->uneven && sweep->counts[SN_CONTACTS])
            track_twist(&bodies->tracker, bodies->pose.q, v.angular, h);
        wq from = bodies->pose.q;
        bodies->pose = bodies->uneven
                           ? pose_after_twisting(&bodies->twisting, bodies->pose, v, sweep->tick->h)
                           : pose_after(bodies->pose, v, h);
        if (bodies->uneven && carry_twist(&bodies->twisting, &v.angular, from, bodies->pose.q,
                                          bodies->moments, sweep->tick->h)) {
            lane_rows at = OWN_ROWS(sweep->velocities, bundle);
            scatter_motion(&at, v);
        }
        publish_place(sweep, bundle, bodies, false);
    }
}

static void store_bodies(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        prefetch_bodies(sweep, bundle + 1);
        sn_body_data *bodies[LANES];
        EACH_LANE (lane) bodies[lane] = &sweep->model->bodies.data[slot_in(sweep, bundle, lane)];
        unsigned skipped =
            ~lanes_from(bundle, sweep->first_stored) | lanes_from(bundle, sweep->first_copy);
        store_states(bodies, skipped, bodies_at(sweep, bundle)->pose, own_velocity(sweep, bundle));
    }
}
