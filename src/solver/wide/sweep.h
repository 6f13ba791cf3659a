/* What the wide kernels work on. */
#pragma once

#include "base/team.h"
#include "solver/plan.h"
#include "solver/tally.h"
#include "solver/tick.h"
#include "solver/wide/colouring.h"

/* A body as constraints see it, in rows of four floats that transpose into lanes. */
typedef struct {
    sn_vec3 linear;
    float unused_a;
    sn_vec3 angular;
    float unused_b;
} sn_entry_velocity;

typedef struct {
    sn_vec3 moved;
    float inverse_mass;
    sn_quat orientation;
    sn_vec3 inverse_inertia, inverse_products; /* in world axes */
    float unused[2];
} sn_entry_place;

typedef struct {
    sn_vec3 turned; /* the sum of h * spin since the step began */
    float unused;
} sn_entry_turn;

/* One cache line. Kernels lay their own structs over arrays of these. */
typedef struct {
    uint64_t words[8];
} sn_line;

typedef SN_ARRAY(sn_line) sn_lines;

static inline size_t sn_lines_for(size_t bytes) {
    return (bytes + sizeof(sn_line) - 1) / sizeof(sn_line);
}

typedef struct sn_wide_kernels sn_wide_kernels;

/* Entries are the plan's wide bodies, padding to a whole bundle, one fixed body, then the bodies
 * of direct blocks that wide contacts touch. */
typedef struct {
    const sn_wide_kernels *kernels;
    sn_model *model;
    const sn_plan *plan;
    const sn_tick *tick;
    const uint32_t *block_of; /* by body slot: the direct block that moves it instead, or SN_NONE */
    sn_tally *tallies;
    uint32_t workers;
    bool replanned;
    uint32_t first; /* the bundle that item 0 of the running loop stands for */

    uint32_t body_bundles, fixed_entry;
    SN_ARRAY(sn_entry_velocity) velocities;
    SN_ARRAY(sn_entry_place) places;
    SN_ARRAY(sn_entry_turn) turns;
    SN_ARRAY(sn_point) centers;

    sn_colouring joints, contacts;
    sn_indices joint_lines; /* where each joint bundle starts */
    sn_lines body_memory, joint_memory, contact_memory, gear_memory;
} sn_sweep;

/* Loops over bundles, with the sweep as their context. */
typedef struct {
    sn_loop *load, *warm_start, *solve, *relax, *store;
} sn_constraint_loops;

struct sn_wide_kernels {
    uint32_t lanes;
    size_t body_bytes, contact_bytes;
    size_t (*joint_bytes)(const sn_joint_layout *layout);
    sn_loop *load_bodies, *push_bodies, *move_bodies, *store_bodies;
    sn_constraint_loops joints, contacts;
};

const sn_wide_kernels *sn_wide_portable(void);
const sn_wide_kernels *sn_wide_baseline(void);
const sn_wide_kernels *sn_wide_avx2(void);
const sn_wide_kernels *sn_wide_avx512(void);

/* Gears are solved one at a time, in double: their loops go over sn_plan.wide_gears. */
const sn_constraint_loops *sn_wide_gear_loops(void);
size_t sn_wide_gear_bytes(void);

static inline uint32_t sn_sweep_entry(const sn_sweep *sweep, uint32_t body) {
    if (!sn_bits_has(&sweep->model->awake, body)) return sweep->fixed_entry | SN_SHARED_ENTRY;
    uint32_t entry = sweep->plan->entry_of.data[body];
    return entry < sweep->plan->dynamic_entries ? entry : entry | SN_SHARED_ENTRY;
}

/* Lays out the bodies and joints for a new plan. */
bool sn_sweep_plan(sn_sweep *sweep, sn_memory *memory);

/* A bundle does the work of its dearest lane, so contacts go with those that have as many points,
 * and that likewise bore a load in the last step or did not. */
SN_INLINE uint32_t sn_contact_grade(const sn_contact_data *contact) {
    return (contact->impulse > 0 ? SN_MANIFOLD_POINTS : 0) +
           (contact->manifold.count - 1) % SN_MANIFOLD_POINTS;
}

/* Lays out contacts.input, and makes room for `border_count` entries after the fixed one. */
bool sn_sweep_prepare(sn_sweep *sweep, sn_memory *memory, uint32_t border_count);
void sn_sweep_free(sn_sweep *sweep, sn_memory *memory);

typedef enum { SN_WARM_START, SN_SOLVE, SN_RELAX } sn_pass;

void sn_sweep_load(sn_sweep *sweep, sn_team *team);
void sn_sweep_push(sn_sweep *sweep, sn_team *team);
void sn_sweep_pass(sn_sweep *sweep, sn_team *team, sn_pass pass);
void sn_sweep_move(sn_sweep *sweep, sn_team *team);
void sn_sweep_store(sn_sweep *sweep, sn_team *team);
