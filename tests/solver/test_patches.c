/* Bodies of many shapes that lie on something: the solver sees only their outline, and each shape
 * must still report its own part of the load. */
#include <stdlib.h>

#include "support/counting_allocator.h"
#include "support/rigs.h"
#include "support/things.h"

#define TILE 0.25
#define MASS 2.0
#define FRICTION 0.5

enum { MOST_TILES = 1024 };

static dvec tile_place(int x, int z, int length, int width) {
    return dv_scale(dv(x - 0.5 * (length - 1), 0, z - 0.5 * (width - 1)), TILE);
}

static void add_tile(scene *s, sn_body body, dvec at) {
    scene_attach_box(s, body, (dpose){at, dq_identity()}, dv(TILE, TILE, TILE), MASS);
}

/* Its centre is over the origin. */
static sn_body add_raft(scene *s, int length, int width) {
    sn_body raft = scene_body(s, dp_at(0, TILE / 2, 0));
    for (int i = 0; i < length * width; i++)
        add_tile(s, raft, tile_place(i / width, i % width, length, width));
    return raft;
}

static void open_ground(scene *s, scene_variant variant) {
    open_world(s, variant);
    s->shape.friction = (float)FRICTION;
    scene_ground(s, ORIGIN);
}

typedef struct {
    dvec at; /* of the tile, on its body */
    double force, approach;
} tile_load;

static size_t read_tiles(const scene *s, sn_body body, tile_load *loads) {
    sn_contact *contacts = test_malloc(MOST_TILES * sizeof *contacts);
    size_t count = sn_body_contacts(s->world, body, contacts, MOST_TILES);
    assert_at_most(count, MOST_TILES);
    for (size_t i = 0; i < count; i++) {
        sn_shape_def def;
        sn_shape tile =
            contacts[i].body_a.id == body.id ? contacts[i].shape_a : contacts[i].shape_b;
        assert_ok(sn_shape_get(s->world, tile, &def, sizeof def));
        loads[i] = (tile_load){dv_from(def.frame.p), contacts[i].impulse / s->dt,
                               contacts[i].approach_speed};
    }
    test_free(contacts);
    return count;
}

static void each_tile_bears_its_own_weight(void **state) {
    scene s;
    open_ground(&s, VARIANT(state));
    sn_body raft = add_raft(&s, 12, 7);
    run_for(&s, 0.5);
    tile_load loads[MOST_TILES] = {0};
    assert_int_equal(read_tiles(&s, raft, loads), 12 * 7);
    for (int i = 0; i < 12 * 7; i++) assert_within(loads[i].force, MASS * GRAVITY, 0.01);
    assert_near(scene_center(&s, raft).y, TILE / 2, 0.2 * MM);
    close_world(&s);
}

/* A load at the share e of the length from the middle. Up to a sixth the pressure is a trapezium.
 * Beyond that it is a triangle, 3 (1/2 - e) of the length long. */
static void an_eccentric_load_presses_as_on_a_footing(void **state) {
    enum { LENGTH = 24, WIDTH = 3 };
    const double shares[] = {0.1, 1.0 / 3}, weight = LENGTH * WIDTH * MASS * GRAVITY;
    for (size_t k = 0; k < COUNT_OF(shares); k++) {
        scene s;
        open_ground(&s, VARIANT(state));
        sn_body raft = add_raft(&s, LENGTH, WIDTH);
        double e = shares[k], pressed = 3 * (0.5 - e);
        while (!scene_after(&s, 0.5)) {
            scene_push(&s, raft, ZERO, dv(0, 0, -weight * e * LENGTH * TILE));
            run_step(&s);
        }
        tile_load loads[MOST_TILES] = {0};
        assert_int_equal(read_tiles(&s, raft, loads), LENGTH * WIDTH);
        for (int i = 0; i < LENGTH * WIDTH; i++) {
            double x = loads[i].at.x / (LENGTH * TILE);
            double expected =
                e < 1.0 / 6 ? 1 + 12 * e * x : fmax(2 / pressed * (1 - (0.5 - x) / pressed), 0);
            assert_near(loads[i].force / (MASS * GRAVITY), expected, 0.06);
        }
        close_world(&s);
    }
}

