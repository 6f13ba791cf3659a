/* Neighbours are two shapes whose boxes meet but that are not a pair. In a heap they outnumber the
 * pairs several times, so each is only a key. Every step sifts them, and those whose swept capsules
 * are near become pairs, in the order of their shapes' slots.
 *
 * The list is not saved, so what it yields must not depend on its history. It holds, in any order
 * and perhaps twice, at least the neighbours that may pair and have an awake body or a new box. */
#include "base/sort.h"
#include "broad_phase/pairs.h"

enum { CAPSULES_PER_CHUNK = 128, BATCHES_PER_CHUNK = 8 };

/* Neighbours that have both gone to sleep are looked for in one such part of the list each step. */
enum { PARTS = 16 };

/* Passing over this many shape slots costs about as much as listing one neighbour's shapes. */
enum { SLOTS_FOR_NEIGHBOUR = 32 };

/* An entry is dropped by making both its shapes the same. */
SN_INLINE void drop(uint64_t *key) { *key = *key >> 32 << 32 | *key >> 32; }

SN_INLINE bool is_dropped(uint64_t key) { return sn_key_shape(key, 0) == sn_key_shape(key, 1); }

static bool is_astir(const sn_broad_phase *broad, uint32_t shape) {
    const sn_shape_data *data = &broad->model->shapes.data[shape];
    return sn_bits_has(&broad->tracked, data->body) || data->boxed_at == broad->model->searches;
}

static bool either_is_astir(const sn_broad_phase *broad, uint64_t key) {
    return is_astir(broad, sn_key_shape(key, 0)) || is_astir(broad, sn_key_shape(key, 1));
}

void sn_forget_neighbours(sn_broad_phase *broad) {
    uint64_t *keys = broad->neighbours.data;
    const uint64_t *unsearched = broad->unsearched.data;
    uint32_t count = broad->neighbours.count, kept = 0;
    uint32_t part = broad->model->steps % PARTS, size = count / PARTS + 1;
    for (uint32_t i = part * size; i < count && i < (part + 1) * size; i++)
        if (!either_is_astir(broad, keys[i])) drop(&keys[i]);

    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = keys[kept] = keys[i];
        uint32_t a = sn_key_shape(key, 0), b = sn_key_shape(key, 1);
        uint64_t forgotten = unsearched[a / 64] >> a % 64 | unsearched[b / 64] >> b % 64;
        kept += 1 & ~(forgotten | is_dropped(key));
    }
    broad->neighbours.count = kept;
}

/* Swept capsules ------------------------------------------------------------------------------- */

/* Lists the shapes that have neighbours, in the order of their memory. */
static void list_many_enclosed(sn_broad_phase *broad, uint32_t shape_slots) {
    uint32_t *places = broad->capsule_places.data, *shapes = broad->enclosed.data, count = 0;
    const uint64_t *keys = broad->neighbours.data;
    uint8_t *marks = broad->has_neighbours.data;
    for (uint32_t i = 0, end = broad->neighbours.count; i < end; i++)
        marks[sn_key_shape(keys[i], 0)] = marks[sn_key_shape(keys[i], 1)] = 1;
    for (uint32_t first = 0; first < shape_slots; first += 8) {
        uint64_t eight;
        memcpy(&eight, marks + first, sizeof eight);
        if (!eight) continue;
        for (uint32_t shape = first; shape < first + 8; shape++) {
            places[shape] = count;
            shapes[count] = shape;
            count += marks[shape];
        }
        memset(marks + first, 0, sizeof eight);
    }
    broad->enclosed.count = count;
}

/* The same in the order of the neighbours, with no pass over the shapes that have none. */
static void list_few_enclosed(sn_broad_phase *broad) {
    uint32_t *shapes = broad->enclosed.data, count = 0;
    uint8_t *marks = broad->has_neighbours.data;
    for (uint32_t end = 0; end < 2 * broad->neighbours.count; end++) {
        uint32_t shape = sn_key_shape(broad->neighbours.data[end / 2], end % 2);
        if (marks[shape]) continue;
        marks[shape] = 1;
        broad->capsule_places.data[shape] = count;
        shapes[count++] = shape;
    }
    for (uint32_t i = 0; i < count; i++) marks[shapes[i]] = 0;
    broad->enclosed.count = count;
}

static void fit_capsules(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_broad_phase *broad = context;
    broad->kernels->fit_capsules(broad->model, broad->motions.data, broad->enclosed.data + begin,
                                 end - begin, broad->capsules.data + begin);
}

static bool make_capsules(sn_broad_phase *broad) {
    sn_memory *memory = &broad->model->memory;
    uint32_t slots = (broad->model->shapes.slots.count + 7) / 8 * 8;
    if (!SN_RESERVE(memory, broad->capsule_places, slots) ||
        !SN_RESERVE(memory, broad->enclosed, slots) ||
        !SN_RESERVE(memory, broad->has_neighbours, slots))
        return false;
    for (uint32_t *known = &broad->has_neighbours.count; *known < slots; ++*known)
        broad->capsule_places.data[*known] = broad->has_neighbours.data[*known] = 0;
    if (broad->neighbours.count > slots / SLOTS_FOR_NEIGHBOUR)
        list_many_enclosed(broad, slots);
    else
        list_few_enclosed(broad);
    if (!SN_RESERVE(memory, broad->capsules, broad->enclosed.count)) return false;
    sn_team_for(broad->team, broad->enclosed.count, CAPSULES_PER_CHUNK, fit_capsules, broad);
    return true;
}

