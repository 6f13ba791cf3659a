/* Point and distance joints. */
#include "catalog.h"
#include "measure.h"
#include "parts.h"

enum { GAP, ARC, PERIOD };

#define SMALL_SWING (2 * DEGREE)

static void hang_rod(scene *s, double z, double from_vertical) {
    dpose end = {dv(0, 0, z), dq_about(dv(0, 0, from_vertical - PI / 2))};
    scene_join(s, SN_POINT, SN_WORLD, add_rod(s, end), end);
}

static void build_point(scene *s) {
    hang_rod(s, 0, 50 * DEGREE);
    hang_rod(s, 0.3, SMALL_SWING);
}

static void measure_point(scene *s) {
    scene_peak(s, GAP, scene_worst_strain(s).gap / MM);
    scene_peak(s, ARC, scene_droop(s, s->bodies[0]) / DEGREE - 40);
    scene_timer_sample(s->state, s->time, scene_droop(s, s->bodies[1]) - PI / 2);
    double period = 2 * PI * sqrt(ROD_INERTIA / ROD_TORQUE) * (1 + SMALL_SWING * SMALL_SWING / 16);
    if (scene_at(s, s->def->seconds))
        scene_record(s, PERIOD, fabs(scene_timer_period(s->state) / period - 1) / PERCENT);
}

const scene_def point_scene = {
    .name = "point",
    .summary = "One rod swings through 100 degrees on a point joint, and another through 4.",
    .seconds = 5,
    .state_size = sizeof(scene_timer),
    .build = build_point,
    .measure = measure_point,
    .figures = {{"gap", "mm", 0, 0.1, 0.7},
                {"arc", "deg", 98, 100.5},
                {"period error", "%", 0, 0.5}},
};

enum { ROD, ROPE, SOFT_ROD, SPRING, KINDS };
enum { ROD_ERROR, ROD_SWING, ROPE_PUSH, ROPE_ERROR, SAG_ERROR, COINCIDENT_SPEED };

#define SPRING_HERTZ 2

/* A bob on a joint whose length is 1 m, wherever the bob starts. */
static sn_body hang_bob(scene *s, int kind, dvec offset) {
    dvec top = dv(0, 0, 0.3 * s->body_count), center = dv_add(top, offset);
    sn_body bob = scene_sphere(s, center, 0.05, s->variant.load);
    sn_joint_def def = scene_distance_def(s, SN_WORLD, bob, top, center);
    def.distance = range_of(kind == ROPE ? 0 : 1, 1);
    if (kind == SOFT_ROD) def.linear_softness = (sn_softness){SPRING_HERTZ, 1};
    if (kind == SPRING) {
        def.distance = range_of(-INFINITY, INFINITY);
        def.radial.target.x = 1;
        def.radial.spring = (sn_softness){SPRING_HERTZ, 1};
        def.radial.spring_cap = INFINITY;
    }
    scene_add_joint(s, def);
    return bob;
}

static void build_distance(scene *s) {
    double *rope_speed = s->state;
    *rope_speed = 3;
    hang_bob(s, ROD, unit_circle(-30 * DEGREE));
    scene_set_motion(s, hang_bob(s, ROPE, dv(0, -1, 0)), dv(0, *rope_speed, 0), dv(0, 0, 0));
    hang_bob(s, SOFT_ROD, dv(0, -1, 0));
    hang_bob(s, SPRING, dv(0, -1, 0));
    for (int kind = 0; kind < KINDS; kind++) hang_bob(s, kind, dv(0, 0, 0));
}

static double length_of(const scene *s, int joint) {
    return dv_length(scene_joint_pose(s, s->joints[joint]).p);
}

static void measure_distance(scene *s) {
    dvec bob = scene_pose(s, s->bodies[ROD]).p;
    scene_peak(s, ROD_ERROR, fabs(length_of(s, ROD) - 1) / MM);
    scene_peak(s, ROD_SWING, atan2(-bob.x, -bob.y) / DEGREE);

    /* A push would make the bob fall faster than gravity does. */
    double *before = s->state, now = scene_velocity(s, s->bodies[ROPE]).y;
    scene_peak(s, ROPE_PUSH, worse((*before - now) / s->dt / GRAVITY - 1, 0) / PERCENT);
    *before = now;
    scene_record(s, ROPE_ERROR, fabs(length_of(s, ROPE) - 1) / MM);

    double omega = 2 * PI * SPRING_HERTZ, sag = GRAVITY / (omega * omega);
    double error =
        worse(fabs(length_of(s, SOFT_ROD) - 1 - sag), fabs(length_of(s, SPRING) - 1 - sag));
    scene_record(s, SAG_ERROR, error / sag / PERCENT);
    for (int i = KINDS; i < s->body_count; i++)
        scene_peak(s, COINCIDENT_SPEED, dv_length(scene_velocity(s, s->bodies[i])));
}

const scene_def distance_scene = {
    .name = "distance",
    .summary = "Bobs on a rod, a rope and two springs, and again starting at their anchors.",
    .seconds = 3,
    .state_size = sizeof(double),
    .wide_substeps = 12,
    .build = build_distance,
    .measure = measure_distance,
    .figures = {{"rod length error", "mm", 0, 0.1},
                {"rod swings to", "deg", 59, 60.5},
                {"rope push / weight", "%", 0, 0.01},
                {"rope length error", "mm", 0, 0.1},
                {"spring sag error", "%", 0, 1},
                {"speed from coincidence", "m/s", 0, 10}},
    .variants = (const scene_variant[]){{.name = "200kg", .load = 200}, {0}},
};