/* The deck is within the contacts' margin of the ground, but stands on two skids. */
static void shapes_that_are_clear_of_the_ground_bear_nothing(void **state) {
    enum { SIDE = 10 };
    scene s;
    open_ground(&s, VARIANT(state));
    sn_body sledge = scene_body(&s, dp_at(0, TILE / 2, 0));
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool skid = i % SIDE == 2 || i % SIDE == SIDE - 3;
        add_tile(&s, sledge,
                 dv_add(tile_place(i / SIDE, i % SIDE, SIDE, SIDE), dv(0, skid ? 0 : 8 * MM, 0)));
    }
    run_for(&s, 0.5);
    tile_load loads[MOST_TILES] = {0};
    assert_int_equal(read_tiles(&s, sledge, loads), 2 * SIDE);
    for (int i = 0; i < 2 * SIDE; i++) {
        assert_near(loads[i].at.y, 0, 0);
        assert_within(loads[i].force, 0.5 * SIDE * MASS * GRAVITY, 0.02);
    }
    assert_near(scene_pose(&s, sledge).p.y, TILE / 2, 0.2 * MM);
    close_world(&s);
}

static void each_tile_reports_a_landing(void **state) {
    scene s;
    open_weightless(&s, VARIANT(state));
    scene_ground(&s, dp_at(0, -10 * MM, 0));
    sn_body raft = add_raft(&s, 6, 6);
    scene_set_motion(&s, raft, dv(0, -3, 0), ZERO);
    run_step(&s);
    assert_int_equal(read_events(s.world).contacts_begun_count, 36);
    tile_load loads[MOST_TILES] = {0};
    assert_int_equal(read_tiles(&s, raft, loads), 36);
    for (int i = 0; i < 36; i++) {
        assert_within(loads[i].force, MASS * 3 / s.dt, 0.05);
        assert_near(loads[i].approach, 3, 1e-4);
    }
    close_world(&s);
}

static void a_sliding_raft_reports_friction_at_every_point(void **state) {
    scene s;
    open_ground(&s, VARIANT(state));
    s.shape.flags = SN_SHAPE_REPORTS_POINTS;
    sn_body raft = add_raft(&s, 10, 10);
    scene_set_motion(&s, raft, dv(4, 0, 0), ZERO);
    run_for(&s, 0.5);
    assert_within(scene_velocity(&s, raft).x, 4 - FRICTION * GRAVITY * 0.5, 0.02);
    sn_contact_point *points = test_malloc(400 * sizeof *points);
    assert_int_equal(sn_body_contact_points(s.world, raft, points, 400), 400);
    dvec sum = ZERO;
    for (int i = 0; i < 400; i++) {
        sum = dv_add(sum, dv_from(points[i].impulse));
        assert_within(points[i].impulse.x, -FRICTION * points[i].impulse.y, 0.02);
    }
    assert_within(sum.y, 100 * MASS * GRAVITY * s.dt, 0.01);
    test_free(points);
    close_world(&s);
}

/* Half the friction's cap on the force, and on the torque of an evenly pressed square. */
static void a_raft_holds_against_a_push_and_a_twist(void **state) {
    scene s;
    open_ground(&s, VARIANT(state));
    sn_body raft = add_raft(&s, 8, 8);
    double grip = FRICTION * 64 * MASS * GRAVITY;
    while (!scene_after(&s, 2)) {
        scene_push(&s, raft, dv(0.5 * grip, 0, 0), dv(0, 0.5 * grip * 0.3826 * 8 * TILE, 0));
        run_step(&s);
    }
    assert_near(scene_center(&s, raft).x, 0, 0.5 * MM);
    assert_at_most(dq_angle(scene_pose(&s, raft).q, dq_identity()), 5e-4);
    close_world(&s);
}

/* Only the half at z > 0 grips. Its friction acts a quarter of the width from the middle. The raft
 * is thin, so that braking does not move its load. */
