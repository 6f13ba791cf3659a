/* Assertions on whole scenes, and worlds for tests that build their own. */
#pragma once

#include "support/check.h"

#include "build.h"
#include "measure.h"

/* Each prints every miss, with the command that repeats it, before failing. */
void assert_scene_meets_bounds(const scene_def *def, scene_variant variant);
void assert_scene_meets_bounds_in_every_variant(const scene_def *def);
void assert_scene_repeats(const scene_def *def, scene_variant variant);

/* An empty scene, with or without gravity. Closing and running fail on any error from a call. */
void open_world(scene *s, scene_variant variant);
void open_weightless(scene *s, scene_variant variant);
void close_world(scene *s);
void run_step(scene *s);
void run_for(scene *s, double seconds);

#define assert_within(value, expected, fraction)                                                   \
    assert_near(value, expected, fabs((double)(expected)) * (fraction))

/* A test whose state is a scene_variant: on the solver's own choice, or on that and each path. */
extern scene_variant on_auto, on_wide, on_direct;
#define VARIANT(state) (*(const scene_variant *)*(state))
#define TEST_ON(test, path)                                                                        \
    { #test " (" #path ")", test, NULL, NULL, &on_##path }
#define TEST_ON_EXACT(test) TEST_ON(test, auto), TEST_ON(test, direct)
#define TEST_ON_BOTH(test) TEST_ON(test, wide), TEST_ON(test, direct)
#define TEST_ON_ALL(test) TEST_ON_EXACT(test), TEST_ON(test, wide)
