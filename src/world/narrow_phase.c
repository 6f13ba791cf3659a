/* The narrow phase. Pairs are tested in parallel, and whatever takes or gives a slot is then done
 * in the pairs' order, so the result is the same on any number of threads. */
#include "world/contacts.h"
#include "world/manifolds.h"
#include "world/stages.h"

enum { PAIRS_PER_CHUNK = 32 };

/* Pairs that have parted are removed this seldom, since many soon meet again. */
enum { STEPS_BETWEEN_CULLS = 4 };

enum { LOOKAHEAD = 6 };

enum {
    IDLE,      /* no contact, and nothing to report */
    STEADY,    /* one contact, `detail`, which goes to the solver and goes on touching */
    WAVERING,  /* the same, but it may begin or end */
    DORMANT,   /* neither body moves */
    APART,     /* its boxes no longer meet */
    DISTANT,   /* its boxes meet, but its sleeves are well apart */
    SENSING,   /* a sensor's, to be tested after the solver */
    CHANGED,   /* its manifolds must be found again */
    UNSETTLED, /* up to date, but in need of a closer look */
    SPILLED,   /* its manifolds are in the spills from `detail` on */
    POSTPONED  /* the spills were full, so it is tested again */
};

typedef struct {
    sn_world *world;
    sn_atomic spilled;
} narrow_phase;

SN_INLINE bool is_asleep(const sn_motion *motion) { return motion->dynamic && !motion->awake; }

/* Whether its contacts go to the solver. */
SN_INLINE bool is_solved(const sn_motion *a, const sn_motion *b) {
    return (a->dynamic && a->awake) || (b->dynamic && b->awake);
}

SN_INLINE bool may_end(const sn_world *world, const sn_pair_data *pair) {
    return sn_pair_separation(&world->model, pair) >
           SN_TOUCH_ENDS * sn_pair_margin(world->step, pair);
}

/* Whether the balls round two bodies stay too far apart for a contact throughout the step. */
SN_INLINE bool balls_stay_apart(const sn_motion *a, const sn_motion *b) {
    sn_vec3 offset = point_sub(b->center, a->center),
            motion = v3_sub(b->translation, a->translation);
    float closing = -v3_dot(offset, motion), squared = v3_dot(motion, motion);
    if (closing > 0)
        offset = v3_add_scaled(offset, motion, closing < squared ? closing / squared : 1);
    float reach = a->reach + b->reach + sn_search_margin(a, b);
    return v3_dot(offset, offset) > reach * reach + 1e-6f * squared;
}

/* For a pair whose contacts are up to date. */
SN_INLINE uint32_t verdict_on(const sn_world *world, const sn_pair_data *pair, const sn_motion *a,
                              const sn_motion *b) {
    if (pair->first_contact == SN_NONE) return pair->flags ? UNSETTLED : IDLE;
    if (pair->flags & SN_PAIR_VOID || !is_solved(a, b) || is_asleep(a) || is_asleep(b) ||
        world->model.contacts.data[pair->first_contact].next != SN_NONE)
        return UNSETTLED;
    return pair->flags & SN_PAIR_TOUCHING && !may_end(world, pair) ? STEADY : WAVERING;
}

/* How far turning from one orientation to another can have moved a point at unit radius. */
SN_INLINE float chord_between(const sn_quat *from, const sn_quat *to) {
    sn_quad apart = quad_sub(quad_load(&to->x), quad_load(&from->x));
    sn_quad squares = quad_mul(apart, apart);
    return 2 * sqrtf(quad_sum3(squares) + quad_at(squares, 3));
}

/* Whether the gap that was last found is more than they have moved since and are about to. */
SN_INLINE bool stay_clear(const sn_pair_data *pair, const sn_motion *a, const sn_motion *b) {
    float room = sn_cached_clearance(&pair->cache) - sn_search_margin(a, b) - a->sweep - b->sweep;
    if (room <= 0) return false;
    sn_vec3 moved = v3_sub(point_sub(b->center, a->center), pair->offset);
    sn_vec3 will_have = v3_add(moved, v3_sub(b->translation, a->translation));
    return sqrtf(sn_max(v3_dot(moved, moved), v3_dot(will_have, will_have))) +
               chord_between(&pair->orientations[0], &a->orientation) * a->reach +
               chord_between(&pair->orientations[1], &b->orientation) * b->reach <
           room;
}

