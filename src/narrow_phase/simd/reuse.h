/* Manifolds are reused while their bodies hardly move: only the separations change. */
#pragma once

#include "broad_phase/simd/lanes.h"
#include "narrow_phase/simd/table.h"

/* As shares of the margin: how far any point may have moved for a manifold to be reused, and
 * how far it may be about to move, since all within the margin is in the manifold already. */
#define REUSE_DISTANCE 0.025
#define REUSE_MOTION 0.25

/* Face on face, the points last for this share of the smaller body's reach, up to REUSE_MOTION.
 * While they stand, a pile that leans on its soft contacts is not pulled further over, so it cannot
 * buckle where a rigid one would stand. */
#define FACE_REUSE 0.01

/* On curved ground, a point that the manifolds had no room for is not covered by those that they
 * have. The cache's clearance is then that point's, and they last no further. A body would sink
 * onto it, be pushed off again, and rock for ever. */

/* How the bodies have moved since the manifolds were found. */
typedef struct {
    wv moved; /* B's centre from A's */
    wv turned[2];
    wm slight; /* and will stay so */
} wide_drift;

/* As sn_turn_between, and exactly zero if nothing has changed. */
SN_INLINE wv turn_between(wq from, wq to) {
    wq turn = wq_mul(to, wq_inverse(from));
    wf change = maximum(wv_largest(wv_sub(to.v, from.v)), absolute(sub(to.w, from.w)));
    return wv_only(less(zero(), change), wv_scale(wq_shortest(turn).v, splat(2)));
}

SN_INLINE wide_drift drift_of(const lane_rows *pairs, const lane_rows motions[2], wv offset,
                              wm on_face, wf left_out) {
    wq way[2];
    wf sweeps = zero();
    for (int side = 0; side < 2; side++) {
        way[side] = gather_quat(&motions[side], FLOAT_AT(sn_motion, translation));
        sweeps = add(sweeps, gather_quat(&motions[side], FLOAT_AT(sn_motion, rotation)).w);
    }
    wf margin = margin_for(minimum(way[0].w, way[1].w));
    wide_drift drift = {.moved =
                            wv_sub(offset, gather_vector(pairs, FLOAT_AT(sn_pair_data, offset)))};
    wf lasting = only(on_face, minimum(times(minimum(way[0].w, way[1].w), FACE_REUSE),
                                       times(margin, REUSE_MOTION)));
    wf allowed = maximum(times(margin, REUSE_DISTANCE), lasting);
    allowed = pick(less(zero(), left_out), minimum(allowed, left_out), allowed);
    wf most = dot(drift.moved, drift.moved), limit = square(allowed);
    wf coming = add(length(wv_sub(way[1].v, way[0].v)), sweeps);
    drift.slight = both(less(coming, times(margin, REUSE_MOTION)), less(most, limit));
    if (!any(drift.slight)) return drift;
    for (int side = 0; side < 2; side++) {
        wv turned =
            turn_between(gather_quat(pairs, FLOAT_AT(sn_pair_data, orientations) + 4 * side),
                         gather_quat(&motions[side], FLOAT_AT(sn_motion, orientation)));
        drift.slight =
            both(drift.slight, less(mul(dot(turned, turned), square(way[side].w)), limit));
        drift.turned[side] = turned;
    }
    return drift;
}

/* Always from the separations as they were computed, so that no error builds up. Returns the least.
 */
SN_INLINE wf move_points(const lane_rows *contacts, wf counts, const wide_drift *drift) {
    wv normal = gather_vector(contacts, FLOAT_AT(sn_contact_data, manifold.normal));
    wv tilt_a = cross(normal, drift->turned[0]), tilt_b = cross(normal, drift->turned[1]);
    wf opened = dot(normal, drift->moved), least = splat(HUGE_VALUE), computed[SN_MANIFOLD_POINTS];
    gather4(contacts->of, FLOAT_AT(sn_contact_data, computed_separations), computed);
    for (int i = 0; i < SN_MANIFOLD_POINTS; i++) {
        wm used = both(drift->slight, less(splat(i), counts));
        if (!any(used)) break;
        int point = FLOAT_AT(sn_contact_data, manifold.points) + i * FLOATS_IN_POINT;
        wv lever_a = gather_vector(contacts, point + FLOAT_AT(sn_manifold_point, lever_a));
        wq rest = gather_quat(contacts, point + FLOAT_AT(sn_manifold_point, lever_b));
        wf tilted = wv_sum(wv_sub(wv_mul(tilt_b, rest.v), wv_mul(tilt_a, lever_a)));
        rest.w = pick(used, add(computed[i], add(opened, tilted)), rest.w);
        least = pick(used, minimum(least, rest.w), least);
        scatter_quat(contacts, point + FLOAT_AT(sn_manifold_point, lever_b), rest);
    }
    return least;
}

/* Walks the lanes' lists of contacts side by side. One that has ended rests on a blank. */
SN_INLINE wf move_contacts(const sn_model *model, uint32_t slots[LANES], const wide_drift *drift) {
    sn_contact_data blank = {.next = SN_NONE};
    wf least = splat(HUGE_VALUE);
    for (uint32_t all_ended = 0; all_ended != SN_NONE;) {
        lane_rows contacts;
        wf counts;
        all_ended = SN_NONE;
        EACH_LANE (lane) {
            sn_contact_data *contact =
                slots[lane] == SN_NONE ? &blank : &model->contacts.data[slots[lane]];
            contacts.of[lane] = (float *)contact;
            put(&counts, lane, (float)(int32_t)contact->manifold.count);
            all_ended &= slots[lane] = contact->next;
        }
        least = minimum(least, move_points(&contacts, counts, drift));
    }
    return least;
}

static uint64_t reuse_contacts(const sn_model *model, const sn_motion *all_motions,
                               const sn_pair_data *const *pairs, uint32_t count,
                               float separations[SN_KERNEL_BATCH]) {
    uint64_t reused = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        lane_rows rows, motions[2];
        uint32_t slots[LANES];
        wv offset;
        wf points, left_out;
        EACH_LANE (lane) {
            const sn_pair_data *pair = pairs[item_in_lane(first, lane, count)];
            const sn_motion *a = &all_motions[pair->bodies[0]];
            const sn_motion *b = &all_motions[pair->bodies[1]];
            rows.of[lane] = (float *)pair;
            motions[0].of[lane] = (float *)a;
            motions[1].of[lane] = (float *)b;
            slots[lane] = pair->first_contact;
            put(&points, lane,
                slots[lane] == SN_NONE
                    ? 0
                    : (float)(int32_t)model->contacts.data[slots[lane]].manifold.count);
            put(&left_out, lane, slots[lane] == SN_NONE ? 0 : sn_cached_clearance(&pair->cache));
            wv_put_offset(&offset, lane, b->center, a->center);
        }
        wide_drift drift = drift_of(&rows, motions, offset, less(splat(2), points), left_out);
        if (!any(drift.slight)) continue;
        wf least = move_contacts(model, slots, &drift);
        memcpy(separations + first, &least, sizeof least);
        reused |= items_in(drift.slight, first, count);
    }
    return reused;
}
