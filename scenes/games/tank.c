/* The tank, and a scene that drives it over rough ground. */
#include "tank.h"

#include "games.h"
#include "machines/machines.h"

#define PITCH 0.25
#define LINK_THICKNESS 0.05
#define CLEARANCE 0.035 /* of the lowest pins, as built */
#define HALF_TRACK 1.2
#define WHEEL_WIDTH 0.3
#define ROAD_WHEEL_RADIUS 0.28

#define TOP_SPEED 5.0
#define SPROCKET_TORQUE 15000.0

/* In s. It settles on its springs, speeds up, and later slows one track to turn. */
#define START_TIME 1.0
#define RUN_UP_TIME 1.5
#define TURNING_TIME 8.0

enum { SIDES = 2, ROAD_WHEELS = 4, TERRAIN_SAMPLES = 257 };

typedef struct {
    tank_parts parts;
    float heights[TERRAIN_SAMPLES * TERRAIN_SAMPLES];
} tank;

static double sine(double angle) { return unit_circle(angle).y; }

/* Level round the origin, with hummocks of 0.3 m from 5 m ahead. */
static void add_hummocks(scene *s, float *heights) {
    const double cell = 0.5;
    const dvec corner = dv(-20, 0, -64);
    for (int i = 0; i < TERRAIN_SAMPLES * TERRAIN_SAMPLES; i++) {
        int row = i / TERRAIN_SAMPLES;
        double x = corner.x + cell * (i % TERRAIN_SAMPLES), z = corner.z + cell * row;
        double wave = sine(0.6 * x) * sine(0.5 * z + PI / 2) + 0.3 * sine(1.9 * x + 1.3 * z);
        heights[i] = (float)(0.3 * fmin(fmax(x / 5 - 1, 0), 1) * wave);
    }
    sn_body_def body = s->body;
    sn_shape_def shape = s->shape;
    s->body.type = SN_STATIC;
    s->shape.type = SN_HEIGHT_FIELD;
    s->shape.group = 0;
    s->shape.geometry = sn_height_field_create(s->world, heights, TERRAIN_SAMPLES, TERRAIN_SAMPLES,
                                               dv_narrow(dv(cell, 1, cell)));
    scene_shape(s, scene_body(s, (dpose){corner, dq_identity()}), 0);
    s->body = body;
    s->shape = shape;
}

/* Each link has two slippery horns, which keep it on the wheels. */
static void add_track(scene *s, dpose middle) {
    int first = s->body_count;
    float grip = s->shape.friction;
    for (int i = 0; i < BELT_LINKS; i++) {
        dpose pose = dp_mul(middle, dp_mul(belt_link_pose(i, PITCH), dp_at(PITCH / 2, 0, 0)));
        sn_body link = scene_box(s, pose, dv(0.92 * PITCH, LINK_THICKNESS, 0.44), 12);
        s->shape.friction = 0.1f;
        for (int side = -1; side <= 1; side += 2)
            scene_attach_box(s, link, dp_at(0, 0.07, 0.19 * side), dv(0.1, 0.1, 0.04), 1);
        s->shape.friction = grip;
    }
    for (int i = 0; i < BELT_LINKS; i++)
        scene_join(s, SN_HINGE, s->bodies[first + (i + BELT_LINKS - 1) % BELT_LINKS],
                   s->bodies[first + i], about_z(dp_point(middle, belt_link_pose(i, PITCH).p)));
}

/* The frame's X is the axle, its Y is up, and its Z points backwards. */
static sn_joint_def add_wheel(scene *s, sn_body hull, dvec center, double radius, double mass) {
    sn_body wheel = scene_cylinder(s, about_z(center), WHEEL_WIDTH, radius, mass);
    return scene_joint_def(s, SN_HINGE, hull, wheel, about_z(center));
}

static void spring_to(sn_joint_def *def, dvec target, double stiffness) {
    def->linear.target = dv_narrow(target);
    def->linear.spring_mode = SN_SPRING_STIFFNESS;
    def->linear.stiffness = (float)stiffness;
    def->linear.damping = 1e4f;
    def->linear.spring_cap = INFINITY;
}

/* Returns the sprocket's hinge. The idler at the front is sprung forwards, to tension the track. */
static sn_joint add_running_gear(scene *s, sn_body hull, dvec middle) {
    double radius = belt_radius(PITCH) * unit_circle(PI / BELT_TEETH).x - LINK_THICKNESS / 2;
    dvec reach = dv(0.5 * BELT_SPAN * PITCH, 0, 0);
    sn_joint sprocket = scene_add_joint(s, add_wheel(s, hull, dv_sub(middle, reach), radius, 100));
    sn_joint_def idler = add_wheel(s, hull, dv_add(middle, reach), radius, 100);
    idler.z = range_of(-0.3, 0.3);
    spring_to(&idler, dv(0, 0, -0.2), 2e5);
    scene_add_joint(s, idler);
    for (int i = 0; i < ROAD_WHEELS; i++) {
        dvec center =
            dv(0.7 * i - 1.05, CLEARANCE + LINK_THICKNESS / 2 + ROAD_WHEEL_RADIUS, middle.z);
        sn_joint_def wheel = add_wheel(s, hull, center, ROAD_WHEEL_RADIUS, 60);
        wheel.y = range_of(-0.15, 0.1);
        spring_to(&wheel, dv(0, -0.15, 0), 1e5);
        scene_add_joint(s, wheel);
    }
    return sprocket;
}

tank_parts add_tank(scene *s) {
    double axle_height = CLEARANCE + belt_radius(PITCH);
    tank_parts parts = {scene_box(s, dp_at(0, axle_height + 0.28, 0), dv(4, 0.6, 1.6), 8000)};
    for (uint32_t side = 0; side < SIDES; side++) {
        dpose middle = dp_at(0, axle_height, side ? HALF_TRACK : -HALF_TRACK);
        s->shape.group = 2 + side;
        add_track(s, middle);
        s->shape.group = 1;
        parts.sprockets[side] = add_running_gear(s, parts.hull, middle.p);
    }
    return parts;
}

double tank_sprocket_spin(double speed) { return -speed / belt_radius(PITCH); }

static void build(scene *s) {
    tank *t = s->state;
    s->shape.friction = 0.9f;
    add_hummocks(s, t->heights);
    t->parts = add_tank(s);
}

static void control(scene *s) {
    const tank *t = s->state;
    if (!scene_after(s, START_TIME)) return;
    double spin = tank_sprocket_spin(TOP_SPEED * fmin((s->time - START_TIME) / RUN_UP_TIME, 1));
    for (int side = 0; side < SIDES; side++)
        scene_set_motor(s, t->parts.sprockets[side], SN_ANGULAR,
                        side && scene_after(s, TURNING_TIME) ? 0.4 * spin : spin, SPROCKET_TORQUE);
}

const scene_def tank_scene = {.name = "tank",
                              .summary = "an 8 t tank on two tracks of 40 links crosses hummocks",
                              .kind = SCENE_SHOW,
                              .seconds = START_TIME + 10,
                              .state_size = sizeof(tank),
                              .build = build,
                              .control = control};