SN_INLINE bool is_due_for_cull(const sn_model *model, uint32_t pair) {
    return (model->steps + pair / 256) % STEPS_BETWEEN_CULLS == 0;
}

/* Settles a pair if that can be done without its shapes. */
SN_INLINE uint32_t screen(sn_world *world, sn_pair_test *test) {
    sn_model *model = &world->model;
    sn_pair_data *pair = &model->pairs.data[test->pair];
    if (pair->flags & SN_PAIR_GONE) return pair->flags & SN_PAIR_SENSOR ? SENSING : UNSETTLED;
    const sn_motion *a = &world->step->motions.data[pair->bodies[0]];
    const sn_motion *b = &world->step->motions.data[pair->bodies[1]];
    bool stale = pair->flags & SN_PAIR_STALE, tested = !stale && pair->tested_at == model->steps;
    if (!stale && !tested && !a->awake && !b->awake) return DORMANT;
    if (pair->first_contact == SN_NONE && !(pair->flags & SN_PAIR_TOUCHING)) {
        if (is_due_for_cull(model, test->pair)) {
            if (!sn_shapes_are_near(world, pair->shapes[0], pair->shapes[1])) return APART;
            if (sn_sleeves_have_parted(world, pair, 0.25f * sn_pair_margin(world->step, pair)))
                return DISTANT;
        }
        if (!pair->flags && stay_clear(pair, a, b)) return IDLE;
        if ((a->awake || b->awake) && !(pair->flags & SN_PAIR_SENSOR) && balls_stay_apart(a, b))
            return IDLE;
    }
    if (pair->flags & SN_PAIR_SENSOR) {
        pair->flags &= ~(uint32_t)SN_PAIR_STALE;
        pair->tested_at = model->steps;
        return SENSING;
    }
    if (!tested && (stale || !sn_carry_contacts(world, pair))) return CHANGED;
    pair->tested_at = model->steps;
    test->detail = pair->first_contact;
    return verdict_on(world, pair, a, b);
}

static uint32_t spill(narrow_phase *phase, sn_pair_test *test, const sn_pair_cache *cache,
                      const sn_manifold *manifolds, uint32_t count) {
    const sn_step_data *step = phase->world->step;
    uint64_t first = sn_atomic_add(&phase->spilled, count);
    if (first + count > step->spills.capacity) return POSTPONED;
    test->detail = (uint32_t)first;
    for (uint32_t i = 0; i < count; i++)
        step->spills.data[first + i] = (sn_spill){manifolds[i], *cache, count};
    return SPILLED;
}

/* One thread's pairs whose manifolds are to be found again. */
typedef struct {
    narrow_phase *phase;
    sn_pair_test *tests[SN_KERNEL_BATCH];
    const sn_pair_data *pairs[SN_KERNEL_BATCH];
} changed_pairs;

/* Gives the pair these manifolds, unless that takes or gives a slot. */
static void keep(void *context, uint32_t index, const sn_pair_cache *cache,
                 const sn_manifold *manifolds, uint32_t count) {
    const changed_pairs *changed = context;
    narrow_phase *phase = changed->phase;
    sn_pair_test *test = changed->tests[index];
    sn_world *world = phase->world;
    sn_pair_data *pair = &world->model.pairs.data[test->pair];
    if (count && count != sn_count_contacts(&world->model, pair)) {
        test->verdict = spill(phase, test, cache, manifolds, count);
        return;
    }
    sn_store_manifolds(world, pair, cache, manifolds, count);
    test->detail = pair->first_contact;
    const sn_motion *motions = world->step->motions.data;
    test->verdict = verdict_on(world, pair, &motions[pair->bodies[0]], &motions[pair->bodies[1]]);
}

