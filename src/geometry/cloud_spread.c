#include "geometry/cloud_spread.h"

#include "base/bits.h"
#include "simd/quad.h"

/* A cloud's points from its first, four at a time. The last four are filled up with the first. */
typedef struct {
    sn_cloud cloud;
    sn_four_vectors *fours;
    float scale; /* takes them to within one, so that squares neither overflow nor vanish */
} packed_cloud;

static packed_cloud pack(sn_cloud cloud, sn_four_vectors *fours) {
    const sn_vec3 first = sn_cloud_point(cloud, 0);
    fours[(cloud.count - 1) / 4] = (sn_four_vectors){{0}, {0}, {0}};
    for (size_t i = 0; i < cloud.count; i++) {
        sn_vec3 away = v3_sub(sn_cloud_point(cloud, i), first);
        fours[i / 4].x[i % 4] = away.x;
        fours[i / 4].y[i % 4] = away.y;
        fours[i / 4].z[i % 4] = away.z;
    }
    sn_quad size = quad_splat(1e-30f);
    for (const sn_four_vectors *four = fours; four < fours + (cloud.count + 3) / 4; four++)
        size = quad_max(
            size, quad_max(quad_max(quad_abs(quad_load(four->x)), quad_abs(quad_load(four->y))),
                           quad_abs(quad_load(four->z))));
    return (packed_cloud){cloud, fours, 1 / quad_at(quad_largest(size), 0)};
}

/* The first of the points that are furthest from one of them, counting only the distance along
 * these square directions. Floats are enough to choose by. */
SN_INLINE uint32_t furthest_from(const packed_cloud *packed, uint32_t from,
                                 const sn_point *directions, int count) {
    const sn_vec3 origin =
        v3_sub(sn_cloud_point(packed->cloud, from), sn_cloud_point(packed->cloud, 0));
    sn_vec3 rows[3];
    for (int k = 0; k < count; k++) rows[k] = v3_scale(d3_round(directions[k]), packed->scale);
    uint32_t best = 0;
    float most = 0;
    for (uint32_t first = 0; first < packed->cloud.count; first += 4) {
        const sn_four_vectors *four = &packed->fours[first / 4];
        const sn_quad away[3] = {quad_sub(quad_load(four->x), quad_splat(origin.x)),
                                 quad_sub(quad_load(four->y), quad_splat(origin.y)),
                                 quad_sub(quad_load(four->z), quad_splat(origin.z))};
        sn_quad squared = quad_splat(0);
        for (int k = 0; k < count; k++) {
            sn_quad along = quad_dots(away, rows[k]);
            squared = quad_add(squared, quad_mul(along, along));
        }
        if (!quad_less(quad_splat(most), squared)) continue;
        sn_quad largest = quad_largest(squared);
        most = quad_at(largest, 0);
        best = first + sn_lowest_bit(~quad_less(squared, largest));
    }
    return best;
}

/* `across` are the directions that are square to the axes before this one. */
SN_INLINE void spread_along(sn_spread *spread, const packed_cloud *packed, int axis,
                            const sn_point *across) {
    uint32_t point = furthest_from(packed, spread->points[0], across, 3 - axis);
    sn_point offset = d3_sub(d3_from(sn_cloud_point(packed->cloud, point)),
                             d3_from(sn_cloud_point(packed->cloud, spread->points[0])));
    for (int k = 0; k < axis; k++)
        offset = d3_add_scaled(offset, spread->axes[k], -d3_dot(offset, spread->axes[k]));
    spread->points[axis + 1] = point;
    spread->spreads[axis] = d3_length(offset);
    spread->axes[axis] = d3_unit(offset);
}

sn_spread sn_spread_of(sn_cloud cloud, sn_four_vectors *scratch) {
    static const sn_point every_way[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const packed_cloud packed = pack(cloud, scratch);
    sn_spread spread = {.points[0] = furthest_from(&packed, 0, every_way, 3)};
    spread_along(&spread, &packed, 0, every_way);
    sn_point side = d3_unit(d3_cross(spread.axes[0], every_way[fabs(spread.axes[0].x) > 0.5]));
    spread_along(&spread, &packed, 1, (const sn_point[2]){side, d3_cross(spread.axes[0], side)});
    sn_point normal = d3_cross(spread.axes[0], spread.axes[1]);
    spread_along(&spread, &packed, 2, &normal);
    spread.axes[2] = normal;
    return spread;
}
