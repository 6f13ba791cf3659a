/* Lays a batch out in memory. */
#pragma once

#include "solver/direct/block.h"

enum {
    FRICTION_GROUPS = 3,
    CONTACT_LINKS = SN_MANIFOLD_POINTS + 1,
    CONTACT_GROUPS = SN_MANIFOLD_POINTS + FRICTION_GROUPS
};

/* The next free ones, while a batch is being linked up. */
typedef struct {
    row_group *groups;
    group_state *states;
    joint_detail *details;
    joint_pose *poses;
} spare_parts;

SN_INLINE void *take_memory(char *base, size_t *used, size_t count, size_t size) {
    size_t start = *used;
    *used += sn_lines_for(count * size) * sizeof(sn_line);
    return base ? base + start : NULL;
}

/* With a NULL base it only measures. */
static size_t lay_out_block(const sn_pattern *pattern, uint32_t outer, char *base, block *self,
                            spare_parts *spare) {
    sn_structure size = pattern->size;
    size_t used = sn_lines_for(sizeof(block)) * sizeof(sn_line),
           contacts = (size_t)size.contacts + outer;
    size_t links = (size_t)size.joints + pattern->distances + CONTACT_LINKS * contacts,
           groups = (size_t)pattern->groups + pattern->distances + CONTACT_GROUPS * contacts;
    self->members = take_memory(base, &used, (size_t)size.bodies + pattern->outside_ends + outer,
                                sizeof(member));
    self->joints = take_memory(base, &used, size.joints, sizeof(block_joint));
    self->links = take_memory(base, &used, links, sizeof(link));
    self->link_ends.first = take_memory(base, &used, size.bodies, sizeof(uint32_t));
    self->link_ends.next = take_memory(base, &used, 2 * links, sizeof(uint32_t));
    self->joint_ends.first = take_memory(base, &used, size.bodies, sizeof(uint32_t));
    self->joint_ends.next = take_memory(base, &used, (size_t)2 * size.joints, sizeof(uint32_t));
    self->contacts = take_memory(base, &used, contacts, sizeof(block_contact));
    self->gears = take_memory(base, &used, size.gears, sizeof(block_gear));
    spare->groups = take_memory(base, &used, groups, sizeof(row_group));
    spare->states = take_memory(base, &used, groups, sizeof(group_state));
    self->bounded = take_memory(base, &used, groups + size.gears, sizeof(bounded_group));
    self->strays = take_memory(base, &used, groups + size.gears, sizeof(const bounded_group *));
    spare->details = take_memory(base, &used, pattern->detailed_joints, sizeof(joint_detail));
    spare->poses = take_memory(base, &used, pattern->detailed_joints, sizeof(joint_pose));
    self->entries =
        take_memory(base, &used, pattern->column_starts[size.bodies], sizeof(six_by_six));
    self->terms = take_memory(base, &used, size.bodies, sizeof(wv));
    return used;
}

static size_t block_bytes(const sn_pattern *pattern, uint32_t outer_contacts) {
    block self;
    spare_parts spare;
    return lay_out_block(pattern, outer_contacts, NULL, &self, &spare);
}
