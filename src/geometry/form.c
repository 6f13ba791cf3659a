/* Bounds, radii and mass of each kind of form. */
#include "geometry/form.h"

#include "geometry/mesh.h"

SN_INLINE sn_aabb turned_box(sn_aabb box, sn_vec3 origin, sn_mat3 axes) {
    sn_vec3 middle = v3_scale(v3_add(box.lower, box.upper), 0.5f),
            half = v3_scale(v3_sub(box.upper, box.lower), 0.5f);
    return sn_aabb_around(
        v3_add(origin, mat3_apply(axes, middle)),
        mat3_apply((sn_mat3){v3_abs(axes.x), v3_abs(axes.y), v3_abs(axes.z)}, half));
}

sn_aabb sn_form_bounds(const sn_form *form, sn_frame frame) {
    if (form->type <= SN_CYLINDER)
        return sn_aabb_around(frame.p,
                              sn_primitive_extents(form->type, form->half_extents, form->radius,
                                                   form->half_height, frame.q));
    switch (form->type) {
    case SN_HULL: {
        /* The turned box is loose for round hulls, and the outer ball for long ones. */
        float radius = form->hull->outer_radius;
        sn_mat3 axes = mat3_from_quat(frame.q);
        sn_aabb box = turned_box(form->hull->bounds, frame.p, axes);
        sn_aabb outer = sn_aabb_around(v3_add(frame.p, mat3_apply(axes, form->hull->center)),
                                       v3(radius, radius, radius));
        return (sn_aabb){v3_max(box.lower, outer.lower), v3_min(box.upper, outer.upper)};
    }
    case SN_SEPARATION_RAY:
        return sn_aabb_around(frame.p, sn_turned_extents(frame.q, v3(0, form->half_height, 0)));
    case SN_PLANE: return sn_aabb_around(v3_zero(), v3(INFINITY, INFINITY, INFINITY));
    default: return turned_box(form->mesh->bounds, frame.p, mat3_from_quat(frame.q));
    }
}

static sn_mass centered_mass(float mass, sn_vec3 inertia) {
    return (sn_mass){mass, v3_zero(), inertia, v3_zero()};
}

/* A cylinder, with or without a half ball on each end. A half ball's centre of mass is 3r/8 from
 * its flat face, which gives the h^2 + 3hr/4 of the parallel axis theorem. */
static sn_mass rod_mass(float r, float h, bool capped) {
    float disc = (float)SN_PI * r * r;
    float barrel = disc * 2 * h, caps = capped ? disc * r * 4 / 3 : 0;
    float along = (barrel / 2 + caps * 0.4f) * r * r;
    float across = barrel * (r * r / 4 + h * h / 3) + caps * (0.4f * r * r + h * h + 0.75f * h * r);
    return centered_mass(barrel + caps, v3(across, along, across));
}

static sn_mass box_mass(sn_vec3 half) {
    float volume = 8 * half.x * half.y * half.z;
    sn_vec3 s = v3_mul(half, half);
    return centered_mass(volume, v3_scale(v3(s.y + s.z, s.x + s.z, s.x + s.y), volume / 3));
}

sn_mass sn_form_mass(const sn_form *form) {
    switch (form->type) {
    case SN_SPHERE: return rod_mass(form->radius, 0, true);
    case SN_BOX: return box_mass(form->half_extents);
    case SN_CAPSULE: return rod_mass(form->radius, form->half_height, true);
    case SN_CYLINDER: return rod_mass(form->radius, form->half_height, false);
    case SN_HULL: return form->hull->unit_mass;
    default: return centered_mass(0, v3_zero());
    }
}

float sn_form_inner_radius(const sn_form *form) {
    switch (form->type) {
    case SN_SPHERE:
    case SN_CAPSULE: return form->radius;
    case SN_BOX:
        return sn_min(form->half_extents.x, sn_min(form->half_extents.y, form->half_extents.z));
    case SN_CYLINDER: return sn_min(form->radius, form->half_height);
    case SN_HULL: return form->hull->inner_radius;
    default: return 0;
    }
}

static float furthest_corner(sn_aabb box) {
    return v3_length(v3_max(v3_abs(box.lower), v3_abs(box.upper)));
}

float sn_form_outer_radius(const sn_form *form) {
    switch (form->type) {
    case SN_SPHERE: return form->radius;
    case SN_BOX: return v3_length(form->half_extents);
    case SN_CAPSULE: return form->radius + form->half_height;
    case SN_CYLINDER: return v3_length(v3(form->radius, form->half_height, 0));
    case SN_HULL:
        return sn_min(v3_length(form->hull->center) + form->hull->outer_radius,
                      furthest_corner(form->hull->bounds));
    case SN_SEPARATION_RAY: return form->half_height;
    case SN_PLANE: return INFINITY;
    default: return furthest_corner(form->mesh->bounds);
    }
}
