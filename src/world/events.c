/* Contacts and overlaps that begin and end, in the order of their pairs' slots. */
#include "world/pair_tests.h"
#include "world/stages.h"

enum { UNCHANGED, BEGUN, ENDED };
enum { PAIRS_PER_CHUNK = 128, LOOKAHEAD = 12 };

static sn_pair_test *watched_test(const sn_step_data *step, uint32_t i) {
    return &step->tests.data[step->watched.data[i]];
}

bool sn_reserve_events(sn_world *world) {
    sn_model *model = &world->model;
    sn_step_data *step = world->step;
    uint32_t sensors = step->watched_sensors;
    /* Room for every contact to end, so that the first to do so does not have to allocate. */
    uint32_t touches = step->watched.count - sensors;
    if (touches < step->contacts.count) touches = step->contacts.count;
    return SN_RESERVE(&model->memory, step->touches, touches) &&
           SN_RESERVE(&model->memory, step->bodies_moved, step->awake.count) &&
           SN_RESERVE(&model->memory, step->bodies_slept, step->awake.count) &&
           SN_RESERVE(&model->memory, step->overlaps, sensors) &&
           SN_RESERVE(&model->memory, step->joints_broken,
                      sn_solver_breakable_joints(world->solver)->count) &&
           SN_RESERVE(&model->memory, step->gears_broken, model->gears.slots.live);
}

static bool sensor_overlaps(const sn_world *world, const sn_pair_data *pair) {
    const sn_model *model = &world->model;
    const sn_shape_data *a = &model->shapes.data[pair->shapes[0]];
    const sn_shape_data *b = &model->shapes.data[pair->shapes[1]];
    sn_point origin = model->bodies.data[pair->bodies[sn_near_side(world->step, pair)]].center;
    sn_form form_a = sn_shape_form(model, a), form_b = sn_shape_form(model, b);
    return sn_forms_overlap(&form_a, sn_shape_place(model, a, origin), &form_b,
                            sn_shape_place(model, b, origin));
}

static bool touches(const sn_world *world, const sn_pair_data *pair) {
    if (pair->flags & SN_PAIR_GONE) return false;
    if (pair->flags & SN_PAIR_SENSOR) return sensor_overlaps(world, pair);
    if (!sn_pair_is_link(pair)) return false;
    SN_EACH_CONTACT (slot, &world->model, pair) {
        if (world->model.contacts.data[slot].impulse > 0) return true;
    }
    return sn_pair_separation(&world->model, pair) <= sn_touching_distance(world->step, pair);
}

static void judge_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_world *world = context;
    const sn_contact_data *contacts = world->model.contacts.data;
    for (uint32_t i = begin; i < end; i++) {
        sn_pair_test *test = watched_test(world->step, i);
        const sn_pair_test *coming =
            i + LOOKAHEAD < end ? watched_test(world->step, i + LOOKAHEAD) : test;
        if (coming->verdict <= SN_WAVERING) SN_PREFETCH(&contacts[coming->detail].impulse);
        if (test->verdict == SN_HOVERING) {
            test->change = contacts[test->detail].impulse > 0 ? BEGUN : UNCHANGED;
            continue;
        }
        const sn_pair_data *pair = &world->model.pairs.data[test->pair];
        bool now = touches(world, pair), before = pair->flags & SN_PAIR_TOUCHING;
        test->change = now == before ? UNCHANGED : now ? BEGUN : ENDED;
    }
}

/* The handles of its shapes, then of its bodies. */
static uint64_t handle_of(const sn_model *model, const sn_pair_data *pair, int which) {
    uint32_t slot = which < 2 ? pair->shapes[which] : pair->bodies[which - 2];
    if (pair->flags & SN_PAIR_GONE) return (uint64_t)pair->cache.words[which] << 32 | slot;
    return sn_slot_handle(which < 2 ? &model->shapes.slots : &model->bodies.slots, slot);
}

/* The contact that pushed hardest, or else the first. */
static const sn_contact_data *main_contact(const sn_model *model, const sn_pair_data *pair) {
    const sn_contact_data *best = &model->contacts.data[pair->first_contact];
    SN_EACH_CONTACT (slot, model, pair) {
        if (model->contacts.data[slot].impulse > best->impulse) best = &model->contacts.data[slot];
    }
    return best;
}

/* The middle of the load, or without a load that of the points that are closest. */
static void center_of_pressure(const sn_contact_data *contact, float tolerance, sn_vec3 levers[2]) {
    const sn_manifold_point *points = contact->manifold.points;
    float load = 0, least = INFINITY, total = 0;
    for (uint32_t i = 0; i < contact->manifold.count; i++) {
        load += contact->loads[i];
        least = sn_min(least, points[i].separation);
    }
    levers[0] = levers[1] = v3_zero();
    for (uint32_t i = 0; i < contact->manifold.count; i++) {
        float weight = load > 1e-30f ? sn_max(contact->loads[i], 0) / load
                                     : (float)(points[i].separation <= least + tolerance);
        levers[0] = v3_add_scaled(levers[0], points[i].lever_a, weight);
        levers[1] = v3_add_scaled(levers[1], points[i].lever_b, weight);
        total += weight;
    }
    for (int side = 0; side < 2; side++) levers[side] = v3_scale(levers[side], 1 / total);
}

