/* A 100 kg ball swings on a hinge. */
#include <sinew/sinew.h>
#include <stdio.h>

int main(void) {
    sn_world *world = sn_world_create(NULL);

    sn_body_def body;
    sn_body_def_init(&body, sizeof body);
    body.pose.p = (sn_point){0, 0, 2};
    sn_body ball = sn_body_create(world, &body);

    sn_shape_def shape;
    sn_shape_def_init(&shape, sizeof shape);
    shape.radius = 0.15f;
    shape.mass = 100;
    sn_shape_create(world, ball, &shape);

    sn_joint_def joint; /* at the origin; hinges turn about X */
    sn_pose pivot = {.q.w = 1};
    sn_joint_def_init(&joint, sizeof joint, world, SN_HINGE, SN_WORLD, ball, &pivot, NULL);
    sn_joint hinge = sn_joint_create(world, &joint);

    for (int step = 0; step < 50; step++) sn_world_step(world, 1.0f / 60);

    sn_joint_state state;
    sn_status status = sn_joint_states(world, &hinge, 1, &state, sizeof state);
    printf("swung %.2f rad, pulling with %.0f N\n", state.twist, state.force.y);
    sn_world_destroy(world);
    return status;
}
