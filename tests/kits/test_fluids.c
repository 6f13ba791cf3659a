/* Buoyancy, drag and wind, against Archimedes and the drag equation. */
#include <sinew/forces.h>

#include "catalog.h"
#include "support/refusals.h"
#include "support/rigs.h"
#include "support/things.h"

#define WATER 1000.0
#define AIR 1.2
#define DT (1.0f / 60)

static sn_fluid_def preset_def(int32_t preset) {
    sn_fluid_def def;
    assert_ok(sn_fluid_def_init(&def, sizeof def, preset));
    return def;
}

static sn_fluid add_fluid(sn_world *world, sn_fluid_def def) {
    sn_fluid fluid = sn_fluid_create(world, &def);
    assert_true(fluid.id);
    return fluid;
}

static void run_in(scene *s, sn_fluid fluid, double seconds) {
    for (double end = s->time + seconds; !scene_after(s, end);) {
        assert_ok(sn_fluid_apply(s->world, fluid, s->dt));
        run_step(s);
    }
}

/* All zero if the body is dry. */
static sn_immersion immersion_of(const sn_world *world, sn_fluid fluid, sn_body body) {
    sn_immersion wet[8];
    for (size_t i = sn_fluid_bodies(world, fluid, wet, 8); i-- > 0;)
        if (wet[i].body.id == body.id) return wet[i];
    return (sn_immersion){0};
}

static void boats_float_bob_and_heel(void **state) {
    (void)state;
    assert_scene_meets_bounds_in_every_variant(&boat_scene);
}

/* Volumes -------------------------------------------------------------------------------------- */

#define RADIUS 0.3
#define HALF_HEIGHT 0.4
static const dvec box_half = {0.5, 0.1, 0.3};

/* The hull is an octahedron that reaches HALF_HEIGHT along each axis. */
static sn_body add_solid(sn_world *world, uint32_t type, sn_pose pose, double density) {
    const float r = (float)HALF_HEIGHT;
    const sn_vec3 tips[] = {{r, 0, 0}, {-r, 0, 0}, {0, r, 0}, {0, -r, 0}, {0, 0, r}, {0, 0, -r}};
    sn_body_def def = body_def_at(SN_DYNAMIC, 0, 0, 0);
    def.pose = pose;
    sn_body body = sn_body_create(world, &def);
    sn_shape_def shape;
    sn_shape_def_init(&shape, sizeof shape);
    shape.type = type;
    shape.radius = (float)RADIUS;
    shape.half_height = (float)HALF_HEIGHT;
    shape.half_extents = dv_narrow(box_half);
    shape.density = (float)density;
    if (type == SN_HULL) shape.geometry = sn_hull_create(world, tips, COUNT_OF(tips), 0, 0);
    assert_true(sn_shape_create(world, body, &shape).id);
    return body;
}

static double whole_volume(uint32_t type) {
    double ball = 4 * PI / 3 * pow(RADIUS, 3), tube = 2 * PI * RADIUS * RADIUS * HALF_HEIGHT;
    const double volumes[] = {ball, 8 * box_half.x * box_half.y * box_half.z, ball + tube, tube,
                              4 * pow(HALF_HEIGHT, 3) / 3};
    return volumes[type];
}

static bool is_inside(uint32_t type, dvec p) {
    p = dv(fabs(p.x), fabs(p.y), fabs(p.z));
    switch (type) {
    case SN_SPHERE: return dv_length(p) < RADIUS;
    case SN_BOX: return p.x < box_half.x && p.y < box_half.y && p.z < box_half.z;
    case SN_CAPSULE: return dv_length(dv(p.x, fmax(p.y - HALF_HEIGHT, 0), p.z)) < RADIUS;
    case SN_CYLINDER: return p.y < HALF_HEIGHT && p.x * p.x + p.z * p.z < RADIUS * RADIUS;
    default: return p.x + p.y + p.z < HALF_HEIGHT;
    }
}

/* Counts the points of an evenly spread sequence that are in the solid and under y = 0. */
static double counted_volume(uint32_t type, dpose pose, dvec *center) {
    enum { POINTS = 100000 };
    const dvec half = {0.5, 0.7, 0.4}, stride = {0.8191725134, 0.6710436067, 0.5497004779};
    int inside = 0;
    dvec sum = ZERO;
    for (int i = 0; i < POINTS; i++) {
        dvec u = dv_scale(stride, i);
        dvec p = dv(half.x * (2 * (u.x - floor(u.x)) - 1), half.y * (2 * (u.y - floor(u.y)) - 1),
                    half.z * (2 * (u.z - floor(u.z)) - 1));
        if (!is_inside(type, p) || dp_point(pose, p).y > 0) continue;
        inside++;
        sum = dv_add(sum, dp_point(pose, p));
    }
    *center = dv_scale(sum, 1.0 / inside);
    return 8 * half.x * half.y * half.z * inside / POINTS;
}

