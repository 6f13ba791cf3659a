/* An 8 t tank on two tracks of hinged links, which its sprockets drive by friction. */
#pragma once

#include "build.h"

typedef struct {
    sn_body hull;
    sn_joint sprockets[2]; /* left and right */
} tank_parts;

/* It stands on y = 0 at the origin, faces +X, and takes the collision groups 1 to 3. */
tank_parts add_tank(scene *s);

/* The velocity of a sprocket's motor that moves its track forwards at this speed. */
double tank_sprocket_spin(double speed);
