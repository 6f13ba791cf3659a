/* What SinewServer adds to a space: stepping it from a script, rollback, and statistics. */
#include "server/body.h"
#include "server/commit.h"
#include "server/loop.h"
#include "server/snapshot.h"
#include "server/step.h"

static bool check_not_flushing(const gd_call *call) {
    return !server.flushing ||
           gd_error("%s cannot be called from a physics callback or signal.", call->method->name);
}

/* For the node of each body and area. A call to what is no Node3D does nothing. */
static void tell_nodes(gd_rid space_rid, void (*tell)(const object *own, const gd_variant *node)) {
    const space *in;
    for (size_t i = 0; (in = resource_find(space_rid, SPACE)) && i < in->objects.count; i++) {
        const object *own = in->objects.items[i];
        gd_object *instance = own ? gd.object_get_instance_from_id(own->instance_id) : NULL;
        gd_variant node = variant_object(instance);
        if (instance) tell(own, &node);
        variant_drop(node);
    }
}

/* A node that has moved tells the server only at the end of the frame, unless it is asked to. */
static void ask_for_transform(const object *own, const gd_variant *node) {
    (void)own;
    variant_drop(GET(node, "force_update_transform"));
}

/* A CharacterBody3D has no callback, since it moves itself. */
static void move_character(const object *own, const gd_variant *node) {
    const body *as_body = resource_find(own->named.rid, BODY);
    if (!as_body || as_body->mode != KINEMATIC || !variant_is_nil(&as_body->sync_callback)) return;
    gd_transform transform = transform_of(&as_body->target, own->scale);
    DO(node, "set_global_transform", variant_of(GD_TRANSFORM, &transform));
}

/* NULL if a node has freed the space meanwhile. */
static space *with_transforms(const gd_call *call) {
    gd_rid rid = ((const space *)call->target)->named.rid;
    tell_nodes(rid, ask_for_transform);
    return resource_find(rid, SPACE);
}

static void step_space(const gd_call *call) {
    space *in = with_transforms(call);
    if (!in) return;
    gd_rid rid = in->named.rid;
    float dt = float_at(call, 0);
    if (!(dt > 0 && dt <= SN_MAX_STEP)) {
        gd_error("space_step: delta is %g; it must be above 0 and at most %g.", dt, SN_MAX_STEP);
    } else if (check_not_flushing(call)) {
        commit_changes();
        step_begin(in, dt);
        sn_world_step(in->world, dt);
        step_end(in);
        flush_spaces(&rid, 1);
    }
}

static void take_snapshot(const gd_call *call) {
    space *in = with_transforms(call);
    if (in) return_variant(call, snapshot_take(in));
}

static void restore_snapshot(const gd_call *call) {
    gd_rid rid = ((const space *)call->target)->named.rid;
    gd_variant bytes = variant_of(GD_BYTES, call->arguments[0]);
    bool restored = check_not_flushing(call) && snapshot_restore(call->target, &bytes);
    variant_drop(bytes);
    if (restored) tell_nodes(rid, move_character);
    if (restored) flush_spaces(&rid, 1);
    return_bool(call, restored);
}

static void get_hash(const gd_call *call) {
    commit_changes();
    return_int(call, (int64_t)sn_world_hash(((const space *)call->target)->world));
}

static void get_stats(const gd_call *call) {
    sn_stats s;
    sn_world_stats(((const space *)call->target)->world, &s, sizeof s);
    const struct {
        const char *name;
        gd_variant value;
    } entries[] = {{"time", variant_float(s.broad_phase_time + s.narrow_phase_time + s.plan_time +
                                          s.wide_time + s.direct_time + s.finish_time)},
                   {"memory", variant_int((int64_t)s.memory)},
                   {"awake_bodies", variant_int(s.awake_bodies)},
                   {"contacts", variant_int(s.contacts)},
                   {"finest_substeps", variant_int(s.finest_substeps)},
                   {"islands_over_budget", variant_int(s.islands_over_budget)},
                   {"linear_error", variant_float(s.linear_error)},
                   {"angular_error", variant_float(s.angular_error)}};
    gd_variant stats = variant_empty(GD_DICTIONARY);
    for (size_t i = 0; i < COUNT(entries); i++)
        variant_put(&stats, variant_text(entries[i].name), entries[i].value);
    return_variant(call, stats);
}

const gd_method space_extra_methods[] = {
    SCRIPT_METHOD("space_step", "-:Sf", step_space, 0, "space delta"),
    SCRIPT_METHOD("space_snapshot", "y:S", take_snapshot, 0, "space"),
    SCRIPT_METHOD("space_restore", "b:Sy", restore_snapshot, 0, "space snapshot"),
    SCRIPT_METHOD("space_get_hash", "i:S", get_hash, 0, "space"),
    SCRIPT_METHOD("space_get_stats", "d:S", get_stats, 0, "space"),
    END_OF_METHODS};