static void every_shape_displaces_what_is_under_the_surface(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < case_count(15); trial++) {
        uint32_t type = (uint32_t)trial % 5;
        sn_pose pose = {{1, random_between(&seed, -0.2f, 0.05f), 2}, random_rotation(&seed)};
        sn_world *world = sn_world_create(NULL);
        sn_fluid sea = add_fluid(world, preset_def(SN_WATER));
        sn_body body = add_solid(world, type, pose, 500);
        pose.p = (sn_point){5, 0, 0};
        sn_body halved = add_solid(world, type, pose, 500);
        assert_ok(sn_fluid_apply(world, sea, DT));

        pose = read_state(world, body).pose;
        dvec center;
        double volume = counted_volume(type, (dpose){pose.p, dq_from(pose.q)}, &center);
        sn_immersion wet = immersion_of(world, sea, body);
        assert_near(wet.volume, volume, 0.01 * whole_volume(type));
        /* The count is good to 1%, and what it misses is within half a metre. */
        assert_at_most(dv_distance(wet.center, center) * volume, 5 * MM * whole_volume(type));
        assert_within(wet.force.y, WATER * GRAVITY * wet.volume, 1e-5);
        /* Any plane through the centre of a symmetric solid halves it. */
        assert_within(immersion_of(world, sea, halved).volume, whole_volume(type) / 2, 1e-3);
        sn_world_destroy(world);
    }
}

/* Floating ------------------------------------------------------------------------------------- */

/* From above the water or from under it, at the lowest step rate. */
static void floats_of_any_weight_settle_at_their_draught(void **state) {
    (void)state;
    static const double densities[] = {0.5, 5, 60, 700};
    uint64_t seed = 2;
    for (int trial = 0; trial < case_count(40); trial++) {
        uint32_t type = (uint32_t)trial % 5;
        double density = densities[trial / 5 % 4], start = trial / 20 % 2 ? -2 : 2;
        scene s;
        open_world(&s, (scene_variant){.rate = 30, .sleep = true});
        sn_fluid sea = add_fluid(s.world, preset_def(SN_WATER));
        sn_body body =
            add_solid(s.world, type, (sn_pose){{0, start, 0}, random_rotation(&seed)}, density);
        while (s.time < 40 && read_info(s.world, body).awake) {
            run_in(&s, sea, s.dt);
            assert_at_most(scene_center(&s, body).y, 2);
        }
        assert_false(read_info(s.world, body).awake);
        assert_within(WATER * immersion_of(s.world, sea, body).volume, density * whole_volume(type),
                      0.02);
        close_world(&s);
    }
}

static void a_sleeping_float_follows_the_level_and_falls_without_it(void **state) {
    (void)state;
    scene s;
    open_world(&s, (scene_variant){.sleep = true});
    sn_fluid_def def = preset_def(SN_WATER);
    sn_fluid sea = add_fluid(s.world, def);
    sn_body raft = scene_box(&s, ORIGIN, dv(2, 0.4, 2), 800);
    run_in(&s, sea, 3);
    assert_false(read_info(s.world, raft).awake);

    def.surface.y = 0.1;
    assert_ok(sn_fluid_set(s.world, sea, &def));
    run_in(&s, sea, 8);
    assert_near(scene_center(&s, raft).y, 0.1, 0.5 * MM);
    assert_false(read_info(s.world, raft).awake);

    assert_ok(sn_fluid_destroy(s.world, sea));
    assert_int_equal(sn_world_joints(s.world, NULL, 0), 0);
    run_for(&s, 1);
    assert_within(scene_velocity(&s, raft).y, -GRAVITY, 1e-3);
    close_world(&s);
}

