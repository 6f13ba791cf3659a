/* Heavy loads at the end of light, stiff structures. */
#include "catalog.h"
#include "measure.h"
#include "parts.h"

enum { SAG, NARROW_SAG, GIVES };

static void build_cantilever(scene *s) {
    double side = 0.2 * s->variant.size;
    sn_body last = SN_WORLD;
    for (int i = 0; i <= s->variant.count; i++) {
        double mass = i < s->variant.count ? 1 : 100 * s->variant.load;
        sn_body cube = scene_cube(s, dv((i + 0.5) * side, 0, 0), side, mass);
        scene_join(s, SN_WELD, last, cube, dp_at(i * side, 0, 0));
        last = cube;
    }
}

static void measure_cantilever(scene *s) {
    double side = 0.2 * s->variant.size;
    dvec tip = dp_point(scene_pose(s, s->bodies[s->variant.count]), dv(side / 2, 0, 0));
    scene_peak(s, SAG, dv_distance(tip, dv((s->variant.count + 1) * side, 0, 0)) / MM);
}

const scene_def cantilever_scene = {
    .name = "cantilever",
    .summary = "20 welded 1 kg cubes stick out level, with 100 kg on the end.",
    .kind = SCENE_LOAD,
    .seconds = 5,
    .count = 20,
    .build = build_cantilever,
    .measure = measure_cantilever,
    .figures = {{"tip sag", "mm", 0, 1}},
    .variants = (const scene_variant[]){{.name = "5-cubes", .count = 5, .size = 0.25, .load = 0.1},
                                        {.name = "50-cubes", .count = 50, .load = 10},
                                        {0}},
};

static void build_cranes(scene *s) {
    static const double margins[] = {2, 1.01, 0.99};
    crane_spec spec = crane_defaults();
    spec.links = s->variant.count;
    spec.link_length *= s->variant.size;
    spec.weight *= s->variant.load;
    for (int i = 0; i < 3; i++) {
        spec.margin = margins[i];
        spec.from.z = i * spec.link_length;
        add_crane(s, spec);
    }
}

static void measure_cranes(scene *s) {
    for (int i = 0; i < 3; i++) {
        sn_body weight = s->bodies[(i + 1) * (s->variant.count + 1) - 1];
        scene_peak(s, SAG + i, fabs(scene_pose(s, weight).p.y) / MM);
    }
}

const scene_def crane_scene = {
    .name = "crane",
    .summary = "Three 1 kg links hold 100 kg level on motors of 200%, 101% and 99% of the need.",
    .kind = SCENE_LOAD,
    .seconds = 5,
    .count = 3,
    .build = build_cranes,
    .measure = measure_cranes,
    .figures = {{"droop at 200%", "mm", 0, 2},
                {"droop at 101%", "mm", 0, 2},
                {"droop at 99%", "mm", 50, INFINITY}},
    .variants = (const scene_variant[]){{.name = "2-links", .count = 2, .size = 2, .load = 10},
                                        {.name = "6-links", .count = 6, .load = 0.3},
                                        {0}},
};

enum { HELD_GAP, HELD_ANGLE, LAG, TURN_LAG, CAPPED_LAG, FINAL_LAG };

#define JUMP_AT 4.0

/* Each hand is a body and its load, and a drive and a weld. */
static void add_hand(scene *s, double z, double load_mass, double load_radius, double reach) {
    sn_body hand = scene_cube(s, dv(0, 0, z), 0.08, 0.5);
    sn_body load = scene_sphere(s, dv(reach, 0, z), load_radius, load_mass);
    sn_joint_def def = scene_joint_def(s, SN_DRIVE, SN_WORLD, hand, dp_at(0, 0, z));
    def.linear.motor_cap = 400;
    def.angular.motor_cap = 30;
    scene_add_joint(s, def);
    scene_join(s, SN_WELD, hand, load, dp_at(0, 0, z));
}

static void build_anvil(scene *s) {
    add_hand(s, 0, 0.003 * s->variant.load, 0.02, 0.06);
    add_hand(s, 0.6, 20 * s->variant.load, 0.085, 0.1);
}

/* Slow enough for the caps with 20 kg in hand, until it jumps 0.3 m. */
static dpose hand_target(double time) {
    if (time > JUMP_AT) return dp_at(0.1, 0.25, 0.13);
    double once = (1 - unit_circle(PI * time / 2).x) / 2,
           twice = (1 - unit_circle(PI * time).x) / 2;
    return (dpose){dv(0.3 * once, 0.1 * twice, -0.15 * twice),
                   dq_about(dv(0.8 * twice, 0.6 * once, 0.4 * once))};
}

static dvec turn_between(dquat from, dquat to) {
    return dv_from(sn_quat_to_rotation(dq_narrow(dq_mul(to, dq_inverse(from)))));
}

/* As a game does it: the target's own velocity, plus 15 times the error. */
static void control_anvil(scene *s) {
    dpose now = hand_target(s->time);
    dpose next = scene_after(s, JUMP_AT) ? now : hand_target((s->steps + 1) / s->variant.rate);
    for (int i = 0; i < 4; i += 2) {
        dpose hand = scene_joint_pose(s, s->joints[i]);
        sn_vec3 velocity = dv_narrow(
            dv_step(dv_scale(dv_sub(next.p, now.p), 1 / s->dt), dv_sub(now.p, hand.p), 15));
        sn_vec3 spin = dv_narrow(dv_step(dv_scale(turn_between(now.q, next.q), 1 / s->dt),
                                         turn_between(hand.q, now.q), 15));
        sn_joint_set_velocities(s->world, SN_LINEAR, &s->joints[i], 1, &velocity);
        sn_joint_set_velocities(s->world, SN_ANGULAR, &s->joints[i], 1, &spin);
    }
}

static void measure_anvil(scene *s) {
    dpose target = hand_target(s->time);
    for (int i = 0; i < 4; i += 2) {
        dpose hand = scene_joint_pose(s, s->joints[i]),
              held = scene_joint_pose(s, s->joints[i + 1]);
        double lag = dv_distance(hand.p, target.p) / MM;
        scene_peak(s, HELD_GAP, dv_length(held.p) / MM);
        scene_peak(s, HELD_ANGLE, dq_angle(held.q, dq_identity()) / DEGREE);
        if (s->time <= JUMP_AT) {
            scene_peak(s, LAG, lag);
            scene_peak(s, TURN_LAG, dq_angle(hand.q, target.q) / DEGREE);
        }
        /* The caps let 20 kg cover under half the jump in 0.1 s. */
        if (scene_at(s, JUMP_AT + 0.1)) scene_peak(s, CAPPED_LAG, lag);
        if (scene_after(s, 7)) scene_peak(s, FINAL_LAG, lag);
    }
}

const scene_def anvil_scene = {
    .name = "anvil",
    .summary = "Hands of 0.5 kg, 400 N and 30 N m carry a 3 g ball and a 20 kg weight.",
    .kind = SCENE_LOAD,
    .seconds = 7,
    .build = build_anvil,
    .control = control_anvil,
    .measure = measure_anvil,
    .figures = {{"grip gap", "mm", 0, 0.5},
                {"grip angle", "deg", 0, 0.1},
                {"lag within the caps", "mm", 0, 0.5},
                {"turn lag within the caps", "deg", 0, 0.1},
                {"lag at the caps", "mm", 150, 300},
                {"lag 3 s later", "mm", 0, 0.5}},
    .variants =
        (const scene_variant[]){{.name = "16kg", .load = 0.8}, {.name = "90Hz", .rate = 90}, {0}},
};
