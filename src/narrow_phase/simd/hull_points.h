/* The points between two hulls, as sn_clip finds them. Each lane takes a face of each. Seen along
 * the normal, the corners of their overlap are where each edge of the incident face comes into the
 * outline and leaves it, and the outline's own corners. */
#pragma once

#include "narrow_phase/simd/hull_couples.h"
#include "narrow_phase/simd/point_choice.h"

/* Couples with larger faces are left to sn_clip. */
enum { INCIDENT_CORNERS = 16, OUTLINE_CORNERS = 32 };

/* A code is a vertex's number, plus this times one of the following, or times CROSSING plus the
 * outline's vertex that starts the side which the vertex's edge crosses. */
enum { CODE_UNIT = 256 };
enum { OF_INCIDENT, OF_OUTLINE, OF_GAP, CROSSING };

typedef struct {
    const hull_couple *couple;
    const sn_hull_face *faces[2]; /* the incident one, then the outline */
    sn_manifold *out;
    bool of_b;      /* the incident face is B's */
    bool takes_gap; /* the gap's own point is added, if the faces miss it */
} face_couple;

/* A face in places: along two axes across the normal, and then from the outline towards the
 * incident face. They are from the centre of the outline's hull. */
typedef struct {
    uint32_t most; /* corners, in any lane */
    wf count;
    wv normal;
    wf offset; /* it lies where dot(normal, place) = offset */
    /* The corners' places and vertices. The first is repeated to fill one more than `most`. */
    wv *corners;
    wf *vertices;
} wide_polygon;

SN_INLINE void load_polygons(const face_couple *const tasks[LANES], int which, wmat to_place,
                             wv origin, wide_polygon *out) {
    lane_rows sides, hulls, faces;
    const sn_four_vectors *arms[LANES];
    const uint16_t *corners[LANES];
    uint32_t counts[LANES];
    out->most = 0;
    EACH_LANE (lane) {
        const hull_side *side = &tasks[lane]->couple->sides[tasks[lane]->of_b ^ which];
        const sn_hull_face *face = tasks[lane]->faces[which];
        sides.of[lane] = (float *)side;
        hulls.of[lane] = (float *)side->hull;
        faces.of[lane] = (float *)face;
        arms[lane] = side->hull->arms;
        corners[lane] = side->hull->corners + face->first;
        counts[lane] = face->count;
        put(&out->count, lane, (float)face->count);
        out->most = face->count > out->most ? face->count : out->most;
    }
    wmat axes = load_hull_axes(&sides, FLOAT_AT(hull_side, axes));
    axes = (wmat){wmat_project(to_place, axes.x), wmat_project(to_place, axes.y),
                  wmat_project(to_place, axes.z)};
    wv center = gather_vector(&hulls, FLOAT_AT(sn_hull, center));
    wq plane = gather_quat(&faces, FLOAT_AT(sn_hull_face, normal));
    /* Only a cube is stretched, and that along its normals. */
    wv normal = wmat_apply(axes, plane.v);
    wf stretch = length(normal);
    out->normal = wv_scale(normal, inverse(stretch));
    out->offset = plus(dot(out->normal, origin), sub(plane.w, dot(plane.v, center)), stretch);
    for (uint32_t i = 0; i < out->most; i++) {
        EACH_LANE (lane) {
            uint16_t vertex = corners[lane][i < counts[lane] ? i : 0];
            put_one_of_fours(&out->corners[i], lane, arms[lane], vertex);
            put(&out->vertices[i], lane, (float)vertex);
        }
    }
    for (uint32_t i = 0; i < out->most; i++)
        out->corners[i] = wv_add(origin, wmat_apply(axes, out->corners[i]));
    out->corners[out->most] = out->corners[0];
}

/* A plane as its height over each place: z + x times the place's x + y times its y. */
SN_INLINE wv heights_of(const wide_polygon *face) {
    return wv_scale(vec(neg(face->normal.x), neg(face->normal.y), face->offset),
                    steep_inverse(face->normal.z));
}

SN_INLINE wf height_at(wv plane, wv at) {
    return plus(plus(plane.z, plane.x, at.x), plane.y, at.y);
}

/* Adds the ends of each incident edge's stretch within the outline. A lane's spare sides have no
 * length, and so nothing is beyond them. */
