/* Light mechanisms under heavy loads: a chain, a welded beam and a bridge. */
#include "catalog.h"
#include "parts.h"
#include "show/exhibit.h"

enum { LOAD, HERTZ, RATING };

typedef struct {
    exhibit_controls controls;
    sn_body load;
} loaded;

static void tune_loaded(scene *s, const double *knobs) {
    const loaded *state = s->state;
    exhibit_set_mass(s, state->load, knobs[LOAD]);
    exhibit_soften(s, knobs[HERTZ], 1);
    for (int i = 0; i < s->joint_count; i++) {
        sn_joint_def def = scene_get_joint(s, s->joints[i]);
        def.break_force = (float)(1000 * knobs[RATING]);
        scene_set_joint(s, s->joints[i], def);
    }
}

static void set_load(scene *s, sn_body load) {
    ((loaded *)s->state)->load = load;
    exhibit_paint(s, load, PAINT_ORANGE);
}

#define LOADED_KNOBS(mass)                                                                         \
    {                                                                                              \
        {"Load", "kg", 1, 2000, mass}, {"Joint stiffness", "Hz", 1, 60, 0, true},                  \
            {"Joints break at", "kN", 0.1, 1000, 1000},                                            \
    }

static void build_chain(scene *s) {
    scene_ground(s, dp_at(0, 0, 0));
    exhibit_block(s, dv(0, 0.06, -1.1), dv(0.7, 0.12, 0.7), PAINT_STONE);
    exhibit_block(s, dv(0, 1.45, -1.1), dv(0.14, 2.9, 0.14), PAINT_BLUE);
    sn_body arm = exhibit_block(s, dv(0, 2.97, -0.53), dv(0.14, 0.14, 1.3), PAINT_BLUE);
    exhibit_trim(s, arm, SN_SPHERE, dp_at(0, -0.08, 0.53), dv(0.045, 0, 0), PAINT_IRON);
    chain_spec spec = chain_defaults();
    spec.from = dv(0, 2.87, 0);
    spec.direction = dv(1, -0.5, 0);
    spec.weight_radius = spec.weight_offset = 0.22;
    s->shape.user_data = PAINT_LINK;
    set_load(s, add_chain(s, spec));
}

const exhibit chain_exhibit = {
    .title = "Chain",
    .def = {.name = "chain",
            .summary = "Links of 50 g carry a thousand times their mass. Switch to the wide "
                       "solver to see what iterating alone makes of it.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(loaded),
            .build = build_chain},
    .knobs = LOADED_KNOBS(50),
    .tune = tune_loaded,
    .eye = {1.8, 1.9, 7.2},
    .target = {0, 1.55, 0},
    .pull = 2000,
};

static void build_beam(scene *s) {
    const double side = 0.2, height = 1.3;
    const int cubes = 14;
    scene_ground(s, dp_at(0, 0, 0));
    sn_body last = exhibit_block(s, dv(-0.3, 0.9, 0), dv(0.6, 1.8, 1), PAINT_STONE);
    for (int i = 0; i <= cubes; i++) {
        double size = i < cubes ? side : 2.5 * side;
        s->shape.user_data = i % 2 ? PAINT_STEEL : PAINT_BLUE;
        sn_body cube = scene_cube(s, dv(i * side + size / 2, height, 0), size, 1);
        scene_join(s, SN_WELD, last, cube, dp_at(i * side, height, 0));
        last = cube;
    }
    set_load(s, last);
}

const exhibit beam_exhibit = {
    .title = "Welded beam",
    .def = {.name = "beam",
            .summary = "Fourteen welded 1 kg cubes hold a load out level. Give the welds a "
                       "frequency and the beam becomes a spring.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(loaded),
            .build = build_beam},
    .knobs = LOADED_KNOBS(100),
    .tune = tune_loaded,
    .eye = {1.4, 2, 7}, /* square on, or perspective would look like sag */
    .target = {1.4, 1.15, 0},
    .pull = 2000,
};

/* The measured bridge, between two piers, with crates to throw about. */
static void build_bridge(scene *s) {
    const double depth = 2;
    s->shape.user_data = PAINT_WOOD;
    bridge_drop_scene.build(s);
    set_load(s, s->bodies[s->body_count - 1]);
    double span = scene_get_joint(s, s->joints[s->joint_count - 1]).frame_a.p.x;
    scene_ground(s, dp_at(0, -depth, 0));
    for (int side = 0; side < 2; side++)
        exhibit_block(s, dv(side ? span + 0.83 : -0.83, -depth / 2, 0), dv(1.6, depth, 1.8),
                      PAINT_STONE);
    s->shape.user_data = PAINT_BLUE;
    for (int i = 0; i < 3; i++)
        scene_cube(s, dv(i < 2 ? -0.3 - 0.45 * i : -0.5, i < 2 ? 0.2 : 0.6, 0), 0.4, 10);
}

const exhibit bridge_exhibit = {
    .title = "Bridge",
    .def = {.name = "plank-bridge",
            .summary = "A heavy ball lands on twenty hinged 1 kg planks. Lower the joints' rating "
                       "until one breaks.",
            .kind = SCENE_SHOW,
            .count = 20,
            .state_size = sizeof(loaded),
            .build = build_bridge},
    .knobs = LOADED_KNOBS(100),
    .tune = tune_loaded,
    .eye = {4.6, 3.2, 13},
    .target = {2.7, -0.3, 0},
    .pull = 2500,
};
