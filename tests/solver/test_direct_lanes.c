/* A direct block must come out the same whatever shares its lanes. */
#include "support/scenes.h"

#include "speed/speed.h"

enum { STRANDS = 23 };

typedef struct {
    bool hangs, from_tip, turned;
    double height; /* above the ground, or 0 for no ground */
    bool crowded;  /* wide bodies fall on them */
} strand_style;

static dvec node_of(int strand, int node) { return dv(0.1 * node, 0.02 * (node % 3), strand); }

static void join_links(scene *s, strand_style style, sn_body before, sn_body after, dvec at) {
    bool turned = style.turned && before.id != SN_WORLD.id;
    scene_join(s, SN_POINT, turned ? after : before, turned ? before : after,
               dp_at(at.x, at.y, at.z));
}

/* From 2 to 46 links, so on both sides of every threshold of length. */
static void add_strand(scene *s, strand_style style, int strand) {
    int links = 2 + 2 * (strand * 7 % STRANDS), first = s->body_count;
    s->shape.group = (uint32_t)strand + 1;
    for (int i = 0; i < links; i++)
        scene_link(s, node_of(strand, i), node_of(strand, i + 1), 0.02, i + 1 < links ? 0.05 : 5);
    for (int i = 0; i < links; i++) {
        int node = style.from_tip && strand % 2 ? links - 1 - i : i;
        if (node > 0 || style.hangs)
            join_links(s, style, node ? s->bodies[first + node - 1] : SN_WORLD,
                       s->bodies[first + node], node_of(strand, node));
    }
    scene_set_motion(s, s->bodies[first + links - 1], dv(2, -1, 0.3), dv(0, 5, 9));
}

static void add_wide_pair(scene *s, int strand) {
    s->shape.group = 100;
    dvec at = dv(0.1, 0.12, strand);
    sn_body a = scene_cube(s, at, 0.1, 0.1), b = scene_cube(s, dv_add(at, dv(0.2, 0, 0)), 0.1, 0.1);
    sn_joint_def def = scene_joint_def(s, SN_POINT, a, b, dp_at(0.2, 0.12, strand));
    def.solver = SN_SOLVER_WIDE;
    scene_add_joint(s, def);
}

static uint64_t hash_of_strands(strand_style style, uint32_t simd) {
    scene s;
    open_world(&s, (scene_variant){.simd = simd});
    if (style.height > 0) scene_ground(&s, dp_at(0, -style.height, 0));
    for (int strand = 0; strand < STRANDS; strand++) {
        add_strand(&s, style, strand);
        if (style.crowded) add_wide_pair(&s, strand);
    }
    run_for(&s, 0.7);
    uint64_t hash = sn_world_hash(s.world);
    close_world(&s);
    return hash;
}

/* The portable kernels have one lane, so there no strand is padded. */
static void assert_lanes_change_nothing(strand_style style) {
    const uint32_t sets[] = {SN_SIMD_SSE2, SN_SIMD_AVX2, SN_SIMD_BEST};
    uint64_t alone = hash_of_strands(style, SN_SIMD_PORTABLE);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (sn_simd_available(sets[i])) assert_true(hash_of_strands(style, sets[i]) == alone);
}

static void hanging_strands_of_unlike_lengths(void **state) {
    (void)state;
    assert_lanes_change_nothing((strand_style){.hangs = true});
}

static void floating_strands_of_unlike_lengths(void **state) {
    (void)state;
    assert_lanes_change_nothing((strand_style){.hangs = false});
}

static void strands_joined_in_unlike_orders(void **state) {
    (void)state;
    assert_lanes_change_nothing((strand_style){.hangs = true, .from_tip = true, .turned = true});
}

static void strands_that_land_on_the_ground(void **state) {
    (void)state;
    assert_lanes_change_nothing((strand_style){.hangs = true, .height = 0.6});
    assert_lanes_change_nothing((strand_style){.hangs = false, .height = 0.3});
}

static void strands_under_wide_bodies(void **state) {
    (void)state;
    assert_lanes_change_nothing((strand_style){.hangs = true, .height = 0.1, .crowded = true});
}

static uint64_t hash_of_plots(uint32_t simd) {
    scene s;
    scene_variant variant = {.count = 5, .solver = SN_SOLVER_DIRECT, .simd = simd};
    assert_true(scene_open(&s, &mixed_scene, &variant));
    run_for(&s, 1.2);
    uint64_t hash = sn_world_hash(s.world);
    close_world(&s);
    return hash;
}

/* Their lanes have unlike contacts, and need unlike numbers of rounds. */
static void cars_and_falling_ragdolls(void **state) {
    (void)state;
    assert_true(hash_of_plots(SN_SIMD_PORTABLE) == hash_of_plots(SN_SIMD_BEST));
}

/* Hinged boxes, long enough to skip relaxing while they touch nothing. */
static void add_track(scene *s, uint64_t *seed, int track) {
    s->shape.group = (uint32_t)track + 1;
    s->shape.friction = track % 4 ? random_between(seed, 0.1f, 1) : 0;
    s->shape.restitution = track % 3 ? 0 : 0.5f;
    s->shape.rolling_resistance = track % 5 ? 0 : 0.01f;
    s->place = (dpose){dv(0, random_between(seed, 0.4f, 1.2f), 3 * track),
                       dq_about(dv_from(random_vector(seed, 0.3f)))};
    sn_body last = SN_WORLD;
    for (int i = -8; i < 8; i++) {
        sn_body box = scene_box(s, dp_at(0.1 * i + 0.05, 0, 0), dv(0.1, 0.05, 0.2),
                                random_between(seed, 0.1f, 3));
        if (i > -8) scene_join(s, SN_HINGE, last, box, dp_along(dv(0.1 * i, 0, 0), dv(0, 0, 1)));
        last = box;
    }
    scene_set_motion(s, last, dv_from(random_vector(seed, 5)), dv(0, 0, 0));
}

static uint64_t hash_of_tracks(uint64_t seed, uint32_t simd) {
    scene s;
    open_world(&s, (scene_variant){.simd = simd});
    scene_ground(&s, dp_at(0, 0, 0));
    for (int track = 0; track < 7; track++) add_track(&s, &seed, track);
    run_for(&s, 0.7);
    uint64_t hash = sn_world_hash(s.world);
    close_world(&s);
    return hash;
}

static void tracks_of_unlike_materials_that_land_in_turn(void **state) {
    (void)state;
    uint64_t first = setting("SINEW_SEED", 0);
    for (uint64_t seed = first; seed < first + setting("SINEW_COUNT", 1); seed++)
        if (hash_of_tracks(seed, SN_SIMD_PORTABLE) != hash_of_tracks(seed, SN_SIMD_BEST))
            fail_msg("SINEW_SEED=%lu", (unsigned long)seed);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hanging_strands_of_unlike_lengths),
        cmocka_unit_test(floating_strands_of_unlike_lengths),
        cmocka_unit_test(strands_joined_in_unlike_orders),
        cmocka_unit_test(strands_that_land_on_the_ground),
        cmocka_unit_test(strands_under_wide_bodies),
        cmocka_unit_test(cars_and_falling_ragdolls),
        cmocka_unit_test(tracks_of_unlike_materials_that_land_in_turn),
    };
    return RUN_TESTS(tests, argc, argv);
}
