/* Running a scene to its end in each of the ways it must work. */
#pragma once

#include "scene.h"

typedef struct {
    scene_variant variant; /* with the defaults filled in */
    double values[SCENE_MAX_FIGURES], upper[SCENE_MAX_FIGURES];
    bool met[SCENE_MAX_FIGURES];
    bool passed; /* no error, and every figure met */
    uint64_t hash;
    char error[256];
} scene_trial;

/* `watch`, if not NULL, sees the scene after every step. */
scene_trial scene_try(const scene_def *def, scene_variant variant, void (*watch)(const scene *s));

/* The scene as written, then in other units, places, orientations and orders, then its own
 * variants. NULL past the last. */
const scene_variant *scene_variant_by_index(const scene_def *def, size_t index);

/* Whether two more runs, and one on each instruction set, end with the trial's hash. */
bool scene_repeats(const scene_def *def, const scene_trial *trial);
