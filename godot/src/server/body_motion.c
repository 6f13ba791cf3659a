/* The methods that read and change how a body moves, on the server and on its direct state. */
#include "server/body.h"
#include "server/commit.h"

/* The values of PhysicsServer3D.BodyState. */
enum { TRANSFORM, LINEAR_VELOCITY, ANGULAR_VELOCITY, SLEEPING, CAN_SLEEP, BODY_STATES };

/* The datum of a method that pushes: which arguments it has. */
enum { CENTRAL, AT_POSITION, TURNING };

/* Setting -------------------------------------------------------------------------------------- */

static void state_changed(body *own) {
    if (own->base.in) own->asleep = own->wants_sleep = false;
    body_mark_stale(own, STALE_STATE);
}

/* A kinematic body goes there in the next step, unless it has only just arrived in its space. */
static void place(body *own, const gd_transform *transform) {
    gd_transform present = object_transform(&own->base);
    sn_pose *pose = &own->base.state.pose;
    sn_vec3 scale = own->base.scale;
    own->target = SAME_BITS(present, *transform) ? *pose : object_take_scale(&own->base, transform);
    for (size_t i = 0; i < own->joints.count && !SAME_BITS(scale, own->base.scale); i++)
        mark_changed(resource_find(own->joints.items[i], JOINT));
    if (SAME_BITS(own->target, *pose)) return;
    if (!SAME_BITS(own->target.q, pose->q) &&
        !(is_zero(own->surface_velocity) && is_zero(own->surface_spin)))
        object_mark_shapes_stale(&own->base);
    if (own->mode == KINEMATIC && own->has_stepped) {
        body_tend(own);
        return;
    }
    *pose = own->target;
    state_changed(own);
    if (own->mode == KINEMATIC && own->base.in) body_queue_sync(own);
}

/* On a body that forces do not move, a velocity is that of its surface. */
static void set_motion(body *own, sn_vec3 value, bool spin) {
    if (!is_within(value, SN_MAX_SPEED)) {
        gd_error("A body's velocity must be within %g on each axis.", SN_MAX_SPEED);
    } else if (is_rigid(own)) {
        sn_vec3 *member = spin ? &own->base.state.spin : &own->base.state.velocity;
        value = without_axes(value, locks_of(own) / (spin ? SN_LOCK_SPIN_X : SN_LOCK_X));
        if (spin) own->waiting_turn = ZERO;
        if (is_zero(subtract(value, *member))) return;
        sn_body_state old = own->base.state;
        *member = value;
        body_note_boost(own, &old);
        state_changed(own);
    } else {
        sn_vec3 *member = spin ? &own->surface_spin : &own->surface_velocity;
        if (!is_zero(subtract(value, *member))) object_mark_shapes_stale(&own->base);
        *member = value;
    }
}

static void set_state(const gd_call *call) {
    body *own = call->target;
    int64_t which = int_at(call, 0);
    gd_transform transform;
    sn_vec3 vector;
    uint8_t truth;
    if (!check_index(call, "state", which, BODY_STATES)) return;
    if (which == TRANSFORM) {
        if (variant_at(call, 1, GD_TRANSFORM, &transform)) place(own, &transform);
    } else if (which <= ANGULAR_VELOCITY) {
        if (variant_at(call, 1, GD_VECTOR3, &vector))
            set_motion(own, vector, which == ANGULAR_VELOCITY);
    } else if (which == SLEEPING) {
        if (variant_at(call, 1, GD_BOOL, &truth)) body_set_awake(own, !truth);
    } else if (variant_at(call, 1, GD_BOOL, &truth)) {
        own->can_sleep = truth;
        body_mark_stale(own, STALE_SETTINGS);
    }
}

static void set_transform(const gd_call *call) { place(call->target, call->arguments[0]); }

static void set_velocity(const gd_call *call) {
    set_motion(call->target, vector_at(call, 0), call->method->datum == TURNING);
}

static void set_axis_velocity(const gd_call *call) {
    body *own = call->target;
    sn_vec3 given = vector_at(call, 0), axis = unit_or(given, ZERO), old = own->base.state.velocity;
    set_motion(own, add(add_scaled(old, axis, -dot(axis, old)), given), false);
}

static void set_sleep_state(const gd_call *call) {
    body_set_awake(call->target, !bool_at(call, 0));
}

/* Pushing -------------------------------------------------------------------------------------- */

typedef struct {
    sn_vec3 linear, angular;
} push;

/* Godot gives a position from the body's origin, in world axes. */
static push push_of(const gd_call *call) {
    sn_vec3 given = vector_at(call, 0);
    body_commit(call->target);
    if (call->method->datum == TURNING) return (push){ZERO, given};
    if (call->method->datum == CENTRAL) return (push){given, ZERO};
    return (push){given, cross(subtract(vector_at(call, 1), body_center(call->target)), given)};
}

static bool is_nothing(push given) { return is_zero(given.linear) && is_zero(given.angular); }

