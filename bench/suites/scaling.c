/* Time and memory for each body at about 10,000 and 100,000 bodies, awake and asleep. */
#include <stdlib.h>

#include "common/support.h"
#include "speed/speed.h"
#include "suites/suites.h"

enum { STEPS = 24, TURNS = 3, STEPS_TO_SETTLE = 3 };

static const struct {
    const scene_def *def;
    int counts[2];
} sizes[] = {
    {&net_scene, {100, 316}},
    {&ropes_scene, {200, 2000}},
    {&ragdolls_scene, {715, 7150}},
    {&pyramids_scene, {182, 1820}},
};

static void start_row(report *r, const char *name, const blueprint *plan, double time) {
    report_row(r, "scaling");
    report_text(r, "scene", name);
    report_count(r, "bodies", plan->moving_count);
    report_number(r, "step ms", 1e3 * time);
    report_number(r, "ns a body", 1e9 * time / (double)plan->moving_count);
}

static void add_sleeping_row(const bench_options *options, const blueprint *plan, report *r) {
    engine_settings settings = options->settings;
    settings.sleep = true;
    void *simulation = sinew_engine.create(plan, &settings);
    sn_world *world = sinew_engine_world(simulation);
    for (int i = 0; i < STEPS_TO_SETTLE; i++) sinew_engine.step(simulation);

    sn_body *bodies = allocate(plan->part_count, sizeof *bodies);
    sn_world_bodies(world, bodies, plan->part_count);
    for (size_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i].body.type == SN_DYNAMIC) sn_body_set_awake(world, bodies[i], 0);
    free(bodies);

    double times[STEPS];
    for (int i = 0; i < STEPS; i++) times[i] = timed_step(options, &sinew_engine, simulation);
    start_row(r, "pyramids, asleep", plan, median(times, STEPS));
    sinew_engine.destroy(simulation);
}

/* The two sizes take turns, and each keeps its best. A turn has two rounds, since the first also
 * measures errors, which empties the cache that the small size would enjoy. */
static void add_rows(const bench_options *options, const scene_def *def, const int counts[2],
                     report *r) {
    blueprint plans[2] = {scene_blueprint(def, counts[0]), scene_blueprint(def, counts[1])};
    runner best[2];
    for (int turn = 0; turn < TURNS; turn++) {
        for (int large = 0; large < 2; large++) {
            runner result = run_sinew(options, &plans[large], options->settings, STEPS, 2);
            if (turn == 0 || result.median < best[large].median) best[large] = result;
        }
    }
    double costs[2];
    for (int large = 0; large < 2; large++) {
        double bodies = (double)plans[large].moving_count;
        costs[large] = best[large].median / bodies;
        start_row(r, def->name, &plans[large], best[large].median);
        report_number(r, "bytes a body", best[large].bytes / bodies);
    }
    report_number(r, "growth in ns a body", costs[1] / costs[0]);
    if (def == &pyramids_scene) add_sleeping_row(options, &plans[1], r);
    for (int large = 0; large < 2; large++) blueprint_free(&plans[large]);
}

void measure_scaling(const bench_options *options, report *r) {
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        show_progress("scaling", sizes[i].def->name);
        add_rows(options, sizes[i].def, sizes[i].counts, r);
    }
}
