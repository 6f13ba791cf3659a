/* Two boxes, by their fifteen separating axes. */
#include "collide/gap.h"

typedef struct {
    float half_a[3], half_b[3];
    float cosines[3][3], sizes[3][3]; /* of A's axis i with B's axis j, and their absolute values */
    float offset_a[3], offset_b[3];   /* from A's centre to B's, along A's axes and B's */
} box_pair;

SN_INLINE void spell(sn_vec3 v, float out[3]) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

SN_INLINE sn_vec3 box_axis(const sn_solid *box, int i) {
    return i == 0 ? box->axes.x : i == 1 ? box->axes.y : box->axes.z;
}

SN_INLINE int largest(const float values[3]) {
    int best = values[0] > values[1] ? 0 : 1;
    return values[2] > values[best] ? 2 : best;
}

SN_INLINE void take_face(const sn_solid *box, const float offsets[3], const float distances[3],
                         int face, sn_gap *gap) {
    gap->normal = v3_scale(box_axis(box, face), signed_like(1, offsets[face]));
    gap->distance = distances[face];
    gap->room = sn_max(-sn_max(distances[(face + 1) % 3], distances[(face + 2) % 3]), 0);
}

/* Takes the cross product of two edges if it parts the boxes by more than `to_beat`. */
static void try_edges(const sn_solid *a, const sn_solid *b, const box_pair *p, float to_beat,
                      sn_gap *gap) {
    for (int i = 0; i < 3; i++) {
        int i1 = (i + 1) % 3, i2 = (i + 2) % 3;
        for (int j = 0; j < 3; j++) {
            int j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            float squared = p->sizes[i1][j] * p->sizes[i1][j] + p->sizes[i2][j] * p->sizes[i2][j];
            if (squared < 1e-6f) continue; /* parallel edges add nothing to the faces */
            float offset =
                p->offset_a[i2] * p->cosines[i1][j] - p->offset_a[i1] * p->cosines[i2][j];
            float scaled = fabsf(offset) -
                           (p->half_a[i1] * p->sizes[i2][j] + p->half_a[i2] * p->sizes[i1][j]) -
                           (p->half_b[j1] * p->sizes[i][j2] + p->half_b[j2] * p->sizes[i][j1]);
            if (scaled * fabsf(scaled) <= to_beat * fabsf(to_beat) * squared) continue;
            sn_vec3 axis = v3_unit_or(v3_cross(box_axis(a, i), box_axis(b, j)), gap->normal);
            gap->normal = v3_scale(axis, signed_like(1, offset));
            gap->distance = to_beat = scaled / sqrtf(squared);
            gap->room = 0;
        }
    }
}

void sn_gap_between_boxes(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap) {
    box_pair p;
    sn_vec3 offset = v3_sub(b->center, a->center);
    spell(a->half, p.half_a);
    spell(b->half, p.half_b);
    spell(mat3_apply_transposed(a->axes, offset), p.offset_a);
    spell(mat3_apply_transposed(b->axes, offset), p.offset_b);
    float faces_a[3], faces_b[3];
    sn_vec3 extents_of_a = v3_zero();
    for (int i = 0; i < 3; i++) {
        sn_vec3 row = mat3_apply_transposed(b->axes, box_axis(a, i));
        spell(row, p.cosines[i]);
        spell(v3_abs(row), p.sizes[i]);
        faces_a[i] = fabsf(p.offset_a[i]) - p.half_a[i] - v3_dot(v3_abs(row), b->half);
        extents_of_a = v3_add_scaled(extents_of_a, v3_abs(row), p.half_a[i]);
    }
    for (int j = 0; j < 3; j++)
        faces_b[j] = fabsf(p.offset_b[j]) - p.half_b[j] - v3_at(extents_of_a, j);

    /* A near tie goes to the larger box's face, then to faces over edges, so that the normal of a
     * resting pair does not flicker. */
    float bias = sn_min(2e-4f * sn_min(a->inner_radius, b->inner_radius), 1e-4f);
    int face_a = largest(faces_a), face_b = largest(faces_b);
    if (faces_a[face_a] > faces_b[face_b] + signed_like(bias, b->outer_radius - a->outer_radius))
        take_face(a, p.offset_a, faces_a, face_a, gap);
    else
        take_face(b, p.offset_b, faces_b, face_b, gap);
    gap->point = a->center;
    gap->has_point = false;
    if (gap->distance <= limit) try_edges(a, b, &p, gap->distance + bias, gap);
}
