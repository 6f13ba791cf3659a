#include "server/resources.h"

/* A RID is a serial number above a slot. Godot numbers its own from zero, so these start far above
 * them, and a RID of another server is not taken for one of ours. */
#define FIRST_SERIAL 0x40000000u

static LIST(resource *) slots;
static LIST(uint32_t) free_slots;
static uint32_t made;

void *resource_create(resource_kind kind, size_t size) {
    resource *named = allocate(size);
    uint32_t slot = free_slots.count ? free_slots.items[--free_slots.count] : (uint32_t)slots.count;
    if (slot == slots.count) LIST_ADD(slots, NULL);
    slots.items[slot] = named;
    named->rid = (uint64_t)(FIRST_SERIAL + made++ % FIRST_SERIAL) << 32 | slot;
    named->kind = kind;
    return named;
}

void resource_forget(resource *named) {
    slots.items[(uint32_t)named->rid] = NULL;
    LIST_ADD(free_slots, (uint32_t)named->rid);
}

static bool is_of_kind(const resource *named, resource_kind kind) {
    resource_kind own = named->kind;
    return own == kind || kind == ANY_KIND ||
           (kind == ANY_BODY && (own == BODY || own == SOFT_BODY || own == ROPE)) ||
           (kind == AREA_OR_SPACE && (own == AREA || own == SPACE));
}

void *resource_peek(gd_rid rid) {
    return (uint32_t)rid < slots.count ? slots.items[(uint32_t)rid] : NULL;
}

void *resource_find(gd_rid rid, resource_kind kind) {
    resource *named = resource_peek(rid);
    return named && named->rid == rid && is_of_kind(named, kind) ? named : NULL;
}

void *resource_require(gd_rid rid, resource_kind kind, const char *method) {
    void *found = resource_find(rid, kind);
    if (!found)
        gd_error("%s: the RID is not that of a live %s.", method + (method[0] == '_'),
                 kind_name(kind));
    return found;
}

const char *kind_name(resource_kind kind) {
    switch (kind) {
    case SHAPE: return "shape";
    case SPACE: return "space";
    case AREA:
    case AREA_OR_SPACE: return "area";
    case BODY:
    case ANY_BODY: return "body";
    case SOFT_BODY: return "soft body";
    case JOINT: return "joint";
    case GEAR: return "gear";
    case ROPE: return "rope";
    default: return "physics resource";
    }
}

void *resource_next(size_t *slot, resource_kind kind) {
    while (*slot < slots.count) {
        resource *named = slots.items[(*slot)++];
        if (named && is_of_kind(named, kind)) return named;
    }
    return NULL;
}

void resources_finish(void) {
    LIST_FREE(slots);
    LIST_FREE(free_slots);
}
