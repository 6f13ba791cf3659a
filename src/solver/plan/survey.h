/* A step's islands, and what each asks of the solver.
 *
 * The nodes are the plan's mechanisms and then the loose dynamic bodies, each in slot order. They
 * are kept with the plan. Each step's contacts are the links that join them into islands. */
#pragma once

#include "solver/plan/input.h"
#include "solver/plan/plan.h"
#include "solver/plan/tick.h"

/* An awake body. */
typedef struct {
    uint32_t node;   /* SN_NONE for a kinematic body */
    uint32_t number; /* within the node, or among the kinematic bodies */
    float inverse_mass;
    float strictness; /* one over the tolerance of its contacts */
} sn_member;

/* Marks a joint's slot where there could be a contact's. */
#define SN_JOINT_CULPRIT 0x80000000u

typedef struct {
    uint32_t body;         /* its first, which keeps its history */
    uint32_t island, next; /* the next node of that island, or SN_NONE */
    uint32_t contacts;
    uint32_t contact_ends; /* two for a contact with what does not give, else one */
    float mass;
    float demands[SN_DEMANDS];
    float strain;     /* the squared demand of its loads alone */
    float bordering;  /* the squared demand of contacts that stay wide even if it is direct */
    float folding;    /* the demand of joints that are about to meet their limits */
    float sag;        /* the most that it is predicted to give at the world's substeps, in m */
    uint32_t culprit; /* the contact or joint that does */
    sn_history history;
    sn_range compliances; /* see easing.h; in units of level 0's */
    float ease;           /* the share of its level's stiffness that it has */
    uint8_t level, least_level;
    uint8_t aim; /* the level that it would have, but for easing */
    bool direct;
    bool chosen;   /* it is direct for its demands, not because it is cheap or forced */
    bool rebounds; /* one of its links does */
} sn_node;

typedef struct {
    uint32_t bodies[2];
    uint32_t nodes[2]; /* SN_NONE for what does not give */
    float sag, strain; /* as a node's */
    float squared_demands[SN_TURNING];
    uint8_t points;
    bool loaded;   /* in the last step */
    bool rebounds; /* it would on the wide path, at any level */
    bool wide_only;
} sn_link;

typedef SN_ARRAY(sn_node) sn_nodes;

typedef struct {
    SN_ARRAY(sn_member) members; /* by body slot */
    sn_nodes nodes, spare;
    uint32_t first_loose;
    sn_bits driven;          /* the awake kinematic bodies */
    sn_indices kinematic;    /* the same as a list */
    bool new_kinematic;      /* that list has changed in this step */
    SN_ARRAY(sn_link) links; /* as sn_solver_input.contacts */
    sn_indices islands;      /* the first node of each */
    sn_indices mechanisms;   /* how many each island has */
    sn_indices moving_ends;  /* likewise: two for each contact between moving bodies */
    sn_indices parents;
    bool bounces, controlled; /* as in sn_tick */
} sn_survey;

/* Follows the plan, once that is closed. */
bool sn_survey_plan(sn_survey *survey, const sn_plan *plan, sn_model *model);

/* Finds the islands and each node's demands. Only the mechanisms that are cheap or forced are left
 * direct, and every node is left at level 0. */
bool sn_survey_step(sn_survey *survey, sn_plan *plan, sn_model *model, const sn_solver_input *input,
                    const sn_tick *tick);

/* Records this step's demands and treatments in the model. */
void sn_survey_record(sn_survey *survey, sn_plan *plan, sn_model *model);
void sn_survey_free(sn_survey *survey, sn_memory *memory);

/* A node's work in a substep on each path, with its share of its contacts. The direct work is
 * infinite if it cannot go there. */
float sn_wide_work(const sn_survey *survey, const sn_plan *plan, uint32_t node);
float sn_direct_work(const sn_survey *survey, const sn_plan *plan, uint32_t node);

/* See SN_PILE_CONTACTS. */
bool sn_is_in_pile(const sn_survey *survey, uint32_t node);

static inline const sn_mechanism *sn_node_mechanism(const sn_plan *plan, uint32_t node) {
    return node < plan->mechanisms.count ? &plan->mechanisms.data[node] : NULL;
}
