/* Which bodies move in a step, and how far. */
#include "world/broad_phase.h"
#include "world/pairs.h"

enum { BODIES_PER_CHUNK = 128 };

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
    sn_atomic staged;
} prediction;

SN_INLINE void fetch_body(const sn_world *world, uint32_t body) {
    sn_prefetch_all(&world->model.bodies.data[body], offsetof(sn_body_data, first_joint));
    SN_PREFETCH(&world->step->motions.data[body].sag);
}

static void predict(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    prediction *p = context;
    const sn_step_data *step = p->world->step;
    sn_covering batch = {.world = p->world};
    for (uint32_t i = begin; i < end;) {
        uint32_t count = end - i < SN_KERNEL_BATCH ? end - i : SN_KERNEL_BATCH;
        step->kernels->predict(&p->world->model, step->motions.data, step->awake.data + i, count,
                               p->dt);
        for (; count--; i++) {
            const uint32_t *body = &step->awake.data[i];
            if (i + SN_KERNEL_BATCH < end) fetch_body(p->world, body[SN_KERNEL_BATCH]);
            sn_cover_motion(&batch, *body, &step->motions.data[*body]);
        }
    }
    sn_finish_covering(&batch);
    if (batch.staged) sn_atomic_store(&p->staged, 1);
}

void sn_predict_motion(sn_world *world, float dt) {
    prediction p = {world, dt, 0};
    sn_team_for(world->team, world->step->awake.count, BODIES_PER_CHUNK, predict, &p);
    if (sn_atomic_load(&p.staged))
        sn_forest_refit(&world->broad_phase->forest, SN_MOVING, world->team);
}
