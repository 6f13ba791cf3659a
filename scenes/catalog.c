#include "catalog.h"

#include <string.h>

#define SCENE(name) &name##_scene,
static const scene_def *const scenes[] = {
#include "catalog.inc"
    NULL};

const scene_def *scene_by_index(size_t index) {
    return index < sizeof scenes / sizeof(const scene_def *) ? scenes[index] : NULL;
}

const scene_def *scene_by_name(const char *name) {
    const scene_def *const *def = scenes;
    while (*def && strcmp((*def)->name, name) != 0) def++;
    return *def;
}
