/* Sinew: rigid bodies and joints that hold.
 *
 * Conventions
 * - SI units, radians, right-handed axes, quaternions x y z w. World positions are double.
 * - A handle is 32 bits of slot and 32 of generation, and means something only in its own world or
 *   a load of it. Zero is null. A null or stale handle is an error.
 * - A def starts with its size, comes from its init function, and only ever grows at the end. The
 *   library copies what it is given. The comment on a field starts with its default.
 * - A struct that is filled in grows too if its call takes a size. Any other keeps its size, and
 *   gains fields only in place of `reserved`, which must be zero.
 * - A cap of 0 is off and INFINITY is no cap. Hertz 0 is rigid.
 * - A call that fails changes nothing and says why, in release builds too.
 * - A call that lists writes at most `capacity` items and returns how many there are in all, or 0
 *   if it fails. With a capacity of 0, `out` may be NULL.
 * - There is no global state. Calls that take a const world may run on many threads at once
 *   between steps. */
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SN_SHARED) && defined(SN_BUILDING)
#define SN_API __declspec(dllexport)
#elif defined(_WIN32) && defined(SN_SHARED)
#define SN_API __declspec(dllimport)
#elif defined(SN_SHARED) && defined(__GNUC__)
#define SN_API __attribute__((visibility("default")))
#else
#define SN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Basics --------------------------------------------------------------------------------------- */

#define SN_VERSION_MAJOR 1
#define SN_VERSION_MINOR 1
#define SN_VERSION_PATCH 0

/* The linked library's version, as major * 10000 + minor * 100 + patch. */
SN_API uint32_t sn_version(void);

typedef struct {
    float x, y, z;
} sn_vec3;

/* A position in the world. */
typedef struct {
    double x, y, z;
} sn_point;

/* A rotation; {0, 0, 0, 1} is none. Lengths from 0.9 to 1.1 are accepted and normalised, so one
 * left as zeros is an error. */
typedef struct {
    float x, y, z, w;
} sn_quat;

/* A position and rotation in the world. */
typedef struct {
    sn_point p;
    sn_quat q;
} sn_pose;

/* A position and rotation on a body, from its origin (not its centre of mass). */
typedef struct {
    sn_vec3 p;
    sn_quat q;
} sn_frame;

typedef struct sn_world sn_world;

typedef struct {
    uint64_t id;
} sn_body;

typedef struct {
    uint64_t id;
} sn_shape;

typedef struct {
    uint64_t id;
} sn_geometry;

typedef struct {
    uint64_t id;
} sn_joint;

typedef struct {
    uint64_t id;
} sn_gear;

typedef struct {
    uint64_t id;
} sn_record;

/* Stands for the fixed world as a joint's first body. */
#ifdef __cplusplus
#define SN_WORLD (sn_body{UINT64_MAX})
#else
#define SN_WORLD ((sn_body){UINT64_MAX})
#endif

typedef int32_t sn_status;
enum {
    SN_OK,
    SN_INVALID_ARGUMENT,
    SN_STALE_HANDLE,
    SN_OUT_OF_MEMORY,
    SN_LIMIT_EXCEEDED,
    SN_BAD_SAVE
};

/* Input past one of these limits is refused with SN_LIMIT_EXCEEDED. */
#define SN_MAX_OBJECTS 16000000  /* of each kind: bodies, shapes, joints and so on */
#define SN_MAX_VERTICES 16000000 /* in a mesh or point cloud; triangles too */
#define SN_MAX_SAMPLES 300000000 /* in a height field, with SN_MAX_VERTICES on a side */
#define SN_MAX_HULL_VERTICES 256
#define SN_MAX_MATERIALS 256 /* of a mesh or height field */
#define SN_MIN_SCALE 1.0e-4f /* of a shape, either way round */
#define SN_MAX_SCALE 1.0e4f
#define SN_MAX_RECORD_WORDS 64000000
#define SN_MAX_SUBSTEPS 256
#define SN_MAX_THREADS 64
#define SN_MAX_STEP 1.0f      /* s */
#define SN_MAX_SPEED 1.0e6f   /* m/s and rad/s */
#define SN_MAX_DISTANCE 1.0e9 /* m from the origin, on each axis */
#define SN_MIN_LENGTH 1.0e-6f /* m: a shape's radius or half extent */
#define SN_MAX_LENGTH 1.0e7f  /* m: a size, or an offset on a body */
#define SN_MIN_MASS 1.0e-9f   /* kg. What shapes add up to is clamped to the limits instead. */
#define SN_MAX_MASS 1.0e15f
#define SN_MIN_INERTIA 1.0e-18f /* kg m^2 */
#define SN_MAX_INERTIA 1.0e24f
#define SN_MAX_FORCE 1.0e18f /* N and N m applied on each axis; stiffness and damping too */

/* Rotations and frames -------------------------------------------------------------------------
 * These give the same bits on every machine. They expect unit quaternions, and check nothing. */

/* The rotation b, then a. */
SN_API sn_quat sn_quat_mul(sn_quat a, sn_quat b);

SN_API sn_quat sn_quat_inverse(sn_quat q);
SN_API sn_vec3 sn_quat_rotate(sn_quat q, sn_vec3 v);

/* The shortest rotation that takes X to `axis`: the frame of a hinge or slider along that axis. */
SN_API sn_quat sn_quat_from_axis(sn_vec3 axis);

/* The rotation about `rotation` by its length, and the shortest such vector for a quaternion. */
SN_API sn_quat sn_quat_from_rotation(sn_vec3 rotation);
SN_API sn_vec3 sn_quat_to_rotation(sn_quat q);

/* Between a rotation and a joint's (twist, swing_y, swing_z). */
SN_API sn_quat sn_quat_from_angles(sn_vec3 angles);
SN_API sn_vec3 sn_quat_to_angles(sn_quat q);

/* Where a frame on a body at `pose` is in the world, and the frame on it that is at `at`. */
SN_API sn_pose sn_pose_from_frame(sn_pose pose, sn_frame frame);
SN_API sn_frame sn_pose_to_frame(sn_pose pose, sn_pose at);

/* World ---------------------------------------------------------------------------------------- */

/* Instruction sets. Results are the same on all. */
enum {
    SN_SIMD_BEST,
    SN_SIMD_PORTABLE,
    SN_SIMD_SSE2,
    SN_SIMD_AVX2,
    SN_SIMD_NEON,
    SN_SIMD_WASM,
    SN_SIMD_AVX512
};

/* 1 if this build can use the instruction set on this CPU. */
SN_API int32_t sn_simd_available(uint32_t simd);

