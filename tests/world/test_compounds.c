/* Bodies of many shapes, whose edits take short cuts. */
#include <stdlib.h>

#include "support/counting_allocator.h"
#include "support/scenes.h"
#include "support/things.h"

#include "math/exact_sum.h"

enum { SIDE = 12, TILES = SIDE * SIDE };

#define TILE 0.25f

static sn_shape_def tile_def(int index) {
    sn_shape_def def = shape_def_of(SN_BOX);
    int row = index / SIDE;
    def.half_extents = (sn_vec3){TILE / 2, TILE / 2, TILE / 2};
    def.frame.p = (sn_vec3){100 + TILE * (float)(index % SIDE), 0, TILE * (float)row};
    def.mass = 2;
    return def;
}

/* On the ground, and well away from its body's origin. */
static sn_body add_raft(sn_world *world, sn_shape tiles[TILES]) {
    make_ground(world);
    sn_body raft = make_body(world, SN_DYNAMIC, -100, TILE / 2, 0);
    for (int i = 0; i < TILES; i++) {
        sn_shape_def def = tile_def(i);
        tiles[i] = sn_shape_create(world, raft, &def);
    }
    return raft;
}

static void assert_is_slab(const sn_world *world, sn_body raft, int rows) {
    sn_mass mass = read_info(world, raft).mass;
    double total = 2 * SIDE * rows, x = SIDE * TILE, z = (double)rows * TILE;
    assert_within(mass.mass, total, 1e-6);
    assert_near(mass.center.x, 100 + (x - TILE) / 2, 1e-5);
    assert_near(mass.center.z, (z - TILE) / 2, 1e-6);
    assert_within(mass.inertia.x, total * (TILE * TILE + z * z) / 12, 1e-5);
    assert_within(mass.inertia.y, total * (x * x + z * z) / 12, 1e-5);
}

static void an_exact_sum_forgets_what_is_taken_out(void **state) {
    (void)state;
    uint64_t seed = 7;
    double terms[200];
    sn_exact_sum sum = {{0}};
    sn_exact_add(&sum, -0.1);
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        terms[i] = ldexp(random_between(&seed, -1, 1) / 3.0, 3 * (int)i - 350);
        sn_exact_add(&sum, terms[i]);
    }
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        sn_exact_add(&sum, -terms[7 * i % COUNT_OF(terms)]);
    assert_near(sn_exact_value(&sum), -0.1, 0);
}

static void the_mass_follows_every_edit(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    sn_shape tiles[TILES];
    sn_body raft = add_raft(world, tiles);
    assert_is_slab(world, raft, SIDE);
    sn_shape_def def = tile_def(5), star = def;
    star.mass = 1e14f;
    star.frame.p.y = 1e6f;
    assert_ok(sn_shape_set(world, tiles[5], &star));
    assert_within(read_info(world, raft).mass.center.y, 1e6, 1e-6);
    assert_ok(sn_shape_set(world, tiles[5], &def));
    for (int rows = SIDE; rows > 0; rows--) {
        assert_is_slab(world, raft, rows);
        for (int i = 0; i < SIDE; i++)
            assert_ok(sn_shape_destroy(world, tiles[(rows - 1) * SIDE + i]));
    }
    sn_world_destroy(world);
}

static void what_stood_on_a_removed_shape_falls(void **state) {
    (void)state;
    for (uint32_t type = SN_DYNAMIC; type <= SN_STATIC; type++) {
        sn_world *world = sn_world_create(NULL);
        sn_shape tiles[TILES];
        sn_body raft = add_raft(world, tiles), beads[TILES];
        sn_body_def def;
        assert_ok(sn_body_get(world, raft, &def, sizeof def));
        def.type = type;
        assert_ok(sn_body_set(world, raft, &def));
        sn_shape_def bead = shape_def_of(SN_BOX);
        bead.half_extents = (sn_vec3){0.05f, 0.05f, 0.05f};
        for (int i = 0; i < TILES; i++) {
            sn_vec3 at = tile_def(i).frame.p;
            beads[i] = make_body(world, SN_DYNAMIC, at.x - 100, TILE + 0.05, at.z);
            sn_shape_create(world, beads[i], &bead);
        }
        assert_ok(take_steps(world, 45));
        assert_int_equal(read_stats(world).awake_bodies, 0);
        for (int i = 0; i < TILES; i += 5) assert_ok(sn_shape_destroy(world, tiles[i]));
        assert_ok(take_steps(world, 20));
        for (int i = 0; i < TILES; i++)
            assert_near(read_state(world, beads[i]).pose.p.y, i % 5 ? TILE + 0.05 : 0.05, 2e-3);
        sn_world_destroy(world);
    }
}

