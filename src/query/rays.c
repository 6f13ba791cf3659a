/* Ray casts. A ray that starts on a surface would meet it, or the side of the next piece, by the
 * luck of rounding. Such a ray is lifted a little into the open and cast from there, and its hit is
 * carried back to the true line. Unlike a tolerance in each shape's test, this opens no crack
 * between flush shapes. */
#include "geometry/mesh.h"
#include "geometry/ray_mesh.h"
#include "math/precise.h"
#include "query/search.h"

/* In skins: how far a ray's start is lifted, and how far its end may be under a surface. An end
 * that is parallel to within rounding may go deeper, so that a ray that has sunk can still slide.
 */
#define START_LIFT 3.0
#define END_LIFT (1.0 / 3)
#define PARALLEL_END_LIFT 0.9
#define ROUNDING_ANGLE 1e-6

/* In skins: how far the point that a ray reports stays off a surface that it ran along. This keeps
 * the next ray out of the crack that rounding leaves under a wall. */
#define CLEARANCE 0.1

/* The directions from the middle of a cube to its corners, edges and faces. The middle is none. */
enum { DIRECTIONS = 27, MIDDLE = 13 };

typedef struct {
    const sn_query_scope *query;
    const sn_point *origin; /* the caller's */
} scope;

typedef struct {
    uint32_t slot; /* or SN_NONE */
    sn_hit hit;
} first_hit;

static first_hit no_hit(sn_point end) { return (first_hit){SN_NONE, miss_at(end)}; }

static sn_point in_frame(const candidate *target, sn_point point) {
    return d3_unrotate(target->pose.q, d3_sub(point, target->pose.p));
}

/* A solid that the caller's origin is only on still counts, as the ray may go into it. */
SN_INLINE bool admit_to_ray(scope in, uint32_t slot, candidate *target) {
    if (!admit(in.query, slot, target)) return false;
    if (!(in.query->flags & SN_QUERY_SKIP_INSIDE)) return true;
    sn_point origin = in_frame(target, *in.origin);
    sn_ray_hit found;
    return !sn_form_cast_ray(&target->form, origin, d3(0, 0, 0), 1, &found) ||
           sn_form_skin_at(&target->form, origin) > 0;
}

/* Whether a shape's first hit, or one that replaces it, is of a kind that the query wants. */
SN_INLINE bool keep_wanted(scope in, const sn_form *form, sn_point origin, sn_point way,
                           double limit, sn_ray_hit *found) {
    if (in.query->flags & SN_QUERY_SKIP_BACK_FACES && found->back)
        return sn_mesh_next_crossing(form->mesh, origin, way, 0, limit, true, found);
    return !(in.query->flags & SN_QUERY_SKIP_INSIDE && v3_is_zero(found->normal));
}

static double taxicab(sn_point p) { return fabs(p.x) + fabs(p.y) + fabs(p.z); }

/* A mesh has no inside, so only its position tells which side of it a point is on. This is the
 * distance that rounding cannot undo. It is 0 for a solid. */
static double standoff(const candidate *target, sn_point point) {
    if (!target->form.mesh) return 0;
    return 4e-15 * taxicab(point) + 1e-13 * (double)sn_aabb_magnitude(target->form.mesh->bounds);
}

/* Straight rays -------------------------------------------------------------------------------- */

typedef struct {
    scope in;
    sn_point origin, way;
    double *skin;  /* if not NULL, raised to that of each surface that the origin is on */
    sn_aabb start; /* holds all such surfaces */

    /* The best hit so far, in its shape's frame. */
    uint32_t slot;
    sn_ray_hit found;
    candidate target;
} ray;

/* The point stops just short of a mesh, on the side that the ray came from. A floor needs none of
 * that unless the ray came from afar, since a point that is on a mesh is taken to be above it. */
static sn_point point_of(const ray *r, const candidate *target, double fraction, sn_vec3 normal) {
    sn_point exact = d3_add_scaled(r->origin, r->way, fraction);
    double here = standoff(target, exact), there = standoff(target, r->origin);
    if (here == 0 || (normal.y > 0.5f && there <= 2 * here)) return exact;
    double closing = fabs(d3_dot(r->way, d3_from(normal))), clear = here + there;
    return closing * fraction > clear ? d3_add_scaled(r->origin, r->way, fraction - clear / closing)
                                      : r->origin;
}

