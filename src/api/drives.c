/* Changing one part of a drive: targets, velocities, caps and curves. */
#include "model/drives.h"

#include "api/check.h"

/* One field of sn_drive, and new values for it. */
typedef struct {
    const char *name;
    const void *values;
    size_t offset, size;
    float limit; /* on each axis of a vector */
} field;

static bool check_drive_index(sn_call *call, uint32_t drive) {
    return sn_check_choice(call, "drive", drive, SN_RADIAL + 1);
}

static bool check_values(sn_call *call, const field *change, size_t count) {
    if (!sn_check_array(call, change->name, change->values, count)) return false;
    call->item = change->name;
    for (size_t i = 0; i < count; i++) {
        call->index = i;
        bool passed =
            change->size == sizeof(float)
                ? sn_check_between(call, "value", ((const float *)change->values)[i], 0, INFINITY)
                : sn_check_vector(call, "value", ((const sn_vec3 *)change->values)[i],
                                  change->limit);
        if (!passed) return false;
    }
    call->item = NULL;
    return true;
}

static bool reserve(sn_model *model, uint32_t drive, const sn_joint *joints, size_t count) {
    size_t defaults = 0;
    for (size_t i = 0; i < count; i++)
        defaults += model->joints.data[(uint32_t)joints[i].id].drives[drive] == SN_NONE;
    return sn_drives_reserve(model, defaults);
}

SN_INLINE sn_status set_field(const char *function, sn_world *world, uint32_t drive,
                              const sn_joint *joints, size_t count, field change) {
    sn_call call;
    if (sn_begin(&call, function, world, world) && check_drive_index(&call, drive) &&
        sn_check_handles(&call, "joints", &world->model.joints.slots, joints, count) &&
        check_values(&call, &change, count) &&
        sn_check_memory(&call, reserve(&world->model, drive, joints, count))) {
        sn_model *model = &world->model;
        for (size_t i = 0; i < count; i++) {
            uint32_t joint = (uint32_t)joints[i].id;
            sn_drive def = *sn_joint_drive(model, &model->joints.data[joint], drive);
            memcpy((char *)&def + change.offset, (const char *)change.values + i * change.size,
                   change.size);
            sn_drive_set(model, joint, drive, &def);
        }
    }
    return sn_end(&call);
}

sn_status sn_joint_set_targets(sn_world *world, uint32_t drive, const sn_joint *joints,
                               size_t count, const sn_vec3 *targets) {
    return set_field(__func__, world, drive, joints, count,
                     (field){"targets", targets, offsetof(sn_drive, target), sizeof *targets,
                             (float)SN_MAX_DISTANCE});
}

sn_status sn_joint_set_velocities(sn_world *world, uint32_t drive, const sn_joint *joints,
                                  size_t count, const sn_vec3 *velocities) {
    return set_field(__func__, world, drive, joints, count,
                     (field){"velocities", velocities, offsetof(sn_drive, velocity),
                             sizeof *velocities, SN_MAX_SPEED});
}

sn_status sn_joint_set_motor_caps(sn_world *world, uint32_t drive, const sn_joint *joints,
                                  size_t count, const float *caps) {
    return set_field(__func__, world, drive, joints, count,
                     (field){"caps", caps, offsetof(sn_drive, motor_cap), sizeof *caps, 0});
}

sn_status sn_joint_set_curve(sn_world *world, sn_joint joint, uint32_t drive,
                             const sn_curve_point *points, size_t count) {
    sn_call call;
    uint32_t slot;
    if (SN_CHANGING(&call, world) && sn_find_joint(&call, world, joint, &slot) &&
        check_drive_index(&call, drive) && sn_check_curve(&call, points, count) &&
        sn_check_memory(&call, reserve(&world->model, drive, &joint, count > 0)))
        sn_drive_set_curve(&world->model, slot, drive, points, (uint32_t)count);
    return sn_end(&call);
}

size_t sn_joint_curve(const sn_world *world, sn_joint joint, uint32_t drive, sn_curve_point *out,
                      size_t capacity) {
    sn_call call;
    uint32_t slot;
    size_t count = 0;
    if (SN_READING(&call, world) && sn_find_joint(&call, world, joint, &slot) &&
        check_drive_index(&call, drive) && sn_check_array(&call, "out", out, capacity) &&
        world->model.joints.data[slot].drives[drive] != SN_NONE) {
        const sn_drive_data *data =
            &world->model.drives.data[world->model.joints.data[slot].drives[drive]];
        count = data->curve_count;
        for (size_t i = 0; i < count && i < capacity; i++) out[i] = data->curve[i];
    }
    sn_end(&call);
    return count;
}
