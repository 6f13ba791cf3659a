/* What the solver is told about a step, besides the model. */
#pragma once

#include "base/team.h"

typedef struct {
    float dt;
    uint32_t simd; /* as sn_resolve_simd gives it */
    sn_team *team;
    /* Slots in model->contacts, in an order that a save preserves. Each has an awake dynamic body;
     * a body that is not awake is taken as fixed. */
    const uint32_t *contacts;
    uint32_t contact_count;
} sn_solver_input;
