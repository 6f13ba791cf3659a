/* A hand that holds a hammer, a shoulder, and two ragdolls. */
#include <sinew/hand.h>
#include <sinew/ragdoll.h>

#include "measure.h"
#include "parts.h"
#include "show/exhibit.h"

enum { STRENGTH, SOFTNESS, LOAD };

/* The hand ------------------------------------------------------------------------------------- */

typedef struct {
    exhibit_controls controls;
    sn_body tracker, head;
    sn_hand hand;
} wielder;

/* A sensor that floats where it is left, and stands for a tracked controller. */
static sn_body add_tracker(scene *s, dpose at) {
    sn_body_def body = s->body;
    s->body.gravity_scale = 0;
    s->body.linear_damping = s->body.angular_damping = 30;
    sn_body tracker = scene_lump(s, at, 1, dv(1, 1, 1));
    s->body = body;
    sn_shape_def shape = s->shape;
    shape.flags = SN_SHAPE_SENSOR;
    shape.radius = 0.11f;
    sn_shape_create(s->world, tracker, &shape);
    return tracker;
}

static void build_hammer(scene *s) {
    wielder *state = s->state;
    dpose grip = dp_at(-0.45, 1.2, 0);
    scene_ground(s, dp_at(0, 0, 0));
    exhibit_block(s, dv(0.35, 0.4, 0), dv(0.9, 0.8, 0.9), PAINT_STONE);
    state->tracker = add_tracker(s, grip);

    s->shape.user_data = PAINT_WOOD;
    sn_body handle = scene_link(s, dv(-0.45, 1.08, 0), dv(-0.45, 1.8, 0), 0.02, 0.4);
    s->shape.user_data = PAINT_IRON;
    state->head = scene_box(s, dp_at(-0.45, 1.8, 0), dv(0.22, 0.1, 0.1), 1);
    scene_join(s, SN_WELD, handle, state->head, dp_at(-0.45, 1.75, 0));
    s->shape.group = 0;
    s->shape.user_data = PAINT_BLUE;
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 4 - row; i++)
            scene_cube(s, dv(0.17, 0.87 + 0.14 * row, 0.15 * (i - (3 - row) / 2.0)), 0.14, 0.5);

    sn_hand_def hand;
    sn_hand_def_init(&hand, sizeof hand);
    hand.pose = scene_to_world(s, grip);
    hand.radius = 0.06f;
    hand.solver = SN_SOLVER_AUTO;
    hand.user_data = PAINT_ORANGE;
    state->hand = sn_hand_create(s->world, &hand);
    sn_grip_def firm;
    sn_grip_def_init(&firm, sizeof firm);
    firm.max_lag = INFINITY;
    sn_hand_grab(s->world, state->hand, handle, &firm);
}

static void tune_hammer(scene *s, const double *knobs) {
    const wielder *state = s->state;
    exhibit_set_mass(s, state->head, knobs[LOAD]);
    sn_hand_set_budget(s->world, state->hand, (float)knobs[STRENGTH], (float)(knobs[STRENGTH] / 8));
    sn_hand_info info = {0};
    sn_hand_inspect(s->world, state->hand, &info, sizeof info);
    sn_joint_def grip = scene_get_joint(s, info.grip);
    grip.linear_softness = grip.angular_softness = (sn_softness){(float)knobs[SOFTNESS], 1};
    scene_set_joint(s, info.grip, grip);
}

static void swing_hammer(scene *s) {
    const wielder *state = s->state;
    double stroke = exhibit_wave(s, 5);
    dquat lowered = dq_about(dv(0, 0, -1.5 * stroke * stroke));
    dquat swept = dq_about(dv(0, -0.9 * exhibit_wave(s, 2.5), 0));
    dpose target = {scene_pose(s, state->tracker).p, dq_mul(swept, lowered)};
    sn_pose pose = scene_to_world(s, target);
    sn_hand_track(s->world, &state->hand, 1, &pose, s->dt);
}

const exhibit hammer_exhibit = {
    .title = "Grab",
    .def = {.name = "hammer",
            .summary = "A hand follows the glass ball within its budget, welded to a hammer. Drag "
                       "the ball into the bench: the hand stays out.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(wielder),
            .build = build_hammer,
            .control = swing_hammer},
    .knobs = {{"Hand's cap", "N", 10, 2000, 400},
              {"Grip softness", "Hz", 0, 60, 0},
              {"Hammer head", "kg", 0.1, 50, 2}},
    .tune = tune_hammer,
    .eye = {-1, 2, 3.5},
    .target = {0, 1, 0},
    .pull = 1000,
};

