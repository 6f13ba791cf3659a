/* Surfaces and point reports, against closed forms. */
#include "support/scenes.h"

#include <string.h>

static void open_with_floor(scene *s, scene_variant variant, float friction) {
    open_world(s, variant);
    s->shape.group = 0;
    s->shape.friction = friction;
    scene_ground(s, dp_at(0, 0, 0));
}

static sn_shape shape_of(const scene *s, sn_body body) {
    sn_shape shape;
    assert_int_equal(sn_body_shapes(s->world, body, &shape, 1), 1);
    return shape;
}

static void set_surface(scene *s, sn_body body, sn_surface surface) {
    sn_shape_def def;
    assert_ok(sn_shape_get(s->world, shape_of(s, body), &def, sizeof def));
    def.surface = surface;
    assert_ok(sn_shape_set(s->world, shape_of(s, body), &def));
}

/* A joint that holds nothing makes it a mechanism, which the direct path takes. */
static sn_body add_slab(scene *s, dvec at, double mass) {
    sn_body slab = scene_box(s, dp_at(at.x, at.y + 0.05, at.z), dv(0.6, 0.1, 0.6), mass);
    sn_joint_def tether = scene_distance_def(s, SN_WORLD, slab, dv(0, 100, 0), at);
    tether.distance = range_of(0, 1000);
    scene_add_joint(s, tether);
    return slab;
}

static dvec sum_of_impulses(const scene *s, sn_body body) {
    sn_contact_point points[16];
    size_t count = sn_body_contact_points(s->world, body, points, COUNT_OF(points));
    assert_in_range(count, 0, COUNT_OF(points));
    dvec sum = dv(0, 0, 0);
    for (size_t i = 0; i < count; i++) sum = dv_add(sum, dv_from(points[i].impulse));
    return sum;
}

/* The force that dissipates most is mu g (k^2 vx, vz) / |(k vx, vz)|, for the share k along X. */
static void friction_lies_in_an_ellipse(void **state) {
    const double shares[] = {0, 0.05, 0.4, 2.5}, friction = 0.4;
    for (size_t i = 0; i < 4 * COUNT_OF(shares); i++) {
        double k = shares[i / 4];
        dvec way = unit_circle((double)(i % 4) * PI / 6), start = dv(20 * way.x, 0, 20 * way.y);
        scene s;
        open_with_floor(&s, VARIANT(state), (float)friction);
        s.shape.surface.friction_axis.x = 1;
        s.shape.surface.axial_friction = (float)k;
        sn_body slab = add_slab(&s, dv(0, 0, 0), 10);
        scene_set_motion(&s, slab, start, dv(0, 0, 0));
        run_for(&s, 0.1);
        dvec v = scene_velocity(&s, slab);
        run_step(&s);
        dvec slowing = dv_scale(dv_sub(v, scene_velocity(&s, slab)), 1 / (s.dt * GRAVITY));
        double norm = fmax(hypot(k * v.x, v.z), 1e-3);
        assert_near(slowing.x, friction * k * k * v.x / norm, 0.01 * fmax(k, 1));
        if (fabs(v.z) > 1) assert_near(slowing.z, friction * v.z / norm, 0.01);
        close_world(&s);
    }
}

static void a_skate_holds_across_and_glides_along(void **state) {
    scene s;
    open_with_floor(&s, VARIANT(state), 0.8f);
    s.shape.surface.friction_axis.x = 1;
    s.shape.surface.axial_friction = 0.01f;
    sn_body skate = add_slab(&s, dv(0, 0, 0), 1);
    const double push = 0.02 * GRAVITY, lean = 0.4 * GRAVITY;
    while (!scene_after(&s, 2)) {
        scene_push(&s, skate, dv(push, 0, lean), dv(0, 0, 0));
        run_step(&s);
    }
    /* The lean takes half of the grip across, which leaves the root of 3/4 of that along. */
    dvec v = scene_velocity(&s, skate);
    assert_within(v.x, 2 * (push - 0.008 * GRAVITY * sqrt(0.75)), 0.03);
    assert_at_most(fabs(v.z), 0.01 * v.x);
    close_world(&s);
}

