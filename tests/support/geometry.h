/* Brute-force geometry in double, and checks that every kind of geometry shares. */
#pragma once

#include "support/specimens.h"

#include "model/geometries.h"

/* The fraction of `way` at which a ray meets either side of a triangle, or INFINITY. The triangle
 * is first grown by the fraction `slack`, which may be negative. */
double ray_to_triangle(dvec origin, dvec way, const sn_vec3 corners[3], double slack);

/* A call whose failure can be read back, and memory whose leaks show. */
typedef struct {
    sn_call call;
    sn_errors errors;
    sn_memory memory;
} workbench;

void open_workbench(workbench *w);
void assert_failed_with(workbench *w, sn_status status, const char *words);

/* Encodes and decodes the geometry, and compares all the arrays of the two. */
void assert_survives_encoding(const sn_geometry_data *geometry);

/* Decodes its encoding cut short and with words changed: each must be refused or be whole. */
void assert_damage_is_harmless(const sn_geometry_data *geometry, uint64_t *seed, int trials);
