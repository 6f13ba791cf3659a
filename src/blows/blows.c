/* Starts jolts at impacts, and passes all jolts on. */
#include "blows/blows.h"

#include "base/sort.h"
#include "model/spindle.h"
#include "narrow_phase/overshoot.h"

/* A jolt is dropped if the last one had this share of it, or if the body has had this many. */
#define COVERED_SHARE 0.7f
enum { MOST_JOLTS = 4 };

/* A step follows this many jolts and bystanders, and one more for every so many awake bodies. That
 * bounds the cost of a large collapse. Jolts that move their bodies furthest for their thickness
 * come first. */
enum { LEAST_WORK = 640, BODIES_FOR_WORK = 16 };

/* In radians. No sweep means much beyond this. */
#define LARGEST_TURN 1.5f

static const sn_motion *motion_of(const sn_blows *blows, uint32_t body) {
    return &blows->narrow->broad->motions.data[body];
}

static bool can_be_jolted(const sn_motion *motion) {
    return motion->dynamic && motion->awake && !motion->unswept;
}

/* How far it moves the body's surface, at the most. */
static float size_of(sn_deflection d, const sn_motion *motion) {
    return v3_length(d.translation) + (motion->round ? 0 : v3_length(d.rotation) * motion->reach);
}

static float likeness(sn_deflection a, sn_deflection b, float reach) {
    return v3_dot(a.translation, b.translation) + v3_dot(a.rotation, b.rotation) * reach * reach;
}

static bool cover_bodies(sn_blows *blows) {
    sn_model *model = blows->narrow->model;
    if (!SN_RESERVE(&model->memory, blows->records, model->bodies.slots.count)) return false;
    while (blows->records.count < model->bodies.slots.count)
        blows->records.data[blows->records.count++] = (sn_jolt_record){0};
    return true;
}

void sn_add_jolt(sn_blows *blows, sn_jolt jolt) {
    const sn_motion *motion = motion_of(blows, jolt.body);
    if (!can_be_jolted(motion)) return;
    float angle = v3_length(jolt.by.rotation), size = size_of(jolt.by, motion);
    float margin = sn_margin_for(motion->reach);
    if (!(size > margin && size < SN_LONGEST_REACH)) return;
    float girth = sn_body_girth(&blows->narrow->model->bodies.data[jolt.body]);
    if (size < margin + sn_min(0.25f * girth, 2 * margin)) return;
    if (angle > LARGEST_TURN) jolt.by.rotation = v3_scale(jolt.by.rotation, LARGEST_TURN / angle);
    sn_model *model = blows->narrow->model;
    size_t count = (size_t)blows->jolts.count + 1;
    if (!SN_RESERVE(&model->memory, blows->jolts, count) ||
        !SN_RESERVE(&model->memory, blows->waiting, count)) {
        blows->failed = true;
        return;
    }
    /* Positive floats are ordered as their bits are. */
    float urgency = size / (girth + margin);
    uint32_t bits;
    memcpy(&bits, &urgency, sizeof bits);
    sn_heap_push(blows->waiting.data, blows->waiting.count++,
                 (uint64_t)bits << 32 | ~blows->jolts.count);
    blows->jolts.data[blows->jolts.count++] = jolt;
}

static bool is_news(sn_blows *blows, const sn_jolt *jolt) {
    sn_jolt_record *record = &blows->records.data[jolt->body];
    float reach = motion_of(blows, jolt->body)->reach;
    if (record->count == MOST_JOLTS || likeness(jolt->by, record->last, reach) >
                                           COVERED_SHARE * likeness(jolt->by, jolt->by, reach))
        return false;
    *record = (sn_jolt_record){jolt->by, record->count + 1};
    return true;
}

/* The speed that a unit impulse at a lever gives that point, along the normal. */
static float mobility_at(const sn_body_data *body, sn_vec3 lever, sn_vec3 normal) {
    if (!sn_body_is_dynamic(body)) return 0;
    sn_vec3 arm = v3_cross(lever, normal);
    sn_vec3 free = sn_without_axes(normal, sn_linear_locks(body->locks));
    float share = body->locks ? sn_max(v3_dot(free, free), SN_LEAST_MOBILITY) : 1;
    return share / body->mass + v3_dot(arm, sn_spin_from(body, arm));
}

/* Jolts the body on one side of a contact, for an overshoot by a partner of the given mobility.
 * Over what is left of the step, the two must part by that depth, and by more if they bounce. */
static void strike(sn_blows *blows, const sn_contact_data *contact, const sn_overshoot *over,
                   int side, float partner_mobility) {
    const sn_body_data *body = &blows->narrow->model->bodies.data[contact->bodies[side]];
    if (!sn_body_is_dynamic(body)) return;
    sn_vec3 normal = side ? contact->manifold.normal : v3_neg(contact->manifold.normal);
    float mobility = partner_mobility + mobility_at(body, over->levers[side], normal);
    sn_vec3 push = v3_scale(normal, (1 + contact->restitution) * over->depth / mobility);
    sn_deflection by = {
        v3_scale(sn_without_axes(push, sn_linear_locks(body->locks)), 1 / body->mass),
        sn_spin_from(body, v3_cross(over->levers[side], push))};
    float behind = partner_mobility > 0 ? 1 / partner_mobility : 0;
    sn_add_jolt(blows,
                (sn_jolt){contact->bodies[side], contact->bodies[!side], by, body->mass + behind});
}

