/* Godot's joint parameters in the library's terms. Godot's hinge and 6DOF angles run clockwise, so
 * their limits, speeds and targets change sign. */
#include "server/angles.h"
#include "server/joint.h"

#define FREE ((sn_range){-INFINITY, INFINITY})
#define LOCKED ((sn_range){0, 0})
#define MOST_SWING (0.99f * PI)

static sn_frame frame_of(const joint *own, int side) {
    const gd_transform *given = &own->frames[side];
    const body *on = own->bodies[side];
    sn_frame frame = {on ? stretch(given->origin, on->base.scale) : given->origin,
                      decompose(&given->basis).rotation};
    /* Godot's hinge turns about Z. */
    if (own->type == HINGE) frame.q = sn_quat_mul(frame.q, sn_quat_from_axis((sn_vec3){0, 0, 1}));
    return frame;
}

/* A lower limit above the upper means none. */
static sn_range linear_range(bool limited, float lower, float upper) {
    const float far = (float)SN_MAX_DISTANCE;
    if (!limited || lower > upper) return FREE;
    return (sn_range){lower < -far ? -INFINITY : fminf(lower, far),
                      upper > far ? INFINITY : fmaxf(upper, -far)};
}

/* So does a whole turn. */
static sn_range angular_range(bool limited, float lower, float upper) {
    return upper - lower < 2 * PI - 0.01f ? linear_range(limited, lower, upper) : FREE;
}

static sn_range swing_range(sn_range range) {
    if (isinf(range.upper)) return FREE;
    return (sn_range){clamp(range.lower, -MOST_SWING, MOST_SWING),
                      clamp(range.upper, -MOST_SWING, MOST_SWING)};
}

static float speed_of(float speed) { return clamp(speed, -SN_MAX_SPEED, SN_MAX_SPEED); }

static void describe_hinge(const joint *own, sn_joint_def *def) {
    const float *given = own->parameters[0];
    const bool *flags = own->flags[0];
    def->swing_y = def->swing_z = LOCKED;
    def->twist = angular_range(flags[HINGE_USES_LIMIT], -given[HINGE_UPPER], -given[HINGE_LOWER]);
    if (!flags[HINGE_USES_MOTOR]) return;
    def->angular.velocity.x = speed_of(-given[HINGE_MOTOR_SPEED]);
    def->angular.motor_cap = fmaxf(given[HINGE_MOTOR_IMPULSE], 0) / server.tick;
}

static void describe_slider(const joint *own, sn_joint_def *def) {
    const float *given = own->parameters[0];
    def->swing_y = def->swing_z = LOCKED;
    def->x = linear_range(true, given[SLIDER_LOWER], given[SLIDER_UPPER]);
    def->twist = angular_range(true, given[SLIDER_TWIST_LOWER], given[SLIDER_TWIST_UPPER]);
}

/* Twist has no meaning at a swing of half a turn, so a limit on it keeps the swing short of that.
 */
static void describe_cone(const joint *own, sn_joint_def *def) {
    float swing = own->parameters[0][CONE_SWING_SPAN], twist = own->parameters[0][CONE_TWIST_SPAN];
    def->twist = angular_range(true, -twist, twist);
    if (swing < 0 || (swing > MOST_SWING && isinf(def->twist.upper))) return;
    def->swing_y = def->swing_z = swing_range((sn_range){-fminf(swing, PI), fminf(swing, PI)});
}

/* Six degrees of freedom ----------------------------------------------------------------------- */

/* Where the parameters and flags of the linear or the angular axes are. */
typedef struct {
    int motor_speed, uses_motor, uses_spring;
    float sign;
} drive_layout;

static const drive_layout linear = {LINEAR_MOTOR_SPEED, USES_LINEAR_MOTOR, USES_LINEAR_SPRING, 1};
static const drive_layout angular = {ANGULAR_MOTOR_SPEED, USES_ANGULAR_MOTOR, USES_ANGULAR_SPRING,
                                     -1};

static sn_vec3 along_axes(const joint *own, int parameter, float sign, float most) {
    const float(*given)[MOST_JOINT_PARAMETERS] = own->parameters;
    return (sn_vec3){clamp(sign * given[0][parameter], -most, most),
                     clamp(sign * given[1][parameter], -most, most),
                     clamp(sign * given[2][parameter], -most, most)};
}

static uint32_t running_motors(const joint *own, const drive_layout *layout) {
    uint32_t axes = 0;
    for (int i = 0; i < 3; i++)
        if (own->flags[i][layout->uses_motor]) axes |= 1u << i;
    return axes;
}

