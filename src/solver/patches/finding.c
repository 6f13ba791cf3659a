/* Sorts the contacts of lumps and compounds into patches: by their bodies, then by their normals,
 * and then by the planes that their gaps lie in. */
#include "base/sort.h"
#include "model/shapes.h"
#include "solver/patches/patches.h"
#include "solver/plan/policy.h"

/* These bound the passes over the contacts between two bodies. What is left after them is solved as
 * it is. */
enum { MOST_NORMALS = 12, MOST_LAYERINGS = 8 };

enum { LOOKAHEAD = 12 };

static bool has_many_shapes(const sn_model *model, uint32_t body) {
    uint32_t count = 0;
    SN_EACH_SHAPE (shape, model, body) {
        if (++count == SN_FEWEST_PATCH_CONTACTS) return true;
    }
    return false;
}

bool sn_find_compounds(sn_patches *patches, const sn_plan *plan, sn_model *model) {
    if (plan->afresh) sn_bits_clear(&patches->compounds);
    if (!sn_bits_cover(&model->memory, &patches->compounds, model->bodies.slots.count))
        return false;
    SN_EACH_BIT (body, &plan->region) {
        bool is_one = sn_is_moved_by_forces(model, body) && has_many_shapes(model, body);
        (is_one ? sn_bits_add : sn_bits_remove)(&patches->compounds, body);
    }
    return true;
}

/* Two bodies and a normal ---------------------------------------------------------------------- */

/* All that is fixed counts as one body, SN_NONE, which is A. Otherwise A has the lower slot. */
typedef struct {
    uint32_t bodies[2];
    sn_vec3 normal;
    bool flipped;
} meeting;

SN_INLINE meeting meeting_of(const sn_model *model, const sn_contact_data *contact) {
    uint32_t ends[2];
    for (int side = 0; side < 2; side++)
        ends[side] =
            sn_bits_has(&model->awake, contact->bodies[side]) ? contact->bodies[side] : SN_NONE;
    bool flipped = ends[0] + 1 > ends[1] + 1;
    return (meeting){{ends[flipped], ends[!flipped]},
                     v3_scale(contact->manifold.normal, flipped ? -1 : 1),
                     flipped};
}

static bool are_alike(const meeting *a, const meeting *b) {
    sn_vec3 apart = v3_sub(a->normal, b->normal);
    return a->bodies[0] == b->bodies[0] && a->bodies[1] == b->bodies[1] &&
           v3_dot(apart, apart) < SN_PATCH_ANGLE * SN_PATCH_ANGLE;
}

/* A control that only reports the points' loads changes nothing. */
static bool is_plain(const sn_model *model, const sn_contact_data *contact) {
    if (contact->control == SN_NONE) return true;
    const sn_control_data *control = &model->controls.data[contact->control];
    return !sn_control_needs_wide(control) && v3_is_zero(control->drift) &&
           control->drift_spin == 0 && v3_is_zero(control->grip_axis) && control->creep == 0;
}

static bool is_of_many_parts(const sn_patches *patches, const sn_indices *lump_of, uint32_t body) {
    return sn_bits_has(&patches->compounds, body) ||
           (lump_of && body < lump_of->count && lump_of->data[body] != SN_NONE);
}

/* A key is a hash of the two bodies, and then the contact's place. */
static bool list_candidates(sn_patches *patches, sn_model *model, const sn_indices *lump_of,
                            const sn_solver_input *input) {
    patches->keys.count = 0;
    if (!SN_RESERVE(&model->memory, patches->keys, input->contact_count)) return false;
    for (uint32_t i = 0; i < input->contact_count; i++) {
        if (i + LOOKAHEAD < input->contact_count)
            SN_PREFETCH(&model->contacts.data[input->contacts[i + LOOKAHEAD]]);
        const sn_contact_data *contact = &model->contacts.data[input->contacts[i]];
        if (!(is_of_many_parts(patches, lump_of, contact->bodies[0]) ||
              is_of_many_parts(patches, lump_of, contact->bodies[1])) ||
            !is_plain(model, contact))
            continue;
        meeting met = meeting_of(model, contact);
        if (patches->moving_only && met.bodies[0] == SN_NONE) continue;
        uint32_t hash = met.bodies[0] * 0x9e3779b1u + met.bodies[1];
        patches->keys.data[patches->keys.count++] = (uint64_t)hash << 32 | i;
    }
    sn_sort_keys(patches->keys.data, patches->keys.count);
    return true;
}

