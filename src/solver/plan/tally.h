#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What one worker has seen in a step. Maxima and counts merge alike in any order. */
typedef struct {
    float linear_error, angular_error;
    uint32_t factorisations;
    bool strain_changed;
    char own_cache_line[51];
} sn_tally;
