/* Each installed engine must end a joint where its limit or servo says, or the benchmark would be
 * comparing different scenes. */
#include "parts.h"
#include "race/options.h"
#include "race/race.h"

#include <stdio.h>

static void run_up(sn_joint_def *def) {
    def->twist = range_of(-0.1, 0.5);
    def->angular.velocity.x = 1;
    def->angular.motor_cap = 50;
}

static void run_down(sn_joint_def *def) {
    run_up(def);
    def->angular.velocity.x = -1;
}

static void steer(sn_joint_def *def) {
    make_servo(&def->angular, 50);
    def->angular.target.x = 0.3f;
}

/* The friction is less than the rod's weight needs. */
static void droop(sn_joint_def *def) {
    def->swing_y = def->swing_z = range_of(-0.4, 0.4);
    def->twist = range_of(-0.2, 0.2);
    def->angular.motor_cap = 1;
}

typedef struct {
    const char *name;
    int32_t preset;
    dvec axis;
    void (*adjust)(sn_joint_def *def);
    double angle; /* about Z, at the end */
} trial;

static const trial trials[] = {{"upper limit", SN_HINGE, {0, 0, 1}, run_up, 0.5},
                               {"lower limit", SN_HINGE, {0, 0, 1}, run_down, -0.1},
                               {"servo", SN_HINGE, {0, 0, 1}, steer, 0.3},
                               {"cone", SN_BALL, {1, 0, 0}, droop, -0.4},
                               {"weld", SN_WELD, {0, 1, 0}, NULL, 0}};

static blueprint level_rod(const trial *t) {
    scene s;
    scene_open(&s, NULL, NULL);
    sn_body rod = scene_link(&s, dv(0, 0, 0), dv(0.6, 0, 0), 0.1, 1);
    sn_joint_def def =
        scene_joint_def(&s, t->preset, SN_WORLD, rod, dp_along(dv(0, 0, 0), t->axis));
    if (t->adjust) t->adjust(&def);
    scene_add_joint(&s, def);
    return finish_blueprint(&s);
}

int main(void) {
    bench_options options = parse_options(0, NULL);
    int failures = 0;
    for (const trial *t = trials; t < trials + COUNT_OF(trials); t++) {
        blueprint plan = level_rod(t);
        for (size_t i = 0; i < options.engine_count; i++) {
            const engine *e = options.engines[i];
            void *simulation = e->create(&plan, &options.settings);
            for (int step = 0; step < 120; step++) e->step(simulation);
            dvec center = e->pose(simulation, 1).p;
            e->destroy(simulation);
            double angle = atan2(center.y, center.x);
            if (fabs(angle - t->angle) < 0.02) continue;
            fprintf(stderr, "%s, %s: ends at %g rad, not %g\n", e->name, t->name, angle, t->angle);
            failures++;
        }
        blueprint_free(&plan);
    }
    return failures > 0;
}
