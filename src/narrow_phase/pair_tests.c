#include "narrow_phase/pair_tests.h"

#include "narrow_phase/manifolds.h"

enum { PAIRS_PER_CHUNK = 64, LOOKAHEAD = 8 };

/* Pairs that have parted are removed this seldom, since many soon meet again. */
enum { STEPS_BETWEEN_CULLS = 8 };

/* As a share of the margin: how much further apart swept capsules must be to unpair than to pair.
 */
#define UNPAIRING_SLACK 0.25f

/* Pairs that wait for a kernel. */
typedef struct {
    uint32_t count;
    sn_pair_test *tests[SN_KERNEL_BATCH];
    const sn_pair_data *pairs[SN_KERNEL_BATCH];
} queue;

/* One thread's work. */
typedef struct {
    sn_narrow_phase *narrow;
    sn_atomic *spilled;
    queue moved;   /* their manifolds may still serve */
    queue changed; /* their manifolds must be found again */
} tester;

/* For a pair with no contact: whether it has nothing to report or to clear. */
SN_INLINE bool is_quiet(const sn_pair_data *pair) {
    return !(pair->flags & ~(uint32_t)SN_PAIR_CONTROLLED);
}

/* For a pair whose contacts are up to date, with that least separation. */
SN_INLINE void conclude(const sn_narrow_phase *narrow, sn_pair_test *test, const sn_pair_data *pair,
                        float separation) {
    const sn_motion *a = &narrow->broad->motions.data[pair->bodies[0]];
    const sn_motion *b = &narrow->broad->motions.data[pair->bodies[1]];
    test->detail = pair->first_contact;
    sn_note_risks(narrow, test, pair, separation);
    if (pair->first_contact == SN_NONE) {
        test->verdict = is_quiet(pair) ? SN_IDLE : SN_UNSETTLED;
    } else if (pair->flags & (SN_PAIR_VOID | SN_PAIR_CONTROLLED) || !sn_is_solved(a, b) ||
               sn_is_asleep(a) || sn_is_asleep(b) ||
               narrow->model->contacts.data[pair->first_contact].next != SN_NONE) {
        test->verdict = SN_UNSETTLED;
    } else {
        /* By table, since the cases come in no order. */
        static const uint8_t verdicts[2][2] = {{SN_HOVERING, SN_WAVERING},
                                               {SN_WAVERING, SN_STEADY}};
        test->verdict = verdicts[!!(pair->flags & SN_PAIR_TOUCHING)]
                                [separation <= sn_touching_distance(narrow, pair)];
    }
}

/* New manifolds -------------------------------------------------------------------------------- */

static void spill(const tester *t, sn_pair_test *test, const sn_pair_cache *cache,
                  const sn_manifold *manifolds, uint32_t count) {
    const sn_narrow_phase *narrow = t->narrow;
    uint64_t first = sn_atomic_add(t->spilled, count);
    test->verdict = first + count > narrow->spills.capacity ? SN_POSTPONED : SN_SPILLED;
    test->detail = (uint32_t)first;
    for (uint32_t i = 0; i < count && test->verdict == SN_SPILLED; i++)
        narrow->spills.data[first + i] = (sn_spill){manifolds[i], *cache, count};
}

SN_INLINE float least_of(const sn_manifold *manifolds, uint32_t count) {
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) least = sn_min(least, sn_least_separation(&manifolds[i]));
    return least;
}

/* Gives the pair these manifolds, unless that takes or gives a slot. */
static void keep(void *context, uint32_t index, const sn_pair_cache *cache,
                 const sn_manifold *manifolds, uint32_t count) {
    const tester *t = context;
    sn_narrow_phase *narrow = t->narrow;
    sn_pair_test *test = t->changed.tests[index];
    sn_pair_data *pair = &narrow->model->pairs.data[test->pair];
    if (count && count != sn_count_contacts(narrow->model, pair)) {
        spill(t, test, cache, manifolds, count);
        return;
    }
    sn_store_manifolds(narrow, pair, cache, manifolds, count);
    conclude(narrow, test, pair, least_of(manifolds, count));
}

static void find_changed(tester *t) {
    sn_find_manifolds(t->narrow, t->changed.pairs, t->changed.count, keep, t);
    t->changed.count = 0;
}

/* True if that fills the queue. */
SN_INLINE bool enqueue(queue *q, sn_pair_test *test, const sn_pair_data *pair) {
    q->tests[q->count] = test;
    q->pairs[q->count] = pair;
    return ++q->count == SN_KERNEL_BATCH;
}

