#include "solver/plan/survey.h"

#include "base/atomic.h"
#include "base/sets.h"
#include "solver/plan/churn.h"
#include "solver/plan/easing.h"
#include "solver/plan/forecast.h"
#include "solver/plan/policy.h"

/* A demand of less could not hold up even the first finer level. */
#define LEAST_DEMAND (1 / SN_HYSTERESIS)

float sn_wide_work(const sn_survey *survey, const sn_plan *plan, uint32_t node) {
    const sn_mechanism *mechanism = sn_node_mechanism(plan, node);
    return (mechanism ? mechanism->wide_work : SN_WIDE_BODY_WORK) +
           0.5f * SN_WIDE_CONTACT_WORK * (float)survey->nodes.data[node].contact_ends;
}

float sn_direct_work(const sn_survey *survey, const sn_plan *plan, uint32_t node) {
    const sn_mechanism *mechanism = sn_node_mechanism(plan, node);
    return (mechanism ? mechanism->direct_work : SN_DIRECT_BODY_WORK) +
           0.5f * SN_DIRECT_CONTACT_WORK * (float)survey->nodes.data[node].contact_ends;
}

bool sn_is_in_pile(const sn_survey *survey, uint32_t node) {
    return survey->moving_ends.data[survey->nodes.data[node].island] > 2 * SN_PILE_CONTACTS;
}

typedef struct {
    sn_survey *survey;
    sn_plan *plan;
    const uint32_t *contacts;
    sn_forecast forecast;
    sn_atomic bounces, controlled;
} surveying;

/* The records are large, and in the caches of the threads that found them. */
static void read_contacts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    surveying *job = context;
    const sn_contact_data *contacts = job->forecast.model->contacts.data;
    const sn_body_data *bodies = job->forecast.model->bodies.data;
    enum { LOOKAHEAD = 16, BODIES_AHEAD = 8 };
    /* Like loose bodies are not asked for their speeds. */
    bool jointed = job->plan->mechanisms.count > 0, bounces = false, controlled = false;
    for (uint32_t i = begin; i < end; i++) {
        if (i + LOOKAHEAD < end)
            sn_fetch(&contacts[job->contacts[i + LOOKAHEAD]],
                     offsetof(sn_contact_data, approach_speed));
        for (int side = 0; side < 2 && jointed && i + BODIES_AHEAD < end; side++)
            sn_fetch(&bodies[contacts[job->contacts[i + BODIES_AHEAD]].bodies[side]].velocity,
                     2 * sizeof(sn_vec3));
        const sn_contact_data *contact = &contacts[job->contacts[i]];
        sn_forecast_contact(&job->forecast, contact, &job->survey->links.data[i]);
        bounces |= contact->restitution > 0;
        controlled |= contact->control != SN_NONE;
    }
    if (controlled) sn_atomic_store(&job->controlled, 1);
    if (bounces) sn_atomic_store(&job->bounces, 1);
}

/* Leaves each node with the squares of its contacts' demands. */
static void follow_links(sn_survey *survey, const uint32_t *contacts) {
    uint32_t *parents = survey->parents.data;
    for (uint32_t i = 0; i < survey->nodes.count; i++) {
        sn_node *node = &survey->nodes.data[i];
        parents[i] = i;
        node->contacts = node->contact_ends = 0;
        node->rebounds = false;
        node->strain = node->sag = node->bordering = 0;
        node->demands[SN_ROUTINE] = node->demands[SN_URGENT] = 0;
    }
    for (uint32_t i = 0; i < survey->links.count; i++) {
        const sn_link *link = &survey->links.data[i];
        uint32_t ends[2] = {link->nodes[link->nodes[0] == SN_NONE],
                            link->nodes[link->nodes[1] != SN_NONE]};
        if (parents[ends[0]] != parents[ends[1]]) sn_join_sets(parents, ends[0], ends[1]);
        bool asks =
            link->rebounds || link->squared_demands[SN_ROUTINE] > LEAST_DEMAND * LEAST_DEMAND;
        for (int side = 0; side < 2; side++) {
            sn_node *node = &survey->nodes.data[ends[side]];
            node->contact_ends++;
            node->contacts += link->nodes[side] != SN_NONE;
            node->culprit = link->sag > node->sag ? contacts[i] : node->culprit;
            node->sag = sn_max(link->sag, node->sag);
            node->strain = sn_max(link->strain, node->strain);
            if (!asks) continue;
            node->rebounds |= link->rebounds;
            if (link->wide_only)
                node->bordering = sn_max(link->squared_demands[SN_ROUTINE], node->bordering);
            for (int d = 0; d < SN_TURNING; d++)
                node->demands[d] = sn_max(link->squared_demands[d], node->demands[d]);
        }
    }
}

