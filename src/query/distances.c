/* Overlaps with their points and depths, and closest points. */
#include "query/nearness.h"
#include "query/search.h"

/* m: further than any two shapes can be apart. */
#define WHOLE_WORLD 1e10f

typedef struct {
    const sn_query_scope *scope;
    const sn_query_shape *shape;
    float reach;
    sn_hit_list *hits;
} survey;

static void offer(const survey *s, uint32_t slot, const sn_nearness *found) {
    if (found->distance > s->reach) return;
    sn_offer_hit(s->hits, slot,
                 (sn_hit){.point = point_add(s->shape->origin, found->point),
                          .normal = found->normal,
                          .triangle = found->triangle,
                          .distance = found->distance,
                          .flags = found->back ? SN_HIT_BACK_FACE : 0});
}

static sn_hit nothing_near(const survey *s) {
    sn_hit miss = miss_at(s->shape->origin);
    miss.distance = INFINITY;
    return miss;
}

/* The points that a contact between the two would have. False if it would have none. */
static bool offer_manifolds(const survey *s, uint32_t slot, const sn_form *form, sn_frame frame) {
    const sn_query_shape *shape = s->shape;
    sn_mover own = {.form = &shape->form, .frame = shape->frame, .center = shape->frame.p};
    sn_mover other = {.form = form, .frame = frame, .center = shape->frame.p};
    sn_manifold manifolds[SN_MAX_MANIFOLDS];
    uint32_t count =
        sn_collide(&other, &own, s->reach, v3_zero(), &(sn_pair_cache){{0}}, manifolds);
    size_t before = s->hits->count;
    for (uint32_t i = 0; i < count; i++) {
        const sn_manifold *manifold = &manifolds[i];
        for (uint32_t j = 0; j < manifold->count; j++)
            offer(s, slot,
                  &(sn_nearness){v3_add(other.center, manifold->points[j].lever_a),
                                 manifold->normal, manifold->points[j].separation,
                                 form->mesh ? manifold->triangles[j] : 0, false});
    }
    return s->hits->count > before;
}

static bool has_faces(const sn_form *form) {
    return form->type != SN_SPHERE && form->type != SN_SEPARATION_RAY;
}

static float try_collision(void *context, uint32_t slot) {
    const survey *s = context;
    uint32_t flags = s->scope->flags;
    candidate target;
    if (!admit(s->scope, slot, &target)) return 1;
    sn_frame frame = frame_from(s->shape->origin, target.pose);
    if (target.form.mesh && target.form.mesh->one_sided) flags |= SN_QUERY_SKIP_BACK_FACES;
    if (s->shape->form.type == SN_SEPARATION_RAY) flags |= SN_QUERY_ONCE_PER_SHAPE;
    sn_nearness found[SN_MAX_MESH_HITS];
    uint32_t count = target.form.mesh && !(flags & SN_QUERY_ONCE_PER_SHAPE)
                         ? sn_find_facings(s->shape, &target.form, frame, flags, s->reach, found)
                         : sn_find_nearest(s->shape, &target.form, frame, flags, s->reach, found);
    bool whole = count && flags & SN_QUERY_MANIFOLDS && !(flags & SN_QUERY_ONCE_PER_SHAPE) &&
                 has_faces(&s->shape->form) && has_faces(&target.form);
    if (whole && offer_manifolds(s, slot, &target.form, frame)) return 1;
    for (uint32_t i = 0; i < count; i++) offer(s, slot, &found[i]);
    return 1;
}

void sn_query_collide(const sn_query_scope *scope, const sn_query_shape *shape, float margin,
                      sn_hit_list *hits) {
    survey s = {scope, shape, margin, hits};
    sn_aabb box = box_grown(sn_form_bounds(&shape->form, shape->frame), margin);
    visit_shapes(scope, shape->origin, box, v3_zero(), try_collision, &s);
    (void)sn_finish_hits(hits, scope->broad->model, nothing_near(&s));
}

static float reach_wanted(const survey *s) {
    const sn_hit *best = sn_hit_to_beat(s->hits);
    return sn_reach_to_tie(best ? best->distance : s->reach, sn_form_outer_radius(&s->shape->form));
}

static float try_closer(void *context, uint32_t slot) {
    const survey *s = context;
    candidate target;
    sn_nearness found;
    if (admit(s->scope, slot, &target) &&
        sn_find_nearest(s->shape, &target.form, frame_from(s->shape->origin, target.pose),
                        s->scope->flags, reach_wanted(s), &found))
        offer(s, slot, &found);
    return reach_wanted(s);
}

sn_hit sn_query_closest(const sn_query_scope *scope, const sn_query_shape *shape, float reach) {
    const sn_broad_phase *broad = scope->broad;
    sn_hit best;
    sn_hit_list hits = {.kept = &best, .capacity = 1};
    survey s = {scope, shape, sn_min(reach, WHOLE_WORLD), &hits};
    if (!visit_only_body(scope, try_closer, &s)) {
        for (uint32_t i = 0; i < broad->planes.count; i++)
            (void)try_closer(&s, broad->planes.data[i]);
        sn_aabb box = box_at(sn_form_bounds(&shape->form, shape->frame), shape->origin);
        for (uint32_t tree = 0; tree < SN_TREES; tree++)
            (void)sn_bvh_approach(&broad->bvh, tree, box, reach_wanted(&s), try_closer, &s);
    }
    (void)sn_finish_hits(&hits, broad->model, nothing_near(&s));
    return best;
}
