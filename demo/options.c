#include "options.h"

#include "catalog.h"
#include "names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_usage(void) {
    puts("usage: sinew_demo [SCENE...] [OPTION...]\n"
         "Without options, runs each scene in every variant and on every instruction set.\n"
         "  --list            the scenes and their variants\n"
         "  --variant NAME    one variant, or all of them one by one\n"
         "  --solver NAME     auto, wide or direct\n"
         "  --simd NAME       best, portable, sse2, avx2, avx512, neon or wasm\n"
         "  --substeps N, --rate STEPS_A_SECOND, --threads N\n"
         "  --mass X, --load X, --size X, --count N\n"
         "                    scale all masses, the payload or the lengths; set the links\n"
         "  --trace           print the figures, energy and statistics after every step");
}

static bool parse_number(const char *name, const char *text, scene_variant *v) {
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number > 0 && number <= 1e9)) return false;
    if (strcmp(name, "--substeps") == 0) return (v->substeps = (uint32_t)number) > 0;
    if (strcmp(name, "--threads") == 0) return (v->threads = (uint32_t)number) > 0;
    if (strcmp(name, "--count") == 0) return (v->count = (int)number) > 0;
    const char *const names[] = {"--rate", "--mass", "--load", "--size", NULL};
    double *fields[] = {&v->rate, &v->mass, &v->load, &v->size};
    uint32_t index;
    if (!find_name(names, name, &index)) return false;
    *fields[index] = number;
    return true;
}

static bool parse_setting(const char *name, const char *text, demo_options *options) {
    if (strcmp(name, "--solver") == 0)
        return find_name(solver_names, text, &options->overrides.solver);
    if (strcmp(name, "--simd") == 0) return find_name(simd_names, text, &options->overrides.simd);
    if (strcmp(name, "--variant") != 0) return parse_number(name, text, &options->overrides);
    options->variant = text;
    return true;
}

bool parse_options(int argc, char **argv, demo_options *options) {
    /* The scenes' names are gathered at the front of argv. */
    *options = (demo_options){.variant = "written", .names = argv};
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        options->single = options->single || word[0] == '-';
        if (strcmp(word, "--help") == 0) {
            options->help = true;
        } else if (strcmp(word, "--list") == 0) {
            options->list = true;
        } else if (strcmp(word, "--trace") == 0) {
            options->trace = true;
        } else if (scene_by_name(word)) {
            argv[options->name_count++] = word;
        } else if (word[0] != '-') {
            fprintf(stderr, "There is no scene called %s; try --list.\n", word);
            return false;
        } else if (++i == argc || !parse_setting(word, argv[i], options)) {
            fprintf(stderr, "%s is unknown or has a bad value; try --help.\n", word);
            return false;
        }
    }
    return true;
}

bool is_chosen(const demo_options *options, const scene_def *def) {
    for (int i = 0; i < options->name_count; i++)
        if (strcmp(options->names[i], def->name) == 0) return true;
    return options->name_count == 0 && scene_figure_count(def) > 0;
}

scene_variant overridden(const demo_options *options, scene_variant variant) {
    const scene_variant *o = &options->overrides;
    if (o->mass != 0) variant.mass = o->mass;
    if (o->load != 0) variant.load = o->load;
    if (o->size != 0) variant.size = o->size;
    if (o->rate != 0) variant.rate = o->rate;
    if (o->count) variant.count = o->count;
    if (o->solver) variant.solver = o->solver;
    if (o->simd) variant.simd = o->simd;
    if (o->threads) variant.threads = o->threads;
    if (o->substeps) variant.substeps = o->substeps;
    return variant;
}
