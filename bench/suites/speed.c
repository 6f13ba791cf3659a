/* Every engine on the same scene, on its default settings. */
#include "speed/speed.h"
#include "common/support.h"
#include "suites/suites.h"

const scene_def *const speed_scenes[] = {&net_scene,  &ragdolls_scene, &ropes_scene,
                                         &cars_scene, &pyramids_scene, &one_ragdoll_scene,
                                         &heap_scene, &mixed_scene,    NULL};

static void add_summary(report *r, const char *name, const blueprint *plan, const runner *runners,
                        size_t count) {
    report_row(r, "speed");
    report_text(r, "scene", name);
    report_count(r, "bodies", plan->moving_count);
    report_count(r, "joints", plan->link_count);
    const runner *sinew = NULL;
    const runner *peer = NULL;
    for (size_t i = 0; i < count; i++) {
        char column[REPORT_NAME_SIZE];
        snprintf(column, sizeof column, "%s ms", runners[i].engine->name);
        report_number(r, column, 1e3 * runners[i].median);
        if (runners[i].engine == &sinew_engine) {
            sinew = &runners[i];
        } else if (!peer || runners[i].median < peer->median) {
            peer = &runners[i];
        }
    }
    if (!sinew || !peer) return;
    report_text(r, "fastest peer", peer->engine->name);
    report_number(r, "speed-up", peer->median / sinew->median);
    if (plan->link_count > 0)
        report_text(r, "Sinew's gap", sinew->errors.gap <= peer->errors.gap ? "smaller" : "LARGER");
}

enum { MEDIAN, WORST, BYTES, GAP, TILT, MEASURE_COUNT };
static const char *const measure_names[MEASURE_COUNT] = {
    "median step ms", "worst step ms", "bytes a body", "gap mm", "hinge tilt deg"};

static double measure_of(const runner *result, const blueprint *plan, size_t measure) {
    double values[MEASURE_COUNT] = {1e3 * result->median, 1e3 * result->worst,
                                    result->bytes / (double)plan->moving_count,
                                    1e3 * result->errors.gap, result->errors.tilt / DEGREE};
    return values[measure];
}

static void add_detail(report *r, const char *name, const blueprint *plan, const runner *result) {
    report_row(r, "detail");
    report_text(r, "scene", name);
    report_text(r, "engine", result->engine->name);
    report_number(r, "first step ms", 1e3 * result->first);
    for (size_t m = WORST; m < MEASURE_COUNT; m++) {
        double value = measure_of(result, plan, m);
        if (value > 0) report_number(r, measure_names[m], value);
        if (m == WORST) report_number(r, "worst / median", result->worst / result->median);
    }
}

static void add_stages(report *r, const char *name, const runner *sinew) {
    report_row(r, "stages");
    report_text(r, "scene", name);
    for (size_t i = 0; i < STAGE_COUNT; i++)
        report_number(r, stage_names[i], 1e3 * sinew->stages[i]);
    report_count(r, "contacts", sinew->stats.contacts);
    report_count(r, "wide joints", sinew->stats.wide_joints);
    report_count(r, "direct joints", sinew->stats.direct_joints);
}

/* A row for each measure in which some peer does better than Sinew. */
static void add_losses(report *r, const char *name, const blueprint *plan, const runner *sinew,
                       const runner *runners, size_t count) {
    for (size_t m = 0; m < MEASURE_COUNT; m++) {
        const runner *best = sinew;
        for (size_t i = 0; i < count; i++)
            if (measure_of(&runners[i], plan, m) < measure_of(best, plan, m)) best = &runners[i];
        if (best == sinew) continue;
        report_row(r, "losses");
        report_text(r, "scene", name);
        report_text(r, "measure", measure_names[m]);
        report_number(r, "Sinew", measure_of(sinew, plan, m));
        report_text(r, "best peer", best->engine->name);
        report_number(r, "its figure", measure_of(best, plan, m));
    }
}

void measure_speed(const bench_options *options, const scene_def *def, report *r) {
    show_progress("speed", def->name);
    blueprint plan = scene_blueprint(def, (int)options->count);
    runner runners[MAX_ENGINES];
    for (size_t i = 0; i < options->engine_count; i++)
        runners[i] = (runner){.engine = options->engines[i], .settings = options->settings};
    uint32_t rounds = plan.part_count < 100 ? 20 : 4;
    race(options, &plan, runners, options->engine_count, (uint32_t)(60 * def->seconds), rounds);

    add_summary(r, def->name, &plan, runners, options->engine_count);
    for (size_t i = 0; i < options->engine_count; i++) {
        add_detail(r, def->name, &plan, &runners[i]);
        if (runners[i].engine != &sinew_engine) continue;
        add_stages(r, def->name, &runners[i]);
        add_losses(r, def->name, &plan, &runners[i], runners, options->engine_count);
    }
    blueprint_free(&plan);
}
