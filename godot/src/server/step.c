#include "server/step.h"

#include "host/threads.h"
#include "server/gear.h"
#include "server/joint.h"
#include "server/overlaps.h"
#include "server/rope.h"

/* Before the step ------------------------------------------------------------------------------ */

/* m/s. Godot moves a kinematic body and teleports it by the same call. A move that is faster than
 * this, and differs by as much from the last, is taken for a teleport, and throws nothing. */
#define SUDDEN 8.0f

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
    bool jumps = fminf(length(way), length(add_scaled(way, state->velocity, -dt))) > SUDDEN * dt;
    if (jumps || length(way) > SN_MAX_SPEED * dt)
        sn_body_set_states(world, &own->base.handle, 1, &(sn_body_state){.pose = own->target});
    else
        sn_body_move_to(world, own->base.handle, &own->target);
    *state =
        (sn_body_state){own->target, times(way, 1 / dt), times(sn_quat_to_rotation(turn), 1 / dt)};
    body_queue_sync(own);
    return true;
}

/* True if the next step must look at it again. */
static bool tend_body(body *own, float dt) {
    if (own->mode == STATIC || !own->base.handle.id) return false;
    bool busy = own->mode == KINEMATIC ? steer(own, dt) : body_push(own, dt);
    return busy || own->most_contacts;
}

/* The flag that says that it is on the list, or NULL if it has left the space. */
static bool *tended_flag(resource *named, const space *in) {
    if (!named) return NULL;
    if (named->kind == ROPE)
        return ((rope *)named)->base.in == in ? &((rope *)named)->tended : NULL;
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
        bool again = named->kind == JOINT  ? joint_steer_motor((joint *)named)
                     : named->kind == ROPE ? rope_reel((rope *)named, dt)
                                           : tend_body((body *)named, dt);
        *tended_flag(named, in) = again;
        if (again) list->items[list->count++] = named->rid;
    }
}

/* After the step ------------------------------------------------------------------------------- */

/* The library's step has pushed every body out of the cache, so each is asked for ahead. */
static void fetch(const void *memory, size_t size) {
#ifdef __GNUC__
    for (size_t offset = 0; memory && offset < size; offset += 64)
        __builtin_prefetch((const char *)memory + offset);
#else
    (void)memory, (void)size;
#endif
}

static void fetch_body(const body *own) { fetch(own, offsetof(body, force_data)); }

static void read_motion(space *in, const sn_events *events) {
    enum { BATCH = 64 };
    for (uint32_t first = 0; first < events->bodies_moved_count; first += BATCH) {
        const sn_body *handles = events->bodies_moved + first;
        uint32_t left = events->bodies_moved_count - first, count = left < BATCH ? left : BATCH;
        sn_body_state states[BATCH];
        for (uint32_t i = 0; i < count; i++) {
            size_t slot = (uint32_t)handles[i].id;
            if (slot < in->objects.count) fetch_body((const body *)in->objects.items[slot]);
        }
        sn_body_states(in->world, handles, count, states);
        for (uint32_t i = 0; i < count; i++) {
            body *own = (body *)space_object(in, handles[i]);
            if (!own || own->base.named.kind != BODY || !is_rigid(own)) continue;
            body_take_state(own, &states[i]);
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
        if (broken) broken->off = broken->broken = true;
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

/* A body that a callback queues again waits for the next flush. If a callback frees the space, no
 * body is in it any more. */
static void sync_bodies(space *in) {
    const size_t ahead = 4, size_of_state = 640; /* roughly, in Godot */
    gd_rid space_rid = in->named.rid;
    rid_list due = in->unsynced;
    in->unsynced = (rid_list){0};
    for (size_t i = 0; i < due.count; i++) {
        if (i + ahead < due.count) fetch_body(resource_peek(due.items[i + ahead]));
        const body *next = i + 1 < due.count ? resource_find(due.items[i + 1], BODY) : NULL;
        if (next) fetch(next->direct_state, size_of_state);
        body *own = resource_find(due.items[i], BODY);
        if (own && own->unsynced && own->base.in && own->base.in->named.rid == space_rid)
            sync_body(own);
    }
    LIST_FREE(due);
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
    space *in = resource_find(space_rid, SPACE);
    if (in) sync_bodies(in);
    for (size_t i = 0; (in = resource_find(space_rid, SPACE)) && i < in->overlap_events.count; i++)
        announce_overlap(in->overlap_events.items[i]);
    if (in) in->overlap_events.count = 0;
    for (size_t i = 0; (in = resource_find(space_rid, SPACE)) && i < in->broken.count; i++)
        announce_break(in->broken.items[i]);
    if (in) in->broken.count = 0;
}
