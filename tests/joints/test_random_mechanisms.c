/* Random trees and loops of passive joints, either hanging under gravity or thrown in free space.
 *
 * SINEW_SEED is the first seed and SINEW_COUNT how many to try. SINEW_TRACE=1 lists the parts and
 * prints every step. */
#include "support/rigs.h"

#include <stdio.h>
#include <string.h>

#define SECONDS 2
#define MAX_GAP (5 * MM)
#define MAX_ANGLE (3 * DEGREE)
#define MAX_ENERGY_GAIN 0.01    /* of the throw's energy, or of a fall by the mechanism's reach */
#define MAX_MOMENTUM_DRIFT 1e-3 /* of the momentum that the throw's energy could give */
#define MAX_ANGULAR_DRIFT 0.02  /* of that at the mechanism's reach */
#define MAX_WIDE_GAIN 0.05      /* as MAX_ENERGY_GAIN, for joints that are far open */
#define EXPLOSIVE_GAIN 0.5      /* as the soak test has it */

enum { POINT, CONE, HINGE, STOPPED_HINGE, BRAKE, SLIDER, WELD, HOLD, ROD, ROPE, KINDS };

static const char *const kind_names[KINDS] = {"point",  "cone", "hinge", "stopped-hinge", "brake",
                                              "slider", "weld", "hold",  "rod",           "rope"};

typedef struct {
    scene s;
    uint64_t seed;
    bool thrown, trace;
    double reach;
    char description[640];
} mechanism;

static int pick(mechanism *m, int count) { return (int)(random_bits(&m->seed) % (uint64_t)count); }
static double between(mechanism *m, float a, float b) { return random_between(&m->seed, a, b); }
static dvec offset(mechanism *m, float radius) { return dv_from(random_vector(&m->seed, radius)); }

static sn_range around_zero(mechanism *m, float least, float most) {
    double lower = -between(m, least, most);
    return range_of(lower, between(m, least, most));
}

static dpose turned_at(mechanism *m, dvec at) {
    return (dpose){at, dq_from(random_rotation(&m->seed))};
}

/* Body -1 is the world. */
static sn_body body_of(const mechanism *m, int i) { return i < 0 ? SN_WORLD : m->s.bodies[i]; }
static dvec place_of(const mechanism *m, int i) {
    return i < 0 ? ZERO : scene_pose(&m->s, m->s.bodies[i]).p;
}

static sn_joint_def random_joint(mechanism *m, int kind, int a, int b) {
    static const int32_t presets[KINDS] = {SN_POINT, SN_BALL,   SN_HINGE, SN_HINGE,
                                           SN_HINGE, SN_SLIDER, SN_WELD,  SN_POINT};
    dvec from = place_of(m, a), to = place_of(m, b);
    if (kind == ROD || kind == ROPE) {
        from = dv_add(from, offset(m, 0.1f));
        to = dv_add(to, offset(m, 0.1f));
        sn_joint_def def = scene_distance_def(&m->s, body_of(m, a), body_of(m, b), from, to);
        if (kind == ROPE) def.distance = range_of(0, def.distance.upper * between(m, 1, 1.3f));
        return def;
    }
    dpose at = turned_at(m, dv_step(offset(m, 0.1f), dv_add(from, to), 0.5));
    sn_joint_def def = scene_joint_def(&m->s, presets[kind], body_of(m, a), body_of(m, b), at);
    if (kind == CONE || kind == STOPPED_HINGE) def.twist = around_zero(m, 0.1f, 1.5f);
    if (kind == CONE) def.swing_y = around_zero(m, 0.3f, 1.5f);
    if (kind == CONE) def.swing_z = around_zero(m, 0.3f, 1.5f);
    if (kind == SLIDER) def.x = around_zero(m, 0, 0.3f);
    if (kind == BRAKE) def.angular.motor_cap = (float)pow(10, between(m, -2, 3));
    if (kind == HOLD) def.angular.spring_cap = (float)pow(10, between(m, -2, 3));
    return def;
}

static void join(mechanism *m, int a, int b) {
    int kind = pick(m, KINDS);
    scene_add_joint(&m->s, random_joint(m, kind, a, b));
    size_t used = strlen(m->description);
    snprintf(m->description + used, sizeof m->description - used, " %d-%s-%d", a, kind_names[kind],
             b);
}

static void add_part(mechanism *m, int parent) {
    dvec direction = dv_unit(offset(m, 1));
    dpose pose = turned_at(m, dv_step(place_of(m, parent), direction, between(m, 0.25f, 0.6f)));
    double mass = pow(10, between(m, -2, 2));
    dvec sides = dv_add(dv(0.25, 0.25, 0.25), offset(m, 0.2f));
    sn_body body = scene_box(&m->s, pose, sides, mass);
    m->reach = fmax(m->reach, dv_length(pose.p));
    dvec velocity = offset(m, 2), spin = offset(m, 5);
    if (m->thrown) scene_set_motion(&m->s, body, velocity, spin);
    if (m->trace)
        printf("body %d: %.3g kg at %.2f %.2f %.2f\n", m->s.body_count - 1, mass, pose.p.x,
               pose.p.y, pose.p.z);
}

