/* A loaded rope that runs over sheaves, held to them by contact alone. */
#include "block_and_tackle.h"

#include "catalog.h"
#include "kits.h"

/* The even sheaves are on the block, and the odd ones overhead. */
enum { SHEAVES = 4, WRAP_POINTS = 9 };

#define PITCH_RADIUS 0.15 /* to the middle of the rope */
#define ROPE_RADIUS 0.01  /* the kit's default */
#define BLOCK_HEIGHT 2.0
#define BEAM_HEIGHT 5.0

#define LOAD 200.0
#define SHEAVE_MASS 3.0
#define HAUL_SPEED 0.5

/* In s. The rope has settled by the first, and is running steadily by the second. */
#define HAUL_START 0.5
#define STEADY_FROM 1.5

typedef struct {
    tackle_parts parts;
    double start_height, pull;
    int pulls;
} tackle;

static dvec sheave_center(int sheave) {
    return dv(2 * PITCH_RADIUS * sheave, sheave % 2 ? BEAM_HEIGHT : BLOCK_HEIGHT, 0);
}

static void add_sheave(scene *s, sn_body carrier, dvec center) {
    dpose axle = dp_along(center, dv(0, 0, 1));
    sn_body sheave = scene_cylinder(s, axle, 0.04, PITCH_RADIUS - ROPE_RADIUS, SHEAVE_MASS - 1);
    float friction = s->shape.friction;
    s->shape.friction = 0.05f;
    for (int side = -1; side <= 1; side += 2)
        scene_attach_round(s, sheave, SN_CYLINDER, dp_at(0.035 * side, 0, 0), 0.03,
                           PITCH_RADIUS + 0.05, 0.5);
    s->shape.friction = friction;
    scene_join(s, SN_HINGE, carrier, sheave, axle);
}

tackle_parts add_block_and_tackle(scene *s) {
    sn_body block =
        scene_box(s, dp_at(2 * PITCH_RADIUS, BLOCK_HEIGHT - 0.6, 0), dv(0.6, 0.2, 0.2), LOAD);
    sn_point via[SHEAVES * WRAP_POINTS];
    for (int i = 0; i < SHEAVES; i++) {
        add_sheave(s, i % 2 ? SN_WORLD : block, sheave_center(i));
        for (int k = 0; k < WRAP_POINTS; k++) {
            dvec way = unit_circle(PI + (i % 2 ? -PI : PI) * k / (WRAP_POINTS - 1));
            via[i * WRAP_POINTS + k] =
                scene_point(s, dv_step(sheave_center(i), way, PITCH_RADIUS + 2 * MM));
        }
    }
    dvec grip = dv(sheave_center(SHEAVES - 1).x + PITCH_RADIUS, 3.5, 0);
    sn_body handle = scene_sphere(s, grip, 0.03, TACKLE_HANDLE_MASS);
    sn_joint winch = scene_join(s, SN_SLIDER, SN_WORLD, handle, dp_along(grip, dv(0, -1, 0)));
    sn_rope_def def = scene_rope_def(s, SN_WORLD, dv(-PITCH_RADIUS, BEAM_HEIGHT, 0), handle, grip);
    def.via = via;
    def.via_count = COUNT_OF(via);
    return (tackle_parts){block, handle, winch, sn_rope_create(s->world, &def)};
}

static void build(scene *s) { ((tackle *)s->state)->parts = add_block_and_tackle(s); }

static void control(scene *s) {
    const tackle *t = s->state;
    scene_set_motor(s, t->parts.winch, SN_LINEAR, scene_after(s, HAUL_START) ? HAUL_SPEED : 0, 1e5);
}

/* As many falls of rope carry the block as there are sheaves. */
static void measure(scene *s) {
    tackle *t = s->state;
    double height = scene_center(s, s->bodies[0]).y;
    scene_peak(s, 2, scene_top_speed(s));
    scene_peak(s, 3, scene_rope_stretch(s, t->parts.rope) / PERCENT);
    if (scene_at(s, STEADY_FROM)) t->start_height = height;
    if (!scene_after(s, STEADY_FROM + s->dt)) return;
    t->pull +=
        scene_joint_state(s, t->parts.winch).motor[SN_LINEAR].x + TACKLE_HANDLE_MASS * GRAVITY;
    t->pulls++;
    if (!scene_at(s, s->def->seconds)) return;
    double rise = HAUL_SPEED * (s->time - STEADY_FROM) / SHEAVES;
    double ideal = (LOAD + 0.5 * SHEAVES * SHEAVE_MASS) * GRAVITY / SHEAVES;
    scene_record(s, 0, (height - t->start_height) / rise / PERCENT);
    scene_record(s, 1, t->pull / t->pulls / ideal / PERCENT);
}

const scene_def block_and_tackle_scene = {
    .name = "block-and-tackle",
    .summary = "A rope round four sheaves is hauled at 0.5 m/s, and lifts 200 kg.",
    .kind = SCENE_KIT,
    .seconds = 3,
    .state_size = sizeof(tackle),
    .build = build,
    .control = control,
    .measure = measure,
    .figures = {{"rise / ideal", "%", 95, 105},
                {"pull / ideal", "%", 95, 115},
                {"fastest link", "m/s", 0, 10},
                {"stretch", "%", 0, 1}},
};
