/* What the page calls. web/simulation.js is the other side. */
#pragma once

#include "show/exhibit.h"

#define EXPORT(name) __attribute__((export_name(#name))) name

/* The one scene that is open. */
typedef struct {
    scene scene;
    int number;
    const exhibit *exhibit; /* NULL for a measured scene */
    bool disturbed;         /* by the user before its end, so that its figures do not count */
    sn_joint drag;          /* null unless the mouse holds a body */
} showing;

extern showing current;

/* Scenes are numbered through the exhibits, and on through the scenes that have figures. Returns
 * NULL past the last. */
const scene_def *scene_numbered(int number, const exhibit **shown);

/* Whether a measured scene has run for as long as it is measured. */
bool has_ended(void);

/* Bytes for the page, which it must read before its next call. Their size comes first. */
typedef struct {
    uint32_t size;
    uint8_t *data;
    uint32_t capacity;
} parcel;

/* Adds `size` bytes and returns them. Traps if memory runs out. */
void *parcel_grow(parcel *p, size_t size);
void parcel_add_floats(parcel *p, const double *values, size_t count);

/* Adds an array of doubles. */
#define ADD_FLOATS(p, ...)                                                                         \
    parcel_add_floats(p, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

/* Declares `count` and `items`, the result of one of the library's listing calls. Free `items`. */
#define LIST(type, items, count, function, ...)                                                    \
    size_t count = function(__VA_ARGS__, NULL, 0);                                                 \
    type *items = allocate((count + 1) * sizeof *items);                                           \
    function(__VA_ARGS__, items, count)

void *allocate(size_t size);

void EXPORT(open_scene)(int number, uint32_t solver);
void EXPORT(step)(void);
void EXPORT(set_solver)(uint32_t solver);
void EXPORT(turn_knob)(int knob, double value);
void EXPORT(steer)(double throttle, double steering, int action, double ahead_x, double ahead_z);

/* Takes hold of a handle on a ray, or else of its first body if that is dynamic. Returns the
 * distance as a fraction, or -1. */
double EXPORT(grab)(double x, double y, double z, float dx, float dy, float dz);
void EXPORT(pull)(float x, float y, float z, float force);
void EXPORT(release)(void);

/* JSON. */
const parcel *EXPORT(describe_scenes)(void);
const parcel *EXPORT(describe_status)(void);

/* Floats, laid out as view.c says. */
const parcel *EXPORT(view_shapes)(void);
const parcel *EXPORT(view_triangles)(uint32_t shape_index);
const parcel *EXPORT(view_ropes)(float least_radius);
const parcel *EXPORT(view_lines)(uint32_t what, float scale);

/* A saved world. To load one, write it to the inbox first. Loading returns why it failed, or "". */
const parcel *EXPORT(save)(void);
void *EXPORT(open_inbox)(uint32_t size);
const parcel *EXPORT(load)(void);

/* The determinism hash, on the portable or the SIMD kernels. */
uint64_t EXPORT(determinism_hash)(uint32_t simd);
