/* The awake part of the model, sorted into mechanisms. It is a function of the model alone, and
 * so a loaded world makes the same plan. Each step's treatments come later: see survey.h and
 * choice.h.
 *
 * It is kept from step to step. An edit opens a region of it, which is whole mechanisms and loose
 * bodies, and only that is made again. A fresh plan is one whose region is everything. */
#pragma once

#include "solver/plan/layout.h"
#include "solver/plan/pattern.h"

/* A sort key is something times this, plus a slot. */
#define SN_SLOT_RANGE ((uint64_t)1 << 24)

typedef struct {
    uint32_t first, count;
} sn_span;

/* Dynamic bodies joined by joints and gears. Each span is in slot order. */
typedef struct {
    sn_span bodies, joints, gears;
    /* After `bodies` and after `joints`: those that lumps keep from the solver. */
    uint32_t followers, inner_joints;
    uint32_t head;    /* its lowest body */
    uint32_t pattern; /* SN_NONE if it cannot take the direct path */
    float mass;
    float wide_work, direct_work; /* in a substep, without its contacts */
    float strictness;             /* one over its joints' least tolerance */
    float ringing;                /* the substeps a second that its springs need */
    uint8_t forced;               /* an SN_SOLVER_ value */
    uint8_t path;                 /* as its joints record it; SN_SOLVER_AUTO until they do */
    bool chain;                   /* see sn_block.chain */
    bool exacting;                /* no level would do for it: see traits.h */
    /* Its joints are among the wide ones. They stay there while it is direct, so that it can go
     * back and forth at no cost to the rest. */
    bool listed;
    uint8_t common_tile; /* the wide path's, plus one, that had it in the last step; else 0 */
    bool may_break;      /* one of its joints or gears has a threshold */
    bool posed;          /* motors hold it in its shape: see traits.h */
    bool anchored;       /* a lock holds it to something that forces do not move */
    uint32_t lines;      /* of its joints on the wide path, once it is listed */
} sn_mechanism;

/* How far a unit of force and of torque would open a joint on the wide path, times omega^2. */
typedef struct {
    float linear, angular;
    float strictness; /* one over its tolerance */
    float span;       /* of its two bodies, if both move and it limits their angles; else 0 */
} sn_yield;

typedef SN_ARRAY(sn_mechanism) sn_mechanisms;

typedef struct {
    sn_mechanisms mechanisms; /* in the order of their heads */
    /* Slots, a mechanism at a time, with gaps where mechanisms have been retired. */
    sn_indices bodies, joints, gears;
    size_t gaps; /* in all three */

    /* By slot, and only for what is awake. */
    sn_indices head_of;   /* of its mechanism; SN_NONE for any body without one, awake or not */
    sn_indices number_of; /* within its direct block */
    SN_ARRAY(sn_joint_kind) kinds;
    SN_ARRAY(sn_yield) yields;

    sn_bits may_break;    /* joints */
    sn_indices breakable; /* the same as a list */
    sn_bits tethered;     /* bodies that may have ballast: see ballast.h */
    sn_bits carried;      /* joints that only kinematic bodies move */

    sn_patterns patterns;
    uint32_t fresh_pattern_words; /* what the cache held when it was last filled from empty */

    /* What this step changes. */
    bool open, afresh;
    bool revised;                  /* the region is not empty */
    sn_bits region;                /* bodies */
    sn_mechanisms found;           /* in the region */
    bool lost_listed, lost_common; /* a retired mechanism was listed, or had a common tile */

    sn_bits met_joints, met_gears;
    sn_indices parents, places, spare, loop_work;
} sn_plan;

/* Each step calls these in turn, but finds mechanisms only if the plan is `revised`. Those that
 * return false have run out of memory, and the next plan must be made afresh. */

/* Opens the region that edits have left stale. More may then be added to it. If the plan is open
 * already, the region grows, and its mechanisms are to be found again. */
bool sn_open_plan(sn_plan *plan, sn_model *model, bool afresh);
void sn_add_to_region(sn_plan *plan, uint32_t body);

/* Retires the region's old mechanisms, and fills `found` with the spans of its new ones. */
bool sn_find_mechanisms(sn_plan *plan, sn_model *model);

/* Gives those their patterns and traits, and their places among the others. */
bool sn_close_plan(sn_plan *plan, sn_model *model);

/* Sets the pattern of a block made of `parts` and the contacts between its bodies. Numbers the
 * bodies.
 */
bool sn_find_block_pattern(sn_plan *plan, sn_model *model, sn_patterns *patterns,
                           sn_mechanism *parts, const uint32_t *contacts, uint32_t contact_count,
                           uint32_t budget);

/* Clears from the model what the mechanisms that were found give no meaning. */
void sn_adopt_plan(const sn_plan *plan, sn_model *model);
void sn_record_path(const sn_plan *plan, sn_model *model, sn_mechanism *mechanism, uint8_t path);
void sn_plan_free(sn_plan *plan, sn_memory *memory);

static inline bool sn_joint_may_break(const sn_joint_data *joint) {
    return joint->break_force < INFINITY || joint->break_torque < INFINITY;
}

static inline bool sn_is_moved_by_forces(const sn_model *model, uint32_t body) {
    return sn_bits_has(&model->awake, body) && sn_body_is_dynamic(&model->bodies.data[body]);
}
