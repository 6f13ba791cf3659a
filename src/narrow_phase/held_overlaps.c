/* Each joint on a chain between a contact's two bodies can part its points by so much, to first
 * order. If the sum along any chain falls short of a point's depth, the overlap is held. A search
 * ends wherever the sum covers every point, which for most contacts is at their own body's joints.
 */
#include "narrow_phase/held_overlaps.h"

#include "math/angles.h"
#include "model/joints.h"

/* In rad. A joint is not expected to turn further to part an overlap. */
#define MOST_PARTING_TURN 0.5f

/* A search looks at no more joints, so that a large structure costs little. */
enum { MOST_JOINTS = 64 };

/* A body that the search has come to, and how deep each point still is when the joints on the way
 * there have done all that they can. */
typedef struct {
    uint32_t body;
    bool articulated; /* one of those joints is not a weld */
    float depths[SN_MANIFOLD_POINTS];
} reached_body;

typedef struct {
    const sn_model *model;
    const sn_contact_data *contact;
    uint32_t count;
    reached_body reached[MOST_JOINTS + 1];
} search;

static bool locks_three(const sn_joint_data *joint, uint32_t first) {
    for (uint32_t i = first; i < first + 3; i++)
        if (!sn_range_is_locked(joint->ranges[i])) return false;
    return true;
}

/* The most that a coordinate can part a point, at that rate, within its range and `most`. */
static float parting_along(sn_range range, float value, float rate, float most) {
    if (sn_range_is_locked(range)) return 0;
    return fabsf(rate) * sn_clamp(rate > 0 ? range.upper - value : value - range.lower, 0, most);
}

static bool swings_in_ellipse(const sn_joint_data *joint) {
    const sn_range y = joint->ranges[SN_SWING_Y], z = joint->ranges[SN_SWING_Z];
    return joint->swing_mode == SN_SWING_ELLIPSE &&
           sn_swing_allows_counting(joint->ranges, joint->swing_mode) &&
           sn_max(y.lower, z.lower) < 0 && sn_min(y.upper, z.upper) > 0;
}

/* Of a joint whose frame B is turned by `relative` from frame A. `arm` is how fast a spin of B
 * parts the point, in frame A's axes. The twist turns about B's X, and the swings about axes that
 * are half way between the frames'. */
static float parting_within_limits(const sn_joint_data *joint, sn_quat relative, sn_vec3 arm) {
    const sn_range *ranges = joint->ranges, twists = ranges[SN_TWIST];
    sn_vec3 angles = sn_angles_of_quat(relative);
    sn_vec3 rates =
        quat_unrotate(sn_rotation_to_quat(v3(0, 0.5f * angles.y, 0.5f * angles.z)), arm);
    rates.x = quat_unrotate(relative, arm).x;

    float swung = parting_along(ranges[SN_SWING_Y], angles.y, rates.y, MOST_PARTING_TURN) +
                  parting_along(ranges[SN_SWING_Z], angles.z, rates.z, MOST_PARTING_TURN);
    if (swings_in_ellipse(joint)) {
        float y = rates.y * (rates.y > 0 ? ranges[SN_SWING_Y].upper : ranges[SN_SWING_Y].lower);
        float z = rates.z * (rates.z > 0 ? ranges[SN_SWING_Z].upper : ranges[SN_SWING_Z].lower);
        swung = sn_clamp(sqrtf(y * y + z * z) - rates.y * angles.y - rates.z * angles.z, 0, swung);
    }
    const float turn = (float)(2 * SN_PI), middle = 0.5f * (twists.lower + twists.upper);
    if (!(twists.upper - twists.lower < turn)) return swung + MOST_PARTING_TURN * fabsf(rates.x);
    float twist = angles.x + turn * floorf((middle - angles.x) / turn + 0.5f);
    return swung + parting_along(twists, twist, rates.x, MOST_PARTING_TURN);
}

/* Takes from the depths what the joint at `end` can part, by moving all that is beyond it. False if
 * that leaves no point in overlap. */
