/* Starts jolts at motors and springs, from how far each would move its joint off its present
 * course. */
#include "model/drives.h"
#include "blows/blows.h"
#include "math/angles.h"
#include "model/joints.h"

/* Of those that sn_turn_between gives. */
#define LONGEST_TURN_VECTOR 2.0f

static sn_vec3 on_axes(sn_vec3 v, uint32_t axes) {
    return v3(axes & 1 ? v.x : 0, axes & 2 ? v.y : 0, axes & 4 ? v.z : 0);
}

static sn_vec3 no_longer_than(sn_vec3 v, float most) {
    float length = v3_length(v);
    return length > most ? v3_scale(v, most / length) : v;
}

/* One drive of a joint, along the drive's own axes. */
typedef struct {
    const sn_drive *def;
    sn_vec3 error, rates; /* the error is from the joint to the target */
    float mobility;       /* of the lighter body */
} drive_reading;

static sn_vec3 motor_travel(const drive_reading *d, float dt) {
    const sn_drive *def = d->def;
    sn_vec3 error = on_axes(d->error, def->motor_axes);
    sn_vec3 servo =
        no_longer_than(v3_scale(error, sn_min(def->servo_gain, 1 / dt)), def->servo_speed);
    sn_vec3 change = on_axes(v3_sub(v3_add(def->velocity, servo), d->rates), def->motor_axes);
    return no_longer_than(v3_scale(change, dt), def->motor_cap * d->mobility * dt * dt);
}

/* The mass times the distance that a spring can move in a step. */
static float stretched_push(const sn_drive *def, float stretch, float mobility, float dt) {
    if (!(def->spring_cap > 0 && stretch > 0)) return 0;
    float omega = 2 * (float)SN_PI * def->spring.hertz;
    float stiffness = def->spring_mode == SN_SPRING_STIFFNESS ? def->stiffness
                      : omega > 0                             ? omega * omega / mobility
                                                              : INFINITY;
    return 0.5f * sn_min(stiffness * stretch, def->spring_cap) * dt * dt;
}

static float spring_push(const drive_reading *d, float dt) {
    return stretched_push(d->def, v3_length(on_axes(d->error, d->def->spring_axes)), d->mobility,
                          dt);
}

static sn_vec3 spring_travel(const drive_reading *d, float dt) {
    return no_longer_than(on_axes(d->error, d->def->spring_axes), spring_push(d, dt) * d->mobility);
}

static sn_vec3 travel_of(const drive_reading *d, float dt) {
    sn_vec3 travel = d->def->motor_cap > 0 ? motor_travel(d, dt) : v3_zero();
    return d->def->spring_cap > 0 ? v3_add(travel, spring_travel(d, dt)) : travel;
}

static float within(float travel, float value, sn_range range) {
    return sn_clamp(travel, sn_min(range.lower - value, 0), sn_max(range.upper - value, 0));
}

/* A joint's side. */
typedef struct {
    uint32_t slot;
    sn_point anchor;
    sn_quat axes;
    sn_vec3 arm;            /* from the anchor to the centre of mass */
    sn_vec3 velocity, spin; /* at the anchor */
    float mobilities[2];    /* at the anchor and about it, roughly; zero if forces do not move it */
} joint_side;

static float mobility_about(const sn_body_data *body, float squared_arm) {
    sn_vec3 m = body->inertia;
    return 1 / (sn_min(m.x, sn_min(m.y, m.z)) + body->mass * squared_arm);
}

static joint_side side_of(const sn_model *model, const sn_joint_data *joint, int side) {
    sn_frame frame = joint->frames[side];
    joint_side s = {.slot = joint->bodies[side],
                    .anchor = point_add((sn_point){0, 0, 0}, frame.p),
                    .axes = frame.q};
    if (s.slot == SN_NONE) return s;
    const sn_body_data *body = &model->bodies.data[s.slot];
    sn_pose pose = pose_mul(body->pose, frame);
    s.anchor = pose.p;
    s.axes = pose.q;
    s.arm = point_sub(body->center, pose.p);
    s.spin = body->spin;
    s.velocity = v3_sub(body->velocity, v3_cross(s.spin, s.arm));
    if (!sn_body_is_dynamic(body)) return s;
    s.mobilities[SN_LINEAR] = 1 / body->mass;
    s.mobilities[SN_ANGULAR] = mobility_about(body, v3_dot(s.arm, s.arm));
    return s;
}

/* The three below give B's travel in world axes. */
static sn_vec3 linear_travel(const sn_joint_data *joint, const joint_side sides[2],
                             drive_reading *d, float dt) {
    sn_vec3 at = quat_unrotate(sides[0].axes, point_sub(sides[1].anchor, sides[0].anchor));
    d->error = v3_sub(d->def->target, at);
    d->rates = quat_unrotate(sides[0].axes, v3_sub(sides[1].velocity, sides[0].velocity));
    sn_vec3 travel = travel_of(d, dt);
    const sn_range *ranges = joint->ranges;
    return quat_rotate(sides[0].axes, v3(within(travel.x, at.x, ranges[SN_X]),
                                         within(travel.y, at.y, ranges[SN_Y]),
                                         within(travel.z, at.z, ranges[SN_Z])));
}

