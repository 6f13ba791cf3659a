/* Contact points in the coordinates of their plane, and the geometry and statics of a set of them.
 */
#pragma once

#include "collide/manifold.h"

/* The points of one manifold. Those that it lacks repeat its first, with no area. */
typedef struct {
    float x[SN_MANIFOLD_POINTS], y[SN_MANIFOLD_POINTS], gap[SN_MANIFOLD_POINTS];
    float area[SN_MANIFOLD_POINTS]; /* they add up to one */
    float grip;                     /* in proportion to its friction */
} sn_spots;

/* A linear function over the plane. */
typedef struct {
    double level, along_x, along_y;
} sn_slope;

SN_INLINE double sn_slope_at(sn_slope slope, double x, double y) {
    return slope.level + slope.along_x * x + slope.along_y * y;
}

/* The plane that fits the gaps best. */
sn_slope sn_fit_gaps(const sn_spots *spots, uint32_t count);

/* A pressure that adds up to about one, and whose centre is at (x, y): see sn_spot_load. */
sn_slope sn_fit_pressure(const sn_spots *spots, uint32_t count, double x, double y);

/* The shares of one manifold's points, of either sign, whose centre is at (x, y). */
void sn_fit_shares(const sn_spots *spots, double x, double y, float shares[SN_MANIFOLD_POINTS]);

SN_INLINE double sn_spot_load(const sn_spots *spots, uint32_t point, sn_slope pressure) {
    double load = sn_slope_at(pressure, spots->x[point], spots->y[point]) * spots->area[point];
    return load > 0 ? load : 0;
}

/* Sixteen points leave a circle within 1% of its width. */
enum { SN_MOST_OUTLINE_POINTS = 16 };

/* Writes the corners of the convex outline in order, each as its manifold times SN_MANIFOLD_POINTS
 * plus its point, and returns their number. It leaves out those that stand out by less than
 * `slight`. */
uint32_t sn_find_outline(const sn_spots *spots, uint32_t count, float slight,
                         uint32_t corners[SN_MOST_OUTLINE_POINTS]);