static void what_has_sunk_or_hangs_under_a_float_falls_asleep(void **state) {
    (void)state;
    scene s;
    open_world(&s, (scene_variant){.sleep = true});
    scene_ground(&s, dp_at(0, -2, 0));
    sn_fluid sea = add_fluid(s.world, preset_def(SN_WATER));
    sn_body hammer = scene_box(&s, dp_at(3, -1, 0), dv(0.6, 0.05, 0.05), 0.8);
    scene_attach_box(&s, hammer, dp_at(0.3, 0, 0), dv(0.08, 0.08, 0.2), 8);
    sn_body last = scene_sphere(&s, ZERO, 0.2, 5);
    for (int i = 0; i < 6; i++) {
        dvec top = dv(0.05 * i, -0.2 - 0.15 * i, 0);
        sn_body link = scene_link(&s, top, dv_add(top, dv(0.05, -0.15, 0)), 0.01, 0.1);
        scene_join(&s, SN_POINT, last, link, (dpose){top, dq_identity()});
        last = link;
    }
    run_in(&s, sea, 20);
    assert_int_equal(read_stats(s.world).awake_bodies, 0);
    close_world(&s);
}

/* It is small beside the wave and bobs far faster, so it rides the surface. */
static void a_buoy_rides_a_wave(void **state) {
    (void)state;
    const double amplitude = 0.5, length = 60, k = 2 * PI / length, rate = sqrt(GRAVITY * k);
    scene s;
    open_world(&s, (scene_variant){0});
    sn_fluid_def def = preset_def(SN_WATER);
    def.waves[3] = (sn_wave){{2, 1, 0}, (float)amplitude, (float)length, 0};
    sn_fluid sea = add_fluid(s.world, def);
    sn_body buoy = scene_box(&s, ORIGIN, dv(0.5, 0.1, 0.5), 12.5);
    run_in(&s, sea, 3);
    while (s.time < 10) {
        run_in(&s, sea, 0.25);
        dvec at = scene_center(&s, buoy);
        double height = amplitude * sin(k * at.x - rate * s.time);
        sn_fluid_state water;
        assert_ok(sn_fluid_sample(s.world, sea, &at, 1, &water));
        assert_near(water.surface.y, height, 1e-5);
        assert_near(at.y, height, 5 * MM);
    }
    close_world(&s);
}

static void a_fluid_keeps_to_its_region_and_mask(void **state) {
    (void)state;
    scene s;
    open_world(&s, (scene_variant){0});
    sn_fluid_def def = preset_def(SN_WATER);
    def.half_extents = (sn_vec3){5, 5, 5};
    def.mask = 1;
    sn_fluid pool = add_fluid(s.world, def);
    sn_body inside = scene_cube(&s, dv(0, 0, 0), 1, 500),
            raised = scene_cube(&s, dv(2, 1, 0), 1, 500);
    sn_body outside = scene_cube(&s, dv(7, 0, 0), 1, 500);
    s.shape.category = 2;
    sn_body masked = scene_cube(&s, dv(-2, 0, 0), 1, 500);
    sn_immersion_def own;
    assert_ok(sn_fluid_get_body(s.world, pool, raised, &own, sizeof own));
    own.flags = SN_OWN_SURFACE;
    own.surface.y = 1;
    assert_ok(sn_fluid_set_body(s.world, pool, raised, &own));
    run_in(&s, pool, 0.5);
    assert_near(scene_center(&s, inside).y, 0, 1e-5);
    assert_near(scene_center(&s, raised).y, 1, 1e-5);
    assert_within(scene_velocity(&s, outside).y, -GRAVITY / 2, 1e-5);
    assert_within(scene_velocity(&s, masked).y, -GRAVITY / 2, 1e-5);
    assert_int_equal(sn_fluid_bodies(s.world, pool, NULL, 0), 2);
    close_world(&s);
}

/* Air ------------------------------------------------------------------------------------------ */

/* m g = density A v^2 / 2, even for what reaches that speed well within a step. */
static void things_fall_at_their_terminal_speed(void **state) {
    (void)state;
    for (int power = -6; power < 0; power++) {
        double mass = pow(10, power);
        scene s;
        open_world(&s, (scene_variant){0});
        sn_fluid air = add_fluid(s.world, preset_def(SN_AIR));
        sn_body ball = scene_sphere(&s, ZERO, RADIUS, mass);
        run_in(&s, air, 2);
        assert_within(scene_velocity(&s, ball).y,
                      -sqrt(2 * mass * GRAVITY / (AIR * PI * RADIUS * RADIUS)), 1e-3);
        close_world(&s);
    }
}

