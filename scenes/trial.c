#include "trial.h"

#include <string.h>

#include "names.h"

scene_trial scene_try(const scene_def *def, scene_variant variant, void (*watch)(const scene *s)) {
    scene s;
    scene_open(&s, def, &variant);
    while (!scene_after(&s, def->seconds) && scene_step(&s))
        if (watch) watch(&s);
    scene_trial trial = {.variant = s.variant, .passed = !s.error[0]};
    for (int i = 0; i < scene_figure_count(def); i++) {
        trial.values[i] = s.measured[i] ? s.values[i] : NAN;
        trial.upper[i] = scene_upper_bound(&s, i);
        trial.met[i] = scene_meets(&s, i);
        trial.passed = trial.passed && trial.met[i];
    }
    if (s.world) trial.hash = sn_world_hash(s.world);
    memcpy(trial.error, s.error, sizeof trial.error);
    scene_close(&s);
    return trial;
}

const scene_variant *scene_variant_by_index(const scene_def *def, size_t index) {
    static const scene_variant common[] = {
        {.name = "written"},
        {.name = "heavy", .mass = 1000, .turn = {0.4, -1.1, 0.7}},
        {.name = "light",
         .mass = 0.01,
         .turn = {-2.0, 0.9, 1.3},
         .origin = {900, -300, 5000},
         .reversed = true},
    };
    if (index < COUNT_OF(common)) return &common[index];
    index -= COUNT_OF(common);
    for (size_t i = 0; def->variants && def->variants[i].name; i++)
        if (i == index) return &def->variants[i];
    return NULL;
}

bool scene_repeats(const scene_def *def, const scene_trial *trial) {
    scene_variant variant = trial->variant;
    for (variant.simd = SN_SIMD_BEST; variant.simd < SIMD_CHOICES; variant.simd++)
        if (sn_simd_available(variant.simd) && scene_try(def, variant, NULL).hash != trial->hash)
            return false;
    return true;
}
