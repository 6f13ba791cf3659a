/* A contact is one manifold between two bodies, with what the solver needs and leaves. */
#pragma once

#include "collide/manifold.h"

typedef struct {
    uint32_t bodies[2];
    sn_manifold manifold;
    float friction, restitution, rolling_resistance;
    uint32_t control; /* or SN_NONE */

    /* The warm start: forces on B in the last substep. */
    float loads[SN_MANIFOLD_POINTS];
    sn_vec3 friction_force;
    sn_vec3 friction_torque; /* against twisting along the normal, against rolling across it */

    /* Solver results. */
    float impulse;        /* along the normal, over the step */
    float approach_speed; /* of the fastest point, before the step */

    float computed_separations[SN_MANIFOLD_POINTS]; /* at the poses that the pair remembers */
    float radii[2]; /* of each surface's curvature; zero for a face, an edge or a corner */
    uint32_t next;  /* of the same pair of shapes */
} sn_contact_data;

static inline void sn_clear_contact_loads(sn_contact_data *contact) {
    for (int i = 0; i < SN_MANIFOLD_POINTS; i++) contact->loads[i] = 0;
    contact->friction_force = contact->friction_torque = v3_zero();
    contact->impulse = contact->approach_speed = 0;
}

/* What surfaces, one-sided masks or the hook make of a contact. The first part is set anew in
 * each step, by narrow_phase/controls.c. */
typedef struct {
    uint32_t moves; /* SN_MOVES_ bits. A body that is not dynamic has its bit, unless none has. */
    float force_cap;
    sn_vec3 drift;    /* what the surfaces' own motion adds to B's slip, at the first point */
    float drift_spin; /* the same for its twist about the normal */
    /* The contact's friction holds along this tangent, and the share `narrowing` of it across. Zero
     * if friction is the same every way. */
    sn_vec3 grip_axis;
    float narrowing;
    float creep; /* the speed of slip at which friction is full, or zero if it holds rigidly */

    /* Solver results. */
    uint32_t yielded;                 /* 1 if it was at its cap at some time in the step */
    float dent;                       /* the depth to which it has yielded */
    float shares[SN_MANIFOLD_POINTS]; /* of the step's normal impulse */
    sn_vec3 rubbing;                  /* the step's friction on B, for each unit of that impulse */

    /* Only for the stand-ins of a patch of unlike materials, so never saved: the points' shares in
     * the place where friction acts, and its mean arm about that. Otherwise the arm is zero. */
    float grip_shares[SN_MANIFOLD_POINTS];
    float grip_arm;
} sn_control_data;

/* The direct path has only contacts that push both bodies, as hard as need be. */
static inline bool sn_control_needs_wide(const sn_control_data *control) {
    return control->moves != (SN_MOVES_A | SN_MOVES_B) || control->force_cap < INFINITY;
}