static sn_hit hit_of(const ray *r, const candidate *target, const sn_ray_hit *found) {
    bool inside = v3_is_zero(found->normal);
    sn_vec3 normal = inside ? sn_ray_normal(r->way, -1)
                            : v3_unit_or(quat_rotate(target->pose.q, found->normal), v3_zero());
    return (sn_hit){.point = point_of(r, target, found->fraction, normal),
                    .normal = normal,
                    .fraction = (float)found->fraction,
                    .triangle = found->triangle,
                    .flags = (inside ? SN_HIT_INSIDE : 0) | (found->back ? SN_HIT_BACK_FACE : 0)};
}

static float try_ray(void *context, uint32_t slot) {
    ray *r = context;
    float best = (float)r->found.fraction;
    candidate target;
    if (!admit_to_ray(r->in, slot, &target)) return a_little_past(best);
    sn_fetch_names(r->in.query->broad->model, slot);
    sn_point origin = in_frame(&target, r->origin), way = d3_unrotate(target.pose.q, r->way);
    double limit = (double)a_little_past(best), skin = 0;
    sn_ray_hit found;
    bool hits = r->skin && may_meet(r->in.query->broad, slot, r->start)
                    ? sn_form_cast_ray_and_skin(&target.form, origin, way, limit, &found, &skin)
                    : sn_form_cast_ray(&target.form, origin, way, limit, &found);
    if (r->skin && skin > *r->skin) *r->skin = skin;
    hits = hits && keep_wanted(r->in, &target.form, origin, way, limit, &found);
    if (hits &&
        ((float)found.fraction < best || ((float)found.fraction == best && slot < r->slot))) {
        r->slot = slot;
        r->found = found;
        r->target = target;
    }
    return a_little_past((float)r->found.fraction);
}

/* From a ray's origin: holds every surface that it may be on. */
static sn_aabb start_box(void) {
    const float reach = 2 * SN_MAX_RAY_SKIN;
    return sn_aabb_around(v3_zero(), v3(reach, reach, reach));
}

/* Also finds the thickest skin that the origin is in, unless `skin` is NULL. */
static first_hit cast_from(scope in, sn_point origin, sn_point way, double *skin) {
    sn_aabb box = start_box();
    ray r;
    r.in = in;
    r.origin = origin;
    r.way = way;
    r.skin = skin;
    r.start = box_at(box, origin);
    r.slot = SN_NONE;
    r.found.fraction = 1;
    visit_shapes(in.query, origin, box, d3_round(way), try_ray, &r);
    if (r.slot == SN_NONE) return no_hit(d3_add(origin, way));
    return (first_hit){r.slot, hit_of(&r, &r.target, &r.found)};
}

static first_hit cast_straight(scope in, sn_point origin, sn_point way) {
    return cast_from(in, origin, way, NULL);
}

/* The start ------------------------------------------------------------------------------------ */

typedef struct {
    scope in;
    sn_point origin;
    double skin;   /* the thickest of the surfaces that the origin is on */
    uint32_t shut; /* a bit for each direction in which a lift would not end in the open */
} start;

static sn_point direction_at(int index) {
    int x = index % 3, y = index / 3 % 3, z = index / 9;
    return d3_unit(d3(x - 1, y - 1, z - 1));
}

/* A lift may come out of a solid, but may not cross a mesh. A point exactly on a mesh is taken to
 * be above it, by a direction that no likely wall is parallel to. */
static float shut_directions(void *context, uint32_t slot) {
    start *s = context;
    candidate target;
    if (!admit_to_ray(s->in, slot, &target)) return 1;
    double clear = standoff(&target, s->origin);
    sn_point from = d3_add_scaled(in_frame(&target, s->origin),
                                  d3_unrotate(target.pose.q, d3(0.013, 0.25, 0.007)), clear);
    for (int i = 0; i < DIRECTIONS; i++) {
        if (s->shut >> i & 1) continue;
        sn_point lift = d3_unrotate(target.pose.q, d3_scale(direction_at(i), START_LIFT * s->skin));
        sn_ray_hit found;
        if (clear > 0 ? sn_form_cast_ray(&target.form, from, lift, 1, &found)
                      : sn_form_cast_ray(&target.form, d3_add(from, lift), d3(0, 0, 0), 1, &found))
            s->shut |= 1u << i;
    }
    return 1;
}

