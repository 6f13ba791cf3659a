/* Which treatment an island gets: its substeps and its path, within the tolerance and the budget.
 */
#include "support/rigs.h"

#include "catalog.h"
#include "games/games.h"
#include "kits/kits.h"
#include "speed/speed.h"
#include "trial.h"

/* Of a rigid row on the wide path, at the default substeps. */
#define OMEGA (2 * PI * 60)

static sn_stats stats_of(const scene *s) {
    sn_stats stats;
    assert_ok(sn_world_stats(s->world, &stats, sizeof stats));
    return stats;
}

static sn_status set_limits(scene *s, float tolerance, float budget) {
    sn_world_def def;
    assert_ok(sn_world_get(s->world, &def, sizeof def));
    def.tolerance = tolerance;
    def.budget = budget;
    return sn_world_set(s->world, &def);
}

static void open_on_ground(scene *s) {
    open_world(s, on_auto);
    s->shape.group = 0;
    scene_ground(s, ORIGIN);
}

static void a_tonne_stops_on_a_kilogram(void **state) {
    (void)state;
    scene s;
    open_on_ground(&s);
    scene_cube(&s, dv(0, 0.1, 0), 0.2, 1);
    sn_body heavy = scene_cube(&s, dv(0, 2.5, 0), 0.6, 1000);
    while (!scene_after(&s, 3)) {
        run_step(&s);
        assert_at_most(0.5 - scene_center(&s, heavy).y, 2 * MM);
        assert_at_most(scene_velocity(&s, heavy).y, 0.05);
    }
    assert_near(scene_center(&s, heavy).y, 0.5, 2 * MM);
    close_world(&s);
}

/* From just over like masses, through those that the wide path can hold at rest, to a tonne. */
static void a_heavy_body_does_not_rebound_from_a_light_one(void **state) {
    (void)state;
    const double ratios[] = {2, 3, 4, 5, 7, 10, 13, 15, 20, 30, 100, 300, 1000};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        scene_variant drums = {.load = ratios[i] / 1000};
        assert_true(scene_try(&heavy_on_light_scene, drums, NULL).passed);
    }
}

static void only_the_overloaded_part_of_a_pile_is_direct(void **state) {
    (void)state;
    scene s;
    open_on_ground(&s);
    for (int i = 0; i < 900; i++) {
        int row = i / 30;
        scene_cube(&s, dv(0.501 * (i % 30), 0.25, 0.501 * row), 0.5, 1);
    }
    run_for(&s, 0.2);
    sn_stats calm = stats_of(&s);
    assert_true(calm.wide_islands == 1 && calm.direct_blocks == 0 && calm.finest_substeps == 4);
    sn_body heavy = scene_cube(&s, dv(5.01, 0.7, 5.01), 0.4, 1000);
    run_for(&s, 1);
    assert_near(scene_center(&s, heavy).y, 0.7, 2 * MM);
    assert_int_equal(stats_of(&s).direct_islands, 1);
    assert_at_most((double)stats_of(&s).work, 1.5 * (double)calm.work);
    close_world(&s);
}

/* The pile has too many contacts for one block. Its five layers may each give as a blow allows. */
static void a_blow_does_not_crush_the_layers_under_the_one_that_it_meets(void **state) {
    (void)state;
    enum { SIDE = 6, LAYERS = 5 };
    scene s;
    open_on_ground(&s);
    for (int i = 0; i < SIDE * SIDE * LAYERS; i++) {
        int row = i / SIDE % SIDE, layer = i / (SIDE * SIDE);
        scene_cube(&s, dv(0.26 * (i % SIDE), 0.125 + 0.25 * layer, 0.26 * row), 0.25, 10);
    }
    double resting = 0.25 * LAYERS + 0.7;
    sn_body heavy = scene_cube(&s, dv(0.65, resting + 0.3, 0.65), 1.4, 6400);
    scene_set_motion(&s, heavy, dv(0, -10, 0), dv(0, 0, 0));
    while (!scene_after(&s, 0.2)) {
        run_step(&s);
        assert_at_most(resting - scene_center(&s, heavy).y, LAYERS * 10 * MM);
    }
    close_world(&s);
}