static void edit_tile(sn_world *world, sn_body raft, sn_shape *tile, int index, uint64_t choice) {
    sn_shape_def def = tile_def(index);
    def.mass = 0.1f * (float)(1 + choice % 97);
    if (!sn_shape_exists(world, *tile)) {
        *tile = sn_shape_create(world, raft, &def);
    } else {
        assert_ok(choice % 2 ? sn_shape_destroy(world, *tile) : sn_shape_set(world, *tile, &def));
    }
}

/* The running sum and the shapes' lists of pairs are caches, which a load or a restore empties. */
static void a_load_between_edits_changes_nothing(void **state) {
    (void)state;
    uint64_t seed = 8;
    sn_world *kept = sn_world_create(NULL), *reloaded = sn_world_create(NULL);
    sn_shape tiles[TILES];
    add_raft(reloaded, tiles);
    sn_body raft = add_raft(kept, tiles);
    for (int turn = 0; turn < 120; turn++) {
        int index = (int)(random_bits(&seed) % TILES);
        uint64_t choice = random_bits(&seed);
        sn_shape same = tiles[index];
        edit_tile(kept, raft, &tiles[index], index, choice);
        edit_tile(reloaded, raft, &same, index, choice);
        if (turn % 4 == 0) assert_true(!take_steps(kept, 1) && !take_steps(reloaded, 1));
        if (turn % 7) continue;
        blob save = save_of(kept), snapshot = snapshot_of(kept);
        assert_true(saves_as(reloaded, save));
        assert_ok(turn % 2 ? sn_world_load(reloaded, save.bytes, save.size)
                           : sn_world_restore(reloaded, snapshot.bytes, snapshot.size));
        free(save.bytes);
        free(snapshot.bytes);
    }
    sn_world_destroy(kept);
    sn_world_destroy(reloaded);
}

/* A static raft creeps and jumps over a field of posts, whose leaves are mixed with its own. */
static void a_moved_compound_is_found_where_it_is(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    for (int i = 0; i < 100; i++) {
        sn_shape_def post = tile_def(i);
        post.frame.p =
            (sn_vec3){100 + 0.4f * (float)(i % 10), -TILE, 0.4f * (float)(i - i % 10) / 10};
        sn_shape_create(world, make_body(world, SN_STATIC, 0, 0, 0), &post);
    }
    sn_body raft = make_body(world, SN_STATIC, 0, 0, 0);
    sn_shape tiles[TILES];
    for (int i = 0; i < TILES; i++) {
        sn_shape_def def = tile_def(i);
        tiles[i] = sn_shape_create(world, raft, &def);
    }
    sn_body_state place = read_state(world, raft);
    for (int move = 0; move < 12; move++) {
        place.pose.p.z += move % 3 ? 0.3 : move % 2 ? -20 : 20;
        assert_ok(sn_body_set_states(world, &raft, 1, &place));
        if (move % 2) assert_ok(take_steps(world, 1));
        for (int i = 0; i < TILES; i++) {
            sn_vec3 at = tile_def(i).frame.p;
            sn_hit hit;
            assert_ok(sn_world_cast_ray(world, (sn_point){at.x, 1, at.z + place.pose.p.z},
                                        (sn_vec3){0, -2, 0}, NULL, &hit));
            assert_true(hit.shape.id == tiles[i].id);
        }
    }
    sn_body ball = make_solid(world, SN_SPHERE, 101, 1, 1 + place.pose.p.z);
    assert_ok(take_steps(world, 45));
    assert_at_least(read_state(world, ball).pose.p.y, TILE / 2);
    sn_world_destroy(world);
}

enum { DECK = 3 * SIDE };

typedef enum { ADDS, CHANGES, REMOVES, TELEPORTS, RETYPES, RELOADS, STEPS, SETS_OFF } act;

