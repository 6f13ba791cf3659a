/* Ragdolls that pose, dance, collapse, hang and lift. */
#include "kits.h"

typedef struct {
    scene_person person, other;
    sn_quat rotations[SN_HUMANOID_BONES];
    sn_joint hold;
    double arm;
} cast;

static const scene_variant other_sizes[] = {
    {"child", .size = 0.6, .mass = 0.25}, {"fast", .rate = 120}, {0}};

static sn_quat angles(double twist, double swing_y, double swing_z) {
    return sn_quat_from_angles(dv_narrow(dv_scale(dv(twist, swing_y, swing_z), DEGREE)));
}

/* Arms out and a knee up until 1 s; after that, marching and waving. */
static void dance(double time, sn_quat rotations[SN_HUMANOID_BONES]) {
    double beat = eased(time, 1, 2) * wave(time, 1), sway = eased(time, 1, 2) * wave(time, 0.5);
    rotations[SN_PELVIS] = angles(0, 0, 0);
    rotations[SN_BELLY] = angles(5 * sway, 8 * sway, 5);
    rotations[SN_CHEST] = angles(15 * beat, 0, -5);
    rotations[SN_HEAD] = angles(-30 * sway, 0, 10 * beat);
    for (int side = 0; side < 2; side++) {
        sn_quat *limbs = rotations + side * (SN_LEFT_UPPER_ARM - SN_RIGHT_UPPER_ARM);
        double sign = side ? -1 : 1;
        limbs[SN_RIGHT_UPPER_ARM] = angles(10 * beat, -25 * sign, 55 + 35 * sign * sway);
        limbs[SN_RIGHT_FOREARM] = angles(0, 0, 50 + 35 * beat);
        limbs[SN_RIGHT_HAND] = angles(20 * sway, 20 * beat, 0);
        limbs[SN_RIGHT_THIGH] = angles(0, -5 * sign, 30 + 25 * sign * beat + 10 * sign);
        limbs[SN_RIGHT_SHIN] = angles(0, 0, -45 - 30 * sign * beat);
        limbs[SN_RIGHT_FOOT] = angles(0, 0, -10 + 10 * beat);
    }
}

static void build_dance(scene *s) {
    cast *c = s->state;
    sn_ragdoll_def def = scene_ragdoll_def(s, dp_at(0, 0.2, 0));
    scene_add_person(s, &def, &c->person);
    scene_pin(s, c->person.bodies[SN_PELVIS]);
}

static void control_dance(scene *s) {
    cast *c = s->state;
    dance(s->time + s->dt, c->rotations);
    sn_ragdoll_set_targets(s->world, c->person.ragdoll, c->rotations, SN_HUMANOID_BONES,
                           s->steps ? s->dt : 0);
}

static void measure_dance(scene *s) {
    cast *c = s->state;
    for (int i = 1; i < SN_HUMANOID_BONES && scene_after(s, 0.8); i++) {
        double error =
            dq_angle(scene_joint_pose(s, c->person.joints[i]).q, dq_from(c->rotations[i]));
        scene_peak(s, s->time > 1 ? 1 : 0, error / DEGREE);
    }
}

const scene_def ragdoll_dance_scene = {
    .name = "ragdoll-dance",
    .summary = "A muscle ragdoll, held at the hips, takes up a pose and then follows a moving one",
    .kind = SCENE_KIT,
    .seconds = 3.5,
    .state_size = sizeof(cast),
    .build = build_dance,
    .control = control_dance,
    .measure = measure_dance,
    .figures = {{"off a held pose", "deg", 0, 0.1}, {"off a moving pose", "deg", 0, 1}},
    .variants = other_sizes,
};

