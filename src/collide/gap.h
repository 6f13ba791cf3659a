/* The signed distance between two solids, and the direction in which it is measured. */
#pragma once

#include "collide/solid.h"
#include "collide/witness.h"

typedef struct {
    sn_vec3 normal; /* from A to B */
    float distance; /* along the normal; negative in overlap */
    sn_vec3 point;  /* on A, nearest to B or deepest in it */
    bool has_point; /* not between two boxes, whose distance apart is only a lower bound */
    /* How far the two can slide across the normal and still meet on the same face; 0 if unknown. */
    float room;
} sn_gap;

/* A's kind is not above B's. Beyond `limit` the result may be any axis that proves as much. */
void sn_gap_between(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap);

/* The same for solids that are measured again and again. */
void sn_gap_again(const sn_solid *a, const sn_solid *b, float limit, sn_witness *witness,
                  sn_gap *gap);

/* The same from support points alone: slower, but it always gives a point. B is not a plane. */
void sn_gap_by_search(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap);

void sn_gap_between_boxes(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap);

/* B is a box or a cylinder. False if A's core is in B, or nearly. */
bool sn_gap_from_capsule(const sn_solid *a, const sn_solid *b, sn_gap *gap);

/* A is a cylinder and B a box. False if they overlap deeply, and in a few other poses. */
bool sn_gap_from_cylinder(const sn_solid *a, const sn_solid *b, sn_gap *gap);

/* The distance between the two along a unit vector: never more than the true distance. */
SN_INLINE float gap_along(const sn_solid *a, const sn_solid *b, sn_vec3 normal) {
    float depth_of_b = b->kind == SN_SOLID_PLANE ? 0 : solid_extent(b, v3_neg(normal));
    return v3_dot(v3_sub(b->center, a->center), normal) - depth_of_b - solid_extent(a, normal) -
           a->rounding - b->rounding;
}

/* The gap from A to the plane through `point` that A faces along `normal`. */
SN_INLINE void gap_to_plane(const sn_solid *a, sn_vec3 point, sn_vec3 normal, sn_gap *gap) {
    sn_vec3 tip = v3_add_scaled(sn_solid_support(a, normal), normal, a->rounding);
    float distance = v3_dot(v3_sub(point, a->center), normal) - v3_dot(tip, normal);
    *gap = (sn_gap){normal, distance, v3_add(a->center, tip), true, INFINITY};
}

SN_INLINE void gap_between_rods(const sn_solid *a, const sn_solid *b, sn_gap *gap) {
    sn_vec3 u = a->axes.y, v = b->axes.y, offset = v3_sub(b->center, a->center);
    float cosine = v3_dot(u, v), along_u = v3_dot(offset, u), along_v = v3_dot(offset, v);
    sn_vec3 across = v3_cross(u, v);
    /* Cross products keep their accuracy when the rods are nearly parallel; 1 - cos^2 does not. */
    float s = v3_dot(v3_cross(offset, v), across) / sn_max(v3_dot(across, across), 1e-14f);
    s = sn_clamp(s, -a->half.y, a->half.y);
    float t = sn_clamp(s * cosine - along_v, -b->half.y, b->half.y);
    s = sn_clamp(t * cosine + along_u, -a->half.y, a->half.y);

    sn_vec3 between = v3_add_scaled(v3_add_scaled(offset, v, t), u, -s);
    float length = v3_length(between);
    if (length > 1e-5f * (a->outer_radius + b->outer_radius))
        gap->normal = v3_scale(between, 1 / length);
    else
        gap->normal = v3_dot(across, across) > 1e-8f ? v3_unit_or(across, u) : v3_perpendicular(u);
    gap->distance = length - a->rounding - b->rounding;
    gap->point = v3_add_scaled(v3_add_scaled(a->center, u, s), gap->normal, a->rounding);
    gap->has_point = true;
    gap->room = 0;
}

/* The normal out of the box's face that `local`, a point in its frame, is furthest beyond. */
SN_INLINE sn_vec3 box_nearest_face(sn_vec3 half, sn_vec3 local) {
    sn_vec3 beyond = v3_sub(v3_abs(local), half);
    if (beyond.y >= beyond.x && beyond.y >= beyond.z) return v3(0, signed_like(1, local.y), 0);
    return beyond.x >= beyond.z ? v3(signed_like(1, local.x), 0, 0)
                                : v3(0, 0, signed_like(1, local.z));
}

/* How far inside that face's outline the point is. */
SN_INLINE float box_face_room(sn_vec3 half, sn_vec3 face, sn_vec3 local) {
    sn_vec3 inside = v3_sub(half, v3_abs(local));
    return sn_min(face.x == 0 ? inside.x : inside.y, face.z == 0 ? inside.z : inside.y);
}
