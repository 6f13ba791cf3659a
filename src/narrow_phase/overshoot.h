/* How far the expected motions would carry two bodies into each other at a contact. */
#pragma once

#include "model/motion.h"

typedef struct {
    float depth;       /* of the deepest point; not above zero if none is reached */
    sn_vec3 levers[2]; /* to the middle of the points that are */
} sn_overshoot;

SN_INLINE sn_overshoot sn_overshoot_at(const sn_manifold *manifold, const sn_motion *a,
                                       const sn_motion *b) {
    sn_overshoot found = {0};
    float sum = 0;
    for (const sn_manifold_point *p = manifold->points; p < manifold->points + manifold->count;
         p++) {
        sn_vec3 of_a = v3_add(a->translation, v3_cross(a->rotation, p->lever_a));
        sn_vec3 of_b = v3_add(b->translation, v3_cross(b->rotation, p->lever_b));
        float depth = v3_dot(v3_sub(of_a, of_b), manifold->normal) - sn_max(p->separation, 0);
        if (!(depth > 0)) continue;
        found.depth = sn_max(found.depth, depth);
        found.levers[0] = v3_add_scaled(found.levers[0], p->lever_a, depth);
        found.levers[1] = v3_add_scaled(found.levers[1], p->lever_b, depth);
        sum += depth;
    }
    for (int side = 0; side < 2 && sum > 0; side++)
        found.levers[side] = v3_scale(found.levers[side], 1 / sum);
    return found;
}

/* Its depth alone, without branches. The manifold has a point. */
SN_INLINE float sn_overshoot_depth(const sn_manifold *manifold, const sn_motion *a,
                                   const sn_motion *b) {
    sn_vec3 lean_a = v3_cross(manifold->normal, a->rotation),
            lean_b = v3_cross(manifold->normal, b->rotation);
    float most = -INFINITY;
    for (uint32_t i = 0; i < SN_MANIFOLD_POINTS; i++) {
        const sn_manifold_point *p = &manifold->points[i * (i < manifold->count)];
        float turned = v3_dot(lean_a, p->lever_a) - v3_dot(lean_b, p->lever_b);
        most = sn_max(most, sn_min(turned - p->separation, turned));
    }
    return most + v3_dot(v3_sub(a->translation, b->translation), manifold->normal);
}
