/* The cast is van den Bergen's ray cast on the set of differences, "Ray Casting against General
 * Convex Objects with Application to Continuous Collision Detection" (2004). */
#include "query/probe.h"

#include "collide/graze.h"
#include "collide/hull_scan.h"
#include "geometry/bounds.h"
#include "query/simplex.h"

enum { MOST_ROUNDS = 24 };

/* In skins: a hit sooner than this may have started over a seam. */
#define CLEAR_START 20

/* Of the two outer radii: no slide that graze.c allows gets this deep within their length. */
#define SLIDING_SHARE 3e-3

SN_INLINE sn_core core_of(const sn_form *form) {
    sn_core core = {.type = form->type, .hull = form->hull};
    if (form->type == SN_HULL) {
        core.center = form->hull->center;
        core.half = v3_max(v3_sub(form->hull->bounds.upper, core.center),
                           v3_sub(core.center, form->hull->bounds.lower));
        core.inner_radius = form->hull->inner_radius;
        core.outer_radius = form->hull->outer_radius;
    } else if (form->type == SN_BOX) {
        core.half = form->half_extents;
        core.inner_radius = sn_min(core.half.x, sn_min(core.half.y, core.half.z));
        core.outer_radius = v3_length(core.half);
    } else if (form->type == SN_CYLINDER) {
        core.half = v3(form->radius, form->half_height, form->radius);
        core.inner_radius = sn_min(form->radius, form->half_height);
        core.outer_radius = v3_length(v3(form->radius, form->half_height, 0));
    } else {
        core.half.y = form->type == SN_CAPSULE ? form->half_height : 0;
        core.inner_radius = core.rounding = form->radius;
        core.outer_radius = core.half.y + form->radius;
    }
    return core;
}

void sn_probe_init(sn_probe *probe, const sn_form *form, sn_frame frame, sn_vec3 translation) {
    probe->form = form;
    probe->frame = frame;
    probe->translation = translation;
    probe->core = core_of(form);
    probe->axes = mat3_from_quat(frame.q);
    probe->center = v3_add(frame.p, mat3_apply(probe->axes, probe->core.center));
    probe->way = mat3_apply_transposed(probe->axes, translation);
    probe->length = v3_length(translation);
    probe->skin = cast_skin(&(sn_solid){.inner_radius = probe->core.inner_radius,
                                        .outer_radius = probe->core.outer_radius},
                            0);
    probe->tolerance = 1e-5f * probe->core.outer_radius + 2e-7f * probe->length;
}

void sn_place_obstacle(sn_obstacle *out, const sn_probe *probe, const sn_form *form,
                       sn_frame frame) {
    out->core = core_of(form);
    out->axes = mat3_from_quat(quat_mul(quat_inverse(probe->frame.q), frame.q));
    sn_vec3 center = v3_add(mat3_apply_transposed(probe->axes, v3_sub(frame.p, probe->center)),
                            mat3_apply(out->axes, out->core.center));
    out->center = d3_from(center);
    out->extent = v3_length(center) + out->core.outer_radius + v3_length(probe->center);
}

/* Support points ------------------------------------------------------------------------------- */

SN_INLINE sn_vec3 core_support(const sn_core *core, sn_vec3 direction) {
    if (core->type == SN_HULL) return hull_arm(core->hull, hull_tip(core->hull, direction));
    sn_vec3 corner = v3(copysignf(core->half.x, direction.x), copysignf(core->half.y, direction.y),
                        copysignf(core->half.z, direction.z));
    if (core->type != SN_CYLINDER) return corner;
    sn_vec3 rim = v3_scale(v3_unit_or(v3(direction.x, 0, direction.z), v3(1, 0, 0)), core->half.x);
    return v3(rim.x, corner.y, rim.z);
}

SN_INLINE sn_point obstacle_support(const sn_obstacle *obstacle, sn_point direction) {
    if (obstacle->core.type != SN_MESH) {
        sn_vec3 local = mat3_apply_transposed(obstacle->axes, d3_round(direction));
        return point_add(obstacle->center,
                         mat3_apply(obstacle->axes, core_support(&obstacle->core, local)));
    }
    const sn_point *corners = obstacle->corners;
    double a = d3_dot(corners[0], direction), b = d3_dot(corners[1], direction);
    bool last = d3_dot(corners[2], direction) > (a > b ? a : b);
    return corners[((b > a) & !last) + 2 * last];
}

/* Puts the difference that is furthest along a direction after the simplex's corners. */
SN_INLINE sn_point reach_out(cast_simplex *simplex, const sn_probe *probe,
                             const sn_obstacle *obstacle, sn_point direction) {
    sn_vec3 on_probe = core_support(&probe->core, v3_neg(d3_round(direction)));
    simplex->on_probe[simplex->count] = on_probe;
    return simplex->corners[simplex->count] =
               d3_sub(obstacle_support(obstacle, direction), d3_from(on_probe));
}

/* Overlaps ------------------------------------------------------------------------------------- */

