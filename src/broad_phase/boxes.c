/* The shapes' padded boxes. */
#include "broad_phase/broad_phase.h"
#include "model/mass.h"

/* Static and disabled shapes do not pair with each other, as if they were all on one body. */
#define STATIC_OWNER (SN_NONE - 1)

sn_leaf sn_describe_shape(const void *context, uint32_t shape) {
    const sn_broad_phase *broad = context;
    const sn_shape_data *data = &broad->model->shapes.data[shape];
    bool is_static = !(data->flags & SN_SHAPE_SENSES_STATIC) &&
                     !sn_bits_has(&broad->tracked, data->body) &&
                     (broad->model->bodies.data[data->body].type == SN_STATIC ||
                      sn_body_is_disabled(&broad->model->bodies.data[data->body]));
    sn_traits traits = {data->category, data->mask, is_static ? STATIC_OWNER : data->body};
    /* The search asks that both masks match. */
    if (broad->model->settings.mask_rule != SN_MASKS_BOTH)
        traits.category = traits.mask = UINT32_MAX;
    bool fresh = data->boxed_at == broad->model->searches || sn_bits_has(&broad->unsearched, shape);
    return (sn_leaf){
        data->box, traits, data->group, fresh, !broad->motions.data[data->body].dynamic,
        data->body};
}

uint32_t sn_tree_of_shape(const void *context, uint32_t shape) {
    const sn_broad_phase *broad = context;
    if (!sn_slot_is_live(&broad->model->shapes.slots, shape)) return SN_NONE;
    const sn_shape_data *data = &broad->model->shapes.data[shape];
    if (data->type == SN_PLANE) return SN_NONE;
    return sn_bits_has(&broad->tracked, data->body) ? SN_MOVING : SN_RESTING;
}

void sn_finish_covering(sn_covering *batch) {
    sn_broad_phase *broad = batch->broad;
    uint64_t changed = broad->kernels->cover(broad->model, batch->tasks, batch->count);
    batch->staged |= changed != 0;
    batch->count = 0;
    for (; changed; changed &= changed - 1) {
        uint32_t shape = batch->tasks[sn_lowest_bit(changed)].shape;
        sn_bvh_stage(&broad->bvh, shape, broad->model->shapes.data[shape].box);
    }
}

static void unlist_plane(sn_indices *planes, uint32_t shape) {
    for (uint32_t i = 0; i < planes->count; i++)
        if (planes->data[i] == shape) planes->data[i] = planes->data[--planes->count];
}

void sn_unplace_shape(sn_broad_phase *broad, uint32_t shape) {
    sn_bits_add(&broad->unsearched, shape);
    sn_bvh_take(&broad->bvh, shape);
    unlist_plane(&broad->planes, shape);
}

void sn_freshen_shape(sn_broad_phase *broad, uint32_t shape) {
    sn_shape_data *data = &broad->model->shapes.data[shape];
    if (data->boxed_at == broad->model->searches) return;
    data->boxed_at = broad->model->searches;
    if (data->type != SN_PLANE) sn_bvh_put(&broad->bvh, sn_tree_of_shape(broad, shape), shape);
}

void sn_place_shape(sn_broad_phase *broad, uint32_t shape) {
    sn_model *model = broad->model;
    sn_shape_data *data = &model->shapes.data[shape];
    bool was_fresh = data->boxed_at == model->searches;
    data->boxed_at = model->searches;
    if (data->type == SN_PLANE) {
        sn_unplace_shape(broad, shape);
        broad->planes.data[broad->planes.count++] = shape;
        return;
    }
    if (broad->bvh.places.data[shape] == SN_NONE) unlist_plane(&broad->planes, shape);

    sn_motion still;
    sn_motion_reset(&still, &model->bodies.data[data->body]);
    bool changed = sn_broad_portable()->cover(model, &(sn_cover_task){shape, true, &still}, 1);
    sn_leaf leaf = sn_describe_shape(broad, shape);
    uint32_t tree = sn_tree_of_shape(broad, shape);
    if (changed || !was_fresh || !sn_bvh_suits(&broad->bvh, tree, shape, &leaf))
        sn_bvh_put(&broad->bvh, tree, shape);
}

/* Large compounds ------------------------------------------------------------------------------ */

/* Whether a shape's leaf needs nothing but its new box. */
static bool keeps_leaf(const sn_broad_phase *broad, uint32_t tree, uint32_t shape) {
    sn_leaf leaf = sn_describe_shape(broad, shape);
    return broad->model->shapes.data[shape].type != SN_PLANE &&
           sn_bvh_suits(&broad->bvh, tree, shape, &leaf);
}

static void stage_boxes(sn_broad_phase *broad, const sn_broad_kernels *kernels,
                        const sn_cover_task *tasks, uint32_t count) {
    (void)kernels->cover(broad->model, tasks, count);
    for (const sn_cover_task *task = tasks; task < tasks + count; task++) {
        sn_shape_data *data = &broad->model->shapes.data[task->shape];
        data->boxed_at = broad->model->searches;
        sn_bvh_stage_path(&broad->bvh, task->shape, data->box);
    }
}

/* Moves the leaves where they are, and refits the nodes over them once. False if some shape needs
 * more than that. */
static bool move_leaves(sn_broad_phase *broad, const sn_broad_kernels *kernels, uint32_t body,
                        uint32_t tree) {
    sn_motion still;
    sn_motion_reset(&still, &broad->model->bodies.data[body]);
    sn_cover_task tasks[SN_KERNEL_BATCH];
    uint32_t count = 0;
    bool all = true;
    SN_EACH_SHAPE (shape, broad->model, body) {
        if (keeps_leaf(broad, tree, shape))
            tasks[count++] = (sn_cover_task){shape, true, &still};
        else
            all = false;
        if (count < SN_KERNEL_BATCH) continue;
        stage_boxes(broad, kernels, tasks, count);
        count = 0;
    }
    stage_boxes(broad, kernels, tasks, count);
    sn_bvh_refit_paths(&broad->bvh, tree);
    return all;
}

/* A compound's shapes mostly share their nodes with each other. Those that have been carried away
 * from other bodies' are put in again. All are taken first, or they would go back to those nodes.
 */
static void put_back_strays(sn_broad_phase *broad, uint32_t body, uint32_t tree) {
    sn_bvh *bvh = &broad->bvh;
    uint32_t strays = 0;
    SN_EACH_SHAPE (shape, broad->model, body) {
        if (bvh->places.data[shape] == SN_NONE || !sn_bvh_is_astray(bvh, shape)) continue;
        sn_bvh_take(bvh, shape);
        strays++;
    }
    if (!strays) return;
    SN_EACH_SHAPE (shape, broad->model, body) {
        if (bvh->places.data[shape] == SN_NONE && sn_tree_of_shape(broad, shape) == tree)
            sn_bvh_put(bvh, tree, shape);
    }
}

void sn_place_body(sn_broad_phase *broad, const sn_broad_kernels *kernels, uint32_t body) {
    uint32_t tree = sn_bits_has(&broad->tracked, body) ? SN_MOVING : SN_RESTING;
    bool large = sn_is_large_compound(broad->model, body);
    if (!large || !move_leaves(broad, kernels, body, tree)) {
        SN_EACH_SHAPE (shape, broad->model, body) {
            sn_place_shape(broad, shape);
        }
    }
    if (large) put_back_strays(broad, body, tree);
}