static void a_tyre_at_rest_holds_on_a_slope(void **state) {
    scene s;
    open_with_floor(&s, VARIANT(state), 0.8f);
    s.shape.surface.peak_slip = 0.15f;
    s.shape.surface.sliding_slip = 0.5f;
    s.shape.surface.sliding_friction = 0.5f;
    sn_body block = add_slab(&s, dv(0, 0, 0), 20);
    run_for(&s, 0.1);
    while (!scene_after(&s, 3)) {
        scene_push(&s, block, dv(0.7 * 20 * GRAVITY, 0, 0), dv(0, 0, 0));
        run_step(&s);
    }
    assert_at_most(scene_center(&s, block).x, 1 * MM);
    scene_set_motion(&s, block, dv(4, 0, 0), dv(0, 0, 0));
    run_for(&s, 0.5);
    assert_within(scene_velocity(&s, block).x, 4 - 0.5 * 0.4 * GRAVITY, 0.02);
    close_world(&s);
}

/* Two free bodies keep their momentum, and end with the tread's speed between them. */
static void a_tread_pushes_its_own_body_too(void **state) {
    scene s;
    open_with_floor(&s, VARIANT(state), 0);
    s.shape.friction = 1;
    s.shape.surface.velocity.z = 0.2f;
    sn_body tread = add_slab(&s, dv(0, 0, 0), 30);
    s.shape.surface.velocity.z = 0;
    sn_body rider = scene_box(&s, dp_at(0, 0.125, -0.1), dv(0.2, 0.05, 0.2), 10);
    run_for(&s, 0.5);
    assert_near(scene_velocity(&s, rider).z, 0.15, 0.002);
    assert_near(scene_velocity(&s, tread).z, -0.05, 0.002);
    close_world(&s);
}

static void a_belt_wakes_its_load_and_lets_it_sleep_when_stopped(void **state) {
    (void)state;
    scene s;
    open_with_floor(&s, on_auto, 0.6f);
    scene_allow_sleep(&s);
    const sn_surface plain = s.shape.surface;
    sn_body box = scene_cube(&s, dv(0, 0.1, 0), 0.2, 1);
    run_for(&s, 1);
    sn_surface slow = plain;
    slow.velocity.x = 0.01f;
    set_surface(&s, s.bodies[0], slow);
    run_for(&s, 3);
    assert_within(scene_center(&s, box).x, 0.03, 0.02);
    set_surface(&s, s.bodies[0], plain);
    run_for(&s, 1);
    sn_body_info info;
    assert_ok(sn_body_inspect(s.world, box, &info, sizeof info));
    assert_false(info.awake);
    close_world(&s);
}

static void a_yielding_floor_bears_what_is_light_and_not_what_is_heavy(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    s.shape.group = 0;
    s.shape.surface.yield_force = 100;
    scene_box(&s, dp_at(0, -5, 0), dv(30, 10, 30), 0);
    s.shape.surface.yield_force = 0;
    sn_body light = add_slab(&s, dv(-2, 0.1, 0), 5), heavy = add_slab(&s, dv(2, 0, 0), 20);
    run_for(&s, 1);
    assert_within(scene_velocity(&s, heavy).y, -(GRAVITY - 100.0 / 20), 0.02);
    /* m g (h + d) = F d, to within the travel of two substeps. */
    double dent = 0.05 - scene_center(&s, light).y;
    assert_near(dent, 5 * GRAVITY * 0.1 / (100 - 5 * GRAVITY), 9 * MM);
    run_for(&s, 3);
    assert_near(0.05 - scene_center(&s, light).y, dent, 0.2 * MM);
    close_world(&s);
}

static void a_strong_yielding_mesh_holds_a_heavy_load_on_a_light_board(void **state) {
    (void)state;
    scene s;
    open_world(&s, on_auto);
    s.shape.group = 0;
    sn_body board = scene_box(&s, dp_at(0, 0.01, 0), dv(1, 0.02, 1), 1);
    sn_body load = scene_cube(&s, dv(0, 0.5, 0), 0.5, 300);
    const float heights[9] = {0};
    s.body.type = SN_STATIC;
    s.shape.type = SN_HEIGHT_FIELD;
    s.shape.geometry = sn_height_field_create(s.world, heights, 3, 3, (sn_vec3){2, 1, 2});
    s.shape.frame = (sn_frame){.q.w = 1};
    s.shape.surface.yield_force = 1e6f;
    scene_shape(&s, scene_body(&s, dp_at(-2, 0, -2)), 0);
    run_for(&s, 2);
    assert_near(scene_center(&s, board).y, 0.01, 2 * MM);
    assert_near(scene_center(&s, load).y, 0.27, 3 * MM);
    close_world(&s);
}

