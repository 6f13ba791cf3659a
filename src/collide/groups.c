#include "collide/groups.h"

#include "base/bits.h"

#define NEAR_NORMAL                                                                                \
    0.25f /* rad: as good as the same for a spare point, or once the manifolds have run out */
#define IMMINENT 0.05f /* steps */

/* In radians: the same for a point that touches later, and would otherwise be lost. */
#define FAR_NORMAL 0.6f

/* In slops: a point that is no deeper than another by this is as deep. */
#define AS_DEEP 0.02f

/* In slops: a point that is this near when a fast body first touches stands for that touch. */
#define AS_EARLY 5.0f

/* The outer points stand for those between them only on flat ground. A peak in the middle may bear
 * the body, which would sink onto it and be pushed off again for ever. So a point that is deeper
 * than all the chosen ones gets a free place, or that of the furthest. Returns the new number. */
static uint32_t keep_deepest(sn_manifold_point *points, uint32_t *tags, uint32_t chosen,
                             uint32_t count, float tolerance) {
    if (chosen == count) return chosen;
    uint32_t best = chosen, furthest = 0;
    for (uint32_t i = chosen; i < count; i++)
        if (points[i].separation < points[best].separation) best = i;
    for (uint32_t k = 0; k < chosen; k++) {
        if (points[best].separation > points[k].separation - tolerance ||
            points[best].feature == points[k].feature)
            return chosen;
        if (points[k].separation > points[furthest].separation) furthest = k;
    }
    uint32_t place = chosen < SN_MANIFOLD_POINTS ? chosen++ : furthest;
    points[place] = points[best];
    tags[place] = tags[best];
    return chosen;
}

static bool repeats_any(const sn_manifold_point *chosen, uint32_t count,
                        const sn_manifold_point *point, float slop) {
    bool repeats = false;
    for (uint32_t k = 0; k < count; k++) {
        sn_vec3 apart = v3_sub(chosen[k].lever_a, point->lever_a);
        repeats |= chosen[k].feature == point->feature || v3_dot(apart, apart) < slop * slop;
    }
    return repeats;
}

/* On curved ground any point may come to bear the body, however little it adds to the span. So one
 * within a slop gets a free place, and one that is under half as far as the furthest of the chosen
 * ones gets that one's. Returns the new number. */
static uint32_t keep_nearest(sn_manifold_point *points, uint32_t *tags, uint32_t chosen,
                             uint32_t count, float slop) {
    for (uint32_t i = chosen; i < count; i++) {
        uint32_t place = chosen;
        float limit = slop;
        if (chosen == SN_MANIFOLD_POINTS) {
            place = 0;
            for (uint32_t k = 1; k < chosen; k++)
                if (points[k].separation > points[place].separation) place = k;
            limit = 0.5f * points[place].separation - 0.25f * slop;
        }
        if (sn_max(points[i].separation, 0) > limit ||
            repeats_any(points, chosen, &points[i], slop))
            continue;
        points[place] = points[i];
        tags[place] = tags[i];
        chosen += place == chosen;
    }
    return chosen;
}

/* Takes a place for another group with the same normal, if there is one. */
static sn_group *overflow_of(sn_groups *g, const sn_group *group) {
    if (g->count == SN_MAX_MANIFOLDS) return NULL;
    sn_group *fresh = &g->groups[g->count++];
    fresh->normal = group->normal;
    fresh->least = group->least;
    fresh->material = group->material;
    fresh->count = 0;
    return fresh;
}

/* Of the points that are not among the `chosen` and do not repeat one, those nearer than `needed`
 * go to a further manifold. The nearest of the rest is noted. */
static void leave_out(sn_groups *g, const sn_group *group, const uint32_t *order, uint32_t chosen,
                      float needed) {
    uint32_t left = (1u << group->count) - 1;
    for (uint32_t k = 0; k < chosen; k++) left &= ~(1u << order[k]);
    sn_group *further = NULL;
    SN_EACH_LANE (i, left) {
        const sn_manifold_point *point = &group->points[i];
        bool repeats = false;
        for (uint32_t k = 0; k < chosen; k++)
            repeats |= repeats_any(&group->points[order[k]], 1, point, g->encounter->slop);
        if (repeats) continue;
        if (point->separation < needed && (further || (further = overflow_of(g, group)))) {
            further->points[further->count] = *point;
            further->triangles[further->count++] = group->triangles[i];
        } else {
            g->left_out = sn_min(g->left_out, point->separation);
        }
    }
}

