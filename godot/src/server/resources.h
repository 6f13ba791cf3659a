/* What the server's RIDs name. Each such thing starts with a `resource`. */
#pragma once

#include "host/list.h"

/* The letters are those of a method's signature. */
typedef enum {
    SHAPE = 'H',
    SPACE = 'S',
    AREA = 'A',
    BODY = 'B',
    SOFT_BODY = 'X',
    JOINT = 'J',
    GEAR = 'G',
    ROPE = 'R',
    /* These stand for several kinds. */
    ANY_BODY = 'O',      /* rigid, soft or a rope: what a hit may name as a body */
    AREA_OR_SPACE = 'W', /* a space has the parameters of an area that fills it */
    ANY_KIND = 'K'
} resource_kind;

typedef struct {
    gd_rid rid;
    resource_kind kind;
    bool changed; /* since the library last heard of it; see commit.h */
} resource;

/* Zeroed memory of that size, with a new RID. */
void *resource_create(resource_kind kind, size_t size);

/* Ends the RID. The memory is still the caller's. */
void resource_forget(resource *named);

/* Whatever is in the RID's slot now, without reading it. */
void *resource_peek(gd_rid rid);

/* NULL if the RID is stale or of another kind. */
void *resource_find(gd_rid rid, resource_kind kind);

/* The same, with an error in the name of `method`. */
void *resource_require(gd_rid rid, resource_kind kind, const char *method);

const char *kind_name(resource_kind kind);

/* The next resource of a kind from `*slot` on, which it advances; NULL at the end. */
void *resource_next(size_t *slot, resource_kind kind);

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them. */
#define EACH_RESOURCE(type, name, kind)                                                            \
    for (size_t name##_slot = 0, name##_once = 1; name##_once; name##_once = 0)                    \
        for (type * name; (name = resource_next(&name##_slot, kind));)
/* NOLINTEND(bugprone-macro-parentheses) */

void resources_finish(void);
