#include "server/commit.h"

#include "server/area.h"
#include "server/body.h"
#include "server/gear.h"
#include "server/joint.h"

static rid_list changed;

void mark_changed(resource *edited) {
    if (!edited->changed) LIST_ADD(changed, edited->rid);
    edited->changed = true;
}

/* One stage may add to the list what a later one commits. */
void commit_changes(void) {
    for (size_t i = 0; i < changed.count; i++) {
        resource *edited = resource_find(changed.items[i], ANY_KIND);
        if (edited && edited->kind == BODY) body_commit((body *)edited);
        if (edited && edited->kind == AREA) area_commit((area *)edited);
    }
    for (size_t i = 0; i < changed.count; i++) {
        joint *edited = resource_find(changed.items[i], JOINT);
        if (edited) joint_commit(edited);
    }
    for (size_t i = 0; i < changed.count; i++) {
        gear *edited = resource_find(changed.items[i], GEAR);
        if (edited) gear_commit(edited);
    }
    for (size_t i = 0; i < changed.count; i++) {
        resource *edited = resource_find(changed.items[i], ANY_KIND);
        if (edited && edited->kind == BODY) body_commit_sleep((body *)edited);
        if (edited) edited->changed = false;
    }
    changed.count = 0;
}

void commit_finish(void) { LIST_FREE(changed); }
