/* Contacts are found for the motion that is expected at the start of a step. A body that is struck
 * or swung in mid-step may go elsewhere, and through a fixed shape for which it has no contact. It
 * is then put back to where it met that shape, with its velocity, for the next step to deal with.
 */
#include "narrow_phase/continuous.h"
#include "math/angles.h"
#include "math/precise.h"
#include "model/locks.h"
#include "model/pairs.h"

/* As shares of the shape's inner radius. Rolling and sliding never go as deep as the first, so they
 * are never held up. The second is how deep it is left. */
#define CROSSING_DEPTH 0.5f
#define RESTING_DEPTH 0.05f

/* Both of those for a body with a joint, which opens by as far as the body is put back. */
#define JOINTED_DEPTH 0.8f

/* A shape is stout if its outer radius is within this many inner ones, as a limb's is. */
#define STOUT 8.0f

typedef struct {
    const sn_broad_phase *broad;
    sn_point origin;
    uint32_t shape;
    sn_mover mover;
    float inner_radius;
    bool jointed;
    bool may_stay; /* in a shape that it still overlaps at `end` */
    sn_frame end;
    float fraction; /* of the step, at the first impact so far */
} crossing;

static float try_shape(void *context, uint32_t slot) {
    crossing *c = context;
    const sn_model *model = c->broad->model;
    const sn_shape_data *shape = &model->shapes.data[slot];
    const sn_motion *motion = &c->broad->motions.data[shape->body];
    if (motion->dynamic || motion->awake || shape->flags & SN_SHAPE_SENSOR ||
        !sn_shape_is_stopped_by(model, c->shape, slot))
        return 1;
    sn_form form = sn_shape_form(model, shape);
    sn_frame frame = sn_shape_place(model, shape, c->origin);
    sn_mover fixed = {.form = &form, .frame = frame, .center = frame.p};
    float crossed = sn_time_of_impact(
        &c->mover, &fixed, (c->jointed ? JOINTED_DEPTH : CROSSING_DEPTH) * c->inner_radius);
    /* What starts that deep is on its way out. */
    if (crossed <= 0 || crossed >= 1) return 1;
    if (c->may_stay && sn_forms_overlap(c->mover.form, c->end, &form, frame)) return 1;
    float touched = c->jointed
                        ? crossed
                        : sn_time_of_impact(&c->mover, &fixed, RESTING_DEPTH * c->inner_radius);
    c->fraction = sn_min(c->fraction, touched > 0 ? touched : crossed);
    return 1;
}

static void try_surroundings(crossing *c, sn_aabb box) {
    const sn_broad_phase *broad = c->broad;
    for (uint32_t i = 0; i < broad->planes.count; i++) (void)try_shape(c, broad->planes.data[i]);
    (void)sn_bvh_sweep(&broad->bvh, SN_RESTING, box_at(box, c->origin), c->mover.translation, 1,
                       try_shape, c);
}

/* A body that is put back up gives up the speed that it gained by falling that far. */
static void pay_for_rise(sn_body_data *body, sn_vec3 gravity, sn_vec3 shift) {
    float owed = -2 * body->gravity_scale * v3_dot(gravity, shift),
          squared = v3_dot(body->velocity, body->velocity);
    if (owed > 0)
        body->velocity = v3_scale(body->velocity, squared > owed ? sqrtf(1 - owed / squared) : 0);
}

static sn_vec3 rotation_since(const sn_motion *motion, const sn_body_data *body) {
    return sn_rotation_of_quat(quat_mul(body->orientation, quat_inverse(motion->orientation)));
}

/* `alone` says that the body would be put back without what it is jointed to, which opens those
 * joints. A stout shape is then better left in overlap, for the next step to solve with them. Its
 * centre cannot cross the surface, so that contact pushes it out the way that it came. */
static float first_impact(const sn_broad_phase *broad, uint32_t body, const sn_motion *motion,
                          bool alone) {
    const sn_model *model = broad->model;
    if (!broad->planes.count && !broad->bvh.trees[SN_RESTING].items) return 1;
    const sn_body_data *data = &model->bodies.data[body];
    sn_vec3 moved = point_sub(data->center, motion->center);
    float swung =
        v3_length(sn_turn_between(motion->orientation, data->orientation)) * motion->reach;
    float travel = v3_length(moved) + swung;

    sn_frame start = {v3_zero(), motion->orientation};
    sn_vec3 rotation = v3_zero();
    crossing c = {.broad = broad,
                  .origin = motion->center,
                  .jointed = data->first_joint != SN_NONE,
                  .fraction = 1};
    SN_EACH_SHAPE (slot, model, body) {
        const sn_shape_data *shape = &model->shapes.data[slot];
        sn_form form = sn_shape_form(model, shape);
        c.inner_radius = sn_form_inner_radius(&form);
        if (shape->flags & SN_SHAPE_SENSOR || !sn_form_is_convex(&form) || travel <= c.inner_radius)
            continue;
        if (v3_is_zero(rotation)) rotation = rotation_since(motion, data);
        sn_frame frame = frame_mul(start, frame_between(data->principal, shape->frame));
        /* A shape near the axis of a long compound swings far less than its ends do. */
        float own_swing = sn_min(v3_length(v3_cross(rotation, frame.p)) +
                                     v3_length(rotation) * sn_form_outer_radius(&form),
                                 swung);
        if (v3_length(moved) + own_swing <= c.inner_radius) continue;
        c.shape = slot;
        c.may_stay = alone && c.jointed && sn_form_outer_radius(&form) <= STOUT * c.inner_radius;
        c.end = frame_mul((sn_frame){moved, data->orientation},
                          frame_between(data->principal, shape->frame));
        c.mover =
            (sn_mover){.form = &form, .frame = frame, .translation = moved, .rotation = rotation};
        try_surroundings(&c, box_grown(sn_form_bounds(&form, frame), own_swing));
    }
    return c.fraction;
}

