/* Materials, single sides and holes. */
#include "support/floors.h"
#include "support/refusals.h"
#include "support/things.h"

#define G 9.81
#define EACH_FLOOR(type) for (uint32_t type = SN_MESH; (type) <= SN_HEIGHT_FIELD; (type)++)

enum { ICE, RUBBER };
static const sn_material ice_and_rubber[] = {{0.05f, 0, 0, SN_SHAPE_ROUGH},
                                             {0.45f, 0.8f, 0, SN_SHAPE_ROUGH}};

/* Rubber where z > 0. */
static floor_plan halves(uint32_t type) {
    floor_plan plan = {.type = type, .materials = ice_and_rubber, .material_count = 2};
    memset(plan.cells[FLOOR_CELLS / 2], RUBBER, sizeof plan.cells / 2);
    return plan;
}

static sn_world *world_on(floor_plan plan) {
    sn_world *world = sn_world_create(NULL);
    add_fixed(world, floor_def(world, &plan));
    return world;
}

static uint32_t cell_under(sn_point p) {
    return (uint32_t)(floor(p.z + 4) * FLOOR_CELLS + floor(p.x + 4));
}

static sn_body add_slab(sn_world *world, double z, uint32_t locks, uint32_t flags) {
    sn_body_def def = body_def_at(SN_DYNAMIC, -2.3, 0.02, z);
    def.locks = locks;
    sn_body body = sn_body_create(world, &def);
    sn_shape_def shape = shape_def_of(SN_BOX);
    shape.half_extents = (sn_vec3){0.5f, 0.02f, 0.5f};
    shape.flags = flags;
    sn_shape_create(world, body, &shape);
    return body;
}

/* Each half bears half the weight, on its corners. Free, the slab slews towards the rubber at
 * dw/dt = (difference / 2) g r / k^2, for so fast a slide leaves little friction against twisting.
 */
static void a_box_that_straddles_two_materials_feels_both(void **state) {
    (void)state;
    EACH_FLOOR(type) {
        sn_world *world = world_on(halves(type));
        const double frictions[] = {0.05, 0.25, 0.45};
        sn_body slabs[3];
        for (int i = 0; i < 3; i++) slabs[i] = add_slab(world, 2.2 * (i - 1), SN_LOCK_SPIN_Y, 0);
        take_steps(world, 10);
        for (int i = 0; i < 3; i++) set_velocity(world, slabs[i], (sn_vec3){4, 0, 0});
        take_steps(world, 30);
        for (int i = 0; i < 3; i++)
            assert_near(read_state(world, slabs[i]).velocity.x, 4 - frictions[i] * G / 2, 0.03);
        sn_world_destroy(world);

        world = world_on(halves(type));
        sn_body slab = add_slab(world, 0, 0, 0);
        take_steps(world, 10);
        set_velocity(world, slab, (sn_vec3){4, 0, 0});
        take_steps(world, 6);
        assert_near(read_state(world, slab).spin.y, -0.2 * G * 0.5 * 6 * 0.1, 0.03);
        sn_world_destroy(world);
    }
}

static void a_material_sets_the_bounce_and_the_rolling_resistance(void **state) {
    (void)state;
    const sn_material sand[] = {{1, 0, 0, 0}, {1, 0, 0.05f, 0}};
    EACH_FLOOR(type) {
        floor_plan plan = halves(type);
        for (int side = ICE; side <= RUBBER; side++) {
            sn_world *world = world_on(plan);
            sn_body ball = make_solid(world, SN_SPHERE, 0.3, 0.52, side ? 2.2 : -2.2);
            set_velocity(world, ball, (sn_vec3){0, -10, 0});
            take_steps(world, 2);
            assert_near(read_state(world, ball).velocity.y, side ? 8 - G / 30 : 0, 0.25);
            sn_world_destroy(world);
        }
        /* A ball rolls freely to the sand, and there slows by (5 / 7) g 0.05 / r. */
        plan.materials = sand;
        sn_world *world = world_on(plan);
        sn_body ball = make_solid(world, SN_SPHERE, 0.3, 0.5, -2);
        sn_body_state start = {{{0.3, 0.5, -2}, {0, 0, 0, 1}}, {0, 0, 2}, {4, 0, 0}};
        sn_body_set_states(world, &ball, 1, &start);
        take_steps(world, 55);
        assert_near(read_state(world, ball).velocity.z, 2, 0.01);
        take_steps(world, 65);
        assert_near(read_state(world, ball).velocity.z, 2 - 5.0 / 7 * G * 0.1, 0.04);
        sn_world_destroy(world);
    }
}

