#include "support/scenes.h"

#include "names.h"
#include "trial.h"

scene_variant on_auto = {.solver = SN_SOLVER_AUTO};
scene_variant on_wide = {.solver = SN_SOLVER_WIDE};
scene_variant on_direct = {.solver = SN_SOLVER_DIRECT};

static bool passes(const scene_def *def, scene_variant variant) {
    scene_trial trial = scene_try(def, variant, NULL);
    if (trial.passed) return true;
    print_error("./dev demo %s --variant %s --solver %s  %s\n", def->name,
                variant.name ? variant.name : "written", solver_names[variant.solver], trial.error);
    for (int i = 0; i < scene_figure_count(def); i++) {
        const scene_figure *figure = &def->figures[i];
        if (!trial.met[i])
            print_error("  %s is %g %s, outside [%g, %g]\n", figure->name, trial.values[i],
                        figure->unit, figure->lower, trial.upper[i]);
    }
    return false;
}

void assert_scene_meets_bounds(const scene_def *def, scene_variant variant) {
    assert_true(passes(def, variant));
}

void assert_scene_meets_bounds_in_every_variant(const scene_def *def) {
    int misses = 0;
    const scene_variant *variant;
    for (size_t i = 0; (variant = scene_variant_by_index(def, i)); i++)
        misses += !passes(def, *variant);
    assert_int_equal(misses, 0);
}

void assert_scene_repeats(const scene_def *def, scene_variant variant) {
    scene_trial trial = scene_try(def, variant, NULL);
    assert_string_equal(trial.error, "");
    assert_true(scene_repeats(def, &trial));
}

void open_world(scene *s, scene_variant variant) {
    scene_open(s, NULL, &variant);
    assert_string_equal(s->error, "");
}

void open_weightless(scene *s, scene_variant variant) {
    static const scene_def weightless = {.name = "weightless", .weightless = true};
    scene_open(s, &weightless, &variant);
    assert_string_equal(s->error, "");
}

void close_world(scene *s) {
    assert_string_equal(s->error, "");
    scene_close(s);
}

void run_step(scene *s) {
    if (!scene_step(s)) fail_msg("%s", s->error);
}

void run_for(scene *s, double seconds) {
    if (!scene_advance(s, seconds)) fail_msg("%s", s->error);
}