/* The shoulder --------------------------------------------------------------------------------- */

typedef struct {
    exhibit_controls controls;
    sn_body weight;
} arm_state;

/* The measured shoulder, on a post, with a weight in its hand. */
static void build_shoulder(scene *s) {
    scene_ground(s, dp_at(0, -0.7, 0));
    s->shape.user_data = PAINT_IRON;
    scene_sphere(s, dv(0, 0, 0), 0.06, 0);
    scene_link(s, dv(-0.2, 0, 0), dv(0, 0, 0), 0.025, 0);
    exhibit_block(s, dv(-0.24, -0.3, 0), dv(0.14, 0.8, 0.2), PAINT_STONE);
    s->shape.user_data = PAINT_ORANGE;
    sn_body arm = scene_link(s, dv(0, 0, 0), dv(0.5, 0, 0), 0.035, 2);
    sn_joint_def def = scene_joint_def(s, SN_BALL, SN_WORLD, arm, dp_at(0, 0, 0));
    def.swing_y = degrees(-20, 60);
    def.swing_z = degrees(-40, 100);
    def.twist = degrees(-45, 45);
    scene_add_joint(s, def);
    s->shape.user_data = PAINT_BLUE;
    sn_body weight = scene_box(s, dp_at(0.52, 0, 0), dv(0.07, 0.16, 0.07), 1);
    scene_join(s, SN_WELD, arm, weight, dp_at(0.5, 0, 0));
    ((arm_state *)s->state)->weight = weight;
}

static void tune_shoulder(scene *s, const double *knobs) {
    exhibit_set_mass(s, ((const arm_state *)s->state)->weight, knobs[LOAD]);
    sn_joint_def def = scene_get_joint(s, s->joints[0]);
    make_servo(&def.angular, knobs[STRENGTH]);
    def.angular.servo_speed = 3;
    def.angular_softness = (sn_softness){(float)knobs[SOFTNESS], 1};
    scene_set_joint(s, s->joints[0], def);
}

static void circle_arm(scene *s) {
    dvec round = dv_scale(unit_circle(2 * PI * s->time / 8), 0.85 + 0.35 * exhibit_wave(s, 5));
    dvec target = dv(60 * exhibit_wave(s, 3), 20 + 50 * round.x, 30 + 75 * round.y);
    scene_set_target(s, s->joints[0], SN_ANGULAR, dv_scale(target, DEGREE));
}

const exhibit shoulder_exhibit = {
    .title = "Shoulder",
    .def = {.name = "arm",
            .summary =
                "A muscle chases a target in and out of a lopsided swing ellipse and a twist "
                "range. A limit turns red while it carries load.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(arm_state),
            .build = build_shoulder,
            .control = circle_arm},
    .knobs = {{"Muscle cap", "N m", 0, 100, 30},
              {"Limit softness", "Hz", 0, 60, 0},
              {"Load", "kg", 0.1, 50, 1}},
    .tune = tune_shoulder,
    .eye = {1.7, 1, 1.2},
    .target = {0.1, 0, -0.1},
    .pull = 300,
    .limit_scale = 0.42,
};

/* The ragdolls --------------------------------------------------------------------------------- */

typedef struct {
    exhibit_controls controls;
    sn_ragdoll dolls[2]; /* one stands and one hangs */
    sn_bone bones[SN_HUMANOID_BONES];
    sn_body weight;
} gym;

static sn_ragdoll add_doll(scene *s, dvec at, uint64_t paint) {
    sn_ragdoll_def def;
    sn_ragdoll_def_init(&def, sizeof def);
    def.pose = scene_to_world(s, (dpose){at, dq_about(dv(0, PI, 0))});
    def.friction = 1;
    def.user_data = paint;
    return sn_ragdoll_create(s->world, &def);
}

static void aim(const gym *state, sn_quat *pose, int bone, dvec direction) {
    pose[bone] = sn_bone_aim(&state->bones[bone], dv_narrow(direction));
}

static void stand_straight(sn_quat *pose) {
    for (int i = 0; i < SN_HUMANOID_BONES; i++) pose[i] = dq_narrow(dq_identity());
}

