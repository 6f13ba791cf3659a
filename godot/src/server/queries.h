/* The methods of PhysicsDirectSpaceState3D, and body_test_motion. */
#pragma once

#include "server/body.h"

typedef LIST(sn_hit) hit_list;

/* Godot wants two fractions of a cast: one at which the shapes are apart, and one at which they
 * overlap. `normal` is that of the hit, and `at` is roughly where it is. */
typedef struct {
    float safe, unsafe;
} fractions;

fractions bracket_fraction(float fraction, sn_vec3 motion, sn_vec3 normal, sn_point at);

/* Adds all that sn_world_collide finds. */
void collide_into(hit_list *hits, const space *in, const sn_query_def *asked, float margin);

extern const gd_method space_state_methods[], test_motion_methods[];