/* How joints are solved. Wide iterates and gives under load; direct solves a mechanism exactly. */
enum { SN_SOLVER_AUTO, SN_SOLVER_WIDE, SN_SOLVER_DIRECT };

/* Returns `size` bytes aligned to `alignment`, or NULL. Never called on two threads at once. */
typedef void *sn_allocate_hook(void *context, size_t size, size_t alignment);
typedef void sn_release_hook(void *context, void *memory, size_t size);

/* Hears of every failed call, on the thread that made it. The message lasts for the call. */
typedef void sn_error_hook(void *context, sn_status status, const char *message);

/* Calls task(argument, i) once for each i below `count`, and returns when all have returned. They
 * may run at once or one by one, in any order, on any threads. */
typedef void sn_task(void *argument, uint32_t index);
typedef void sn_task_hook(void *context, sn_task *task, void *argument, uint32_t count);

/* Which shapes meet. A shape's mask matches another if it has a bit of that one's category. */
enum {
    SN_MASKS_BOTH,   /* both masks must match */
    SN_MASKS_EITHER, /* one is enough */
    SN_MASKS_EACH    /* one is enough, but a shape is pushed, or senses, only where its own does */
};

/* How a contact's friction or restitution comes from its two shapes'. */
enum {
    SN_MIX_USUAL, /* the geometric mean of frictions, and the larger restitution */
    SN_MIX_GEOMETRIC,
    SN_MIX_MEAN,
    SN_MIX_SMALLER,
    SN_MIX_LARGER,
    SN_MIX_PRODUCT,
    SN_MIX_SUM
};

/* The bodies that a contact may move. To the one that it moves, the other is immovable. */
enum { SN_MOVES_A = 1, SN_MOVES_B = 2 };

/* A contact that is about to be solved. It may be one that will touch later in the step. */
typedef struct {
    sn_shape shape_a, shape_b;
    sn_body body_a, body_b;
    uint64_t user_data_a, user_data_b; /* of the shapes */
    sn_point point;                    /* where they are nearest, or deepest */
    sn_vec3 normal;                    /* from A to B */
    float separation;                  /* negative in overlap */
    sn_vec3 velocity;                  /* of B from A, at the point */

    /* The hook may change these. In each step they start as the shapes give them. */
    uint32_t moves; /* SN_MOVES_ bits; with none, the shapes pass through each other */
    float friction, restitution, rolling_resistance;
    float force_cap;          /* along the normal, in N; the impulse's is this times the step */
    sn_vec3 surface_velocity; /* at which friction would carry B along A */

    uint32_t triangle, material; /* at the point, if a shape is a mesh or height field; only read */
    uint32_t reserved[7];
} sn_contact_edit;

/* Gets the contacts of shapes with SN_SHAPE_HOOKED, one at a time and in the same order on every
 * machine. It runs on the thread that steps, or on one of run_tasks'. It may read bodies, shapes,
 * joints and records, but change nothing, and may get a contact more than once in a step. So let
 * its answer depend only on the contact, and on state that you save and roll back. */
typedef void sn_contact_hook(void *context, sn_contact_edit *contact);

typedef struct {
    uint32_t size;
    sn_vec3 gravity;    /* 0, -9.81, 0 */
    uint32_t substeps;  /* 4, more in a hitch. One is a tick; hertz is clamped to 0.25 / tick. */
    uint32_t threads;   /* 1, counting the caller's */
    uint32_t sleep;     /* 1: islands at rest fall asleep */
    uint32_t simd;      /* SN_SIMD_BEST */
    uint32_t solver;    /* SN_SOLVER_AUTO */
    float sleep_speed;  /* 0.02 m/s: a body is at rest while all its points are slower */
    float sleep_time;   /* 0.5 s at rest before an island sleeps */
    float bounce_speed; /* 0.5 m/s: slower impacts do not bounce */

    sn_allocate_hook *allocate; /* both or neither; NULL: the C library's */
    sn_release_hook *release;
    void *memory_context;
    sn_error_hook *on_error; /* NULL */
    void *error_context;
    sn_task_hook *run_tasks; /* NULL: the built-in pool, if threads > 1 */
    void *task_context;
    void *user_context; /* NULL; yours, and not saved */

    /* 0.001 m: how far a joint or contact may give under load, and a tenth of how far in a blow.
     * An island that would give more gets finer substeps or the direct solver. Loose bodies in a
     * pile that is tumbling may give by up to a quarter of their girth, until it settles. */
    float tolerance;
    /* 640000: the most work that this may add to a step, in the units of sn_stats.work. */
    float budget;

    uint32_t mask_rule;                       /* SN_MASKS_BOTH */
    uint32_t friction_rule, restitution_rule; /* SN_MIX_USUAL */
    uint32_t reserved;
    sn_contact_hook *on_contact; /* NULL */
    void *contact_context;
} sn_world_def;

SN_API sn_status sn_world_def_init(sn_world_def *def, size_t size);

/* NULL on failure, and the def's error hook says why. A NULL def gives the defaults. */
SN_API sn_world *sn_world_create(const sn_world_def *def);
SN_API void sn_world_destroy(sn_world *world);

/* All of the def can be changed live, except the memory hooks. A change that could move a sleeping
 * body wakes the world; one of threads, hooks or instruction set does not. */
SN_API sn_status sn_world_get(const sn_world *world, sn_world_def *def, size_t size);
SN_API sn_status sn_world_set(sn_world *world, const sn_world_def *def);

/* Advances by dt seconds. Zero does nothing. Time under 10 microseconds is kept for the next
 * step. */
SN_API sn_status sn_world_step(sn_world *world, float dt);

/* The status of the last changing call that failed, and the same in words: function, field, value
 * and rule. Calls on a const world report through their result and the error hook alone. */
SN_API sn_status sn_world_status(const sn_world *world);
SN_API const char *sn_world_error(const sn_world *world);

/* Reports a failure the way the library does, for code built on top of it. Returns `status`. */
SN_API sn_status sn_world_fail(sn_world *world, sn_status status, const char *message);

/* A hash of the simulation's state, equal on every machine for equal histories. */
SN_API uint64_t sn_world_hash(const sn_world *world);

/* Lists of the live objects, in slot order. */
SN_API size_t sn_world_bodies(const sn_world *world, sn_body *out, size_t capacity);
SN_API size_t sn_world_shapes(const sn_world *world, sn_shape *out, size_t capacity);
SN_API size_t sn_world_geometries(const sn_world *world, sn_geometry *out, size_t capacity);
SN_API size_t sn_world_joints(const sn_world *world, sn_joint *out, size_t capacity);
SN_API size_t sn_world_gears(const sn_world *world, sn_gear *out, size_t capacity);

