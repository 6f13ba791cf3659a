/* Chooses the faces with which two hulls touch, as sn_patch_facing does, and has them clipped. */
#pragma once

#include "narrow_phase/simd/hull_points.h"

/* Couples that touch with more pairs of faces are left to sn_clip. */
enum { MOST_CLIPS = 12 };

/* One side's face at its leading vertex. */
typedef struct {
    wv direction;    /* the normal, in the side's own axes and away from it */
    wf face, facing; /* its number, and its cosine with that */
    wf least_facing;
} leading_faces;

/* As hull_face_at. */
SN_INLINE leading_faces find_leading_faces(const hull_bundle *bundle, int side, wv direction) {
    const sn_four_vectors *normals[LANES];
    const uint16_t *fans[LANES];
    uint32_t lasts[LANES], most = 0;
    EACH_LANE (lane) {
        const hull_couple *c = couple_in(bundle, lane);
        const sn_hull *hull = c->sides[side].hull;
        const uint16_t *starts = &hull->fan_starts[c->tips >> 8 * side & 0xff];
        normals[lane] = hull->normals;
        fans[lane] = hull->fans + starts[0];
        lasts[lane] = (uint32_t)(starts[1] - starts[0] - 1);
        most = lasts[lane] > most ? lasts[lane] : most;
    }
    leading_faces best = {.face = zero(), .facing = splat(-2)};
    for (uint32_t axis = 0; axis < 3; axis++) {
        wq own = gather_quat(&bundle->rows, OF_SIDE(side, axes) + 4 * (int)axis);
        *wv_at(&best.direction, axis) = mul(dot(own.v, direction), own.w);
    }
    wf place = zero();
    for (uint32_t i = 0; i <= most; i++) {
        wv normal;
        EACH_LANE (lane)
            put_one_of_fours(&normal, lane, normals[lane],
                             fans[lane][i < lasts[lane] ? i : lasts[lane]]);
        wf facing = dot(normal, best.direction);
        place = pick(less(best.facing, facing), splat(i), place);
        best.facing = maximum(facing, best.facing);
    }
    EACH_LANE (lane) put(&best.face, lane, (float)fans[lane][(int32_t)get(&place, lane)]);
    wf angle = gather_quat(&bundle->rows, OF_SIDE(side, rotation)).w;
    angle = minimum(add(angle, splat(NEARLY_FACING)), splat(FURTHEST_FACING));
    best.least_facing = minus(one(), times(angle, 0.5), angle);
    return best;
}

/* All the faces with which one side touches. The leading one is first. */
typedef struct {
    sn_vec3 direction;
    uint32_t count;
    uint16_t faces[MOST_CLIPS + 1];
} touching_faces;

/* A side that is nearly flat along the normal has one of its faces at the leading vertex, so the
 * others are looked for only where that face is nearly square to the normal. */
SN_INLINE void find_touching_faces(const hull_bundle *bundle, int side,
                                   const leading_faces *leading, touching_faces out[LANES]) {
    EACH_LANE (lane) {
        out[lane].direction = lane_vector(&leading->direction, lane);
        out[lane].faces[0] = (uint16_t)(int32_t)get(&leading->face, lane);
        out[lane].count = 1;
        SN_PREFETCH(couple_in(bundle, lane)->sides[side].hull->faces + out[lane].faces[0]);
    }
    SN_EACH_LANE (lane, used_lanes(bundle, less(leading->least_facing, leading->facing))) {
        touching_faces *own = &out[lane];
        own->count += hull_other_faces(couple_in(bundle, lane)->sides[side].hull, own->direction,
                                       get(&leading->least_facing, lane), own->faces[0],
                                       own->faces + 1, MOST_CLIPS);
    }
}

/* Faces that wait for lanes. A couple's are together. */
enum { FACE_QUEUE = 32 };

typedef struct {
    uint32_t count;
    face_couple tasks[FACE_QUEUE];
} face_queue;

