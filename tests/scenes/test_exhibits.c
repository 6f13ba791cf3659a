/* The playground's exhibits run on any setting, and do what their captions say. */
#include "support/scenes.h"

#include "catalog.h"
#include "show/exhibit.h"

static void open_exhibit(scene *s, const exhibit *e, uint32_t solver) {
    if (!exhibit_open(s, e, &(scene_variant){.solver = solver, .sleep = true}))
        fail_msg("%s: %s", e->title, s->error);
}

/* A save and the page's address find their scene by name. */
static void no_exhibit_has_the_name_of_a_scene(void **state) {
    (void)state;
    const exhibit *e;
    for (size_t i = 0; (e = exhibit_by_index(i)); i++) assert_null(scene_by_name(e->def.name));
}

static void every_knob_can_go_to_both_ends(void **state) {
    const exhibit *e;
    for (size_t i = 0; (e = exhibit_by_index(i)); i++) {
        scene s;
        open_exhibit(&s, e, VARIANT(state).solver);
        for (int corner = 0; corner < 1 << EXHIBIT_KNOBS; corner++) {
            for (int knob = 0; knob < EXHIBIT_KNOBS; knob++)
                exhibit_turn(&s, e, knob, corner >> knob & 1 ? -INFINITY : INFINITY);
            run_for(&s, 0.1);
        }
        assert_true(isfinite(scene_energy(&s)));
        close_world(&s);
    }
}

/* Through impacts too, and with the car at full throttle over its ramp. */
static void joints_hold(void **state) {
    scene s;
    open_exhibit(&s, *state, SN_SOLVER_AUTO);
    ((exhibit_controls *)s.state)->throttle = 1;
    sn_stats stats;
    do {
        run_step(&s);
        assert_ok(sn_world_stats(s.world, &stats, sizeof stats));
        if (!(stats.linear_error < 10 * MM))
            fail_msg("a gap of %g m at step %d", stats.linear_error, s.steps);
        sn_events events;
        assert_ok(sn_world_events(s.world, &events, sizeof events));
        if (events.joints_broken_count) fail_msg("a joint broke at step %d", s.steps);
    } while (!scene_after(&s, 4));
    assert_at_most(stats.linear_error, MM);
    close_world(&s);
}

#define JOINTS_HOLD(name)                                                                          \
    { "joints_hold (" #name ")", joints_hold, NULL, NULL, (void *)&name##_exhibit }

/* A 9:1 reduction and a 0.15 m pinion: 40 N m holds 244.6 kg, of which the rack is 4. */
static void the_gearbox_stalls_at_its_stated_load(void **state) {
    (void)state;
    for (int too_heavy = 0; too_heavy < 2; too_heavy++) {
        scene s;
        open_exhibit(&s, &gearbox_exhibit, SN_SOLVER_AUTO);
        exhibit_turn(&s, &gearbox_exhibit, 2, too_heavy ? 246 : 235);
        run_for(&s, 1);
        double rise = scene_velocity(&s, s.bodies[s.body_count - 1]).y;
        assert_at_least(too_heavy ? -rise : rise, 0.01);
        close_world(&s);
    }
}

static void the_car_drives_turns_left_and_brakes(void **state) {
    (void)state;
    scene s;
    open_exhibit(&s, &car_exhibit, SN_SOLVER_AUTO);
    exhibit_controls *controls = s.state;
    run_for(&s, 2);
    controls->throttle = 1;
    controls->steering = 0.3;
    run_for(&s, 1.5);
    assert_at_least(scene_velocity(&s, controls->followed).z, 4);
    assert_at_least(scene_velocity(&s, controls->followed).x, 0.5);
    controls->action = true;
    run_for(&s, 2.5);
    assert_at_most(dv_length(scene_velocity(&s, controls->followed)), 0.05);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_exhibit_has_the_name_of_a_scene),
        TEST_ON(every_knob_can_go_to_both_ends, auto),
        TEST_ON(every_knob_can_go_to_both_ends, wide),
        JOINTS_HOLD(wrecking_ball),
        JOINTS_HOLD(chain),
        JOINTS_HOLD(beam),
        JOINTS_HOLD(hammer),
        JOINTS_HOLD(shoulder),
        JOINTS_HOLD(ragdolls),
        JOINTS_HOLD(bridge),
        JOINTS_HOLD(gearbox),
        JOINTS_HOLD(car),
        JOINTS_HOLD(character),
        cmocka_unit_test(the_gearbox_stalls_at_its_stated_load),
        cmocka_unit_test(the_car_drives_turns_left_and_brakes),
    };
    return RUN_TESTS(tests, argc, argv);
}