static void perform(sn_world *world, sn_body deck, sn_shape spare, act what, bool by_target) {
    sn_shape_def tile = tile_def(DECK);
    sn_body_state now = read_state(world, deck);
    sn_body_def def;
    assert_ok(sn_body_get(world, deck, &def, sizeof def));
    if (what == ADDS) sn_shape_create(world, deck, &tile);
    if (what == CHANGES && sn_shape_exists(world, spare))
        assert_ok(sn_shape_set(world, spare, &tile));
    if (what == REMOVES && sn_shape_exists(world, spare)) assert_ok(sn_shape_destroy(world, spare));
    if (what == STEPS) assert_ok(take_steps(world, 1));
    if (what == RETYPES) {
        def.type = def.type == SN_KINEMATIC ? SN_DYNAMIC : SN_KINEMATIC;
        assert_ok(sn_body_set(world, deck, &def));
    } else if (what == RELOADS) {
        blob save = save_of(world);
        assert_ok(sn_world_load(world, save.bytes, save.size));
        free(save.bytes);
    } else if (what == TELEPORTS) {
        now.pose.p.z += 3;
        assert_ok(sn_body_set_states(world, &deck, 1, &now));
    } else if (what == SETS_OFF && by_target && def.type == SN_KINEMATIC) {
        now.pose.p.z += 1;
        assert_ok(sn_body_move_to(world, deck, &now.pose));
    } else if (what == SETS_OFF && def.type != SN_STATIC) {
        now.velocity.z = 60;
        assert_ok(sn_body_set_states(world, &deck, 1, &now));
    }
}

/* A deck of any type is new or has come to rest, and then meets any two acts with a start before,
 * between or after them. Under SINEW_VALIDATE each step also checks which tree its shapes are in.
 */
static void a_compound_that_sets_off_is_found_where_it_goes(void **state) {
    (void)state;
    uint64_t seed = 9;
    for (int run = 0; run < 300; run++) {
        sn_world *world = sn_world_create(NULL);
        sn_body deck = make_body(world, (uint32_t)run % 3, 0, 0, 0);
        sn_shape tiles[DECK + 1];
        for (int i = 0; i <= DECK; i++) {
            sn_shape_def def = tile_def(i);
            tiles[i] = sn_shape_create(world, deck, &def);
        }
        if (run % 2) {
            assert_ok(take_steps(world, 1));
            if (run % 3 == SN_DYNAMIC) assert_ok(sn_body_set_awake(world, deck, 0));
            assert_ok(take_steps(world, 1));
        }
        uint64_t start = random_bits(&seed) % 3;
        for (uint64_t i = 0; i < 3; i++)
            perform(world, deck, tiles[DECK],
                    i == start ? SETS_OFF : (act)(random_bits(&seed) % SETS_OFF), run % 4 < 2);
        assert_ok(take_steps(world, 5));
        sn_pose pose = read_state(world, deck).pose;
        for (int i = 0; i < DECK; i++) {
            sn_point above = sn_pose_from_frame(pose, tile_def(i).frame).p;
            above.y += 1;
            sn_hit hit;
            assert_ok(sn_world_cast_ray(world, above, (sn_vec3){0, -2, 0}, NULL, &hit));
            assert_true(hit.shape.id == tiles[i].id);
        }
        sn_world_destroy(world);
    }
}

/* The ferry leaves in the step after it is built, and has sailed its own width many times over when
 * a ball is dropped on it. */
static void a_new_ferry_bears_a_load_with_or_without_a_save(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int reloads = 0; reloads < 2; reloads++) {
        sn_world *world = sn_world_create(NULL);
        sn_body ferry = make_body(world, SN_KINEMATIC, -101, 0, 0);
        for (int i = 0; i < TILES; i++) {
            sn_shape_def def = tile_def(i);
            sn_shape_create(world, ferry, &def);
        }
        perform(world, ferry, (sn_shape){0}, SETS_OFF, false);
        assert_ok(take_steps(world, 20));
        if (reloads) perform(world, ferry, (sn_shape){0}, RELOADS, false);
        sn_body ball = make_solid(world, SN_SPHERE, 0, 1, read_state(world, ferry).pose.p.z + 1.5);
        perform(world, ball, (sn_shape){0}, SETS_OFF, false);
        assert_ok(take_steps(world, 40));
        assert_at_least(read_state(world, ball).pose.p.y, TILE / 2);
        hashes[reloads] = sn_world_hash(world);
        sn_world_destroy(world);
    }
    assert_true(hashes[0] == hashes[1]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exact_sum_forgets_what_is_taken_out),
        cmocka_unit_test(the_mass_follows_every_edit),
        cmocka_unit_test(what_stood_on_a_removed_shape_falls),
        cmocka_unit_test(a_load_between_edits_changes_nothing),
        cmocka_unit_test(a_moved_compound_is_found_where_it_is),
        cmocka_unit_test(a_compound_that_sets_off_is_found_where_it_goes),
        cmocka_unit_test(a_new_ferry_bears_a_load_with_or_without_a_save),
    };
    return RUN_TESTS(tests, argc, argv);
}
