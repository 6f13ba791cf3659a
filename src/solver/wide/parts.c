#include "solver/wide/parts.h"

#include "base/sort.h"

/* A key has room for two numbers below this. */
enum { MOST_KIND_NUMBERS = 1 << 20 };

/* A wave falls behind by the longest joint of each colour. So joints between bodies that are far
 * apart in a mechanism's order leave the first colours, enough for a chain, to the near ones. */
enum { FAR_APART = 32, NEAR_COLOURS = 2 };

uint32_t sn_joint_lines(const sn_sweep *sweep, const sn_constraint *joint) {
    sn_joint_layout layout;
    sn_joint_lay_out(sweep->plan->kinds.data[joint->slot], &layout);
    return (uint32_t)sn_lines_for(sweep->kernels->joint_bytes(&layout, sn_joint_is_even(joint)));
}

/* The body whose part a joint belongs to. */
static uint32_t body_under(const sn_constraint *joint) {
    return joint->ends[!sn_end_is_in_part(joint->ends[0])];
}

static void drop_region(sn_parts *parts, const sn_plan *plan) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < parts->joints.count; i++) {
        sn_constraint joint = parts->joints.data[kept] = parts->joints.data[i];
        kept += !sn_bits_has(&plan->region, body_under(&joint));
    }
    parts->joints.count = kept;
}

/* An even joint keeps its bodies' masses from step to step, and ballast follows the substep. */
static bool is_even(const sn_sweep *sweep, uint32_t body) {
    const sn_model *model = sweep->model;
    if (!sn_is_moved_by_forces(model, body)) return true;
    if (sn_bits_has(&sweep->plan->tethered, body)) return false;
    sn_vec3 inertia = model->bodies.data[body].inertia;
    return inertia.x == inertia.y && inertia.x == inertia.z && !model->bodies.data[body].locks;
}

/* SN_NONE if memory runs out. */
static uint32_t number_of_kind(sn_parts *parts, sn_memory *memory, uint64_t kind) {
    uint32_t place = 0;
    while (place < parts->kinds.count && parts->kinds.data[place] != kind) place++;
    if (place == parts->kinds.count) {
        if (!SN_RESERVE(memory, parts->kinds, place + 1)) return SN_NONE;
        parts->kinds.data[parts->kinds.count++] = kind;
    }
    return 2 * place + (uint32_t)(kind & 1);
}

/* A key is a kind's number times SN_SLOT_RANGE, plus a slot. */
static bool add_keys(sn_parts *parts, const sn_sweep *sweep, const sn_mechanism *mechanism) {
    sn_model *model = sweep->model;
    if (!SN_RESERVE(&model->memory, parts->keys,
                    (size_t)parts->keys.count + mechanism->joints.count))
        return false;
    for (uint32_t i = 0; i < mechanism->joints.count; i++) {
        uint32_t slot = sweep->plan->joints.data[mechanism->joints.first + i];
        const uint32_t *ends = model->joints.data[slot].bodies;
        sn_joint_kind kind = sweep->plan->kinds.data[slot];
        bool even = sn_kind_is_plain(kind) && is_even(sweep, ends[0]) && is_even(sweep, ends[1]);
        uint32_t number = number_of_kind(parts, &model->memory, 2 * kind + even);
        if (number >= MOST_KIND_NUMBERS) return false;
        parts->keys.data[parts->keys.count++] = number * SN_SLOT_RANGE + slot;
    }
    return true;
}

static uint32_t number_in(uint64_t key) {
    return (uint32_t)(key / SN_SLOT_RANGE % MOST_KIND_NUMBERS);
}

/* The numbers depend on which kinds came first, and the colours must not. So each key gets its
 * kind's rank above its number. */
static void sort_by_kind(sn_parts *parts) {
    uint64_t *keys = parts->keys.data, rank = 0;
    for (uint32_t i = 0; i < parts->keys.count; i++) {
        if (i == 0 || number_in(keys[i]) != number_in(keys[i - 1])) {
            rank = 0;
            for (uint32_t k = 0; k < parts->kinds.count; k++)
                rank += parts->kinds.data[k] < parts->kinds.data[number_in(keys[i]) / 2];
        }
        keys[i] += rank * MOST_KIND_NUMBERS * SN_SLOT_RANGE;
    }
    sn_sort_keys(keys, parts->keys.count);
}

