#include <string.h>
#include <unistd.h>

#include "common/support.h"
#include "suites/suites.h"

static void add_item(report *r, const char *item, const char *value) {
    report_row(r, "setup");
    report_text(r, "item", item);
    report_text(r, "value", value);
}

static void describe_processor(report *r) {
    char name[56] = "unknown";
    FILE *info = fopen("/proc/cpuinfo", "r");
    if (info) {
        char line[256];
        while (fgets(line, sizeof line, info))
            if (sscanf(line, "model name : %55[^\n]", name) == 1) break;
        fclose(info);
    }
    char text[REPORT_TEXT_SIZE];
    snprintf(text, sizeof text, "%s, %d cores", name, (int)sysconf(_SC_NPROCESSORS_ONLN));
    add_item(r, "processor", text);
}

static uint32_t simd_in_use(uint32_t asked) {
    scene s;
    sn_stats stats = {0};
    require(scene_open(&s, NULL, &(scene_variant){.simd = asked}), s.error);
    sn_world_stats(s.world, &stats, sizeof stats);
    scene_close(&s);
    return stats.simd;
}

void describe_setup(const bench_options *options, report *r) {
    describe_processor(r);
    add_item(r, "build", BUILD_DESCRIPTION);
    for (size_t i = 0; i < options->engine_count; i++)
        add_item(r, options->engines[i]->name, options->engines[i]->version);

    char text[REPORT_TEXT_SIZE];
    snprintf(text, sizeof text, "%s, solver %s, threads %u, %s clock",
             simd_names[simd_in_use(options->settings.simd)],
             solver_names[options->settings.solver], options->settings.threads,
             options->thread_time ? "thread" : "wall");
    add_item(r, "settings", text);
    if (!options->rounds) return;
    snprintf(text, sizeof text, "%u, instead of the usual number", options->rounds);
    add_item(r, "rounds", text);
}
