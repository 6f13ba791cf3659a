/* The server's one lock and one background thread. */
#pragma once

#include <stdbool.h>

void threads_init(void);
void threads_finish(void);

/* A thread that holds the lock may take it again. */
void lock(void);
void unlock(void);

/* False if no thread could be started. */
bool background_start(void (*work)(void));
void background_wait(void);
