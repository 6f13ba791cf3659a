/* Shape casts and overlaps. */
#include "collide/separation_ray.h"
#include "collide/sweep.h"
#include "query/probe_mesh.h"
#include "query/search.h"

/* What casts and overlaps share. */
typedef struct {
    const sn_query_scope *scope;
    sn_point origin;
    sn_screen_kernel *screen;
    sn_probe probe;
} probing;

static void probe_world(probing *p, const sn_query_scope *scope, const sn_query_shape *shape,
                        sn_vec3 translation, sn_item_visitor *visit, void *context) {
    p->scope = scope;
    p->origin = shape->origin;
    p->screen = sn_screen_kernel_for(shape->simd);
    sn_probe_init(&p->probe, &shape->form, shape->frame, translation);
    p->probe.flags = scope->flags;
    visit_shapes(scope, shape->origin, sn_form_bounds(&shape->form, shape->frame), translation,
                 visit, context);
}

/* Casts ---------------------------------------------------------------------------------------- */

/* Until the hits are sorted, each one's distance is minus its firmness, so that the firmer wins. */
typedef struct {
    probing in;
    sn_hit_list *hits;
} cast;

static bool cast_separation_ray(const sn_probe *probe, const sn_form *form, sn_frame frame,
                                sn_probe_hit *hit) {
    bool fronts_only = probe->flags & SN_QUERY_SKIP_BACK_FACES;
    sn_tip_hit at;
    float fraction = 0;
    bool inside = sn_measure_tip(probe->form, probe->frame, form, frame, 0, fronts_only, &at) &&
                  at.distance < -sn_tip_skin(probe->form, probe->frame, frame);
    if (!inside || probe->flags & SN_QUERY_SKIP_INSIDE) {
        inside = false;
        if (!sn_cast_tip(probe->form, probe->frame, probe->translation, form, frame, fronts_only,
                         &fraction, &at))
            return false;
    }
    *hit = (sn_probe_hit){
        {at.point, at.normal, fraction, at.triangle}, inside ? INFINITY : 0, at.back};
    return true;
}

static bool cast_at_form(const probing *in, const sn_form *form, sn_frame frame, float limit,
                         sn_probe_hit *hit) {
    const sn_probe *probe = &in->probe;
    if (probe->form->type == SN_SEPARATION_RAY) return cast_separation_ray(probe, form, frame, hit);
    if (form->mesh) return sn_cast_probe_at_mesh(probe, in->screen, form, frame, limit, hit);
    hit->firmness = 0;
    hit->back = false;
    if (sn_form_is_convex(form)) {
        sn_obstacle obstacle;
        sn_place_obstacle(&obstacle, probe, form, frame);
        sn_outcome outcome = sn_quick_cast(probe, &obstacle, 0, limit, &hit->at);
        if (outcome == SN_HITS_ROUGHLY) sn_refine_cast(probe, form, frame, &hit->at);
        if (outcome != SN_UNCLEAR) return outcome != SN_MISSES;
    }
    return sn_sweep_form(probe->form, probe->frame, probe->translation, form, frame, &hit->at,
                         &hit->firmness) &&
           sn_probe_wants(probe, hit);
}

static float try_shape(void *context, uint32_t slot) {
    cast *c = context;
    float limit = fraction_wanted(c->hits);
    /* Only a lower slot can beat a start in overlap. */
    const sn_hit *last = sn_hit_to_beat(c->hits);
    if (last && last->flags & SN_HIT_INSIDE && slot > last->shape.id) return limit;
    candidate target;
    sn_probe_hit found;
    sn_fetch_names(c->in.scope->broad->model, slot);
    if (!admit(c->in.scope, slot, &target) ||
        !cast_at_form(&c->in, &target.form, frame_from(c->in.origin, target.pose), limit, &found))
        return limit;
    sn_offer_hit(c->hits, slot,
                 (sn_hit){.point = point_add(c->in.origin, found.at.point),
                          .normal = found.at.normal,
                          .fraction = found.at.fraction,
                          .triangle = found.at.triangle,
                          .distance = -found.firmness,
                          .flags = (sn_starts_inside(&found) ? SN_HIT_INSIDE : 0) |
                                   (found.back ? SN_HIT_BACK_FACE : 0)});
    return fraction_wanted(c->hits);
}

void sn_query_cast(const sn_query_scope *scope, const sn_query_shape *shape, sn_vec3 translation,
                   sn_hit_list *hits) {
    cast c;
    c.hits = hits;
    probe_world(&c.in, scope, shape, translation, try_shape, &c);
    size_t kept =
        sn_finish_hits(hits, scope->broad->model, miss_at(point_add(shape->origin, translation)));
    for (size_t i = 0; i < kept; i++) hits->kept[i].distance = 0;
}

/* Overlaps ------------------------------------------------------------------------------------- */

typedef struct {
    probing in;
    sn_shape *kept; /* the lowest slots so far, as a heap with the highest of them on top */
    size_t capacity, count;
} overlap;

static void heap_push(sn_shape *heap, size_t size, uint64_t slot) {
    size_t hole = size;
    for (; hole > 0 && heap[(hole - 1) / 2].id < slot; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole].id = slot;
}

static void heap_replace_top(sn_shape *heap, size_t size, uint64_t slot) {
    size_t hole = 0;
    for (size_t child = 1; child < size; hole = child, child = 2 * child + 1) {
        if (child + 1 < size && heap[child + 1].id > heap[child].id) child++;
        if (heap[child].id < slot) break;
        heap[hole] = heap[child];
    }
    heap[hole].id = slot;
}

static bool overlaps_form(const probing *in, const sn_form *form, sn_frame frame) {
    if (in->probe.form->type == SN_SEPARATION_RAY)
        return sn_forms_overlap(in->probe.form, in->probe.frame, form, frame);
    if (form->mesh) return sn_probe_overlaps_mesh(&in->probe, in->screen, form, frame);
    if (sn_form_is_convex(form)) {
        sn_obstacle obstacle;
        sn_place_obstacle(&obstacle, &in->probe, form, frame);
        sn_outcome outcome = sn_quick_overlap(&in->probe, &obstacle);
        if (outcome != SN_UNCLEAR) return outcome == SN_HITS;
    }
    return sn_forms_overlap(in->probe.form, in->probe.frame, form, frame);
}

static float try_overlap(void *context, uint32_t slot) {
    overlap *o = context;
    candidate target;
    if (!admit(o->in.scope, slot, &target) ||
        !overlaps_form(&o->in, &target.form, frame_from(o->in.origin, target.pose)))
        return 1;
    if (o->count < o->capacity) {
        heap_push(o->kept, o->count, slot);
    } else if (o->capacity > 0 && slot < o->kept[0].id) {
        heap_replace_top(o->kept, o->capacity, slot);
    }
    o->count++;
    return 1;
}

size_t sn_query_overlap(const sn_query_scope *scope, const sn_query_shape *shape, sn_shape *out,
                        size_t capacity) {
    overlap o;
    o.kept = out;
    o.capacity = capacity;
    o.count = 0;
    probe_world(&o.in, scope, shape, v3_zero(), try_overlap, &o);
    for (size_t size = o.count < capacity ? o.count : capacity; size-- > 0;) {
        uint32_t highest = (uint32_t)out[0].id;
        heap_replace_top(out, size, out[size].id);
        out[size].id = sn_slot_handle(&scope->broad->model->shapes.slots, highest);
    }
    return o.count;
}