sn_outcome sn_quick_overlap(const sn_probe *probe, const sn_obstacle *obstacle) {
    double rounding = (double)(probe->core.rounding + obstacle->core.rounding);
    double doubt = (double)(probe->tolerance + 1e-6f * obstacle->extent);
    sn_point away = d3_scale(obstacle->center, -1);
    double distance = d3_length(away);
    if (distance < (double)(probe->core.inner_radius + obstacle->core.inner_radius) - doubt)
        return SN_HITS;
    cast_simplex simplex = {.count = 0};
    for (int round = 0; round < MOST_ROUNDS && distance > 1e-3 * doubt; round++) {
        double parted = -d3_dot(reach_out(&simplex, probe, obstacle, away), away);
        if (parted > (rounding + doubt) * distance) return SN_MISSES;
        if (round > 0 && parted > (distance - 0.1 * doubt) * distance) break;
        simplex.count++;
        away = simplex_reduce(&simplex, d3(0, 0, 0));
        distance = d3_length(away);
        if (!simplex.count || distance < rounding - doubt) return SN_HITS;
    }
    return SN_UNCLEAR;
}

/* Casts ---------------------------------------------------------------------------------------- */

/* Whether the probe's line goes through the simplex's face, or the rounding about the simplex, more
 * than `skin` inside the outline. Then no plane along the way parts the two. */
static bool strikes_squarely(const sn_probe *probe, const cast_simplex *simplex, sn_point normal,
                             double rounding, double skin) {
    sn_point direction = d3_scale(d3_from(probe->way), 1 / (double)probe->length);
    double cosine = -d3_dot(direction, normal);
    /* The rounding is r (1 - sine) deep along the line, which is more than this. */
    if (0.5 * rounding * cosine * cosine > skin) return true;
    if (simplex->count < 3 || cosine < 0.01) return false;
    const sn_point *p = simplex->corners;
    double area = cosine * d3_length(d3_cross(d3_sub(p[1], p[0]), d3_sub(p[2], p[0])));
    /* The target was within the tolerance of the point that has these weights. */
    double least = skin + (double)probe->tolerance;
    bool inside = rounding == 0;
    for (int i = 0; i < 3; i++) {
        sn_point side = d3_sub(p[(i + 2) % 3], p[(i + 1) % 3]);
        double part = simplex->weights[i] * area;
        inside &= part * part > least * least * d3_dot(side, side);
    }
    return inside;
}

/* The same for a curved surface, whose simplex is too small to tell by. Seen along the way, the
 * set of differences covers its inner ball, its furthest point towards the line, and the cone
 * between them. A line that is deep in that cone cannot be one that slides along a face either. */
static bool passes_deep_inside(const sn_probe *probe, const sn_obstacle *obstacle, double skin) {
    const sn_core *a = &probe->core, *b = &obstacle->core;
    sn_point direction = d3_scale(d3_from(probe->way), 1 / (double)probe->length);
    sn_point center =
        d3_add_scaled(obstacle->center, direction, -d3_dot(obstacle->center, direction));
    double radius = (double)(a->inner_radius + b->inner_radius), miss = d3_length(center);
    double depth = skin + SLIDING_SHARE * (double)(a->outer_radius + b->outer_radius);
    if (miss < radius - depth) return true;
    sn_point towards = d3_unit(d3_scale(center, -1));
    sn_point tip = d3_sub(obstacle_support(obstacle, towards),
                          d3_from(core_support(a, v3_neg(d3_round(towards)))));
    tip = d3_add_scaled(tip, direction, -d3_dot(tip, direction));
    /* Of the balls that make up the cone, the one that is level with the line. */
    double beyond = d3_dot(tip, towards), share = beyond / (beyond + miss);
    return beyond > 0 &&
           d3_length(d3_add_scaled(tip, d3_sub(center, tip), share)) < share * radius - depth;
}

/* A triangle's edge may be half of a seam, so its face's normal is given if the face is touched. */
static sn_point normal_on_triangle(const sn_probe *probe, const sn_obstacle *obstacle,
                                   sn_point place, sn_point normal, double skin) {
    const sn_point *c = obstacle->corners;
    sn_point face = d3_cross(d3_sub(c[1], c[0]), d3_sub(c[2], c[0]));
    double height = d3_dot(face, d3_sub(place, c[0]));
    face = d3_scale(face, copysign(1, height) / d3_length(face));
    sn_point tip = point_add(place, core_support(&probe->core, v3_neg(d3_round(face))));
    double gap = d3_dot(face, d3_sub(tip, c[0])) - (double)probe->core.rounding;
    return d3_dot(face, d3_from(probe->way)) < 0 && gap >= -skin / 3 ? face : normal;
}

SN_INLINE bool either_is_cylinder(const sn_probe *probe, const sn_obstacle *obstacle) {
    return probe->core.type == SN_CYLINDER || obstacle->core.type == SN_CYLINDER;
}

