#include "solver/plan/forecast.h"

#include "math/angles.h"
#include "solver/plan/policy.h"
#include "solver/plan/springs.h"
#include "solver/plan/traits.h"

/* How many records ahead a loop asks for. */
enum { LOOKAHEAD = 16 };

static float squared(float x) { return x * x; }

sn_forecast sn_begin_forecast(const sn_survey *survey, const sn_plan *plan, const sn_model *model,
                              const sn_tick *tick, float dt) {
    return (sn_forecast){.survey = survey,
                         .plan = plan,
                         .model = model,
                         .dt = dt,
                         .h = tick->steady,
                         .step_rate = 1 / (tick->steady * (float)model->settings.substeps),
                         .compliance = sn_wide_compliance(tick->steady)};
}

bool sn_is_new(const sn_forecast *forecast, uint32_t node) {
    const sn_mechanism *mechanism = sn_node_mechanism(forecast->plan, node);
    if (!mechanism || mechanism->path != SN_SOLVER_AUTO || !mechanism->joints.count) return false;
    uint32_t first = forecast->plan->joints.data[mechanism->joints.first];
    return forecast->model->joints.data[first].path == SN_SOLVER_AUTO;
}

/* How fast each body moves towards the other, at the point that closes fastest of those that meet
 * within the step. Returns the sum. */
static float closing_speeds(const sn_forecast *forecast, const sn_contact_data *contact,
                            float speeds[2]) {
    const sn_body_data *a = &forecast->model->bodies.data[contact->bodies[0]],
                       *b = &forecast->model->bodies.data[contact->bodies[1]];
    sn_vec3 normal = contact->manifold.normal;
    sn_vec3 arms[2] = {v3_cross(normal, a->spin), v3_cross(normal, b->spin)};
    float along[2] = {v3_dot(a->velocity, normal), v3_dot(b->velocity, normal)}, fastest = 0;
    speeds[0] = speeds[1] = 0;
    for (uint32_t i = 0; i < contact->manifold.count; i++) {
        const sn_manifold_point *point = &contact->manifold.points[i];
        float of_a = along[0] + v3_dot(arms[0], point->lever_a),
              of_b = -along[1] - v3_dot(arms[1], point->lever_b), sum = of_a + of_b;
        if (sum <= fastest || sum * forecast->dt < point->separation) continue;
        fastest = sum;
        speeds[0] = of_a;
        speeds[1] = of_b;
    }
    return fastest;
}

/* The demand of stopping `ratio` times a body's mass through that body. */
static float blow_demand(const sn_forecast *forecast, float speed, float ratio, float strictness) {
    return speed * forecast->h * (SN_STOPPING_SUBSTEPS / SN_PEAK_TOLERANCES) * (sqrtf(ratio) - 1) *
           strictness;
}

/* Whether a body that runs into one of 1 / `ratio` its mass would rebound by over a tolerance. */
static bool would_rebound(float speed, float ratio, float strictness) {
    float share = sn_min(SN_REBOUND_SHARE * (ratio - 1), SN_MOST_REBOUND_SHARE);
    return speed > 0 && squared(share * speed) * strictness > 2 * SN_REBOUND_GRAVITY;
}

/* A blow harms in two ways. A body that is stopped has to stop the rest of its mechanism, which
 * opens the joints for a moment; that is never a reason to go direct. Joints are solved before
 * contacts, so even a body that outweighs the rest leaves them behind for one substep, by the speed
 * that it loses. And a heavy node that runs into a light one crushes it against whatever is behind,
 * and rebounds. Like loose bodies do neither. */
