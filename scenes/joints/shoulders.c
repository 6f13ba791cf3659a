/* Swing and twist limits on an arm of 2 kg and 0.3 m, without gravity. */
#include "catalog.h"
#include "measure.h"
#include "parts.h"

static const scene_variant other_arms[] = {
    {.name = "4kg", .load = 2}, {.name = "longer", .size = 1.5}, {0}};

static sn_joint_def add_arm(scene *s, int32_t preset) {
    dvec tip = dv(0.3 * s->variant.size, 0, 0);
    sn_body arm = scene_link(s, dv(0, 0, 0), tip, 0.05, 2 * s->variant.load);
    return scene_joint_def(s, preset, SN_WORLD, arm, dp_at(0, 0, 0));
}

static sn_joint_def add_shoulder(scene *s, int32_t preset) {
    sn_joint_def def = add_arm(s, preset);
    def.swing_y = degrees(-20, 60);
    def.swing_z = degrees(-40, 100);
    def.twist = degrees(-45, 45);
    /* The arm's momentum at its stops, which the socket must take, grows as the root of its mass.
     */
    if (preset == SN_DRIVE) make_servo(&def.linear, 2000 * sqrt(s->variant.load));
    def.linear.servo_gain = 240; /* the whole error in one tick */
    return def;
}

static void build_cone(scene *s) {
    sn_joint_def def = add_arm(s, SN_BALL);
    def.swing_y = def.swing_z = degrees(-30, 30);
    def.twist = degrees(-10, 10);
    scene_add_joint(s, def);
}

static void build_ball(scene *s) { scene_add_joint(s, add_shoulder(s, SN_BALL)); }
static void build_drive(scene *s) { scene_add_joint(s, add_shoulder(s, SN_DRIVE)); }

/* 25 N m that goes round in 6 s, and 6 N m about the arm that flips each half second. */
static void wrench(scene *s) {
    dvec round = unit_circle(2 * PI * s->time / 6);
    dvec arm = dq_rotate(scene_pose(s, s->bodies[0]).q, dv(1, 0, 0));
    double twist = (int)(2 * s->time) % 2 ? -6 : 6;
    scene_push(s, s->bodies[0], dv(0, 0, 0),
               dv_step(dv(0, 25 * round.x, 25 * round.y), arm, twist));
}

enum { SWING, TWIST, GAP, SHORTFALL };

static void measure_limits(scene *s) {
    scene_strain strain = scene_joint_strain(s, s->joints[0]);
    scene_peak(s, SWING, strain.swing / DEGREE);
    scene_peak(s, TWIST, strain.twist / DEGREE);
    scene_peak(s, GAP, dv_length(scene_joint_pose(s, s->joints[0]).p) / MM);

    sn_joint_def def = scene_get_joint(s, s->joints[0]);
    dvec angles = scene_joint_angles(s, s->joints[0]);
    double *reached = s->state, shortfall = 0;
    double shares[] = {angles.y, -angles.y, angles.z, -angles.z};
    double bounds[] = {def.swing_y.upper, -def.swing_y.lower, def.swing_z.upper,
                       -def.swing_z.lower};
    for (int i = 0; i < 4; i++) {
        reached[i] = worse(reached[i], shares[i]);
        shortfall = worse(shortfall, bounds[i] - reached[i]);
    }
    scene_record(s, SHORTFALL, shortfall / DEGREE);
}

#define LIMIT_SCENE(wide_swing, wide_twist, wide_gap)                                              \
    .seconds = 12, .weightless = true, .state_size = 4 * sizeof(double), .control = wrench,        \
    .measure = measure_limits, .variants = other_arms,                                             \
    .figures = {{"past the swing limit", "deg", 0, 1, wide_swing},                                 \
                {"past the twist limit", "deg", 0, 0.5, wide_twist},                               \
                {"gap", "mm", 0, 0.5, wide_gap},                                                   \
                {"short of a bound", "deg", 0, 1}}

const scene_def cone_scene = {
    .name = "cone",
    .summary = "An arm is wrenched round a 30 degree cone and against its twist limits.",
    .wide_substeps = 12,
    .build = build_cone,
    LIMIT_SCENE(1.3, 1.6, 0),
};

const scene_def shoulder_scene = {
    .name = "shoulder",
    .summary = "An arm on a ball is wrenched round a lopsided ellipse.",
    .wide_substeps = 8,
    .build = build_ball,
    LIMIT_SCENE(1.1, 1.3, 1.8),
};

const scene_def shoulder_drive_scene = {
    .name = "shoulder-drive",
    .summary = "The same arm and ellipse on a drive, whose socket is a 2000 N motor.",
    .wide_substeps = 32,
    .build = build_drive,
    LIMIT_SCENE(1.1, 1.3, 1.8),
};

enum { TARGET_ERROR, STOP, SOCKET_ERROR, ARM_TURN };

/* Twist and the two swings, for a second each. The last is past the 60 degree bound. */
static const dvec reach_targets[] = {
    {20, 30, 50}, {-30, -10, -25}, {0, -8, 80}, {40, 45, -15}, {0, 85, 0}};
static const dvec socket_target = {0.03, 0.04, -0.03};

static dvec reach_target(int second) { return dv_scale(reach_targets[second], DEGREE); }

static void build_reach(scene *s) {
    sn_joint_def def = add_shoulder(s, SN_DRIVE);
    make_servo(&def.linear, 2000);
    make_servo(&def.angular, 30 * s->variant.load * s->variant.size * s->variant.size);
    scene_add_joint(s, def);
}

static void control_reach(scene *s) {
    if (s->time < 5) scene_set_target(s, s->joints[0], SN_ANGULAR, reach_target((int)s->time));
    if (scene_at(s, 6)) scene_set_target(s, s->joints[0], SN_LINEAR, socket_target);
}

static void measure_reach(scene *s) {
    dpose pose = scene_joint_pose(s, s->joints[0]);
    dquat *before_socket = s->state;
    for (int second = 0; second < 4; second++) {
        if (!scene_at(s, second + 1)) continue;
        dvec target = reach_target(second);
        dquat q = dq_mul(dq_about(dv(0, target.y, target.z)), dq_about(dv(target.x, 0, 0)));
        scene_peak(s, TARGET_ERROR, dq_angle(q, pose.q) / DEGREE);
    }
    scene_peak(s, STOP, dq_angles(pose.q).y / DEGREE);
    if (scene_at(s, 6)) *before_socket = pose.q;
    if (!scene_after(s, 7)) return;
    scene_peak(s, SOCKET_ERROR, dv_distance(pose.p, socket_target) / MM);
    scene_peak(s, ARM_TURN, dq_angle(*before_socket, pose.q) / DEGREE);
}

const scene_def reach_scene = {
    .name = "reach",
    .summary = "A 30 N m muscle reaches inside and past the ellipse; then the socket moves.",
    .seconds = 7.5,
    .weightless = true,
    .state_size = sizeof(dquat),
    .wide_substeps = 12,
    .build = build_reach,
    .control = control_reach,
    .measure = measure_reach,
    .figures = {{"error at targets", "deg", 0, 0.1, 1.3},
                {"stop at a bound of 60", "deg", 59.9, 60.1, 60.2},
                {"socket error", "mm", 0, 0.1},
                {"arm turned by the move", "deg", 0, 0.1}},
    .variants = other_arms,
};
