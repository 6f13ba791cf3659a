/* cmocka, numeric assertions and a seeded generator. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <sinew/sinew.h>

void check_between(double value, double lower, double upper, const char *text, const char *file,
                   int line);

/* All of these fail on NaN. */
#define assert_between(value, lower, upper)                                                        \
    check_between(value, lower, upper, #value, __FILE__, __LINE__)
#define assert_at_most(value, bound) assert_between(value, -INFINITY, bound)
#define assert_at_least(value, bound) assert_between(value, bound, INFINITY)
#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (double)(expected) - (tolerance), (double)(expected) + (tolerance))
#define assert_ok(call) assert_int_equal(call, SN_OK)

uint64_t random_bits(uint64_t *seed);
float random_between(uint64_t *seed, float lower, float upper);
sn_vec3 random_vector(uint64_t *seed, float radius); /* uniform in a ball */
sn_quat random_rotation(uint64_t *seed);