/* Numbers the islands by their first nodes, and lists each one's others after that. */
static void list_islands(sn_survey *survey, uint32_t mechanisms) {
    sn_node *nodes = survey->nodes.data;
    survey->islands.count = 0;
    for (uint32_t i = 0; i < survey->nodes.count; i++) {
        /* A parent is never above its child. */
        uint32_t island = survey->parents.data[i] == i ? survey->islands.count++
                                                       : nodes[survey->parents.data[i]].island;
        nodes[i].island = island;
        if (survey->parents.data[i] == i) {
            survey->islands.data[island] = i;
            survey->mechanisms.data[island] = survey->moving_ends.data[island] = 0;
            nodes[i].next = SN_NONE;
        } else {
            nodes[i].next = nodes[survey->islands.data[island]].next;
            nodes[survey->islands.data[island]].next = i;
        }
        survey->mechanisms.data[island] += i < mechanisms;
        survey->moving_ends.data[island] += 2 * nodes[i].contacts - nodes[i].contact_ends;
    }
}

/* No more than one contact counts for each body, so that what a small mechanism lands on does not
 * change its path. A lump with no joints is only a loose body to what it lies among, so those
 * contacts all count. */
static bool is_cheap(const sn_survey *survey, const sn_mechanism *mechanism, const sn_node *node) {
    float contacts = sn_min((float)node->contacts, (float)mechanism->bodies.count);
    if (!mechanism->joints.count)
        contacts = sn_max((float)(2 * node->contacts - node->contact_ends), contacts);
    float share = sn_min(SN_FREE_MECHANISMS / (float)survey->mechanisms.data[node->island], 1);
    float worth = share * SN_FREE_DIRECT_WORK +
                  SN_DIRECT_WORTH * (mechanism->wide_work + SN_WIDE_CONTACT_WORK * contacts);
    if (node->history.treatment & SN_WAS_CHEAP) worth *= SN_HYSTERESIS;
    return mechanism->direct_work + SN_DIRECT_CONTACT_WORK * contacts <= worth;
}

static void survey_mechanisms(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const surveying *job = context;
    for (uint32_t i = begin; i < end; i++) {
        sn_mechanism *mechanism = &job->plan->mechanisms.data[i];
        sn_node *node = &job->survey->nodes.data[i];
        if (i + 1 < end) sn_prefetch_mechanism(&job->forecast, mechanism + 1);
        node->direct = mechanism->forced == SN_SOLVER_DIRECT
                           ? mechanism->pattern != SN_NONE
                           : is_cheap(job->survey, mechanism, node);
        sn_forecast_mechanism(&job->forecast, mechanism, node);
    }
}

static bool is_calm(const sn_node *node) {
    float sum = node->folding;
    for (int d = 0; d < SN_DEMANDS; d++) sum += node->demands[d] + node->history.demands[d];
    return sum == 0;
}

/* Takes the roots of a node's demands, and keeps what is left of the earlier ones. The slightest
 * are dropped, so that a calm node's history stays as it is. */
