/* Islands: the dynamic bodies that joints, gears and contacts link. They are found by flooding when
 * they are needed, and they sleep and wake as one. */
#include "model/bodies.h"
#include "model/wake.h"
#include "solver/readout.h"
#include "world/pair_tests.h"
#include "world/stages.h"

/* In m/s or rad/s: a servo or spring that moves its joint faster than this has not arrived. */
#define CREEP_RATE 1e-3f

static void visit_linked(const sn_model *model, uint32_t body, sn_body_visitor *visit,
                         void *context) {
    sn_joined_bodies(model, body, visit, context);
    SN_EACH_PAIR_END (end, model, body) {
        const sn_pair_data *pair = &model->pairs.data[end / 2];
        if (sn_pair_is_link(pair)) visit(context, pair->bodies[1 - end % 2]);
    }
}

static void wake_and_queue(void *context, uint32_t body) {
    sn_model *model = context;
    if (!sn_body_is_dynamic(&model->bodies.data[body])) return;
    model->bodies.data[body].rest_time = 0;
    if (sn_bits_has(&model->awake, body)) return;
    sn_set_awake(model, body, true);
    model->queue.data[model->queue.count++] = body;
}

void sn_world_wake(sn_world *world, uint32_t body) {
    sn_model *model = &world->model;
    model->queue.count = 0;
    wake_and_queue(model, body);
    if (!model->queue.count) visit_linked(model, body, wake_and_queue, model);
    while (model->queue.count)
        visit_linked(model, model->queue.data[--model->queue.count], wake_and_queue, model);
}

/* A kinematic body that is told to stay where it is counts as awake, but disturbs nothing. */
static bool is_moving(const sn_motion *motion) {
    return motion->awake &&
           (motion->dynamic || !v3_is_zero(motion->translation) || !v3_is_zero(motion->rotation));
}

bool sn_wake_touched_islands(sn_world *world) {
    const sn_step_data *step = world->step;
    bool woke = false;
    for (uint32_t i = 0; i < step->watched.count; i++) {
        const sn_pair_test *test = &step->tests.data[step->watched.data[i]];
        const sn_pair_data *pair = &world->model.pairs.data[test->pair];
        if (test->verdict < SN_UNSETTLED || !sn_pair_is_link(pair)) continue;
        for (int side = 0; side < 2; side++) {
            uint32_t body = pair->bodies[side];
            if (!sn_is_asleep(&step->motions.data[body]) || sn_bits_has(&world->model.awake, body))
                continue;
            /* A shape put beside a sleeper leaves it be, so a pile can be built asleep. One put
             * into it does not. */
            if (is_moving(&step->motions.data[pair->bodies[1 - side]]) ||
                sn_pair_separation(&world->model, pair) < -0.5f * sn_pair_margin(step, pair)) {
                sn_world_wake(world, body);
                woke = true;
            }
        }
    }
    return woke;
}

/* Drives at work ------------------------------------------------------------------------------- */

static float fastest_axis(sn_vec3 rates, uint32_t axes) {
    float fastest = 0;
    for (int axis = 0; axis < 3; axis++)
        if (axes >> axis & 1) fastest = sn_max(fastest, fabsf(v3_at(rates, axis)));
    return fastest;
}

static bool is_commanded(const sn_drive *drive) {
    return drive->motor_cap > 0 && fastest_axis(drive->velocity, drive->motor_axes) > 0;
}

static bool is_servo(const sn_drive *drive) {
    return drive->motor_cap > 0 && drive->servo_gain > 0;
}

/* Whether a drive is moving its joint, however far below the sleep speed. A motor that is told to
 * run counts unless it has stalled: at its cap, and against a limit or at a dead stop. */
static bool is_at_work(const sn_drive *drive, uint32_t which, const sn_joint_state *state) {
    sn_vec3 rates = which == SN_LINEAR    ? state->velocity
                    : which == SN_ANGULAR ? state->angle_rates
                                          : v3(state->distance_rate, 0, 0);
    float rate = fastest_axis(rates, drive->motor_axes);
    if (is_commanded(drive))
        return !(state->motors_capped >> which & 1) || rate > (state->limits ? CREEP_RATE : 1e-5f);
    /* A gentle servo is still far from its target at the usual rate. */
    if (is_servo(drive) &&
        rate > sn_min(CREEP_RATE * sn_min(drive->servo_gain, 1), 0.5f * drive->servo_speed))
        return true;
    return drive->spring_cap > 0 && fastest_axis(rates, drive->spring_axes) > CREEP_RATE;
}

