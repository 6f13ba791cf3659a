/* Friction on a patch that twists, alone and while it slides, against Coulomb's law at each part.
 */
#include "support/grounds.h"

#define FRICTION 0.4
#define RADIUS 0.2

static sn_body open_disc(scene *s, scene_variant variant, double speed, double spin) {
    open_contact_world(s, variant, FRICTION);
    add_ground(s, GROUND_PLANE, dp_at(0, 0, 0), 20, 20);
    sn_body disc = scene_cylinder(s, dp_along(dv(0, 0.005, 0), dv(0, 1, 0)), 0.01, RADIUS, 2);
    /* A joint without rows puts the disc on the variant's path. */
    sn_joint_def tag = scene_joint_def(s, SN_DRIVE, SN_WORLD, disc, dp_at(0, 0.005, 0));
    tag.collide = 1;
    tag.y = range_of(-10, 10);
    sn_joint joint = scene_add_joint(s, tag);
    run_for(s, 0.2);
    assert_int_equal(scene_joint_state(s, joint).solver, variant.solver);
    scene_set_motion(s, disc, dv(speed, 0, 0), dv(0, spin, 0));
    return disc;
}

/* The time in which an evenly pressed disc stops, from the friction on rings and sectors of it. */
static double time_to_stop(double speed, double spin) {
    enum { RINGS = 12, SECTORS = 24 };
    const double dt = 0.002, slowing = FRICTION * GRAVITY * dt;
    int steps = 0;
    for (; hypot(speed, spin * RADIUS) > 2 * slowing; steps++) {
        double force = 0, torque = 0;
        for (int ring = 0; ring < RINGS; ring++) {
            double r = RADIUS * sqrt((ring + 0.5) / RINGS);
            for (int sector = 0; sector < SECTORS; sector++) {
                double along = unit_circle(2 * PI * (sector + 0.5) / SECTORS).x, rim = spin * r;
                double slip = sqrt(speed * speed + 2 * speed * rim * along + rim * rim);
                force += (speed + rim * along) / slip / (RINGS * SECTORS);
                torque += r * (rim + speed * along) / slip / (RINGS * SECTORS);
            }
        }
        speed -= slowing * force;
        spin -= slowing * torque / (RADIUS * RADIUS / 2);
    }
    return steps * dt;
}

/* The torque is (2 / 3) mu m g R, and the inertia m R^2 / 2. */
static void a_disc_that_only_spins_slows_steadily(void **state) {
    scene s;
    sn_body disc = open_disc(&s, VARIANT(state), 0, 20);
    run_for(&s, 0.5);
    assert_within(20 - scene_spin(&s, disc).y, 0.5 * 4 * FRICTION * GRAVITY / (3 * RADIUS), 0.02);
    run_for(&s, 0.5);
    assert_at_most(dv_length(scene_spin(&s, disc)), 1e-3);
    assert_at_most(hypot(scene_center(&s, disc).x, scene_center(&s, disc).z), 1 * MM);
    close_world(&s);
}

/* With friction at full strength against each, one would stop long before the other. */
static void a_disc_stops_sliding_and_spinning_together(void **state) {
    const double starts[][2] = {{4, 5}, {3, 20}, {1, 25}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        scene s;
        sn_body disc = open_disc(&s, VARIANT(state), starts[i][0], starts[i][1]);
        double sliding = 0, spinning = 0;
        while (s.time < 2) {
            run_step(&s);
            sliding += s.dt * (dv_length(scene_velocity(&s, disc)) > 0.002);
            spinning += s.dt * (fabs(scene_spin(&s, disc).y) * RADIUS > 0.002);
        }
        assert_near(sliding, spinning, 1.5 * s.dt);
        assert_within(sliding, time_to_stop(starts[i][0], starts[i][1]), 0.1);
        close_world(&s);
    }
}

/* Half of the force that would slide it, with half of the torque that would twist it. */
static void a_patch_holds_a_force_and_a_torque_at_once(void **state) {
    scene s;
    sn_body disc = open_disc(&s, VARIANT(state), 0, 0);
    double grip = FRICTION * 2 * GRAVITY;
    while (s.time < 1.2) {
        scene_push(&s, disc, dv(grip / 2, 0, 0), dv(0, grip * RADIUS / 3, 0));
        run_step(&s);
    }
    assert_at_most(dv_length(scene_velocity(&s, disc)), 1e-4);
    assert_at_most(dv_length(scene_spin(&s, disc)), 1e-3);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_BOTH(a_disc_that_only_spins_slows_steadily),
        TEST_ON_BOTH(a_disc_stops_sliding_and_spinning_together),
        TEST_ON_BOTH(a_patch_holds_a_force_and_a_torque_at_once),
    };
    return RUN_TESTS(tests, argc, argv);
}
