/* What edits between steps do to boxes, pairs and sleep. */
#include "model/bodies.h"
#include "model/mass.h"
#include "validate/validate.h"
#include "world/world.h"

static void set_bit(sn_bits *bits, uint32_t slot, bool member) {
    if (member) {
        sn_bits_add(bits, slot);
    } else {
        sn_bits_remove(bits, slot);
    }
}

/* Which of a body's pairs an edit concerns. */
typedef struct {
    uint32_t shape; /* its own, or SN_NONE for all */
    uint32_t other; /* the other body, or SN_NONE for any */
    bool removes;   /* else they go only if they are no longer valid */
} concern;

static bool is_concerned(const sn_pair_data *pair, uint32_t side, concern edit) {
    return (edit.shape == SN_NONE || pair->shapes[side] == edit.shape) &&
           (edit.other == SN_NONE || pair->bodies[1 - side] == edit.other);
}

static void disturb(sn_model *model, uint32_t body) {
    if (!sn_body_is_dynamic(&model->bodies.data[body])) return;
    if (!sn_bits_has(&model->awake, body)) sn_wake_island(model, body);
    model->bodies.data[body].rest_time = 0;
}

static void revise_pairs(sn_world *world, uint32_t body, concern edit) {
    sn_model *model = &world->model;
    sn_shape_pairs *lists = &world->broad.shape_pairs;
    bool by_shape = edit.shape != SN_NONE && sn_list_pairs_by_shape(lists, model, body);
    uint32_t first = by_shape ? lists->first.data[edit.shape] : model->bodies.data[body].first_pair;
    for (uint32_t end = first, next; end != SN_NONE; end = next) {
        sn_pair_data *pair = &model->pairs.data[end / 2];
        next = by_shape ? lists->links.data[end].next : pair->next[end % 2];
        if (!is_concerned(pair, end % 2, edit)) continue;
        uint32_t other = pair->bodies[1 - end % 2];
        if (sn_pair_is_link(pair)) disturb(model, other);
        /* An edit between two bodies is no more one's than the other's. */
        if (sn_pair_is_link(pair) && edit.other != SN_NONE) disturb(model, body);
        if (edit.removes || !sn_pair_is_valid(model, pair)) {
            sn_remove_pair(&world->broad, end / 2);
        } else {
            pair->flags |= SN_PAIR_STALE;
            if (sn_shapes_need_control(model, pair->shapes[0], pair->shapes[1]))
                pair->flags |= SN_PAIR_CONTROLLED;
            sn_activate_pair(&world->broad, end / 2);
        }
    }
}

static void note_body(sn_world *world, uint32_t body) {
    const sn_body_data *data = &world->model.bodies.data[body];
    sn_motion_reset(&world->broad.motions.data[body], data);
    set_bit(&world->kinematic, body, data->type == SN_KINEMATIC);
    set_bit(&world->unsettled, body, data->unsettled);
}

/* This says which tree the body's shapes are in, so all of them must be placed next. An edit that
 * places only some leaves it to sn_track_awake_bodies. */
static void choose_tree(sn_world *world, uint32_t body) {
    bool awake = sn_bits_has(&world->model.awake, body);
    world->broad.awake_is_listed &= awake == sn_bits_has(&world->broad.tracked, body);
    set_bit(&world->broad.tracked, body, awake);
}

void sn_world_body_changed(sn_world *world, uint32_t body) {
    revise_pairs(world, body, (concern){SN_NONE, SN_NONE, false});
    note_body(world, body);
    choose_tree(world, body);
    sn_place_body(&world->broad, sn_broad_kernels_for(world->simd_in_use), body);
}

void sn_world_body_removing(sn_world *world, uint32_t body) {
    revise_pairs(world, body, (concern){SN_NONE, SN_NONE, true});
    SN_EACH_SHAPE (shape, &world->model, body) {
        sn_unplace_shape(&world->broad, shape);
    }
    sn_bits_remove(&world->broad.tracked, body);
    sn_bits_remove(&world->broad.shape_pairs.listed, body);
    sn_bits_remove(&world->kinematic, body);
    sn_bits_remove(&world->unsettled, body);
    world->broad.awake_is_listed = false;
}

/* An edit of one shape changes the mass, and so concerns all of the body. But a static body has no
 * mass, and a large compound is settled once, in the next step. */
static bool is_edited_whole(const sn_model *model, uint32_t body) {
    return model->bodies.data[body].type != SN_STATIC && !sn_is_large_compound(model, body);
}

static void note_shape(sn_world *world, uint32_t shape, bool has_pairs) {
    sn_shape_data *data = &world->model.shapes.data[shape];
    data->box = sn_aabb_around(v3_zero(), v3_zero());
    note_body(world, data->body);
    sn_place_shape(&world->broad, shape);
    if (is_edited_whole(&world->model, data->body)) {
        sn_world_body_changed(world, data->body);
    } else if (has_pairs) {
        revise_pairs(world, data->body, (concern){shape, SN_NONE, false});
    }
}

