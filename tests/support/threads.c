#include "support/threads.h"

#include "world/world.h"

void run_backwards(void *context, sn_task *task, void *argument, uint32_t count) {
    if (context) ++*(int *)context;
    while (count--) task(argument, count);
}

void give_every_thread_a_worker(sn_world *world, sn_team_def threads) {
    sn_team_destroy(world->team, &world->model.memory);
    world->team = sn_team_create(&world->model.memory, threads, SN_MAX_THREADS);
}
