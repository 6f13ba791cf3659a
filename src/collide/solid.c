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

sn_vec3 sn_solid_support(const sn_solid *solid, sn_vec3 direction) {
    if (solid->kind == SN_SOLID_ROD)
        return v3_scale(solid->axes.y,
                        signed_like(solid->half.y, v3_dot(solid->axes.y, direction)));
    if (solid->kind == SN_SOLID_TRIANGLE)
        return v3_sub(solid->corners[sn_furthest_point(solid->corners, 3, direction)],
                      solid->center);

    sn_vec3 local = mat3_apply_transposed(solid->axes, direction), half = solid->half, point;
    if (solid->kind == SN_SOLID_BOX) {
        point = v3(signed_like(half.x, local.x), signed_like(half.y, local.y),
                   signed_like(half.z, local.z));
    } else if (solid->kind == SN_SOLID_CYLINDER) {
        point = v3_scale(v3_unit_or(v3(local.x, 0, local.z), v3(1, 0, 0)), half.x);
        point.y = signed_like(half.y, local.y);
    } else {
        const sn_hull *hull = solid->hull;
        point = v3_sub(hull->vertices[sn_furthest_point(hull->vertices, hull->vertex_count, local)],
                       hull->center);
    }
    return mat3_apply(solid->axes, point);
}
