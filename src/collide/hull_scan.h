/* Searches through a hull's vertices, four at a time. Directions are in the hull's own axes. */
#pragma once

#include "base/bits.h"
#include "geometry/form.h"
#include "simd/quad.h"

SN_INLINE sn_quad four_dots(const sn_four_vectors *four, sn_vec3 direction) {
    return quad_add(quad_add(quad_mul(quad_load(four->x), quad_splat(direction.x)),
                             quad_mul(quad_load(four->y), quad_splat(direction.y))),
                    quad_mul(quad_load(four->z), quad_splat(direction.z)));
}

/* Asks for some of what the searches read. The processor finds the rest by itself. */
SN_INLINE void fetch_hull_scans(const sn_hull *hull) {
    for (uint32_t i = 0; i < 4; i++) {
        SN_PREFETCH(hull->arms + i * hull->vertex_count / 16);
        SN_PREFETCH(hull->normals + i * hull->face_count / 16);
    }
    SN_PREFETCH(hull->fan_starts);
}

/* From the centre to a vertex. */
SN_INLINE sn_vec3 hull_arm(const sn_hull *hull, uint32_t vertex) {
    const sn_four_vectors *four = &hull->arms[vertex / 4];
    return v3(four->x[vertex % 4], four->y[vertex % 4], four->z[vertex % 4]);
}

/* The most that any arm reaches along a direction. */
SN_INLINE float hull_extent(const sn_hull *hull, sn_vec3 direction) {
    sn_quad most = four_dots(hull->arms, direction);
    for (uint32_t i = 1; 4 * i < hull->vertex_count; i++)
        most = quad_max(four_dots(&hull->arms[i], direction), most);
    return quad_at(quad_largest(most), 0);
}

/* The first of the vertices that reach furthest. */
SN_INLINE uint32_t hull_tip(const sn_hull *hull, sn_vec3 direction) {
    sn_quad most = four_dots(hull->arms, direction), numbers = quad(0, 1, 2, 3), best = numbers;
    for (uint32_t i = 1; 4 * i < hull->vertex_count; i++) {
        sn_quad along = four_dots(&hull->arms[i], direction);
        numbers = quad_add(numbers, quad_splat(4));
        best = quad_max(best, quad_only_if_less(most, along, numbers));
        most = quad_max(along, most);
    }
    best = quad_add(best,
                    quad_only_if_less(most, quad_largest(most), quad_splat(SN_MAX_HULL_VERTICES)));
    best = quad_min(best, quad_swap_halves(best));
    uint32_t tip = (uint32_t)(int32_t)quad_at(quad_min(best, quad_swap_neighbours(best)), 0);
    return tip < hull->vertex_count ? tip : 0;
}

/* Of the faces at a vertex, the one that faces most nearly along a unit vector, and its cosine. */
SN_INLINE uint32_t hull_face_at(const sn_hull *hull, uint32_t vertex, sn_vec3 direction,
                                float *cosine) {
    uint32_t chosen = 0;
    float best = -2;
    for (uint32_t i = hull->fan_starts[vertex]; i < hull->fan_starts[vertex + 1]; i++) {
        uint32_t face = hull->fans[i];
        float alignment = v3_dot(hull->faces[face].normal, direction);
        chosen ^= (chosen ^ face) & (0 - (uint32_t)(alignment > best));
        best = sn_max(alignment, best);
    }
    *cosine = best;
    return chosen;
}

/* Lists up to `room` faces besides `chosen` whose cosines with a unit vector are above `cosine`. */
SN_INLINE uint32_t hull_other_faces(const sn_hull *hull, sn_vec3 direction, float cosine,
                                    uint32_t chosen, uint16_t *faces, uint32_t room) {
    const sn_quad least = quad_splat(cosine);
    uint32_t count = 0;
    for (uint32_t first = 0; first < hull->face_count; first += 64) {
        uint32_t left = hull->face_count - first;
        uint64_t facing = 0;
        for (uint32_t i = ((left < 64 ? left : 64) + 3) / 4; i-- > 0;)
            facing =
                facing << 4 | quad_less(least, four_dots(&hull->normals[first / 4 + i], direction));
        if (chosen - first < 64) facing &= ~((uint64_t)1 << (chosen - first));
        for (; facing && count < room; facing &= facing - 1)
            faces[count++] = (uint16_t)(first + sn_lowest_bit(facing));
    }
    return count;
}

/* Of the arms, once they are turned to these axes. */
SN_INLINE sn_aabb hull_bounds(const sn_hull *hull, const sn_mat3 *axes) {
    const sn_vec3 rows[3] = {{axes->x.x, axes->y.x, axes->z.x},
                             {axes->x.y, axes->y.y, axes->z.y},
                             {axes->x.z, axes->y.z, axes->z.z}};
    const sn_quad none = quad_splat(0);
    sn_quad least[3] = {none, none, none}, most[3] = {none, none, none};
    for (uint32_t i = 0; 4 * i < hull->vertex_count; i++) {
        for (int k = 0; k < 3; k++) {
            sn_quad along = four_dots(&hull->arms[i], rows[k]);
            least[k] = quad_min(along, least[k]);
            most[k] = quad_max(along, most[k]);
        }
    }
    float lower[3], upper[3];
    for (int k = 0; k < 3; k++) {
        lower[k] = -quad_at(quad_largest(quad_sub(none, least[k])), 0);
        upper[k] = quad_at(quad_largest(most[k]), 0);
    }
    return (sn_aabb){{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}};
}
