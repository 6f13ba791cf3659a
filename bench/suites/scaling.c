/* Time and memory for each body at about 10,000 and 100,000 bodies, awake and asleep. */
#include <stdlib.h>

#include "common/support.h"
#include "speed/speed.h"
#include "suites/suites.h"

enum { STEPS = 24, STEPS_TO_SETTLE = 3 };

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

void measure_scaling(const bench_options *options, report *r) {
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const scene_def *def = sizes[i].def;
        show_progress("scaling", def->name);
        double first_cost = 0;
        for (size_t large = 0; large < 2; large++) {
            blueprint plan = scene_blueprint(def, sizes[i].counts[large]);
            runner result = run_sinew(options, &plan, options->settings, STEPS, 1);
            double cost = result.median / (double)plan.moving_count;
            if (!large) first_cost = cost;
            start_row(r, def->name, &plan, result.median);
            report_number(r, "bytes a body", result.bytes / (double)plan.moving_count);
            if (large) report_number(r, "growth in ns a body", cost / first_cost);
            if (large && def == &pyramids_scene) add_sleeping_row(options, &plan, r);
            blueprint_free(&plan);
        }
    }
}
