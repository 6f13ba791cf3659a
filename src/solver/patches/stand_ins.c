/* Moves loads from a patch's members to its stand-ins, and back. Both ways keep their sum and their
 * moments. */
#include "math/precise.h"
#include "solver/patches/patches.h"
#include "solver/plan/policy.h"

enum { MOST_STAND_INS = SN_MOST_OUTLINE_POINTS / SN_MANIFOLD_POINTS };

#define LEAST_ARM 1e-6f /* m */

/* Loads along the normal, and their moments about the patch's origin. */
typedef struct {
    double sum, x, y;
} pressure;

/* What a set of contacts bears, on the patch's B and in its axes. */
typedef struct {
    pressure last;
    double impulse;
    sn_point friction;
    sn_point torque; /* with that of the friction about the origin */
} burden;

SN_INLINE pressure pressure_on(const sn_spots *spots, const float *loads, uint32_t points) {
    pressure found = {0};
    for (uint32_t k = 0; k < points; k++)
        found = (pressure){found.sum + loads[k], found.x + (double)loads[k] * spots->x[k],
                           found.y + (double)loads[k] * spots->y[k]};
    return found;
}

SN_INLINE void add_pressure(pressure *sum, pressure part, double times) {
    *sum =
        (pressure){sum->sum + times * part.sum, sum->x + times * part.x, sum->y + times * part.y};
}

SN_INLINE sn_point in_axes(const sn_mat3 *axes, sn_vec3 v) {
    return d3(v3_dot(axes->x, v), v3_dot(axes->y, v), v3_dot(axes->z, v));
}

SN_INLINE sn_vec3 from_axes(const sn_mat3 *axes, sn_point v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(axes->x, (float)v.x), axes->y, (float)v.y), axes->z,
                         (float)v.z);
}

/* A contact's friction acts at the centre of the `weights` on its points. */
SN_INLINE void add_burden(burden *sum, const sn_patch *patch, const sn_contact_data *contact,
                          const sn_spots *spots, bool flipped, const float *weights) {
    pressure own = pressure_on(spots, contact->loads, contact->manifold.count);
    sum->impulse += contact->impulse;
    if (!(own.sum > 0)) return;
    double sign = flipped ? -1 : 1;
    sn_point friction = in_axes(&patch->axes, contact->friction_force),
             torque = in_axes(&patch->axes, contact->friction_torque);
    pressure grip =
        weights == contact->loads ? own : pressure_on(spots, weights, contact->manifold.count);
    torque.z += (grip.x * friction.y - grip.y * friction.x) / grip.sum;
    add_pressure(&sum->last, own, 1);
    sum->friction = d3_add_scaled(sum->friction, d3(friction.x, friction.y, 0), sign);
    sum->torque = d3_add_scaled(sum->torque, torque, sign);
}

/* How a burden lies on a set of contacts. Friction goes with the load times the grip, and its twist
 * is made by a shear that grows from the centre of that, as in a bolted joint. */
typedef struct {
    sn_slope pressure;
    double scale;      /* makes that add up to exactly one */
    double grip_scale; /* the same for the load times the grip, or zero if nothing grips */
    double x, y;       /* the centre of that */
    double spread;     /* its mean squared distance from there */
} spreading;

static spreading spreading_by(const sn_spots *spots, uint32_t count, sn_slope fitted) {
    pressure grip = {0};
    double sum = 0, squares = 0;
    for (const sn_spots *at = spots; at < spots + count; at++) {
        for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
            double own = sn_spot_load(at, k, fitted), x = at->x[k], y = at->y[k];
            sum += own;
            own *= at->grip;
            add_pressure(&grip, (pressure){1, x, y}, own);
            squares += own * (x * x + y * y);
        }
    }
    if (!(sum > 0 && sum < INFINITY)) return (spreading){0};
    double scale = grip.sum > 0 ? 1 / grip.sum : 0, x = grip.x * scale, y = grip.y * scale;
    return (spreading){fitted, 1 / sum, scale, x, y, squares * scale - x * x - y * y};
}

static spreading spreading_over(const sn_spots *spots, uint32_t count, pressure load) {
    if (!(load.sum > 0)) return (spreading){0};
    return spreading_by(spots, count,
                        sn_fit_pressure(spots, count, load.x / load.sum, load.y / load.sum));
}