/* 1 if the handle is live; asking is no error. Shapes, joints and gears go with what they are on,
 * and events may name what has since been destroyed. */
SN_API int32_t sn_body_exists(const sn_world *world, sn_body body);
SN_API int32_t sn_shape_exists(const sn_world *world, sn_shape shape);
SN_API int32_t sn_joint_exists(const sn_world *world, sn_joint joint);
SN_API int32_t sn_gear_exists(const sn_world *world, sn_gear gear);

/* What the last step did. */
typedef struct {
    uint64_t memory; /* bytes held now */
    uint32_t bodies, shapes, joints, gears;
    uint32_t awake_bodies, contacts;
    uint32_t wide_joints, direct_joints;
    uint32_t degraded_joints; /* of the wide ones, those for which direct was too costly */
    uint32_t direct_blocks, factorisations;
    uint32_t simd;                             /* the instruction set in use */
    float linear_error, angular_error;         /* the worst left on an awake rigid joint: m, rad */
    float broad_phase_time, narrow_phase_time; /* s */
    float plan_time, wide_time, direct_time, finish_time;

    uint64_t work; /* the solver's, counted alike on every machine; a million takes some 7 ms */
    /* Wholly wide at the world's substeps, wholly wide at more, and direct in whole or in part. */
    uint32_t wide_islands, refined_islands, direct_islands;
    uint32_t finest_substeps;     /* the most that any island took */
    uint32_t islands_over_budget; /* that got less than the tolerance asks for */
    /* The most that a load was predicted to make anything give on the wide path, in m. That is a
     * joint, or else a contact between two bodies; the other handles are zero. */
    float worst_error;
    sn_joint worst_joint;
    sn_body worst_contact[2];
} sn_stats;

SN_API sn_status sn_world_stats(const sn_world *world, sn_stats *stats, size_t size);

/* Numbers of objects, beyond those that the world has now. */
typedef struct {
    uint32_t bodies, shapes, joints, gears;
    uint32_t drives;   /* a joint has one for each of its three that is not all defaults */
    uint32_t surfaces; /* a shape has one unless its `surface` is all defaults */
    uint32_t exceptions;
    uint32_t reserved[1]; /* zero */
} sn_room;

/* Allocates ahead: until the next load or restore, making that many objects cannot fail for want of
 * memory or slots. It changes nothing that is saved, so an edit of many calls can fail here, before
 * it has begun. Shapes with a scale need sn_scale_reserve too. */
SN_API sn_status sn_world_reserve(sn_world *world, const sn_room *room);

/* Saves and rollback --------------------------------------------------------------------------- */

/* Writes everything, in a form that every later release loads on any machine. `size` receives the
 * bytes needed; with a NULL buffer nothing else happens. */
SN_API sn_status sn_world_save(const sn_world *world, void *buffer, size_t capacity, size_t *size);

/* Replaces the world's contents. Handles and user data come back as saved; the world keeps its own
 * threads, instruction set and hooks. */
SN_API sn_status sn_world_load(sn_world *world, const void *buffer, size_t size);

/* The same for rollback: much faster, without hull and mesh data, and only for this build of the
 * library. The world restored into must still hold the snapshot's geometries. */
SN_API sn_status sn_world_snapshot(const sn_world *world, void *buffer, size_t capacity,
                                   size_t *size);
SN_API sn_status sn_world_restore(sn_world *world, const void *buffer, size_t size);

/* Bodies --------------------------------------------------------------------------------------- */

enum { SN_DYNAMIC, SN_KINEMATIC, SN_STATIC };

enum {
    SN_BODY_NEVER_SLEEPS = 1,
    SN_BODY_FROZEN = 2, /* held in place like a static body; see sn_body_freeze */
    /* It stops and leaves the world: nothing meets it or finds it, and its joints hold nothing. */
    SN_BODY_DISABLED = 4,
    /* When it becomes dynamic, it goes on as sn_body_move_to moved it in the last step. */
    SN_BODY_KEEPS_VELOCITY = 8
};

/* Bits of sn_body_def.locks: the world axes that a dynamic body's centre of mass cannot move along,
 * and those that it cannot turn about. */
enum {
    SN_LOCK_X = 1,
    SN_LOCK_Y = 2,
    SN_LOCK_Z = 4,
    SN_LOCK_SPIN_X = 8,
    SN_LOCK_SPIN_Y = 16,
    SN_LOCK_SPIN_Z = 32
};

typedef struct {
    float mass;
    sn_vec3 center;   /* of mass, from the body's origin */
    sn_vec3 inertia;  /* the tensor's xx, yy, zz about the centre of mass, in the body's axes */
    sn_vec3 products; /* its xy, xz, yz entries */
} sn_mass;

typedef struct {
    uint32_t size;
    uint32_t type; /* SN_DYNAMIC */
    sn_pose pose;
    sn_vec3 velocity, spin;                /* of the centre of mass, in world axes */
    float linear_damping, angular_damping; /* 0, in 1/s */
    uint64_t user_data;
    float gravity_scale; /* 1 */
    uint32_t flags;
    /* With mass.mass 0, the default, the shapes give the mass. A dynamic body that has none either
     * way moves as 1 kg with an inertia of 1 kg m^2. */
    sn_mass mass;
    uint32_t locks;    /* 0; SN_LOCK_ bits */
    float sleep_speed; /* 0: as the world */
} sn_body_def;

/* Complete: it never grows. */
typedef struct {
    sn_pose pose;
    sn_vec3 velocity, spin;
} sn_body_state;

typedef struct {
    sn_mass mass; /* in use, from the shapes or the def */
    uint32_t awake;
    uint32_t reserved;
    sn_point center; /* of mass, in the world */
    /* As in its state, or as sn_body_move_to moved it in the last step. */
    sn_vec3 velocity, spin;
} sn_body_info;

SN_API sn_status sn_body_def_init(sn_body_def *def, size_t size);

/* Null on failure, as for every create. */
SN_API sn_body sn_body_create(sn_world *world, const sn_body_def *def);

/* Destroys its shapes and joints too. */
SN_API sn_status sn_body_destroy(sn_world *world, sn_body body);

/* Everything can be changed live. The def has the present pose and velocity, so get it afresh for
 * each change. When the centre of mass moves, the body's points keep their places and velocities,
 * and so do its joints. */
SN_API sn_status sn_body_get(const sn_world *world, sn_body body, sn_body_def *def, size_t size);
SN_API sn_status sn_body_set(sn_world *world, sn_body body, const sn_body_def *def);
SN_API sn_status sn_body_inspect(const sn_world *world, sn_body body, sn_body_info *info,
                                 size_t size);

