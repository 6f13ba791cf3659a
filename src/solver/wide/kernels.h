/* The wide kernels of one instruction set. Include after its header. */
#pragma once

#include "solver/wide/bodies.h"
#include "solver/wide/contacts.h"
#include "solver/wide/joints.h"

static const sn_wide_kernels wide_kernels = {
    LANES,
    sizeof(wide_bodies),
    sizeof(wide_contacts),
    joint_bytes,
    load_bodies,
    push_bodies,
    move_bodies,
    store_bodies,
    {load_joints, warm_start_joints, solve_joints, relax_joints, store_joints},
    {load_contacts, warm_start_contacts, solve_contacts, relax_contacts, store_contacts},
};
