/* The server's methods for joints. */
#include "server/commit.h"
#include "server/joint.h"

/* A parameter with a name tunes Godot's own solver, and has no equal in the library. */
typedef struct {
    float usual;
    const char *ignored;
} parameter;

/* clang-format off */
static const parameter pin_parameters[] = {{0.3f, "bias"}, {1, "damping"}, {0, "impulse_clamp"}};

static const parameter hinge_parameters[] = {
    {0.3f, "bias"}, {PI / 2, NULL}, {-PI / 2, NULL}, {0.3f, "angular_limit/bias"},
    {0.9f, "angular_limit/softness"}, {1, "angular_limit/relaxation"}, {1, NULL}, {1, NULL}};

#define SLIDER_GROUP(name, damping)                                                                \
    {1, name "/softness"}, {0.7f, name "/restitution"}, {damping, name "/damping"}

static const parameter slider_parameters[] = {
    {1, NULL}, {-1, NULL}, SLIDER_GROUP("linear_limit", 1), SLIDER_GROUP("linear_motion", 0),
    SLIDER_GROUP("linear_ortho", 1),
    {0, NULL}, {0, NULL}, SLIDER_GROUP("angular_limit", 0), SLIDER_GROUP("angular_motion", 1),
    SLIDER_GROUP("angular_ortho", 1)};

static const parameter cone_parameters[] = {
    {PI / 4, NULL}, {PI, NULL}, {0.3f, "bias"}, {0.8f, "softness"}, {1, "relaxation"}};

static const parameter generic_parameters[] = {
    {0, NULL}, {0, NULL}, {0.7f, "linear_limit/softness"}, {0.5f, "linear_limit/restitution"},
    {1, "linear_limit/damping"}, {0, NULL}, {INFINITY, NULL}, {0, NULL}, {0, NULL}, {0, NULL},
    {0, NULL}, {0, NULL}, {0.5f, "angular_limit/softness"}, {1, "angular_limit/damping"},
    {0, "angular_limit/restitution"}, {0, "angular_limit/force_limit"}, {0.5f, "angular_limit/erp"},
    {0, NULL}, {INFINITY, NULL}, {0, NULL}, {0, NULL}, {0, NULL}};
/* clang-format on */

static const struct {
    const char *node;
    const parameter *parameters;
    size_t count, flags;
} types[] = {
    {"PinJoint3D", pin_parameters, COUNT(pin_parameters), 0},
    {"HingeJoint3D", hinge_parameters, COUNT(hinge_parameters), HINGE_FLAGS},
    {"SliderJoint3D", slider_parameters, COUNT(slider_parameters), 0},
    {"ConeTwistJoint3D", cone_parameters, COUNT(cone_parameters), 0},
    {"Generic6DOFJoint3D", generic_parameters, COUNT(generic_parameters), MOST_JOINT_FLAGS}};

/* Making --------------------------------------------------------------------------------------- */

static void create(const gd_call *call) {
    joint *made = resource_create(JOINT, sizeof *made);
    made->type = NO_JOINT;
    made->keeps_apart = true;
    made->priority = 1;
    return_rid(call, made->named.rid);
}

static void clear(const gd_call *call) { joint_clear(call->target); }

/* Godot always gives a lone body first. Jolt Physics then makes the world A, and so does this. */
static void make(const gd_call *call, gd_rid a, gd_transform on_a, gd_rid b, gd_transform on_b) {
    joint *own = call->target;
    body *first = resource_require(a, BODY, call->method->name);
    body *second = b ? resource_require(b, BODY, call->method->name) : NULL;
    if (!first || (b && !second)) return;
    if (first == second) {
        gd_error("%s: a body cannot be jointed to itself.", call->method->name + 1);
        return;
    }
    joint_clear(own);
    int side = !second && !server.settings.world_is_node_b;
    own->type = (joint_type)call->method->datum;
    own->off &= !own->broken;
    own->broken = false;
    own->bodies[side] = first;
    own->bodies[!side] = second;
    own->frames[side] = on_a;
    own->frames[!side] = on_b;
    LIST_ADD(first->joints, own->named.rid);
    if (second) LIST_ADD(second->joints, own->named.rid);
    memset(own->flags, 0, sizeof own->flags);
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < types[own->type].count; i++)
            own->parameters[axis][i] = types[own->type].parameters[i].usual;
}

static void make_with_frames(const gd_call *call) {
    make(call, rid_at(call, 0), *(const gd_transform *)call->arguments[1], rid_at(call, 2),
         *(const gd_transform *)call->arguments[3]);
}

static void make_pin(const gd_call *call) {
    make(call, rid_at(call, 0), (gd_transform){IDENTITY_BASIS, vector_at(call, 1)}, rid_at(call, 2),
         (gd_transform){IDENTITY_BASIS, vector_at(call, 3)});
}

static gd_transform hinge_frame(sn_vec3 pivot, sn_vec3 axis) {
    sn_quat z_to_x = sn_quat_from_axis((sn_vec3){0, 0, -1});
    sn_quat along = sn_quat_from_axis(unit_or(axis, (sn_vec3){0, 0, 1}));
    return (gd_transform){basis_of(sn_quat_mul(along, z_to_x)), pivot};
}

static void make_simple_hinge(const gd_call *call) {
    make(call, rid_at(call, 0), hinge_frame(vector_at(call, 1), vector_at(call, 2)),
         rid_at(call, 3), hinge_frame(vector_at(call, 4), vector_at(call, 5)));
}

