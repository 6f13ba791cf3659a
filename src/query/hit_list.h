/* The first hits of a query, gathered in the caller's array in any order and sorted at the end.
 * They go by fraction, then distance, then slot, then triangle. */
#pragma once

#include "model/materials.h"

typedef struct {
    sn_hit *kept; /* a heap, with the last of them on top, and slots for handles */
    size_t capacity, count;
    bool counts_all; /* else what cannot be kept need not be offered */
} sn_hit_list;

void sn_offer_hit(sn_hit_list *list, uint32_t slot, sn_hit hit);

/* The hit that a new one must come before to be of any use, or NULL. */
static inline const sn_hit *sn_hit_to_beat(const sn_hit_list *list) {
    return !list->counts_all && list->capacity && list->count >= list->capacity ? list->kept : NULL;
}

/* Sorts them and gives them their handles. Unless all are counted, `miss` fills what is left.
 * Returns how many were kept. */
size_t sn_finish_hits(sn_hit_list *list, const sn_model *model, sn_hit miss);

/* Asks for what sn_name_hit reads, while the search goes on. */
static inline void sn_fetch_names(const sn_model *model, uint32_t slot) {
    SN_PREFETCH(&model->shapes.slots.data[slot]);
    SN_PREFETCH(&model->bodies.slots.data[model->shapes.data[slot].body]);
}

static inline void sn_name_hit(sn_hit *hit, const sn_model *model, uint32_t slot) {
    hit->shape.id = sn_slot_handle(&model->shapes.slots, slot);
    hit->body.id = sn_slot_handle(&model->bodies.slots, model->shapes.data[slot].body);
    hit->material =
        sn_mesh_material(sn_shape_mesh(model, &model->shapes.data[slot]), hit->triangle);
}
