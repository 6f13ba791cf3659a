/* The wide kernels that integrate bodies. */
#pragma once

#include "solver/wide/entries.h"

typedef struct {
    lane_pose pose;
    wv turned;
    wv moments, inverse_moments; /* one and zero for a kinematic body */
    wf inverse_mass;
    wv push, twist; /* from gravity and the applied loads in one substep: a velocity, an impulse */
    wf kept[2];     /* by linear and angular damping */
    bool uneven, twisted; /* whether any lane needs the gyroscopic term, or has a torque */
} wide_bodies;

SN_INLINE wide_bodies *bodies_at(const sn_sweep *sweep, uint32_t bundle) {
    return (wide_bodies *)sweep->body_memory.data + bundle;
}

SN_INLINE bundle_side own_entries(uint32_t bundle) {
    bundle_side side = {.shared = 0, .fixed = false};
    EACH_LANE(lane) side.entries[lane] = bundle * LANES + lane;
    return side;
}

SN_INLINE uint32_t slot_in(const sn_sweep *sweep, uint32_t bundle, uint32_t lane) {
    uint32_t entry = bundle * LANES + lane;
    return sweep->plan->entries.data[entry < sweep->plan->entries.count ? entry : bundle * LANES];
}

SN_INLINE void prefetch_bodies(const sn_sweep *sweep, uint32_t bundle, uint32_t end) {
    if (bundle < end) EACH_LANE(lane)
    sn_prefetch_all(&sweep->model->bodies.data[slot_in(sweep, bundle, lane)],
                    offsetof(sn_body_data, reach));
}

SN_INLINE void publish_place(const sn_sweep *sweep, const bundle_side *side,
                             const wide_bodies *bodies, bool first) {
    /* An even inertia is the same in all axes, and rounding must not say otherwise. */
    ws inverse_inertia = ws_diagonal(bodies->inverse_moments);
    if (bodies->uneven) {
        wv inverse = bodies->inverse_moments;
        wmat axes = wq_matrix(bodies->pose.q);
        wf least = minimum(inverse.x, minimum(inverse.y, inverse.z));
        inverse_inertia =
            ws_add_identity(ws_from_axes(axes, wv_sub(inverse, wv_all(least))), least);
    }
    entry_rows at = ROWS_OF(sweep->places, side);
    scatter_vector(&at, 0, bodies->pose.moved, bodies->inverse_mass);
    scatter_vector(&at, 4, bodies->pose.q.v, bodies->pose.q.w);
    if (first || bodies->uneven) {
        scatter_vector(&at, 8, inverse_inertia.diagonal, inverse_inertia.off.x);
        scatter_vector(&at, 12, vec(inverse_inertia.off.y, inverse_inertia.off.z, zero()), zero());
    }
    if (!sweep->contacts.bundles.count) return;
    at = ROWS_OF(sweep->turns, side);
    scatter_vector(&at, 0, bodies->turned, zero());
}

static void load_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_sweep *sweep = context;
    sn_vec3 gravity = sweep->model->settings.gravity;
    wf h = splat(sweep->tick->h);
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        wide_bodies *bodies = bodies_at(sweep, bundle);
        prefetch_bodies(sweep, bundle + 1, end);
        body_inputs inputs;
        wf is_dynamic;
        EACH_LANE(lane) {
            uint32_t entry = bundle * LANES + lane;
            const sn_body_data *body = &sweep->model->bodies.data[slot_in(sweep, bundle, lane)];
            sweep->centers.data[entry] = body->center;
            sweep->velocities.data[entry] = (sn_entry_velocity){body->velocity, 0, body->spin, 0};
            wq_put(&bodies->pose.q, lane, body->orientation);
            put_body_inputs(&inputs, lane, body);
            put(&is_dynamic, lane, entry < sweep->plan->dynamic_entries);
        }
        wm dynamic = less(zero(), is_dynamic);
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
        bundle_side side = own_entries(bundle);
        publish_place(sweep, &side, bodies, true);
    }
}

static void push_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_sweep *sweep = context;
    wf h = splat(sweep->tick->h);
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        const wide_bodies *bodies = bodies_at(sweep, bundle);
        bundle_side side = own_entries(bundle);
        lane_velocity v = gather_velocity(sweep, &side);
        v.linear = wv_plus(bodies->push, v.linear, bodies->kept[0]);
        v.angular = wv_scale(v.angular, bodies->kept[1]);
        if (bodies->uneven || bodies->twisted) {
            wmat axes = wq_matrix(bodies->pose.q);
            wv change = gyroscopic_change(wmat_project(axes, v.angular), bodies->moments,
                                          bodies->inverse_moments, h);
            if (bodies->twisted)
                change = wv_add(change,
                                wv_mul(wmat_project(axes, bodies->twist), bodies->inverse_moments));
            v.angular = wv_add(v.angular, wmat_apply(axes, change));
        }

        scatter_velocity(sweep, &side, v);
    }
}

static void move_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_sweep *sweep = context;
    wf h = splat(sweep->tick->h);
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        wide_bodies *bodies = bodies_at(sweep, bundle);
        bundle_side side = own_entries(bundle);
        lane_velocity v = gather_velocity(sweep, &side);
        bodies->pose = pose_after(bodies->pose, v, h);
        bodies->turned = wv_plus(bodies->turned, v.angular, h);
        publish_place(sweep, &side, bodies, false);
    }
}

static void store_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_sweep *sweep = context;
    for (uint32_t bundle = begin; bundle < end; bundle++) {
        bundle_side side = own_entries(bundle);
        prefetch_bodies(sweep, bundle + 1, end);
        sn_body_data *bodies[LANES];
        unsigned skipped = 0;
        EACH_LANE(lane) {
            uint32_t slot = slot_in(sweep, bundle, lane);
            bodies[lane] = &sweep->model->bodies.data[slot];
            skipped |= (unsigned)(side.entries[lane] >= sweep->plan->entries.count ||
                                  sweep->block_of[slot] != SN_NONE)
                       << lane;
        }
        store_states(bodies, skipped, bodies_at(sweep, bundle)->pose,
                     gather_velocity(sweep, &side));
    }
}
