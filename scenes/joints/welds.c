/* Welds between a 1 kg cube and a 50 g one, without gravity. */
#include "build.h"
#include "catalog.h"
#include "measure.h"

#include <string.h>

enum { ANGLE, GAP };

static const scene_variant other_masses[] = {
    {.name = "10g", .load = 0.2}, {.name = "500g", .load = 10}, {0}};

static double small_mass(const scene *s) { return 0.05 * s->variant.load; }

static sn_joint_def add_pair(scene *s, int32_t preset) {
    sn_body a = scene_cube(s, dv(0, 0, 0), 0.3, 1);
    sn_body b = scene_cube(s, dv(0.25, 0, 0), 0.1, small_mass(s));
    return scene_joint_def(s, preset, a, b, dp_at(0.2, 0, 0));
}

static void add_soft_pair(scene *s, float hertz) {
    sn_joint_def def = add_pair(s, SN_WELD);
    def.linear_softness = def.angular_softness = (sn_softness){hertz, 1};
    scene_add_joint(s, def);
}

/* Pushes the small cube in the large one's axes, and the large one back along the same line, so
 * that the pair stays put. */
static void strain_pair(scene *s, const sn_body pair[2], dvec force) {
    dpose large = scene_pose(s, pair[0]);
    dvec lever = dv_sub(scene_pose(s, pair[1]).p, large.p);
    force = dq_rotate(large.q, force);
    scene_push(s, pair[1], force, dv(0, 0, 0));
    scene_push(s, pair[0], dv_scale(force, -1), dv_cross(force, lever));
}

static void measure_weld(scene *s) {
    dpose pose = scene_joint_pose(s, s->joints[0]);
    scene_peak(s, ANGLE, dq_angle(dq_identity(), pose.q) / DEGREE);
    scene_peak(s, GAP, dv_length(pose.p) / MM);
}

static void build_weld(scene *s) { scene_add_joint(s, add_pair(s, SN_WELD)); }

static void spin_up(scene *s) {
    if (scene_after(s, 1.5)) return;
    scene_push(s, s->bodies[0], dv(0, 0, 0), dv(0, 0.5, 0));
    scene_push(s, s->bodies[1], dv(0, 0, 0.5), dv(0, 0, 0));
}

const scene_def weld_scene = {
    .name = "weld",
    .summary = "A rigid weld between 1 kg and 50 g is spun up to 40 rad/s.",
    .seconds = 1.5,
    .weightless = true,
    .wide_substeps = 8,
    .build = build_weld,
    .control = spin_up,
    .measure = measure_weld,
    .figures = {{"angle", "deg", 0, 0.08, 0.8}, {"gap", "mm", 0, 0.4, 4.2}},
    .variants = other_masses,
};

static void build_locked(scene *s) {
    sn_joint_def def = add_pair(s, SN_DRIVE);
    def.x = def.y = def.z = def.twist = def.swing_y = def.swing_z = range_of(0, 0);
    scene_add_joint(s, def);
}

const scene_def locked_scene = {
    .name = "locked",
    .summary = "A free drive with all six ranges closed takes the weld's load.",
    .seconds = 1.5,
    .weightless = true,
    .wide_substeps = 8,
    .build = build_locked,
    .control = spin_up,
    .measure = measure_weld,
    .figures = {{"angle", "deg", 0, 0.08, 0.13}, {"gap", "mm", 0, 0.4, 4.2}},
    .variants = other_masses,
};

/* Capture: where each body is put, before and after the second weld. */
static dpose arbitrary_pose(const scene *s, int which) {
    double k = which + 7 * s->variant.count;
    dvec a = unit_circle(1.7 * k + 0.3), b = unit_circle(2.9 * k + 1.1);
    return (dpose){dv(0.3 * a.x, 0.3 * b.y, 0.2 * a.y), dq_about(dv(2 * b.x, 1.5 * a.y, b.y))};
}

static void build_capture(scene *s) {
    sn_body a = scene_box(s, arbitrary_pose(s, 0), dv(0.3, 0.2, 0.1), 1);
    sn_body b = scene_box(s, arbitrary_pose(s, 1), dv(0.1, 0.15, 0.05), small_mass(s));
    scene_join(s, SN_WELD, a, b, arbitrary_pose(s, 4));
}

static void weld_again(scene *s) {
    if (!scene_at(s, 0.5)) return;
    sn_joint_destroy(s->world, s->joints[--s->joint_count]);
    for (int i = 0; i < 2; i++) scene_teleport(s, s->bodies[i], arbitrary_pose(s, 2 + i));
    scene_join(s, SN_WELD, s->bodies[0], s->bodies[1], arbitrary_pose(s, 5));
}

static void measure_capture(scene *s) {
    for (int i = 0; i < 2; i++) {
        dpose put = arbitrary_pose(s, s->time > 0.5 ? 2 + i : i);
        dpose now = scene_pose(s, s->bodies[i]);
        scene_peak(s, ANGLE, dq_angle(put.q, now.q) / DEGREE);
        scene_peak(s, GAP, dv_distance(put.p, now.p) / MM);
    }
}

const scene_def weld_capture_scene = {
    .name = "weld-capture",
    .summary = "Two turned bodies are welded with a turned frame, moved, and welded again.",
    .seconds = 1,
    .weightless = true,
    .build = build_capture,
    .control = weld_again,
    .measure = measure_capture,
    .figures = {{"turn", "deg", 0, 0.001}, {"jump", "mm", 0, 0.01}},
    .variants = (const scene_variant[]){{.name = "poses-1", .count = 1},
                                        {.name = "poses-2", .count = 2, .load = 100},
                                        {0}},
};

