/* Contacts that lie in one plane between the same two bodies are a patch. It is solved as the few
 * points of its outline.
 *
 * On a rigid body the speed along the normal is linear over that plane, so if no point of the
 * outline closes then none within it does. The solver sees stand-ins with those points, which lie
 * past the last slots of the model's pools. Afterwards their loads are spread over the members, as
 * a pressure that is linear where it is not zero. That is also the next step's warm start, so
 * nothing else is kept.
 *
 * Where the members' materials differ, the stand-ins have the mean by that pressure, and their
 * friction acts at the centre of the members' friction. */
#pragma once

#include "solver/patches/spots.h"
#include "solver/plan/input.h"
#include "solver/plan/plan.h"

/* One of a patch's contacts. */
typedef struct {
    uint32_t slot;
    uint32_t place; /* in the step's list */
    uint32_t points;
    bool flipped; /* its body A is the patch's B */
} sn_patch_member;

typedef struct {
    sn_span members;
    sn_span stand_ins; /* counted from the first free slot of each pool */
    sn_mat3 axes;      /* two tangents, and the normal from A to B */
    sn_vec3 origin;    /* of its spots, as a lever of the body on the side `near` */
    uint32_t near;
    bool mixed;        /* of unlike materials */
    sn_slope approach; /* the speed at which it closes before the step */
} sn_patch;

typedef struct {
    sn_bits compounds; /* the awake dynamic bodies that have shapes enough for a patch */
    bool moving_only;  /* contacts with fixed bodies are left as they are */

    /* In a step. */
    SN_ARRAY(sn_patch) list;
    SN_ARRAY(sn_patch_member) members;
    SN_ARRAY(sn_spots) spots; /* by member */
    uint32_t stand_ins;
    sn_indices contacts; /* those that are left to the solver, and then the stand-ins */
    SN_ARRAY(uint64_t) keys;
} sn_patches;

/* A step calls these in turn, the last two with the lumps' stand-ins in the model. Those that
 * return false have run out of memory. */

/* Follows a plan that has been revised. */
bool sn_find_compounds(sn_patches *patches, const sn_plan *plan, sn_model *model);

/* Makes the stand-ins, and leaves in `input` the contacts that are to be solved. `lump_of` is as in
 * sn_lumps, or NULL if there are none. */
bool sn_gather_patches(sn_patches *patches, sn_model *model, const sn_indices *lump_of,
                       sn_solver_input *input);

/* After the solve: gives the members their results. */
void sn_spread_patches(sn_patches *patches, sn_model *model, sn_stats *stats);

void sn_patches_free(sn_patches *patches, sn_memory *memory);

/* Within this folder --------------------------------------------------------------------------- */

/* Adds the stand-ins of a patch whose members and spots are known. */
bool sn_add_stand_ins(sn_patches *patches, sn_patch *patch, sn_model *model);

SN_INLINE sn_vec3 sn_member_lever(const sn_contact_data *contact, const sn_patch_member *member,
                                  uint32_t point, uint32_t side) {
    const sn_manifold_point *at = &contact->manifold.points[point];
    return side != member->flipped ? at->lever_b : at->lever_a;
}
