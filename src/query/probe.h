/* A probe is the convex shape that a query casts or overlaps. Most of what it meets is clear cut: a
 * miss by a good margin, a hit well inside the outline, or a deep overlap. Those are settled here
 * by a quick search in the probe's own frame. What touches at the start or only grazes is left to
 * the careful tests of collide/, which have the last word on skins and sliding. */
#pragma once

#include "collide/manifold.h"
#include "math/precise.h"

/* What is left of a convex form once its rounding is taken off, about its centre. */
typedef struct {
    uint32_t type;
    sn_vec3 half;   /* of its bounds; a rod's has only y */
    sn_vec3 center; /* in its form's frame */
    float rounding;
    float inner_radius, outer_radius; /* with the rounding */
    const sn_hull *hull;
} sn_core;

typedef struct {
    const sn_form *form;
    sn_frame frame; /* these two are in world axes, from the query's origin */
    sn_vec3 translation;

    sn_core core;
    sn_vec3 center; /* in world axes, from the query's origin */
    sn_mat3 axes;
    sn_vec3 way; /* the translation in those axes */
    float length;
    float skin;      /* the thinnest that it has against anything */
    float tolerance; /* how near a cast's search must come */
    uint32_t flags;  /* SN_QUERY_ bits */
} sn_probe;

typedef struct {
    sn_cast_hit at;
    float firmness; /* see sn_sweep_form */
    bool back;      /* of a triangle */
} sn_probe_hit;

SN_INLINE bool sn_starts_inside(const sn_probe_hit *hit) { return hit->firmness == INFINITY; }

SN_INLINE bool sn_probe_wants(const sn_probe *probe, const sn_probe_hit *hit) {
    return !(probe->flags & SN_QUERY_SKIP_INSIDE && sn_starts_inside(hit)) &&
           !(probe->flags & SN_QUERY_SKIP_BACK_FACES && hit->back);
}

/* A cosine: a normal that leans further behind a triangle than this is on its back. */
#define SN_BACK_FACE (-1e-3f)

void sn_probe_init(sn_probe *probe, const sn_form *form, sn_frame frame, sn_vec3 translation);

/* More than the gap at which any test, quick or careful, can say that the probe touches something
 * whose coordinates are of that size. Whatever is passed over for being too late or too far is so
 * by this much, and so no result depends on the order of the tests. */
SN_INLINE float sn_probe_slack(const sn_probe *probe, float extent) {
    return probe->skin + 4 * probe->tolerance + 2e-6f * extent;
}

/* A convex form or a triangle, in the probe's frame and from its centre. */
typedef struct {
    sn_core core; /* a triangle's type is SN_MESH */
    sn_point center;
    sn_mat3 axes;
    sn_point corners[3]; /* of a triangle */
    float extent;        /* the size of the coordinates that it was given in */
} sn_obstacle;

/* `frame` is in world axes, from the query's origin. */
void sn_place_obstacle(sn_obstacle *out, const sn_probe *probe, const sn_form *form,
                       sn_frame frame);

/* A search only approaches a cylinder's normals, so a cast hits one roughly. */
typedef enum { SN_MISSES, SN_HITS, SN_HITS_ROUGHLY, SN_UNCLEAR } sn_outcome;

sn_outcome sn_quick_overlap(const sn_probe *probe, const sn_obstacle *obstacle);

/* They are known to be apart before the fraction `start`, and a hit after `limit` may be called a
 * miss. The hit is in world axes, from the query's origin. */
sn_outcome sn_quick_cast(const sn_probe *probe, const sn_obstacle *obstacle, float start,
                         float limit, sn_cast_hit *hit);

/* Gives a rough hit on a convex form its exact normal and point. */
void sn_refine_cast(const sn_probe *probe, const sn_form *form, sn_frame frame, sn_cast_hit *hit);