/* About the centre of the grip. */
SN_INLINE double twist_of(const burden *all, const spreading *by) {
    return all->torque.z - (by->x * all->friction.y - by->y * all->friction.x);
}

/* Sets a contact's warm start to its part of a burden. Returns its share of the load. */
SN_INLINE double take_part(sn_contact_data *contact, const sn_spots *spots, bool flipped,
                           const sn_patch *patch, const burden *all, const spreading *by) {
    pressure own = {0};
    double share = 0, squares = 0;
    for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
        double load = sn_spot_load(spots, k, by->pressure),
               grip = by->grip_scale * spots->grip * load;
        double x = spots->x[k] - by->x, y = spots->y[k] - by->y;
        contact->loads[k] = (float)(by->scale * load * all->last.sum);
        share += by->scale * load;
        add_pressure(&own, (pressure){1, x, y}, grip);
        squares += grip * (x * x + y * y);
    }
    double twist = twist_of(all, by);
    sn_point friction = d3_scale(all->friction, own.sum),
             torque = d3(all->torque.x * share, all->torque.y * share, twist * own.sum);
    if (own.sum > 0 && by->spread > SN_LEAST_PATCH_SPREAD) {
        double shear = twist / by->spread;
        friction = d3_add_scaled(friction, d3(-own.y, own.x, 0), shear);
        torque.z = shear * (squares - (own.x * own.x + own.y * own.y) / own.sum);
    }
    contact->friction_force = from_axes(&patch->axes, d3_scale(friction, flipped ? -1 : 1));
    contact->friction_torque = from_axes(&patch->axes, d3_scale(torque, flipped ? -1 : 1));
    return share;
}

/* Unlike materials ----------------------------------------------------------------------------- */

typedef struct {
    spreading by; /* over the members */
    double arm;   /* the grip's mean distance from its centre */
} mixture;

/* Gives `blank` the members' mean material, by the last step's pressure or else by an even one. */
static mixture mix_members(const sn_patches *patches, const sn_patch *patch, const sn_model *model,
                           pressure load, sn_contact_data *blank) {
    const sn_patch_member *members = patches->members.data + patch->members.first;
    const sn_spots *spots = patches->spots.data + patch->members.first;
    spreading by = spreading_over(spots, patch->members.count, load);
    if (!(by.scale > 0)) by = spreading_by(spots, patch->members.count, (sn_slope){1, 0, 0});
    double friction = 0, restitution = 0, rolling_resistance = 0, arm = 0;
    for (uint32_t i = 0; i < patch->members.count; i++) {
        const sn_contact_data *contact = &model->contacts.data[members[i].slot];
        double own = 0;
        for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
            double part = sn_spot_load(&spots[i], k, by.pressure);
            double x = spots[i].x[k] - by.x, y = spots[i].y[k] - by.y;
            own += part;
            arm += part * spots[i].grip * sqrt(x * x + y * y);
        }
        friction += own * contact->friction;
        restitution += own * contact->restitution;
        rolling_resistance += own * contact->rolling_resistance;
    }
    blank->friction = (float)(friction * by.scale);
    blank->restitution = sn_min((float)(restitution * by.scale), 1);
    blank->rolling_resistance = (float)(rolling_resistance * by.scale);
    return (mixture){by, arm * by.grip_scale};
}

/* Every stand-in rubs at the same place, so it does not matter how they share the load. */
static void take_grip(sn_contact_data *stand_in, sn_control_data *control, const sn_spots *spots,
                      const sn_patch *patch, const burden *all, const mixture *mix, double share) {
    if (!(mix->by.grip_scale > 0)) return;
    sn_fit_shares(spots, mix->by.x, mix->by.y, control->grip_shares);
    control->grip_arm = sn_max((float)mix->arm, LEAST_ARM);
    sn_point torque = d3(all->torque.x, all->torque.y, twist_of(all, &mix->by));
    stand_in->friction_force = from_axes(&patch->axes, d3_scale(all->friction, share));
    stand_in->friction_torque = from_axes(&patch->axes, d3_scale(torque, share));
}

/* Stand-ins ------------------------------------------------------------------------------------ */

