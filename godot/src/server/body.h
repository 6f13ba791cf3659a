/* Godot's bodies. Between steps, the state here is the true one. */
#pragma once

#include "server/area.h"

/* The values of PhysicsServer3D.BodyMode. */
typedef enum { STATIC, KINEMATIC, RIGID, RIGID_LINEAR, BODY_MODES } body_mode;

/* What the library has yet to hear of. */
enum { STALE_STATE = 1, STALE_SETTINGS = 2, STALE_MASS = 4, STALE_EXCEPTIONS = 8, ALL_STALE = 15 };

typedef struct {
    sn_vec3 position, normal, impulse, velocity, other_position, other_velocity;
    uint32_t own_shape, other_shape;
    gd_rid other;
    uint64_t other_id;
} contact;

typedef struct {
    area *inside;
    int overlaps;
} area_entry;

enum { LINEAR, ANGULAR };

/* Of a velocity or a spin; see body_pushes.c. */
typedef struct {
    sn_vec3 before; /* at the start of the last step, without that step's pushes */
    sn_vec3 boost;  /* what scripts have added to it since the last step */
    sn_vec3 pushed; /* what scripts and fields added in the last step */
    sn_vec3 borne;  /* what contacts and joints took away in the step before the last */
    sn_vec3 force;  /* or torque, for the next step */
} push_record;

typedef struct {
    push_record parts[2];
    uint32_t lingering;
} body_pushes;

/* What Godot reads after every step comes first. */
typedef struct body {
    object base;
    body_mode mode;
    uint32_t stale, locks;
    bool asleep, unsynced, tended;
    gd_basis inverse_inertia; /* in its own axes */
    gd_object *direct_state;
    gd_variant sync_callback, force_callback;
    LIST(contact) contacts;
    body_pushes pushes;

    gd_variant force_data;
    float mass, friction, bounce, gravity_scale, linear_damp, angular_damp;
    bool replaces_linear_damp, replaces_angular_damp;
    sn_vec3 given_inertia, given_center;
    bool has_given_center;
    sn_mass of_shapes; /* as the shapes alone give it */
    sn_mass in_use;

    bool can_sleep, wants_sleep, omits_forces, continuous;
    bool feels_field; /* its gravity is not the world's, so it is applied as a force */
    sn_vec3 constant_force, constant_torque;
    float force_gain, torque_gain; /* see damping_for */
    sn_vec3 waiting_turn;          /* an angular impulse that came while it was in no space */

    /* For a static or kinematic body. */
    sn_vec3 surface_velocity, surface_spin;
    sn_pose target;
    bool has_stepped;

    uint32_t most_contacts, user_flags;
    float priority, depth_threshold;
    LIST(area_entry) areas;
    rid_list exceptions, excepted_by, joints;
} body;

static inline bool is_rigid(const body *own) { return own->mode >= RIGID; }

/* SN_LOCK_ bits, which are those of PhysicsServer3D.BodyAxis. */
static inline uint32_t locks_of(const body *own) {
    const uint32_t all_spin = SN_LOCK_SPIN_X | SN_LOCK_SPIN_Y | SN_LOCK_SPIN_Z;
    return own->locks | (own->mode == RIGID_LINEAR ? all_spin : 0);
}

void body_mark_stale(body *own, uint32_t what);
void body_commit(body *own);
void body_commit_sleep(body *own);
void body_set_awake(body *own, bool awake);
void body_set_space(body *own, space *in);
void body_set_mode(body *own, body_mode mode);

/* Godot gets its callbacks at the next flush. */
void body_queue_sync(body *own);

/* Puts it among those that its space looks after in each step, until it needs nothing. */
void body_tend(body *own);

/* From its origin, in world axes. */
sn_vec3 body_center(const body *own);

/* With what its surface adds. */
sn_vec3 body_velocity_at(const body *own, sn_point at);

gd_object *body_direct_state(body *own);

/* The first ends its RID. The second frees its memory, which a callback may still be using. */
void body_dismantle(body *own);
void body_release(body *own);

/* body_mass.c */

/* Works out `in_use` and the inverse inertia from `of_shapes` and what has been given. */
void body_derive_mass(body *own);

/* In world axes, and zero about those that are locked. */
gd_basis body_inverse_inertia_tensor(const body *own);

/* The inertia tensor times a spin, in world axes. */
sn_vec3 body_momentum_of(const body *own, sn_vec3 spin);

/* body_pushes.c */

/* A script has changed its velocity or spin from those of `old`. */
void body_note_boost(body *own, const sn_body_state *old);
void body_note_force(body *own, sn_vec3 force, sn_vec3 torque);

/* Just before a step. True if the next step must call it too. */
bool body_push(body *own, float dt);

/* Just after one. */
void body_take_state(body *own, const sn_body_state *stepped);

/* The velocity of a point as the last step began, before any impact. */
sn_vec3 body_approach_velocity(const body *own, sn_point at);

/* body_fields.c */

typedef struct {
    sn_vec3 gravity;
    float linear_damp, angular_damp;
    bool gravity_is_the_worlds;
} surroundings;

surroundings body_surroundings(body *own);

/* `change` is 1 for a pair of shapes that has begun to overlap, and -1 for one that has ended. */
void body_count_area(body *own, area *inside, int change);
void body_field_changed(body *own);

/* body_exceptions.c */

bool bodies_are_excepted(const body *a, const body *b);
void body_commit_exceptions(const body *own);
void body_forget_exceptions(body *own);

/* body_contacts.c */

void body_read_contacts(body *own);

extern const gd_method body_methods[], body_motion_methods[], body_exception_methods[];
extern const gd_method body_state_methods[], body_contact_methods[];
