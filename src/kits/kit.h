/* One call into a kit: how it fails, and its checks. The kits use the public header
 * alone, as a game would. Checks return true if they pass, so that they chain with &&:
 *
 *     sn_kit_call call;
 *     if (KIT_CHANGING(&call, world) && sn_kit_check_this(&call, ...)) do_it(&call);
 *     return sn_kit_end(&call);
 *
 * A call that fails must change nothing, and undoing is not enough: a slot that has been used has a
 * new generation. So only a call's first change may fail. Before it, the kit checks or clamps all
 * that it will pass to the core, and reserves all that it will make. */
#pragma once

#include <fenv.h>
#include <sinew/sinew.h>
#include <stdbool.h>

typedef struct {
    fenv_t environment;
    unsigned sse; /* the SSE control register, on Windows */
} sn_kit_mode;

typedef struct {
    const char *function;
    const sn_world *world;
    sn_world *changing; /* NULL unless the call may change the world */
    sn_status status;
    const char *item; /* if not NULL, messages start with "item[index]: " */
    size_t index;
    sn_kit_mode host; /* the kits compute in the default mode, for the same bits everywhere */
} sn_kit_call;

/* These start a call, and are false if the world is NULL. sn_kit_end must follow either way. */
#define KIT_CHANGING(call, world) (sn_kit_begin(call, __func__, world, world) && (world))
#define KIT_READING(call, world) (sn_kit_begin(call, __func__, world, NULL) && (world))

bool sn_kit_begin(sn_kit_call *call, const char *function, const sn_world *world,
                  sn_world *changing);
sn_status sn_kit_end(sn_kit_call *call);

/* Starts a call that takes no world, and so reports through its status alone. */
void sn_kit_begin_alone(sn_kit_call *call);

/* Reports "function: " and the text. Returns false. */
bool sn_kit_fail(sn_kit_call *call, sn_status status, const char *format, ...);

/* Wrap a changing call into the core, and pass its failure on under this call's name. */
bool sn_kit_did(sn_kit_call *call, sn_status status);
bool sn_kit_made(sn_kit_call *call, uint64_t id);

static inline bool kit_reserve(sn_kit_call *call, sn_room room) {
    return sn_kit_did(call, sn_world_reserve(call->changing, &room));
}

static inline bool kit_check_pointer(sn_kit_call *call, const char *field, const void *pointer) {
    if (!pointer) sn_kit_fail(call, SN_INVALID_ARGUMENT, "%s is NULL", field);
    return pointer != NULL;
}

static inline bool kit_check_array(sn_kit_call *call, const char *field, const void *items,
                                   size_t count) {
    return count == 0 || kit_check_pointer(call, field, items);
}

/* A finite value above a positive `upper` exceeds a limit; anything else outside is invalid. */
bool sn_kit_check_range(sn_kit_call *call, const char *field, double value, double lower,
                        double upper);
bool sn_kit_check_flags(sn_kit_call *call, const char *field, uint32_t value, uint32_t known);
bool sn_kit_check_point(sn_kit_call *call, const char *field, sn_point value, double limit);
bool sn_kit_check_rotation(sn_kit_call *call, const char *field, sn_quat value);
bool sn_kit_check_pose(sn_kit_call *call, const char *field, const sn_pose *value);
bool sn_kit_check_solver(sn_kit_call *call, uint32_t solver);

/* A live body or SN_WORLD. */
bool sn_kit_check_body(sn_kit_call *call, const char *field, sn_body body);

/* Kit structs have had one size so far. */
bool sn_kit_check_size(sn_kit_call *call, size_t size, size_t known);
bool sn_kit_check_def(sn_kit_call *call, const void *def, size_t known);
sn_status sn_kit_init_def(void *def, size_t size, const void *defaults, size_t known);
