/* Every kernel, over whichever instruction set's header came first. */
#pragma once

#include "collide/simd/triangles.h"
#include "narrow_phase/simd/boxes.h"
#include "narrow_phase/simd/hulls.h"
#include "narrow_phase/simd/reuse.h"

static const sn_narrow_kernels narrow_kernels = {reuse_contacts, collide_rods,  collide_on_ground,
                                                 collide_boxes,  collide_hulls, &triangle_kernels};
