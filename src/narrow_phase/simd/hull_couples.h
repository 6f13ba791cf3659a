/* What the stages of the hull kernel keep about each couple. Each stage takes a list of the couples
 * that need it, so that its lanes are full. A box is a stretched cube, and flat ground is a cube
 * under the hull. Vectors are in world axes, and each is followed by a float, since lanes load and
 * store four at a time. */
#pragma once

#include "collide/cube.h"
#include "narrow_phase/simd/box_gaps.h"

typedef struct {
    struct {
        sn_vec3 scaled;
        float inverse_scale;
    } axes[3];
    sn_vec3 arm; /* from the centre of mass to the hull's centre */
    float inner_radius;
    sn_vec3 rotation;
    float angle;
    const sn_hull *hull;
} hull_side;

typedef struct {
    hull_side sides[2];
    sn_vec3 offset; /* from A's centre to B's */
    float margin;
    sn_vec3 way;  /* A's translation less B's */
    float swings; /* the sum of each one's, as in sn_path */
    float slop;
    float arcs;         /* as in swings_wide */
    float tolerance;    /* for rounding in a distance */
    float outer_radius; /* the smaller */

    /* As in sn_gap. The point is from A's centre. */
    sn_vec3 normal;
    float distance;
    sn_vec3 point;
    float room;

    float end_distance;  /* along the normal after the step, to first order */
    uint16_t witness[3]; /* as in sn_witness, with repeats. An elbow comes first. */
    uint16_t tips;       /* those of them that lead along the normal */
    bool flat;           /* B is a plane, or as good as one */
    uint8_t index;       /* in the batch */
    sn_couple *source;
} hull_couple;

typedef struct {
    uint32_t count;
    hull_couple *of[SN_KERNEL_BATCH];
} hull_list;

/* Some of a list, one in each lane. */
typedef struct {
    lane_rows rows;
    unsigned used; /* a bit for each lane that is not a repeat of the last */
} hull_bundle;

SN_INLINE hull_bundle bundle_at(const hull_list *list, uint32_t first) {
    hull_bundle bundle;
    EACH_LANE (lane)
        bundle.rows.of[lane] = (float *)list->of[item_in_lane(first, lane, list->count)];
    bundle.used = (unsigned)items_in(all_lanes(), 0, list->count - first);
    return bundle;
}

SN_INLINE hull_couple *couple_in(const hull_bundle *bundle, uint32_t lane) {
    return (void *)bundle->rows.of[lane];
}

SN_INLINE unsigned used_lanes(const hull_bundle *bundle, wm mask) {
    return lane_bits(mask) & bundle->used;
}

SN_INLINE void list_couples(hull_list *list, const hull_bundle *bundle, unsigned lanes) {
    uint32_t count = list->count;
    SN_EACH_LANE (lane, lanes) {
        list->of[count++] = couple_in(bundle, lane);
    }
    list->count = count;
}

#define OF_COUPLE(member) FLOAT_AT(hull_couple, member)
#define OF_SIDE(side, member) ((side)*FLOAT_AT(hull_couple, sides[1]) + FLOAT_AT(hull_side, member))

/* `first` is where the side starts in the rows. */
SN_INLINE wmat load_hull_axes(const lane_rows *rows, int first) {
    return (wmat){gather_vector(rows, first), gather_vector(rows, first + 4),
                  gather_vector(rows, first + 8)};
}

SN_INLINE sn_vec3 lane_vector(const wv *from, uint32_t lane) {
    return v3(get(&from->x, lane), get(&from->y, lane), get(&from->z, lane));
}

/* Asks for a hull's arms or normals, or for lines spread through them if there are over 32. */
SN_INLINE void fetch_fours(const sn_four_vectors *fours, uint32_t count) {
    for (uint32_t i = 0; i < 6; i++) SN_PREFETCH((const float *)fours + i * count / 2);
}

SN_INLINE void put_one_of_fours(wv *to, uint32_t lane, const sn_four_vectors *fours, uint32_t i) {
    const float *x = (const float *)fours + i + 8 * (i / 4);
    wv_put(to, lane, v3(x[0], x[4], x[8]));
}

/* Two hulls in each lane, where they are now. */
typedef struct {
    wmat axes[2]; /* scaled */
    wv offset, way;
    wf margin, swings;
} placed_hulls;

