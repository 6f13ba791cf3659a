/* The shapes' padded boxes. */
#include "world/broad_phase.h"

/* A new box reaches this many steps further along the motion. More would mean fewer searches for
 * pairs, and more pairs that never touch. */
#define LEAD_STEPS 2.0f
#define LONGEST_LEAD 2.0f      /* m */
#define LARGEST_PADDING 0.015f /* m */

enum { STEPS_BETWEEN_TRIMS = 8 };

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

SN_INLINE float size_of(sn_quad_box box) { return quad_sum3(quad_sub(box.upper, box.lower)); }

/* Gives the shape a box with room to move in. `needed` is given from the body's centre. A box that
 * holds it is kept, unless it is far too large, as after a fast body has stopped. */
SN_INLINE bool refit(sn_model *model, sn_shape_data *shape, sn_quad_box needed,
                     const sn_motion *motion, bool holds) {
    sn_vec3 lead = motion->unswept ? v3_zero() : v3_scale(motion->translation, LEAD_STEPS);
    if (v3_dot(lead, lead) > LONGEST_LEAD * LONGEST_LEAD)
        lead = v3_scale(lead, LONGEST_LEAD / v3_length(lead));
    float padding = sn_min(LARGEST_PADDING, 0.1f * size_of(needed));
    sn_quad_box roomy = quad_box_swept(quad_box_grown(needed, quad_splat(padding)), quad_of(lead));
    roomy = quad_box_at(roomy, motion->center);
    if (holds && box_size(shape->box) < 1.15f * size_of(roomy)) return false;
    shape->box = quad_box_plain(roomy);
    shape->boxed_at = model->searches;
    return true;
}

SN_INLINE sn_quad_box ball_of(float radius) {
    return (sn_quad_box){quad_splat(-radius), quad_splat(radius)};
}

/* Of a shape now, from its body's centre of mass. */
SN_INLINE sn_quad_box present_bounds(const sn_model *model, const sn_shape_data *shape,
                                     const sn_motion *motion) {
    sn_frame at = sn_shape_place(model, shape, motion->center);
    if (shape->type > SN_CYLINDER) {
        sn_form form = sn_shape_form(model, shape);
        return quad_box_of(sn_form_bounds(&form, at));
    }
    sn_quad extents = quad_of(sn_primitive_extents(shape->type, shape->half_extents, shape->radius,
                                                   shape->half_height, at.q));
    return quad_box_grown((sn_quad_box){quad_of(at.p), quad_of(at.p)}, extents);
}

/* Where the shape can be as its body turns. The small terms are for rounding. */
SN_INLINE sn_quad_box turning_bounds(const sn_model *model, const sn_shape_data *shape,
                                     const sn_motion *motion) {
    sn_quad_box box = present_bounds(model, shape, motion);
    float swing = motion->sweep + 1e-6f * motion->reach;
    if (shape->next != SN_NONE || shape->previous != SN_NONE) {
        float radius = v3_length(quad_xyz(quad_max(box.upper, quad_neg(box.lower))));
        swing *= sn_min(radius / motion->reach, 1);
    }
    box = quad_box_grown(box, quad_splat(swing));
    sn_quad_box ball = ball_of(1.000001f * motion->reach);
    return (sn_quad_box){quad_max(box.lower, ball.lower), quad_min(box.upper, ball.upper)};
}

/* How much looser than the shape's own bounds the ball round its body can be. */
SN_INLINE float slack_in_ball(const sn_shape_data *shape, const sn_motion *motion) {
    if (shape->next != SN_NONE || shape->previous != SN_NONE) return INFINITY;
    return motion->reach -
           (shape->type == SN_SPHERE || shape->type == SN_CAPSULE ? shape->radius : 0);
}

/* True if the shape's box has changed. The ball is much quicker to find than its own bounds. */
SN_INLINE bool cover(sn_model *model, sn_shape_data *shape, sn_motion *motion, bool trims) {
    float slack = slack_in_ball(shape, motion);
    motion->round = slack <= 2 * SN_CONTACT_MARGIN && slack <= 0.75f * motion->reach;
    sn_quad_box needed = slack <= 3 * SN_CONTACT_MARGIN + motion->sweep
                             ? ball_of(motion->reach)
                             : turning_bounds(model, shape, motion);
    needed = quad_box_grown(needed, quad_splat(sn_margin_for(motion->reach) + motion->sag));
    if (!motion->unswept) needed = quad_box_swept(needed, quad_of(motion->translation));
    bool holds = quad_box_holds(quad_box_of(shape->box), quad_box_at(needed, motion->center));
    return (!holds || trims) && refit(model, shape, needed, motion, holds);
}

bool sn_cover_motion(sn_world *world, uint32_t body, sn_motion *motion) {
    sn_model *model = &world->model;
    bool changed = false, trims = (model->steps + body / 64) % STEPS_BETWEEN_TRIMS == 0;
    SN_EACH_SHAPE (slot, model, body) {
        sn_shape_data *shape = &model->shapes.data[slot];
        if (shape->type == SN_PLANE || !cover(model, shape, motion, trims)) continue;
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
    bool changed = cover(model, data, &still, true);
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
