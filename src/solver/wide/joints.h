/* The wide kernels for joints. */
#pragma once

#include "solver/wide/loose_joints.h"

/* In m. A joint with rows besides its point stiffens from this gap on, and not from LOOSE_GAP. Its
 * point's compliance goes with a mobility that is mostly its bodies' freedom to turn, so where
 * those rows stop the turning it gives some three times as far as its bodies' masses would. */
#define STRAINED_GAP 0.003

/* That gap and LOOSE_ANGLE shrink with an island's substep, as the errors that blows and overlaps
 * make do, but to no less than this share. A joint that is well within the default tolerance then
 * never pays for the pass. */
#define LEAST_STRAINED_SHARE (1.0 / 6)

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
        sn_fetch(&sweep->model->joints.data[members.first[i].slot], bytes);
}

/* Call once the joints themselves have come. */
SN_INLINE void prefetch_drives(const sn_sweep *sweep, uint32_t bundle) {
    if (bundle >= sweep->counts[SN_JOINTS]) return;
    const sn_model *model = sweep->model;
    bundle_members members = members_of(&sweep->joints, bundle);
    SN_PREFETCH(&sweep->plan->kinds.data[members.first->slot]);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t drive = model->joints.data[members.first[i].slot].drives[SN_ANGULAR];
        if (drive != SN_NONE) sn_fetch(&model->drives.data[drive], offsetof(sn_drive_data, curve));
    }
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

static void accept_locked_gaps(const sn_sweep *sweep, wide_joints *joints,
                               sn_joint_data *const data[LANES]) {
    if (!joints->plain && !detail_of(joints)->layout.point) return;
    lane_pose a = gather_pose(sweep, &joints->sides[0], NULL),
              b = gather_pose(sweep, &joints->sides[1], NULL);
    accept_locked_gap(sweep->model, data, &a, &b, &joints->core.ends);
}

/* Loads what only changes with the plan. */
static void fill_bundle(const sn_sweep *sweep, wide_joints *joints, bundle_members bundle,
                        sn_joint_data *const data[LANES]) {
    sn_joint_kind kind = sweep->plan->kinds.data[bundle.first->slot];
    joints->plain = sn_kind_is_plain(kind);
    joints->colour = (uint8_t)bundle.first->colour;
    joints->even = sn_joint_is_even(bundle.first);
    load_sides(bundle, joints->sides);
    body_mobility bodies[2];
    load_mobilities(sweep, joints->sides, bodies);
    for (int side = 0; side < 2 && joints->even; side++)
        joints->even_bodies[side] =
            (even_body){bodies[side].linear, bodies[side].angular.diagonal.x};
    if (!joints->plain) sn_joint_lay_out(kind, &detail_of(joints)->layout);
    joint_rows rows = joints->plain ? plain_rows_of(joints) : rows_of(joints);
    load_joint(&rows, sweep->model, data);
}

/* For the first pass in a while over bundles that may have left the cache. */
SN_INLINE void prefetch_lanes(const sn_sweep *sweep, uint32_t bundle) {
    if (!sweep->kept || bundle >= sweep->counts[SN_JOINTS]) return;
    sn_prefetch_all(joints_at(sweep, bundle), EVEN_BYTES);
}

/* Goes by the entries, since a kept joint's own record is not in the cache. */
SN_INLINE void load_eases(const sn_sweep *sweep, wide_joints *joints) {
    joints->eased = false;
    if (!may_ease(sweep)) return;
    EACH_LANE (lane) {
        uint32_t bodies[2];
        EACH_SIDE (side) {
            uint32_t entry = entry_in(&joints->sides[side], lane);
            bodies[side] = entry == SN_FIXED_ENTRY ? SN_NONE : sweep->slots[entry];
        }
        put(&joints->ease, lane, sn_ease_between(sweep->survey, sweep->model, bodies));
    }
    joints->eased = any(less(joints->ease, one()));
}

/* A leak costs a steady error. Only a posed mechanism's level makes up for that, so only its servos
 * leak. That error is eased from level to level as a lock's is. */