static float impact_demand(const sn_forecast *forecast, const sn_contact_data *contact,
                           const sn_member ends[2], float strictness, bool *rebounds) {
    const sn_mechanism *opened[2] = {sn_node_mechanism(forecast->plan, ends[0].node),
                                     sn_node_mechanism(forecast->plan, ends[1].node)};
    bool both_give = ends[0].node != SN_NONE && ends[1].node != SN_NONE;
    *rebounds = false;
    if (!opened[0] && !opened[1] && (!both_give || ends[0].inverse_mass == ends[1].inverse_mass))
        return 0;
    float masses[2], speeds[2], demand = 0;
    float speed = closing_speeds(forecast, contact, speeds);
    if (speed < SN_RESTING_SPEED) return 0;
    for (int side = 0; side < 2; side++) {
        uint32_t node = ends[side].node;
        masses[side] = node == SN_NONE ? INFINITY : forecast->survey->nodes.data[node].mass;
    }
    int heavy = masses[1] > masses[0];
    for (int side = 0; side < 2; side++) {
        if (!opened[side]) continue;
        float ratio = sn_min(masses[!heavy] * ends[side].inverse_mass, SN_MOST_STOPPED_RATIO);
        float strictest = sn_max(opened[side]->strictness, ends[side].strictness);
        demand = sn_max(blow_demand(forecast, speed, ratio, strictest), demand);
        if (!opened[side]->joints.count) continue;
        float lost = speed / (1 + 1 / (masses[!side] * ends[side].inverse_mass));
        demand = sn_max(lost * forecast->h * strictest * (1 / SN_PEAK_TOLERANCES), demand);
    }
    demand = sn_min(demand, (float)sn_level_multiple(SN_FINEST_WIDE_LEVEL));
    if (!both_give) return demand;
    float ratio = masses[heavy] / masses[!heavy], own_speed = sn_min(speeds[heavy], speed);
    *rebounds = would_rebound(own_speed, ratio, strictness);
    if (ratio <= SN_LIKE_MASS_RATIO) return demand;
    return sn_max(blow_demand(forecast, own_speed, ratio / SN_LIKE_MASS_RATIO, strictness), demand);
}

/* A contact that touches but has borne nothing yet may get the weight of the body above it, or of
 * all its mechanism if that is new. */
static float first_load(const sn_forecast *forecast, const sn_contact_data *contact,
                        const sn_member ends[2], float strictness) {
    if (ends[0].node == SN_NONE || ends[1].node == SN_NONE ||
        sn_least_separation(&contact->manifold) * strictness > 1)
        return 0;
    float fall = v3_dot(forecast->model->settings.gravity, contact->manifold.normal);
    sn_member above = ends[fall < 0];
    if (sn_is_new(forecast, above.node))
        return fabsf(fall) * forecast->survey->nodes.data[above.node].mass;
    return fabsf(fall) / above.inverse_mass;
}

/* How much further a contact's most loaded point sinks than it would under the bodies' centres. */
static float unevenness(const sn_contact_data *contact, const sn_member ends[2]) {
    float sum = 0, most = 0, mobility = 0;
    for (uint32_t i = 0; i < contact->manifold.count; i++) {
        sum += contact->loads[i];
        most = sn_max(contact->loads[i], most);
    }
    float corner = sum > 0 ? sn_max(SN_CORNER_MOBILITY * most / sum, 1) : 1;
    for (int side = 0; side < 2; side++)
        mobility += ends[side].inverse_mass * (contact->radii[side] > 0 ? 1 : corner);
    return mobility / (ends[0].inverse_mass + ends[1].inverse_mass);
}

/* A blow comes with the whole of a mechanism behind it. A lasting load does not. */
static bool is_crushed(const sn_forecast *forecast, const sn_member ends[2], float load,
                       bool blow) {
    float lightest = INFINITY, heaviest = load / SN_CRUSHING_GRAVITY;
    for (int side = 0; side < 2; side++) {
        if (ends[side].node == SN_NONE) continue;
        float mass = forecast->survey->nodes.data[ends[side].node].mass;
        lightest = sn_min(mass, lightest);
        heaviest = sn_max(blow ? mass : 1 / ends[side].inverse_mass, heaviest);
    }
    return heaviest > SN_CRUSHING_RATIO * lightest;
}

