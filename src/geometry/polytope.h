/* The triangulated convex hull of points on an integer grid. On a grid every side-of-plane test is
 * exact, so no input can tangle the surface. */
#pragma once

#include "geometry/cloud_spread.h"
#include "geometry/hull.h"

/* Coordinates are whole numbers from 0 to this. Then a normal's parts fit 41 bits and a height 62.
 */
#define SN_GRID_SIZE (1 << 20)

/* SN_HULL_TOLERANCE in grid steps. */
#define SN_GRID_TOLERANCE (SN_HULL_TOLERANCE * SN_GRID_SIZE)

typedef struct {
    uint16_t corners[3];
    int64_t normal[3], offset; /* the normal is twice the area long */
    double inverse_length;
    uint32_t first_outside; /* a list of the points above it */
    uint32_t furthest;
    double furthest_height;
} sn_facet;

typedef struct {
    const sn_vec3 *points;
    uint32_t *next_outside; /* for each point */
    uint32_t max_vertices;

    uint32_t vertex_count, facet_count;
    uint32_t vertices[SN_MAX_HULL_VERTICES]; /* points; later ones may have swallowed some */
    sn_facet facets[SN_HULL_MAX_FACES + 1];  /* the last takes the points that are inside */
    /* The facet that has a side from one vertex to another; unset where none has. */
    uint16_t facet_along[SN_MAX_HULL_VERTICES][SN_MAX_HULL_VERTICES];
} sn_polytope;

/* Wraps `count` of polytope->points, furthest first, until none stands out by the tolerance or
 * the vertices run out. Every vertex left is a true corner. False if the points are flat. */
bool sn_polytope_wrap(sn_polytope *polytope, uint32_t count, const uint32_t far_apart[4]);

static inline sn_point sn_polytope_vertex(const sn_polytope *polytope, uint32_t vertex) {
    return d3_from(polytope->points[polytope->vertices[vertex]]);
}

static inline sn_point sn_facet_normal(const sn_facet *facet) {
    return d3_scale(
        d3((double)facet->normal[0], (double)facet->normal[1], (double)facet->normal[2]),
        facet->inverse_length);
}

/* The corner that follows `vertex`. */
static inline uint16_t sn_facet_corner_after(const sn_facet *facet, uint32_t vertex) {
    return facet->corners[(facet->corners[0] == vertex) + 2 * (facet->corners[1] == vertex)];
}
