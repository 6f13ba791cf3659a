/* Axis-aligned boxes, singly and eight side by side. */
#pragma once

#include "geometry/bounds.h"

SN_INLINE sn_aabb box_grown(sn_aabb box, float by) {
    return (sn_aabb){v3_sub(box.lower, v3(by, by, by)), v3_add(box.upper, v3(by, by, by))};
}

SN_INLINE sn_aabb box_swept(sn_aabb box, sn_vec3 translation) {
    return (sn_aabb){v3_add(box.lower, v3_min(translation, v3_zero())),
                     v3_add(box.upper, v3_max(translation, v3_zero()))};
}

SN_INLINE bool box_holds(sn_aabb outer, sn_aabb inner) {
    return sn_aabb_meets(outer, (sn_aabb){inner.upper, inner.lower});
}

/* The sum of its three edges. */
SN_INLINE float box_size(sn_aabb box) {
    sn_vec3 edges = v3_sub(box.upper, box.lower);
    return edges.x + edges.y + edges.z;
}

/* `box`, given from `origin`, in the world: grown by more than the roundings can have lost. */
SN_INLINE sn_aabb box_at(sn_aabb box, sn_point origin) {
    sn_vec3 p = v3((float)origin.x, (float)origin.y, (float)origin.z);
    sn_vec3 error = v3_scale(v3_add(v3_abs(p), v3_max(box.upper, v3_neg(box.lower))), 2.5e-7f);
    return (sn_aabb){v3_add(p, v3_sub(box.lower, error)), v3_add(p, v3_add(box.upper, error))};
}

#define SN_BOX_LANES 8

typedef struct {
    float lower[3][SN_BOX_LANES], upper[3][SN_BOX_LANES];
} sn_box_lanes;

SN_INLINE sn_aabb lanes_get(const sn_box_lanes *boxes, uint32_t lane) {
    return (sn_aabb){{boxes->lower[0][lane], boxes->lower[1][lane], boxes->lower[2][lane]},
                     {boxes->upper[0][lane], boxes->upper[1][lane], boxes->upper[2][lane]}};
}

SN_INLINE void lanes_set(sn_box_lanes *boxes, uint32_t lane, sn_aabb box) {
    for (int axis = 0; axis < 3; axis++) {
        boxes->lower[axis][lane] = v3_at(box.lower, axis);
        boxes->upper[axis][lane] = v3_at(box.upper, axis);
    }
}

/* lanes_meeting has a bit for each lane that meets `box` and is not in `group`, unless that is 0.
 * lanes_union bounds all lanes. Both only compare, so every form gives the same answer. */
#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>

SN_INLINE uint32_t lanes_meeting(const sn_box_lanes *boxes, const uint32_t *groups, sn_aabb box,
                                 uint32_t group) {
    uint32_t met = 0;
    for (int at = 0; at < SN_BOX_LANES; at += 4) {
        __m128i same = _mm_cmpeq_epi32(_mm_loadu_si128((const void *)(groups + at)),
                                       _mm_set1_epi32((int)group));
        __m128 apart = _mm_castsi128_ps(_mm_and_si128(same, _mm_set1_epi32(group ? -1 : 0)));
        for (int axis = 0; axis < 3; axis++) {
            __m128 lower = _mm_loadu_ps(boxes->lower[axis] + at);
            __m128 upper = _mm_loadu_ps(boxes->upper[axis] + at);
            apart = _mm_or_ps(apart, _mm_cmplt_ps(upper, _mm_set1_ps(v3_at(box.lower, axis))));
            apart = _mm_or_ps(apart, _mm_cmpgt_ps(lower, _mm_set1_ps(v3_at(box.upper, axis))));
        }
        met |= (uint32_t)(_mm_movemask_ps(apart) ^ 15) << at;
    }
    return met;
}

SN_INLINE sn_aabb lanes_union(const sn_box_lanes *boxes) {
    float lower[3], upper[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *lowers = boxes->lower[axis], *uppers = boxes->upper[axis];
        __m128 least = _mm_min_ps(_mm_loadu_ps(lowers), _mm_loadu_ps(lowers + 4));
        __m128 most = _mm_max_ps(_mm_loadu_ps(uppers), _mm_loadu_ps(uppers + 4));
        least = _mm_min_ps(least, _mm_movehl_ps(least, least));
        most = _mm_max_ps(most, _mm_movehl_ps(most, most));
        lower[axis] = _mm_cvtss_f32(_mm_min_ss(least, _mm_shuffle_ps(least, least, 1)));
        upper[axis] = _mm_cvtss_f32(_mm_max_ss(most, _mm_shuffle_ps(most, most, 1)));
    }
    return (sn_aabb){{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}};
}
#else
SN_INLINE uint32_t lanes_meeting(const sn_box_lanes *boxes, const uint32_t *groups, sn_aabb box,
                                 uint32_t group) {
    static const uint32_t bits[SN_BOX_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t met = 0;
    for (int i = 0; i < SN_BOX_LANES; i++) {
        uint32_t meets = (group == 0) | (groups[i] != group);
        for (int axis = 0; axis < 3; axis++)
            meets &= (uint32_t)(boxes->upper[axis][i] >= v3_at(box.lower, axis)) &
                     (uint32_t)(boxes->lower[axis][i] <= v3_at(box.upper, axis));
        met |= bits[i] & (0 - meets);
    }
    return met;
}

SN_INLINE sn_aabb lanes_union(const sn_box_lanes *boxes) {
    sn_aabb all = lanes_get(boxes, 0);
    for (uint32_t i = 1; i < SN_BOX_LANES; i++) all = sn_aabb_join(all, lanes_get(boxes, i));
    return all;
}
#endif