/* A light mechanism that is tied to something fixed may be there to catch what is heavy. */
static bool is_tied_down(const sn_forecast *forecast, uint32_t node) {
    const sn_mechanism *mechanism = sn_node_mechanism(forecast->plan, node);
    return mechanism && (mechanism->pattern == SN_NONE ||
                         sn_pattern_at(&forecast->plan->patterns, mechanism->pattern).outside_ends);
}

/* Whether a node could be shot out from under one that would crush it. Their contact must then
 * give, even if the island is solved directly for other reasons. Once both are slow it may be
 * rigid, so that the light one is not left sunk. */
static bool could_be_shot_out(const sn_forecast *forecast, const sn_link *link) {
    if (link->nodes[0] == SN_NONE || link->nodes[1] == SN_NONE) return false;
    const sn_node *nodes = forecast->survey->nodes.data;
    float masses[2] = {nodes[link->nodes[0]].mass, nodes[link->nodes[1]].mass};
    int light = masses[1] < masses[0];
    if (masses[!light] <= SN_CRUSHING_RATIO * masses[light] ||
        is_tied_down(forecast, link->nodes[light]))
        return false;
    for (int side = 0; side < 2; side++) {
        const sn_body_data *body = &forecast->model->bodies.data[link->bodies[side]];
        if (v3_length(body->velocity) + v3_length(body->spin) * body->reach > SN_DRIVEN_SPEED)
            return true;
    }
    return false;
}

void sn_forecast_contact(const sn_forecast *forecast, const sn_contact_data *contact,
                         sn_link *link) {
    sn_member ends[2] = {{.node = SN_NONE}, {.node = SN_NONE}};
    for (int side = 0; side < 2; side++) {
        uint32_t body = link->bodies[side] = contact->bodies[side];
        if (sn_bits_has(&forecast->model->awake, body))
            ends[side] = forecast->survey->members.data[body];
        link->nodes[side] = ends[side].node;
    }
    link->wide_only = could_be_shot_out(forecast, link);
    if (contact->control != SN_NONE) {
        const sn_control_data *control = &forecast->model->controls.data[contact->control];
        link->wide_only |= sn_control_needs_wide(control);
        for (int side = 0; side < 2; side++)
            if (!(control->moves >> side & 1)) ends[side] = (sn_member){.node = SN_NONE};
    }
    link->points = (uint8_t)contact->manifold.count;
    link->loaded = contact->impulse > 0;
    float strictness = sn_max(ends[0].strictness, ends[1].strictness), load = 0;
    for (uint32_t i = 0; i < contact->manifold.count; i++) load += contact->loads[i];
    load = link->loaded ? sn_min(load, contact->impulse * forecast->step_rate)
                        : first_load(forecast, contact, ends, strictness);
    link->sag = load * (ends[0].inverse_mass + ends[1].inverse_mass) * forecast->compliance;
    if (link->loaded && link->sag * strictness * SN_CORNER_MOBILITY > 1)
        link->sag *= unevenness(contact, ends);
    float strain = link->sag * strictness,
          impact = squared(impact_demand(forecast, contact, ends, strictness, &link->rebounds));
    if (strain + impact > 1 && is_crushed(forecast, ends, load, true)) {
        if (is_crushed(forecast, ends, load, false)) strain = 0;
        impact = 0;
        link->rebounds = false;
    }
    link->strain = strain;
    link->squared_demands[SN_ROUTINE] = sn_max(strain, impact);
    link->squared_demands[SN_URGENT] = sn_max(strain * (1 / SN_PEAK_TOLERANCES), impact);
}

static float squared_length(const float v[3]) {
    return squared(v[0]) + squared(v[1]) + squared(v[2]);
}

