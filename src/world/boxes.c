/* The shapes' padded boxes. */
#include "world/broad_phase.h"

/* A new box reaches this many steps further along the motion. More would mean fewer searches for
 * pairs, and more pairs that never touch. */
#define LEAD_STEPS 3.0f
#define LONGEST_LEAD 2.0f /* m */

/* Static shapes never pair with each other, as if they were all on one body. */
#define STATIC_OWNER (SN_NONE - 1)

sn_leaf sn_describe_shape(const void *world, uint32_t shape) {
    const sn_world *w = world;
    const sn_shape_data *data = &w->model.shapes.data[shape];
    bool is_static = !sn_bits_has(&w->step->tracked, data->body) &&
                     w->model.bodies.data[data->body].type == SN_STATIC;
    sn_traits traits = {data->category, data->mask, is_static ? STATIC_OWNER : data->body};
    return (sn_leaf){data->box, traits, data->group, data->boxed_at == w->model.searches};
}

uint32_t sn_tree_of_shape(const void *world, uint32_t shape) {
    const sn_world *w = world;
    if (!sn_slot_is_live(&w->model.shapes.slots, shape)) return SN_NONE;
    const sn_shape_data *data = &w->model.shapes.data[shape];
    if (data->type == SN_PLANE) return SN_NONE;
    return sn_bits_has(&w->step->tracked, data->body) ? SN_MOVING : SN_RESTING;
}

SN_INLINE float padding_for(float size) { return sn_min(0.05f, 0.1f * size); }

/* Keeps the shape's box if that holds `needed` and is not far too large, as after a fast body has
 * stopped. `needed` is given from the body's centre. True if the box changed. */
SN_INLINE bool fit(sn_model *model, sn_shape_data *shape, sn_aabb needed, const sn_motion *motion,
                   sn_vec3 lead) {
    float padding = padding_for(box_size(needed));
    sn_aabb roomy = box_swept(box_grown(needed, padding), lead);
    if (box_holds(shape->box, box_at(needed, motion->center)) &&
        box_size(shape->box) < 1.5f * box_size(roomy))
        return false;
    roomy = box_at(roomy, motion->center);
    if (box_holds(shape->box, roomy) && box_holds(roomy, shape->box)) return false;
    shape->box = roomy;
    shape->boxed_at = model->searches;
    return true;
}

SN_INLINE sn_aabb ball_of(const sn_motion *motion) {
    return box_grown((sn_aabb){{0, 0, 0}, {0, 0, 0}}, motion->reach);
}

/* Where the shape can be as its body turns, from the centre of mass. */
static sn_aabb turning_bounds(const sn_model *model, const sn_shape_data *shape,
                              const sn_motion *motion) {
    sn_form form = sn_shape_form(model, shape);
    sn_aabb box = sn_form_bounds(&form, sn_shape_place(model, shape, motion->center));
    /* The last term is for the rounding of a shape that is far from its body's centre. */
    float radius = v3_length(v3_max(box.upper, v3_neg(box.lower)));
    box = box_grown(box, (v3_length(motion->rotation) + 1e-6f) * sn_min(radius, motion->reach));
    sn_aabb ball = box_grown(ball_of(motion), 1e-6f * motion->reach);
    return (sn_aabb){v3_max(box.lower, ball.lower), v3_min(box.upper, ball.upper)};
}

/* Whether the ball round the body is nearly as tight as bounds that take much longer to find. */
SN_INLINE bool ball_will_do(const sn_shape_data *shape, const sn_motion *motion) {
    if (shape->next != SN_NONE || shape->previous != SN_NONE) return false;
    float thickness = shape->type == SN_SPHERE || shape->type == SN_CAPSULE ? shape->radius : 0;
    return motion->reach - thickness <= 3 * SN_CONTACT_MARGIN + motion->sweep;
}

bool sn_cover_motion(sn_world *world, uint32_t body, const sn_motion *motion) {
    sn_model *model = &world->model;
    bool changed = false;
    float margin = sn_margin_for(motion->reach) + motion->sag;
    sn_vec3 way = motion->unswept ? v3_zero() : motion->translation;
    sn_vec3 lead = v3_scale(way, LEAD_STEPS);
    if (v3_dot(lead, lead) > LONGEST_LEAD * LONGEST_LEAD)
        lead = v3_scale(lead, LONGEST_LEAD / v3_length(lead));
    SN_EACH_SHAPE (slot, model, body) {
        sn_shape_data *shape = &model->shapes.data[slot];
        if (shape->type == SN_PLANE) continue;
        sn_aabb box =
            ball_will_do(shape, motion) ? ball_of(motion) : turning_bounds(model, shape, motion);
        if (!fit(model, shape, box_swept(box_grown(box, margin), way), motion, lead))
            continue;
        sn_forest_stage(&world->broad_phase->forest, slot, shape->box);
        changed = true;
    }
    return changed;
}

static void unlist_plane(sn_indices *planes, uint32_t shape) {
    for (uint32_t i = 0; i < planes->count; i++)
        if (planes->data[i] == shape) planes->data[i] = planes->data[--planes->count];
}

void sn_unplace_shape(sn_world *world, uint32_t shape) {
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

    sn_motion still = sn_motion_at_rest(&model->bodies.data[data->body]);
    sn_aabb needed = box_grown(turning_bounds(model, data, &still), sn_margin_for(still.reach));
    bool changed = fit(model, data, needed, &still, v3_zero());
    sn_leaf leaf = sn_describe_shape(world, shape);
    uint32_t tree = sn_tree_of_shape(world, shape);
    if (changed || !was_fresh || !sn_forest_suits(&broad->forest, tree, shape, &leaf))
        sn_forest_put(&broad->forest, tree, shape);
}

void sn_world_visit(const sn_world *world, sn_point origin, sn_aabb box, sn_vec3 translation,
                    sn_shape_visitor *visit, void *context) {
    const sn_broad_phase *broad = world->broad_phase;
    float fraction = 1;
    for (uint32_t i = 0; i < broad->planes.count && fraction >= 0; i++)
        fraction = sn_min(fraction, visit(context, broad->planes.data[i]));
    box = box_at(box, origin);
    fraction =
        sn_forest_sweep(&broad->forest, SN_RESTING, box, translation, fraction, visit, context);
    (void)sn_forest_sweep(&broad->forest, SN_MOVING, box, translation, fraction, visit, context);
}