/* Forty 1 kg beads on limited joints, which are dear to solve directly, float in a line. */
static void add_beads(scene *s, double z, float tolerance) {
    for (int i = 0; i < 40; i++) {
        sn_body bead = scene_sphere(s, dv(0.2 * i, 0, z), 0.1, 1);
        if (i == 0) continue;
        sn_joint_def def = scene_joint_def(s, SN_BALL, s->bodies[s->body_count - 2], bead,
                                           dp_at(0.2 * i - 0.1, 0, z));
        def.twist = def.swing_y = def.swing_z = degrees(-30, 30);
        def.tolerance = tolerance;
        scene_add_joint(s, def);
    }
}

static void stretch(scene *s, int line, double force) {
    int first = 40 * line;
    scene_push(s, s->bodies[first], dv(-force, 0, 0), ZERO);
    scene_push(s, s->bodies[first + 39], dv(force, 0, 0), ZERO);
}

/* A joint between two beads gives by 2 F / (m n^2 omega^2) at n times the substeps. So 1 mm lasts
 * to 71 N at first, and to 4.5 kN at 8 times. The pull grows from 10 N to 10 kN and dies away
 * again. */
static void a_growing_load_takes_an_island_through_every_treatment_quietly(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    add_beads(&s, 0, 0);
    int changes = 0;
    for (uint32_t last = 4; !scene_after(&s, 30);) {
        double force = 10 * pow(1000, 1 - fabs(s.time / 15 - 1));
        stretch(&s, 0, force);
        run_step(&s);
        sn_stats stats = stats_of(&s);
        double need = sqrt(2 * force / (OMEGA * OMEGA * MM));
        if (need < 0.7) assert_int_equal(stats.wide_islands, 1);
        if (need > 1.2 && need < 4) assert_int_equal(stats.refined_islands, 1);
        if (need > 9) assert_int_equal(stats.direct_islands, 1);
        assert_at_most(scene_worst_strain(&s).gap, 1.5 * MM);
        /* Each end has up to 20 mm of sag to take up or give back, and takes three steps or more. A
         * jerk would show in the middle joint. */
        assert_at_most(top_speed(&s), 20 * MM / (3 * s.dt));
        if (s.time > 0.5)
            assert_at_most(dv_length(dv_from(scene_joint_state(&s, s.joints[19]).force)),
                           1.3 * force);
        changes += stats.finest_substeps != last;
        last = stats.finest_substeps;
    }
    /* It passes each level at most once on the way up, and once on the way down. */
    assert_in_range(changes, 6, 16);
    close_world(&s);
}

static void pull_for_a_while(scene *s, const double *forces, int lines) {
    for (int i = 0; i < 240; i++) {
        for (int line = 0; line < lines; line++)
            stretch(s, line, forces[line] * fmin(i / 120.0, 1));
        run_step(s);
    }
}

static void a_joint_can_have_its_own_tolerance(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    add_beads(&s, 0, 0.01f);
    add_beads(&s, 1, 0);
    pull_for_a_while(&s, (const double[]){400, 400}, 2);
    double sag = 2 * 400 / (OMEGA * OMEGA);
    assert_within(scene_joint_strain(&s, s.joints[20]).gap, sag, 0.15);
    assert_at_most(scene_joint_strain(&s, s.joints[60]).gap, 1 * MM);
    sn_stats stats = stats_of(&s);
    assert_true(stats.wide_islands == 1 && stats.refined_islands == 1);
    assert_within(stats.worst_error, sag, 0.15);
    assert_true(scene_get_joint(&s, stats.worst_joint).tolerance == 0.01f);
    close_world(&s);
}

static void a_short_budget_goes_to_the_worst_error(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    for (int i = 0; i < 2; i++) add_beads(&s, i, 0);
    const double forces[] = {100, 250};
    assert_ok(set_limits(&s, 0.001f, 0));
    pull_for_a_while(&s, forces, 2);
    sn_stats none = stats_of(&s);
    assert_true(none.wide_islands == 2 && none.islands_over_budget == 2);
    /* Enough, in its routine quarter, to double the substeps of one line. */
    assert_ok(set_limits(&s, 0.001f, 3 * (float)none.work));
    pull_for_a_while(&s, forces, 2);
    assert_int_equal(stats_of(&s).islands_over_budget, 1);
    assert_int_equal(2 * stats_of(&s).work, 3 * none.work);
    assert_at_most(scene_joint_strain(&s, s.joints[60]).gap, 1 * MM);
    close_world(&s);
}