/* Reads, or teleports and sets moving, many bodies at once. */
SN_API sn_status sn_body_states(const sn_world *world, const sn_body *bodies, size_t count,
                                sn_body_state *out);
SN_API sn_status sn_body_set_states(sn_world *world, const sn_body *bodies, size_t count,
                                    const sn_body_state *states);

/* Moves a kinematic body to `pose` over the next step, pushing what it meets, and stops it there.
 */
SN_API sn_status sn_body_move_to(sn_world *world, sn_body body, const sn_pose *pose);

/* Forces act at the centre of mass, or at a point in the world, throughout the next step. */
SN_API sn_status sn_body_apply_force(sn_world *world, sn_body body, sn_vec3 force, sn_vec3 torque);
SN_API sn_status sn_body_apply_force_at(sn_world *world, sn_body body, sn_vec3 force, sn_point at);

/* A force that is like gravity: it wakes nothing, keeps nothing awake, and passes over a sleeper.
 */
SN_API sn_status sn_body_apply_field_force(sn_world *world, sn_body body, sn_vec3 force,
                                           sn_vec3 torque);

/* Impulses change the velocity at once. */
SN_API sn_status sn_body_apply_impulse(sn_world *world, sn_body body, sn_vec3 linear,
                                       sn_vec3 angular);
SN_API sn_status sn_body_apply_impulse_at(sn_world *world, sn_body body, sn_vec3 impulse,
                                          sn_point at);

/* Wakes the body's island, or with `awake` 0 stops it and puts it to sleep. */
SN_API sn_status sn_body_set_awake(sn_world *world, sn_body body, int32_t awake);

/* Freezes the body and every dynamic body jointed to it, however indirectly, or with `frozen` 0
 * lets them go from rest. */
SN_API sn_status sn_body_freeze(sn_world *world, sn_body body, int32_t frozen);

/* Lists what is on a body, oldest first. */
SN_API size_t sn_body_shapes(const sn_world *world, sn_body body, sn_shape *out, size_t capacity);
SN_API size_t sn_body_joints(const sn_world *world, sn_body body, sn_joint *out, size_t capacity);

/* Lets two bodies pass through each other, or with `excepted` 0 meet again. Unlike a joint, this
 * does not wake or solve them together. It goes when either is destroyed. */
SN_API sn_status sn_body_set_exception(sn_world *world, sn_body a, sn_body b, int32_t excepted);

/* Lists the bodies that it has exceptions with, oldest first. */
SN_API size_t sn_body_exceptions(const sn_world *world, sn_body body, sn_body *out,
                                 size_t capacity);

/* Hulls, meshes and height fields -------------------------------------------------------------- */

/* The convex hull of `count` points, each three floats, `stride` bytes apart (0: packed). It keeps
 * the `max_vertices` that stand out most (at least 4; 0: SN_MAX_HULL_VERTICES). Like meshes and
 * height fields, any number of shapes can share it. */
SN_API sn_geometry sn_hull_create(sn_world *world, const void *points, size_t count, size_t stride,
                                  uint32_t max_vertices);

/* What a triangle or a cell has in place of its shape's values. */
typedef struct {
    float friction, restitution, rolling_resistance;
    uint32_t flags; /* SN_SHAPE_ROUGH and SN_SHAPE_ABSORBENT */
} sn_material;

enum {
    SN_MESH_ONE_SIDED = 1, /* shapes pass through it from behind */
    SN_MESH_CLOCKWISE = 2  /* a triangle's front is the side from which its corners run clockwise */
};

/* Duplicate vertices are merged and triangles without area dropped. */
typedef struct {
    uint32_t size;
    uint32_t vertex_count;
    uint32_t vertex_stride; /* 12 bytes from one vertex's three floats to the next's */
    uint32_t triangle_count;
    uint32_t index_size; /* 4 or 2 bytes */
    uint32_t flags;      /* 0: both sides collide; SN_MESH_ bits */
    const void *vertices;
    const void *indices;             /* three for each triangle; NULL: the vertices in order */
    const uint8_t *material_indices; /* NULL: all 0. One for each triangle. */
    const sn_material *materials;    /* NULL: the shape's values, and indices are only reported */
    uint32_t material_count;
    uint32_t reserved;
} sn_mesh_def;

SN_API sn_status sn_mesh_def_init(sn_mesh_def *def, size_t size);
SN_API sn_geometry sn_mesh_create(sn_world *world, const sn_mesh_def *def);

/* Sample (column, row) is at (column, heights[row * columns + column], row) times `scale`. */
SN_API sn_geometry sn_height_field_create(sn_world *world, const float *heights, uint32_t columns,
                                          uint32_t rows, sn_vec3 scale);

/* The same with holes, materials or one side. */
typedef struct {
    uint32_t size;
    uint32_t columns, rows;
    sn_vec3 scale;  /* 1, 1, 1 */
    uint32_t flags; /* 0; SN_MESH_ONE_SIDED makes only its top collide */
    uint32_t material_count;
    const float *heights;            /* a NaN takes away the triangles that have it for a corner */
    const uint8_t *material_indices; /* NULL: all 0. For each cell, row * (columns - 1) + column. */
    const sn_material *materials;    /* NULL, as for a mesh */
} sn_height_field_def;

SN_API sn_status sn_height_field_def_init(sn_height_field_def *def, size_t size);
SN_API sn_geometry sn_height_field_create_from(sn_world *world, const sn_height_field_def *def);

/* Gives the world each of `count` geometries of `source`, whole, and writes their handles in it.
 * Where the world already has an equal one, that one is used. `out` may be `geometries`. */
SN_API sn_status sn_geometry_copy(sn_world *world, const sn_world *source,
                                  const sn_geometry *geometries, size_t count, sn_geometry *out);

/* The same without a copy. The memory goes back through the hooks that allocated it, on the thread
 * of whichever world lets go of it last. So those hooks must last as long as any of the worlds, and
 * `release` must be safe on their threads. The C library's are. */
SN_API sn_status sn_geometry_share(sn_world *world, const sn_world *source,
                                   const sn_geometry *geometries, size_t count, sn_geometry *out);

/* As sn_world_reserve, for what scale adds to copies of the shapes of `source`. It lasts until the
 * next such call, load or restore. */
SN_API sn_status sn_scale_reserve(sn_world *world, const sn_world *source);

/* Refused while a shape uses the geometry. */
SN_API sn_status sn_geometry_destroy(sn_world *world, sn_geometry geometry);

/* Lists its triangles, writing three corners for each, counter-clockwise from outside. */
SN_API size_t sn_geometry_triangles(const sn_world *world, sn_geometry geometry, sn_vec3 *corners,
                                    size_t capacity);

/* Shapes --------------------------------------------------------------------------------------- */

