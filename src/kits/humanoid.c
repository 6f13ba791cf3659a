/* The humanoid's table of bones. */
#include "ragdoll.h"

/* Lengths are shares of the height, and masses of the whole mass. Ranges are in degrees, and
 * torques in N m for 1.75 m and 75 kg. Positive swing_z moves a bone's tip towards its Y. */
typedef struct {
    int32_t parent;
    uint32_t shape;
    vec center, half_extents;
    double mass;
    double twist[2], swing_y[2], swing_z[2];
    double torque;
} proportions;

/* The trunk and the right side. The trunk's Y and the legs' Y face forward, and the foot's up. */
static const proportions table[SN_LEFT_UPPER_ARM] = {
    /* clang-format off */
    {-1,                 SN_CAPSULE, {0.010, 0, 0}, {0.060, 0.060, 0.100}, 0.1420, {0, 0},    {0, 0},     {0, 0},     0},
    {SN_PELVIS,          SN_CAPSULE, {0.048, 0, 0}, {0.055, 0.055, 0.085}, 0.1390, {-15, 15}, {-20, 20},  {-20, 45},  250},
    {SN_BELLY,           SN_CAPSULE, {0.080, 0, 0}, {0.068, 0.068, 0.092}, 0.2160, {-35, 35}, {-20, 20},  {-15, 35},  200},
    {SN_CHEST,           SN_CAPSULE, {0.088, 0, 0}, {0.072, 0.052, 0.052}, 0.0810, {-70, 70}, {-40, 40},  {-60, 50},  35},
    {SN_CHEST,           SN_CAPSULE, {0.093, 0, 0}, {0.105, 0.025, 0.025}, 0.0280, {-80, 80}, {-90, 100}, {-85, 155}, 80},
    {SN_RIGHT_UPPER_ARM, SN_CAPSULE, {0.073, 0, 0}, {0.083, 0.021, 0.021}, 0.0160, {0, 0},    {0, 0},     {0, 145},   60},
    {SN_RIGHT_FOREARM,   SN_CAPSULE, {0.050, 0, 0}, {0.050, 0.020, 0.020}, 0.0060, {-80, 80}, {-70, 70},  {-30, 25},  15},
    {SN_PELVIS,          SN_CAPSULE, {0.122, 0, 0}, {0.140, 0.040, 0.040}, 0.1000, {-40, 40}, {-45, 25},  {-25, 120}, 220},
    {SN_RIGHT_THIGH,     SN_CAPSULE, {0.118, 0, 0}, {0.133, 0.029, 0.029}, 0.0465, {0, 0},    {0, 0},     {-140, 0},  220},
    {SN_RIGHT_SHIN,      SN_BOX, {0.040, -0.022, 0}, {0.076, 0.017, 0.027}, 0.0145, {-25, 25}, {-15, 15}, {-50, 25},  140},
    /* clang-format on */
};

/* A frame whose X is `x` and whose Y is `y` made square to it. */
static sn_pose frame_at(vec p, vec x, vec y) {
    sn_quat q = aimed(no_turn(), x);
    vec local = turned(turn_back(q), y);
    vec half =
        unit_or(plus(unit_or((vec){0, local.y, local.z}, local), (vec){0, 1, 0}), (vec){0, 0, 1});
    return (sn_pose){p, unit_turn(sn_quat_mul(q, (sn_quat){(float)half.z, 0, 0, (float)half.y}))};
}