/* The speed through the air, w, obeys w' = -k w^2. */
static void wind_carries_a_crate_off(void **state) {
    (void)state;
    const double wind = 10, mass = 20, k = AIR / (2 * mass);
    scene s;
    open_weightless(&s, (scene_variant){0});
    sn_fluid_def def = preset_def(SN_AIR);
    def.flow.x = (float)wind;
    sn_fluid air = add_fluid(s.world, def);
    sn_body crate = scene_cube(&s, ZERO, 1, mass);
    run_in(&s, air, 3);
    assert_vector_near(scene_velocity(&s, crate), dv(wind - wind / (1 + k * wind * 3), 0, 0), 0.02);
    assert_at_most(dv_length(scene_spin(&s, crate)), 1e-5);
    close_world(&s);
}

/* Within one step its drag would stop it many times over, so the crate may get no more than the
 * ball's own momentum. */
static void a_light_ball_strikes_with_its_own_momentum(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, (scene_variant){0});
    sn_fluid sea = add_fluid(s.world, preset_def(SN_WATER));
    sn_body ball = scene_sphere(&s, dv(0, -5, 0), 0.1, 0.01);
    s.shape.group = 0;
    sn_body crate = scene_cube(&s, dv(0.21, -5, 0), 0.2, 10);
    scene_set_motion(&s, ball, dv(20, 0, 0), ZERO);
    for (int step = 0; step < 10; step++) {
        run_in(&s, sea, s.dt);
        assert_at_most(10 * scene_velocity(&s, crate).x, 0.01 * 20);
    }
    close_world(&s);
}

/* It turns many times in a step, and has far more inertia across than along. */
static void drag_puts_no_energy_into_a_tumbling_needle(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, (scene_variant){0});
    sn_fluid sea = add_fluid(s.world, preset_def(SN_WATER));
    sn_body needle = scene_capsule(&s, dp_at(0, -5, 0), 0.1, 0.0015, 7e-4);
    scene_set_motion(&s, needle, dv(1, -15, 3), dv(3000, 200, -100));
    for (int step = 0; step < 30; step++) {
        double before = scene_sum(&s).kinetic;
        run_in(&s, sea, s.dt);
        assert_at_most(scene_sum(&s).kinetic, before);
    }
    close_world(&s);
}

/* Four light blades, square to their path, out to R: the torque is density w^2 height R^4 / 2. */
static void a_light_paddle_wheel_turns_as_fast_as_its_torque_allows(void **state) {
    (void)state;
    const double radius = 0.1, height = 0.05, speed = 80;
    scene s;
    open_weightless(&s, (scene_variant){0});
    sn_fluid sea = add_fluid(s.world, preset_def(SN_WATER));
    sn_body wheel = scene_body(&s, dp_at(0, -5, 0));
    for (int i = 0; i < 16; i++) {
        int blade = i / 4;
        dquat turn = dq_about(dv(0, blade * PI / 2, 0));
        dpose at = {dq_rotate(turn, dv((i % 4 + 0.5) * radius / 4, 0, 0)), turn};
        scene_attach_box(&s, wheel, at, dv(radius / 4, height, 1e-4), 1e-4);
    }
    while (s.time < 1) {
        scene_push(&s, wheel, ZERO, dv(0, WATER * speed * speed * height * pow(radius, 4) / 2, 0));
        run_in(&s, sea, s.dt);
    }
    assert_within(scene_spin(&s, wheel).y, speed, 0.02);
    close_world(&s);
}

static dvec wind_force(scene *s, sn_body body, float lift, float shelter) {
    sn_fluid_def def = preset_def(SN_AIR);
    def.flow.x = 10;
    def.response.lift = lift;
    def.shelter = shelter;
    sn_fluid air = add_fluid(s->world, def);
    assert_ok(sn_fluid_apply(s->world, air, DT));
    return dv_from(immersion_of(s->world, air, body).force);
}

static void wind_pushes_on_what_a_body_shows_it(void **state) {
    (void)state;
    const double pressure = AIR * 10 * 10 / 2;
    scene s;
    open_weightless(&s, (scene_variant){0});
    dquat slant = dq_about(dv(0, 1, 0));
    sn_body sail = scene_box(&s, (dpose){dv(0, 9, 0), slant}, dv(1e-4, 2, 3), 100);
    double shown = 6 * cos(1.0);
    assert_vector_near(wind_force(&s, sail, 0, 0), dv(pressure * shown, 0, 0), 0.05);
    assert_vector_near(wind_force(&s, sail, 1, 0), dq_rotate(slant, dv(pressure * shown, 0, 0)),
                       0.05);

    sn_body train = scene_cube(&s, ZERO, 1, 100), behind = scene_cube(&s, dv(5, 0, 0), 0.5, 100);
    scene_attach_box(&s, train, dp_at(2, 0, 0), dv(1, 1, 1), 100);
    assert_within(wind_force(&s, train, 0, 0).x, pressure, 1e-5);
    assert_within(wind_force(&s, behind, 0, 2).x, pressure / 4, 1e-5);
    assert_near(wind_force(&s, behind, 0, 3).x, 0, 1e-9);
    close_world(&s);
}