SN_INLINE void load_leaks(const sn_sweep *sweep, wide_joints *joints,
                          sn_joint_data *const data[LANES]) {
    joint_rows rows = rows_of(joints);
    wf *leak = &detail_of(joints)->servo_leak, gains = *leak = zero();
    for (uint32_t g = 0; g < rows.layout->group_count; g++)
        if (rows.layout->groups[g].type == SN_GROUP_MOTOR) gains = add(gains, rows.groups[g].rate);
    if (!any(less(zero(), gains))) return;
    EACH_LANE (lane) {
        const uint32_t *ends = data[lane]->bodies;
        uint32_t body = ends[!sn_is_moved_by_forces(sweep->model, ends[0])];
        uint32_t node = sweep->survey->members.data[body].node;
        if (sweep->plan->mechanisms.data[node].posed)
            put(leak, lane, SN_SERVO_GIVE * sweep->tick->h / sweep->survey->nodes.data[node].ease);
    }
}

static void load_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        sn_joint_data *data[LANES];
        bundle_members bundle = joints_in(sweep, i, data);
        prefetch_lanes(sweep, i + 2);
        if (!sweep->kept) {
            prefetch_joints(sweep, i + 2, offsetof(sn_joint_data, break_force));
            prefetch_drives(sweep, i + 1);
            fill_bundle(sweep, joints, bundle, data);
        }
        load_offsets(sweep, joints, data);
        if (joints->sides[0].locked) accept_locked_gaps(sweep, joints, data);
        load_eases(sweep, joints);
        if (joints->plain) {
            joint_rows rows = plain_rows_of(joints);
            begin_joint(&rows, sweep->model, data, sweep->tick);
            ws mobility = place_plain(sweep, joints);
            factor_plain(sweep, joints, &mobility);
            continue;
        }
        joint_rows rows = rows_of(joints);
        begin_joint(&rows, sweep->model, data, sweep->tick);
        load_leaks(sweep, joints, data);
        lane_velocity v[2] = {gather_velocity(sweep, &joints->sides[0]),
                              gather_velocity(sweep, &joints->sides[1])};
        build_joints(sweep, joints, v, 0);
        factor_joints(sweep, &joints, 1);
    }
}

static void warm_start_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        if (any(joints->loose)) {
            limit_strain(sweep, joints);
            curb_torn_joints(sweep, joints);
        }
        if (joints->plain) {
            push_joint(sweep, joints, joints->core.impulse, NULL);
        } else {
            joint_rows rows = rows_of(joints);
            lane_velocity impulse = joint_impulse(&rows);
            push_joint(sweep, joints, impulse.linear, &impulse.angular);
        }
    }
}

SN_INLINE bool is_beside(const wide_joints *joints, uint32_t colour) {
    return joints->colour == colour && colour < SN_COLOURS;
}

/* Solves what is waiting, unless this bundle can be solved beside it. */
SN_INLINE void make_way(const sn_sweep *sweep, joint_batch *batch, uint32_t bundle, bool relax) {
    if (!batch->count) return;
    if (batch->count == BATCH_BUNDLES || !is_beside(joints_at(sweep, bundle), batch->colour))
        solve_batch(sweep, batch, relax);
}

SN_INLINE const joint_solve *add_to_batch(const sn_sweep *sweep, joint_batch *batch,
                                          uint32_t bundle, const firmness *firm) {
    joint_solve *at = &batch->solves[batch->count++];
    at->joints = joints_at(sweep, bundle);
    batch->colour = at->joints->colour;
    at->firm = *firm;
    EACH_SIDE (side) at->v[side] = gather_velocity(sweep, &at->joints->sides[side]);
    return at;
}

/* Solves the plain bundle `first`, and a few after it that can go beside it. Returns how many. */
SN_INLINE uint32_t sweep_plain(const sn_sweep *sweep, uint32_t first, uint32_t end, bool relax,
                               const firmness *firm) {
    wide_joints *bundles[BATCH_BUNDLES] = {joints_at(sweep, first)};
    uint32_t count = 1;
    for (; count < BATCH_BUNDLES && first + count < end; count++) {
        const wide_joints *next = bundles[count] = joints_at(sweep, first + count);
        if (!next->plain || !is_beside(next, bundles[0]->colour)) break;
    }
    if (relax) {
        ws mobilities[BATCH_BUNDLES];
        for (uint32_t i = 0; i < count; i++) mobilities[i] = place_plain(sweep, bundles[i]);
        for (uint32_t i = 0; i < count; i++) factor_plain(sweep, bundles[i], &mobilities[i]);
    }
    solve_plain(sweep, bundles, count, relax, firm);
    return count;
}