static void note_edit(void *context, sn_contact_edit *edit) {
    assert_int_equal(edit->triangle / 2, cell_under(edit->point));
    assert_true(edit->friction == ice_and_rubber[edit->material].friction);
    *(uint32_t *)context |= 1u << edit->material;
}

static void contacts_and_hits_name_the_triangle_and_its_material(void **state) {
    (void)state;
    EACH_FLOOR(type) {
        sn_world *world = world_on(halves(type));
        uint32_t hooked = 0;
        sn_world_def def;
        sn_world_get(world, &def, sizeof def);
        def.on_contact = note_edit;
        def.contact_context = &hooked;
        sn_world_set(world, &def);
        sn_body slab = add_slab(world, 0.2, 0, SN_SHAPE_HOOKED);
        take_steps(world, 10);
        assert_int_equal(hooked, 3);
        sn_contact_point points[8];
        assert_int_equal(sn_body_contact_points(world, slab, points, 8), 4);
        for (int i = 0; i < 4; i++) {
            assert_int_equal(points[i].triangle / 2, cell_under(points[i].point));
            assert_int_equal(points[i].material, points[i].point.z > 0);
        }
        sn_contact contact;
        assert_int_equal(sn_body_contacts(world, slab, &contact, 1), 1);
        assert_int_equal(contact.material, contact.point.z > 0);
        assert_int_equal(contact.triangle / 2 / FLOOR_CELLS, 3 + contact.material);

        sn_shape_def ball = shape_def_of(SN_SPHERE);
        for (uint32_t side = ICE; side <= RUBBER; side++) {
            sn_query_def query = query_at(&ball, 2.2, 1, side ? 1.3 : -1.3);
            sn_hit hits[4] = {ray_hit(world, query.pose.p, (sn_vec3){0, -2, 0})};
            sn_world_cast(world, &query, (sn_vec3){0, -2, 0}, &hits[1], 1, NULL);
            sn_world_collide(world, &query, 1, &hits[2], 1, NULL);
            sn_world_closest(world, &query, 1, &hits[3]);
            for (int i = 0; i < 4; i++) {
                assert_int_equal(hits[i].triangle / 2, cell_under(query.pose.p));
                assert_int_equal(hits[i].material, side);
            }
        }
        sn_world_destroy(world);
    }
}

static void one_side_lets_things_up_and_then_holds_them(void **state) {
    (void)state;
    EACH_FLOOR(type) {
        for (uint32_t shape = SN_SPHERE; shape <= SN_CYLINDER; shape++) {
            for (int fast = 0; fast < 2; fast++) {
                sn_world *world = world_on((floor_plan){.type = type, .flags = SN_MESH_ONE_SIDED});
                sn_body body = make_solid(world, shape, 0.1, -1.5, 0.2);
                float speed = fast ? 200 : 9;
                set_velocity(world, body, (sn_vec3){0, speed, 0});
                int steps = fast ? 3 : 8;
                take_steps(world, steps);
                assert_near(read_state(world, body).velocity.y, speed - G * steps / 60, 1e-3);
                if (fast) set_velocity(world, body, (sn_vec3){0, -speed, 0});
                take_steps(world, 200);
                assert_between(read_state(world, body).pose.p.y, 0.495, 1.005);
                sn_world_destroy(world);
            }
        }
    }
}