static sn_vec3 radial_travel(const sn_joint_data *joint, const joint_side sides[2],
                             drive_reading *d, float dt) {
    sn_vec3 apart = point_sub(sides[1].anchor, sides[0].anchor),
            line = v3_unit_or(apart, v3_zero());
    float distance = v3_length(apart);
    d->error = v3(d->def->target.x - distance, 0, 0);
    d->rates = v3(v3_dot(line, v3_sub(sides[1].velocity, sides[0].velocity)), 0, 0);
    return v3_scale(line, within(travel_of(d, dt).x, distance, joint->ranges[SN_LENGTH]));
}

/* The angles are taken as small, but for the twist of a hinge. */
static sn_vec3 angular_travel(const sn_joint_data *joint, const joint_side sides[2],
                              drive_reading *d, float dt) {
    const sn_range *ranges = joint->ranges;
    bool swings[2] = {!sn_range_is_locked(ranges[SN_SWING_Y]),
                      !sn_range_is_locked(ranges[SN_SWING_Z])};
    sn_vec3 target = d->def->target;
    d->error = v3(target.x - (float)joint->twist, 0, 0);
    if ((swings[0] || swings[1]) && sn_seeks_target(d->def))
        d->error = sn_turn_between(quat_mul(quat_inverse(sides[0].axes), sides[1].axes),
                                   sn_joint_rotation(joint->swing_mode, target));
    d->rates = quat_unrotate(sides[0].axes, v3_sub(sides[1].spin, sides[0].spin));
    sn_vec3 travel =
        on_axes(travel_of(d, dt), 1u | (uint32_t)swings[0] << 1 | (uint32_t)swings[1] << 2);
    travel.x = within(travel.x, (float)joint->twist, ranges[SN_TWIST]);
    return quat_rotate(sides[0].axes, travel);
}

/* A wheel or roller that is spun about its own axis goes nowhere new, unless another joint takes
 * something along with it. Returns the part of a turn that matters. */
static sn_vec3 without_idle_spin(const sn_model *model, uint32_t slot, sn_vec3 turn) {
    const sn_body_data *body = &model->bodies.data[slot];
    uint32_t parts = 0;
    sn_vec3 axis = v3_zero();
    SN_EACH_SHAPE (s, model, slot) {
        const sn_shape_data *shape = &model->shapes.data[s];
        if (parts++ || (shape->type != SN_CYLINDER && shape->type != SN_CAPSULE)) return turn;
        axis = quat_rotate(shape->frame.q, v3(0, 1, 0));
        sn_vec3 aside = v3_cross(axis, v3_sub(shape->frame.p, body->principal.p));
        if (v3_length(aside) > 0.1f * sn_margin_for(body->reach)) return turn;
    }
    uint32_t joints = 0;
    SN_EACH_END (end, model, slot) {
        if (joints++) return turn;
    }
    axis = quat_rotate(body->pose.q, axis);
    return v3_add_scaled(turn, axis, -v3_dot(turn, axis));
}

/* Either side may be held by other joints, so each is given the whole travel, as far as the caps
 * allow. `travel` is B's, in world axes. */
static void jolt_sides(sn_blows *blows, const joint_side sides[2], bool turns, sn_vec3 travel,
                       float push) {
    float size = v3_length(travel);
    for (int side = 0; side < 2 && size > 0; side++) {
        const joint_side *s = &sides[side];
        if (!(s->mobilities[turns] > 0)) continue;
        /* How many times this body the drive could move that far. */
        float strength = push * s->mobilities[turns] / size;
        sn_vec3 own = v3_scale(travel, (side ? 1.f : -1.f) * sn_min(strength, 1));
        sn_deflection by = {own, v3_zero()};
        if (turns)
            by = (sn_deflection){v3_cross(own, s->arm),
                                 without_idle_spin(blows->narrow->model, s->slot, own)};
        sn_add_jolt(blows, (sn_jolt){s->slot, sides[!side].slot, by,
                                     sn_max(strength, 1) / s->mobilities[SN_LINEAR]});
    }
}

/* A joint's coordinate that a drive moves, directly or through gears. */
typedef struct {
    uint32_t joint, gear; /* the gear that it is moved through, or SN_NONE */
    sn_vec3 travel;       /* of B, in world axes */
    bool turns;
    float push;
} geared_motion;

/* How many joints one drive is followed to. */
enum { LONGEST_TRAIN = 16 };

static sn_vec3 axis_of(const joint_side sides[2], uint32_t coordinate) {
    if (coordinate == SN_LENGTH)
        return v3_unit_or(point_sub(sides[1].anchor, sides[0].anchor), v3_zero());
    return quat_rotate(sides[0].axes, on_axes(v3(1, 1, 1), 1u << coordinate % 3));
}

/* Each other term of a gear is given all that it would take to keep the sum. Returns the train's
 * new length. */
