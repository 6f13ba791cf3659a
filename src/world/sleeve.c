#include "world/sleeve.h"

/* In the shape's own frame. */
typedef struct {
    sn_vec3 center, axis;
    float half, radius;
} capsule;

static capsule round_box(sn_vec3 half) {
    float longest = sn_max(half.x, sn_max(half.y, half.z));
    sn_vec3 axis = half.x == longest ? v3(1, 0, 0) : half.y == longest ? v3(0, 1, 0) : v3(0, 0, 1);
    return (capsule){v3_zero(), axis, longest, v3_length(v3_add_scaled(half, axis, -longest))};
}

SN_INLINE capsule round_shape(const sn_model *model, const sn_shape_data *shape) {
    capsule round = {v3_zero(), v3(0, 1, 0), 0, INFINITY};
    /* A sensor is tested after the solver, wherever that has put things. */
    if (shape->flags & SN_SHAPE_SENSOR || !sn_type_is_convex(shape->type)) return round;
    if (shape->type == SN_BOX) return round_box(shape->half_extents);
    if (shape->type == SN_HULL) {
        const sn_hull *hull = model->geometries.data[shape->geometry].hull;
        round = round_box(v3_scale(v3_sub(hull->bounds.upper, hull->bounds.lower), 0.5f));
        round.center = v3_scale(v3_add(hull->bounds.upper, hull->bounds.lower), 0.5f);
        return hull->outer_radius < round.radius + 0.5f * round.half
                   ? (capsule){hull->center, round.axis, 0, hull->outer_radius}
                   : round;
    }
    round.half = shape->type == SN_SPHERE ? 0 : shape->half_height;
    round.radius = shape->radius;
    return round;
}

SN_INLINE float sum_of_sizes(sn_vec3 v) { return fabsf(v.x) + fabsf(v.y) + fabsf(v.z); }

void sn_fit_sleeve(const sn_world *world, uint32_t shape, sn_sleeve *sleeve) {
    const sn_shape_data *data = &world->model.shapes.data[shape];
    const sn_motion *motion = &world->step->motions.data[data->body];
    capsule own = round_shape(&world->model, data);
    sn_frame at = sn_shape_place(&world->model, data, motion->center);
    sn_vec3 arm = data->type == SN_HULL ? frame_apply(at, own.center) : at.p;
    sn_vec3 axis = quat_rotate(at.q, own.axis);
    sn_point center = point_add(motion->center, arm);
    sleeve->center = v3((float)center.x, (float)center.y, (float)center.z);
    sleeve->axis = axis;
    sleeve->half = own.half;
    sleeve->translation = motion->translation;

    /* Two shares add up to no less than sn_search_margin. */
    float margin = 0.5f * sn_margin_for(motion->reach) + motion->sag;
    float rounding = 1.2e-7f * sum_of_sizes(sleeve->center) +
                     2e-6f * (sum_of_sizes(arm) + own.half + own.radius);
    sleeve->radius = own.radius + margin + rounding;
    sleeve->swing = v3_length(v3_cross(motion->rotation, arm)) +
                    v3_length(v3_cross(motion->rotation, axis)) * own.half - margin;
}
