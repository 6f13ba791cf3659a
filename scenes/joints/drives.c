/* Free drives: a hand that follows a target within a force and a torque. */
#include "catalog.h"
#include "measure.h"
#include "parts.h"

enum { POSITION_ERROR, ANGLE_ERROR, FORCE, TORQUE };

#define CUBE_SIDE 0.2
#define FORCE_CAP 40
#define TORQUE_CAP 0.5

static void build_drive(scene *s) {
    sn_body cube = scene_cube(s, dv(0, 0, 0), CUBE_SIDE, s->variant.load);
    sn_joint_def def = scene_joint_def(s, SN_DRIVE, SN_WORLD, cube, dp_at(0, 0, 0));
    make_servo(&def.linear, FORCE_CAP);
    make_servo(&def.angular, TORQUE_CAP);
    scene_add_joint(s, def);
}

/* It starts away from the cube, so that both caps are reached, and stops after 2.2 s. */
static void drive_target(const scene *s, dvec *position, dvec *angles) {
    dvec round = unit_circle(2 * PI * (s->time < 2.2 ? s->time : 2.2));
    *position = dv(0.3 * round.x, 0.2 * round.y, 0.1 * (round.x + round.y));
    *angles = dv(0.8 * round.x, 0.6 * round.y, -0.5 * round.x);
}

static void control_drive(scene *s) {
    dvec position, angles;
    drive_target(s, &position, &angles);
    scene_set_target(s, s->joints[0], SN_LINEAR, position);
    scene_set_target(s, s->joints[0], SN_ANGULAR, angles);
}

static void measure_drive(scene *s) {
    dvec position, angles, *before = s->state;
    drive_target(s, &position, &angles);
    dpose pose = scene_pose(s, s->bodies[0]);
    scene_record(s, POSITION_ERROR, dv_distance(pose.p, position) / MM);
    scene_record(s, ANGLE_ERROR, dv_distance(dq_angles(pose.q), angles) / DEGREE);

    double mass = s->variant.load, inertia = mass * CUBE_SIDE * CUBE_SIDE / 6;
    dvec velocity = scene_velocity(s, s->bodies[0]), spin = scene_spin(s, s->bodies[0]);
    dvec unaided = dv_add(before[0], dv(0, -GRAVITY * s->dt, 0));
    scene_peak(s, FORCE, mass * dv_distance(velocity, unaided) / s->dt / FORCE_CAP / PERCENT);
    scene_peak(s, TORQUE, inertia * dv_distance(spin, before[1]) / s->dt / TORQUE_CAP / PERCENT);
    before[0] = velocity;
    before[1] = spin;
}

const scene_def drive_scene = {
    .name = "drive",
    .summary = "A cube on a capped drive follows a moving target, which then stops.",
    .seconds = 4,
    .state_size = 2 * sizeof(dvec),
    .build = build_drive,
    .control = control_drive,
    .measure = measure_drive,
    .figures = {{"position error", "mm", 0, 0.5},
                {"angle error", "deg", 0, 0.1},
                {"force / cap", "%", 99, 100.1},
                {"torque / cap", "%", 99, 100.1}},
    .variants = (const scene_variant[]){{.name = "2kg", .load = 2}, {0}},
};

enum { DEPTH, PUSHED, CLIMB };
enum { TORSO, HAND };

#define WALL_X 0.6
#define HAND_SIDE 0.1
#define PINNED_AT 1.0

/* The torso floats until the hand is pinned; then it has its weight to lift. */
static void build_wall(scene *s) {
    s->body.gravity_scale = 0;
    sn_body torso = scene_sphere(s, dv(0, 0, 0), 0.25, 10 * s->variant.load);
    sn_body hand = scene_cube(s, dv(0.4, 0, 0), HAND_SIDE, 0.5);
    sn_joint_def def = scene_joint_def(s, SN_DRIVE, torso, hand, dp_at(0.4, 0, 0));
    make_servo(&def.linear, 400 * s->variant.load);
    make_servo(&def.angular, 200 * s->variant.load);
    def.linear.servo_speed = 1.5f;
    def.linear.target.x = 0.5f;
    scene_add_joint(s, def);
    s->shape.group = 0;
    scene_box(s, dp_at(WALL_X + 0.1, 0, 0), dv(0.2, 3, 3), 0);
}

static void control_wall(scene *s) {
    if (!scene_at(s, PINNED_AT)) return;
    scene_join(s, SN_WELD, SN_WORLD, s->bodies[HAND], scene_pose(s, s->bodies[HAND]));
    scene_set_target(s, s->joints[0], SN_LINEAR, dv(0, -0.4, 0));
    sn_body_def def;
    if (sn_body_get(s->world, s->bodies[TORSO], &def, sizeof def) != SN_OK) return;
    def.gravity_scale = 1;
    sn_body_set(s->world, s->bodies[TORSO], &def);
}

static void measure_wall(scene *s) {
    dpose hand = scene_pose(s, s->bodies[HAND]);
    dvec torso = scene_pose(s, s->bodies[TORSO]).p, x = dq_rotate(dq_inverse(hand.q), dv(1, 0, 0));
    double furthest = hand.p.x + HAND_SIDE / 2 * (fabs(x.x) + fabs(x.y) + fabs(x.z));
    scene_peak(s, DEPTH, worse(furthest - WALL_X, 0) / MM);
    if (scene_at(s, PINNED_AT)) scene_record(s, PUSHED, -torso.x);
    scene_record(s, CLIMB, torso.y);
}

const scene_def wall_scene = {
    .name = "wall",
    .summary = "A hand driven into a wall pushes its body away; pinned, it pulls the body up.",
    .seconds = 3.5,
    .wide_substeps = 16,
    .build = build_wall,
    .control = control_wall,
    .measure = measure_wall,
    .figures = {{"depth in the wall", "mm", 0, 1},
                {"body pushed away", "m", 0.35, INFINITY},
                {"body climbs", "m", 0.37, 0.43}},
    .variants = (const scene_variant[]){{.name = "70kg", .load = 7}, {0}},
};
