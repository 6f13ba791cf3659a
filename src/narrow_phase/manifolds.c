#include "narrow_phase/manifolds.h"

#include "collide/pivots.h"
#include "model/spindle.h"
#include "narrow_phase/contacts.h"

/* In radians: over less than this, a lever that swings is as good as one that does not. */
#define SLIGHT_TURN 0.02f

enum { PLACED_AT_ONCE = 8 };

/* Boxes that had no contact go together, as their lanes seldom need points. */
enum { RODS, ON_GROUND, BOXES, PARTED_BOXES, HULLS, GENERAL, ROUTES };

/* By the types of A and B. */
SN_INLINE uint32_t route_for(uint32_t a, uint32_t b) {
    const uint32_t rods = 1 << SN_SPHERE | 1 << SN_CAPSULE, rollers = rods | 1 << SN_CYLINDER;
    const uint32_t grounds = 1 << SN_PLANE | 1 << SN_BOX;
    if (a == SN_BOX && b == SN_BOX) return BOXES;
    if (a == SN_HULL && (grounds | 1 << SN_HULL) >> b & 1) return HULLS;
    return rods >> a & rods >> b & 1 ? RODS : rollers >> a & grounds >> b & 1 ? ON_GROUND : GENERAL;
}

typedef struct {
    const sn_narrow_phase *narrow;
    const sn_pair_data *const *pairs;
    sn_manifold_sink *sink;
    void *context;
} batch;

/* The pairs of a batch that go one by one, with their caches as the kernels left them. */
typedef struct {
    uint32_t count;
    uint8_t indices[SN_KERNEL_BATCH];
    sn_pair_cache caches[SN_KERNEL_BATCH];
} general_queue;

SN_INLINE void queue_general(general_queue *q, uint32_t index, const sn_pair_cache *cache) {
    q->caches[q->count] = *cache;
    q->indices[q->count++] = (uint8_t)index;
}

/* The normal of a pair's one contact if that bore a load in the last step, or else zero. */
static sn_vec3 pressed_normal(const sn_model *model, const sn_pair_data *pair) {
    if (pair->first_contact == SN_NONE || pair->flags & SN_PAIR_STALE) return v3_zero();
    const sn_contact_data *contact = &model->contacts.data[pair->first_contact];
    return v3_scale(contact->manifold.normal, (float)(contact->impulse > 0));
}

/* Whether sn_find_pivots might add to a manifold, which the lanes do not. */
static bool may_pivot(const sn_narrow_phase *narrow, const sn_pair_data *pair,
                      const sn_manifold *manifold) {
    const sn_motion *a = &narrow->broad->motions.data[pair->bodies[0]];
    const sn_motion *b = &narrow->broad->motions.data[pair->bodies[1]];
    if (!manifold->count) return false;
    float closing =
        v3_dot(v3_sub(a->translation, b->translation), manifold->normal) + a->sweep + b->sweep;
    if (closing - sn_max(sn_least_separation(manifold), 0) <=
        SN_MISSED_DEPTH * sn_search_margin(a, b))
        return false;
    float radii[2];
    for (int side = 0; side < 2; side++) {
        sn_form form =
            sn_shape_form(narrow->model, &narrow->model->shapes.data[pair->shapes[side]]);
        radii[side] = form.hull ? form.hull->outer_radius : sn_form_outer_radius(&form);
    }
    return sn_is_ground_for(sn_max(radii[0], radii[1]), sn_min(radii[0], radii[1]));
}

/* `takers` and `swaps` have a bit for each pair that the kernel takes, and takes the other way
 * round. */
static SN_NOINLINE void collide_in_lanes(const batch *b, sn_manifold_kernel *kernel,
                                         uint64_t takers, uint64_t swaps, uint32_t route,
                                         general_queue *general) {
    const sn_model *model = b->narrow->model;
    sn_couple couples[SN_KERNEL_BATCH];
    sn_manifold found[SN_KERNEL_BATCH];
    uint32_t count = 0;
    bool heeds_loads = route == BOXES || route == HULLS;
    for (uint64_t bits = takers; bits; bits &= bits - 1) {
        const sn_pair_data *pair = b->pairs[sn_lowest_bit(bits)];
        bool swapped = swaps >> sn_lowest_bit(bits) & 1;
        sn_vec3 pressed = heeds_loads ? pressed_normal(model, pair) : v3_zero();
        couples[count++] = (sn_couple){{pair->shapes[swapped], pair->shapes[!swapped]},
                                       v3_scale(pressed, swapped ? -1 : 1),
                                       0,
                                       pair->cache,
                                       pair->first_contact != SN_NONE};
    }
    uint64_t left = kernel(model, b->narrow->broad->motions.data, couples, count, found);
    for (uint32_t i = 0; i < count; i++, takers &= takers - 1) {
        uint32_t index = sn_lowest_bit(takers);
        bool done = !(left >> i & 1);
        if (done && swaps >> index & 1) sn_swap_sides(&found[i]);
        if (!done || (route == HULLS && may_pivot(b->narrow, b->pairs[index], &found[i]))) {
            queue_general(general, index, &couples[i].cache);
            continue;
        }
        sn_cache_clearance(&couples[i].cache, found[i].count ? 0 : couples[i].clearance);
        b->sink(b->context, index, &couples[i].cache, &found[i], found[i].count > 0);
    }
}

/* Field by field: a whole struct would go through the stack, and stall on being read back. */
SN_INLINE void set_mover(sn_mover *mover, const sn_model *model, const sn_shape_data *shape,
                         const sn_form *form, const sn_motion *motion, sn_point origin) {
    bool turns = v3_dot(motion->rotation, motion->rotation) > SLIGHT_TURN * SLIGHT_TURN;
    mover->form = form;
    mover->frame = sn_shape_place(model, shape, origin);
    mover->center = point_sub(motion->center, origin);
    mover->translation = motion->translation;
    mover->rotation = motion->rotation;
    mover->spindle = turns ? sn_body_spindle(&model->bodies.data[shape->body]) : v3_zero();
    mover->girth = turns ? sn_body_girth(&model->bodies.data[shape->body]) : 0;
}

