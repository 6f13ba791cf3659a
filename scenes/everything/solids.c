/* Every shape, falling on every kind of ground. */
#include "everything/stage.h"

enum { FIELD_SIDE = 9, LOOSE_COUNT = 135 };

sn_shape_def stage_shape(uint32_t type) {
    sn_shape_def def;
    sn_shape_def_init(&def, sizeof def);
    def.type = type;
    def.radius = def.half_height = 0.22f;
    def.half_extents = (sn_vec3){0.25f, 0.2f, 0.3f};
    def.density = 100;
    return def;
}

sn_body stage_body(sn_world *world, uint32_t type, sn_pose pose, sn_shape_def shape) {
    sn_body_def def;
    sn_body_def_init(&def, sizeof def);
    def.type = type;
    def.pose = pose;
    sn_body body = sn_body_create(world, &def);
    sn_shape_create(world, body, &shape);
    return body;
}

/* A height field round x = -6, the plane alone round x = 0, and a funnel round x = 6. */
static void add_grounds(sn_world *world) {
    stage_body(world, SN_STATIC, stage_at(0, 0, 0), stage_shape(SN_PLANE));

    float heights[FIELD_SIDE * FIELD_SIDE];
    for (int i = 0; i < FIELD_SIDE * FIELD_SIDE; i++) heights[i] = (float)(i * i % 7);
    sn_shape_def field = stage_shape(SN_HEIGHT_FIELD);
    field.geometry = sn_height_field_create(world, heights, FIELD_SIDE, FIELD_SIDE,
                                            (sn_vec3){0.6f, 0.04f, 0.6f});
    stage_body(world, SN_STATIC, stage_at(-8.5, 0.25, -2.5), field);

    static const float corners[] = {0, 0.1f, 0, -2, 1, -2, 2, 0.9f, -2, 2, 1, 2, -2, 0.8f, 2};
    static const uint16_t indices[] = {0, 2, 1, 0, 3, 2, 0, 4, 3, 0, 1, 4};
    sn_mesh_def mesh;
    sn_mesh_def_init(&mesh, sizeof mesh);
    mesh.vertices = corners;
    mesh.vertex_count = 5;
    mesh.indices = indices;
    mesh.index_size = 2;
    mesh.triangle_count = 4;
    sn_shape_def funnel = stage_shape(SN_MESH);
    funnel.geometry = sn_mesh_create(world, &mesh);
    stage_body(world, SN_STATIC, stage_at(6, 0, 0), funnel);
}

static void add_loose_shapes(sn_world *world) {
    sn_vec3 cloud[24];
    for (int i = 0; i < 24; i++)
        cloud[i] = (sn_vec3){(float)(i * 5 % 17 - 8) / 32, (float)(i * i % 13 - 6) / 32,
                             (float)(i * 7 % 19 - 9) / 32};
    sn_geometry rock = sn_hull_create(world, cloud, 24, 0, 0);

    for (int i = 0; i < LOOSE_COUNT; i++) {
        sn_shape_def shape = stage_shape((uint32_t)i % (SN_HULL + 1));
        if (shape.type == SN_HULL) shape.geometry = rock;
        if (i % 4 == 0) shape.restitution = 0.6f;
        if (i % 7 == 0) shape.rolling_resistance = 0.02f;
        int column = i / 3 % 9;
        int row = column / 3;
        int level = i / 27;
        sn_pose pose = {{6 * (i % 3 - 1) + 0.875 * (column % 3 - 1) + 0.125 * level, 1.5 + level,
                         0.875 * (row - 1)},
                        sn_quat_from_rotation((sn_vec3){(float)i, (float)(i % 5), 1})};
        sn_body body = stage_body(world, SN_DYNAMIC, pose, shape);
        if (i % 11 != 0) continue;
        shape = stage_shape(SN_SPHERE);
        shape.frame.p = (sn_vec3){0.1f, 0.1f, 0};
        sn_shape_create(world, body, &shape);
    }
}

/* A bullet, a lopsided top far from the origin, and a body that slows into subnormal numbers. */
static void add_extremes(sn_world *world) {
    sn_body bullet = stage_body(world, SN_DYNAMIC, stage_at(6, 40, 1), stage_shape(SN_SPHERE));
    sn_body_apply_impulse(world, bullet, (sn_vec3){0, -400, 0}, (sn_vec3){0, 0, 0});

    sn_body_def def;
    sn_body_def_init(&def, sizeof def);
    def.flags = SN_BODY_NEVER_SLEEPS;
    def.gravity_scale = 0;
    def.mass = (sn_mass){2, {0.1f, 0, 0}, {0.2f, 0.3f, 0.4f}, {0.01f, -0.02f, 0.03f}};
    def.pose = stage_at(1e6, 1e5, -1e6);
    def.spin = (sn_vec3){0.3f, 40, 0.1f};
    sn_body_create(world, &def);

    def.pose = stage_at(0, 50, 0);
    def.spin = def.velocity = (sn_vec3){1e-36f, 0, 0};
    def.linear_damping = def.angular_damping = 4;
    sn_body_create(world, &def);
}

void stage_add_solids(stage *s) {
    add_grounds(s->world);
    add_loose_shapes(s->world);
    add_extremes(s->world);

    sn_shape_def sensor = stage_shape(SN_BOX);
    sensor.half_extents = (sn_vec3){8, 0.1f, 1};
    sensor.flags = SN_SHAPE_SENSOR;
    stage_body(s->world, SN_STATIC, stage_at(0, 2, 0), sensor);

    s->paddle = stage_body(s->world, SN_KINEMATIC, stage_at(-2, 0.25, 0), stage_shape(SN_BOX));
    s->sleeper = stage_body(s->world, SN_DYNAMIC, stage_at(0, 0.2, -10), stage_shape(SN_BOX));
}
