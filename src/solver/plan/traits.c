#include "solver/plan/traits.h"

#include "model/drives.h"
#include "solver/plan/ballast.h"
#include "solver/plan/policy.h"
#include "solver/plan/springs.h"
#include "solver/plan/tick.h"

uint32_t sn_forced_path(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    uint32_t path = model->settings.solver;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        uint32_t own = model->joints.data[plan->joints.data[mechanism->joints.first + i]].solver;
        if (own == SN_SOLVER_DIRECT) return own;
        if (own == SN_SOLVER_WIDE) path = own;
    }
    return path;
}

bool sn_is_still(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->bodies.count; i++) {
        sn_vec3 velocity =
            model->bodies.data[plan->bodies.data[mechanism->bodies.first + i]].velocity;
        if (v3_dot(velocity, velocity) > SN_HIDING_SPEED * SN_HIDING_SPEED) return false;
    }
    return true;
}

sn_inverse_masses sn_inverse_masses_of(const sn_model *model, const sn_joint_data *joint) {
    sn_inverse_masses sum = {0, 0, 0};
    for (int side = 0; side < 2; side++) {
        if (!sn_is_moved_by_forces(model, joint->bodies[side])) continue;
        const sn_body_data *body = &model->bodies.data[joint->bodies[side]];
        float moment = sn_max(body->inertia.x, sn_max(body->inertia.y, body->inertia.z));
        sum.linear += 1 / body->mass;
        sum.angular += 1 / moment;
        sum.levered += sqrtf(moment / body->mass) / moment;
    }
    return sum;
}

static void add_groups(const sn_model *model, const sn_joint_data *joint,
                       const sn_joint_layout *layout, sn_inverse_masses inverse,
                       sn_mechanism *mechanism) {
    for (uint32_t g = 0; g < layout->group_count; g++) {
        sn_group_layout group = layout->groups[g];
        bool bounded = group.type == SN_GROUP_LIMIT || group.type == SN_GROUP_MOTOR;
        mechanism->wide_work += SN_WIDE_GROUP_WORK;
        mechanism->direct_work += bounded ? SN_DIRECT_BOUNDED_WORK : SN_DIRECT_GROUP_WORK;
        if (group.type != SN_GROUP_SPRING) continue;
        mechanism->ringing = sn_max(sn_ringing_of(&model->drives.data[joint->drives[group.drive]],
                                                  sn_group_axis(group),
                                                  group.angular ? inverse.angular : inverse.linear),
                                    mechanism->ringing);
    }
}

static float limited_span(const sn_model *model, const sn_joint_data *joint,
                          const sn_joint_layout *layout) {
    if (!sn_is_moved_by_forces(model, joint->bodies[0]) ||
        !sn_is_moved_by_forces(model, joint->bodies[1]))
        return 0;
    for (uint32_t g = 0; g < layout->group_count; g++) {
        sn_group_layout group = layout->groups[g];
        if (group.type != SN_GROUP_LIMIT || !group.angular || group.soft) continue;
        float span = 0;
        for (int side = 0; side < 2; side++)
            span += v3_length(
                v3_sub(joint->frames[side].p, model->bodies.data[joint->bodies[side]].principal.p));
        return 2 * span;
    }
    return 0;
}

/* A joint that only drives its body, as one that leads a walker does, gives no firm base. */
static bool is_anchor(const sn_model *model, const sn_joint_data *joint, sn_joint_kind kind) {
    return sn_kind_has_lock(kind) && !(sn_is_moved_by_forces(model, joint->bodies[0]) &&
                                       sn_is_moved_by_forces(model, joint->bodies[1]));
}

/* Eliminating a body takes one product for each pair of the later bodies that it is coupled to. */
static float products_of(const sn_plan *plan, const sn_mechanism *mechanism) {
    if (mechanism->pattern == SN_NONE) return INFINITY;
    sn_pattern pattern = sn_pattern_at(&plan->patterns, mechanism->pattern);
    uint64_t products = 0;
    for (uint32_t i = 0; i < pattern.size.bodies; i++) {
        uint64_t later = pattern.column_starts[i + 1] - pattern.column_starts[i];
        products += later * (later + 1) / 2;
    }
    return (float)products;
}