SN_INLINE void cut_edges(candidates *found, const wide_polygon *incident,
                         const wide_polygon *outline, wf slop) {
    wv sides[OUTLINE_CORNERS];
    for (uint32_t j = 0; j < outline->most; j++) {
        const wv *ends = &outline->corners[j];
        wf x = sub(ends[1].y, ends[0].y), y = sub(ends[0].x, ends[1].x);
        wf allowance = mul(times(slop, SN_ON_OUTLINE), root(squared_span(ends[0], ends[1])));
        sides[j] = vec(x, y, neg(plus(plus(allowance, x, ends[0].x), y, ends[0].y)));
    }
    for (uint32_t i = 0; i < incident->most; i++) {
        const wv from = incident->corners[i], to = incident->corners[i + 1];
        wf enters = splat(-1), leaves = splat(2), first_side = zero(), last_side = zero();
        wm crosses = less(splat(i), incident->count);
        for (uint32_t j = 0; j < outline->most; j++) {
            wf here = height_at(sides[j], from), there = height_at(sides[j], to);
            wm starts_out = less(zero(), here), ends_out = less(zero(), there);
            wf share = quot(absolute(here), not_tiny(absolute(sub(here, there))));
            wm later = both(starts_out, less(enters, share));
            wm sooner = both(ends_out, less(share, leaves));
            crosses = but_not(crosses, both(starts_out, ends_out));
            enters = pick(later, share, enters);
            leaves = pick(sooner, share, leaves);
            first_side = pick(later, outline->vertices[j], first_side);
            last_side = pick(sooner, outline->vertices[j], last_side);
        }
        crosses = both(crosses, less(enters, leaves));
        wv run = wv_sub(to, from);
        wm corner = less(enters, zero());
        wf crossing = add(incident->vertices[i], splat(CROSSING * CODE_UNIT));
        add_candidate(
            found, crosses, wv_plus(from, run, maximum(enters, zero())),
            pick(corner, incident->vertices[i], plus(crossing, first_side, splat(CODE_UNIT))),
            corner);
        add_candidate(found, both(crosses, less(leaves, one())), wv_plus(from, run, leaves),
                      plus(crossing, last_side, splat(CODE_UNIT)), no_lanes());
    }
}

/* Adds the outline's corners that are under the incident face, which runs clockwise. One that is
 * seen edge on has no height to speak of, and its edges stand for it. */
SN_INLINE void add_outline_corners(candidates *found, const wide_polygon *incident,
                                   const wide_polygon *outline, wv floor) {
    wv separations = wv_sub(heights_of(incident), floor);
    wm faces_it = less(incident->normal.z, splat(-0.02));
    for (uint32_t j = 0; j < outline->most; j++) {
        wv at = outline->corners[j];
        wm under = both(faces_it, less(splat(j), outline->count));
        for (uint32_t i = 0; i < incident->most; i++)
            under = but_not(
                under, less(zero(), area_of(incident->corners[i], incident->corners[i + 1], at)));
        at.z = height_at(separations, at);
        add_candidate(found, under, at, add(outline->vertices[j], splat(OF_OUTLINE * CODE_UNIT)),
                      no_lanes());
    }
}

/* Faces that meet at a rim or a corner may overlap nowhere, or miss the gap's own point. */
SN_INLINE void add_if_missed(candidates *found, wm lanes, wv place, wf distance, wf slop, wf code) {
    candidate_totals total = total_of(found);
    wf same =
        mul(slop, pick(less(splat(2), total.count), splat(SN_SAME_DEPTH), splat(SN_SAME_TIP)));
    found->highest = splat(HUGE_VALUE);
    add_candidate(found, both(lanes, less(add(distance, same), total.least)),
                  vec(place.x, place.y, distance), code, no_lanes());
}

/* A corner and a crossing have the names that sn_clip gives them. */
SN_INLINE uint32_t hull_feature(uint32_t code, bool of_b) {
    uint32_t vertex = code % CODE_UNIT, kind = code / CODE_UNIT;
    uint32_t joint = joint_feature(vertex, kind - CROSSING + 0x10000);
    uint32_t own = kind == OF_GAP ? SN_NEAREST_FEATURE : vertex | (uint32_t)of_b * SN_FEATURE_OF_B;
    return kind == OF_INCIDENT || kind == OF_GAP ? own : joint;
}

/* Right-handed axes whose last is a unit vector. */
SN_INLINE wmat axes_about(wv up) {
    wv across = wv_pick(less(splat(0.5), absolute(up.x)), vec(up.y, neg(up.x), zero()),
                        vec(zero(), up.z, neg(up.y)));
    across = wv_scale(across, inverse(length(across)));
    return (wmat){across, cross(up, across), up};
}

