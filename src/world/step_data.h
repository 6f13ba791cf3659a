/* What the stages of a step share. All of it can be derived from the model. */
#pragma once

#include "base/atomic.h"
#include "world/world.h"

/* A body at the start of a step, and how it is expected to move. It is kept for bodies at rest too,
 * so that testing a pair reads little memory. The kernels load its vectors with the floats that
 * follow them. */
typedef struct {
    sn_quat orientation;
    sn_vec3 translation;
    float reach;
    sn_vec3 rotation;
    float sweep; /* how far the rotation can carry a point */
    sn_point center;
    float sag; /* how far gravity and forces can take it from the translation's line */
    bool dynamic, awake;
    bool round;   /* one shape, so nearly a ball that turning takes it nowhere new */
    bool unswept; /* too fast for its boxes to follow: the safety net stands in for them */
} sn_motion;

/* What the narrow phase's parallel part leaves for its serial part to do about a pair. */
typedef struct {
    uint32_t pair, detail;
    uint8_t verdict; /* see pair_tests.h */
    uint8_t change;  /* after the solver: whether it has begun or ended */
} sn_pair_test;

/* A manifold that waits for a contact slot. The first of a pair's says how many follow. */
typedef struct {
    sn_manifold manifold;
    sn_pair_cache cache;
    uint32_t count;
} sn_spill;

typedef struct sn_collision_kernels sn_collision_kernels;

struct sn_step_data {
    const sn_collision_kernels *kernels;

    /* By body slot. */
    SN_ARRAY(sn_motion) motions;
    sn_bits kinematic;
    sn_bits tracked;      /* sn_model.awake as last seen: the bodies of the moving tree */
    sn_bits seen, rested; /* scratch for finding islands */

    sn_indices awake;            /* `tracked` as a list */
    bool awake_is_listed;        /* false once `tracked` changes */
    SN_ARRAY(uint8_t) readiness; /* to sleep, by place in `awake` */

    SN_ARRAY(sn_pair_test) tests;
    SN_ARRAY(sn_spill) spills;
    sn_indices contacts; /* for the solver */
    sn_indices watched;  /* places in `tests` of the pairs that may begin or end in this step */
    uint32_t watched_sensors;

    /* The events. Those that end follow those that begin. */
    SN_ARRAY(sn_contact) touches;
    SN_ARRAY(sn_overlap) overlaps;
    SN_ARRAY(sn_joint) joints_broken;
    SN_ARRAY(sn_gear) gears_broken;
    SN_ARRAY(sn_body) bodies_moved, bodies_slept;
};

/* In m/s. The boxes of bodies faster than this would pair them with everything, so that a mechanism
 * that had run away could stall the world. */
#define SN_FASTEST_SWEEP 2000.0f

/* In m. A plane's reach is infinite, which would make NaN of a zero angle. */
#define SN_LONGEST_REACH 1e10f

/* Contacts start this far apart, so that they are there before they are needed. */
#define SN_CONTACT_MARGIN 0.02f

SN_INLINE float sn_margin_for(float reach) { return sn_min(SN_CONTACT_MARGIN, 0.5f * reach); }

/* Sets a body's motion to none. Field by field: a whole struct would go through the stack, and
 * stall on being read back. */
SN_INLINE void sn_motion_reset(sn_motion *motion, const sn_body_data *body) {
    motion->center = body->center;
    motion->orientation = body->orientation;
    motion->translation = motion->rotation = v3_zero();
    motion->reach = sn_min(body->reach, SN_LONGEST_REACH);
    motion->sweep = motion->sag = 0;
    motion->dynamic = sn_body_is_dynamic(body);
    motion->awake = motion->round = motion->unswept = false;
}

/* The rotation from one orientation to another in world axes, as 2 sin(angle / 2) times its axis:
 * the distance that it moves a point at unit radius, and the rotation vector if that is small. */
SN_INLINE sn_vec3 sn_turn_between(sn_quat from, sn_quat to) {
    sn_quat turn = quat_mul(to, quat_inverse(from));
    return v3_scale(v3(turn.x, turn.y, turn.z), turn.w < 0 ? -2.0f : 2.0f);
}

/* Starts fetching an object that need not begin on a cache line. */
SN_INLINE void sn_fetch(const void *start, size_t size) {
    sn_prefetch_all(start, size);
    SN_PREFETCH((const char *)start + size - 1);
}

/* Where a shape is now, from `origin`. */
SN_INLINE sn_frame sn_shape_place(const sn_model *model, const sn_shape_data *shape,
                                  sn_point origin) {
    const sn_pose *pose = &model->bodies.data[shape->body].pose;
    return frame_mul((sn_frame){point_sub(pose->p, origin), pose->q}, shape->frame);
}