/* Planes --------------------------------------------------------------------------------------- */

typedef struct {
    sn_patches *patches;
    sn_model *model;
    sn_patch frame; /* all but its spans */
    bool slides, failed;
} finding;

static void exchange(sn_patches *patches, uint32_t a, uint32_t b) {
    if (a == b) return;
    sn_patch_member member = patches->members.data[a];
    sn_spots spots = patches->spots.data[a];
    patches->members.data[a] = patches->members.data[b];
    patches->spots.data[a] = patches->spots.data[b];
    patches->members.data[b] = member;
    patches->spots.data[b] = spots;
}

static bool is_of_one_material(const finding *job, sn_span span) {
    const sn_patch_member *members = job->patches->members.data + span.first;
    const sn_contact_data *contacts = job->model->contacts.data, *first = &contacts[members->slot];
    for (uint32_t i = 1; i < span.count; i++) {
        const sn_contact_data *other = &contacts[members[i].slot];
        if (other->friction != first->friction || other->restitution != first->restitution ||
            other->rolling_resistance != first->rolling_resistance)
            return false;
    }
    return true;
}

/* Cuts across the longer side at the mean, and returns the number that come first. */
static uint32_t cut_in_two(sn_patches *patches, sn_span span) {
    const sn_spots *spots = patches->spots.data;
    double x = 0, y = 0, xx = 0, yy = 0;
    for (const sn_spots *at = spots + span.first; at < spots + span.first + span.count; at++) {
        x += at->x[0], xx += (double)at->x[0] * at->x[0];
        y += at->y[0], yy += (double)at->y[0] * at->y[0];
    }
    bool along_x = xx - x * x / span.count > yy - y * y / span.count;
    double middle = (along_x ? x : y) / span.count;
    uint32_t before = 0;
    for (uint32_t i = span.first; i < span.first + span.count; i++)
        if ((along_x ? spots[i].x[0] : spots[i].y[0]) < middle)
            exchange(patches, i, span.first + before++);
    return before;
}

static void add_cells(finding *job, sn_span span, uint32_t cuts) {
    sn_patches *patches = job->patches;
    if (!span.count || job->failed) return;
    if (cuts) {
        uint32_t before = cut_in_two(patches, span);
        add_cells(job, (sn_span){span.first, before}, cuts - 1);
        add_cells(job, (sn_span){span.first + before, span.count - before}, cuts - 1);
        return;
    }
    sn_patch patch = job->frame;
    patch.members = span;
    job->failed = !SN_RESERVE(&job->model->memory, patches->list, patches->list.count + 1) ||
                  !sn_add_stand_ins(patches, &patch, job->model);
    if (!job->failed) patches->list.data[patches->list.count++] = patch;
}

/* A patch has one friction, at one place. That cannot follow a slip which varies from place to
 * place, so a plane that slides is cut into several. One of unlike materials is kept whole: its
 * friction would depend on each part's share of the load, which outlines do not keep. */
static void add_patches(finding *job, sn_span span) {
    if (span.count < SN_FEWEST_PATCH_CONTACTS) return;
    const sn_patch_member *members = job->patches->members.data;
    job->frame.mixed = !is_of_one_material(job, span);
    for (uint32_t i = span.first; i < span.first + span.count; i++)
        job->patches->spots.data[i].grip =
            job->frame.mixed ? job->model->contacts.data[members[i].slot].friction : 1;
    uint32_t cuts = 0;
    if (job->slides && !job->frame.mixed)
        while (cuts < SN_MOST_PATCH_CUTS && span.count >> (cuts + 1) >= SN_FEWEST_CELL_CONTACTS)
            cuts++;
    add_cells(job, span, cuts);
}

/* Those that lie in the plane that fits best are a patch. The others are tried again, those under
 * it and those over it apart. */
