/* Arrays that grow. A zeroed one is empty. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "host/interface.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

typedef LIST(gd_rid) rid_list;

/* Zeroed memory. Like Godot itself, the extension cannot go on without it. */
void *allocate(size_t size);

/* Returns an array with room for `count` items. Those past the old capacity are zero. */
void *grown(void *items, size_t *capacity, size_t count, size_t item_size);

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers. */
#define LIST_RESERVE(list, room)                                                                   \
    ((room) > (list).capacity ? (void)((list).items = grown((list).items, &(list).capacity, room,  \
                                                            sizeof *(list).items))                 \
                              : (void)0)

#define LIST_RESIZE(list, size) (LIST_RESERVE(list, size), (void)((list).count = (size)))

#define LIST_ADD(list, ...)                                                                        \
    (LIST_RESERVE(list, (list).count + 1), (void)((list).items[(list).count++] = __VA_ARGS__))

/* Keeps the order of the rest. */
#define LIST_REMOVE(list, index)                                                                   \
    ((list).count--, (void)memmove((list).items + (index), (list).items + (index) + 1,             \
                                   ((list).count - (index)) * sizeof *(list).items))

#define LIST_SORT(list, compare)                                                                   \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)
/* NOLINTEND(bugprone-sizeof-expression) */

#define LIST_FREE(list) (free((list).items), (void)memset(&(list), 0, sizeof(list)))

/* -1, 0 or 1, for sorting. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

bool rid_list_has(const rid_list *list, gd_rid rid);

/* Takes out its last mention, if there is one. */
void rid_list_remove(rid_list *list, gd_rid rid);
