/* A hand that holds a hammer. */
#include <sinew/hand.h>

#include "measure.h"
#include "show/exhibit.h"

enum { STRENGTH, SOFTNESS, LOAD };

typedef struct {
    exhibit_controls controls;
    sn_body tracker, head;
    sn_hand hand;
} wielder;

enum { FLOOR_CATEGORY = 2 };

/* A ball that floats where it is left, and stands for a tracked controller. It passes through all
 * but the floor. */
static sn_body add_tracker(scene *s, dpose at) {
    sn_body_def body = s->body;
    s->body.gravity_scale = 0;
    s->body.linear_damping = s->body.angular_damping = 30;
    sn_body tracker = scene_lump(s, at, 1, dv(1, 1, 1));
    s->body = body;
    sn_shape_def shape = s->shape;
    shape.category = EXHIBIT_HANDLE;
    shape.mask = FLOOR_CATEGORY;
    shape.friction = 0;
    shape.user_data = PAINT_GLASS;
    shape.radius = 0.11f;
    sn_shape_create(s->world, tracker, &shape);
    return tracker;
}

static void build_hammer(scene *s) {
    wielder *state = s->state;
    dpose grip = dp_at(-0.45, 1.2, 0);
    s->shape.category |= FLOOR_CATEGORY;
    scene_ground(s, dp_at(0, 0, 0));
    s->shape.category ^= FLOOR_CATEGORY;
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
    double stroke = wave(s->time, 0.2);
    dquat lowered = dq_about(dv(0, 0, -1.5 * stroke * stroke));
    dquat swept = dq_about(dv(0, -0.9 * wave(s->time, 0.4), 0));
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
              {"Grip stiffness", "Hz", 1, 60, 0, true},
              {"Hammer head", "kg", 0.1, 50, 2}},
    .tune = tune_hammer,
    .eye = {-1.9, 1.9, 3.2},
    .target = {0, 0.95, 0},
    .pull = 1000,
};
