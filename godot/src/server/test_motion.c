/* body_test_motion, on which CharacterBody3D rests. The body is first pushed out to its margin from
 * all that it is near, then swept until it touches something, and then its contacts are listed. */
#include "server/commit.h"
#include "server/queries.h"
#include "server/results.h"

/* Recovery stops a little short, so that the contacts are still within the margin after it. */
#define RECOVERED_SHARE 0.95f

/* In margins. Godot's own engines leave an eighth of an overlap, so one this deep is a collision
 * even where recovery is not. Scripts use that to ask whether a body would be stuck. */
#define DEEP 8

typedef struct {
    sn_shape_def def;
    uint32_t index;
} piece;

typedef struct {
    sn_hit hit;
    uint32_t own_shape;
    float depth; /* within the margin, as it would be without the recovery */
} touch;

typedef struct {
    const body *mover;
    const space *in;
    LIST(piece) pieces;
    sn_query_def query;
    float margin;
    sn_vec3 recovery;
    hit_list hits;
    LIST(touch) touches; /* deepest first */
} test;

/* Ropes are left to the step, in which the body pushes them aside. */
static int32_t accepts(void *context, sn_shape handle, sn_body other_handle) {
    (void)handle;
    const test *own = context;
    const body *other = (const body *)space_object(own->in, other_handle);
    return other && !bodies_are_excepted(own->mover, other) &&
           !variant_take_truth(variant_invoke(&server.self, &server.excludes_body,
                                              ARGUMENTS(variant_rid(other->base.named.rid)))) &&
           !variant_take_truth(
               variant_invoke(&server.self, &server.excludes_object,
                              ARGUMENTS(variant_int((int64_t)other->base.instance_id))));
}

static void add_pieces(test *own, attachment *part) {
    for (size_t i = 0; i < part->pieces.count; i++) {
        piece next = {.index = part->index};
        sn_shape_get(own->in->world, part->pieces.items[i], &next.def, sizeof next.def);
        if (next.def.type <= SN_HULL || next.def.type == SN_SEPARATION_RAY) {
            LIST_ADD(own->pieces, next);
            continue;
        }
        const form *convex = attachment_convex_form(part);
        for (size_t j = 0; j < convex->pieces.count; j++)
            LIST_ADD(own->pieces, (piece){convex->pieces.items[j], part->index});
    }
}

static void open_test(test *own, const body *mover, const gd_transform *from, float margin) {
    *own =
        (test){.mover = mover, .in = mover->base.in, .margin = clamp(margin, 1e-4f, SN_MAX_LENGTH)};
    sn_query_def_init(&own->query, sizeof own->query);
    own->query.pose = (sn_pose){to_point(from->origin), decompose(&from->basis).rotation};
    own->query.filter.mask = mover->base.mask;
    own->query.filter.ignore = mover->base.handle;
    own->query.accept = accepts;
    own->query.context = own;
    for (size_t i = 0; i < mover->base.shapes.count; i++)
        add_pieces(own, mover->base.shapes.items[i]);
}

static int deepest_first(const void *first, const void *second) {
    const touch *a = first, *b = second;
    return a->depth != b->depth                 ? ORDER(b->depth, a->depth)
           : a->hit.shape.id != b->hit.shape.id ? ORDER(a->hit.shape.id, b->hit.shape.id)
                                                : ORDER(a->own_shape, b->own_shape);
}

/* A floor of flush boxes has edges that are near, but that lie in the plane of a nearer contact. */
static bool is_seam(const touch *touches, size_t count, const sn_hit *hit) {
    for (size_t i = 0; i < count && hit->distance > -1e-4f; i++) {
        const sn_hit *nearer = &touches[i].hit;
        if (dot(nearer->normal, hit->normal) < 0.9999f &&
            dot(offset_between(nearer->point, hit->point), nearer->normal) < 1e-5f)
            return true;
    }
    return false;
}

static void find_touches(test *own) {
    own->touches.count = 0;
    for (size_t i = 0; i < own->pieces.count; i++) {
        own->query.shape = &own->pieces.items[i].def;
        own->hits.count = 0;
        collide_into(&own->hits, own->in, &own->query, own->margin);
        for (size_t j = 0; j < own->hits.count; j++) {
            const sn_hit *hit = &own->hits.items[j];
            float depth = own->margin - hit->distance + fmaxf(dot(own->recovery, hit->normal), 0);
            LIST_ADD(own->touches, (touch){*hit, own->pieces.items[i].index, depth});
        }
    }
    LIST_SORT(own->touches, deepest_first);
    size_t kept = 0;
    for (size_t i = 0; i < own->touches.count; i++)
        if (!is_seam(own->touches.items, kept, &own->touches.items[i].hit))
            own->touches.items[kept++] = own->touches.items[i];
    own->touches.count = kept;
}

static const body *other_body(const test *own, const sn_hit *hit) {
    return (const body *)space_object(own->in, hit->body);
}

/* Each round moves by the mean of what the planes still ask for, weighted by their bodies'
 * priorities. Between walls that are too close, that ends at the weighted middle. */
static sn_vec3 way_out(const test *own) {
    sn_vec3 way = ZERO;
    for (int round = 0; round < 24; round++) {
        sn_vec3 sum = ZERO;
        float weights = 0;
        for (size_t i = 0; i < own->touches.count; i++) {
            const sn_hit *hit = &own->touches.items[i].hit;
            float depth = RECOVERED_SHARE * own->margin - hit->distance - dot(way, hit->normal);
            float weight = clamp(other_body(own, hit)->priority, 1e-6f, 1e6f);
            if (depth < 0.01f * own->margin) continue;
            sum = add_scaled(sum, hit->normal, weight * depth);
            weights += weight;
        }
        if (weights == 0) break;
        way = add_scaled(way, sum, 1 / weights);
    }
    return way;
}