/* `ahead` has the group's points in `order`, at their separations after the step. Gives them those
 * that they have when the first of them touches, so that a free place can go to that one. */
static void measure_at_first_touch(const sn_group *group, const uint32_t *order,
                                   sn_manifold_point *ahead) {
    float time = 1;
    for (uint32_t i = 0; i < group->count; i++) {
        float now = group->points[order[i]].separation, then = ahead[i].separation;
        if (then < 0) time = sn_min(now > 0 ? now / (now - then) : 0, time);
    }
    for (uint32_t i = 0; i < group->count; i++) {
        float now = group->points[order[i]].separation;
        ahead[i].separation = now + time * (ahead[i].separation - now);
    }
}

/* Keeps the points that stand for a group. They are judged by where the step would take them: the
 * corner that a tumbling body is about to land on may be the furthest now. */
static void reduce(sn_groups *g, sn_group *group, bool part) {
    if (group->count < 2) return;
    sn_manifold_point ahead[SN_GROUP_POINTS];
    uint32_t order[SN_GROUP_POINTS], triangles[SN_MANIFOLD_POINTS];
    for (uint32_t i = 0; i < group->count; i++) {
        ahead[i] = group->points[i];
        ahead[i].separation -= sn_max(point_closing(g->encounter, group->normal, &ahead[i]), 0);
        order[i] = i;
    }
    uint32_t count =
        sn_spread_tagged(ahead, order, group->count, group->normal, g->encounter->slop, part);
    /* A fast body needs its outer points more than its nearest ones. */
    bool slow = paths_travel(g->encounter->a, g->encounter->b) < g->encounter->margin;
    bool settles = slow && (g->count > 1 || g->curved);
    if (settles) count = keep_nearest(ahead, order, count, group->count, g->encounter->slop);
    if (slow) {
        count = keep_deepest(ahead, order, count, group->count, AS_DEEP * g->encounter->slop);
    } else if (count < SN_MANIFOLD_POINTS) {
        measure_at_first_touch(group, order, ahead);
        count = keep_deepest(ahead, order, count, group->count, AS_EARLY * g->encounter->slop);
    }
    leave_out(g, group, order, count,
              settles && !part ? SN_LEAST_LEFT_OUT * g->encounter->margin : -INFINITY);
    for (uint32_t i = 0; i < count; i++) {
        ahead[i].separation = group->points[order[i]].separation;
        triangles[i] = group->triangles[order[i]];
    }
    for (uint32_t i = 0; i < count; i++) {
        group->points[i] = ahead[i];
        group->triangles[i] = triangles[i];
    }
    group->count = count;
}

SN_INLINE void make_room(sn_groups *g, sn_group *group, uint32_t count) {
    if (group->count + count > SN_GROUP_POINTS) reduce(g, group, true);
}

/* A point that closes faster along its group's normal than along its own is set back, so that it
 * touches no sooner than it would have. */
SN_INLINE void refer_to_group(const sn_groups *g, const sn_group *group, sn_vec3 normal,
                              sn_manifold_point *point) {
    sn_vec3 difference = v3_sub(group->normal, normal);
    if (point->separation <= 0 || v3_dot(difference, difference) < SN_SAME_NORMAL * SN_SAME_NORMAL)
        return;
    float own = sn_max(point_closing(g->encounter, normal, point), 0);
    float excess = sn_max(point_closing(g->encounter, group->normal, point) - own, 0);
    point->separation += excess * point->separation / sn_max(own, point->separation);
}

static void add_point(const sn_groups *g, sn_group *into, sn_manifold_point point, sn_vec3 normal,
                      uint32_t triangle) {
    refer_to_group(g, into, normal, &point);
    into->points[into->count] = point;
    into->triangles[into->count++] = triangle;
}

/* Gives the points of a group that loses its place to the one most like it. */
static void hand_over(sn_groups *g, const sn_group *from) {
    sn_group *nearest = NULL;
    float most = 1 - 0.5f * FAR_NORMAL * FAR_NORMAL;
    for (sn_group *group = g->groups; group < g->groups + g->count; group++) {
        float likeness = v3_dot(group->normal, from->normal);
        if (group != from && likeness > most) most = likeness, nearest = group;
    }
    for (uint32_t i = 0; nearest && i < from->count; i++) {
        make_room(g, nearest, 1);
        add_point(g, nearest, from->points[i], from->normal, from->triangles[i]);
    }
}

