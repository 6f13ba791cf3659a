/* A car of bodies and joints alone, on hills, with ramps and things to hit. */
#include "parts.h"
#include "show/exhibit.h"

enum { TORQUE, HERTZ, LOAD };

typedef struct {
    exhibit_controls controls;
    car_parts car;
    sn_body cargo;
} course;

#define CHASSIS_MASS 1000
#define TOP_SPIN 55       /* rad/s */
#define FULL_LOCK 0.4     /* rad */
#define STEERING_RATE 1.5 /* rad/s. A key is all or nothing, so the wheels ease over. */

static sn_shape add_geometry(scene *s, sn_body body, uint32_t type, sn_geometry geometry,
                             uint64_t paint) {
    sn_shape_def def = s->shape;
    def.type = type;
    def.geometry = geometry;
    def.density = 10;
    def.user_data = paint;
    return sn_shape_create(s->world, body, &def);
}

/* A side view of four (y, z) corners, made solid, and narrower at the top. */
static sn_geometry wedge(scene *s, const float profile[4][2], float bottom, float top) {
    sn_vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (sn_vec3){(i < 4 ? bottom : top) * (i % 2 ? 0.5f : -0.5f), profile[i / 2][0],
                              profile[i / 2][1]};
    return sn_hull_create(s->world, points, 8, 0, 0);
}

static void add_scenery(scene *s) {
    static const float slope[4][2] = {{-0.05f, -4}, {-0.05f, 4}, {1.1f, 2.5f}, {1.1f, 3}};
    sn_shape_def usual = s->shape;
    s->shape.group = 0;
    s->body.type = SN_STATIC;
    exhibit_hills(s);
    sn_geometry ramp = wedge(s, slope, 5, 4.6f);
    add_geometry(s, scene_body(s, dp_at(0, 0, 2)), SN_HULL, ramp, PAINT_BLUE);
    add_geometry(s, scene_body(s, (dpose){{-14, 0, 6}, dq_about(dv(0, PI, 0))}), SN_HULL, ramp,
                 PAINT_BLUE);
    s->body.type = SN_DYNAMIC;
    s->shape.friction = 0.15f;
    exhibit_crates(s, dp_at(0, 0, 24), 4, 0.9, 12);
    s->shape.user_data = PAINT_BLUE;
    for (int i = 0; i < 6; i++)
        scene_cylinder(s, dp_along(dv(7, 0.45, 5 * i - 10), dv(0, 1, 0)), 0.9, 0.3, 15);
    s->shape = usual;
}

static void add_bodywork(scene *s, sn_body chassis) {
    exhibit_trim(s, chassis, SN_BOX, dp_at(0, 0.24, 1.25), dv(0.66, 0.1, 0.53), PAINT_ORANGE);
    exhibit_trim(s, chassis, SN_BOX, dp_at(0, 0.72, 0.12), dv(0.6, 0.03, 0.48), PAINT_ORANGE);
    for (int side = -1; side <= 1; side += 2) {
        double x = side;
        exhibit_trim(s, chassis, SN_BOX, dp_at(0.66 * x, 0.24, -1.1), dv(0.04, 0.1, 0.7),
                     PAINT_ORANGE);
        exhibit_trim(s, chassis, SN_BOX, dp_at(0.52 * x, 0.04, -1.8), dv(0.13, 0.05, 0.02),
                     PAINT_LAMP);
        exhibit_trim(s, chassis, SN_SPHERE, dp_at(0.48 * x, 0.2, 1.76), dv(0.09, 0, 0),
                     PAINT_STEEL);
        dpose bumper = {{0, -0.12, 1.85 * side}, dq_about(dv(0, 0, PI / 2))};
        exhibit_trim(s, chassis, SN_CAPSULE, bumper, dv(0.06, 0.68, 0), PAINT_STEEL);
    }
}

