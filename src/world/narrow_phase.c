/* The narrow phase. Pairs are tested in parallel, and whatever takes or gives a slot is then done
 * in the pairs' order, so the result is the same on any number of threads. */
#include "world/manifolds.h"
#include "world/pair_tests.h"
#include "world/stages.h"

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
    if (test->verdict == SN_POSTPONED) {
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
        if (sn_is_solved(a, b)) {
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
    case SN_DORMANT: sn_bits_remove(&world->broad_phase->active, test->pair); return true;
    case SN_APART: sn_remove_pair(world, test->pair); return true;
    case SN_DISTANT: return sn_unpair(world, test->pair);
    case SN_SENSING: step->watched_sensors++; break;
    default:
        if (test->verdict != SN_UNSETTLED && !commit(world, test)) return false;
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
        if (verdict > SN_WAVERING) {
            if (!settle_pair(world, i)) return false;
            continue;
        }
        /* The common verdicts come in no order, so they are listed without branching. */
        contacts->data[contacts->count] = step->tests.data[i].detail;
        watched->data[watched->count] = i;
        contacts->count += verdict != SN_IDLE;
        watched->count += verdict >= SN_HOVERING;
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
    sn_test_pairs(world);
    return settle_pairs(world);
}
