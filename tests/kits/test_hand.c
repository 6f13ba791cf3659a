/* Every test that steps runs at each of a headset's usual rates. */
#include "catalog.h"
#include "kits/kits.h"
#include "support/scenes.h"

static void carries_a_ball_and_an_anvil(void **state) {
    assert_scene_meets_bounds(&grab_carry_scene, VARIANT(state));
}

static void throws_them(void **state) {
    assert_scene_meets_bounds(&grab_throw_scene, VARIANT(state));
}

static void two_hands_share_a_load(void **state) {
    assert_scene_meets_bounds(&grab_two_hands_scene, VARIANT(state));
}

static void climbs(void **state) { assert_scene_meets_bounds(&grab_climb_scene, VARIANT(state)); }

static sn_hand add_hand(scene *s, sn_body owner, dpose pose) {
    sn_hand_def def = scene_hand_def(s, owner, pose);
    return sn_hand_create(s->world, &def);
}

static void hold_for(scene *s, sn_hand hand, dpose target, double seconds) {
    for (double end = s->time + seconds; !scene_after(s, end); run_step(s))
        scene_track(s, &hand, &target, 1);
}

static dpose pose_of(const scene *s, sn_hand hand) {
    return scene_pose(s, scene_hand_info(s, hand).body);
}

/* From rest, 400 N moves 40 kg at 10 m/s^2. It must then stop at the target, not swing past it. */
static void spends_no_more_than_its_budget(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0, 0));
    sn_body load = scene_cube(&s, dv(0, 0, 0), 0.3, 39.5);
    sn_grip_def grip;
    sn_grip_def_init(&grip, sizeof grip);
    grip.max_lag = INFINITY;
    sn_hand_grab(s.world, hand, load, &grip);
    dpose target = {dv(1.2, 1.6, 0), dq_about(dv(0, 2, 1))};
    while (!scene_after(&s, 2)) {
        hold_for(&s, hand, target, s.dt);
        sn_hand_info info = scene_hand_info(&s, hand);
        assert_at_most(dv_length(dv_from(info.force)), 400 * 1.005);
        assert_at_most(dv_length(dv_from(info.torque)), 30 * 1.005);
        assert_at_most(dv_length(scene_center(&s, load)), 2.002);
        if (!scene_at(&s, 1.0 / 6)) continue;
        assert_within(dv_length(scene_velocity(&s, load)), 10.0 / 6, 0.01);
        assert_true(info.capped & 1u << SN_LINEAR);
    }
    assert_at_most(scene_hand_info(&s, hand).lag, 1e-4);
    assert_at_most(dq_angle(scene_pose(&s, load).q, target.q), 0.01 * DEGREE);
    close_world(&s);
}

/* The budget needs 0.46 s to move 60 kg 0.35 m and stop it, however light the handle is. */
static void stops_what_is_welded_to_a_light_handle(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0, 0));
    sn_body handle = scene_cube(&s, dv(0, 0, 0), 0.04, 0.3), last = handle;
    for (int i = 1; i <= 2; i++) {
        sn_body part = scene_cube(&s, dv(0, 0, 0.3 * i), 0.2, 30);
        scene_join(&s, SN_WELD, last, part, dp_at(0, 0, 0.3 * i));
        last = part;
    }
    sn_hand_grab(s.world, hand, handle, NULL);
    while (!scene_after(&s, 2.5)) {
        hold_for(&s, hand, dp_at(0, 0, -0.35 * fmin(1, 10 * s.time)), s.dt);
        assert_at_least(pose_of(&s, hand).p.z, -0.352);
    }
    assert_at_most(scene_hand_info(&s, hand).lag, 1e-3);
    close_world(&s);
}

