/* What every test needs: cmocka, numeric assertions, its settings and a seeded generator. */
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

/* Runs the tests whose names match the program's argument, if it has one: '*gear*'. */
#define RUN_TESTS(tests, argc, argv)                                                               \
    (cmocka_set_test_filter((argc) > 1 ? (argv)[1] : "*"),                                         \
     cmocka_run_group_tests(tests, NULL, NULL))

/* The same between one set_up and one tear_down. cmocka would ignore a failure of the second. */
#define RUN_TESTS_BETWEEN(set_up, tear_down, tests, argc, argv)                                    \
    (cmocka_set_test_filter((argc) > 1 ? (argv)[1] : "*"),                                         \
     cmocka_run_group_tests(tests, set_up, NULL) || (tear_down)(NULL))

/* An environment variable's value. SINEW_LONG=1 asks for the full-length runs. */
uint64_t setting(const char *name, uint64_t otherwise);

/* How many cases a property test runs: `quick`, or twenty times that with SINEW_LONG=1. */
int case_count(int quick);

uint64_t random_bits(uint64_t *seed);
float random_between(uint64_t *seed, float lower, float upper);
sn_vec3 random_vector(uint64_t *seed, float radius); /* uniform in a ball */
sn_quat random_rotation(uint64_t *seed);
