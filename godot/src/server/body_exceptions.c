/* Two bodies pass through each other if either lists the other, or a joint between them says so. */
#include "server/body.h"
#include "server/joint.h"

static bool either_lists(const body *a, const body *b) {
    return rid_list_has(&a->exceptions, b->base.named.rid) ||
           rid_list_has(&a->excepted_by, b->base.named.rid);
}

/* The body that the i-th joint keeps this one from meeting, or NULL. */
static const body *kept_apart_by(const body *own, size_t i) {
    const joint *link = resource_find(own->joints.items[i], JOINT);
    return link->keeps_apart && !link->off ? link->bodies[link->bodies[0] == own] : NULL;
}

bool bodies_are_excepted(const body *a, const body *b) {
    for (size_t i = 0; i < a->joints.count; i++)
        if (kept_apart_by(a, i) == b) return true;
    return either_lists(a, b);
}

static void commit_pair(const body *own, gd_rid rid) {
    const body *other = resource_find(rid, BODY);
    if (other && other != own && own->base.handle.id && other->base.handle.id &&
        other->base.in == own->base.in)
        sn_body_set_exception(own->base.in->world, own->base.handle, other->base.handle,
                              either_lists(own, other));
}

/* A rollback can bring back one that has since been removed. */
static void drop_unlisted(const body *own) {
    const space *in = own->base.in;
    LIST(sn_body) others = {0};
    size_t count = sn_body_exceptions(in->world, own->base.handle, NULL, 0);
    LIST_RESIZE(others, count);
    sn_body_exceptions(in->world, own->base.handle, others.items, count);
    for (size_t i = 0; i < count; i++) {
        const object *other = space_object(in, others.items[i]);
        if (other) commit_pair(own, other->named.rid);
    }
    LIST_FREE(others);
}

void body_commit_exceptions(const body *own) {
    drop_unlisted(own);
    for (size_t i = 0; i < own->exceptions.count; i++) commit_pair(own, own->exceptions.items[i]);
    for (size_t i = 0; i < own->excepted_by.count; i++) commit_pair(own, own->excepted_by.items[i]);
}

void body_forget_exceptions(body *own) {
    for (size_t i = 0; i < own->exceptions.count; i++) {
        body *other = resource_find(own->exceptions.items[i], BODY);
        if (other) rid_list_remove(&other->excepted_by, own->base.named.rid);
    }
    for (size_t i = 0; i < own->excepted_by.count; i++) {
        body *other = resource_find(own->excepted_by.items[i], BODY);
        rid_list_remove(&other->exceptions, own->base.named.rid);
    }
    LIST_FREE(own->exceptions);
    LIST_FREE(own->excepted_by);
}

static void add_exception(const gd_call *call) {
    body *own = call->target, *other = resource_find(rid_at(call, 0), BODY);
    if (rid_list_has(&own->exceptions, rid_at(call, 0))) return;
    LIST_ADD(own->exceptions, rid_at(call, 0));
    if (other) LIST_ADD(other->excepted_by, own->base.named.rid);
    commit_pair(own, rid_at(call, 0));
}

static void remove_exception(const gd_call *call) {
    body *own = call->target, *other = resource_find(rid_at(call, 0), BODY);
    if (!rid_list_has(&own->exceptions, rid_at(call, 0))) return;
    rid_list_remove(&own->exceptions, rid_at(call, 0));
    if (other) rid_list_remove(&other->excepted_by, own->base.named.rid);
    commit_pair(own, rid_at(call, 0));
}

static void get_exceptions(const gd_call *call) {
    const body *own = call->target;
    gd_variant list = variant_empty(GD_ARRAY);
    for (size_t i = 0; i < own->exceptions.count; i++)
        DO(&list, "append", variant_rid(own->exceptions.items[i]));
    for (size_t i = 0; i < own->joints.count; i++) {
        const body *other = kept_apart_by(own, i);
        if (other && !variant_take_truth(CALL(&list, "has", variant_rid(other->base.named.rid))))
            DO(&list, "append", variant_rid(other->base.named.rid));
    }
    return_variant(call, list);
}

const gd_method body_exception_methods[] = {
    METHOD("_body_add_collision_exception", "-:Br", add_exception),
    METHOD("_body_remove_collision_exception", "-:Br", remove_exception),
    METHOD("_body_get_collision_exceptions", "a:B", get_exceptions), END_OF_METHODS};