sn_vec3 joint_motor_spin(const joint *own) {
    if (own->type != GENERIC_6DOF || running_motors(own, &angular) != 7) return ZERO;
    return along_axes(own, ANGULAR_MOTOR_SPEED, angular.sign, SN_MAX_SPEED / 2);
}

/* Springs that are alike become the drive's one spring, which takes the shortest arc. */
static void merge_springs(sn_drive *drive, sn_drive_axis axes[3]) {
    const sn_drive_axis *first = NULL;
    for (int i = 0; i < 3; i++) {
        if (!(drive->spring_axes >> i & 1)) continue;
        if (!first) first = &axes[i];
        if (axes[i].stiffness != first->stiffness || axes[i].damping != first->damping) return;
    }
    if (!first) return;
    drive->stiffness = first->stiffness;
    drive->damping = first->damping;
    for (int i = 0; i < 3; i++) axes[i].stiffness = axes[i].damping = 0;
}

/* As under Jolt Physics, a motor takes the place of the spring on its axis. */
static void describe_drive(const joint *own, const drive_layout *layout, sn_drive *drive,
                           sn_drive_axis axes[3]) {
    uint32_t motors = running_motors(own, layout), springs = 0;
    for (int i = 0; i < 3; i++) {
        const float *given = &own->parameters[i][layout->motor_speed];
        if (motors >> i & 1) {
            axes[i].motor_cap = fmaxf(given[MOTOR_CAP], 0);
        } else if (own->flags[i][layout->uses_spring]) {
            springs |= 1u << i;
            axes[i].stiffness = clamp(given[SPRING_STIFFNESS], 0, SN_MAX_FORCE);
            axes[i].damping = clamp(given[SPRING_DAMPING], 0, SN_MAX_FORCE);
        }
    }
    drive->target = along_axes(own, layout->motor_speed + SPRING_EQUILIBRIUM, layout->sign,
                               (float)SN_MAX_DISTANCE);
    if (motors) {
        drive->motor_axes = motors;
        drive->velocity =
            without_axes(along_axes(own, layout->motor_speed, layout->sign, SN_MAX_SPEED), ~motors);
    }
    if (!springs) return;
    drive->spring_axes = springs;
    drive->spring_mode = SN_SPRING_STIFFNESS;
    drive->spring_cap = INFINITY;
    merge_springs(drive, axes);
}

static void describe_6dof(const joint *own, sn_joint_def *def) {
    sn_range *along[3] = {&def->x, &def->y, &def->z}, about[3];
    for (int i = 0; i < 3; i++) {
        const float *given = own->parameters[i];
        const bool *flags = own->flags[i];
        *along[i] =
            linear_range(flags[USES_LINEAR_LIMIT], given[LINEAR_LOWER], given[LINEAR_UPPER]);
        about[i] =
            angular_range(flags[USES_ANGULAR_LIMIT], -given[ANGULAR_UPPER], -given[ANGULAR_LOWER]);
    }
    def->twist = about[0];
    def->swing_y = swing_range(about[1]);
    def->swing_z = swing_range(about[2]);
    /* A pyramid's angles fail at half a turn, which a wheel on Y or Z goes through. */
    bool wheel = isinf(about[1].upper) != isinf(about[2].upper);
    bool upright = fmaxf(-about[0].lower, about[0].upper) <= 0.45f * PI;
    def->swing_mode = wheel && upright ? SN_SWING_CARDAN : SN_SWING_PYRAMID;
    describe_drive(own, &linear, &def->linear, def->linear_axes);
    describe_drive(own, &angular, &def->angular, def->angular_axes);
}

void joint_describe(const joint *own, sn_joint_def *def) {
    def->frame_a = frame_of(own, 0);
    def->frame_b = frame_of(own, 1);
    def->frame_a_remainder = ZERO;
    def->collide = !own->keeps_apart;
    def->flags = own->off ? SN_JOINT_OFF : 0;
    if (own->type == HINGE) describe_hinge(own, def);
    if (own->type == SLIDER) describe_slider(own, def);
    if (own->type == CONE_TWIST) describe_cone(own, def);
    if (own->type == GENERIC_6DOF) describe_6dof(own, def);
    if (joint_has_ellipse(own)) def->swing_mode = SN_SWING_ELLIPSE;
    def->angular.target = convert_angles(def->angular.target, EULER_ZYX, def->swing_mode);
    joint_apply_extras(own, def);
}