static void apply_impulse(const gd_call *call) {
    body *own = call->target;
    push impulse = push_of(call);
    if (!is_rigid(own) || is_nothing(impulse)) return;
    own->asleep = own->wants_sleep = false;
    if (own->base.handle.id) {
        sn_body_state old = own->base.state;
        sn_body_apply_impulse(own->base.in->world, own->base.handle, impulse.linear,
                              impulse.angular);
        sn_body_states(own->base.in->world, &own->base.handle, 1, &own->base.state);
        body_note_boost(own, &old);
    } else {
        set_motion(own, add_scaled(own->base.state.velocity, impulse.linear, 1 / own->mass), false);
        own->waiting_turn = add(own->waiting_turn, impulse.angular);
    }
}

static void apply_force(const gd_call *call) {
    body *own = call->target;
    push force = push_of(call);
    if (!is_rigid(own) || own->omits_forces || !own->base.handle.id || is_nothing(force)) return;
    own->asleep = own->wants_sleep = false;
    body_note_force(own, force.linear, force.angular);
}

static void set_constant_push(body *own, sn_vec3 force, sn_vec3 torque) {
    if (SAME_BITS(force, own->constant_force) && SAME_BITS(torque, own->constant_torque)) return;
    own->constant_force = force;
    own->constant_torque = torque;
    if (own->base.in) body_set_awake(own, true);
    body_tend(own);
}

static void add_constant(const gd_call *call) {
    body *own = call->target;
    push more = push_of(call);
    set_constant_push(own, add(own->constant_force, more.linear),
                      add(own->constant_torque, more.angular));
}

static void set_constant(const gd_call *call) {
    body *own = call->target;
    bool torque = call->method->datum == TURNING;
    set_constant_push(own, torque ? own->constant_force : vector_at(call, 0),
                      torque ? vector_at(call, 0) : own->constant_torque);
}

static void integrate_forces(const gd_call *call) {
    body *own = call->target;
    if (!own->base.in) return;
    const sn_body_state *state = &own->base.state;
    surroundings around = body_surroundings(own);
    float dt = own->base.in->last_step;
    sn_vec3 kept = times(state->velocity, fmaxf(1 - around.linear_damp * dt, 0));
    set_motion(own, add_scaled(kept, around.gravity, dt), false);
    set_motion(own, times(state->spin, fmaxf(1 - around.angular_damp * dt, 0)), true);
}

/* Reading -------------------------------------------------------------------------------------- */

static bool is_asleep(const body *own) {
    if (is_rigid(own)) return own->asleep;
    return is_zero(own->base.state.velocity) && is_zero(own->base.state.spin);
}

static void get_state(const gd_call *call) {
    const body *own = call->target;
    gd_transform transform = object_transform(&own->base);
    switch (int_at(call, 0)) {
    case TRANSFORM: return_variant(call, variant_of(GD_TRANSFORM, &transform)); break;
    case LINEAR_VELOCITY:
        return_variant(call, variant_vector(add(own->base.state.velocity, own->surface_velocity)));
        break;
    case ANGULAR_VELOCITY:
        return_variant(call, variant_vector(add(own->base.state.spin, own->surface_spin)));
        break;
    case SLEEPING: return_variant(call, variant_bool(is_asleep(own))); break;
    case CAN_SLEEP: return_variant(call, variant_bool(own->can_sleep)); break;
    default: check_index(call, "state", int_at(call, 0), BODY_STATES);
    }
}

static void get_transform(const gd_call *call) {
    *(gd_transform *)call->result = object_transform(call->target);
}

static void get_linear_velocity(const gd_call *call) {
    return_vector(call, ((const body *)call->target)->base.state.velocity);
}

static void get_angular_velocity(const gd_call *call) {
    return_vector(call, ((const body *)call->target)->base.state.spin);
}

static void is_sleeping(const gd_call *call) { return_bool(call, is_asleep(call->target)); }

static void get_velocity_at(const gd_call *call) {
    body *own = call->target;
    body_commit(own);
    return_vector(call, body_velocity_at(own, moved(own->base.state.pose.p, vector_at(call, 0))));
}

static void get_center(const gd_call *call) {
    body_commit(call->target);
    return_vector(call, body_center(call->target));
}

static void get_local_center(const gd_call *call) {
    body *own = call->target;
    body_commit(own);
    return_vector(call, own->in_use.center);
}

static void get_inverse_mass(const gd_call *call) {
    return_float(call, 1 / ((const body *)call->target)->mass);
}

static void get_inverse_inertia_tensor(const gd_call *call) {
    body *own = call->target;
    if (own->stale & STALE_MASS || own->base.has_stale_shapes) {
        server_enter();
        body_commit(own);
        server_leave();
    }
    *(gd_basis *)call->result = body_inverse_inertia_tensor(own);
}

static void get_inverse_inertia(const gd_call *call) {
    body *own = call->target;
    gd_basis axes;
    body_commit(own);
    return_vector(call, own->mode == RIGID ? principal_values(&own->inverse_inertia, &axes) : ZERO);
}