static bool has_drive_at_work(const sn_model *model, const sn_joint_data *joint) {
    if (joint->flags & SN_JOINT_OFF) return false;
    sn_joint_state state;
    bool is_read = false;
    for (uint32_t which = 0; which < 3; which++) {
        if (joint->drives[which] == SN_NONE) continue;
        const sn_drive *drive = &model->drives.data[joint->drives[which]].def;
        if (!is_commanded(drive) && !is_servo(drive) && !(drive->spring_cap > 0)) continue;
        if (!is_read) sn_joint_read(model, joint, &state);
        is_read = true;
        if (is_at_work(drive, which, &state)) return true;
    }
    return false;
}

static bool is_driven(const sn_model *model, uint32_t body) {
    SN_EACH_END (end, model, body) {
        if (has_drive_at_work(model, &model->joints.data[end / 2])) return true;
    }
    return false;
}

/* Falling asleep ------------------------------------------------------------------------------- */

typedef struct {
    sn_world *world;
    bool forced;
    bool held; /* something keeps the island awake */
} island;

static void add_member(void *context, uint32_t slot) {
    island *found = context;
    sn_model *model = &found->world->model;
    sn_step_data *step = found->world->step;
    if (sn_bits_has(&step->seen, slot)) return;
    const sn_body_data *body = &model->bodies.data[slot];
    if (!sn_body_is_dynamic(body)) {
        found->held |= !v3_is_zero(body->velocity) || !v3_is_zero(body->spin);
        return;
    }
    if (!found->forced && sn_bits_has(&model->awake, slot) && !sn_bits_has(&step->rested, slot)) {
        found->held = true;
        return;
    }
    sn_bits_add(&step->seen, slot);
    model->queue.data[model->queue.count++] = slot;
}

/* Unless forced, the flood stops at the first thing that holds the island awake. What it has seen
 * by then no longer counts as rested, which stops later floods of the same island sooner. */
static void try_island(sn_world *world, uint32_t seed, bool forced) {
    sn_model *model = &world->model;
    sn_indices *members = &model->queue;
    island found = {world, forced, false};
    members->count = 0;
    add_member(&found, seed);
    for (uint32_t i = 0; i < members->count && (forced || !found.held); i++)
        visit_linked(model, members->data[i], add_member, &found);
    for (uint32_t i = 0; i < members->count && !forced && !found.held; i++)
        found.held = is_driven(model, members->data[i]);

    for (uint32_t i = 0; i < members->count; i++) {
        sn_bits_remove(&world->step->seen, members->data[i]);
        sn_bits_remove(&world->step->rested, members->data[i]);
        if (found.held && !forced) continue;
        sn_body_stop(model, members->data[i]);
        sn_set_awake(model, members->data[i], false);
    }
}

void sn_world_put_to_sleep(sn_world *world, uint32_t body) { try_island(world, body, true); }

void sn_sleep_rested_islands(sn_world *world) {
    sn_step_data *step = world->step;
    const sn_model *model = &world->model;
    const uint32_t *awake = step->awake.data;
    const uint8_t *readiness = step->readiness.data;
    bool retrying = sn_is_time_to_retry_sleep(model);
    sn_bits_clear(&step->rested);
    /* Breaking a joint restarts its bodies' time at rest. */
    for (uint32_t i = 0; i < step->awake.count; i++)
        if (readiness[i] && model->bodies.data[awake[i]].rest_time > 0)
            sn_bits_add(&step->rested, awake[i]);
    for (uint32_t i = 0; i < step->awake.count; i++)
        if ((retrying || readiness[i] == SN_NEWLY_RESTED) && sn_bits_has(&step->rested, awake[i]))
            try_island(world, awake[i], false);

    world->events.bodies_slept = step->bodies_slept.data;
    for (uint32_t i = 0; i < step->awake.count; i++)
        if (!sn_bits_has(&model->awake, awake[i]))
            step->bodies_slept.data[world->events.bodies_slept_count++] =
                step->bodies_moved.data[i];
}
