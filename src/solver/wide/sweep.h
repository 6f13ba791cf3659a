/* What the wide kernels work on: one tile's bodies and constraints, in lanes. */
#pragma once

#include "solver/plan/survey.h"
#include "solver/plan/tally.h"
#include "solver/wide/colouring.h"

/* An entry is a body as constraints see it, in rows of eight floats that transpose into lanes. */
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
    float locks, inverse_moment;               /* see body_locks */
} sn_entry_place;

/* The sums of h * velocity since the step began. */
typedef struct {
    sn_vec3 moved;
    float staleness; /* of rows that were made at its start: see rows/levers.h */
    sn_vec3 turned;
    float unused;
} sn_entry_travel;

/* How its levers have turned in that time. */
typedef struct {
    sn_quat swing;
    sn_vec3 unswung;
    float girth;
} sn_entry_swing;

/* Stands for every body that is not awake. */
#define SN_FIXED_ENTRY 0u

/* One cache line. Kernels lay their own structs over arrays of these. */
typedef struct {
    uint64_t words[8];
} sn_line;

typedef SN_ARRAY(sn_line) sn_lines;

static inline size_t sn_lines_for(size_t bytes) {
    return (bytes + sizeof(sn_line) - 1) / sizeof(sn_line);
}

typedef struct {
    const sn_constraint *constraints; /* their ends are entries */
    const sn_bundle *bundles;
    sn_line *lines;
} sn_bundled;

typedef enum { SN_BODIES, SN_JOINTS, SN_CONTACTS, SN_GEARS, SN_BORDERS } sn_list;

typedef struct sn_wide_kernels sn_wide_kernels;

/* The entries are the fixed one, the tile's bodies in whole bundles, then the borders: the bodies
 * of direct blocks that wide contacts touch. */
typedef struct {
    const sn_wide_kernels *kernels;
    sn_model *model;
    const sn_plan *plan;
    const sn_survey *survey;
    const sn_tick *tick;
    sn_tally *tallies;
    uint32_t worker;
    bool kept;   /* the joints' lanes are as the last step left them */
    bool easing; /* some of its bodies may be: see plan/easing.h */

    uint32_t counts[SN_BORDERS]; /* of bundles, by sn_list; a gear is a bundle */
    const uint32_t *slots;       /* by entry */
    /* Kinematic bodies come before the dynamic ones, or after them as copies. Only the entries from
     * `first_stored` to `first_copy` are stored. */
    uint32_t first_stored, first_dynamic, first_copy, first_border;
    sn_entry_velocity *velocities;
    sn_entry_place *places;
    sn_entry_travel *travels;
    sn_entry_swing *swings;
    sn_point *centers;

    sn_line *body_lines, *gear_lines;
    sn_bundled joints, contacts;
    const uint32_t *gears, *gear_ends; /* their slots, and SN_GEAR_ENDS entries for each */
} sn_sweep;

#define SN_GEAR_ENDS 6

typedef enum {
    SN_LOAD,
    SN_ARRIVE,
    SN_PUSH,
    SN_SOLVE,
    SN_TIGHTEN,
    SN_MOVE,
    SN_RELAX,
    SN_CALM,
    SN_BOUNCE,
    SN_STORE,
    SN_ACTIONS
} sn_action;

/* Does one action to bundles begin to end - 1. Pushing a constraint is its warm start. */
typedef void sn_kernel(const sn_sweep *sweep, uint32_t begin, uint32_t end);

struct sn_wide_kernels {
    uint32_t lanes;
    size_t body_bytes, contact_bytes, point_bytes, rebound_bytes, control_bytes; /* of a bundle */
    size_t (*joint_bytes)(const sn_joint_layout *layout, bool even);
    sn_kernel *kernels[SN_GEARS][SN_ACTIONS];
};

const sn_wide_kernels *sn_wide_portable(void);
const sn_wide_kernels *sn_wide_baseline(void);
const sn_wide_kernels *sn_wide_avx2(void);
const sn_wide_kernels *sn_wide_avx512(void);

/* Gears are solved one at a time, in double. */
sn_kernel *sn_wide_gear_kernel(sn_action action);
size_t sn_wide_gear_bytes(void);

/* See sn_parts.kinds. */
SN_INLINE bool sn_joint_is_even(const sn_constraint *joint) { return joint->kind & 1; }

/* A bundle does the work of its dearest lane, so contacts go with those that have as many points,
 * and that likewise bore a load in the last step or did not. */
SN_INLINE uint8_t sn_contact_grade(uint32_t points, bool loaded) {
    return (uint8_t)((loaded ? SN_MANIFOLD_POINTS : 0) + (points - 1) % SN_MANIFOLD_POINTS);
}

SN_INLINE uint32_t sn_points_in_grade(uint32_t grade) { return grade % SN_MANIFOLD_POINTS + 1; }

/* A step is a series of passes, each over one list. Those over SN_BORDERS are the direct path's. */
typedef struct {
    sn_list list;
    sn_action action;
} sn_pass;

/* The first pass of a substep. Loading counts as part of the first substep and storing as part of
 * the last, so `tick->count` gives the number of passes. */
uint32_t sn_first_pass(const sn_tick *tick, uint32_t substep);
sn_pass sn_pass_at(const sn_tick *tick, uint32_t index);

static inline bool sn_is_idle_pass(const sn_tick *tick, sn_pass pass) {
    return !tick->bounces && (pass.action == SN_ARRIVE || pass.action == SN_BOUNCE);
}

static inline sn_kernel *sn_kernel_of(const sn_sweep *sweep, sn_pass pass) {
    return pass.list == SN_GEARS ? sn_wide_gear_kernel(pass.action)
                                 : sweep->kernels->kernels[pass.list][pass.action];
}

/* The whole of a pass on this thread. Borders are left out. */
void sn_sweep_alone(const sn_sweep *sweep, sn_pass pass);
