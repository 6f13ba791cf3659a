/* The wide kernels of one instruction set. Include after its header. */
#pragma once

#include "solver/wide/bodies.h"
#include "solver/wide/contacts.h"
#include "solver/wide/joints.h"

static const sn_wide_kernels wide_kernels = {
    LANES,
    sizeof(wide_bodies),
    sizeof(wide_contacts),
    sizeof(wide_point),
    joint_bytes,
    {[SN_BODIES] = {load_bodies, push_bodies, NULL, move_bodies, NULL, store_bodies},
     [SN_JOINTS] = {load_joints, warm_start_joints, solve_joints, NULL, relax_joints, store_joints},
     [SN_CONTACTS] = {load_contacts, warm_start_contacts, solve_contacts, NULL, relax_contacts,
                      store_contacts}},
};
