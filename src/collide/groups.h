/* Gathers the points that a mesh's triangles give into one manifold for each normal and material.
 */
#pragma once

#include "collide/touch.h"
#include "collide/triangles.h"

enum { SN_GROUP_POINTS = 24, SN_SPARE_POINTS = 48 };

/* As a share of the margin. A slow body on curved ground keeps every point that is this near, while
 * there are manifolds for them. */
#define SN_LEAST_LEFT_OUT 0.025f

typedef struct {
    sn_vec3 normal; /* that of the first point to touch */
    float least;    /* the time until then, in steps */
    uint32_t material;
    uint32_t count;
    sn_manifold_point points[SN_GROUP_POINTS];
    uint32_t triangles[SN_GROUP_POINTS];
} sn_group;

typedef struct {
    const sn_encounter *encounter;
    const sn_mesh *mesh;
    uint32_t count;
    sn_group groups[SN_MAX_MANIFOLDS];

    /* Meetings that are not expected to touch wait here for the groups of those that are. */
    uint32_t spare_count;
    sn_meeting spares[SN_SPARE_POINTS];
    uint32_t spare_triangles[SN_SPARE_POINTS];
    bool any_close; /* some point is within the margin, or will touch */
    bool curved;    /* some group has points of more than one normal */
    float left_out; /* the least separation of the points that were not kept */
} sn_groups;

SN_INLINE void groups_clear(sn_groups *g, const sn_encounter *encounter, const sn_mesh *mesh) {
    g->mesh = mesh;
    g->encounter = encounter;
    g->count = g->spare_count = 0;
    g->any_close = g->curved = false;
    g->left_out = INFINITY;
}

void sn_group_manifold(sn_groups *g, const sn_manifold *manifold, uint32_t triangle);
void sn_group_meetings(sn_groups *g, const sn_meeting *meetings, uint32_t count, uint32_t triangle);

/* The time after which no touch can get a manifold of its own, or INFINITY. */
float sn_groups_deadline(const sn_groups *g);

/* Turns the groups by `axes` into manifolds, and returns the count. */
uint32_t sn_finish_groups(sn_groups *g, sn_mat3 axes, sn_manifold out[SN_MAX_MANIFOLDS]);
