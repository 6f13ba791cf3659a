/* Sinew on several threads against one, always by the wall clock. */
#include "suites/suites.h"

enum { ROUNDS = 8 };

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
        race(&by_wall, &plan, runners, 2, (uint32_t)(60 * (*def)->seconds), ROUNDS);

        report_row(r, "threads");
        report_text(r, "scene", (*def)->name);
        report_number(r, "1 thread ms", 1e3 * runners[0].median);
        report_number(r, column, 1e3 * runners[1].median);
        report_number(r, "speed-up", runners[0].median / runners[1].median);
        blueprint_free(&plan);
    }
}
