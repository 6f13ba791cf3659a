/* A ragdoll, held at the hips, raises an arm and then goes limp. */
#include <sinew/ragdoll.h>
#include <stdio.h>

static void run_and_report(sn_world *world, sn_body hand, const char *when) {
    for (int step = 0; step < 120; step++) sn_world_step(world, 1.0f / 60);
    sn_body_state state;
    sn_body_states(world, &hand, 1, &state);
    printf("%s, its wrist is %.2f m up\n", when, state.pose.p.y);
}

int main(void) {
    sn_world *world = sn_world_create(NULL);

    sn_ragdoll_def def;
    sn_ragdoll_def_init(&def, sizeof def);
    def.height = 1.8f;
    def.mass = 80;
    sn_ragdoll ragdoll = sn_ragdoll_create(world, &def);
    sn_body bodies[SN_HUMANOID_BONES];
    sn_ragdoll_bodies(world, ragdoll, bodies, SN_HUMANOID_BONES);

    sn_joint_def hold;
    sn_joint_def_init(&hold, sizeof hold, world, SN_WELD, SN_WORLD, bodies[SN_PELVIS], NULL, NULL);
    sn_joint_create(world, &hold);

    sn_bone bones[SN_HUMANOID_BONES];
    sn_humanoid_bones(def.height, def.mass, bones);
    sn_quat pose[SN_HUMANOID_BONES];
    sn_ragdoll_rotations(world, ragdoll, pose, SN_HUMANOID_BONES);
    pose[SN_RIGHT_UPPER_ARM] = sn_bone_aim(&bones[SN_RIGHT_UPPER_ARM], (sn_vec3){0, 1, 0});
    pose[SN_RIGHT_FOREARM] = sn_quat_from_angles((sn_vec3){0, 0, 0.5f});
    sn_ragdoll_set_targets(world, ragdoll, pose, SN_HUMANOID_BONES, 0);
    run_and_report(world, bodies[SN_RIGHT_HAND], "At full strength");

    sn_ragdoll_set_strength(world, ragdoll, 0);
    run_and_report(world, bodies[SN_RIGHT_HAND], "Limp");

    sn_status status = sn_world_status(world);
    if (status != SN_OK) puts(sn_world_error(world));
    sn_world_destroy(world);
    return status;
}
