/* However the wide path cuts up its work, every body must come out with the same bits. CI runs this
 * under the thread sanitizer too. */
#include "speed/speed.h"
#include "support/scenes.h"
#include "support/threads.h"

static const sn_team_def teams[] = {
    {1, NULL, NULL}, {2, NULL, NULL}, {3, run_backwards, NULL}, {4, NULL, NULL}};

static void open_on(scene *s, sn_team_def team) {
    open_world(s, on_wide);
    give_every_thread_a_worker(s->world, team);
}

static uint64_t digest_of_bodies(const scene *s, int first, int count) {
    uint64_t digest = 0;
    for (int i = first; i < first + count; i++) {
        sn_body_state state;
        uint64_t words[sizeof state / sizeof(uint64_t)];
        assert_ok(sn_body_states(s->world, &s->bodies[i], 1, &state));
        memcpy(words, &state, sizeof words);
        for (size_t w = 0; w < COUNT_OF(words); w++) digest = (digest + words[w]) * 0x100000001b3u;
    }
    return digest;
}

static sn_body add_kinematic_box(scene *s, dpose pose, dvec sides, dvec velocity) {
    s->body.type = SN_KINEMATIC;
    sn_body box = scene_box(s, pose, sides, 1);
    s->body.type = SN_DYNAMIC;
    scene_set_motion(s, box, velocity, dv(0, 0.02, 0));
    return box;
}

enum { PLOTS = 150 };

/* A ragdoll or a stack on the shared lift, or a chain that hangs from a kinematic body of its own.
 */
static void add_plot(scene *s, int plot) {
    dpose base = s->place;
    start_copy(s, base, (dpose){grid_place(plot, PLOTS, 3, 3), dq_about(dv(0, plot, 0))});
    if (plot % 3 == 0) {
        add_limp_ragdoll(s, 1);
    } else if (plot % 3 == 1) {
        s->shape.group = 0;
        for (int i = 0; i < 2 + plot % 7; i++)
            scene_cube(s, dv(0.02 * i, 0.2 + 0.4 * i, 0), 0.4, 1);
    } else {
        sn_body last = add_kinematic_box(s, dp_at(0, 2, 0), dv(0.1, 0.1, 0.1), dv(0, 0, 0.5));
        for (int i = 0; i < 2 + plot % 5; i++) {
            sn_body link = scene_link(s, dv(0.2 * i, 2, 0), dv(0.2 * i + 0.2, 2, 0), 0.03, 1);
            scene_join(s, i % 2 ? SN_POINT : SN_HINGE, last, link, dp_at(0.2 * i, 2, 0));
            last = link;
        }
    }
    s->place = base;
}

/* Builds plots `first` to `end` - 1, steps them, and gives a digest of each. */
static void run_plots(sn_team_def team, int first, int end, uint64_t digests[PLOTS]) {
    scene s;
    open_on(&s, team);
    add_kinematic_box(&s, dp_at(0, -0.5, 0), dv(50, 1, 50), dv(0.1, 0.3, 0));
    int starts[PLOTS + 1];
    for (int plot = first; plot < end; plot++) {
        starts[plot] = s.body_count;
        s.shape.group = 2 + (uint32_t)plot;
        add_plot(&s, plot);
    }
    starts[end] = s.body_count;
    run_for(&s, 0.1);
    for (int plot = first; plot < end; plot++)
        digests[plot] = digest_of_bodies(&s, starts[plot], starts[plot + 1] - starts[plot]);
    close_world(&s);
}

static void an_island_in_a_crowd_moves_as_it_does_alone(void **state) {
    (void)state;
    uint64_t alone[PLOTS], together[PLOTS];
    for (int plot = 0; plot < PLOTS; plot++) run_plots(teams[0], plot, plot + 1, alone);
    for (size_t team = 0; team < COUNT_OF(teams); team++) {
        run_plots(teams[team], 0, PLOTS, together);
        assert_memory_equal(together, alone, sizeof alone);
    }
}

typedef struct {
    int width, rows;
    int rod_stripes; /* every so many rows are held by rods; 0 for none */
    int tacks;       /* joints between rows that are far apart */
    bool grounded;
    size_t teams;
} cloth;

static dvec knot(const cloth *c, int index) {
    int row = index / c->width;
    return dv(0.2 * (index % c->width), 0.05, 0.2 * row);
}

/* Knots move every which way, so that every joint has work to do from the first substep. */
static void add_cloth(scene *s, const cloth *c) {
    int count = c->width * c->rows;
    for (int i = 0; i < count; i++)
        scene_set_motion(s, scene_sphere(s, knot(c, i), 0.05, 1), scatter_vector(i, 0),
                         scatter_vector(i, 3));
    sn_body bar = add_kinematic_box(s, dp_at(0, 1, -1), dv(0.1, 0.1, 0.1), dv(0, 0.2, 0));
    for (int i = 0; i < count; i++) {
        dvec at = knot(c, i);
        if (i % c->width)
            scene_join(s, SN_POINT, s->bodies[i - 1], s->bodies[i], dp_at(at.x - 0.1, at.y, at.z));
        sn_body above = i < c->width ? bar : s->bodies[i - c->width];
        if (c->rod_stripes && i / c->width % c->rod_stripes == 1)
            scene_add_joint(s,
                            scene_distance_def(s, above, s->bodies[i], knot(c, i - c->width), at));
        else
            scene_join(s, SN_POINT, above, s->bodies[i], dp_at(at.x, at.y, at.z - 0.1));
    }
    for (int i = 1; i <= c->tacks; i++) {
        int a = count * i / (c->tacks + 2), b = a + 9 * c->width;
        scene_add_joint(s,
                        scene_distance_def(s, s->bodies[a], s->bodies[b], knot(c, a), knot(c, b)));
    }
    if (c->grounded) scene_ground(s, dp_at(0, 0, 0));
}

/* Gears are solved in order, so the tile that has them takes one whole pass after another. */
static void add_distant_gears(scene *s) {
    sn_joint axles[2];
    for (int i = 0; i < 2; i++) {
        dpose at = dp_at(-10, 5, i);
        axles[i] = scene_join(s, SN_HINGE, SN_WORLD, scene_cylinder(s, at, 0.1, 0.3, 1), at);
    }
    scene_add_gear(s, scene_gear_def(axles[0], axles[1], 2));
}

static uint64_t run_cloth(const cloth *c, sn_team_def team, bool in_waves) {
    scene s;
    open_on(&s, team);
    add_cloth(&s, c);
    if (!in_waves) add_distant_gears(&s);
    run_for(&s, 2.0 / 60);
    uint64_t digest = digest_of_bodies(&s, 0, c->width * c->rows);
    close_world(&s);
    return digest;
}

static void waves_give_what_whole_passes_give(void **state) {
    (void)state;
    const cloth cloths[] = {
        {.width = 37, .rows = 150, .teams = 4},
        {.width = 20, .rows = 250, .rod_stripes = 4, .grounded = true, .teams = 4},
        {.width = 50, .rows = 100, .tacks = 5, .teams = 3},
        {.width = 15, .rows = 2300, .teams = 2}, /* long enough for a wave to carry a whole step */
    };
    for (const cloth *c = cloths; c < cloths + COUNT_OF(cloths); c++) {
        uint64_t expected = run_cloth(c, teams[0], false);
        for (size_t team = 0; team < c->teams; team++)
            assert_true(run_cloth(c, teams[team], true) == expected);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_island_in_a_crowd_moves_as_it_does_alone),
        cmocka_unit_test(waves_give_what_whole_passes_give),
    };
    return RUN_TESTS(tests, argc, argv);
}
