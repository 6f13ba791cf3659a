/* The little that the library needs of the system's threads. */
#pragma once

#include "base/memory.h"

/* Threads that sleep until they are roused, and then each call a function once. */
typedef struct sn_crew sn_crew;

/* Starts `count` threads, which call task(argument, 1) to task(argument, count). NULL if memory or
 * threads run out. */
sn_crew *sn_crew_create(sn_memory *memory, uint32_t count, sn_task *task, void *argument);
void sn_crew_destroy(sn_crew *crew, sn_memory *memory);

/* Does not wait. A thread that is still in its task calls it once more afterwards. */
void sn_crew_rouse(sn_crew *crew);

/* How many threads of this process can run at once; 1 where there are no threads. */
uint32_t sn_core_count(void);

/* One turn of a loop that waits for another thread. `turns` starts at zero. Every few tens of
 * microseconds it offers the core to other threads. */
void sn_back_off(uint32_t *turns);
