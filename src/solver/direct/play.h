/* The locks of a crooked loop (see crookedness.h) are springs that harden. At an error e, with an
 * opening d under a load F, one pulls with  F (e / d) (1 + e^2 / d^2) / 2.  A spring gives back the
 * work of bending it, so the loop loses none. */
#pragma once

#include "solver/direct/crookedness.h"
#include "solver/direct/row_sets.h"
#include "solver/direct/sources.h"

static void load_play(block *self) {
    const sn_model *model = self->direct->sweep->model;
    uint32_t count = self->pattern.size.joints;
    EACH_LANE (lane) {
        if (lane < self->lanes)
            self->crooked |=
                sn_find_play(model, &self->pattern, self->sources[lane].joints,
                             (float)get(&self->mass, lane), self->play_work, self->plays);
        for (uint32_t i = 0; i < count; i++) {
            for (int part = 0; part < 2; part++) {
                const sn_play *play = &self->plays[i];
                put(&self->joints[i].openings[part], lane, play->openings[part]);
                put(&self->joints[i].play_loads[part], lane, play->loads[part]);
            }
        }
    }
}

/* The part of an error that is too large to be play. */
SN_INLINE wf beyond_play(const block *self, const block_joint *joint, bool angular, wf error) {
    return is_crooked(self)
               ? maximum(minus(error, joint->openings[angular], splat(WIDEST_PLAY)), zero())
               : error;
}

/* Models the spring by its tangent. Past the widest play it pulls no harder, but resists opening
 * further by a gain that follows its load. After the move its impulse is the one that it has given,
 * and a projection takes away only what is beyond the play. */
static void loosen_lock(const block *self, const block_joint *joint, bool angular, wv error,
                        group_state *state) {
    wm loose = less(zero(), joint->openings[angular]);
    wf opening = pick(loose, joint->openings[angular], one()),
       size = maximum(length(error), splat(FAINT));
    wf within = minimum(quot(times(opening, WIDEST_PLAY), size), one());
    wf hardening = square(quot(mul(size, within), opening)),
       slope = plus(one(), hardening, splat(3));
    double h = self->tick->h;
    wf pull = mul(times(joint->play_loads[angular], 0.5 * h), slope), rigid = inverse(state->give);
    wm overloaded = less(splat(angular ? OVERLOADED_TILT : OVERLOADED_GAP), size);
    wf firmness = pick(overloaded, splat(OVERLOADED_FIRMNESS), one());
    wf most = maximum(maximum(pull, mul(root(state->usual), firmness)), splat(FAINT));
    wf gain = pick(loose, minimum(quot(times(most, h), opening), rigid), rigid);
    wf share = mul(mul(within, quot(add(one(), hardening), slope)), quot(pull, most));
    state->gain = ws_diagonal(wv_all(gain));
    wv bias = self->purpose == MOVING       ? wv_plus(state->bias, error, times(share, 1 / h))
              : self->purpose == PROJECTING ? wv_scale(state->bias, sub(one(), within))
                                            : wv_minus(state->bias, state->spent, inverse(gain));
    state->bias = wv_pick(loose, bias, state->bias);
}

static void loosen_joint(const block *self, block_joint *joint) {
    if (!any(less(zero(), joint->openings[SN_ANGULAR]))) return;
    if (has_free_point(joint)) loosen_lock(self, joint, false, joint->point.values, &joint->point);
    for (uint32_t g = 0; g < group_count(joint); g++) {
        sn_group_layout layout = joint->layout.groups[g];
        if (layout.type == SN_GROUP_LOCK)
            loosen_lock(self, joint, layout.angular,
                        wv_sub(joint->states[g].values, joint->rows.groups[g].target),
                        &joint->states[g]);
    }
}
