/* Reading and setting how bodies move: states, targets, forces and impulses. */
#include "api/check.h"
#include "api/edits.h"
#include "model/bodies.h"
#include "model/locks.h"
#include "model/wake.h"

static const sn_body_data *body_at(const sn_world *world, sn_body body) {
    return &world->model.bodies.data[(uint32_t)body.id];
}

sn_status sn_body_states(const sn_world *world, const sn_body *bodies, size_t count,
                         sn_body_state *out) {
    sn_call call;
    if (SN_READING(&call, world) && sn_check_array(&call, "out", out, count) &&
        sn_check_handles(&call, "bodies", &world->model.bodies.slots, bodies, count)) {
        for (size_t i = 0; i < count; i++) {
            const sn_body_data *body = body_at(world, bodies[i]);
            out[i] = (sn_body_state){body->pose, body->velocity, body->spin};
        }
    }
    return sn_end(&call);
}

static bool check_states(sn_call *call, const sn_body_state *states, size_t count) {
    call->item = "states";
    for (call->index = 0; call->index < count; call->index++) {
        sn_body_state state = states[call->index];
        if (!sn_check_body_state(call, &state)) return false;
    }
    call->item = NULL;
    return true;
}

static void set_states(sn_world *world, const sn_body *bodies, size_t count,
                       const sn_body_state *states) {
    /* No API flag has this bit. It marks the bodies that have moved until all of them have. */
    const uint32_t moved = 1u << 31;
    sn_model *model = &world->model;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)bodies[i].id;
        sn_body_data *body = &model->bodies.data[slot];
        const sn_body_state *state = &states[i];
        if (!SN_SAME_BITS(state->pose, body->pose)) {
            sn_body_teleport(model, slot,
                             (sn_pose){state->pose.p, sn_unit_rotation(state->pose.q)});
            body->flags |= moved;
        }
        if (!SN_SAME_BITS(state->velocity, body->velocity) ||
            !SN_SAME_BITS(state->spin, body->spin))
            sn_body_set_motion(model, slot, state->velocity, state->spin);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)bodies[i].id;
        if (!(model->bodies.data[slot].flags & moved)) continue;
        model->bodies.data[slot].flags &= ~moved;
        sn_after_teleport(world, slot);
    }
}

sn_status sn_body_set_states(sn_world *world, const sn_body *bodies, size_t count,
                             const sn_body_state *states) {
    sn_call call;
    if (SN_CHANGING(&call, world) && sn_check_array(&call, "states", states, count) &&
        sn_check_handles(&call, "bodies", &world->model.bodies.slots, bodies, count) &&
        check_states(&call, states, count))
        set_states(world, bodies, count, states);
    return sn_end(&call);
}

sn_status sn_body_move_to(sn_world *world, sn_body body, const sn_pose *pose) {
    sn_call call;
    uint32_t slot;
    if (SN_CHANGING(&call, world) && sn_find_body(&call, world, body, &slot) &&
        sn_check_pointer(&call, "pose", pose)) {
        sn_pose target = *pose;
        if (sn_check_target(&call, body_at(world, body), &target))
            sn_check_memory(&call, sn_body_aim(&world->model, slot, target));
    }
    return sn_end(&call);
}

/* A force or an impulse on a body. */
typedef struct {
    sn_vec3 linear, angular;
    const sn_point *at; /* if not NULL, where `linear` acts */
    const char *linear_name, *angular_name;
} push;

typedef void push_effect(sn_call *call, sn_model *model, uint32_t body, const push *given);

static bool sum_force(sn_call *call, sn_body_data *data, const push *given) {
    sn_vec3 force = v3_add(data->force, given->linear);
    sn_vec3 torque = v3_add(data->torque, given->angular);
    if (!sn_check_vector(call, "the step's total force", force, SN_MAX_FORCE) ||
        !sn_check_vector(call, "the step's total torque", torque, SN_MAX_FORCE))
        return false;
    data->force = force;
    data->torque = torque;
    return true;
}