/* Writes all four points of each manifold, the spare ones as repeats of the first. */
static void clip_face_lanes(const face_couple *list, uint32_t first, uint32_t count) {
    const face_couple *tasks[LANES];
    lane_rows rows, out;
    unsigned of_b_bits = 0, takes_gap = 0;
    EACH_LANE (lane) {
        tasks[lane] = &list[item_in_lane(first, lane, count)];
        rows.of[lane] = (float *)tasks[lane]->couple;
        out.of[lane] = (float *)tasks[lane]->out;
        of_b_bits |= (unsigned)tasks[lane]->of_b << lane;
        takes_gap |= (unsigned)tasks[lane]->takes_gap << lane;
    }
    const wm of_b = lanes_in(of_b_bits);
    const wq gap = gather_quat(&rows, OF_COUPLE(normal)), way = gather_quat(&rows, OF_COUPLE(way));
    const wq offset = gather_quat(&rows, OF_COUPLE(offset));
    const wf slop = gather_vector(&rows, OF_COUPLE(slop)).x;
    const wmat axes = axes_about(wv_negated_in(not_in(of_b), gap.v));
    const wv origin = wv_only(not_in(of_b), offset.v); /* of the places, from A's centre */

    wv corners[INCIDENT_CORNERS + OUTLINE_CORNERS + 2];
    wf vertices[INCIDENT_CORNERS + OUTLINE_CORNERS];
    wide_polygon incident = {.corners = corners, .vertices = vertices};
    load_polygons(tasks, 0, axes, wmat_project(axes, wv_negated_in(not_in(of_b), offset.v)),
                  &incident);
    wide_polygon outline = {.corners = corners + incident.most + 1,
                            .vertices = vertices + incident.most};
    load_polygons(tasks, 1, axes, wv_zero(), &outline);

    /* From here on a place's last part is its separation. */
    const wv floor = heights_of(&outline);
    for (uint32_t i = 0; i <= incident.most; i++)
        corners[i].z = sub(corners[i].z, height_at(floor, corners[i]));
    candidate room[2 * INCIDENT_CORNERS + OUTLINE_CORNERS + 1];
    candidates found = {add(offset.w, maximum(add(dot(way.v, gap.v), way.w), zero())), room, 0};
    cut_edges(&found, &incident, &outline, slop);
    add_outline_corners(&found, &incident, &outline, floor);

    wv nearest = gather_vector(&rows, OF_COUPLE(point));
    add_if_missed(&found, lanes_in(takes_gap), wmat_project(axes, wv_sub(nearest, origin)), gap.w,
                  slop, splat(OF_GAP * CODE_UNIT));

    contest points[SN_MANIFOLD_POINTS];
    (void)choose_points(&found, zero(), slop, points);
    const wv arm = gather_vector(&rows, OF_SIDE(0, arm));
    const wv between = wv_sub(wv_add(arm, offset.v), gather_vector(&rows, OF_SIDE(1, arm)));
    wf counts = zero();
    scatter_vector(&out, 0, wv_as_result(gap.v), zero());
    for (int i = 0; i < SN_MANIFOLD_POINTS; i++) {
        wv at = points[i].at;
        wf separation = maximum(at.z, gap.w);
        at.z = sub(add(at.z, height_at(floor, at)), only(of_b, separation));
        wm is_nearest = less(absolute(sub(points[i].code, splat(OF_GAP * CODE_UNIT))), splat(0.5));
        wv on_a = wv_add(arm, wv_pick(is_nearest, nearest, wv_add(origin, wmat_apply(axes, at))));
        wv on_b = wv_sub(wv_plus(on_a, gap.v, separation), between);
        set_point(&out, i, wv_as_result(on_a), wv_as_result(on_b), as_result(separation));
        counts = add(counts, only(less(zero(), points[i].score), one()));
    }
    for (uint32_t lane = 0; lane < LANES && first + lane < count; lane++) {
        sn_manifold *manifold = tasks[lane]->out;
        manifold->count = (uint32_t)(int32_t)get(&counts, lane);
        for (int i = 0; i < SN_MANIFOLD_POINTS; i++)
            manifold->points[i].feature =
                hull_feature((uint32_t)(int32_t)get(&points[i].code, lane), tasks[lane]->of_b);
    }
}
