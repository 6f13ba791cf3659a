/* Capped springs and motors that hold a level rod, which needs 2.94 N m. A cap of 1.5 N m lets it
 * fall until the cap's work equals gravity's: 2.943 sin a = 1.5 a, so a = 107.3 degrees. */
#include "catalog.h"
#include "measure.h"
#include "parts.h"

#define STRONG 10.0f
#define WEAK 1.5f

enum { SAG_ERROR, POINT_DROP, DISTANCE_DROP, TORQUE, RETURN };

#define HOLD_HERTZ 8

static void build_hold(scene *s) {
    sn_body first = add_rod(s, dp_at(0, 0, 0)), second = add_rod(s, dp_at(0, 0, 0.3));
    sn_joint_def defs[] = {scene_joint_def(s, SN_POINT, SN_WORLD, first, dp_at(0, 0, 0)),
                           scene_distance_def(s, SN_WORLD, second, dv(0, 1, 0.3), dv(0, 0, 0.3))};
    for (int i = 0; i < 2; i++) {
        defs[i].angular.spring = (sn_softness){HOLD_HERTZ, 1};
        defs[i].angular.spring_cap = STRONG;
        scene_add_joint(s, defs[i]);
    }
}

/* The cap drops after 1 s, and the weight is taken off after 2 s, near the bottom of the swing. */
static void control_hold(scene *s) {
    for (int i = 0; i < 2; i++) {
        if (scene_after(s, 2)) scene_push(s, s->bodies[i], dv(0, GRAVITY, 0), dv(0, 0, 0));
        if (!scene_at(s, 1)) continue;
        sn_joint_def def = scene_get_joint(s, s->joints[i]);
        def.angular.spring_cap = WEAK;
        scene_set_joint(s, s->joints[i], def);
    }
}

static void measure_hold(scene *s) {
    double omega = 2 * PI * HOLD_HERTZ, sag = ROD_TORQUE / (ROD_INERTIA * omega * omega);
    double droop[] = {scene_droop(s, s->bodies[0]), scene_droop(s, s->bodies[1])};
    for (int i = 0; i < 2; i++) {
        if (scene_at(s, 1)) scene_peak(s, SAG_ERROR, fabs(droop[i] / sag - 1) / PERCENT);
        if (!scene_after(s, 2)) scene_peak(s, POINT_DROP + i, droop[i] / DEGREE);
    }
    scene_record(s, RETURN, worse(fabs(droop[0]), fabs(droop[1])) / DEGREE);

    /* Without its weight, the hold's is the only torque about the rod's end. */
    double *before = s->state, spin = scene_spin(s, s->bodies[0]).z;
    if (s->time > 2) scene_peak(s, TORQUE, ROD_INERTIA * fabs(spin - *before) / s->dt);
    *before = spin;
}

const scene_def hold_scene = {
    .name = "hold",
    .summary = "An angular hold on a point and a distance joint: strong, weak, then unloaded.",
    .seconds = 9,
    .state_size = sizeof(double),
    .build = build_hold,
    .control = control_hold,
    .measure = measure_hold,
    .figures = {{"sag error", "%", 0, 5},
                {"drop on a point joint", "deg", 105, 109},
                {"drop on a distance joint", "deg", 59, 180},
                {"torque at a cap of 1.5", "N m", 1.48, 1.51},
                {"angle once unloaded", "deg", 0, 0.5}},
};

enum { SAG, RAISE_ERROR, DROP };

static void build_muscle(scene *s) {
    for (int i = 0; i < 2; i++) {
        dpose end = dp_at(0, 0, 0.3 * i);
        sn_joint_def def = scene_joint_def(s, SN_BALL, SN_WORLD, add_rod(s, end), end);
        make_servo(&def.angular, i ? WEAK : STRONG);
        scene_add_joint(s, def);
    }
}

static void control_muscle(scene *s) {
    if (scene_at(s, 1)) scene_set_target(s, s->joints[0], SN_ANGULAR, dv(0, 0, 60 * DEGREE));
}

