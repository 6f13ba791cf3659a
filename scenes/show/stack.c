/* A heavy drum on a tower of light blocks, with no joints. */
#include "contact/props.h"
#include "show/exhibit.h"

enum { LOAD, BLOCK, FRICTION };

enum { LAYERS = 6, ABREAST = 3 };

typedef struct {
    exhibit_controls controls;
    sn_body blocks[LAYERS * ABREAST], drum;
} tower;

#define BLOCK_LENGTH 0.9
#define BLOCK_HEIGHT 0.18
#define DRUM_HEIGHT 0.6
#define DRUM_SEAT (LAYERS * BLOCK_HEIGHT + DRUM_HEIGHT / 2)

static void build(scene *s) {
    tower *state = s->state;
    scene_collide_all(s);
    scene_ground(s, dp_at(0, 0, 0));
    s->shape.user_data = PAINT_WOOD;
    for (int i = 0; i < LAYERS * ABREAST; i++) {
        int layer = i / ABREAST;
        dpose middle = {{0, BLOCK_HEIGHT * (layer + 0.5), 0},
                        dq_about(dv(0, layer % 2 * PI / 2, 0))};
        state->blocks[i] = scene_box(s, dp_mul(middle, dp_at(0, 0, 0.33 * (i % ABREAST - 1))),
                                     dv(BLOCK_LENGTH, BLOCK_HEIGHT, 0.24), 1);
    }
    s->shape.user_data = PAINT_ORANGE;
    state->drum =
        scene_cylinder(s, dp_along(dv(0, DRUM_SEAT, 0), dv(0, 1, 0)), DRUM_HEIGHT, 0.5, 1);
}

static void tune(scene *s, const double *knobs) {
    const tower *state = s->state;
    exhibit_set_mass(s, state->drum, knobs[LOAD]);
    for (int i = 0; i < LAYERS * ABREAST; i++) {
        sn_shape_def def;
        sn_shape shape = exhibit_shape(s, state->blocks[i], &def);
        def.mass = (float)knobs[BLOCK];
        def.friction = (float)knobs[FRICTION];
        sn_shape_set(s->world, shape, &def);
    }
}

static void measure(scene *s) {
    const tower *state = s->state;
    scene_record(s, 0, state->controls.knobs[LOAD] * GRAVITY);
    scene_record(s, 1, DRUM_SEAT - scene_center(s, state->drum).y);
}

const exhibit stack_exhibit = {
    .title = "Stack",
    .def = {.name = "loaded-stack",
            .summary = "A tonne stands on six layers of loose 1 kg blocks. Pull one out, or switch "
                       "to the wide solver and watch the load sink.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(tower),
            .build = build,
            .measure = measure,
            .figures = {{"Load's weight", "N"}, {"Load has sunk", "m"}}},
    .knobs = {{"Load", "kg", 1, 5000, 1000},
              {"Each block", "kg", 0.5, 50, 1},
              {"Blocks' friction", "", 0.05, 1, 0.6}},
    .tune = tune,
    .eye = {2.6, 1.9, 4},
    .target = {0, 0.8, 0},
    .pull = 8000,
};
