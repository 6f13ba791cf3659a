/* Which bodies move in a step, and how far. */
#include "world/broad_phase.h"
#include "world/pairs.h"

enum { BODIES_PER_CHUNK = 128, LOOKAHEAD = 16 };

static void track(sn_world *world, uint32_t body, bool moves_shapes) {
    sn_model *model = &world->model;
    if (sn_bits_has(&model->awake, body)) {
        SN_EACH_PAIR_END (end, model, body) {
            sn_activate_pair(world, end / 2);
        }
        sn_mark_unsearched(world, body);
    } else {
        sn_motion_reset(&world->step->motions.data[body], &model->bodies.data[body]);
        /* A plane may have stopped a rounding error beyond where it was last searched from. */
        if (model->bodies.data[body].type == SN_KINEMATIC) sn_mark_unsearched(world, body);
    }
    if (!moves_shapes) return;
    SN_EACH_SHAPE (shape, model, body) {
        uint32_t tree = sn_tree_of_shape(world, shape);
        if (tree != SN_NONE) sn_forest_put(&world->broad_phase->forest, tree, shape);
    }
}

void sn_track_awake_bodies(sn_world *world) {
    sn_step_data *step = world->step;
    const sn_bits *awake = &world->model.awake;
    uint32_t words = awake->count < step->tracked.count ? awake->count : step->tracked.count;
    uint32_t changes = 0;
    if (words && memcmp(awake->data, step->tracked.data, words * sizeof *awake->data) != 0)
        for (uint32_t i = 0; i < words; i++)
            for (uint64_t bits = awake->data[i] ^ step->tracked.data[i]; bits; bits &= bits - 1)
                changes++;

    /* When much of the world changes sides, planting anew is quicker than moving each shape. */
    bool replant = changes > 64 + world->model.shapes.slots.live / 4;
    for (uint32_t i = 0; changes && i < words; i++) {
        uint64_t changed = awake->data[i] ^ step->tracked.data[i];
        step->tracked.data[i] = awake->data[i];
        for (; changed; changed &= changed - 1)
            track(world, i * 64 + sn_lowest_bit(changed), !replant);
    }
    if (replant) sn_forest_replant(&world->broad_phase->forest, sn_tree_of_shape);

    if (step->awake_is_listed && !changes) return;
    step->awake_is_listed = true;
    step->awake.count = 0;
    SN_EACH_BIT (body, awake) {
        step->awake.data[step->awake.count++] = body;
    }
}

typedef struct {
    sn_world *world;
    float dt;
    float fall; /* how far gravity takes a body in the step, at most */
    sn_atomic staged;
} prediction;

/* A small acceleration only widens the margin: in the translation it would make a body that slides
 * on a floor seem to dive into the side of the next tile. */
static void add_acceleration(const prediction *p, const sn_body_data *body, sn_motion *motion) {
    motion->sag = p->fall * fabsf(body->gravity_scale);
    if (v3_is_zero(body->force) && motion->sag <= SN_CONTACT_MARGIN) return;
    sn_vec3 gravity = v3_scale(p->world->model.settings.gravity, body->gravity_scale);
    sn_vec3 gain = v3_scale(v3_add_scaled(gravity, body->force, 1 / body->mass), p->dt);
    sn_vec3 limit = v3(SN_MAX_SPEED, SN_MAX_SPEED, SN_MAX_SPEED);
    sn_vec3 drift = v3_scale(v3_min(v3_max(gain, v3_neg(limit)), limit), p->dt);
    float distance = v3_length(drift);
    motion->sag = sn_min(distance, SN_CONTACT_MARGIN);
    if (distance > SN_CONTACT_MARGIN)
        motion->translation = v3_add_scaled(motion->translation, drift, 1 - motion->sag / distance);
}

/* A body is fetched first, and its shape when it is known which that is. */
SN_INLINE void fetch_ahead(const sn_world *world, uint32_t sooner, uint32_t later) {
    const sn_model *model = &world->model;
    sn_fetch(&model->bodies.data[later], offsetof(sn_body_data, first_joint));
    sn_fetch(&world->step->motions.data[later], SN_ALIGNMENT);
    uint32_t shape = model->bodies.data[sooner].first_shape;
    if (shape != SN_NONE) sn_fetch(&model->shapes.data[shape], offsetof(sn_shape_data, geometry));
}

static void predict(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    prediction *p = context;
    const sn_step_data *step = p->world->step;
    const float longest = SN_FASTEST_SWEEP * p->dt;
    sn_covering batch = {.world = p->world};
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t *awake = step->awake.data + i;
        if (i + 2 * LOOKAHEAD < end) fetch_ahead(p->world, awake[LOOKAHEAD], awake[2 * LOOKAHEAD]);
        uint32_t slot = *awake;
        const sn_body_data *body = &p->world->model.bodies.data[slot];
        sn_motion *motion = &step->motions.data[slot];
        sn_motion_reset(motion, body);
        motion->awake = true;
        motion->translation = v3_scale(body->velocity, p->dt);
        motion->rotation = v3_scale(body->spin, p->dt);
        motion->sweep = v3_length(motion->rotation) * motion->reach;
        if (motion->dynamic) add_acceleration(p, body, motion);
        motion->unswept =
            motion->dynamic && v3_dot(motion->translation, motion->translation) > longest * longest;
        sn_cover_motion(&batch, slot, motion);
    }
    sn_finish_covering(&batch);
    if (batch.staged) sn_atomic_store(&p->staged, 1);
}

void sn_predict_motion(sn_world *world, float dt) {
    prediction p = {world, dt, v3_length(world->model.settings.gravity) * dt * dt, 0};
    sn_team_for(world->team, world->step->awake.count, BODIES_PER_CHUNK, predict, &p);
    if (sn_atomic_load(&p.staged))
        sn_forest_refit(&world->broad_phase->forest, SN_MOVING, world->team);
}
