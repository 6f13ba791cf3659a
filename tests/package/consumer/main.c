/* A user's program, in C that is also C++: a ball on a point joint, let go level on two threads. */
#include <sinew/hand.h>
#include <sinew/ragdoll.h>
#include <sinew/rope.h>
#include <sinew/sinew.h>

#include <math.h>
#include <stdio.h>

static int kits_are_linked(void) {
    sn_rope_def rope;
    sn_ragdoll_def ragdoll;
    sn_hand_def hand;
    return sn_rope_def_init(&rope, sizeof rope) == SN_OK &&
           sn_ragdoll_def_init(&ragdoll, sizeof ragdoll) == SN_OK &&
           sn_hand_def_init(&hand, sizeof hand) == SN_OK;
}

int main(void) {
    sn_world_def settings;
    sn_world_def_init(&settings, sizeof settings);
    settings.threads = 2;
    sn_world *world = sn_world_create(&settings);

    sn_body_def body;
    sn_body_def_init(&body, sizeof body);
    body.pose.p.x = 1;
    sn_body ball = sn_body_create(world, &body);
    sn_shape_def shape;
    sn_shape_def_init(&shape, sizeof shape);
    sn_shape_create(world, ball, &shape);

    sn_pose pivot = {{0, 0, 0}, {0, 0, 0, 1}};
    sn_joint_def joint;
    sn_joint_def_init(&joint, sizeof joint, world, SN_POINT, SN_WORLD, ball, &pivot, NULL);
    sn_joint_create(world, &joint);

    /* A quarter of its period is 0.62 s. */
    for (int i = 0; i < 37; i++) sn_world_step(world, 1.0f / 60);
    sn_body_state state;
    sn_status status = sn_body_states(world, &ball, 1, &state);
    sn_world_destroy(world);
    if (status != SN_OK) return 1;

    printf("Sinew %u: the ball is at %.3f, %.3f\n", sn_version(), state.pose.p.x, state.pose.p.y);
    return fabs(state.pose.p.y + 1) < 0.01 && kits_are_linked() ? 0 : 1;
}
