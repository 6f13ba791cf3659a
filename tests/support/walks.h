/* What the tests of characters start from. */
#pragma once

#include "kits/characters.h"
#include "speed/props.h"
#include "support/grounds.h"

/* That of the kit's default character. */
#define RADIUS 0.3

static const dvec still = {0, 0, 0};
static const uint32_t body_types[] = {SN_STATIC, SN_KINEMATIC, SN_DYNAMIC};

static inline void walk_for(scene *s, sn_character c, dvec velocity, double seconds) {
    for (double end = s->time + seconds; !scene_after(s, end);) {
        scene_walk(s, c, velocity, 0);
        run_step(s);
    }
}

static inline uint32_t footing(const scene *s, sn_character c) {
    return scene_character_info(s, c).footing;
}

static inline dvec velocity_of(const scene *s, sn_character c) {
    return scene_velocity(s, scene_character_info(s, c).body);
}

/* At the origin, on a floor. */
static inline sn_character open_floor(scene *s) {
    open_contact_world(s, (scene_variant){.sleep = true}, 0.6);
    add_floor(s, 100);
    return scene_add_character(s, still);
}

/* A body of any type, whose shapes are still to come. */
static inline sn_body add_typed_body(scene *s, uint32_t type) {
    s->body.type = type;
    sn_body body = scene_body(s, dp_at(0, 0, 0));
    s->body.type = SN_DYNAMIC;
    return body;
}

/* At the origin, on a deck that lies on a floor. */
static inline sn_character open_deck(scene *s, uint32_t type, sn_body *deck) {
    open_contact_world(s, (scene_variant){.sleep = true}, 0.6);
    scene_box(s, dp_at(0, -0.7, 0), dv(100, 1, 100), 0);
    *deck = add_typed_body(s, type);
    scene_attach_box(s, *deck, dp_at(0, -0.1, 0), dv(30, 0.2, 10), 20000);
    return scene_add_character(s, still);
}
