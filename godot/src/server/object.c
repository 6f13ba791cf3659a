#include "server/object.h"

#include "server/commit.h"

/* Attachments ---------------------------------------------------------------------------------- */

void attachment_mark_stale(attachment *part) {
    part->stale = part->owner->has_stale_shapes = true;
    if (part->owner->in) mark_changed(&part->owner->named);
}

static void enlist_piece(space *in, sn_shape piece, attachment *part) {
    size_t slot = (uint32_t)piece.id;
    if (slot >= in->attachments.count) LIST_RESIZE(in->attachments, slot + 1);
    in->attachments.items[slot] = part;
}

/* With `destroy` false, the library's body is about to take its shapes with it. */
static void drop_pieces(attachment *part, bool destroy) {
    space *in = part->owner->in;
    for (size_t i = 0; i < part->pieces.count; i++) {
        if (destroy) sn_shape_destroy(in->world, part->pieces.items[i]);
        enlist_piece(in, part->pieces.items[i], NULL);
    }
    part->pieces.count = 0;
}

static void drop_geometries(attachment *part) {
    retire_geometries(&part->baked, part->owner->in);
    form_destroy(&part->as_convex, part->owner->in);
}

const form *attachment_convex_form(attachment *part) {
    gd_transform place = scaled_after(&part->transform, part->owner->scale);
    if (!part->as_convex.pieces.count)
        part->as_convex = form_create(part->source, part->owner->in, &place, true);
    return &part->as_convex;
}

void attachment_release(attachment *part) {
    drop_pieces(part, true);
    drop_geometries(part);
    attachment_mark_stale(part);
}

/* A piece that is changed keeps its contacts, so they are made anew only if their number differs.
 */
static void commit_attachment(attachment *part, bool convex, piece_finisher *finish) {
    static uint64_t serials;
    const object *owner = part->owner;
    sn_world *world = owner->in->world;
    gd_transform place = scaled_after(&part->transform, owner->scale);
    form made = part->disabled ? (form){0} : form_create(part->source, owner->in, &place, convex);
    if (made.pieces.count != part->pieces.count) drop_pieces(part, true);
    bool kept = part->pieces.count > 0, refused = false;
    part->serial = ++serials;
    for (size_t i = 0; i < made.pieces.count && !refused; i++) {
        sn_shape_def *def = &made.pieces.items[i];
        def->category = owner->layer;
        def->mask = owner->mask;
        def->user_data = part->serial;
        finish(owner, def);
        sn_shape piece = kept ? part->pieces.items[i] : sn_shape_create(world, owner->handle, def);
        refused = kept ? sn_shape_set(world, piece, def) != SN_OK : !piece.id;
        if (kept || refused) continue;
        LIST_ADD(part->pieces, piece);
        enlist_piece(owner->in, piece, part);
    }
    if (refused) drop_pieces(part, true);
    drop_geometries(part);
    part->baked = made.baked;
    LIST_FREE(made.pieces);
    part->stale = false;
}

static void use_shape(attachment *part, shape *source) {
    part->source = source;
    part->place_among_users = (uint32_t)source->users.count;
    LIST_ADD(source->users, part);
    attachment_mark_stale(part);
}

static void stop_using_shape(attachment *part) {
    attachment_release(part);
    shape *source = part->source;
    attachment *last = source->users.items[--source->users.count];
    source->users.items[part->place_among_users] = last;
    last->place_among_users = part->place_among_users;
}

/* Objects -------------------------------------------------------------------------------------- */

void *object_create(resource_kind kind, size_t size) {
    object *made = resource_create(kind, size);
    made->state.pose.q.w = 1;
    made->scale = (sn_vec3){1, 1, 1};
    made->layer = made->mask = 1;
    made->pickable = true;
    return made;
}

static void clear_shapes_of(object *own) {
    while (own->shapes.count) object_remove_shape(own, (uint32_t)own->shapes.count - 1);
}

