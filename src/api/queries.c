/* Casts, overlaps and distances. */
#include "query/queries.h"

#include "api/check.h"
#include "geometry/hull.h"
#include "model/scales.h"

enum {
    SELECTING_FLAGS = SN_QUERY_ONLY_SENSORS | SN_QUERY_SKIP_DYNAMIC | SN_QUERY_SKIP_KINEMATIC |
                      SN_QUERY_SKIP_STATIC,
    QUERY_FLAGS = SELECTING_FLAGS | SN_QUERY_SKIP_INSIDE | SN_QUERY_SKIP_BACK_FACES |
                  SN_QUERY_ONCE_PER_SHAPE | SN_QUERY_MANIFOLDS
};

static const sn_query_def query_defaults = {.pose.q.w = 1, .filter.mask = UINT32_MAX};
static const sn_layout query_layout = {"sn_query_def", &query_defaults, {sizeof(sn_query_def)}};

static bool read_filter(sn_call *call, const sn_world *world, const sn_filter *given,
                        sn_query_scope *filter) {
    *filter = (sn_query_scope){
        .broad = &world->broad, .mask = UINT32_MAX, .ignored_body = SN_NONE, .only_body = SN_NONE};
    if (!given) return true;
    filter->mask = given->mask;
    filter->group = given->group;
    filter->sensors = given->flags & SN_FILTER_SENSORS;
    return sn_check_flags(call, "filter.flags", given->flags, SN_FILTER_SENSORS) &&
           sn_check_flags(call, "filter.reserved",
                          given->reserved[0] | given->reserved[1] | given->reserved[2], 0) &&
           (!given->ignore.id || sn_check_handle(call, "filter.ignore", &world->model.bodies.slots,
                                                 given->ignore.id, &filter->ignored_body));
}

/* A query cannot allocate, so a hull at a scale that no shape has is made in `room`. */
static bool read_shape(sn_call *call, const sn_world *world, const sn_shape_def *def,
                       const sn_pose *given, sn_query_shape *shape, sn_hull_room *room) {
    if (!sn_check_pointer(call, "pose", given)) return false;
    sn_pose pose = *given;
    sn_shape_def full;
    sn_shape_data data;
    if (!sn_check_pose(call, "pose", &pose) || !sn_read_def(call, &sn_shape_layout, def, &full) ||
        !sn_check_shape_def(call, &world->model, &full, &data))
        return false;
    bool scales = data.type == SN_HULL && !v3_is_zero(data.scale);
    if (scales) data.scaled = sn_scale_find(&world->model, data.geometry, data.scale);
    shape->form = sn_shape_form(&world->model, &data);
    if (scales && data.scaled == SN_NONE) {
        if (!sn_hull_scale(call, shape->form.hull, data.scale, &room->hull)) return false;
        shape->form.hull = &room->hull;
    }
    shape->origin = pose.p;
    shape->simd = world->simd_in_use;
    shape->frame = frame_mul((sn_frame){v3_zero(), pose.q}, data.frame);
    return sn_form_is_convex(&shape->form) || data.type == SN_SEPARATION_RAY ||
           sn_fail(call, SN_INVALID_ARGUMENT,
                   "shape.type must be convex, not a mesh, height field or plane");
}

/* Long enough to cross the whole world. */
static bool check_translation(sn_call *call, sn_vec3 translation) {
    return sn_check_vector(call, "translation", translation, (float)(2 * SN_MAX_DISTANCE));
}

sn_status sn_world_cast_ray(const sn_world *world, sn_point origin, sn_vec3 translation,
                            const sn_filter *filter, sn_hit *hit) {
    sn_call call;
    sn_query_scope wanted;
    if (SN_READING(&call, world) && sn_check_point(&call, "origin", origin, SN_MAX_DISTANCE) &&
        check_translation(&call, translation) && read_filter(&call, world, filter, &wanted) &&
        sn_check_pointer(&call, "hit", hit))
        *hit = sn_query_ray(&wanted, origin, translation);
    return sn_end(&call);
}

sn_status sn_world_cast_shape(const sn_world *world, const sn_shape_def *shape, const sn_pose *pose,
                              sn_vec3 translation, const sn_filter *filter, sn_hit *hit) {
    sn_call call;
    sn_query_scope wanted;
    sn_query_shape placed;
    sn_hull_room room;
    if (SN_READING(&call, world) && read_shape(&call, world, shape, pose, &placed, &room) &&
        check_translation(&call, translation) && read_filter(&call, world, filter, &wanted) &&
        sn_check_pointer(&call, "hit", hit))
        sn_query_cast(&wanted, &placed, translation, &(sn_hit_list){.kept = hit, .capacity = 1});
    return sn_end(&call);
}