static sn_contact describe(const sn_model *model, const sn_pair_data *pair) {
    sn_contact out;
    memset(&out, 0, sizeof out);
    out.shape_a.id = handle_of(model, pair, 0);
    out.shape_b.id = handle_of(model, pair, 1);
    out.body_a.id = handle_of(model, pair, 2);
    out.body_b.id = handle_of(model, pair, 3);
    if (pair->first_contact == SN_NONE) return out;

    const sn_body_data *a = &model->bodies.data[pair->bodies[0]];
    const sn_body_data *b = &model->bodies.data[pair->bodies[1]];
    const sn_contact_data *contact = main_contact(model, pair);
    sn_vec3 levers[2];
    center_of_pressure(contact, SN_TOUCH_BEGINS * sn_margin_for(sn_min(a->reach, b->reach)),
                       levers);
    /* The point is taken on the larger body, which the smaller may have left again by now, unless
     * that one's centre is too far away for a float. */
    int side = b->reach > a->reach;
    if (v3_length(levers[side]) > 1000) side = 1 - side;
    out.point = point_add(side ? b->center : a->center, levers[side]);
    out.normal = contact->manifold.normal;
    sn_vec3 slip = v3_sub(v3_add(b->velocity, v3_cross(b->spin, levers[1])),
                          v3_add(a->velocity, v3_cross(a->spin, levers[0])));
    out.slip_speed = v3_length(v3_add_scaled(slip, out.normal, -v3_dot(slip, out.normal)));
    if (pair->flags & SN_PAIR_VOID) return out;
    out.approach_speed = contact->approach_speed;
    SN_EACH_CONTACT (slot, model, pair) {
        const sn_contact_data *each = &model->contacts.data[slot];
        out.impulse += each->impulse * sn_max(v3_dot(each->manifold.normal, out.normal), 0);
    }
    return out;
}

static void report(sn_world *world, uint32_t change) {
    sn_step_data *step = world->step;
    const sn_model *model = &world->model;
    for (uint32_t i = 0; i < step->watched.count; i++) {
        if (watched_test(step, i)->change != change) continue;
        sn_pair_data *pair = &model->pairs.data[watched_test(step, i)->pair];
        pair->flags ^= SN_PAIR_TOUCHING;
        if (pair->flags & SN_PAIR_SENSOR) {
            step->overlaps.data[step->overlaps.count++] =
                (sn_overlap){.sensor.id = handle_of(model, pair, 0),
                             .visitor.id = handle_of(model, pair, 1),
                             .sensor_body.id = handle_of(model, pair, 2),
                             .visitor_body.id = handle_of(model, pair, 3)};
        } else {
            step->touches.data[step->touches.count++] = describe(model, pair);
        }
    }
}

void sn_report_pairs(sn_world *world) {
    sn_step_data *step = world->step;
    sn_events *events = &world->events;
    sn_team_for(world->team, step->watched.count, PAIRS_PER_CHUNK, judge_pairs, world);
    step->touches.count = step->overlaps.count = 0;
    report(world, BEGUN);
    events->contacts_begun = step->touches.data;
    events->overlaps_begun = step->overlaps.data;
    events->contacts_begun_count = step->touches.count;
    events->overlaps_begun_count = step->overlaps.count;
    report(world, ENDED);
    events->contacts_ended_count = step->touches.count - events->contacts_begun_count;
    events->overlaps_ended_count = step->overlaps.count - events->overlaps_begun_count;
    if (step->touches.data)
        events->contacts_ended = step->touches.data + events->contacts_begun_count;
    if (step->overlaps.data)
        events->overlaps_ended = step->overlaps.data + events->overlaps_begun_count;

    for (uint32_t i = 0; i < step->watched.count; i++) {
        const sn_pair_test *test = watched_test(step, i);
        sn_pair_data *pair = &world->model.pairs.data[test->pair];
        if (test->verdict <= SN_WAVERING) continue;
        if (pair->flags & SN_PAIR_GONE) {
            sn_remove_pair(world, test->pair);
        } else if (pair->flags & SN_PAIR_VOID) {
            sn_release_contacts(&world->model, pair);
        }
    }
}

size_t sn_world_list_contacts(const sn_world *world, uint32_t body, sn_contact *out,
                              size_t capacity) {
    const sn_model *model = &world->model;
    size_t count = 0;
    SN_EACH_PAIR_END (end, model, body) {
        const sn_pair_data *pair = &model->pairs.data[end / 2];
        if (!(pair->flags & SN_PAIR_TOUCHING) || pair->flags & SN_PAIR_SENSOR) continue;
        if (count < capacity) out[count] = describe(model, pair);
        count++;
    }
    return count;
}
