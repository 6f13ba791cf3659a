#include "solver/plan/choice.h"

/* Below this many joints direct costs next to nothing; above the other, wide stretches. */
enum { FEWEST_SUPPLE_JOINTS = 9, MOST_SUPPLE_JOINTS = 40 };

#define MOST_SUPPLE_MASS_RATIO 20.0f

/* How far a wide joint may give before it is strained. */
#define LINEAR_GIVE 0.015f /* m */
#define ANGULAR_GIVE 0.25f /* rad */
#define TIME_TO_STRAIN 0.25f
#define TIME_TO_RECOVER 1.0f

uint32_t sn_forced_path(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    uint32_t path = model->settings.solver;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        uint32_t own = model->joints.data[plan->joints.data[mechanism->joints.first + i]].solver;
        if (own == SN_SOLVER_DIRECT) return own;
        if (own == SN_SOLVER_WIDE) path = own;
    }
    return path;
}

bool sn_is_supple(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    uint32_t count = mechanism->joints.count, limited = 0;
    /* One joint fewer than bodies is a tree that hangs from nothing. */
    if (count < FEWEST_SUPPLE_JOINTS || count > MOST_SUPPLE_JOINTS ||
        count + 1 != mechanism->bodies.count || mechanism->gears.count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = plan->joints.data[mechanism->joints.first + i];
        const sn_joint_data *joint = &model->joints.data[slot];
        sn_joint_kind kind = plan->kinds.data[slot];
        if (sn_kind_is_weld(kind) || sn_kind_is_soft(kind) || sn_joint_may_break(joint))
            return false;
        float a = model->bodies.data[joint->bodies[0]].mass,
              b = model->bodies.data[joint->bodies[1]].mass;
        if (sn_max(a, b) > MOST_SUPPLE_MASS_RATIO * sn_min(a, b)) return false;
        limited += sn_kind_limits_angles(kind);
    }
    return 2 * limited > count;
}

/* A motor that only drags, and too weakly to hold the mechanism up, is mere friction. */
static bool is_driven(const sn_model *model, const sn_joint_data *joint, float mass) {
    const float holding = 2.5f; /* m/s^2: a quarter of a weight on earth */
    for (int drive = 0; drive < 3; drive++) {
        if (joint->drives[drive] == SN_NONE) continue;
        const sn_drive *def = &model->drives.data[joint->drives[drive]].def;
        float lever = drive == SN_ANGULAR ? 0.25f : 1;
        if (def->motor_cap > 0 && (def->servo_gain > 0 || !v3_is_zero(def->velocity) ||
                                   def->motor_cap > mass * holding * lever))
            return true;
    }
    return false;
}

bool sn_is_pressed(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    float mass = 0;
    for (uint32_t i = 0; i < mechanism->bodies.count; i++)
        mass += model->bodies.data[plan->bodies.data[mechanism->bodies.first + i]].mass;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        const sn_joint_data *joint =
            &model->joints.data[plan->joints.data[mechanism->joints.first + i]];
        if (joint->strained || is_driven(model, joint, mass)) return true;
    }
    return false;
}

static float squared(float x) { return x * x; }

/* A wide joint is a spring at a quarter of the tick rate, so it gives by load * mobility / omega^2.
 * That is known from the load on either path. */
sn_yield sn_yield_of(const sn_model *model, const sn_joint_data *joint) {
    float linear = 0, angular = 0;
    for (int side = 0; side < 2; side++) {
        if (!sn_is_moved_by_forces(model, joint->bodies[side])) continue;
        const sn_body_data *body = &model->bodies.data[joint->bodies[side]];
        linear += 1 / body->mass;
        angular += 1 / sn_max(body->inertia.x, sn_max(body->inertia.y, body->inertia.z));
    }
    return (sn_yield){linear / LINEAR_GIVE, angular / ANGULAR_GIVE};
}

bool sn_watch_strain(const sn_plan *plan, sn_model *model, const sn_mechanism *mechanism,
                     const sn_tick *tick) {
    float softness = squared(tick->steady / (float)(0.5 * SN_PI)),
          dt = (float)tick->h * (float)tick->count;
    bool changed = false;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        sn_joint_data *joint = &model->joints.data[plan->joints.data[mechanism->joints.first + i]];
        sn_yield yield = plan->yields.data[mechanism->first_yield + i];
        sn_vec3 stretch = v3_scale(joint->force, yield.linear * softness),
                bend = v3_scale(joint->torque, yield.angular * softness);
        float squared_strain = sn_max(v3_dot(stretch, stretch), v3_dot(bend, bend));
        /* A ragdoll's landing is over before a switch could help, but a net must catch what falls
         * in. */
        float patience = joint->strained ? TIME_TO_RECOVER : mechanism->dense ? dt : TIME_TO_STRAIN;
        bool looks_wrong = joint->strained ? squared_strain < squared(0.25f) : squared_strain > 1;
        joint->strain_time = looks_wrong ? joint->strain_time + dt : 0;
        if (joint->strain_time < patience) continue;
        joint->strained = !joint->strained;
        joint->strain_time = 0;
        changed = true;
    }
    return changed;
}
