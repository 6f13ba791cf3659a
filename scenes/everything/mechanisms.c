/* Every joint, drive and gear, once on each solver; a net; and a cart that is left to choose. */
#include "everything/stage.h"

#include <math.h>

enum { NET_SIDE = 12 };

static sn_joint_def joint_at(sn_world *world, int32_t preset, sn_body a, sn_body b, sn_pose at) {
    sn_joint_def def = {0};
    sn_joint_def_init(&def, sizeof def, world, preset, a, b, &at, NULL);
    return def;
}

static sn_body add_part(sn_world *world, uint32_t type, sn_pose pose) {
    sn_shape_def shape = stage_shape(type);
    shape.group = 1;
    return stage_body(world, SN_DYNAMIC, pose, shape);
}

enum { RIGID, SOFT, SERVO, SHOULDER, HOLD, SPRUNG, FREE, ROD, WINCH, WEAK, FEATURE_COUNT };

static void add_feature(sn_joint_def *def, int feature) {
    switch (feature) {
    case SOFT: def->linear_softness = def->angular_softness = (sn_softness){12, 0.7f}; break;
    case SERVO:
        def->twist = (sn_range){-0.3f, 4};
        def->angular.target.x = 5;
        def->angular.servo_gain = 3;
        def->angular.motor_cap = 40;
        break;
    case SHOULDER:
        def->twist = (sn_range){-0.2f, 0.3f};
        def->swing_y = (sn_range){-0.3f, 1};
        def->swing_z = (sn_range){-0.6f, 1.7f};
        def->angular.servo_gain = 10;
        def->angular.motor_cap = 30;
        break;
    case HOLD: def->angular.spring_cap = 25; break;
    case SPRUNG:
        def->x = (sn_range){-0.1f, 0.05f};
        def->linear.spring_mode = SN_SPRING_STIFFNESS;
        def->linear.stiffness = 900;
        def->linear.damping = 20;
        def->linear.spring_cap = INFINITY;
        break;
    case FREE:
        def->linear.servo_gain = def->angular.servo_gain = 12;
        def->linear.motor_cap = 400;
        def->angular.motor_cap = 20;
        break;
    case WINCH:
        def->distance.lower = 0;
        def->radial.velocity.x = -0.05f;
        def->radial.motor_cap = 150;
        break;
    case WEAK: def->break_force = 20; break;
    default: break;
    }
}

/* An arm with one joint of each kind, which falls and swings. Gives its shoulder. */
static sn_joint add_arm(sn_world *world, uint32_t solver, double z) {
    static const int32_t presets[FEATURE_COUNT] = {SN_WELD,     SN_WELD,   SN_HINGE, SN_BALL,
                                                   SN_POINT,    SN_SLIDER, SN_DRIVE, SN_DISTANCE,
                                                   SN_DISTANCE, SN_HINGE};
    sn_joint joints[FEATURE_COUNT];
    sn_body last = SN_WORLD;
    for (int i = 0; i < FEATURE_COUNT; i++) {
        sn_pose at = stage_at(0.5 * i, 4, z);
        sn_pose middle = stage_at(0.5 * i + 0.25, 4, z + 0.0625);
        sn_body body = add_part(world, (uint32_t)i % SN_HULL, middle);
        sn_joint_def def = {0};
        sn_joint_def_init(&def, sizeof def, world, presets[i], last, body, &at,
                          presets[i] == SN_DISTANCE ? &middle : NULL);
        add_feature(&def, i);
        def.solver = solver;
        joints[i] = sn_joint_create(world, &def);
        last = body;
    }
    return joints[SHOULDER];
}

static sn_gear_def gear_between(sn_joint a, sn_joint b, float ratio) {
    sn_gear_def def;
    sn_gear_def_init(&def, sizeof def);
    def.joints[0] = a;
    def.joints[1] = b;
    def.weights[0] = 1;
    def.weights[1] = ratio;
    return def;
}

/* An engine with a torque curve drives a gearbox, a differential, a rack, a gear that breaks and a
 * winch drum. Gives the gearbox. */
