/* Fast bodies that come down on many triangles meet the surface, and not its pieces. */
#include "support/grounds.h"
#include "support/specimens.h"
#include "support/things.h"

static const scene_variant plain;

enum { LENGTHS = 80, STRIPS = 4 };

/* Heights across a strip 4 m wide: a road's crown, a roof, and a kerb with a 45 degree face. */
static const float profiles[][STRIPS + 1] = {
    {-0.2f, -0.1f, 0, -0.1f, -0.2f}, {-1, -0.5f, 0, -0.5f, -1}, {-1, -1, 0, 0, 0}};

/* The ground is the same at every x, so without friction nothing can push along x. */
static void vertices_on_a_straight_ridge_trip_nothing(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < case_count(120); i++) {
        scene s;
        open_contact_world(&s, plain, 0);
        float heights[STRIPS + 1][LENGTHS + 1];
        for (int row = 0; row <= STRIPS; row++)
            for (int column = 0; column <= LENGTHS; column++)
                heights[row][column] = profiles[i % 3][row];
        add_grid(&s, i % 2, dp_at(18, 0, 0), (const float *)heights, LENGTHS, STRIPS, dv(40, 0, 4));
        dvec at = dv(random_between(&seed, 0, 0.5f), 0.6, 0);
        at.z = random_between(&seed, -0.1f, 0.05f);
        dpose start = {at, dq_from(random_rotation(&seed))};
        sn_body body = add_pebble(&s, i / 6 % CONVEX_TYPES, start, 0.35, &seed);
        double speed = i / 30 % 2 ? 10 : 30;
        scene_set_motion(&s, body, dv(speed, 0, 0), dv(0, 0, 0));
        while (s.time < 0.8) {
            run_step(&s);
            assert_near(scene_velocity(&s, body).x, speed, 0.1);
        }
        close_world(&s);
    }
}

