/* Every kernel, over whichever instruction set's header came first. */
#pragma once

#include "world/wide/carry.h"
#include "world/wide/cover.h"
#include "world/wide/manifolds.h"
#include "world/wide/predict.h"
#include "world/wide/sleeves.h"

static const sn_collision_kernels collision_kernels = {
    predict_motions, cover_shapes, fit_sleeves,      sleeves_near,
    carry_contacts,  collide_rods, collide_on_ground};
