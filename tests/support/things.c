#include "support/things.h"

sn_body_def body_def_at(uint32_t type, double x, double y, double z) {
    sn_body_def def;
    sn_body_def_init(&def, sizeof def);
    def.type = type;
    def.pose.p = (sn_point){x, y, z};
    return def;
}

sn_shape_def shape_def_of(uint32_t type) {
    sn_shape_def def;
    sn_shape_def_init(&def, sizeof def);
    def.type = type;
    return def;
}

sn_joint_def joint_def_of(const sn_world *world, int32_t preset, sn_body a, sn_body b) {
    sn_joint_def def = {0};
    sn_joint_def_init(&def, sizeof def, world, preset, a, b, NULL, NULL);
    return def;
}

sn_gear_def gear_def_of(sn_joint a, sn_joint b, float ratio) {
    sn_gear_def def;
    sn_gear_def_init(&def, sizeof def);
    def.joints[0] = a;
    def.joints[1] = b;
    def.weights[1] = ratio;
    return def;
}

sn_body make_body(sn_world *world, uint32_t type, double x, double y, double z) {
    sn_body_def def = body_def_at(type, x, y, z);
    return sn_body_create(world, &def);
}

sn_body make_solid(sn_world *world, uint32_t shape_type, double x, double y, double z) {
    sn_body body = make_body(world, SN_DYNAMIC, x, y, z);
    sn_shape_def def = shape_def_of(shape_type);
    def.mass = 1;
    sn_shape_create(world, body, &def);
    return body;
}

sn_body make_ground(sn_world *world) {
    sn_body body = make_body(world, SN_STATIC, 0, 0, 0);
    sn_shape_def def = shape_def_of(SN_PLANE);
    sn_shape_create(world, body, &def);
    return body;
}

sn_joint make_joint(sn_world *world, int32_t preset, sn_body a, sn_body b) {
    sn_joint_def def = joint_def_of(world, preset, a, b);
    return sn_joint_create(world, &def);
}

sn_geometry make_geometry(sn_world *world, uint32_t type) {
    static const sn_vec3 corners[] = {{0.5f, 0, 0},  {-0.5f, 0, 0}, {0, 0.4f, 0},
                                      {0, -0.4f, 0}, {0, 0, 0.3f},  {0, 0, -0.3f}};
    static const sn_vec3 ridge[] = {{0, 0, 0}, {1, 0.1f, 0}, {2, 0, 0},
                                    {0, 0, 2}, {1, 0.1f, 2}, {2, 0, 2}};
    static const uint32_t indices[] = {0, 3, 1, 1, 3, 4, 1, 4, 2, 2, 4, 5};
    static const float heights[] = {0, 1, 0, 0, 1, 0};
    if (type == SN_HULL) return sn_hull_create(world, corners, 6, 0, 0);
    if (type == SN_HEIGHT_FIELD)
        return sn_height_field_create(world, heights, 3, 2, (sn_vec3){1, 0.1f, 2});
    sn_mesh_def def;
    sn_mesh_def_init(&def, sizeof def);
    def.vertices = ridge;
    def.vertex_count = 6;
    def.indices = indices;
    def.triangle_count = 4;
    return sn_mesh_create(world, &def);
}

sn_body_state read_state(const sn_world *world, sn_body body) {
    sn_body_state state = {0};
    sn_body_states(world, &body, 1, &state);
    return state;
}

sn_body_info read_info(const sn_world *world, sn_body body) {
    sn_body_info info = {0};
    sn_body_inspect(world, body, &info, sizeof info);
    return info;
}

sn_joint_state read_joint(const sn_world *world, sn_joint joint) {
    sn_joint_state state = {0};
    sn_joint_states(world, &joint, 1, &state, sizeof state);
    return state;
}

sn_joint_def read_joint_def(const sn_world *world, sn_joint joint) {
    sn_joint_def def = {0};
    sn_joint_get(world, joint, &def, sizeof def);
    return def;
}

sn_events read_events(const sn_world *world) {
    sn_events events = {0};
    sn_world_events(world, &events, sizeof events);
    return events;
}

sn_stats read_stats(const sn_world *world) {
    sn_stats stats = {0};
    sn_world_stats(world, &stats, sizeof stats);
    return stats;
}

sn_status take_steps(sn_world *world, int count) {
    sn_status status = SN_OK;
    for (int i = 0; i < count && status == SN_OK; i++) status = sn_world_step(world, 1.0f / 60);
    return status;
}

static uint64_t digest(uint64_t hash, const void *items, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)items)[i]) * 0x100000001b3u;
    return hash * 31 + size;
}

uint64_t events_digest(const sn_world *world) {
    sn_events e = read_events(world);
    uint64_t hash = 1;
#define DIGEST(list) hash = digest(hash, e.list, e.list##_count * sizeof *e.list)
    DIGEST(contacts_begun);
    DIGEST(contacts_ended);
    DIGEST(overlaps_begun);
    DIGEST(overlaps_ended);
    DIGEST(joints_broken);
    DIGEST(gears_broken);
    DIGEST(bodies_moved);
    DIGEST(bodies_slept);
    return hash;
}