static bool has_stalled(const sn_model *model, const sn_joint_data *joint) {
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side] == SN_NONE) continue;
        sn_vec3 velocity = model->bodies.data[joint->bodies[side]].velocity;
        if (v3_dot(velocity, velocity) > squared(SN_HIDING_SPEED)) return false;
    }
    return true;
}

/* How far a unit of torque on a joint's motor moves its load, times omega^2. The load is taken to
 * be where the joint's force would make its torque. */
static float yield_at_load(const sn_model *model, const sn_joint_data *joint, float torque) {
    float force = v3_length(joint->force);
    float arm = torque < SN_LONGEST_ARM * force ? torque / force : SN_LONGEST_ARM;
    return arm * sn_inverse_masses_of(model, joint).angular;
}

/* The square of how far a joint's motors give, for a unit compliance. `weight` is 0, or what a new
 * joint may have to bear.
 *
 * A motor that is at its cap has let go, and asks for nothing more. But one that has stalled may be
 * there only because the level stiffened it. If its demand then went, it would give, come off its
 * cap and ask again, for ever. So it keeps up to the sag `held` that its node was treated for. */
static float squared_motor_sag(const sn_model *model, const sn_joint_data *joint,
                               const sn_yield *yield, float weight, bool anchored, float held) {
    float most = 0;
    for (int which = 0; which < 3; which++) {
        if (joint->drives[which] == SN_NONE) continue;
        const sn_drive_data *drive = &model->drives.data[joint->drives[which]];
        bool angular = which == SN_ANGULAR, capped = drive->capped >> SN_MOTOR & 1;
        float guess = sn_min(drive->def.motor_cap, angular ? weight * SN_HOLDING_LEVER : weight);
        float load =
            sn_min(squared_length(drive->load[SN_MOTOR]), squared_length(drive->mean[SN_MOTOR]));
        if (capped && !has_stalled(model, joint)) load = 0;
        load = sn_max(load, squared(guess));
        float give = angular ? yield->angular : yield->linear;
        if (angular && anchored) give = sn_max(yield_at_load(model, joint, sqrtf(load)), give);
        float sag = load * squared(give * (SN_SERVO_GIVE / sn_wide_compliance(1)));
        most = sn_max(capped && guess == 0 ? sn_min(sag, squared(held)) : sag, most);
    }
    return most;
}

/* Locks and limits give, and so do the motors that hold a pose. What a spring or any other motor
 * bears is no error. As for a contact, the load is the lesser of the last one and the step's mean,
 * since a blow that is over asks for nothing. */
static void forecast_joints(const sn_forecast *forecast, const sn_mechanism *mechanism,
                            sn_node *node) {
    const uint32_t *slots = forecast->plan->joints.data + mechanism->joints.first;
    float most = 0, strain = 0; /* both squared, and for a unit compliance */
    uint32_t culprit = 0;
    /* A new joint may have to bear the whole mechanism. That is far out for one too large to be
     * direct. */
    bool guessing = mechanism->path == SN_SOLVER_AUTO && mechanism->pattern != SN_NONE;
    float weight = v3_length(forecast->model->settings.gravity) * mechanism->mass;
    float held = squared(node->history.demands[SN_ROUTINE]) / forecast->compliance;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        if (i + LOOKAHEAD < mechanism->joints.count)
            sn_fetch(&forecast->model->joints.data[slots[i + LOOKAHEAD]],
                     offsetof(sn_joint_data, tolerance));
        const sn_joint_data *joint = &forecast->model->joints.data[slots[i]];
        const sn_yield *yield = &forecast->plan->yields.data[slots[i]];
        const float *load = joint->load;
        sn_vec3 force = v3(load[SN_X], load[SN_Y], load[SN_Z]);
        float pull = sn_min(v3_dot(force, force) + squared(load[SN_LENGTH]),
                            v3_dot(joint->force, joint->force));
        bool fresh = guessing && joint->path == SN_SOLVER_AUTO;
        if (fresh) pull = squared(weight);
        float sag = pull * squared(yield->linear);
        if (yield->angular > 0) {
            sn_vec3 torque = v3(load[SN_TWIST], load[SN_SWING_Y], load[SN_SWING_Z]);
            float twist = sn_min(v3_dot(torque, torque) + squared(load[SN_ELLIPSE]),
                                 v3_dot(joint->torque, joint->torque));
            sag = sn_max(twist * squared(yield->angular), sag);
        }
        if (mechanism->posed)
            sag = sn_max(squared_motor_sag(forecast->model, joint, yield, fresh ? weight : 0,
                                           mechanism->anchored, held / yield->strictness),
                         sag);
        strain = sn_max(sag * squared(yield->strictness), strain);
        if (sag > most) most = sag, culprit = slots[i];
    }
    most = sqrtf(most) * forecast->compliance;
    strain = sqrtf(strain) * forecast->compliance;
    if (most > node->sag) node->sag = most, node->culprit = culprit | SN_JOINT_CULPRIT;
    node->strain = sn_max(strain, node->strain);
    node->demands[SN_ROUTINE] = sn_max(strain, node->demands[SN_ROUTINE]);
    node->demands[SN_URGENT] = sn_max(strain * (1 / SN_PEAK_TOLERANCES), node->demands[SN_URGENT]);
}

