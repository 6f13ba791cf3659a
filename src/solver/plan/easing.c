#include "solver/plan/easing.h"

#include "solver/plan/policy.h"
#include "solver/plan/traits.h"

/* In units of level 0's. */
static float stiffness_at(uint32_t level) {
    float multiple = (float)sn_level_multiple(level);
    return multiple * multiple;
}

/* Whether it may soften as fast near a lasting demand as anywhere: see SN_MOST_QUICK_BODIES. */
static bool is_quick(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    return mechanism && mechanism->posed && mechanism->bodies.count <= SN_MOST_QUICK_BODIES &&
           !sn_is_still(plan, model, mechanism);
}

void sn_limit_easing(sn_survey *survey, const sn_plan *plan, const sn_model *model, uint32_t index,
                     float dt) {
    sn_node *node = &survey->nodes.data[index];
    const sn_mechanism *mechanism = sn_node_mechanism(plan, index);
    const sn_history *history = &node->history;
    node->compliances = (sn_range){0, 1};
    node->least_level = 0;
    node->ease = 1;
    bool calm = !history->treatment && history->demands[SN_ROUTINE] + history->stiffening == 0;
    if (node->direct || node->sag == 0 || calm) return;

    /* Only a load that has lasted has left any sag to give back. */
    float lasting = sn_max(history->demands[SN_ROUTINE], 1);
    float step =
        dt / (SN_SAGGING_TIME * sn_min(node->sag / model->settings.tolerance, lasting * lasting));
    float growth = 1 + dt / SN_EASING_TIME;
    /* One that leaves the direct path starts stiff enough to sag by only a part of a tolerance. */
    float last = history->treatment & (SN_WAS_CHEAP | SN_WAS_CHOSEN)
                     ? 1 / (SN_HELD_DEMAND * SN_HELD_DEMAND * sn_max(node->strain, 1))
                     : 1 / (1 + history->stiffening);
    node->compliances =
        (sn_range){sn_min(last / growth, last - step), sn_max(last * growth, last + step)};

    /* Stiffness that followed a load up and down would pump whatever bounces on it. So near the
     * demand of a lasting load, it is given up only slowly. What a blow asked for is not kept. */
    if (history->demands[SN_ROUTINE] > 0 && node->strain > 0 && !is_quick(plan, model, mechanism)) {
        float held = SN_HELD_DEMAND * sn_min(history->demands[SN_ROUTINE], sqrtf(node->strain));
        node->compliances.upper = sn_max(last * (1 + dt / SN_SOFTENING_TIME),
                                         sn_min(node->compliances.upper, 1 / (held * held)));
    }

    /* A blow cannot wait, and hides the jerk. */
    float blow = SN_HYSTERESIS * sn_max(node->demands[SN_URGENT], node->folding);
    if (blow * blow * node->compliances.lower > 1) node->compliances.lower = 0;
    while (node->least_level + 1 < SN_LEVELS &&
           stiffness_at(node->least_level) * node->compliances.upper < 1)
        node->least_level++;
}

void sn_ease_node(sn_node *node) {
    if (node->direct) return;
    float compliance = sn_min(sn_max(1 / stiffness_at(node->aim), node->compliances.lower),
                              node->compliances.upper);
    if (node->aim != node->level || compliance > 1 / stiffness_at(node->aim))
        node->ease = sn_min(1 / (compliance * stiffness_at(node->level)), 1);
}

float sn_stiffening_of(const sn_node *node) {
    return node->direct ? 0 : sn_max(node->ease * stiffness_at(node->level) - 1, 0);
}
