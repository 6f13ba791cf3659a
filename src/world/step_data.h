/* What the stages of a step share. All of it can be derived from the model. */
#pragma once

#include "base/atomic.h"
#include "world/wide/table.h"
#include "world/world.h"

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

/* Where a shape is now, from `origin`. */
SN_INLINE sn_frame sn_shape_place(const sn_model *model, const sn_shape_data *shape,
                                  sn_point origin) {
    const sn_pose *pose = &model->bodies.data[shape->body].pose;
    return frame_mul((sn_frame){point_sub(pose->p, origin), pose->q}, shape->frame);
}