static sn_contact_data *stand_in_of(const sn_model *model, const sn_patch *patch, uint32_t index) {
    return &model->contacts.data[model->contacts.slots.count + patch->stand_ins.first + index];
}

static sn_spots spots_of(const sn_patch *patch, const sn_manifold *manifold) {
    sn_spots spots;
    spots.grip = 1;
    for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
        const sn_manifold_point *point = &manifold->points[k < manifold->count ? k : 0];
        sn_vec3 at = v3_sub(patch->near ? point->lever_b : point->lever_a, patch->origin);
        spots.x[k] = v3_dot(at, patch->axes.x);
        spots.y[k] = v3_dot(at, patch->axes.y);
        spots.gap[k] = point->separation;
        spots.area[k] = k < manifold->count ? 1 / (float)manifold->count : 0;
    }
    return spots;
}

/* A contact with no points yet, and the first member's material. */
static sn_contact_data blank_for(const sn_patches *patches, const sn_patch *patch,
                                 const sn_model *model, burden *sum) {
    const sn_patch_member *members = patches->members.data + patch->members.first;
    const sn_contact_data *first = &model->contacts.data[members->slot];
    sn_contact_data blank = {
        .bodies = {first->bodies[members->flipped], first->bodies[!members->flipped]},
        .manifold.normal = patch->axes.z,
        .friction = first->friction,
        .restitution = first->restitution,
        .rolling_resistance = first->rolling_resistance,
        .radii = {INFINITY, INFINITY}};
    for (uint32_t i = 0; i < patch->members.count; i++) {
        const sn_contact_data *contact = &model->contacts.data[members[i].slot];
        add_burden(sum, patch, contact, &patches->spots.data[patch->members.first + i],
                   members[i].flipped, contact->loads);
        for (int side = 0; side < 2; side++)
            blank.radii[side] =
                sn_min(contact->radii[side != members[i].flipped], blank.radii[side]);
    }
    return blank;
}

static void add_corner(const sn_patches *patches, const sn_patch *patch, const sn_model *model,
                       uint32_t corner, sn_manifold *manifold) {
    const sn_patch_member *member =
        &patches->members.data[patch->members.first + corner / SN_MANIFOLD_POINTS];
    const sn_contact_data *contact = &model->contacts.data[member->slot];
    uint32_t point = corner % SN_MANIFOLD_POINTS < member->points ? corner % SN_MANIFOLD_POINTS : 0;
    manifold->points[manifold->count++] =
        (sn_manifold_point){.lever_a = sn_member_lever(contact, member, point, 0),
                            .lever_b = sn_member_lever(contact, member, point, 1),
                            .separation = contact->manifold.points[point].separation};
}

/* Each stand-in takes corners from all round the outline, so that it resists tipping and twisting
 * as the whole does. Its control is there to sum the points' impulses over the step. */
bool sn_add_stand_ins(sn_patches *patches, sn_patch *patch, sn_model *model) {
    uint32_t corners[SN_MOST_OUTLINE_POINTS];
    uint32_t found =
        sn_find_outline(patches->spots.data + patch->members.first, patch->members.count,
                        SN_PATCH_FLATNESS * model->settings.tolerance, corners);
    uint32_t count = (found + SN_MANIFOLD_POINTS - 1) / SN_MANIFOLD_POINTS;
    patch->stand_ins = (sn_span){patches->stand_ins, count};
    patches->stand_ins += count;
    if (!SN_RESERVE(&model->memory, model->contacts,
                    (size_t)model->contacts.slots.count + patches->stand_ins) ||
        !SN_RESERVE(&model->memory, model->controls,
                    (size_t)model->controls.slots.count + patches->stand_ins))
        return false;
    burden all = {0};
    sn_contact_data blank = blank_for(patches, patch, model, &all);
    const mixture mix =
        patch->mixed ? mix_members(patches, patch, model, all.last, &blank) : (mixture){0};
    sn_spots spots[MOST_STAND_INS];
    for (uint32_t i = 0; i < count; i++) {
        sn_contact_data *stand_in = stand_in_of(model, patch, i);
        *stand_in = blank;
        /* As one of several, it is not found again from its shapes within the step. */
        stand_in->next = patches->members.data[patch->members.first].slot;
        stand_in->control = model->controls.slots.count + patch->stand_ins.first + i;
        model->controls.data[stand_in->control] = (sn_control_data){
            .moves = SN_MOVES_A | SN_MOVES_B, .force_cap = INFINITY, .narrowing = 1};
        for (uint32_t k = i; k < found; k += count)
            add_corner(patches, patch, model, corners[k], &stand_in->manifold);
        /* Friction can only be placed anywhere in the plane by three corners or more. */
        if (patch->mixed && count > 1 && stand_in->manifold.count == 2)
            add_corner(patches, patch, model, corners[0], &stand_in->manifold);
        spots[i] = spots_of(patch, &stand_in->manifold);
    }
    spreading by = spreading_over(spots, count, all.last);
    for (uint32_t i = 0; i < count; i++) {
        sn_contact_data *stand_in = stand_in_of(model, patch, i);
        double share = take_part(stand_in, &spots[i], false, patch, &all, &by);
        take_grip(stand_in, &model->controls.data[stand_in->control], &spots[i], patch, &all, &mix,
                  share);
        stand_in->impulse = (float)(all.impulse * (by.scale > 0 ? share : 1.0 / count));
    }
    return true;
}

