/* Every scene, by name. */
#pragma once

#include "scene.h"

#define SCENE(name) extern const scene_def name##_scene;
#include "catalog.inc"
#undef SCENE

/* NULL past the last, or if there is none of that name. */
const scene_def *scene_by_index(size_t index);
const scene_def *scene_by_name(const char *name);
