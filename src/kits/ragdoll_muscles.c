/* Moving a ragdoll: its muscles and its sockets. */
#include "ragdoll.h"

/* rad/s. A target that moves faster has jumped, and the servo alone takes the bone to it. */
#define JUMP_SPEED 50

static bool is_limp(const sn_ragdoll_head *head, const sn_ragdoll_bone *bone) {
    return !(bone->strength > head->joint_friction);
}

static float muscle_cap(const sn_ragdoll_head *head, const sn_ragdoll_bone *bone) {
    return (float)(bone->torque * larger(bone->strength, head->joint_friction));
}

/* A limp muscle is a weak motor that aims to stand still, which is dry friction. */
void sn_ragdoll_tune(const sn_ragdoll_head *head, const sn_ragdoll_bone *bone, sn_drive *muscle) {
    bool limp = is_limp(head, bone);
    muscle->motor_cap = muscle_cap(head, bone);
    muscle->servo_gain = limp ? 0 : (float)head->servo_gain;
    muscle->target = narrow(bone->target);
    muscle->velocity = (sn_vec3){0, 0, 0};
}

/* A drive that is all defaults has no storage, so setting a muscle may allocate. */
bool sn_ragdoll_reserve_muscles(sn_kit_call *call, const sn_ragdoll_view *ragdoll) {
    return kit_reserve(call, (sn_room){.drives = ragdoll->record.count - 1});
}

static bool check_count(sn_kit_call *call, const sn_ragdoll_view *ragdoll, const char *field,
                        const void *items, size_t count) {
    return kit_check_pointer(call, field, items) &&
           (count == ragdoll->record.count ||
            sn_kit_fail(call, SN_INVALID_ARGUMENT, "count is %lu; the ragdoll has %lu bones",
                        (unsigned long)count, (unsigned long)ragdoll->record.count));
}

bool sn_ragdoll_check_rotations(sn_kit_call *call, const sn_ragdoll_view *ragdoll,
                                const sn_quat *rotations, size_t count) {
    if (!check_count(call, ragdoll, "rotations", rotations, count)) return false;
    call->item = "rotations";
    for (call->index = 1; call->index < count; call->index++)
        if (!sn_kit_check_rotation(call, "it", rotations[call->index])) return false;
    call->item = NULL;
    return true;
}

static bool set_strength(sn_kit_call *call, const sn_ragdoll_view *ragdoll, uint32_t index,
                         float strength) {
    sn_ragdoll_bone bone = sn_ragdoll_bone_at(ragdoll, index);
    bool was_limp = is_limp(&ragdoll->head, &bone);
    bone.strength = strength;
    sn_status status = SN_OK;
    sn_joint_def def;
    if (was_limp == is_limp(&ragdoll->head, &bone)) {
        float cap = muscle_cap(&ragdoll->head, &bone);
        if (sn_joint_exists(call->world, bone.joint))
            status = sn_joint_set_motor_caps(call->changing, SN_ANGULAR, &bone.joint, 1, &cap);
    } else if (sn_kit_joint_def(call->world, bone.joint, &def)) {
        sn_ragdoll_tune(&ragdoll->head, &bone, &def.angular);
        status = sn_joint_set(call->changing, bone.joint, &def);
    }
    if (status == SN_OK) sn_kit_write_item(call, &ragdoll->record, index, &bone);
    return sn_kit_did(call, status);
}

void sn_ragdoll_relax(sn_kit_call *call, const sn_ragdoll_view *ragdoll,
                      const sn_ragdoll_limbs *limbs) {
    for (uint32_t i = 1; i < ragdoll->record.count; i++)
        if (!limbs->attached[i] && sn_ragdoll_bone_at(ragdoll, i).strength != 0)
            set_strength(call, ragdoll, i, 0);
}

/* Aims a muscle to go from its last target to `rotation` in dt. The servo's own target stands still
 * during a step, so it is put where the bone should be on average at the substeps' starts: `lead`
 * of the way. A drive on all three axes takes a spin, and any other the rates of its angles. */
static void aim_muscle(sn_ragdoll_bone *bone, sn_quat rotation, double dt, double lead,
                       sn_vec3 *target, sn_vec3 *velocity) {
    vec last = bone->target;
    bone->target = widen(sn_quat_to_angles(rotation));
    *target = narrow(bone->target);
    *velocity = (sn_vec3){0, 0, 0};
    if (dt == 0) return;
    vec change = minus(bone->target, last);
    if (norm(change) == 0) return;
    sn_quat from = sn_quat_from_angles(narrow(last));
    if (bone->turns_freely) change = turn_between(from, rotation);
    if (norm(change) > JUMP_SPEED * dt) return;
    *velocity = narrow(times(change, 1 / dt));
    *target = bone->turns_freely ? sn_quat_to_angles(turn_by(from, times(change, lead)))
                                 : narrow(along(last, change, lead));
}