SN_INLINE void queue_changed(tester *t, sn_pair_test *test, const sn_pair_data *pair) {
    const sn_model *model = t->narrow->model;
    for (int side = 0; side < 2; side++) {
        sn_fetch(&model->bodies.data[pair->bodies[side]].mass,
                 offsetof(sn_body_data, rest_time) - offsetof(sn_body_data, mass));
        sn_fetch(&model->shapes.data[pair->shapes[side]], offsetof(sn_shape_data, friction));
    }
    if (enqueue(&t->changed, test, pair)) find_changed(t);
}

/* Old manifolds -------------------------------------------------------------------------------- */

static void reuse_moved(tester *t) {
    sn_narrow_phase *narrow = t->narrow;
    const queue *q = &t->moved;
    float separations[SN_KERNEL_BATCH];
    uint64_t reused = narrow->kernels->reuse(narrow->model, narrow->broad->motions.data, q->pairs,
                                             q->count, separations);
    for (uint64_t left = reused; left; left &= left - 1) {
        uint32_t i = sn_lowest_bit(left);
        narrow->model->pairs.data[q->tests[i]->pair].tested_at = narrow->model->steps;
        conclude(narrow, q->tests[i], q->pairs[i], separations[i]);
    }
    uint64_t all = q->count < 64 ? ((uint64_t)1 << q->count) - 1 : UINT64_MAX;
    for (uint64_t left = all ^ reused; left; left &= left - 1)
        queue_changed(t, q->tests[sn_lowest_bit(left)], q->pairs[sn_lowest_bit(left)]);
    t->moved.count = 0;
}

/* Pairs with no contact ------------------------------------------------------------------------ */

/* How far turning from one orientation to another can have moved a point at unit radius. */
SN_INLINE float chord_between(const sn_quat *from, const sn_quat *to) {
    sn_quad apart = quad_sub(quad_load(&to->x), quad_load(&from->x));
    sn_quad squares = quad_mul(apart, apart);
    return 2 * sqrtf(quad_sum3(squares) + quad_at(squares, 3));
}

/* How far a body's turning has moved any point of it since the pair was tested, and is about to. */
SN_INLINE float body_swing(const sn_pair_data *pair, int side, const sn_motion *motion) {
    return chord_between(&pair->orientations[side], &motion->orientation) * motion->reach +
           motion->sweep;
}

/* The most that the pair's shape alone has moved or will have, which may be far less on a long
 * compound. `ways` are those of its body's centre, until now and until the end of the step. */
static float shape_travel(const sn_model *model, const sn_pair_data *pair, int side,
                          const sn_motion *motion, const sn_vec3 ways[2]) {
    const sn_shape_data *shape = &model->shapes.data[pair->shapes[side]];
    const sn_body_data *body = &model->bodies.data[shape->body];
    sn_form form = sn_shape_form(model, shape);
    sn_vec3 arm = quat_rotate(body->pose.q, v3_sub(shape->frame.p, body->principal.p));
    sn_vec3 turned = sn_turn_between(pair->orientations[side], motion->orientation);
    sn_vec3 moved = v3_add(ways[0], v3_cross(turned, arm)),
            will_have = v3_add(ways[1], v3_cross(v3_add(turned, motion->rotation), arm));
    /* The second term is for the arcs, which leave their tangents. */
    float angle = v3_length(turned) + v3_length(motion->rotation);
    return sqrtf(sn_max(v3_dot(moved, moved), v3_dot(will_have, will_have))) +
           angle * (sn_form_outer_radius(&form) + angle * v3_length(arm));
}

/* Whether the gap that was last found is more than they have moved since and are about to. Only a
 * pair with a fixed side is worth reading a shape for. */
SN_INLINE bool stay_clear(const sn_model *model, const sn_pair_data *pair, const sn_motion *a,
                          const sn_motion *b) {
    float room = sn_cached_clearance(&pair->cache) - sn_search_margin(a, b);
    if (room <= 0) return false;
    sn_vec3 moved = v3_sub(point_sub(b->center, a->center), pair->offset);
    sn_vec3 will_have = v3_add(moved, v3_sub(b->translation, a->translation));
    float travel = sqrtf(sn_max(v3_dot(moved, moved), v3_dot(will_have, will_have)));
    const float swings[2] = {body_swing(pair, 0, a), body_swing(pair, 1, b)};
    if (travel + swings[0] + swings[1] < room) return true;
    int side = b->dynamic;
    room -= swings[!side];
    if (a->dynamic == b->dynamic || !(room > 0 && room > travel - swings[side])) return false;
    const sn_vec3 ways[2] = {side ? moved : v3_neg(moved), side ? will_have : v3_neg(will_have)};
    return shape_travel(model, pair, side, side ? b : a, ways) < room;
}

SN_INLINE bool is_due_for_cull(const sn_model *model, uint32_t pair) {
    return (model->steps + pair / 256) % STEPS_BETWEEN_CULLS == 0;
}

