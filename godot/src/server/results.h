/* The structs in which Godot takes the answers to its queries. */
#pragma once

#include "host/algebra.h"
#include "host/interface.h"

typedef struct {
    gd_rid rid;
    uint64_t collider_id;
    gd_object *collider;
    int32_t shape;
} shape_result;

typedef struct {
    sn_vec3 position, normal;
    gd_rid rid;
    uint64_t collider_id;
    gd_object *collider;
    int32_t shape, face_index;
} ray_result;

typedef struct {
    sn_vec3 point, normal;
    gd_rid rid;
    uint64_t collider_id;
    int32_t shape;
    sn_vec3 velocity;
} rest_info;

typedef struct {
    sn_vec3 position, normal, collider_velocity, collider_spin;
    float depth;
    int32_t local_shape;
    uint64_t collider_id;
    gd_rid collider;
    int32_t collider_shape;
} motion_collision;

enum { MOST_COLLISIONS = 32 };

typedef struct {
    sn_vec3 travel, remainder;
    float depth, safe_fraction, unsafe_fraction;
    motion_collision collisions[MOST_COLLISIONS];
    int32_t collision_count;
} motion_result;