/* A pair that is gone may name slots that do not exist. */
SN_INLINE void fetch_for_screen(const sn_world *world, uint32_t slot) {
    const sn_model *model = &world->model;
    const sn_pair_data *pair = &model->pairs.data[slot];
    if (pair->flags & SN_PAIR_GONE) return;
    if (pair->first_contact != SN_NONE)
        sn_fetch(&model->contacts.data[pair->first_contact], sizeof(sn_contact_data));
    for (int side = 0; side < 2; side++) {
        sn_fetch(&world->step->motions.data[pair->bodies[side]], SN_ALIGNMENT);
        if (is_due_for_cull(model, slot))
            sn_fetch(&model->shapes.data[pair->shapes[side]], offsetof(sn_shape_data, boxed_at));
    }
}

SN_INLINE void fetch_shapes(const sn_model *model, const sn_pair_data *pair) {
    for (int side = 0; side < 2; side++) {
        sn_fetch(&model->bodies.data[pair->bodies[side]].principal,
                 offsetof(sn_body_data, rest_time) - offsetof(sn_body_data, principal));
        sn_fetch(&model->shapes.data[pair->shapes[side]], offsetof(sn_shape_data, friction));
    }
}

static void test_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    narrow_phase *phase = context;
    const sn_pair_data *pairs = phase->world->model.pairs.data;
    sn_pair_test *tests = phase->world->step->tests.data;
    changed_pairs changed = {.phase = phase};
    for (uint32_t i = begin; i < end;) {
        uint32_t count = 0;
        for (; i < end && count < SN_KERNEL_BATCH; i++) {
            if (i + 2 * LOOKAHEAD < end)
                sn_fetch(&pairs[tests[i + 2 * LOOKAHEAD].pair], sizeof *pairs);
            if (i + LOOKAHEAD < end) fetch_for_screen(phase->world, tests[i + LOOKAHEAD].pair);
            tests[i].verdict = screen(phase->world, &tests[i]);
            if (tests[i].verdict != CHANGED) continue;
            fetch_shapes(&phase->world->model, &pairs[tests[i].pair]);
            changed.tests[count] = &tests[i];
            changed.pairs[count++] = &pairs[tests[i].pair];
        }
        sn_find_manifolds(phase->world, changed.pairs, count, keep, &changed);
    }
}

typedef struct {
    sn_world *world;
    sn_pair_data *pair;
    bool stored; /* false if memory ran out */
} commitment;

static void store(void *context, uint32_t index, const sn_pair_cache *cache,
                  const sn_manifold *manifolds, uint32_t count) {
    (void)index;
    commitment *c = context;
    sn_model *model = &c->world->model;
    c->stored = SN_POOL_RESERVE(&model->memory, model->contacts, count) &&
                SN_RESERVE(&model->memory, c->world->step->contacts, model->contacts.capacity + 1);
    if (c->stored) sn_store_manifolds(c->world, c->pair, cache, manifolds, count);
}

static bool commit(sn_world *world, const sn_pair_test *test) {
    commitment c = {world, &world->model.pairs.data[test->pair], false};
    if (test->verdict == POSTPONED) {
        const sn_pair_data *pair = c.pair;
        sn_find_manifolds(world, &pair, 1, store, &c);
        return c.stored;
    }
    const sn_spill *spills = &world->step->spills.data[test->detail];
    sn_manifold manifolds[SN_MAX_MANIFOLDS];
    for (uint32_t i = 0; i < spills->count; i++) manifolds[i] = spills[i].manifold;
    store(&c, 0, &spills->cache, manifolds, spills->count);
    return c.stored;
}

static void list_contacts(sn_world *world, const sn_pair_data *pair) {
    if (!sn_pair_is_link(pair)) return;
    sn_step_data *step = world->step;
    const sn_motion *a = &step->motions.data[pair->bodies[0]];
    const sn_motion *b = &step->motions.data[pair->bodies[1]];
    SN_EACH_CONTACT (slot, &world->model, pair) {
        if (is_solved(a, b)) {
            step->contacts.data[step->contacts.count++] = slot;
        } else if (!a->dynamic && !b->dynamic) {
            world->model.contacts.data[slot].impulse = 0;
        }
    }
}

