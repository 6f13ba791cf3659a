/* The loads of a lump's welds. A bridge carries the needs of all that lies beyond it, which is
 * exact. The welds in loops share theirs as stiff springs would: see network.h. */
#include "solver/lumps/lump.h"
#include "solver/plan/policy.h"

/* The error of one weld's load has no more energy than the error of all. But the network only
 * estimates that, and so the bound is widened by this. */
#define DOUBT_MARGIN 2.0

/* As in the solver, a load beyond this is not real, and is dropped. */
#define LARGEST_LOAD 1e30

/* On body B, in the lump's axes. The torque is about the weld. */
typedef struct {
    sn_point force, torque;
} weld_load;

static uint32_t parent_of(const sn_lump *lump, uint32_t node) {
    const uint32_t *nodes = lump->welds.data[lump->nodes.data[node].weld].nodes;
    return nodes[nodes[0] == node];
}

/* Leaves each node with only what it needs from the welds in loops. */
static void load_bridges(sn_lump *lump) {
    sn_lump_node *nodes = lump->nodes.data;
    for (uint32_t i = 0; i < lump->nodes.count; i++) nodes[i].subtree = nodes[i].need;
    for (uint32_t i = lump->nodes.count; i-- > 1;) {
        sn_lump_node *parent = &nodes[parent_of(lump, i)];
        parent->subtree = spatial_add(parent->subtree, nodes[i].subtree);
        if (!lump->welds.data[nodes[i].weld].bridge) continue;
        parent->need = spatial_add(parent->need, nodes[i].subtree);
        nodes[i].need = spatial_sub(nodes[i].need, nodes[i].subtree);
    }
}

SN_INLINE weld_load load_of(const sn_lump *lump, const sn_lump_weld *weld) {
    if (weld->bridge) {
        int far = weld->nodes[1] > weld->nodes[0];
        sn_spatial wrench = spatial_scale(lump->nodes.data[weld->nodes[far]].subtree, far ? 1 : -1);
        return (weld_load){wrench.linear, torque_about(wrench, weld->at)};
    }
    const sn_network_unknown *unknowns = lump->network.unknowns.data;
    sn_spatial strain =
        spatial_sub(unknowns[weld->nodes[1]].motion, unknowns[weld->nodes[0]].motion);
    return (weld_load){
        d3_scale(d3_add(strain.linear, d3_cross(strain.angular, weld->at)), weld->linear),
        d3_scale(strain.angular, weld->angular)};
}

/* As the solver keeps a weld's warm start: the force in world axes, the torque in its own. */
SN_INLINE weld_load last_load(const sn_lump_weld *weld, const sn_joint_data *joint,
                              sn_quat orientation) {
    const float *load = joint->load;
    return (weld_load){
        d3_from(quat_unrotate(orientation, v3(load[SN_X], load[SN_Y], load[SN_Z]))),
        d3_from(quat_rotate(weld->axes, v3(load[SN_TWIST], load[SN_SWING_Y], load[SN_SWING_Z])))};
}

/* The last step's strains, added up along the tree, give its motions back. So the guess comes from
 * the saved state alone, and can hold no stress that the springs would not. */
static void start_network(sn_lump *lump, const sn_model *model) {
    sn_network *network = &lump->network;
    sn_network_unknown *unknowns = network->unknowns.data;
    unknowns[0].motion = (sn_spatial){0};
    for (uint32_t i = 0; i < lump->nodes.count; i++) {
        network->nodes.data[i].residual = lump->nodes.data[i].need;
        if (i == 0) continue;
        const sn_lump_weld *weld = &lump->welds.data[lump->nodes.data[i].weld];
        unknowns[i].motion = (sn_spatial){0};
        if (weld->bridge) continue;
        weld_load load = last_load(weld, &model->joints.data[weld->joint], lump->start);
        sn_point turn = d3_scale(load.torque, 1 / weld->angular);
        sn_spatial strain = {
            d3_sub(d3_scale(load.force, 1 / weld->linear), d3_cross(turn, weld->at)), turn};
        unknowns[i].motion = spatial_add_scaled(unknowns[parent_of(lump, i)].motion, strain,
                                                weld->nodes[1] == i ? 1 : -1);
    }
    sn_network_start(network);
}

