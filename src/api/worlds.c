/* The world itself: its life, settings, step, errors and statistics. */
#include "api/check.h"
#include "model/drives.h"
#include "model/wake.h"
#include "simd/support.h"

static const sn_layout stats_layout = {
    "sn_stats", NULL, {sizeof(sn_stats), offsetof(sn_stats, work)}};
static const sn_layout events_layout = {"sn_events", NULL, {sizeof(sn_events)}};

uint32_t sn_version(void) {
    return SN_VERSION_MAJOR * 10000 + SN_VERSION_MINOR * 100 + SN_VERSION_PATCH;
}

int32_t sn_simd_available(uint32_t simd) { return sn_resolve_simd(simd) != SN_SIMD_BEST; }

sn_status sn_world_def_init(sn_world_def *def, size_t size) {
    return sn_init_def(&sn_world_layout, def, size);
}

static sn_settings settings_of(const sn_world_def *def) {
    return (sn_settings){def->gravity,      def->substeps,      def->solver,
                         def->sleep,        def->sleep_speed,   def->sleep_time,
                         def->bounce_speed, def->tolerance,     def->budget,
                         def->mask_rule,    def->friction_rule, def->restitution_rule};
}

static sn_team_def threads_of(const sn_world_def *def) {
    return (sn_team_def){def->threads, def->run_tasks, def->task_context};
}

static sn_world_def describe(const sn_world *world) {
    const sn_settings *settings = &world->model.settings;
    return (sn_world_def){.size = sizeof(sn_world_def),
                          .gravity = settings->gravity,
                          .substeps = settings->substeps,
                          .threads = world->threads.count,
                          .sleep = settings->sleep,
                          .simd = world->simd,
                          .solver = settings->solver,
                          .sleep_speed = settings->sleep_speed,
                          .sleep_time = settings->sleep_time,
                          .bounce_speed = settings->bounce_speed,
                          .allocate = world->model.memory.allocate,
                          .release = world->model.memory.release,
                          .memory_context = world->model.memory.context,
                          .on_error = world->errors.hook,
                          .error_context = world->errors.context,
                          .run_tasks = world->threads.run_tasks,
                          .task_context = world->threads.context,
                          .user_context = world->user_context,
                          .tolerance = settings->tolerance,
                          .budget = settings->budget,
                          .mask_rule = settings->mask_rule,
                          .friction_rule = settings->friction_rule,
                          .restitution_rule = settings->restitution_rule,
                          .on_contact = world->narrow.hook.call,
                          .contact_context = world->narrow.hook.context};
}

static bool check_def(sn_call *call, const sn_world_def *def) {
    sn_settings settings = settings_of(def);
    return sn_check_settings(call, &settings) &&
           sn_check_flags(call, "reserved", def->reserved, 0) &&
           sn_check_count(call, "threads", def->threads, 1, SN_MAX_THREADS) &&
           (def->simd == SN_SIMD_BEST || sn_simd_available(def->simd) ||
            sn_fail(call, SN_INVALID_ARGUMENT, "simd is %lu, which this build or this CPU lacks",
                    (unsigned long)def->simd)) &&
           (!def->allocate == !def->release ||
            sn_fail(call, SN_INVALID_ARGUMENT,
                    "allocate and release must be both set or both NULL"));
}

/* All of the def but its threads and memory hooks. */
static void store(sn_world *world, const sn_world_def *def) {
    sn_settings settings = settings_of(def);
    if (!SN_SAME_BITS(settings, world->model.settings) || def->simd != world->simd)
        world->model.replan = true;
    world->model.settings = settings;
    if (def->simd != world->simd || !world->simd_in_use)
        world->simd_in_use = sn_resolve_simd(def->simd);
    world->simd = def->simd;
    world->errors.hook = def->on_error;
    world->errors.context = def->error_context;
    world->user_context = def->user_context;
    world->narrow.hook =
        (sn_hook_state){def->on_contact, def->contact_context, &world->errors, false};
}

