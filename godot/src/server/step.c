#include "server/step.h"

#include "host/threads.h"
#include "server/gear.h"
#include "server/joint.h"
#include "server/overlaps.h"

/* Before the step ------------------------------------------------------------------------------ */

/* Godot moves a kinematic body and teleports it by the same call. One that lands more than this far
 * from both where it was and where it was heading is taken to have been teleported, and does not
 * strike what lies between. */
#define TELEPORT 1.0f

/* False once it has been still for a step. */
static bool steer(body *own, float dt) {
    sn_world *world = own->base.in->world;
    sn_body_state *state = &own->base.state;
    bool was_moving = !is_zero(state->velocity) || !is_zero(state->spin);
    own->has_stepped = true;
    if (SAME_BITS(own->target, state->pose)) {
        state->velocity = state->spin = ZERO;
        if (was_moving) body_queue_sync(own);
        return false;
    }
    sn_vec3 way = offset_between(state->pose.p, own->target.p);
    sn_quat turn = sn_quat_mul(own->target.q, sn_quat_inverse(state->pose.q));
    bool jumps = length(way) > TELEPORT && length(add_scaled(way, state->velocity, -dt)) > TELEPORT;
    if (jumps || length(way) > SN_MAX_SPEED * dt)
        sn_body_set_states(world, &own->base.handle, 1, &(sn_body_state){.pose = own->target});
    else
        sn_body_move_to(world, own->base.handle, &own->target);
    *state =
        (sn_body_state){own->target, times(way, 1 / dt), times(sn_quat_to_rotation(turn), 1 / dt)};
    body_queue_sync(own);
    return true;
}

/* Godot adds a step's gravity at once, and the library over its substeps. So an impulse that holds
 * a body up in Godot, as a VehicleBody3D's springs do, would make it hop here. As much of the boost
 * as bears the weight is taken back, and is returned as an acceleration over the step. */
static sn_vec3 spread_support(body *own, const surroundings *around, float dt) {
    sn_vec3 gravity = around->gravity;
    float weight = dot(gravity, gravity) * dt;
    float share = weight > 0 ? clamp(-dot(own->boost, gravity) / weight, 0, 1) : 0;
    own->boost = ZERO;
    if (share == 0 || own->asleep) return ZERO;
    sn_body_apply_impulse(own->base.in->world, own->base.handle,
                          times(gravity, share * dt * own->mass), ZERO);
    return times(gravity, -share * fmaxf(1 - around->linear_damp * dt, 0));
}

/* False if it has no steady force. */
static bool push(body *own, float dt) {
    bool steady =
        own->feels_field || !is_zero(own->constant_force) || !is_zero(own->constant_torque);
    if (own->omits_forces) own->boost = ZERO;
    if (own->omits_forces || (!steady && is_zero(own->boost))) return false;
    surroundings around = body_surroundings(own);
    sn_vec3 acceleration =
        add(spread_support(own, &around, dt), own->feels_field ? around.gravity : ZERO);
    sn_body_apply_field_force(
        own->base.in->world, own->base.handle,
        times(add_scaled(own->constant_force, acceleration, own->mass), own->force_gain),
        times(own->constant_torque, own->torque_gain));
    return steady;
}

/* True if the next step must look at it again. */
static bool tend_body(body *own, float dt) {
    if (own->mode == STATIC || !own->base.handle.id) return false;
    bool busy = own->mode == KINEMATIC ? steer(own, dt) : push(own, dt);
    return busy || own->most_contacts;
}

/* The flag that says that it is on the list, or NULL if it has left the space. */
static bool *tended_flag(resource *named, const space *in) {
    if (!named) return NULL;
    if (named->kind == JOINT) return ((joint *)named)->in == in ? &((joint *)named)->tended : NULL;
    return ((body *)named)->base.in == in ? &((body *)named)->tended : NULL;
}

void step_begin(space *in, float dt) {
    rid_list *list = &in->tended;
    in->last_step = dt;
    /* One that has left and come back is listed twice. */
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool *flag = tended_flag(resource_find(list->items[i], ANY_KIND), in);
        if (!flag || !*flag) continue;
        *flag = false;
        list->items[kept++] = list->items[i];
    }
    list->count = 0;
    for (size_t i = 0; i < kept; i++) {
        resource *named = resource_find(list->items[i], ANY_KIND);
        bool again =
            named->kind == JOINT ? joint_steer_motor((joint *)named) : tend_body((body *)named, dt);
        *tended_flag(named, in) = again;
        if (again) list->items[list->count++] = named->rid;
    }
}

/* After the step ------------------------------------------------------------------------------- */