static void find_planes(finding *job, sn_span span, uint32_t depth) {
    if (span.count < SN_FEWEST_PATCH_CONTACTS || depth == MOST_LAYERINGS) return;
    sn_patches *patches = job->patches;
    sn_slope plane = sn_fit_gaps(patches->spots.data + span.first, span.count);
    double allowed = SN_PATCH_FLATNESS * job->model->settings.tolerance;
    uint32_t under = span.first, over = span.first + span.count;
    for (uint32_t i = under; i < over;) {
        const sn_spots *spots = &patches->spots.data[i];
        double height = 0;
        bool within = true;
        for (int k = 0; k < SN_MANIFOLD_POINTS; k++) {
            double own = spots->gap[k] - sn_slope_at(plane, spots->x[k], spots->y[k]);
            within &= fabs(own) <= allowed;
            height += own;
        }
        if (within)
            i++;
        else if (height < 0)
            exchange(patches, i++, under++);
        else
            exchange(patches, i, --over);
    }
    add_patches(job, (sn_span){under, over - under});
    const sn_span rests[2] = {{span.first, under - span.first},
                              {over, span.first + span.count - over}};
    for (int i = 0; i < 2; i++)
        if (rests[i].count < span.count) find_planes(job, rests[i], depth + 1);
}

/* The speed of a body's points along the normal, over the patch. */
static sn_slope speed_over(const sn_patch *patch, const sn_body_data *body, sn_vec3 origin) {
    sn_vec3 tilting = v3_cross(patch->axes.z, body->spin);
    return (sn_slope){v3_dot(patch->axes.z, sn_lever_velocity(body, origin)),
                      v3_dot(tilting, patch->axes.x), v3_dot(tilting, patch->axes.y)};
}

/* Its points are measured on the smaller body, whose levers are the more exact. */
static sn_patch frame_for(const sn_model *model, const meeting *met, const sn_patch_member *first,
                          sn_vec3 normal) {
    const sn_contact_data *contact = &model->contacts.data[first->slot];
    const sn_body_data *bodies = model->bodies.data;
    sn_vec3 tangent = v3_perpendicular(normal);
    sn_patch patch = {.axes = {tangent, v3_cross(normal, tangent), normal},
                      .near = met->bodies[0] == SN_NONE ||
                              bodies[met->bodies[1]].reach < bodies[met->bodies[0]].reach};
    patch.origin = sn_member_lever(contact, first, 0, patch.near);
    sn_slope speeds[2] = {{0}};
    for (uint32_t side = met->bodies[0] == SN_NONE; side < 2; side++)
        speeds[side] = speed_over(&patch, &bodies[met->bodies[side]],
                                  sn_member_lever(contact, first, 0, side));
    patch.approach =
        (sn_slope){speeds[0].level - speeds[1].level, speeds[0].along_x - speeds[1].along_x,
                   speeds[0].along_y - speeds[1].along_y};
    return patch;
}

static bool slides_at(const sn_model *model, const meeting *met, const sn_patch_member *member) {
    const sn_contact_data *contact = &model->contacts.data[member->slot];
    sn_vec3 slip = v3_zero();
    for (uint32_t side = met->bodies[0] == SN_NONE; side < 2; side++)
        slip = v3_sub(sn_lever_velocity(&model->bodies.data[met->bodies[side]],
                                        sn_member_lever(contact, member, 0, side)),
                      slip);
    return v3_length(v3_cross(slip, met->normal)) > SN_PATCH_SLIP;
}

static void place_spots(const finding *job, sn_span span) {
    const sn_patch *frame = &job->frame;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        const sn_patch_member *member = &job->patches->members.data[i];
        const sn_contact_data *contact = &job->model->contacts.data[member->slot];
        sn_spots *spots = &job->patches->spots.data[i];
        float area = 1 / (float)member->points;
        for (uint32_t k = 0; k < SN_MANIFOLD_POINTS; k++) {
            uint32_t point = k < member->points ? k : 0;
            sn_vec3 at =
                v3_sub(sn_member_lever(contact, member, point, frame->near), frame->origin);
            spots->x[k] = v3_dot(at, frame->axes.x);
            spots->y[k] = v3_dot(at, frame->axes.y);
            spots->gap[k] = contact->manifold.points[point].separation;
            spots->area[k] = k < member->points ? area : 0;
        }
    }
}

/* Takes out of `keys` those that are like the first, and finds their patches. Returns the number
 * that are left. */
