/* Finding what a hand can grab. */
#include "hand.h"

/* m: bodies that are nearer alike than this are not told apart. */
#define RESOLUTION 1e-3

static sn_body body_within(const sn_world *world, const sn_hand_head *hand, double reach,
                           bool loose_only) {
    sn_filter filter = {.mask = (uint32_t)hand->mask,
                        .group = (uint32_t)hand->group,
                        .ignore = live_body(world, hand->owner)};
    sn_body found[KIT_MAX_NEAR];
    vec at = sn_kit_state(world, hand->body).pose.p;
    size_t count = sn_kit_bodies_near(world, at, reach, &filter, found);
    for (size_t i = 0; i < count; i++)
        if (found[i].id != hand->body.id && (!loose_only || sn_kit_is_loose(world, found[i])))
            return found[i];
    return (sn_body){0};
}

/* Narrows in on the smallest ball that still touches something. */
static sn_body nearest(const sn_world *world, const sn_hand_head *hand, double reach,
                       bool loose_only) {
    sn_body best = body_within(world, hand, reach, loose_only);
    for (double clear = 0; best.id && reach - clear > RESOLUTION;) {
        double middle = (clear + reach) / 2;
        sn_body body = body_within(world, hand, middle, loose_only);
        if (body.id) best = body;
        *(body.id ? &reach : &clear) = middle;
    }
    return best;
}

sn_body sn_hand_nearest(const sn_world *world, sn_hand hand, float reach) {
    sn_kit_call call;
    sn_hand_view view;
    sn_body body = {0};
    if (KIT_READING(&call, world) && sn_hand_open(&call, hand, &view) &&
        sn_kit_check_range(&call, "reach", reach, 0, 1e4)) {
        double radius = larger(reach, RESOLUTION / 2);
        body = nearest(world, &view.head, radius, true);
        if (!body.id) body = nearest(world, &view.head, radius, false);
    }
    sn_kit_end(&call);
    return body;
}