/* Parameters ----------------------------------------------------------------------------------- */

static bool check_type(const gd_call *call, joint_type type) {
    return ((const joint *)call->target)->type == type ||
           gd_error("%s: the joint is not a %s.", call->method->name + 1, types[type].node);
}

/* Which parameter or flag a call names, and which of its arguments is the value. */
typedef struct {
    int64_t axis, index;
    int value;
} address;

static bool read_address(const gd_call *call, bool of_flag, address *out) {
    joint_type type = (joint_type)call->method->datum;
    int has_axis = type == GENERIC_6DOF;
    *out = (address){has_axis ? int_at(call, 0) : 0, int_at(call, has_axis), has_axis + 1};
    return check_type(call, type) && check_index(call, "axis", out->axis, 3) &&
           check_index(call, of_flag ? "flag" : "parameter", out->index,
                       of_flag ? types[type].flags : types[type].count);
}

static void set_param(const gd_call *call) {
    joint *own = call->target;
    address at;
    if (!read_address(call, false, &at)) return;
    const parameter *known = &types[own->type].parameters[at.index];
    float value = own->parameters[at.axis][at.index] = float_at(call, at.value);
    if (!known->ignored)
        mark_changed(&own->named);
    else if (fabsf(value - known->usual) > 1e-4f)
        gd_warn_once("Sinew ignores %s on a %s.", known->ignored, types[own->type].node);
}

static void get_param(const gd_call *call) {
    address at;
    if (read_address(call, false, &at))
        return_float(call, ((const joint *)call->target)->parameters[at.axis][at.index]);
}

static void set_flag(const gd_call *call) {
    joint *own = call->target;
    address at;
    if (!read_address(call, true, &at)) return;
    own->flags[at.axis][at.index] = bool_at(call, at.value);
    mark_changed(&own->named);
}

static void get_flag(const gd_call *call) {
    address at;
    if (read_address(call, true, &at))
        return_bool(call, ((const joint *)call->target)->flags[at.axis][at.index]);
}

static void set_anchor(const gd_call *call) {
    joint *own = call->target;
    if (!check_type(call, PIN)) return;
    own->frames[call->method->datum].origin = vector_at(call, 0);
    mark_changed(&own->named);
}

static void get_anchor(const gd_call *call) {
    if (check_type(call, PIN))
        return_vector(call, ((const joint *)call->target)->frames[call->method->datum].origin);
}

static void get_type(const gd_call *call) { return_int(call, ((const joint *)call->target)->type); }

static void set_keeps_apart(const gd_call *call) {
    joint *own = call->target;
    own->keeps_apart = bool_at(call, 0);
    mark_changed(&own->named);
}

#define PARAMETERS(prefix, axis, type)                                                             \
    METHOD_WITH(prefix "_joint_set_param", "-:J" axis "if", set_param, type),                      \
        METHOD_WITH(prefix "_joint_get_param", "f:J" axis "i", get_param, type)
#define FLAGS(prefix, axis, type)                                                                  \
    METHOD_WITH(prefix "_joint_set_flag", "-:J" axis "ib", set_flag, type),                        \
        METHOD_WITH(prefix "_joint_get_flag", "b:J" axis "i", get_flag, type)

const gd_method joint_methods[] = {
    METHOD("_joint_create", "r:", create), METHOD("_joint_clear", "-:J", clear),
    METHOD("_joint_get_type", "i:J", get_type),
    METHOD_WITH("_joint_make_pin", "-:Jrvrv", make_pin, PIN),
    METHOD_WITH("_joint_make_hinge", "-:Jrtrt", make_with_frames, HINGE),
    METHOD_WITH("_joint_make_hinge_simple", "-:Jrvvrvv", make_simple_hinge, HINGE),
    METHOD_WITH("_joint_make_slider", "-:Jrtrt", make_with_frames, SLIDER),
    METHOD_WITH("_joint_make_cone_twist", "-:Jrtrt", make_with_frames, CONE_TWIST),
    METHOD_WITH("_joint_make_generic_6dof", "-:Jrtrt", make_with_frames, GENERIC_6DOF),
    PARAMETERS("_pin", "", PIN), PARAMETERS("_hinge", "", HINGE), PARAMETERS("_slider", "", SLIDER),
    PARAMETERS("_cone_twist", "", CONE_TWIST), PARAMETERS("_generic_6dof", "i", GENERIC_6DOF),
    FLAGS("_hinge", "", HINGE), FLAGS("_generic_6dof", "i", GENERIC_6DOF),
    METHOD_WITH("_pin_joint_set_local_a", "-:Jv", set_anchor, 0),
    METHOD_WITH("_pin_joint_set_local_b", "-:Jv", set_anchor, 1),
    METHOD_WITH("_pin_joint_get_local_a", "v:J", get_anchor, 0),
    METHOD_WITH("_pin_joint_get_local_b", "v:J", get_anchor, 1),
    METHOD("_joint_disable_collisions_between_bodies", "-:Jb", set_keeps_apart),
    METHOD_WITH("_joint_is_disabled_collisions_between_bodies", "b:J", get_member,
                offsetof(joint, keeps_apart)),
    /* The order in which joints are solved makes no difference here. */
    METHOD_WITH("_joint_set_solver_priority", "-:Ji", set_member, offsetof(joint, priority)),
    METHOD_WITH("_joint_get_solver_priority", "i:J", get_member, offsetof(joint, priority)),
    END_OF_METHODS};
