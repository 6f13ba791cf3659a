/* A small motor lifts a load through two 3:1 meshes and a rack. */
#include "measure.h"
#include "show/exhibit.h"

enum { TORQUE, SPEED, LOAD };

typedef struct {
    exhibit_controls controls;
    sn_joint motor, rack;
    sn_body load;
} gearbox;

#define PINION (6 * GEAR_MODULE) /* radius */
#define RATIO 3
#define LAYER 0.1 /* from one plane of gears to the next */
#define TRAVEL 0.45

/* `phase` turns the first tooth from the X axis. */
static void add_wheel(scene *s, sn_body shaft, double radius, int layer, double phase) {
    sn_shape_def usual = s->shape;
    s->shape.type = SN_CYLINDER;
    s->shape.radius = (float)radius;
    s->shape.half_height = 0.04f;
    s->shape.frame.p.z = (float)(layer * LAYER);
    s->shape.frame.q = dq_narrow(dq_mul(dq_about(dv(0, 0, phase)), dq_about(dv(PI / 2, 0, 0))));
    s->shape.user_data = PAINT_GEAR;
    scene_shape(s, shaft, 40 * radius * radius);
    s->shape = usual;
}

/* Each shaft's pinion meets the next one's wheel, a tooth against a gap. */
static sn_joint add_shaft(scene *s, dvec at, int number) {
    sn_body shaft = scene_body(s, (dpose){at, dq_identity()});
    add_wheel(s, shaft, PINION, number, 0);
    double half_tooth = PI * GEAR_MODULE / (2 * RATIO * PINION);
    if (number > 0) add_wheel(s, shaft, RATIO * PINION, number - 1, half_tooth);
    s->shape.user_data = PAINT_STEEL;
    scene_link(s, dv(at.x, at.y, -0.2), dv(at.x, at.y, number * LAYER + 0.08), 0.03, 0);
    exhibit_block(s, dv(at.x, (at.y + 0.1) / 2, -0.2), dv(0.2, at.y + 0.1, 0.1), PAINT_BLUE);
    return scene_join(s, SN_HINGE, SN_WORLD, shaft, dp_along(at, dv(0, 0, 1)));
}

static void build(scene *s) {
    gearbox *state = s->state;
    const double apart = (1 + RATIO) * PINION, height = 1.25;
    scene_ground(s, dp_at(0, 0, 0));
    const dvec places[] = {{-apart, height - apart, 0}, {-apart, height, 0}, {0, height, 0}};
    sn_joint last = state->motor = add_shaft(s, places[0], 0);
    for (int i = 1; i < 3; i++) {
        sn_joint hinge = add_shaft(s, places[i], i);
        scene_add_gear(s, scene_gear_def(last, hinge, RATIO));
        last = hinge;
    }

    dvec middle = dv(PINION + 0.05, height, 2 * LAYER);
    s->shape.user_data = PAINT_RACK;
    sn_body rack = scene_box(s, (dpose){middle, dq_identity()}, dv(0.1, 1.33, 0.08), 4);
    sn_joint_def slider =
        scene_joint_def(s, SN_SLIDER, SN_WORLD, rack, dp_along(middle, dv(0, 1, 0)));
    slider.x = range_of(-TRAVEL - 0.08, TRAVEL + 0.08);
    state->rack = scene_add_joint(s, slider);
    scene_add_gear(s, scene_gear_def(state->rack, last, -PINION));
    dvec bracket = dv_add(middle, dv(0.05, -0.42, 0.13));
    s->shape.user_data = PAINT_ORANGE;
    state->load = scene_cube(s, dv_add(bracket, dv(0.2, 0, 0)), 0.4, 1);
    scene_join(s, SN_WELD, rack, state->load, (dpose){bracket, dq_identity()});
}

static void tune(scene *s, const double *knobs) {
    const gearbox *state = s->state;
    exhibit_set_mass(s, state->load, knobs[LOAD]);
    float cap = (float)knobs[TORQUE];
    sn_joint_set_motor_caps(s->world, SN_ANGULAR, &state->motor, 1, &cap);
}

/* Turns back at each end of the rack. */
static void shuttle(scene *s) {
    const gearbox *state = s->state;
    double height = scene_joint_pose(s, state->rack).p.x;
    bool rising = scene_get_joint(s, state->motor).angular.velocity.x >= 0;
    if (fabs(height) > TRAVEL) rising = height < 0;
    sn_vec3 velocity = {(float)(state->controls.knobs[SPEED] * (rising ? 1 : -1)), 0, 0};
    sn_joint_set_velocities(s->world, SN_ANGULAR, &state->motor, 1, &velocity);
}

const exhibit gearbox_exhibit = {
    .title = "Gearbox",
    .def = {.name = "gearbox",
            .summary = "Two 3:1 meshes and a rack: each newton metre of the motor holds 6.1 kg. "
                       "With any more, the load drives the motor backwards.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(gearbox),
            .build = build,
            .control = shuttle},
    .knobs = {{"Motor cap", "N m", 0, 100, 40},
              {"Motor speed", "rad/s", 0.5, 50, 8},
              {"Load", "kg", 1, 2000, 200}},
    .tune = tune,
    .eye = {1, 1.7, 3.9},
    .target = {-0.2, 1.05, 0},
    .pull = 1000,
};
