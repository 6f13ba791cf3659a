#include "narrow_phase/held_overlaps.h"

#include "model/joints.h"

/* In rad. An overlap is held if its joint would have to turn further to part it. */
#define MOST_PARTING_TURN 0.5f

/* A search from one body looks at no more joints, so that a large structure costs little. */
enum { MOST_JOINTS = 32 };

/* A body and the nearest of those that are welded to it. */
typedef struct {
    uint32_t bodies[MOST_JOINTS + 1], count;
    uint32_t pivots[MOST_JOINTS], pivot_count; /* the ends of their joints that turn on a point */
} rigid_part;

static bool locks_three(const sn_joint_data *joint, uint32_t first, uint32_t which) {
    for (uint32_t i = first; i < first + 3; i++)
        if (!sn_range_is_locked(joint->ranges[i])) return false;
    return joint->softness[which].hertz == 0;
}

static bool has_body(const rigid_part *part, uint32_t body) {
    for (uint32_t i = 0; i < part->count; i++)
        if (part->bodies[i] == body) return true;
    return false;
}

static uint32_t far_body(const sn_model *model, uint32_t end) {
    return model->joints.data[end / 2].bodies[1 - end % 2];
}

static void find_part(const sn_model *model, uint32_t body, rigid_part *part) {
    part->bodies[0] = body;
    part->count = 1;
    part->pivot_count = 0;
    for (uint32_t i = 0, seen = 0; i < part->count; i++) {
        SN_EACH_END (end, model, part->bodies[i]) {
            if (seen++ == MOST_JOINTS) return;
            const sn_joint_data *joint = &model->joints.data[end / 2];
            if (!sn_joint_blocks_contact(joint) || !locks_three(joint, SN_X, SN_LINEAR)) continue;
            uint32_t other = far_body(model, end);
            if (!locks_three(joint, SN_TWIST, SN_ANGULAR))
                part->pivots[part->pivot_count++] = end;
            else if (sn_body_is_dynamic(&model->bodies.data[other]) && !has_body(part, other))
                part->bodies[part->count++] = other;
        }
    }
}

/* A turn about the pivot parts a point by at most the angle times the arm of its normal. */
static bool is_held_at(const sn_model *model, const sn_contact_data *contact, sn_point pivot) {
    const sn_body_data *a = &model->bodies.data[contact->bodies[0]];
    sn_vec3 center = v3_add(v3((float)(a->pose.p.x - pivot.x), (float)(a->pose.p.y - pivot.y),
                               (float)(a->pose.p.z - pivot.z)),
                            quat_rotate(a->pose.q, a->principal.p));
    for (uint32_t i = 0; i < contact->manifold.count; i++) {
        const sn_manifold_point *point = &contact->manifold.points[i];
        float arm = v3_length(v3_cross(v3_add(center, point->lever_a), contact->manifold.normal));
        if (-point->separation > MOST_PARTING_TURN * arm) return true;
    }
    return false;
}

static bool is_held(const sn_model *model, const sn_contact_data *contact) {
    if (sn_least_separation(&contact->manifold) > -model->settings.tolerance) return false;
    rigid_part parts[2];
    for (int side = 0; side < 2; side++) {
        const sn_body_data *body = &model->bodies.data[contact->bodies[side]];
        if (body->first_joint == SN_NONE || !sn_body_is_dynamic(body)) return false;
    }
    for (int side = 0; side < 2; side++) find_part(model, contact->bodies[side], &parts[side]);
    for (uint32_t i = 0; i < parts[0].pivot_count; i++) {
        uint32_t end = parts[0].pivots[i];
        if (has_body(&parts[1], far_body(model, end)) &&
            is_held_at(model, contact,
                       sn_joint_frame_pose(model, &model->joints.data[end / 2], 1).p))
            return true;
    }
    return false;
}

void sn_drop_held_overlaps(sn_model *model, sn_indices *contacts) {
    if (model->joints.slots.live < 2) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < contacts->count; i++) {
        sn_contact_data *contact = &model->contacts.data[contacts->data[i]];
        if (is_held(model, contact))
            sn_clear_contact_loads(contact);
        else
            contacts->data[kept++] = contacts->data[i];
    }
    contacts->count = kept;
}