sn_mover sn_mover_of(const sn_model *model, const sn_shape_data *shape, const sn_form *form,
                     const sn_motion *motion, sn_point origin) {
    sn_mover mover;
    set_mover(&mover, model, shape, form, motion, origin);
    return mover;
}

typedef struct {
    sn_form forms[2];
    sn_mover movers[2];
    float margin;
    sn_vec3 pressed;
} placed_pair;

SN_INLINE void place_pair(const sn_narrow_phase *narrow, const sn_pair_data *pair,
                          placed_pair *out) {
    const sn_model *model = narrow->model;
    const sn_motion *motions[2] = {&narrow->broad->motions.data[pair->bodies[0]],
                                   &narrow->broad->motions.data[pair->bodies[1]]};
    sn_point origin = motions[sn_near_side(narrow, pair)]->center;
    for (int side = 0; side < 2; side++) {
        const sn_shape_data *shape = &model->shapes.data[pair->shapes[side]];
        out->forms[side] = sn_shape_form(model, shape);
        set_mover(&out->movers[side], model, shape, &out->forms[side], motions[side], origin);
        if (shape->type == SN_HULL) sn_fetch(out->forms[side].hull, sizeof(sn_hull));
    }
    out->margin = sn_search_margin(motions[0], motions[1]);
    out->pressed = pressed_normal(model, pair);
}

SN_INLINE void fetch_for_placing(const sn_model *model, const sn_pair_data *pair) {
    for (int side = 0; side < 2; side++) {
        sn_fetch(&model->bodies.data[pair->bodies[side]], offsetof(sn_body_data, rest_time));
        sn_fetch(&model->shapes.data[pair->shapes[side]], offsetof(sn_shape_data, friction));
    }
    if (pair->first_contact != SN_NONE)
        sn_fetch(&model->contacts.data[pair->first_contact], sizeof(sn_contact_data));
}

/* Asks for a contact's successor, and returns it. */
SN_INLINE uint32_t fetch_after(const sn_model *model, uint32_t contact) {
    uint32_t next = contact == SN_NONE ? SN_NONE : model->contacts.data[contact].next;
    if (next != SN_NONE) sn_fetch(&model->contacts.data[next], sizeof(sn_contact_data));
    return next;
}

/* Takes the queue's pairs from `first` on, as many as are placed at once. All are placed first, so
 * that their reads of memory and their long sums overlap. */
static SN_NOINLINE void collide_singly(const batch *b, const general_queue *q, uint32_t first) {
    const sn_model *model = b->narrow->model;
    const uint8_t *indices = q->indices + first;
    uint32_t left = q->count - first, size = left < PLACED_AT_ONCE ? left : PLACED_AT_ONCE;
    uint32_t seconds[PLACED_AT_ONCE];
    placed_pair placed[PLACED_AT_ONCE];
    for (uint32_t i = 0; i < size; i++) {
        place_pair(b->narrow, b->pairs[indices[i]], &placed[i]);
        seconds[i] = fetch_after(model, b->pairs[indices[i]]->first_contact);
    }
    for (uint32_t i = 0; i < size; i++) {
        const placed_pair *p = &placed[i];
        (void)fetch_after(model, seconds[i]);
        if (i + size < left) fetch_for_placing(model, b->pairs[indices[i + size]]);
        for (int side = 0; side < 2 && i + 1 < size; side++)
            if (p[1].forms[side].type == SN_HULL) fetch_hull_scans(p[1].forms[side].hull);
        sn_pair_cache cache = q->caches[first + i];
        sn_manifold found[SN_MAX_MANIFOLDS];
        uint32_t count = sn_collide_with(b->narrow->kernels->triangles, &p->movers[0],
                                         &p->movers[1], p->margin, p->pressed, &cache, found);
        b->sink(b->context, indices[i], &cache, found, count);
    }
}

void sn_find_manifolds(const sn_narrow_phase *narrow, const sn_pair_data *const *pairs,
                       uint32_t count, sn_manifold_sink *sink, void *context) {
    batch b = {narrow, pairs, sink, context};
    uint64_t takers[ROUTES] = {0}, swaps = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = narrow->model->shapes.data[pairs[i]->shapes[0]].type;
        uint32_t second = narrow->model->shapes.data[pairs[i]->shapes[1]].type;
        bool swapped = route_for(first, second) == GENERAL;
        uint32_t route = swapped ? route_for(second, first) : route_for(first, second);
        bool parted = (route == BOXES) & (pairs[i]->first_contact == SN_NONE);
        takers[parted ? PARTED_BOXES : route] |= (uint64_t)1 << i;
        swaps |= (uint64_t)swapped << i;
    }
    const sn_narrow_kernels *k = narrow->kernels;
    sn_manifold_kernel *const kernels[GENERAL] = {k->rods, k->on_ground, k->boxes, k->boxes,
                                                  k->hulls};
    general_queue general;
    general.count = 0;
    for (uint64_t left = takers[GENERAL]; left; left &= left - 1)
        queue_general(&general, sn_lowest_bit(left), &pairs[sn_lowest_bit(left)]->cache);
    for (uint32_t route = 0; route < GENERAL; route++)
        if (takers[route])
            collide_in_lanes(&b, kernels[route], takers[route], swaps, route, &general);
    for (uint32_t i = 0; i < general.count; i += PLACED_AT_ONCE) collide_singly(&b, &general, i);
}
