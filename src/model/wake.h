/* Waking. Nothing here allocates. */
#pragma once

#include "model/model.h"

typedef void sn_body_visitor(void *context, uint32_t body);

/* Visits the bodies that share a working joint or gear with `body`, some more than once. */
void sn_joined_bodies(const sn_model *model, uint32_t body, sn_body_visitor *visit, void *context);

/* Wakes a dynamic body and its mechanism, and restarts its time at rest. Any other body, and
 * SN_NONE, is left alone. */
void sn_wake_body(sn_model *model, uint32_t body);

/* Wakes whatever a change to one of these could set moving. */
void sn_wake_partners(sn_model *model, uint32_t body);
void sn_wake_joint(sn_model *model, uint32_t joint);
void sn_wake_gear(sn_model *model, uint32_t gear);
void sn_wake_all(sn_model *model);

/* Puts one body in or out of the awake set. */
void sn_set_awake(sn_model *model, uint32_t body, bool awake);