/* Meshes, height fields and planes go on static and kinematic bodies only. A plane is solid below
 * its frame's y = 0. A separation ray runs down its Y, from half_height to its tip at -half_height,
 * and is pushed back along itself until the tip is clear. It has no mass, and no query finds it. */
enum {
    SN_SPHERE,
    SN_BOX,
    SN_CAPSULE,
    SN_CYLINDER,
    SN_HULL,
    SN_MESH,
    SN_HEIGHT_FIELD,
    SN_PLANE,
    SN_SEPARATION_RAY
};

enum {
    SN_SHAPE_SENSOR = 1,         /* reports overlaps; has no mass and pushes nothing */
    SN_SHAPE_SENSES_SENSORS = 2, /* as a sensor, finds other sensors too */
    SN_SHAPE_SENSES_STATIC = 4,  /* as a sensor on a static body, finds static shapes too */
    SN_SHAPE_HOOKED = 8,         /* its contacts go to the world's on_contact */
    /* Keeps each point's impulse for sn_body_contact_points. On a kinematic body, it also reports
     * touching what is static or kinematic. */
    SN_SHAPE_REPORTS_POINTS = 16,
    SN_SHAPE_ROUGH = 32, /* its friction is used unmixed; the larger, if both shapes are rough */
    SN_SHAPE_ABSORBENT = 64,       /* its restitution is taken off the other shape's */
    SN_SHAPE_SLIDES_ON_SLOPE = 128 /* a separation ray is pushed along the surface's normal */
};

/* What a shape's surface does beyond plain friction. Vectors are in the shape's own axes. */
typedef struct {
    /* 0. It drags what touches it, as if it moved like this about the shape's origin. */
    sn_vec3 velocity, spin;
    /* 0. Otherwise it is solid only to what comes at it from this side, within 60 degrees. */
    sn_vec3 one_way;
    /* 0, 1. If there is an axis, friction along it is so many times that across it. */
    sn_vec3 friction_axis;
    float axial_friction;
    /* 0, 0, 1: a tyre's slip curve. Slip is the speed of sliding over that of rolling. Friction
     * rises in proportion up to peak_slip. With a sliding_slip above that, it then falls to the
     * share sliding_friction of its peak. */
    float peak_slip, sliding_slip, sliding_friction;
    /* 0 N: none. Otherwise a contact bears no more than this. Past it the shapes sink into each
     * other, and are not pushed out again. */
    float yield_force;
    uint32_t reserved[3]; /* zero */
} sn_surface;

typedef struct {
    uint32_t size;
    uint32_t type; /* SN_SPHERE */
    sn_frame frame;
    sn_vec3 half_extents; /* 0.5 each: box */
    /* 0.5, 0.5. Capsules and cylinders lie along Y; a capsule's half height leaves out its caps. */
    float radius, half_height;
    float density; /* 1000 kg/m^3 */
    float mass;    /* 0; above 0 it is used instead of the density */
    /* 0.6, 0. A pair mixes its two shapes' by the world's rules. */
    float friction, restitution;
    uint32_t group; /* 0; shapes of one nonzero group pass through each other */
    /* 1, all. By default, two shapes meet if each one's category is in the other's mask. */
    uint32_t category, mask;
    uint32_t flags;
    uint64_t user_data;
    sn_geometry geometry; /* hull, mesh, height field */
    /* 0 m: the torque against rolling for each newton of load. A pair uses the larger. */
    float rolling_resistance;
    uint32_t reserved;
    sn_surface surface;
    /* 1, 1, 1; all zero means the same. Stretches a hull, mesh or height field along the frame's
     * axes. A negative part mirrors it. */
    sn_vec3 scale;
    uint32_t reserved_2;
} sn_shape_def;

SN_API sn_status sn_shape_def_init(sn_shape_def *def, size_t size);
SN_API sn_shape sn_shape_create(sn_world *world, sn_body body, const sn_shape_def *def);
SN_API sn_status sn_shape_destroy(sn_world *world, sn_shape shape);
SN_API sn_status sn_shape_get(const sn_world *world, sn_shape shape, sn_shape_def *def,
                              size_t size);
SN_API sn_status sn_shape_set(sn_world *world, sn_shape shape, const sn_shape_def *def);
SN_API sn_body sn_shape_body(const sn_world *world, sn_shape shape);

/* Joints ---------------------------------------------------------------------------------------
 * There is one joint: two frames, a range for each coordinate, and drives. The named joints are
 * presets of it, so any limit goes with any motor.
 *
 * Its coordinates are frame B as seen from frame A: x, y, z, the distance, and three angles.
 * Rotation is swing * twist. Twist is about X, and counts whole turns wherever swing is bounded.
 * swing_y and swing_z are the swing's rotation vector, held inside an ellipse whose four semi-axes
 * are their bounds (lower <= 0 <= upper, at most 0.99 pi). One swing axis locked leaves the other a
 * plain interval, an infinite bound gives a strip, and a zero bound a half ellipse. Hinges turn
 * about X and sliders slide along X. */

/* Other ways to measure and bound the swing. In these, swing_y and swing_z each have an interval
 * of their own within 0.99 pi of zero, which need not hold zero.
 * Pyramid: with s the swing as a quaternion, they are 2 atan(s.y / s.w) and 2 atan(s.z / s.w).
 * Cardan: rotation is swing_y about Y * twist about X * swing_z about Z, so they are the angles of
 * a cross's two pins. The twist must be bounded, within 0.45 pi of zero. */
enum { SN_SWING_ELLIPSE, SN_SWING_PYRAMID, SN_SWING_CARDAN };

/* Equal bounds lock a coordinate; -INFINITY, INFINITY leave it free. */
typedef struct {
    float lower, upper;
} sn_range;

/* The frequency at which the joint's two bodies would ring, with its rigid locks held. */
typedef struct {
    float hertz, damping_ratio;
} sn_softness;

enum { SN_SPRING_HERTZ, SN_SPRING_STIFFNESS };

/* A motor and a spring. Locked axes are left out, and a cap bounds the length of the whole force
 * or torque vector. An angular drive on all three axes takes the shortest arc to its target, and
 * `velocity` is a spin in frame A; on fewer axes, errors and velocities are those of the
 * coordinates. */