/* Cubes of 1 m in a row along X, with their tops at y = 0. Each is a mesh of its own. */
static void add_closed_tiles(scene *s, int count) {
    static const uint32_t indices[] = {2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4, 0, 4, 6, 0, 6, 2,
                                       1, 3, 7, 1, 7, 5, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    sn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = dv_narrow(dv(i & 1 ? 0.5 : -0.5, i & 2 ? 0 : -1, i & 4 ? 0.5 : -0.5));
    sn_mesh_def mesh;
    sn_mesh_def_init(&mesh, sizeof mesh);
    mesh.vertices = corners;
    mesh.vertex_count = 8;
    mesh.indices = indices;
    mesh.triangle_count = 12;
    sn_body_def fixed = s->body;
    fixed.type = SN_STATIC;
    sn_body floor = sn_body_create(s->world, &fixed);
    sn_shape_def tile = s->shape;
    tile.type = SN_MESH;
    tile.geometry = sn_mesh_create(s->world, &mesh);
    for (int i = 0; i < count; i++) {
        tile.frame.p.x = (float)i;
        assert_true(sn_shape_create(s->world, floor, &tile).id);
    }
}

/* It has sunk a little into one tile when it comes to the square edge of the next. */
static void a_ball_slides_over_the_seams_of_closed_meshes(void **state) {
    (void)state;
    static const double speeds[] = {2, 8, 30};
    uint64_t seed = 4;
    for (int i = 0; i < case_count(30); i++) {
        scene s;
        open_contact_world(&s, plain, 0);
        add_closed_tiles(&s, 6);
        double radius = random_between(&seed, 0.05f, 0.4f);
        sn_body ball =
            scene_sphere(&s, dv(random_between(&seed, 0, 0.3f), radius, 0.1), radius, 10);
        while (s.time < 0.15) run_step(&s);
        dvec velocity = dv(speeds[i % 3], 0, 0);
        scene_set_motion(&s, ball, velocity, dv(0, 0, 0));
        while (scene_center(&s, ball).x < 4.5) {
            run_step(&s);
            assert_at_most(dv_distance(scene_velocity(&s, ball), velocity), 0.01);
        }
        close_world(&s);
    }
}

enum { CELLS = 64 };
#define CELL 0.15

/* Its triangles are within 1 mm of this for each 0.1 m of height. */
static double wave_height(double x, double z, double height) {
    return height * unit_circle(2 * x).y * unit_circle(1.7 * z).x;
}

/* The most that any of a grid of points on the box's broad faces is under the waves. */
static double depth_of(dpose pose, dvec size, double height) {
    double depth = 0;
    for (int i = 0; i < 50; i++) {
        int column = i % 5, row = i / 5 % 5;
        dvec p = dp_point(pose, dv(size.x * (column / 4.0 - 0.5), size.y * (i < 25 ? -0.5 : 0.5),
                                   size.z * (row / 4.0 - 0.5)));
        depth = worse(depth, wave_height(p.x, p.z, height) - p.y);
    }
    return depth;
}

static void open_on_waves(scene *s, double height) {
    static float heights[CELLS + 1][CELLS + 1];
    const double side = CELLS * CELL;
    for (int row = 0; row <= CELLS; row++)
        for (int column = 0; column <= CELLS; column++)
            heights[row][column] =
                (float)wave_height(column * CELL - side / 2, row * CELL - side / 2, height);
    open_contact_world(s, plain, 0.6);
    add_grid(s, true, dp_at(0, 0, 0), (const float *)heights, CELLS, CELLS, dv(side, 0, side));
}

/* A crate, a plank and a sheet. */
static const dvec sizes[] = {{1, 0.7, 0.8}, {3, 0.08, 0.4}, {2, 0.02, 1.5}};

static void throw_boxes_down(double height) {
    uint64_t seed = 2;
    for (int i = 0; i < case_count(45); i++) {
        scene s;
        open_on_waves(&s, height);
        dvec at = dv_add(dv(0, 2.5, 0), dv_from(random_vector(&seed, 0.7f)));
        dpose start = {at, dq_from(random_rotation(&seed))};
        sn_body box = scene_box(&s, start, sizes[i % 3], 50);
        scene_set_motion(&s, box, dv(0, -20, 0), dv_from(random_vector(&seed, 5)));
        while (s.time < 0.3) {
            run_step(&s);
            assert_at_most(depth_of(scene_pose(&s, box), sizes[i % 3], height), 40 * MM);
        }
        close_world(&s);
    }
}

static void a_tumbling_box_stays_above_a_fine_flat_field(void **state) {
    (void)state;
    throw_boxes_down(0);
}

/* Every triangle has another normal, so there are far more in reach than there are manifolds. */
static void a_tumbling_box_stays_above_waves(void **state) {
    (void)state;
    throw_boxes_down(0.1);
}

enum { RIM = 17 };

/* A prism 1.6 m across and 0.6 m thick. */
static sn_body add_drum(scene *s, dpose pose, sn_vec3 corners[2 * RIM]) {
    for (int i = 0; i < 2 * RIM; i++) {
        dquat turn = dq_about(dv(0, 6.283185307 * (i % RIM) / RIM, 0));
        corners[i] = dv_narrow(dq_rotate(turn, dv(0.8, i < RIM ? -0.3 : 0.3, 0)));
    }
    s->shape.type = SN_HULL;
    s->shape.geometry = sn_hull_create(s->world, corners, 2 * RIM, 0, 0);
    sn_body drum = scene_body(s, pose);
    scene_shape(s, drum, 0);
    return drum;
}

/* The four nearest corners are side by side on its rim, and the blow swings the far side down. A
 * blow of under three margins gets no further points, which sets the bound. */
static void a_thrown_hull_is_stopped_at_the_corners_that_it_swings_on_to(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < case_count(150); i++) {
        scene s;
        open_contact_world(&s, plain, 0.3);
        add_ground(&s, (ground_kind)(i % 3), dp_at(0, 0, 0), 20, 20);
        sn_vec3 corners[2 * RIM];
        dvec at = dv(0, random_between(&seed, 1, 2), 0);
        sn_body drum = add_drum(&s, (dpose){at, dq_from(random_rotation(&seed))}, corners);
        scene_set_motion(&s, drum, dv(0, -20, 0), dv_from(random_vector(&seed, 5)));
        while (s.time < 0.25) {
            run_step(&s);
            for (int k = 0; k < 2 * RIM; k++)
                assert_at_least(dp_point(scene_pose(&s, drum), dv_from(corners[k])).y, -60 * MM);
        }
        close_world(&s);
    }
}

/* Its centre is behind the planes of the far slopes, and so is its tip behind the near one's. */
static void a_plank_that_is_stuck_into_the_waves_comes_out_on_top(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < case_count(8); i++) {
        scene s;
        open_on_waves(&s, 0.1);
        dquat turn = dq_mul(dq_about(dv(0, random_between(&seed, -3, 3), 0)),
                            dq_about(dv(0, 0, random_between(&seed, 0.3f, 0.8f))));
        dvec tip = dv_from(random_vector(&seed, 1));
        tip.y = wave_height(tip.x, tip.z, 0.1) - 0.15;
        dpose start = {dv_add(tip, dq_rotate(turn, dv(1.5, 0, 0))), turn};
        sn_body plank = scene_box(&s, start, sizes[1], 50);
        while (s.time < 1.5) run_step(&s);
        assert_at_most(depth_of(scene_pose(&s, plank), sizes[1], 0.1), 3 * MM);
        close_world(&s);
    }
}

/* Each comes to lie on nearly one line, where rocking loses little. A point that came into its
 * manifolds already in overlap would be pushed out, and make that up in each swing. */