static void hanging_pose(const gym *state, sn_quat *pose) {
    stand_straight(pose);
    aim(state, pose, SN_RIGHT_UPPER_ARM, dv(0.05, 1, -0.1));
}

static void hang_up(scene *s, gym *state, dvec at) {
    sn_quat pose[SN_HUMANOID_BONES];
    sn_body bones[SN_HUMANOID_BONES];
    hanging_pose(state, pose);
    sn_pose place = scene_to_world(s, (dpose){at, dq_about(dv(0, PI, 0))});
    sn_ragdoll_place(s->world, state->dolls[1], &place, pose, SN_HUMANOID_BONES);
    sn_ragdoll_bodies(s->world, state->dolls[1], bones, SN_HUMANOID_BONES);

    dvec grip = dp_point(scene_pose(s, bones[SN_RIGHT_HAND]), dv(0.13, 0, 0));
    s->shape.user_data = PAINT_STEEL;
    sn_body bar = scene_link(s, dv_add(grip, dv(-0.7, 0, 0)), dv_add(grip, dv(1, 0, 0)), 0.02, 0);
    for (int side = 0; side < 2; side++)
        exhibit_block(s, dv(grip.x - 0.7 + 1.7 * side, grip.y / 2 + 0.03, grip.z),
                      dv(0.07, grip.y + 0.06, 0.07), PAINT_IRON);
    scene_join(s, SN_POINT, bar, bones[SN_RIGHT_HAND], (dpose){grip, dq_identity()});

    dpose palm = dp_mul(scene_pose(s, bones[SN_LEFT_HAND]), dp_at(0.2, 0, 0));
    s->shape.user_data = PAINT_IRON;
    state->weight = scene_sphere(s, palm.p, 0.08, 1);
    scene_join(s, SN_WELD, bones[SN_LEFT_HAND], state->weight, palm);
}

static void build_gym(scene *s) {
    gym *state = s->state;
    s->shape.friction = 1;
    scene_ground(s, dp_at(0, 0, 0));
    sn_humanoid_bones(1.75f, 75, state->bones);
    state->dolls[0] = add_doll(s, dv(-0.85, 0, 0.3), PAINT_ORANGE);
    state->dolls[1] = add_doll(s, dv(0, 0, 0), PAINT_BLUE);
    hang_up(s, state, dv(0.9, 0.4, 0));
}

static void tune_gym(scene *s, const double *knobs) {
    const gym *state = s->state;
    for (int i = 0; i < 2; i++)
        sn_ragdoll_set_strength(s->world, state->dolls[i], (float)(knobs[i] / 100));
    exhibit_set_mass(s, state->weight, knobs[LOAD]);
}

static void exercise(scene *s) {
    const gym *state = s->state;
    sn_quat pose[SN_HUMANOID_BONES];
    double lift = exhibit_wave(s, 8) * exhibit_wave(s, 8);
    stand_straight(pose);
    aim(state, pose, SN_RIGHT_UPPER_ARM, dv(0.8, 2.2 * lift - 1, -0.3));
    aim(state, pose, SN_LEFT_UPPER_ARM, dv(-0.8, 2.2 * lift - 1, -0.3));
    sn_ragdoll_set_targets(s->world, state->dolls[0], pose, SN_HUMANOID_BONES, 0);
    hanging_pose(state, pose);
    aim(state, pose, SN_LEFT_UPPER_ARM, dv(-0.2 - lift, lift - 1, -0.3));
    aim(state, pose, SN_RIGHT_THIGH, dv(0, lift - 1.1, -lift));
    aim(state, pose, SN_LEFT_THIGH, dv(0, -0.1 - lift, lift - 1));
    sn_ragdoll_set_targets(s->world, state->dolls[1], pose, SN_HUMANOID_BONES, 0);
}

const exhibit ragdolls_exhibit = {
    .title = "Ragdolls",
    .def = {.name = "gym",
            .summary = "Every muscle is a servo with a real torque cap. Weaken them, or hand the "
                       "blue one more than it can lift.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(gym),
            .build = build_gym,
            .control = exercise},
    .knobs = {{"Orange's strength", "%", 0, 200, 100},
              {"Blue's strength", "%", 0, 200, 100},
              {"Load", "kg", 0.5, 100, 3}},
    .tune = tune_gym,
    .eye = {0.9, 2, 6.6},
    .target = {0.1, 1.35, 0},
    .pull = 1200,
};
