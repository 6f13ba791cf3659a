/* Ways to run a world on more workers than the machine has cores. */
#pragma once

#include "base/team.h"

/* A job system that runs the tasks one by one, last first. It counts its calls in `context`, an
 * int, unless that is NULL. */
void run_backwards(void *context, sn_task *task, void *argument, uint32_t count);

void give_every_thread_a_worker(sn_world *world, sn_team_def threads);