void sn_world_shape_added(sn_world *world, uint32_t shape) {
    sn_shape_pairs *lists = &world->broad.shape_pairs;
    if (sn_bits_has(&lists->listed, world->model.shapes.data[shape].body))
        lists->first.data[shape] = SN_NONE;
    note_shape(world, shape, false);
}

void sn_world_shape_changed(sn_world *world, uint32_t shape) { note_shape(world, shape, true); }

void sn_world_shape_removing(sn_world *world, uint32_t shape) {
    revise_pairs(world, world->model.shapes.data[shape].body, (concern){shape, SN_NONE, true});
    sn_unplace_shape(&world->broad, shape);
}

void sn_world_shape_removed(sn_world *world, uint32_t body) {
    if (is_edited_whole(&world->model, body)) {
        sn_world_body_changed(world, body);
    } else {
        note_body(world, body);
    }
}

/* The shapes have not moved, so their boxes stand. The levers of the contacts do not. */
void sn_settle_compounds(sn_world *world) {
    SN_EACH_BIT (body, &world->unsettled) {
        world->model.bodies.data[body].unsettled = 0;
        sn_body_update_reach(&world->model, body);
        revise_pairs(world, body, (concern){SN_NONE, SN_NONE, false});
        note_body(world, body);
    }
}

/* Either body's list has all that is between the two, and one may be a hub or the ground. Walking
 * both in step finds the shorter. */
static bool has_fewer_pairs(const sn_model *model, uint32_t a, uint32_t b) {
    uint32_t rival = model->bodies.data[b].first_pair;
    SN_EACH_PAIR_END (end, model, a) {
        if (rival == SN_NONE) return false;
        rival = model->pairs.data[rival / 2].next[rival % 2];
    }
    return true;
}

/* A search from a body's shapes costs as much as there are shapes and things near them. This is a
 * walk through its shapes and then its pairs. */
typedef struct {
    uint32_t shape, end;
} search_cost;

static bool count_off(const sn_model *model, search_cost *left) {
    if (left->shape != SN_NONE) {
        left->shape = model->shapes.data[left->shape].next;
    } else if (left->end != SN_NONE) {
        left->end = model->pairs.data[left->end / 2].next[left->end % 2];
    } else {
        return false;
    }
    return true;
}

static uint32_t cheaper_to_search(const sn_model *model, uint32_t a, uint32_t b) {
    const sn_body_data *bodies = model->bodies.data;
    search_cost of_a = {bodies[a].first_shape, bodies[a].first_pair};
    search_cost of_b = {bodies[b].first_shape, bodies[b].first_pair};
    while (count_off(model, &of_b))
        if (!count_off(model, &of_a)) return a;
    return b;
}

void sn_world_joint_changed(sn_world *world, uint32_t a, uint32_t b) {
    const sn_model *model = &world->model;
    if (a == SN_NONE) return;
    uint32_t walked = has_fewer_pairs(model, a, b) ? a : b;
    revise_pairs(world, walked, (concern){SN_NONE, walked == a ? b : a, false});
    SN_EACH_SHAPE (shape, model, cheaper_to_search(model, a, b)) {
        sn_freshen_shape(&world->broad, shape);
    }
}

void sn_world_rules_changed(sn_world *world) {
    for (uint32_t body = 0; body < world->model.bodies.slots.count; body++)
        if (sn_slot_is_live(&world->model.bodies.slots, body)) sn_world_body_changed(world, body);
}

/* Loading -------------------------------------------------------------------------------------- */

static void note_all_bodies(sn_world *world) {
    sn_bits_clear(&world->broad.tracked);
    sn_bits_clear(&world->broad.shape_pairs.listed);
    sn_bits_clear(&world->kinematic);
    sn_bits_clear(&world->unsettled);
    world->broad.awake_is_listed = false;
    for (uint32_t body = 0; body < world->model.bodies.slots.count; body++) {
        if (!sn_slot_is_live(&world->model.bodies.slots, body)) continue;
        note_body(world, body);
        choose_tree(world, body);
    }
}

void sn_world_rebuild(sn_world *world) {
    sn_broad_phase *broad = &world->broad;
    const sn_model *model = &world->model;
    world->events = (sn_events){0};
    broad->indexed = false;
    note_all_bodies(world);
    broad->neighbours.count = 0;
    sn_bits_clear(&broad->unsearched);
    SN_EACH_BIT (body, &model->awake) {
        sn_mark_unsearched(&world->broad, body);
    }
    broad->planes.count = 0;
    for (uint32_t shape = 0; shape < model->shapes.slots.count; shape++)
        if (sn_slot_is_live(&model->shapes.slots, shape) &&
            model->shapes.data[shape].type == SN_PLANE)
            broad->planes.data[broad->planes.count++] = shape;
    sn_bvh_match(&broad->bvh, sn_tree_of_shape);
    SN_VALIDATE_ALL(broad);
}
