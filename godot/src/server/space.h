/* A space is one of the library's worlds. */
#pragma once

#include "server/field.h"
#include "server/server.h"

enum { SPACE_PARAMETERS = 8 };

typedef struct {
    gd_rid area, other;
    uint64_t other_id;
    uint32_t other_shape, area_shape;
    bool other_is_area, entered;
} overlap_event;

typedef struct {
    sn_geometry geometry;
    uint64_t step;
} retired_geometry;

typedef struct space {
    resource named;
    sn_world *world;
    sn_body ground; /* stands for the world as a joint's second body; null until one needs it */
    gd_object *state;
    field ambient;
    float parameters[SPACE_PARAMETERS];
    float last_step;
    uint64_t steps;
    uint32_t debug_contacts;

    /* By the slots of the library's handles. A rope's links have none. */
    LIST(struct object *) objects;
    LIST(struct attachment *) attachments;

    rid_list tended; /* bodies, joints and ropes that need some work in every step */
    /* What Godot has yet to hear of. */
    rid_list unsynced, broken;
    LIST(overlap_event) overlap_events;
    rid_list changed_areas;

    /* Once there are snapshots, which need their geometries, those are kept for a while. */
    sn_record snapshot_record;
    LIST(retired_geometry) retired;
} space;

/* Whom one of the library's shapes belongs to. */
typedef struct {
    struct object *owner;
    uint32_t index;          /* of the shape, as Godot counts them */
    struct attachment *part; /* NULL for a rope */
} shape_owner;

/* The shape must exist. */
shape_owner space_identify(const space *in, sn_shape handle);

/* NULL if the body is gone, or is no body or area of Godot's. */
struct object *space_object(const space *in, sn_body handle);

/* Gives the world the space's gravity and sleep settings. */
void space_write_settings(space *in);

/* Destroys a geometry that no shape uses, now or when snapshots no longer need it. */
void space_retire_geometry(space *in, sn_geometry geometry);
void space_release_retired(space *in);

/* Reads an argument that is a space or null. */
bool space_at(const gd_call *call, int i, space **out);

gd_object *space_state(space *in);

/* It must be empty. */
void space_destroy(space *in);

extern const gd_method space_methods[];
