#include "server/geometry.h"

point_list copy_points(const sn_vec3 *points, size_t count) {
    point_list copy = {0};
    LIST_RESIZE(copy, count);
    for (size_t i = 0; i < count; i++) copy.items[i] = points[i];
    return copy;
}

/* From the first point to the one that is furthest from it, leaving out what lies along the unit
 * vectors `ignored`. */
static sn_vec3 widest_way(const sn_vec3 *points, size_t count, const sn_vec3 *ignored, int known) {
    sn_vec3 widest = ZERO;
    for (size_t i = 1; i < count; i++) {
        sn_vec3 way = subtract(points[i], points[0]);
        for (int j = 0; j < known; j++) way = add_scaled(way, ignored[j], -dot(way, ignored[j]));
        if (dot(way, way) > dot(widest, widest)) widest = way;
    }
    return widest;
}

/* A unit vector that is square to the first `known` axes. */
static sn_vec3 next_axis(const sn_vec3 *axes, int known) {
    if (known == 0) return (sn_vec3){1, 0, 0};
    if (known == 1) return sn_quat_rotate(sn_quat_from_axis(axes[0]), (sn_vec3){0, 1, 0});
    return cross(axes[0], axes[1]);
}

sn_geometry make_hull(sn_world *world, const sn_vec3 *points, size_t count) {
    /* Well above what the library takes for flat, and too little to see. */
    float size = length(widest_way(points, count, NULL, 0));
    float thinnest = fmaxf(2e-4f * size, 4e-5f * length(points[0])) + 1e-5f;
    float thickness = fmaxf(2 * thinnest, 1e-3f);
    point_list cloud = copy_points(points, count);
    sn_vec3 axes[3];
    for (int known = 0; known < 3; known++) {
        sn_vec3 way = widest_way(points, count, axes, known);
        bool thin = length(way) < thinnest;
        axes[known] = thin ? next_axis(axes, known) : unit_or(way, ZERO);
        for (size_t i = 0, end = thin ? cloud.count : 0; i < end; i++) {
            sn_vec3 point = cloud.items[i];
            cloud.items[i] = add_scaled(point, axes[known], -thickness / 2);
            LIST_ADD(cloud, add_scaled(point, axes[known], thickness / 2));
        }
    }
    sn_geometry made = sn_hull_create(world, cloud.items, cloud.count, 0, 0);
    LIST_FREE(cloud);
    return made;
}

sn_geometry make_mesh(sn_world *world, const sn_vec3 *corners, size_t count, bool two_sided) {
    sn_mesh_def def;
    sn_mesh_def_init(&def, sizeof def);
    def.vertices = corners;
    def.vertex_count = (uint32_t)count;
    def.triangle_count = (uint32_t)(count / 3);
    def.flags = SN_MESH_CLOCKWISE | (two_sided ? 0 : SN_MESH_ONE_SIDED);
    return sn_mesh_create(world, &def);
}

sn_geometry make_height_field(sn_world *world, const float *heights, uint32_t width,
                              uint32_t depth) {
    sn_height_field_def def;
    sn_height_field_def_init(&def, sizeof def);
    def.heights = heights;
    def.columns = width;
    def.rows = depth;
    return sn_height_field_create_from(world, &def);
}
