/* Opening, stepping and steering the scene. */
#include <string.h>

#include "bridge.h"
#include "catalog.h"
#include "everything/everything.h"

showing current;

const scene_def *scene_numbered(int number, const exhibit **shown) {
    for (size_t i = 0; (*shown = exhibit_by_index(i)); i++)
        if (number-- == 0) return &(*shown)->def;
    const scene_def *def;
    for (size_t i = 0; (def = scene_by_index(i)); i++)
        if (scene_figure_count(def) > 0 && def->kind != SCENE_PILE && number-- == 0) return def;
    return NULL;
}

void open_scene(int number, uint32_t solver) {
    scene_close(&current.scene);
    current = (showing){.number = number};
    const scene_def *def = scene_numbered(number, &current.exhibit);
    scene_variant variant = {.solver = solver, .sleep = current.exhibit != NULL};
    if (current.exhibit) {
        exhibit_open(&current.scene, current.exhibit, &variant);
    } else {
        scene_open(&current.scene, def, &variant);
    }
}

bool has_ended(void) {
    return !current.exhibit && scene_after(&current.scene, current.scene.def->seconds);
}

/* A scene's bounds say nothing of what comes after its end, so its figures stay as they were. */
void step(void) {
    scene *s = &current.scene;
    const scene before = *s;
    bool had_ended = has_ended();
    scene_step(s);
    if (!had_ended) return;
    memcpy(s->values, before.values, sizeof s->values);
    memcpy(s->measured, before.measured, sizeof s->measured);
}

void set_solver(uint32_t solver) {
    sn_world_def def = {0};
    sn_world_get(current.scene.world, &def, sizeof def);
    def.solver = current.scene.variant.solver = solver;
    sn_world_set(current.scene.world, &def);
    current.disturbed = true;
}

void turn_knob(int knob, double value) {
    if (current.exhibit) exhibit_turn(&current.scene, current.exhibit, knob, value);
}

void steer(double throttle, double steering, int action, double ahead_x, double ahead_z) {
    if (!current.exhibit) return;
    exhibit_controls *controls = current.scene.state;
    controls->throttle = throttle;
    controls->steering = steering;
    controls->action = action;
    controls->ahead = dv(ahead_x, 0, ahead_z);
}

uint64_t determinism_hash(uint32_t simd) {
    everything_result result = everything_run(simd, 1, NULL);
    return result.error[0] ? 0 : result.hash;
}
