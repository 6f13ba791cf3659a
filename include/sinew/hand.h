/* Sinew's hands: bodies that follow a tracked pose within a budget of force and torque, and grab.
 *
 * The conventions are those of sinew.h. A hand is saved, loaded and rolled back with its world. */
#ifndef SINEW_HAND_H
#define SINEW_HAND_H

#include <sinew/sinew.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Making hands --------------------------------------------------------------------------------- */

typedef struct {
    uint64_t id;
} sn_hand;

/* The group that hands share by default, so that they pass through each other. */
#define SN_HAND_GROUP 0x80000000u

typedef struct {
    uint32_t size;
    uint32_t flags; /* 0 */
    /* SN_WORLD, or the player's body. It gets the reaction to all that the hand does, which is what
     * pushes it off walls and makes it climb. */
    sn_body owner;
    sn_pose pose;
    float mass, radius;             /* 0.5 kg, 0.05 m: a sphere. Its body may be given others. */
    float max_force, max_torque;    /* 400 N, 30 N m */
    float max_speed, max_spin;      /* 30 m/s, 100 rad/s; a target that is faster has jumped */
    float friction;                 /* 1 */
    uint32_t group, category, mask; /* SN_HAND_GROUP, 1, all; as on a shape */
    uint32_t solver;                /* SN_SOLVER_DIRECT; as on a joint */
    uint32_t reserved;
    uint64_t user_data; /* also given to its body, shape and joints */
} sn_hand_def;

SN_API sn_status sn_hand_def_init(sn_hand_def *def, size_t size);
SN_API sn_hand sn_hand_create(sn_world *world, const sn_hand_def *def);

/* Destroys its body, and so lets go. */
SN_API sn_status sn_hand_destroy(sn_world *world, sn_hand hand);

SN_API size_t sn_world_hands(const sn_world *world, sn_hand *out, size_t capacity);

/* Tracking ------------------------------------------------------------------------------------- */

/* Call before every step: gives each hand the pose in the world at which it should end the step of
 * dt seconds. A hand with an owner takes it relative to where the owner is now. Two hands that hold
 * one body rigidly and come in one call carry it between them instead of fighting over it. */
SN_API sn_status sn_hand_track(sn_world *world, const sn_hand *hands, size_t count,
                               const sn_pose *targets, float dt);

SN_API sn_status sn_hand_set_budget(sn_world *world, sn_hand hand, float max_force,
                                    float max_torque);

/* Grabbing ------------------------------------------------------------------------------------- */

/* The nearest body within `reach` of the hand's origin that its mask meets, other than its owner
 * and its own group. One that it can move comes before any that is fixed, so a mug comes before the
 * table. Null if there is none. */
SN_API sn_body sn_hand_nearest(const sn_world *world, sn_hand hand, float reach);

typedef struct {
    uint32_t size;
    uint32_t flags;                                /* 0 */
    sn_softness linear_softness, angular_softness; /* of the weld; rigid by default */
    /* The hand lets go when the grip carries more than these: INFINITY. */
    float break_force, break_torque;
    /* It also lets go when kept over max_lag from its target for lag_time: 0.4 m, 0.25 s. */
    float max_lag, lag_time;
    /* 0.2 s: how long after that a dynamic body still passes through the hand, so that the hand
     * does not knock what it throws. */
    float parting_time;
} sn_grip_def;

SN_API sn_status sn_grip_def_init(sn_grip_def *def, size_t size);

/* Welds the hand to a body of any type, or to SN_WORLD, as the two are now, letting go of what it
 * held. A NULL def gives the defaults. */
SN_API sn_status sn_hand_grab(sn_world *world, sn_hand hand, sn_body body, const sn_grip_def *def);

/* Lets go, if it holds anything. The body flies on with the velocity and spin that the hand gave
 * it. */
SN_API sn_status sn_hand_release(sn_world *world, sn_hand hand);

/* Reading hands -------------------------------------------------------------------------------- */

typedef struct {
    uint64_t user_data;
    sn_body body, owner;
    sn_joint drive;              /* from the owner to the hand */
    sn_joint grip;               /* null if it holds nothing */
    sn_body held;                /* likewise */
    sn_body dropped;             /* what the last sn_hand_track let go of as an overload, or null */
    sn_pose pose;                /* where the hand is */
    sn_vec3 force, torque;       /* spent over the last step, in world axes: for haptics */
    float max_force, max_torque; /* the budget */
    float lag, angular_lag;      /* from the target: m, rad */
    uint32_t capped;             /* 1 << SN_LINEAR, 1 << SN_ANGULAR: that budget ran out */
    uint32_t reserved;
} sn_hand_info;

SN_API sn_status sn_hand_inspect(const sn_world *world, sn_hand hand, sn_hand_info *info,
                                 size_t size);

#ifdef __cplusplus
}
#endif

#endif
