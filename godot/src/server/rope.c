#include "server/rope.h"

rope *rope_create(uint64_t instance_id) {
    rope *made = object_create(ROPE, sizeof *made);
    made->base.instance_id = instance_id;
    return made;
}

static void mark_links(const rope *own) {
    if (!own->handle.id) return;
    sn_world *world = own->base.in->world;
    LIST(sn_body) links = {0};
    size_t count = sn_rope_links(world, own->handle, NULL, 0);
    LIST_RESIZE(links, count);
    sn_rope_links(world, own->handle, links.items, count);
    for (size_t i = 0; i < count; i++) {
        sn_shape link;
        sn_shape_def def;
        if (!sn_body_shapes(world, links.items[i], &link, 1)) continue;
        sn_shape_get(world, link, &def, sizeof def);
        def.user_data = own->base.named.rid;
        sn_shape_set(world, link, &def);
    }
    LIST_FREE(links);
}

void rope_adopt(rope *own, space *in, sn_rope handle) {
    own->base.in = handle.id ? in : NULL;
    own->handle = handle;
    own->tended = false;
    mark_links(own);
    rope_set_winch(own, own->reel_speed, own->reel_force);
}

point_list rope_points(const rope *own) {
    const sn_world *world = own->base.in->world;
    LIST(sn_point) exact = {0};
    point_list points = {0};
    size_t count = sn_rope_points(world, own->handle, NULL, 0);
    LIST_RESIZE(exact, count);
    sn_rope_points(world, own->handle, exact.items, count);
    for (size_t i = 0; i < count; i++) LIST_ADD(points, to_vector(exact.items[i]));
    LIST_FREE(exact);
    return points;
}

void rope_set_winch(rope *own, float speed, float force) {
    own->reel_speed = clamp(speed, -SN_MAX_SPEED, SN_MAX_SPEED);
    own->reel_force = fmaxf(force, 0);
    if (own->tended || !own->handle.id) return;
    LIST_ADD(own->base.in->tended, own->base.named.rid);
    own->tended = true;
}

bool rope_reel(rope *own, float dt) {
    return sn_rope_reel(own->base.in->world, own->handle, own->reel_speed, own->reel_force, dt) ==
               SN_OK &&
           own->reel_speed != 0;
}

void rope_withdraw(rope *own) {
    if (own->handle.id) sn_rope_destroy(own->base.in->world, own->handle);
    rope_adopt(own, NULL, (sn_rope){0});
}

void rope_destroy(rope *own) {
    rope_withdraw(own);
    resource_forget(&own->base.named);
    free(own);
}
