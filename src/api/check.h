/* What every API function shares. The pattern is:
 *
 *     sn_call call;
 *     if (SN_CHANGING(&call, world) && sn_check_this(&call, ...) && sn_check_that(&call, ...))
 *         do_it();
 *     return sn_end(&call);
 *
 * Between the start and sn_end the floating-point mode is the default one, whatever the host's. */
#pragma once

#include "api/defs.h"
#include "model/rules.h"
#include "world/world.h"

/* These start a call, and are false if the world is NULL. sn_end must follow either way. */
#define SN_CHANGING(call, world) (sn_begin(call, __func__, world, world) && (world))
#define SN_READING(call, world) (sn_begin(call, __func__, world, NULL) && (world))

bool sn_begin(sn_call *call, const char *function, const sn_world *world, sn_world *changing);
sn_status sn_end(sn_call *call);

/* Handles to slots, named as the arguments are. */
static inline bool sn_find_body(sn_call *call, const sn_world *world, sn_body body,
                                uint32_t *slot) {
    return sn_check_handle(call, "body", &world->model.bodies.slots, body.id, slot);
}

static inline bool sn_find_joint(sn_call *call, const sn_world *world, sn_joint joint,
                                 uint32_t *slot) {
    return sn_check_handle(call, "joint", &world->model.joints.slots, joint.id, slot);
}
