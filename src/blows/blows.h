/* Contacts for motion that starts within the step.
 *
 * The narrow phase goes by the velocities that a step begins with. A body that is struck, or that a
 * motor or spring sets off, leaves that course, and would pass through other moving bodies. So each
 * such blow is estimated as a jolt, which is passed on through joints and contacts for as long as
 * it is larger than the contact margin. A jolted body gets contacts for its new course with the
 * dynamic bodies that it has none with. A contact pushes only if it is reached, so too large an
 * estimate does no harm. Fixed shapes are left to continuous collision, unless the body has a
 * joint, which being put back would open. */
#pragma once

#include "model/locks.h"
#include "narrow_phase/narrow_phase.h"

/* A rigid motion, on top of the one that a body is expected to make. */
typedef struct {
    sn_vec3 translation, rotation;
} sn_deflection;

typedef struct {
    uint32_t body;
    uint32_t source; /* the body that it came from, or SN_NONE */
    sn_deflection by;
    float mass; /* that moves with it; infinite for a strong enough motor */
} sn_jolt;

/* What has been followed up for one body. */
typedef struct {
    sn_deflection last;
    uint32_t count;
} sn_jolt_record;

typedef struct {
    uint32_t joint, which, drive;
    uint32_t bodies[2];
    bool starts_motion; /* a brake does not */
} sn_listed_drive;

typedef struct {
    sn_narrow_phase *narrow;
    SN_ARRAY(sn_jolt) jolts;
    sn_keys waiting; /* a heap of urgencies, each with the complement of its place in `jolts` */
    SN_ARRAY(sn_jolt_record) records; /* by body slot; all zero between uses */
    sn_keys candidates;               /* shape slots */
    SN_ARRAY(sn_listed_drive) drives; /* of the awake joints, in slot order */
    sn_bits changed;                  /* the joints of stale bodies; empty between uses */
    uint32_t work;                    /* jolts and bystanders so far */
    bool failed;                      /* memory ran out */
    bool added;                       /* some pair has got a contact */
} sn_blows;

/* Follows the narrow phase, and leaves its lists up to date. False if memory runs out. */
bool sn_foresee_blows(sn_blows *blows, float dt);
void sn_blows_free(sn_blows *blows);

/* Within this folder --------------------------------------------------------------------------- */

/* Queues a jolt, unless it is too small to matter. */
void sn_add_jolt(sn_blows *blows, sn_jolt jolt);

static inline bool sn_seeks_target(const sn_drive *def) {
    return def->spring_cap > 0 || (def->motor_cap > 0 && def->servo_gain > 0);
}

/* Brings `drives` up to date. False if memory runs out. */
bool sn_list_drives(sn_blows *blows);

void sn_jolt_driven_bodies(sn_blows *blows, float dt);
void sn_jolt_swinging_bodies(sn_blows *blows, float dt);

/* Whether a contact with that body could pass the jolt on to it. */
bool sn_jolt_may_pass(const sn_blows *blows, const sn_jolt *jolt, uint32_t body);

/* Passes a jolt on through one contact of its body, whose motion is now `course`. */
void sn_pass_jolt(sn_blows *blows, const sn_jolt *jolt, const sn_motion *course,
                  const sn_contact_data *contact);

/* Gives a jolted body contacts for the motion `course`, which is `size` off the expected one. */
void sn_meet_bystanders(sn_blows *blows, const sn_jolt *jolt, const sn_motion *course, float size);

/* A pair whose contacts were made here has this cache, which the narrow phase never leaves. Jolts
 * treat it as if it had none, so that running all this twice comes to the same as running it once.
 */
#define SN_FORESEEN ((sn_pair_cache){{UINT32_MAX, 0, 0, 0}})

static inline bool sn_is_foreseen(const sn_pair_data *pair) {
    return pair->cache.words[0] == SN_FORESEEN.words[0];
}

/* The spin that an angular impulse gives a body. */
static inline sn_vec3 sn_spin_from(const sn_body_data *body, sn_vec3 impulse) {
    if (sn_spin_locks(body->locks)) return sn_locked_spin_from(body, impulse, 1e30f);
    sn_vec3 own = quat_unrotate(body->orientation, impulse), m = body->inertia;
    return quat_rotate(body->orientation, v3(own.x / m.x, own.y / m.y, own.z / m.z));
}
