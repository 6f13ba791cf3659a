#include "build.h"
#include "speed/speed.h"

#define NET_PITCH 0.5

void add_level_rope(scene *s, int links) {
    sn_body last = SN_WORLD;
    for (int i = 0; i < links; i++) {
        sn_body link = scene_link(s, dv(0.1 * i, 0, 0), dv(0.1 * (i + 1), 0, 0), 0.02, 0.05);
        scene_join(s, SN_POINT, last, link, dp_at(0.1 * i, 0, 0));
        last = link;
    }
}

static void build_ropes(scene *s) {
    dpose base = s->place;
    for (int i = 0; i < s->variant.count; i++) {
        start_copy(s, base, dp_at(0, 0, 0.5 * (i - 0.5 * s->variant.count)));
        add_level_rope(s, 50);
    }
    s->place = base;
}

/* The first row is fixed. Joints are half way between their spheres. */
static void build_net(scene *s) {
    int side = s->variant.count;
    for (int i = 0; i < side * side && !s->error[0]; i++) {
        dvec at = grid_place(i, side * side, NET_PITCH, NET_PITCH);
        sn_body knot = scene_sphere(s, at, 0.1, i < side ? 0 : 1);
        if (i < side) continue;
        scene_join(s, SN_POINT, s->bodies[i - side], knot, dp_at(at.x, 0, at.z - NET_PITCH / 2));
        if (i % side > 0)
            scene_join(s, SN_POINT, s->bodies[i - 1], knot, dp_at(at.x - NET_PITCH / 2, 0, at.z));
    }
}

const scene_def ropes_scene = {.name = "ropes",
                               .summary = "200 ropes of 50 links are let go level",
                               .kind = SCENE_SHOW,
                               .seconds = 2,
                               .count = 200,
                               .build = build_ropes};

const scene_def net_scene = {.name = "net",
                             .summary = "100 x 100 jointed spheres, one edge fixed, let go level",
                             .kind = SCENE_SHOW,
                             .seconds = 2,
                             .count = 100,
                             .build = build_net};
