/* A triangle has no inside, so a contact pushes a shape out on the side where its centre is.
 * Contacts give a little, and a thin shape has little to give, so the centre is swept after the
 * solver. It slides along what it meets, and the body keeps its orientation. */
#include "narrow_phase/cores.h"

#include "collide/core_sweep.h"
#include "math/precise.h"
#include "model/locks.h"
#include "model/pairs.h"
#include "narrow_phase/continuous.h"

/* As a share of the shape's inner radius: how far from a surface its centre is left. */
#define CLEARANCE 0.5f

/* In an acute corner each slide undoes part of the last. */
enum { MOST_SLIDES = 12, MOST_WEDGED_SLIDES = 64 };

typedef struct {
    const sn_broad_phase *broad;
    const sn_motion *start;
    float gap;
    sn_frame end; /* the body's principal frame; all places are from where its centre started */

    uint32_t shape;
    sn_vec3 from, to; /* of that shape's centre */
    float clearance;

    float time;    /* of the first meeting so far */
    sn_vec3 shift; /* that undoes it */
    uint32_t met;  /* the body that was met */
} sweep;

static sn_frame frame_at_end(const sweep *s, uint32_t body) {
    const sn_body_data *data = &s->broad->model->bodies.data[body];
    return (sn_frame){point_sub(data->center, s->start->center), data->orientation};
}

/* A point in the frame of a shape whose body has that centre and orientation. */
static sn_point seen_from(const sn_model *model, const sn_shape_data *shape, sn_point center,
                          sn_quat orientation, sn_point point) {
    sn_frame place = frame_between(model->bodies.data[shape->body].principal, shape->frame);
    return d3_unrotate(place.q,
                       d3_sub(d3_unrotate(orientation, d3_sub(point, center)), d3_from(place.p)));
}

/* Makes a shift one along the body's free axes that clears the same plane. False if there is none.
 */
static bool steer_round_locks(const sn_body_data *body, sn_vec3 *shift) {
    if (!sn_linear_locks(body->locks)) return true;
    sn_vec3 free = sn_without_axes(*shift, sn_linear_locks(body->locks));
    float whole = v3_dot(*shift, *shift), part = v3_dot(free, free);
    if (!(part > SN_LEAST_MOBILITY * whole)) return false;
    *shift = v3_scale(free, whole / part);
    return true;
}

static float try_obstacle(void *context, uint32_t slot) {
    sweep *s = context;
    const sn_model *model = s->broad->model;
    const sn_shape_data *shape = &model->shapes.data[slot];
    const sn_motion *motion = &s->broad->motions.data[shape->body];
    if (motion->dynamic || shape->flags & SN_SHAPE_SENSOR ||
        !sn_shape_is_stopped_by(model, s->shape, slot))
        return 1;
    const sn_body_data *body = &model->bodies.data[shape->body];
    sn_point from = point_add(s->start->center, s->from), to = point_add(s->start->center, s->to);
    sn_core_sweep core = {motion->awake
                              ? seen_from(model, shape, motion->center, motion->orientation, from)
                              : seen_from(model, shape, body->center, body->orientation, from),
                          seen_from(model, shape, body->center, body->orientation, to),
                          s->clearance, s->time, v3_zero()};
    sn_form form = sn_shape_form(model, shape);
    if (!sn_sweep_core(&core, &form)) return 1;
    sn_vec3 shift = quat_rotate(quat_mul(body->pose.q, shape->frame.q), core.shift);
    if (!steer_round_locks(&model->bodies.data[model->shapes.data[s->shape].body], &shift))
        return 1;
    s->time = core.time;
    s->shift = shift;
    s->met = shape->body;
    return 1;
}

static void try_obstacles(sweep *s) {
    const sn_broad_phase *broad = s->broad;
    for (uint32_t i = 0; i < broad->planes.count; i++) (void)try_obstacle(s, broad->planes.data[i]);
    sn_aabb box = box_grown((sn_aabb){s->from, s->from}, s->clearance);
    box = box_at(box, s->start->center);
    (void)sn_bvh_sweep(&broad->bvh, SN_RESTING, box, v3_sub(s->to, s->from), 1, try_obstacle, s);
    if (broad->kinematic_awake)
        sn_bvh_sweep_fixed(&broad->bvh, SN_MOVING, box, v3_sub(s->to, s->from), try_obstacle, s);
}

