/* The measured block and tackle, on a gantry. */
#include "kits/block_and_tackle.h"
#include "machines/machines.h"
#include "parts.h"
#include "show/exhibit.h"

enum { LOAD, PULL, HAULED };

typedef struct {
    exhibit_controls controls;
    tackle_parts tackle;
} hoist;

#define FLOOR 1.28 /* just under the block */
#define HAUL_SPEED 0.5
#define RUN_BACK_SPEED 0.6

static void add_gantry(scene *s) {
    const double top = 5.35;
    sn_body beam = exhibit_block(s, dv(0.45, top, 0), dv(2.9, 0.14, 0.24), PAINT_BLUE);
    for (int side = -1; side <= 1; side += 2) {
        double x = 0.45 + 1.3 * side;
        exhibit_block(s, dv(x, (top + FLOOR) / 2, 0), dv(0.12, top - FLOOR, 0.12), PAINT_BLUE);
        exhibit_block(s, dv(x, FLOOR + 0.05, 0), dv(0.4, 0.1, 1), PAINT_STONE);
        for (int i = 0; i < 2; i++)
            exhibit_trim(s, beam, SN_BOX, dp_at(0.6 * i - 0.15, -0.22, 0.07 * side),
                         dv(0.035, 0.17, 0.01), PAINT_IRON);
    }
    exhibit_trim(s, beam, SN_BOX, dp_at(-0.6, -0.21, 0), dv(0.025, 0.15, 0.025), PAINT_IRON);
}

/* Straps from the block up to its sheaves' axles. */
static void add_straps(scene *s, sn_body block) {
    for (int i = 0; i < 4; i++)
        exhibit_trim(s, block, SN_BOX, dp_at(i & 1 ? 0.3 : -0.3, 0.32, i & 2 ? 0.07 : -0.07),
                     dv(0.035, 0.32, 0.01), PAINT_IRON);
}

static void build(scene *s) {
    hoist *state = s->state;
    scene_ground(s, dp_at(0, FLOOR, 0));
    add_gantry(s);
    s->shape.user_data = PAINT_TYRE;
    state->tackle = add_block_and_tackle(s);
    exhibit_paint(s, state->tackle.block, PAINT_ORANGE);
    add_straps(s, state->tackle.block);
    exhibit_trim(s, state->tackle.handle, SN_SPHERE, dp_at(0, 0, 0), dv(0.06, 0, 0), PAINT_LAMP);
}

static void tune(scene *s, const double *knobs) {
    const hoist *state = s->state;
    exhibit_set_mass(s, state->tackle.block, knobs[LOAD]);
    sn_joint_def def = scene_get_joint(s, state->tackle.winch);
    make_servo(&def.linear, knobs[PULL]);
    def.linear.servo_speed = (float)HAUL_SPEED;
    def.linear.target.x = (float)knobs[HAULED];
    scene_set_joint(s, state->tackle.winch, def);
}

/* A load that is too heavy for the winch would fall, fling the handle up and throw the rope off the
 * sheaves. So a limit follows the handle, and lets it run back only slowly. */
static void govern(scene *s) {
    sn_joint winch = ((const hoist *)s->state)->tackle.winch;
    sn_joint_def def = scene_get_joint(s, winch);
    def.x.lower = (float)(scene_joint_pose(s, winch).p.x - RUN_BACK_SPEED * s->dt);
    scene_set_joint(s, winch, def);
}

static void measure(scene *s) {
    const hoist *state = s->state;
    scene_record(s, 0, state->controls.knobs[LOAD] * GRAVITY);
    scene_record(s, 1,
                 TACKLE_HANDLE_MASS * GRAVITY - scene_joint_state(s, state->tackle.winch).force.y);
}

const exhibit tackle_exhibit = {
    .title = "Block and tackle",
    .def = {.name = "hoist",
            .summary = "Four falls of rope share the load, so a quarter of its weight lifts it. "
                       "Only contact keeps the rope on its sheaves.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(hoist),
            .build = build,
            .control = govern,
            .measure = measure,
            .figures = {{"Load's weight", "N"}, {"Pull on the rope", "N"}}},
    .knobs = {{"Load", "kg", 20, 500, 200},
              {"Winch cap", "N", 100, 3000, 1000},
              {"Rope hauled in", "m", 0, 2.1, 2}},
    .tune = tune,
    .eye = {2.7, 3.9, 8.6},
    .target = {0.45, 3.2, 0},
    .pull = 1000,
};
