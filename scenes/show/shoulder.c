/* An arm that circles inside its limits. */
#include "parts.h"
#include "show/exhibit.h"

enum { STRENGTH, SOFTNESS, LOAD };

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
    dvec round = dv_scale(unit_circle(2 * PI * s->time / 8), 0.85 + 0.35 * wave(s->time, 0.2));
    dvec target = dv(60 * wave(s->time, 1.0 / 3), 20 + 50 * round.x, 30 + 75 * round.y);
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
              {"Limit stiffness", "Hz", 1, 60, 0, true},
              {"Load", "kg", 0.1, 50, 1}},
    .tune = tune_shoulder,
    .eye = {2.1, 0.75, 0.05},
    .target = {0.1, 0, -0.08},
    .pull = 300,
    .limit_scale = 0.42,
};
