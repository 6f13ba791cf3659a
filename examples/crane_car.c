/* A truck with a crane winches a crate off the ground, slews it round and drives away. */
#include <math.h>
#include <sinew/rope.h>
#include <stdio.h>

static sn_body add_part(sn_world *world, sn_point at, uint32_t type, sn_vec3 half, float mass) {
    sn_body_def body;
    sn_body_def_init(&body, sizeof body);
    body.type = type == SN_PLANE ? SN_STATIC : SN_DYNAMIC;
    body.pose.p = at;
    sn_body part = sn_body_create(world, &body);

    sn_shape_def shape;
    sn_shape_def_init(&shape, sizeof shape);
    shape.type = type;
    shape.half_extents = half;
    shape.half_height = half.x;
    shape.radius = half.y;
    shape.mass = mass;
    shape.friction = 1;
    if (type == SN_CYLINDER) /* from along Y to along the axle */
        shape.frame.q = sn_quat_from_rotation((sn_vec3){0, 0, 1.5707963f});
    sn_shape_create(world, part, &shape);
    return part;
}

/* With a velocity of zero, the motor is a brake. */
static sn_joint add_motor(sn_world *world, sn_body a, sn_body b, sn_point at, sn_vec3 axis,
                          float torque) {
    sn_pose frame = {at, sn_quat_from_axis(axis)};
    sn_joint_def def;
    sn_joint_def_init(&def, sizeof def, world, SN_HINGE, a, b, &frame, NULL);
    def.angular.motor_cap = torque;
    return sn_joint_create(world, &def);
}

int main(void) {
    const float dt = 1.0f / 60;
    sn_world *world = sn_world_create(NULL);
    add_part(world, (sn_point){0, 0, 0}, SN_PLANE, (sn_vec3){1, 1, 1}, 0);

    sn_body truck = add_part(world, (sn_point){0, 0.7, 0}, SN_BOX, (sn_vec3){0.9f, 0.2f, 2}, 3000);
    sn_joint axles[4];
    for (int i = 0; i < 4; i++) {
        sn_point hub = {i % 2 ? 1.1 : -1.1, 0.45, i / 2 ? 1.4 : -1.4};
        sn_body wheel = add_part(world, hub, SN_CYLINDER, (sn_vec3){0.15f, 0.45f, 0.45f}, 40);
        axles[i] = add_motor(world, truck, wheel, hub, (sn_vec3){1, 0, 0}, 500);
    }
    sn_body jib = add_part(world, (sn_point){1.25, 3, 0}, SN_BOX, (sn_vec3){1.5f, 0.1f, 0.1f}, 150);
    sn_joint slew = add_motor(world, truck, jib, (sn_point){0, 3, 0}, (sn_vec3){0, 1, 0}, 2000);
    sn_body crate = add_part(world, (sn_point){2.6, 0.3, 0}, SN_BOX, (sn_vec3){.3f, .3f, .3f}, 300);

    sn_rope_def def;
    sn_rope_def_init(&def, sizeof def);
    def.a = jib;
    def.at_a = (sn_point){2.6, 2.9, 0};
    def.b = crate;
    def.at_b = (sn_point){2.6, 0.6, 0};
    sn_rope rope = sn_rope_create(world, &def);

    for (int step = 0; step < 8 * 60; step++) {
        sn_vec3 turn = {step >= 120 && step < 300 ? 0.3f : 0, 0, 0}, roll[4];
        for (int i = 0; i < 4; i++) roll[i] = (sn_vec3){step >= 300 ? 4.0f : 0, 0, 0};
        sn_rope_reel(world, rope, step < 120 ? -0.5f : 0, 5000, dt);
        sn_joint_set_velocities(world, SN_ANGULAR, &slew, 1, &turn);
        sn_joint_set_velocities(world, SN_ANGULAR, axles, 4, roll);
        sn_world_step(world, dt);
    }

    sn_body_state states[2];
    sn_body_states(world, (sn_body[]){truck, crate}, 2, states);
    printf("the truck has gone %.2f m, with the crate %.2f m up\n", states[0].pose.p.z,
           states[1].pose.p.y - 0.3);
    int failed = sn_world_status(world) != SN_OK || states[0].pose.p.z < 3 ||
                 fabs(states[1].pose.p.y - 1.4) > 0.3;
    sn_world_destroy(world);
    return failed;
}