sn_status sn_world_overlap(const sn_world *world, const sn_shape_def *shape, const sn_pose *pose,
                           const sn_filter *filter, sn_shape *out, size_t capacity, size_t *count) {
    sn_call call;
    sn_query_scope wanted;
    sn_query_shape placed;
    sn_hull_room room;
    if (SN_READING(&call, world) && read_shape(&call, world, shape, pose, &placed, &room) &&
        read_filter(&call, world, filter, &wanted) && sn_check_array(&call, "out", out, capacity) &&
        sn_check_pointer(&call, "count", count))
        *count = sn_query_overlap(&wanted, &placed, out, capacity);
    return sn_end(&call);
}

/* Queries by def ------------------------------------------------------------------------------- */

sn_status sn_query_def_init(sn_query_def *def, size_t size) {
    return sn_init_def(&query_layout, def, size);
}

static bool read_point(sn_call *call, const sn_world *world, sn_pose pose, sn_query_shape *shape) {
    *shape = (sn_query_shape){.form.type = SN_SPHERE,
                              .origin = pose.p,
                              .frame = frame_identity(),
                              .simd = world->simd_in_use};
    return sn_check_pose(call, "pose", &pose);
}

static bool read_query(sn_call *call, const sn_world *world, const sn_query_def *given,
                       sn_query_scope *scope, sn_query_shape *shape, sn_hull_room *room) {
    sn_query_def def;
    if (!sn_check_pointer(call, "query", given) || !sn_read_def(call, &query_layout, given, &def) ||
        !sn_check_flags(call, "flags", def.flags, QUERY_FLAGS) ||
        !read_filter(call, world, &def.filter, scope) ||
        (def.body.id && !sn_find_body(call, world, def.body, &scope->only_body)))
        return false;
    scope->flags = def.flags;
    scope->sensors |= (def.flags & SN_QUERY_ONLY_SENSORS) != 0;
    scope->selective = def.flags & SELECTING_FLAGS || def.body.id || def.accept;
    scope->accept = def.accept;
    scope->context = def.context;
    return def.shape ? read_shape(call, world, def.shape, &def.pose, shape, room)
                     : read_point(call, world, def.pose, shape);
}

sn_status sn_world_cast(const sn_world *world, const sn_query_def *query, sn_vec3 translation,
                        sn_hit *hits, size_t capacity, size_t *count) {
    sn_call call;
    sn_query_scope scope;
    sn_query_shape shape;
    sn_hull_room room;
    if (SN_READING(&call, world) && read_query(&call, world, query, &scope, &shape, &room) &&
        check_translation(&call, translation) && sn_check_array(&call, "hits", hits, capacity)) {
        sn_hit_list list = {hits, capacity, 0, count != NULL};
        if (query->shape) {
            sn_query_cast(&scope, &shape, translation, &list);
        } else {
            sn_query_ray_hits(&scope, shape.origin, translation, &list);
        }
        if (count) *count = list.count;
    }
    return sn_end(&call);
}

sn_status sn_world_collide(const sn_world *world, const sn_query_def *query, float margin,
                           sn_hit *hits, size_t capacity, size_t *count) {
    sn_call call;
    sn_query_scope scope;
    sn_query_shape shape;
    sn_hull_room room;
    if (SN_READING(&call, world) && read_query(&call, world, query, &scope, &shape, &room) &&
        sn_check_number(&call, "margin", margin, 0, SN_MAX_LENGTH) &&
        sn_check_array(&call, "hits", hits, capacity)) {
        sn_hit_list list = {hits, capacity, 0, count != NULL};
        sn_query_collide(&scope, &shape, margin, &list);
        if (count) *count = list.count;
    }
    return sn_end(&call);
}

sn_status sn_world_closest(const sn_world *world, const sn_query_def *query, float reach,
                           sn_hit *hit) {
    sn_call call;
    sn_query_scope scope;
    sn_query_shape shape;
    sn_hull_room room;
    if (SN_READING(&call, world) && read_query(&call, world, query, &scope, &shape, &room) &&
        sn_check_between(&call, "reach", reach, 0, INFINITY) && sn_check_pointer(&call, "hit", hit))
        *hit = sn_query_closest(&scope, &shape, reach);
    return sn_end(&call);
}