/* Saves and errors ----------------------------------------------------------------------------- */

static uint64_t hash_after_a_while(sn_world *world) {
    sn_fluid sea;
    assert_int_equal(sn_world_fluids(world, &sea, 1), 1);
    for (int step = 0; step < 20; step++) {
        assert_ok(sn_fluid_apply(world, sea, DT));
        assert_ok(sn_world_step(world, DT));
    }
    return sn_world_hash(world);
}

static void a_sea_goes_on_alike_after_a_load_or_rollback(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL), *loaded = sn_world_create(NULL);
    sn_fluid_def def = preset_def(SN_WATER);
    def.waves[0] = (sn_wave){{1, 0, 1}, 0.2f, 8, 1};
    sn_fluid sea = add_fluid(world, def);
    for (uint32_t type = 0; type <= SN_HULL; type++)
        add_solid(world, type, (sn_pose){{2.0 * type, 0.5, 0}, {0, 0, 0, 1}}, 1 + 50 * type);
    hash_after_a_while(world);
    /* docs/kit-records.md gives these. */
    size_t words;
    assert_int_equal(sn_record_words(world, (sn_record){sea.id}, 4, &words)[0], 1);
    assert_int_equal(words, 77 + 36 * sn_fluid_bodies(world, sea, NULL, 0));

    blob save = save_of(world), snapshot = snapshot_of(world);
    uint64_t expected = hash_after_a_while(world);
    assert_ok(sn_world_restore(world, snapshot.bytes, snapshot.size));
    assert_ok(sn_world_load(loaded, save.bytes, save.size));
    assert_true(hash_after_a_while(world) == expected && hash_after_a_while(loaded) == expected);
    free(save.bytes);
    free(snapshot.bytes);
    sn_world_destroy(world);
    sn_world_destroy(loaded);
}

#define BAD_FIELD(field, value, status, text)                                                      \
    do {                                                                                           \
        sn_fluid_def bad = preset_def(SN_WATER);                                                   \
        bad.field = value;                                                                         \
        assert_refused(world, !sn_fluid_create(world, &bad).id, status, text);                     \
        assert_refused(world, sn_fluid_set(world, sea, &bad), status, text);                       \
    } while (0)

static void fluids_refuse_bad_input(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    sn_fluid sea = add_fluid(world, preset_def(SN_WATER));
    sn_body body = make_solid(world, SN_BOX, 0, 0, 0);
    BAD_FIELD(size, 8, SN_INVALID_ARGUMENT, "size is 8");
    BAD_FIELD(fills, 3, SN_INVALID_ARGUMENT, "fills");
    BAD_FIELD(flags, 1, SN_INVALID_ARGUMENT, "flags");
    BAD_FIELD(density, -1, SN_INVALID_ARGUMENT, "density");
    BAD_FIELD(surface.y, NAN, SN_INVALID_ARGUMENT, "surface");
    BAD_FIELD(flow.x, 1e5f, SN_LIMIT_EXCEEDED, "flow");
    BAD_FIELD(response.lift, 2, SN_LIMIT_EXCEEDED, "response.lift");
    BAD_FIELD(region.q.w, 0, SN_INVALID_ARGUMENT, "region");
    BAD_FIELD(half_extents.x, 1, SN_INVALID_ARGUMENT, "half_extents.y");
    BAD_FIELD(waves[2].amplitude, 1, SN_INVALID_ARGUMENT, "waves[2]: length");
    assert_refused(world, sn_fluid_apply(world, sea, NAN), SN_INVALID_ARGUMENT, "dt");
    assert_refused(world, sn_fluid_apply(world, (sn_fluid){77}, DT), SN_STALE_HANDLE, "fluid");

    sn_immersion_def own;
    assert_ok(sn_fluid_get_body(world, sea, body, &own, sizeof own));
    assert_refused(world, sn_fluid_set_body(world, sea, SN_WORLD, &own), SN_STALE_HANDLE, "body");
    own.flags = SN_OWN_SURFACE;
    own.normal.y = 0;
    assert_refused(world, sn_fluid_set_body(world, sea, body, &own), SN_INVALID_ARGUMENT, "normal");
    assert_int_equal(sn_fluid_sample(world, sea, NULL, 1, NULL), SN_INVALID_ARGUMENT);
    assert_int_equal(sn_fluid_def_init(&(sn_fluid_def){0}, sizeof(sn_fluid_def), 2),
                     SN_INVALID_ARGUMENT);

    sn_record_write(world, (sn_record){sea.id}, 10, &(uint64_t){UINT64_MAX}, 1); /* the density */
    assert_refused(world, sn_fluid_apply(world, sea, DT), SN_BAD_SAVE, "damaged");
    sn_world_destroy(world);
}

