#include "breaking/overloads.h"

#include "math/angles.h"
#include "model/joints.h"

/* The share of a turning load that can be left in a mean which should cancel, since the substeps do
 * not sample it quite evenly. */
#define MEAN_DOUBT 0.01

/* A relieved part is left at this share of its threshold, so that rounding the mix to floats cannot
 * break it. */
#define RELIEVED_SHARE 0.99999

typedef struct {
    double x, y, z;
} load;

/* One threshold, and the loads that it is weighed against. */
typedef struct {
    uint32_t part;
    double threshold;
    load counted, latest;
} gauge;

static double dot(load a, load b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static double size_of(load a) { return sqrt(dot(a, a)); }

static load plus(load a, load b, double times) {
    return (load){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

static gauge joint_gauge(const sn_checkpoint *checkpoint, uint32_t place, bool torque) {
    const sn_kept *kept = &checkpoint->kept[SN_KEPT_JOINTS];
    const sn_joint_data *joint = &checkpoint->model->joints.data[kept->slots.data[place]];
    const float *counted = kept->counted.data[place].values + (torque ? 3 : 0);
    sn_vec3 latest = torque ? joint->torque : joint->force;
    return (gauge){kept->slots.data[place],
                   torque ? joint->break_torque : joint->break_force,
                   {counted[0], counted[1], counted[2]},
                   {latest.x, latest.y, latest.z}};
}

static gauge gear_gauge(const sn_checkpoint *checkpoint, uint32_t place) {
    const sn_kept *kept = &checkpoint->kept[SN_KEPT_GEARS];
    const sn_gear_data *gear = &checkpoint->model->gears.data[kept->slots.data[place]];
    return (gauge){SN_GEAR_PART + kept->slots.data[place],
                   gear->break_torque,
                   {kept->counted.data[place].values[0] * gear->weights[0], 0, 0},
                   {gear->mean * gear->weights[0], 0, 0}};
}

static gauge gauge_at(const sn_checkpoint *checkpoint, const sn_kept_island *island, uint32_t i) {
    uint32_t of_joints = 2 * (island->end[SN_KEPT_JOINTS] - island->begin[SN_KEPT_JOINTS]);
    return i < of_joints ? joint_gauge(checkpoint, island->begin[SN_KEPT_JOINTS] + i / 2, i % 2)
                         : gear_gauge(checkpoint, island->begin[SN_KEPT_GEARS] + i - of_joints);
}

static double mean_load(const gauge *g, const sn_kept_island *island) {
    return size_of(plus(g->counted, g->latest, 1 - island->counted_share));
}

/* The mean load over the threshold, or 0 if the part is not overloaded. */
static double overload_of(const gauge *g, double mean) {
    if (mean <= g->threshold || size_of(g->latest) <= g->threshold) return 0;
    return g->threshold > 0 ? mean / g->threshold : INFINITY;
}

/* The greatest t with |from + t way| <= threshold, or 0 if there is no positive one. */
static double reach(load from, load way, double threshold) {
    double a = dot(way, way), b = dot(from, way), room = threshold * threshold - dot(from, from);
    double discriminant = b * b + a * room;
    if (a == 0 || discriminant <= 0) return 0;
    double t = (sqrt(discriminant) - b) / a;
    return t > 0 ? t : 0;
}

/* The share of a load that goes round with the joint's faster body which is left in its mean. For a
 * turn t that is |sin(t / 2) / (t / 2)|. */
static double share_in_mean(const sn_model *model, const sn_joint_data *joint, float dt) {
    double turn = 0, sine, cosine;
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side] == SN_NONE) continue;
        sn_vec3 spin = model->bodies.data[joint->bodies[side]].spin;
        if (sn_turns_far(spin, dt)) turn = sn_max(v3_length(spin) * dt, (float)turn);
    }
    if (turn == 0) return 1;
    sn_sin_cos(turn / 2, &sine, &cosine);
    return fabs(sine) / (turn / 2);
}

/* `last` is the load in the last substep, and the mean is raised no further than to that. */
static void unwind(const sn_model *model, const sn_joint_data *joint, float dt, const float last[3],
                   float threshold, sn_vec3 *mean) {
    sn_vec3 latest = v3(last[0], last[1], last[2]);
    if (!sn_exceeds(latest, threshold)) return;
    double size = v3_length(*mean), most = v3_length(latest),
           steady = size / (share_in_mean(model, joint, dt) + MEAN_DOUBT),
           lasting = steady < most ? steady : most;
    if (lasting > threshold && lasting > size && size > 0)
        *mean = v3_scale(*mean, (float)(lasting / size));
}

void sn_unwind_loads(sn_model *model, const sn_indices *joints, float dt) {
    for (uint32_t i = 0; i < joints->count; i++) {
        sn_joint_data *joint = &model->joints.data[joints->data[i]];
        if (joint->marks & SN_LUMPED) continue;
        unwind(model, joint, dt, joint->load + SN_X, joint->break_force, &joint->force);
        unwind(model, joint, dt, joint->load + SN_TWIST, joint->break_torque, &joint->torque);
    }
}

bool sn_island_is_overloaded(const sn_checkpoint *checkpoint, const sn_kept_island *island) {
    const sn_model *model = checkpoint->model;
    const uint32_t *joints = checkpoint->kept[SN_KEPT_JOINTS].slots.data,
                   *gears = checkpoint->kept[SN_KEPT_GEARS].slots.data;
    SN_EACH_KEPT (i, island, SN_KEPT_JOINTS)
        if (sn_joint_is_overloaded(&model->joints.data[joints[i]])) return true;
    SN_EACH_KEPT (i, island, SN_KEPT_GEARS)
        if (sn_gear_is_overloaded(&model->gears.data[gears[i]])) return true;
    return false;
}

sn_verdict sn_weigh_island(const sn_checkpoint *checkpoint, const sn_kept_island *island) {
    sn_verdict verdict = {0, SN_NONE, 1 - island->counted_share};
    for (uint32_t i = 0; i < sn_count_thresholds(island); i++) {
        gauge g = gauge_at(checkpoint, island, i);
        double mean = mean_load(&g, island);
        if (mean <= g.threshold) continue;
        double share = reach(g.counted, g.latest, g.threshold), overload = overload_of(&g, mean);
        if (share < verdict.share) verdict.share = share;
        if (overload > verdict.worst || (overload == verdict.worst && g.part < verdict.part))
            verdict.worst = overload, verdict.part = g.part;
    }
    return verdict;
}

/* With the factor f, a mean load is L + f (C - c L). */
double sn_relief_factor(const sn_checkpoint *checkpoint, const sn_kept_island *island) {
    double least = 1;
    for (uint32_t i = 0; i < sn_count_thresholds(island); i++) {
        gauge g = gauge_at(checkpoint, island, i);
        double allowed = RELIEVED_SHARE * g.threshold;
        if (mean_load(&g, island) <= allowed || size_of(g.latest) > g.threshold) continue;
        double factor = reach(g.latest, plus(g.counted, g.latest, -island->counted_share), allowed);
        if (factor < least) least = factor;
    }
    return least;
}

void sn_list_overloaded(const sn_checkpoint *checkpoint, const sn_kept_island *island, double least,
                        sn_indices *parts) {
    for (uint32_t i = 0; i < sn_count_thresholds(island); i++) {
        gauge g = gauge_at(checkpoint, island, i);
        double overload = overload_of(&g, mean_load(&g, island));
        if (overload > 0 && overload >= least) parts->data[parts->count++] = g.part;
    }
}
