/* Neighbours are two shapes whose boxes meet but that are not a pair. In a heap they outnumber the
 * pairs several times, so each is only a key. Every step sifts them, and those whose sleeves are
 * near become pairs, in the order of their shapes' slots.
 *
 * The list is not saved, so what it yields must not depend on its history. It holds, in any order
 * and perhaps twice, at least the neighbours that may pair and have an awake body or a new box. */
#include "base/sort.h"
#include "world/pairs.h"

enum { SLEEVES_PER_CHUNK = 128, BATCHES_PER_CHUNK = 8 };

/* Neighbours that have both gone to sleep are looked for in one such part of the list each step. */
enum { PARTS = 16 };

/* In place of a key that is to be left out. */
enum { DROPPED = 0 };

static bool is_astir(const sn_world *world, uint32_t shape) {
    const sn_shape_data *data = &world->model.shapes.data[shape];
    return sn_bits_has(&world->step->tracked, data->body) ||
           data->boxed_at == world->model.searches;
}

static bool either_is_astir(const sn_world *world, uint64_t key) {
    return is_astir(world, sn_key_shape(key, 0)) || is_astir(world, sn_key_shape(key, 1));
}

void sn_forget_neighbours(sn_world *world) {
    sn_broad_phase *broad = world->broad_phase;
    uint64_t *keys = broad->neighbours.data;
    const uint64_t *unsearched = broad->unsearched.data;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = broad->neighbours.count; i < count; i++) {
        uint64_t key = keys[kept] = keys[i];
        uint32_t a = sn_key_shape(key, 0), b = sn_key_shape(key, 1);
        kept += (key != DROPPED) & ~(unsearched[a / 64] >> a % 64 | unsearched[b / 64] >> b % 64);
    }
    broad->neighbours.count = kept;

    uint32_t part = world->model.steps % PARTS, size = kept / PARTS + 1;
    for (uint32_t i = part * size; i < kept && i < (part + 1) * size; i++)
        if (!either_is_astir(world, keys[i])) keys[i] = DROPPED;
}

/* Sleeves -------------------------------------------------------------------------------------- */

/* Lists the shapes that have neighbours. A place is right if the list names the shape there, so the
 * places never need clearing. */
static void list_sleeved(sn_broad_phase *broad) {
    uint32_t *places = broad->sleeve_places.data, *shapes = broad->sleeved.data, count = 0;
    const uint64_t *keys = broad->neighbours.data;
    for (uint32_t i = 0, end = broad->neighbours.count; i < end; i++) {
        for (int side = 0; side < 2 && keys[i] != DROPPED; side++) {
            uint32_t shape = sn_key_shape(keys[i], side);
            if (places[shape] < count && shapes[places[shape]] == shape) continue;
            places[shape] = count;
            shapes[count++] = shape;
        }
    }
    broad->sleeved.count = count;
}

static void fit_sleeves(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_world *world = context;
    const sn_broad_phase *broad = world->broad_phase;
    world->step->kernels->fit_sleeves(world, broad->sleeved.data + begin, end - begin,
                                      broad->sleeves.data + begin);
}

static bool make_sleeves(sn_world *world) {
    sn_memory *memory = &world->model.memory;
    sn_broad_phase *broad = world->broad_phase;
    sn_indices *places = &broad->sleeve_places;
    uint32_t shapes = world->model.shapes.slots.count;
    if (!SN_RESERVE(memory, *places, shapes) || !SN_RESERVE(memory, broad->sleeved, shapes))
        return false;
    while (places->count < shapes) places->data[places->count++] = 0;
    list_sleeved(broad);
    if (!SN_RESERVE(memory, broad->sleeves, broad->sleeved.count)) return false;
    sn_team_for(world->team, broad->sleeved.count, SLEEVES_PER_CHUNK, fit_sleeves, world);
    return true;
}

/* Sifting -------------------------------------------------------------------------------------- */

typedef struct {
    const sn_world *world;
    sn_atomic count; /* of the near ones; see sn_append_keys */
} sifting;

