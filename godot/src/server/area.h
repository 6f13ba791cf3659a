/* An area is a kinematic body of sensors. */
#pragma once

#include "server/object.h"

typedef struct {
    sn_shape sensor, visitor;
} sensor_pair;

/* A pair of shapes as Godot numbers them. Several sensor pairs may stand for one. */
typedef struct {
    gd_rid other;
    uint32_t other_shape, area_shape;
    uint64_t other_id;
    bool other_is_area;
    bool announced; /* its entry has been queued for the callback */
} overlap;

typedef LIST(sensor_pair) pair_list;
typedef LIST(overlap) overlap_list;

typedef struct area {
    object base;
    field own_field;
    bool monitorable;
    gd_variant callbacks[2]; /* for bodies, and for areas */
    pair_list pairs, ended_pairs;
    overlap_list overlaps; /* sorted */
    bool overlaps_changed;
} area;

void area_commit(area *own);
void area_set_space(area *own, space *in);
void area_destroy(area *own);

extern const gd_method area_methods[];
