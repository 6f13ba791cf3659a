/* A fluid's record, and what the files of the fluid kit share. */
#pragma once

#include <sinew/forces.h>
#include <string.h>

#include "record.h"
#include "solid.h"

typedef struct {
    double buoyancy, drag, lift, damping, damping_ratio;
} sn_fluid_response;

typedef struct {
    vec direction;
    double amplitude, length, phase;
} sn_fluid_wave;

typedef struct {
    uint64_t layout, user_data;
    uint64_t fills, mask;
    vec surface, flow;
    double density, shelter;
    sn_fluid_response response;
    stored_pose region;
    vec half_extents;
    sn_fluid_wave waves[SN_FLUID_MAX_WAVES];
    double time;
    uint64_t stirred; /* 1 if it has been changed since sleepers were last looked at */
} sn_fluid_head;

/* What a body has in place of the fluid's settings. */
typedef struct {
    uint64_t flags; /* SN_OWN_ bits */
    sn_fluid_response response;
    vec surface, normal, flow;
} sn_fluid_own;

/* A body's joints: see fluid_joints.c. */
enum { FLUID_SURFACE_JOINT, FLUID_DRAG_JOINT, FLUID_KEEL_JOINT, FLUID_JOINTS };

/* There is one for each body that is wet, or has joints or settings, in order of id. */
typedef struct {
    sn_body body;
    sn_joint joints[FLUID_JOINTS];
    uint64_t held;    /* 1 while its surface joint stands in for the fluid */
    uint64_t stirred; /* as in the head, for its own settings */
    double rest;      /* how long it has been slow enough to sleep, s */
    double pace;      /* the speed through the fluid that it has lately kept up */
    vec spin;         /* a step ago, in its own axes */
    double volume;
    vec center, force, torque;
    sn_fluid_own own;
} sn_fluid_item;

typedef struct {
    sn_kit_record record;
    sn_fluid_head head;
    vec up;
    double gravity; /* its size */
    bool has_waves;
} sn_fluid_view;

#define FLUID_MAX_TIME 1e12 /* s */

extern const sn_kit_layout sn_fluid_layout;

bool sn_fluid_open(sn_kit_call *call, sn_fluid fluid, sn_fluid_view *view);

static inline sn_fluid_item sn_fluid_item_at(const sn_kit_record *record, uint32_t index) {
    sn_fluid_item item;
    memcpy(&item, sn_kit_item(record, index), sizeof item);
    return item;
}

static inline const sn_fluid_response *fluid_response(const sn_fluid_view *fluid,
                                                      const sn_fluid_own *own) {
    return own->flags & SN_OWN_RESPONSE ? &own->response : &fluid->head.response;
}

/* Whether an item's numbers, which may have come from a file, are within the def's bounds. */
bool sn_fluid_item_is_sound(const sn_fluid_item *item);

/* fluid_surface.c ------------------------------------------------------------------------------ */

/* The fluid near a point. */
typedef struct {
    vec normal;   /* of the surface, upwards */
    double depth; /* of the point, along that */
    double rise;  /* the surface's speed along that */
    vec flow;
} sn_fluid_spot;

/* As felt by something of this radius, which evens out waves that are shorter than it. */
sn_fluid_spot sn_fluid_at(const sn_fluid_view *fluid, const sn_fluid_own *own, vec at,
                          double radius);

/* fluid_load.c --------------------------------------------------------------------------------- */

/* A stiffness or a damping, along and about any axis. */
typedef struct {
    double linear, angular;
} sn_fluid_rates;

static inline bool is_needed(sn_fluid_rates damper) {
    return damper.linear > 0 || damper.angular > 0;
}

/* What a fluid does to a body over one step. */
typedef struct {
    double volume;
    vec center; /* of that, from the centre of mass */
    vec force, torque;
    vec normal;               /* of the surface */
    sn_fluid_rates stiffness; /* of buoyancy, at most */
    double lead;              /* s: its damping is this times its stiffness */
    vec heading;              /* of its motion through the fluid */
    double pace;              /* the speed of that, with what its spin adds */
    /* The damping that the body is too light to take as a force, and a force and a torque that
     * move the velocity towards which that pulls. */
    sn_fluid_rates dampers[FLUID_JOINTS];
    vec pull, twist;
} sn_fluid_load;

sn_fluid_load sn_fluid_load_on(const sn_world *world, const sn_fluid_view *fluid,
                               const sn_fluid_item *item, const sn_kit_mover *mover,
                               const sn_shape *shapes, size_t count, double dt);

/* fluid_joints.c ------------------------------------------------------------------------------- */

/* Gives a body its load for the step, through a force and the dampers that it needs. */
void sn_fluid_push(sn_kit_call *call, const sn_fluid_view *fluid, const sn_kit_mover *mover,
                   const sn_fluid_load *load, sn_fluid_item *item);

/* Leaves a body on a spring that gives the same load, so that it can sleep. */
void sn_fluid_hold(sn_kit_call *call, const sn_fluid_view *fluid, const sn_kit_mover *mover,
                   const sn_fluid_load *load, sn_fluid_item *item);

/* What that spring gives where the body now is, without its damping. */
typedef struct {
    vec force, torque;
} sn_fluid_held_load;

sn_fluid_held_load sn_fluid_held_load_of(const sn_kit_mover *mover, const sn_joint_def *spring);

void sn_fluid_let_go(sn_kit_call *call, sn_fluid_item *item);
