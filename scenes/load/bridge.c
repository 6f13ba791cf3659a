/* A 100 kg ball on 1 kg planks that hang in an arc between two fixed hinges. */
#include "build.h"
#include "catalog.h"
#include "measure.h"

enum { GAP, SINK, CLEARANCE };

static const dvec plank = {0.3, 0.05, 1};

#define BALL_RADIUS 0.25
#define ARC 0.8 /* rad, from the first plank's direction to the last's */

static void build_bridge(scene *s, double drop) {
    int count = s->variant.count;
    sn_body last = SN_WORLD;
    dvec at = dv(0, 0, 0), middle = at;
    for (int i = 0; i < count; i++) {
        dvec along = unit_circle(ARC * ((i + 0.5) / count - 0.5));
        dpose pose = dp_along(dv_step(at, along, plank.x / 2), along);
        sn_body body = scene_box(s, pose, plank, 1);
        scene_join(s, SN_HINGE, last, body, dp_along(at, dv(0, 0, 1)));
        if (i == count / 2) middle = dp_point(pose, dv(0, plank.y / 2 + BALL_RADIUS, 0));
        at = dv_step(at, along, plank.x);
        last = body;
    }
    scene_join(s, SN_HINGE, SN_WORLD, last, dp_along(at, dv(0, 0, 1)));
    s->shape.group = 0;
    scene_sphere(s, dv_add(middle, dv(0, drop, 0)), BALL_RADIUS, 100 * s->variant.load);
}

static void build_resting(scene *s) { build_bridge(s, 0); }
static void build_dropped(scene *s) { build_bridge(s, 1); }

static void measure_bridge(scene *s) {
    dpose ball = scene_pose(s, s->bodies[s->variant.count]);
    double nearest = INFINITY, above = 0;
    for (int i = 0; i < s->variant.count; i++) {
        dvec p = dp_relative(scene_pose(s, s->bodies[i]), ball).p;
        double distance =
            dv_length(dv(worse(fabs(p.x) - plank.x / 2, 0), worse(fabs(p.y) - plank.y / 2, 0),
                         worse(fabs(p.z) - plank.z / 2, 0)));
        if (distance >= nearest) continue;
        nearest = distance;
        above = p.y - plank.y / 2;
    }
    scene_peak(s, GAP, scene_worst_strain(s).gap / MM);
    if (scene_after(s, 4)) scene_peak(s, SINK, worse(BALL_RADIUS - nearest, 0) / MM);
    scene_least(s, CLEARANCE, above / BALL_RADIUS / PERCENT);
}

static const scene_variant other_bridges[] = {{.name = "11-planks", .count = 11, .load = 3},
                                              {.name = "32-planks", .count = 32, .load = 0.4},
                                              {0}};

#define BRIDGE_SCENE                                                                               \
    .kind = SCENE_LOAD, .seconds = 5, .count = 20, .measure = measure_bridge,                      \
    .variants = other_bridges,                                                                     \
    .figures = {{"gap", "mm", 0, 1},                                                               \
                {"sink after 4 s", "mm", 0, 5},                                                    \
                {"least height / radius", "%", 50, 101}}

const scene_def bridge_scene = {
    .name = "bridge",
    .summary = "A 100 kg ball is put on a bridge of 20 hinged 1 kg planks.",
    .build = build_resting,
    BRIDGE_SCENE,
};

const scene_def bridge_drop_scene = {
    .name = "bridge-drop",
    .summary = "The same ball is dropped a metre onto the bridge.",
    .build = build_dropped,
    BRIDGE_SCENE,
};
