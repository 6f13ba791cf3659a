/* The car of breakable blocks, to drive into a wall. */
#include "contact/props.h"
#include "machines/machines.h"
#include "show/exhibit.h"

enum { SPEED, RATING, TORQUE };

/* In blocks. The cabin stands on the body, and starts at this block from the rear. */
enum { LENGTH = 10, HEIGHT = 2, WIDTH = 6, CABIN_START = 2, CABIN_LENGTH = 4, CABIN_HEIGHT = 2 };

enum { WHEELS = 4 };

typedef struct {
    exhibit_controls controls;
    sn_joint axles[WHEELS]; /* the first two are on the left */
} crash_test;

#define RUN_UP 16.0
#define TURNING_SPEED 3.0 /* m/s, added to one side's wheels and taken from the other's */
#define ROLLING_TORQUE 30.0

static sn_body body_block(const scene *s, int first, int x, int y, int z) {
    return s->bodies[first + (x * HEIGHT + y) * WIDTH + z];
}

/* A row of windows, and a roof. */
static void add_cabin(scene *s, int first) {
    for (int y = 0; y < CABIN_HEIGHT; y++) {
        s->shape.user_data = y ? PAINT_ORANGE : PAINT_BLUE;
        for (int i = 0; i < CABIN_LENGTH * WIDTH; i++) {
            int x = i / WIDTH, z = i % WIDTH, next = s->body_count;
            sn_body below = y ? s->bodies[next - CABIN_LENGTH * WIDTH]
                              : body_block(s, first, CABIN_START + x, HEIGHT - 1, z);
            sn_body block = add_car_block(s, dv_add(scene_pose(s, below).p, dv(0, BLOCK_PITCH, 0)));
            weld_blocks(s, below, block);
            if (x) weld_blocks(s, s->bodies[next - WIDTH], block);
            if (z) weld_blocks(s, s->bodies[next - 1], block);
        }
    }
}

static void build(scene *s) {
    crash_test *state = s->state;
    scene_collide_all(s);
    scene_ground(s, dp_at(0, 0, 0));
    s->shape.user_data = PAINT_STONE;
    add_crash_wall(s, RUN_UP);
    int first = s->body_count;
    s->shape.user_data = PAINT_ORANGE;
    add_block_car(s, (block_car_spec){LENGTH, HEIGHT, WIDTH});
    for (int i = 0; i < WHEELS; i++) {
        state->axles[i] = s->joints[s->joint_count - WHEELS + i];
        exhibit_paint(s, scene_get_joint(s, state->axles[i]).b, PAINT_TYRE);
    }
    for (int z = 0; z < WIDTH; z += WIDTH - 1) {
        exhibit_paint(s, body_block(s, first, 0, HEIGHT - 1, z), PAINT_LAMP);
        exhibit_paint(s, body_block(s, first, LENGTH - 1, HEIGHT - 1, z), PAINT_STEEL);
    }
    add_cabin(s, first);
    state->controls.followed = body_block(s, first, LENGTH / 2 - 1, HEIGHT - 1, WIDTH / 2);
}

/* The axles never break. */
static void tune(scene *s, const double *knobs) {
    for (int i = 0; i < s->joint_count; i++) {
        sn_joint_def def = scene_get_joint(s, s->joints[i]);
        if (!isfinite(def.break_force)) continue;
        def.break_force = (float)(1000 * knobs[RATING]);
        def.break_torque = (float)(1000 * knobs[RATING] * BLOCK_PITCH);
        scene_set_joint(s, s->joints[i], def);
    }
}

/* No wheel swivels, so it steers as a tank does. */
static void drive(scene *s) {
    const crash_test *state = s->state;
    const exhibit_controls *controls = &state->controls;
    bool coasts = controls->throttle == 0 && controls->steering == 0 && !controls->action;
    for (int i = 0; i < WHEELS; i++) {
        double speed = controls->throttle * controls->knobs[SPEED] +
                       (i < 2 ? -1 : 1) * controls->steering * TURNING_SPEED;
        scene_set_motor(s, state->axles[i], SN_ANGULAR,
                        controls->action ? 0 : -speed / BLOCK_WHEEL_RADIUS,
                        coasts ? ROLLING_TORQUE : controls->knobs[TORQUE]);
    }
}

const exhibit block_car_exhibit = {
    .title = "Block car",
    .def = {.name = "crash-a-car",
            .summary = "168 blocks of 5 kg, each on breakable welds to its neighbours. Drive it "
                       "into the wall, and then try other welds.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(crash_test),
            .build = build,
            .control = drive},
    .knobs = {{"Top speed", "m/s", 2, 20, 15},
              {"Welds break at", "kN", 5, 1000, 30},
              {"Wheel torque cap", "N m", 100, 2000, 1100}},
    .tune = tune,
    .action = "Brake",
    .eye = {-10, 3.4, -4.5},
    .target = {-1.375, 0.75, 0.125},
    .pull = 15000,
};