static void a_flat_point_goes_in_straight(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    s.shape.group = 0;
    s.shape.surface.yield_force = 2000;
    scene_cube(&s, dv(2, 0, 0), 4, 0);
    s.shape.surface.yield_force = 0;
    sn_body spear = scene_box(&s, dp_at(-0.8, 0, 0), dv(1.6, 0.03, 0.03), 1);
    scene_set_motion(&s, spear, dv(40, 0, 0), dv(0, 0, 0));
    run_for(&s, 0.5);
    assert_at_most(dv_length(scene_velocity(&s, spear)), 0.05);
    assert_near(scene_center(&s, spear).x + 0.8, 40 * 40 / (2 * 2000.0), 40 * s.dt / 4);
    close_world(&s);
}

static void a_one_way_mesh_lets_a_thin_plate_up_and_holds_it(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    s.shape.group = 0;
    sn_body plate = scene_box(&s, dp_at(0, -0.5, 0), dv(0.3, 0.004, 0.3), 1);
    const float heights[9] = {0};
    s.body.type = SN_STATIC;
    s.shape.type = SN_HEIGHT_FIELD;
    s.shape.geometry = sn_height_field_create(s.world, heights, 3, 3, (sn_vec3){1, 1, 1});
    s.shape.frame = (sn_frame){.q.w = 1};
    s.shape.surface.one_way.y = 1;
    scene_shape(&s, scene_body(&s, dp_at(-1, 0, -1)), 0);
    scene_set_motion(&s, plate, dv(0, 5, 0), dv(0, 0, 0));
    run_for(&s, 0.4);
    assert_near(scene_velocity(&s, plate).y, 5 - GRAVITY * s.time, 1e-3);
    run_for(&s, 1.5);
    assert_near(scene_center(&s, plate).y, 0.002, 0.5 * MM);
    close_world(&s);
}

/* Some of these land a little deeper than a contact foresaw. */
static void small_tumbling_cubes_land_on_a_one_way_floor(void **state) {
    uint64_t seed = 1;
    scene s;
    open_world(&s, VARIANT(state));
    s.shape.group = 0;
    enum { CUBES = 400 };
    for (int i = 0; i < CUBES; i++) {
        int row = i / 20;
        dvec at = dv(0.2 * (i % 20), random_between(&seed, 0.02f, 0.1f), 0.2 * row);
        sn_body cube = scene_box(&s, (dpose){at, dq_from(random_rotation(&seed))},
                                 dv(0.01, 0.01, 0.01), 0.002);
        scene_set_motion(&s, cube, dv(0, 0, 0), dv_from(random_vector(&seed, 300)));
    }
    s.body.type = SN_STATIC;
    s.shape.surface.one_way.y = 1;
    scene_box(&s, dp_at(0, -0.05, 0), dv(40, 0.1, 40), 0);
    run_for(&s, 0.7);
    for (int i = 0; i < CUBES; i++) assert_at_least(scene_center(&s, s.bodies[i]).y, 0);
    close_world(&s);
}

static void point_impulses_add_up_to_the_change_of_momentum(void **state) {
    for (int bouncy = 0; bouncy < 2; bouncy++) {
        scene s;
        open_with_floor(&s, VARIANT(state), 0.5f);
        s.shape.flags = SN_SHAPE_REPORTS_POINTS;
        s.shape.restitution = 0.6f * (float)bouncy;
        sn_body slab = add_slab(&s, dv(0, 0.5, 0), 4);
        scene_set_motion(&s, slab, dv(3, -2, 1), dv(1, 2, 3));
        double most = 0;
        while (!scene_after(&s, 1.5)) {
            dvec before = dv_add(scene_velocity(&s, slab), dv(0, -GRAVITY * s.dt, 0));
            run_step(&s);
            dvec change = dv_scale(dv_sub(scene_velocity(&s, slab), before), 4);
            dvec reported = sum_of_impulses(&s, slab);
            assert_at_most(dv_distance(reported, change), 0.03 * dv_length(change) + 0.01);
            assert_at_most(dv_length(dv_add(reported, sum_of_impulses(&s, s.bodies[0]))), 1e-4);
            most = fmax(dv_length(change), most);
        }
        assert_at_least(most, 4);
        close_world(&s);
    }
}

