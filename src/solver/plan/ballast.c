#include "solver/plan/ballast.h"

#include "model/drives.h"
#include "model/joints.h"
#include "model/pairs.h"
#include "solver/plan/plan.h"

static bool has_stiffness(const sn_model *model, const sn_joint_data *joint, uint32_t which) {
    return sn_joint_drive(model, joint, which)->spring_mode == SN_SPRING_STIFFNESS;
}

bool sn_is_tether(const sn_model *model, const sn_joint_data *joint) {
    return (has_stiffness(model, joint, SN_LINEAR) || has_stiffness(model, joint, SN_ANGULAR)) &&
           !(sn_is_moved_by_forces(model, joint->bodies[0]) &&
             sn_is_moved_by_forces(model, joint->bodies[1]));
}

/* A damper with a cap may give way, and so does not count. */
static float least_damping(const sn_model *model, const sn_joint_data *joint, uint32_t which) {
    if (!has_stiffness(model, joint, which)) return 0;
    const sn_drive_data *drive = &model->drives.data[joint->drives[which]];
    float least = sn_driven_axes(drive, SN_SPRING) == 7 ? SN_MAX_FORCE : 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        sn_drive_axis spring = sn_drive_on_axis(drive, axis);
        least = sn_min(spring.spring_cap == INFINITY ? spring.damping : 0, least);
    }
    return least;
}

static bool is_touching(const sn_model *model, uint32_t body) {
    SN_EACH_PAIR_END (end, model, body) {
        if (model->pairs.data[end / 2].flags & SN_PAIR_TOUCHING) return true;
    }
    return false;
}

sn_ballast sn_ballast_of(const sn_model *model, uint32_t body) {
    sn_ballast sum = {0, 0};
    bool jointed = false;
    SN_EACH_END (end, model, body) {
        const sn_joint_data *joint = &model->joints.data[end / 2];
        if (joint->flags & SN_JOINT_OFF) continue;
        if (!sn_is_tether(model, joint)) {
            jointed = true;
            continue;
        }
        sum.linear += least_damping(model, joint, SN_LINEAR);
        sum.angular += least_damping(model, joint, SN_ANGULAR);
    }
    return jointed || is_touching(model, body) ? sum : (sn_ballast){0, 0};
}