static void a_spring_or_a_break_threshold_does_not_change_a_ragdolls_work(void **state) {
    (void)state;
    double work[2] = {0, 0};
    for (int changed = 0; changed < 2; changed++) {
        scene s;
        open_on_ground(&s);
        s.shape.group = 1;
        add_limp_ragdoll(&s, 1);
        for (int i = 0; changed && i < s.joint_count; i++) {
            sn_joint_def def = scene_get_joint(&s, s.joints[i]);
            def.angular.spring_cap = 1;
            def.break_force = 1e9f;
            scene_set_joint(&s, s.joints[i], def);
        }
        scene_set_motion(&s, s.bodies[3], dv(0, 0, 3), ZERO);
        while (!scene_after(&s, 3)) {
            run_step(&s);
            work[changed] += (double)stats_of(&s).work;
        }
        close_world(&s);
    }
    assert_between(work[1] / work[0], 0.5, 2);
}

/* Each has the share of the budget that it would have among 400. */
static void a_crowd_of_ragdolls_lands_within_the_peak_tolerance(void **state) {
    (void)state;
    scene s;
    scene_open(&s, &ragdolls_scene, &(scene_variant){.count = 50});
    assert_ok(set_limits(&s, 0.001f, 80000));
    uint32_t starved = 0;
    while (!scene_after(&s, 1.2)) {
        run_step(&s);
        assert_at_most(scene_worst_strain(&s).gap, 10 * MM);
        starved += stats_of(&s).islands_over_budget;
    }
    assert_true(starved > 0);
    close_world(&s);
}

/* Their hands and feet are whipped into the ground, and must not be put back without them. */
static void a_pile_of_humanoids_lands_within_the_peak_tolerance(void **state) {
    (void)state;
    scene s;
    scene_open(&s, &ragdoll_pile_scene, &(scene_variant){.count = 20});
    while (!scene_after(&s, 1.5)) {
        run_step(&s);
        assert_at_most(scene_worst_strain(&s).gap, 10 * MM);
    }
    close_world(&s);
}

/* Humanoids stand apart on their own feet, and the first is pushed in the chest. */
static void add_standing_people(scene *s, scene_person *people, int count, sn_quat *pose) {
    for (int i = 0; i < count; i++) {
        sn_ragdoll_def def = scene_ragdoll_def(s, dp_at(3 * i, 0, 0));
        scene_add_person(s, &def, &people[i]);
        scene_standing_pose(&people[i], pose);
        assert_ok(
            sn_ragdoll_place(s->world, people[i].ragdoll, &def.pose, pose, SN_HUMANOID_BONES));
    }
    scene_set_motion(s, people->bodies[SN_CHEST], dv(0.2, 0, -0.4), ZERO);
}

/* An ankle's servo has thousands of times its own two bodies' inertia to hold. The tolerance, on a
 * limb's radius of gyration of 50 mm or more, is about a degree. */
static void a_crowd_on_muscles_stands_on_the_wide_path(void **state) {
    (void)state;
    scene s;
    scene_person people[6];
    sn_quat pose[SN_HUMANOID_BONES];
    open_on_ground(&s);
    add_standing_people(&s, people, 6, pose);
    dvec head = scene_center(&s, people->bodies[SN_HEAD]);
    while (!scene_after(&s, 2)) {
        run_step(&s);
        assert_int_equal(stats_of(&s).direct_joints, 0);
        for (int i = 1; i < SN_HUMANOID_BONES; i++) {
            assert_at_most(scene_joint_strain(&s, people->joints[i]).gap, 1 * MM);
            assert_at_most(dq_angle(scene_joint_pose(&s, people->joints[i]).q, dq_from(pose[i])),
                           1 * DEGREE);
        }
    }
    assert_at_most(dv_distance(scene_center(&s, people->bodies[SN_HEAD]), head), 20 * MM);
    close_world(&s);
}