/* How far a joint's angles are outside its ranges, taking each by itself. */
static float excess_of(const sn_joint_data *joint, sn_quat turn) {
    sn_vec3 found = sn_angles_of_quat(turn);
    float angles[3] = {found.x, found.y, found.z}, most = 0;
    for (int i = 0; i < 3; i++) {
        sn_range range = joint->ranges[SN_TWIST + i];
        if (!sn_range_is_locked(range))
            most = sn_max(sn_max(range.lower - angles[i], angles[i] - range.upper), most);
    }
    return most;
}

static float center_speed(const sn_forecast *forecast, const sn_mechanism *mechanism) {
    sn_vec3 momentum = v3_zero();
    for (uint32_t i = 0; i < mechanism->bodies.count; i++) {
        const sn_body_data *body =
            &forecast->model->bodies.data[forecast->plan->bodies.data[mechanism->bodies.first + i]];
        momentum = v3_add_scaled(momentum, body->velocity, body->mass);
    }
    return v3_length(momentum) / mechanism->mass;
}

/* A mechanism that folds against something until a joint meets its limit is stopped through that
 * joint, as in a landing. The speed is that of the two bodies' far ends, but a limb that only flaps
 * stops nothing, so it counts up to twice the centre of mass's, as the top of what topples has.
 */
static float limit_demand(const sn_forecast *forecast, const sn_mechanism *mechanism) {
    const sn_model *model = forecast->model;
    float most = 1 / SN_HYSTERESIS, least = most, fastest = 2 * center_speed(forecast, mechanism);
    if (blow_demand(forecast, fastest, SN_MOST_STOPPED_RATIO, mechanism->strictness) <= least)
        return 0;
    for (uint32_t i = mechanism->joints.first;
         i < mechanism->joints.first + mechanism->joints.count; i++) {
        sn_yield yield = forecast->plan->yields.data[forecast->plan->joints.data[i]];
        if (yield.span == 0) continue;
        const sn_joint_data *joint = &model->joints.data[forecast->plan->joints.data[i]];
        const sn_body_data *a = &model->bodies.data[joint->bodies[0]],
                           *b = &model->bodies.data[joint->bodies[1]];
        sn_vec3 spin = v3_sub(b->spin, a->spin);
        float demand = blow_demand(forecast, sn_min(v3_length(spin) * yield.span, fastest),
                                   SN_MOST_STOPPED_RATIO, yield.strictness);
        if (demand <= most) continue;
        sn_quat back = quat_inverse(quat_mul(a->pose.q, joint->frames[0].q)),
                end = quat_mul(b->pose.q, joint->frames[1].q);
        sn_quat later = quat_mul(sn_rotation_to_quat(v3_scale(spin, forecast->dt)), end);
        if (excess_of(joint, quat_mul(back, later)) > 0) most = demand;
    }
    return most > least ? sn_min(most, SN_MOST_FOLDING) : 0;
}

