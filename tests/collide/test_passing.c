/* What moves must not be tripped by what it only passes, nor pass through what it hits. */
#include "support/grounds.h"
#include "support/specimens.h"

static const scene_variant plain;

enum { ONE_MESH, TWO_MESHES, FLUSH_BOXES, FLUSH_HULLS, FLOORS };

/* From x = -2 to 18, with a seam at x = 0 at least. */
static void add_floor(scene *s, int floor) {
    if (floor == ONE_MESH) add_ground(s, GROUND_FINE_MESH, dp_at(8, 0, 0), 20, 4);
    if (floor == TWO_MESHES) {
        add_ground(s, GROUND_TWO_TRIANGLES, dp_at(-1, 0, 0), 2, 4);
        add_ground(s, GROUND_FINE_MESH, dp_at(9, 0, 0), 18, 4);
    }
    for (int i = 0; i < 40 && floor >= FLUSH_BOXES; i++)
        add_ground(s, floor == FLUSH_BOXES ? GROUND_BOX : GROUND_HULL,
                   dp_at(i % 20 - 1.5, 0, i < 20 ? 0.5 : -0.5), 1, 1);
}

enum { CUBE, TURNED_CUBE, CAPSULE_ALONG, CAPSULE_ACROSS, BALL, PUCK, DRUM, SLIDERS };

static sn_body add_slider(scene *s, int kind, dvec at) {
    switch (kind) {
    case CUBE: return scene_cube(s, at, 0.5, 10);
    case TURNED_CUBE: return scene_box(s, dp_along(at, dv(0.8, 0, 0.6)), dv(0.5, 0.5, 0.5), 10);
    case CAPSULE_ALONG: return scene_capsule(s, dp_along(at, dv(1, 0, 0)), 1, 0.25, 10);
    case CAPSULE_ACROSS: return scene_capsule(s, dp_along(at, dv(0, 0, 1)), 1, 0.25, 10);
    case BALL: return scene_sphere(s, at, 0.25, 10);
    default:
        return scene_cylinder(s, dp_along(at, kind == PUCK ? dv(0, 1, 0) : dv(0, 0, 1)), 0.5, 0.25,
                              10);
    }
}

static void seams_do_not_trip_what_slides_over_them(void **state) {
    (void)state;
    const double speeds[] = {0.5, 5, 30};
    uint64_t seed = 1;
    for (int i = 0; i < case_count(3 * FLOORS * SLIDERS); i++) {
        scene s;
        open_contact_world(&s, plain, 0);
        add_floor(&s, i % FLOORS);
        bool first = i < 3 * FLOORS * SLIDERS;
        double speed = first ? speeds[i / FLOORS % 3] : random_between(&seed, 0.5f, 30);
        dvec start = dv(-0.75, 0.25, first ? 0.25 * (i % 3) : random_between(&seed, -0.6f, 0.6f));
        sn_body body = add_slider(&s, i / (3 * FLOORS) % SLIDERS, start);
        run_for(&s, 0.25);
        scene_set_motion(&s, body, dv(speed, 0, 0), dv(0, 0, 0));
        double stray = 0;
        while (s.time < 0.25 + fmin(2.5, 16 / speed)) {
            run_step(&s);
            stray = worse(stray, dv_distance(scene_velocity(&s, body), dv(speed, 0, 0)));
        }
        assert_at_most(stray, 0.01);
        assert_within(scene_velocity(&s, body).x, speed, 0.001);
        close_world(&s);
    }
}

/* Each drop starts from another height, so that the steps fall differently about the corner. */
static void a_ball_passes_a_corner_with_a_millimetre_to_spare(void **state) {
    (void)state;
    for (int i = 0; i < case_count(120); i++) {
        scene s;
        open_contact_world(&s, plain, 0.6);
        add_ground(&s, (ground_kind)(GROUND_BOX + i % 4), dp_at(-1, 0, -1), 2, 2);
        double clear = 0.0135 + 1 * MM, height = 0.2 + 0.00071 * i;
        dvec start = i / 4 % 2 ? dv(clear, height, -1) : dv(clear * 0.6, height, clear * 0.8);
        sn_body ball = scene_sphere(&s, start, 0.0135, 0.01);
        scene_set_motion(&s, ball, dv(0, -5, 0), dv(0, 0, 0));
        run_for(&s, 0.4);
        assert_at_most(dv_distance(scene_velocity(&s, ball), dv(0, -5 - GRAVITY * s.time, 0)),
                       1e-3);
        close_world(&s);
    }
}

