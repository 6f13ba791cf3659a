/* Which bodies move in a step, and how far. */
#include "broad_phase/broad_phase.h"
#include "broad_phase/pairs.h"

enum { BODIES_PER_CHUNK = 128 };

static void track(sn_broad_phase *broad, uint32_t body, bool moves_shapes) {
    sn_model *model = broad->model;
    if (sn_bits_has(&model->awake, body)) {
        SN_EACH_PAIR_END (end, model, body) {
            sn_activate_pair(broad, end / 2);
        }
        sn_mark_unsearched(broad, body);
    } else {
        sn_motion_reset(&broad->motions.data[body], &model->bodies.data[body]);
        /* A plane may have stopped a rounding error beyond where it was last searched from. */
        if (model->bodies.data[body].type == SN_KINEMATIC) sn_mark_unsearched(broad, body);
    }
    if (!moves_shapes) return;
    SN_EACH_SHAPE (shape, model, body) {
        uint32_t tree = sn_tree_of_shape(broad, shape);
        if (tree != SN_NONE) sn_bvh_put(&broad->bvh, tree, shape);
    }
}

/* The first word at or after `from` in which the tracked bodies are not the awake ones. */
static uint32_t next_changed_word(const sn_broad_phase *broad, uint32_t from) {
    const sn_bits *awake = &broad->model->awake, *tracked = &broad->tracked;
    uint32_t words = awake->count < tracked->count ? awake->count : tracked->count;
    for (uint32_t run = from / 64; run * 64 < words; run++) {
        uint64_t used = sn_bits_summary(awake)[run] | sn_bits_summary(tracked)[run];
        if (run == from / 64) used &= ~(uint64_t)0 << from % 64;
        for (; used; used &= used - 1) {
            uint32_t index = run * 64 + sn_lowest_bit(used);
            if (awake->data[index] != tracked->data[index]) return index;
        }
    }
    return SN_NONE;
}

void sn_track_awake_bodies(sn_broad_phase *broad) {
    const sn_bits *awake = &broad->model->awake;
    uint32_t first = next_changed_word(broad, 0), changes = 0;
    for (uint32_t i = first; i != SN_NONE; i = next_changed_word(broad, i + 1))
        for (uint64_t bits = awake->data[i] ^ broad->tracked.data[i]; bits; bits &= bits - 1)
            changes++;

    /* When much of the world changes sides, planting anew is quicker than moving each shape. */
    bool replant = changes > 64 + broad->model->shapes.slots.live / 4;
    for (uint32_t i = first; i != SN_NONE; i = next_changed_word(broad, i + 1)) {
        uint64_t changed = awake->data[i] ^ broad->tracked.data[i];
        sn_bits_set_word(&broad->tracked, i, awake->data[i]);
        for (; changed; changed &= changed - 1)
            track(broad, i * 64 + sn_lowest_bit(changed), !replant);
    }
    if (replant) sn_bvh_replant(&broad->bvh, sn_tree_of_shape);

    if (broad->awake_is_listed && !changes) return;
    broad->awake_is_listed = true;
    broad->awake.count = 0;
    SN_EACH_BIT (body, awake) {
        broad->awake.data[broad->awake.count++] = body;
    }
}

typedef struct {
    sn_broad_phase *broad;
    float dt;
    sn_atomic staged, swings;
} prediction;

SN_INLINE void fetch_body(const sn_broad_phase *broad, uint32_t body) {
    sn_prefetch_all(&broad->model->bodies.data[body], offsetof(sn_body_data, first_joint));
    SN_PREFETCH(&broad->motions.data[body].sag);
}

static void predict(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    prediction *p = context;
    const sn_broad_phase *broad = p->broad;
    sn_covering batch = {.broad = p->broad};
    bool swings = false;
    for (uint32_t i = begin; i < end;) {
        uint32_t count = end - i < SN_KERNEL_BATCH ? end - i : SN_KERNEL_BATCH;
        broad->kernels->predict(p->broad->model, broad->motions.data, broad->awake.data + i, count,
                                p->dt);
        for (; count--; i++) {
            const uint32_t *body = &broad->awake.data[i];
            if (i + SN_KERNEL_BATCH < end) fetch_body(p->broad, body[SN_KERNEL_BATCH]);
            swings |= broad->motions.data[*body].swings;
            sn_cover_motion(&batch, *body, &broad->motions.data[*body]);
        }
    }
    sn_finish_covering(&batch);
    if (batch.staged) sn_atomic_store(&p->staged, 1);
    if (swings) sn_atomic_store(&p->swings, 1);
}

void sn_predict_motion(sn_broad_phase *broad, float dt) {
    broad->enclosed.count = 0; /* their capsules were for the old motions */
    prediction p = {broad, dt, 0, 0};
    sn_team_for(broad->team, broad->awake.count, BODIES_PER_CHUNK, predict, &p);
    broad->any_swings = sn_atomic_load(&p.swings) != 0;
    if (sn_atomic_load(&p.staged)) sn_bvh_refit(&broad->bvh, SN_MOVING, broad->team);
}