static void measure_muscle(scene *s) {
    dquat q = scene_pose(s, s->bodies[0]).q;
    if (s->time <= 1) scene_peak(s, SAG, dq_angle(q, dq_identity()) / DEGREE);
    scene_record(s, RAISE_ERROR, dq_angle(q, dq_about(dv(0, 0, 60 * DEGREE))) / DEGREE);
    scene_peak(s, DROP, scene_droop(s, s->bodies[1]) / DEGREE);
}

const scene_def muscle_scene = {
    .name = "muscle",
    .summary = "A 10 N m servo holds a rod level and raises it; one of 1.5 N m drops it.",
    .seconds = 3,
    .build = build_muscle,
    .control = control_muscle,
    .measure = measure_muscle,
    .figures = {{"sag", "deg", 0, 0.05},
                {"error after raising", "deg", 0, 0.05},
                {"weak drop", "deg", 105, 109}},
};

enum { KICK, WILD_SPEED, WILD_GAP };

/* Both rods lie level on the lower end of their swing. */
static void build_toggles(scene *s) {
    for (int i = 0; i < 2; i++) {
        dpose end = dp_at(0, 0, 1.5 * i);
        dpose frame = {end.p, dq_about(dv(0, 0, 20 * DEGREE))};
        sn_joint_def def = scene_joint_def(s, SN_BALL, SN_WORLD, add_rod(s, end), end);
        def.frame_a = scene_joint_def(s, SN_BALL, SN_WORLD, def.b, frame).frame_a;
        def.swing_y = degrees(-10, 10);
        def.swing_z = degrees(-20, 40);
        def.angular.target.z = (float)(-20 * DEGREE);
        scene_add_joint(s, def);
    }
}

/* Nothing here moves the stop that the rod lies on, or asks it to be anywhere else. */
static void change_gently(sn_joint_def *def, int change) {
    static const float caps[] = {1, 10, 0, INFINITY, 0};
    int round = change / 5;
    switch (change % 5) {
    case 0:
        def->twist = round % 3 == 2 ? range_of(-INFINITY, INFINITY) : degrees(0, 30 * (round % 3));
        break;
    case 1: def->swing_y = degrees(-10 + round % 4, 10 - round % 3); break;
    case 2: def->angular.motor_cap = caps[round % 5]; break;
    case 3: def->angular.spring_cap = caps[(round + 2) % 5]; break;
    default:
        def->swing_z.upper = (float)(10 * (round % 7) * DEGREE);
        def->angular.spring.hertz = (float)(2 + 5 * (round % 4));
    }
}

static void change_wildly(sn_joint_def *def, int change) {
    dvec a = unit_circle(2.4 * change), b = unit_circle(5.3 * change);
    change_gently(def, change);
    def->swing_z.lower = (float)(0.7 * (a.x - 1.01));
    def->angular.target = dv_narrow(dv(a.y, b.x, b.y));
    def->angular.velocity = dv_narrow(dv(3 * b.y, 3 * a.x, 3 * a.y));
}

static void control_toggles(scene *s) {
    int change = s->steps / 4 - 8;
    if (s->steps % 4 || change < 0 || change >= 90) return;
    for (int i = 0; i < 2; i++) {
        sn_joint_def def = scene_get_joint(s, s->joints[i]);
        (i ? change_wildly : change_gently)(&def, change);
        scene_set_joint(s, s->joints[i], def);
    }
}

static void measure_toggles(scene *s) {
    if (scene_after(s, 0.5)) scene_peak(s, KICK, dv_length(scene_velocity(s, s->bodies[0])) / MM);
    scene_peak(s, WILD_SPEED, dv_length(scene_velocity(s, s->bodies[1])));
    scene_record(s, WILD_GAP, scene_joint_strain(s, s->joints[1]).gap / MM);
}

const scene_def toggles_scene = {
    .name = "toggles",
    .summary = "Limits, motors and springs change 90 times under load: gently, and wildly.",
    .seconds = 7,
    .build = build_toggles,
    .control = control_toggles,
    .measure = measure_toggles,
    .figures = {{"kick from gentle changes", "mm/s", 0, 5},
                {"speed under wild ones", "m/s", 0, 50},
                {"gap after them", "mm", 0, 0.5}},
};
