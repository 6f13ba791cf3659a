/* Godot gives a body's mass, and perhaps its centre and some moments. The shapes give the rest. */
#include "server/body.h"

static gd_basis tensor_of(const sn_mass *mass) {
    sn_vec3 d = mass->inertia, p = mass->products;
    return (gd_basis){{{d.x, p.x, p.y}, {p.x, d.y, p.z}, {p.y, p.z, d.z}}};
}

/* The parallel axis theorem. */
static void move_center(sn_mass *mass, sn_vec3 center) {
    sn_vec3 r = subtract(center, mass->center), s = stretch(r, r);
    mass->center = center;
    mass->inertia =
        add_scaled(mass->inertia, (sn_vec3){s.y + s.z, s.x + s.z, s.x + s.y}, mass->mass);
    mass->products =
        add_scaled(mass->products, (sn_vec3){r.x * r.y, r.x * r.z, r.y * r.z}, -mass->mass);
}

static float moment_or(float given, float otherwise) {
    return clamp(given > 0 ? given : otherwise, SN_MIN_INERTIA, SN_MAX_INERTIA);
}

void body_derive_mass(body *own) {
    if (!is_rigid(own)) {
        own->in_use = (sn_mass){.mass = 1, .inertia = {1, 1, 1}};
        own->inverse_inertia = (gd_basis){0};
        return;
    }
    sn_mass mass = own->of_shapes;
    float ratio = own->mass / mass.mass;
    mass =
        (sn_mass){own->mass, mass.center, times(mass.inertia, ratio), times(mass.products, ratio)};
    if (own->has_given_center) move_center(&mass, own->given_center);
    /* An axis whose moment is given is a principal one. */
    sn_vec3 given = own->given_inertia, d = mass.inertia;
    bool x = given.x > 0, y = given.y > 0, z = given.z > 0;
    mass.inertia =
        (sn_vec3){moment_or(given.x, d.x), moment_or(given.y, d.y), moment_or(given.z, d.z)};
    mass.products = without_axes(mass.products, (x || y) | (x || z) << 1 | (y || z) << 2);
    own->in_use = mass;
    gd_basis tensor = tensor_of(&mass);
    own->inverse_inertia = basis_inverse(&tensor);
}

gd_basis body_inverse_inertia_tensor(const body *own) {
    gd_basis rotation = basis_of(own->base.state.pose.q);
    gd_basis half = times_transposed(&rotation, &own->inverse_inertia);
    gd_basis tensor = times_transposed(&half, &rotation);
    uint32_t locked = locks_of(own) / SN_LOCK_SPIN_X;
    for (int i = 0; i < 3 && locked; i++)
        tensor.rows[i] = locked >> i & 1 ? ZERO : without_axes(tensor.rows[i], locked);
    return tensor;
}

sn_vec3 body_momentum_of(const body *own, sn_vec3 spin) {
    sn_quat q = own->base.state.pose.q;
    gd_basis tensor = tensor_of(&own->in_use);
    return sn_quat_rotate(q, basis_apply(&tensor, sn_quat_rotate(sn_quat_inverse(q), spin)));
}