/* Leaves the touches of the pose that it ends at. Returns the depth that it started at, or -1 if it
 * was clear of everything. */
static float recover(test *own) {
    find_touches(own);
    float depth = own->touches.count ? own->touches.items[0].depth : -1;
    for (int round = 0; round < 4; round++) {
        sn_vec3 way = way_out(own);
        if (length(way) < 0.01f * own->margin) break;
        own->query.pose.p = moved(own->query.pose.p, way);
        own->recovery = add(own->recovery, way);
        find_touches(own);
    }
    return depth;
}

/* A separation ray that pushes along itself is swept only when Godot asks, for snapping. What the
 * body could not get out of does not stop it moving away. */
static touch sweep(test *own, sn_vec3 motion, bool with_rays) {
    touch first = {0};
    for (size_t i = 0; i < own->pieces.count && !is_zero(motion); i++) {
        const sn_shape_def *def = own->query.shape = &own->pieces.items[i].def;
        if (def->type == SN_SEPARATION_RAY && !with_rays &&
            !(def->flags & SN_SHAPE_SLIDES_ON_SLOPE))
            continue;
        sn_hit hit = {0};
        own->query.flags = SN_QUERY_SKIP_INSIDE;
        sn_world_cast(own->in->world, &own->query, motion, &hit, 1, NULL);
        own->query.flags = 0;
        if (hit.shape.id && (!first.hit.shape.id || hit.fraction < first.hit.fraction))
            first = (touch){hit, own->pieces.items[i].index, own->margin};
    }
    return first;
}

static bool opposes(const sn_hit *hit, sn_vec3 motion) {
    return is_zero(motion) || dot(hit->normal, motion) < -1e-5f * length(motion);
}

/* The sweep passes what the body overlaps, so going deeper into that is stopped here. */
static touch first_obstacle(test *own, sn_vec3 motion, bool with_rays) {
    for (size_t i = 0; i < own->touches.count && !is_zero(motion); i++) {
        const touch *near = &own->touches.items[i];
        if (near->hit.distance < 0 && dot(near->hit.normal, motion) < -1e-3f * length(motion))
            return *near;
    }
    return sweep(own, motion, with_rays);
}

static void report(const test *own, const touch *found, motion_result *result) {
    const sn_hit *hit = &found->hit;
    const body *other = other_body(own, hit);
    result->collisions[result->collision_count++] =
        (motion_collision){.position = to_vector(hit->point),
                           .normal = hit->normal,
                           .collider_velocity = body_velocity_at(other, hit->point),
                           .collider_spin = add(other->base.state.spin, other->surface_spin),
                           .depth = found->depth,
                           .local_shape = (int32_t)found->own_shape,
                           .collider_id = other->base.instance_id,
                           .collider = other->base.named.rid,
                           .collider_shape = (int32_t)space_identify(own->in, hit->shape).index};
}

/* What stopped it comes first, since that is what Godot slides along. */
static void report_all(const test *own, const touch *obstacle, sn_vec3 motion, int64_t most,
                       motion_result *result) {
    const sn_hit *stop = &obstacle->hit;
    if (stop->shape.id) report(own, obstacle, result);
    for (size_t i = 0; i < own->touches.count && result->collision_count < most; i++) {
        const touch *near = &own->touches.items[i];
        bool same = near->hit.shape.id == stop->shape.id &&
                    near->own_shape == obstacle->own_shape &&
                    dot(near->hit.normal, stop->normal) > 0.99f;
        if (!same && opposes(&near->hit, motion) &&
            !(stop->shape.id && is_seam(obstacle, 1, &near->hit)))
            report(own, near, result);
    }
}

static void run_test(test *own, const gd_call *call, motion_result *result) {
    sn_vec3 motion = vector_at(call, 1);
    int64_t most = int_at(call, 3) < MOST_COLLISIONS ? int_at(call, 3) : MOST_COLLISIONS;
    float depth = recover(own);
    bool recovery_counts = depth > DEEP * own->margin || (depth >= 0 && bool_at(call, 5));
    touch obstacle = first_obstacle(own, motion, bool_at(call, 4));
    const sn_hit *stop = &obstacle.hit;
    fractions share = stop->shape.id
                          ? bracket_fraction(stop->fraction, motion, stop->normal, stop->point)
                          : (fractions){1, 1};
    if (stop->shape.id ? most > 1 : recovery_counts) {
        own->query.pose.p = moved(own->query.pose.p, times(motion, share.safe));
        find_touches(own);
    } else {
        own->touches.count = 0;
    }
    result->collision_count = 0;
    report_all(own, &obstacle, motion, most, result);
    result->travel = add_scaled(own->recovery, motion, share.safe);
    result->remainder = times(motion, 1 - share.safe);
    result->depth = result->collision_count ? result->collisions[0].depth : 0;
    result->safe_fraction = share.safe;
    result->unsafe_fraction = share.unsafe;
}

static void test_motion(const gd_call *call) {
    const body *mover = call->target;
    motion_result unasked, *result = pointer_at(call, 6);
    commit_changes();
    if (!mover->base.handle.id) return;
    if (!result) result = &unasked;
    test own;
    open_test(&own, mover, call->arguments[0], float_at(call, 2));
    run_test(&own, call, result);
    return_bool(call, result->collision_count > 0);
    LIST_FREE(own.pieces);
    LIST_FREE(own.hits);
    LIST_FREE(own.touches);
}

const gd_method test_motion_methods[] = {METHOD("_body_test_motion", "b:Btvfibbp", test_motion),
                                         END_OF_METHODS};