void sn_ragdoll_aim(sn_kit_call *call, const sn_ragdoll_view *ragdoll,
                    const sn_ragdoll_limbs *limbs, const sn_quat *rotations, double dt) {
    sn_ragdoll_relax(call, ragdoll, limbs);
    sn_world_def settings;
    sn_world_get(call->world, &settings, sizeof settings);
    double lead = 0.5 - 0.5 / settings.substeps;
    sn_joint joints[SN_RAGDOLL_MAX_BONES];
    sn_vec3 targets[SN_RAGDOLL_MAX_BONES], velocities[SN_RAGDOLL_MAX_BONES];
    size_t count = 0;
    for (uint32_t i = 1; i < ragdoll->record.count; i++) {
        sn_ragdoll_bone bone = sn_ragdoll_bone_at(ragdoll, i);
        aim_muscle(&bone, rotations ? unit_turn(rotations[i]) : no_turn(), dt, lead,
                   &targets[count], &velocities[count]);
        sn_kit_write_item(call, &ragdoll->record, i, &bone);
        /* A limp ragdoll is left to sleep while its animation plays on. */
        if (!is_limp(&ragdoll->head, &bone) && sn_joint_exists(call->world, bone.joint))
            joints[count++] = bone.joint;
    }
    if (count > 0 &&
        sn_kit_did(call, sn_joint_set_targets(call->changing, SN_ANGULAR, joints, count, targets)))
        sn_kit_did(call,
                   sn_joint_set_velocities(call->changing, SN_ANGULAR, joints, count, velocities));
}

sn_status sn_ragdoll_set_targets(sn_world *world, sn_ragdoll ragdoll, const sn_quat *rotations,
                                 size_t count, float dt) {
    sn_kit_call call;
    sn_ragdoll_view view;
    if (KIT_CHANGING(&call, world) && sn_ragdoll_open(&call, ragdoll, &view) &&
        sn_ragdoll_check_rotations(&call, &view, rotations, count) &&
        sn_kit_check_range(&call, "dt", dt, 0, SN_MAX_STEP) &&
        sn_ragdoll_reserve_muscles(&call, &view)) {
        sn_ragdoll_limbs limbs = sn_ragdoll_find_limbs(world, &view);
        sn_ragdoll_aim(&call, &view, &limbs, rotations, dt);
    }
    return sn_kit_end(&call);
}

/* With `stride` 0 every bone gets the first strength. */
static void set_strengths(sn_kit_call *call, const sn_ragdoll_view *ragdoll, const float *strengths,
                          size_t stride) {
    if (!sn_ragdoll_reserve_muscles(call, ragdoll)) return;
    sn_ragdoll_limbs limbs = sn_ragdoll_find_limbs(call->world, ragdoll);
    for (uint32_t i = 1; i < ragdoll->record.count; i++)
        if (!set_strength(call, ragdoll, i, limbs.attached[i] ? strengths[i * stride] : 0)) break;
}

sn_status sn_ragdoll_set_strength(sn_world *world, sn_ragdoll ragdoll, float strength) {
    sn_kit_call call;
    sn_ragdoll_view view;
    if (KIT_CHANGING(&call, world) && sn_ragdoll_open(&call, ragdoll, &view) &&
        sn_kit_check_range(&call, "strength", strength, 0, RAGDOLL_MAX_STRENGTH))
        set_strengths(&call, &view, &strength, 0);
    return sn_kit_end(&call);
}

static bool check_strengths(sn_kit_call *call, const float *strengths, size_t count) {
    call->item = "strengths";
    for (call->index = 1; call->index < count; call->index++)
        if (!sn_kit_check_range(call, "it", strengths[call->index], 0, RAGDOLL_MAX_STRENGTH))
            return false;
    call->item = NULL;
    return true;
}

sn_status sn_ragdoll_set_strengths(sn_world *world, sn_ragdoll ragdoll, const float *strengths,
                                   size_t count) {
    sn_kit_call call;
    sn_ragdoll_view view;
    if (KIT_CHANGING(&call, world) && sn_ragdoll_open(&call, ragdoll, &view) &&
        check_count(&call, &view, "strengths", strengths, count) &&
        check_strengths(&call, strengths, count))
        set_strengths(&call, &view, strengths, 1);
    return sn_kit_end(&call);
}

static void set_socket(sn_kit_call *call, const sn_ragdoll_view *ragdoll, uint32_t index,
                       vec offset) {
    sn_ragdoll_bone bone = {0};
    sn_joint_def def;
    if (index > 0 && index < ragdoll->record.count) {
        bone = sn_ragdoll_bone_at(ragdoll, index);
        if (!sn_kit_joint_def(call->world, bone.joint, &def)) return;
    }
    if (!bone.joint.id || is_locked(def.x)) {
        sn_kit_fail(call, SN_INVALID_ARGUMENT, "bone is %lu; it must be one that has a socket",
                    (unsigned long)index);
        return;
    }
    if (!sn_ragdoll_find_limbs(call->world, ragdoll).attached[index]) return;
    vec local = turned(turn_back(load_pose(bone.frame).q), offset);
    sn_vec3 target = narrow((vec){bounded(local.x, def.x.lower, def.x.upper),
                                  bounded(local.y, def.y.lower, def.y.upper),
                                  bounded(local.z, def.z.lower, def.z.upper)});
    sn_kit_did(call, sn_joint_set_targets(call->changing, SN_LINEAR, &bone.joint, 1, &target));
}

sn_status sn_ragdoll_set_socket(sn_world *world, sn_ragdoll ragdoll, uint32_t bone,
                                sn_vec3 offset) {
    sn_kit_call call;
    sn_ragdoll_view view;
    if (KIT_CHANGING(&call, world) && sn_ragdoll_open(&call, ragdoll, &view) &&
        sn_kit_check_point(&call, "offset", widen(offset), 1e4))
        set_socket(&call, &view, bone, widen(offset));
    return sn_kit_end(&call);
}

sn_quat sn_bone_aim(const sn_bone *bone, sn_vec3 direction) {
    sn_kit_call call;
    sn_quat rotation = no_turn();
    sn_kit_begin_alone(&call);
    if (bone && sn_kit_check_rotation(&call, "frame", bone->frame.q))
        rotation = aimed(rotation, turned(turn_back(unit_turn(bone->frame.q)), widen(direction)));
    sn_kit_end(&call);
    return rotation;
}
