/* Distance and overlap of two cores from their support points. Both searches work on the set of
 * differences a - b, in double: a normal must stay exact as the distance goes to zero. */
#pragma once

#include "collide/solid.h"
#include "math/precise.h"

typedef struct {
    sn_vec3 normal; /* from A to B */
    float distance;
    sn_vec3 point; /* on A's core */
} sn_core_gap;

/* Stops early, with a lower bound, once the distance is known to be over `limit`. */
sn_core_gap sn_gjk(const sn_solid *a, const sn_solid *b, float limit);

/* What follows is shared with the search for the least overlap. */

typedef struct {
    sn_point at;  /* a - b */
    sn_vec3 on_a; /* from A's centre */
} sn_difference;

typedef struct {
    sn_difference points[4];
    double weights[4];
    uint32_t count;
} sn_simplex;

sn_difference sn_furthest_difference(const sn_solid *a, const sn_solid *b, sn_point direction);

/* Returns the simplex's point nearest the origin, and keeps only the corners that make it up. */
sn_point sn_simplex_reduce(sn_simplex *simplex);
sn_vec3 sn_simplex_point_on_a(const sn_simplex *simplex, const sn_solid *a);

/* Grows a simplex that holds or touches the origin (the expanding polytope algorithm). */
sn_core_gap sn_epa(const sn_solid *a, const sn_solid *b, const sn_simplex *simplex);

/* Twice the triangle's area, along its normal. */
SN_INLINE sn_point doubled_area(sn_point a, sn_point b, sn_point c) {
    return d3_cross(d3_sub(b, a), d3_sub(c, a));
}

/* The length that both searches measure their tolerances by. */
SN_INLINE double search_scale(const sn_solid *a, const sn_solid *b) {
    return b->kind == SN_SOLID_TRIANGLE ? a->outer_radius
                                        : sn_min(a->outer_radius, b->outer_radius);
}

/* The error at which a search stops. Flat sides are found exactly; a curve is only approached. */
SN_INLINE double search_accuracy(const sn_solid *a, const sn_solid *b) {
    bool curved = a->kind == SN_SOLID_CYLINDER || b->kind == SN_SOLID_CYLINDER;
    return (curved ? 1e-5 : 3e-7) * search_scale(a, b) + 1e-20;
}
