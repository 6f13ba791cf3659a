/* A heavy weight on a light chain. Stretch is the sum of the joints' gaps over the length. */
#include "catalog.h"
#include "measure.h"
#include "parts.h"

typedef struct {
    double length, fall; /* of the chain, and of the weight from level to hanging */
    double energy, fall_energy;
} chain_state;

static void build_chain(scene *s, double weight, dvec direction, dvec zigzag) {
    chain_spec spec = chain_defaults();
    spec.links = s->variant.count;
    spec.link_length *= s->variant.size;
    spec.link_radius *= s->variant.size;
    spec.weight = weight * s->variant.load;
    spec.direction = direction;
    spec.zigzag = zigzag;
    add_chain(s, spec);
    chain_state *state = s->state;
    state->length = spec.links * spec.link_length;
    state->fall = state->length + spec.weight_offset;
    state->energy = scene_energy(s);
    state->fall_energy =
        GRAVITY * (spec.weight * state->fall + spec.links * spec.link_mass * state->length / 2);
}

static void build_hanging(scene *s) { build_chain(s, 50, dv(0, -1, 0), dv(0, 0, 0)); }
static void build_level(scene *s) { build_chain(s, 50, dv(1, 0, 0), dv(0, 0, 0)); }
static void build_long(scene *s) { build_chain(s, 5, dv(1, 0, 0), dv(0, 0, 0)); }

/* Each link is 60 degrees from the vertical, so the weight falls half the length. */
static void build_slack(scene *s) { build_chain(s, 50, dv(0, -1, 0), dv(sqrt(3), 0, 0)); }

static double stretch(const scene *s) {
    const chain_state *state = s->state;
    return scene_total_gap(s) / state->length / PERCENT;
}

/* 0% hanging, 100% level with the anchor. */
static double height(const scene *s) {
    const chain_state *state = s->state;
    return (1 + scene_pose(s, s->bodies[s->body_count - 1]).p.y / state->fall) / PERCENT;
}

enum { STRETCH, ENERGY, RISE };

static void measure_hanging(scene *s) { scene_peak(s, STRETCH, stretch(s)); }

static void measure_energy(scene *s) {
    const chain_state *state = s->state;
    scene_peak(s, STRETCH, stretch(s));
    scene_peak(s, ENERGY, worse(scene_energy(s) - state->energy, 0) / state->fall_energy / PERCENT);
}

static void measure_swing(scene *s) {
    measure_energy(s);
    if (scene_after(s, 6)) scene_peak(s, RISE, height(s));
}

enum { LOWEST = ENERGY + 1, LATE_STRETCH };

static void measure_snap(scene *s) {
    measure_energy(s);
    scene_least(s, LOWEST, height(s));
    if (scene_after(s, 4)) scene_peak(s, LATE_STRETCH, stretch(s));
}

static const scene_variant other_chains[] = {
    {.name = "7-links", .count = 7, .load = 0.2, .size = 3},
    {.name = "40-links", .count = 40, .load = 4},
    {0}};

const scene_def chain_hang_scene = {
    .name = "chain-hang",
    .summary = "50 kg hangs on 20 links of 50 g.",
    .kind = SCENE_LOAD,
    .seconds = 10,
    .count = 20,
    .state_size = sizeof(chain_state),
    .build = build_hanging,
    .measure = measure_hanging,
    .figures = {{"stretch", "%", 0, 0.01}},
    .variants = other_chains,
};

const scene_def chain_swing_scene = {
    .name = "chain-swing",
    .summary = "50 kg on 20 links of 50 g is let go level.",
    .kind = SCENE_LOAD,
    .seconds = 10,
    .count = 20,
    .state_size = sizeof(chain_state),
    .build = build_level,
    .measure = measure_swing,
    .figures = {{"stretch", "%", 0, 0.1},
                {"energy gained", "%", 0, 0.1},
                {"rise after 6 s", "%", 80, INFINITY}},
    .variants = other_chains,
};

const scene_def chain_long_scene = {
    .name = "chain-long",
    .summary = "5 kg on 100 links of 50 g is let go level.",
    .kind = SCENE_LOAD,
    .seconds = 10,
    .count = 100,
    .state_size = sizeof(chain_state),
    .build = build_long,
    .measure = measure_swing,
    .figures = {{"stretch", "%", 0, 0.1},
                {"energy gained", "%", 0, 0.1},
                {"rise after 6 s", "%", 60, INFINITY}},
    .variants = (const scene_variant[]){{.name = "60-links", .count = 60, .load = 10}, {0}},
};

const scene_def chain_snap_scene = {
    .name = "chain-snap",
    .summary = "50 kg falls a metre on a slack chain until it is taut.",
    .kind = SCENE_LOAD,
    .seconds = 5,
    .count = 20,
    .state_size = sizeof(chain_state),
    .build = build_slack,
    .measure = measure_snap,
    .figures = {{"stretch", "%", 0, 3},
                {"energy gained", "%", 0, 0.1},
                {"lowest, above hanging", "%", -3, 1},
                {"stretch after 4 s", "%", 0, 0.01}},
    .variants = other_chains,
};
