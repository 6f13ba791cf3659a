/* Bad input gives a status and a message that names the function and the field, and leaves the
 * world as it was. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "support/check.h"
#include "support/counting_allocator.h"
#include "support/things.h"

#define INVALID SN_INVALID_ARGUMENT
#define LIMIT SN_LIMIT_EXCEEDED
#define STALE SN_STALE_HANDLE

static struct {
    sn_world *world;
    sn_body ground, a, b, kinematic, dead;
    sn_shape shape;
    sn_joint hinge, slider, ball;
    sn_gear gear;
    sn_geometry mesh;
    sn_record record;
    blob before;
    int reports;
    sn_status status;
    char message[256];
} f;

static void hear(void *context, sn_status status, const char *message) {
    assert_ptr_equal(context, &f);
    f.reports++;
    f.status = status;
    snprintf(f.message, sizeof f.message, "%s", message);
}

static sn_world_def hearing_def(void) {
    sn_world_def def;
    sn_world_def_init(&def, sizeof def);
    def.on_error = hear;
    def.error_context = &f;
    return def;
}

static int set_up(void **state) {
    (void)state;
    sn_world_def def = hearing_def();
    sn_world *world = f.world = sn_world_create(&def);
    f.dead = make_solid(world, SN_BOX, 0, 9, 0);
    sn_body_destroy(world, f.dead);
    f.a = make_solid(world, SN_BOX, 0, 2, 0);
    f.b = make_solid(world, SN_SPHERE, 2, 2, 0);
    f.ground = make_ground(world);
    f.kinematic = make_body(world, SN_KINEMATIC, 0, 5, 0);
    sn_body_shapes(world, f.a, &f.shape, 1);
    f.hinge = make_joint(world, SN_HINGE, SN_WORLD, f.a);
    f.slider = make_joint(world, SN_SLIDER, SN_WORLD, f.b);
    f.ball = make_joint(world, SN_BALL, f.a, f.b);
    sn_gear_def gear = gear_def_of(f.hinge, f.slider, 2);
    f.gear = sn_gear_create(world, &gear);
    f.mesh = make_geometry(world, SN_MESH);
    f.record = sn_record_create(world, SN_FIRST_USER_RECORD, 2);
    /* Asleep, so that a refusal that woke them would show. */
    take_steps(world, 2);
    sn_body_set_awake(world, f.a, 0);
    f.before = save_of(world);
    return f.reports;
}

static int tear_down(void **state) {
    (void)state;
    sn_world_destroy(f.world);
    free(f.before.bytes);
    return 0;
}

/* `call` is the call as written, whose name the message must start with. */
static void check_refusal(const char *call, sn_status status, const char *field) {
    size_t name = strcspn(call, "(");
    if (f.reports != 1 || f.status != status || strncmp(f.message, call, name) != 0 ||
        f.message[name] != ':' || !strstr(f.message + name, field))
        fail_msg("%s: wanted status %d about %s; got %d reports, status %d: %s", call, status,
                 field, f.reports, f.status, f.message);
    f.reports = 0;
    assert_true(saves_as(f.world, f.before));
}

