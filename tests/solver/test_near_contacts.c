/* A direct block leaves the contacts that are apart out of its rounds, but must miss none. */
#include "support/scenes.h"

enum { BEADS = 4 };

/* Like beads on a rail: the first strikes the second, and the others wait behind gaps g. One
 * substep h closes them all, so each bead moves g / h slower than the one before it, and their
 * speeds add up to the first one's. */
static void a_blow_crosses_several_gaps_in_one_substep(void **state) {
    (void)state;
    const double radius = 0.1, gap = 0.005, speed = 6, h = 1.0 / 60;
    scene s;
    open_weightless(&s, (scene_variant){.solver = SN_SOLVER_DIRECT, .substeps = 1});
    sn_body beads[BEADS];
    for (int i = 0; i < BEADS; i++) {
        double x = i * (2 * radius + gap);
        s.shape.group = (uint32_t)i + 1;
        beads[i] = scene_sphere(&s, dv(x, 0, 0), radius, 1);
        scene_join(&s, SN_SLIDER, SN_WORLD, beads[i], dp_at(x, 0, 0));
    }
    scene_set_motion(&s, beads[0], dv(speed, 0, 0), dv(0, 0, 0));
    run_step(&s);
    for (int i = 0; i < BEADS; i++) {
        double mean_speed = speed / BEADS + ((BEADS - 1) / 2.0 - i) * gap / h;
        assert_near(scene_center(&s, beads[i]).x - i * (2 * radius + gap), mean_speed * h, 1e-4);
    }
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blow_crosses_several_gaps_in_one_substep),
    };
    return RUN_TESTS(tests, argc, argv);
}