static void a_few_on_muscles_are_direct_and_stay_up_when_more_arrive(void **state) {
    (void)state;
    scene s;
    scene_person few[2], more[5];
    sn_quat pose[SN_HUMANOID_BONES];
    open_on_ground(&s);
    add_standing_people(&s, few, 2, pose);
    run_for(&s, 2); /* until the first has stopped rocking, which triples its loads at times */
    assert_int_equal(stats_of(&s).wide_joints, 0);
    dvec head = scene_center(&s, few[1].bodies[SN_HEAD]);
    dpose place = s.place;
    s.place = dp_mul(place, dp_at(0, 0, 3));
    add_standing_people(&s, more, 5, pose);
    s.place = place;
    while (!scene_after(&s, 3)) {
        run_step(&s);
        assert_true(stats_of(&s).direct_joints == 0 && stats_of(&s).finest_substeps <= 32);
        assert_at_most(dv_distance(scene_center(&s, few[1].bodies[SN_HEAD]), head), 10 * MM);
    }
    close_world(&s);
}

static sn_joint join_at(scene *s, uint32_t type, sn_body a, sn_body b, sn_pose at, float gain) {
    sn_joint_def def;
    sn_joint_def_init(&def, sizeof def, s->world, type, a, b, &at, NULL);
    def.angular.servo_gain = gain;
    def.angular.motor_cap = gain > 0 ? 2000 : 0;
    if (type == SN_HINGE) def.twist = (sn_range){-2, 2};
    return sn_joint_create(s->world, &def);
}

static sn_body_state state_of_body(const scene *s, sn_body body) {
    sn_body_state found;
    assert_ok(sn_body_states(s->world, &body, 1, &found));
    return found;
}

/* The wrist bears a 2 kg block and a hand of under 1 kg, on either path. */
static void a_block_held_in_the_forearm_loads_the_wrist_with_its_weight(void **state) {
    (void)state;
    for (int count = 1; count <= 6; count += 5) {
        scene s;
        scene_person people[6];
        open_on_ground(&s);
        for (int i = 0; i < count; i++) {
            sn_ragdoll_def def = scene_ragdoll_def(&s, dp_at(3 * i, 0.2, 0));
            scene_add_person(&s, &def, &people[i]);
            sn_body hand = people[i].bodies[SN_RIGHT_HAND], pelvis = people[i].bodies[0];
            sn_pose wrist = state_of_body(&s, hand).pose;
            sn_body block = scene_cube(&s, ZERO, 0.04, 2);
            sn_body_state held = {.pose = wrist};
            held.pose.p.y -= 0.03;
            assert_ok(sn_body_set_states(s.world, &block, 1, &held));
            join_at(&s, SN_WELD, hand, block, wrist, 0);
            join_at(&s, SN_WELD, SN_WORLD, pelvis, state_of_body(&s, pelvis).pose, 0);
        }
        run_for(&s, 0.5);
        sn_joint_state wrist;
        assert_ok(
            sn_joint_states(s.world, &people->joints[SN_RIGHT_HAND], 1, &wrist, sizeof wrist));
        assert_at_most(2 * 9.8, dv_length(dv_from(wrist.force)));
        assert_at_most(dv_length(dv_from(wrist.force)), 3 * 9.8);
        close_world(&s);
    }
}

static void a_servo_arm_holds_its_tip_beside_a_crowd(void **state) {
    (void)state;
    for (int arms = 1; arms <= 7; arms += 6) {
        scene s;
        scene_person people[6];
        sn_quat pose[SN_HUMANOID_BONES];
        open_on_ground(&s);
        add_standing_people(&s, people, 6, pose);
        sn_body last = SN_WORLD;
        for (int i = 0; i < 12 * arms; i++) {
            int arm = i / 12;
            sn_body link = scene_cube(&s, dv(0.15 * (i % 12), 3, 5 + arm), 0.12, 3);
            last = i % 12 ? last : SN_WORLD;
            sn_pose at = state_of_body(&s, link).pose;
            at.q = sn_quat_mul(at.q, sn_quat_from_axis((sn_vec3){0, 0, 1}));
            join_at(&s, SN_HINGE, last, link, at, 20);
            last = link;
        }
        dvec tip = scene_center(&s, last);
        run_for(&s, 0.5);
        assert_at_most(dv_distance(scene_center(&s, last), tip), 1 * MM);
        close_world(&s);
    }
}