static void read_motion(space *in, const sn_events *events) {
    enum { BATCH = 64 };
    for (uint32_t first = 0; first < events->bodies_moved_count; first += BATCH) {
        const sn_body *handles = events->bodies_moved + first;
        uint32_t left = events->bodies_moved_count - first, count = left < BATCH ? left : BATCH;
        sn_body_state states[BATCH];
        sn_body_states(in->world, handles, count, states);
        for (uint32_t i = 0; i < count; i++) {
            body *own = (body *)space_object(in, handles[i]);
            if (!own || own->base.named.kind != BODY || !is_rigid(own)) continue;
            own->base.state = states[i];
            own->asleep = false;
            body_queue_sync(own);
        }
    }
    for (uint32_t i = 0; i < events->bodies_slept_count; i++) {
        object *sleeper = space_object(in, events->bodies_slept[i]);
        if (sleeper && sleeper->named.kind == BODY) ((body *)sleeper)->asleep = true;
    }
}

static void read_contacts(space *in) {
    for (size_t i = 0; i < in->tended.count; i++) {
        body *own = resource_find(in->tended.items[i], BODY);
        if (!own || !own->most_contacts) continue;
        if (own->mode == KINEMATIC) body_queue_sync(own);
        if (own->unsynced) body_read_contacts(own);
    }
}

static void read_breaks(space *in, const sn_events *events) {
    for (uint32_t i = 0; i < events->joints_broken_count; i++) {
        sn_joint_def def;
        sn_joint_get(in->world, events->joints_broken[i], &def, sizeof def);
        joint *broken = resource_find(def.user_data, JOINT);
        if (broken) broken->off = true;
        if (broken) LIST_ADD(in->broken, def.user_data);
    }
    for (uint32_t i = 0; i < events->gears_broken_count; i++) {
        sn_gear_def def;
        sn_gear_get(in->world, events->gears_broken[i], &def, sizeof def);
        gear *broken = resource_find(def.user_data, GEAR);
        if (broken) broken->off = true;
        if (broken) LIST_ADD(in->broken, def.user_data);
    }
}

void step_end(space *in) {
    sn_events events;
    sn_world_events(in->world, &events, sizeof events);
    in->steps++;
    read_motion(in, &events);
    read_contacts(in);
    read_breaks(in, &events);
    overlaps_after_step(in, &events);
    space_release_retired(in);
}

/* Callbacks ------------------------------------------------------------------------------------ */

/* Another thread may need the server before the callback can return, as one that loads a shape
 * does. The callable is a copy, since it may replace itself. */
static void call_unlocked(gd_variant callable, gd_variant *arguments, size_t count) {
    unlock();
    variant_drop(variant_invoke(&callable, &server.call, arguments, count));
    variant_drop(callable);
    lock();
}

static void sync_body(body *own) {
    own->unsynced = false;
    if (!variant_is_nil(&own->force_callback)) {
        gd_variant arguments[2] = {variant_object(body_direct_state(own)),
                                   variant_copy(&own->force_data)};
        call_unlocked(variant_copy(&own->force_callback), arguments,
                      variant_is_nil(&own->force_data) ? 1 : 2);
    }
    if (own->base.in && !variant_is_nil(&own->sync_callback))
        call_unlocked(variant_copy(&own->sync_callback),
                      ARGUMENTS(variant_object(body_direct_state(own))));
}

static void announce_overlap(overlap_event event) {
    const area *own = resource_find(event.area, AREA);
    if (!own || (event.entered && !resource_find(event.other, ANY_KIND))) return;
    call_unlocked(variant_copy(&own->callbacks[event.other_is_area]),
                  ARGUMENTS(variant_int(!event.entered), variant_rid(event.other),
                            variant_int((int64_t)event.other_id), variant_int(event.other_shape),
                            variant_int(event.area_shape)));
}

static void announce_break(gd_rid rid) {
    const resource *broken = resource_find(rid, ANY_KIND);
    if (!broken) return;
    gd_variant signal = variant_text(broken->kind == JOINT ? "joint_broken" : "gear_broken");
    unlock();
    DO(&server.singleton, "emit_signal", signal, variant_rid(rid));
    lock();
}

void step_flush(gd_rid space_rid) {
    space *in;
    for (size_t i = 0; (in = resource_find(space_rid, SPACE)) && i < in->unsynced.count; i++) {
        body *own = resource_find(in->unsynced.items[i], BODY);
        if (own && own->base.in == in && own->unsynced) sync_body(own);
    }
    if (in) in->unsynced.count = 0;
    for (size_t i = 0; (in = resource_find(space_rid, SPACE)) && i < in->overlap_events.count; i++)
        announce_overlap(in->overlap_events.items[i]);
    if (in) in->overlap_events.count = 0;
    for (size_t i = 0; (in = resource_find(space_rid, SPACE)) && i < in->broken.count; i++)
        announce_break(in->broken.items[i]);
    if (in) in->broken.count = 0;
}
