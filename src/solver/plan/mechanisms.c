/* Finds the awake mechanisms. Everything goes in slot order, never in the order of a body's list of
 * joints, which a save does not keep. */
#include "base/sets.h"
#include "model/model.h"
#include "solver/plan/plan.h"

static bool reserve(sn_plan *plan, sn_model *model) {
    sn_memory *memory = &model->memory;
    uint32_t bodies = model->bodies.slots.count, joints = model->joints.slots.count;
    return SN_RESERVE(memory, plan->mechanism_of, bodies) &&
           SN_RESERVE(memory, plan->parents, bodies) && SN_RESERVE(memory, plan->bodies, bodies) &&
           SN_RESERVE(memory, plan->kinds, joints) && SN_RESERVE(memory, plan->joints, joints) &&
           SN_RESERVE(memory, plan->gears, model->gears.slots.count) &&
           SN_RESERVE(memory, plan->carried, joints) &&
           SN_RESERVE(memory, plan->breakable, joints) &&

           sn_bits_cover(memory, &plan->met, joints);
}

static void meet_joints(sn_plan *plan, const sn_model *model) {
    if (plan->met.count) memset(plan->met.data, 0, plan->met.count * sizeof *plan->met.data);
    SN_EACH_BIT (slot, &model->awake) {
        plan->parents.data[slot] = slot;
        plan->mechanism_of.data[slot] = SN_NONE;
        SN_EACH_END (end, model, slot)
            if (!(model->joints.data[end / 2].flags & SN_JOINT_OFF))
                sn_bits_add(&plan->met, end / 2);
    }
}

/* Joins the joint's dynamic bodies with `body`, which may be SN_NONE. Returns one of them all. */
static uint32_t join_through(sn_plan *plan, const sn_model *model, const sn_joint_data *joint,
                             uint32_t body) {
    for (int side = 0; side < 2; side++) {
        uint32_t end = joint->bodies[side];
        if (sn_is_moved_by_forces(model, end))
            body = body == SN_NONE ? end : sn_join_sets(plan->parents.data, body, end);
    }
    return body;
}

/* Returns one of the gear's dynamic bodies, or SN_NONE if it is not to be solved. */
static uint32_t join_gear(sn_plan *plan, const sn_model *model, uint32_t slot) {
    const sn_gear_data *gear = &model->gears.data[slot];
    if (!sn_slot_is_live(&model->gears.slots, slot) || gear->flags & SN_GEAR_OFF) return SN_NONE;
    for (uint32_t t = 0; t < sn_gear_terms(gear); t++)
        if (model->joints.data[gear->joints[t]].flags & SN_JOINT_OFF) return SN_NONE;
    uint32_t body = SN_NONE;
    for (uint32_t t = 0; t < sn_gear_terms(gear); t++)
        body = join_through(plan, model, &model->joints.data[gear->joints[t]], body);
    return body;
}

static sn_mechanism *mechanism_with(sn_plan *plan, uint32_t body) {
    uint32_t *index = &plan->mechanism_of.data[sn_set_of(plan->parents.data, body)];
    if (*index == SN_NONE) {
        *index = plan->mechanisms.count++;
        plan->mechanisms.data[*index] = (sn_mechanism){.pattern = SN_NONE};
    }
    return &plan->mechanisms.data[*index];
}

static void put_in(sn_indices *list, sn_span *span, uint32_t slot, bool write) {
    if (write) list->data[span->first + span->count] = slot;
    span->count++;
}

/* Run once to count, and again to write. */
static void distribute(sn_plan *plan, const sn_model *model, bool write) {
    SN_EACH_BIT (slot, &plan->met) {
        const uint32_t *ends = model->joints.data[slot].bodies;
        put_in(&plan->joints,
               &mechanism_with(plan, ends[sn_is_moved_by_forces(model, ends[1])])->joints, slot,
               write);
    }
    for (uint32_t slot = 0; slot < model->gears.slots.count; slot++) {
        uint32_t body = join_gear(plan, model, slot);
        if (body != SN_NONE) put_in(&plan->gears, &mechanism_with(plan, body)->gears, slot, write);
    }
    SN_EACH_BIT (slot, &model->awake) {
        uint32_t index = plan->mechanism_of.data[slot] =
            plan->mechanism_of.data[sn_set_of(plan->parents.data, slot)];
        if (index != SN_NONE)
            put_in(&plan->bodies, &plan->mechanisms.data[index].bodies, slot, write);
    }
}

static void place(sn_indices *list, sn_span *span) {
    span->first = list->count;
    list->count += span->count;
    span->count = 0;
}

bool sn_find_mechanisms(sn_plan *plan, sn_model *model) {
    if (!reserve(plan, model)) return false;
    plan->mechanisms.count = plan->bodies.count = plan->joints.count = plan->gears.count = 0;
    plan->carried.count = plan->breakable.count = 0;
    meet_joints(plan, model);
    SN_EACH_BIT (slot, &plan->met) {
        const sn_joint_data *joint = &model->joints.data[slot];
        if (join_through(plan, model, joint, SN_NONE) == SN_NONE) {
            plan->carried.data[plan->carried.count++] = slot;
            sn_bits_remove(&plan->met, slot);
            continue;
        }
        plan->kinds.data[slot] = sn_joint_kind_of(model, joint);
        if (sn_joint_may_break(joint)) plan->breakable.data[plan->breakable.count++] = slot;
    }
    for (uint32_t slot = 0; slot < model->gears.slots.count; slot++) join_gear(plan, model, slot);
    uint32_t roots = 0;
    SN_EACH_BIT (slot, &model->awake) {
        roots +=
            plan->parents.data[slot] == slot && model->bodies.data[slot].first_joint != SN_NONE;
    }
    if (!SN_RESERVE(&model->memory, plan->mechanisms, roots)) return false;

    distribute(plan, model, false);
    for (uint32_t i = 0; i < plan->mechanisms.count; i++) {
        place(&plan->bodies, &plan->mechanisms.data[i].bodies);
        place(&plan->joints, &plan->mechanisms.data[i].joints);
        place(&plan->gears, &plan->mechanisms.data[i].gears);
    }
    distribute(plan, model, true);
    return true;
}
