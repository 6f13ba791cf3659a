/* A train of 3:1 meshes between hinged discs, driven against a load on the last. */
#include "build.h"
#include "catalog.h"
#include "measure.h"

enum { SLIP, SPEED, MOTOR };

#define RATIO 3
#define MAX_DISCS 12

/* The last disc's turns for one of the first. */
static double reduction(const scene *s) {
    double turns = 1;
    for (int i = 1; i < s->variant.count; i++) turns /= -RATIO;
    return turns;
}

static void build_gears(scene *s) {
    if (s->variant.count > MAX_DISCS) scene_fail(s, "gears: too many discs");
    for (int i = 0; i < s->variant.count; i++) {
        dpose axle = dp_along(dv(0.2 * i, 0, 0), dv(0, 0, 1));
        sn_body disc = scene_cylinder(s, axle, 0.02, 0.1, 1);
        sn_joint_def def = scene_joint_def(s, SN_HINGE, SN_WORLD, disc, axle);
        def.angular.velocity.x = 20;
        def.angular.motor_cap = i == 0 ? 50 : 0;
        sn_joint hinge = scene_add_joint(s, def);
        if (i > 0) scene_add_gear(s, scene_gear_def(s->joints[i - 1], hinge, RATIO));
    }
}

static void load_gears(scene *s) {
    double load = (reduction(s) > 0 ? -100 : 100) * s->variant.load;
    scene_push(s, s->bodies[s->variant.count - 1], dv(0, 0, 0), dv(0, 0, load));
}

static void measure_gears(scene *s) {
    double *angles = s->state;
    for (int i = 0; i < s->variant.count; i++) {
        angles[i] = unwrapped(scene_joint_angles(s, s->joints[i]).x, angles[i]);
        if (i > 0) scene_peak(s, SLIP, fabs(angles[i - 1] + RATIO * angles[i]) / DEGREE);
    }
    scene_record(s, SPEED, angles[0] / s->time);
    double need = 100 * s->variant.load * fabs(reduction(s));
    double reading = scene_joint_state(s, s->joints[0]).motor[SN_ANGULAR].x;
    if (scene_after(s, 0.5)) scene_peak(s, MOTOR, fabs(reading / need - 1) / PERCENT);
}

const scene_def gears_scene = {
    .name = "gears",
    .summary = "A motor turns five 3:1 meshes against 100 N m, which takes 0.41 N m.",
    .kind = SCENE_LOAD,
    .seconds = 10,
    .count = 6,
    .state_size = MAX_DISCS * sizeof(double),
    .build = build_gears,
    .control = load_gears,
    .measure = measure_gears,
    .figures = {{"slip of a mesh", "deg", 0, 0.05},
                {"mean speed", "rad/s", 19.98, 20.02},
                {"motor reading error", "%", 0, 1}},
    .variants = (const scene_variant[]){{.name = "3-discs", .count = 3, .load = 2},
                                        {.name = "8-discs", .count = 8, .load = 30},
                                        {0}},
};