/* The squared rate at which a body's spin turns the levers of its joints, or its own angular
 * momentum. A balanced wheel on its hinge does neither. */
static float squared_turning(const sn_model *model, uint32_t slot) {
    const sn_body_data *body = &model->bodies.data[slot];
    sn_vec3 spin = quat_rotate(quat_inverse(body->orientation), body->spin),
            moments = body->inertia;
    sn_vec3 momentum = v3(moments.x * spin.x, moments.y * spin.y, moments.z * spin.z);
    sn_vec3 swept = v3_cross(spin, momentum);
    float most = sn_max(v3_dot(swept, swept) / v3_dot(momentum, momentum), 0);
    float shortest = squared(SN_SHORT_LEVER) * (moments.x + moments.y + moments.z) / body->mass;
    spin = quat_rotate(body->principal.q, spin);
    SN_EACH_END (end, model, slot) {
        const sn_joint_data *joint = &model->joints.data[end / 2];
        if (joint->flags & SN_JOINT_OFF) continue;
        sn_vec3 lever = v3_sub(joint->frames[end % 2].p, body->principal.p);
        swept = v3_cross(spin, lever);
        most = sn_max(sn_min(v3_dot(swept, swept) / shortest, v3_dot(spin, spin)), most);
    }
    return most;
}

static float turning_demand(const sn_forecast *forecast, const sn_mechanism *mechanism) {
    const uint32_t *slots = forecast->plan->bodies.data + mechanism->bodies.first;
    float to_demand = squared(forecast->h / SN_MOST_TURN);
    float most = 1 / (to_demand * squared(SN_HYSTERESIS)), least = most;
    for (uint32_t i = 0; i < mechanism->bodies.count; i++) {
        if (i + LOOKAHEAD < mechanism->bodies.count)
            SN_PREFETCH(&forecast->model->bodies.data[slots[i + LOOKAHEAD]].spin);
        sn_vec3 spin = forecast->model->bodies.data[slots[i]].spin;
        if (v3_dot(spin, spin) > most)
            most = sn_max(squared_turning(forecast->model, slots[i]), most);
    }
    return sn_max(
        most > least ? most * to_demand : 0,
        squared(sn_spring_demand(forecast->plan, forecast->model, mechanism, forecast->h)));
}

void sn_prefetch_mechanism(const sn_forecast *forecast, const sn_mechanism *mechanism) {
    const sn_plan *plan = forecast->plan;
    const sn_model *model = forecast->model;
    for (uint32_t i = 0; i < mechanism->bodies.count && i < LOOKAHEAD; i++)
        sn_fetch(&model->bodies.data[plan->bodies.data[mechanism->bodies.first + i]].velocity,
                 2 * sizeof(sn_vec3));
    if (mechanism->path == SN_SOLVER_DIRECT) return;
    for (uint32_t i = 0; i < mechanism->joints.count && i < LOOKAHEAD; i++)
        sn_fetch(&model->joints.data[plan->joints.data[mechanism->joints.first + i]],
                 offsetof(sn_joint_data, tolerance));
}

void sn_forecast_mechanism(const sn_forecast *forecast, const sn_mechanism *mechanism,
                           sn_node *node) {
    bool asks = mechanism->forced != SN_SOLVER_WIDE;
    if (!node->direct) forecast_joints(forecast, mechanism, node);
    node->folding = !node->direct && asks && node->contacts ? limit_demand(forecast, mechanism) : 0;
    if (node->direct || !asks) sn_waive_demands(node);
    node->demands[SN_TURNING] = asks ? turning_demand(forecast, mechanism) : 0;
}
