/* A crane swings a heavy ball on a light rope into a brick wall. */
#include <sinew/rope.h>

#include "show/exhibit.h"

enum { MASS, LENGTH, WINCH };

typedef struct {
    exhibit_controls controls;
    sn_body ball;
    sn_rope rope;
} wrecker;

#define HOOK_HEIGHT 6.5
#define ROPE_LENGTH 4.6
#define BALL_RADIUS 0.55

static void add_tower(scene *s) {
    const double mast_z = -4.2, half = 0.3, top = HOOK_HEIGHT + 0.2;
    exhibit_block(s, dv(0, 0.2, mast_z), dv(1.8, 0.4, 1.8), PAINT_STONE);
    s->shape.user_data = PAINT_ORANGE;
    const dvec corners[] = {{-half, 0, -half}, {half, 0, -half}, {half, 0, half}, {-half, 0, half}};
    for (int i = 0; i < 4; i++) {
        dvec foot = dv_add(corners[i], dv(0, 0.4, mast_z));
        dvec next = dv_add(corners[(i + 1) % 4], dv(0, 0.4, mast_z));
        scene_link(s, foot, dv(foot.x, top + 0.1, foot.z), 0.045, 0);
        for (int bay = 0; bay < 7; bay++) {
            dvec from = bay % 2 ? next : foot, to = bay % 2 ? foot : next;
            from.y += 0.9 * bay;
            to.y += 0.9 * (bay + 1);
            scene_link(s, from, to, 0.025, 0);
        }
    }
    sn_body jib = exhibit_block(s, dv(0, top + 0.1, -2.7), dv(0.4, 0.3, 6.2), PAINT_ORANGE);
    exhibit_block(s, dv(0, top - 0.35, -5.3), dv(0.8, 0.6, 0.9), PAINT_STONE);
    dpose sheave = {{0, -0.25, 2.7}, dq_about(dv(PI / 2, 0, 0))};
    exhibit_trim(s, jib, SN_CYLINDER, sheave, dv(0.18, 0.1, 0), PAINT_IRON);
}

/* Odd rows are shifted by half a brick, and cut off at the ends. */
static void add_wall(scene *s) {
    const double height = 0.3, length = 0.6, end = 3.5 * length;
    s->shape.user_data = PAINT_BRICK;
    for (int row = 0; row < 9; row++) {
        for (int i = 0; i < 7 + row % 2; i++) {
            double start = (i - 0.5 * (row % 2)) * length - end;
            double from = fmax(start, -end), to = fmin(start + length, end);
            scene_box(s, dp_at(0.9, (row + 0.5) * height, (from + to) / 2),
                      dv(0.36, height, to - from - 0.01), 40 * (to - from));
        }
    }
}

static void build(scene *s) {
    wrecker *state = s->state;
    scene_ground(s, dp_at(0, 0, 0));
    s->shape.group = 0;
    add_tower(s);
    add_wall(s);

    dvec hook = dv(0, HOOK_HEIGHT, 0), away = unit_circle(-150 * DEGREE);
    s->shape.user_data = PAINT_IRON;
    state->ball = scene_sphere(s, dv_step(hook, away, ROPE_LENGTH + BALL_RADIUS), BALL_RADIUS, 1);
    sn_rope_def rope;
    sn_rope_def_init(&rope, sizeof rope);
    rope.b = state->ball;
    rope.at_a = hook;
    rope.at_b = dv_step(hook, away, ROPE_LENGTH);
    rope.radius = 0.04f;
    rope.link_length = 0.2f;
    rope.mass_per_metre = 1;
    rope.solver = SN_SOLVER_AUTO;
    state->rope = sn_rope_create(s->world, &rope);
}

static void tune(scene *s, const double *knobs) {
    exhibit_set_mass(s, ((const wrecker *)s->state)->ball, knobs[MASS]);
}

static void run_winch(scene *s) {
    const wrecker *state = s->state;
    sn_rope_info info = {0};
    sn_rope_inspect(s->world, state->rope, &info, sizeof info);
    double wanted = state->controls.knobs[LENGTH] - info.length;
    double speed = fabs(wanted) < 0.01 ? 0 : fmin(fmax(3 * wanted, -1), 1);
    sn_rope_reel(s->world, state->rope, (float)speed, (float)(1000 * state->controls.knobs[WINCH]),
                 s->dt);
}

const exhibit wrecking_ball_exhibit = {
    .title = "Wrecking ball",
    .def = {.name = "demolition",
            .summary = "A ball of half a tonne on a rope of five kilograms. The rope collides, "
                       "reels in and out, and does not stretch.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(wrecker),
            .build = build,
            .control = run_winch},
    .knobs = {{"Ball", "kg", 10, 5000, 500},
              {"Rope length", "m", 1, 10, ROPE_LENGTH},
              {"Winch cap", "kN", 1, 100, 20}},
    .tune = tune,
    .eye = {7, 4.2, 12},
    .target = {0.4, 3.1, -0.4},
    .pull = 8000,
};