static void one_side_works_on_rough_ground_for_tumbling_planks(void **state) {
    (void)state;
    uint64_t seed = setting("SINEW_SEED", 1);
    for (int trial = 0; trial < case_count(40); trial++) {
        floor_plan plan = {.type = SN_MESH + trial % 2, .flags = SN_MESH_ONE_SIDED};
        for (int i = 0; i < FLOOR_SAMPLES * FLOOR_SAMPLES; i++)
            plan.heights[i / FLOOR_SAMPLES][i % FLOOR_SAMPLES] = random_between(&seed, 0, 0.4f);
        sn_world *world = world_on(plan);
        sn_body_def def = body_def_at(SN_DYNAMIC, 0.3, -1, 0.2);
        def.pose.q = random_rotation(&seed);
        def.spin = random_vector(&seed, 5);
        def.velocity.y = random_between(&seed, 12, 60);
        sn_body plank = sn_body_create(world, &def);
        sn_shape_def shape = shape_def_of(SN_BOX + trial % 3);
        shape.half_extents = (sn_vec3){0.2f, 0.7f, 0.03f};
        shape.radius = 0.05f;
        sn_shape_create(world, plank, &shape);
        take_steps(world, 20);
        assert_at_least(read_state(world, plank).velocity.y, 0.9 * (def.velocity.y - G / 3));

        sn_body_state fall = {{{0.3, 1.3, 0.2}, def.pose.q}, {0, -def.velocity.y / 8, 0}, def.spin};
        sn_body_set_states(world, &plank, 1, &fall);
        take_steps(world, 40);
        sn_query_def center = query_at(NULL, 0, 0, 0);
        center.pose.p = read_state(world, plank).pose.p;
        center.filter.ignore = plank;
        sn_hit ground;
        sn_world_cast(world, &center, (sn_vec3){0, -9, 0}, &ground, 1, NULL);
        assert_true(ground.shape.id && !ground.flags); /* its centre is still in front */
        sn_world_destroy(world);
    }
}

static void queries_meet_the_front_that_the_winding_gives(void **state) {
    (void)state;
    sn_shape_def ball = shape_def_of(SN_SPHERE);
    for (int clockwise = 0; clockwise < 2; clockwise++) {
        sn_world *world = world_on((floor_plan){
            .type = SN_MESH, .flags = SN_MESH_ONE_SIDED | (clockwise ? SN_MESH_CLOCKWISE : 0)});
        for (int below = 0; below < 2; below++) {
            bool front = below == clockwise;
            sn_vec3 way = {0, below ? 4 : -4, 0};
            sn_query_def query = query_at(&ball, 0.3, below ? -1 : 1, 0.2);
            size_t count;
            sn_hit hit = ray_hit(world, query.pose.p, way);
            assert_near(hit.fraction, 0.25, 1e-6);
            assert_int_equal(hit.flags, front ? 0 : SN_HIT_BACK_FACE);
            sn_world_cast(world, &query, way, &hit, 1, &count);
            assert_int_equal(count, front);
            sn_world_collide(world, &query, 1, &hit, 1, &count);
            assert_int_equal(count, front);
            query.shape = NULL;
            query.flags = SN_QUERY_SKIP_BACK_FACES;
            sn_world_cast(world, &query, way, &hit, 1, &count);
            assert_int_equal(count, front);
        }
        sn_world_destroy(world);
    }
}

static void a_sheet_that_is_given_for_each_side_holds_on_both(void **state) {
    (void)state;
    const sn_vec3 corners[] = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0, 1, 2, 0};
    sn_mesh_def mesh;
    sn_mesh_def_init(&mesh, sizeof mesh);
    mesh.vertices = corners, mesh.vertex_count = 4;
    mesh.indices = indices, mesh.triangle_count = 5;
    mesh.flags = SN_MESH_ONE_SIDED;
    sn_world *world = sn_world_create(NULL);
    sn_shape_def sheet = shape_def_of(SN_MESH);
    sheet.geometry = sn_mesh_create(world, &mesh);
    sheet.friction = 0;
    assert_int_equal(sn_geometry_triangles(world, sheet.geometry, NULL, 0), 4);
    add_fixed(world, sheet);
    sn_body over = make_solid(world, SN_BOX, -2, 0.5, 0),
            under = make_solid(world, SN_BOX, 5, -1, 0);
    set_velocity(world, over, (sn_vec3){4, 0, 0});
    set_velocity(world, under, (sn_vec3){0, 20, 0});
    take_steps(world, 60);
    assert_near(read_state(world, over).velocity.x, 4, 1e-3);
    assert_near(read_state(world, over).pose.p.y, 0.5, 2e-3);
    assert_at_most(read_state(world, under).pose.p.y, -0.5);
    sn_world_destroy(world);
}