/* Nothing but drag acts about its length, so that spin can only fall. */
static void wind_never_spins_a_needle_up(void **state) {
    (void)state;
    const double start = 6e4;
    scene s;
    open_world(&s, (scene_variant){.rate = 90});
    sn_body needle = scene_capsule(&s, dp_at(0.07, 0, 0), 0.14, 0.002, 0.002);
    scene_join(&s, SN_BALL, SN_WORLD, needle, dp_at(0, 0, 0));
    scene_set_motion(&s, needle, dv(0, 3.5, 0), dv(start, 0, 50));
    sn_fluid_def def;
    assert_ok(sn_fluid_def_init(&def, sizeof def, SN_AIR));
    def.flow = (sn_vec3){-8, 0, 6};
    sn_fluid air = sn_fluid_create(s.world, &def);
    while (!scene_after(&s, 2)) {
        assert_ok(sn_fluid_apply(s.world, air, s.dt));
        run_step(&s);
        assert_at_most(dv_length(scene_spin(&s, needle)), 1.001 * start);
    }
    close_world(&s);
}

/* A 0.5 kg hand is driven down into the water at 3 m/s. The foam that is welded beside it displaces
 * a thousand times its own mass. A wide weld gives, but not by the foam's width. */
static void a_joint_drags_foam_under_water(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body hand = scene_sphere(&s, dv(0, 0.2, 0), 0.05, 0.5);
    sn_body foam = scene_box(&s, dp_at(0.15, 0.2, 0), dv(0.2, 0.01, 0.05), 1e-4);
    scene_join(&s, SN_WELD, hand, foam, dp_at(0.05, 0.2, 0));
    sn_joint arm = scene_add_joint(
        &s, scene_joint_def(&s, SN_SLIDER, SN_WORLD, hand, dp_along(dv(0, 0.2, 0), dv(0, -1, 0))));
    scene_set_motor(&s, arm, SN_LINEAR, 3, 500);
    sn_fluid water = add_fluid(s.world, preset_def(SN_WATER));
    while (!scene_after(&s, 1)) {
        run_in(&s, water, s.dt);
        assert_at_most(scene_top_speed(&s), 2 * 3);
        assert_at_most(scene_worst_strain(&s).gap, 50 * MM);
    }
    assert_within(scene_velocity(&s, foam).y, -3, 0.02);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boats_float_bob_and_heel),
        cmocka_unit_test(every_shape_displaces_what_is_under_the_surface),
        cmocka_unit_test(floats_of_any_weight_settle_at_their_draught),
        cmocka_unit_test(a_sleeping_float_follows_the_level_and_falls_without_it),
        cmocka_unit_test(what_has_sunk_or_hangs_under_a_float_falls_asleep),
        cmocka_unit_test(a_buoy_rides_a_wave),
        cmocka_unit_test(a_fluid_keeps_to_its_region_and_mask),
        cmocka_unit_test(things_fall_at_their_terminal_speed),
        cmocka_unit_test(wind_carries_a_crate_off),
        cmocka_unit_test(a_light_ball_strikes_with_its_own_momentum),
        cmocka_unit_test(drag_puts_no_energy_into_a_tumbling_needle),
        cmocka_unit_test(a_light_paddle_wheel_turns_as_fast_as_its_torque_allows),
        cmocka_unit_test(wind_pushes_on_what_a_body_shows_it),
        cmocka_unit_test(a_sea_goes_on_alike_after_a_load_or_rollback),
        cmocka_unit_test(fluids_refuse_bad_input),
        cmocka_unit_test(wind_never_spins_a_needle_up),
        TEST_ON_ALL(a_joint_drags_foam_under_water),
    };
    return RUN_TESTS(tests, argc, argv);
}
