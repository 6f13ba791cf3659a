/* One run that uses every feature of the library, boiled down to a hash that must be the same on
 * every machine. All of its own arithmetic is exact, so it hands the library the same numbers in
 * any floating-point mode. */
#pragma once

#include <sinew/sinew.h>

typedef struct {
    uint64_t hash; /* of the state after every step, events, read-outs, queries, a mesh and saves */
    char error[256]; /* the first call that failed, or empty */

    /* Totals over the run, which show that the features were really at work. */
    uint32_t contacts, overlaps, joints_broken, gears_broken, bodies_slept;
    uint32_t wide_joints, direct_joints, query_hits;
} everything_result;

/* `run_tasks` may be NULL. */
everything_result everything_run(uint32_t simd, uint32_t threads, sn_task_hook *run_tasks);