static bool find_first_meeting(sweep *s, uint32_t body) {
    const sn_model *model = s->broad->model;
    const sn_frame principal = model->bodies.data[body].principal;
    const sn_quat back = quat_inverse(principal.q);
    const sn_mat3 before = mat3_from_quat(quat_mul(s->start->orientation, back)),
                  after = mat3_from_quat(quat_mul(s->end.q, back));
    s->time = INFINITY;
    SN_EACH_SHAPE (slot, model, body) {
        const sn_shape_data *shape = &model->shapes.data[slot];
        if (shape->flags & SN_SHAPE_SENSOR || !sn_type_is_convex(shape->type)) continue;
        sn_form form = sn_shape_form(model, shape);
        sn_vec3 arm = v3_sub(shape->frame.p, principal.p);
        if (form.type == SN_HULL) arm = v3_add(arm, quat_rotate(shape->frame.q, form.hull->center));
        s->shape = slot;
        s->from = mat3_apply(before, arm);
        s->to = v3_add(s->end.p, mat3_apply(after, arm));
        s->clearance = CLEARANCE * sn_form_inner_radius(&form);
        if (v3_length(v3_sub(s->to, s->from)) > s->clearance + s->gap) try_obstacles(s);
    }
    return s->time <= 1;
}

static sn_vec3 velocity_against_met(const sweep *s, const sn_body_data *body) {
    const sn_body_data *met = &s->broad->model->bodies.data[s->met];
    if (!s->broad->motions.data[s->met].awake) return body->velocity;
    return v3_sub(body->velocity,
                  v3_add(met->velocity, v3_cross(met->spin, point_sub(body->center, met->center))));
}

/* Its contacts have failed to stop it, and may fail again. */
static void stop_approach(const sweep *s, sn_body_data *body) {
    sn_vec3 normal = v3_unit_or(s->shift, v3_zero()), speed = velocity_against_met(s, body);
    body->velocity = v3_add_scaled(body->velocity, normal, sn_max(-v3_dot(speed, normal), 0));
}

static bool may_have_crossed(const sn_model *model, uint32_t body, const sn_motion *motion,
                             float gap) {
    const sn_body_data *data = &model->bodies.data[body];
    float travel =
        v3_length(point_sub(data->center, motion->center)) +
        v3_length(sn_turn_between(motion->orientation, data->orientation)) * motion->reach;
    SN_EACH_SHAPE (slot, model, body) {
        sn_form form = sn_shape_form(model, &model->shapes.data[slot]);
        if (sn_form_is_convex(&form) && travel > CLEARANCE * sn_form_inner_radius(&form) + gap)
            return true;
    }
    return false;
}

/* Returns the number of slides, which is over `most` if they did not get the body clear. */
static uint32_t slide_clear(sweep *s, uint32_t body, uint32_t most) {
    uint32_t slides = 0;
    for (; slides <= most && find_first_meeting(s, body); slides++) {
        stop_approach(s, &s->broad->model->bodies.data[body]);
        s->end.p = v3_add(s->end.p, s->shift);
        s->gap = -INFINITY;
    }
    return slides;
}

/* Where the body ends if what it last met carries it along. In doubles and as a difference, so that
 * rounding does not take it through a wall when this is done step after step. */
static sn_frame carried_frame(const sweep *s) {
    const sn_motion *from = &s->broad->motions.data[s->met];
    const sn_body_data *to = &s->broad->model->bodies.data[s->met];
    if (!from->awake) return (sn_frame){v3_zero(), s->start->orientation};
    sn_point arm = d3_unrotate(from->orientation, d3_sub(s->start->center, from->center));
    sn_point swung = d3_sub(d3_unrotate(quat_inverse(to->orientation), arm),
                            d3_unrotate(quat_inverse(from->orientation), arm));
    sn_quat turn = quat_mul(to->orientation, quat_inverse(from->orientation));
    return (sn_frame){d3_round(d3_add(d3_sub(to->center, from->center), swung)),
                      quat_mul(turn, s->start->orientation)};
}

/* A wedged body stays where it was on what it last met, but for regaining its clearance. */
static void stay_wedged(sweep *s, uint32_t body) {
    sn_body_data *data = &s->broad->model->bodies.data[body];
    data->velocity = v3_sub(data->velocity, velocity_against_met(s, data));
    sn_frame carried = s->end = carried_frame(s);
    if (slide_clear(s, body, MOST_WEDGED_SLIDES) > MOST_WEDGED_SLIDES) s->end = carried;
}

bool sn_keep_cores_outside(const sn_broad_phase *broad, uint32_t body, const sn_motion *motion,
                           float gap) {
    if (!may_have_crossed(broad->model, body, motion, gap)) return false;
    sweep s = {.broad = broad, .start = motion, .gap = gap};
    s.end = frame_at_end(&s, body);
    uint32_t slides = slide_clear(&s, body, MOST_SLIDES);
    if (!slides) return false;
    if (slides > MOST_SLIDES) stay_wedged(&s, body);
    sn_put_body_back(&broad->model->bodies.data[body], point_add(motion->center, s.end.p),
                     quat_normalize(s.end.q));
    return true;
}
