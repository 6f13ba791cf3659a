/* A character in a yard, with stairs, a plank bridge, a turntable, a see-saw and things to push. */
#include "contact/props.h"
#include "kits/characters.h"
#include "kits/walk_course.h"
#include "machines/machines.h"
#include "show/exhibit.h"

enum { SPEED, STRENGTH, STEP_HEIGHT };

typedef struct {
    exhibit_controls controls;
    sn_character walker;
    sn_body outfit; /* only for looks. The capsule never turns, so this keeps the heading. */
} yard;

#define JUMP_SPEED 4.5
#define TURN_RATE 12.0 /* 1/s: the share of its way to a new heading that it turns in a second */

/* Two flights that run away from the camera, with the bridge between their landings. */
static void add_crossing(scene *s) {
    sn_joint anchors[2];
    dpose usual = s->place;
    s->place = dp_mul(usual, (dpose){{0, 0, -9}, dq_about(dv(0, PI, 0))});
    s->shape.user_data = PAINT_WOOD;
    dvec far_end = add_plank_bridge(s, dv(1, 1.8, -4.5), anchors);
    s->place = dp_mul(s->place, (dpose){{0, 0, 0}, dq_about(dv(0, PI / 2, 0))});
    s->shape.user_data = PAINT_STONE;
    add_stairs(s, 0);
    add_stairs(s, far_end.x + 1);
    s->place = usual;
}

static void add_turntable(scene *s, dvec center) {
    s->body.type = SN_KINEMATIC;
    s->shape.user_data = PAINT_BLUE;
    sn_body table = scene_cylinder(s, dp_along(center, dv(0, 1, 0)), 2 * center.y, 1.6, 1);
    s->body.type = SN_DYNAMIC;
    exhibit_trim(s, table, SN_BOX, dp_at(center.y, 0, 0), dv(0.004, 1.5, 0.08), PAINT_STEEL);
    scene_set_motion(s, table, dv(0, 0, 0), dv(0, 1, 0));
}

static void add_see_saw(scene *s, dvec pivot) {
    s->shape.user_data = PAINT_IRON;
    sn_body log = scene_cylinder(s, about_z(dv(pivot.x, 0.1, pivot.z)), 1, pivot.y - 0.15, 0);
    s->shape.user_data = PAINT_WOOD;
    sn_body plank = scene_box(s, (dpose){pivot, dq_identity()}, dv(4, 0.08, 0.8), 25);
    scene_join(s, SN_HINGE, log, plank, about_z(pivot));
}

/* It faces +Z. */
static sn_body add_outfit(scene *s, dvec feet) {
    s->body.type = SN_KINEMATIC;
    sn_body outfit = scene_body(s, (dpose){feet, dq_about(dv(0, PI, 0))});
    s->body.type = SN_DYNAMIC;
    dpose visor = {{0, 1.48, 0.2}, dq_about(dv(0, 0, PI / 2))};
    exhibit_trim(s, outfit, SN_CAPSULE, visor, dv(0.12, 0.11, 0), PAINT_IRON);
    exhibit_trim(s, outfit, SN_CYLINDER, dp_at(0, 0.72, 0), dv(0.31, 0.04, 0), PAINT_IRON);
    exhibit_trim(s, outfit, SN_BOX, dp_at(0, 1.1, -0.3), dv(0.19, 0.23, 0.09), PAINT_BLUE);
    for (int side = -1; side <= 1; side += 2)
        exhibit_trim(s, outfit, SN_CAPSULE, dp_at(0.33 * side, 1, 0), dv(0.07, 0.2, 0),
                     PAINT_STEEL);
    return outfit;
}

static void build(scene *s) {
    yard *state = s->state;
    const dvec start = {0, 0, 2};
    scene_collide_all(s);
    scene_ground(s, dp_at(0, 0, 0));
    add_crossing(s);
    add_turntable(s, dv(3.3, 0.1, 1.5));
    add_see_saw(s, dv(-3.4, 0.35, 4));
    exhibit_crates(s, dp_at(-3.2, 0, -0.5), 2, 0.7, 20);
    s->shape.user_data = PAINT_LAMP;
    s->shape.rolling_resistance = 0.02f;
    scene_sphere(s, dv(1.6, 0.45, 4.2), 0.45, 5);

    sn_character_def def = scene_character_def(s, start);
    def.user_data = PAINT_ORANGE;
    state->walker = sn_character_create(s->world, &def);
    state->controls.followed = scene_character_info(s, state->walker).body;
    state->controls.ahead = dv(0, 0, -1);
    state->outfit = add_outfit(s, start);
}

static void tune(scene *s, const double *knobs) {
    const yard *state = s->state;
    sn_character_def def = {0};
    sn_character_get(s->world, state->walker, &def, sizeof def);
    def.strength = (float)knobs[STRENGTH];
    def.step_height = (float)knobs[STEP_HEIGHT];
    sn_character_set(s->world, state->walker, &def);
}

/* As the camera sees it, and no faster along a diagonal. */
static dvec wanted_way(const exhibit_controls *controls) {
    dvec left = dv_cross(dv(0, 1, 0), controls->ahead);
    dvec way = dv_step(dv_scale(controls->ahead, controls->throttle), left, controls->steering);
    return dv_scale(way, 1 / fmax(dv_length(way), 1));
}

static void walk(scene *s) {
    const yard *state = s->state;
    const exhibit_controls *controls = &state->controls;
    bool jumps = controls->action && scene_character_info(s, state->walker).footing == SN_ON_GROUND;
    scene_walk(s, state->walker, dv_scale(wanted_way(controls), controls->knobs[SPEED]),
               jumps ? JUMP_SPEED : 0);
}

/* It turns with the ground, and towards where it is going: by the sine of the angle that is left,
 * or at the full rate while that is more than a right angle. */
static void carry_outfit(scene *s) {
    const yard *state = s->state;
    dquat heading = scene_pose(s, state->outfit).q;
    dvec way = dq_rotate(dq_inverse(heading), wanted_way(&state->controls));
    double turn = TURN_RATE * s->dt * (way.z < 0 ? copysign(1, way.x) : way.x) +
                  scene_character_info(s, state->walker).ground_turn;
    scene_teleport(
        s, state->outfit,
        (dpose){scene_feet(s, state->walker), dq_mul(heading, dq_about(dv(0, turn, 0)))});
}

const exhibit character_exhibit = {
    .title = "Character",
    .def = {.name = "walk-about",
            .summary = "An 80 kg character climbs stairs, weighs down a bridge of 2 kg planks, "
                       "rides the turntable and pushes crates.",
            .kind = SCENE_SHOW,
            .state_size = sizeof(yard),
            .build = build,
            .control = walk,
            .measure = carry_outfit},
    .knobs = {{"Walking speed", "m/s", 0.5, 10, 3.5},
              {"Strength", "N", 50, 5000, 600},
              {"Step height", "m", 0.05, 0.8, 0.35}},
    .tune = tune,
    .action = "Jump",
    .eye = {0, 5.2, 14.5},
    .target = {0, 0.9, 2},
    .pull = 3000,
};
