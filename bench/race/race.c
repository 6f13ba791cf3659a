#include "race/race.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/support.h"

const char *const stage_names[STAGE_COUNT] = {"broad phase", "narrow phase", "plan",
                                              "wide",        "direct",       "finish"};

void show_progress(const char *suite, const char *item) {
    fprintf(stderr, "measuring %s: %s\n", suite, item);
}

blueprint finish_blueprint(scene *s) {
    require(!s->error[0], s->error);
    blueprint plan = blueprint_read(s->world);
    scene_close(s);
    return plan;
}

blueprint scene_blueprint(const scene_def *def, int count) {
    scene s;
    scene_open(&s, def, &(scene_variant){.count = count});
    return finish_blueprint(&s);
}

double timed_step(const bench_options *options, const engine *e, void *simulation) {
    double start = clock_now(options->thread_time);
    e->step(simulation);
    return clock_now(options->thread_time) - start;
}

void read_poses(const engine *e, void *simulation, const blueprint *plan, sn_pose *poses) {
    for (size_t i = 0; i < plan->part_count; i++) poses[i] = e->pose(simulation, i);
}

/* A runner's least times so far: `steps` of whole steps, then as many for each stage. */
typedef struct {
    double *times;
    uint32_t steps, round;
} lap_times;

static double *series(const lap_times *laps, size_t index) {
    return laps->times + index * laps->steps;
}

static void keep_least(const lap_times *laps, size_t index, uint32_t step, double time) {
    double *least = &series(laps, index)[step];
    if (laps->round == 0 || time < *least) *least = time;
}

static void note_stages(runner *r, void *simulation, const lap_times *laps, uint32_t step) {
    sn_stats *s = &r->stats;
    sn_world_stats(sinew_engine_world(simulation), s, sizeof *s);
    float stages[STAGE_COUNT] = {s->broad_phase_time, s->narrow_phase_time, s->plan_time,
                                 s->wide_time,        s->direct_time,       s->finish_time};
    for (size_t i = 0; i < STAGE_COUNT; i++) keep_least(laps, 1 + i, step, stages[i]);
}

static void note_errors(runner *r, void *simulation, const blueprint *plan, sn_pose *poses) {
    read_poses(r->engine, simulation, plan, poses);
    blueprint_errors now = blueprint_measure(plan, poses);
    r->errors.gap = fmax(r->errors.gap, now.gap);
    r->errors.tilt = fmax(r->errors.tilt, now.tilt);
}

static void run_round(const bench_options *options, const blueprint *plan, runner *r,
                      const lap_times *laps) {
    sn_pose *poses = allocate(plan->part_count, sizeof *poses);
    double heap = heap_bytes();
    void *simulation = r->engine->create(plan, &r->settings);
    for (uint32_t step = 0; step < laps->steps; step++) {
        keep_least(laps, 0, step, timed_step(options, r->engine, simulation));
        if (r->engine == &sinew_engine) note_stages(r, simulation, laps, step);
        if (laps->round == 0 && plan->link_count > 0) note_errors(r, simulation, plan, poses);
    }
    if (laps->round == 0)
        r->bytes = heap_bytes() - heap - (double)r->engine->spare_bytes(simulation);
    r->engine->destroy(simulation);
    free(poses);
}

static void summarise(runner *r, const lap_times *laps) {
    r->first = laps->times[0];
    for (uint32_t step = 1; step < laps->steps; step++)
        r->worst = fmax(r->worst, laps->times[step]);
    r->median = median(laps->times, laps->steps);
    for (size_t i = 0; i < STAGE_COUNT; i++)
        r->stages[i] = median(series(laps, 1 + i), laps->steps);
}

void race(const bench_options *options, const blueprint *plan, runner *runners, size_t count,
          uint32_t steps, uint32_t rounds) {
    if (options->steps) steps = options->steps;
    if (options->rounds) rounds = options->rounds;
    size_t stride = (size_t)steps * (1 + STAGE_COUNT);
    double *times = allocate(count * stride, sizeof *times);
    for (uint32_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            lap_times laps = {times + i * stride, steps, round};
            run_round(options, plan, &runners[i], &laps);
            if (round + 1 == rounds) summarise(&runners[i], &laps);
        }
    }
    free(times);
}

runner run_sinew(const bench_options *options, const blueprint *plan, engine_settings settings,
                 uint32_t steps, uint32_t rounds) {
    runner sinew = {.engine = &sinew_engine, .settings = settings};
    race(options, plan, &sinew, 1, steps, rounds);
    return sinew;
}