void sn_find_traits(sn_plan *plan, const sn_model *model, sn_mechanism *mechanism) {
    float bodies = (float)mechanism->bodies.count, joints = (float)mechanism->joints.count,
          gears = (float)mechanism->gears.count;
    mechanism->wide_work =
        SN_WIDE_BODY_WORK * bodies + SN_WIDE_JOINT_WORK * joints + SN_WIDE_GEAR_WORK * gears;
    mechanism->direct_work = SN_DIRECT_BODY_WORK * bodies + SN_DIRECT_JOINT_WORK * joints +
                             SN_DIRECT_GEAR_WORK * gears + products_of(plan, mechanism);
    for (uint32_t i = 0; i < mechanism->bodies.count; i++) {
        uint32_t body = plan->bodies.data[mechanism->bodies.first + i];
        mechanism->mass += model->bodies.data[body].mass;
        sn_bits_remove(&plan->tethered, body);
    }
    sn_joint_layout layout;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        const uint32_t *slot = &plan->joints.data[mechanism->joints.first + i];
        const sn_joint_data *joint = &model->joints.data[*slot];
        if (i == 0 || plan->kinds.data[*slot] != plan->kinds.data[slot[-1]])
            sn_joint_lay_out(plan->kinds.data[*slot], &layout);
        sn_inverse_masses inverse = sn_inverse_masses_of(model, joint);
        add_groups(model, joint, &layout, inverse, mechanism);
        mechanism->anchored |= is_anchor(model, joint, plan->kinds.data[*slot]);
        for (int side = 0; side < 2 && layout.soft && sn_is_tether(model, joint); side++)
            if (sn_is_moved_by_forces(model, joint->bodies[side]))
                sn_bits_add(&plan->tethered, joint->bodies[side]);
        float strictness =
            1 / (joint->tolerance > 0 ? joint->tolerance : model->settings.tolerance);
        mechanism->strictness = sn_max(strictness, mechanism->strictness);
        /* A joint that was made soft is meant to give. */
        plan->yields.data[*slot] =
            (sn_yield){joint->softness[SN_LINEAR].hertz > 0 ? 0 : inverse.linear,
                       joint->softness[SN_ANGULAR].hertz > 0 || layout.plain ? 0 : inverse.levered,
                       strictness, limited_span(model, joint, &layout)};
    }
}

/* A servo with a velocity is following a moving target. Any other motor with one is running. */
typedef enum { PASSIVE, HOLDING, FOLLOWING, RUNNING } motor_use;

static motor_use use_of_motors(const sn_model *model, const sn_joint_data *joint, float mass) {
    motor_use use = PASSIVE;
    for (int drive = 0; drive < 3; drive++) {
        if (joint->drives[drive] == SN_NONE) continue;
        sn_drive room;
        const sn_drive *def = sn_drive_envelope(&model->drives.data[joint->drives[drive]], &room);
        if (def->motor_cap == 0) continue;
        if (!v3_is_zero(def->velocity)) {
            if (def->servo_gain == 0) return RUNNING;
            use = FOLLOWING;
        }
        float holding =
            mass * SN_HOLDING_ACCELERATION * (drive == SN_ANGULAR ? SN_HOLDING_LEVER : 1);
        if (use == PASSIVE && (def->servo_gain > 0 || def->motor_cap > holding)) use = HOLDING;
    }
    return use;
}

/* What its motors do together. A few that only hold count for nothing. A few that follow a target
 * drag all the rest about, as a running one does. */
static motor_use use_in(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    uint32_t counts[RUNNING] = {0};
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        uint32_t slot = plan->joints.data[mechanism->joints.first + i];
        if (!sn_kind_has_motor(plan->kinds.data[slot])) continue;
        motor_use use = use_of_motors(model, &model->joints.data[slot], mechanism->mass);
        if (use == RUNNING) return RUNNING;
        counts[use]++;
    }
    float held = (float)(counts[HOLDING] + counts[FOLLOWING]);
    if (held > SN_HELD_SHARE * (float)mechanism->joints.count) return HOLDING;
    return counts[FOLLOWING] ? RUNNING : PASSIVE;
}

static bool hangs_too_heavy(const sn_plan *plan, const sn_model *model,
                            const sn_mechanism *mechanism) {
    if (mechanism->joints.count != mechanism->bodies.count ||
        !sn_pattern_at(&plan->patterns, mechanism->pattern).outside_ends)
        return false;
    float most = 0;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        sn_yield yield = plan->yields.data[plan->joints.data[mechanism->joints.first + i]];
        most = sn_max(yield.linear * yield.strictness, most);
    }
    float usual_tick = SN_USUAL_STEP / (float)model->settings.substeps;
    return most * mechanism->mass * v3_length(model->settings.gravity) *
               sn_wide_compliance(usual_tick) >
           1;
}

void sn_find_exactness(const sn_plan *plan, const sn_model *model, sn_mechanism *mechanism) {
    mechanism->exacting = mechanism->posed = false;
    if (mechanism->pattern == SN_NONE) return;
    motor_use use = mechanism->gears.count ? RUNNING : use_in(plan, model, mechanism);
    /* Only the direct path gives a crooked loop the play that it needs to be driven. */
    if (use == PASSIVE)
        mechanism->exacting = hangs_too_heavy(plan, model, mechanism);
    else if (use == RUNNING || sn_pattern_at(&plan->patterns, mechanism->pattern).may_be_crooked)
        mechanism->exacting = true;
    else
        mechanism->posed = true;
}