typedef struct {
    sn_vec3 target; /* x, y, z or twist, swing_y, swing_z. Moving it never moves the limits. */

    /* The motor reaches velocity + (servo_gain * error, at most servo_speed), within motor_cap. */
    uint32_t motor_axes; /* 7: a bit for each axis */
    sn_vec3 velocity;    /* turns with body A, so it need not be set again each step */
    float servo_gain, servo_speed, motor_cap; /* 0, INFINITY, 0 */

    /* The spring pulls to the target within spring_cap. On the angular drive this is the angular
     * hold: it gives under a load past the cap, and turns back when the load goes. */
    uint32_t spring_axes, spring_mode; /* 7, SN_SPRING_HERTZ */
    sn_softness spring;                /* 8 Hz, ratio 1 */
    float stiffness, damping;          /* N/m and N s/m, or N m/rad and N m s/rad */
    float spring_cap;                  /* 0 */

    uint32_t reserved[5]; /* zero */
} sn_drive;

/* One axis's own settings for a drive; a field left at 0 takes the drive's value. Once any axis has
 * a motor_cap, each has a motor of its own, and a cap bounds that axis alone. Once any has one of
 * the other fields, the same holds for the spring. */
typedef struct {
    float motor_cap, spring_cap;
    sn_softness spring;
    float stiffness, damping;
} sn_drive_axis;

enum {
    SN_JOINT_OFF = 1, /* holds nothing. Breaking sets it; clear it to mend the joint. */
    /* No part of a construction: sn_body_freeze stops at it, and blueprints leave it out. */
    SN_JOINT_TRANSIENT = 2
};

typedef struct {
    uint32_t size;
    uint32_t collide; /* 0: the two bodies pass through each other */
    sn_body a, b;     /* fixed for the joint's life; `a` may be SN_WORLD */
    sn_frame frame_a, frame_b;
    sn_range x, y, z, twist, swing_y, swing_z;
    sn_range distance; /* between the frames' origins: a rod if locked, a rope if 0 to length */
    sn_softness linear_softness, angular_softness; /* of locks and limits; rigid by default */
    sn_drive linear, angular;
    /* Along the distance, x only: a winch or a bungee. It only pulls when distance.lower is 0. */
    sn_drive radial;
    /* INFINITY. A broken joint keeps its handle, is switched off, and sends an event. */
    float break_force, break_torque;
    uint64_t user_data;
    uint32_t flags;
    uint32_t solver; /* SN_SOLVER_AUTO: as the world. Else for its whole mechanism; direct wins. */
    /* Added to frame_a.p: what a float cannot hold of an anchor far from the origin. */
    sn_vec3 frame_a_remainder;
    uint32_t reserved;
    float tolerance;                               /* 0: as the world */
    uint32_t swing_mode;                           /* SN_SWING_ELLIPSE */
    sn_drive_axis linear_axes[3], angular_axes[3]; /* zero */
} sn_joint_def;

/* Presets. A ball is a point joint: give it swing and twist ranges for a cone or an ellipse. A
 * drive is free on all axes. A universal joint couples shafts along the two frames' X axes through
 * a cross, whose pins are frame A's Y and frame B's Z. */
enum {
    SN_POINT,
    SN_BALL = SN_POINT,
    SN_DISTANCE,
    SN_WELD,
    SN_HINGE,
    SN_SLIDER,
    SN_DRIVE,
    SN_UNIVERSAL
};

/* Puts frame A at `at` and frame B at `at_b`, both in the world. With `at_b` NULL both are at `at`,
 * so the bodies' present relative pose is the joint's zero. SN_DISTANCE locks the distance between
 * the two, and SN_UNIVERSAL rolls frame B about its X to square the cross. With `at` NULL it is
 * body B's pose. A failure leaves a def that sn_joint_create refuses. */
SN_API sn_status sn_joint_def_init(sn_joint_def *def, size_t size, const sn_world *world,
                                   int32_t preset, sn_body a, sn_body b, const sn_pose *at,
                                   const sn_pose *at_b);
SN_API sn_joint sn_joint_create(sn_world *world, const sn_joint_def *def);

/* Destroys the gears on it too. */
SN_API sn_status sn_joint_destroy(sn_world *world, sn_joint joint);

/* All but the bodies can be changed live. The warm start is kept; a real change wakes the bodies.
 */
SN_API sn_status sn_joint_get(const sn_world *world, sn_joint joint, sn_joint_def *def,
                              size_t size);
SN_API sn_status sn_joint_set(sn_world *world, sn_joint joint, const sn_joint_def *def);

/* Sets the count of a joint whose twist counts turns: the twist changes by whole turns, to the
 * value nearest 2 pi * turns. Nothing moves, and gears on it stay in mesh. */
SN_API sn_status sn_joint_set_turns(sn_world *world, sn_joint joint, double turns);

/* A joint's three drives. */
enum { SN_LINEAR, SN_ANGULAR, SN_RADIAL };

/* Cheap bulk changes to one drive of many joints: its target, its velocity or its motor_cap. */
SN_API sn_status sn_joint_set_targets(sn_world *world, uint32_t drive, const sn_joint *joints,
                                      size_t count, const sn_vec3 *targets);
SN_API sn_status sn_joint_set_velocities(sn_world *world, uint32_t drive, const sn_joint *joints,
                                         size_t count, const sn_vec3 *velocities);
SN_API sn_status sn_joint_set_motor_caps(sn_world *world, uint32_t drive, const sn_joint *joints,
                                         size_t count, const float *caps);

#define SN_MAX_CURVE_POINTS 8

typedef struct {
    float speed, cap;
} sn_curve_point;

/* Makes a motor's strength depend on how fast it runs the way it is pushing: straight lines
 * between points of rising speed, level beyond them, and never above motor_cap. A count of 0
 * removes the curve. */
SN_API sn_status sn_joint_set_curve(sn_world *world, sn_joint joint, uint32_t drive,
                                    const sn_curve_point *points, size_t count);
SN_API size_t sn_joint_curve(const sn_world *world, sn_joint joint, uint32_t drive,
                             sn_curve_point *out, size_t capacity);

/* Bits of sn_joint_state.limits. The ellipse sets the bits of both swings. */
enum {
    SN_LIMIT_X = 1,
    SN_LIMIT_Y = 2,
    SN_LIMIT_Z = 4,
    SN_LIMIT_TWIST = 8,
    SN_LIMIT_SWING_Y = 16,
    SN_LIMIT_SWING_Z = 32,
    SN_LIMIT_DISTANCE = 64
};

