/* Finds contacts between a jolted body and the bodies on its new course. */
#include "base/sort.h"
#include "blows/blows.h"
#include "model/materials.h"
#include "narrow_phase/contacts.h"
#include "narrow_phase/manifolds.h"

/* As a share of a shape's inner radius: an overlap that the next step can safely be left to undo.
 */
#define HARMLESS_OVERLAP 0.25f

typedef struct {
    sn_blows *blows;
    const sn_jolt *jolt;
    uint32_t shape, group;
    const sn_motion *course;
    bool meets_fixed;
} search;

/* Whether the balls round the two bodies meet on their ways. */
static bool may_meet(const sn_motion *a, const sn_motion *b) {
    sn_vec3 apart = point_sub(b->center, a->center), way = v3_sub(a->translation, b->translation);
    float time = sn_clamp(v3_dot(apart, way) / (v3_dot(way, way) + 1e-30f), 0, 1);
    return v3_length(v3_add_scaled(apart, way, -time)) <= a->reach + b->reach;
}

static float note_candidate(void *context, uint32_t slot) {
    const search *s = context;
    sn_blows *blows = s->blows;
    sn_model *model = blows->narrow->model;
    const sn_shape_data *shape = &model->shapes.data[slot];
    /* Most of what is near a link is its own chain. */
    if (shape->body == s->jolt->body || (s->group && shape->group == s->group)) return 1;
    const sn_motion *motion = &blows->narrow->broad->motions.data[shape->body];
    if (!(motion->dynamic || s->meets_fixed) || !may_meet(s->course, motion) ||
        sn_shape_is_sensor(shape) ||
        sn_move_as_one(blows->narrow->broad, s->jolt->body, shape->body) ||
        !sn_shapes_may_pair(model, s->shape, slot))
        return 1;
    if (SN_RESERVE(&model->memory, blows->candidates, (size_t)blows->candidates.count + 1))
        blows->candidates.data[blows->candidates.count++] = slot;
    else
        blows->failed = true;
    return 1;
}

static sn_pair_data *find_pair(const sn_broad_phase *broad, uint32_t own, uint32_t other) {
    if (!sn_key_set_has(&broad->pair_keys, sn_pair_key(own, other))) return NULL;
    SN_EACH_PAIR_END (end, broad->model, broad->model->shapes.data[own].body) {
        sn_pair_data *pair = &broad->model->pairs.data[end / 2];
        if (pair->shapes[end % 2] == own && pair->shapes[!(end % 2)] == other) return pair;
    }
    return NULL;
}

static uint32_t collide(const search *s, uint32_t other, sn_manifold found[SN_MAX_MANIFOLDS]) {
    const sn_model *model = s->blows->narrow->model;
    const sn_shape_data *shapes[2] = {&model->shapes.data[s->shape], &model->shapes.data[other]};
    const sn_motion *motions[2] = {s->course,
                                   &s->blows->narrow->broad->motions.data[shapes[1]->body]};
    sn_point origin = motions[motions[1]->reach < motions[0]->reach]->center;
    sn_form forms[2];
    sn_mover movers[2];
    for (int side = 0; side < 2; side++) {
        forms[side] = sn_shape_form(model, shapes[side]);
        movers[side] = sn_mover_of(model, shapes[side], &forms[side], motions[side], origin);
    }
    return sn_collide_with(s->blows->narrow->kernels->triangles, &movers[0], &movers[1], 0,
                           v3_zero(), &(sn_pair_cache){{0}}, found);
}

static void pass_on(const search *s, uint32_t other, const sn_manifold *manifold) {
    const sn_model *model = s->blows->narrow->model;
    const sn_shape_data *a = &model->shapes.data[s->shape], *b = &model->shapes.data[other];
    sn_material mixed = sn_mix_materials(model, a, b, manifold);
    sn_contact_data contact = {
        .bodies = {a->body, b->body}, .manifold = *manifold, .restitution = mixed.restitution};
    sn_pass_jolt(s->blows, s->jolt, s->course, &contact);
}

/* False if memory runs out. */
static bool meet(const search *s, uint32_t other) {
    sn_narrow_phase *narrow = s->blows->narrow;
    sn_pair_data *pair = find_pair(narrow->broad, s->shape, other);
    bool linked = pair && sn_pair_is_link(pair);
    if ((linked && !sn_is_foreseen(pair)) || (pair && pair->flags & SN_PAIR_PASSING)) return true;
    /* A pair that has its contacts is collided again only to pass the jolt on. */
    if (linked && !sn_jolt_may_pass(s->blows, s->jolt, narrow->model->shapes.data[other].body))
        return true;
    sn_manifold found[SN_MAX_MANIFOLDS];
    uint32_t count = collide(s, other, found);
    if (count) pass_on(s, other, found);
    if (!count || linked) return true;
    if (!SN_POOL_RESERVE(&narrow->model->memory, narrow->model->contacts, count)) return false;
    if (!pair) {
        if (!sn_reserve_pairs(narrow->broad, 1)) return false;
        sn_add_pair(narrow->broad, sn_pair_key(s->shape, other));
        pair = find_pair(narrow->broad, s->shape, other);
    }
    for (uint32_t i = 0; i < count && pair->shapes[0] != s->shape; i++) sn_swap_sides(&found[i]);
    sn_store_manifolds(narrow, pair, &SN_FORESEEN, found, count);
    s->blows->added = true;
    return true;
}

void sn_meet_bystanders(sn_blows *blows, const sn_jolt *jolt, const sn_motion *course, float size) {
    const sn_model *model = blows->narrow->model;
    SN_EACH_SHAPE (slot, model, jolt->body) {
        const sn_shape_data *shape = &model->shapes.data[slot];
        sn_form form = sn_shape_form(model, shape);
        if (sn_shape_is_sensor(shape) ||
            size < sn_margin_for(course->reach) + HARMLESS_OVERLAP * sn_form_inner_radius(&form))
            continue;
        sn_aabb box = sn_form_bounds(&form, sn_shape_place(model, shape, course->center));
        box = box_at(box_grown(box, course->round ? 0 : sn_min(course->sweep, 2 * course->reach)),
                     course->center);
        search s = {blows,        jolt,   slot,
                    shape->group, course, model->bodies.data[jolt->body].first_joint != SN_NONE};
        blows->candidates.count = 0;
        for (uint32_t i = 0; i < blows->narrow->broad->planes.count; i++)
            (void)note_candidate(&s, blows->narrow->broad->planes.data[i]);
        for (uint32_t tree = 0; tree < SN_TREES; tree++)
            (void)sn_bvh_sweep(&blows->narrow->broad->bvh, tree, box, course->translation, 1,
                               note_candidate, &s);
        blows->work += blows->candidates.count;
        /* No result may depend on the trees' shapes. */
        sn_sort_keys(blows->candidates.data, blows->candidates.count);
        for (uint32_t i = 0; i < blows->candidates.count && !blows->failed; i++)
            blows->failed |= !meet(&s, (uint32_t)blows->candidates.data[i]);
    }
}
