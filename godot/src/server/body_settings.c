/* The server's methods for what a body is, as opposed to how it moves. */
#include "server/body.h"

/* The values of PhysicsServer3D.BodyParameter. */
enum {
    BOUNCE,
    FRICTION,
    MASS,
    INERTIA,
    CENTER_OF_MASS,
    GRAVITY_SCALE,
    LINEAR_DAMP_MODE,
    ANGULAR_DAMP_MODE,
    LINEAR_DAMP,
    ANGULAR_DAMP,
    BODY_PARAMETERS
};

enum { MOST_CONTACTS = 4096, ALL_LOCKS = 63 };

/* The library's bound on friction, damping and the scale of gravity. */
#define MOST_FACTOR 1e6f

static void create(const gd_call *call) {
    body *made = object_create(BODY, sizeof *made);
    made->mode = RIGID;
    made->mass = made->friction = made->gravity_scale = made->priority = 1;
    made->can_sleep = true;
    made->of_shapes = (sn_mass){.mass = 1, .inertia = {1, 1, 1}};
    made->target = made->base.state.pose;
    body_derive_mass(made);
    return_rid(call, made->base.named.rid);
}

static void set_space(const gd_call *call) {
    space *in;
    if (space_at(call, 0, &in)) body_set_space(call->target, in);
}

static void set_mode(const gd_call *call) {
    if (check_index(call, "mode", int_at(call, 0), BODY_MODES))
        body_set_mode(call->target, (body_mode)int_at(call, 0));
}

static void get_mode(const gd_call *call) { return_int(call, ((const body *)call->target)->mode); }

/* True if the member has a new value. */
static bool read_number(const gd_call *call, float *member, float least, float most) {
    float value;
    if (!number_at(call, 1, &value)) return false;
    if (value < least || value > most)
        return gd_error("body_set_param: the value is %g; it must be from %g to %g.", value, least,
                        most);
    bool changed = value != *member;
    *member = value;
    return changed;
}

static bool read_vector(const gd_call *call, sn_vec3 *member, float most) {
    sn_vec3 value;
    if (!variant_at(call, 1, GD_VECTOR3, &value)) return false;
    if (!is_within(value, most))
        return gd_error("body_set_param: each part of the value must be within %g.", most);
    *member = value;
    return true;
}

static bool read_damp_mode(const gd_call *call, bool *replaces) {
    int64_t mode;
    if (!variant_at(call, 1, GD_INT, &mode) || !check_index(call, "mode", mode, 2)) return false;
    *replaces = mode;
    return true;
}

static bool read_setting(const gd_call *call, body *own, int64_t which) {
    switch (which) {
    case MASS: return read_number(call, &own->mass, SN_MIN_MASS, SN_MAX_MASS);
    case INERTIA: return read_vector(call, &own->given_inertia, SN_MAX_INERTIA);
    case CENTER_OF_MASS:
        if (!read_vector(call, &own->given_center, SN_MAX_LENGTH)) return false;
        own->has_given_center = true;
        return true;
    case GRAVITY_SCALE: return read_number(call, &own->gravity_scale, -MOST_FACTOR, MOST_FACTOR);
    case LINEAR_DAMP_MODE: return read_damp_mode(call, &own->replaces_linear_damp);
    case ANGULAR_DAMP_MODE: return read_damp_mode(call, &own->replaces_angular_damp);
    case LINEAR_DAMP: return read_number(call, &own->linear_damp, -MOST_FACTOR, MOST_FACTOR);
    default: return read_number(call, &own->angular_damp, -MOST_FACTOR, MOST_FACTOR);
    }
}

static void set_param(const gd_call *call) {
    body *own = call->target;
    int64_t which = int_at(call, 0);
    if (!check_index(call, "parameter", which, BODY_PARAMETERS)) return;
    if (which == BOUNCE || which == FRICTION) {
        float *member = which == BOUNCE ? &own->bounce : &own->friction;
        if (read_number(call, member, -MOST_FACTOR, MOST_FACTOR))
            object_mark_shapes_stale(&own->base);
    } else if (read_setting(call, own, which)) {
        body_mark_stale(own, which <= CENTER_OF_MASS ? STALE_MASS : STALE_SETTINGS);
        if (which == GRAVITY_SCALE && own->feels_field) body_field_changed(own);
    }
}

