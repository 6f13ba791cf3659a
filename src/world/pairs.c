#include "world/pairs.h"

#include "model/joints.h"

static bool is_sensor(const sn_shape_data *shape) { return shape->flags & SN_SHAPE_SENSOR; }

/* A joint between them is in both lists, so the shorter one is enough. Walking the two in step
 * finds which that is, and keeps a hub with thousands of joints cheap. */
static bool joint_keeps_apart(const sn_model *model, uint32_t a, uint32_t b) {
    uint32_t ends[2] = {model->bodies.data[a].first_joint, model->bodies.data[b].first_joint};
    const uint32_t others[2] = {b, a};
    while (ends[0] != SN_NONE && ends[1] != SN_NONE) {
        for (int i = 0; i < 2; i++) {
            const sn_joint_data *joint = &model->joints.data[ends[i] / 2];
            if (joint->bodies[1 - ends[i] % 2] == others[i] && sn_joint_blocks_contact(joint))
                return true;
            ends[i] = joint->next[ends[i] % 2];
        }
    }
    return false;
}

bool sn_shapes_may_pair(const sn_model *model, uint32_t a, uint32_t b) {
    const sn_shape_data *first = &model->shapes.data[a], *second = &model->shapes.data[b];
    if (first->body == second->body || (first->group && first->group == second->group) ||
        !(first->category & second->mask) || !(second->category & first->mask) ||
        (is_sensor(first) && is_sensor(second)) ||
        (first->type > SN_HULL && second->type > SN_HULL))
        return false;
    /* Frozen bodies keep their pairs, ready for when they are let go. */
    uint32_t type_a = model->bodies.data[first->body].type;
    uint32_t type_b = model->bodies.data[second->body].type;
    bool matters = is_sensor(first) || is_sensor(second)
                       ? type_a != SN_STATIC || type_b != SN_STATIC
                       : type_a == SN_DYNAMIC || type_b == SN_DYNAMIC;
    return matters && !joint_keeps_apart(model, first->body, second->body);
}

bool sn_pair_is_valid(const sn_model *model, const sn_pair_data *pair) {
    return is_sensor(&model->shapes.data[pair->shapes[0]]) == !!(pair->flags & SN_PAIR_SENSOR) &&
           !is_sensor(&model->shapes.data[pair->shapes[1]]) &&
           sn_shapes_may_pair(model, pair->shapes[0], pair->shapes[1]);
}

static void index_pairs(sn_world *world) {
    sn_broad_phase *broad = world->broad_phase;
    const sn_model *model = &world->model;
    sn_key_set_clear(&broad->pair_keys);
    sn_bits_clear(&broad->active);
    broad->indexed = true;
    for (uint32_t slot = 0; slot < model->pairs.slots.count; slot++) {
        if (!sn_slot_is_live(&model->pairs.slots, slot)) continue;
        const sn_pair_data *pair = &model->pairs.data[slot];
        if (!(pair->flags & SN_PAIR_GONE))
            sn_key_set_add(&broad->pair_keys, sn_pair_key(pair->shapes[0], pair->shapes[1]));
        sn_activate_pair(world, slot);
    }
}

bool sn_reserve_pairs(sn_world *world, uint32_t extra) {
    sn_model *model = &world->model;
    sn_broad_phase *broad = world->broad_phase;
    if (!SN_POOL_RESERVE(&model->memory, model->pairs, extra) ||
        !sn_key_set_reserve(&model->memory, &broad->pair_keys,
                            (size_t)model->pairs.slots.live + extra) ||
        !sn_bits_cover(&model->memory, &broad->active, model->pairs.capacity))
        return false;
    if (!broad->indexed) index_pairs(world);
    return true;
}

void sn_add_pair(sn_world *world, uint64_t key) {
    sn_model *model = &world->model;
    uint32_t slot = sn_slots_take(&model->pairs.slots);
    uint32_t shapes[2] = {sn_key_shape(key, 0), sn_key_shape(key, 1)};
    bool swapped = is_sensor(&model->shapes.data[shapes[1]]);
    bool sensor = swapped || is_sensor(&model->shapes.data[shapes[0]]);
    sn_pair_data *pair = &model->pairs.data[slot];
    *pair = (sn_pair_data){.shapes = {shapes[swapped], shapes[!swapped]},
                           .flags = SN_PAIR_STALE | (sensor ? SN_PAIR_SENSOR : 0),
                           .first_contact = SN_NONE,
                           .orientations = {quat_identity(), quat_identity()}};
    for (uint32_t side = 0; side < 2; side++) {
        pair->bodies[side] = model->shapes.data[pair->shapes[side]].body;
        uint32_t *first = &model->bodies.data[pair->bodies[side]].first_pair;
        pair->next[side] = *first;
        pair->previous[side] = SN_NONE;
        if (*first != SN_NONE) model->pairs.data[*first / 2].previous[*first % 2] = 2 * slot + side;
        *first = 2 * slot + side;
    }
    sn_key_set_add(&world->broad_phase->pair_keys, key);
    sn_activate_pair(world, slot);
}

void sn_release_contacts(sn_model *model, sn_pair_data *pair) {
    SN_EACH_CONTACT (slot, model, pair) {
        sn_slots_give(&model->contacts.slots, slot);
    }
    pair->first_contact = SN_NONE;
    pair->flags &= ~(uint32_t)SN_PAIR_VOID;
}

static void unlink_pair(sn_model *model, sn_pair_data *pair) {
    for (int side = 0; side < 2; side++) {
        uint32_t next = pair->next[side], previous = pair->previous[side];
        if (next != SN_NONE) model->pairs.data[next / 2].previous[next % 2] = previous;
        if (previous != SN_NONE) {
            model->pairs.data[previous / 2].next[previous % 2] = next;
        } else {
            model->bodies.data[pair->bodies[side]].first_pair = next;
        }
        pair->next[side] = pair->previous[side] = SN_NONE;
    }
}

void sn_remove_pair(sn_world *world, uint32_t pair) {
    sn_model *model = &world->model;
    sn_broad_phase *broad = world->broad_phase;
    sn_pair_data *data = &model->pairs.data[pair];
    if (!(data->flags & SN_PAIR_GONE)) {
        unlink_pair(model, data);
        sn_release_contacts(model, data);
        if (broad->indexed)
            sn_key_set_remove(&broad->pair_keys, sn_pair_key(data->shapes[0], data->shapes[1]));
    }
    if (!(data->flags & SN_PAIR_TOUCHING)) {
        sn_slots_give(&model->pairs.slots, pair);
        if (broad->indexed) sn_bits_remove(&broad->active, pair);
        return;
    }
    data->flags |= SN_PAIR_GONE;
    for (int side = 0; side < 2; side++) {
        data->cache.words[side] = model->shapes.slots.data[data->shapes[side]].generation;
        data->cache.words[2 + side] = model->bodies.slots.data[data->bodies[side]].generation;
    }
    sn_activate_pair(world, pair);
}