/* `rubbing` is the step's friction for each unit of its impulse. */
static void take_impulse(sn_model *model, const sn_patch_member *member, const sn_spots *spots,
                         const sn_patch *patch, const spreading *by, double impulse,
                         sn_vec3 rubbing) {
    sn_contact_data *contact = &model->contacts.data[member->slot];
    double shares[SN_MANIFOLD_POINTS], share = 0;
    contact->approach_speed = 0;
    for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
        share += shares[k] = by->scale * sn_spot_load(spots, k, by->pressure);
        contact->approach_speed = sn_max(
            (float)sn_slope_at(patch->approach, spots->x[k], spots->y[k]), contact->approach_speed);
    }
    contact->impulse = (float)(share * impulse);
    if (contact->control == SN_NONE) return;
    sn_control_data *control = &model->controls.data[contact->control];
    for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++)
        control->shares[k] = share > 0 ? (float)(shares[k] / share) : 0;
    float grip = share > 0 ? (float)(spots->grip * by->grip_scale / by->scale) : 0;
    control->rubbing = v3_scale(rubbing, member->flipped ? -grip : grip);
}

static void spread_patch(const sn_patches *patches, const sn_patch *patch, sn_model *model) {
    burden all = {0};
    pressure whole_step = {0};
    sn_vec3 rubbing = v3_zero();
    for (uint32_t i = 0; i < patch->stand_ins.count; i++) {
        const sn_contact_data *stand_in = stand_in_of(model, patch, i);
        const sn_control_data *control = &model->controls.data[stand_in->control];
        sn_spots spots = spots_of(patch, &stand_in->manifold);
        add_burden(&all, patch, stand_in, &spots, false,
                   control->grip_arm > 0 ? control->grip_shares : stand_in->loads);
        add_pressure(&whole_step, pressure_on(&spots, control->shares, stand_in->manifold.count),
                     stand_in->impulse);
        rubbing = v3_add_scaled(rubbing, control->rubbing, stand_in->impulse);
    }
    rubbing = all.impulse > 0 ? d3_round(d3_scale(d3_from(rubbing), 1 / all.impulse)) : v3_zero();
    const sn_patch_member *members = patches->members.data + patch->members.first;
    const sn_spots *spots = patches->spots.data + patch->members.first;
    spreading last = spreading_over(spots, patch->members.count, all.last),
              mean = spreading_over(spots, patch->members.count, whole_step);
    for (uint32_t i = 0; i < patch->members.count; i++) {
        (void)take_part(&model->contacts.data[members[i].slot], &spots[i], members[i].flipped,
                        patch, &all, &last);
        take_impulse(model, &members[i], &spots[i], patch, &mean, all.impulse, rubbing);
    }
}

void sn_spread_patches(sn_patches *patches, sn_model *model, sn_stats *stats) {
    for (uint32_t i = 0; i < patches->list.count; i++) {
        spread_patch(patches, &patches->list.data[i], model);
        stats->work += (uint64_t)SN_PATCH_MEMBER_WORK * patches->list.data[i].members.count;
    }
}
