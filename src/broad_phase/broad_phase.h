/* Each shape has a padded box, and every two whose boxes meet are neighbours, or a pair if they
 * are near and may collide. Shapes of awake bodies are in one tree and all others in another;
 * planes are in a list. */
#pragma once

#include "base/atomic.h"
#include "base/key_set.h"
#include "broad_phase/bvh.h"
#include "broad_phase/shape_pairs.h"
#include "broad_phase/simd/table.h"

typedef SN_ARRAY(uint64_t) sn_keys;

/* Lets threads fill one list. `count` runs on past its capacity, to say how much is needed. */
static inline void sn_append_keys(const sn_keys *list, sn_atomic *count, const uint64_t *keys,
                                  uint32_t added) {
    if (!added) return;
    uint64_t first = sn_atomic_add(count, added);
    if (first + added <= list->capacity) memcpy(list->data + first, keys, added * sizeof *keys);
}

typedef struct {
    sn_model *model;
    sn_team *team; /* these three are set at the start of each step */
    const sn_broad_kernels *kernels;
    const sn_indices *lump_of; /* the solver's, by body slot */

    SN_ARRAY(sn_motion) motions; /* by body slot */
    sn_bits tracked;             /* sn_model.awake as last seen: the bodies of the moving tree */
    sn_indices awake;            /* `tracked` as a list */
    bool kinematic_awake;        /* the moving tree may hold kinematic shapes */
    bool any_swings;             /* see sn_motion.swings */
    bool awake_is_listed;        /* false once `tracked` changes */

    sn_bvh bvh; /* its items are shape slots */
    sn_indices planes;

    /* After a load these two are filled in by the next step, which unlike a load may fail late. */
    bool indexed;
    sn_key_set pair_keys;
    sn_bits active; /* at least the pairs that have an awake body or were edited */

    sn_shape_pairs shape_pairs;

    sn_keys neighbours;
    /* Shapes whose neighbours are to be forgotten and found again, besides those with new boxes:
     * those that were woken, loaded or removed. */
    sn_bits unsearched;

    /* Scratch for sifting the neighbours. */
    SN_ARRAY(uint8_t) has_neighbours;    /* by shape slot; all 0 between uses */
    sn_indices enclosed;                 /* the shapes that have any */
    SN_ARRAY(sn_swept_capsule) capsules; /* in the same order */
    sn_indices capsule_places;           /* by shape slot */
    sn_keys found; /* the new pairs: their places in `neighbours`, then their keys */
} sn_broad_phase;

/* Whether two bodies move as one in this step. Their solid shapes then stay mere neighbours, ready
 * to pair in the step that parts them. */
SN_INLINE bool sn_move_as_one(const sn_broad_phase *broad, uint32_t a, uint32_t b) {
    const sn_indices *lumps = broad->lump_of;
    return a < lumps->count && b < lumps->count && lumps->data[a] == lumps->data[b] &&
           lumps->data[a] != SN_NONE;
}

/* `broad` is all zero, and stays where it is. */
void sn_broad_phase_init(sn_broad_phase *broad, sn_model *model);
void sn_broad_phase_free(sn_broad_phase *broad);

/* Makes room for this many body slots and shape slots in all. */
bool sn_broad_phase_reserve(sn_broad_phase *broad, uint32_t bodies, uint32_t shapes);

/* Boxes (boxes.c) ------------------------------------------------------------------------------ */

sn_leaf sn_describe_shape(const void *context, uint32_t shape);

/* The tree that a shape slot belongs in, or SN_NONE. */
uint32_t sn_tree_of_shape(const void *context, uint32_t shape);

/* Fits a shape's box to its present place, and has its neighbours found again. */
void sn_place_shape(sn_broad_phase *broad, uint32_t shape);

/* The same for all of a body's shapes. */
void sn_place_body(sn_broad_phase *broad, const sn_broad_kernels *kernels, uint32_t body);

/* Has its neighbours found again. */
void sn_freshen_shape(sn_broad_phase *broad, uint32_t shape);
void sn_unplace_shape(sn_broad_phase *broad, uint32_t shape);

/* Has a body's neighbours found again, once its shapes have next been put in a tree. */
static inline void sn_mark_unsearched(sn_broad_phase *broad, uint32_t body) {
    SN_EACH_SHAPE (shape, broad->model, body) {
        sn_bits_add(&broad->unsearched, shape);
    }
}

/* One thread's batch of shapes whose boxes are to be checked. Threads may work on different bodies
 * at once. */
typedef struct {
    sn_broad_phase *broad;
    bool staged; /* a box has changed, so the moving tree must be refitted */
    uint32_t count;
    sn_cover_task tasks[SN_KERNEL_BATCH];
} sn_covering;

void sn_finish_covering(sn_covering *batch);

enum { SN_STEPS_BETWEEN_TRIMS = 8 };

/* Makes the boxes of an awake body's shapes hold all that `motion` sweeps, and notes in it whether
 * the body is round, by the time that the batch is finished. */
SN_INLINE void sn_cover_motion(sn_covering *batch, uint32_t body, sn_motion *motion) {
    const sn_model *model = batch->broad->model;
    bool trims = (model->steps + body / 64) % SN_STEPS_BETWEEN_TRIMS == 0;
    SN_EACH_SHAPE (shape, model, body) {
        if (model->shapes.data[shape].type == SN_PLANE) continue;
        batch->tasks[batch->count++] = (sn_cover_task){shape, trims, motion};
        if (batch->count == SN_KERNEL_BATCH) sn_finish_covering(batch);
    }
}

/* Prediction (prediction.c) -------------------------------------------------------------------- */

/* Catches up with the bodies that have woken or fallen asleep, and lists the awake ones. */
void sn_track_awake_bodies(sn_broad_phase *broad);

/* Finds every awake body's motion over dt, and covers it. */
void sn_predict_motion(sn_broad_phase *broad, float dt);

/* Finding pairs (pair_search.c) ---------------------------------------------------------------- */

/* Finds the neighbours of the shapes whose boxes have changed, and then the new pairs. False if
 * memory runs out. */
bool sn_find_pairs(sn_broad_phase *broad);

/* Whether the boxes of two shapes meet, or one's box and the other's plane. */
bool sn_shapes_are_near(const sn_broad_phase *broad, uint32_t a, uint32_t b);

/* Neighbours (neighbours.c) -------------------------------------------------------------------- */

/* Drops those with an unsearched shape, and some that no longer matter. */
void sn_forget_neighbours(sn_broad_phase *broad);

/* False if memory runs out. */
bool sn_pair_near_neighbours(sn_broad_phase *broad);

/* Whether a pair would not have been made, with `slack` to spare. */
bool sn_capsules_have_parted(const sn_broad_phase *broad, const sn_pair_data *pair, float slack);

/* Turns a pair that has no contact back into neighbours. False if memory runs out. */
bool sn_unpair(sn_broad_phase *broad, uint32_t pair);