static void build(scene *s) {
    static const float cabin[4][2] = {{0.15f, -0.4f}, {0.15f, 1.1f}, {0.7f, -0.3f}, {0.7f, 0.55f}};
    course *state = s->state;
    s->shape.friction = 1.1f;
    add_scenery(s);
    car_spec spec = car_defaults();
    spec.at = dv(0, 0, -14);
    spec.mass = CHASSIS_MASS;
    spec.wheel_radius = 0.45;
    spec.wheel_width = 0.34;
    spec.track = 2;
    spec.spring_hertz = 1.5;
    s->shape.user_data = PAINT_TYRE;
    state->car = add_car(s, spec);
    sn_body chassis = state->controls.followed = state->car.chassis;
    exhibit_paint(s, chassis, PAINT_ORANGE);
    add_geometry(s, chassis, SN_HULL, wedge(s, cabin, 1.34f, 1.1f), PAINT_IRON);
    add_bodywork(s, chassis);

    dvec bed = dv_add(spec.at, dv(0, spec.wheel_radius + spec.sides.y, -1.1));
    s->shape.user_data = PAINT_WOOD;
    state->cargo = scene_box(s, dp_at(bed.x, bed.y + 0.2, bed.z), dv(1, 0.4, 1), 1);
    scene_join(s, SN_WELD, chassis, state->cargo, (dpose){bed, dq_identity()});
}

/* Keeps the spring's damping ratio, and the weight that it carries at its built height. */
static void retune_spring(scene *s, sn_joint joint, double hertz) {
    sn_joint_def def = scene_get_joint(s, joint);
    double ratio = 2 * PI * hertz / sqrt(4.0 * def.linear.stiffness / CHASSIS_MASS);
    def.linear.stiffness *= (float)(ratio * ratio);
    def.linear.damping *= (float)ratio;
    def.linear.target = dv_narrow(dv_scale(dv_from(def.linear.target), 1 / (ratio * ratio)));
    scene_set_joint(s, joint, def);
}

static void tune(scene *s, const double *knobs) {
    const course *state = s->state;
    exhibit_set_mass(s, state->cargo, knobs[LOAD]);
    for (int i = 0; i < 2; i++) {
        retune_spring(s, state->car.axles[i], knobs[HERTZ]);
        retune_spring(s, state->car.steering[i], knobs[HERTZ]);
    }
}

static void drive(scene *s) {
    const course *state = s->state;
    const exhibit_controls *controls = &state->controls;
    double throttle = controls->action ? 0 : controls->throttle;
    double torque = throttle != 0 ? controls->knobs[TORQUE] : controls->action ? 2000 : 40;
    sn_vec3 spin = {(float)(TOP_SPIN * throttle), 0, 0};
    float cap = (float)torque;
    for (int i = 0; i < 4; i++) {
        sn_joint_set_velocities(s->world, SN_ANGULAR, &state->car.axles[i], 1, &spin);
        sn_joint_set_motor_caps(s->world, SN_ANGULAR, &state->car.axles[i], 1, &cap);
    }
    for (int i = 0; i < 2; i++) {
        sn_joint knuckle = state->car.steering[i];
        double angle = approach(scene_get_joint(s, knuckle).angular.target.x,
                                FULL_LOCK * controls->steering, STEERING_RATE * s->dt);
        scene_set_target(s, knuckle, SN_ANGULAR, dv(angle, 0, 0));
    }
}

const exhibit car_exhibit = {
    .title = "Car",
    .def = {.name = "drive-a-car",
            .summary = "Bodies and joints alone, on true cylinders. Take the ramp, and then the "
                       "crates behind it.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(course),
            .build = build,
            .control = drive},
    .knobs = {{"Wheel torque cap", "N m", 50, 3000, 600},
              {"Suspension", "Hz", 0.8, 8, 1.5},
              {"Cargo", "kg", 1, 3000, 100}},
    .tune = tune,
    .action = "Brake",
    .forward = {0, 0, 1},
    .eye = {3.6, 3.2, -23.5},
    .target = {0, 0.6, -14},
    .pull = 25000,
};