static void those_who_are_left_of_a_crowd_do_not_twitch(void **state) {
    (void)state;
    scene s;
    scene_person people[6];
    sn_quat pose[SN_HUMANOID_BONES];
    open_on_ground(&s);
    add_standing_people(&s, people, 6, pose);
    run_for(&s, 1);
    dvec head = scene_center(&s, people[1].bodies[SN_HEAD]);
    for (int i = 3; i < 6; i++) assert_ok(sn_ragdoll_destroy(s.world, people[i].ragdoll));
    for (int i = 0; i < 6; i++) sn_world_step(s.world, 1.0f / 60);
    assert_at_most(dv_distance(scene_center(&s, people[1].bodies[SN_HEAD]), head), 1 * MM);
    scene_set_motion(&s, people[1].bodies[SN_CHEST], dv(0, 0, -0.4), ZERO);
    sn_world_step(s.world, 1.0f / 60);
    assert_true(stats_of(&s).direct_joints >= SN_HUMANOID_BONES - 1);
    close_world(&s);
}

/* They fall across each other, so that their muscles stay loaded. */
static void a_fallen_crowd_on_muscles_sleeps(void **state) {
    (void)state;
    scene s;
    scene_person people[8];
    open_on_ground(&s);
    sn_world_def world;
    assert_ok(sn_world_get(s.world, &world, sizeof world));
    world.sleep = 1;
    assert_ok(sn_world_set(s.world, &world));
    for (int i = 0; i < 8; i++) {
        sn_ragdoll_def def = scene_ragdoll_def(&s, dp_at(0.1 * i, 0, 0.3 * i));
        scene_add_person(&s, &def, &people[i]);
        scene_set_motion(&s, people[i].bodies[SN_CHEST], dv(0, 0, 3), ZERO);
    }
    do run_step(&s);
    while (stats_of(&s).awake_bodies && !scene_after(&s, 8));
    assert_int_equal(stats_of(&s).awake_bodies, 0);
    close_world(&s);
}

/* Each arm's light finger is told to go 0.4 mm into the ground. Its servo asks for finer substeps,
 * which stiffen it until it is at its cap. Fallen ragdolls have many such muscles, and a level that
 * went up and down with one of them would shake the heap awake. */
static void a_stalled_servo_keeps_its_level(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    s.shape.group = 0;
    scene_ground(&s, ORIGIN);
    for (int arm = 0; arm < 12; arm++) {
        sn_body last = SN_WORLD;
        for (int i = 0; i < 12; i++) {
            bool finger = i == 11;
            dvec at = dv(0.2 * i, 0.04, arm);
            sn_body link = finger ? scene_sphere(&s, at, 0.04, 0.5)
                                  : scene_lump(&s, dp_at(at.x, at.y, at.z), 500, dv(500, 500, 500));
            dpose hinge = dp_along(dv(at.x - 0.1, at.y, at.z), dv(0, 0, 1));
            sn_joint_def def = scene_joint_def(&s, SN_HINGE, last, link, hinge);
            def.twist = (sn_range){-2, 2};
            def.angular.servo_gain = 20;
            def.angular.motor_cap = finger ? 5 : 2000;
            def.angular.target.x = finger ? -0.004f : 0;
            scene_add_joint(&s, def);
            last = link;
        }
    }
    run_for(&s, 1);
    uint32_t substeps = stats_of(&s).finest_substeps;
    assert_true(substeps > 4 && stats_of(&s).direct_joints == 0);
    while (!scene_after(&s, 2)) {
        run_step(&s);
        sn_joint_state finger = scene_joint_state(&s, s.joints[s.joint_count - 1]);
        assert_within(dv_length(dv_from(finger.motor[SN_ANGULAR])), 5, 0.01);
        assert_int_equal(stats_of(&s).finest_substeps, substeps);
    }
    close_world(&s);
}

/* The ball outweighs the beads that follow it down. Whichever substep it lands in, they go on by
 * 17 mm in one of the world's. */
