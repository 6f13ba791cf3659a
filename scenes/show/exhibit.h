/* Exhibits are the scenes made to be played with: they have knobs, colours and a place to look
 * from. All that changes while one runs is in its world, so a saved world is a saved exhibit. */
#pragma once

#include "build.h"

#define EXHIBIT_KNOBS 3

/* What a shape is made of, in its user data. Gears and racks have teeth of GEAR_MODULE. */
enum {
    PAINT_PLAIN,
    PAINT_STONE,
    PAINT_STEEL,
    PAINT_IRON,
    PAINT_WOOD,
    PAINT_BRICK,
    PAINT_ORANGE,
    PAINT_BLUE,
    PAINT_TYRE,
    PAINT_GEAR, /* a cylinder, with a tooth along its X */
    PAINT_RACK, /* a box, with teeth on its -X side and a gap at the middle */
    PAINT_LINK, /* a capsule, drawn as a link of a chain */
    PAINT_LAMP,
    PAINT_GLASS, /* seen through whatever is in front of it */
    PAINT_GREEN
};

/* A shape of this category is taken by the mouse through whatever is in front of it. */
#define EXHIBIT_HANDLE 0x80000000u

#define GEAR_MODULE 0.025 /* m of pitch diameter for each tooth */

/* A slider. Its scale is logarithmic unless it starts at 0. */
typedef struct {
    const char *name, *unit;
    double lower, upper, initial;
    bool ends_rigid; /* a frequency, with one more notch past `upper`: rigid, whose value is 0 */
} exhibit_knob;

/* The start of every exhibit's state. */
typedef struct {
    double knobs[EXHIBIT_KNOBS];
    double throttle, steering; /* -1 to 1: forwards, and to the left */
    bool action;
    dvec ahead;       /* the level direction in which the camera looks */
    sn_body followed; /* by the camera, if not null */
} exhibit_controls;

typedef struct {
    const char *title;
    scene_def def; /* its figures are shown as they change, and have no bounds */
    exhibit_knob knobs[EXHIBIT_KNOBS];
    void (*tune)(scene *s, const double *knobs); /* after a knob has moved */
    const char *action; /* if it is steered, what its one button does; else NULL */
    dvec eye, target;
    dvec forward;       /* of the followed body. Unless it is zero, the camera swings in behind. */
    double pull;        /* N: a fitting strength for the mouse */
    double limit_scale; /* if not 0, its joints' limits are worth drawing, this large */
} exhibit;

extern const exhibit wrecking_ball_exhibit, chain_exhibit, beam_exhibit, hammer_exhibit,
    shoulder_exhibit, ragdolls_exhibit, bridge_exhibit, gearbox_exhibit, car_exhibit, tank_exhibit,
    block_car_exhibit, character_exhibit, stack_exhibit, tackle_exhibit;

/* NULL past the last. */
const exhibit *exhibit_by_index(size_t index);

/* As scene_open, with the knobs at their initial values. */
bool exhibit_open(scene *s, const exhibit *e, const scene_variant *variant);

/* Keeps the value within the knob's range. */
void exhibit_turn(scene *s, const exhibit *e, int knob, double value);

/* For building and tuning. A block is static, and everything collides with it. */
sn_body exhibit_block(scene *s, dvec center, dvec sides, uint64_t paint);
void exhibit_paint(scene *s, sn_body body, uint64_t paint);
void exhibit_set_mass(scene *s, sn_body body, double mass);

/* The shape that a body was made with, and its def. */
sn_shape exhibit_shape(const scene *s, sn_body body, sn_shape_def *def);

/* A shape for looks alone: it has no mass, and nothing meets or finds it. A round one's `half_size`
 * is its radius and its half height. */
void exhibit_trim(scene *s, sn_body body, uint32_t type, dpose on_body, dvec half_size,
                  uint64_t paint);

/* Ground to drive on: level for 30 m round the origin, rolling further out, and rising all round
 * into a bowl too deep to leave. */
void exhibit_hills(scene *s);

/* A pyramid of wooden crates that faces along the pose's Z. */
void exhibit_crates(scene *s, dpose foot, int rows, double side, double mass);

/* The value, moved towards `wanted` by at most `step`. */
static inline double approach(double value, double wanted, double step) {
    return fmin(fmax(wanted, value - step), value + step);
}

/* Every joint of the scene gets this softness, linear and angular. */
void exhibit_soften(scene *s, double hertz, double damping_ratio);