/* A wall through the origin that faces -X: a box 2 cm thick, or a sheet. */
static void add_wall(scene *s, int kind) {
    dpose facing = slope_pose(-90 * DEGREE);
    if (kind % 4 == 0)
        scene_box(s, dp_at(0.01, 0, 0), dv(0.02, 60, 60), 0);
    else
        add_ground(s, (ground_kind)(GROUND_HULL + kind % 4), facing, 60, 60);
}

static void small_fast_bodies_do_not_pass_through_a_thin_wall(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < case_count(200); i++) {
        scene s;
        open_contact_world(&s, plain, 0.3);
        add_wall(&s, i);
        s.shape.restitution = i % 3 ? 0 : 0.5f;
        dpose start = {dv(random_between(&seed, -4, -0.1f), 0, 0), dq_from(random_rotation(&seed))};
        sn_body body = add_pebble(&s, i % CONVEX_TYPES, start, 0.025, &seed);
        dvec velocity = dv_add(dv(100, 0, 0), dv_from(random_vector(&seed, i % 7 ? 40 : 0)));
        scene_set_motion(&s, body, velocity, dv_from(random_vector(&seed, 30)));
        while (s.time < 0.2) {
            run_step(&s);
            assert_at_most(scene_center(&s, body).x, 0);
        }
        close_world(&s);
    }
}

/* An arm hinged 0.3 m before the wall swings at it, its tip at 15 to 60 m/s. */
static void a_swung_limb_does_not_pass_through_a_thin_wall(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < case_count(60); i++) {
        scene s;
        open_contact_world(&s, plain, 0.3);
        add_wall(&s, i);
        dvec pivot = dv(-0.3, 0, 0), along = unit_circle(random_between(&seed, 1.3f, 3));
        dpose pose = dp_along(dv_step(pivot, along, 0.3), along);
        sn_body arm = i % 3 ? scene_capsule(&s, pose, 0.6, 0.03, 2)
                            : scene_box(&s, pose, dv(0.6, 0.05, 0.05), 2);
        scene_join(&s, SN_HINGE, SN_WORLD, arm, dp_along(pivot, dv(0, 0, 1)));
        dvec spin = dv(0, 0, -random_between(&seed, 25, 100));
        scene_set_motion(&s, arm, dv_cross(spin, dv_scale(along, 0.3)), spin);
        while (s.time < 0.3) {
            run_step(&s);
            assert_at_most(dp_point(scene_pose(&s, arm), dv(0.27, 0, 0)).x, 0);
        }
        close_world(&s);
    }
}

/* Equal elastic balls that meet head on swap their velocities. */
static void fast_balls_meet_each_other(void **state) {
    (void)state;
    for (int i = 0; i < 20; i++) {
        scene s;
        open_contact_world(&s, plain, 0);
        s.shape.restitution = 1;
        sn_body a = scene_sphere(&s, dv(-1 - 0.17 * i, 0, 0), 0.025, 1),
                b = scene_sphere(&s, dv(1, 0, 0), 0.025, 1);
        scene_set_motion(&s, a, dv(100, 0, 0), dv(0, 0, 0));
        scene_set_motion(&s, b, dv(-60, 0, 0), dv(0, 0, 0));
        run_for(&s, 0.2);
        assert_within(scene_velocity(&s, a).x, -60, 0.01);
        assert_within(scene_velocity(&s, b).x, 100, 0.01);
        close_world(&s);
    }
}

/* From some heights the speed alone would not close the gap in a step, but gravity does. */
static void a_dropped_ball_lands_without_sinking(void **state) {
    (void)state;
    const double radius = 0.005;
    for (int i = 0; i < 200; i++) {
        scene s;
        open_contact_world(&s, plain, 0.5);
        add_ground(&s, i % 2 ? GROUND_PLANE : GROUND_BOX, dp_at(0, 0, 0), 4, 4);
        sn_body ball = scene_sphere(&s, dv(0, 0.02 + 0.0004 * i, 0), radius, 0.004);
        while (s.time < 0.2) {
            run_step(&s);
            assert_at_least(scene_center(&s, ball).y, radius - 0.3 * MM);
        }
        close_world(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_do_not_trip_what_slides_over_them),
        cmocka_unit_test(a_ball_passes_a_corner_with_a_millimetre_to_spare),
        cmocka_unit_test(small_fast_bodies_do_not_pass_through_a_thin_wall),
        cmocka_unit_test(a_swung_limb_does_not_pass_through_a_thin_wall),
        cmocka_unit_test(fast_balls_meet_each_other),
        cmocka_unit_test(a_dropped_ball_lands_without_sinking),
    };
    return RUN_TESTS(tests, argc, argv);
}
