/* The pass over the bodies after the solver has moved them. */
#include "narrow_phase/continuous.h"
#include "narrow_phase/cores.h"
#include "world/stages.h"

enum { BODIES_PER_CHUNK = 256, LOOKAHEAD = 24 };

/* A body must not be on course to pass the sleep speed within this many times the sleep time. */
#define SLEEP_HORIZON 4.0f

/* In sleep speeds. A body that is faster and goes nowhere makes a whole turn or swing in each step.
 */
#define MOST_IDLE_SPEED 25.0f

typedef struct {
    sn_world *world;
    float dt;
    sn_atomic lump_struck, off_course, staged, rested, newly_rested;
} finalising;

/* A body without shapes still has its mass somewhere. */
static float radius_of(const sn_body_data *body) {
    float largest = sn_max(body->inertia.x, sn_max(body->inertia.y, body->inertia.z));
    return body->reach > 0 ? body->reach : sqrtf(largest / body->mass);
}

static float sleep_speed_of(const sn_settings *settings, const sn_body_data *body) {
    return body->sleep_speed > 0 ? body->sleep_speed : settings->sleep_speed;
}

/* A pendulum near the top of a slow swing is slow for long enough, but its velocity keeps changing.
 * So the change over the second half of the wait is projected ahead; if that leads past the sleep
 * speed, the second half starts again. */
static uint8_t wait_at_rest(const sn_settings *settings, sn_body_data *body, sn_vec3 motion,
                            float dt) {
    /* The part of a step keeps rounding in the sum from costing a whole one. */
    float before = body->rest_time, half = 0.5f * settings->sleep_time;
    float whole = sn_max(settings->sleep_time - 0.01f * dt, 1e-30f);
    if (before >= whole) return SN_RESTED;
    body->rest_time += dt;
    if (before <= half) body->rest_motion = motion;
    if (body->rest_time < whole) return SN_RESTLESS;
    sn_vec3 ahead = v3_add_scaled(motion, v3_sub(motion, body->rest_motion), 2 * SLEEP_HORIZON);
    if (v3_length(ahead) <= 2 * sleep_speed_of(settings, body)) return SN_NEWLY_RESTED;
    body->rest_time = half;
    return SN_RESTLESS;
}

/* A body is at rest if it goes nowhere, which its velocity does not tell. Pushing out of an overlap
 * moves a body and leaves it no velocity. And the wide sweeps can leave a light body under a heavy
 * load the same velocity after every substep, which the next one takes back before anything moves.
 * Sets `motion` to the lesser of the two. */
SN_INLINE bool is_at_rest(const sn_body_data *body, const sn_motion *start, float limit, float dt,
                          sn_vec3 *motion) {
    sn_vec3 moved = point_sub(body->center, start->center);
    float fastest = MOST_IDLE_SPEED * limit;
    if (v3_dot(body->velocity, body->velocity) >= fastest * fastest) return false;
    float radius = radius_of(body),
          speed = v3_length(body->velocity) + v3_length(body->spin) * radius;
    sn_vec3 turned = sn_turn_between(start->orientation, body->orientation);
    float way = v3_length(moved) + v3_length(turned) * radius;
    float rounding = speed < limit ? 1e-6f * radius : 0;
    *motion = speed * dt <= way + rounding ? v3_add_scaled(body->velocity, body->spin, radius)
                                           : v3_scale(v3_add_scaled(moved, turned, radius), 1 / dt);
    return speed < fastest && way < limit * dt + rounding;
}

SN_INLINE uint8_t time_rest(const sn_settings *settings, sn_body_data *body, const sn_motion *start,
                            float dt) {
    sn_vec3 motion;
    if (settings->sleep && sn_body_is_dynamic(body) && !(body->flags & SN_BODY_NEVER_SLEEPS) &&
        is_at_rest(body, start, sleep_speed_of(settings, body), dt, &motion))
        return wait_at_rest(settings, body, motion, dt);
    if (body->rest_time != 0) body->rest_time = 0;
    return SN_RESTLESS;
}

/* Whether a body ended within its margin of where it was expected. Its boxes then still hold it,
 * and it can have met nothing that the narrow phase did not see. */
SN_INLINE bool went_as_expected(const sn_body_data *body, const sn_motion *motion) {
    sn_vec3 astray = v3_sub(point_sub(body->center, motion->center), motion->translation);
    float squared = v3_dot(astray, astray), margin = sn_margin_for(motion->reach) + motion->sag;
    if (!motion->round) {
        sn_vec3 askew =
            v3_sub(sn_turn_between(motion->orientation, body->orientation), motion->rotation);
        squared = 2 * (squared + v3_dot(askew, askew) * (motion->reach * motion->reach));
    }
    /* A little is kept back for the rounding of these sums. */
    return !motion->unswept && squared <= 0.99f * margin * margin;
}

