#include "play/timed_scenes.h"

#include <string.h>

#include "catalog.h"
#include "games/games.h"
#include "speed/speed.h"

const timed_scene speed_scenes[] = {
    {.def = &net_scene, .rounds = 3, .brief = {2, 70, 0}},
    {.def = &ragdolls_scene, .rounds = 3, .brief = {2, 200, 0}},
    {.def = &ropes_scene, .rounds = 3, .brief = {2, 100, 0}},
    {.def = &cars_scene, .rounds = 3, .brief = {2, 200, 0}},
    {.def = &pyramids_scene, .rounds = 3, .brief = {2, 30, 0}},
    {.def = &one_ragdoll_scene, .rounds = 20},
    {.def = &heap_scene, .rounds = 3, .brief = {1, 0, 0}},
    {.def = &mixed_scene, .rounds = 3, .brief = {2, 25, 0}},
    {.def = &hull_pile_scene, .aim = 3, .rounds = 2, .game = true, .brief = {1, 1200, 4.5}},
    {.def = &stirred_pile_scene, .aim = 3, .rounds = 2, .game = true, .brief = {1, 1000, 4}},
    {.def = &drum_scene, .aim = 3, .rounds = 2, .game = true, .brief = {1, 1500, 4}},
    {.def = &coarse_logs_scene, .aim = 2, .rounds = 3, .game = true, .brief = {2, 0, 0}},
    {.def = &logs_scene, .aim = 2, .rounds = 3, .game = true, .brief = {1, 0, 0}},
    {.def = &dense_logs_scene, .aim = 2, .rounds = 2, .game = true, .brief = {1, 0, 0}},
    {.def = &shapes_on_mesh_scene, .aim = 2, .rounds = 2, .game = true, .brief = {1, 1000, 0}},
    {.def = &shapes_on_field_scene, .aim = 2, .rounds = 2, .game = true, .brief = {1, 1000, 0}},
    {.def = &planks_scene, .aim = 2, .rounds = 3, .game = true, .brief = {1, 0, 0}},
    {.def = &cube_wall_scene, .rounds = 2, .game = true, .brief = {1, 60, 5}},
    {.def = &stepped_pyramid_scene, .rounds = 3, .game = true, .brief = {2, 0, 0}},
    {.def = &open_world_scene,
     .aim = 1,
     .added_bodies = 1000,
     .rounds = 2,
     .game = true,
     .brief = {1, 250000, 0}},
    {.def = &sleeping_world_scene,
     .aim = 1,
     .added_bodies = 1000,
     .rounds = 3,
     .game = true,
     .brief = {1, 0, 0}},
    {.def = &rain_scene,
     .aim = 2.5,
     .added_bodies = 4200,
     .rounds = 2,
     .game = true,
     .baseline = true,
     .brief = {1, 9, 10}},
    {.def = &skirmish_scene,
     .aim = 2.5,
     .rounds = 3,
     .game = true,
     .baseline = true,
     .rate = 90,
     .lead_in = 1,
     .brief = {1, 0, 0}},
    {.def = NULL}};

#define GAME .rounds = 3, .game = true, .baseline = true

const timed_scene game_scenes[] = {
    {.def = &tank_scene, GAME, .alone = true, .lead_in = 1, .brief = {1, 0, 6}},
    {.def = &ragdoll_pile_scene, GAME, .rate = 90, .rest = 8, .brief = {1, 0, 0}},
    {.def = &ragdoll_crowd_scene, GAME, .rate = 90, .brief = {1, 0, 0}},
    {.def = &rope_pile_scene, GAME, .alone = true, .rest = 8, .brief = {1, 0, 0}},
    {.def = &driven_blocks_scene, GAME, .brief = {1, 0, 0}},
    {.def = &crashed_blocks_scene, GAME, .alone = true, .lead_in = 0.5, .brief = {1, 0, 0}},
    {.def = &many_blocks_scene, GAME, .brief = {1, 0, 0}},
    {.def = NULL}};

static const timed_scene *find_in(const timed_scene *list, const char *name) {
    while (list->def && strcmp(list->def->name, name) != 0) list++;
    return list->def ? list : NULL;
}

const timed_scene *find_timed_scene(const char *name) {
    const timed_scene *found = find_in(speed_scenes, name);
    return found ? found : find_in(game_scenes, name);
}

bool is_speed_scene(const timed_scene *timed) {
    return find_in(speed_scenes, timed->def->name) != NULL;
}
