/* Reading sleep and events from a scene. */
#pragma once

#include "support/rigs.h"

static inline bool is_awake(const scene *s, sn_body body) {
    sn_body_info info;
    assert_ok(sn_body_inspect(s->world, body, &info, sizeof info));
    return info.awake;
}

static inline sn_events events_of(const scene *s) {
    sn_events events;
    assert_ok(sn_world_events(s->world, &events, sizeof events));
    return events;
}

/* A world in which islands sleep and all shapes collide. */
static inline void open_sleepy(scene *s, scene_variant variant) {
    variant.sleep = true;
    open_world(s, variant);
    s->shape.group = 0;
}

/* Returns the steps that it took. */
static inline int run_until_asleep(scene *s, sn_body body) {
    int steps = 0;
    for (; is_awake(s, body); steps++) {
        assert_at_most(steps, 600);
        run_step(s);
    }
    return steps;
}

static inline sn_shape shape_of(const scene *s, sn_body body) {
    sn_shape shape;
    assert_at_least(sn_body_shapes(s->world, body, &shape, 1), 1);
    return shape;
}