/* False if the lanes cannot take them. */
SN_INLINE bool couple_faces(const hull_couple *c, uint32_t of_a, float facing_a, uint32_t of_b,
                            float facing_b, face_couple *task) {
    const sn_hull_face *faces[2] = {&c->sides[0].hull->faces[of_a], &c->sides[1].hull->faces[of_b]};
    for (int side = 0; side < 2; side++)
        SN_PREFETCH(c->sides[side].hull->corners + faces[side]->first);
    task->couple = c;
    task->of_b = facing_a > facing_b + 1e-3f;
    task->faces[0] = faces[task->of_b];
    task->faces[1] = faces[!task->of_b];
    return task->faces[0]->count <= INCIDENT_CORNERS && task->faces[1]->count <= OUTLINE_CORNERS &&
           sn_max(facing_a, facing_b) >= SN_LEAST_OUTLINE;
}

static void clip_queued(face_queue *q) {
    for (uint32_t first = 0; first < q->count; first += LANES)
        clip_face_lanes(q->tasks, first, q->count);
    q->count = 0;
}

/* The manifolds of one couple's pairs of faces. */
typedef struct {
    const hull_couple *couple;
    const sn_manifold *parts;
    uint32_t count;
} clipped_couple;

/* A merged point's code is its number among those of all the parts, or this. */
enum { GAP_POINT = MOST_CLIPS * SN_MANIFOLD_POINTS };

static sn_manifold_point merged_point(const clipped_couple *from, uint32_t code) {
    if (code != GAP_POINT)
        return from->parts[code / SN_MANIFOLD_POINTS].points[code % SN_MANIFOLD_POINTS];
    const hull_couple *c = from->couple;
    sn_vec3 on_b = v3_add_scaled(v3_sub(c->point, c->offset), c->normal, c->distance);
    return (sn_manifold_point){v3_add(c->sides[0].arm, c->point), v3_add(c->sides[1].arm, on_b),
                               c->distance, SN_NEAREST_FEATURE};
}

/* Offers the points of each lane's part of that number. */
SN_INLINE void offer_parts(candidates *found, const clipped_couple *const lanes[LANES],
                           uint32_t number, wmat axes) {
    lane_rows rows;
    wf counts;
    unsigned minor[SN_MANIFOLD_POINTS] = {0};
    EACH_LANE (lane) {
        bool present = number < lanes[lane]->count;
        const sn_manifold *part = &lanes[lane]->parts[number * present];
        rows.of[lane] = (float *)part;
        put(&counts, lane, (float)(int32_t)(part->count * present));
        for (int i = 0; i < SN_MANIFOLD_POINTS; i++)
            minor[i] |= part->points[i].feature / SN_MINOR_FEATURE << lane;
    }
    for (int i = 0; i < SN_MANIFOLD_POINTS && any(less(splat(i), counts)); i++) {
        int point = FLOAT_AT(sn_manifold, points) + i * FLOATS_IN_POINT;
        wv lever = gather_vector(&rows, point);
        wf separation = gather_quat(&rows, point + FLOAT_AT(sn_manifold_point, lever_b)).w;
        add_candidate(found, less(splat(i), counts),
                      vec(dot(lever, axes.x), dot(lever, axes.y), separation),
                      splat((int)number * SN_MANIFOLD_POINTS + i), not_in(lanes_in(minor[i])));
    }
}

/* Chooses four of all the parts' points. A point that two faces share adds no span, so it is taken
 * once. */
static void merge_lanes(const clipped_couple *list, uint32_t first, uint32_t count,
                        sn_manifold *out) {
    const clipped_couple *lanes[LANES];
    lane_rows rows;
    uint32_t most = 0;
    unsigned flat = 0;
    EACH_LANE (lane) {
        lanes[lane] = &list[item_in_lane(first, lane, count)];
        rows.of[lane] = (float *)lanes[lane]->couple;
        most = lanes[lane]->count > most ? lanes[lane]->count : most;
        flat |= (unsigned)lanes[lane]->couple->flat << lane;
    }
    const wq gap = gather_quat(&rows, OF_COUPLE(normal));
    const wf slop = gather_vector(&rows, OF_COUPLE(slop)).x;
    const wmat axes = axes_about(gap.v);
    candidate room[GAP_POINT + 1];
    candidates found = {splat(HUGE_VALUE), room, 0};
    for (uint32_t number = 0; number < most; number++) offer_parts(&found, lanes, number, axes);
    wv nearest =
        wv_add(gather_vector(&rows, OF_SIDE(0, arm)), gather_vector(&rows, OF_COUPLE(point)));
    add_if_missed(&found, not_in(lanes_in(flat)), wmat_project(axes, nearest), gap.w, slop,
                  splat(GAP_POINT));
    contest points[SN_MANIFOLD_POINTS];
    (void)choose_points(&found, zero(), slop, points);
    for (uint32_t lane = 0; lane < LANES && first + lane < count; lane++) {
        sn_manifold *merged = &out[lanes[lane]->couple->index];
        merged->normal = lanes[lane]->parts->normal;
        for (int i = 0; i < SN_MANIFOLD_POINTS; i++) {
            merged->points[i] =
                merged_point(lanes[lane], (uint32_t)(int32_t)get(&points[i].code, lane));
            merged->count += get(&points[i].score, lane) > 0;
        }
    }
}