static void a_heavy_body_that_lands_does_not_leave_its_joints_behind(void **state) {
    (void)state;
    for (int phase = 0; phase < 8; phase++) {
        scene s;
        open_weightless(&s, on_auto);
        s.shape.group = 0;
        scene_ground(&s, dp_at(0, -0.35 - 0.008 * phase, 0));
        add_beads(&s, 0, 0);
        sn_body ball = scene_sphere(&s, dv(0, -0.15, 0), 0.1, 200);
        scene_join(&s, SN_WELD, s.bodies[1], ball, dp_at(0, 0, 0));
        for (int i = 1; i < s.body_count; i++)
            scene_set_motion(&s, s.bodies[i], dv(0, -4, 0), ZERO);
        while (scene_velocity(&s, ball).y < -2) run_step(&s);
        assert_at_most(scene_joint_strain(&s, s.joints[s.joint_count - 1]).gap, 10 * MM);
        close_world(&s);
    }
}

/* No motor runs in its first second, so only the weight that it was built with can tell. */
static void a_new_mechanism_is_treated_for_its_weight_at_once(void **state) {
    (void)state;
    scene s;
    scene_open(&s, &tank_scene, NULL);
    while (!scene_after(&s, 0.25)) {
        run_step(&s);
        assert_at_most(scene_worst_strain(&s).gap, 1 * MM);
    }
    close_world(&s);
}

/* Its two ends are direct, and take in most of the rings. Finer substeps for the few that are left
 * would multiply all that work. */
static void an_island_that_is_mostly_direct_is_solved_whole(void **state) {
    (void)state;
    scene s;
    scene_open(&s, &ring_chain_scene, NULL);
    run_for(&s, 0.5);
    assert_true(stats_of(&s).direct_blocks == 1 && stats_of(&s).finest_substeps == 4);
    close_world(&s);
}

/* Doubling its substeps would take half of the budget, which is more than the routine share. */
static void a_heap_at_rest_keeps_the_worlds_substeps(void **state) {
    (void)state;
    scene s;
    scene_open(&s, &heap_scene, &(scene_variant){.count = 96});
    assert_ok(set_limits(&s, 0.001f, 220000));
    while (!scene_after(&s, 2.5)) {
        run_step(&s);
        assert_at_most(scene_worst_strain(&s).gap, 20 * MM);
    }
    assert_int_equal(stats_of(&s).finest_substeps, 4);
    close_world(&s);
}

/* A second body on the wheel's rim makes its lever turn, by 1.25 rad in one of the world's
 * substeps. */
static void a_crank_takes_finer_substeps_but_a_wheel_does_not(void **state) {
    (void)state;
    for (int crank = 0; crank < 2; crank++) {
        scene s;
        open_weightless(&s, on_auto);
        sn_joint hinge = scene_add_joint(&s, rotor_def(&s, SN_HINGE, 0.1));
        scene_set_motion(&s, s.bodies[0], ZERO, dv(300, 0, 0));
        if (crank) {
            sn_body pin = scene_sphere(&s, dv(0, 0.1, 0), 0.02, 0.5);
            scene_join(&s, SN_POINT, s.bodies[0], pin, dp_at(0, 0.1, 0));
            scene_set_motion(&s, pin, dv(0, 0, 30), ZERO);
        }
        run_for(&s, 2);
        assert_int_equal(stats_of(&s).finest_substeps, crank ? 32 : 4);
        assert_within(spin_about_x(&s, hinge), 300, 0.02);
        close_world(&s);
    }
}

/* Let go from x, it passes its rest at x sqrt(k / m). */
static void an_undamped_spring_gives_back_its_energy(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    sn_joint_def def = slider_def(&s, SN_WORLD, ZERO, dv(1, 0, 0), 0.025);
    def.linear.spring_mode = SN_SPRING_STIFFNESS;
    def.linear.stiffness = 222; /* a quarter of a swing takes one step */
    def.linear.spring_cap = INFINITY;
    def.linear.target.x = 0.5f;
    scene_add_joint(&s, def);
    run_step(&s);
    assert_within(top_speed(&s), 0.5 * sqrt(222 / 0.025), 0.07);
    close_world(&s);
}

