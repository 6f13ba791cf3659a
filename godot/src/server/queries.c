#include "server/queries.h"

#include "server/commit.h"
#include "server/results.h"

/* What a query may find ------------------------------------------------------------------------ */

typedef struct {
    space *in;
    sn_query_def def;
    bool picks, only_two_sided;
    LIST(sn_shape) skipped;
} query;

static int32_t accepts(void *context, sn_shape handle, sn_body unused) {
    (void)unused;
    const query *asked = context;
    shape_owner found = space_identify(asked->in, handle);
    if (!found.owner || (asked->picks && !found.owner->pickable)) return false;
    if (asked->only_two_sided && !(found.part && found.part->source->data.two_sided)) return false;
    for (size_t i = 0; i < asked->skipped.count; i++)
        if (asked->skipped.items[i].id == handle.id) return false;
    gd_variant state = variant_object(asked->in->state);
    return !variant_take_truth(variant_invoke(&state, &server.is_excluded,
                                              ARGUMENTS(variant_rid(found.owner->named.rid))));
}

/* The mask is the argument `first`, and the next two say whether bodies and areas count. */
static void open_query(query *asked, const gd_call *call, int first) {
    bool bodies = bool_at(call, first + 1), areas = bool_at(call, first + 2);
    commit_changes();
    *asked = (query){.in = call->target};
    sn_query_def_init(&asked->def, sizeof asked->def);
    asked->def.filter.mask = bodies || areas ? (uint32_t)int_at(call, first) : 0;
    asked->def.filter.flags = areas ? SN_FILTER_SENSORS : 0;
    asked->def.flags = bodies ? 0 : SN_QUERY_ONLY_SENSORS;
    asked->def.accept = accepts;
    asked->def.context = asked;
}

static shape_result result_of(const space *in, sn_shape handle) {
    shape_owner found = space_identify(in, handle);
    uint64_t id = found.owner->instance_id;
    return (shape_result){found.owner->named.rid, id, gd.object_get_instance_from_id(id),
                          (int32_t)found.index};
}

void collide_into(hit_list *hits, const space *in, const sn_query_def *asked, float margin) {
    size_t count = 16, room;
    do {
        LIST_RESERVE(*hits, hits->count + count);
        room = hits->capacity - hits->count;
        count = 0;
        sn_world_collide(in->world, asked, margin, hits->items + hits->count, room, &count);
    } while (count > room);
    hits->count += count;
}

/* Several of the library's shapes may be one of Godot's. */
static int64_t list_shapes(const space *in, const hit_list *hits, shape_result *out, int64_t most) {
    int64_t count = 0;
    for (size_t i = 0; i < hits->count && count < most; i++) {
        shape_result found = result_of(in, hits->items[i].shape);
        int64_t j = 0;
        while (j < count && (out[j].rid != found.rid || out[j].shape != found.shape)) j++;
        if (j == count) out[count++] = found;
    }
    return count;
}

/* Rays and points ------------------------------------------------------------------------------ */

static sn_hit first_hit(const query *asked, sn_vec3 way) {
    sn_hit hit = {.fraction = 1};
    sn_world_cast(asked->in->world, &asked->def, way, &hit, 1, NULL);
    return hit;
}

/* A back face counts only if both the query and the shape say so. */
static sn_hit cast_ray(query *asked, sn_vec3 way, bool back_faces) {
    if (!back_faces) asked->def.flags |= SN_QUERY_SKIP_BACK_FACES;
    sn_hit hit = first_hit(asked, way);
    if (!(hit.flags & SN_HIT_BACK_FACE) ||
        space_identify(asked->in, hit.shape).part->source->data.two_sided)
        return hit;
    asked->only_two_sided = true;
    sn_hit back = first_hit(asked, way);
    asked->only_two_sided = false;
    sn_hit front = cast_ray(asked, way, false);
    return back.shape.id && back.fraction < front.fraction ? back : front;
}

static void intersect_ray(const gd_call *call) {
    query asked;
    open_query(&asked, call, 2);
    sn_vec3 from = vector_at(call, 0), way = subtract(vector_at(call, 1), from);
    asked.def.pose.p = to_point(from);
    asked.picks = bool_at(call, 7);
    if (!bool_at(call, 5)) asked.def.flags |= SN_QUERY_SKIP_INSIDE;
    sn_hit hit = cast_ray(&asked, way, bool_at(call, 6));
    if (!hit.shape.id) return;
    const attachment *part = space_identify(asked.in, hit.shape).part;
    shape_result found = result_of(asked.in, hit.shape);
    *(ray_result *)pointer_at(call, 8) = (ray_result){
        .position = to_vector(hit.point),
        .normal = hit.flags & SN_HIT_INSIDE ? ZERO : hit.normal,
        .rid = found.rid,
        .collider_id = found.collider_id,
        .collider = found.collider,
        .shape = found.shape,
        .face_index = part && part->source->type == CONCAVE_POLYGON && part->pieces.count == 1
                          ? (int32_t)hit.triangle
                          : -1};
    return_bool(call, true);
}

