/* The contacts that a body reports. */
#include "server/body.h"

static int by_shapes_then_depth(const void *first, const void *second) {
    const sn_contact_point *a = first, *b = second;
    return a->other_shape.id != b->other_shape.id ? ORDER(a->other_shape.id, b->other_shape.id)
           : a->shape.id != b->shape.id           ? ORDER(a->shape.id, b->shape.id)
                                                  : ORDER(a->separation, b->separation);
}

/* Godot's velocities are those before the impact, from which scripts tell how hard it was. */
static void report(body *own, const sn_contact_point *point) {
    const space *in = own->base.in;
    shape_owner other = space_identify(in, point->other_shape);
    if (!other.owner) return;
    sn_vec3 at = to_vector(point->point);
    float half_depth = fmaxf(-point->separation, 0) / 2;
    LIST_ADD(own->contacts,
             (contact){.position = add_scaled(at, point->normal, -half_depth),
                       .normal = point->normal,
                       .impulse = point->impulse,
                       .velocity = body_approach_velocity(own, point->point),
                       .other_position = add_scaled(at, point->normal, half_depth),
                       .other_velocity = other.part ? body_approach_velocity(
                                                          (const body *)other.owner, point->point)
                                                    : point->other_velocity,
                       .own_shape = space_identify(in, point->shape).index,
                       .other_shape = other.index,
                       .other = other.owner->named.rid,
                       .other_id = other.owner->instance_id});
}

/* When there is no room for all, each pair of shapes gets its deepest point in before any gets a
 * second, so that a body on the floor still hears of what hits it. */
void body_read_contacts(body *own) {
    const sn_world *world = own->base.in->world;
    LIST(sn_contact_point) points = {0};
    size_t count = sn_body_contact_points(world, own->base.handle, NULL, 0);
    LIST_RESIZE(points, count);
    if (count) sn_body_contact_points(world, own->base.handle, points.items, count);
    LIST_SORT(points, by_shapes_then_depth);
    own->contacts.count = 0;
    for (int deepest = 1; deepest >= 0; deepest--) {
        for (size_t i = 0; i < count && own->contacts.count < own->most_contacts; i++) {
            const sn_contact_point *point = &points.items[i];
            bool first = i == 0 || point[-1].other_shape.id != point->other_shape.id ||
                         point[-1].shape.id != point->shape.id;
            if (first == deepest) report(own, point);
        }
    }
    LIST_FREE(points);
}

static const contact *contact_at(const gd_call *call) {
    const body *own = call->target;
    int64_t index = int_at(call, 0);
    return check_index(call, "contact", index, own->contacts.count) ? &own->contacts.items[index]
                                                                    : NULL;
}

static void get_count(const gd_call *call) {
    return_int(call, (int64_t)((const body *)call->target)->contacts.count);
}

static void get_part(const gd_call *call) {
    gd_call on_contact = *call;
    on_contact.target = (void *)contact_at(call);
    if (on_contact.target) get_member(&on_contact);
}

static void get_collider(const gd_call *call) {
    const contact *found = contact_at(call);
    if (found) return_rid(call, found->other);
}

static void get_collider_id(const gd_call *call) {
    const contact *found = contact_at(call);
    if (found) return_int(call, (int64_t)found->other_id);
}

static void get_collider_object(const gd_call *call) {
    const contact *found = contact_at(call);
    if (found) return_object(call, gd.object_get_instance_from_id(found->other_id));
}

#define PART(name, signature, member)                                                              \
    METHOD_WITH("_get_contact_" name, signature, get_part, offsetof(contact, member))

const gd_method body_contact_methods[] = {
    READER("_get_contact_count", "i:", get_count),
    PART("local_position", "v:i", position),
    PART("local_normal", "v:i", normal),
    PART("impulse", "v:i", impulse),
    PART("local_shape", "i:i", own_shape),
    PART("local_velocity_at_position", "v:i", velocity),
    PART("collider_position", "v:i", other_position),
    PART("collider_shape", "i:i", other_shape),
    PART("collider_velocity_at_position", "v:i", other_velocity),
    METHOD("_get_contact_collider", "r:i", get_collider),
    METHOD("_get_contact_collider_id", "i:i", get_collider_id),
    METHOD("_get_contact_collider_object", "o:i", get_collider_object),
    END_OF_METHODS};
