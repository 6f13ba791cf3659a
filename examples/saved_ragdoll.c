/* Saves a ragdoll as it falls, loads it into a new world, and finds that both land alike. */
#include <sinew/ragdoll.h>
#include <stdio.h>
#include <stdlib.h>

enum { THE_GUARD = 7 }; /* the game's own name for it */

static sn_world *new_game(void) {
    sn_world *world = sn_world_create(NULL);
    sn_body_def ground;
    sn_body_def_init(&ground, sizeof ground);
    ground.type = SN_STATIC;
    sn_shape_def plane;
    sn_shape_def_init(&plane, sizeof plane);
    plane.type = SN_PLANE;
    sn_shape_create(world, sn_body_create(world, &ground), &plane);

    sn_ragdoll_def def;
    sn_ragdoll_def_init(&def, sizeof def);
    def.pose = (sn_pose){{0, 2, 0}, sn_quat_from_rotation((sn_vec3){0.5f, 0, 0.2f})};
    def.strength = 0.3f;
    def.user_data = THE_GUARD;
    sn_ragdoll_create(world, &def);
    for (int step = 0; step < 20; step++) sn_world_step(world, 1.0f / 60);
    return world;
}

/* Needs no handle from before the save: it finds the ragdoll by its user data. */
static int play_on(sn_world *world) {
    int fallen = 0;
    sn_ragdoll ragdolls[16];
    size_t count = sn_world_ragdolls(world, ragdolls, 16);
    for (size_t i = 0; i < count && i < 16; i++) {
        sn_ragdoll_info info;
        sn_ragdoll_inspect(world, ragdolls[i], &info, sizeof info);
        if (info.user_data != THE_GUARD) continue;
        sn_ragdoll_set_strength(world, ragdolls[i], 0);
        for (int step = 0; step < 120; step++) sn_world_step(world, 1.0f / 60);
        sn_ragdoll_inspect(world, ragdolls[i], &info, sizeof info);
        printf("it lies at %.9f %.9f %.9f\n", info.center.x, info.center.y, info.center.z);
        fallen = info.center.y > 0 && info.center.y < 0.5;
    }
    return fallen;
}

int main(void) {
    sn_world *world = new_game(), *loaded = sn_world_create(NULL);

    size_t size;
    sn_world_save(world, NULL, 0, &size);
    void *bytes = malloc(size);
    sn_world_save(world, bytes, size, &size);
    if (sn_world_load(loaded, bytes, size) != SN_OK) puts(sn_world_error(loaded));
    free(bytes);

    int alike = play_on(world) && play_on(loaded) && sn_world_hash(world) == sn_world_hash(loaded);
    sn_world_destroy(world);
    sn_world_destroy(loaded);
    return !alike;
}