SN_INLINE void load_placed_hulls(const hull_bundle *bundle, placed_hulls *p) {
    for (int side = 0; side < 2; side++)
        p->axes[side] = load_hull_axes(&bundle->rows, OF_SIDE(side, axes));
    wq offset = gather_quat(&bundle->rows, OF_COUPLE(offset));
    wq way = gather_quat(&bundle->rows, OF_COUPLE(way));
    p->offset = offset.v, p->margin = offset.w, p->way = way.v, p->swings = way.w;
}

/* The sum of how far each side reaches along its own direction, in those lanes. A hull's vertices
 * are side by side already, so each lane is scanned in turn. */
static wf hull_extents(const hull_bundle *bundle, unsigned lanes, const wv own[2]) {
    wf sums = zero();
    SN_EACH_LANE (lane, lanes) {
        const hull_side *sides = couple_in(bundle, lane)->sides;
        put(&sums, lane,
            hull_extent(sides[0].hull, lane_vector(&own[0], lane)) +
                hull_extent(sides[1].hull, lane_vector(&own[1], lane)));
    }
    return sums;
}

/* As leading_vertices. */
static uint16_t hull_tips(const hull_couple *c, const wv own[2], uint32_t lane) {
    return (uint16_t)(hull_tip(c->sides[0].hull, lane_vector(&own[0], lane)) |
                      hull_tip(c->sides[1].hull, lane_vector(&own[1], lane)) << 8);
}

/* As gap_along, in those lanes. It also gives the direction to each side, in its own axes. */
SN_INLINE wf hulls_gap_along(const hull_bundle *bundle, const placed_hulls *p, unsigned lanes,
                             wv direction, wv own[2]) {
    own[0] = wmat_project(p->axes[0], direction);
    own[1] = wmat_project(p->axes[1], wv_neg(direction));
    return sub(dot(direction, p->offset), hull_extents(bundle, lanes, own));
}

/* Whether a gap along a direction is beyond the margin, and too wide to close in the step. */
SN_INLINE wm stays_open(const placed_hulls *p, wv direction, wf gap) {
    return less(maximum(p->margin, add(dot(p->way, direction), p->swings)), gap);
}

/* Only the used lanes are scanned, so only they know the distance. */
SN_INLINE void store_gaps(const hull_bundle *bundle, wv normal, wf distance, wv point, wf room) {
    hull_couple nowhere;
    lane_rows rows = bundle->rows;
    divert_rows(&rows, ~bundle->used, &nowhere);
    scatter_vector(&rows, OF_COUPLE(normal), normal, distance);
    scatter_vector(&rows, OF_COUPLE(point), point, room);
}

SN_INLINE void note_clearances(const hull_bundle *bundle, unsigned lanes, wf gaps) {
    SN_EACH_LANE (lane, lanes) {
        couple_in(bundle, lane)->source->clearance = get(&gaps, lane);
    }
}

/* Placing -------------------------------------------------------------------------------------- */

typedef struct {
    wmat axes;
    wv scale, arm, rotation;
    wf inner_radius, outer_radius;
    wide_motion motion;
} wide_hull;

SN_INLINE void load_hulls(const shape_sources *from, const hull_bundle *bundle, int side,
                          wide_hull *out) {
    lane_rows hulls;
    EACH_LANE (lane) {
        const sn_hull *hull = couple_in(bundle, lane)->sides[side].hull;
        fetch_fours(hull->arms, hull->vertex_count);
        hulls.of[lane] = (float *)hull;
    }
    wide_place at = load_places(from);
    wq center = gather_quat(&hulls, FLOAT_AT(sn_hull, center));
    wf outer = gather_vector(&hulls, FLOAT_AT(sn_hull, outer_radius)).x;
    wm boxes = is_type(from, SN_BOX), planes = is_type(from, SN_PLANE);
    out->axes = wq_matrix(at.q);
    out->arm = wv_add(at.arm, wmat_apply(out->axes, center.v));
    out->scale = wv_pick(boxes, load_sizes(from).half_extents, wv_all(one()));
    out->inner_radius =
        pick(boxes, wv_least(out->scale), pick(planes, splat(HUGE_VALUE), center.w));
    out->outer_radius = pick(boxes, length(out->scale), outer);
    out->motion = load_motions(from);
    out->rotation = out->motion.rotation;
}

/* Where B is flat ground, makes it a cube that is wider than A, and gives all the motion to A as
 * paths_against_plane does. Returns those lanes. */
