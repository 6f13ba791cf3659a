#include "collide/solid.h"

uint32_t sn_furthest_point(const sn_vec3 *points, uint32_t count, sn_vec3 direction) {
    uint32_t best = 0;
    float furthest = v3_dot(points[0], direction);
    for (uint32_t i = 1; i < count; i++) {
        float along = v3_dot(points[i], direction);
        best = along > furthest ? i : best;
        furthest = sn_max(along, furthest);
    }
    return best;
}
