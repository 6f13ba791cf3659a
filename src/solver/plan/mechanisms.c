/* Finds the mechanisms of the plan's region. Everything goes in slot order, never in the order of a
 * body's list of joints, which a save does not keep. */
#include "base/sets.h"
#include "solver/plan/region.h"
#include "solver/plan/traits.h"

static bool reserve(sn_plan *plan, sn_model *model) {
    sn_memory *memory = &model->memory;
    uint32_t bodies = model->bodies.slots.count, joints = model->joints.slots.count;
    return SN_RESERVE(memory, plan->parents, bodies) && SN_RESERVE(memory, plan->places, bodies) &&
           SN_RESERVE(memory, plan->kinds, joints) && SN_RESERVE(memory, plan->breakable, joints) &&
           sn_bits_cover(memory, &plan->met_joints, joints) &&
           sn_bits_cover(memory, &plan->met_gears, model->gears.slots.count);
}

static bool is_carried(const sn_model *model, uint32_t slot) {
    if (!sn_slot_is_live(&model->joints.slots, slot)) return false;
    const sn_joint_data *joint = &model->joints.data[slot];
    const uint32_t *ends = joint->bodies;
    return !(joint->flags & SN_JOINT_OFF) &&
           (sn_bits_has(&model->awake, ends[0]) || sn_bits_has(&model->awake, ends[1])) &&
           !sn_is_moved_by_forces(model, ends[0]) && !sn_is_moved_by_forces(model, ends[1]);
}

/* A body that has joints to solve is its own head for now. */
static void meet_joints(sn_plan *plan, const sn_model *model) {
    sn_bits_clear(&plan->met_joints);
    SN_EACH_BIT (slot, &plan->carried) {
        if (!is_carried(model, slot)) sn_bits_remove(&plan->carried, slot);
    }
    SN_EACH_BIT (slot, &plan->region) {
        plan->parents.data[slot] = slot;
        plan->places.data[slot] = SN_NONE;
        if (!sn_slot_is_live(&model->bodies.slots, slot)) continue;
        bool moved = sn_is_moved_by_forces(model, slot);
        SN_EACH_END (end, model, slot) {
            if (!moved && is_carried(model, end / 2)) sn_bits_add(&plan->carried, end / 2);
            if (!moved || model->joints.data[end / 2].flags & SN_JOINT_OFF) continue;
            sn_bits_add(&plan->met_joints, end / 2);
            plan->head_of.data[slot] = slot;
        }
    }
}

/* Joins the joint's dynamic bodies with `body`, which may be SN_NONE. Returns one of them all. */
static uint32_t join_through(sn_plan *plan, const sn_model *model, const sn_joint_data *joint,
                             uint32_t body) {
    for (int side = 0; side < 2; side++) {
        uint32_t end = joint->bodies[side];
        if (!sn_is_moved_by_forces(model, end)) continue;
        SN_ASSERT(sn_bits_has(&plan->region, end));
        body = body == SN_NONE ? end : sn_join_sets(plan->parents.data, body, end);
    }
    return body;
}

/* Returns one of the gear's dynamic bodies, or SN_NONE if it is not to be solved. */
static uint32_t join_gear(sn_plan *plan, const sn_model *model, uint32_t slot) {
    const sn_gear_data *gear = &model->gears.data[slot];
    if (gear->flags & SN_GEAR_OFF) return SN_NONE;
    for (uint32_t t = 0; t < sn_gear_terms(gear); t++)
        if (model->joints.data[gear->joints[t]].flags & SN_JOINT_OFF) return SN_NONE;
    uint32_t body = SN_NONE;
    for (uint32_t t = 0; t < sn_gear_terms(gear); t++)
        body = join_through(plan, model, &model->joints.data[gear->joints[t]], body);
    return body;
}

