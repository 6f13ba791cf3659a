/* Joint rows from the model, and their results back to it.
 *
 * Between steps the impulses in the lanes are forces, with the very bits that the model holds, so
 * lanes that were kept and lanes that were loaded afresh go on alike. */
#pragma once

#include "solver/rows/joint_rows.h"
#include "solver/tally.h"

SN_INLINE double bounded(double x) {
    return x > HUGE_VALUE ? HUGE_VALUE : x < -HUGE_VALUE ? -HUGE_VALUE : x;
}

SN_INLINE float *load_of_group(sn_model *model, sn_joint_data *joint, sn_group_layout group) {
    return group.type >= SN_GROUP_LIMIT
               ? joint->load + group.first
               : model->drives.data[joint->drives[group.drive]].load[group.type];
}

static inline void load_group(sn_model *model, sn_joint_data *const joints[LANES],
                              sn_group_layout layout, row_group *group) {
    group->impulse = group->target = group->velocity = group->bias = wv_zero();
    EACH_LANE(lane) {
        sn_joint_data *joint = joints[lane];
        const float *load = load_of_group(model, joint, layout);
        for (uint32_t row = 0; row < 3; row++) {
            if (!(layout.rows >> row & 1)) continue;
            put(wv_at(&group->impulse, row), lane, load[row]);
            if (layout.type == SN_GROUP_LOCK)
                put(wv_at(&group->target, row), lane, joint->ranges[layout.first + row].lower);
        }
        if (layout.type != SN_GROUP_LIMIT) continue;
        sn_range range =
            layout.first == SN_ELLIPSE ? (sn_range){-INFINITY, 0} : joint->ranges[layout.first];
        if (layout.first == SN_LENGTH && range.lower <= 0) range.lower = -INFINITY;
        put(&group->target.x, lane, sn_max(range.lower, -1e9f));
        put(&group->target.y, lane, sn_min(range.upper, 1e9f));
    }
}

/* Loads what only changes with the plan. */
static inline void load_joint(const joint_rows *joint, sn_model *model,
                              sn_joint_data *const joints[LANES]) {
    const sn_joint_layout *layout = joint->layout;
    const sn_joint_data *const *read = (const sn_joint_data *const *)joints;
    load_joint_ends(model, read, layout->point, &joint->core->ends,
                    layout->plain ? NULL : joint->detail->axes.frames);
    joint->core->impulse = joint->core->bias = wv_zero();
    if (layout->point) EACH_LANE(lane)
    wv_put(&joint->core->impulse, lane,
           v3(joints[lane]->load[0], joints[lane]->load[1], joints[lane]->load[2]));
    if (layout->ellipse) load_joint_ellipse(read, &joint->detail->axes);
    for (uint32_t g = 0; g < layout->group_count; g++)
        load_group(model, joints, layout->groups[g], &joint->groups[g]);
}

static inline void put_spring(row_group *group, uint32_t lane, const sn_drive *def,
                              const sn_tick *tick, bool angular) {
    sn_implicit spring = {0, 0};
    double fixed_give = 0, max_speed = HUGE_VALUE;
    if (def->spring_mode == SN_SPRING_STIFFNESS) {
        double drag = bounded(def->damping) + tick->h * bounded(def->stiffness);
        spring.rate = bounded(def->stiffness) / drag;
        fixed_give = bounded(1 / (tick->h * drag));
    } else if (def->spring.hertz > 0) {
        spring = sn_soften(tick, def->spring);
    } else {
        /* Rigid, and slow enough on the way back that its cap can stop it again. */
        spring.rate = tick->direct.limit_rate;
        max_speed = angular ? 4 * tick->direct.speed : tick->direct.speed;
    }
    put(&group->rate, lane, spring.rate);
    put(&group->give, lane, spring.give);
    put(&group->fixed_give, lane, fixed_give);
    put(&group->max_speed, lane, max_speed);
}

static inline void refresh_drive(const sn_model *model, sn_joint_data *const joints[LANES],
                                 const sn_joint_layout *joint, sn_group_layout layout,
                                 const sn_tick *tick, row_group *group) {
    bool motor = layout.type == SN_GROUP_MOTOR;
    EACH_LANE(lane) {
        const sn_drive_data *drive = group->drives[lane] =
            &model->drives.data[joints[lane]->drives[layout.drive]];
        const sn_drive *def = &drive->def;
        double cap = bounded((motor ? def->motor_cap : def->spring_cap) * tick->h);
        bool only_pulls = layout.drive == SN_RADIAL && joints[lane]->ranges[SN_LENGTH].lower == 0;
        put(&group->cap, lane, cap);
        put(&group->may_push, lane, !only_pulls);
        wv_put(&group->target, lane, def->target);
        if (motor) {
            wv_put(&group->velocity, lane, def->velocity);
            put(&group->rate, lane,
                def->servo_gain < tick->inverse_h ? def->servo_gain : tick->inverse_h);
            put(&group->max_speed, lane, bounded(def->servo_speed));
        } else {
            put_spring(group, lane, def, tick, layout.angular);
        }
    }
    group->full_cap = group->cap;
    group->push_cap = mul(group->cap, group->may_push);
    group->target = only_rows(group->target, layout.rows);
    group->velocity = only_rows(group->velocity, layout.rows);
    group->total = wv_zero();
    if (layout.spins && (!motor || joint->servo))
        group->target_rotation = wq_mul(wq_from_rotation(only_rows(group->target, 6)),
                                        wq_from_rotation(only_rows(group->target, 1)));
}

