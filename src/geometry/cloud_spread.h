/* The long, middle and short directions of a cloud of points. */
#pragma once

#include "geometry/cloud.h"
#include "geometry/form.h"
#include "math/precise.h"

/* Four points far apart, and how they spread: along the first two, across that line to the third,
 * and off that plane to the fourth. */
typedef struct {
    uint32_t points[4];
    sn_point axes[3]; /* unit, square and right-handed, as far as the spreads are not zero */
    double spreads[3];
} sn_spread;

/* The cloud has at least one point, and `scratch` has room for them all. */
sn_spread sn_spread_of(sn_cloud cloud, sn_four_vectors *scratch);
