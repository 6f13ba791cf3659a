/* The second kernel of collide/triangles.h: it sorts the screened triangles into those that are
 * met feature by feature and those that are left. */
#pragma once

#include "collide/simd/cylinders.h"
#include "collide/simd/polytopes.h"
#include "collide/simd/screening.h"
#include "collide/simd/sharp_folds.h"

/* In slops: the most rounding that a triangle's plane may have in floats. */
#define LARGEST_ERROR 0.02f

/* A solid is long if its outer radius is this many times its inner one. */
#define LONG_SOLID 3.0f

SN_INLINE wm is_parted_along(const meeter *m, wv direction) {
    wf gap;
    return stays_short(m->probe->screen, direction,
                       sub(nearest_along(&m->t, direction), m->t.error), &gap);
}

/* Tries the directions from the solid's sides to the triangles. The screen has tried a box's. */
SN_INLINE wm is_beside(const meeter *m) {
    const sn_solid *solid = &m->probe->path->solid;
    if (solid->kind == SN_SOLID_BOX) return no_lanes();
    wv middle = wv_add(wv_add(m->t.corners[0], m->t.corners[1]), m->t.corners[2]);
    if (solid->kind == SN_SOLID_HULL) return is_parted_along(m, unit(middle));
    wv axis = spread_vector(solid->axes.y);
    wf along = dot(middle, axis);
    return either(is_parted_along(m, wv_pick(less(along, zero()), wv_neg(axis), axis)),
                  is_parted_along(m, unit(wv_minus(middle, axis, along))));
}

/* Drops the lanes in which the solid stays outside an edge, and returns those in which it crosses
 * each. */
SN_INLINE void cull_by_edges(meeter *m, wm crosses[3]) {
    const sn_course *course = &m->probe->screen->view->course;
    wf swing = add(splat(course->turning + course->bulge), m->t.error);
    for (int i = 0; i < 3; i++) {
        wf extent = add(extent_along(&m->probe->path->solid, m->t.outward[i]), swing);
        wf moved = dot(spread_vector(course->shift), m->t.outward[i]);
        m->active =
            but_not(m->active, less(splat(m->probe->margin),
                                    add(sub(m->t.beyond[i], extent), minimum(moved, zero()))));
        crosses[i] = at_most(zero(), add(add(m->t.beyond[i], extent), maximum(moved, zero())));
    }
}

/* From the solid's centre to a point well inside it that is near each triangle. */
SN_INLINE wv nearest_inside(const meeter *m) {
    const sn_solid *solid = &m->probe->path->solid;
    sn_aabb box = own_bounds(solid);
    if (solid->kind == SN_SOLID_CYLINDER) box.lower.z = -(box.upper.z = solid->half.x);
    wv skin = wv_all(splat(solid->inner_radius - solid->rounding));
    wv sum = wv_add(wv_add(m->t.corners[0], m->t.corners[1]), m->t.corners[2]);
    wv own = into_axes(&solid->axes, wv_scale(sum, splat(1.0 / 3)));
    own = wv_min(wv_max(own, wv_add(spread_vector(box.lower), skin)),
                 wv_sub(spread_vector(box.upper), skin));
    return wmat_apply((wmat){spread_vector(solid->axes.x), spread_vector(solid->axes.y),
                             spread_vector(solid->axes.z)},
                      own);
}

/* A long solid that lies over a ridge has its centre behind the plane of the far slope. So a
 * triangle is met from across its plane if the part of the solid that is near it is there. */
SN_INLINE wm choose_sides(meeter *m) {
    const sn_solid *solid = &m->probe->path->solid;
    wide_triangle *t = &m->t;
    wm low = both(m->active, less(t->height, splat(solid->outer_radius - solid->inner_radius)));
    if (!any(low)) return no_lanes();
    wf height = add(t->height, dot(t->up, nearest_inside(m)));
    wm across = both(low, less(height, zero()));
    t->up = wv_pick(across, wv_neg(t->up), t->up);
    t->height = pick(across, neg(t->height), t->height);
    return across;
}

SN_INLINE void note_sides(const meeter *m, wm across) {
    wm front = less(zero(), dot(m->t.up, m->t.normal));
    m->out->sides |= (any(both(m->active, front)) ? SN_MET_FRONT : 0u) |
                     (any(but_not(m->active, front)) ? SN_MET_BACK : 0u) |
                     (any(but_not(m->active, across)) ? SN_MET_FROM_CENTER : 0u) |
                     (any(both(m->active, across)) ? SN_MET_ACROSS : 0u);
}

/* Sets the least distance of each triangle from the solid's centre. */
SN_INLINE void meet_lanes(meeter *m, wf *center_distance) {
    const sn_probe *probe = m->probe;
    const sn_solid *solid = &probe->path->solid;
    wide_triangle *t = &m->t;
    load_edges(t);
    wf aside = maximum(t->beyond[0], maximum(t->beyond[1], t->beyond[2]));
    *center_distance = maximum(t->height, aside);
    wm crosses[3], left = m->active, across = no_lanes(), sharp = no_lanes();
    cull_by_edges(m, crosses);
    if (!any(m->active)) return;
    if (!probe->only_culls) {
        if (solid->outer_radius > LONG_SOLID * solid->inner_radius) {
            m->active = but_not(m->active, is_beside(m));
            across = choose_sides(m);
        }
        load_folds(t);
        left = but_not(all_lanes(), less(t->error, splat(LARGEST_ERROR * probe->slop)));
        for (int i = 0; i < 3; i++) sharp = either(sharp, both(t->sharp[i], crosses[i]));
        if (any(sharp)) left = either(left, but_not(sharp, can_meet_sharp(m)));
    }
    left = both(left, m->active);
    m->active = but_not(m->active, left);
    if (any(left)) m->out->left |= lane_bits(but_not(left, is_beside(m))) << m->first;
    if (!any(m->active)) return;
    note_sides(m, across);
    if (solid->kind > SN_SOLID_CYLINDER)
        meet_polytope(m);
    else if (solid->kind == SN_SOLID_CYLINDER)
        meet_cylinder(m);
    else
        meet_rod(m);
    if (any(both(sharp, m->active))) meet_sharp_folds(m, both(sharp, m->active));
}

static void meet_triangles(const sn_probe *probe, const sn_triangle *triangles, uint32_t count,
                           sn_findings *out) {
    const sn_path *path = probe->path;
    meeter m;
    m.probe = probe;
    m.out = out;
    m.turn = path_visible_turn(path);
    m.drift = v3_add(path->translation,
                     v3_cross(path->rotation, v3_sub(path->solid.center, path->pivot)));
    m.speed = v3_length(m.drift);
    out->met = out->left = out->sides = 0;
    out->deep = false;
    memset(out->counts, 0, sizeof out->counts);
    wf least_center = splat(HUGE_VALUE);
    for (m.first = 0; m.first < count; m.first += LANES) {
        wf center_distance;
        wm used = m.active = lanes_below(count - m.first);
        load_planes(probe, triangles + m.first, count - m.first, &m.t);
        meet_lanes(&m, &center_distance);
        least_center =
            pick(used, minimum(sub(center_distance, m.t.error), least_center), least_center);
    }
    out->center_clearance = least_lane(least_center);
}

static const sn_triangle_kernels triangle_kernels = {screen_triangles, meet_triangles};