static sn_world *build(const sn_world_def *def) {
    sn_memory memory = {def->allocate, def->release, def->memory_context, 0};
    sn_world *world = sn_allocate(&memory, sizeof *world);
    if (!world) return NULL;
    *world = (sn_world){.model.memory = memory, .threads = threads_of(def)};
    store(world, def);
    if (sn_world_init(world)) return world;
    sn_world_destroy(world);
    return NULL;
}

sn_world *sn_world_create(const sn_world_def *def) {
    sn_call call = {.function = __func__};
    sn_world_def full;
    sn_errors errors = {0};
    sn_world *world = NULL;
    sn_float_mode_enter(&call.host_mode);
    /* A def of unknown size is not read at all, so its hook cannot be told. */
    if (!def) sn_world_def_init(&full, sizeof full);
    if (!def || sn_read_def(&call, &sn_world_layout, def, &full)) {
        errors.hook = full.on_error;
        errors.context = full.error_context;
        call.listener = &errors;
        if (check_def(&call, &full)) world = build(&full);
        if (!world && !call.status) sn_fail(&call, SN_OUT_OF_MEMORY, "out of memory or threads");
    }
    sn_end(&call);
    return world;
}

void sn_world_destroy(sn_world *world) {
    if (!world) return;
    sn_world_free(world);
    sn_model_free(&world->model);
    sn_memory memory = world->model.memory;
    sn_release(&memory, world, sizeof *world);
}

sn_status sn_world_get(const sn_world *world, sn_world_def *def, size_t size) {
    sn_call call;
    if (SN_READING(&call, world)) {
        sn_world_def full = describe(world);
        sn_write_struct(&call, &sn_world_layout, &full, def, size);
    }
    return sn_end(&call);
}

/* Whether a body that came to rest under the old settings might not have under the new. */
static bool unsettles(const sn_world_def *old, const sn_world_def *def) {
    bool solved_alike = def->solver == old->solver && def->substeps == old->substeps &&
                        def->tolerance == old->tolerance && def->budget == old->budget;
    bool sleeps_as_readily = def->sleep >= old->sleep && def->sleep_speed >= old->sleep_speed &&
                             def->sleep_time <= old->sleep_time;
    return !SN_SAME_BITS(def->gravity, old->gravity) || !solved_alike || !sleeps_as_readily;
}

static void set(sn_call *call, sn_world *world, const sn_world_def *given) {
    const sn_world_def old = describe(world);
    sn_world_def def = old;
    if (!sn_overlay_def(call, &sn_world_layout, given, &def) || !check_def(call, &def)) return;
    if (def.allocate != old.allocate || def.release != old.release ||
        def.memory_context != old.memory_context) {
        sn_fail(call, SN_INVALID_ARGUMENT,
                "allocate, release and memory_context cannot change; start from sn_world_get");
        return;
    }
    bool same_rules = def.mask_rule == old.mask_rule && def.friction_rule == old.friction_rule &&
                      def.restitution_rule == old.restitution_rule;
    if (!same_rules && !sn_check_memory(call, sn_world_cover(world, world->model.bodies.slots.count,
                                                             world->model.shapes.slots.count)))
        return;
    bool same_threads = def.threads == old.threads && def.run_tasks == old.run_tasks &&
                        def.task_context == old.task_context;
    if (!same_threads && !sn_world_set_threads(world, threads_of(&def))) {
        sn_fail(call, SN_OUT_OF_MEMORY, "out of memory or threads");
        return;
    }
    store(world, &def);
    if (!same_rules) sn_world_rules_changed(world);
    if (!same_rules || unsettles(&old, &def)) sn_wake_all(&world->model);
}

sn_status sn_world_set(sn_world *world, const sn_world_def *def) {
    sn_call call;
    if (SN_CHANGING(&call, world)) set(&call, world, def);
    return sn_end(&call);
}

static bool check_extra(sn_call *call, const char *field, uint32_t extra, const sn_slots *slots,
                        uint32_t most) {
    return sn_check_count(call, field, extra, 0, slots->live < most ? most - slots->live : 0);
}