static void a_raft_that_is_half_slippery_slews(void **state) {
    for (int side = 10; side <= 16; side += 6) {
        scene s;
        open_ground(&s, VARIANT(state));
        sn_body raft = scene_body(&s, dp_at(0, 0.01, 0));
        for (int i = 0; i < side * side; i++) {
            s.shape.friction = i % side < side / 2 ? 0 : (float)FRICTION;
            dpose at = {tile_place(i / side, i % side, side, side), dq_identity()};
            scene_attach_box(&s, raft, at, dv(TILE, 0.02, TILE), MASS);
        }
        run_for(&s, 0.2);
        scene_set_motion(&s, raft, dv(5, 0, 0), ZERO);
        run_for(&s, 0.2);
        double slowing = 0.5 * FRICTION * GRAVITY * 0.2, width = side * TILE;
        assert_within(5 - scene_velocity(&s, raft).x, slowing, 0.05);
        assert_within(-scene_spin(&s, raft).y, slowing * 0.25 * width / (width * width / 6), 0.1);
        close_world(&s);
    }
}

/* The rim bears its tiles' share of the weight, and only it has friction. */
static void a_raft_with_a_grippy_rim_slides_on_that(void **state) {
    for (int side = 8; side <= 16; side += 4) {
        scene s;
        open_ground(&s, VARIANT(state));
        sn_body raft = scene_body(&s, dp_at(0, TILE / 2, 0));
        for (int i = 0; i < side * side; i++) {
            bool rim = i / side % (side - 1) == 0 || i % side % (side - 1) == 0;
            s.shape.friction = rim ? (float)FRICTION : 0;
            add_tile(&s, raft, tile_place(i / side, i % side, side, side));
        }
        run_for(&s, 0.2);
        scene_set_motion(&s, raft, dv(5, 0, 0), ZERO);
        run_for(&s, 0.2);
        double share = 4.0 * (side - 1) / (side * side);
        assert_within(5 - scene_velocity(&s, raft).x, share * FRICTION * GRAVITY * 0.2, 0.02);
        close_world(&s);
    }
}

/* The tiles within `inner` of the middle, along both sides, grip. */
static sn_body add_raft_with_a_grippy_middle(scene *s, int side, double inner) {
    sn_body raft = scene_body(s, dp_at(0, 0.01, 0));
    for (int i = 0; i < side * side; i++) {
        dpose at = {tile_place(i / side, i % side, side, side), dq_identity()};
        s->shape.friction = fmax(fabs(at.p.x), fabs(at.p.z)) < inner ? (float)FRICTION : 0;
        scene_attach_box(s, raft, at, dv(TILE, 0.02, TILE), MASS);
    }
    return raft;
}

static void only_the_tiles_that_grip_hold_a_raft(void **state) {
    const double grip = FRICTION * 16 * MASS * GRAVITY;
    scene s;
    open_ground(&s, VARIANT(state));
    s.shape.flags = SN_SHAPE_REPORTS_POINTS;
    sn_body raft = add_raft_with_a_grippy_middle(&s, 8, 2 * TILE);
    run_for(&s, 0.2);
    while (!scene_after(&s, 0.7)) {
        scene_push(&s, raft, dv(0.95 * grip, 0, 0), ZERO);
        run_step(&s);
    }
    assert_near(scene_center(&s, raft).x, 0, 0.5 * MM);
    sn_contact_point *points = test_malloc(256 * sizeof *points);
    assert_int_equal(sn_body_contact_points(s.world, raft, points, 256), 256);
    for (int i = 0; i < 256; i++) {
        sn_shape_def tile;
        assert_ok(sn_shape_get(s.world, points[i].shape, &tile, sizeof tile));
        assert_near(points[i].impulse.x / s.dt, tile.friction > 0 ? -0.95 * grip / 64 : 0,
                    0.02 * grip / 64);
    }
    test_free(points);
    while (!scene_after(&s, 1.2)) {
        scene_push(&s, raft, dv(1.5 * grip, 0, 0), ZERO);
        run_step(&s);
    }
    assert_within(scene_velocity(&s, raft).x, 0.5 * grip / (64 * MASS) * 0.5, 0.05);
    close_world(&s);
}

/* The mean arm of a square is 0.3826 of its side. Tiles bear at their corners, which adds a little.
 */
static void a_grippy_middle_resists_a_twist_with_its_own_arm(void **state) {
    scene s;
    open_ground(&s, VARIANT(state));
    sn_body raft = add_raft_with_a_grippy_middle(&s, 12, 3 * TILE);
    run_for(&s, 0.2);
    scene_set_motion(&s, raft, ZERO, dv(0, 1, 0));
    run_for(&s, 0.3);
    double torque = FRICTION * 36 * MASS * GRAVITY * 0.3826 * 6 * TILE;
    double inertia = 144 * MASS * 144 * TILE * TILE / 6;
    assert_within(1 - scene_spin(&s, raft).y, torque / inertia * 0.3, 0.05);
    close_world(&s);
}