SN_INLINE void sweep_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end, bool relax) {
    wf scale = splat(sweep->tick->wide_scale);
    const firmness usual = {.scales = {scale, scale}};
    joint_batch batch;
    batch.count = 0;
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        make_way(sweep, &batch, i, relax);
        if (!joints->plain) {
            const joint_solve *added = add_to_batch(sweep, &batch, i, &usual);
            if (relax) build_joints(sweep, joints, added->v, sweep->tick->h);
            continue;
        }
        i += sweep_plain(sweep, i, end, relax, &usual) - 1;
    }
    solve_batch(sweep, &batch, relax);
}

static void solve_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_joints(sweep, begin, end, false);
}

/* A joint's errors, in units of those at which it starts to stiffen. Those follow its eased
 * stiffness, so that a change of level is no jerk. */
SN_INLINE void find_looseness(const sn_sweep *sweep, wide_joints *joints, wf looseness[2]) {
    if (joints->plain) {
        looseness[SN_LINEAR] = times(root(joints->squared_gap), 1 / LOOSE_GAP);
        looseness[SN_ANGULAR] = zero();
        return;
    }
    wf multiple = splat(sn_level_multiple(sweep->tick->level));
    if (joints->eased) multiple = mul(multiple, root(joints->ease));
    multiple = minimum(multiple, splat(1 / LEAST_STRAINED_SHARE));
    const wf *errors = detail_of(joints)->rows.errors;
    looseness[SN_LINEAR] = times(mul(errors[SN_LINEAR], multiple), 1 / STRAINED_GAP);
    looseness[SN_ANGULAR] = times(mul(errors[SN_ANGULAR], multiple), 1 / LOOSE_ANGLE);
}

/* A joint that is strained or loose is solved again after the contacts, and its compliance falls in
 * proportion to its error. So it gives with the root of a load that would otherwise tear it open.
 */
static void tighten_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    joint_batch batch;
    batch.count = 0;
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        if (joints->plain && !any(joints->loose)) continue;
        wf looseness[2];
        find_looseness(sweep, joints, looseness);
        wm chosen =
            joints->plain ? joints->loose : less(one(), maximum(looseness[0], looseness[1]));
        if (!any(chosen)) continue;
        firmness firm = {.some = true, .chosen = chosen};
        for (int part = 0; part < 2; part++)
            firm.scales[part] =
                sub(one(), quot(splat(1 - sweep->tick->wide_scale),
                                clamp(looseness[part], one(), splat(MOST_TIGHTENING))));
        make_way(sweep, &batch, i, false);
        if (!joints->plain) {
            add_to_batch(sweep, &batch, i, &firm);
            continue;
        }
        solve_plain(sweep, &joints, 1, false, &firm);
    }
    solve_batch(sweep, &batch, false);
}

/* Rebuilds the rows at the new poses, for this pass and for the next substep. */
static void relax_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_joints(sweep, begin, end, true);
}

/* Relaxes again the joints that are coming loose. On a heavy load each pass acts as a spring, and
 * a swing grows unless those add up to the joint's own stiffness: see tighten_contacts. A joint
 * that is fully tightened is as stiff as four passes. Its rows also turn fast, so the warm start no
 * longer fits. */
static void calm_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    joint_batch batch;
    batch.count = 0;
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        wm chosen = joints->plain ? joints->loose : less(zero(), detail_of(joints)->wholeness);
        if (!any(chosen)) continue;
        const firmness firm = {.scales = {one(), one()}, .some = true, .chosen = chosen};
        make_way(sweep, &batch, i, true);
        if (!joints->plain) {
            add_to_batch(sweep, &batch, i, &firm);
            continue;
        }
        solve_plain(sweep, &joints, 1, true, &firm);
    }
    solve_batch(sweep, &batch, true);
}

static void store_joints(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_joints *joints = joints_at(sweep, i);
        sn_joint_data *data[LANES];
        if (sweep->kept) prefetch_joints(sweep, i + 2, offsetof(sn_joint_data, torque));
        uint32_t count = joints_in(sweep, i, data).count;
        sn_tally *tally = &sweep->tallies[sweep->worker];
        if (joints->plain) {
            joint_rows rows = plain_rows_of(joints);
            store_joint(&rows, sweep->model, data, count, root(joints->squared_gap), sweep->tick,
                        tally);
        } else {
            joint_rows rows = rows_of(joints);
            store_joint(&rows, sweep->model, data, count, zero(), sweep->tick, tally);
        }
    }
}