/* A skin's length in the most central of the open directions. False if the origin is shut in. */
static bool find_lift(scope in, sn_point origin, double skin, sn_point *lift) {
    start s = {in, origin, skin, 1u << MIDDLE};
    float reach = (float)((START_LIFT + 1) * skin);
    visit_shapes(in.query, origin, sn_aabb_around(v3_zero(), v3(reach, reach, reach)), v3_zero(),
                 shut_directions, &s);
    sn_point sum = d3(0, 0, 0);
    for (int i = 0; i < DIRECTIONS; i++)
        if (!(s.shut >> i & 1)) sum = d3_add(sum, direction_at(i));
    int best = MIDDLE;
    for (int i = 0; i < DIRECTIONS; i++)
        if (!(s.shut >> i & 1) &&
            (best == MIDDLE || d3_dot(sum, direction_at(i)) > d3_dot(sum, direction_at(best))))
            best = i;
    *lift = d3_scale(direction_at(best), s.skin);
    return best != MIDDLE;
}

/* Lifted rays ---------------------------------------------------------------------------------- */

/* Moves a lifted ray's hit to where the true line meets the same tangent plane. `lifted` is the
 * direction that the lifted ray had. */
static first_hit carry_back(scope in, sn_point origin, sn_point way, sn_point lifted, sn_point lift,
                            first_hit found) {
    sn_point normal = d3_from(found.hit.normal);
    double skin = d3_length(lift);
    double height = d3_dot(d3_sub(origin, found.hit.point), normal), closing = -d3_dot(way, normal);
    if (!(closing > 0)) return found;
    if (height <= END_LIFT * skin) {
        found.hit.fraction = 0;
        found.hit.point = origin;
        return found;
    }
    /* Much further on, the plane says nothing about the surface. */
    double fraction = height / closing;
    if (fraction > (double)found.hit.fraction + 4 * START_LIFT * skin / d3_length(way) + 1e-6)
        return found;
    found.hit.fraction = sn_min((float)fraction, 1);
    sn_point open = d3_add_scaled(found.hit.point, d3_unit(lifted), -skin);
    sn_point aside = d3_add_scaled(lift, normal, -d3_dot(lift, normal));
    sn_point goal = d3_add_scaled(d3_add_scaled(origin, way, fraction), aside, CLEARANCE);
    /* Only a cast can tell that a point is on the near side. It overshoots, to be sure of a hit. */
    first_hit settled = cast_straight(in, open, d3_scale(d3_sub(goal, open), 1.01));
    if (settled.slot != SN_NONE) found.hit.point = settled.hit.point;
    return found;
}

/* The way that a ray goes from its lifted start, and the first hit on it. */
static sn_point aim_lifted(scope in, sn_point from, sn_point way, sn_point lift, first_hit *found) {
    sn_point lifted = d3_add_scaled(way, lift, END_LIFT - START_LIFT);
    *found = cast_straight(in, from, lifted);
    if (found->slot != SN_NONE &&
        -d3_dot(way, d3_from(found->hit.normal)) <= ROUNDING_ANGLE * d3_length(way)) {
        lifted = d3_add_scaled(way, lift, PARALLEL_END_LIFT - START_LIFT);
        *found = cast_straight(in, from, lifted);
    }
    return lifted;
}

static first_hit cast_lifted(scope in, sn_point origin, sn_point way, sn_point lift) {
    first_hit found;
    sn_point lifted = aim_lifted(in, d3_add_scaled(origin, lift, START_LIFT), way, lift, &found);
    if (found.slot != SN_NONE) return carry_back(in, origin, way, lifted, lift, found);
    /* An end that is on or just under a surface is put back over it, for the next ray. */
    sn_point end = d3_add(origin, way), below = d3_add_scaled(end, lift, -CLEARANCE);
    first_hit under = cast_straight(in, found.hit.point, d3_sub(below, found.hit.point));
    return no_hit(under.slot == SN_NONE ? end : d3_add_scaled(under.hit.point, lift, CLEARANCE));
}