/* The search has come to within `gap` at `time`, along a unit normal out of the obstacle. */
static sn_outcome conclude(const sn_probe *probe, const sn_obstacle *obstacle,
                           const cast_simplex *simplex, double time, sn_point normal, double gap,
                           sn_cast_hit *hit) {
    sn_point way = d3_from(probe->way);
    double skin = (double)(probe->skin + 1e-6f * obstacle->extent);
    double rounding = (double)(probe->core.rounding + obstacle->core.rounding);
    bool curved = either_is_cylinder(probe, obstacle);
    if ((curved && obstacle->core.type == SN_MESH) ||
        time * (double)probe->length < CLEAR_START * skin || !(d3_dot(way, normal) < 0))
        return SN_UNCLEAR;
    if (!strikes_squarely(probe, simplex, normal, rounding, skin) &&
        !(curved && passes_deep_inside(probe, obstacle, skin)))
        return SN_UNCLEAR;
    double touch = time - gap / d3_dot(way, normal);
    if (touch > 1) return SN_MISSES;
    sn_point point =
        d3_add_scaled(d3_scale(way, time), normal, -(double)probe->core.rounding - gap);
    for (uint32_t i = 0; i < simplex->count; i++)
        point = d3_add_scaled(point, d3_from(simplex->on_probe[i]), simplex->weights[i]);
    if (obstacle->core.type == SN_MESH)
        normal = normal_on_triangle(probe, obstacle, d3_scale(way, touch), normal, skin);
    *hit = (sn_cast_hit){v3_add(probe->center, mat3_apply(probe->axes, d3_round(point))),
                         mat3_apply(probe->axes, d3_round(normal)), (float)touch, 0};
    return curved ? SN_HITS_ROUGHLY : SN_HITS;
}

/* When the balls round the two first come within `slack`. False if they never do. */
SN_INLINE bool balls_meet(const sn_probe *probe, const sn_obstacle *obstacle, double slack,
                          double *time) {
    sn_point way = d3_from(probe->way);
    double radius = (double)(probe->core.outer_radius + obstacle->core.outer_radius) + slack;
    double inverse = 1 / (d3_dot(way, way) + 1e-60),
           middle = d3_dot(obstacle->center, way) * inverse;
    sn_point nearest = d3_add_scaled(obstacle->center, way, -middle);
    double room = radius * radius - d3_dot(nearest, nearest);
    if (room < 0) return false;
    double half = sqrt(room * inverse);
    *time = middle - half > *time ? middle - half : *time;
    return middle + half >= 0;
}

sn_outcome sn_quick_cast(const sn_probe *probe, const sn_obstacle *obstacle, float start,
                         float limit, sn_cast_hit *hit) {
    const sn_point way = d3_from(probe->way);
    const double rounding = (double)(probe->core.rounding + obstacle->core.rounding);
    const double slack = (double)sn_probe_slack(probe, obstacle->extent);
    const double tolerance = (double)probe->tolerance;
    const double exactness = (either_is_cylinder(probe, obstacle) ? 1 : 0.1) * tolerance;
    double time = (double)start;
    if (obstacle->core.type != SN_MESH && !balls_meet(probe, obstacle, slack, &time))
        return SN_MISSES;
    if (time > (double)limit) return SN_MISSES;

    cast_simplex simplex = {.count = 0};
    sn_point away = d3_sub(d3_scale(way, time), obstacle->center);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double distance = d3_length(away);
        if (!(distance > (round ? rounding + 0.1 * tolerance : 0))) break;
        sn_point furthest = reach_out(&simplex, probe, obstacle, away);
        sn_point normal = d3_scale(away, 1 / distance);
        double gap = d3_dot(normal, d3_sub(d3_scale(way, time), furthest)) - rounding;
        double closing = -d3_dot(normal, way), most = closing > 0 ? closing : 0;
        if (gap > slack + most * ((double)limit - time)) return SN_MISSES;
        if (round && gap <= tolerance && distance - rounding - gap <= exactness)
            return conclude(probe, obstacle, &simplex, time, normal, gap, hit);
        /* Stopping half the tolerance short leaves a gap to take the normal from. */
        if (gap > 0.75 * tolerance) {
            if (!(closing > 0)) return probe->length > 0 ? SN_MISSES : SN_UNCLEAR;
            time += (gap - 0.5 * tolerance) / closing;
        }
        simplex.count++;
        away = simplex_reduce(&simplex, d3_scale(way, time));
    }
    return SN_UNCLEAR;
}

void sn_refine_cast(const sn_probe *probe, const sn_form *form, sn_frame frame, sn_cast_hit *hit) {
    /* A little before the touch, so that there is a gap to measure. */
    float closing = -v3_dot(probe->translation, hit->normal);
    float time = sn_max(hit->fraction - 0.5f * probe->tolerance / closing, 0);
    sn_vec3 place = v3_add_scaled(probe->frame.p, probe->translation, time);
    sn_solid solids[2];
    bool swapped = solid_kind(probe->form) > solid_kind(form);
    solid_place(&solids[swapped], probe->form, (sn_frame){v3_zero(), probe->frame.q});
    solid_place(&solids[!swapped], form, (sn_frame){v3_sub(frame.p, place), frame.q});
    sn_gap gap;
    sn_gap_between(&solids[0], &solids[1], INFINITY, &gap);
    hit->normal = swapped ? gap.normal : v3_neg(gap.normal);
    hit->point = v3_add(place, v3_add_scaled(gap.point, gap.normal, swapped ? 0 : gap.distance));
}
