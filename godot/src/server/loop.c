#include "server/loop.h"

#include "host/threads.h"
#include "server/commit.h"
#include "server/gear.h"
#include "server/joint.h"
#include "server/rope.h"
#include "server/settings.h"
#include "server/soft_body.h"
#include "server/step.h"

physics_server server;

static bool stepping;             /* on the separate thread */
static LIST(body *) freed_bodies; /* during the callbacks, one of which may hold its direct state */

/* Entering ------------------------------------------------------------------------------------- */

static void end_steps(void) {
    for (size_t i = 0; i < server.active_spaces.count; i++) step_end(server.active_spaces.items[i]);
}

void server_enter(void) {
    lock();
    if (!stepping) return;
    background_wait();
    stepping = false;
    end_steps();
}

void server_leave(void) { unlock(); }

static void run_locked(gd_call *call) {
    const char *letters = call->method->signature + 2;
    if (*letters >= 'A' && *letters <= 'Z') {
        call->target = resource_require(rid_at(call, 0), *letters++, call->method->name);
        call->arguments++;
        if (!call->target) return;
    }
    if (check_arguments(call, letters)) call->method->run(call);
}

void dispatch(const gd_method *method, void *instance, const void *const *arguments, void *result) {
    gd_call call = {method, instance, arguments, result};
    if (method->is_reader) {
        method->run(&call);
        return;
    }
    clear_result(&call);
    server_enter();
    run_locked(&call);
    server_leave();
}

/* Freeing -------------------------------------------------------------------------------------- */

static void destroy_space(space *in) {
    EACH_RESOURCE (resource, named, ANY_KIND) {
        if (named->kind == SHAPE) shape_forget_space((shape *)named, in);
        if (named->kind != BODY && named->kind != AREA && named->kind != ROPE) continue;
        if (((object *)named)->in != in) continue;
        if (named->kind == BODY) body_set_space((body *)named, NULL);
        if (named->kind == AREA) area_set_space((area *)named, NULL);
        if (named->kind == ROPE) rope_withdraw((rope *)named);
    }
    space_destroy(in);
}

static void destroy_body(body *own) {
    body_dismantle(own);
    if (server.flushing)
        LIST_ADD(freed_bodies, own);
    else
        body_release(own);
}

static void destroy(resource *named) {
    switch (named->kind) {
    case SHAPE: shape_destroy((shape *)named); break;
    case SPACE: destroy_space((space *)named); break;
    case AREA: area_destroy((area *)named); break;
    case BODY: destroy_body((body *)named); break;
    case SOFT_BODY: soft_body_destroy((object *)named); break;
    case JOINT: joint_destroy((joint *)named); break;
    case GEAR: gear_destroy((gear *)named); break;
    default: gd_error("free_rid: a rope is freed with its node.");
    }
}

static void free_rid(const gd_call *call) { destroy(call->target); }

/* The loop ------------------------------------------------------------------------------------- */

/* Damping and a hinge's motor are given for each tick. */
static void follow_tick_rate(void) {
    float tick =
        (float)(1 / variant_take_number(GET(&server.engine, "get_physics_ticks_per_second")));
    if (tick == server.tick) return;
    server.tick = tick;
    EACH_RESOURCE (body, own, BODY) body_mark_stale(own, STALE_SETTINGS);
    EACH_RESOURCE (joint, own, JOINT) mark_changed(&own->named);
}

static void init(const gd_call *call) {
    (void)call;
    server.engine = variant_singleton("Engine");
    server.settings = settings_read();
    server.active = true;
    follow_tick_rate();
}

/* What a script has not freed is reported as Godot's own servers report it. */
static void finish(const gd_call *call) {
    (void)call;
    unsigned left = 0;
    EACH_RESOURCE (resource, named, ANY_KIND) {
        left += named->kind != GEAR;
        if (named->kind != ROPE) destroy(named);
    }
    if (left) gd_warn_once("%u physics RIDs were not freed before exit.", left);
    LIST_FREE(server.active_spaces);
    LIST_FREE(freed_bodies);
    commit_finish();
}

static void step_worlds(void) {
    for (size_t i = 0; i < server.active_spaces.count; i++)
        sn_world_step(server.active_spaces.items[i]->world,
                      server.active_spaces.items[i]->last_step);
}

static void step(const gd_call *call) {
    float dt = fminf(float_at(call, 0), SN_MAX_STEP);
    if (!server.active || dt <= 0) return;
    follow_tick_rate();
    commit_changes();
    for (size_t i = 0; i < server.active_spaces.count; i++)
        step_begin(server.active_spaces.items[i], dt);
    stepping = server.settings.separate_thread && background_start(step_worlds);
    if (stepping) return;
    step_worlds();
    end_steps();
}

void flush_spaces(const gd_rid *spaces, size_t count) {
    server.flushing = true;
    for (size_t i = 0; i < count; i++) step_flush(spaces[i]);
    server.flushing = false;
    while (freed_bodies.count) body_release(freed_bodies.items[--freed_bodies.count]);
}

static void flush_queries(const gd_call *call) {
    (void)call;
    rid_list spaces = {0};
    for (size_t i = 0; i < server.active_spaces.count && server.active; i++)
        LIST_ADD(spaces, server.active_spaces.items[i]->named.rid);
    flush_spaces(spaces.items, spaces.count);
    LIST_FREE(spaces);
}

static void set_active(const gd_call *call) { server.active = bool_at(call, 0); }
static void is_flushing(const gd_call *call) { return_bool(call, server.flushing); }

/* In the order of PhysicsServer3D.ProcessInfo: active bodies, pairs in contact, and islands. */
static void get_process_info(const gd_call *call) {
    int64_t totals[3] = {0};
    for (size_t i = 0; i < server.active_spaces.count; i++) {
        sn_stats stats;
        sn_world_stats(server.active_spaces.items[i]->world, &stats, sizeof stats);
        totals[0] += stats.awake_bodies;
        totals[1] += stats.contacts;
        totals[2] += stats.wide_islands + stats.refined_islands + stats.direct_islands;
    }
    if (check_index(call, "info", int_at(call, 0), COUNT(totals)))
        return_int(call, totals[int_at(call, 0)]);
}

/* Entering the server is all that _sync has to do. */
const gd_method loop_methods[] = {METHOD("_init", "-:", init),
                                  METHOD("_finish", "-:", finish),
                                  METHOD("_step", "-:f", step),
                                  METHOD("_sync", "-:", do_nothing),
                                  METHOD("_flush_queries", "-:", flush_queries),
                                  METHOD("_end_sync", "-:", do_nothing),
                                  METHOD("_set_active", "-:b", set_active),
                                  READER("_is_flushing_queries", "b:", is_flushing),
                                  METHOD("_get_process_info", "i:i", get_process_info),
                                  METHOD("_free_rid", "-:K", free_rid),
                                  END_OF_METHODS};