static void intersect_point(const gd_call *call) {
    query asked;
    hit_list hits = {0};
    open_query(&asked, call, 1);
    asked.def.pose.p = to_point(vector_at(call, 0));
    collide_into(&hits, asked.in, &asked.def, 0);
    return_int(call, list_shapes(asked.in, &hits, pointer_at(call, 4), int_at(call, 5)));
    LIST_FREE(hits);
}

static void closest_point(const gd_call *call) {
    const space *in = call->target;
    const object *on = resource_find(rid_at(call, 0), AREA);
    if (!on) on = resource_require(rid_at(call, 0), BODY, call->method->name);
    commit_changes();
    if (!on || on->in != in || !on->handle.id) return;
    sn_query_def def;
    sn_hit hit = {0};
    sn_query_def_init(&def, sizeof def);
    def.pose.p = to_point(vector_at(call, 1));
    def.body = on->handle;
    def.filter.flags = SN_FILTER_SENSORS;
    sn_world_closest(in->world, &def, INFINITY, &hit);
    return_vector(call, to_vector(!hit.shape.id      ? on->state.pose.p
                                  : hit.distance > 0 ? hit.point
                                                     : def.pose.p));
}

/* Shapes --------------------------------------------------------------------------------------- */

/* All four calls start with the shape, its transform, its motion and its margin. */
typedef struct {
    query asked;
    form probe;
    float margin;
} shape_query;

static bool open_shape_query(shape_query *own, const gd_call *call) {
    shape *source = resource_require(rid_at(call, 0), SHAPE, call->method->name);
    if (!source) return false;
    gd_transform place = *(const gd_transform *)call->arguments[1];
    open_query(&own->asked, call, 4);
    own->asked.def.pose.p = to_point(place.origin);
    place.origin = ZERO;
    own->probe = form_create(source, own->asked.in, &place, true);
    own->margin = clamp(float_at(call, 3), 0, SN_MAX_LENGTH);
    return true;
}

static void close_shape_query(shape_query *own) {
    form_destroy(&own->probe, own->asked.in);
    LIST_FREE(own->asked.skipped);
}

static int deepest_first(const void *first, const void *second) {
    const sn_hit *a = first, *b = second;
    return a->distance != b->distance ? ORDER(a->distance, b->distance)
                                      : ORDER(a->shape.id, b->shape.id);
}

static hit_list collide_probe(shape_query *own, float margin) {
    hit_list hits = {0};
    for (size_t i = 0; i < own->probe.pieces.count; i++) {
        own->asked.def.shape = &own->probe.pieces.items[i];
        collide_into(&hits, own->asked.in, &own->asked.def, margin);
    }
    LIST_SORT(hits, deepest_first);
    return hits;
}

static void intersect_shape(const gd_call *call) {
    shape_query own;
    if (!open_shape_query(&own, call)) return;
    own.asked.def.flags |= SN_QUERY_ONCE_PER_SHAPE;
    hit_list hits = collide_probe(&own, own.margin);
    return_int(call, list_shapes(own.asked.in, &hits, pointer_at(call, 7), int_at(call, 8)));
    LIST_FREE(hits);
    close_shape_query(&own);
}

/* Each pair is a point on the query's shape, grown by its margin, and one on what it has found. */
static void collide_shape(const gd_call *call) {
    shape_query own;
    sn_vec3 *points = pointer_at(call, 7);
    int32_t *count = pointer_at(call, 9);
    *count = 0;
    if (!open_shape_query(&own, call)) return;
    own.asked.def.flags |= SN_QUERY_MANIFOLDS;
    hit_list hits = collide_probe(&own, own.margin);
    for (; (size_t)*count < hits.count && *count < int_at(call, 8); ++*count) {
        const sn_hit *hit = &hits.items[*count];
        *points++ = to_vector(moved(hit->point, times(hit->normal, hit->distance - own.margin)));
        *points++ = to_vector(hit->point);
    }
    return_bool(call, *count > 0);
    LIST_FREE(hits);
    close_shape_query(&own);
}

static rest_info rest_on(const space *in, const sn_hit *hit) {
    shape_owner found = space_identify(in, hit->shape);
    const object *owner = found.owner;
    return (rest_info){to_vector(hit->point),
                       hit->normal,
                       owner->named.rid,
                       owner->instance_id,
                       (int32_t)found.index,
                       owner->named.kind == BODY ? body_velocity_at((const body *)owner, hit->point)
                                                 : ZERO};
}

