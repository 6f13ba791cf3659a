/* The threads that share a step. One leads; the others take chunks of the loops that it starts. */
#pragma once

#include "base/memory.h"

typedef struct sn_team sn_team;

typedef struct {
    uint32_t count;          /* of threads, counting the caller's */
    sn_task_hook *run_tasks; /* NULL: the built-in pool */
    void *context;
} sn_team_def;

/* A team has no more workers than `cores`, since any more would only take turns. NULL if memory or
 * threads run out. */
sn_team *sn_team_create(sn_memory *memory, sn_team_def def, uint32_t cores);
void sn_team_destroy(sn_team *team, sn_memory *memory);

/* Calls lead(context) on one thread, while the others serve its loops. */
void sn_team_run(sn_team *team, void (*lead)(void *context), void *context);

/* Handles items begin to end - 1. `worker` is below sn_team_size and is for picking scratch memory:
 * results must not depend on it, nor on how the items were split. */
typedef void sn_loop(void *context, uint32_t begin, uint32_t end, uint32_t worker);

/* A NULL team is the calling thread alone. */
uint32_t sn_team_size(const sn_team *team);

/* Runs `loop` over `count` items in chunks of at least `grain`, and returns when all are done. */
void sn_team_for(sn_team *team, uint32_t count, uint32_t grain, sn_loop *loop, void *context);
