/* Sinew on several threads against one, always by the wall clock. */
#include <stdlib.h>

#include "suites/suites.h"

/* The least time over many rounds would be unfair to the threads, which need every core to be
 * undisturbed at once. So each turn gives a ratio, and the median turn is shown. */
enum { TURNS = 7, ROUNDS = 2 };

typedef struct {
    double alone, shared;
} turn;

static int by_speed_up(const void *left, const void *right) {
    const turn *a = left, *b = right;
    double difference = a->alone / a->shared - b->alone / b->shared;
    return (difference > 0) - (difference < 0);
}

void measure_threads(const bench_options *options, report *r) {
    bench_options by_wall = *options;
    by_wall.thread_time = false;
    uint32_t threads = options->settings.threads > 1 ? options->settings.threads : 2;
    char column[REPORT_NAME_SIZE];
    snprintf(column, sizeof column, "%u threads ms", threads);

    for (const scene_def *const *def = speed_scenes; *def; def++) {
        show_progress("threads", (*def)->name);
        blueprint plan = scene_blueprint(*def, 0);
        runner runners[2] = {{.engine = &sinew_engine, .settings = options->settings}};
        runners[1] = runners[0];
        runners[0].settings.threads = 1;
        runners[1].settings.threads = threads;
        turn turns[TURNS];
        for (int i = 0; i < TURNS; i++) {
            race(&by_wall, &plan, runners, 2, (uint32_t)(60 * (*def)->seconds), ROUNDS);
            turns[i] = (turn){runners[0].median, runners[1].median};
        }
        qsort(turns, TURNS, sizeof *turns, by_speed_up);
        turn middle = turns[TURNS / 2];

        report_row(r, "threads");
        report_text(r, "scene", (*def)->name);
        report_number(r, "1 thread ms", 1e3 * middle.alone);
        report_number(r, column, 1e3 * middle.shared);
        report_number(r, "speed-up", middle.alone / middle.shared);
        report_number(r, "least", turns[0].alone / turns[0].shared);
        report_number(r, "most", turns[TURNS - 1].alone / turns[TURNS - 1].shared);
        blueprint_free(&plan);
    }
}
