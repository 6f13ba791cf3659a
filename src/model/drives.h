/* A joint's drives. Only one that differs from the default takes memory. */
#pragma once

#include "model/model.h"

extern const sn_drive sn_default_drive;

static inline const sn_drive *sn_joint_drive(const sn_model *model, const sn_joint_data *joint,
                                             uint32_t which) {
    uint32_t slot = joint->drives[which];
    return slot == SN_NONE ? &sn_default_drive : &model->drives.data[slot].def;
}

/* Makes sure that `count` more drives can leave the default. */
bool sn_drives_reserve(sn_model *model, size_t count);

/* These wake the joint if they change anything. */
void sn_drive_set(sn_model *model, uint32_t joint, uint32_t which, const sn_drive *def);
void sn_drive_set_curve(sn_model *model, uint32_t joint, uint32_t which,
                        const sn_curve_point *points, uint32_t count);

/* Forgets what a motor or a spring (SN_MOTOR, SN_SPRING) has been carrying. */
void sn_drive_unload(sn_drive_data *drive, uint32_t part);
