/* Eases the demands of loose bodies in a pile that is churning. */
#pragma once

#include "solver/plan/survey.h"

/* Call once the islands are listed, while the nodes hold the squares of their contacts' demands. */
void sn_allow_for_churn(sn_survey *survey, const sn_model *model);