static sn_gear add_gear_train(sn_world *world, uint32_t solver, double z) {
    enum { ENGINE, SHAFT, LEFT, RIGHT, FRAGILE, RACK, ROPE, JOINT_COUNT };
    sn_joint joints[JOINT_COUNT];
    for (int i = 0; i < JOINT_COUNT; i++) {
        sn_pose at = stage_at(-2 - i, 3, z);
        sn_body part = add_part(world, SN_CYLINDER, at);
        sn_joint_def def = joint_at(world, i == RACK ? SN_SLIDER : SN_HINGE, SN_WORLD, part, at);
        if (i == ENGINE) {
            def.angular.velocity.x = 30;
            def.angular.motor_cap = 20;
        } else if (i == ROPE) {
            sn_pose hook = stage_at(-2 - i, 6, z);
            sn_joint_def_init(&def, sizeof def, world, SN_DISTANCE, SN_WORLD, part, &hook, &at);
            def.distance.lower = 0;
        }
        def.solver = solver;
        joints[i] = sn_joint_create(world, &def);
    }
    static const sn_curve_point curve[] = {{0, 8}, {10, 18}, {35, 2}};
    sn_joint_set_curve(world, joints[ENGINE], SN_ANGULAR, curve, 3);

    sn_gear_def gears[] = {gear_between(joints[SHAFT], joints[LEFT], -0.5f),
                           gear_between(joints[LEFT], joints[RACK], 40),
                           gear_between(joints[RIGHT], joints[FRAGILE], 0.3f),
                           gear_between(joints[SHAFT], joints[ROPE], 30),
                           gear_between(joints[ENGINE], joints[SHAFT], 2.5f)};
    gears[0].joints[2] = joints[RIGHT];
    gears[0].weights[2] = -0.5f;
    gears[1].slip_torque = 0.02f;
    gears[2].break_torque = 0.05f;
    gears[3].coordinates[1] = SN_ROPE_LENGTH;
    for (int i = 0; i < 4; i++) sn_gear_create(world, &gears[i]);
    return sn_gear_create(world, &gears[4]);
}

/* Full of loops, and enough work to be shared between threads. */
static void add_net(sn_world *world) {
    sn_body knots[NET_SIDE * NET_SIDE];
    for (int i = 0; i < NET_SIDE * NET_SIDE; i++) {
        int row = i / NET_SIDE;
        double x = 12 + 0.5 * (i % NET_SIDE);
        double z = 0.5 * row;
        knots[i] = add_part(world, SN_SPHERE, stage_at(x, 4, z));
        sn_body before = row > 0 ? knots[i - NET_SIDE] : SN_WORLD;
        sn_joint_def def = joint_at(world, SN_POINT, before, knots[i], stage_at(x, 4, z - 0.25));
        def.solver = SN_SOLVER_WIDE;
        sn_joint_create(world, &def);
        if (i % NET_SIDE == 0) continue;
        def = joint_at(world, SN_POINT, knots[i - 1], knots[i], stage_at(x - 0.25, 4, z));
        sn_joint_create(world, &def);
    }
}

static sn_body add_cart(sn_world *world) {
    sn_shape_def load = stage_shape(SN_BOX);
    load.mass = 600;
    load.group = 1;
    sn_body cart = stage_body(world, SN_DYNAMIC, stage_at(-14, 0.5, 0), load);
    for (int i = 0; i < 4; i++) {
        sn_pose at = stage_at(i % 2 ? -13.25 : -14.75, 0.25, i < 2 ? 1 : -1);
        sn_pose on_its_side = {at.p, sn_quat_from_axis((sn_vec3){0, 1, 0})};
        sn_body wheel = add_part(world, SN_CYLINDER, on_its_side);
        sn_joint_def def = joint_at(world, SN_HINGE, cart, wheel, at);
        def.angular.velocity.x = (float)(10 + i);
        def.angular.motor_cap = 80;
        sn_joint_create(world, &def);
    }
    return cart;
}

void stage_add_mechanisms(stage *s) {
    for (uint32_t solver = SN_SOLVER_WIDE; solver <= SN_SOLVER_DIRECT; solver++) {
        s->shoulder = add_arm(s->world, solver, 6 + 4.0 * solver);
        s->gearbox = add_gear_train(s->world, solver, 8 + 4.0 * solver);
    }
    add_net(s->world);
    s->cart = add_cart(s->world);
}
