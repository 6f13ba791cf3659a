/* Times engines on one scene, taking turns. */
#pragma once

#include "race/options.h"
#include "scene.h"

enum { STAGE_COUNT = 6 };
extern const char *const stage_names[STAGE_COUNT];

typedef struct {
    const engine *engine;
    engine_settings settings;

    /* Each step's time, in seconds, is its least over the rounds: the work is the same in every
     * round, so the rest is noise. `worst` leaves out the first step, which builds the caches. */
    double median, first, worst;
    blueprint_errors errors; /* the worst after any step */
    double bytes;            /* on the heap after the last step */

    /* Sinew only: each stage's median, and the last step's statistics. */
    double stages[STAGE_COUNT];
    sn_stats stats;
} runner;

/* The options may override `steps` and `rounds`. */
void race(const bench_options *options, const blueprint *plan, runner *runners, size_t count,
          uint32_t steps, uint32_t rounds);

/* A race of Sinew alone. */
runner run_sinew(const bench_options *options, const blueprint *plan, engine_settings settings,
                 uint32_t steps, uint32_t rounds);

/* `count` 0 is the scene's own. */
blueprint scene_blueprint(const scene_def *def, int count);

/* Closes the scene. */
blueprint finish_blueprint(scene *s);

/* Steps once, and gives the time taken. */
double timed_step(const bench_options *options, const engine *e, void *simulation);

void read_poses(const engine *e, void *simulation, const blueprint *plan, sn_pose *poses);

/* Says what is being measured now. */
void show_progress(const char *suite, const char *item);
