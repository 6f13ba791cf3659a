/* The shapes' padded boxes. */
#include "world/broad_phase.h"

/* Static shapes never pair with each other, as if they were all on one body. */
#define STATIC_OWNER (SN_NONE - 1)

sn_leaf sn_describe_shape(const void *world, uint32_t shape) {
    const sn_world *w = world;
    const sn_shape_data *data = &w->model.shapes.data[shape];
    bool is_static = !sn_bits_has(&w->step->tracked, data->body) &&
                     w->model.bodies.data[data->body].type == SN_STATIC;
    sn_traits traits = {data->category, data->mask, is_static ? STATIC_OWNER : data->body};
    bool fresh =
        data->boxed_at == w->model.searches || sn_bits_has(&w->broad_phase->unsearched, shape);
    return (sn_leaf){data->box, traits, data->group, fresh};
}

uint32_t sn_tree_of_shape(const void *world, uint32_t shape) {
    const sn_world *w = world;
    if (!sn_slot_is_live(&w->model.shapes.slots, shape)) return SN_NONE;
    const sn_shape_data *data = &w->model.shapes.data[shape];
    if (data->type == SN_PLANE) return SN_NONE;
    return sn_bits_has(&w->step->tracked, data->body) ? SN_MOVING : SN_RESTING;
}

void sn_finish_covering(sn_covering *batch) {
    sn_world *world = batch->world;
    uint64_t changed = world->step->kernels->cover(&world->model, batch->tasks, batch->count);
    batch->staged |= changed != 0;
    batch->count = 0;
    for (; changed; changed &= changed - 1) {
        uint32_t shape = batch->tasks[sn_lowest_bit(changed)].shape;
        sn_forest_stage(&world->broad_phase->forest, shape, world->model.shapes.data[shape].box);
    }
}

static void unlist_plane(sn_indices *planes, uint32_t shape) {
    for (uint32_t i = 0; i < planes->count; i++)
        if (planes->data[i] == shape) planes->data[i] = planes->data[--planes->count];
}

void sn_unplace_shape(sn_world *world, uint32_t shape) {
    sn_bits_add(&world->broad_phase->unsearched, shape);
    sn_forest_take(&world->broad_phase->forest, shape);
    unlist_plane(&world->broad_phase->planes, shape);
}

void sn_freshen_shape(sn_world *world, uint32_t shape) {
    sn_shape_data *data = &world->model.shapes.data[shape];
    if (data->boxed_at == world->model.searches) return;
    data->boxed_at = world->model.searches;
    if (data->type != SN_PLANE)
        sn_forest_put(&world->broad_phase->forest, sn_tree_of_shape(world, shape), shape);
}

void sn_place_shape(sn_world *world, uint32_t shape) {
    sn_model *model = &world->model;
    sn_broad_phase *broad = world->broad_phase;
    sn_shape_data *data = &model->shapes.data[shape];
    bool was_fresh = data->boxed_at == model->searches;
    data->boxed_at = model->searches;
    if (data->type == SN_PLANE) {
        sn_unplace_shape(world, shape);
        broad->planes.data[broad->planes.count++] = shape;
        return;
    }
    if (broad->forest.places.data[shape] == SN_NONE) unlist_plane(&broad->planes, shape);

    sn_motion still;
    sn_motion_reset(&still, &model->bodies.data[data->body]);
    bool changed = sn_collision_portable()->cover(model, &(sn_cover_task){shape, true, &still}, 1);
    sn_leaf leaf = sn_describe_shape(world, shape);
    uint32_t tree = sn_tree_of_shape(world, shape);
    if (changed || !was_fresh || !sn_forest_suits(&broad->forest, tree, shape, &leaf))
        sn_forest_put(&broad->forest, tree, shape);
}
