/* Keeps the survey's nodes in step with the plan. Only those of the plan's region are read from the
 * model; the others are copied, and renumbered if they have shifted. */
#include "model/spindle.h"
#include "solver/plan/policy.h"
#include "solver/plan/survey.h"

typedef struct {
    sn_survey *survey;
    const sn_plan *plan;
    const sn_model *model;
    const sn_node *old;
    uint32_t next, end; /* of the old nodes that are being merged */
} merging;

static void add_node(const merging *job, const uint32_t *bodies, uint32_t count, float mass) {
    sn_survey *survey = job->survey;
    const sn_model *model = job->model;
    survey->nodes.data[survey->nodes.count] = (sn_node){
        .body = bodies[0], .mass = mass, .history = model->bodies.data[bodies[0]].history};
    for (uint32_t i = 0; i < count; i++) {
        const sn_body_data *body = &model->bodies.data[bodies[i]];
        float share =
            sn_max(sn_min(sn_body_girth(body) / SN_THIN_GIRTH, 1), SN_LEAST_TOLERANCE_SHARE);
        survey->members.data[bodies[i]] = (sn_member){survey->nodes.count, i, 1 / body->mass,
                                                      1 / (share * model->settings.tolerance)};
    }
    survey->nodes.count++;
}

/* Copies the old nodes that come before `body`, but for those of the region. */
static void keep_nodes_before(merging *job, uint32_t body) {
    sn_survey *survey = job->survey;
    for (; job->next < job->end && job->old[job->next].body < body; job->next++) {
        const sn_node *node = &job->old[job->next];
        if (sn_bits_has(&job->plan->region, node->body)) continue;
        uint32_t index = survey->nodes.count++;
        survey->nodes.data[index] = *node;
        if (index == job->next) continue;
        survey->members.data[node->body].node = index;
        const sn_mechanism *mechanism = sn_node_mechanism(job->plan, index);
        for (uint32_t i = 1; mechanism && i < mechanism->bodies.count; i++)
            survey->members.data[job->plan->bodies.data[mechanism->bodies.first + i]].node = index;
    }
}

static bool is_loose(const sn_plan *plan, const sn_model *model, uint32_t body) {
    return plan->head_of.data[body] == SN_NONE && sn_is_moved_by_forces(model, body);
}

static void merge_nodes(merging *job, uint32_t old_count) {
    const sn_plan *plan = job->plan;
    for (uint32_t i = 0; i < plan->found.count; i++) {
        const sn_mechanism *mechanism = &plan->found.data[i];
        keep_nodes_before(job, mechanism->head);
        add_node(job, plan->bodies.data + mechanism->bodies.first, mechanism->bodies.count,
                 mechanism->mass);
    }
    keep_nodes_before(job, SN_NONE);
    job->end = old_count;
    SN_EACH_BIT (slot, &plan->region) {
        uint32_t body = slot;
        if (!is_loose(plan, job->model, body)) continue;
        keep_nodes_before(job, body);
        add_node(job, &body, 1, job->model->bodies.data[body].mass);
    }
    keep_nodes_before(job, SN_NONE);
}

static bool list_kinematic_bodies(sn_survey *survey, const sn_plan *plan, sn_model *model) {
    if (plan->afresh) sn_bits_clear(&survey->driven);
    if (!sn_bits_cover(&model->memory, &survey->driven, model->bodies.slots.count)) return false;
    size_t most = plan->afresh ? 0 : survey->kinematic.count;
    survey->new_kinematic = plan->afresh;
    SN_EACH_BIT (body, &plan->region) {
        bool driven = sn_bits_has(&model->awake, body) && !sn_is_moved_by_forces(model, body);
        if (driven == sn_bits_has(&survey->driven, body)) continue;
        (driven ? sn_bits_add : sn_bits_remove)(&survey->driven, body);
        survey->new_kinematic = true;
        most += driven;
    }
    if (!survey->new_kinematic) return true;
    if (!SN_RESERVE(&model->memory, survey->kinematic, most)) return false;
    survey->kinematic.count = 0;
    SN_EACH_BIT (body, &survey->driven) {
        survey->members.data[body] =
            (sn_member){.node = SN_NONE, .number = survey->kinematic.count};
        survey->kinematic.data[survey->kinematic.count++] = body;
    }
    return true;
}

bool sn_survey_plan(sn_survey *survey, const sn_plan *plan, sn_model *model) {
    sn_memory *memory = &model->memory;
    if (plan->afresh) survey->nodes.count = survey->first_loose = 0;
    size_t count = (size_t)plan->mechanisms.count + survey->nodes.count - survey->first_loose;
    SN_EACH_BIT (slot, &plan->region) {
        count += is_loose(plan, model, slot);
    }
    if (!SN_RESERVE(memory, survey->members, model->bodies.slots.count) ||
        !SN_RESERVE(memory, survey->nodes, count) || !SN_RESERVE(memory, survey->spare, count) ||
        !SN_RESERVE(memory, survey->parents, count) ||
        !SN_RESERVE(memory, survey->islands, count) ||
        !SN_RESERVE(memory, survey->mechanisms, count) ||
        !SN_RESERVE(memory, survey->moving_ends, count))
        return false;
    sn_nodes old = survey->nodes;
    survey->nodes = survey->spare;
    survey->spare = old;
    survey->nodes.count = 0;
    merge_nodes(&(merging){survey, plan, model, old.data, 0, survey->first_loose}, old.count);
    survey->first_loose = plan->mechanisms.count;
    return list_kinematic_bodies(survey, plan, model);
}