static bool settle_pair(sn_world *world, uint32_t place) {
    sn_step_data *step = world->step;
    const sn_pair_test *test = &step->tests.data[place];
    switch (test->verdict) {
    case DORMANT: sn_bits_remove(&world->broad_phase->active, test->pair); return true;
    case APART: sn_remove_pair(world, test->pair); return true;
    case DISTANT: return sn_unpair(world, test->pair);
    case SENSING: step->watched_sensors++; break;
    default:
        if (test->verdict != UNSETTLED && !commit(world, test)) return false;
        list_contacts(world, &world->model.pairs.data[test->pair]);
    }
    step->watched.data[step->watched.count++] = place;
    return true;
}

static bool settle_pairs(sn_world *world) {
    sn_step_data *step = world->step;
    sn_indices *contacts = &step->contacts, *watched = &step->watched;
    contacts->count = watched->count = step->watched_sensors = 0;
    for (uint32_t i = 0; i < step->tests.count; i++) {
        uint32_t verdict = step->tests.data[i].verdict;
        if (verdict > WAVERING) {
            if (!settle_pair(world, i)) return false;
            continue;
        }
        /* The common verdicts come in no order, so they are listed without branching. */
        contacts->data[contacts->count] = step->tests.data[i].detail;
        watched->data[watched->count] = i;
        contacts->count += verdict != IDLE;
        watched->count += verdict == WAVERING;
    }
    return true;
}

bool sn_update_contacts(sn_world *world) {
    sn_model *model = &world->model;
    sn_step_data *step = world->step;
    uint32_t pairs = model->pairs.slots.live;
    if (!SN_RESERVE(&model->memory, step->tests, pairs) ||
        !SN_RESERVE(&model->memory, step->watched, pairs) ||
        !SN_RESERVE(&model->memory, step->spills, (pairs + 15) / 16) ||
        !SN_RESERVE(&model->memory, step->contacts, model->contacts.slots.live + (pairs > 0)))
        return false;
    const sn_bits *active = &world->broad_phase->active;
    uint32_t count = 0;
    for (uint32_t i = 0; i < active->count; i++)
        for (uint64_t bits = active->data[i]; bits; bits &= bits - 1)
            step->tests.data[count++].pair = i * 64 + sn_lowest_bit(bits);
    step->tests.count = count;

    narrow_phase phase = {world, 0};
    sn_team_for(world->team, count, PAIRS_PER_CHUNK, test_pairs, &phase);
    return settle_pairs(world);
}

/* A kinematic body that is told to stay where it is counts as awake, but disturbs nothing. */
static bool is_moving(const sn_motion *motion) {
    return motion->awake &&
           (motion->dynamic || !v3_is_zero(motion->translation) || !v3_is_zero(motion->rotation));
}

bool sn_wake_touched_islands(sn_world *world) {
    const sn_step_data *step = world->step;
    bool woke = false;
    for (uint32_t i = 0; i < step->watched.count; i++) {
        const sn_pair_test *test = &step->tests.data[step->watched.data[i]];
        const sn_pair_data *pair = &world->model.pairs.data[test->pair];
        if (test->verdict < UNSETTLED || !sn_pair_is_link(pair)) continue;
        for (int side = 0; side < 2; side++) {
            uint32_t body = pair->bodies[side];
            if (!is_asleep(&step->motions.data[body]) || sn_bits_has(&world->model.awake, body))
                continue;
            /* A shape put beside a sleeper leaves it be, so a pile can be built asleep. One put
             * into it does not. */
            if (is_moving(&step->motions.data[pair->bodies[1 - side]]) ||
                sn_pair_separation(&world->model, pair) < -0.5f * sn_pair_margin(step, pair)) {
                sn_world_wake(world, body);
                woke = true;
            }
        }
    }
    return woke;
}
