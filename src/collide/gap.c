/* Picks the cheapest exact way to measure a pair. */
#include "collide/gap.h"

#include "collide/gjk.h"
#include "collide/patch.h"

/* A sphere against a box or cylinder. `beyond` is how far its centre is outside each pair of
 * bounding surfaces, whose outward normals are the columns of `outward`. */
static void gap_from_sphere(const sn_solid *sphere, sn_vec3 beyond, sn_mat3 outward, sn_gap *gap) {
    sn_vec3 outside = v3_max(beyond, v3_zero());
    float distance = v3_length(outside);
    if (distance > 1e-15f) {
        gap->normal = v3_scale(mat3_apply(outward, outside), -1 / distance);
    } else {
        distance = sn_max(sn_max(beyond.x, beyond.y), beyond.z);
        gap->normal = v3_neg(distance == beyond.y   ? outward.y
                             : distance == beyond.x ? outward.x
                                                    : outward.z);
    }
    gap->distance = distance - sphere->rounding;
    gap->point = v3_add_scaled(sphere->center, gap->normal, sphere->rounding);
    gap->has_point = true;
    gap->room = 0;
}

static void gap_from_sphere_to_box(const sn_solid *a, const sn_solid *b, sn_gap *gap) {
    sn_vec3 local = mat3_apply_transposed(b->axes, v3_sub(a->center, b->center));
    sn_mat3 outward = {v3_scale(b->axes.x, signed_like(1, local.x)),
                       v3_scale(b->axes.y, signed_like(1, local.y)),
                       v3_scale(b->axes.z, signed_like(1, local.z))};
    gap_from_sphere(a, v3_sub(v3_abs(local), b->half), outward, gap);
    gap->room = sn_max(box_face_room(b->half, box_nearest_face(b->half, local), local), 0);
}

static void gap_from_sphere_to_cylinder(const sn_solid *a, const sn_solid *b, sn_gap *gap) {
    sn_vec3 local = mat3_apply_transposed(b->axes, v3_sub(a->center, b->center));
    sn_vec3 radial = v3(local.x, 0, local.z);
    sn_mat3 outward = {mat3_apply(b->axes, v3_unit_or(radial, v3(1, 0, 0))),
                       v3_scale(b->axes.y, signed_like(1, local.y)), v3_zero()};
    sn_vec3 beyond = v3(v3_length(radial) - b->half.x, fabsf(local.y) - b->half.y, -INFINITY);
    gap_from_sphere(a, beyond, outward, gap);
}

/* If A's furthest point towards a face of the box is over that face, and no deeper under it than
 * under any other, no other direction can do better. */
static bool meets_box_face(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap) {
    sn_vec3 local = mat3_apply_transposed(b->axes, v3_sub(a->center, b->center));
    sn_vec3 face = box_nearest_face(b->half, local), outward = mat3_apply(b->axes, face);
    float height = v3_dot(v3_abs(face), b->half);
    gap_to_plane(a, v3_add_scaled(b->center, outward, height), v3_neg(outward), gap);
    sn_vec3 tip = mat3_apply_transposed(b->axes, v3_sub(gap->point, b->center));
    gap->room = box_face_room(b->half, face, tip);
    float depth = sn_max(-(gap->distance + a->rounding), 0);
    return gap->distance > limit || depth <= sn_min(gap->room, height);
}

/* The same for a triangle, which has no inside to prove an overlap least: a shallow one well
 * within its outline is taken to be. */
static bool meets_triangle_face(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap) {
    sn_vec3 normal = b->axes.y;
    float side = signed_like(1, v3_dot(v3_sub(b->center, a->center), normal));
    gap_to_plane(a, b->center, v3_scale(normal, side), gap);
    if (gap->distance > limit) return true;
    for (uint32_t i = 0; i < 3; i++) {
        sn_vec3 edge = v3_sub(b->corners[(i + 1) % 3], b->corners[i]);
        sn_vec3 inward = v3_unit_or(v3_cross(normal, edge), v3_zero());
        gap->room = sn_min(gap->room, v3_dot(v3_sub(gap->point, b->corners[i]), inward));
    }
    float depth = sn_max(-(gap->distance + a->rounding), 0);
    return gap->room >= 4 * depth && depth < 0.1f * a->inner_radius;
}

/* A rod that is not over a triangle's face, and whose core is clear of it, is nearest to an edge.
 * The plane between them proves that it is. */
static bool meets_triangle_edge(const sn_solid *a, const sn_solid *b, sn_gap *gap) {
    gap->distance = INFINITY;
    for (uint32_t i = 0; i < 3; i++) {
        sn_vec3 run = v3_sub(b->corners[(i + 1) % 3], b->corners[i]);
        float length = v3_length(run);
        if (!(length > 0) || length > 100 * a->outer_radius) return false; /* floats would not do */
        sn_solid edge = {.center = v3_add_scaled(b->corners[i], run, 0.5f),
                         .axes.y = v3_scale(run, 1 / length),
                         .half.y = 0.5f * length};
        sn_gap to_edge;
        gap_between_rods(a, &edge, &to_edge);
        if (to_edge.distance < gap->distance) *gap = to_edge;
    }
    return gap->distance > -0.5f * a->rounding && gap->distance < INFINITY &&
           gap_along(a, b, gap->normal) > gap->distance - 2e-5f * a->outer_radius;
}