/* One missing sample leaves a hexagon, of six triangles. */
static void a_hole_is_open_to_rays_and_its_rim_is_solid(void **state) {
    (void)state;
    floor_plan plan = {.type = SN_HEIGHT_FIELD};
    plan.heights[4][4] = NAN;
    sn_world *world = world_on(plan);
    sn_geometry field;
    sn_world_geometries(world, &field, 1);
    assert_int_equal(sn_geometry_triangles(world, field, NULL, 0), 128 - 6);
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        sn_vec3 at = random_vector(&seed, 2);
        bool open = fabsf(at.x) < 1 && fabsf(at.z) < 1 && fabsf(at.x + at.z) < 1;
        assert_int_equal(!ray_hit(world, (sn_point){at.x, 1, at.z}, (sn_vec3){0, -2, 0}).shape.id,
                         open);
    }
    sn_query_def middle = query_at(NULL, 0, 0, 0);
    sn_hit hit;
    sn_world_closest(world, &middle, INFINITY, &hit);
    assert_near(hit.distance, sqrt(0.5), 1e-5);

    /* A ball of radius 0.9 sits on the two edges that are nearest the middle. */
    sn_body small = make_solid(world, SN_SPHERE, 0, 0.5, 0),
            large = make_body(world, SN_DYNAMIC, 0, 2, 0);
    sn_shape_def ball = shape_def_of(SN_SPHERE);
    ball.radius = 0.9f;
    sn_shape_create(world, large, &ball);
    take_steps(world, 90);
    assert_at_most(read_state(world, small).pose.p.y, -5);
    assert_near(read_state(world, large).pose.p.y, sqrt(0.81 - 0.5), 3e-3);
    sn_world_destroy(world);
}

static void saves_keep_materials_sides_and_holes(void **state) {
    (void)state;
    EACH_FLOOR(type) {
        floor_plan plan = halves(type);
        plan.flags = SN_MESH_ONE_SIDED;
        plan.heights[0][0] = type == SN_MESH ? 0 : -NAN;
        sn_world *world = world_on(plan), *copy = sn_world_create(NULL);
        set_velocity(world, add_slab(world, 0, 0, 0), (sn_vec3){4, 0, 0});
        take_steps(world, 5);
        blob save = save_of(world);
        assert_ok(sn_world_load(copy, save.bytes, save.size));
        free(save.bytes);
        take_steps(world, 20);
        take_steps(copy, 20);
        save = save_of(world);
        assert_true(saves_as(copy, save));
        assert_int_equal(ray_hit(copy, (sn_point){3, 1, 3.5}, (sn_vec3){0, -2, 0}).material,
                         RUBBER);
        assert_int_equal(!ray_hit(copy, (sn_point){-3.9, 1, -3.9}, (sn_vec3){0, -2, 0}).shape.id,
                         type == SN_HEIGHT_FIELD);
        free(save.bytes);
        sn_world_destroy(world);
        sn_world_destroy(copy);
    }
}

static void bad_options_are_refused(void **state) {
    (void)state;
    counting_allocator allocator = {0};
    sn_world *world = counted_world(&allocator);
    EACH_FLOOR(type) {
        floor_plan bad[6] = {halves(type), halves(type), halves(type),
                             halves(type), halves(type), halves(type)};
        bad[0].cells[0][0] = 2;
        bad[1].materials = (const sn_material[]){{0, 0, 0, 0}, {0, 2, 0, 0}};
        bad[2].materials = NULL;
        bad[3].flags = 4;
        bad[4].heights[1][1] = INFINITY;
        bad[5].material_count = 0;
        const char *words[] = {"material_indices[0] is 2",
                               "restitution",
                               "materials",
                               "flags",
                               "inf",
                               "material_count"};
        for (int i = 0; i < 6; i++)
            assert_refused(world, !floor_def(world, &bad[i]).geometry.id, SN_INVALID_ARGUMENT,
                           words[i]);
    }
    sn_world_destroy(world);
    assert_int_equal(allocator.bytes, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_that_straddles_two_materials_feels_both),
        cmocka_unit_test(a_material_sets_the_bounce_and_the_rolling_resistance),
        cmocka_unit_test(contacts_and_hits_name_the_triangle_and_its_material),
        cmocka_unit_test(one_side_lets_things_up_and_then_holds_them),
        cmocka_unit_test(one_side_works_on_rough_ground_for_tumbling_planks),
        cmocka_unit_test(queries_meet_the_front_that_the_winding_gives),
        cmocka_unit_test(a_sheet_that_is_given_for_each_side_holds_on_both),
        cmocka_unit_test(a_hole_is_open_to_rays_and_its_rim_is_solid),
        cmocka_unit_test(saves_keep_materials_sides_and_holes),
        cmocka_unit_test(bad_options_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