/* Clips the faces of couples that touch with several, and merges each one's parts. */
static void merge_queued(face_queue *q, const sn_manifold *parts, sn_manifold *out) {
    clipped_couple couples[FACE_QUEUE / 2];
    uint32_t count = 0;
    for (uint32_t i = 0; i < q->count; i++) {
        if (!i || q->tasks[i].couple != q->tasks[i - 1].couple)
            couples[count++] = (clipped_couple){q->tasks[i].couple, &parts[i], 0};
        couples[count - 1].count++;
    }
    clip_queued(q);
    for (uint32_t first = 0; first < count; first += LANES) merge_lanes(couples, first, count, out);
}

/* Queues every face of one side with every one of the other, or none if the lanes cannot take all.
 */
static void queue_several(const hull_couple *c, const touching_faces *const sides[2], face_queue *q,
                          sn_manifold *parts, sn_manifold *out) {
    uint32_t count = sides[0]->count * sides[1]->count;
    if (count > MOST_CLIPS) return;
    if (q->count + count > FACE_QUEUE) merge_queued(q, parts, out);
    uint32_t at = q->count;
    for (const uint16_t *a = sides[0]->faces; a < sides[0]->faces + sides[0]->count; a++) {
        float facing_a = v3_dot(c->sides[0].hull->faces[*a].normal, sides[0]->direction);
        for (const uint16_t *b = sides[1]->faces; b < sides[1]->faces + sides[1]->count;
             b++, at++) {
            float facing_b = v3_dot(c->sides[1].hull->faces[*b].normal, sides[1]->direction);
            if (!couple_faces(c, *a, facing_a, *b, facing_b, &q->tasks[at])) return;
            q->tasks[at].out = &parts[at];
            q->tasks[at].takes_gap = false;
        }
    }
    q->count = at;
}

/* Gives each couple its manifold, or none if the lanes cannot. */
static void clip_hulls(const hull_list *list, sn_manifold *out) {
    /* A bundle costs what its largest faces do, so those of over four corners go together. */
    face_queue singles[2], several;
    sn_manifold parts[FACE_QUEUE];
    singles[0].count = singles[1].count = several.count = 0;
    for (uint32_t first = 0; first < list->count; first += LANES) {
        const hull_bundle bundle = bundle_at(list, first);
        const wv normal = gather_vector(&bundle.rows, OF_COUPLE(normal));
        leading_faces leading[2];
        touching_faces all[2][LANES];
        for (int side = 0; side < 2; side++) {
            leading[side] = find_leading_faces(&bundle, side, side ? wv_neg(normal) : normal);
            find_touching_faces(&bundle, side, &leading[side], all[side]);
        }
        SN_EACH_LANE (lane, bundle.used) {
            const hull_couple *c = couple_in(&bundle, lane);
            const touching_faces *const sides[2] = {&all[0][lane], &all[1][lane]};
            if (sides[0]->count + sides[1]->count > 2) {
                queue_several(c, sides, &several, parts, out);
                continue;
            }
            face_couple task = {.out = &out[c->index], .takes_gap = !c->flat};
            if (!couple_faces(c, sides[0]->faces[0], get(&leading[0].facing, lane),
                              sides[1]->faces[0], get(&leading[1].facing, lane), &task))
                continue;
            face_queue *q = &singles[task.faces[0]->count > 4 || task.faces[1]->count > 4];
            q->tasks[q->count++] = task;
            if (q->count == FACE_QUEUE) clip_queued(q);
        }
    }
    clip_queued(&singles[0]);
    clip_queued(&singles[1]);
    merge_queued(&several, parts, out);
}
