/* What bodies and areas have in common: a place, layers, and a numbered list of shapes. */
#pragma once

#include "server/form.h"

/* A shape on an object. */
typedef struct attachment {
    struct object *owner;
    shape *source;
    uint32_t index, place_among_users;
    gd_transform transform;
    bool disabled;
    bool stale;      /* its pieces are not yet what it calls for */
    uint64_t serial; /* new at each change of its pieces, which have it as their user data */
    LIST(sn_shape) pieces;
    geometry_list baked;
    form as_convex; /* of a mesh, made when the object first tests a motion */
} attachment;

typedef struct object {
    resource named;
    sn_body_state state;
    sn_vec3 scale;
    uint32_t layer, mask;
    space *in;
    sn_body handle; /* null until it is committed to a space */
    uint64_t instance_id;
    bool pickable;
    bool has_stale_shapes;
    LIST(attachment *) shapes;
} object;

/* Gives a piece its material and flags. */
typedef void piece_finisher(const object *owner, sn_shape_def *def);

void *object_create(resource_kind kind, size_t size);

/* It must be in no space. This ends its RID, but leaves its memory. */
void object_dismantle(object *own);

static inline gd_transform object_transform(const object *own) {
    return transform_of(&own->state.pose, own->scale);
}

/* Takes the scale from a transform, and returns the rest. */
sn_pose object_take_scale(object *own, const gd_transform *transform);

/* Makes the library's body, or changes it. */
void object_write(object *own, sn_body_def *def);

/* Lets the space find the object and its shapes by their handles. */
void object_enlist(object *own);

/* Destroys the library's body, and leaves the object in no space. */
void object_leave_space(object *own);

void object_mark_shapes_stale(object *own);
void object_commit_shapes(object *own, bool convex, piece_finisher *finish);
void object_remove_shape(object *own, uint32_t index);

/* What stands for a mesh or height field when the object tests a motion. */
const form *attachment_convex_form(attachment *part);

void attachment_mark_stale(attachment *part);

/* Destroys its pieces now. They are made again at the next commit. */
void attachment_release(attachment *part);

/* Sets the layer or the mask, whose offset is the datum. */
void object_set_layers(const gd_call *call);

extern const gd_method object_methods[];