static void start_at_impact(sn_blows *blows, const sn_pair_data *pair) {
    const sn_model *model = blows->narrow->model;
    if (sn_is_foreseen(pair)) return;
    SN_EACH_CONTACT (slot, model, pair) {
        const sn_contact_data *contact = &model->contacts.data[slot];
        sn_overshoot over = sn_overshoot_at(&contact->manifold, motion_of(blows, pair->bodies[0]),
                                            motion_of(blows, pair->bodies[1]));
        for (int side = 0; side < 2 && over.depth > 0; side++)
            strike(blows, contact, &over, side,
                   mobility_at(&model->bodies.data[pair->bodies[!side]], over.levers[!side],
                               contact->manifold.normal));
    }
}

bool sn_jolt_may_pass(const sn_blows *blows, const sn_jolt *jolt, uint32_t body) {
    return body != jolt->source && can_be_jolted(motion_of(blows, body));
}

void sn_pass_jolt(sn_blows *blows, const sn_jolt *jolt, const sn_motion *course,
                  const sn_contact_data *contact) {
    int side = contact->bodies[0] == jolt->body;
    const sn_motion *other = motion_of(blows, contact->bodies[side]);
    if (!sn_jolt_may_pass(blows, jolt, contact->bodies[side])) return;
    sn_overshoot over =
        sn_overshoot_at(&contact->manifold, side ? course : other, side ? other : course);
    if (over.depth > 0) strike(blows, contact, &over, side, 1 / jolt->mass);
}

static void pass_through_contacts(sn_blows *blows, const sn_jolt *jolt, const sn_motion *course) {
    const sn_model *model = blows->narrow->model;
    SN_EACH_PAIR_END (end, model, jolt->body) {
        const sn_pair_data *pair = &model->pairs.data[end / 2];
        if (!sn_pair_is_link(pair) || sn_is_foreseen(pair)) continue;
        SN_EACH_CONTACT (slot, model, pair) {
            sn_pass_jolt(blows, jolt, course, &model->contacts.data[slot]);
        }
    }
}

/* A joined body is taken along as if it were welded on, and the momentum is shared with it. */
static void pass_through_joints(sn_blows *blows, const sn_jolt *jolt) {
    const sn_model *model = blows->narrow->model;
    SN_EACH_END (end, model, jolt->body) {
        const sn_joint_data *joint = &model->joints.data[end / 2];
        uint32_t other = joint->bodies[!(end % 2)];
        if (other == SN_NONE || other == jolt->source || joint->flags & SN_JOINT_OFF) continue;
        const sn_body_data *body = &model->bodies.data[other];
        sn_vec3 arm = point_sub(body->center, model->bodies.data[jolt->body].center);
        sn_vec3 carried = v3_add(jolt->by.translation, v3_cross(jolt->by.rotation, arm));
        float own = size_of(jolt->by, motion_of(blows, jolt->body)),
              gearing = sn_max(v3_length(carried) / own, 1);
        float share = 1 / (1 + gearing * gearing * body->mass / jolt->mass);
        sn_deflection by = {v3_scale(carried, share), v3_scale(jolt->by.rotation, share)};
        sn_add_jolt(
            blows, (sn_jolt){other, jolt->body, by, jolt->mass / (gearing * gearing) + body->mass});
    }
}

static void follow(sn_blows *blows, sn_jolt jolt) {
    sn_motion course = *motion_of(blows, jolt.body);
    course.translation = v3_add(course.translation, jolt.by.translation);
    course.rotation = v3_add(course.rotation, jolt.by.rotation);
    course.sweep = v3_length(course.rotation) * course.reach;
    sn_meet_bystanders(blows, &jolt, &course, size_of(jolt.by, &course));
    pass_through_contacts(blows, &jolt, &course);
    pass_through_joints(blows, &jolt);
}

static void follow_jolts(sn_blows *blows) {
    uint32_t most = LEAST_WORK + blows->narrow->broad->awake.count / BODIES_FOR_WORK;
    blows->work = 0;
    while (blows->work < most && blows->waiting.count && !blows->failed) {
        sn_jolt jolt =
            blows->jolts.data[~(uint32_t)sn_heap_pop(blows->waiting.data, blows->waiting.count--)];
        if (!is_news(blows, &jolt)) continue;
        follow(blows, jolt);
        blows->work++;
    }
    for (uint32_t i = 0; i < blows->jolts.count; i++)
        blows->records.data[blows->jolts.data[i].body] = (sn_jolt_record){0};
}

bool sn_foresee_blows(sn_blows *blows, float dt) {
    sn_narrow_phase *narrow = blows->narrow;
    blows->jolts.count = blows->waiting.count = 0;
    blows->failed = blows->added = false;
    sn_jolt_driven_bodies(blows, dt);
    sn_jolt_swinging_bodies(blows, dt);
    for (uint32_t i = 0; i < narrow->impacts.count; i++)
        start_at_impact(blows, &narrow->model->pairs.data[narrow->impacts.data[i]]);
    if (blows->jolts.count && !cover_bodies(blows)) return false;
    follow_jolts(blows);
    return !blows->failed && (!blows->added || sn_update_contacts(narrow));
}

void sn_blows_free(sn_blows *blows) {
    sn_memory *memory = &blows->narrow->model->memory;
    SN_FREE_ARRAY(memory, blows->jolts);
    SN_FREE_ARRAY(memory, blows->waiting);
    SN_FREE_ARRAY(memory, blows->records);
    SN_FREE_ARRAY(memory, blows->candidates);
    SN_FREE_ARRAY(memory, blows->drives);
    SN_FREE_ARRAY(memory, blows->changed);
}