/* A disc of tiles is pressed at 95% of its radius, in directions that are no corner's. */
static void a_round_raft_does_not_tip_early(void **state) {
    enum { SIDE = 20 };
    const double radius = 0.5 * SIDE * TILE;
    scene s;
    open_ground(&s, VARIANT(state));
    sn_body raft = scene_body(&s, dp_at(0, TILE / 2, 0));
    double weight = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        dvec at = tile_place(i / SIDE, i % SIDE, SIDE, SIDE);
        if (dv_length(at) > radius) continue;
        add_tile(&s, raft, at);
        weight += MASS * GRAVITY;
    }
    while (!scene_after(&s, 1)) {
        dvec axis = unit_circle(2 * s.time);
        scene_push(&s, raft, ZERO, dv_scale(dv(axis.x, 0, axis.y), 0.95 * radius * weight));
        run_step(&s);
        assert_near(scene_center(&s, raft).y, TILE / 2, MM);
    }
    close_world(&s);
}

/* A tile may add its part in the spreading of the load, but not the rows of a contact, which are
 * 32 units on the wide path and 600 on the direct one. */
static void the_solver_sees_only_the_outline(void **state) {
    for (int mixed = 0; mixed < 2; mixed++) {
        uint64_t work[2];
        for (int large = 0; large < 2; large++) {
            scene s;
            open_ground(&s, VARIANT(state));
            sn_body raft = add_raft(&s, 10, large ? 30 : 10);
            s.shape.friction = mixed ? 1 : (float)FRICTION;
            add_tile(&s, raft, ZERO);
            run_for(&s, 0.1);
            work[large] = read_stats(s.world).work;
            close_world(&s);
        }
        assert_at_most((double)work[1] - (double)work[0], 200 * 20);
    }
}

/* One raft tumbles on to another. Every step is also taken from a save, on other kernels. */
static void patches_depend_on_the_saved_state_alone(void **state) {
    scene s, twin;
    open_ground(&s, VARIANT(state));
    s.shape.group = 0;
    add_raft(&s, 7, 7);
    sn_body upper = add_raft(&s, 4, 5);
    scene_teleport(&s, upper, (dpose){dv(0, 2 * TILE, 0), dq_about(dv(0.1, 0.5, 0))});
    open_world(&twin, (scene_variant){.simd = SN_SIMD_PORTABLE, .threads = 3});
    while (!scene_after(&s, 0.6)) {
        blob before = save_of(s.world);
        assert_ok(sn_world_load(twin.world, before.bytes, before.size));
        free(before.bytes);
        run_step(&s);
        run_step(&twin);
        assert_true(sn_world_hash(s.world) == sn_world_hash(twin.world));
    }
    assert_near(scene_center(&s, upper).y, 1.5 * TILE, MM);
    close_world(&s);
    close_world(&twin);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON_ALL(each_tile_bears_its_own_weight),
        TEST_ON_ALL(an_eccentric_load_presses_as_on_a_footing),
        TEST_ON_ALL(shapes_that_are_clear_of_the_ground_bear_nothing),
        TEST_ON_ALL(each_tile_reports_a_landing),
        TEST_ON_ALL(a_sliding_raft_reports_friction_at_every_point),
        TEST_ON_ALL(a_raft_holds_against_a_push_and_a_twist),
        TEST_ON_ALL(a_raft_that_is_half_slippery_slews),
        TEST_ON(a_raft_with_a_grippy_rim_slides_on_that, auto),
        TEST_ON_ALL(only_the_tiles_that_grip_hold_a_raft),
        TEST_ON_ALL(a_grippy_middle_resists_a_twist_with_its_own_arm),
        TEST_ON(a_round_raft_does_not_tip_early, auto),
        TEST_ON_ALL(the_solver_sees_only_the_outline),
        TEST_ON(patches_depend_on_the_saved_state_alone, auto),
    };
    return RUN_TESTS(tests, argc, argv);
}
