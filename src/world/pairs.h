/* Which shapes may pair, and the making and removing of pairs. */
#pragma once

#include "world/broad_phase.h"

#define SN_EACH_PAIR_END(end, model, body)                                                         \
    for (uint32_t end = (model)->bodies.data[body].first_pair; (end) != SN_NONE;                   \
         (end) = (model)->pairs.data[(end) / 2].next[(end) % 2])

#define SN_EACH_CONTACT(slot, model, pair)                                                         \
    for (uint32_t slot = (pair)->first_contact; (slot) != SN_NONE;                                 \
         (slot) = (model)->contacts.data[slot].next)

/* Whether it has contacts that hold, which put its bodies in one island. */
static inline bool sn_pair_is_link(const sn_pair_data *pair) {
    return pair->first_contact != SN_NONE && !(pair->flags & SN_PAIR_VOID);
}

/* By filters, body types and joints. */
bool sn_shapes_may_pair(const sn_model *model, uint32_t a, uint32_t b);

/* Whether a pair is still what its shapes would make. */
bool sn_pair_is_valid(const sn_model *model, const sn_pair_data *pair);

/* Makes room for `extra` more pairs, and first indexes the present ones if a load left them. */
bool sn_reserve_pairs(sn_world *world, uint32_t extra);
void sn_add_pair(sn_world *world, uint64_t key);

/* A pair that is touching stays on as gone, for the next step to report. */
void sn_remove_pair(sn_world *world, uint32_t pair);

/* Has the next narrow phase look at it. */
static inline void sn_activate_pair(sn_world *world, uint32_t pair) {
    if (world->broad_phase->indexed) sn_bits_add(&world->broad_phase->active, pair);
}

void sn_release_contacts(sn_model *model, sn_pair_data *pair);