static uint32_t take_alike(finding *job, const uint32_t *contacts, uint64_t *keys, uint32_t count) {
    sn_patches *patches = job->patches;
    const sn_model *model = job->model;
    meeting first = meeting_of(model, &model->contacts.data[contacts[(uint32_t)keys[0]]]);
    sn_span span = {patches->members.count, 0};
    sn_vec3 strays = v3_zero();
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = (uint32_t)keys[i];
        const sn_contact_data *contact = &model->contacts.data[contacts[place]];
        meeting met = meeting_of(model, contact);
        if (i && !are_alike(&first, &met)) {
            keys[left++] = keys[i];
            continue;
        }
        strays = v3_add(strays, v3_sub(met.normal, first.normal));
        patches->members.data[span.first + span.count++] =
            (sn_patch_member){contacts[place], place, contact->manifold.count, met.flipped};
    }
    if (span.count < SN_FEWEST_PATCH_CONTACTS) return left;
    patches->members.count += span.count;
    sn_vec3 normal =
        v3_unit_or(v3_add_scaled(first.normal, strays, 1 / (float)span.count), first.normal);
    const sn_patch_member *members = patches->members.data + span.first;
    job->frame = frame_for(model, &first, members, normal);
    job->slides =
        slides_at(model, &first, members) || slides_at(model, &first, members + span.count - 1);
    place_spots(job, span);
    find_planes(job, span, 0);
    return left;
}

static bool find_patches(sn_patches *patches, sn_model *model, const uint32_t *contacts) {
    finding job = {.patches = patches, .model = model};
    uint64_t *keys = patches->keys.data;
    for (uint32_t first = 0, end = 0; first < patches->keys.count; first = end) {
        while (end < patches->keys.count && keys[end] >> 32 == keys[first] >> 32) end++;
        uint32_t left = end - first;
        for (int pass = 0; pass < MOST_NORMALS && left >= SN_FEWEST_PATCH_CONTACTS; pass++) {
            if (!SN_RESERVE(&model->memory, patches->members, patches->keys.count) ||
                !SN_RESERVE(&model->memory, patches->spots, patches->keys.count))
                return false;
            left = take_alike(&job, contacts, keys + first, left);
        }
    }
    return !job.failed;
}

static bool replace_members(sn_patches *patches, sn_model *model, sn_solver_input *input) {
    if (!SN_RESERVE(&model->memory, patches->contacts,
                    (size_t)input->contact_count + patches->stand_ins))
        return false;
    uint32_t *contacts = patches->contacts.data, count = 0;
    memcpy(contacts, input->contacts, input->contact_count * sizeof *contacts);
    for (uint32_t p = 0; p < patches->list.count; p++) {
        sn_span span = patches->list.data[p].members;
        for (uint32_t i = span.first; i < span.first + span.count; i++)
            contacts[patches->members.data[i].place] = SN_NONE;
    }
    for (uint32_t i = 0; i < input->contact_count; i++)
        if (contacts[i] != SN_NONE) contacts[count++] = contacts[i];
    for (uint32_t i = 0; i < patches->stand_ins; i++)
        contacts[count++] = model->contacts.slots.count + i;
    input->contacts = contacts;
    input->contact_count = patches->contacts.count = count;
    return true;
}

bool sn_gather_patches(sn_patches *patches, sn_model *model, const sn_indices *lump_of,
                       sn_solver_input *input) {
    patches->list.count = patches->members.count = patches->stand_ins = 0;
    if (input->contact_count < SN_FEWEST_PATCH_CONTACTS ||
        (!lump_of && sn_bits_next(&patches->compounds, 0) == SN_NONE))
        return true;
    return list_candidates(patches, model, lump_of, input) &&
           find_patches(patches, model, input->contacts) &&
           (!patches->list.count || replace_members(patches, model, input));
}

void sn_patches_free(sn_patches *patches, sn_memory *memory) {
    SN_FREE_ARRAY(memory, patches->compounds);
    SN_FREE_ARRAY(memory, patches->list);
    SN_FREE_ARRAY(memory, patches->members);
    SN_FREE_ARRAY(memory, patches->spots);
    SN_FREE_ARRAY(memory, patches->contacts);
    SN_FREE_ARRAY(memory, patches->keys);
}