static void get_principal_axes(const gd_call *call) {
    body *own = call->target;
    gd_basis axes, rotation = basis_of(own->base.state.pose.q);
    body_commit(own);
    principal_values(&own->inverse_inertia, &axes);
    axes = transposed(&axes);
    *(gd_basis *)call->result = times_transposed(&rotation, &axes);
}

static void get_gravity(const gd_call *call) {
    return_vector(call, body_surroundings(call->target).gravity);
}

static void get_damp(const gd_call *call) {
    surroundings around = body_surroundings(call->target);
    return_float(call, call->method->datum == TURNING ? around.angular_damp : around.linear_damp);
}

static void get_step(const gd_call *call) {
    const space *in = ((const object *)call->target)->in;
    return_float(call, in ? in->last_step : server.tick);
}

static void get_space_state(const gd_call *call) {
    space *in = ((const object *)call->target)->in;
    if (in)
        return_object(call, space_state(in));
    else
        gd_error("get_space_state: the body is in no space.");
}

/* The server and the direct state have these alike, but for the RID of the body. */
#define PUSHES(prefix, rid)                                                                        \
    METHOD_WITH(prefix "apply_central_impulse", "-:" rid "v", apply_impulse, CENTRAL),             \
        METHOD_WITH(prefix "apply_impulse", "-:" rid "vv", apply_impulse, AT_POSITION),            \
        METHOD_WITH(prefix "apply_torque_impulse", "-:" rid "v", apply_impulse, TURNING),          \
        METHOD_WITH(prefix "apply_central_force", "-:" rid "v", apply_force, CENTRAL),             \
        METHOD_WITH(prefix "apply_force", "-:" rid "vv", apply_force, AT_POSITION),                \
        METHOD_WITH(prefix "apply_torque", "-:" rid "v", apply_force, TURNING),                    \
        METHOD_WITH(prefix "add_constant_central_force", "-:" rid "v", add_constant, CENTRAL),     \
        METHOD_WITH(prefix "add_constant_force", "-:" rid "vv", add_constant, AT_POSITION),        \
        METHOD_WITH(prefix "add_constant_torque", "-:" rid "v", add_constant, TURNING),            \
        METHOD_WITH(prefix "set_constant_force", "-:" rid "v", set_constant, CENTRAL),             \
        METHOD_WITH(prefix "set_constant_torque", "-:" rid "v", set_constant, TURNING),            \
        METHOD_WITH(prefix "get_constant_force", "v:" rid, get_member,                             \
                    offsetof(body, constant_force)),                                               \
        METHOD_WITH(prefix "get_constant_torque", "v:" rid, get_member,                            \
                    offsetof(body, constant_torque))

const gd_method body_motion_methods[] = {
    PUSHES("_body_", "B"), METHOD("_body_set_state", "-:Bi*", set_state),
    METHOD("_body_get_state", "*:Bi", get_state),
    METHOD("_body_set_axis_velocity", "-:Bv", set_axis_velocity), END_OF_METHODS};

const gd_method body_state_methods[] = {
    READER("_get_transform", "t:", get_transform),
    READER("_get_linear_velocity", "v:", get_linear_velocity),
    READER("_get_angular_velocity", "v:", get_angular_velocity),
    READER("_get_inverse_inertia_tensor", "m:", get_inverse_inertia_tensor),
    READER("_is_sleeping", "b:", is_sleeping),
    PUSHES("_", ""),
    METHOD("_set_transform", "-:t", set_transform),
    METHOD_WITH("_set_linear_velocity", "-:v", set_velocity, CENTRAL),
    METHOD_WITH("_set_angular_velocity", "-:v", set_velocity, TURNING),
    METHOD("_set_sleep_state", "-:b", set_sleep_state),
    METHOD("_integrate_forces", "-:", integrate_forces),
    METHOD("_get_velocity_at_local_position", "v:v", get_velocity_at),
    METHOD("_get_center_of_mass", "v:", get_center),
    METHOD("_get_center_of_mass_local", "v:", get_local_center),
    METHOD("_get_inverse_mass", "f:", get_inverse_mass),
    METHOD("_get_inverse_inertia", "v:", get_inverse_inertia),
    METHOD("_get_principal_inertia_axes", "m:", get_principal_axes),
    METHOD("_get_total_gravity", "v:", get_gravity),
    METHOD_WITH("_get_total_linear_damp", "f:", get_damp, CENTRAL),
    METHOD_WITH("_get_total_angular_damp", "f:", get_damp, TURNING),
    METHOD("_get_step", "f:", get_step),
    METHOD("_get_space_state", "o:", get_space_state),
    METHOD_WITH("_set_collision_layer", "-:i", object_set_layers, offsetof(object, layer)),
    METHOD_WITH("_set_collision_mask", "-:i", object_set_layers, offsetof(object, mask)),
    METHOD_WITH("_get_collision_layer", "i:", get_member, offsetof(object, layer)),
    METHOD_WITH("_get_collision_mask", "i:", get_member, offsetof(object, mask)),
    END_OF_METHODS};