#define REFUSED(call, status, field)                                                               \
    (f.reports = 0, assert_int_equal(call, status), check_refusal(#call, status, field))
#define NOT_MADE(call, status, field)                                                              \
    (f.reports = 0, assert_int_equal((call).id, 0), check_refusal(#call, status, field))

/* A value to plant in one member of a def. */
typedef struct {
    const char *field;
    size_t offset;
    enum { FLOAT, DOUBLE, WORD } type;
    double value;
    sn_status status;
} fault;

#define FAULT(type, member, field, value, status)                                                  \
    { field, offsetof(DEF, member), type, value, status }
#define NUMBER(member, value, status) FAULT(FLOAT, member, #member, value, status)
#define COUNT(member, value, status) FAULT(WORD, member, #member, value, status)
#define NOT_FINITE(member)                                                                         \
    NUMBER(member, NAN, INVALID), NUMBER(member, INFINITY, INVALID),                               \
        NUMBER(member, -INFINITY, INVALID)
#define NOT_A_SIZE(member) NOT_FINITE(member), NUMBER(member, -1, INVALID)
#define NOT_A_CAP(member) NUMBER(member, NAN, INVALID), NUMBER(member, -1, INVALID)
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are member names. */
#define NOT_A_ROTATION(member)                                                                     \
    FAULT(FLOAT, member.w, #member, 0, INVALID), FAULT(FLOAT, member.w, #member, 1.2, INVALID),    \
        FAULT(FLOAT, member.x, #member, NAN, INVALID)
/* NOLINTEND(bugprone-macro-parentheses) */
#define NOT_A_DEF_SIZE                                                                             \
    COUNT(size, 0, INVALID), COUNT(size, sizeof(DEF) - 4, INVALID),                                \
        COUNT(size, sizeof(DEF) + 8, INVALID)

static void plant(void *def, const fault *x) {
    float narrow = (float)x->value;
    uint32_t word = x->type == WORD ? (uint32_t)x->value : 0;
    char *at = (char *)def + x->offset;
    if (x->type == FLOAT) memcpy(at, &narrow, sizeof narrow);
    if (x->type == DOUBLE) memcpy(at, &x->value, sizeof x->value);
    if (x->type == WORD) memcpy(at, &word, sizeof word);
}

#define EACH_FAULT(faults) for (const fault *x = (faults); x < (faults) + SN_COUNT(faults); x++)

#define DEF sn_world_def
static const fault world_faults[] = {
    NOT_FINITE(gravity.y),       NUMBER(gravity.x, 1e20, LIMIT),
    COUNT(substeps, 0, INVALID), COUNT(substeps, SN_MAX_SUBSTEPS + 1, LIMIT),
    COUNT(threads, 0, INVALID),  COUNT(threads, SN_MAX_THREADS + 1, LIMIT),
    COUNT(sleep, 2, INVALID),    COUNT(simd, 99, INVALID),
    COUNT(solver, 3, INVALID),   NOT_A_SIZE(sleep_speed),
    NOT_A_SIZE(sleep_time),      NOT_A_SIZE(bounce_speed)};
#undef DEF

static void bad_world_defs_are_refused(void **state) {
    (void)state;
    EACH_FAULT(world_faults) {
        sn_world_def def = hearing_def();
        plant(&def, x);
        REFUSED(sn_world_set(f.world, &def), x->status, x->field);
        assert_null(sn_world_create(&def));
        check_refusal("sn_world_create", x->status, x->field);
    }
    counting_allocator allocator = {0};
    sn_world_def def = counted_def(&allocator);
    REFUSED(sn_world_set(f.world, &def), INVALID, "allocate");
    def.release = NULL;
    assert_null(sn_world_create(&def));
    def = hearing_def();
    def.size++;
    assert_null(sn_world_create(&def));
    REFUSED(sn_world_set(f.world, &def), INVALID, "size");
    REFUSED(sn_world_set(f.world, NULL), INVALID, "def");
}

static void bad_steps_are_refused_and_zero_does_nothing(void **state) {
    (void)state;
    REFUSED(sn_world_step(f.world, -1e-9f), INVALID, "dt");
    REFUSED(sn_world_step(f.world, NAN), INVALID, "dt");
    REFUSED(sn_world_step(f.world, INFINITY), INVALID, "dt");
    REFUSED(sn_world_step(f.world, 1.001f * SN_MAX_STEP), LIMIT, "dt");
    assert_ok(sn_world_step(f.world, 0));
    assert_true(saves_as(f.world, f.before));
}

#define DEF sn_body_def
static const fault body_faults[] = {
    NOT_A_DEF_SIZE,
    COUNT(type, 3, INVALID),
    COUNT(flags, 16, INVALID),
    COUNT(locks, 64, INVALID),
    NOT_A_SIZE(sleep_speed),
    FAULT(DOUBLE, pose.p.x, "pose.p.x", NAN, INVALID),
    FAULT(DOUBLE, pose.p.y, "pose.p.y", INFINITY, INVALID),
    FAULT(DOUBLE, pose.p.z, "pose.p.z", -1.001 * SN_MAX_DISTANCE, LIMIT),
    NOT_A_ROTATION(pose.q),
    NOT_FINITE(velocity.x),
    NOT_FINITE(spin.z),
    NUMBER(velocity.y, 1.001 * SN_MAX_SPEED, LIMIT),
    NUMBER(spin.y, -1.001 * SN_MAX_SPEED, LIMIT),
    NOT_A_SIZE(linear_damping),
    NOT_A_SIZE(angular_damping),
    NOT_FINITE(gravity_scale),
    NOT_A_SIZE(mass.mass),
    NUMBER(mass.mass, 2 * SN_MAX_MASS, LIMIT),
    NUMBER(mass.mass, SN_MIN_MASS / 2, LIMIT),
    NOT_FINITE(mass.center.x),
    NOT_FINITE(mass.inertia.y),
    NOT_FINITE(mass.products.z),
    FAULT(FLOAT, mass.inertia.x, "mass.inertia", 0, INVALID),
    FAULT(FLOAT, mass.inertia.z, "mass.inertia", -1, INVALID),
    FAULT(FLOAT, mass.products.y, "mass.products", 1.5, INVALID)};
#undef DEF

static void bad_body_defs_are_refused(void **state) {
    (void)state;
    EACH_FAULT(body_faults) {
        sn_body_def def = body_def_at(SN_DYNAMIC, 1, 2, 3);
        def.mass = (sn_mass){.mass = 1, .inertia = {1, 1, 1}};
        plant(&def, x);
        NOT_MADE(sn_body_create(f.world, &def), x->status, x->field);
        REFUSED(sn_body_set(f.world, f.a, &def), x->status, x->field);
    }
    sn_body_def def = body_def_at(SN_DYNAMIC, 0, 0, 0);
    REFUSED(sn_body_set(f.world, f.ground, &def), INVALID, "SN_PLANE");
    NOT_MADE(sn_body_create(f.world, NULL), INVALID, "def");
    REFUSED(sn_body_get(f.world, f.a, &def, 12), INVALID, "size");
    REFUSED(sn_body_inspect(f.world, f.a, NULL, sizeof(sn_body_info)), INVALID, "NULL");
}

static void bad_motion_is_refused(void **state) {
    (void)state;
    const sn_vec3 none = {0, 0, 0}, nan = {0, NAN, 0}, up = {0, 1, 0};
    REFUSED(sn_body_apply_force(f.world, f.a, nan, none), INVALID, "force.y");
    REFUSED(sn_body_apply_force(f.world, f.a, up, nan), INVALID, "torque.y");
    REFUSED(sn_body_apply_force(f.world, f.a, (sn_vec3){1e30f, 0, 0}, up), LIMIT, "force.x");
    REFUSED(sn_body_apply_force_at(f.world, f.a, up, (sn_point){NAN, 0, 0}), INVALID, "at.x");
    REFUSED(sn_body_apply_force_at(f.world, f.a, (sn_vec3){0, 1e17f, 0}, (sn_point){1e3, 0, 0}),
            LIMIT, "torque.z");
    REFUSED(sn_body_apply_field_force(f.world, f.a, nan, none), INVALID, "force.y");
    REFUSED(sn_body_apply_impulse(f.world, f.a, nan, none), INVALID, "linear.y");
    REFUSED(sn_body_apply_impulse(f.world, f.a, (sn_vec3){2e6f, 0, 0}, none), LIMIT, "velocity.x");
    REFUSED(sn_body_apply_impulse(f.world, f.a, up, (sn_vec3){1e17f, 0, 0}), LIMIT, "spin.x");
    REFUSED(sn_body_apply_impulse_at(f.world, f.a, nan, (sn_point){0, 0, 0}), INVALID, "impulse.y");

    sn_pose pose = {{0, 0, 0}, {0, 0, 0, 1}};
    REFUSED(sn_body_move_to(f.world, f.a, &pose), INVALID, "kinematic");
    REFUSED(sn_body_move_to(f.world, f.kinematic, NULL), INVALID, "pose");
    pose.q.w = 0;
    REFUSED(sn_body_move_to(f.world, f.kinematic, &pose), INVALID, "pose.q");
}

static void a_bulk_call_with_one_bad_item_changes_none(void **state) {
    (void)state;
    sn_body bodies[2] = {f.a, f.b};
    sn_body_state states[2] = {{.pose.q.w = 1}, {.pose.q.w = 1, .spin.x = NAN}};
    REFUSED(sn_body_set_states(f.world, bodies, 2, states), INVALID, "states[1]: spin.x");
    REFUSED(sn_body_set_states(f.world, bodies, 2, NULL), INVALID, "states");
    REFUSED(sn_body_states(f.world, NULL, 2, states), INVALID, "bodies");
    bodies[1] = f.dead;
    states[1].spin.x = 0;
    REFUSED(sn_body_set_states(f.world, bodies, 2, states), STALE, "bodies[1]");

    sn_joint joints[2] = {f.hinge, f.slider};
    sn_vec3 values[2] = {{1, 0, 0}, {0, 0, INFINITY}};
    REFUSED(sn_joint_set_targets(f.world, SN_LINEAR, joints, 2, values), INVALID, "targets[1]");
    REFUSED(sn_joint_set_velocities(f.world, SN_ANGULAR, joints, 2, values), INVALID,
            "velocities[1]");
    REFUSED(sn_joint_set_motor_caps(f.world, SN_RADIAL, joints, 2, (float[]){1, -1}), INVALID,
            "caps[1]");
    REFUSED(sn_joint_set_targets(f.world, 3, joints, 1, values), INVALID, "drive");
    joints[1].id = 0;
    values[1].z = 0;
    REFUSED(sn_joint_set_targets(f.world, SN_LINEAR, joints, 2, values), STALE, "joints[1]");
    assert_ok(sn_joint_set_targets(f.world, SN_LINEAR, NULL, 0, NULL));
}

#define DEF sn_shape_def
static const fault shape_faults[] = {NOT_A_DEF_SIZE,
                                     COUNT(type, 9, INVALID),
                                     NOT_FINITE(frame.p.x),
                                     NOT_A_ROTATION(frame.q),
                                     NOT_A_SIZE(radius),
                                     NUMBER(radius, 0, INVALID),
                                     NOT_A_SIZE(half_height),
                                     NUMBER(half_height, 0, INVALID),
                                     NUMBER(radius, 2 * SN_MAX_LENGTH, LIMIT),
                                     NUMBER(radius, SN_MIN_LENGTH / 2, LIMIT),
                                     NOT_A_SIZE(half_extents.z),
                                     NOT_A_SIZE(density),
                                     NOT_A_SIZE(mass),
                                     NOT_A_SIZE(friction),
                                     NOT_A_SIZE(restitution),
                                     NUMBER(restitution, 1.5, INVALID),
                                     NOT_A_SIZE(rolling_resistance),
                                     COUNT(flags, 256, INVALID),
                                     COUNT(reserved, 1, INVALID),
                                     COUNT(geometry, 1, INVALID),
                                     FAULT(WORD, type, "SN_PLANE", SN_PLANE, INVALID),
                                     FAULT(WORD, type, "geometry", SN_HULL, STALE)};
#undef DEF

static void bad_shape_defs_are_refused(void **state) {
    (void)state;
    EACH_FAULT(shape_faults) {
        sn_shape_def def = shape_def_of(SN_CYLINDER);
        plant(&def, x);
        NOT_MADE(sn_shape_create(f.world, f.a, &def), x->status, x->field);
        REFUSED(sn_shape_set(f.world, f.shape, &def), x->status, x->field);
    }
    sn_shape_def def = shape_def_of(SN_HULL);
    def.geometry = f.mesh;
    NOT_MADE(sn_shape_create(f.world, f.ground, &def), INVALID, "SN_MESH");
    def.type = SN_MESH;
    NOT_MADE(sn_shape_create(f.world, f.a, &def), INVALID, "dynamic");
}

#define DEF sn_joint_def
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are member names. */
#define NOT_A_RANGE(range)                                                                         \
    NUMBER(range.lower, NAN, INVALID), NUMBER(range.upper, NAN, INVALID),                          \
        FAULT(FLOAT, range.lower, #range, INFINITY, INVALID),                                      \
        FAULT(FLOAT, range.upper, #range, -INFINITY, INVALID)
#define NOT_A_DRIVE(d)                                                                             \
    NOT_FINITE(d.target.y), NOT_FINITE(d.velocity.x), NUMBER(d.velocity.z, 2e6, LIMIT),            \
        COUNT(d.motor_axes, 8, INVALID), NOT_A_SIZE(d.servo_gain), NOT_A_CAP(d.servo_speed),       \
        NOT_A_CAP(d.motor_cap), COUNT(d.spring_axes, 8, INVALID),                                  \
        COUNT(d.spring_mode, 2, INVALID), NOT_A_SIZE(d.spring.hertz),                              \
        NOT_A_SIZE(d.spring.damping_ratio), NOT_A_SIZE(d.stiffness), NOT_A_SIZE(d.damping),        \
        NOT_A_CAP(d.spring_cap), FAULT(WORD, d.reserved[4], #d ".reserved", 1, INVALID)
#define NOT_AN_AXIS(a)                                                                             \
    NOT_A_CAP(a.motor_cap), NOT_A_CAP(a.spring_cap), NOT_A_SIZE(a.spring.hertz),                   \
        NOT_A_SIZE(a.spring.damping_ratio), NOT_A_SIZE(a.stiffness), NOT_A_SIZE(a.damping)
/* NOLINTEND(bugprone-macro-parentheses) */
static const fault joint_faults[] = {
    NOT_A_DEF_SIZE,
    COUNT(collide, 2, INVALID),
    NOT_FINITE(frame_a.p.x),
    NOT_FINITE(frame_b.p.z),
    NOT_FINITE(frame_a_remainder.y),
    NOT_A_ROTATION(frame_a.q),
    NOT_A_ROTATION(frame_b.q),
    NOT_A_RANGE(x),
    NOT_A_RANGE(y),
    NOT_A_RANGE(z),
    NOT_A_RANGE(twist),
    NOT_A_RANGE(swing_y),
    NOT_A_RANGE(swing_z),
    NOT_A_RANGE(distance),
    NUMBER(x.lower, 0.1, INVALID), /* above its upper bound */
    NUMBER(swing_y.lower, 0.1, INVALID),
    NUMBER(swing_z.upper, -0.1, INVALID),
    NUMBER(swing_y.upper, 3.12, INVALID),
    NUMBER(distance.lower, -1, INVALID),
    NUMBER(distance.upper, -1, INVALID),
    NOT_A_SIZE(linear_softness.hertz),
    NOT_A_SIZE(angular_softness.damping_ratio),
    NOT_A_DRIVE(linear),
    NOT_A_DRIVE(angular),
    NOT_A_DRIVE(radial),
    NOT_AN_AXIS(linear_axes[0]),
    NOT_AN_AXIS(angular_axes[2]),
    COUNT(swing_mode, 3, INVALID),
    FAULT(WORD, swing_mode, "twist", SN_SWING_CARDAN, INVALID), /* which is free */
    NOT_A_CAP(break_force),
    NOT_A_CAP(break_torque),
    COUNT(flags, 128, INVALID),
    COUNT(solver, 3, INVALID),
    COUNT(reserved, 1, INVALID)};
#undef DEF

static void bad_joint_defs_are_refused(void **state) {
    (void)state;
    EACH_FAULT(joint_faults) {
        sn_joint_def def = read_joint_def(f.world, f.ball);
        plant(&def, x);
        NOT_MADE(sn_joint_create(f.world, &def), x->status, x->field);
        REFUSED(sn_joint_set(f.world, f.ball, &def), x->status, x->field);
    }
    sn_joint_def def = read_joint_def(f.world, f.ball);
    def.a = f.ground;
    REFUSED(sn_joint_set(f.world, f.ball, &def), INVALID, "fixed");
    def.a = def.b;
    NOT_MADE(sn_joint_create(f.world, &def), INVALID, "same body");
    def.b = SN_WORLD;
    NOT_MADE(sn_joint_create(f.world, &def), INVALID, "SN_WORLD");

    const size_t size = sizeof def;
    sn_pose at = {{0, 0, 0}, {0, 0, 0, 0}};
    REFUSED(sn_joint_def_init(&def, size, f.world, -1, f.a, f.b, NULL, NULL), INVALID, "preset");
    REFUSED(sn_joint_def_init(&def, size, f.world, SN_WELD, f.a, f.a, NULL, NULL), INVALID, "same");
    REFUSED(sn_joint_def_init(&def, size, f.world, SN_WELD, f.a, f.b, &at, NULL), INVALID, "at.q");
    REFUSED(sn_joint_def_init(&def, 8, f.world, SN_WELD, f.a, f.b, NULL, NULL), INVALID, "size");

    /* A def that is used again must not make its last joint a second time. */
    assert_ok(sn_joint_def_init(&def, size, f.world, SN_WELD, f.a, f.b, NULL, NULL));
    REFUSED(sn_joint_def_init(&def, size, f.world, SN_WELD, f.a, f.b, &at, NULL), INVALID, "at.q");
    assert_int_equal(sn_joint_create(f.world, &def).id, 0);
    assert_non_null(strstr(sn_world_error(f.world), "frame_a.q is (0, 0, 0, 0)"));
    sn_joint_def_init(&def, size, f.world, SN_WELD, f.a, (sn_body){0}, NULL, NULL);
    assert_int_equal(sn_joint_create(f.world, &def).id, 0);
    assert_non_null(strstr(sn_world_error(f.world), "b is a null handle"));
}

static void bad_swings_and_turns_are_refused(void **state) {
    (void)state;
    sn_joint_def def = read_joint_def(f.world, f.ball);
    def.swing_mode = SN_SWING_PYRAMID;
    def.swing_y.lower = 3.12f;
    REFUSED(sn_joint_set(f.world, f.ball, &def), INVALID, "swing_y.lower");
    def = read_joint_def(f.world, f.hinge);
    def.swing_mode = SN_SWING_CARDAN;
    def.twist = (sn_range){-1, 1};
    REFUSED(sn_joint_set(f.world, f.hinge, &def), INVALID, "gear");
    const size_t first_size = offsetof(sn_joint_def, tolerance);
    REFUSED(sn_joint_def_init(&def, first_size, f.world, SN_UNIVERSAL, f.a, f.b, NULL, NULL),
            INVALID, "SN_UNIVERSAL");

    REFUSED(sn_joint_set_turns(f.world, f.hinge, NAN), INVALID, "turns");
    REFUSED(sn_joint_set_turns(f.world, f.hinge, 1e9), LIMIT, "turns");
    REFUSED(sn_joint_set_turns(f.world, f.ball, 1), INVALID, "count turns");
    REFUSED(sn_joint_set_turns(f.world, f.slider, 1), INVALID, "count turns");
    assert_ok(sn_joint_set_turns(f.world, f.hinge, 0.3));
    assert_true(saves_as(f.world, f.before));
}

static void bad_curves_are_refused(void **state) {
    (void)state;
    sn_curve_point points[SN_MAX_CURVE_POINTS + 1] = {{1, 1}, {1, 0}};
    REFUSED(sn_joint_set_curve(f.world, f.hinge, SN_ANGULAR, points, 2), INVALID, "rise");
    REFUSED(sn_joint_set_curve(f.world, f.hinge, SN_ANGULAR, points, SN_COUNT(points)), LIMIT,
            "count");
    REFUSED(sn_joint_set_curve(f.world, f.hinge, SN_ANGULAR, NULL, 1), INVALID, "points");
    points[0].cap = -1;
    REFUSED(sn_joint_set_curve(f.world, f.hinge, SN_ANGULAR, points, 1), INVALID, "cap");
}

#define DEF sn_gear_def
static const fault gear_faults[] = {
    NOT_A_DEF_SIZE,
    NOT_FINITE(weights[0]),
    NUMBER(weights[1], 0, INVALID),
    NOT_FINITE(weights[2]),
    NOT_A_CAP(slip_torque),
    COUNT(coordinates[0], 2, INVALID),
    COUNT(flags, 128, INVALID),
    NOT_A_CAP(break_torque),
    COUNT(joints[2], 77, STALE),
    FAULT(WORD, coordinates[1], "distance.upper", SN_ROPE_LENGTH, INVALID)};
#undef DEF

static void bad_gears_are_refused(void **state) {
    (void)state;
    EACH_FAULT(gear_faults) {
        sn_gear_def def = gear_def_of(f.hinge, f.slider, 2);
        plant(&def, x);
        NOT_MADE(sn_gear_create(f.world, &def), x->status, x->field);
        REFUSED(sn_gear_set(f.world, f.gear, &def), x->status, x->field);
    }
    sn_gear_def def = gear_def_of(f.hinge, f.hinge, 2);
    NOT_MADE(sn_gear_create(f.world, &def), INVALID, "same joint");
    def.joints[1] = f.ball;
    NOT_MADE(sn_gear_create(f.world, &def), INVALID, "swing");
    def = gear_def_of(f.slider, f.hinge, 2);
    REFUSED(sn_gear_set(f.world, f.gear, &def), INVALID, "fixed");

    sn_joint_def joint = read_joint_def(f.world, f.hinge);
    joint.x.upper = 1;
    REFUSED(sn_joint_set(f.world, f.hinge, &joint), INVALID, "gear");
    joint.x.upper = 0;
    joint.twist = (sn_range){0, 0};
    REFUSED(sn_joint_set(f.world, f.hinge, &joint), INVALID, "gear");
}

static void bad_records_are_refused(void **state) {
    (void)state;
    const uint64_t words[3] = {1, 2, 3};
    NOT_MADE(sn_record_create(f.world, 300, SIZE_MAX), LIMIT, "count");
    REFUSED(sn_record_resize(f.world, f.record, SN_MAX_RECORD_WORDS + 1), LIMIT, "count");
    REFUSED(sn_record_write(f.world, f.record, 0, words, 3), INVALID, "count");
    REFUSED(sn_record_write(f.world, f.record, SIZE_MAX, words, 2), INVALID, "first");
    REFUSED(sn_record_write(f.world, f.record, 0, NULL, 1), INVALID, "words");
}

static void refuse_handle(uint64_t id) {
    sn_world *w = f.world;
    sn_body body = {id};
    sn_body_def body_def = body_def_at(SN_DYNAMIC, 0, 0, 0);
    sn_body_state body_state;
    const sn_vec3 v = {1, 0, 0};
    REFUSED(sn_body_destroy(w, body), STALE, "body");
    REFUSED(sn_body_get(w, body, &body_def, sizeof body_def), STALE, "body");
    REFUSED(sn_body_set(w, body, &body_def), STALE, "body");
    REFUSED(sn_body_states(w, &body, 1, &body_state), STALE, "bodies[0]");
    REFUSED(sn_body_move_to(w, body, &body_def.pose), STALE, "body");
    REFUSED(sn_body_apply_force(w, body, v, v), STALE, "body");
    REFUSED(sn_body_apply_impulse(w, body, v, v), STALE, "body");
    REFUSED(sn_body_set_awake(w, body, 1), STALE, "body");
    REFUSED(sn_body_freeze(w, body, 1), STALE, "body");
    assert_int_equal(sn_body_joints(w, body, NULL, 0), 0);
    check_refusal("sn_body_joints", STALE, "body");

    sn_shape shape = {id};
    sn_shape_def shape_def = shape_def_of(SN_BOX);
    NOT_MADE(sn_shape_create(w, body, &shape_def), STALE, "body");
    NOT_MADE(sn_shape_body(w, shape), STALE, "shape");
    REFUSED(sn_shape_set(w, shape, &shape_def), STALE, "shape");
    REFUSED(sn_shape_destroy(w, shape), STALE, "shape");

    sn_joint joint = {id};
    sn_joint_def joint_def = read_joint_def(w, f.ball);
    sn_joint_state joint_state;
    REFUSED(sn_joint_set(w, joint, &joint_def), STALE, "joint");
    REFUSED(sn_joint_states(w, &joint, 1, &joint_state, sizeof joint_state), STALE, "joints[0]");
    REFUSED(sn_joint_set_curve(w, joint, SN_LINEAR, NULL, 0), STALE, "joint");
    REFUSED(sn_joint_set_turns(w, joint, 1), STALE, "joint");
    REFUSED(sn_joint_destroy(w, joint), STALE, "joint");
    joint_def.a = body;
    NOT_MADE(sn_joint_create(w, &joint_def), STALE, "a ");
    REFUSED(sn_gear_destroy(w, (sn_gear){id}), STALE, "gear");
    REFUSED(sn_record_destroy(w, (sn_record){id}), STALE, "record");

    assert_false(sn_body_exists(w, body) || sn_shape_exists(w, shape) || sn_joint_exists(w, joint));
    assert_false(sn_gear_exists(w, (sn_gear){id}));
    assert_null(sn_record_words(w, (sn_record){id}, SN_FIRST_USER_RECORD, NULL));
    assert_int_equal(f.reports, 0);
}

static void null_stale_and_made_up_handles_are_refused(void **state) {
    (void)state;
    refuse_handle(0);
    refuse_handle((uint64_t)1 << 32 | 1000000);
    refuse_handle((uint64_t)2 << 32);
    refuse_handle(0xdeadbeefdeadbeefu);
    /* Its slot has been used again. */
    assert_int_equal((uint32_t)f.dead.id, (uint32_t)f.a.id);
    REFUSED(sn_body_destroy(f.world, f.dead), STALE, "destroyed");
}

static void a_null_world_is_refused(void **state) {
    (void)state;
    sn_body_def def = body_def_at(SN_DYNAMIC, 0, 0, 0);
    size_t size;
    assert_int_equal(sn_world_step(NULL, 0.01f), INVALID);
    assert_int_equal(sn_body_create(NULL, &def).id, 0);
    assert_int_equal(sn_body_apply_force(NULL, f.a, def.spin, def.spin), INVALID);
    assert_int_equal(sn_joint_set_motor_caps(NULL, 0, &f.hinge, 1, &def.spin.x), INVALID);
    assert_int_equal(sn_world_save(NULL, NULL, 0, &size), INVALID);
    assert_int_equal(sn_world_load(NULL, f.before.bytes, f.before.size), INVALID);
    assert_int_equal(sn_world_bodies(NULL, NULL, 0), 0);
    assert_int_equal(sn_world_hash(NULL), 0);
    assert_int_equal(sn_world_status(NULL), INVALID);
    assert_non_null(sn_world_error(NULL));
    assert_int_equal(sn_body_def_init(NULL, sizeof def), INVALID);
    sn_world_destroy(NULL);
}

static void only_changing_calls_are_remembered(void **state) {
    (void)state;
    REFUSED(sn_world_step(f.world, -2), INVALID, "dt is -2");
    assert_string_equal(sn_world_error(f.world), f.message);
    sn_body_state out;
    REFUSED(sn_body_states(f.world, &f.dead, 1, &out), STALE, "bodies");
    assert_ok(sn_world_step(f.world, 0));
    assert_int_equal(sn_world_status(f.world), INVALID);
    assert_non_null(strstr(sn_world_error(f.world), "sn_world_step"));
    assert_int_equal(sn_world_fail(f.world, LIMIT, sn_world_error(f.world) + 3), LIMIT);
    assert_int_equal(sn_world_status(f.world), LIMIT);
    assert_string_equal(f.message, sn_world_error(f.world));
    assert_memory_equal(f.message, "world_step: dt", 14);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_world_defs_are_refused),
        cmocka_unit_test(bad_steps_are_refused_and_zero_does_nothing),
        cmocka_unit_test(bad_body_defs_are_refused),
        cmocka_unit_test(bad_motion_is_refused),
        cmocka_unit_test(a_bulk_call_with_one_bad_item_changes_none),
        cmocka_unit_test(bad_shape_defs_are_refused),
        cmocka_unit_test(bad_joint_defs_are_refused),
        cmocka_unit_test(bad_swings_and_turns_are_refused),
        cmocka_unit_test(bad_curves_are_refused),
        cmocka_unit_test(bad_gears_are_refused),
        cmocka_unit_test(bad_records_are_refused),
        cmocka_unit_test(null_stale_and_made_up_handles_are_refused),
        cmocka_unit_test(a_null_world_is_refused),
        cmocka_unit_test(only_changing_calls_are_remembered),
    };
    return RUN_TESTS_BETWEEN(set_up, tear_down, tests, argc, argv);
}
