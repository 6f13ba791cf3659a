#include "islands/driven.h"

#include "model/drives.h"
#include "solver/readout.h"

/* In m/s or rad/s: a servo or spring that moves its joint faster than this has not arrived. */
#define CREEP_RATE 1e-3f

/* In 1/s. On the wide path a loaded servo gives, and its joint has a rate even at rest. One with
 * this gain arrives sooner than its bodies fall asleep, so there it counts only near its top speed.
 */
#define BRISK_GAIN 10

static float fastest_axis(sn_vec3 rates, uint32_t axes) {
    float fastest = 0;
    for (int axis = 0; axis < 3; axis++)
        if (axes >> axis & 1) fastest = sn_max(fastest, fabsf(v3_at(rates, axis)));
    return fastest;
}

static bool is_commanded(const sn_drive *drive) {
    return drive->motor_cap > 0 && fastest_axis(drive->velocity, drive->motor_axes) > 0;
}

static bool is_servo(const sn_drive *drive) {
    return drive->motor_cap > 0 && drive->servo_gain > 0;
}

/* Whether the motor is at its cap on every unlocked axis that it is told to run on. */
static bool is_capped(const sn_joint_data *joint, const sn_drive *drive, uint32_t which,
                      const sn_joint_state *state) {
    for (uint32_t axis = 0; axis < 3 && which != SN_RADIAL; axis++) {
        uint32_t coordinate = (which == SN_LINEAR ? SN_X : SN_TWIST) + axis;
        if (fastest_axis(drive->velocity, drive->motor_axes & 1u << axis) > 0 &&
            !sn_range_is_locked(joint->ranges[coordinate]) &&
            !(state->motor_axes_capped >> coordinate & 1))
            return false;
    }
    return state->motors_capped >> which & 1;
}

/* Whether a drive is moving its joint, however far below the sleep speed. A motor that is told to
 * run counts unless it has stalled: at its cap, and against a limit or at a dead stop. */
static bool is_at_work(const sn_joint_data *joint, const sn_drive *drive, uint32_t which,
                       const sn_joint_state *state) {
    sn_vec3 rates = which == SN_LINEAR    ? state->velocity
                    : which == SN_ANGULAR ? state->angle_rates
                                          : v3(state->distance_rate, 0, 0);
    float rate = fastest_axis(rates, drive->motor_axes);
    if (is_commanded(drive))
        return !is_capped(joint, drive, which, state) ||
               rate > (state->limits ? CREEP_RATE : 1e-5f);
    /* A gentle servo is still far from its target at the usual rate. */
    float creep = CREEP_RATE * sn_min(drive->servo_gain, 1);
    if (joint->path == SN_SOLVER_WIDE && drive->servo_gain >= BRISK_GAIN) creep = INFINITY;
    if (is_servo(drive) && rate > sn_min(creep, 0.5f * drive->servo_speed)) return true;
    return drive->spring_cap > 0 && fastest_axis(rates, drive->spring_axes) > CREEP_RATE;
}

static bool has_drive_at_work(const sn_model *model, const sn_joint_data *joint) {
    if (joint->flags & SN_JOINT_OFF) return false;
    sn_joint_state state;
    bool is_read = false;
    for (uint32_t which = 0; which < 3; which++) {
        if (joint->drives[which] == SN_NONE) continue;
        sn_drive room;
        const sn_drive *drive = sn_drive_envelope(&model->drives.data[joint->drives[which]], &room);
        if (!is_commanded(drive) && !is_servo(drive) && !(drive->spring_cap > 0)) continue;
        if (!is_read) sn_joint_read(model, joint, &state);
        is_read = true;
        if (is_at_work(joint, drive, which, &state)) return true;
    }
    return false;
}

bool sn_has_drive_at_work(const sn_model *model, uint32_t body) {
    SN_EACH_END (end, model, body) {
        if (has_drive_at_work(model, &model->joints.data[end / 2])) return true;
    }
    return false;
}