static void follow_demands(const surveying *job, uint32_t index, float kept, float rise) {
    sn_node *node = &job->survey->nodes.data[index];
    /* A mechanism that was built standing on something has its weight to bear from now on. */
    bool lasting = node->contacts && sn_is_new(&job->forecast, index);
    const float folding[SN_DEMANDS] = {
        [SN_ROUTINE] = node->folding, [SN_URGENT] = sn_min(node->folding, SN_URGENT_FOLDING)};
    for (int d = 0; d < SN_DEMANDS; d++) {
        float last = node->history.demands[d], now = node->demands[d];
        now = now > LEAST_DEMAND * LEAST_DEMAND ? sqrtf(now) : 0;
        if (d == SN_ROUTINE && !lasting) now = sn_min(now, rise * sn_max(last, LEAST_DEMAND));
        now = sn_max(folding[d], now);
        now = sn_min(sn_max(now, kept * last), SN_MOST_DEMAND);
        node->demands[d] = now > LEAST_DEMAND ? now : 0;
    }
}

static void remember_demands(const surveying *job, float dt) {
    float kept = SN_DEMAND_MEMORY / (SN_DEMAND_MEMORY + dt);
    float rise = 1 + dt / SN_DEMAND_RISE;
    bool asks = job->forecast.model->settings.solver != SN_SOLVER_WIDE;
    for (uint32_t i = 0; i < job->survey->nodes.count; i++) {
        sn_node *node = &job->survey->nodes.data[i];
        node->level = node->aim = 0;
        node->chosen = false;
        if (i >= job->plan->mechanisms.count) {
            node->direct = false;
            node->demands[SN_TURNING] = 0;
            if (!asks) sn_waive_demands(node);
        }
        if (asks) node->demands[SN_TURNING] = sn_max(node->bordering, node->demands[SN_TURNING]);
        if (!is_calm(node)) follow_demands(job, i, kept, rise);
        sn_limit_easing(job->survey, job->plan, job->forecast.model, i, dt);
    }
}

bool sn_survey_step(sn_survey *survey, sn_plan *plan, sn_model *model, const sn_solver_input *input,
                    const sn_tick *tick) {
    if (!SN_RESERVE(&model->memory, survey->links, input->contact_count)) return false;
    survey->links.count = input->contact_count;
    surveying job = {
        survey, plan, input->contacts, sn_begin_forecast(survey, plan, model, tick, input->dt),
        0,      0};
    sn_team_for(input->team, input->contact_count, 256, read_contacts, &job);
    survey->bounces = sn_atomic_load(&job.bounces) != 0;
    survey->controlled = sn_atomic_load(&job.controlled) != 0;
    follow_links(survey, input->contacts);
    list_islands(survey, plan->mechanisms.count);
    sn_allow_for_churn(survey, model);
    sn_team_for(input->team, plan->mechanisms.count, 16, survey_mechanisms, &job);
    remember_demands(&job, input->dt);
    return true;
}

void sn_survey_record(sn_survey *survey, sn_plan *plan, sn_model *model) {
    for (uint32_t i = 0; i < survey->nodes.count; i++) {
        sn_node *node = &survey->nodes.data[i];
        uint32_t reason = node->chosen ? SN_WAS_CHOSEN : node->direct ? SN_WAS_CHEAP : 0;
        sn_history history = {.treatment = node->aim | reason,
                              .stiffening = sn_stiffening_of(node)};
        memcpy(history.demands, node->demands, sizeof history.demands);
        if (!SN_SAME_BITS(history, node->history))
            model->bodies.data[node->body].history = node->history = history;
        if (i < plan->mechanisms.count)
            sn_record_path(plan, model, &plan->mechanisms.data[i],
                           node->direct ? SN_SOLVER_DIRECT : SN_SOLVER_WIDE);
    }
}

void sn_survey_free(sn_survey *survey, sn_memory *memory) {
    SN_FREE_ARRAY(memory, survey->members);
    SN_FREE_ARRAY(memory, survey->nodes);
    SN_FREE_ARRAY(memory, survey->spare);
    SN_FREE_ARRAY(memory, survey->driven);
    SN_FREE_ARRAY(memory, survey->kinematic);
    SN_FREE_ARRAY(memory, survey->links);
    SN_FREE_ARRAY(memory, survey->islands);
    SN_FREE_ARRAY(memory, survey->mechanisms);
    SN_FREE_ARRAY(memory, survey->moving_ends);
    SN_FREE_ARRAY(memory, survey->parents);
}
