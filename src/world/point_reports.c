/* A body's contacts, point by point. */
#include "model/materials.h"
#include "model/surfaces.h"
#include "narrow_phase/contacts.h"
#include "world/reports.h"
#include "world/world.h"

/* How a contact's impulse over the step was spread: see sn_control_data. */
typedef struct {
    float shares[SN_MANIFOLD_POINTS];
    sn_vec3 rubbing;
} spread;

/* Without a control, only the last substep's loads are known. */
static spread spread_of(const sn_model *model, const sn_contact_data *contact, float tolerance) {
    spread found = {{0}, v3_zero()};
    if (contact->control != SN_NONE) {
        const sn_control_data *control = &model->controls.data[contact->control];
        memcpy(found.shares, control->shares, sizeof found.shares);
        found.rubbing = control->rubbing;
        return found;
    }
    float load = sn_share_load(contact, tolerance, found.shares);
    if (load > 0) found.rubbing = v3_scale(contact->friction_force, 1 / load);
    return found;
}

typedef struct {
    sn_contact_point *out;
    size_t capacity, count;
} point_list;

static void list_points(const sn_model *model, const sn_pair_data *pair, int own,
                        const sn_contact_data *contact, point_list *list) {
    const sn_body_data *const bodies[2] = {&model->bodies.data[pair->bodies[0]],
                                           &model->bodies.data[pair->bodies[1]]};
    float margin = sn_margin_for(sn_min(bodies[0]->reach, bodies[1]->reach));
    spread found = spread_of(model, contact, SN_TOUCH_BEGINS * margin);
    const sn_mesh *mesh = sn_pair_mesh(model, pair);
    float sign = own ? 1 : -1;
    float impulse = sn_contact_moves(model, contact) >> own & 1 ? sign * contact->impulse : 0;
    for (uint32_t i = 0; i < contact->manifold.count; i++) {
        const sn_manifold_point *point = &contact->manifold.points[i];
        bool pushed = contact->impulse * found.shares[i] > 0;
        if ((!pushed && point->separation > SN_TOUCH_ENDS * margin) ||
            list->count++ >= list->capacity)
            continue;
        const sn_vec3 levers[2] = {point->lever_a, point->lever_b};
        sn_point at = sn_reported_point(bodies[0], bodies[1], levers);
        sn_vec3 velocities[2];
        for (int side = 0; side < 2; side++)
            velocities[side] =
                v3_add(sn_lever_velocity(bodies[side], levers[side]),
                       sn_surface_velocity(model, &model->shapes.data[pair->shapes[side]], at));
        uint32_t triangle = mesh ? contact->manifold.triangles[i] : 0;
        list->out[list->count - 1] =
            (sn_contact_point){.shape.id = sn_pair_handle(model, pair, own),
                               .other_shape.id = sn_pair_handle(model, pair, 1 - own),
                               .other_body.id = sn_pair_handle(model, pair, 3 - own),
                               .point = at,
                               .normal = v3_scale(contact->manifold.normal, sign),
                               .separation = point->separation,
                               .impulse = v3_scale(v3_add(contact->manifold.normal, found.rubbing),
                                                   impulse * found.shares[i]),
                               .velocity = velocities[own],
                               .other_velocity = velocities[1 - own],
                               .triangle = triangle,
                               .material = sn_mesh_material(mesh, triangle)};
    }
}

size_t sn_world_list_points(const sn_world *world, uint32_t body, sn_contact_point *out,
                            size_t capacity) {
    const sn_model *model = &world->model;
    point_list list = {out, capacity, 0};
    SN_EACH_PAIR_END (end, model, body) {
        const sn_pair_data *pair = &model->pairs.data[end / 2];
        if (!(pair->flags & SN_PAIR_TOUCHING)) continue;
        SN_EACH_CONTACT (slot, model, pair) {
            if (sn_contact_moves(model, &model->contacts.data[slot]))
                list_points(model, pair, (int)(end % 2), &model->contacts.data[slot], &list);
        }
    }
    return list.count;
}
