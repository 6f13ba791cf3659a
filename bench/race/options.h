/* What to measure, and how, from the command line. */
#pragma once

#include "engines/engine.h"
#include "names.h"

#define MAX_ENGINES 4

typedef struct {
    const engine *engines[MAX_ENGINES];
    size_t engine_count;
    engine_settings settings;
    bool thread_time;
    uint32_t steps, rounds, count; /* 0: each scene's own */
    const char *json;              /* NULL: none is written */
    char **names;                  /* of suites and scenes; none means all */
    size_t name_count;
} bench_options;

/* Ends the program on a mistake. Moves the names to the front of `arguments`. */
bench_options parse_options(int count, char **arguments);

bool is_named(const bench_options *options, const char *name);