static void build_collapse(scene *s) {
    cast *c = s->state;
    sn_ragdoll_def def = scene_ragdoll_def(s, dp_at(0, 0, 0));
    def.flags = SN_RAGDOLL_SELF_COLLIDES;
    scene_ground(s, dp_at(0, 0, 0));
    scene_add_person(s, &def, &c->person);
    scene_standing_pose(&c->person, c->rotations);
    sn_ragdoll_place(s->world, c->person.ragdoll, &def.pose, c->rotations, SN_HUMANOID_BONES);
}

static void control_collapse(scene *s) {
    cast *c = s->state;
    if (!scene_at(s, 1)) return;
    sn_ragdoll_set_strength(s->world, c->person.ragdoll, 0);
    scene_set_motion(s, c->person.bodies[SN_CHEST], dv(0.3, 0, 0.8), dv(0, 0, 0));
    scene_set_motion(s, c->person.bodies[SN_RIGHT_SHIN], dv(0, 0, -1), dv(0, 0, 0));
}

static void measure_collapse(scene *s) {
    const scene_person *p = &((cast *)s->state)->person;
    double head = scene_pose(s, p->bodies[SN_HEAD]).p.y / p->bones[SN_HEAD].frame.p.y;
    if (scene_at(s, 1)) scene_record(s, 0, 100 * head);
    scene_record(s, 1, 100 * head);
    for (int i = 1; i < SN_HUMANOID_BONES; i++) {
        scene_strain strain = scene_joint_strain(s, p->joints[i]);
        if (scene_after(s, 4.5))
            scene_peak(s, 2, 1000 * dv_length(scene_velocity(s, p->bodies[i])));
        scene_peak(s, 3, 1000 * strain.gap);
        scene_peak(s, 4, worse(strain.swing, strain.twist) / DEGREE);
    }
}

const scene_def ragdoll_collapse_scene = {
    .name = "ragdoll-collapse",
    .summary = "A ragdoll stands on its own feet, goes limp, falls and comes to rest",
    .kind = SCENE_KIT,
    .seconds = 5,
    .state_size = sizeof(cast),
    .build = build_collapse,
    .control = control_collapse,
    .measure = measure_collapse,
    .figures = {{"neck height, standing", "%", 99.5, 100.5},
                {"neck height, fallen", "%", 0, 40},
                {"speed at rest", "mm/s", 0, 20},
                {"joint gap", "mm", 0, 5},
                {"past a limit", "deg", 0, 5}},
    .variants = other_sizes,
};

static void build_hang(scene *s) {
    cast *c = s->state;
    scene_person *p = &c->person;
    sn_ragdoll_def def = scene_ragdoll_def(s, dp_at(0, 0.3, 0));
    def.strength = 0;
    scene_add_person(s, &def, p);
    scene_standing_pose(p, c->rotations);
    c->rotations[SN_RIGHT_UPPER_ARM] =
        sn_bone_aim(&p->bones[SN_RIGHT_UPPER_ARM], (sn_vec3){0, 1, 0});
    sn_ragdoll_place(s->world, p->ragdoll, &def.pose, c->rotations, SN_HUMANOID_BONES);
    dpose palm = {scene_center(s, p->bodies[SN_RIGHT_HAND]), dq_identity()};
    c->hold = scene_join(s, SN_POINT, SN_WORLD, p->bodies[SN_RIGHT_HAND], palm);
}

/* The shoulder counts from where its socket was built, not from the ends of its travel. */
static void measure_hang(scene *s) {
    cast *c = s->state;
    double gaps = dv_length(scene_joint_pose(s, c->hold).p);
    for (int i = SN_RIGHT_UPPER_ARM; i <= SN_RIGHT_HAND; i++)
        gaps += dv_length(scene_joint_pose(s, c->person.joints[i]).p);
    scene_peak(s, 0, 1000 * gaps);
    if (!scene_after(s, 1)) return;
    c->arm += dv_length(dv_from(scene_joint_state(s, c->hold).force)) * s->dt;
    scene_record(s, 1, 100 * c->arm / (s->time - 1 + s->dt) / (75 * GRAVITY));
}

