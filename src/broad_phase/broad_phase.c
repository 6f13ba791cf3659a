#include "broad_phase/broad_phase.h"

/* Visitors read a shape, and then its body's pose and flags. */
static void fetch_shapes(const void *context, const sn_node *node, uint32_t lanes) {
    const sn_model *model = ((const sn_broad_phase *)context)->model;
    SN_EACH_LANE (lane, lanes) {
        sn_fetch(&model->shapes.data[node->children[lane]], offsetof(sn_shape_data, friction));
        sn_fetch(&model->bodies.data[node->bodies[lane]].pose,
                 offsetof(sn_body_data, first_shape) - offsetof(sn_body_data, pose));
    }
}

void sn_broad_phase_init(sn_broad_phase *broad, sn_model *model) {
    broad->model = model;
    broad->indexed = true;
    sn_bvh_init(&broad->bvh, sn_describe_shape, broad);
    broad->bvh.fetch = fetch_shapes;
}

bool sn_broad_phase_reserve(sn_broad_phase *broad, uint32_t bodies, uint32_t shapes) {
    sn_memory *memory = &broad->model->memory;
    return SN_RESERVE(memory, broad->motions, bodies) && SN_RESERVE(memory, broad->awake, bodies) &&
           sn_bits_cover(memory, &broad->tracked, bodies) &&
           sn_bits_cover(memory, &broad->shape_pairs.listed, bodies) &&
           (!broad->shape_pairs.first.data ||
            SN_RESERVE(memory, broad->shape_pairs.first, shapes)) &&
           SN_RESERVE(memory, broad->planes, shapes) &&
           sn_bits_cover(memory, &broad->unsearched, shapes) &&
           sn_bvh_reserve(&broad->bvh, memory, shapes);
}

void sn_broad_phase_free(sn_broad_phase *broad) {
    sn_memory *memory = &broad->model->memory;
    sn_bvh_free(&broad->bvh, memory);
    sn_key_set_free(memory, &broad->pair_keys);
    SN_FREE_ARRAY(memory, broad->motions);
    SN_FREE_ARRAY(memory, broad->tracked);
    SN_FREE_ARRAY(memory, broad->awake);
    SN_FREE_ARRAY(memory, broad->planes);
    SN_FREE_ARRAY(memory, broad->active);
    SN_FREE_ARRAY(memory, broad->shape_pairs.listed);
    SN_FREE_ARRAY(memory, broad->shape_pairs.first);
    SN_FREE_ARRAY(memory, broad->shape_pairs.links);
    SN_FREE_ARRAY(memory, broad->neighbours);
    SN_FREE_ARRAY(memory, broad->unsearched);
    SN_FREE_ARRAY(memory, broad->has_neighbours);
    SN_FREE_ARRAY(memory, broad->enclosed);
    SN_FREE_ARRAY(memory, broad->capsules);
    SN_FREE_ARRAY(memory, broad->capsule_places);
    SN_FREE_ARRAY(memory, broad->found);
}