/* Casts the ray straight. True if it must be cast again, with that lift. */
SN_INLINE bool needs_lift(scope in, sn_point way, first_hit *found, sn_point *lift) {
    double skin = 0;
    *found = cast_from(in, *in.origin, way, d3_dot(way, way) == 0 ? NULL : &skin);
    return skin > 0 && find_lift(in, *in.origin, skin, lift);
}

sn_hit sn_query_ray(const sn_query_scope *query, sn_point origin, sn_vec3 translation) {
    scope in = {query, &origin};
    sn_point way = d3_from(translation), lift;
    first_hit found;
    if (needs_lift(in, way, &found, &lift)) found = cast_lifted(in, origin, way, lift);
    if (found.slot != SN_NONE) sn_name_hit(&found.hit, query->broad->model, found.slot);
    return found.hit;
}

/* All hits ------------------------------------------------------------------------------------- */

typedef struct {
    ray line;           /* as it is cast */
    sn_point way, lift; /* the caller's way; the lift may be zero */
    sn_hit_list *hits;
} piercing;

static void offer_crossing(const piercing *p, uint32_t slot, const candidate *target,
                           const sn_ray_hit *found) {
    const scope in = p->line.in;
    first_hit crossing = {slot, hit_of(&p->line, target, found)};
    if (d3_dot(p->lift, p->lift) > 0) {
        /* Its point is settled on its own body, which may lie within or against another. */
        sn_query_scope own = *in.query;
        own.only_body = own.broad->model->shapes.data[slot].body;
        own.selective = true;
        crossing = carry_back((scope){&own, in.origin}, *in.origin, p->way, p->line.way, p->lift,
                              crossing);
    }
    sn_offer_hit(p->hits, slot, crossing.hit);
}

/* Carrying a hit back may bring it forward by any amount, so a lifted ray goes all the way. */
static float fraction_to_pierce(const piercing *p) {
    return d3_dot(p->lift, p->lift) > 0 ? 1 : fraction_wanted(p->hits);
}

static float pierce(void *context, uint32_t slot) {
    const piercing *p = context;
    const scope in = p->line.in;
    candidate target;
    if (!admit_to_ray(in, slot, &target)) return 1;
    sn_point origin = in_frame(&target, p->line.origin);
    sn_point way = d3_unrotate(target.pose.q, p->line.way);
    sn_ray_hit found;
    bool hits = sn_form_cast_ray(&target.form, origin, way, 1, &found) &&
                keep_wanted(in, &target.form, origin, way, 1, &found);
    while (hits) {
        offer_crossing(p, slot, &target, &found);
        if (!target.form.mesh || in.query->flags & SN_QUERY_ONCE_PER_SHAPE) break;
        /* The triangles that share an edge or a corner are one crossing. */
        double rounding = 1e-12 * (double)sn_aabb_magnitude(target.form.mesh->bounds);
        double past = found.fraction * (1 + 1e-9) + rounding / d3_length(way);
        hits = sn_mesh_next_crossing(target.form.mesh, origin, way, past,
                                     (double)fraction_to_pierce(p),
                                     in.query->flags & SN_QUERY_SKIP_BACK_FACES, &found);
    }
    return fraction_to_pierce(p);
}

void sn_query_ray_hits(const sn_query_scope *query, sn_point origin, sn_vec3 translation,
                       sn_hit_list *hits) {
    if (hits->capacity == 1 && !hits->counts_all) {
        hits->kept[0] = sn_query_ray(query, origin, translation);
        return;
    }
    const scope in = {query, &origin};
    const sn_point way = d3_from(translation);
    piercing p = {.line = {.in = in, .origin = origin, .way = way}, .way = way, .hits = hits};
    first_hit first;
    sn_point lift;
    if (needs_lift(in, way, &first, &lift)) {
        p.lift = lift;
        p.line.origin = d3_add_scaled(origin, lift, START_LIFT);
        p.line.way = aim_lifted(in, p.line.origin, way, lift, &first);
    }
    if (first.slot != SN_NONE)
        visit_shapes(query, p.line.origin, start_box(), d3_round(p.line.way), pierce, &p);
    (void)sn_finish_hits(hits, query->broad->model, miss_at(d3_add(origin, way)));
}