/* The group that a manifold belongs in. Once they have run out, the first touches keep their own
 * normals. Those are all in one place, and the body pivots about it, so later ones must still be
 * kept: they share the nearest normal. NULL if none is near enough. */
static sn_group *group_for(sn_groups *g, sn_vec3 normal, float least, uint32_t material) {
    sn_group *nearest = g->groups, *furthest = g->groups;
    float angle = INFINITY; /* squared */
    for (sn_group *candidate = g->groups; candidate < g->groups + g->count; candidate++) {
        sn_vec3 difference = v3_sub(candidate->normal, normal);
        /* Another material is shared only once the manifolds have run out. */
        float unlike = v3_dot(difference, difference) +
                       (candidate->material == material ? 0 : 2 * SN_SAME_NORMAL * SN_SAME_NORMAL);
        if (unlike < angle) {
            angle = unlike;
            nearest = candidate;
        }
        if (candidate->least > furthest->least) furthest = candidate;
    }
    if (angle < SN_SAME_NORMAL * SN_SAME_NORMAL) return nearest;
    sn_group *fresh = furthest;
    if (g->count < SN_MAX_MANIFOLDS) {
        fresh = &g->groups[g->count++];
    } else if (angle < NEAR_NORMAL * NEAR_NORMAL && sn_max(least, furthest->least) < IMMINENT) {
        return nearest;
    } else if (furthest->least <= least) {
        return angle < FAR_NORMAL * FAR_NORMAL ? nearest : NULL;
    } else {
        hand_over(g, furthest);
    }
    fresh->normal = normal;
    fresh->least = least;
    fresh->material = material;
    fresh->count = 0;
    return fresh;
}

/* In steps, counting anything slower as crossing the margin in one. Negative in overlap. */
SN_INLINE float time_to_touch(const sn_groups *g, float separation, float closing) {
    return separation / sn_max(closing, g->encounter->margin + g->encounter->slop);
}

/* The same, and it takes the normal if this is its first touch. */
SN_INLINE sn_group *join_group(sn_groups *g, sn_vec3 normal, float least, uint32_t triangle) {
    sn_group *into = group_for(g, normal, least, sn_mesh_material(g->mesh, triangle));
    if (into && least < into->least) {
        into->least = least;
        into->normal = normal;
    }
    return into;
}

/* The solid's own corners keep their names from one triangle to the next. */
SN_INLINE uint32_t feature_on(uint32_t feature, uint32_t triangle) {
    return feature & SN_FEATURE_OF_B ? joint_feature(feature, triangle) : feature;
}

void sn_group_manifold(sn_groups *g, const sn_manifold *manifold, uint32_t triangle) {
    float closing = paths_closing(g->encounter->a, g->encounter->b, manifold->normal);
    sn_group *into = join_group(g, manifold->normal,
                                time_to_touch(g, sn_least_separation(manifold), closing), triangle);
    g->any_close = true;
    if (!into) return;
    make_room(g, into, manifold->count);
    for (uint32_t i = 0; i < manifold->count; i++) {
        sn_manifold_point point = manifold->points[i];
        point.feature = feature_on(point.feature, triangle);
        add_point(g, into, point, manifold->normal, triangle);
    }
}

/* Meetings ------------------------------------------------------------------------------------- */

SN_INLINE sn_vec3 lever_to(const sn_groups *g, const sn_meeting *meeting) {
    const sn_path *path = g->encounter->a;
    return v3_add(v3_sub(path->solid.center, path->pivot), meeting->point);
}

SN_INLINE sn_vec3 motion_of(const sn_groups *g, sn_vec3 lever) {
    return v3_add(g->encounter->a->translation, v3_cross(g->encounter->a->rotation, lever));
}

/* Triangles that share a corner or an edge each report it. The nearest report is kept. */
static void add_meeting(sn_groups *g, sn_group *into, const sn_meeting *meeting,
                        uint32_t triangle) {
    const sn_encounter *e = g->encounter;
    sn_vec3 lever = lever_to(g, meeting);
    make_room(g, into, 1);
    sn_manifold_point *point = into->points;
    for (; point < into->points + into->count; point++) {
        sn_vec3 apart = v3_sub(point->lever_a, lever);
        if (point->feature == meeting->feature || v3_dot(apart, apart) < 0.1f * e->slop * e->slop)
            break;
    }
    if (point == into->points + into->count)
        into->count++;
    else if (point->separation <= meeting->separation + 0.01f * e->slop)
        return;
    sn_vec3 slid = v3_scale(square_to(motion_of(g, lever), meeting->normal), meeting->time);
    sn_vec3 on_b =
        v3_add_scaled(v3_add(v3_add(e->a->pivot, lever), slid), into->normal, meeting->separation);
    *point = (sn_manifold_point){lever, v3_sub(on_b, e->b->pivot), meeting->separation,
                                 meeting->feature};
    refer_to_group(g, into, meeting->normal, point);
    into->triangles[point - into->points] = triangle;
}

