/* Random forms, and brute-force answers about them in double, for the narrow phase's tests. */
#pragma once

#include "support/check.h"

#include "collide/manifold.h"
#include "maths.h"

#define CONVEX_TYPES 5

/* A convex form or a plane of about the given size, placed. Every fourth is square to the axes,
 * since parallel faces and edges are the hard cases. Hulls last as long as the program. */
typedef struct {
    sn_form form;
    sn_frame frame;
} specimen;

specimen random_specimen(uint64_t *seed, uint32_t type, float size);

/* A height field of `side` x `side` cells, centred on the origin by the frame. */
specimen random_terrain(uint64_t *seed, uint32_t side, float spacing, float roughness);
specimen mesh_specimen(const sn_vec3 *corners, uint32_t triangle_count);
void free_mesh_specimen(specimen *s);

const sn_hull *cube_hull(void); /* of side 1 */

sn_mover still_mover(const specimen *s);

/* Where the mover's specimen is after a fraction of its motion. */
specimen moved_specimen(const sn_mover *mover, double time);

/* The distance between the two along a unit vector from A to B: a lower bound on the true one. */
double distance_along(const specimen *a, const specimen *b, dvec normal);

/* The best such bound that trying directions finds. */
double searched_distance(uint64_t *seed, const specimen *a, const specimen *b, dvec *normal);

/* The signed distance from a point to the surface (outside a hull, to its furthest face's plane).
 */
double point_distance(const specimen *s, dvec point);