static bool is_to_pair(const sn_world *world, uint64_t key) {
    return !sn_key_set_has(&world->broad_phase->pair_keys, key) && either_is_astir(world, key) &&
           sn_shapes_may_pair(&world->model, sn_key_shape(key, 0), sn_key_shape(key, 1));
}

/* Those that are to pair stay in the list for now, in case memory runs out. */
static void sift_batch(sifting *s, uint64_t *keys, uint32_t count) {
    const sn_world *world = s->world;
    const sn_broad_phase *broad = world->broad_phase;
    const sn_sleeve *sleeves[2][SN_KERNEL_BATCH];
    uint64_t *live[SN_KERNEL_BATCH], near[SN_KERNEL_BATCH];
    uint32_t lives = 0, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] == DROPPED) continue;
        for (int side = 0; side < 2; side++)
            sleeves[side][lives] =
                &broad->sleeves.data[broad->sleeve_places.data[sn_key_shape(keys[i], side)]];
        live[lives++] = &keys[i];
    }
    uint64_t left = world->step->kernels->sleeves_near(sleeves[0], sleeves[1], lives, 0);
    for (; left; left &= left - 1) {
        uint64_t *key = live[sn_lowest_bit(left)];
        if (is_to_pair(world, *key)) {
            near[kept++] = *key;
        } else {
            *key = DROPPED;
        }
    }
    sn_append_keys(&broad->found, &s->count, near, kept);
}

static void sift(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    sifting *s = context;
    const sn_keys *list = &s->world->broad_phase->neighbours;
    for (uint32_t at = begin * SN_KERNEL_BATCH; begin < end; begin++, at += SN_KERNEL_BATCH)
        sift_batch(s, list->data + at,
                   list->count - at < SN_KERNEL_BATCH ? list->count - at : SN_KERNEL_BATCH);
}

static uint32_t sort_without_repeats(uint64_t *keys, uint32_t count) {
    sn_sort_keys(keys, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!kept || keys[i] != keys[kept - 1]) keys[kept++] = keys[i];
    return kept;
}

bool sn_pair_near_neighbours(sn_world *world) {
    sn_broad_phase *broad = world->broad_phase;
    if (!broad->neighbours.count) return true;
    if (!make_sleeves(world)) return false;
    uint32_t batches = (broad->neighbours.count + SN_KERNEL_BATCH - 1) / SN_KERNEL_BATCH;
    uint64_t count = 0;
    do {
        if (!SN_RESERVE(&world->model.memory, broad->found, count)) return false;
        sifting s = {world, 0};
        sn_team_for(world->team, batches, BATCHES_PER_CHUNK, sift, &s);
        count = sn_atomic_load(&s.count);
    } while (count > broad->found.capacity);

    uint32_t added = sort_without_repeats(broad->found.data, (uint32_t)count);
    if (added && !sn_reserve_pairs(world, added)) return false;
    for (uint32_t i = 0; i < added; i++) sn_add_pair(world, broad->found.data[i]);
    return true;
}

bool sn_sleeves_have_parted(const sn_world *world, const sn_pair_data *pair, float slack) {
    const sn_collision_kernels *one_lane = sn_collision_portable();
    /* In the order of the pair's key, so that this rounds as the sifting does. */
    uint64_t key = sn_pair_key(pair->shapes[0], pair->shapes[1]);
    const uint32_t shapes[2] = {sn_key_shape(key, 0), sn_key_shape(key, 1)};
    sn_sleeve sleeves[2];
    const sn_sleeve *sides[2] = {&sleeves[0], &sleeves[1]};
    one_lane->fit_sleeves(world, shapes, 2, sleeves);
    return !one_lane->sleeves_near(&sides[0], &sides[1], 1, slack);
}

bool sn_unpair(sn_world *world, uint32_t pair) {
    sn_keys *list = &world->broad_phase->neighbours;
    const uint32_t *shapes = world->model.pairs.data[pair].shapes;
    if (!SN_RESERVE(&world->model.memory, *list, (size_t)list->count + 1)) return false;
    list->data[list->count++] = sn_pair_key(shapes[0], shapes[1]);
    sn_remove_pair(world, pair);
    return true;
}
