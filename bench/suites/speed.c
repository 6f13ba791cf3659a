/* Every engine on the same scene, on its default settings. */
#include "speed/speed.h"
#include "suites/suites.h"
#include "support.h"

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

static void add_detail(report *r, const char *name, const blueprint *plan, const runner *result) {
    report_row(r, "detail");
    report_text(r, "scene", name);
    report_text(r, "engine", result->engine->name);
    report_number(r, "first step ms", 1e3 * result->first);
    report_number(r, "worst step ms", 1e3 * result->worst);
    report_number(r, "worst / median", result->worst / result->median);
    report_number(r, "bytes a body", result->bytes / (double)plan->moving_count);
    if (plan->link_count > 0) report_number(r, "gap mm", 1e3 * result->errors.gap);
    if (result->errors.tilt > 0) report_number(r, "hinge tilt deg", result->errors.tilt / DEGREE);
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

void measure_speed(const bench_options *options, const scene_def *def, report *r) {
    show_progress("speed", def->name);
    blueprint plan = scene_blueprint(def, (int)options->count);
    runner runners[MAX_ENGINES];
    for (size_t i = 0; i < options->engine_count; i++)
        runners[i] = (runner){.engine = options->engines[i], .settings = options->settings};
    uint32_t rounds = plan.part_count < 100 ? 20 : 2;
    race(options, &plan, runners, options->engine_count, (uint32_t)(60 * def->seconds), rounds);

    add_summary(r, def->name, &plan, runners, options->engine_count);
    for (size_t i = 0; i < options->engine_count; i++) {
        add_detail(r, def->name, &plan, &runners[i]);
        if (runners[i].engine == &sinew_engine) add_stages(r, def->name, &runners[i]);
    }
    blueprint_free(&plan);
}