/* The pull is faster than the budget can lift the player, who must still stop at its end. */
static void climbs_a_rope_without_bouncing(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_rope_def rope = scene_rope_def(&s, SN_WORLD, dv(0, 3, 0), (sn_body){0}, dv(0, 0, 0));
    rope.mask = 0;
    sn_body links[30];
    sn_rope_links(s.world, sn_rope_create(s.world, &rope), links, 30);
    sn_body player = scene_player(&s, dv(0, 0, 0), 70);
    sn_hand hand = add_hand(&s, player, dp_at(0, 0.65, 0));
    sn_hand_set_budget(s.world, hand, 1000, 30);
    sn_hand_grab(s.world, hand, links[23], NULL);
    while (!scene_after(&s, 2)) {
        double pulled = 0.35 * eased(s.time, 0.2, 0.35);
        dvec at = scene_center(&s, player);
        hold_for(&s, hand, dp_at(at.x, at.y + 0.65 - pulled, at.z), s.dt);
        assert_at_most(scene_center(&s, player).y, 0.355);
    }
    assert_near(scene_center(&s, player).y, 0.35, 0.005);
    close_world(&s);
}

static void grabs_without_a_jump(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    dpose at = {dv(1, 2, 3), dq_about(dv(2, -1, 0.5))};
    dpose lying = {dv(1.05, 2.1, 3), dq_about(dv(-1, 0.3, 2))};
    sn_hand hand = add_hand(&s, SN_WORLD, at);
    sn_body box = scene_box(&s, lying, dv(0.1, 0.2, 0.3), 3);
    assert_ok(sn_hand_grab(s.world, hand, box, NULL));
    hold_for(&s, hand, at, 0.5);
    assert_at_most(dv_distance(scene_pose(&s, box).p, lying.p), 1e-5);
    assert_at_most(dq_angle(scene_pose(&s, box).q, lying.q), 0.001 * DEGREE);
    assert_within(scene_hand_info(&s, hand).force.y, 3.5 * GRAVITY, 0.005);
    assert_true(scene_hand_info(&s, hand).held.id == box.id);

    assert_ok(sn_body_destroy(s.world, box));
    hold_for(&s, hand, at, 0.1);
    assert_true(!scene_hand_info(&s, hand).held.id);
    close_world(&s);
}

/* The spring's stiffness is w^2 times the reduced mass of the hand and its load. */
static void a_soft_grip_sags_as_its_spring_says(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0, 0));
    sn_body ball = scene_sphere(&s, dv(0, 0, 0), 0.1, 2);
    sn_grip_def grip;
    sn_grip_def_init(&grip, sizeof grip);
    grip.linear_softness.hertz = 10;
    sn_hand_grab(s.world, hand, ball, &grip);
    hold_for(&s, hand, dp_at(0, 0, 0), 1);
    assert_within(scene_center(&s, ball).y, -2 * GRAVITY / (0.4 * pow(20 * PI, 2)), 0.02);
    close_world(&s);
}

static double time_of_drop(scene *s, sn_hand hand, sn_body body) {
    while (!scene_hand_info(s, hand).dropped.id && s->time < 1.5)
        hold_for(s, hand, dp_at(0, 0, 0), s->dt);
    assert_true(scene_hand_info(s, hand).dropped.id == body.id &&
                !scene_hand_info(s, hand).held.id);
    return s->time;
}

/* 80 kg drags the hand down at g - 400 / 80.5, past 0.4 m; a quarter of a second later it lets go.
 */
static void lets_go_of_what_is_too_heavy(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0, 0));
    sn_body anvil = scene_cube(&s, dv(0, -0.15, 0), 0.2, 80);
    sn_hand_grab(s.world, hand, anvil, NULL);
    double expected = sqrt(0.8 / (GRAVITY - 400 / 80.5)) + 0.25;
    assert_near(time_of_drop(&s, hand, anvil), expected, 2.5 * s.dt);
    hold_for(&s, hand, dp_at(0, 0, 0), 0.5);
    assert_at_most(scene_hand_info(&s, hand).lag, 1e-4);
    assert_int_equal(sn_world_joints(s.world, NULL, 0), 1);
    close_world(&s);
}

static void a_grip_breaks_at_its_force(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0, 0));
    sn_body load = scene_cube(&s, dv(0, -0.1, 0), 0.15, 10);
    sn_grip_def grip;
    sn_grip_def_init(&grip, sizeof grip);
    grip.break_force = 105;
    sn_hand_grab(s.world, hand, load, &grip);
    hold_for(&s, hand, dp_at(0, 0, 0), 0.5);
    assert_true(scene_hand_info(&s, hand).held.id == load.id);
    scene_push(&s, load, dv(0, -20, 0), dv(0, 0, 0));
    assert_near(time_of_drop(&s, hand, load), 0.5 + 2 * s.dt, 1e-6);
    close_world(&s);
}

