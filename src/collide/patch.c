#include "collide/patch.h"

static void line_patch(sn_vec3 middle, sn_vec3 half, sn_patch *patch) {
    patch->count = v3_is_zero(half) ? 1 : 2;
    patch->corners[0] = v3_sub(middle, half);
    patch->corners[1] = v3_add(middle, half);
    patch->features[0] = 0;
    patch->features[1] = 1;
}

/* Eight rim points, one of them the deepest. As the end comes level they turn back to fixed places
 * on the cylinder, and keep their names, so that a swaying drum's loads stay put. */
static void end_patch(const sn_solid *cylinder, sn_vec3 local, sn_patch *patch) {
    float side = signed_like(1, local.y), tilt = sqrtf(local.x * local.x + local.z * local.z);
    sn_vec3 first = v3(local.x, 0, local.z);
    if (tilt < 10 * SN_LEVEL) {
        /* Of four points a quarter turn apart, the one nearest the cylinder's X comes first. */
        if (fabsf(first.z) > fabsf(first.x)) first = v3(first.z, 0, -first.x);
        first = v3_scale(first, signed_like(sn_clamp(tilt / SN_LEVEL - 1, 0, 1), first.x));
        first.x += sn_max(2 * SN_LEVEL - tilt, 0);
    }
    first = v3_unit_or(first, v3(1, 0, 0));

    patch->count = 8;
    patch->radius = cylinder->half.x;
    patch->normal = v3_scale(cylinder->axes.y, side);
    patch->origin = v3_add_scaled(cylinder->center, patch->normal, cylinder->half.y);
    sn_vec3 spoke = v3_scale(mat3_apply(cylinder->axes, first), patch->radius);
    sn_vec3 next = v3_cross(patch->normal, spoke);
    for (uint32_t i = 0; i < 8; i += 2) {
        uint32_t feature = (side > 0 ? 16 : 8) + i;
        patch->corners[i] = v3_add(patch->origin, spoke);
        patch->corners[i + 1] = v3_add_scaled(patch->origin, v3_add(spoke, next), 0.70710678f);
        patch->features[i] = feature;
        patch->features[i + 1] = (feature + 1) | SN_MINOR_FEATURE;
        sn_vec3 after = v3_neg(spoke);
        spoke = next;
        next = after;
    }
}

static void cylinder_patch(const sn_solid *cylinder, sn_vec3 direction, sn_patch *patch) {
    sn_vec3 local = mat3_apply_transposed(cylinder->axes, direction);
    if (fabsf(local.y) > SN_END_FACING) {
        end_patch(cylinder, local, patch);
        return;
    }
    sn_vec3 spoke = v3_unit_or(square_to(direction, cylinder->axes.y), cylinder->axes.x);
    line_patch(v3_add_scaled(cylinder->center, spoke, cylinder->half.x),
               v3_scale(cylinder->axes.y, cylinder->half.y), patch);
}

static void box_patch(const sn_solid *box, sn_vec3 direction, sn_patch *patch) {
    sn_vec3 local = mat3_apply_transposed(box->axes, direction), size = v3_abs(local);
    int i = size.y >= size.x && size.y >= size.z ? 1 : size.x >= size.z ? 0 : 2;
    const sn_vec3 axes[5] = {box->axes.x, box->axes.y, box->axes.z, box->axes.x, box->axes.y};
    const float half[5] = {box->half.x, box->half.y, box->half.z, box->half.x, box->half.y};
    float side = signed_like(1, v3_at(local, i));
    patch->count = 4;
    patch->normal = v3_scale(axes[i], side);
    patch->origin = v3_add_scaled(box->center, patch->normal, half[i]);
    sn_vec3 u = v3_scale(axes[i + 1], half[i + 1]), v = v3_scale(axes[i + 2], half[i + 2] * side);
    patch->corners[0] = v3_sub(patch->origin, v3_add(u, v));
    patch->corners[1] = v3_add(patch->origin, v3_sub(u, v));
    patch->corners[2] = v3_add(patch->origin, v3_add(u, v));
    patch->corners[3] = v3_sub(patch->origin, v3_sub(u, v));
    for (uint32_t k = 0; k < 4; k++)
        patch->features[k] = sn_box_face_corner((uint32_t)(2 * i + (side < 0)), k);
}

