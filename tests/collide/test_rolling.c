/* Rolling, sliding and bouncing, against closed-form mechanics. */
#include "support/grounds.h"

static const scene_variant plain;

/* A sphere, or a cylinder with its axis along Z, standing on the ground at `x`. */
static sn_body add_roller(scene *s, uint32_t type, dpose ground, double x, double radius) {
    dpose pose = dp_mul(ground, dp_along(dv(x, radius, 0.013), dv(0, 0, 1)));
    return type == SN_SPHERE ? scene_sphere(s, pose.p, radius, 10)
                             : scene_cylinder(s, pose, 0.2, radius, 10);
}

/* Rolling without slip, a = g sin(slope) / (1 + I / m r^2). */
static void rollers_run_straight_down_any_ramp(void **state) {
    (void)state;
    for (int i = 0; i < 2 * GROUND_KINDS; i++) {
        scene s;
        open_contact_world(&s, plain, 0.8);
        dpose ramp = slope_pose(10 * DEGREE);
        add_ground(&s, (ground_kind)(i / 2), ramp, 10, 4);
        sn_body body =
            add_roller(&s, i % 2 ? SN_CYLINDER : SN_SPHERE, ramp, -4.5, i % 4 == 1 ? 0.3 : 0.25);
        run_for(&s, 3);
        double rate = GRAVITY * sin(10 * DEGREE) / (i % 2 ? 1.5 : 1.4);
        assert_within(dv_length(scene_velocity(&s, body)), 3 * rate, 0.01);
        assert_near(scene_center(&s, body).z, 0.013, 1 * MM);
        close_world(&s);
    }
}

/* 100, 200 and 300 rad/s, for 100 m. Past a radian in a substep, only the line is not kept. */
static void a_fast_wheel_keeps_its_speed_height_and_line(void **state) {
    (void)state;
    for (int i = 0; i < 3 * GROUND_KINDS; i++) {
        scene s;
        open_contact_world(&s, plain, 0.8);
        add_ground(&s, (ground_kind)(i / 3), dp_at(0, 0, 0), 120, 4);
        sn_body wheel = add_roller(&s, SN_CYLINDER, dp_at(0, 0, 0), -55, 0.3);
        double speed = 30 * (1 + i % 3), lowest = INFINITY, highest = 0;
        scene_set_motion(&s, wheel, dv(speed, 0, 0), dv(0, 0, -speed / 0.3));
        while (s.time < 100 / speed) {
            run_step(&s);
            lowest = fmin(lowest, scene_center(&s, wheel).y);
            highest = fmax(highest, scene_center(&s, wheel).y);
        }
        assert_within(scene_velocity(&s, wheel).x, speed, 0.001);
        assert_at_most(highest - lowest, 0.2 * MM);
        assert_near(lowest, 0.3, 0.5 * MM);
        if (speed < 90) assert_near(scene_center(&s, wheel).z, 0.013, 10 * MM);
        close_world(&s);
    }
}

/* Friction takes mu g from a skidding wheel, until it rolls at a third of its first rim speed. */
static void a_skidding_wheel_neither_sinks_nor_hops(void **state) {
    (void)state;
    scene s;
    open_contact_world(&s, plain, 0.8);
    add_ground(&s, GROUND_BOX, dp_at(0, 0, 0), 400, 4);
    sn_body wheel = add_roller(&s, SN_CYLINDER, dp_at(0, 0, 0), -100, 0.3);
    scene_set_motion(&s, wheel, dv(0, 0, 0), dv(0, 0, -300));
    while (s.time < 5) {
        run_step(&s);
        assert_near(scene_center(&s, wheel).y, 0.3, 0.5 * MM);
        if (scene_at(&s, 2)) assert_within(scene_velocity(&s, wheel).x, 2 * 0.8 * GRAVITY, 0.01);
    }
    assert_within(scene_velocity(&s, wheel).x, 30, 0.01);
    close_world(&s);
}

/* A torque of c m g against rolling slows it by c g / r (1 + I / m r^2). */
static void rolling_resistance_slows_a_roller_steadily_and_stops_it(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        scene s;
        open_contact_world(&s, plain, 0.8);
        s.shape.rolling_resistance = 0.02f;
        add_ground(&s, GROUND_PLANE, dp_at(0, 0, 0), 0, 0);
        sn_body body = add_roller(&s, i ? SN_CYLINDER : SN_SPHERE, dp_at(0, 0, 0), 0, 0.25);
        scene_set_motion(&s, body, dv(2, 0, 0), dv(0, 0, -8));
        run_for(&s, 2);
        assert_within(2 - scene_velocity(&s, body).x, 2 * 0.02 * GRAVITY / (0.25 * (i ? 1.5 : 1.4)),
                      0.02);
        run_for(&s, 3);
        assert_at_most(dv_length(scene_velocity(&s, body)), 1e-4);
        close_world(&s);
    }
}

