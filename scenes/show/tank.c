/* The benchmarks' tank, to drive over logs and through crates. */
#include "games/tank.h"
#include "machines/machines.h"
#include "show/exhibit.h"

enum { TORQUE, SPEED, MASS };

typedef struct {
    exhibit_controls controls;
    tank_parts tank;
} range;

#define TRACK_ACCELERATION 5.0 /* m/s^2 */
#define TURNING_SPEED 1.5      /* m/s, added to one track and taken from the other */

/* To turn, the sprockets must grip the tracks better than the tracks grip the ground. */
#define GROUND_FRICTION 0.25f
#define TRACK_FRICTION 1.2f

static void add_obstacles(scene *s) {
    sn_shape_def usual = s->shape;
    s->shape.group = 0;
    s->shape.user_data = PAINT_WOOD;
    for (int i = 0; i < 4; i++)
        scene_cylinder(s, about_z(dv(6 + 2.5 * i, 0.04, i % 2 ? 1.2 : -1.2)), 2.2, 0.2, 0);
    dpose slope = {{11, 0, 8}, dq_about(dv(0, 0, 0.2))};
    s->shape.user_data = PAINT_BLUE;
    scene_box(s, dp_mul(slope, dp_at(0, -0.5, 0)), dv(12, 1, 5), 0);
    s->shape = usual;
    exhibit_crates(s, (dpose){{20, 0, 0}, dq_about(dv(0, PI / 2, 0))}, 3, 1.1, 40);
}

static void add_turret(scene *s, sn_body hull) {
    dquat along = dq_about(dv(0, 0, 0.06 - PI / 2));
    exhibit_trim(s, hull, SN_BOX, dp_at(-0.1, 0.36, 0), dv(1.6, 0.07, 0.9), PAINT_GREEN);
    exhibit_trim(s, hull, SN_CYLINDER, dp_at(0, 0.68, 0), dv(0.72, 0.25, 0), PAINT_GREEN);
    exhibit_trim(s, hull, SN_CYLINDER, dp_at(-0.2, 0.96, 0.2), dv(0.26, 0.04, 0), PAINT_ORANGE);
    exhibit_trim(s, hull, SN_CYLINDER, (dpose){{1.6, 0.76, 0}, along}, dv(0.07, 1, 0), PAINT_IRON);
    for (int side = -1; side <= 1; side += 2)
        exhibit_trim(s, hull, SN_BOX, dp_at(-2, 0.15, 0.55 * side), dv(0.02, 0.05, 0.13),
                     PAINT_LAMP);
}

static void build(scene *s) {
    range *state = s->state;
    s->shape.friction = GROUND_FRICTION;
    exhibit_hills(s);
    add_obstacles(s);
    int first = s->joint_count;
    s->shape.friction = TRACK_FRICTION;
    s->shape.user_data = PAINT_IRON;
    state->tank = add_tank(s);
    sn_body hull = state->controls.followed = state->tank.hull;
    for (int i = first; i < s->joint_count; i++) {
        sn_joint_def def = scene_get_joint(s, s->joints[i]);
        if (def.a.id == hull.id) exhibit_paint(s, def.b, PAINT_TYRE);
    }
    exhibit_paint(s, hull, PAINT_GREEN);
    add_turret(s, hull);
}

static void tune(scene *s, const double *knobs) {
    exhibit_set_mass(s, ((const range *)s->state)->tank.hull, 1000 * knobs[MASS]);
}

static void drive(scene *s) {
    const range *state = s->state;
    const exhibit_controls *controls = &state->controls;
    for (int side = 0; side < 2; side++) {
        sn_joint sprocket = state->tank.sprockets[side];
        double speed = controls->throttle * controls->knobs[SPEED] +
                       (side ? 1 : -1) * controls->steering * TURNING_SPEED;
        double spin =
            approach(scene_get_joint(s, sprocket).angular.velocity.x, tank_sprocket_spin(speed),
                     fabs(tank_sprocket_spin(TRACK_ACCELERATION * s->dt)));
        scene_set_motor(s, sprocket, SN_ANGULAR, controls->action ? 0 : spin,
                        1000 * controls->knobs[TORQUE]);
    }
}

const exhibit tank_exhibit = {
    .title = "Tank",
    .def = {.name = "drive-a-tank",
            .summary = "Eight tonnes on two tracks of forty hinged links. Only contact keeps them "
                       "on the wheels, and only friction drives them.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(range),
            .build = build,
            .control = drive},
    .knobs = {{"Sprocket torque cap", "kN m", 0.5, 30, 15},
              {"Top speed", "m/s", 1, 8, 5},
              {"Hull", "t", 2, 16, 8}},
    .tune = tune,
    .action = "Brake",
    .eye = {-10, 4.6, -8},
    .target = {0, 0.7, 0},
    .forward = {0.9, 0, 0.45}, /* a little aside, to show a track */
    .pull = 60000,
};
