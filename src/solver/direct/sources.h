/* Finds a batch's bodies and joints in the model. */
#pragma once

#include "solver/direct/block.h"

static void find_sources(block *self, const sn_batch *batch) {
    const sn_sweep *sweep = self->direct->sweep;
    sn_pattern own = self->pattern;
    EACH_LANE (lane) {
        const sn_block *source = sn_block_in(self->direct, batch, lane);
        if (own.strand) own = sn_block_pattern(source);
        const uint32_t *bodies = sweep->plan->bodies.data + source->parts.bodies.first;
        self->sources[lane] =
            (lane_source){.block = source,
                          .bodies = bodies,
                          .joints = sweep->plan->joints.data + source->parts.joints.first,
                          .body_at = own.body_at,
                          .pins = own.pins,
                          .origin = sweep->model->bodies.data[bodies[own.body_at[0]]].center,
                          .padding = self->size - own.size.bodies};
    }
}

/* How many lanes have a body of their own there. They come first. */
SN_INLINE uint32_t lanes_at(const block *self, uint32_t place) {
    uint32_t count = self->lanes;
    while (self->sources[count - 1].padding > place) count--;
    return count;
}

/* Padding reads what the first lane has, and then blanks it. */
SN_INLINE const lane_source *source_at(const block *self, uint32_t lane, uint32_t place) {
    return &self->sources[place < self->sources[lane].padding ? 0 : lane];
}

SN_INLINE wm present_at(const block *self, uint32_t place) {
    if (lanes_at(self, place) == self->lanes) return all_lanes();
    wf padding;
    EACH_LANE (lane) put(&padding, lane, self->sources[lane].padding);
    return less(padding, splat(place + 1));
}

SN_INLINE uint32_t slot_at(const block *self, uint32_t lane, uint32_t place) {
    const lane_source *source = source_at(self, lane, place);
    return source->bodies[source->body_at[place - source->padding]];
}

SN_INLINE sn_body_data *body_at(const block *self, uint32_t lane, uint32_t place) {
    return &self->direct->sweep->model->bodies.data[slot_at(self, lane, place)];
}

/* That of the body which is eliminated first. */
SN_INLINE uint32_t place_of_joint(const block *self, uint32_t index) {
    const uint32_t *ends = self->pattern.joints + (size_t)SN_JOINT_WORDS * index;
    uint32_t a = ends[0] == SN_NONE ? SN_NONE : self->pattern.place_of[ends[0]],
             b = ends[1] == SN_NONE ? SN_NONE : self->pattern.place_of[ends[1]];
    return a < b ? a : b;
}

/* Strands may number their joints differently, so theirs are found by place. */
SN_INLINE void joints_at(const block *self, uint32_t index, sn_joint_data *joints[LANES]) {
    sn_joint_data *all = self->direct->sweep->model->joints.data;
    uint32_t place = place_of_joint(self, index);
    EACH_LANE (lane) {
        const lane_source *source = source_at(self, lane, place);
        joints[lane] =
            &all[source->joints[self->pattern.strand ? source->pins[place - source->padding]
                                                     : index]];
    }
}
