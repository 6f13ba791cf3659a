#include "host/list.h"

static void *checked(void *memory) {
    if (memory) return memory;
    gd_error("Sinew is out of memory.");
    abort();
}

void *allocate(size_t size) { return checked(calloc(1, size)); }

void *grown(void *items, size_t *capacity, size_t count, size_t item_size) {
    size_t room = count > 2 * *capacity ? count : 2 * *capacity;
    char *memory = checked(realloc(items, room * item_size));
    memset(memory + *capacity * item_size, 0, (room - *capacity) * item_size);
    *capacity = room;
    return memory;
}

bool rid_list_has(const rid_list *list, gd_rid rid) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == rid) return true;
    return false;
}

void rid_list_remove(rid_list *list, gd_rid rid) {
    for (size_t i = list->count; i-- > 0;) {
        if (list->items[i] != rid) continue;
        LIST_REMOVE(*list, i);
        return;
    }
}
