/* version2.sinew is a save of the world that `build` makes, after `run`. It has what version 2
 * added to the format. Every later release must load it whole, and it is never made again. */
#include <sinew/character.h>
#include <sinew/forces.h>

#include "save/kept_file.h"
#include "support/things.h"

enum { MOST = 32, STEPS = 40 };

#define BELT_SPEED 0.5f

typedef struct {
    sn_body parcel, ghost, spear, slab;
    sn_character walker;
    sn_fluid pond;
} parts;

static parts made;

static sn_body add(sn_world *world, sn_body_def body, sn_shape_def shape) {
    sn_body added = sn_body_create(world, &body);
    sn_shape_create(world, added, &shape);
    return added;
}

/* Four cells of 10 m around the origin. One corner is a hole, and one cell is ice. */
static void add_terrain(sn_world *world) {
    const float heights[9] = {0, 0, 0, 0, 0, 0, 0, 0, NAN};
    const uint8_t cells[4] = {0, 1, 0, 0};
    const sn_material materials[2] = {{0.75f, 0, 0, 0}, {0.125f, 0.25f, 0, SN_SHAPE_ROUGH}};
    sn_height_field_def field;
    sn_height_field_def_init(&field, sizeof field);
    field.columns = field.rows = 3;
    field.flags = SN_MESH_ONE_SIDED;
    field.heights = heights;
    field.material_indices = cells;
    field.materials = materials;
    field.material_count = 2;
    sn_shape_def shape = shape_def_of(SN_HEIGHT_FIELD);
    shape.geometry = sn_height_field_create_from(world, &field);
    shape.scale = (sn_vec3){10, 1, 10};
    add(world, body_def_at(SN_STATIC, -10, 0, -10), shape);

    const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 0, 1};
    sn_mesh_def mesh;
    sn_mesh_def_init(&mesh, sizeof mesh);
    mesh.vertices = corners;
    mesh.vertex_count = 3;
    mesh.triangle_count = 1;
    mesh.flags = SN_MESH_ONE_SIDED | SN_MESH_CLOCKWISE;
    mesh.material_indices = &cells[1];
    shape = shape_def_of(SN_MESH);
    shape.geometry = sn_mesh_create(world, &mesh);
    add(world, body_def_at(SN_STATIC, 20, 0, 0), shape);
}

static void add_surfaces(sn_world *world, parts *p) {
    sn_shape_def belt = shape_def_of(SN_BOX), box = belt, straw = belt;
    belt.half_extents.x = 3;
    belt.surface.velocity.x = BELT_SPEED;
    belt.surface.one_way.y = 1;
    sn_body frame = add(world, body_def_at(SN_STATIC, -5, 2, -8), belt);
    box.flags = SN_SHAPE_REPORTS_POINTS | SN_SHAPE_HOOKED | SN_SHAPE_ABSORBENT;
    box.surface.friction_axis.z = 1;
    box.surface.axial_friction = 0.5f;
    box.surface.peak_slip = 0.125f;
    box.surface.sliding_slip = 0.5f;
    box.surface.sliding_friction = 0.75f;
    p->parcel = add(world, body_def_at(SN_DYNAMIC, -6, 3, -8), box);
    p->ghost = add(world, body_def_at(SN_DYNAMIC, -3, 3, -8), shape_def_of(SN_SPHERE));
    sn_body_set_exception(world, p->ghost, frame, 1);

    straw.surface.yield_force = 200;
    add(world, body_def_at(SN_STATIC, -5, 0.5, -4), straw);
    sn_shape_def point = shape_def_of(SN_CAPSULE);
    point.radius = 0.03125f;
    point.mass = 10;
    p->spear = add(world, body_def_at(SN_DYNAMIC, -5, 1.75, -4), point);

    sn_shape_def sensor = shape_def_of(SN_SPHERE);
    sensor.flags = SN_SHAPE_SENSOR | SN_SHAPE_SENSES_SENSORS | SN_SHAPE_SENSES_STATIC;
    for (int i = 0; i < 2; i++) add(world, body_def_at(SN_STATIC, -8, 0.25 * i, 0), sensor);
}

static void add_bodies(sn_world *world, parts *p) {
    sn_body_def body = body_def_at(SN_DYNAMIC, -5, 1, 3);
    body.locks = SN_LOCK_Z | SN_LOCK_SPIN_X | SN_LOCK_SPIN_Y | SN_LOCK_SPIN_Z;
    body.sleep_speed = 0.125f;
    sn_shape_def hull = shape_def_of(SN_HULL), leg = shape_def_of(SN_SEPARATION_RAY);
    hull.geometry = make_geometry(world, SN_HULL);
    hull.scale = (sn_vec3){2, 0.25f, -1};
    p->slab = add(world, body, hull);
    leg.half_height = 1;
    leg.flags = SN_SHAPE_SLIDES_ON_SLOPE;
    sn_shape_create(world, p->slab, &leg);

    body = body_def_at(SN_DYNAMIC, 0, 5, 0);
    body.flags = SN_BODY_DISABLED | SN_BODY_KEEPS_VELOCITY;
    add(world, body, shape_def_of(SN_BOX));

    sn_body arm = make_solid(world, SN_BOX, 0, 8, 0);
    sn_joint_def joint = joint_def_of(world, SN_UNIVERSAL, SN_WORLD, arm);
    joint.swing_y = (sn_range){0.125f, 0.5f};
    joint.tolerance = 0.002f;
    joint.angular_axes[1] = (sn_drive_axis){.motor_cap = 3, .spring_cap = 40, .spring.hertz = 2};
    sn_joint_create(world, &joint);
}

