/* Making and freeing what a world derives from its model. */
#include "base/thread.h"
#include "world/broad_phase.h"

static void *allocate_zeroed(sn_memory *memory, size_t size) {
    void *block = sn_allocate(memory, size);
    return block ? memset(block, 0, size) : NULL;
}

bool sn_world_set_threads(sn_world *world, sn_team_def threads) {
    sn_memory *memory = &world->model.memory;
    sn_team *team = NULL;
    if (threads.count > 1) {
        team = sn_team_create(memory, threads, sn_core_count());
        if (!team) return false;
    }
    sn_team_destroy(world->team, memory);
    world->team = team;
    world->threads = threads;
    return true;
}

bool sn_world_init(sn_world *world) {
    sn_memory *memory = &world->model.memory;
    world->solver = sn_solver_create(memory);
    if (!world->solver) return false;
    world->step = allocate_zeroed(memory, sizeof *world->step);
    if (!world->step) return false;
    world->broad_phase = allocate_zeroed(memory, sizeof *world->broad_phase);
    if (!world->broad_phase) return false;
    world->broad_phase->indexed = true;
    sn_forest_init(&world->broad_phase->forest, sn_describe_shape, world);
    return sn_world_set_threads(world, world->threads);
}

bool sn_world_reserve(sn_world *world, uint32_t bodies, uint32_t shapes) {
    sn_memory *memory = &world->model.memory;
    sn_step_data *step = world->step;
    sn_broad_phase *broad = world->broad_phase;
    return SN_RESERVE(memory, step->motions, bodies) && SN_RESERVE(memory, step->awake, bodies) &&
           SN_RESERVE(memory, step->readiness, bodies) &&
           sn_bits_cover(memory, &step->kinematic, bodies) &&
           sn_bits_cover(memory, &step->tracked, bodies) &&
           sn_bits_cover(memory, &step->seen, bodies) &&
           sn_bits_cover(memory, &step->rested, bodies) &&
           SN_RESERVE(memory, broad->planes, shapes) &&
           sn_bits_cover(memory, &broad->unsearched, shapes) &&
           sn_forest_reserve(&broad->forest, memory, shapes);
}

static void free_step_data(sn_step_data *step, sn_memory *memory) {
    SN_FREE_ARRAY(memory, step->motions);
    SN_FREE_ARRAY(memory, step->kinematic);
    SN_FREE_ARRAY(memory, step->tracked);
    SN_FREE_ARRAY(memory, step->seen);
    SN_FREE_ARRAY(memory, step->rested);
    SN_FREE_ARRAY(memory, step->awake);
    SN_FREE_ARRAY(memory, step->readiness);
    SN_FREE_ARRAY(memory, step->tests);
    SN_FREE_ARRAY(memory, step->spills);
    SN_FREE_ARRAY(memory, step->contacts);
    SN_FREE_ARRAY(memory, step->watched);
    SN_FREE_ARRAY(memory, step->touches);
    SN_FREE_ARRAY(memory, step->overlaps);
    SN_FREE_ARRAY(memory, step->joints_broken);
    SN_FREE_ARRAY(memory, step->gears_broken);
    SN_FREE_ARRAY(memory, step->bodies_moved);
    SN_FREE_ARRAY(memory, step->bodies_slept);
    sn_release(memory, step, sizeof *step);
}

static void free_broad_phase(sn_broad_phase *broad, sn_memory *memory) {
    sn_forest_free(&broad->forest, memory);
    sn_key_set_free(memory, &broad->pair_keys);
    SN_FREE_ARRAY(memory, broad->planes);
    SN_FREE_ARRAY(memory, broad->active);
    SN_FREE_ARRAY(memory, broad->neighbours);
    SN_FREE_ARRAY(memory, broad->unsearched);
    SN_FREE_ARRAY(memory, broad->has_neighbours);
    SN_FREE_ARRAY(memory, broad->sleeved);
    SN_FREE_ARRAY(memory, broad->sleeves);
    SN_FREE_ARRAY(memory, broad->sleeve_places);
    SN_FREE_ARRAY(memory, broad->found);
    sn_release(memory, broad, sizeof *broad);
}

void sn_world_free(sn_world *world) {
    sn_memory *memory = &world->model.memory;
    sn_team_destroy(world->team, memory);
    if (world->solver) sn_solver_destroy(world->solver, memory);
    if (world->step) free_step_data(world->step, memory);
    if (world->broad_phase) free_broad_phase(world->broad_phase, memory);
}