/* More than the rounding of a position that has been through Godot's floats. */
static float slack_at(sn_point at) { return 1e-4f + 2e-7f * length(to_vector(at)); }

/* ShapeCast3D asks at the end of a cast, and must find what the cast hit. */
static void get_rest_info(const gd_call *call) {
    shape_query own;
    if (!open_shape_query(&own, call)) return;
    hit_list hits = collide_probe(&own, own.margin + slack_at(own.asked.def.pose.p));
    if (hits.count) *(rest_info *)pointer_at(call, 7) = rest_on(own.asked.in, &hits.items[0]);
    return_bool(call, hits.count > 0);
    LIST_FREE(hits);
    close_shape_query(&own);
}

fractions bracket_fraction(float fraction, sn_vec3 motion, sn_vec3 normal, sn_point at) {
    float closing = fmaxf(-dot(motion, normal), 0.05f * length(motion));
    float slack = slack_at(at) / closing + 1e-6f;
    return (fractions){fmaxf(fraction - slack, 0), fminf(fraction + slack, 1)};
}

static sn_hit cast_probe(shape_query *own, sn_vec3 motion) {
    sn_hit first = {.fraction = 1};
    own->asked.def.flags |= SN_QUERY_SKIP_INSIDE;
    for (size_t i = 0; i < own->probe.pieces.count; i++) {
        own->asked.def.shape = &own->probe.pieces.items[i];
        sn_hit hit = first_hit(&own->asked, motion);
        if (hit.shape.id && (!first.shape.id || hit.fraction < first.fraction)) first = hit;
    }
    return first;
}

/* Stops the margin short of everything, by conservative advancement: each near shape lies behind
 * its plane, so the probe can go as far as the first plane. What is within the margin at the start
 * is passed. */
static sn_hit cast_with_margin(shape_query *own, sn_vec3 motion) {
    enum { STRETCHES = 64, MOST_ROUNDS = 256 };
    sn_point start = own->asked.def.pose.p;
    hit_list hits = collide_probe(own, own->margin);
    for (size_t i = 0; i < hits.count; i++) LIST_ADD(own->asked.skipped, hits.items[i].shape);
    sn_hit first = {0};
    float fraction = 0, slack = slack_at(start) / 2;
    for (int round = 0; round < MOST_ROUNDS && fraction < 1 && !first.shape.id; round++) {
        float advance = 1.0f / STRETCHES;
        LIST_FREE(hits);
        own->asked.def.pose.p = moved(start, times(motion, fraction));
        hits = collide_probe(own, own->margin + advance * length(motion));
        for (size_t i = 0; i < hits.count && !first.shape.id; i++) {
            float gap = hits.items[i].distance - own->margin;
            float closing = -dot(motion, hits.items[i].normal);
            if (closing > 0) advance = fminf(advance, gap / closing);
            if (closing > 0 && gap < slack) first = hits.items[i];
        }
        fraction += advance;
    }
    LIST_FREE(hits);
    first.fraction = clamp(fraction, 0, 1);
    return first;
}

static void cast_motion(const gd_call *call) {
    shape_query own;
    if (!open_shape_query(&own, call)) return;
    sn_vec3 motion = vector_at(call, 2);
    /* A sphere or capsule with a margin is only a larger one. */
    sn_shape_def *only = own.probe.pieces.count == 1 ? own.probe.pieces.items : NULL;
    if (only && (only->type == SN_SPHERE || only->type == SN_CAPSULE)) {
        only->radius += own.margin;
        own.margin = 0;
    }
    sn_hit hit = is_zero(motion)  ? (sn_hit){0}
                 : own.margin > 0 ? cast_with_margin(&own, motion)
                                  : cast_probe(&own, motion);
    fractions found = hit.shape.id ? bracket_fraction(hit.fraction, motion, hit.normal, hit.point)
                                   : (fractions){1, 1};
    *(float *)pointer_at(call, 7) = found.safe;
    *(float *)pointer_at(call, 8) = found.unsafe;
    rest_info *rest = pointer_at(call, 9);
    if (rest && hit.shape.id) *rest = rest_on(own.asked.in, &hit);
    return_bool(call, true);
    close_shape_query(&own);
}

const gd_method space_state_methods[] = {
    METHOD("_intersect_ray", "b:vvibbbbbp", intersect_ray),
    METHOD("_intersect_point", "i:vibbpi", intersect_point),
    METHOD("_intersect_shape", "i:rtvfibbpi", intersect_shape),
    METHOD("_cast_motion", "b:rtvfibbppp", cast_motion),
    METHOD("_collide_shape", "b:rtvfibbpip", collide_shape),
    METHOD("_rest_info", "b:rtvfibbp", get_rest_info),
    METHOD("_get_closest_point_to_object_volume", "v:rv", closest_point),
    END_OF_METHODS};