static bool is_far(const sn_survey *survey, const sn_constraint *joint) {
    if (!sn_end_is_in_part(joint->ends[0]) || !sn_end_is_in_part(joint->ends[1])) return false;
    uint32_t a = survey->members.data[joint->ends[0]].number,
             b = survey->members.data[joint->ends[1]].number;
    return (a < b ? b - a : a - b) > FAR_APART;
}

/* Turns the sorted keys into `coloured`. */
static void colour_keys(sn_parts *parts, sn_plan *plan, const sn_sweep *sweep) {
    sn_model *model = sweep->model;
    const uint64_t *keys = parts->keys.data;
    uint32_t count = parts->keys.count, lanes = sweep->kernels->lanes;
    for (uint32_t i = 0, lines = 0; i < count; i++) {
        uint32_t slot = (uint32_t)(keys[i] % SN_SLOT_RANGE);
        bool unlike = i == 0 || keys[i] / SN_SLOT_RANGE != keys[i - 1] / SN_SLOT_RANGE;
        sn_constraint *joint = &parts->added.data[i];
        *joint = (sn_constraint){.slot = slot, .kind = number_in(keys[i]) % SN_SLOT_RANGE};
        if (unlike) lines = (sn_joint_lines(sweep, joint) + lanes - 1) / lanes;
        for (int side = 0; side < 2; side++) {
            joint->ends[side] =
                sn_end_of(model, sweep->survey, model->joints.data[slot].bodies[side]);
            if (sn_end_is_in_part(joint->ends[side])) parts->used.data[joint->ends[side]] = 0;
        }
        joint->colour = is_far(sweep->survey, joint) ? NEAR_COLOURS : 0;
        plan->mechanisms.data[sweep->survey->members.data[body_under(joint)].node].lines += lines;
    }
    sn_colour(parts->added.data, count, parts->used.data, (sn_colour_order){0},
              parts->coloured.data);
}

static bool comes_before(const sn_parts *parts, const sn_constraint *a, const sn_constraint *b) {
    if (a->colour != b->colour) return a->colour < b->colour;
    if (a->kind != b->kind) return parts->kinds.data[a->kind / 2] < parts->kinds.data[b->kind / 2];
    return a->slot < b->slot;
}

/* From the back, moving each run of the old joints once. */
static void merge_coloured(sn_parts *parts, uint32_t count) {
    sn_constraint *all = parts->joints.data;
    uint32_t old = parts->joints.count;
    parts->joints.count += count;
    for (uint32_t left = count; left > 0; left--) {
        const sn_constraint *next = &parts->coloured.data[left - 1];
        uint32_t low = 0, high = old;
        while (low < high) {
            uint32_t middle = low + (high - low) / 2;
            if (comes_before(parts, &all[middle], next))
                low = middle + 1;
            else
                high = middle;
        }
        if (low < old) memmove(all + low + left, all + low, (old - low) * sizeof *all);
        all[low + left - 1] = *next;
        old = low;
    }
}

bool sn_update_parts(sn_parts *parts, sn_plan *plan, const sn_sweep *sweep) {
    if (plan->afresh) parts->joints.count = parts->kinds.count = 0;
    if (plan->lost_listed) drop_region(parts, plan);
    parts->keys.count = 0;
    for (uint32_t i = 0; i < plan->mechanisms.count; i++) {
        sn_mechanism *mechanism = &plan->mechanisms.data[i];
        if (mechanism->listed || sweep->survey->nodes.data[i].direct) continue;
        mechanism->listed = true;
        if (!add_keys(parts, sweep, mechanism)) return false;
    }
    uint32_t count = parts->keys.count;
    if (!count) return true;
    sn_memory *memory = &sweep->model->memory;
    sort_by_kind(parts);
    if (!SN_RESERVE(memory, parts->added, count) || !SN_RESERVE(memory, parts->coloured, count) ||
        !SN_RESERVE(memory, parts->joints, (size_t)parts->joints.count + count) ||
        !SN_RESERVE(memory, parts->used, sweep->model->bodies.slots.count))
        return false;
    colour_keys(parts, plan, sweep);
    merge_coloured(parts, count);
    return true;
}

void sn_parts_free(sn_parts *parts, sn_memory *memory) {
    SN_FREE_ARRAY(memory, parts->joints);
    SN_FREE_ARRAY(memory, parts->kinds);
    SN_FREE_ARRAY(memory, parts->keys);
    SN_FREE_ARRAY(memory, parts->added);
    SN_FREE_ARRAY(memory, parts->coloured);
    SN_FREE_ARRAY(memory, parts->used);
}
