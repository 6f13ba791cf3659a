#include "solver/plan/region.h"

#include "model/wake.h"

static bool cover(sn_plan *plan, sn_model *model) {
    sn_memory *memory = &model->memory;
    uint32_t bodies = model->bodies.slots.count, joints = model->joints.slots.count;
    if (!SN_RESERVE(memory, plan->head_of, bodies)) return false;
    while (plan->head_of.count < bodies) plan->head_of.data[plan->head_of.count++] = SN_NONE;
    return sn_bits_cover(memory, &plan->region, bodies) &&
           sn_bits_cover(memory, &plan->tethered, bodies) &&
           sn_bits_cover(memory, &plan->may_break, joints) &&
           sn_bits_cover(memory, &plan->carried, joints);
}

/* Only the bodies of its mechanisms and of its last region can have heads. */
static void forget_heads(sn_plan *plan) {
    for (uint32_t m = 0; m < plan->mechanisms.count; m++) {
        const sn_mechanism *mechanism = &plan->mechanisms.data[m];
        for (uint32_t i = 0; i < mechanism->bodies.count + mechanism->followers; i++)
            plan->head_of.data[plan->bodies.data[mechanism->bodies.first + i]] = SN_NONE;
    }
    SN_EACH_BIT (body, &plan->region) {
        plan->head_of.data[body] = SN_NONE;
    }
}

static void empty(sn_plan *plan) {
    plan->mechanisms.count = 0;
    plan->bodies.count = plan->joints.count = plan->gears.count = 0;
    plan->gaps = 0;
    sn_bits_clear(&plan->may_break);
    sn_bits_clear(&plan->carried);
}

void sn_add_to_region(sn_plan *plan, uint32_t body) {
    sn_bits_add(&plan->region, body);
    plan->revised = true;
}

static void retire(sn_plan *plan, const sn_mechanism *mechanism) {
    uint32_t bodies = mechanism->bodies.count + mechanism->followers,
             joints = mechanism->joints.count + mechanism->inner_joints;
    for (uint32_t i = 0; i < bodies; i++) {
        uint32_t body = plan->bodies.data[mechanism->bodies.first + i];
        plan->head_of.data[body] = SN_NONE;
        sn_add_to_region(plan, body);
    }
    for (uint32_t i = 0; i < joints; i++)
        sn_bits_remove(&plan->may_break, plan->joints.data[mechanism->joints.first + i]);
    plan->gaps += (size_t)bodies + joints + mechanism->gears.count;
    plan->lost_listed |= mechanism->listed;
    plan->lost_common |= mechanism->common_tile != 0;
}

typedef struct {
    sn_plan *plan;
    const sn_model *model;
} spreading;

/* A body that forces do not move belongs to no mechanism, and passes nothing on. */
static void add_partner(void *context, uint32_t body) {
    const spreading *job = context;
    if (sn_is_moved_by_forces(job->model, body)) sn_add_to_region(job->plan, body);
}

bool sn_open_region(sn_plan *plan, sn_model *model, bool afresh) {
    afresh |= plan->open && plan->afresh;
    if (afresh) forget_heads(plan);
    if (plan->open && !afresh) {
        for (uint32_t i = 0; i < plan->found.count; i++) retire(plan, &plan->found.data[i]);
    } else {
        if (plan->revised) sn_bits_clear(&plan->region);
        plan->afresh = plan->revised = afresh;
        plan->lost_listed = plan->lost_common = false;
    }
    plan->open = true;
    plan->found.count = 0;
    if (afresh) empty(plan);
    if (!cover(plan, model)) return false;
    spreading job = {plan, model};
    SN_EACH_BIT (body, afresh ? &model->awake : &model->stale) {
        sn_add_to_region(plan, body);
        if (!afresh && sn_slot_is_live(&model->bodies.slots, body))
            sn_joined_bodies(model, body, add_partner, &job);
    }
    return true;
}

static uint32_t index_of(const sn_plan *plan, uint32_t head) {
    uint32_t low = 0, high = plan->mechanisms.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(plan->mechanisms.data[middle].head <= head ? &low : &high) = middle;
    }
    SN_ASSERT(plan->mechanisms.data[low].head == head);
    return low;
}

enum { BODIES, JOINTS, GEARS };

static bool close_gaps(sn_plan *plan, sn_memory *memory, sn_indices *list, int which) {
    if (!SN_RESERVE(memory, plan->spare, list->count)) return false;
    uint32_t count = 0;
    for (uint32_t m = 0; m < plan->mechanisms.count; m++) {
        sn_mechanism *mechanism = &plan->mechanisms.data[m];
        sn_span *spans[] = {&mechanism->bodies, &mechanism->joints, &mechanism->gears};
        const uint32_t hidden[] = {mechanism->followers, mechanism->inner_joints, 0};
        uint32_t from = spans[which]->first;
        spans[which]->first = count;
        for (uint32_t i = 0; i < spans[which]->count + hidden[which]; i++)
            plan->spare.data[count++] = list->data[from + i];
    }
    if (count) memcpy(list->data, plan->spare.data, count * sizeof *list->data);
    list->count = count;
    return true;
}

bool sn_retire_region(sn_plan *plan, sn_model *model) {
    uint32_t kept = plan->mechanisms.count;
    SN_EACH_BIT (body, &plan->region) {
        if (plan->head_of.data[body] == SN_NONE) continue;
        uint32_t index = index_of(plan, plan->head_of.data[body]);
        retire(plan, &plan->mechanisms.data[index]);
        if (index < kept) kept = index;
    }
    for (uint32_t i = kept; i < plan->mechanisms.count; i++)
        if (!sn_bits_has(&plan->region, plan->mechanisms.data[i].head))
            plan->mechanisms.data[kept++] = plan->mechanisms.data[i];
    plan->mechanisms.count = kept;

    /* Once half is gaps, so that the copying is paid for by the edits that made them. */
    if (2 * plan->gaps <= (size_t)plan->bodies.count + plan->joints.count + plan->gears.count)
        return true;
    plan->gaps = 0;
    return close_gaps(plan, &model->memory, &plan->bodies, BODIES) &&
           close_gaps(plan, &model->memory, &plan->joints, JOINTS) &&
           close_gaps(plan, &model->memory, &plan->gears, GEARS);
}