/* SN_UNSETTLED if it has to be tested. */
static uint8_t verdict_if_clear(const sn_narrow_phase *narrow, uint32_t slot, const sn_motion *a,
                                const sn_motion *b) {
    const sn_pair_data *pair = &narrow->model->pairs.data[slot];
    if (is_due_for_cull(narrow->model, slot)) {
        if (!sn_shapes_are_near(narrow->broad, pair->shapes[0], pair->shapes[1])) return SN_APART;
        if (sn_capsules_have_parted(narrow->broad, pair,
                                    UNPAIRING_SLACK * sn_pair_margin(narrow, pair)))
            return SN_DISTANT;
    }
    return is_quiet(pair) && stay_clear(narrow->model, pair, a, b) ? SN_IDLE : SN_UNSETTLED;
}

/* All pairs ------------------------------------------------------------------------------------ */

/* A pair within a lump first loses its contacts and reports its end, and is then unpaired. */
static void retire(sn_narrow_phase *narrow, sn_pair_test *test, sn_pair_data *pair) {
    test->verdict = SN_DISTANT;
    if (pair->first_contact == SN_NONE && !(pair->flags & SN_PAIR_TOUCHING)) return;
    sn_store_manifolds(narrow, pair, &(sn_pair_cache){{0}}, NULL, 0);
    conclude(narrow, test, pair, INFINITY);
}

/* Gives a pair its verdict, or a place in a queue. */
SN_INLINE void screen(tester *t, sn_pair_test *test) {
    sn_narrow_phase *narrow = t->narrow;
    sn_model *model = narrow->model;
    sn_pair_data *pair = &model->pairs.data[test->pair];
    test->hemmed = SN_NONE;
    test->impact = false;
    if (pair->flags & SN_PAIR_GONE) {
        test->verdict = pair->flags & SN_PAIR_SENSOR ? SN_SENSING : SN_UNSETTLED;
        return;
    }
    const sn_motion *a = &narrow->broad->motions.data[pair->bodies[0]];
    const sn_motion *b = &narrow->broad->motions.data[pair->bodies[1]];
    bool stale = pair->flags & SN_PAIR_STALE, tested = !stale && pair->tested_at == model->steps;
    if (!(stale | tested | a->awake | b->awake)) {
        test->verdict = SN_DORMANT;
        return;
    }
    if (sn_move_as_one(narrow->broad, pair->bodies[0], pair->bodies[1]) &&
        !(pair->flags & SN_PAIR_SENSOR)) {
        retire(narrow, test, pair);
        return;
    }
    if (pair->first_contact == SN_NONE && !(pair->flags & SN_PAIR_TOUCHING)) {
        test->verdict = verdict_if_clear(narrow, test->pair, a, b);
        if (test->verdict != SN_UNSETTLED) return;
    }
    if (pair->flags & SN_PAIR_SENSOR) {
        pair->flags &= ~(uint32_t)SN_PAIR_STALE;
        pair->tested_at = model->steps;
        test->verdict = SN_SENSING;
    } else if (tested) {
        conclude(narrow, test, pair, sn_pair_separation(model, pair));
    } else if (stale) {
        queue_changed(t, test, pair);
    } else if (enqueue(&t->moved, test, pair)) {
        reuse_moved(t);
    }
}

/* A pair that is gone may name slots that do not exist. */
SN_INLINE void fetch_for_screen(const sn_narrow_phase *narrow, const sn_pair_data *pair) {
    if (pair->flags & SN_PAIR_GONE) return;
    if (pair->first_contact != SN_NONE)
        sn_fetch(&narrow->model->contacts.data[pair->first_contact], sizeof(sn_contact_data));
    for (int side = 0; side < 2; side++)
        sn_fetch(&narrow->broad->motions.data[pair->bodies[side]], SN_ALIGNMENT);
}

typedef struct {
    sn_narrow_phase *narrow;
    sn_atomic spilled;
} testing;

static void test_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    testing *all = context;
    const sn_pair_data *pairs = all->narrow->model->pairs.data;
    sn_pair_test *tests = all->narrow->tests.data;
    tester t = {.narrow = all->narrow, .spilled = &all->spilled};
    for (uint32_t i = begin; i < end; i++) {
        if (i + 2 * LOOKAHEAD < end) sn_fetch(&pairs[tests[i + 2 * LOOKAHEAD].pair], sizeof *pairs);
        if (i + LOOKAHEAD < end) fetch_for_screen(t.narrow, &pairs[tests[i + LOOKAHEAD].pair]);
        screen(&t, &tests[i]);
    }
    reuse_moved(&t);
    find_changed(&t);
}

void sn_test_pairs(sn_narrow_phase *narrow) {
    testing all = {narrow, 0};
    sn_team_for(narrow->broad->team, narrow->tests.count, PAIRS_PER_CHUNK, test_pairs, &all);
    narrow->spills_wanted = (uint32_t)sn_atomic_load(&all.spilled);
}