SN_INLINE wm flatten_grounds(const couple_sources *from, wide_hull *a, wide_hull *b,
                             placed_hulls *p, wv *normal) {
    wm grounds = not_in(is_type(&from->sides[1], SN_HULL));
    if (!any(grounds)) return grounds;
    wv way = wv_add(p->way, cross(b->rotation, from->offset));
    wv center = wv_sub(a->arm, from->offset);
    wide_ground ground =
        ground_under(&from->sides[1], b->rotation, a->arm, a->outer_radius, center, way);
    wm flat = both(grounds, ground.flat);
    wf half = times(a->outer_radius, 1.25);
    *normal = wv_pick(flat, ground.normal, *normal);
    p->way = wv_pick(flat, way, p->way);
    p->offset = wv_pick(flat, wv_scale(ground.normal, add(ground.height, half)), p->offset);
    a->rotation = wv_pick(flat, wv_sub(a->rotation, b->rotation), a->rotation);
    b->rotation = wv_only(not_in(flat), b->rotation);
    b->arm = wv_pick(flat, wv_add(center, p->offset), b->arm);
    b->scale = wv_pick(flat, wv_all(half), b->scale);
    b->outer_radius = pick(flat, half, b->outer_radius);
    return flat;
}

/* Returns its swing, and adds its part to the arcs. */
SN_INLINE wf store_hulls(const hull_bundle *bundle, int side, const wide_hull *h, wmat *axes,
                         wf *arcs) {
    *axes = (wmat){wv_scale(h->axes.x, h->scale.x), wv_scale(h->axes.y, h->scale.y),
                   wv_scale(h->axes.z, h->scale.z)};
    wf angle = length(h->rotation);
    wf swing = plus(length(cross(h->rotation, h->arm)), angle, h->outer_radius);
    scatter_vector(&bundle->rows, OF_SIDE(side, axes[0]), axes->x, inverse(h->scale.x));
    scatter_vector(&bundle->rows, OF_SIDE(side, axes[1]), axes->y, inverse(h->scale.y));
    scatter_vector(&bundle->rows, OF_SIDE(side, axes[2]), axes->z, inverse(h->scale.z));
    scatter_vector(&bundle->rows, OF_SIDE(side, arm), h->arm, h->inner_radius);
    scatter_vector(&bundle->rows, OF_SIDE(side, rotation), h->rotation, angle);
    *arcs = plus(*arcs, angle, swing);
    return swing;
}

/* As a share of the two outer radii: the most that floats lose of a distance. Couples for which
 * that is over the second share of the slop are left to the search in doubles. */
#define HULL_ROUNDING 1e-6
#define MOST_ROUNDING 0.03

/* Fills in the bundle's couples but for their gaps, and makes the normal the ground's where that
 * is flat. Returns those lanes, and puts in `too_large` those that floats will not do for. */
SN_INLINE wm place_hulls(const couple_sources *from, const hull_bundle *bundle, placed_hulls *p,
                         wv *normal, wm *too_large) {
    wide_hull hulls[2], *a = &hulls[0], *b = &hulls[1];
    for (int side = 0; side < 2; side++) load_hulls(&from->sides[side], bundle, side, &hulls[side]);
    p->offset = wv_sub(wv_add(from->offset, b->arm), a->arm);
    p->way = wv_sub(a->motion.translation, b->motion.translation);
    p->margin = search_margin(&a->motion, &b->motion);
    wm flat = flatten_grounds(from, a, b, p, normal);
    wf arcs = zero(), slop = slop_of(minimum(a->inner_radius, b->inner_radius));
    p->swings = zero();
    for (int side = 0; side < 2; side++)
        p->swings = add(p->swings, store_hulls(bundle, side, &hulls[side], &p->axes[side], &arcs));
    wf tolerance = times(add(a->outer_radius, b->outer_radius), HULL_ROUNDING);
    scatter_vector(&bundle->rows, OF_COUPLE(offset), p->offset, p->margin);
    scatter_vector(&bundle->rows, OF_COUPLE(way), p->way, p->swings);
    scatter_vector(&bundle->rows, OF_COUPLE(slop), vec(slop, arcs, tolerance),
                   minimum(a->outer_radius, b->outer_radius));
    *too_large = less(times(slop, MOST_ROUNDING), tolerance);
    return flat;
}