static void place_meeting(sn_groups *g, const sn_meeting *meeting, uint32_t triangle) {
    sn_group *into = join_group(g, meeting->normal,
                                time_to_touch(g, meeting->separation, meeting->closing), triangle);
    if (into) add_meeting(g, into, meeting, triangle);
}

SN_INLINE bool is_spare(const sn_groups *g, float separation, float closing) {
    return separation > g->encounter->slop + HORIZON * sn_max(closing, 0);
}

/* A spare point only guards against a surprise, so a normal that is roughly its own will do. That
 * saves the solver a manifold. */
static void place_spare(sn_groups *g, uint32_t index) {
    const sn_meeting *meeting = &g->spares[index];
    uint32_t triangle = g->spare_triangles[index], material = sn_mesh_material(g->mesh, triangle);
    sn_group *nearest = NULL;
    float most = 1 - 0.5f * NEAR_NORMAL * NEAR_NORMAL;
    for (sn_group *group = g->groups; group < g->groups + g->count; group++) {
        float likeness = v3_dot(group->normal, meeting->normal);
        if (likeness > most && group->material == material) most = likeness, nearest = group;
    }
    if (nearest && is_spare(g, meeting->separation,
                            v3_dot(motion_of(g, lever_to(g, meeting)), nearest->normal))) {
        g->curved |= most < 1 - 0.5f * SN_SAME_NORMAL * SN_SAME_NORMAL;
        add_meeting(g, nearest, meeting, triangle);
    } else {
        place_meeting(g, meeting, triangle);
    }
}

/* The nearest comes first, in case it has to start a group. */
static void place_spares(sn_groups *g) {
    uint32_t first = 0;
    for (uint32_t i = 1; i < g->spare_count; i++)
        if (g->spares[i].separation < g->spares[first].separation) first = i;
    for (uint32_t i = 0; i < g->spare_count; i++)
        place_spare(g, i == 0 ? first : i == first ? 0 : i);
    g->spare_count = 0;
}

void sn_group_meetings(sn_groups *g, const sn_meeting *meetings, uint32_t count,
                       uint32_t triangle) {
    for (uint32_t i = 0; i < count; i++) {
        if (g->spare_count == SN_SPARE_POINTS) place_spares(g);
        sn_meeting *meeting = &g->spares[g->spare_count];
        *meeting = meetings[i];
        meeting->feature = feature_on(meeting->feature, triangle);
        g->any_close |=
            meeting->separation <=
            sn_max(g->encounter->margin, meeting->closing + 0.25f * g->encounter->margin);
        if (is_spare(g, meeting->separation, meeting->closing))
            g->spare_triangles[g->spare_count++] = triangle;
        else
            place_meeting(g, meeting, triangle);
    }
}

/* Results -------------------------------------------------------------------------------------- */

float sn_groups_deadline(const sn_groups *g) {
    if (g->count < SN_MAX_MANIFOLDS) return INFINITY;
    float latest = IMMINENT;
    for (uint32_t i = 0; i < g->count; i++) latest = sn_max(latest, g->groups[i].least);
    return latest;
}

uint32_t sn_finish_groups(sn_groups *g, sn_mat3 axes, sn_manifold out[SN_MAX_MANIFOLDS]) {
    if (!g->any_close) return 0;
    place_spares(g);
    for (uint32_t m = 0; m < g->count; m++) {
        sn_group *from = &g->groups[m];
        out[m].normal = mat3_apply(axes, from->normal);
        reduce(g, from, false);
        out[m].count = from->count;
        for (uint32_t i = 0; i < out[m].count; i++) {
            out[m].points[i] = from->points[i];
            out[m].triangles[i] = from->triangles[i];
            out[m].points[i].lever_a = mat3_apply(axes, from->points[i].lever_a);
            out[m].points[i].lever_b = mat3_apply(axes, from->points[i].lever_b);
        }
    }
    return g->count;
}
