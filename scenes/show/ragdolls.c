/* Two ragdolls at their exercises. */
#include <sinew/ragdoll.h>

#include "measure.h"
#include "show/exhibit.h"

enum { LOAD = 2 }; /* after a strength for each doll */

typedef struct {
    exhibit_controls controls;
    sn_ragdoll dolls[2]; /* one stands and one hangs */
    sn_bone bones[SN_HUMANOID_BONES];
    sn_body weight;
} gym;

/* The bones' capsules stop short of their joints, which would look like gaps. */
static void fill_joints(scene *s, const sn_bone *bones, sn_ragdoll doll, uint64_t paint) {
    sn_body bodies[SN_HUMANOID_BONES];
    sn_ragdoll_bodies(s->world, doll, bodies, SN_HUMANOID_BONES);
    for (int i = SN_BELLY; i < SN_HUMANOID_BONES; i++) {
        double radius = bones[i].half_extents.z * (i <= SN_HEAD ? 0.56 : 1.2);
        exhibit_trim(s, bodies[i], SN_SPHERE, dp_at(0, 0, 0), dv(radius, 0, 0), PAINT_STEEL);
    }
    sn_vec3 shoulder = bones[SN_RIGHT_UPPER_ARM].frame.p;
    dpose collar = {{shoulder.y - bones[SN_CHEST].frame.p.y, 0, 0}, dq_about(dv(PI / 2, 0, 0))};
    exhibit_trim(s, bodies[SN_CHEST], SN_CAPSULE, collar, dv(0.055, shoulder.x - 0.07, 0), paint);
}

static sn_ragdoll add_doll(scene *s, dvec at, uint64_t paint) {
    sn_ragdoll_def def;
    sn_ragdoll_def_init(&def, sizeof def);
    def.pose = scene_to_world(s, (dpose){at, dq_about(dv(0, PI, 0))});
    def.friction = 1;
    def.user_data = paint;
    sn_ragdoll doll = sn_ragdoll_create(s->world, &def);
    fill_joints(s, ((const gym *)s->state)->bones, doll, paint);
    return doll;
}

static void aim(const gym *state, sn_quat *pose, int bone, dvec direction) {
    pose[bone] = sn_bone_aim(&state->bones[bone], dv_narrow(direction));
}

static void stand_straight(sn_quat *pose) {
    for (int i = 0; i < SN_HUMANOID_BONES; i++) pose[i] = dq_narrow(dq_identity());
}

static void hanging_pose(const gym *state, sn_quat *pose) {
    stand_straight(pose);
    aim(state, pose, SN_RIGHT_UPPER_ARM, dv(0.05, 1, -0.1));
}

static void hang_up(scene *s, gym *state, dvec at) {
    sn_quat pose[SN_HUMANOID_BONES];
    sn_body bones[SN_HUMANOID_BONES];
    hanging_pose(state, pose);
    sn_pose place = scene_to_world(s, (dpose){at, dq_about(dv(0, PI, 0))});
    sn_ragdoll_place(s->world, state->dolls[1], &place, pose, SN_HUMANOID_BONES);
    sn_ragdoll_bodies(s->world, state->dolls[1], bones, SN_HUMANOID_BONES);

    dvec grip = dp_point(scene_pose(s, bones[SN_RIGHT_HAND]), dv(0.13, 0, 0));
    s->shape.user_data = PAINT_STEEL;
    sn_body bar = scene_link(s, dv_add(grip, dv(-0.7, 0, 0)), dv_add(grip, dv(1, 0, 0)), 0.02, 0);
    for (int side = 0; side < 2; side++)
        exhibit_block(s, dv(grip.x - 0.7 + 1.7 * side, grip.y / 2 + 0.03, grip.z),
                      dv(0.07, grip.y + 0.06, 0.07), PAINT_IRON);
    scene_join(s, SN_POINT, bar, bones[SN_RIGHT_HAND], (dpose){grip, dq_identity()});

    dpose palm = dp_mul(scene_pose(s, bones[SN_LEFT_HAND]), dp_at(0.2, 0, 0));
    s->shape.user_data = PAINT_IRON;
    state->weight = scene_sphere(s, palm.p, 0.08, 1);
    scene_join(s, SN_WELD, bones[SN_LEFT_HAND], state->weight, palm);
}

static void build_gym(scene *s) {
    gym *state = s->state;
    s->shape.friction = 1;
    scene_ground(s, dp_at(0, 0, 0));
    sn_humanoid_bones(1.75f, 75, state->bones);
    state->dolls[0] = add_doll(s, dv(-0.85, 0, 0.3), PAINT_ORANGE);
    state->dolls[1] = add_doll(s, dv(0, 0, 0), PAINT_BLUE);
    hang_up(s, state, dv(0.9, 0.4, 0));
}

static void tune_gym(scene *s, const double *knobs) {
    const gym *state = s->state;
    for (int i = 0; i < 2; i++)
        sn_ragdoll_set_strength(s->world, state->dolls[i], (float)(knobs[i] / 100));
    exhibit_set_mass(s, state->weight, knobs[LOAD]);
}

static void exercise(scene *s) {
    const gym *state = s->state;
    sn_quat pose[SN_HUMANOID_BONES];
    double lift = wave(s->time, 0.125) * wave(s->time, 0.125);
    stand_straight(pose);
    aim(state, pose, SN_RIGHT_UPPER_ARM, dv(0.8, 2.2 * lift - 1, -0.3));
    aim(state, pose, SN_LEFT_UPPER_ARM, dv(-0.8, 2.2 * lift - 1, -0.3));
    sn_ragdoll_set_targets(s->world, state->dolls[0], pose, SN_HUMANOID_BONES, 0);
    hanging_pose(state, pose);
    aim(state, pose, SN_LEFT_UPPER_ARM, dv(-0.2 - lift, lift - 1, -0.3));
    aim(state, pose, SN_RIGHT_THIGH, dv(0, lift - 1.1, -lift));
    aim(state, pose, SN_LEFT_THIGH, dv(0, -0.1 - lift, lift - 1));
    sn_ragdoll_set_targets(s->world, state->dolls[1], pose, SN_HUMANOID_BONES, 0);
}

const exhibit ragdolls_exhibit = {
    .title = "Ragdolls",
    .def = {.name = "gym",
            .summary = "Every muscle is a servo with a real torque cap. Weaken them, or hand the "
                       "blue one more than it can lift.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(gym),
            .build = build_gym,
            .control = exercise},
    .knobs = {{"Orange's strength", "%", 0, 200, 100},
              {"Blue's strength", "%", 0, 200, 100},
              {"Load", "kg", 0.5, 100, 3}},
    .tune = tune_gym,
    .eye = {1.1, 2, 6.6},
    .target = {0.3, 1.4, 0},
    .pull = 1200,
};