/* The hand is sent 0.5 m into a wall at 1 m/s. Fixed, it presses with its budget. On a free player,
 * it sends the player off at its own speed. */
static void stops_at_a_wall_and_pushes_off_it(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    scene_box(&s, dp_at(0, 0, -1), dv(9, 9, 1), 0);
    sn_body player = scene_player(&s, dv(0, 0, 0), 70);
    sn_hand hands[] = {add_hand(&s, SN_WORLD, dp_at(2, 0, -0.4)),
                       add_hand(&s, player, dp_at(0, 0.4, -0.4))};
    while (!scene_after(&s, 0.5)) {
        double z = -0.4 - s.time - s.dt;
        dpose targets[] = {dp_at(2, 0, z), dp_at(0, 0.4, z + scene_center(&s, player).z)};
        scene_track(&s, hands, targets, 2);
        run_step(&s);
        for (int i = 0; i < 2; i++) assert_at_least(pose_of(&s, hands[i]).p.z, -0.451);
    }
    assert_within(scene_hand_info(&s, hands[0]).force.z, -400, 0.01);
    assert_between(scene_velocity(&s, player).z, 1, 400 / 70.0 * 0.45);
    assert_at_most(scene_hand_info(&s, hands[1]).lag, 0.01);
    close_world(&s);
}

/* A hand stays where it is on an owner that flies and turns. */
static void moves_with_its_owner(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    s.body.type = SN_KINEMATIC;
    sn_body ship = scene_cube(&s, dv(0, 0, 0), 0.2, 1);
    scene_set_motion(&s, ship, dv(50, 0, 10), dv(0.3, 1, 0));
    dpose seat = {dv(0.3, 0.2, -0.4), dq_about(dv(1, 0, 0))};
    sn_hand hand = add_hand(&s, ship, seat);
    while (!scene_after(&s, 1)) {
        hold_for(&s, hand, dp_mul(scene_pose(&s, ship), seat), s.dt);
        assert_at_most(dv_distance(pose_of(&s, hand).p, dp_point(scene_pose(&s, ship), seat.p)),
                       5e-4);
    }
    close_world(&s);
}

/* The hand is on the handle of a 30 kg door, 0.8 m from its hinge. Its target goes in a straight
 * line and does not turn, as real hands do, so the budget is spent against the hinge. */
static void opens_a_door_and_keeps_it_still(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body door = scene_box(&s, dp_at(0.45, 0, 0), dv(0.9, 2, 0.04), 30);
    scene_join(&s, SN_HINGE, SN_WORLD, door, dp_along(dv(0, 0, 0), dv(0, 1, 0)));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0.8, 0, 0.07));
    sn_hand_grab(s.world, hand, door, NULL);
    while (!scene_after(&s, 3)) {
        hold_for(&s, hand, dp_at(0.8, 0, 0.07 + 0.5 * eased(s.time, 0, 1)), s.dt);
        if (scene_after(&s, 2.5)) assert_at_most(dv_length(scene_spin(&s, door)), 0.01);
    }
    /* It turns until the pull, 400 N on a line 0.075 m from the hinge, balances the wrist's 30 N m.
     */
    dvec at = pose_of(&s, hand).p, pull = dv_unit(dv_sub(dv(0.8, 0, 0.57), at));
    assert_within(fabs(dv_cross(at, pull).y), 30.0 / 400, 0.1);
    assert_true(scene_hand_info(&s, hand).held.id == door.id);
    close_world(&s);
}

