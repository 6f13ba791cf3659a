/* Godot's shapes, which any number of bodies, areas and spaces share. */
#pragma once

#include "server/geometry.h"
#include "server/space.h"

/* The values of PhysicsServer3D.ShapeType. */
typedef enum {
    WORLD_BOUNDARY,
    SEPARATION_RAY,
    SPHERE,
    BOX,
    CAPSULE,
    CYLINDER,
    CONVEX_POLYGON,
    CONCAVE_POLYGON,
    HEIGHT_MAP,
    CUSTOM_SHAPE = 10
} shape_type;

typedef struct {
    bool usable; /* it has been given data, and is not empty */
    sn_vec3 half_extents, normal;
    float radius, height; /* a separation ray's length is its height */
    float distance;       /* of a plane from the origin */
    bool slides_on_slope, two_sided;
    uint32_t width, depth;
    gd_variant array; /* holds the points or the heights */
    const void *items;
    size_t count;
} shape_data;

typedef struct {
    space *in;
    sn_geometry geometry;
} space_geometry;

typedef struct shape {
    resource named;
    shape_type type;
    shape_data data;
    gd_variant given; /* for shape_get_data */
    float margin, solver_bias;
    LIST(struct attachment *) users;
    LIST(space_geometry) geometries;
} shape;

/* Of a sphere, capsule or cylinder: half the length of its straight part, and points on it. */
float straight_half(const shape *own);
point_list round_points(const shape *own);

/* Its hull, mesh or height field in a space, made at the first need. Null if that fails. */
sn_geometry shape_geometry(shape *own, space *in);

/* For a space that is about to be destroyed. */
void shape_forget_space(shape *own, const space *in);

void shape_destroy(shape *own);

extern const gd_method shape_methods[];
