#pragma once

#include "scene.h"

/* Makes the bodies, joints and gears again in `into`, last first, and lists the new handles. Hulls,
 * meshes and records are not copied. */
void scene_copy_reversed(scene *s, sn_world *into);