/* Brings a body back if it has gone into what is fixed. True if it is not where it was expected. */
SN_INLINE bool check_course(const sn_broad_phase *broad, uint32_t slot, const sn_motion *motion) {
    if (went_as_expected(&broad->model->bodies.data[slot], motion))
        return motion->fixed_gap < INFINITY &&
               sn_keep_cores_outside(broad, slot, motion, motion->fixed_gap);
    if (motion->dynamic) {
        sn_stop_at_first_impact(broad, slot, motion);
        (void)sn_keep_cores_outside(broad, slot, motion, sn_min(motion->fixed_gap, 0));
    }
    return true;
}

static void find_struck_members(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    finalising *r = context;
    const sn_broad_phase *broad = &r->world->broad;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t slot = broad->awake.data[i];
        sn_motion *motion = &broad->motions.data[slot];
        if (!sn_move_as_one(broad, slot, slot) ||
            went_as_expected(&broad->model->bodies.data[slot], motion) ||
            sn_first_impact(broad, slot, motion) == 1)
            continue;
        motion->off_course = true;
        sn_atomic_store(&r->lump_struck, 1);
    }
}

/* To bring back only the members that have gone into what is fixed would tear a lump apart. */
static void stop_lumps(finalising *r) {
    sn_world *world = r->world;
    const sn_broad_phase *broad = &world->broad;
    if (!broad->lump_of->count) return;
    sn_team_for(world->team, broad->awake.count, BODIES_PER_CHUNK, find_struck_members, r);
    for (uint32_t i = 0; sn_atomic_load(&r->lump_struck) && i < broad->awake.count; i++)
        if (broad->motions.data[broad->awake.data[i]].off_course)
            sn_stop_lump_at_first_impact(broad, broad->awake.data[i], &world->members);
}

/* One thread's bodies that went astray, and whose boxes must follow them. */
typedef struct {
    sn_covering batch;
    uint32_t count;
    sn_motion motions[SN_KERNEL_BATCH];
} off_course;

static void follow_off_course(off_course *s, uint32_t slot, float dt) {
    sn_broad_phase *broad = s->batch.broad;
    if (s->count == SN_KERNEL_BATCH) {
        sn_finish_covering(&s->batch);
        s->count = 0;
    }
    const sn_body_data *body = &broad->model->bodies.data[slot];
    sn_motion *next = &s->motions[s->count++];
    sn_motion_reset(next, body);
    if (v3_length(body->velocity) < SN_FASTEST_SWEEP)
        next->translation = v3_scale(body->velocity, dt);
    sn_cover_motion(&s->batch, slot, next);
}

/* This edits the tree that continuous collision searches, so it is a pass of its own. */
static void cover_off_course(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    finalising *r = context;
    sn_broad_phase *broad = &r->world->broad;
    off_course s = {.batch.broad = broad};
    for (uint32_t i = begin; i < end; i++)
        if (broad->motions.data[broad->awake.data[i]].off_course)
            follow_off_course(&s, broad->awake.data[i], r->dt);
    sn_finish_covering(&s.batch);
    if (s.batch.staged) sn_atomic_store(&r->staged, 1);
}

static void finalise_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    finalising *r = context;
    sn_world *world = r->world;
    const sn_model *model = &world->model;
    bool any_off_course = false;
    uint32_t readiness = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (i + LOOKAHEAD < end) {
            uint32_t coming = world->broad.awake.data[i + LOOKAHEAD];
            sn_fetch(&model->bodies.data[coming], offsetof(sn_body_data, force));
            SN_PREFETCH(&model->bodies.data[coming].sleep_speed);
            SN_PREFETCH(&model->bodies.data[coming].rest_time);
            sn_fetch(&world->broad.motions.data[coming], SN_ALIGNMENT);
        }
        uint32_t slot = world->broad.awake.data[i];
        sn_body_data *body = &model->bodies.data[slot];
        sn_motion *motion = &world->broad.motions.data[slot];
        if (check_course(&world->broad, slot, motion)) any_off_course = motion->off_course = true;
        world->sleep.readiness.data[i] = time_rest(&model->settings, body, motion, r->dt);
        readiness |= world->sleep.readiness.data[i];
        world->lists.bodies_moved.data[i].id = sn_slot_handle(&model->bodies.slots, slot);
    }
    if (any_off_course) sn_atomic_store(&r->off_course, 1);
    if (readiness & SN_RESTED) sn_atomic_store(&r->rested, 1);
    if (readiness & SN_NEWLY_RESTED) sn_atomic_store(&r->newly_rested, 1);
}

bool sn_finalise_bodies(sn_world *world, float dt) {
    finalising r = {.world = world, .dt = dt};
    stop_lumps(&r);
    sn_team_for(world->team, world->broad.awake.count, BODIES_PER_CHUNK, finalise_bodies, &r);
    if (sn_atomic_load(&r.off_course))
        sn_team_for(world->team, world->broad.awake.count, BODIES_PER_CHUNK, cover_off_course, &r);
    if (sn_atomic_load(&r.staged)) sn_bvh_refit(&world->broad.bvh, SN_MOVING, world->team);
    world->events.bodies_moved = world->lists.bodies_moved.data;
    world->events.bodies_moved_count = world->broad.awake.count;
    return sn_atomic_load(&r.newly_rested) ||
           (sn_atomic_load(&r.rested) && sn_is_time_to_retry_sleep(&world->model));
}