void object_dismantle(object *own) {
    clear_shapes_of(own);
    LIST_FREE(own->shapes);
    resource_forget(&own->named);
}

/* A transform that has been through Godot's floats seldom has exactly the scale that it had. */
sn_pose object_take_scale(object *own, const gd_transform *transform) {
    decomposition parts = decompose(&transform->basis);
    sn_vec3 a = parts.scale, b = own->scale;
    if (!is_within((sn_vec3){a.x / b.x - 1, a.y / b.y - 1, a.z / b.z - 1}, 1e-4f)) {
        own->scale = parts.scale;
        object_mark_shapes_stale(own);
    }
    return (sn_pose){to_point(transform->origin), parts.rotation};
}

void object_enlist(object *own) {
    size_t slot = (uint32_t)own->handle.id;
    if (slot >= own->in->objects.count) LIST_RESIZE(own->in->objects, slot + 1);
    own->in->objects.items[slot] = own;
    for (size_t i = 0; i < own->shapes.count; i++) {
        attachment *part = own->shapes.items[i];
        for (size_t j = 0; j < part->pieces.count; j++)
            enlist_piece(own->in, part->pieces.items[j], part);
    }
}

void object_write(object *own, sn_body_def *def) {
    def->pose = own->state.pose;
    def->user_data = own->named.rid;
    if (own->handle.id) {
        sn_body_set(own->in->world, own->handle, def);
        return;
    }
    own->handle = sn_body_create(own->in->world, def);
    if (own->handle.id) object_enlist(own);
}

void object_leave_space(object *own) {
    if (own->handle.id) {
        sn_body_destroy(own->in->world, own->handle);
        own->in->objects.items[(uint32_t)own->handle.id] = NULL;
    }
    for (size_t i = 0; i < own->shapes.count; i++) {
        drop_pieces(own->shapes.items[i], false);
        drop_geometries(own->shapes.items[i]);
    }
    own->handle.id = 0;
    own->in = NULL;
    object_mark_shapes_stale(own);
}

void object_mark_shapes_stale(object *own) {
    for (size_t i = 0; i < own->shapes.count; i++) attachment_mark_stale(own->shapes.items[i]);
}

void object_commit_shapes(object *own, bool convex, piece_finisher *finish) {
    if (!own->has_stale_shapes || !own->handle.id) return;
    for (size_t i = 0; i < own->shapes.count; i++)
        if (own->shapes.items[i]->stale) commit_attachment(own->shapes.items[i], convex, finish);
    own->has_stale_shapes = false;
}

/* The later shapes get new pieces with their new numbers, which is how areas come to hear of it. */
void object_remove_shape(object *own, uint32_t index) {
    attachment *part = own->shapes.items[index];
    stop_using_shape(part);
    LIST_FREE(part->pieces);
    free(part);
    LIST_REMOVE(own->shapes, index);
    for (size_t i = index; i < own->shapes.count; i++) {
        own->shapes.items[i]->index = (uint32_t)i;
        attachment_release(own->shapes.items[i]);
    }
}

/* Methods -------------------------------------------------------------------------------------- */

static attachment *attachment_at(const gd_call *call) {
    const object *own = call->target;
    int64_t index = int_at(call, 0);
    return check_index(call, "shape", index, own->shapes.count) ? own->shapes.items[index] : NULL;
}

static void add_shape(const gd_call *call) {
    object *own = call->target;
    shape *source = resource_require(rid_at(call, 0), SHAPE, call->method->name);
    if (!source) return;
    attachment *part = allocate(sizeof *part);
    *part = (attachment){.owner = own,
                         .index = (uint32_t)own->shapes.count,
                         .transform = *(const gd_transform *)call->arguments[1],
                         .disabled = bool_at(call, 2)};
    LIST_ADD(own->shapes, part);
    use_shape(part, source);
}

static void set_shape(const gd_call *call) {
    attachment *part = attachment_at(call);
    shape *source = resource_require(rid_at(call, 1), SHAPE, call->method->name);
    if (!part || !source || source == part->source) return;
    stop_using_shape(part);
    use_shape(part, source);
}

