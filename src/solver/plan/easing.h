/* Eases a change of treatment. A wide row's stiffness goes with the square of its level's multiple.
 * If that jumped, a loaded chain would drop or snap back by all of its sag, and the jerk could
 * break it. So each node has a stiffness of its own, which follows its level's a little at a time.
 */
#pragma once

#include "solver/plan/survey.h"

/* Sets the range of compliance that the node may have in this step, and the least level that can
 * give it. Needs its sag and its demands. */
void sn_limit_easing(sn_survey *survey, const sn_plan *plan, const sn_model *model, uint32_t index,
                     float dt);

/* Sets the node's `ease`, once it has its treatment. */
void sn_ease_node(sn_node *node);

/* For sn_history.stiffening. */
float sn_stiffening_of(const sn_node *node);

/* The ease of what acts between two bodies, either of which may be SN_NONE. */
static inline float sn_ease_between(const sn_survey *survey, const sn_model *model,
                                    const uint32_t bodies[2]) {
    float ease = 1;
    for (int side = 0; side < 2; side++)
        if (sn_bits_has(&model->awake, bodies[side]) &&
            survey->members.data[bodies[side]].node != SN_NONE)
            ease = sn_min(survey->nodes.data[survey->members.data[bodies[side]].node].ease, ease);
    return ease;
}
