/* While a pile is poured or stirred, its loads move from body to body and its sag is lost in its
 * motion. Yet its worst contact would set the substeps for all of it. So its loose bodies may give
 * by a share of their own size, until it settles. */
#include "solver/plan/churn.h"

#include "model/spindle.h"
#include "solver/plan/policy.h"

static sn_node *first_of_island(const sn_survey *survey, uint32_t node) {
    return &survey->nodes.data[survey->islands.data[survey->nodes.data[node].island]];
}

/* Counts each island's loaded contacts, and those that tumble, on its first node. */
static void count_tumbling(const sn_survey *survey, const sn_model *model) {
    for (uint32_t i = 0; i < survey->islands.count; i++) {
        sn_node *first = &survey->nodes.data[survey->islands.data[i]];
        first->loaded = first->tumbling = 0;
    }
    for (const sn_link *link = survey->links.data; link < survey->links.data + survey->links.count;
         link++) {
        sn_node *first = first_of_island(survey, link->nodes[link->nodes[0] == SN_NONE]);
        sn_vec3 spin = v3_sub(model->bodies.data[link->bodies[0]].spin,
                              model->bodies.data[link->bodies[1]].spin);
        first->loaded += link->loaded;
        first->tumbling += link->loaded & (v3_dot(spin, spin) > SN_TUMBLING * SN_TUMBLING);
    }
}

/* From 0 to 1. */
static float churn_of(const sn_node *first) {
    float band = SN_CHURNING_SHARE * (float)first->loaded + SN_FEWEST_CHURNING;
    return sn_clamp((float)first->tumbling / band - 1, 0, 1);
}

/* A sag falls with the square of the substeps and a blow's error with the substeps, which is why
 * the urgent demand, that may be either, takes the square of its allowance. */
static void allow(sn_node *node, float tolerances) {
    float peaks = sn_max(tolerances / SN_PEAK_TOLERANCES, 1);
    node->demands[SN_URGENT] /= peaks * peaks;
    node->demands[SN_ROUTINE] =
        sn_max(node->demands[SN_ROUTINE] / tolerances, node->demands[SN_URGENT]);
}

void sn_allow_for_churn(sn_survey *survey, const sn_model *model) {
    bool counted = false;
    for (uint32_t i = survey->first_loose; i < survey->nodes.count; i++) {
        sn_node *node = &survey->nodes.data[i];
        if (node->demands[SN_ROUTINE] == 0) continue;
        if (!counted) count_tumbling(survey, model);
        counted = true;
        float churn = churn_of(first_of_island(survey, i));
        if (churn == 0) continue;
        float give = SN_CHURNING_GIVE * sn_body_girth(&model->bodies.data[node->body]);
        float most = sn_clamp(give / model->settings.tolerance, 1, SN_CHURNING_TOLERANCES);
        allow(node, 1 + churn * (most - 1));
    }
}
