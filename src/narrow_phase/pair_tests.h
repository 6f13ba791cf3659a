/* The part of the narrow phase that runs in parallel: it gives each active pair a verdict. */
#pragma once

#include "collide/mesh_touch.h"
#include "narrow_phase/contacts.h"
#include "narrow_phase/overshoot.h"

/* Those up to SN_WAVERING are the common ones, and need nothing but listing. */
enum {
    SN_IDLE,      /* no contact, and nothing to report */
    SN_STEADY,    /* one contact, `detail`, which goes to the solver and goes on touching */
    SN_HOVERING,  /* the same, but it does not touch and will not unless it pushes */
    SN_WAVERING,  /* the same, but it is about to begin or end */
    SN_DORMANT,   /* neither body moves */
    SN_APART,     /* its boxes no longer meet */
    SN_DISTANT,   /* its boxes meet, but its swept capsules are well apart */
    SN_SENSING,   /* a sensor's, to be tested after the solver */
    SN_UNSETTLED, /* up to date, but in need of a closer look */
    SN_SPILLED,   /* its manifolds are in the spills from `detail` on */
    SN_POSTPONED  /* the spills were full, so it is tested again */
};

/* Whether stopping the two could throw either off its course by more than the margin. */
SN_INLINE bool sn_is_impact(const sn_narrow_phase *narrow, const sn_pair_data *pair,
                            const sn_motion *a, const sn_motion *b) {
    float least = 0.5f * sn_pair_margin(narrow, pair), room = least - a->sweep - b->sweep;
    sn_vec3 way = v3_sub(a->translation, b->translation);
    if (!sn_pair_is_link(pair) || (room > 0 && v3_dot(way, way) < room * room)) return false;
    SN_EACH_CONTACT (slot, narrow->model, pair) {
        if (sn_overshoot_depth(&narrow->model->contacts.data[slot].manifold, a, b) > least)
            return true;
    }
    return false;
}

/* Notes what later stages must watch, for a pair whose contacts are up to date. */
SN_INLINE void sn_note_risks(const sn_narrow_phase *narrow, sn_pair_test *test,
                             const sn_pair_data *pair, float separation) {
    const sn_motion *a = &narrow->broad->motions.data[pair->bodies[0]],
                    *b = &narrow->broad->motions.data[pair->bodies[1]];
    test->impact = sn_is_impact(narrow, pair, a, b);
    if (a->dynamic == b->dynamic) return;
    const sn_motion *fixed = a->dynamic ? b : a;
    uint32_t type = narrow->model->shapes.data[pair->shapes[a->dynamic]].type;
    test->hemmed = pair->bodies[b->dynamic];
    test->fixed_gap = sn_min(separation, 0);
    /* The cache is as old as the manifolds, which are reused for up to half the margin. */
    if (type == SN_MESH || type == SN_HEIGHT_FIELD)
        test->fixed_gap = -sn_cached_intrusion(&pair->cache) - 0.5f * sn_pair_margin(narrow, pair);
    if (fixed->awake) test->fixed_gap -= v3_length(fixed->translation) + fixed->sweep;
}

/* Fills in sn_narrow_phase.tests, whose pairs are listed, and brings up to date all contacts that
 * need no slot taken or given. */
void sn_test_pairs(sn_narrow_phase *narrow);