static void a_box_that_rocks_on_the_waves_goes_to_sleep(void **state) {
    (void)state;
    static const uint64_t seeds[] = {
        2272, /* a corner is on the seam between two triangles */
        2303, /* an edge comes down on a ridge, next to the corner that it stands on */
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        scene s;
        open_on_waves(&s, 0.1);
        scene_allow_sleep(&s);
        uint64_t seed = seeds[i];
        dvec at = dv_from(random_vector(&seed, 1.5f));
        dpose start = {dv(at.x, 1.8, at.z), dq_from(random_rotation(&seed))};
        scene_box(&s, start, sizes[seeds[i] % 3], 50);
        do {
            run_step(&s);
            if (s.time > 30) fail_msg("case %zu is still awake", i);
        } while (read_events(s.world).bodies_moved_count);
        close_world(&s);
    }
}

/* Upside down, its axis is exactly upright, but a rounding longer or shorter than 1. */
static void a_level_plate_stays_on_a_mesh(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        scene s;
        open_contact_world(&s, plain, 0.6);
        add_ground(&s, GROUND_TWO_TRIANGLES, dp_at(0, 0, 0), 4, 4);
        dvec across = unit_circle(0.1 * i);
        sn_quat flipped = {(float)across.x, 0, (float)across.y, 0};
        sn_body plate = scene_body(&s, (dpose){dv(0, 0.01, 0), dq_from(flipped)});
        s.shape.type = SN_CYLINDER;
        s.shape.radius = 0.13f;
        s.shape.half_height = 0.01f;
        scene_shape(&s, plate, 1);
        while (s.time < 0.1) {
            run_step(&s);
            assert_near(scene_center(&s, plate).y, 0.01, 0.5 * MM);
        }
        close_world(&s);
    }
}

/* A row of bumps, the middle one 0.2 mm higher, lies under a box that is sunk to the outer ones. */
static void the_highest_of_a_row_of_peaks_is_a_contact(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, plain, 0.6);
    float heights[3][7] = {{0}, {0, 0.01f, 0, 0.0102f, 0, 0.01f, 0}, {0}};
    add_grid(&s, true, dp_at(0, 0, 0), (const float *)heights, 6, 2, dv(0.9, 0, 0.3));
    s.shape.flags |= SN_SHAPE_REPORTS_POINTS;
    sn_body box = scene_box(&s, dp_at(0, 0.11, 0), dv(0.7, 0.2, 0.2), 10);
    run_step(&s);
    sn_contact_point points[32];
    uint32_t count = sn_body_contact_points(s.world, box, points, COUNT_OF(points));
    double nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) nearest = fmin(nearest, fabs(points[i].point.x));
    assert_at_most(nearest, 1 * MM);
    close_world(&s);
}

/* Nine bumps of one height lie under a box. Whichever way it rocks, it must not sink onto any. */
static void every_peak_that_a_resting_face_touches_is_a_contact(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, plain, 0.6);
    float heights[7][7] = {{0}};
    for (int i = 0; i < 9; i++) heights[1 + i / 3 * 2][1 + i % 3 * 2] = 0.01f;
    add_grid(&s, true, dp_at(0, 0, 0), (const float *)heights, 6, 6, dv(0.9, 0, 0.9));
    s.shape.flags |= SN_SHAPE_REPORTS_POINTS;
    sn_body box = scene_box(&s, dp_at(0, 0.11, 0), dv(0.7, 0.2, 0.7), 10);
    run_step(&s);
    sn_contact_point points[32];
    size_t count = sn_body_contact_points(s.world, box, points, COUNT_OF(points));
    for (int i = 0; i < 9; i++) {
        int row = i / 3 - 1, column = i % 3 - 1;
        double nearest = INFINITY;
        for (size_t k = 0; k < count; k++)
            nearest =
                fmin(nearest, dv_distance(points[k].point, dv(0.3 * column, 0.01, 0.3 * row)));
        assert_at_most(nearest, 1 * MM);
    }
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_on_a_straight_ridge_trip_nothing),
        cmocka_unit_test(a_ball_slides_over_the_seams_of_closed_meshes),
        cmocka_unit_test(a_tumbling_box_stays_above_a_fine_flat_field),
        cmocka_unit_test(a_tumbling_box_stays_above_waves),
        cmocka_unit_test(a_thrown_hull_is_stopped_at_the_corners_that_it_swings_on_to),
        cmocka_unit_test(a_plank_that_is_stuck_into_the_waves_comes_out_on_top),
        cmocka_unit_test(a_box_that_rocks_on_the_waves_goes_to_sleep),
        cmocka_unit_test(a_level_plate_stays_on_a_mesh),
        cmocka_unit_test(the_highest_of_a_row_of_peaks_is_a_contact),
        cmocka_unit_test(every_peak_that_a_resting_face_touches_is_a_contact),
    };
    return RUN_TESTS(tests, argc, argv);
}