static void join_bodies(sn_plan *plan, const sn_model *model) {
    sn_bits_clear(&plan->met_gears);
    SN_EACH_BIT (slot, &plan->met_joints) {
        const sn_joint_data *joint = &model->joints.data[slot];
        join_through(plan, model, joint, SN_NONE);
        plan->kinds.data[slot] = sn_joint_kind_of(model, joint);
        if (sn_joint_may_break(joint)) sn_bits_add(&plan->may_break, slot);
        SN_EACH_TERM (term, model, slot) {
            if (join_gear(plan, model, term / 3) != SN_NONE)
                sn_bits_add(&plan->met_gears, term / 3);
        }
    }
}

static sn_mechanism *mechanism_with(sn_plan *plan, uint32_t body) {
    uint32_t head = sn_set_of(plan->parents.data, body), *index = &plan->places.data[head];
    if (*index == SN_NONE) {
        *index = plan->found.count++;
        plan->found.data[*index] = (sn_mechanism){.head = head, .pattern = SN_NONE};
    }
    return &plan->found.data[*index];
}

static void put_in(sn_indices *list, sn_span *span, uint32_t slot, bool write) {
    if (write) list->data[span->first + span->count] = slot;
    span->count++;
}

/* Run once to count, and again to write. */
static void distribute(sn_plan *plan, const sn_model *model, bool write) {
    SN_EACH_BIT (slot, &plan->region) {
        if (plan->head_of.data[slot] == SN_NONE) continue;
        sn_mechanism *mechanism = mechanism_with(plan, slot);
        plan->head_of.data[slot] = mechanism->head;
        put_in(&plan->bodies, &mechanism->bodies, slot, write);
    }
    SN_EACH_BIT (slot, &plan->met_joints) {
        const uint32_t *ends = model->joints.data[slot].bodies;
        sn_mechanism *mechanism = mechanism_with(plan, ends[sn_is_moved_by_forces(model, ends[1])]);
        mechanism->may_break |= sn_bits_has(&plan->may_break, slot);
        put_in(&plan->joints, &mechanism->joints, slot, write);
    }
    SN_EACH_BIT (slot, &plan->met_gears) {
        sn_mechanism *mechanism = mechanism_with(plan, join_gear(plan, model, slot));
        mechanism->may_break |= model->gears.data[slot].break_torque < INFINITY;
        put_in(&plan->gears, &mechanism->gears, slot, write);
    }
}

static void place(sn_indices *list, sn_span *span) {
    span->first = list->count;
    list->count += span->count;
    span->count = 0;
}

static bool list_members(sn_plan *plan, sn_model *model) {
    distribute(plan, model, false);
    for (uint32_t i = 0; i < plan->found.count; i++) {
        place(&plan->bodies, &plan->found.data[i].bodies);
        place(&plan->joints, &plan->found.data[i].joints);
        place(&plan->gears, &plan->found.data[i].gears);
    }
    /* With room for as many gaps, so that edits which add nothing soon stop allocating. */
    sn_indices *lists[] = {&plan->bodies, &plan->joints, &plan->gears};
    for (size_t i = 0; i < SN_COUNT(lists); i++)
        if (lists[i]->count > lists[i]->capacity &&
            !SN_RESERVE(&model->memory, *lists[i], (size_t)2 * lists[i]->count))
            return false;
    distribute(plan, model, true);
    return true;
}

bool sn_find_mechanisms(sn_plan *plan, sn_model *model) {
    if (!sn_retire_region(plan, model) || !reserve(plan, model)) return false;
    meet_joints(plan, model);
    join_bodies(plan, model);
    uint32_t heads = 0;
    SN_EACH_BIT (slot, &plan->region) {
        heads += plan->head_of.data[slot] != SN_NONE && plan->parents.data[slot] == slot;
    }
    if (!SN_RESERVE(&model->memory, plan->found, heads) || !list_members(plan, model)) return false;
    for (uint32_t i = 0; i < plan->found.count; i++)
        plan->found.data[i].forced = (uint8_t)sn_forced_path(plan, model, &plan->found.data[i]);
    plan->breakable.count = 0;
    SN_EACH_BIT (slot, &plan->may_break) {
        plan->breakable.data[plan->breakable.count++] = slot;
    }
    return true;
}