static void add_force(sn_call *call, sn_model *model, uint32_t body, const push *given) {
    if (sum_force(call, &model->bodies.data[body], given)) sn_wake_body(model, body);
}

static void add_field_force(sn_call *call, sn_model *model, uint32_t body, const push *given) {
    if (sn_bits_has(&model->awake, body)) sum_force(call, &model->bodies.data[body], given);
}

static void add_impulse(sn_call *call, sn_model *model, uint32_t body, const push *given) {
    const sn_body_data *data = &model->bodies.data[body];
    sn_vec3 local = quat_unrotate(data->orientation, given->angular);
    /* Clamped so that a change far past the limit still reads as that, not as an overflow. */
    const float far = 1e3f * SN_MAX_SPEED;
    sn_vec3 turn = v3(sn_clamp(local.x / data->inertia.x, -far, far),
                      sn_clamp(local.y / data->inertia.y, -far, far),
                      sn_clamp(local.z / data->inertia.z, -far, far));
    sn_vec3 velocity = v3_add_scaled(data->velocity, given->linear, 1 / data->mass);
    sn_vec3 spin = v3_add(data->spin, sn_spin_locks(data->locks)
                                          ? sn_locked_spin_from(data, given->angular, far)
                                          : quat_rotate(data->orientation, turn));
    if (sn_check_vector(call, "the resulting velocity", velocity, SN_MAX_SPEED) &&
        sn_check_vector(call, "the resulting spin", spin, SN_MAX_SPEED))
        sn_body_set_motion(model, body, velocity, spin);
}

static sn_status apply(const char *function, sn_world *world, sn_body body, push *given,
                       push_effect *effect) {
    sn_call call;
    uint32_t slot;
    if (sn_begin(&call, function, world, world) && sn_find_body(&call, world, body, &slot) &&
        sn_check_vector(&call, given->linear_name, given->linear, SN_MAX_FORCE) &&
        (given->at ? sn_check_point(&call, "at", *given->at, SN_MAX_DISTANCE)
                   : sn_check_vector(&call, given->angular_name, given->angular, SN_MAX_FORCE))) {
        const sn_body_data *data = body_at(world, body);
        if (given->at)
            given->angular = v3_cross(point_sub(*given->at, data->center), given->linear);
        given->linear = sn_without_axes(given->linear, sn_linear_locks(data->locks));
        given->angular = sn_without_axes(given->angular, sn_spin_locks(data->locks));
        if (sn_body_is_dynamic(data) && !(v3_is_zero(given->linear) && v3_is_zero(given->angular)))
            effect(&call, &world->model, slot, given);
    }
    return sn_end(&call);
}

sn_status sn_body_apply_force(sn_world *world, sn_body body, sn_vec3 force, sn_vec3 torque) {
    return apply(__func__, world, body, &(push){force, torque, NULL, "force", "torque"}, add_force);
}

sn_status sn_body_apply_force_at(sn_world *world, sn_body body, sn_vec3 force, sn_point at) {
    return apply(__func__, world, body, &(push){force, v3_zero(), &at, "force", NULL}, add_force);
}

sn_status sn_body_apply_field_force(sn_world *world, sn_body body, sn_vec3 force, sn_vec3 torque) {
    return apply(__func__, world, body, &(push){force, torque, NULL, "force", "torque"},
                 add_field_force);
}

sn_status sn_body_apply_impulse(sn_world *world, sn_body body, sn_vec3 linear, sn_vec3 angular) {
    return apply(__func__, world, body, &(push){linear, angular, NULL, "linear", "angular"},
                 add_impulse);
}

sn_status sn_body_apply_impulse_at(sn_world *world, sn_body body, sn_vec3 impulse, sn_point at) {
    return apply(__func__, world, body, &(push){impulse, v3_zero(), &at, "impulse", NULL},
                 add_impulse);
}
