/* A motor lifts 200 kg through a 20:1 gearbox and a rack, then holds it. */
#include <math.h>
#include <sinew/sinew.h>
#include <stdio.h>

/* A ball of the given mass on an upright hinge or slider. */
static sn_joint add_part(sn_world *world, int32_t preset, double x, float mass) {
    sn_body_def body_def;
    sn_body_def_init(&body_def, sizeof body_def);
    body_def.pose = (sn_pose){{x, 0, 0}, sn_quat_from_axis((sn_vec3){0, 1, 0})};
    sn_body body = sn_body_create(world, &body_def);

    sn_shape_def shape;
    sn_shape_def_init(&shape, sizeof shape);
    shape.radius = 0.05f;
    shape.mass = mass;
    sn_shape_create(world, body, &shape);

    sn_joint_def joint;
    sn_joint_def_init(&joint, sizeof joint, world, preset, SN_WORLD, body, NULL, NULL);
    return sn_joint_create(world, &joint);
}

static void add_gear(sn_world *world, sn_joint a, float weight_a, sn_joint b, float weight_b) {
    sn_gear_def def;
    sn_gear_def_init(&def, sizeof def);
    def.joints[0] = a, def.weights[0] = weight_a;
    def.joints[1] = b, def.weights[1] = weight_b;
    sn_gear_create(world, &def);
}

int main(void) {
    sn_world *world = sn_world_create(NULL);
    if (!world) return 1;
    sn_joint motor = add_part(world, SN_HINGE, 0, 1);
    sn_joint pinion = add_part(world, SN_HINGE, 1, 2);
    sn_joint rack = add_part(world, SN_SLIDER, 2, 200);
    add_gear(world, motor, 1, pinion, -20);
    add_gear(world, pinion, 0.05f, rack, -1); /* a pinion of radius 5 cm */

    /* The load takes 200 x 9.81 x 0.05 / 20 = 4.9 N m, which this curve gives at 153 rad/s. */
    const sn_curve_point curve[] = {{0, 10}, {300, 0}};
    const float cap = 10;
    sn_joint_set_curve(world, motor, SN_ANGULAR, curve, 2);
    sn_joint_set_motor_caps(world, SN_ANGULAR, &motor, 1, &cap);

    sn_joint_state states[2];
    for (int second = 1; second <= 4; second++) {
        sn_vec3 velocity = {second <= 2 ? 1000.0f : 0.0f, 0, 0}; /* flat out, then a brake */
        sn_joint_set_velocities(world, SN_ANGULAR, &motor, 1, &velocity);
        for (int step = 0; step < 60; step++) sn_world_step(world, 1.0f / 60);
        sn_joint_states(world, (sn_joint[]){motor, rack}, 2, states, sizeof states[0]);
        printf("%d s: %5.1f rad/s, %.2f N m, load at %.3f m\n", second, states[0].angle_rates.x,
               states[0].motor[SN_ANGULAR].x, states[1].position.x);
    }

    int held = states[1].position.x > 0.7f && fabsf(states[1].velocity.x) < 1e-4f;
    if (sn_world_status(world) != SN_OK) puts(sn_world_error(world));
    sn_world_destroy(world);
    return held ? 0 : 1;
}
