/* The narrow phase. Pairs are tested in parallel, and whatever takes or gives a slot is then done
 * in the pairs' order, so the result is the same on any number of threads. */
#include "world/contacts.h"
#include "world/stages.h"

enum { PAIRS_PER_CHUNK = 32 };

enum {
    IDLE,      /* no contact, and nothing to report */
    STEADY,    /* one contact, `detail`, which goes on touching and goes to the solver */
    UNSETTLED, /* up to date, but in need of a closer look */
    DORMANT,   /* neither body moves */
    APART,     /* its boxes no longer meet */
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

static void spill(narrow_phase *phase, sn_pair_test *test, const sn_pair_cache *cache,
                  const sn_manifold *manifolds, uint32_t count) {
    const sn_step_data *step = phase->world->step;
    uint64_t first = sn_atomic_add(&phase->spilled, count);
    test->verdict = first + count <= step->spills.capacity ? SPILLED : POSTPONED;
    test->detail = (uint32_t)first;
    for (uint32_t i = 0; i < count && test->verdict == SPILLED; i++)
        step->spills.data[first + i] = (sn_spill){manifolds[i], *cache, count};
}

/* False if the rest is left to the serial part. */
static bool collide(narrow_phase *phase, sn_pair_test *test, sn_pair_data *pair) {
    sn_manifold manifolds[SN_MAX_MANIFOLDS];
    sn_pair_cache cache = pair->cache;
    uint32_t count = sn_find_manifolds(phase->world, pair, &cache, manifolds);
    if (count && count != sn_count_contacts(&phase->world->model, pair)) {
        spill(phase, test, &cache, manifolds, count);
        return false;
    }
    sn_store_manifolds(phase->world, pair, &cache, manifolds, count);
    return true;
}

static void test_pair(narrow_phase *phase, sn_pair_test *test) {
    sn_world *world = phase->world;
    sn_model *model = &world->model;
    sn_pair_data *pair = &model->pairs.data[test->pair];
    test->verdict = UNSETTLED;
    if (pair->flags & SN_PAIR_GONE) return;
    const sn_motion *a = &world->step->motions.data[pair->bodies[0]];
    const sn_motion *b = &world->step->motions.data[pair->bodies[1]];
    bool stale = pair->flags & SN_PAIR_STALE, tested = !stale && pair->tested_at == model->steps;
    if (!stale && !tested && !a->awake && !b->awake) {
        test->verdict = DORMANT;
    } else if (pair->first_contact == SN_NONE && !(pair->flags & SN_PAIR_TOUCHING) &&
               !sn_shapes_are_near(world, pair->shapes[0], pair->shapes[1])) {
        test->verdict = APART;
    } else if (pair->flags & SN_PAIR_SENSOR) {
        pair->flags &= ~(uint32_t)SN_PAIR_STALE;
        pair->tested_at = model->steps;
    } else if (tested || (!stale && sn_carry_contacts(world, pair)) || collide(phase, test, pair)) {
        pair->tested_at = model->steps;
        test->detail = pair->first_contact;
        if (pair->first_contact == SN_NONE && !pair->flags) {
            test->verdict = IDLE;
        } else if (pair->first_contact != SN_NONE && pair->flags == SN_PAIR_TOUCHING &&
                   is_solved(a, b) && !is_asleep(a) && !is_asleep(b) &&
                   model->contacts.data[pair->first_contact].next == SN_NONE &&
                   !may_end(world, pair)) {
            test->verdict = STEADY;
        }
    }
}

static void test_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    narrow_phase *phase = context;
    sn_pair_test *tests = phase->world->step->tests.data;
    for (uint32_t i = begin; i < end; i++) test_pair(phase, &tests[i]);
}

static bool commit(sn_world *world, const sn_pair_test *test) {
    sn_model *model = &world->model;
    sn_pair_data *pair = &model->pairs.data[test->pair];
    sn_manifold manifolds[SN_MAX_MANIFOLDS];
    sn_pair_cache cache = pair->cache;
    uint32_t count;
    if (test->verdict == SPILLED) {
        const sn_spill *spills = &world->step->spills.data[test->detail];
        count = spills->count;
        cache = spills->cache;
        for (uint32_t i = 0; i < count; i++) manifolds[i] = spills[i].manifold;
    } else {
        count = sn_find_manifolds(world, pair, &cache, manifolds);
    }
    if (!SN_POOL_RESERVE(&model->memory, model->contacts, count) ||
        !SN_RESERVE(&model->memory, world->step->contacts, model->contacts.capacity))
        return false;
    sn_store_manifolds(world, pair, &cache, manifolds, count);
    return true;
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

static bool settle_pairs(sn_world *world) {
    sn_step_data *step = world->step;
    step->contacts.count = step->watched.count = 0;
    for (uint32_t i = 0; i < step->tests.count; i++) {
        const sn_pair_test *test = &step->tests.data[i];
        if (test->verdict == STEADY) {
            step->contacts.data[step->contacts.count++] = test->detail;
        } else if (test->verdict == DORMANT) {
            sn_bits_remove(&world->broad_phase->active, test->pair);
        } else if (test->verdict == APART) {
            sn_remove_pair(world, test->pair);
        } else if (test->verdict != IDLE) {
            if (test->verdict != UNSETTLED && !commit(world, test)) return false;
            list_contacts(world, &world->model.pairs.data[test->pair]);
            step->watched.data[step->watched.count++] = i;
        }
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
        !SN_RESERVE(&model->memory, step->contacts, model->contacts.slots.live))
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
        const sn_pair_data *pair =
            &world->model.pairs.data[step->tests.data[step->watched.data[i]].pair];
        if (!sn_pair_is_link(pair)) continue;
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