/* Forces are means over the last step in which the joint was awake. */
typedef struct {
    sn_vec3 position; /* x, y, z */
    float distance;
    double twist;
    float swing_y, swing_z;
    sn_vec3 velocity; /* the rates of x, y, z */
    float distance_rate;
    sn_vec3 angle_rates; /* of twist, swing_y, swing_z */
    /* All that the joint puts on body B, in world axes, the torque about frame B's origin. Body A
     * gets the opposite. */
    sn_vec3 force, torque;
    /* Each drive's share, along its own axes, indexed by SN_LINEAR, SN_ANGULAR and SN_RADIAL. */
    sn_vec3 motor[3], spring[3];
    float linear_error, angular_error;      /* how far the pose is outside the ranges */
    uint32_t limits;                        /* SN_LIMIT_ bits: the limits that carry load */
    uint32_t motors_capped, springs_capped; /* 1 << SN_LINEAR and so on: at its cap */
    uint32_t flags;                         /* as in the def */
    uint32_t solver; /* SN_SOLVER_WIDE or SN_SOLVER_DIRECT; SN_SOLVER_AUTO before its first step */
    /* SN_LIMIT_ bits: the coordinates whose motor, and whose spring, is at its cap. */
    uint32_t motor_axes_capped, spring_axes_capped;
} sn_joint_state;

/* `size` is that of one sn_joint_state. */
SN_API sn_status sn_joint_states(const sn_world *world, const sn_joint *joints, size_t count,
                                 sn_joint_state *out, size_t size);

/* Gears ----------------------------------------------------------------------------------------
 * A gear holds the sum of weight * coordinate constant over two or three joints: gear pairs, belts,
 * rack and pinion, lead screw, differential, planetary set. With a rope's paid-out length as a
 * term it is a winch drum. */

/* SN_FREE_AXIS is a hinge's angle or a slider's travel. SN_ROPE_LENGTH is distance.upper of a rope
 * or rod, which the gear then moves. */
enum { SN_FREE_AXIS, SN_ROPE_LENGTH };

enum {
    SN_GEAR_OFF = 1 /* out of mesh. Breaking sets it; clearing it meshes at the present pose. */
};

typedef struct {
    uint32_t size;
    float weights[3];                /* 1, 1, 0 */
    sn_joint joints[3];              /* the third may be null */
    uint32_t coordinates[3];         /* SN_FREE_AXIS */
    float slip_torque, break_torque; /* at joints[0], a force if that slides; INFINITY */
    uint32_t flags;
    uint64_t user_data;
} sn_gear_def;

typedef struct {
    float torque; /* on joints[0], the mean over the last step */
    float error;  /* the sum's drift, in the units of joints[0] */
    uint32_t slipping;
    uint32_t flags; /* as in the def */
} sn_gear_info;

SN_API sn_status sn_gear_def_init(sn_gear_def *def, size_t size);
SN_API sn_gear sn_gear_create(sn_world *world, const sn_gear_def *def);
SN_API sn_status sn_gear_destroy(sn_world *world, sn_gear gear);

/* All but the joints and coordinates can be changed live. New weights mesh at the present pose. */
SN_API sn_status sn_gear_get(const sn_world *world, sn_gear gear, sn_gear_def *def, size_t size);
SN_API sn_status sn_gear_set(sn_world *world, sn_gear gear, const sn_gear_def *def);
SN_API sn_status sn_gear_inspect(const sn_world *world, sn_gear gear, sn_gear_info *info,
                                 size_t size);

/* Queries -------------------------------------------------------------------------------------- */

enum { SN_FILTER_SENSORS = 1 /* find sensors too */ };

/* Which shapes a query finds. A NULL filter finds all but sensors. */
typedef struct {
    uint32_t mask;  /* shapes whose category is in it: 0 finds none, UINT32_MAX all */
    uint32_t group; /* if not 0, skips this group */
    sn_body ignore; /* if not null, skips this body */
    uint32_t flags;
    uint32_t reserved[3]; /* zero */
} sn_filter;

enum {
    SN_HIT_INSIDE = 1,   /* the cast starts inside the shape, or in overlap with it */
    SN_HIT_BACK_FACE = 2 /* on the back of a triangle: see SN_MESH_CLOCKWISE */
};

typedef struct {
    sn_shape shape; /* null: nothing was hit */
    sn_body body;
    sn_point point;
    sn_vec3 normal;    /* out of the shape that was hit */
    float fraction;    /* of the translation; 0 if the cast starts in overlap */
    uint32_t triangle; /* of a mesh, as numbered in its def, or of a height field */
    float distance;    /* to the query's shape along the normal, negative in overlap; 0 in casts */
    uint32_t flags;    /* SN_HIT_ bits */
    uint32_t material; /* that triangle's index */
    uint32_t reserved[4];
} sn_hit;

/* Finds the first shape on the way from `origin` to origin + translation. A ray that starts at the
 * `point` where the last one ended is free to leave that surface or to run along it. */
SN_API sn_status sn_world_cast_ray(const sn_world *world, sn_point origin, sn_vec3 translation,
                                   const sn_filter *filter, sn_hit *hit);

/* The same for a convex shape or a separation ray, placed as if on a body at `pose`. What it only
 * touches, as where the last cast stopped, blocks it going in, but not leaving or sliding. */
SN_API sn_status sn_world_cast_shape(const sn_world *world, const sn_shape_def *shape,
                                     const sn_pose *pose, sn_vec3 translation,
                                     const sn_filter *filter, sn_hit *hit);

/* Lists the shapes that overlap a convex shape, in slot order; `count` receives how many. */
SN_API sn_status sn_world_overlap(const sn_world *world, const sn_shape_def *shape,
                                  const sn_pose *pose, const sn_filter *filter, sn_shape *out,
                                  size_t capacity, size_t *count);

/* Returns 0 to skip a shape that has passed the filter. It runs on the querying thread, for shapes
 * that may be near, in no fixed order and perhaps more than once for each. So its answer must
 * depend on the shape alone. It may read the world, but not change it. */
typedef int32_t sn_query_hook(void *context, sn_shape shape, sn_body body);

enum {
    SN_QUERY_SKIP_INSIDE = 1,     /* a cast passes the solids and triangles that it starts in */
    SN_QUERY_SKIP_BACK_FACES = 2, /* of meshes and height fields */
    SN_QUERY_ONCE_PER_SHAPE = 4,  /* a mesh or height field gives only its first hit */
    SN_QUERY_ONLY_SENSORS = 8,
    SN_QUERY_SKIP_DYNAMIC = 16, /* bodies by their type; a frozen one counts as static */
    SN_QUERY_SKIP_KINEMATIC = 32,
    SN_QUERY_SKIP_STATIC = 64,
    SN_QUERY_MANIFOLDS = 128 /* sn_world_collide gives up to four points where faces meet */
};

/* What the three calls below ask with, and of what. */
typedef struct {
    uint32_t size;
    uint32_t flags;            /* 0 */
    const sn_shape_def *shape; /* NULL: the point pose.p. Else convex, as if on a body at `pose`. */
    sn_pose pose;
    sn_filter filter;      /* all but sensors */
    sn_body body;          /* null; else only this body's shapes are found */
    sn_query_hook *accept; /* NULL */
    void *context;
} sn_query_def;

