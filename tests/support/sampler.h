/* A small world with some of everything that a save holds. tests/save/version1.sinew is a save of
 * it, and is compared with it: leave its settings as they are, and add a new function for what
 * later versions bring. */
#pragma once

#include <sinew/sinew.h>

typedef struct {
    sn_geometry hull, mesh, field;
    sn_body ground, sleeper, slab, pebble, frozen, platform, paddle, wheel, bob, far;
    sn_shape sensor, doomed;
    sn_joint motor, rope, shoulder, fuse;
    sn_gear rack, stripped;
    sn_record record;
} sampler;

#define SAMPLER_RECORD (SN_FIRST_USER_RECORD + 7)
#define SAMPLER_MOTOR_SPEED 20.0f
#define SAMPLER_STEPS 50

/* Any failure shows in sn_world_status. */
sampler sampler_build(sn_world *world);

/* Runs it until there are turns, contacts, sleep and breakage, and then leaves work for the next
 * step: a force, a target, a contact's end, a new shape and unspent time. */
void sampler_run(sn_world *world, const sampler *s);
