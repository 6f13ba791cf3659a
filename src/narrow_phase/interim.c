#include "narrow_phase/interim.h"

#include "base/sort.h"
#include "narrow_phase/contacts.h"
#include "narrow_phase/manifolds.h"

/* As a share of the thinner shape's inner radius. Shapes that overlap by more were built one inside
 * the other, as a hand is round a handle, and neither bears on the other. */
#define NESTED_DEPTH 0.5f

typedef struct {
    sn_interim *interim;
    const sn_broad_phase *broad;
    sn_freed_test *is_freed;
    void *context;
    uint32_t body, shape;
    bool failed;
} search;

static float note_shape(void *context, uint32_t slot) {
    search *s = context;
    sn_model *model = s->broad->model;
    const sn_shape_data *shape = &model->shapes.data[slot];
    if (!s->is_freed(s->context, s->body, shape->body) || sn_shape_is_sensor(shape) ||
        !sn_shapes_are_near(s->broad, s->shape, slot) || !sn_shapes_may_pair(model, s->shape, slot))
        return 1;
    sn_keys *candidates = &s->interim->candidates;
    if (SN_RESERVE(&model->memory, *candidates, (size_t)candidates->count + 1))
        candidates->data[candidates->count++] = sn_pair_key(s->shape, slot);
    else
        s->failed = true;
    return 1;
}

bool sn_note_freed_shapes(sn_interim *interim, const sn_narrow_phase *narrow, uint32_t body,
                          sn_freed_test *is_freed, void *context) {
    const sn_broad_phase *broad = narrow->broad;
    search s = {interim, broad, is_freed, context, .body = body};
    SN_EACH_SHAPE (slot, narrow->model, body) {
        const sn_shape_data *shape = &narrow->model->shapes.data[slot];
        if (sn_shape_is_sensor(shape)) continue;
        s.shape = slot;
        for (uint32_t i = 0; i < broad->planes.count; i++)
            (void)note_shape(&s, broad->planes.data[i]);
        for (uint32_t tree = 0; tree < SN_TREES; tree++)
            (void)sn_bvh_sweep(&broad->bvh, tree, shape->box, v3_zero(), 1, note_shape, &s);
    }
    return !s.failed;
}

typedef struct {
    sn_narrow_phase *narrow;
    sn_pair_data *pairs;
} storing;

static float thinner_radius(const sn_model *model, const sn_pair_data *pair) {
    float least = INFINITY;
    for (int side = 0; side < 2; side++) {
        sn_form form = sn_shape_form(model, &model->shapes.data[pair->shapes[side]]);
        if (sn_type_is_convex(form.type)) least = sn_min(sn_form_inner_radius(&form), least);
    }
    return least;
}

/* An overlap that the joint allowed is kept from growing, but is left for the next step to undo:
 * the push would count as a load on the joints that still hold. */
static void store(void *context, uint32_t index, const sn_pair_cache *cache,
                  const sn_manifold *manifolds, uint32_t count) {
    const storing *s = context;
    if (!count) return;
    float nested = NESTED_DEPTH * thinner_radius(s->narrow->model, &s->pairs[index]);
    sn_manifold kept[SN_MAX_MANIFOLDS];
    for (uint32_t i = 0; i < count; i++) {
        if (sn_least_separation(&manifolds[i]) < -nested) return;
        kept[i] = manifolds[i];
        for (uint32_t k = 0; k < kept[i].count; k++)
            kept[i].points[k].separation = sn_max(kept[i].points[k].separation, 0);
    }
    sn_store_manifolds(s->narrow, &s->pairs[index], cache, kept, count);
}

/* As many as the kernels take at once. Those that get no contact are not kept. */
static bool make_pairs(sn_interim *interim, sn_narrow_phase *narrow, const uint64_t *keys,
                       uint32_t count) {
    sn_model *model = narrow->model;
    if (!SN_RESERVE(&model->memory, interim->pairs, (size_t)interim->pairs.count + count) ||
        !SN_POOL_RESERVE(&model->memory, model->contacts, (size_t)SN_MAX_MANIFOLDS * count))
        return false;
    sn_pair_data *pairs = interim->pairs.data + interim->pairs.count;
    const sn_pair_data *tested[SN_KERNEL_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        pairs[i] = (sn_pair_data){.flags = SN_PAIR_STALE, .first_contact = SN_NONE};
        for (int side = 0; side < 2; side++) {
            pairs[i].shapes[side] = sn_key_shape(keys[i], side);
            pairs[i].bodies[side] = model->shapes.data[pairs[i].shapes[side]].body;
        }
        tested[i] = &pairs[i];
    }
    sn_find_manifolds(narrow, tested, count, store, &(storing){narrow, pairs});
    for (uint32_t i = 0; i < count; i++)
        if (pairs[i].first_contact != SN_NONE)
            interim->pairs.data[interim->pairs.count++] = pairs[i];
    return true;
}

bool sn_make_interim_contacts(sn_interim *interim, sn_narrow_phase *narrow) {
    uint64_t *keys = interim->candidates.data;
    /* No result may depend on the trees' shapes. Two shapes may have been noted more than once. */
    sn_sort_keys(keys, interim->candidates.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < interim->candidates.count; i++)
        if (!count || keys[i] != keys[count - 1]) keys[count++] = keys[i];
    interim->candidates.count = 0;
    for (uint32_t first = 0; first < count; first += SN_KERNEL_BATCH) {
        uint32_t size = count - first < SN_KERNEL_BATCH ? count - first : SN_KERNEL_BATCH;
        if (!make_pairs(interim, narrow, keys + first, size)) return false;
    }
    return true;
}

void sn_drop_interim_contacts(sn_interim *interim, sn_model *model) {
    interim->candidates.count = 0;
    while (interim->pairs.count)
        sn_release_contacts(model, &interim->pairs.data[--interim->pairs.count]);
}

void sn_interim_free(sn_interim *interim, sn_memory *memory) {
    SN_FREE_ARRAY(memory, interim->candidates);
    SN_FREE_ARRAY(memory, interim->pairs);
}
