#include "reverse.h"

#include <stdlib.h>

#define MAX_SHAPES 64

static sn_body copy_body(scene *s, sn_world *into, sn_body body) {
    sn_body_def def;
    if (sn_body_get(s->world, body, &def, sizeof def) != SN_OK) return body;
    sn_body copy = sn_body_create(into, &def);
    sn_shape shapes[MAX_SHAPES];
    size_t count = sn_body_shapes(s->world, body, shapes, MAX_SHAPES);
    if (count > MAX_SHAPES) scene_fail(s, "a body has too many shapes to reverse");
    for (size_t i = 0; i < count && i < MAX_SHAPES; i++) {
        sn_shape_def shape;
        sn_shape_get(s->world, shapes[i], &shape, sizeof shape);
        sn_shape_create(into, copy, &shape);
    }
    /* Shapes move the centre of mass, and with it the velocity of a spinning body. */
    sn_body_set_states(into, &copy, 1, &(sn_body_state){def.pose, def.velocity, def.spin});
    return copy;
}

/* The world and null stay as they are. */
static uint64_t renamed(uint64_t id, const uint64_t *old, const uint64_t *now, int count) {
    for (int i = 0; i < count; i++)
        if (old[i] == id) return now[i];
    return id;
}

void scene_copy_reversed(scene *s, sn_world *into) {
    int bodies = s->body_count, joints = s->joint_count;
    uint64_t *old = calloc(2 * (size_t)(bodies + joints) + 1, sizeof *old);
    if (!old) {
        scene_fail(s, "out of memory");
        return;
    }
    uint64_t *now = old + bodies + joints;
    for (int i = bodies - 1; i >= 0; i--) {
        old[i] = s->bodies[i].id;
        s->bodies[i] = copy_body(s, into, s->bodies[i]);
        now[i] = s->bodies[i].id;
    }
    for (int i = joints - 1; i >= 0; i--) {
        sn_joint_def def;
        if (sn_joint_get(s->world, s->joints[i], &def, sizeof def) != SN_OK) continue;
        def.a.id = renamed(def.a.id, old, now, bodies);
        def.b.id = renamed(def.b.id, old, now, bodies);
        old[bodies + i] = s->joints[i].id;
        s->joints[i] = sn_joint_create(into, &def);
        now[bodies + i] = s->joints[i].id;
    }
    for (int i = s->gear_count - 1; i >= 0; i--) {
        sn_gear_def def;
        if (sn_gear_get(s->world, s->gears[i], &def, sizeof def) != SN_OK) continue;
        for (int k = 0; k < 3; k++)
            def.joints[k].id = renamed(def.joints[k].id, old + bodies, now + bodies, joints);
        s->gears[i] = sn_gear_create(into, &def);
    }
    free(old);
}
