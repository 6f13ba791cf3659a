/* Cylinders rolling on a plane, alone and under a car. */
#include "catalog.h"
#include "measure.h"
#include "parts.h"

typedef struct {
    double lowest, highest;
    bool started;
} height_range;

static double widen(height_range *range, double height) {
    range->highest = range->started ? worse(range->highest, height) : height;
    range->lowest = range->started ? -worse(-range->lowest, -height) : height;
    range->started = true;
    return range->highest - range->lowest;
}

enum { LOSS, RIPPLE };

#define WHEEL_SPEED 5

static void build_wheel(scene *s) {
    double radius = 0.35 * s->variant.size;
    s->shape.friction = 1;
    sn_body wheel = scene_cylinder(s, dp_at(0, radius, 0), 0.25, radius, 15 * s->variant.load);
    scene_set_motion(s, wheel, dv(0, 0, WHEEL_SPEED), dv(WHEEL_SPEED / radius, 0, 0));
    scene_ground(s, dp_at(0, 0, 0));
}

static void measure_wheel(scene *s) {
    scene_peak(s, LOSS, fabs(1 - scene_velocity(s, s->bodies[0]).z / WHEEL_SPEED) / PERCENT);
    scene_peak(s, RIPPLE, widen(s->state, scene_pose(s, s->bodies[0]).p.y) / MM);
}

const scene_def wheel_scene = {
    .name = "wheel",
    .summary = "A 15 kg cylinder rolls at 5 m/s.",
    .kind = SCENE_LOAD,
    .seconds = 10,
    .state_size = sizeof(height_range),
    .build = build_wheel,
    .measure = measure_wheel,
    .figures = {{"speed lost", "%", 0, 0.5}, {"ripple", "mm", 0, 0.1}},
    .variants = (const scene_variant[]){{.name = "small", .size = 0.2, .load = 0.05},
                                        {.name = "large", .size = 3, .load = 20},
                                        {0}},
};

enum { FLOP, SAG, SINK, HOP, SPEED };

typedef struct {
    car_spec spec;
    height_range heights[4];
} car_state;

static void build_car(scene *s, double steer, double speed, double start_speed) {
    car_spec spec = car_defaults();
    spec.mass *= s->variant.load;
    spec.torque *= s->variant.load * s->variant.size;
    spec.wheel_radius *= s->variant.size;
    spec.steer = steer;
    spec.speed = speed;
    spec.start_speed = start_speed;
    ((car_state *)s->state)->spec = spec;
    s->shape.friction = 1;
    add_car(s, spec);
    scene_ground(s, dp_at(0, 0, 0));
}

static void build_turning(scene *s) { build_car(s, 0.15, 8, 0); }
static void build_straight(scene *s) { build_car(s, 0, 50, 45); }

/* Each wheel is compared with where the chassis and the steering's target would put it. */
static void measure_car(scene *s) {
    car_state *state = s->state;
    const car_spec *spec = &state->spec;
    if (!scene_after(s, 5)) return;
    dpose chassis = scene_pose(s, s->bodies[0]);
    for (int i = 0; i < 4; i++) {
        dpose wheel = scene_pose(s, s->bodies[1 + i]), mounted = dp_relative(chassis, wheel);
        double steer = i < 2 ? 0 : spec->steer;
        dvec axle = dq_rotate(mounted.q, dv(1, 0, 0)), hub = car_wheel_center(spec, i);
        hub.y = -spec->sides.y / 2;
        scene_peak(s, FLOP, dv_angle(axle, dv(cos(steer), 0, -sin(steer))) / DEGREE);
        scene_peak(s, SAG, dv_distance(mounted.p, hub) / MM);
        scene_peak(s, SINK, worse(spec->wheel_radius - wheel.p.y, 0) / MM);
        scene_peak(s, HOP, widen(&state->heights[i], wheel.p.y) / MM);
    }
    scene_record(s, SPEED, dv_length(scene_velocity(s, s->bodies[0])) / spec->speed / PERCENT);
}

static const scene_variant other_cars[] = {
    {.name = "300kg", .load = 0.2, .size = 0.7}, {.name = "6t", .load = 4, .size = 1.4}, {0}};

#define CAR_SCENE                                                                                  \
    .kind = SCENE_LOAD, .seconds = 15, .state_size = sizeof(car_state), .measure = measure_car,    \
    .variants = other_cars,                                                                        \
    .figures = {{"wheel flop", "deg", 0, 0.1},                                                     \
                {"sag", "mm", 0, 0.5},                                                             \
                {"sink", "mm", 0, 3},                                                              \
                {"hop", "mm", 0, 1},                                                               \
                {"speed / motors'", "%", 90, 106}}

const scene_def car_scene = {
    .name = "car",
    .summary = "A 1500 kg car on hinged 15 kg wheels circles at 8 m/s.",
    .build = build_turning,
    CAR_SCENE,
};

const scene_def car_fast_scene = {
    .name = "car-fast",
    .summary = "The same car runs straight at 50 m/s.",
    .build = build_straight,
    CAR_SCENE,
};
