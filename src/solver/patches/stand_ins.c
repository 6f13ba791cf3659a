/* Moves loads from a patch's members to its stand-ins, and back. Both ways keep their sum and their
 * moments. */
#include "math/precise.h"
#include "solver/patches/patches.h"
#include "solver/plan/policy.h"

enum { MOST_STAND_INS = SN_MOST_OUTLINE_POINTS / SN_MANIFOLD_POINTS };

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

/* A contact's friction acts at its centre of pressure. */
SN_INLINE void add_burden(burden *sum, const sn_patch *patch, const sn_contact_data *contact,
                          const sn_spots *spots, bool flipped) {
    pressure own = pressure_on(spots, contact->loads, contact->manifold.count);
    sum->impulse += contact->impulse;
    if (!(own.sum > 0)) return;
    double sign = flipped ? -1 : 1;
    sn_point friction = in_axes(&patch->axes, contact->friction_force),
             torque = in_axes(&patch->axes, contact->friction_torque);
    torque.z += (own.x * friction.y - own.y * friction.x) / own.sum;
    add_pressure(&sum->last, own, 1);
    sum->friction = d3_add_scaled(sum->friction, d3(friction.x, friction.y, 0), sign);
    sum->torque = d3_add_scaled(sum->torque, torque, sign);
}

/* How a burden lies on a set of contacts. Friction goes with the load, and its twist is made by a
 * shear that grows from the centre of pressure, as in a bolted joint. */
typedef struct {
    sn_slope pressure;
    double scale;  /* makes that add up to exactly one */
    double x, y;   /* its centre */
    double spread; /* its mean squared distance from that */
} spreading;

static spreading spreading_over(const sn_spots *spots, uint32_t count, pressure load) {
    if (!(load.sum > 0)) return (spreading){0};
    sn_slope fitted = sn_fit_pressure(spots, count, load.x / load.sum, load.y / load.sum);
    pressure found = {0};
    double squares = 0;
    for (const sn_spots *at = spots; at < spots + count; at++) {
        for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
            double own = sn_spot_load(at, k, fitted), x = at->x[k], y = at->y[k];
            add_pressure(&found, (pressure){1, x, y}, own);
            squares += own * (x * x + y * y);
        }
    }
    if (!(found.sum > 0 && found.sum < INFINITY)) return (spreading){0};
    double scale = 1 / found.sum, x = found.x * scale, y = found.y * scale;
    return (spreading){fitted, scale, x, y, squares * scale - x * x - y * y};
}

/* Sets a contact's warm start to its part of a burden. Returns its share. */
SN_INLINE double take_part(sn_contact_data *contact, const sn_spots *spots, bool flipped,
                           const sn_patch *patch, const burden *all, const spreading *by) {
    pressure own = {0};
    double squares = 0;
    for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
        double share = by->scale * sn_spot_load(spots, k, by->pressure);
        double x = spots->x[k] - by->x, y = spots->y[k] - by->y;
        contact->loads[k] = (float)(share * all->last.sum);
        add_pressure(&own, (pressure){1, x, y}, share);
        squares += share * (x * x + y * y);
    }
    contact->friction_force = contact->friction_torque = v3_zero();
    if (!(own.sum > 0)) return 0;
    double twist = all->torque.z - (by->x * all->friction.y - by->y * all->friction.x);
    sn_point friction = d3_scale(all->friction, own.sum),
             torque = d3_scale(d3(all->torque.x, all->torque.y, twist), own.sum);
    if (by->spread > SN_LEAST_PATCH_SPREAD) {
        double shear = twist / by->spread;
        friction = d3_add_scaled(friction, d3(-own.y, own.x, 0), shear);
        torque.z = shear * (squares - (own.x * own.x + own.y * own.y) / own.sum);
    }
    contact->friction_force = from_axes(&patch->axes, d3_scale(friction, flipped ? -1 : 1));
    contact->friction_torque = from_axes(&patch->axes, d3_scale(torque, flipped ? -1 : 1));
    return own.sum;
}

static sn_contact_data *stand_in_of(const sn_model *model, const sn_patch *patch, uint32_t index) {
    return &model->contacts.data[model->contacts.slots.count + patch->stand_ins.first + index];
}

static sn_spots spots_of(const sn_patch *patch, const sn_manifold *manifold) {
    sn_spots spots;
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

/* A contact with no points yet, and the members' material. */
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
                   members[i].flipped);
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
    const sn_contact_data blank = blank_for(patches, patch, model, &all);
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
        spots[i] = spots_of(patch, &stand_in->manifold);
    }
    spreading by = spreading_over(spots, count, all.last);
    for (uint32_t i = 0; i < count; i++) {
        sn_contact_data *stand_in = stand_in_of(model, patch, i);
        double share = take_part(stand_in, &spots[i], false, patch, &all, &by);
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
    control->rubbing = share > 0 ? v3_scale(rubbing, member->flipped ? -1 : 1) : v3_zero();
}

static void spread_patch(const sn_patches *patches, const sn_patch *patch, sn_model *model) {
    burden all = {0};
    pressure whole_step = {0};
    sn_vec3 rubbing = v3_zero();
    for (uint32_t i = 0; i < patch->stand_ins.count; i++) {
        const sn_contact_data *stand_in = stand_in_of(model, patch, i);
        const sn_control_data *control = &model->controls.data[stand_in->control];
        sn_spots spots = spots_of(patch, &stand_in->manifold);
        add_burden(&all, patch, stand_in, &spots, false);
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