/* A bound on the error of a force or torque with this stiffness. */
SN_INLINE double doubt_of(const sn_lump *lump, double stiffness) {
    return DOUBT_MARGIN * sqrt(stiffness * lump->network.error);
}

SN_INLINE bool is_undecided(const sn_lump *lump, sn_point load, double stiffness, float threshold) {
    if (!(threshold < INFINITY)) return false;
    double doubt = doubt_of(lump, stiffness);
    return doubt > SN_BREAK_ACCURACY * threshold && fabs(d3_length(load) - threshold) < doubt;
}

static bool any_undecided(const sn_lump *lump) {
    for (uint32_t w = 0; w < lump->welds.count; w++) {
        const sn_lump_weld *weld = &lump->welds.data[w];
        if (weld->bridge) continue;
        weld_load load = load_of(lump, weld);
        if (is_undecided(lump, load.force, weld->linear, weld->break_force) ||
            is_undecided(lump, load.torque, weld->angular, weld->break_torque))
            return true;
    }
    return false;
}

static void solve_network(sn_lump *lump, const sn_model *model) {
    sn_network *network = &lump->network;
    start_network(lump, model);
    uint32_t usual = SN_LEAST_LOAD_ITERATIONS + SN_USUAL_LOAD_WORK / network->springs.count;
    for (uint32_t done = 1; done <= SN_MOST_LOAD_ITERATIONS; done++) {
        sn_network_iterate(network);
        lump->work += (uint64_t)SN_SPRING_WORK * network->springs.count;
        bool accurate = !(network->error > SN_LOAD_ACCURACY * SN_LOAD_ACCURACY * network->energy);
        if ((accurate || done >= usual) && !any_undecided(lump)) break;
    }
}

/* A load that is over its threshold by less than its doubt is reported as just under it. */
SN_INLINE sn_point sure_part(const sn_lump *lump, sn_point load, double stiffness,
                             float threshold) {
    const double under = 0.9999; /* by more than rounding */
    if (d3_dot(load, load) <= (double)threshold * threshold * (under * under)) return load;
    double size = d3_length(load);
    return size - doubt_of(lump, stiffness) > threshold ? load
                                                        : d3_scale(load, under * threshold / size);
}

SN_INLINE sn_vec3 blend(sn_vec3 old, sn_point load, float weight) {
    sn_vec3 sane = d3_dot(load, load) < LARGEST_LOAD * LARGEST_LOAD ? d3_round(load) : v3_zero();
    return weight < 1 ? v3_add_scaled(old, v3_sub(sane, old), weight) : sane;
}

SN_INLINE void blend_into(float three[3], sn_point load, float weight) {
    sn_vec3 blended = blend(v3(three[0], three[1], three[2]), load, weight);
    three[0] = blended.x;
    three[1] = blended.y;
    three[2] = blended.z;
}

void sn_load_welds(sn_lump *lump, const sn_lump_step *step, sn_placement middle) {
    load_bridges(lump);
    if (lump->network.levels) solve_network(lump, step->model);
    sn_placement end = placement_of(d3(0, 0, 0), lump->stand_in.orientation);
    uint32_t root = lump->root == SN_NONE ? SN_NONE : lump->ends.data[lump->root].end / 2;
    for (uint32_t w = 0; w < lump->welds.count; w++) {
        const sn_lump_weld *weld = &lump->welds.data[w];
        sn_joint_data *joint = &step->model->joints.data[weld->joint];
        weld_load load = load_of(lump, weld);
        if (weld->joint == root) {
            joint->force = lump->root_force;
            joint->torque = lump->root_torque;
        } else {
            blend_into(joint->load + SN_X, placement_rotate(end, load.force), step->load_weight);
            blend_into(joint->load + SN_TWIST, d3_unrotate(weld->axes, load.torque),
                       step->load_weight);
        }
        if (!weld->bridge)
            load = (weld_load){sure_part(lump, load.force, weld->linear, weld->break_force),
                               sure_part(lump, load.torque, weld->angular, weld->break_torque)};
        joint->force = blend(joint->force, placement_rotate(middle, load.force), step->freshness);
        joint->torque =
            blend(joint->torque, placement_rotate(middle, load.torque), step->freshness);
    }
}
