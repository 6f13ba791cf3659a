/* Runs a scene and prints its rows. Both printers return whether every bound was met. */
#pragma once

#include "options.h"

void print_heading(const demo_options *options);

/* As written, the worst of its variants and, for a single joint, on the wide solver. */
bool print_all_runs(const scene_def *def);

/* Each run that the options ask for, by itself. */
bool print_single_runs(const scene_def *def, const demo_options *options);
