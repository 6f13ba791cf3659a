/* Where a moving solid goes in a step: its poses at the two ends, and how far it can stray from
 * the straight way between them. This bounds a tumbling plank, or one shape of a long compound, far
 * more closely than its swing does. */
#pragma once

#include "collide/sweep.h"
#include "geometry/bounds.h"

typedef struct {
    sn_solid end;
    sn_vec3 shift; /* of its centre */
    /* Along a unit vector d, no point leaves its chord by more than |rotation x d| * lever, or by
     * more than the bulge. */
    float lever, bulge;
    float turning; /* the most that turning about its own centre moves its surface */
} sn_course;

/* A path keeps to its chord but for an eighth of its acceleration, and to its circle. */
SN_INLINE void sn_course_set(sn_course *course, const sn_path *path) {
    const sn_solid *solid = &path->solid;
    float radius = path_radius(path), angle = path->angle;
    sn_path_pose(path, 1, &course->end);
    course->shift =
        path->swing == 0 ? path->translation : v3_sub(course->end.center, solid->center);
    course->lever = radius * (angle < 4 ? 0.125f * angle : 2 / angle);
    course->bulge = sn_min(0.125f * angle * path->swing, 2 * radius);
    course->turning = sn_min(path_visible_turn(path), 2) * (solid->outer_radius - solid->rounding);
}

/* The bounds of a core in its own axes, from its centre. A cylinder's lack their width along Z. */
SN_INLINE sn_aabb own_bounds(const sn_solid *solid) {
    if (solid->kind != SN_SOLID_HULL) return (sn_aabb){v3_neg(solid->half), solid->half};
    return (sn_aabb){v3_sub(solid->hull->bounds.lower, solid->hull->center),
                     v3_sub(solid->hull->bounds.upper, solid->hull->center)};
}
