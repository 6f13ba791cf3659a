/* How meshes and height fields are stored. */
#pragma once

#include "geometry/form.h"

struct sn_mesh {
    sn_aabb bounds;
};
