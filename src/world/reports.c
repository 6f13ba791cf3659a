#include "world/reports.h"

#include "model/materials.h"
#include "narrow_phase/contacts.h"
#include "world/world.h"

uint64_t sn_pair_handle(const sn_model *model, const sn_pair_data *pair, int which) {
    uint32_t slot = which < 2 ? pair->shapes[which] : pair->bodies[which - 2];
    if (pair->flags & SN_PAIR_GONE) return (uint64_t)pair->cache.words[which] << 32 | slot;
    return sn_slot_handle(which < 2 ? &model->shapes.slots : &model->bodies.slots, slot);
}

/* The contact that pushed hardest, or else the first. */
static const sn_contact_data *main_contact(const sn_model *model, const sn_pair_data *pair) {
    const sn_contact_data *best = &model->contacts.data[pair->first_contact];
    SN_EACH_CONTACT (slot, model, pair) {
        if (model->contacts.data[slot].impulse > best->impulse) best = &model->contacts.data[slot];
    }
    return best;
}

float sn_share_load(const sn_contact_data *contact, float tolerance,
                    float shares[SN_MANIFOLD_POINTS]) {
    const sn_manifold *manifold = &contact->manifold;
    float load = 0, sum = 0, near = sn_least_separation(manifold) + tolerance;
    for (uint32_t i = 0; i < manifold->count; i++) load += sn_max(contact->loads[i], 0);
    bool loaded = load > 1e-30f;
    for (uint32_t i = 0; i < manifold->count; i++)
        sum += shares[i] =
            loaded ? sn_max(contact->loads[i], 0) : (float)(manifold->points[i].separation <= near);
    for (uint32_t i = 0; i < manifold->count; i++) shares[i] /= sum;
    return loaded ? load : 0;
}

static void center_of_pressure(const sn_contact_data *contact, float tolerance, sn_vec3 levers[2]) {
    const sn_manifold_point *points = contact->manifold.points;
    float shares[SN_MANIFOLD_POINTS];
    (void)sn_share_load(contact, tolerance, shares);
    levers[0] = levers[1] = v3_zero();
    for (uint32_t i = 0; i < contact->manifold.count; i++) {
        levers[0] = v3_add_scaled(levers[0], points[i].lever_a, shares[i]);
        levers[1] = v3_add_scaled(levers[1], points[i].lever_b, shares[i]);
    }
}

/* The point is taken on the larger body, which the smaller may have left again by now, unless that
 * one's centre is too far away for a float. */
sn_point sn_reported_point(const sn_body_data *a, const sn_body_data *b, const sn_vec3 levers[2]) {
    int side = b->reach > a->reach;
    if (v3_length(levers[side]) > 1000) side = 1 - side;
    return point_add(side ? b->center : a->center, levers[side]);
}

/* That of the point with the most load, or else of the first, which is the deepest. */
static uint32_t main_triangle(const sn_contact_data *contact) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < contact->manifold.count; i++)
        if (contact->loads[i] > contact->loads[best]) best = i;
    return contact->manifold.triangles[best];
}

sn_contact sn_describe_pair(const sn_model *model, const sn_pair_data *pair) {
    sn_contact out;
    memset(&out, 0, sizeof out);
    out.shape_a.id = sn_pair_handle(model, pair, 0);
    out.shape_b.id = sn_pair_handle(model, pair, 1);
    out.body_a.id = sn_pair_handle(model, pair, 2);
    out.body_b.id = sn_pair_handle(model, pair, 3);
    if (pair->first_contact == SN_NONE) return out;

    const sn_body_data *a = &model->bodies.data[pair->bodies[0]];
    const sn_body_data *b = &model->bodies.data[pair->bodies[1]];
    const sn_contact_data *contact = main_contact(model, pair);
    sn_vec3 levers[2];
    center_of_pressure(contact, SN_TOUCH_BEGINS * sn_margin_for(sn_min(a->reach, b->reach)),
                       levers);
    out.point = sn_reported_point(a, b, levers);
    out.normal = contact->manifold.normal;
    const sn_mesh *mesh = sn_pair_mesh(model, pair);
    out.triangle = mesh ? main_triangle(contact) : 0;
    out.material = sn_mesh_material(mesh, out.triangle);
    sn_vec3 slip = v3_sub(sn_lever_velocity(b, levers[1]), sn_lever_velocity(a, levers[0]));
    if (contact->control != SN_NONE) {
        const sn_control_data *control = &model->controls.data[contact->control];
        sn_vec3 arm = v3_sub(levers[1], contact->manifold.points[0].lever_b);
        slip = v3_add_scaled(v3_add(slip, control->drift), v3_cross(out.normal, arm),
                             control->drift_spin);
    }
    out.slip_speed = v3_length(v3_add_scaled(slip, out.normal, -v3_dot(slip, out.normal)));
    if (pair->flags & SN_PAIR_VOID) return out;
    out.approach_speed = contact->approach_speed;
    SN_EACH_CONTACT (slot, model, pair) {
        const sn_contact_data *each = &model->contacts.data[slot];
        out.impulse += each->impulse * sn_max(v3_dot(each->manifold.normal, out.normal), 0);
    }
    return out;
}

size_t sn_world_list_contacts(const sn_world *world, uint32_t body, sn_contact *out,
                              size_t capacity) {
    const sn_model *model = &world->model;
    size_t count = 0;
    SN_EACH_PAIR_END (end, model, body) {
        const sn_pair_data *pair = &model->pairs.data[end / 2];
        if (!(pair->flags & SN_PAIR_TOUCHING) || pair->flags & SN_PAIR_SENSOR) continue;
        if (count < capacity) out[count] = sn_describe_pair(model, pair);
        count++;
    }
    return count;
}
