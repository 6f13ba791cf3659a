/* How a bundle of wide joints lies in memory. */
#pragma once

#include "solver/rows/joint_io.h"
#include "solver/wide/entries.h"

typedef struct {
    wf inverse_mass, inverse_inertia;
} even_body;

/* An even bundle ends with `even_bodies`, and a plain one with `bodies`. Any other is followed by a
 * wide_detail, the groups, and their factors. */
typedef struct {
    _Alignas(void *) bundle_side sides[2]; /* the groups that follow hold pointers */
    bool plain, even;
    bool eased; /* in any lane */
    uint8_t colour;

    wm loose;
    wldl point;
    wf squared_gap;
    wf ease; /* scales the biases of rigid rows, and so their stiffness */
    joint_core core;
    union {
        even_body even_bodies[2];
        body_mobility bodies[2];
    };
} wide_joints;

typedef struct {
    _Alignas(void *) sn_joint_layout layout;
    joint_detail rows;
    joint_mobility mobility; /* for a point joint, `angular` is about the point */
    wf servo_leak;           /* see leak_servo */
    wf locked_leverage;      /* see safe_share; set only if some lane has a lock */
    wf wholeness;            /* see give_as_a_whole */
} wide_detail;

#define EVEN_BYTES (offsetof(wide_joints, even_bodies) + 2 * sizeof(even_body))

static size_t joint_bytes(const sn_joint_layout *layout, bool even) {
    if (even) return EVEN_BYTES;
    size_t rest = sizeof(wide_detail) + layout->group_count * (sizeof(row_group) + sizeof(wldl));
    return sizeof(wide_joints) + (layout->plain ? 0 : rest);
}

SN_INLINE wide_joints *joints_at(const sn_sweep *sweep, uint32_t bundle) {
    return (wide_joints *)(sweep->joints.lines + sweep->joints.bundles[bundle].line);
}

SN_INLINE wide_detail *detail_of(wide_joints *joints) { return (wide_detail *)(joints + 1); }
SN_INLINE row_group *groups_of(wide_joints *joints) { return (row_group *)(detail_of(joints) + 1); }
SN_INLINE wldl *factors_of(wide_joints *joints) {
    return (wldl *)(groups_of(joints) + detail_of(joints)->layout.group_count);
}

SN_INLINE joint_rows plain_rows_of(wide_joints *joints) {
    static const sn_joint_layout plain = {.point = true, .plain = true};
    return (joint_rows){&plain, &joints->core, NULL, NULL};
}

SN_INLINE joint_rows rows_of(wide_joints *joints) {
    wide_detail *detail = detail_of(joints);
    return (joint_rows){&detail->layout, &joints->core, &detail->rows, groups_of(joints)};
}
