/* Contact points between two forms. Everything here is in world axes, measured from an origin that
 * the caller picks near the pair, so that floats are enough. */
#pragma once

#include "geometry/form.h"

#define SN_MANIFOLD_POINTS 4
#define SN_MAX_MANIFOLDS 8 /* for one pair; meshes and tumbling bodies give more than one */

/* A form, and how it is expected to move in the coming step. */
typedef struct {
    const sn_form *form;
    sn_frame frame;
    sn_vec3 center;      /* its body's centre of mass */
    sn_vec3 translation; /* of that centre */
    sn_vec3 rotation;    /* about it, as a rotation vector */
    /* How the solver turns its levers: see model/spindle.h. Zero if they stay as they are. */
    sn_vec3 spindle;
    float girth;
} sn_mover;

typedef struct {
    sn_vec3 lever_a, lever_b; /* from each body's centre of mass to the point */
    float separation;         /* now; negative in overlap */
    uint32_t feature;         /* the same from step to step while the same features touch */
} sn_manifold_point;

/* The solver keeps the normal fixed for a step. It follows each separation from the bodies'
 * motions, and swings the levers with their spindles. */
typedef struct {
    sn_vec3 normal; /* from A to B */
    uint32_t count;
    sn_manifold_point points[SN_MANIFOLD_POINTS];
    uint32_t triangles[SN_MANIFOLD_POINTS]; /* each point's, set only against a mesh */
} sn_manifold;

SN_INLINE float sn_least_separation(const sn_manifold *manifold) {
    if (!manifold->count) return INFINITY;
    /* The first stands in for those that it lacks, as counts are hard to predict. */
    float least = manifold->points[0].separation;
    for (uint32_t i = 1; i < SN_MANIFOLD_POINTS; i++)
        least = sn_min(least, manifold->points[i * (i < manifold->count)].separation);
    return least;
}

SN_INLINE void sn_swap_sides(sn_manifold *manifold) {
    manifold->normal = v3_neg(manifold->normal);
    for (uint32_t i = 0; i < manifold->count; i++) {
        sn_manifold_point *point = &manifold->points[i];
        sn_vec3 lever = point->lever_a;
        point->lever_a = point->lever_b;
        point->lever_b = lever;
    }
}

/* What a pair remembers to make its next test quicker. All zero is empty. */
typedef struct {
    uint32_t words[4];
} sn_pair_cache;

/* The last word is a distance that the forms were known to be apart, or zero. It is in fixed point,
 * rounded down, so that any word is one. */
static inline float sn_cached_clearance(const sn_pair_cache *cache) {
    return (float)cache->words[3] / 65536;
}

static inline void sn_cache_clearance(sn_pair_cache *cache, float clearance) {
    cache->words[3] = (uint32_t)(sn_clamp(clearance, 0, 100) * 65536);
}

/* Finds the points that are within `margin` now or will meet in the coming step, and leaves out
 * those that the motion only passes by. At least one form is convex. `pressed` is the normal along
 * which the two bore a load in the last step, or zero. Returns the count. */
uint32_t sn_collide(const sn_mover *a, const sn_mover *b, float margin, sn_vec3 pressed,
                    sn_pair_cache *cache, sn_manifold out[SN_MAX_MANIFOLDS]);

/* The fraction of the motion at which the two first overlap by `depth`, or 1 if they never do. */
float sn_time_of_impact(const sn_mover *a, const sn_mover *b, float depth);

bool sn_forms_overlap(const sn_form *a, sn_frame frame_a, const sn_form *b, sn_frame frame_b);

typedef struct {
    sn_vec3 point, normal;
    float fraction;
    uint32_t triangle;
} sn_cast_hit;

/* Moves convex form `a` along `translation` until it touches `b`. */
bool sn_cast_form(const sn_form *a, sn_frame frame_a, sn_vec3 translation, const sn_form *b,
                  sn_frame frame_b, sn_cast_hit *hit);
