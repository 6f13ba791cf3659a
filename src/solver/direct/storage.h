/* Lays a batch out in memory. */
#pragma once

#include "solver/direct/block.h"

/* The next free ones, while a batch is being linked up. */
typedef struct {
    row_group *groups;
    group_state *states;
    joint_detail *details;
    joint_pose *poses;
    sway *sways;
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
    size_t links = (size_t)size.joints + pattern->distances + contacts, groups = pattern->groups;
    size_t members = (size_t)size.bodies + pattern->outside_ends + outer;
    self->members = take_memory(base, &used, members, sizeof(member));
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
    size_t stops = groups + SN_MANIFOLD_POINTS * contacts,
           caps = groups + size.gears + FRICTION_GROUPS * contacts;
    self->stops = take_memory(base, &used, stops, sizeof(stop));
    self->caps = take_memory(base, &used, caps, sizeof(cap));
    self->listed.contacts = take_memory(base, &used, contacts, sizeof(block_contact *));
    self->listed.stops = take_memory(base, &used, stops, sizeof(stop *));
    self->listed.caps = take_memory(base, &used, caps, sizeof(cap *));
    self->watches = take_memory(base, &used, contacts, sizeof(contact_watch));
    self->guessed = take_memory(base, &used, contacts ? size.bodies : 0, sizeof(lane_velocity));
    self->jolts = take_memory(base, &used, contacts ? size.bodies + 1 : 0, sizeof(wv));
    self->first_joint_links = take_memory(base, &used, size.bodies, sizeof(uint32_t));
    self->strays = take_memory(base, &used, stops + caps, sizeof(uint32_t));
    spare->sways = take_memory(base, &used, pattern->distances, sizeof(sway));
    spare->details = take_memory(base, &used, pattern->detailed_joints, sizeof(joint_detail));
    spare->poses = take_memory(base, &used, pattern->detailed_joints, sizeof(joint_pose));
    size_t entries = GENERAL ? pattern->column_starts[size.bodies] : 0;
    self->matrix = (sparse_matrix){
        .size = size.bodies, .column_starts = pattern->column_starts, .rows = pattern->rows};
    self->matrix.nodes = take_memory(base, &used, members, sizeof(sparse_node));
    self->matrix.entries = take_memory(base, &used, entries, sizeof(six_by_six));
    self->matrix.filled = take_memory(base, &used, entries, sizeof(bool));
    self->matrix.changed = take_memory(base, &used, size.bodies, sizeof(bool));
    size_t looped = pattern->may_be_crooked;
    self->plays = take_memory(base, &used, looped * size.joints, sizeof(sn_play));
    sn_play_work *work = &self->play_work;
    work->ends = take_memory(base, &used, looped * 2 * (size.bodies + 1), sizeof(uint32_t));
    work->links = take_memory(base, &used, looped * (size.bodies + 1), sizeof(sn_frame));
    work->twists = take_memory(base, &used, looped * sn_most_twists(size.bodies), sizeof(sn_twist));
    self->terms = take_memory(base, &used, size.bodies, sizeof(wv));
    return used;
}

static size_t block_bytes(const sn_pattern *pattern, uint32_t outer_contacts) {
    block self;
    spare_parts spare;
    return lay_out_block(pattern, outer_contacts, NULL, &self, &spare);
}