/* A crossbow's string only pulls, and has done so within a fifth of a step. */
static void a_very_stiff_spring_is_followed_while_it_is_wound(void **state) {
    (void)state;
    const double mass = 0.07, stiffness = 2e4, draw = 0.3, ahead = 50;
    scene s;
    open_weightless(&s, on_auto);
    sn_body bolt = scene_cube(&s, dv(-draw, 0, 0), 0.02, mass);
    sn_joint_def def = scene_distance_def(&s, SN_WORLD, bolt, dv(ahead, 0, 0), dv(-draw, 0, 0));
    def.distance = range_of(0, 2 * ahead);
    def.radial.target.x = (float)ahead;
    def.radial.spring_mode = SN_SPRING_STIFFNESS;
    def.radial.stiffness = (float)stiffness;
    def.radial.spring_cap = INFINITY;
    scene_add_joint(&s, def);
    run_step(&s);
    assert_between(top_speed(&s) / (draw * sqrt(stiffness / mass)), 0.85, 1);
    close_world(&s);
}

static void bad_limits_are_refused_and_older_structs_still_work(void **state) {
    (void)state;
    scene s;
    open_world(&s, on_auto);
    const float bad[][2] = {{0, 1}, {-1, 1}, {NAN, 1}, {1, -1}, {1, NAN}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(set_limits(&s, bad[i][0], bad[i][1]), SN_INVALID_ARGUMENT);
    assert_ok(set_limits(&s, INFINITY, INFINITY));
    sn_joint_def joint = rotor_def(&s, SN_HINGE, 1);
    joint.tolerance = -1;
    assert_int_equal(sn_joint_create(s.world, &joint).id, 0);
    joint.size = offsetof(sn_joint_def, tolerance);
    assert_int_not_equal(sn_joint_create(s.world, &joint).id, 0);
    sn_world_def def;
    sn_stats stats;
    assert_ok(sn_world_get(s.world, &def, offsetof(sn_world_def, tolerance)));
    assert_ok(sn_world_set(s.world, &def));
    assert_ok(sn_world_step(s.world, s.dt));
    assert_ok(sn_world_stats(s.world, &stats, offsetof(sn_stats, work)));
    scene_close(&s);
}

/* The copy has one lane and three threads, and is loaded afresh every few steps. */
static void step_beside_a_loaded_copy(scene *s, int steps) {
    static uint8_t bytes[1 << 22];
    sn_world *copy = sn_world_create(&(sn_world_def){.size = offsetof(sn_world_def, solver),
                                                     .substeps = 1,
                                                     .threads = 3,
                                                     .simd = SN_SIMD_PORTABLE});
    for (int i = 0; i < steps; i++) {
        if (i % 9 == 0) {
            size_t size;
            assert_ok(sn_world_save(s->world, bytes, sizeof bytes, &size));
            assert_ok(sn_world_load(copy, bytes, size));
        }
        run_step(s);
        assert_ok(sn_world_step(copy, s->dt));
        assert_int_equal(sn_world_hash(copy), sn_world_hash(s->world));
    }
    sn_world_destroy(copy);
}

/* A heap changes levels and runs over a small budget all the time. */
static void a_loaded_world_gets_the_same_treatments(void **state) {
    (void)state;
    scene s;
    scene_open(&s, &heap_scene, &(scene_variant){.count = 48});
    assert_ok(set_limits(&s, 0.001f, 100000));
    step_beside_a_loaded_copy(&s, 80);
    close_world(&s);
}

/* The last is forced wide, so its servos do not leak as the others' do. */
static void a_loaded_crowd_on_muscles_goes_on_alike(void **state) {
    (void)state;
    scene s;
    scene_person people[7];
    sn_quat pose[SN_HUMANOID_BONES];
    open_on_ground(&s);
    add_standing_people(&s, people, 7, pose);
    sn_joint_def def = scene_get_joint(&s, people[6].joints[SN_HEAD]);
    def.solver = SN_SOLVER_WIDE;
    scene_set_joint(&s, people[6].joints[SN_HEAD], def);
    step_beside_a_loaded_copy(&s, 30);
    close_world(&s);
}

/* Cubes of 0.2 m are tipped into a shaft 1 m wide. The lowest bear some 20 others, which is more
 * than the tolerance allows but far less than a quarter of their girth. */
static void a_pile_is_held_to_the_tolerance_only_once_it_settles(void **state) {
    (void)state;
    scene s;
    open_on_ground(&s);
    for (int i = 0; i < 4; i++) {
        dpose turn = {dv(0, 0, 0), dq_about(dv(0, i * PI / 2, 0))};
        scene_box(&s, dp_mul(turn, dp_at(1, 5, 0)), dv(1, 10, 3), 0);
    }
    s.shape.friction = 0.05f;
    for (int i = 0; i < 189; i++) {
        int layer = i / 9;
        dvec at = dv_add(grid_place(i % 9, 9, 0.32, 0.32), dv(0, 0.2 + 0.32 * layer, 0));
        scene_box(&s, (dpose){at, scatter_rotation(i, 0)}, dv(0.2, 0.2, 0.2), 8);
    }
    run_for(&s, 0.5);
    int spared = 0;
    while (!scene_after(&s, 1.5)) {
        run_step(&s);
        sn_stats stats = stats_of(&s);
        spared += stats.worst_error > 2 * MM && stats.finest_substeps == 4;
        assert_int_equal(stats.islands_over_budget, 0);
    }
    assert_at_least(spared, 20);
    run_for(&s, 2.5);
    sn_stats settled = stats_of(&s);
    double finer = settled.finest_substeps / 4.0;
    assert_at_most(settled.worst_error / (finer * finer), 1.1 * MM);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tonne_stops_on_a_kilogram),
        cmocka_unit_test(a_heavy_body_does_not_rebound_from_a_light_one),
        cmocka_unit_test(a_blow_does_not_crush_the_layers_under_the_one_that_it_meets),
        cmocka_unit_test(only_the_overloaded_part_of_a_pile_is_direct),
        cmocka_unit_test(a_growing_load_takes_an_island_through_every_treatment_quietly),
        cmocka_unit_test(a_joint_can_have_its_own_tolerance),
        cmocka_unit_test(a_short_budget_goes_to_the_worst_error),
        cmocka_unit_test(a_spring_or_a_break_threshold_does_not_change_a_ragdolls_work),
        cmocka_unit_test(a_crowd_of_ragdolls_lands_within_the_peak_tolerance),
        cmocka_unit_test(a_pile_of_humanoids_lands_within_the_peak_tolerance),
        cmocka_unit_test(a_crowd_on_muscles_stands_on_the_wide_path),
        cmocka_unit_test(a_few_on_muscles_are_direct_and_stay_up_when_more_arrive),
        cmocka_unit_test(a_block_held_in_the_forearm_loads_the_wrist_with_its_weight),
        cmocka_unit_test(a_servo_arm_holds_its_tip_beside_a_crowd),
        cmocka_unit_test(those_who_are_left_of_a_crowd_do_not_twitch),
        cmocka_unit_test(a_fallen_crowd_on_muscles_sleeps),
        cmocka_unit_test(a_stalled_servo_keeps_its_level),
        cmocka_unit_test(a_heavy_body_that_lands_does_not_leave_its_joints_behind),
        cmocka_unit_test(a_new_mechanism_is_treated_for_its_weight_at_once),
        cmocka_unit_test(an_island_that_is_mostly_direct_is_solved_whole),
        cmocka_unit_test(a_heap_at_rest_keeps_the_worlds_substeps),
        cmocka_unit_test(a_pile_is_held_to_the_tolerance_only_once_it_settles),
        cmocka_unit_test(a_crank_takes_finer_substeps_but_a_wheel_does_not),
        cmocka_unit_test(an_undamped_spring_gives_back_its_energy),
        cmocka_unit_test(a_very_stiff_spring_is_followed_while_it_is_wound),
        cmocka_unit_test(bad_limits_are_refused_and_older_structs_still_work),
        cmocka_unit_test(a_loaded_world_gets_the_same_treatments),
        cmocka_unit_test(a_loaded_crowd_on_muscles_goes_on_alike),
    };
    return RUN_TESTS(tests, argc, argv);
}
