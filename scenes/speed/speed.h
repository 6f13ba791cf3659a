/* Large scenes for timing. Each joint is a point, a ball, a hinge or a weld, so that other engines
 * can be given the same. They keep to the API of release 1.0, so that it can be timed too. */
#pragma once

#include "scene.h"

extern const scene_def net_scene, ragdolls_scene, ropes_scene, cars_scene, pyramids_scene,
    one_ragdoll_scene, heap_scene, mixed_scene;

extern const scene_def hull_pile_scene, stirred_pile_scene, drum_scene, coarse_logs_scene,
    logs_scene, dense_logs_scene, shapes_on_mesh_scene, shapes_on_field_scene, planks_scene,
    open_world_scene, sleeping_world_scene;

/* Each of these is timed at its count and at ten times that. */
extern const scene_def crowded_scene, compound_scene, edited_compound_scene, ground_joint_scene,
    plank_scene, shell_scene;

/* A mesh round the origin, with waves that rise and fall by 0.4 m. */
#define WAVES_WIDTH 150.0
#define WAVES_LENGTH 200.0
double waves_height(double x, double z);
void add_waves(scene *s, double cell);

/* A floor, and then the scene's count of crates asleep on it. */
void add_sleeping_crates(scene *s);

/* 14 capsules with limits and friction, standing on s->place with their arms out. At size 1 it is
 * 1.8 m tall and weighs 71 kg. */
void add_limp_ragdoll(scene *s, double size);
enum { RAGDOLL_FIRST_THIGH = 6, RAGDOLL_SECOND_THIGH = 11 }; /* among the bodies that it adds */

/* A rope of 0.1 m links that starts level along X from a fixed point at s->place. */
void add_level_rope(scene *s, int links);

/* Puts what is built next at `pose` within `base`, in a group of its own. */
static inline void start_copy(scene *s, dpose base, dpose pose) {
    s->place = dp_mul(base, pose);
    s->shape.group++;
}

/* Place `index` of `count` in a square grid round the origin. */
static inline dvec grid_place(int index, int count, double pitch_x, double pitch_z) {
    int side = (int)ceil(sqrt(count));
    int row = index / side;
    return dv((index % side - 0.5 * (side - 1)) * pitch_x, 0, (row - 0.5 * (side - 1)) * pitch_z);
}

/* From -1 to 1, scattered but repeatable. */
static inline double scatter(int index, int stream) {
    uint32_t bits = (uint32_t)(index * 16 + stream + 1) * 2654435761u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    return (double)((bits ^ bits >> 13) >> 8) / (1 << 23) - 1;
}

static inline dvec scatter_vector(int index, int stream) {
    return dv(scatter(index, stream), scatter(index, stream + 1), scatter(index, stream + 2));
}

static inline dquat scatter_rotation(int index, int stream) {
    return dq_about(dv_scale(scatter_vector(index, stream), 2));
}