float sn_first_impact(const sn_broad_phase *broad, uint32_t body, const sn_motion *motion) {
    return first_impact(broad, body, motion, false);
}

/* Of its principal frame, that far through the step. */
static sn_pose pose_at(const sn_motion *motion, const sn_body_data *body, float fraction) {
    sn_quat turn = sn_rotation_to_quat(v3_scale(rotation_since(motion, body), fraction));
    return (sn_pose){
        point_add(motion->center, v3_scale(point_sub(body->center, motion->center), fraction)),
        quat_normalize(quat_mul(turn, motion->orientation))};
}

void sn_stop_at_first_impact(const sn_broad_phase *broad, uint32_t body, const sn_motion *motion) {
    float fraction = first_impact(broad, body, motion, true);
    if (fraction == 1) return;
    sn_body_data *data = &broad->model->bodies.data[body];
    sn_pose back = pose_at(motion, data, fraction);
    pay_for_rise(data, broad->model->settings.gravity,
                 v3_scale(point_sub(data->center, motion->center), fraction - 1));
    sn_put_body_back(data, back.p, back.q);
}

/* The plan's lumps may have broken in this step, so the welds themselves are followed. */
static void find_members(sn_model *model, uint32_t body, sn_bits *members) {
    model->queue.count = 0;
    model->queue.data[model->queue.count++] = body;
    sn_bits_add(members, body);
    while (model->queue.count) {
        uint32_t next = model->queue.data[--model->queue.count];
        SN_EACH_END (end, model, next) {
            const sn_joint_data *joint = &model->joints.data[end / 2];
            uint32_t other = joint->bodies[1 - end % 2];
            if (!(joint->marks & SN_LUMPED) || joint->flags & SN_JOINT_OFF ||
                !sn_bits_has(&model->awake, other) || sn_bits_has(members, other) ||
                !sn_body_is_dynamic(&model->bodies.data[other]))
                continue;
            sn_bits_add(members, other);
            model->queue.data[model->queue.count++] = other;
        }
    }
}

/* Moves the members rigidly with one of them. Their velocities about the centre of mass turn with
 * them, which keeps their momentum and energy. */
static void put_members_back(sn_model *model, const sn_bits *members, sn_pose from, sn_pose to) {
    sn_point momentum = d3(0, 0, 0);
    double mass = 0;
    SN_EACH_BIT (slot, members) {
        const sn_body_data *body = &model->bodies.data[slot];
        momentum = d3_add_scaled(momentum, d3_from(body->velocity), body->mass);
        mass += body->mass;
    }
    sn_vec3 common = d3_round(d3_scale(momentum, 1 / mass));
    sn_quat turn = quat_mul(to.q, quat_inverse(from.q));
    SN_EACH_BIT (slot, members) {
        sn_body_data *body = &model->bodies.data[slot];
        sn_point center = point_add(to.p, quat_rotate(turn, point_sub(body->center, from.p)));
        body->velocity = v3_add(common, quat_rotate(turn, v3_sub(body->velocity, common)));
        pay_for_rise(body, model->settings.gravity, point_sub(center, body->center));
        sn_put_body_back(body, center, quat_normalize(quat_mul(turn, body->orientation)));
    }
}

void sn_stop_lump_at_first_impact(const sn_broad_phase *broad, uint32_t body, sn_bits *members) {
    sn_model *model = broad->model;
    find_members(model, body, members);
    float earliest = 1;
    SN_EACH_BIT (slot, members) {
        sn_motion *motion = &broad->motions.data[slot];
        float fraction = motion->off_course ? sn_first_impact(broad, slot, motion) : 1;
        motion->off_course = false;
        if (fraction < earliest) earliest = fraction, body = slot;
    }
    const sn_body_data *first = &model->bodies.data[body];
    put_members_back(model, members, (sn_pose){first->center, first->orientation},
                     pose_at(&broad->motions.data[body], first, earliest));
    sn_bits_clear(members);
}

/* Twice its energy of turning. */
static float spin_energy(const sn_body_data *body) {
    sn_vec3 spin = quat_unrotate(body->orientation, body->spin);
    return v3_dot(spin, v3_mul(body->inertia, spin));
}

/* Taking a locked axis out of a slender body's twist leaves a swing, which holds far more energy.
 */
static void obey_locks_without_gain(sn_body_data *body) {
    float before = spin_energy(body);
    sn_obey_locks(body);
    float after = spin_energy(body);
    if (after > before) body->spin = v3_scale(body->spin, sqrtf(before / after));
}

void sn_put_body_back(sn_body_data *body, sn_point center, sn_quat orientation) {
    if (sn_has_fixed_axis(body->locks)) orientation = sn_reachable_orientation(body, orientation);
    body->spin = quat_rotate(orientation, quat_unrotate(body->orientation, body->spin));
    body->center = sn_reachable_center(body, center);
    body->orientation = orientation;
    /* What stopped it may be a fast kinematic body's far rim. */
    sn_vec3 fastest = v3(SN_MAX_SPEED, SN_MAX_SPEED, SN_MAX_SPEED);
    body->velocity = v3_min(v3_max(body->velocity, v3_neg(fastest)), fastest);
    obey_locks_without_gain(body);
    sn_body_derive_pose(body);
}
