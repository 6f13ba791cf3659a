/* Gives each island a treatment: a level of substeps, and which of its nodes are solved directly.
 *
 * An island asks for the cheapest treatment that meets its nodes' demands. What that costs beyond
 * the world's own substeps comes out of the budget: first for the urgent demands, then for the
 * routine ones, and in each round for the islands with the most error for their cost first. */
#pragma once

#include "solver/plan/survey.h"

typedef struct {
    uint8_t level;
    uint8_t aim;    /* the level that it would have, but for easing */
    uint8_t demand; /* SN_ROUTINE or SN_URGENT */
    float most;     /* nodes with more of that demand go direct */
    float charge;   /* to the budget, for a substep */
} sn_treatment;

/* An island that asks for more than level 0. */
typedef struct {
    uint32_t first; /* node */
    float work;     /* in a substep, as the survey left it */
    float taken_in; /* the part of that for the neighbours that its direct nodes take in */
    /* The mean of 1 / sqrt(mass) over its nodes, to which a load's demand is in proportion. */
    float lightness;
    float patience; /* its urgent demands are divided by this */
    sn_treatment given, wanted;
    bool pile, may_break;
    bool crushed;  /* an urgent demand is beyond the finest wide level */
    bool rebounds; /* a node that is not yet direct does */
} sn_request;

typedef struct {
    SN_ARRAY(sn_request) requests;
    SN_ARRAY(uint64_t) keys;
    uint32_t over_budget; /* islands */
    sn_bits few;          /* the posed mechanisms that count as exacting */
} sn_choice;

/* Sets the nodes' `level`, `direct` and `chosen`. False if memory runs out. */
bool sn_choose_treatments(sn_choice *choice, sn_survey *survey, const sn_plan *plan,
                          sn_model *model);
void sn_choice_free(sn_choice *choice, sn_memory *memory);