static bool check_room(sn_call *call, const sn_model *model, const sn_room *room) {
    return check_extra(call, "room.bodies", room->bodies, &model->bodies.slots, SN_MAX_OBJECTS) &&
           check_extra(call, "room.shapes", room->shapes, &model->shapes.slots, SN_MAX_OBJECTS) &&
           check_extra(call, "room.joints", room->joints, &model->joints.slots, SN_MAX_OBJECTS) &&
           check_extra(call, "room.gears", room->gears, &model->gears.slots, SN_MAX_OBJECTS) &&
           check_extra(call, "room.drives", room->drives, &model->drives.slots,
                       3 * SN_MAX_OBJECTS) &&
           check_extra(call, "room.surfaces", room->surfaces, &model->surfaces.slots,
                       SN_MAX_OBJECTS) &&
           check_extra(call, "room.exceptions", room->exceptions, &model->exceptions.slots,
                       SN_MAX_OBJECTS) &&
           sn_check_flags(call, "room.reserved", room->reserved[0], 0);
}

/* Free slots are used first, so it is the live count that grows. */
static uint32_t slots_after(const sn_slots *slots, uint32_t extra) {
    return slots->live + extra > slots->count ? slots->live + extra : slots->count;
}

static bool reserve(sn_world *world, const sn_room *room) {
    sn_model *model = &world->model;
    uint32_t bodies = slots_after(&model->bodies.slots, room->bodies);
    return SN_POOL_RESERVE(&model->memory, model->bodies, room->bodies) &&
           SN_POOL_RESERVE(&model->memory, model->shapes, room->shapes) &&
           SN_POOL_RESERVE(&model->memory, model->joints, room->joints) &&
           SN_POOL_RESERVE(&model->memory, model->gears, room->gears) &&
           SN_POOL_RESERVE(&model->memory, model->surfaces, room->surfaces) &&
           SN_POOL_RESERVE(&model->memory, model->exceptions, room->exceptions) &&
           sn_drives_reserve(model, room->drives) && sn_model_cover(model, bodies) &&
           sn_world_cover(world, bodies, slots_after(&model->shapes.slots, room->shapes));
}

sn_status sn_world_reserve(sn_world *world, const sn_room *room) {
    sn_call call;
    if (SN_CHANGING(&call, world) && sn_check_pointer(&call, "room", room) &&
        check_room(&call, &world->model, room))
        sn_check_memory(&call, reserve(world, room));
    return sn_end(&call);
}

sn_status sn_world_step(sn_world *world, float dt) {
    sn_call call;
    if (SN_CHANGING(&call, world) && sn_check_number(&call, "dt", dt, 0, SN_MAX_STEP))
        sn_check_memory(&call, sn_world_advance(world, dt));
    return sn_end(&call);
}

sn_status sn_world_status(const sn_world *world) {
    return world ? world->errors.status : SN_INVALID_ARGUMENT;
}

const char *sn_world_error(const sn_world *world) {
    return world ? world->errors.message : "sn_world_error: world is NULL";
}

sn_status sn_world_fail(sn_world *world, sn_status status, const char *message) {
    sn_call call;
    if (SN_CHANGING(&call, world) && status != SN_OK)
        sn_report(&call, status, message ? message : "");
    sn_end(&call);
    return status;
}

sn_status sn_world_stats(const sn_world *world, sn_stats *stats, size_t size) {
    sn_call call;
    if (SN_READING(&call, world)) {
        const sn_model *model = &world->model;
        sn_stats full = world->stats;
        full.memory = model->memory.bytes;
        full.bodies = model->bodies.slots.live;
        full.shapes = model->shapes.slots.live;
        full.joints = model->joints.slots.live;
        full.gears = model->gears.slots.live;
        full.simd = world->simd_in_use;
        sn_write_struct(&call, &stats_layout, &full, stats, size);
    }
    return sn_end(&call);
}

sn_status sn_world_events(const sn_world *world, sn_events *events, size_t size) {
    sn_call call;
    if (SN_READING(&call, world))
        sn_write_struct(&call, &events_layout, &world->events, events, size);
    return sn_end(&call);
}