static void build(mechanism *m, scene_variant variant) {
    m->thrown = pick(m, 3) == 0;
    variant.turn = offset(m, 3);
    (m->thrown ? open_weightless : open_world)(&m->s, variant);
    int count = 2 + pick(m, 11), loops = pick(m, 2) ? 0 : 1 + pick(m, 3), stringy = pick(m, 2);
    snprintf(m->description, sizeof m->description,
             "%s, %d bodies:", m->thrown ? "thrown" : "hanging", count);
    for (int i = 0; i < count; i++) {
        int parent = i == 0 || (stringy && pick(m, 4)) ? i - 1 : pick(m, i);
        add_part(m, parent);
        if (i > 0 || !m->thrown) join(m, parent, i);
    }
    for (int i = 0; i < loops; i++) {
        int b = 1 + pick(m, count - 1);
        join(m, m->thrown ? pick(m, b) : pick(m, b + 1) - 1, b);
    }
}

enum { GAP, ANGLE, ENERGY, MOMENTUM, ANGULAR_MOMENTUM, FIGURES };

static void measure(mechanism *m, const scene_totals *start) {
    scene *s = &m->s;
    scene_strain strain = scene_worst_strain(s);
    double scale = m->thrown ? start->kinetic : start->mass * GRAVITY * m->reach;
    double gain = (scene_energy(s) - start->kinetic - start->potential) / scale;
    scene_peak(s, GAP, strain.gap);
    scene_peak(s, ANGLE, worse(strain.swing, strain.twist));
    scene_peak(s, ENERGY, gain);
    if (m->trace)
        printf("%.3f s: path %u gap %.2g swing %.2g twist %.2g energy %+.3g\n", s->time,
               (unsigned)scene_joint_state(s, s->joints[0]).solver, strain.gap, strain.swing,
               strain.twist, gain);
    if (!m->thrown) return;
    scene_totals now = scene_sum(s);
    double momentum = sqrt(2 * start->mass * start->kinetic);
    scene_peak(s, MOMENTUM, dv_distance(now.momentum, start->momentum) / momentum);
    scene_peak(s, ANGULAR_MOMENTUM,
               dv_distance(now.angular_momentum, start->angular_momentum) / (momentum * m->reach));
}

static void play(mechanism *m, scene_variant variant, uint64_t seed) {
    *m = (mechanism){.seed = seed, .trace = setting("SINEW_TRACE", 0)};
    build(m, variant);
    scene_totals start = scene_sum(&m->s);
    while (!scene_after(&m->s, SECONDS)) {
        run_step(&m->s);
        measure(m, &start);
    }
}

static bool holds(scene_variant variant, uint64_t seed) {
    static const char *const names[FIGURES] = {"gap", "angle", "energy gain", "momentum drift",
                                               "angular momentum drift"};
    static const double bounds[FIGURES] = {MAX_GAP, MAX_ANGLE, MAX_ENERGY_GAIN, MAX_MOMENTUM_DRIFT,
                                           MAX_ANGULAR_DRIFT};
    mechanism m;
    play(&m, variant, seed);
    bool held = true;
    for (int i = 0; i < FIGURES; i++) {
        if (m.s.values[i] <= bounds[i]) continue;
        print_error("%s %.3g > %.3g; ", names[i], m.s.values[i], bounds[i]);
        held = false;
    }
    if (!held)
        print_error("SINEW_SEED=%llu SINEW_COUNT=1: %s\n", (unsigned long long)seed, m.description);
    close_world(&m.s);
    return held;
}

static void random_mechanisms_hold_together_and_keep_the_laws(void **state) {
    uint64_t first = setting("SINEW_SEED", 1), count = setting("SINEW_COUNT", 30), failures = 0;
    for (uint64_t i = 0; i < count; i++) failures += !holds(VARIANT(state), first + i);
    if (failures)
        fail_msg("%llu of %llu failed", (unsigned long long)failures, (unsigned long long)count);
}

/* Those of the first 3000 that have missed a bound. */
static void seeds_that_once_failed_hold(void **state) {
    static const uint64_t seeds[] = {135,  412,  589,  594,  789,  1345, 1386, 1429, 1570,
                                     1850, 2448, 2469, 2644, 2773, 461,  973,  1105, 1128,
                                     1177, 1186, 1354, 1469, 1636, 2061, 2208, 2822, 2849};
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(seeds); i++) failures += !holds(VARIANT(state), seeds[i]);
    assert_int_equal(failures, 0);
}

/* These hang weights from bodies thousands of times lighter, and tear on the wide path. */
static void torn_mechanisms_do_not_run_away(void **state) {
    static const uint64_t seeds[] = {163, 365, 536, 1128, 1141, 204914};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        mechanism m;
        play(&m, VARIANT(state), seeds[i]);
        assert_at_most(m.s.values[ENERGY], EXPLOSIVE_GAIN);
        close_world(&m.s);
    }
}

/* Passive joints can only lose energy. The first four once fed a ringing of small gaps, the next
 * five gave back more than they took when torn open, the next two whirled a light part, and the
 * last rang under a load too heavy for one. */
static void overloaded_joints_feed_no_swing(void **state) {
    static const uint64_t seeds[] = {385, 642, 752,  3598, 174,  592,
                                     778, 830, 1152, 251,  1943, 102336};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        mechanism m;
        play(&m, VARIANT(state), seeds[i]);
        assert_at_most(m.s.values[ENERGY], MAX_WIDE_GAIN);
        close_world(&m.s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_EXACT(random_mechanisms_hold_together_and_keep_the_laws),
        TEST_ON(seeds_that_once_failed_hold, auto),
        TEST_ON(torn_mechanisms_do_not_run_away, wide),
        TEST_ON(overloaded_joints_feed_no_swing, wide),
    };
    return RUN_TESTS(tests, argc, argv);
}