enum { ALONG, BEND, SHEAR, GROWTH, REST_ANGLE, REST_GAP };

#define SOFT_HERTZ 15
#define SOFT_FORCE(s) (80 * small_mass(s)) /* 4 N as written */

static void build_soft(scene *s) { add_soft_pair(s, SOFT_HERTZ); }

/* A second along X, two seconds across it, then nothing; the sign flips each half second. */
static void load_soft(scene *s) {
    double force = (int)(2 * s->time) % 2 ? -SOFT_FORCE(s) : SOFT_FORCE(s);
    if (scene_after(s, 3)) return;
    strain_pair(s, s->bodies, scene_after(s, 1) ? dv(0, 0, force) : dv(force, 0, 0));
}

/* The static deflection is the load times the inverse mass that the weld sees, over omega squared.
 * Bending and shear feed each other, so a reversal overshoots it; pumping would make the next
 * reversal overshoot further. */
static void measure_soft(scene *s) {
    double omega = 2 * PI * SOFT_HERTZ, give = SOFT_FORCE(s) / (omega * omega), m = small_mass(s);
    double inertia_a = 0.3 * 0.3 / 6, inertia_b = m * 0.1 * 0.1 / 6;
    double along = give * (1 + 1 / m), bend = give * 0.05 * (1 / inertia_a + 1 / inertia_b);
    double shear = along + give * (0.2 * 0.2 / inertia_a + 0.05 * 0.05 / inertia_b);
    dpose pose = scene_joint_pose(s, s->joints[0]);
    double angle = dq_angle(dq_identity(), pose.q), gap = dv_length(pose.p);
    if (scene_at(s, 0.5)) scene_peak(s, ALONG, fabs(pose.p.x / along - 1) / PERCENT);
    if (scene_at(s, 1)) scene_peak(s, ALONG, fabs(pose.p.x / along + 1) / PERCENT);
    scene_peak(s, BEND, angle / bend / PERCENT);
    scene_peak(s, SHEAR, gap / shear / PERCENT);
    double *first_peak = s->state;
    if (s->time <= 2) *first_peak = worse(*first_peak, angle);
    if (s->time > 2) scene_peak(s, GROWTH, angle / *first_peak / PERCENT);
    scene_record(s, REST_ANGLE, angle / DEGREE);
    scene_record(s, REST_GAP, gap / MM);
}

const scene_def soft_weld_scene = {
    .name = "soft-weld",
    .summary = "A 15 Hz weld is pushed along and across, then let go.",
    .seconds = 4,
    .weightless = true,
    .state_size = sizeof(double),
    .build = build_soft,
    .control = load_soft,
    .measure = measure_soft,
    .figures = {{"deflection error", "%", 0, 5},
                {"peak / static angle", "%", 0, 150},
                {"peak / static gap", "%", 0, 150},
                {"later / first peak", "%", 0, 101},
                {"angle 1 s after", "deg", 0, 0.1, 0.41},
                {"gap 1 s after", "mm", 0, 0.5, 2}},
    .variants = other_masses,
};

enum { DIFFERENT, LOADED_GAP, FINAL_GAP };

/* Two pairs in the same place, passing through each other. */
static void build_clamp(scene *s) {
    add_soft_pair(s, 10000);
    add_soft_pair(s, 0.25f * (float)s->variant.substeps / s->dt);
}

static void load_clamp(scene *s) {
    if (scene_after(s, 0.5)) return;
    strain_pair(s, s->bodies, dv(0.3, 0.2, 0.4));
    strain_pair(s, s->bodies + 2, dv(0.3, 0.2, 0.4));
}

static void measure_clamp(scene *s) {
    sn_body_state states[4] = {0};
    sn_body_states(s->world, s->bodies, 4, states);
    bool differ = memcmp(states, states + 2, 2 * sizeof *states) != 0;
    scene_record(s, DIFFERENT, s->values[DIFFERENT] + differ);
    double gap = dv_length(scene_joint_pose(s, s->joints[0]).p);
    scene_peak(s, LOADED_GAP, gap / MM);
    scene_record(s, FINAL_GAP, gap / MM);
}

#define RATE(r, n)                                                                                 \
    { .name = #r "x" #n, .rate = (r), .substeps = (n) }

const scene_def clamp_scene = {
    .name = "clamp",
    .summary = "A weld asked for 10,000 Hz moves as one asked for a quarter of the tick rate.",
    .seconds = 1.5,
    .weightless = true,
    .build = build_clamp,
    .control = load_clamp,
    .measure = measure_clamp,
    .figures = {{"steps that differ", "", 0, 0},
                {"gap under load", "mm", 0, 15}, /* 11 mm at the softest, 7.5 Hz */
                {"gap 1 s after", "mm", 0, 0.01}},
    .variants = (const scene_variant[]){RATE(30, 1),
                                        RATE(30, 4),
                                        RATE(30, 8),
                                        RATE(60, 1),
                                        RATE(60, 8),
                                        RATE(90, 1),
                                        RATE(90, 4),
                                        RATE(90, 8),
                                        RATE(120, 1),
                                        RATE(120, 4),
                                        RATE(120, 8),
                                        {0}},
};