/* A force F at the height h moves the centre of pressure by F h / (m g). */
static void points_show_where_a_load_bears(void **state) {
    for (uint32_t flags = 0; flags <= SN_SHAPE_REPORTS_POINTS; flags += SN_SHAPE_REPORTS_POINTS) {
        scene s;
        open_with_floor(&s, VARIANT(state), 1);
        s.shape.flags = flags;
        sn_body slab = add_slab(&s, dv(0, 0, 0), 4);
        while (!scene_after(&s, 1)) {
            scene_push(&s, slab, dv(20, 0, 0), dv(0, 0, 0));
            run_step(&s);
        }
        sn_contact_point points[4];
        assert_int_equal(sn_body_contact_points(s.world, slab, points, 4), 4);
        double moment = 0;
        for (int i = 0; i < 4; i++) {
            assert_true(points[i].other_body.id == s.bodies[0].id);
            assert_near(points[i].normal.y, 1, 1e-5);
            assert_near(fabs(points[i].point.x), 0.3, 1 * MM);
            moment += points[i].point.x * points[i].impulse.y;
        }
        assert_within(moment, 20 * 0.05 * s.dt, 0.02);
        assert_within(sum_of_impulses(&s, slab).x, -20 * s.dt, 0.01);
        close_world(&s);
    }
}

static void a_kinematic_shape_reports_static_ones_if_asked(void **state) {
    (void)state;
    scene s;
    open_with_floor(&s, on_auto, 1);
    s.body.type = SN_KINEMATIC;
    sn_body silent = scene_sphere(&s, dv(0, 0.3, 0), 0.1, 1);
    s.shape.flags = SN_SHAPE_REPORTS_POINTS;
    sn_body probe = scene_sphere(&s, dv(1, 0.3, 0), 0.1, 1);
    for (int i = 1; i < 3; i++) scene_set_motion(&s, s.bodies[i], dv(0, -0.5, 0), dv(0, 0, 0));
    run_for(&s, 0.5);
    sn_contact_point point;
    assert_int_equal(sn_body_contact_points(s.world, silent, &point, 1), 0);
    assert_int_equal(sn_body_contact_points(s.world, probe, &point, 1), 1);
    assert_near(point.separation, 0.2 - 0.5 * (s.time - s.dt), 1e-4);
    assert_near(point.velocity.y, -0.5, 1e-6);
    assert_near(dv_length(dv_from(point.impulse)), 0, 0);
    close_world(&s);
}

static void bad_surfaces_are_refused(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    sn_body_def body;
    assert_ok(sn_body_def_init(&body, sizeof body));
    sn_body owner = sn_body_create(world, &body);
    const sn_surface bad[] = {{.velocity.x = NAN},     {.spin.y = INFINITY},
                              {.one_way.z = NAN},      {.friction_axis.x = NAN},
                              {.axial_friction = -1},  {.peak_slip = 2},
                              {.sliding_friction = 2}, {.peak_slip = 0.3f, .sliding_slip = 0.2f},
                              {.yield_force = -1},     {.reserved = {0, 0, 1}}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        sn_shape_def def;
        assert_ok(sn_shape_def_init(&def, sizeof def));
        def.surface = bad[i];
        assert_int_equal(sn_shape_create(world, owner, &def).id, 0);
        assert_non_null(strstr(sn_world_error(world), "surface."));
    }
    assert_int_equal(sn_world_shapes(world, NULL, 0), 0);
    sn_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_BOTH(friction_lies_in_an_ellipse),
        TEST_ON_BOTH(a_skate_holds_across_and_glides_along),
        TEST_ON_BOTH(a_tyre_at_rest_holds_on_a_slope),
        TEST_ON_BOTH(a_tread_pushes_its_own_body_too),
        cmocka_unit_test(a_belt_wakes_its_load_and_lets_it_sleep_when_stopped),
        TEST_ON_BOTH(a_yielding_floor_bears_what_is_light_and_not_what_is_heavy),
        cmocka_unit_test(a_strong_yielding_mesh_holds_a_heavy_load_on_a_light_board),
        cmocka_unit_test(a_flat_point_goes_in_straight),
        TEST_ON(small_tumbling_cubes_land_on_a_one_way_floor, auto),
        TEST_ON_BOTH(a_one_way_mesh_lets_a_thin_plate_up_and_holds_it),
        TEST_ON_BOTH(point_impulses_add_up_to_the_change_of_momentum),
        TEST_ON_BOTH(points_show_where_a_load_bears),
        cmocka_unit_test(a_kinematic_shape_reports_static_ones_if_asked),
        cmocka_unit_test(bad_surfaces_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
