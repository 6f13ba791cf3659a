/* Contacts and overlaps that begin and end, in the order of their pairs' slots. */
#include "world/pair_tests.h"
#include "world/reports.h"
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

static void report(sn_world *world, uint32_t change) {
    sn_step_data *step = world->step;
    const sn_model *model = &world->model;
    for (uint32_t i = 0; i < step->watched.count; i++) {
        if (watched_test(step, i)->change != change) continue;
        sn_pair_data *pair = &model->pairs.data[watched_test(step, i)->pair];
        pair->flags ^= SN_PAIR_TOUCHING;
        if (pair->flags & SN_PAIR_SENSOR) {
            step->overlaps.data[step->overlaps.count++] =
                (sn_overlap){.sensor.id = sn_pair_handle(model, pair, 0),
                             .visitor.id = sn_pair_handle(model, pair, 1),
                             .sensor_body.id = sn_pair_handle(model, pair, 2),
                             .visitor_body.id = sn_pair_handle(model, pair, 3)};
        } else {
            step->touches.data[step->touches.count++] = sn_describe_pair(model, pair);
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
