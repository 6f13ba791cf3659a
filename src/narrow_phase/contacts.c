#include "narrow_phase/contacts.h"

#include "model/materials.h"
#include "simd/quad.h"

/* The cosine of the largest turn of a normal over which a warm start is kept. */
#define SAME_NORMAL 0.8f

static sn_vec3 lever_of(const sn_manifold_point *point, int side) {
    return side ? point->lever_b : point->lever_a;
}

/* Points are matched by feature, and the rest to the nearest. That is measured in world axes from
 * the smaller body's centre, where a rolling body's point stays put. */
SN_INLINE void pass_on_loads(const sn_contact_data *old, const sn_manifold *manifold, int side,
                             float loads[SN_MANIFOLD_POINTS]) {
    const sn_manifold_point *was = old->manifold.points, *now = manifold->points;
    const float carried[SN_MANIFOLD_POINTS + 1] = {old->loads[0], old->loads[1], old->loads[2],
                                                   old->loads[3], 0};
    uint32_t unused = (1u << old->manifold.count) - 1, unmatched = 0;
    /* Without branches, since counts and matches come in no order. */
    for (uint32_t i = 0; i < SN_MANIFOLD_POINTS; i++) {
        uint32_t present = i < manifold->count;
        uint32_t same = 0;
        for (uint32_t j = 0; j < SN_MANIFOLD_POINTS; j++)
            same |= (uint32_t)(was[j].feature == now[i * present].feature) << j;
        same &= unused & (0 - present);
        uint32_t j = sn_lowest_bit(same | 1u << SN_MANIFOLD_POINTS);
        loads[i] = carried[j];
        unused &= ~(1u << j);
        unmatched |= (present & j / SN_MANIFOLD_POINTS) << i;
    }
    unused &= quad_less(quad_splat(0), quad_abs(quad_load(old->loads)));
    /* The load of every old point that is left goes on, so the contact bears what it bore. */
    uint32_t heirs = unmatched ? unmatched : (1u << manifold->count) - 1;
    SN_EACH_LANE (j, unused) {
        uint32_t nearest = sn_lowest_bit(heirs);
        float least = INFINITY;
        SN_EACH_LANE (i, heirs) {
            sn_vec3 apart = v3_sub(lever_of(&now[i], side), lever_of(&was[j], side));
            if (v3_dot(apart, apart) < least) least = v3_dot(apart, apart), nearest = i;
        }
        loads[nearest] += old->loads[j];
    }
}

/* Gives a contact a new manifold, with the warm start that it holds if `keeps` and else none. */
SN_INLINE void renew(sn_contact_data *contact, const sn_manifold *manifold, bool keeps, int side) {
    float loads[SN_MANIFOLD_POINTS] = {0};
    if (keeps) {
        pass_on_loads(contact, manifold, side, loads);
    } else {
        sn_clear_contact_loads(contact);
    }
    contact->manifold.normal = manifold->normal;
    contact->manifold.count = manifold->count;
    for (uint32_t i = 0; i < SN_MANIFOLD_POINTS; i++) {
        const sn_manifold_point *point = &manifold->points[i * (i < manifold->count)];
        contact->loads[i] = loads[i];
        contact->manifold.points[i] = *point;
        contact->computed_separations[i] = point->separation;
    }
}

/* Gives manifolds the contacts from the list at `first` whose normals are like theirs, or SN_NONE.
 * The most alike go first, so that none takes the load of a later one. With a `mesh`, those of the
 * same material come before all others; what rolls on to another material still keeps its load. */
SN_INLINE void take_alike(sn_model *model, uint32_t *first, const sn_manifold *manifolds,
                          uint32_t count, const sn_mesh *mesh, uint32_t *slots) {
    for (uint32_t i = 0; i < count; i++) slots[i] = SN_NONE;
    for (uint32_t left = (1u << count) - 1; left;) {
        uint32_t *best = NULL, taker = 0;
        float most = SAME_NORMAL;
        for (uint32_t *link = first; *link != SN_NONE; link = &model->contacts.data[*link].next) {
            const sn_manifold *old = &model->contacts.data[*link].manifold;
            SN_EACH_LANE (i, left) {
                float likeness = v3_dot(old->normal, manifolds[i].normal);
                if (mesh && likeness > SAME_NORMAL)
                    likeness += sn_mesh_material(mesh, old->triangles[0]) ==
                                sn_mesh_material(mesh, manifolds[i].triangles[0]);
                if (likeness > most) most = likeness, best = link, taker = i;
            }
        }
        if (!best) return;
        slots[taker] = *best;
        *best = model->contacts.data[*best].next;
        left &= ~(1u << taker);
    }
}

static uint32_t take_any(sn_model *model, uint32_t *first) {
    uint32_t slot = *first;
    if (slot != SN_NONE) {
        *first = model->contacts.data[slot].next;
        return slot;
    }
    slot = sn_slots_take(&model->contacts.slots);
    memset(&model->contacts.data[slot], 0, sizeof *model->contacts.data);
    model->contacts.data[slot].control = SN_NONE;
    return slot;
}

