/* A weight on a slack rope, a ragdoll, and a hand beside a tool. */
#include "everything/stage.h"

void stage_add_kits(stage *s) {
    sn_rope_def rope;
    sn_rope_def_init(&rope, sizeof rope);
    rope.at_a = (sn_point){6, 5, -10};
    rope.at_b = (sn_point){8, 4.5, -10.5};
    rope.b = stage_body(s->world, SN_DYNAMIC, (sn_pose){rope.at_b, {0, 0, 0, 1}},
                        stage_shape(SN_SPHERE));
    rope.length = 2.6f;
    rope.bend_stiffness = 0.002f;
    s->rope = sn_rope_create(s->world, &rope);

    sn_ragdoll_def ragdoll;
    sn_ragdoll_def_init(&ragdoll, sizeof ragdoll);
    ragdoll.pose = stage_at(-6, 0.125, -10);
    s->ragdoll = sn_ragdoll_create(s->world, &ragdoll);

    sn_hand_def hand;
    sn_hand_def_init(&hand, sizeof hand);
    hand.pose = stage_at(12, 0.5, -10);
    s->hand = sn_hand_create(s->world, &hand);
    s->tool = stage_body(s->world, SN_DYNAMIC, stage_at(12, 0.2, -10), stage_shape(SN_BOX));
}
