/* A step of a space, in the three parts that Godot's loop calls for. */
#pragma once

#include "server/space.h"

/* All edits must have been committed. Between the two, only the library's step may run. */
void step_begin(space *in, float dt);
void step_end(space *in);

/* Makes Godot's callbacks. The lock is let go around each, and one may free anything. */
void step_flush(gd_rid space_rid);