static bool has_vertex(const uint16_t *corners, uint32_t count, uint32_t vertex) {
    for (uint32_t i = 0; i < count; i++)
        if (corners[i] == vertex) return true;
    return false;
}

static void face_patch(const sn_solid *solid, const sn_hull_face *face, uint32_t tip,
                       sn_patch *patch) {
    const sn_hull *hull = solid->hull;
    patch->count = face->count < SN_PATCH_CORNERS ? face->count : SN_PATCH_CORNERS;
    patch->normal = mat3_apply(solid->axes, face->normal);
    patch->origin = v3_add_scaled(solid->center, patch->normal,
                                  face->offset - v3_dot(face->normal, hull->center));
    for (uint32_t i = 0; i < patch->count; i++) {
        uint32_t vertex = hull->corners[face->first + i];
        if (face->count > SN_PATCH_CORNERS) {
            /* A face with too many corners gives one of each run of them, the tip if it is there.
             */
            uint32_t from = i * face->count / SN_PATCH_CORNERS,
                     to = (i + 1) * face->count / SN_PATCH_CORNERS;
            const uint16_t *run = hull->corners + face->first + from;
            vertex = has_vertex(run, to - from, tip) ? tip : *run;
        }
        patch->corners[i] = v3_add(solid->center, mat3_apply(solid->axes, hull_arm(hull, vertex)));
        patch->features[i] = vertex;
    }
}

void sn_patch_of_face(const sn_solid *hull, uint32_t face, sn_patch *patch) {
    face_patch(hull, &hull->hull->faces[face], SN_NONE, patch);
}

static void hull_patch(const sn_solid *solid, sn_vec3 direction, sn_patch *patch) {
    const sn_hull *hull = solid->hull;
    sn_vec3 local = mat3_apply_transposed(solid->axes, direction);
    float facing;
    uint32_t tip = hull_tip(hull, local), chosen = hull_face_at(hull, tip, local, &facing);
    patch->other_count = hull_other_faces(hull, local, least_facing(solid->turn), chosen,
                                          patch->others, SN_PATCH_OTHERS);
    face_patch(solid, &hull->faces[chosen], tip, patch);
}

static void triangle_patch(const sn_solid *triangle, sn_vec3 direction, sn_patch *patch) {
    bool front = v3_dot(triangle->axes.y, direction) >= 0;
    patch->count = 3;
    patch->normal = front ? triangle->axes.y : v3_neg(triangle->axes.y);
    patch->origin = triangle->center;
    for (uint32_t i = 0; i < 3; i++) {
        patch->features[i] = front ? i : 2 - i;
        patch->corners[i] = triangle->corners[patch->features[i]];
    }
}

void sn_patch_facing(const sn_solid *solid, sn_vec3 direction, sn_patch *patch) {
    patch->radius = 0;
    patch->other_count = 0;
    patch->normal = v3_zero();
    patch->origin = solid->center;
    switch (solid->kind) {
    case SN_SOLID_ROD:
        line_patch(solid->center, v3_scale(solid->axes.y, solid->half.y), patch);
        break;
    case SN_SOLID_CYLINDER: cylinder_patch(solid, direction, patch); break;
    case SN_SOLID_BOX: box_patch(solid, direction, patch); break;
    case SN_SOLID_HULL: hull_patch(solid, direction, patch); break;
    default: triangle_patch(solid, direction, patch);
    }
}

void sn_patch_keep_edge(sn_patch *patch, sn_vec3 direction) {
    uint32_t count = patch->count, tip = sn_furthest_point(patch->corners, count, direction);
    uint32_t before = (tip + count - 1) % count, after = (tip + 1) % count;
    sn_vec3 back = v3_unit_or(v3_sub(patch->corners[before], patch->corners[tip]), v3_zero());
    sn_vec3 on = v3_unit_or(v3_sub(patch->corners[after], patch->corners[tip]), v3_zero());
    uint32_t from = v3_dot(back, direction) > v3_dot(on, direction) ? before : tip;
    uint32_t to = (from + 1) % count, feature = patch->features[to];
    sn_vec3 end = patch->corners[to];
    patch->corners[0] = patch->corners[from];
    patch->features[0] = patch->features[from];
    patch->corners[1] = end;
    patch->features[1] = feature;
    patch->count = 2;
}