SN_API sn_status sn_query_def_init(sn_query_def *def, size_t size);

/* Lists all that a ray or a shape meets on its way, first to last: each shape once, and for a ray
 * each crossing of a mesh. `count` receives how many there are in all. If it is NULL, no time is
 * spent on those that do not fit, and the rest of `hits` is filled with misses. */
SN_API sn_status sn_world_cast(const sn_world *world, const sn_query_def *query,
                               sn_vec3 translation, sn_hit *hits, size_t capacity, size_t *count);

/* Lists where the query's shape overlaps others or is within `margin` of them, deepest first: a
 * point for each convex shape, and one for each way in which a mesh faces it, up to
 * SN_MAX_MESH_HITS. The query's own point is at point + normal * distance. `count` is as above. */
#define SN_MAX_MESH_HITS 32
SN_API sn_status sn_world_collide(const sn_world *world, const sn_query_def *query, float margin,
                                  sn_hit *hits, size_t capacity, size_t *count);

/* Finds the nearest point of any shape within `reach`, which may be INFINITY, or the deepest. */
SN_API sn_status sn_world_closest(const sn_world *world, const sn_query_def *query, float reach,
                                  sn_hit *hit);

/* Events --------------------------------------------------------------------------------------- */

typedef struct {
    sn_shape shape_a, shape_b;
    sn_body body_a, body_b;
    sn_point point;
    sn_vec3 normal;              /* from A to B */
    float impulse;               /* along the normal over the step, N s */
    float approach_speed;        /* before the step */
    float slip_speed;            /* after it */
    uint32_t triangle, material; /* under the most load, if a shape is a mesh or height field */
    uint32_t reserved[6];
} sn_contact;

typedef struct {
    sn_shape sensor, visitor;
    sn_body sensor_body, visitor_body;
    uint32_t reserved[4];
} sn_overlap;

/* What happened in the last step, in the same order on every machine. The arrays last until the
 * next step, load or restore. What has ended may name objects that are gone. */
typedef struct {
    const sn_contact *contacts_begun, *contacts_ended;
    const sn_overlap *overlaps_begun, *overlaps_ended;
    const sn_joint *joints_broken;
    const sn_gear *gears_broken;
    const sn_body *bodies_moved, *bodies_slept;
    uint32_t contacts_begun_count, contacts_ended_count;
    uint32_t overlaps_begun_count, overlaps_ended_count;
    uint32_t joints_broken_count, gears_broken_count;
    uint32_t bodies_moved_count, bodies_slept_count;
} sn_events;

SN_API sn_status sn_world_events(const sn_world *world, sn_events *events, size_t size);

/* Lists the contacts that touch a body now: for skid sounds, or to see what a foot stands on. */
SN_API size_t sn_body_contacts(const sn_world *world, sn_body body, sn_contact *out,
                               size_t capacity);

/* One point of a contact, as seen from the body that was asked about. */
typedef struct {
    sn_shape shape, other_shape;
    sn_body other_body;
    sn_point point;
    sn_vec3 normal;   /* out of the other shape */
    float separation; /* before the step; negative in overlap */
    /* On this body over the last step, with friction, N s. Without SN_SHAPE_REPORTS_POINTS on
     * either shape, only the points' sum along the normal is exact in an impact. */
    sn_vec3 impulse;
    sn_vec3 velocity, other_velocity; /* of each surface at the point, after the step */
    uint32_t triangle, material;      /* if either shape is a mesh or height field */
    uint32_t reserved[3];
} sn_contact_point;

/* Lists the points at which a body touches others. */
SN_API size_t sn_body_contact_points(const sn_world *world, sn_body body, sn_contact_point *out,
                                     size_t capacity);

/* Debug drawing -------------------------------------------------------------------------------- */

enum { SN_DRAW_SHAPES = 1, SN_DRAW_CONTACTS = 2, SN_DRAW_JOINTS = 4, SN_DRAW_LIMITS = 8 };

/* What a line or dot stands for; the colours are yours. */
enum {
    SN_INK_AWAKE,
    SN_INK_ASLEEP,
    SN_INK_FIXED,
    SN_INK_SENSOR,
    SN_INK_CONTACT,
    SN_INK_AXIS_X,
    SN_INK_AXIS_Y,
    SN_INK_AXIS_Z,
    SN_INK_RIGID,   /* from a body to a joint that cannot turn */
    SN_INK_TURNING, /* from a body to a joint that can */
    SN_INK_LIMIT,
    SN_INK_LIMIT_REACHED
};

typedef struct {
    uint32_t size;
    uint32_t what; /* all SN_DRAW_ bits */
    float scale;   /* 0.2 m: the size of frames, arcs and normals */
    uint32_t reserved;
    void (*line)(void *context, sn_point from, sn_point to, uint32_t ink);
    void (*dot)(void *context, sn_point at, uint32_t ink); /* may be NULL */
    /* If not NULL, gets each shape and its place in the world instead of its lines. */
    void (*shape)(void *context, sn_shape shape, const sn_shape_def *def, const sn_pose *at,
                  uint32_t ink);
    void *context;
} sn_draw_def;

SN_API sn_status sn_draw_def_init(sn_draw_def *def, size_t size);
SN_API sn_status sn_world_draw(const sn_world *world, const sn_draw_def *def);

/* Records --------------------------------------------------------------------------------------
 * A record is an array of 64-bit words that is saved, loaded and rolled back with the world. The
 * rope, ragdoll and hand kits keep their state in records, and a game can too. */

/* Kinds below this are the library's. */
#define SN_FIRST_USER_RECORD 256

/* The words start as zero. */
SN_API sn_record sn_record_create(sn_world *world, uint32_t kind, size_t count);
SN_API sn_status sn_record_destroy(sn_world *world, sn_record record);

/* As sn_world_reserve, for the next `count` records if they are made with these numbers of words
 * and none is destroyed first. */
SN_API sn_status sn_record_reserve(sn_world *world, const size_t *words, size_t count);

/* Keeps the words that fit; new ones are zero. Shrinking never fails, nor does growing back before
 * the next load or restore. */
SN_API sn_status sn_record_resize(sn_world *world, sn_record record, size_t count);
SN_API sn_status sn_record_write(sn_world *world, sn_record record, size_t first,
                                 const uint64_t *words, size_t count);

/* The record's words, until it is next resized or the world is loaded or restored. NULL if it is
 * stale or of another kind, which is no error. */
SN_API const uint64_t *sn_record_words(const sn_world *world, sn_record record, uint32_t kind,
                                       size_t *count);
SN_API size_t sn_world_records(const sn_world *world, uint32_t kind, sn_record *out,
                               size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
