/* Each shape has a padded box, and every two whose boxes meet and that may collide are a pair.
 * Shapes of awake bodies are in one tree and all others in another; planes are in a list. */
#pragma once

#include "base/key_set.h"
#include "collide/forest.h"
#include "world/step_data.h"

struct sn_broad_phase {
    sn_forest forest; /* its items are shape slots */
    sn_indices planes;

    /* After a load these two are filled in by the next step, which unlike a load may fail late. */
    bool indexed;
    sn_key_set pair_keys;
    sn_bits active; /* at least the pairs that have an awake body or were edited */

    SN_ARRAY(uint64_t) found; /* keys of new pairs */
};

/* Boxes (boxes.c) ------------------------------------------------------------------------------ */

sn_leaf sn_describe_shape(const void *world, uint32_t shape);

/* The tree that a shape slot belongs in, or SN_NONE. */
uint32_t sn_tree_of_shape(const void *world, uint32_t shape);

/* Fits a shape's box to its present place, and has its pairs looked for again. */
void sn_place_shape(sn_world *world, uint32_t shape);

/* Has its pairs looked for again. */
void sn_freshen_shape(sn_world *world, uint32_t shape);
void sn_unplace_shape(sn_world *world, uint32_t shape);

/* Makes the boxes of an awake body's shapes hold all that `motion` sweeps, and notes in it whether
 * the body is round. Threads may do this for different bodies at once. True if the moving tree must
 * be refitted. */
bool sn_cover_motion(sn_world *world, uint32_t body, sn_motion *motion);

/* Prediction (prediction.c) -------------------------------------------------------------------- */

/* Catches up with the bodies that have woken or fallen asleep, and lists the awake ones. */
void sn_track_awake_bodies(sn_world *world);

/* Finds every awake body's motion over dt, and covers it. */
void sn_predict_motion(sn_world *world, float dt);

/* Finding pairs (pair_search.c) ---------------------------------------------------------------- */

/* Adds the pairs of the shapes whose boxes have changed. False if memory runs out. */
bool sn_find_pairs(sn_world *world);

/* Whether the boxes of two shapes meet, or one's box and the other's plane. */
bool sn_shapes_are_near(const sn_world *world, uint32_t a, uint32_t b);