static uint32_t extend_train(sn_blows *blows, geared_motion from, uint32_t term,
                             geared_motion *train, uint32_t count) {
    const sn_model *model = blows->narrow->model;
    const sn_gear_data *gear = &model->gears.data[term / 3];
    uint32_t own = term % 3;
    if (term / 3 == from.gear || gear->flags & SN_JOINT_OFF ||
        (gear->coordinates[own] == SN_TWIST) != from.turns)
        return count;
    const sn_joint_data *driving = &model->joints.data[from.joint];
    float moved =
        v3_dot(from.travel,
               axis_of((joint_side[2]){side_of(model, driving, 0), side_of(model, driving, 1)},
                       gear->coordinates[own]));
    for (uint32_t t = 0; t < sn_gear_terms(gear) && count < LONGEST_TRAIN; t++) {
        if (t == own || gear->weights[t] == 0 || gear->weights[own] == 0) continue;
        const sn_joint_data *joint = &model->joints.data[gear->joints[t]];
        const joint_side sides[2] = {side_of(model, joint, 0), side_of(model, joint, 1)};
        float ratio = -gear->weights[own] / gear->weights[t];
        geared_motion to = {gear->joints[t], term / 3,
                            v3_scale(axis_of(sides, gear->coordinates[t]), ratio * moved),
                            gear->coordinates[t] == SN_TWIST, from.push / fabsf(ratio)};
        jolt_sides(blows, sides, to.turns, to.travel, to.push);
        train[count++] = to;
    }
    return count;
}

static void follow_gears(sn_blows *blows, geared_motion first) {
    geared_motion train[LONGEST_TRAIN];
    train[0] = first;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        SN_EACH_TERM (term, blows->narrow->model, train[i].joint) {
            count = extend_train(blows, train[i], term, train, count);
        }
    }
}

static void follow_drive(sn_blows *blows, sn_listed_drive listed, const sn_drive *def,
                         const joint_side sides[2], float dt) {
    const sn_model *model = blows->narrow->model;
    const sn_joint_data *joint = &model->joints.data[listed.joint];
    bool turns = listed.which == SN_ANGULAR;
    drive_reading d = {.def = def,
                       .mobility = sn_max(sides[0].mobilities[turns], sides[1].mobilities[turns])};
    if (!(d.mobility > 0)) return;
    sn_vec3 travel = turns                       ? angular_travel(joint, sides, &d, dt)
                     : listed.which == SN_LINEAR ? linear_travel(joint, sides, &d, dt)
                                                 : radial_travel(joint, sides, &d, dt);

    float push = def->motor_cap * dt * dt + spring_push(&d, dt);
    jolt_sides(blows, sides, turns, travel, push);
    if (joint->first_gear != SN_NONE)
        follow_gears(blows, (geared_motion){listed.joint, SN_NONE, travel, turns, push});
}

/* Whether an angular drive is too weak to jolt either body, wherever it is. That spares the soft
 * springs and the friction of limp ragdolls from being measured. It bounds what follow_drive finds.
 */
static bool is_feeble(const sn_blows *blows, const sn_joint_data *joint, const sn_drive *def,
                      float dt) {
    if (joint->first_gear != SN_NONE) return false;
    float mobilities[2] = {0, 0}, leverage = 0; /* the most travel, in margins, for a unit push */
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side] == SN_NONE) continue;
        const sn_body_data *body = &blows->narrow->model->bodies.data[joint->bodies[side]];
        if (!sn_body_is_dynamic(body)) continue;
        float arm = v3_length(v3_sub(joint->frames[side].p, body->principal.p)),
              reach = blows->narrow->broad->motions.data[joint->bodies[side]].reach;
        mobilities[side] = mobility_about(body, arm * arm);
        leverage = sn_max(mobilities[side] * (arm + reach) / sn_margin_for(reach), leverage);
    }
    float stretch = sn_max(fabsf(def->target.x - (float)joint->twist), LONGEST_TURN_VECTOR);
    float push = def->motor_cap * dt * dt +
                 stretched_push(def, stretch, sn_max(mobilities[0], mobilities[1]), dt);
    return push * leverage < 1;
}

void sn_jolt_driven_bodies(sn_blows *blows, float dt) {
    blows->failed = !sn_list_drives(blows);
    const sn_model *model = blows->narrow->model;
    joint_side sides[2] = {{0}, {0}};
    uint32_t measured = SN_NONE; /* a joint's drives are listed together */
    for (uint32_t i = 0; i < blows->drives.count; i++) {
        sn_listed_drive listed = blows->drives.data[i];
        if (!listed.starts_motion) continue;
        sn_drive room;
        const sn_drive *def = sn_drive_envelope(&model->drives.data[listed.drive], &room);
        if (listed.which == SN_ANGULAR &&
            is_feeble(blows, &model->joints.data[listed.joint], def, dt))
            continue;
        for (int side = 0; side < 2 && listed.joint != measured; side++)
            sides[side] = side_of(model, &model->joints.data[listed.joint], side);
        measured = listed.joint;
        follow_drive(blows, listed, def, sides, dt);
    }
}