/* A cylinder is round only where the normal is more across its axis than along it. */
static float radius_at(const sn_model *model, const sn_shape_data *shape, sn_vec3 normal) {
    if (shape->type == SN_SPHERE || shape->type == SN_CAPSULE) return shape->radius;
    if (shape->type != SN_CYLINDER) return 0;
    sn_quat turn = quat_mul(model->bodies.data[shape->body].pose.q, shape->frame.q);
    float along = quat_unrotate(turn, normal).y;
    return along * along < 0.5f ? shape->radius : 0;
}

void sn_mix_contact_material(const sn_model *model, const sn_pair_data *pair,
                             sn_contact_data *contact) {
    sn_material mixed = sn_mix_materials(model, &model->shapes.data[pair->shapes[0]],
                                         &model->shapes.data[pair->shapes[1]], &contact->manifold);
    contact->friction = mixed.friction;
    contact->restitution = mixed.restitution;
    contact->rolling_resistance = mixed.rolling_resistance;
}

static void read_shapes(const sn_model *model, const sn_pair_data *pair, sn_contact_data *contact) {
    const sn_shape_data *a = &model->shapes.data[pair->shapes[0]];
    const sn_shape_data *b = &model->shapes.data[pair->shapes[1]];
    contact->bodies[0] = a->body;
    contact->bodies[1] = b->body;
    contact->radii[0] = radius_at(model, a, contact->manifold.normal);
    contact->radii[1] = radius_at(model, b, contact->manifold.normal);
    sn_mix_contact_material(model, pair, contact);
}

/* `mesh` is the pair's, or NULL. */
SN_INLINE void replace_contacts(sn_model *model, sn_pair_data *pair, const sn_manifold *manifolds,
                                uint32_t count, int side, const sn_mesh *mesh) {
    uint32_t slots[SN_MAX_MANIFOLDS], first = SN_NONE, *link = &first;
    bool varied = mesh && mesh->materials;
    take_alike(model, &pair->first_contact, manifolds, count, varied ? mesh : NULL, slots);
    for (uint32_t i = 0; i < count; i++) {
        bool keeps = slots[i] != SN_NONE;
        *link = keeps ? slots[i] : take_any(model, &pair->first_contact);
        sn_contact_data *contact = &model->contacts.data[*link];
        renew(contact, &manifolds[i], keeps, side);
        for (uint32_t k = 0; mesh && k < SN_MANIFOLD_POINTS; k++)
            contact->manifold.triangles[k] = k < manifolds[i].count ? manifolds[i].triangles[k] : 0;
        if (!keeps || pair->flags & SN_PAIR_STALE)
            read_shapes(model, pair, contact);
        else if (varied)
            sn_mix_contact_material(model, pair, contact);
        link = &contact->next;
    }
    *link = SN_NONE;
    sn_release_contacts(model, pair);
    pair->first_contact = first;
}

/* The commonest case: the pair's one contact, if it needs nothing but the new points. */
SN_INLINE sn_contact_data *sole_heir(const sn_model *model, const sn_pair_data *pair,
                                     const sn_manifold *manifold) {
    if (pair->first_contact == SN_NONE || pair->flags & (SN_PAIR_STALE | SN_PAIR_VOID)) return NULL;
    sn_contact_data *contact = &model->contacts.data[pair->first_contact];
    bool alike = v3_dot(contact->manifold.normal, manifold->normal) > SAME_NORMAL;
    return alike && contact->next == SN_NONE && !sn_pair_mesh(model, pair) ? contact : NULL;
}

void sn_store_manifolds(sn_narrow_phase *narrow, sn_pair_data *pair, const sn_pair_cache *cache,
                        const sn_manifold *manifolds, uint32_t count) {
    const sn_motion *a = &narrow->broad->motions.data[pair->bodies[0]];
    const sn_motion *b = &narrow->broad->motions.data[pair->bodies[1]];
    sn_contact_data *heir = count == 1 ? sole_heir(narrow->model, pair, manifolds) : NULL;
    if (heir) {
        renew(heir, manifolds, true, sn_near_side(narrow, pair));
    } else if (count) {
        const sn_mesh *mesh = sn_pair_mesh(narrow->model, pair);
        int side = sn_near_side(narrow, pair);
        /* Compiled twice, so that other pairs do not pay for triangles. */
        if (mesh)
            replace_contacts(narrow->model, pair, manifolds, count, side, mesh);
        else
            replace_contacts(narrow->model, pair, manifolds, count, side, NULL);
    } else if (pair->first_contact != SN_NONE) {
        pair->flags |= SN_PAIR_VOID;
    }
    pair->cache = *cache;
    pair->offset = point_sub(b->center, a->center);
    pair->orientations[0] = a->orientation;
    pair->orientations[1] = b->orientation;
    pair->flags &= ~(uint32_t)SN_PAIR_STALE;
    pair->tested_at = narrow->model->steps;
}