static parts build(sn_world *world) {
    parts p;
    sn_world_def settings;
    sn_world_get(world, &settings, sizeof settings);
    settings.tolerance = 0.0015f;
    settings.budget = 500000;
    settings.mask_rule = SN_MASKS_EACH;
    settings.friction_rule = SN_MIX_SMALLER;
    settings.restitution_rule = SN_MIX_SUM;
    sn_world_set(world, &settings);
    add_terrain(world);
    add_surfaces(world, &p);
    add_bodies(world, &p);

    sn_character_def walker;
    sn_character_def_init(&walker, sizeof walker);
    walker.position = (sn_point){-8, 0, 6};
    walker.step_height = 0.25f;
    p.walker = sn_character_create(world, &walker);
    sn_fluid_def pond;
    sn_fluid_def_init(&pond, sizeof pond, SN_WATER);
    pond.surface.y = -2;
    p.pond = sn_fluid_create(world, &pond);
    return p;
}

static void run(sn_world *world, const parts *p) {
    const sn_character_input input = {.velocity.x = 1};
    for (int i = 0; i < STEPS; i++) {
        assert_ok(sn_character_move(world, &p->walker, 1, &input, 1.0f / 60));
        assert_ok(sn_fluid_apply(world, p->pond, 1.0f / 60));
        assert_ok(take_steps(world, 1));
    }
}

static int set_up(void **state) {
    (void)state;
    if (!load_kept_file("save/version2.sinew")) return 1;
    made = build(built);
    return sn_world_status(built);
}

static void it_is_the_file_and_its_own_version_writes_it_again(void **state) {
    (void)state;
    assert_kept_file(0xc87a5a27u, 2);
}

static void its_settings_and_objects_are_as_they_were_made(void **state) {
    (void)state;
    sn_world_def world;
    assert_ok(sn_world_get(loaded, &world, sizeof world));
    assert_true(world.tolerance == 0.0015f && world.budget == 500000 &&
                world.mask_rule == SN_MASKS_EACH && world.friction_rule == SN_MIX_SMALLER &&
                world.restitution_rule == SN_MIX_SUM);
    sn_body bodies[MOST];
    sn_shape shapes[MOST];
    sn_joint joint;
    for (size_t i = sn_world_bodies(built, bodies, MOST); i-- > 0;) {
        sn_body_def defs[2];
        assert_ok(sn_body_get(loaded, bodies[i], &defs[0], sizeof defs[0]));
        assert_ok(sn_body_get(built, bodies[i], &defs[1], sizeof defs[1]));
        assert_true(defs[0].flags == defs[1].flags && defs[0].locks == defs[1].locks &&
                    defs[0].sleep_speed == defs[1].sleep_speed);
        assert_int_equal(sn_body_exceptions(loaded, bodies[i], NULL, 0),
                         sn_body_exceptions(built, bodies[i], NULL, 0));
    }
    for (size_t i = sn_world_shapes(built, shapes, MOST); i-- > 0;)
        ASSERT_SAME(shape, shapes[i], (void)0);
    assert_true(sn_world_joints(built, &joint, 1) >= 1);
    ASSERT_SAME(joint, joint, (void)0);
    ASSERT_SAME(character, made.walker, defs[0].position = defs[1].position);
    ASSERT_SAME(fluid, made.pond, defs[0].time = defs[1].time);
}

static sn_hit hit_below(double x, double z) {
    sn_hit hit;
    assert_ok(sn_world_cast_ray(loaded, (sn_point){x, 1, z}, (sn_vec3){0, -2, 0}, NULL, &hit));
    return hit;
}

static void its_geometries_have_their_materials_and_holes(void **state) {
    (void)state;
    assert_true(hit_below(-1, -1).shape.id && hit_below(-1, -1).material == 0);
    assert_int_equal(hit_below(5, -5).material, 1);
    assert_int_equal(hit_below(9.5, 9.5).shape.id, 0);
    sn_hit top = hit_below(20.25, 0.25);
    assert_true(top.material == 1 && !(top.flags & SN_HIT_BACK_FACE));
}

static void it_goes_on_as_it_was_going(void **state) {
    (void)state;
    double dent = read_state(loaded, made.spear).pose.p.y;
    sn_point feet;
    sn_character_def walker;
    assert_ok(sn_character_get(loaded, made.walker, &walker, sizeof walker));
    feet = walker.position;
    run(loaded, &made);
    assert_near(read_state(loaded, made.parcel).velocity.x, BELT_SPEED, 0.01);
    assert_near(read_state(loaded, made.ghost).pose.p.y, 0.5, 0.01);
    assert_at_most(dent, 1.53125 - 0.1);
    assert_near(read_state(loaded, made.spear).pose.p.y, dent, 0.002);
    assert_near(read_state(loaded, made.slab).pose.p.y, 1, 0.002);
    assert_ok(sn_character_get(loaded, made.walker, &walker, sizeof walker));
    assert_near(walker.position.x - feet.x, STEPS / 60.0, 0.01);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_file_and_its_own_version_writes_it_again),
        cmocka_unit_test(its_settings_and_objects_are_as_they_were_made),
        cmocka_unit_test(its_geometries_have_their_materials_and_holes),
        cmocka_unit_test(it_goes_on_as_it_was_going),
    };
    return RUN_TESTS_BETWEEN(set_up, tear_down, tests, argc, argv);
}
