#include "kits.h"

#include <stdlib.h>

sn_rope_def scene_rope_def(const scene *s, sn_body a, dvec at_a, sn_body b, dvec at_b) {
    sn_rope_def def;
    sn_rope_def_init(&def, sizeof def);
    def.a = a;
    def.b = b;
    def.at_a = scene_point(s, at_a);
    def.at_b = scene_point(s, at_b);
    def.mass_per_metre *= (float)s->variant.mass;
    return def;
}

sn_ragdoll_def scene_ragdoll_def(const scene *s, dpose pose) {
    sn_ragdoll_def def;
    sn_ragdoll_def_init(&def, sizeof def);
    def.pose = scene_to_world(s, pose);
    def.height *= (float)s->variant.size;
    def.mass *= (float)s->variant.mass;
    return def;
}

sn_hand_def scene_hand_def(const scene *s, sn_body owner, dpose pose) {
    sn_hand_def def;
    sn_hand_def_init(&def, sizeof def);
    def.owner = owner;
    def.pose = scene_to_world(s, pose);
    def.mass *= (float)s->variant.mass;
    def.max_force *= (float)s->variant.mass;
    def.max_torque *= (float)s->variant.mass;
    return def;
}

sn_rope_info scene_rope_info(const scene *s, sn_rope rope) {
    sn_rope_info info = {0};
    sn_rope_inspect(s->world, rope, &info, sizeof info);
    info.tension_a /= (float)s->variant.mass;
    info.tension_b /= (float)s->variant.mass;
    info.peak_tension /= (float)s->variant.mass;
    return info;
}

dvec *scene_rope_points(const scene *s, sn_rope rope, size_t *count) {
    *count = sn_rope_points(s->world, rope, NULL, 0);
    dvec *points = calloc(*count + 1, sizeof *points);
    *count = points ? sn_rope_points(s->world, rope, points, *count) : 0;
    for (size_t i = 0; i < *count; i++)
        points[i] = dp_relative(s->place, (dpose){points[i], dq_identity()}).p;
    return points;
}

double scene_rope_stretch(const scene *s, sn_rope rope) {
    size_t count = sn_rope_joints(s->world, rope, NULL, 0);
    sn_joint *joints = calloc(count + 1, sizeof *joints);
    if (!joints) return NAN;
    sn_rope_joints(s->world, rope, joints, count);
    double gaps = 0;
    for (size_t i = 0; i < count; i++)
        if (joints[i].id) gaps += scene_joint_strain(s, joints[i]).gap;
    free(joints);
    return gaps / scene_rope_info(s, rope).length;
}

void scene_add_person(scene *s, const sn_ragdoll_def *def, scene_person *person) {
    person->ragdoll = sn_ragdoll_create(s->world, def);
    sn_humanoid_bones(def->height, def->mass, person->bones);
    sn_ragdoll_bodies(s->world, person->ragdoll, person->bodies, SN_HUMANOID_BONES);
    sn_ragdoll_joints(s->world, person->ragdoll, person->joints, SN_HUMANOID_BONES);
}

sn_joint scene_pin(scene *s, sn_body body) {
    return scene_join(s, SN_WELD, SN_WORLD, body, scene_pose(s, body));
}

void scene_standing_pose(const scene_person *person, sn_quat rotations[SN_HUMANOID_BONES]) {
    for (int i = 0; i < SN_HUMANOID_BONES; i++) {
        bool arm = i == SN_RIGHT_UPPER_ARM || i == SN_LEFT_UPPER_ARM;
        rotations[i] =
            arm ? sn_bone_aim(&person->bones[i], (sn_vec3){0, -1, 0}) : (sn_quat){0, 0, 0, 1};
    }
}

sn_hand_info scene_hand_info(const scene *s, sn_hand hand) {
    sn_hand_info info = {0};
    sn_hand_inspect(s->world, hand, &info, sizeof info);
    return info;
}

void scene_track(scene *s, const sn_hand *hands, const dpose *targets, size_t count) {
    sn_pose poses[2] = {scene_to_world(s, targets[0]), scene_to_world(s, targets[count - 1])};
    sn_hand_track(s->world, hands, count, poses, s->dt);
}

sn_body scene_player(scene *s, dvec center, double mass) {
    sn_body player = scene_capsule(s, dp_along(center, dv(0, 1, 0)), 1.6, 0.2, mass);
    sn_joint_def upright = scene_joint_def(s, SN_DRIVE, SN_WORLD, player, scene_pose(s, player));
    upright.twist = upright.swing_y = upright.swing_z = range_of(0, 0);
    scene_add_joint(s, upright);
    return player;
}