static void place_bones(sn_pose frames[SN_LEFT_UPPER_ARM]) {
    const vec up = {0, 1, 0}, down = {0, -1, 0}, forward = {0, 0, -1};
    frames[SN_PELVIS] = frame_at((vec){0, 0.530, 0}, up, forward);
    frames[SN_BELLY] = frame_at((vec){0, 0.590, 0}, up, forward);
    frames[SN_CHEST] = frame_at((vec){0, 0.690, 0}, up, forward);
    frames[SN_HEAD] = frame_at((vec){0, 0.840, 0}, up, forward);
    frames[SN_RIGHT_THIGH] = frame_at((vec){0.052, 0.530, 0}, down, forward);
    frames[SN_RIGHT_SHIN] = frame_at((vec){0.052, 0.285, 0}, down, forward);
    frames[SN_RIGHT_FOOT] = frame_at((vec){0.052, 0.039, 0}, forward, up);

    /* 49 degrees out from forward and 46 down: the direction that leaves the most room, 6.6
     * degrees, between the shoulder's ellipse and the poses that it must and must not reach. */
    const vec arm = {0.5242653271673446, -0.7193398003386511, -0.4557368960034579};
    const vec shoulder = {0.129, 0.815, 0};
    /* The elbow bends forward when the arm has swung, without twist, to hang. */
    sn_quat lowered = frame_at(shoulder, down, forward).q;
    vec bend = turned(aimed(lowered, arm), up);
    frames[SN_RIGHT_UPPER_ARM] = frame_at(shoulder, arm, up);
    frames[SN_RIGHT_FOREARM] = frame_at(along(shoulder, arm, 0.186), arm, bend);
    frames[SN_RIGHT_HAND] = frame_at(along(shoulder, arm, 0.332), arm, bend);
}

static sn_range radians(const double degrees[2]) {
    const double degree = 0.017453292519943295;
    return (sn_range){(float)(degrees[0] * degree), (float)(degrees[1] * degree)};
}

/* Reflects a bone in the plane x = 0. Its X and Y are reflected and its Z reversed, so swing_z
 * keeps its sense and the other two angles lose theirs. */
static sn_bone mirrored(sn_bone bone) {
    sn_quat q = bone.frame.q;
    if (bone.parent >= SN_RIGHT_UPPER_ARM) bone.parent += SN_LEFT_UPPER_ARM - SN_RIGHT_UPPER_ARM;
    bone.frame.p.x = -bone.frame.p.x;
    bone.frame.q = (sn_quat){q.z, q.w, q.x, q.y};
    bone.twist = (sn_range){0 - bone.twist.upper, 0 - bone.twist.lower};
    bone.swing_y = (sn_range){0 - bone.swing_y.upper, 0 - bone.swing_y.lower};
    return bone;
}

static void fill_bones(double height, double mass, sn_bone *bones) {
    sn_pose frames[SN_LEFT_UPPER_ARM];
    place_bones(frames);
    for (int i = 0; i < SN_LEFT_UPPER_ARM; i++) {
        const proportions *row = &table[i];
        /* Torques grow with weight times leverage, so that every size moves alike. */
        bones[i] = (sn_bone){.parent = row->parent,
                             .shape = row->shape,
                             .frame = {narrow(times(frames[i].p, height)), frames[i].q},
                             .center = narrow(times(row->center, height)),
                             .half_extents = narrow(times(row->half_extents, height)),
                             .mass = (float)(row->mass * mass),
                             .twist = radians(row->twist),
                             .swing_y = radians(row->swing_y),
                             .swing_z = radians(row->swing_z),
                             .torque = (float)(row->torque * mass / 75 * height / 1.75)};
    }
    bones[SN_RIGHT_UPPER_ARM].socket_travel = (float)(0.04 * height);
    /* Eight times the weight: a limp body that hangs by one arm jolts it with over four. */
    bones[SN_RIGHT_UPPER_ARM].socket_force = (float)(80 * mass);
    for (int i = SN_LEFT_UPPER_ARM; i < SN_HUMANOID_BONES; i++)
        bones[i] = mirrored(bones[i - (SN_LEFT_UPPER_ARM - SN_RIGHT_UPPER_ARM)]);
}

bool sn_humanoid_fill(sn_kit_call *call, float height, float mass, sn_bone *bones) {
    if (!sn_kit_check_range(call, "height", height, 0.05f, 1000) ||
        !sn_kit_check_range(call, "mass", mass, 1e-3f, 1e9))
        return false;
    fill_bones(height, mass, bones);
    return true;
}

sn_status sn_humanoid_bones(float height, float mass, sn_bone bones[SN_HUMANOID_BONES]) {
    sn_kit_call call;
    sn_kit_begin_alone(&call);
    if (kit_check_pointer(&call, "bones", bones)) sn_humanoid_fill(&call, height, mass, bones);
    return sn_kit_end(&call);
}
