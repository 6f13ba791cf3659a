/* One pair's contacts: carrying their manifolds along, and keeping their warm starts. */
#pragma once

#include "world/pairs.h"

/* The side of the smaller body, whose centre is always near where the pair touches. */
SN_INLINE int sn_near_side(const sn_step_data *step, const sn_pair_data *pair) {
    return step->motions.data[pair->bodies[1]].reach < step->motions.data[pair->bodies[0]].reach;
}

SN_INLINE float sn_pair_margin(const sn_step_data *step, const sn_pair_data *pair) {
    return sn_margin_for(step->motions.data[pair->bodies[sn_near_side(step, pair)]].reach);
}

/* How near two bodies must be for a contact, their motions aside. */
SN_INLINE float sn_search_margin(const sn_motion *a, const sn_motion *b) {
    return sn_margin_for(sn_min(a->reach, b->reach)) + sn_max(a->sag, b->sag);
}

/* If the bodies have hardly moved since the manifolds were found, and will hardly move, brings the
 * separations up to date and returns true. */
bool sn_carry_contacts(sn_world *world, const sn_pair_data *pair);

/* Makes these the pair's contacts. Unless `count` is zero or what the pair has already, this takes
 * or gives slots, for which the pool must have room. */
void sn_store_manifolds(sn_world *world, sn_pair_data *pair, const sn_pair_cache *cache,
                        const sn_manifold *manifolds, uint32_t count);

SN_INLINE uint32_t sn_count_contacts(const sn_model *model, const sn_pair_data *pair) {
    uint32_t count = 0;
    SN_EACH_CONTACT (slot, model, pair) {
        count++;
    }
    return count;
}

/* The least of all its points'. */
SN_INLINE float sn_pair_separation(const sn_model *model, const sn_pair_data *pair) {
    float least = INFINITY;
    SN_EACH_CONTACT (slot, model, pair) {
        const sn_manifold *manifold = &model->contacts.data[slot].manifold;
        for (uint32_t i = 0; i < manifold->count; i++)
            least = sn_min(least, manifold->points[i].separation);
    }
    return least;
}
