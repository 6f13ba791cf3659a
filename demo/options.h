/* The demo's command line. */
#pragma once

#include "scene.h"

typedef struct {
    bool help, list, trace;
    bool single;         /* some option asks for particular runs */
    const char *variant; /* a name, or "all" */
    scene_variant overrides;
    char **names; /* of scenes; none means every scene with figures */
    int name_count;
} demo_options;

/* False, having said why, if the arguments make no sense. */
bool parse_options(int argc, char **argv, demo_options *options);
void print_usage(void);

bool is_chosen(const demo_options *options, const scene_def *def);
scene_variant overridden(const demo_options *options, scene_variant variant);