static void set_shape_transform(const gd_call *call) {
    attachment *part = attachment_at(call);
    const gd_transform *transform = call->arguments[1];
    if (!part || SAME_BITS(*transform, part->transform)) return;
    part->transform = *transform;
    attachment_mark_stale(part);
}

static void set_shape_disabled(const gd_call *call) {
    attachment *part = attachment_at(call);
    if (!part || part->disabled == bool_at(call, 1)) return;
    part->disabled = bool_at(call, 1);
    attachment_mark_stale(part);
}

static void get_shape_count(const gd_call *call) {
    return_int(call, (int64_t)((const object *)call->target)->shapes.count);
}

static void get_shape(const gd_call *call) {
    const attachment *part = attachment_at(call);
    if (part) return_rid(call, part->source->named.rid);
}

static void get_shape_transform(const gd_call *call) {
    const attachment *part = attachment_at(call);
    if (part) *(gd_transform *)call->result = part->transform;
}

static void remove_shape(const gd_call *call) {
    const attachment *part = attachment_at(call);
    if (part) object_remove_shape(call->target, part->index);
}

static void clear_shapes(const gd_call *call) { clear_shapes_of(call->target); }

static void get_space(const gd_call *call) {
    const object *own = call->target;
    if (own->in) return_rid(call, own->in->named.rid);
}

static void attach_instance_id(const gd_call *call) {
    ((object *)call->target)->instance_id = (uint64_t)int_at(call, 0);
}

static void get_instance_id(const gd_call *call) {
    return_int(call, (int64_t)((const object *)call->target)->instance_id);
}

void object_set_layers(const gd_call *call) {
    object *own = call->target;
    uint32_t layer = own->layer, mask = own->mask;
    set_member(call);
    if (layer != own->layer || mask != own->mask) object_mark_shapes_stale(own);
}

/* `own` is the letter of the kind, and `any` that of whatever a hit may name as one. */
#define OBJECT_METHODS(prefix, own, any)                                                           \
    METHOD(prefix "add_shape", "-:" own "rtb", add_shape),                                         \
        METHOD(prefix "set_shape", "-:" own "ir", set_shape),                                      \
        METHOD(prefix "set_shape_transform", "-:" own "it", set_shape_transform),                  \
        METHOD(prefix "set_shape_disabled", "-:" own "ib", set_shape_disabled),                    \
        METHOD(prefix "get_shape_count", "i:" any, get_shape_count),                               \
        METHOD(prefix "get_shape", "r:" any "i", get_shape),                                       \
        METHOD(prefix "get_shape_transform", "t:" any "i", get_shape_transform),                   \
        METHOD(prefix "remove_shape", "-:" own "i", remove_shape),                                 \
        METHOD(prefix "clear_shapes", "-:" own, clear_shapes),                                     \
        METHOD(prefix "get_space", "r:" any, get_space),                                           \
        METHOD(prefix "attach_object_instance_id", "-:" any "i", attach_instance_id),              \
        METHOD(prefix "get_object_instance_id", "i:" any, get_instance_id),                        \
        METHOD_WITH(prefix "set_collision_layer", "-:" own "i", object_set_layers,                 \
                    offsetof(object, layer)),                                                      \
        METHOD_WITH(prefix "set_collision_mask", "-:" own "i", object_set_layers,                  \
                    offsetof(object, mask)),                                                       \
        METHOD_WITH(prefix "get_collision_layer", "i:" any, get_member, offsetof(object, layer)),  \
        METHOD_WITH(prefix "get_collision_mask", "i:" any, get_member, offsetof(object, mask)),    \
        METHOD_WITH(prefix "set_ray_pickable", "-:" any "b", set_member,                           \
                    offsetof(object, pickable))

const gd_method object_methods[] = {OBJECT_METHODS("_body_", "B", "O"),
                                    OBJECT_METHODS("_area_", "A", "A"), END_OF_METHODS};