/* Held 0.6 m from its centre, 10 kg needs 59 N m. The wrist gives until 30 N m holds it. */
static void a_long_load_droops_and_comes_back(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0, 0));
    sn_body pole = scene_box(&s, dp_at(0.6, 0, 0), dv(1.3, 0.05, 0.05), 10);
    sn_hand_grab(s.world, hand, pole, NULL);
    hold_for(&s, hand, dp_at(0, 0, 0), 0.6);
    assert_at_least(scene_hand_info(&s, hand).angular_lag, 30 * DEGREE);
    assert_at_most(scene_hand_info(&s, hand).lag, 1e-3);
    assert_int_equal(scene_hand_info(&s, hand).capped, 1u << SN_ANGULAR);
    assert_ok(sn_hand_set_budget(s.world, hand, 400, 100));
    assert_true(scene_hand_info(&s, hand).max_force == 400 &&
                scene_hand_info(&s, hand).max_torque == 100);
    hold_for(&s, hand, dp_at(0, 0, 0), 1.6);
    assert_at_most(scene_hand_info(&s, hand).angular_lag, 0.1 * DEGREE);
    close_world(&s);
}

static void a_teleport_gives_no_kick(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0, 0));
    hold_for(&s, hand, dp_at(0, 0, 0), 0.1);
    scene_teleport(&s, scene_hand_info(&s, hand).body, dp_at(2000, 0, 30));
    hold_for(&s, hand, dp_at(2000, 0, 30), s.dt);
    assert_at_most(scene_hand_info(&s, hand).lag, 1e-5);
    close_world(&s);
}

static void finds_the_nearest_body(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body player = scene_player(&s, dv(0, 0, 0.1), 70);
    sn_hand hand = add_hand(&s, player, dp_at(0, 0, 0));
    add_hand(&s, player, dp_at(0.02, 0, 0));
    scene_sphere(&s, dv(0.13, 0, 0), 0.01, 1);
    sn_body nearest = scene_cube(&s, dv(0, 0.6, 0), 1, 1);
    scene_sphere(&s, dv(0, 0, -0.15), 0.04, 1);
    assert_true(sn_hand_nearest(s.world, hand, 1).id == nearest.id);
    assert_true(sn_hand_nearest(s.world, hand, 0.09f).id == 0);
    close_world(&s);
}

static void finds_the_mug_before_the_table(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body table = scene_cube(&s, dv(0, -0.5, 0), 1, 0);
    sn_body mug = scene_cube(&s, dv(0.13, 0.04, 0), 0.08, 0.3);
    sn_hand hand = add_hand(&s, SN_WORLD, dp_at(0, 0.05, 0));
    assert_true(sn_hand_nearest(s.world, hand, 0.1f).id == mug.id);
    assert_true(sn_hand_nearest(s.world, hand, 0.07f).id == table.id);
    close_world(&s);
}

static scene_variant on_72 = {.name = "72", .rate = 72}, on_90 = {.name = "90", .rate = 90},
                     on_120 = {.name = "120", .rate = 120};
#define AT_EACH_RATE(test) TEST_ON(test, 72), TEST_ON(test, 90), TEST_ON(test, 120)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        AT_EACH_RATE(carries_a_ball_and_an_anvil),
        AT_EACH_RATE(throws_them),
        AT_EACH_RATE(two_hands_share_a_load),
        AT_EACH_RATE(climbs),
        AT_EACH_RATE(spends_no_more_than_its_budget),
        AT_EACH_RATE(stops_what_is_welded_to_a_light_handle),
        AT_EACH_RATE(climbs_a_rope_without_bouncing),
        AT_EACH_RATE(grabs_without_a_jump),
        AT_EACH_RATE(a_soft_grip_sags_as_its_spring_says),
        AT_EACH_RATE(lets_go_of_what_is_too_heavy),
        AT_EACH_RATE(a_grip_breaks_at_its_force),
        AT_EACH_RATE(stops_at_a_wall_and_pushes_off_it),
        AT_EACH_RATE(moves_with_its_owner),
        AT_EACH_RATE(opens_a_door_and_keeps_it_still),
        AT_EACH_RATE(a_long_load_droops_and_comes_back),
        AT_EACH_RATE(a_teleport_gives_no_kick),
        TEST_ON(finds_the_nearest_body, 90),
        TEST_ON(finds_the_mug_before_the_table, 90),
    };
    return RUN_TESTS(tests, argc, argv);
}