static void a_resting_cylinder_stays_where_it_is(void **state) {
    (void)state;
    for (int i = 0; i < 2 * GROUND_KINDS; i++) {
        scene s;
        open_contact_world(&s, plain, 0.6);
        add_ground(&s, (ground_kind)(i / 2), dp_at(0, 0, 0), 20, 10);
        dpose start = dp_along(dv(0.1, 0.5, 0.2), i % 2 ? dv(0, 1, 0) : dv(0.6, 0, 0.8));
        sn_body body = scene_cylinder(&s, start, 1, 0.5, 10);
        run_for(&s, 60);
        dpose end = scene_pose(&s, body);
        assert_at_most(hypot(end.p.x - start.p.x, end.p.z - start.p.z), 0.1 * MM);
        assert_near(end.p.y, 0.5, 0.5 * MM);
        assert_at_most(dq_angle(start.q, end.q), 0.02 * DEGREE);
        close_world(&s);
    }
}

/* As tall as it is wide, its centre passes over its rim at 45 degrees. */
static void a_cylinder_tips_over_its_rim_at_the_right_angle(void **state) {
    (void)state;
    for (int i = 0; i < 2 * GROUND_KINDS; i++) {
        scene s;
        open_contact_world(&s, plain, 2);
        add_ground(&s, (ground_kind)(i / 2), dp_at(0, 0, 0), 20, 10);
        dpose tilted = slope_pose((i % 2 ? 46 : 44) * DEGREE);
        tilted.q = dq_mul(dq_about(dv(0, i, 0)), tilted.q);
        sn_body body =
            scene_cylinder(&s, dp_mul(tilted, dp_along(dv(-0.5, 0.5, 0), dv(0, 1, 0))), 1, 0.5, 10);
        run_for(&s, 5);
        assert_near(dq_rotate(scene_pose(&s, body).q, dv(1, 0, 0)).y, i % 2 ? 0 : 1, 1e-3);
        close_world(&s);
    }
}

/* Past atan(mu) it gains g (sin - mu cos) each second, whichever way it faces or the slope falls.
 */
static void a_box_holds_or_slides_by_coulombs_law(void **state) {
    (void)state;
    for (int i = 0; i < 4 * GROUND_KINDS; i++) {
        scene s;
        open_contact_world(&s, plain, 0.5);
        double angle = atan(0.5) + (i % 2 ? 0.5 : -0.5) * DEGREE;
        dpose slope = slope_pose(angle);
        slope.q = dq_mul(dq_about(dv(0, 0.4 * i, 0)), slope.q);
        add_ground(&s, (ground_kind)(i / 4), slope, 10, 4);
        dpose start = dp_mul(slope, (dpose){dv(0, 0.15, 0), dq_about(dv(0, 0.3 * i, 0))});
        sn_body box = scene_box(&s, start, dv(0.6, 0.3, 0.5), 5);
        run_for(&s, 1);
        dvec before = scene_velocity(&s, box), there = scene_center(&s, box);
        run_for(&s, 3);
        dvec gain = dq_rotate(dq_inverse(slope.q), dv_sub(scene_velocity(&s, box), before));
        if (i % 2) {
            assert_within(gain.x, 3 * GRAVITY * (sin(angle) - 0.5 * cos(angle)), 0.02);
            assert_near(gain.z, 0, 0.01 * gain.x);
        } else {
            assert_at_most(dv_distance(scene_center(&s, box), there), 0.1 * MM);
            assert_at_most(dv_distance(there, start.p), 5 * MM);
        }
        close_world(&s);
    }
}

static void a_bounce_rises_by_the_square_of_the_restitution(void **state) {
    (void)state;
    for (int i = 0; i < 48; i++) {
        scene s;
        open_contact_world(&s, plain, 0.5);
        add_ground(&s, (ground_kind)(i % GROUND_KINDS), dp_at(0, 0, 0), 10, 4);
        double restitution = 0.4 + 0.2 * (i / 2 % 4), height = 0.5 + 0.093 * i, top = 0;
        s.shape.restitution = (float)restitution;
        dvec start = dv(0, height + 0.25, 0);
        sn_body body = i % 5 ? scene_sphere(&s, start, 0.25, 1) : scene_cube(&s, start, 0.5, 1);
        while (scene_velocity(&s, body).y < 0.1 && s.time < 3) run_step(&s);
        while (scene_velocity(&s, body).y > 0) {
            run_step(&s);
            top = fmax(top, scene_center(&s, body).y - 0.25);
        }
        assert_within(top, restitution * restitution * height, 0.03);
        close_world(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rollers_run_straight_down_any_ramp),
        cmocka_unit_test(a_fast_wheel_keeps_its_speed_height_and_line),
        cmocka_unit_test(a_skidding_wheel_neither_sinks_nor_hops),
        cmocka_unit_test(rolling_resistance_slows_a_roller_steadily_and_stops_it),
        cmocka_unit_test(a_resting_cylinder_stays_where_it_is),
        cmocka_unit_test(a_cylinder_tips_over_its_rim_at_the_right_angle),
        cmocka_unit_test(a_box_holds_or_slides_by_coulombs_law),
        cmocka_unit_test(a_bounce_rises_by_the_square_of_the_restitution),
    };
    return RUN_TESTS(tests, argc, argv);
}