const scene_def ragdoll_hang_scene = {
    .name = "ragdoll-hang",
    .summary = "A limp ragdoll hangs by one hand",
    .kind = SCENE_KIT,
    .seconds = 3,
    .state_size = sizeof(cast),
    .build = build_hang,
    .measure = measure_hang,
    .figures = {{"arm lengthens", "mm", 0, 1}, {"mean pull", "% of weight", 97, 103}},
    .variants = other_sizes,
};

/* Pins the chest, and ties to the wrist what takes `share` of the shoulder's torque to hold level.
 */
static void add_lifter(scene *s, scene_person *p, double x, double share) {
    sn_ragdoll_def def = scene_ragdoll_def(s, dp_at(x, 0, 0));
    sn_quat rotations[SN_HUMANOID_BONES];
    scene_add_person(s, &def, p);
    scene_standing_pose(p, rotations);
    sn_ragdoll_place(s->world, p->ragdoll, &def.pose, rotations, SN_HUMANOID_BONES);
    scene_pin(s, p->bodies[SN_CHEST]);
    dvec shoulder = scene_pose(s, p->bodies[SN_RIGHT_UPPER_ARM]).p;
    dpose wrist = scene_pose(s, p->bodies[SN_RIGHT_HAND]);
    double moment = share * p->bones[SN_RIGHT_UPPER_ARM].torque / GRAVITY;
    for (int i = SN_RIGHT_UPPER_ARM; i <= SN_RIGHT_HAND; i++)
        moment -= p->bones[i].mass * dv_distance(scene_center(s, p->bodies[i]), shoulder);
    s->shape.mask = 0;
    sn_body weight =
        scene_sphere(s, wrist.p, 0.08, moment / s->variant.mass / dv_distance(wrist.p, shoulder));
    scene_join(s, SN_WELD, p->bodies[SN_RIGHT_HAND], weight, wrist);
}

static void build_lift(scene *s) {
    cast *c = s->state;
    add_lifter(s, &c->person, -0.6, 0.9);
    add_lifter(s, &c->other, 0.6, 1.5);
}

static void control_lift(scene *s) {
    cast *c = s->state;
    dvec way = unit_circle(PI / 2 * eased(s->time + s->dt, 0, 3.5));
    scene_standing_pose(&c->person, c->rotations);
    c->rotations[SN_RIGHT_UPPER_ARM] =
        sn_bone_aim(&c->person.bones[SN_RIGHT_UPPER_ARM], dv_narrow(dv(0, -way.x, -way.y)));
    sn_ragdoll_set_targets(s->world, c->person.ragdoll, c->rotations, SN_HUMANOID_BONES, s->dt);
    sn_ragdoll_set_targets(s->world, c->other.ragdoll, c->rotations, SN_HUMANOID_BONES, s->dt);
}

static double arm_raised(const scene *s, const scene_person *p) {
    dvec arm = dq_rotate(scene_pose(s, p->bodies[SN_RIGHT_UPPER_ARM]).q, dv(1, 0, 0));
    return dv_angle(arm, dv(0, -1, 0)) / DEGREE;
}

/* The overloaded arm stalls at asin(1 / 1.5) = 41.8 degrees. It arrives at 0.84 rad/s and rings at
 * 3.6 rad/s, so it swings some 14 degrees further. */
static void measure_lift(scene *s) {
    cast *c = s->state;
    scene_record(s, 0, arm_raised(s, &c->person));
    scene_peak(s, 1, arm_raised(s, &c->other));
}

const scene_def ragdoll_lift_scene = {
    .name = "ragdoll-lift",
    .summary = "One arm raises 90% of what its shoulder can hold level; another fails with 150%",
    .kind = SCENE_KIT,
    .seconds = 4,
    .state_size = sizeof(cast),
    .build = build_lift,
    .control = control_lift,
    .measure = measure_lift,
    .figures = {{"raises 90% to", "deg", 89.8, 90.2}, {"raises 150% to", "deg", 41, 58}},
};