/* Sifting -------------------------------------------------------------------------------------- */

typedef struct {
    const sn_broad_phase *broad;
    sn_atomic count; /* of the near ones; see sn_append_keys */
} sifting;

static bool is_to_pair(const sn_broad_phase *broad, uint64_t key) {
    return !sn_key_set_has(&broad->pair_keys, key) && either_is_astir(broad, key) &&
           sn_shapes_may_pair(broad->model, sn_key_shape(key, 0), sn_key_shape(key, 1));
}

static bool is_within_lump(const sn_broad_phase *broad, uint64_t key) {
    const sn_shape_data *a = &broad->model->shapes.data[sn_key_shape(key, 0)],
                        *b = &broad->model->shapes.data[sn_key_shape(key, 1)];
    return sn_move_as_one(broad, a->body, b->body) && !sn_shape_is_sensor(a) &&
           !sn_shape_is_sensor(b);
}

/* Notes the places of those that are to pair, and drops the near ones that may not. */
static void sift_batch(sifting *s, uint32_t first, uint32_t count) {
    const sn_broad_phase *broad = s->broad;
    uint64_t *keys = broad->neighbours.data + first, near[SN_KERNEL_BATCH];
    uint64_t left = broad->kernels->capsules_near(broad->capsules.data, broad->capsule_places.data,
                                                  keys, count, 0);
    uint32_t kept = 0;
    for (; left; left &= left - 1) {
        uint64_t *key = &keys[sn_lowest_bit(left)];
        if (is_within_lump(broad, *key)) continue;
        if (is_to_pair(broad, *key)) {
            near[kept++] = first + sn_lowest_bit(left);
        } else {
            drop(key);
        }
    }
    sn_append_keys(&broad->found, &s->count, near, kept);
}

static void sift(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    sifting *s = context;
    const sn_keys *list = &s->broad->neighbours;
    for (uint32_t at = begin * SN_KERNEL_BATCH; begin < end; begin++, at += SN_KERNEL_BATCH)
        sift_batch(s, at, list->count - at < SN_KERNEL_BATCH ? list->count - at : SN_KERNEL_BATCH);
}

/* Takes the keys at the places that were found out of the list, in order and without repeats. */
static uint32_t take_found(const sn_broad_phase *broad, uint32_t count) {
    uint64_t *found = broad->found.data;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *key = &broad->neighbours.data[found[i]];
        found[i] = *key;
        drop(key);
    }
    sn_sort_keys(found, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!kept || found[i] != found[kept - 1]) found[kept++] = found[i];
    return kept;
}

static void put_back_found(const sn_broad_phase *broad, uint32_t count) {
    for (uint64_t *key = broad->neighbours.data; count; key++)
        if (is_dropped(*key)) *key = broad->found.data[--count];
}

bool sn_pair_near_neighbours(sn_broad_phase *broad) {
    if (!broad->neighbours.count) return true;
    if (!make_capsules(broad)) return false;
    uint32_t batches = (broad->neighbours.count + SN_KERNEL_BATCH - 1) / SN_KERNEL_BATCH;
    uint64_t count = 0;
    do {
        if (!SN_RESERVE(&broad->model->memory, broad->found, count)) return false;
        sifting s = {broad, 0};
        sn_team_for(broad->team, batches, BATCHES_PER_CHUNK, sift, &s);
        count = sn_atomic_load(&s.count);
    } while (count > broad->found.capacity);

    uint32_t added = take_found(broad, (uint32_t)count);
    if (added && !sn_reserve_pairs(broad, added)) {
        put_back_found(broad, added);
        return false;
    }
    for (uint32_t i = 0; i < added; i++) sn_add_pair(broad, broad->found.data[i]);
    return true;
}

bool sn_capsules_have_parted(const sn_broad_phase *broad, const sn_pair_data *pair, float slack) {
    const sn_broad_kernels *one_lane = sn_broad_portable();
    /* In the order of the pair's key, so that this rounds as the sifting does. */
    uint64_t key = sn_pair_key(pair->shapes[0], pair->shapes[1]);
    const uint32_t shapes[2] = {sn_key_shape(key, 0), sn_key_shape(key, 1)};
    sn_swept_capsule capsules[2];
    for (int side = 0; side < 2; side++) {
        /* In a pile nearly every shape has been given its capsule already. */
        uint32_t place = broad->enclosed.count ? broad->capsule_places.data[shapes[side]] : 0;
        if (place < broad->enclosed.count && broad->enclosed.data[place] == shapes[side])
            capsules[side] = broad->capsules.data[place];
        else
            one_lane->fit_capsules(broad->model, broad->motions.data, &shapes[side], 1,
                                   &capsules[side]);
    }
    return !one_lane->capsules_near(capsules, (const uint32_t[]){0, 1},
                                    &(uint64_t){sn_pair_key(0, 1)}, 1, slack);
}

bool sn_unpair(sn_broad_phase *broad, uint32_t pair) {
    sn_keys *list = &broad->neighbours;
    const uint32_t *shapes = broad->model->pairs.data[pair].shapes;
    if (!SN_RESERVE(&broad->model->memory, *list, (size_t)list->count + 1)) return false;
    list->data[list->count++] = sn_pair_key(shapes[0], shapes[1]);
    sn_remove_pair(broad, pair);
    return true;
}