static bool cross_joint(const search *s, uint32_t end, reached_body *to) {
    const sn_model *model = s->model;
    const sn_joint_data *joint = &model->joints.data[end / 2];
    const bool limited = joint->softness[SN_ANGULAR].hertz == 0;
    const bool slides = !locks_three(joint, SN_X),
               turns = !limited || !locks_three(joint, SN_TWIST);
    if (!slides && !turns) return true;
    to->articulated = true;

    const sn_manifold *manifold = &s->contact->manifold;
    const sn_body_data *a = &model->bodies.data[s->contact->bodies[0]];
    const sn_body_data *b = &model->bodies.data[s->contact->bodies[1]];
    const sn_pose base = sn_joint_frame_pose(model, joint, 0),
                  pivot = sn_joint_frame_pose(model, joint, 1);
    const sn_vec3 normal = v3_scale(manifold->normal, end % 2 ? -1 : 1);
    float slid = 0;
    for (int i = 0; i < 3 && slides; i++)
        slid += parting_along(joint->ranges[SN_X + i],
                              v3_at(quat_unrotate(base.q, point_sub(pivot.p, base.p)), i),
                              v3_at(quat_unrotate(base.q, normal), i), a->reach + b->reach);

    bool overlaps = false;
    for (uint32_t i = 0; i < manifold->count; i++) {
        float *depth = &to->depths[i];
        *depth -= slid;
        if (*depth > 0 && turns) {
            sn_vec3 arm = v3_cross(
                v3_add(point_sub(a->center, pivot.p), manifold->points[i].lever_a), normal);
            float parted = MOST_PARTING_TURN * v3_length(arm);
            if (limited && joint->swing_mode != SN_SWING_CARDAN)
                parted = sn_min(
                    parted, parting_within_limits(joint, quat_mul(quat_inverse(base.q), pivot.q),
                                                  quat_unrotate(base.q, arm)));
            *depth -= parted;
        }
        overlaps |= *depth > 0;
    }
    return overlaps;
}

static bool has_reached(const search *s, uint32_t body) {
    for (uint32_t i = 0; i < s->count; i++)
        if (s->reached[i].body == body) return true;
    return false;
}

static bool is_held(const sn_model *model, const sn_contact_data *contact) {
    search s;
    s.model = model, s.contact = contact, s.count = 1;
    s.reached[0] = (reached_body){.body = contact->bodies[0]};
    for (uint32_t i = 0; i < contact->manifold.count; i++)
        s.reached[0].depths[i] = -contact->manifold.points[i].separation;
    for (uint32_t i = 0, seen = 0; i < s.count; i++) {
        SN_EACH_END (end, model, s.reached[i].body) {
            if (seen++ == MOST_JOINTS) return false;
            const sn_joint_data *joint = &model->joints.data[end / 2];
            if (!sn_joint_blocks_contact(joint) || joint->softness[SN_LINEAR].hertz != 0) continue;
            reached_body next = s.reached[i];
            next.body = joint->bodies[1 - end % 2];
            if (!sn_body_is_dynamic(&model->bodies.data[next.body]) || has_reached(&s, next.body) ||
                !cross_joint(&s, end, &next))
                continue;
            if (next.body == contact->bodies[1]) return next.articulated;
            s.reached[s.count++] = next;
        }
    }
    return false;
}

static bool may_be_held(const sn_model *model, const sn_contact_data *contact) {
    if (sn_least_separation(&contact->manifold) > -model->settings.tolerance) return false;
    for (int side = 0; side < 2; side++) {
        const sn_body_data *body = &model->bodies.data[contact->bodies[side]];
        if (body->first_joint == SN_NONE || !sn_body_is_dynamic(body)) return false;
    }
    return true;
}

void sn_drop_held_overlaps(sn_model *model, sn_indices *contacts) {
    if (model->joints.slots.live < 2) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < contacts->count; i++) {
        sn_contact_data *contact = &model->contacts.data[contacts->data[i]];
        if (may_be_held(model, contact) && is_held(model, contact))
            sn_clear_contact_loads(contact);
        else
            contacts->data[kept++] = contacts->data[i];
    }
    contacts->count = kept;
}
