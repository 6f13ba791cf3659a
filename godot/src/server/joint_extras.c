/* What SinewServer adds to a joint: settings that Godot has no property for, and read-outs. */
#include "server/angles.h"
#include "server/commit.h"
#include "server/joint.h"

/* What an extra takes over from the joint's stock parameters. */
typedef enum { NOTHING, MOTOR_CAPS, SPRINGS, ELLIPSE } effect;

typedef struct {
    const char *name;
    gd_type type;
    size_t offset; /* in sn_joint_def */
    float least, most;
    effect takes_over;
    bool angular;
} extra;

#define NUMBER(name, member, most, takes_over, angular)                                            \
    { name, GD_FLOAT, offsetof(sn_joint_def, member), 0, most, takes_over, angular }

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot have them. */
#define DRIVE(drive, angular)                                                                      \
    NUMBER(#drive "_hertz", drive##_softness.hertz, 1e6f, NOTHING, angular),                       \
        NUMBER(#drive "_damping_ratio", drive##_softness.damping_ratio, 1e6f, NOTHING, angular),   \
        {#drive "_target", GD_VECTOR3, offsetof(sn_joint_def, drive.target), -1e9f, 1e9f,          \
         NOTHING,          angular},                                                               \
        NUMBER(#drive "_servo_gain", drive.servo_gain, 1e6f, NOTHING, angular),                    \
        NUMBER(#drive "_servo_speed", drive.servo_speed, INFINITY, NOTHING, angular),              \
        NUMBER(#drive "_motor_cap", drive.motor_cap, INFINITY, MOTOR_CAPS, angular),               \
        NUMBER(#drive "_spring_hertz", drive.spring.hertz, 1e6f, SPRINGS, angular),                \
        NUMBER(#drive "_spring_damping_ratio", drive.spring.damping_ratio, 1e6f, NOTHING,          \
               angular),                                                                           \
        NUMBER(#drive "_spring_cap", drive.spring_cap, INFINITY, NOTHING, angular)
/* NOLINTEND(bugprone-macro-parentheses) */

enum { SWING_ELLIPSE };

/* They are applied in this order. */
static const extra extras[] = {
    {"swing_ellipse", GD_VECTOR4, offsetof(sn_joint_def, swing_y), -0.99f * PI, 0.99f * PI, ELLIPSE,
     true},
    DRIVE(linear, false),
    DRIVE(angular, true),
    NUMBER("break_force", break_force, INFINITY, NOTHING, false),
    NUMBER("break_torque", break_torque, INFINITY, NOTHING, false),
    {"tolerance", GD_FLOAT, offsetof(sn_joint_def, tolerance), 1e-5f, 1, NOTHING, false}};

_Static_assert(COUNT(extras) <= MOST_EXTRAS, "each extra needs a bit");

static size_t parts_of(const extra *row) {
    return row->type == GD_VECTOR4 ? 4 : row->type == GD_VECTOR3 ? 3 : 1;
}

static bool is_given(const joint *own, size_t which) {
    return own->extras && own->extras->given >> which & 1;
}

bool joint_has_ellipse(const joint *own) { return is_given(own, SWING_ELLIPSE); }

static void take_over(const extra *row, sn_joint_def *def) {
    sn_drive *drive = row->angular ? &def->angular : &def->linear;
    sn_drive_axis *axes = row->angular ? def->angular_axes : def->linear_axes;
    for (int i = 0; i < 3; i++) {
        if (row->takes_over == MOTOR_CAPS) axes[i].motor_cap = 0;
        if (row->takes_over == SPRINGS) axes[i].stiffness = axes[i].damping = 0;
    }
    if (row->takes_over != SPRINGS) return;
    drive->spring_mode = SN_SPRING_HERTZ;
    drive->spring_cap = INFINITY;
}

void joint_apply_extras(const joint *own, sn_joint_def *def) {
    if (!own->extras) return;
    /* A softness that is given only its hertz settles without ringing. */
    def->linear_softness.damping_ratio = def->angular_softness.damping_ratio = 1;
    for (size_t i = 0; i < COUNT(extras); i++) {
        if (!is_given(own, i)) continue;
        take_over(&extras[i], def);
        memcpy((char *)def + extras[i].offset, own->extras->values[i],
               parts_of(&extras[i]) * sizeof(float));
        if (extras[i].offset == offsetof(sn_joint_def, angular.target))
            def->angular.target =
                convert_angles(def->angular.target, SN_SWING_ELLIPSE, def->swing_mode);
    }
}

/* Methods -------------------------------------------------------------------------------------- */

enum { ENABLED = COUNT(extras), UNKNOWN };

static size_t extra_at(const gd_call *call) {
    char name[48];
    string_to_text(call->arguments[0], name, sizeof name);
    if (strcmp(name, "enabled") == 0) return ENABLED;
    for (size_t i = 0; i < COUNT(extras); i++)
        if (strcmp(name, extras[i].name) == 0) return i;
    gd_error("%s: a joint has no setting called \"%s\".", call->method->name, name);
    return UNKNOWN;
}

static bool read_value(const gd_call *call, const extra *row, float value[4]) {
    double number = 0;
    if (!variant_at(call, 1, row->type, row->type == GD_FLOAT ? (void *)&number : value))
        return false;
    if (row->type == GD_FLOAT) value[0] = (float)number;
    for (size_t i = 0; i < parts_of(row); i++) {
        /* The bounds of an ellipse hold zero between them. */
        float least = row->takes_over == ELLIPSE && i % 2 ? 0 : row->least;
        float most = row->takes_over == ELLIPSE && !(i % 2) ? 0 : row->most;
        if (!(value[i] >= least && value[i] <= most))
            return gd_error("joint_set: %s has %g where it must be from %g to %g.", row->name,
                            value[i], least, most);
    }
    return true;
}

static void set_extra(const gd_call *call) {
    joint *own = call->target;
    size_t which = extra_at(call);
    float value[4] = {0};
    uint8_t enabled;
    if (which == ENABLED && variant_at(call, 1, GD_BOOL, &enabled)) {
        own->off = !enabled;
        own->broken = false;
    }
    mark_changed(&own->named);
    if (which >= ENABLED) return;
    if (!own->extras) own->extras = allocate(sizeof *own->extras);
    if (variant_is_nil(call->arguments[1])) {
        own->extras->given &= ~(1u << which);
    } else if (read_value(call, &extras[which], value)) {
        own->extras->given |= 1u << which;
        memcpy(own->extras->values[which], value, sizeof value);
    }
}

static void get_extra(const gd_call *call) {
    const joint *own = call->target;
    size_t which = extra_at(call);
    if (which == ENABLED) return_variant(call, variant_bool(!own->off));
    if (which >= ENABLED || !is_given(own, which)) return;
    const float *value = own->extras->values[which];
    gd_type type = extras[which].type;
    return_variant(call, type == GD_FLOAT ? variant_float(*value) : variant_of(type, value));
}

/* All zero for a joint that holds nothing. */
static sn_joint_state state_of(const joint *own) {
    sn_joint_state state = {0};
    commit_changes();
    if (own->handle.id) sn_joint_states(own->in->world, &own->handle, 1, &state, sizeof state);
    return state;
}

static void get_state_vector(const gd_call *call) {
    sn_joint_state state = state_of(call->target);
    memcpy(call->result, (char *)&state + call->method->datum, sizeof(sn_vec3));
}

static void get_angles(const gd_call *call) {
    const joint *own = call->target;
    sn_joint_state state = state_of(own);
    sn_joint_def def = {0};
    if (own->handle.id) sn_joint_get(own->in->world, own->handle, &def, sizeof def);
    sn_vec3 angles = {(float)state.twist, state.swing_y, state.swing_z};
    return_vector(call, convert_angles(angles, def.swing_mode, SN_SWING_ELLIPSE));
}

static void get_joints_of_body(const gd_call *call) {
    const body *own = call->target;
    gd_variant list = variant_empty(GD_ARRAY);
    for (size_t i = 0; i < own->joints.count; i++)
        DO(&list, "append", variant_rid(own->joints.items[i]));
    return_variant(call, list);
}

#define READ_OUT(name, member)                                                                     \
    SCRIPT_METHOD("joint_get_" name, "v:J", get_state_vector, offsetof(sn_joint_state, member),    \
                  "joint")

const gd_method joint_extra_methods[] = {
    SCRIPT_METHOD("joint_set", "-:Js*", set_extra, 0, "joint name value"),
    SCRIPT_METHOD("joint_get", "*:Js", get_extra, 0, "joint name"),
    READ_OUT("force", force),
    READ_OUT("torque", torque),
    READ_OUT("position", position),
    SCRIPT_METHOD("joint_get_angles", "v:J", get_angles, 0, "joint"),
    SCRIPT_METHOD("body_get_joints", "a:B", get_joints_of_body, 0, "body"),
    END_OF_METHODS};