static gd_variant parameter_of(const body *own, int64_t which) {
    switch (which) {
    case BOUNCE: return variant_float(own->bounce);
    case FRICTION: return variant_float(own->friction);
    case MASS: return variant_float(own->mass);
    case INERTIA: return variant_vector(own->given_inertia);
    case CENTER_OF_MASS: return variant_vector(own->given_center);
    case GRAVITY_SCALE: return variant_float(own->gravity_scale);
    case LINEAR_DAMP_MODE: return variant_int(own->replaces_linear_damp);
    case ANGULAR_DAMP_MODE: return variant_int(own->replaces_angular_damp);
    case LINEAR_DAMP: return variant_float(own->linear_damp);
    default: return variant_float(own->angular_damp);
    }
}

static void get_param(const gd_call *call) {
    if (check_index(call, "parameter", int_at(call, 0), BODY_PARAMETERS))
        return_variant(call, parameter_of(call->target, int_at(call, 0)));
}

static void reset_mass_properties(const gd_call *call) {
    body *own = call->target;
    own->given_inertia = own->given_center = ZERO;
    own->has_given_center = false;
    body_mark_stale(own, STALE_MASS);
}

static void set_axis_lock(const gd_call *call) {
    body *own = call->target;
    uint32_t axes = (uint32_t)int_at(call, 0) & ALL_LOCKS;
    own->locks = bool_at(call, 1) ? own->locks | axes : own->locks & ~axes;
    body_mark_stale(own, STALE_SETTINGS);
}

static void is_axis_locked(const gd_call *call) {
    return_bool(call, ((const body *)call->target)->locks & int_at(call, 0));
}

static void set_most_contacts(const gd_call *call) {
    body *own = call->target;
    if (!check_index(call, "count", int_at(call, 0), MOST_CONTACTS + 1)) return;
    uint32_t most = (uint32_t)int_at(call, 0);
    if (!most != !own->most_contacts) {
        object_mark_shapes_stale(&own->base);
        if (!own->wants_sleep) body_set_awake(own, true);
    }
    own->most_contacts = most;
    if (own->contacts.count > most) own->contacts.count = most;
    body_tend(own);
}

static void set_omits_forces(const gd_call *call) {
    body *own = call->target;
    own->omits_forces = bool_at(call, 0);
    body_mark_stale(own, STALE_SETTINGS);
}

static void set_sync_callback(const gd_call *call) {
    variant_replace(&((body *)call->target)->sync_callback, callable_at(call, 0));
}

static void set_force_callback(const gd_call *call) {
    body *own = call->target;
    variant_replace(&own->force_callback, callable_at(call, 0));
    variant_replace(&own->force_data, variant_copy(call->arguments[1]));
}

/* Godot asks about platforms that may be gone, and expects no error. */
static void get_direct_state(const gd_call *call) {
    body *own = resource_find(rid_at(call, 0), BODY);
    if (own && own->base.in) return_object(call, body_direct_state(own));
}

#define MEMBER(setter, getter, letter, member)                                                     \
    METHOD_WITH("_body_" setter, "-:B" letter, set_member, offsetof(body, member)),                \
        METHOD_WITH("_body_" getter, letter ":B", get_member, offsetof(body, member))

const gd_method body_methods[] = {
    METHOD("_body_create", "r:", create), METHOD("_body_set_space", "-:Br", set_space),
    METHOD("_body_set_mode", "-:Bi", set_mode), METHOD("_body_get_mode", "i:B", get_mode),
    METHOD("_body_set_param", "-:Bi*", set_param), METHOD("_body_get_param", "*:Bi", get_param),
    METHOD("_body_reset_mass_properties", "-:B", reset_mass_properties),
    METHOD("_body_set_axis_lock", "-:Bib", set_axis_lock),
    METHOD("_body_is_axis_locked", "b:Bi", is_axis_locked),
    METHOD("_body_set_max_contacts_reported", "-:Bi", set_most_contacts),
    METHOD_WITH("_body_get_max_contacts_reported", "i:B", get_member,
                offsetof(body, most_contacts)),
    METHOD("_body_set_omit_force_integration", "-:Bb", set_omits_forces),
    METHOD_WITH("_body_is_omitting_force_integration", "b:B", get_member,
                offsetof(body, omits_forces)),
    METHOD("_body_set_state_sync_callback", "-:Bc", set_sync_callback),
    METHOD("_body_set_force_integration_callback", "-:Bc*", set_force_callback),
    METHOD("_body_get_direct_state", "o:r", get_direct_state),
    MEMBER("set_collision_priority", "get_collision_priority", "f", priority),
    /* These are only kept. Continuous collision is always on. */
    MEMBER("set_enable_continuous_collision_detection", "is_continuous_collision_detection_enabled",
           "b", continuous),
    MEMBER("set_user_flags", "get_user_flags", "i", user_flags),
    MEMBER("set_contacts_reported_depth_threshold", "get_contacts_reported_depth_threshold", "f",
           depth_threshold),
    END_OF_METHODS};
