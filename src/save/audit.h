/* Checking a model that came from a file. */
#pragma once

#include "base/call.h"
#include "model/model.h"

/* Checks every value and link, and fills in the derived fields, which start as zero. */
bool sn_audit(sn_call *call, sn_model *model);

/* Its part for links: every slot that an object names is live, and every list holds just the
 * objects that belong on it. */
bool sn_audit_links(sn_call *call, sn_model *model);

/* Checks one object; messages get its name and slot. */
typedef bool sn_object_check(sn_call *call, sn_model *model, uint32_t slot);
bool sn_audit_each(sn_call *call, sn_model *model, uint32_t pool, sn_object_check *check);

/* Fails with `rule` unless `holds`. */
static inline bool sn_demand(sn_call *call, bool holds, const char *rule) {
    if (!holds) sn_fail(call, SN_BAD_SAVE, "%s", rule);
    return holds;
}