static inline void put_softness(sn_joint_data *const joints[LANES], bool angular,
                                const sn_tick *tick, wf *rate, wf *give) {
    EACH_LANE(lane) {
        sn_implicit spring = sn_soften(tick, joints[lane]->softness[angular]);
        put(rate, lane, spring.rate);
        put(give, lane, spring.give);
    }
}

/* Loads what may change from step to step, but for the offset between the centres. */
SN_INLINE void begin_joint(const joint_rows *joint, const sn_model *model,
                           sn_joint_data *const joints[LANES], const sn_tick *tick) {
    const sn_joint_layout *layout = joint->layout;
    joint->core->impulse = wv_scale(joint->core->impulse, splat(tick->h));
    joint->core->force_total = wv_zero();
    if (layout->plain) return;
    joint->detail->torque_total = wv_zero();
    if (layout->angles)
        load_joint_twist((const sn_joint_data *const *)joints, layout->counts_turns,
                         &joint->detail->axes);
    if (layout->soft_point)
        put_softness(joints, false, tick, &joint->detail->point_rate, &joint->detail->point_give);
    for (uint32_t g = 0; g < layout->group_count; g++) {
        row_group *group = &joint->groups[g];
        group->impulse = wv_scale(group->impulse, splat(tick->h));
        if (layout->groups[g].type < SN_GROUP_LIMIT) {
            refresh_drive(model, joints, layout, layout->groups[g], tick, group);
        } else if (layout->groups[g].soft) {
            put_softness(joints, layout->groups[g].angular, tick, &group->rate, &group->give);
            group->fixed_give = zero();
        }
    }
}

/* A motor with a curve is at its cap when `cap` says so: the solvers leave the curve's value there.
 */
static inline void store_drive(sn_model *model, sn_joint_data *const joints[LANES], uint32_t count,
                               sn_group_layout layout, const row_group *group,
                               const sn_tick *tick) {
    wf cap = pick(less(zero(), group->impulse.x), group->push_cap, group->cap);
    unsigned capped =
        lane_bits(both(less(times(cap, 0.999), length(group->impulse)), less(zero(), cap)));
    wv mean = sane_loads(wv_scale(group->total, splat(tick->inverse_h / tick->count)));
    for (uint32_t lane = 0; lane < count; lane++) {
        sn_drive_data *drive = &model->drives.data[joints[lane]->drives[layout.drive]];
        for (uint32_t row = 0; row < 3; row++)
            drive->mean[layout.type][row] = result(wv_at(&mean, row), lane);
        drive->capped = (drive->capped & ~(1u << layout.type)) | (capped >> lane & 1u)
                                                                     << layout.type;
    }
}

static inline void store_groups(const joint_rows *joint, sn_model *model,
                                sn_joint_data *const joints[LANES], uint32_t count,
                                const sn_tick *tick) {
    for (uint32_t g = 0; g < joint->layout->group_count; g++) {
        sn_group_layout layout = joint->layout->groups[g];
        row_group *group = &joint->groups[g];
        if (layout.type < SN_GROUP_LIMIT) store_drive(model, joints, count, layout, group, tick);
        group->impulse = sane_loads(wv_scale(group->impulse, splat(tick->inverse_h)));
        for (uint32_t lane = 0; lane < count; lane++) {
            float *load = load_of_group(model, joints[lane], layout);
            for (uint32_t row = 0; row < 3; row++)
                if (layout.rows >> row & 1) load[row] = result(wv_at(&group->impulse, row), lane);
        }
    }
}

SN_INLINE void report(sn_vec3 *kept, sn_vec3 now, float freshness) {
    if (freshness < 1) now = v3_add_scaled(*kept, v3_sub(now, *kept), freshness);
    *kept = now;
}

/* Stores the first `count` lanes. `plain_error` is the gap of a plain joint. */
SN_INLINE void store_joint(const joint_rows *joint, sn_model *model,
                           sn_joint_data *const joints[LANES], uint32_t count, wf plain_error,
                           const sn_tick *tick, sn_tally *tally) {
    const sn_joint_layout *layout = joint->layout;
    wf to_mean = splat(tick->inverse_h / tick->count);
    wv force = sane_loads(wv_scale(joint->core->force_total, to_mean));
    wv load = joint->core->impulse =
        sane_loads(wv_scale(joint->core->impulse, splat(tick->inverse_h)));
    wf linear_error = layout->plain ? plain_error : joint->detail->errors[SN_LINEAR];
    for (uint32_t lane = 0; lane < count; lane++) {
        sn_joint_data *data = joints[lane];
        report(&data->force, wv_result(&force, lane), tick->freshness);
        if (layout->point)
            for (uint32_t row = 0; row < 3; row++)
                data->load[row] = result(wv_at(&load, row), lane);
        tally->linear_error = sn_max(result(&linear_error, lane), tally->linear_error);
    }
    if (layout->plain) return;

    wv torque = sane_loads(wv_scale(joint->detail->torque_total, to_mean));
    for (uint32_t lane = 0; lane < count; lane++) {
        sn_joint_data *data = joints[lane];
        report(&data->torque, wv_result(&torque, lane), tick->freshness);
        tally->angular_error =
            sn_max(result(&joint->detail->errors[SN_ANGULAR], lane), tally->angular_error);
        double twist = layout->counts_turns
                           ? whole_turns_of(data) + result(&joint->detail->axes.twist, lane)
                           : data->twist;
        if (fabs(twist) < HUGE_VALUE) data->twist = twist;
    }
    store_groups(joint, model, joints, count, tick);
}