/* Takes the direction `axis`, either way round, if it is near the gap's and as good. */
static bool try_axis(const sn_solid *a, const sn_solid *b, sn_vec3 axis, sn_gap *gap) {
    axis = v3_unit_or(axis, v3_zero());
    float alignment = v3_dot(axis, gap->normal);
    if (fabsf(alignment) < 0.99f) return false;
    axis = v3_scale(axis, signed_like(1, alignment));
    float distance = gap_along(a, b, axis);
    float sizes =
        a->outer_radius + v3_length(a->center) + v3_length(sn_solid_support(b, v3_neg(axis)));
    if (distance < gap->distance - 1e-6f * sizes) return false;
    gap->normal = axis;
    gap->distance = distance;
    return true;
}

/* A search only approaches a cylinder's curve, and a wheel steers by the error. So try the exact
 * normals of the features that it ended on: a face, an end, or the side against an edge or point.
 */
static void snap_to_features(const sn_solid *a, const sn_solid *b, sn_gap *gap) {
    bool first = a->kind == SN_SOLID_CYLINDER;
    const sn_solid *cylinder = first ? a : b, *other = first ? b : a;
    sn_vec3 axis = cylinder->axes.y;
    gap->distance = gap_along(a, b, gap->normal);
    sn_patch patch;
    sn_patch_facing(other, first ? v3_neg(gap->normal) : gap->normal, &patch);
    if (patch.count > 2 && try_axis(a, b, patch.normal, gap)) return;
    if (try_axis(a, b, axis, gap) || fabsf(v3_dot(axis, gap->normal)) > 0.1f) return;

    uint32_t edges = patch.radius > 0 ? 0 : patch.count > 2 ? patch.count : patch.count - 1;
    for (uint32_t i = 0; i < edges; i++) {
        sn_vec3 edge = v3_sub(patch.corners[(i + 1) % patch.count], patch.corners[i]);
        sn_vec3 across = v3_cross(axis, edge);
        if (v3_dot(across, across) > 1e-8f * v3_dot(edge, edge) && try_axis(a, b, across, gap))
            return;
    }
    sn_vec3 nearest = other->center;
    if (other->kind != SN_SOLID_CYLINDER)
        nearest = patch.corners[sn_furthest_point(patch.corners, patch.count,
                                                  first ? v3_neg(gap->normal) : gap->normal)];
    /* Twice, since a corner far along the axis leaves some rounding along it. */
    sn_vec3 radial = square_to(square_to(v3_sub(nearest, cylinder->center), axis), axis);
    if (!try_axis(a, b, radial, gap)) try_axis(a, b, square_to(gap->normal, axis), gap);
}

static void search(const sn_solid *a, const sn_solid *b, float limit, sn_witness *witness,
                   sn_gap *gap) {
    float rounding = a->rounding + b->rounding;
    sn_core_gap core = sn_gjk(a, b, limit + rounding, witness);
    *gap = (sn_gap){core.normal, core.distance - rounding,
                    v3_add_scaled(core.point, core.normal, a->rounding), true, core.room};
    if (gap->distance <= limit && either_is_curved(a, b)) snap_to_features(a, b, gap);
}

void sn_gap_by_search(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap) {
    search(a, b, limit, &(sn_witness){.count = 0}, gap);
}

void sn_gap_between(const sn_solid *a, const sn_solid *b, float limit, sn_gap *gap) {
    sn_gap_again(a, b, limit, &(sn_witness){.count = 0}, gap);
}

void sn_gap_again(const sn_solid *a, const sn_solid *b, float limit, sn_witness *witness,
                  sn_gap *gap) {
    bool sphere = a->kind == SN_SOLID_ROD && a->half.y == 0;
    if (b->kind == SN_SOLID_ROD) {
        gap_between_rods(a, b, gap);
    } else if (b->kind == SN_SOLID_PLANE) {
        gap_to_plane(a, b->center, v3_neg(b->axes.y), gap);
    } else if (b->kind == SN_SOLID_BOX && a->kind == SN_SOLID_BOX) {
        sn_gap_between_boxes(a, b, limit, gap);
    } else if (sphere && b->kind == SN_SOLID_BOX) {
        gap_from_sphere_to_box(a, b, gap);
    } else if (sphere && b->kind == SN_SOLID_CYLINDER) {
        gap_from_sphere_to_cylinder(a, b, gap);
    } else {
        if (b->kind == SN_SOLID_BOX && meets_box_face(a, b, limit, gap)) return;
        if (b->kind == SN_SOLID_TRIANGLE && meets_triangle_face(a, b, limit, gap)) return;
        if (b->kind == SN_SOLID_TRIANGLE && a->kind == SN_SOLID_ROD &&
            meets_triangle_edge(a, b, gap))
            return;
        bool plain = b->kind == SN_SOLID_BOX || b->kind == SN_SOLID_CYLINDER;
        if (plain && a->kind == SN_SOLID_ROD && sn_gap_from_capsule(a, b, gap)) return;
        if (a->kind == SN_SOLID_CYLINDER && b->kind == SN_SOLID_BOX &&
            sn_gap_from_cylinder(a, b, gap))
            return;
        search(a, b, limit, witness, gap);
    }
}
